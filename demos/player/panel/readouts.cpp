/* What the panel tells about speed and the device. */
#include "widgets.h"

#include <algorithm>
#include <cstdio>

namespace widgets
{

static void draw_kernel_time(const kn_kernel_info &info)
{
    ImGui::TextUnformatted(info.name);
    char time[32] = "not timed yet";
    if (info.timing.samples) std::snprintf(time, sizeof time, "%.3f ms", info.timing.median_ms);
    ImGui::SameLine(ImGui::GetContentRegionMax().x - ImGui::CalcTextSize(time).x);
    ImGui::TextUnformatted(time);

    const double before = info.before.median_ms, now = info.timing.median_ms;
    if (info.change == KN_CHANGE_FASTER)
        ImGui::TextColored(rgb(good), "  was %.3f ms: %.2fx faster", before, before / now);
    else if (info.change == KN_CHANGE_SLOWER)
        ImGui::TextColored(rgb(bad), "  was %.3f ms: %.2fx slower", before, now / before);
    else if (info.before.samples)
        ImGui::TextDisabled("  was %.3f ms: %s", before,
                            info.change == KN_CHANGE_NOISE ? "only noise" : "measuring");
}

void draw_speed(const panel *self, kn_context *kn)
{
    float sorted[history_size];
    std::partial_sort_copy(self->frame_ms, self->frame_ms + self->frames, sorted,
                           sorted + self->frames);
    const float median = sorted[self->frames / 2], worst = sorted[self->frames - 1];
    char caption[64];
    std::snprintf(caption, sizeof caption, "frame %.1f ms, worst %.1f", double(median),
                  double(worst));
    ImGui::PlotLines("##frames", self->frame_ms, self->frames, self->next_frame % self->frames,
                     caption, 0, std::max(3 * median, 1.5f * worst),
                     {ImGui::GetContentRegionAvail().x, em(3.6f)});
    kn_kernel kernel;
    kn_kernel_info info;
    for (size_t i = 0; (kernel = kn_kernel_at(kn, i)).id; i++)
        if (kn_get_kernel_info(kn, kernel, &info) == KN_OK && info.launches) draw_kernel_time(info);
}

void draw_device(kn_context *kn)
{
    kn_device_info device;
    kn_context_info info;
    if (kn_get_device_info(kn, &device) != KN_OK || kn_get_info(kn, &info) != KN_OK) return;
    char title[64];
    std::snprintf(title, sizeof title, "Device: %s, sharing by %s###device",
                  device.type == KN_DEVICE_CPU ? "CPU" : "GPU", kn_share_name(info.share));
    if (!section(title, false)) return;
    fact("OpenCL", device.name);
    fact("OpenGL", info.gl_renderer);
    for (const kn_share way : {KN_SHARE_GL, KN_SHARE_EXTERNAL, KN_SHARE_MAPPED, KN_SHARE_COPY})
        if (way == info.share || *kn_share_reason(kn, way))
            fact(kn_share_name(way), way == info.share ? "in use" : kn_share_reason(kn, way));
}

} // namespace widgets
