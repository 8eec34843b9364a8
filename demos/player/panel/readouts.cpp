/* What the panel tells about speed, buffers and the device. */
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

static void draw_summary(const panel_buffer &buffer, const panel_summary &summary)
{
    ImGui::TextDisabled("%zu of %s%s", summary.elements, buffer.type,
                        buffer.scalar == KN_STRUCT ? ", as floats" : "");
    ImGui::Text("min %.6g   max %.6g", summary.min, summary.max);
    ImGui::TextColored(rgb(summary.nans ? bad : good), "%zu NaNs", summary.nans);
    const size_t columns = buffer.lanes == 3 ? 3 : 4;
    if (!ImGui::BeginTable("first", int(columns), ImGuiTableFlags_SizingStretchSame)) return;
    for (size_t i = 0; i < std::min(summary.value_count, 4 * columns); i++) {
        ImGui::TableNextColumn();
        ImGui::Text("%.4g", summary.first[i]);
    }
    ImGui::EndTable();
}

void draw_buffers(panel *self, kn_context *kn)
{
    panel_buffer buffers[PANEL_MOST_BUFFERS];
    const size_t count = panel_list_buffers(kn, buffers);
    const panel_buffer *chosen = nullptr;
    bool read = self->inspect_live;
    const ImVec2 size = share_of_row(2);
    for (size_t i = 0; i < count; i++) {
        if (i % 2) ImGui::SameLine();
        ImGui::PushID(int(i));
        const bool shown = buffers[i].handle.id == self->inspected.id;
        if (shown) ImGui::PushStyleColor(ImGuiCol_Text, rgb(accent));
        const bool clicked = ImGui::Button(buffers[i].name, size);
        if (shown) ImGui::PopStyleColor();
        ImGui::PopID();
        if (clicked || (shown && !chosen)) chosen = &buffers[i];
        read |= clicked;
    }
    if (!chosen) {
        wrapped(quiet, count ? "Click one to read it." : "No kernel has a buffer.");
        return;
    }
    const bool failed = read && panel_inspect(kn, chosen, &self->summary) != KN_OK;
    self->inspected = failed ? kn_buffer{} : chosen->handle;
    draw_summary(*chosen, self->summary);
    ImGui::Checkbox("read it every frame (slow)", &self->inspect_live);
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
