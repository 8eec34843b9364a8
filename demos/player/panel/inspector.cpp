/* The Buffers section: a table of any buffer, and the geometry coloured by it. */
#include "widgets.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <string>
#include <vector>

using namespace widgets;

namespace
{

constexpr uint64_t page_rows = 8;
constexpr size_t largest_live_summary = size_t{1} << 20; /* values */

/* The inspected buffer, and what is drawn with an element for each of its own. */
struct subject {
    panel_buffer buffer;
    const kn_geometry *geometry;
    uint32_t gl_texture;
};

bool find_subject(const panel *self, kn_context *kn, const panel_controls *controls, subject *found)
{
    panel_buffer buffers[PANEL_MOST_BUFFERS];
    const panel_buffer *end = buffers + panel_list_buffers(kn, buffers), *named = buffers;
    while (named < end && std::strcmp(named->name, self->inspecting.name) != 0) named++;
    if (named == end) return false;
    *found = {*named, nullptr, 0};
    for (const bool exactly : {true, false})
        for (const kn_geometry *const *each = controls->geometries; *each; each++)
            if (!found->geometry && (!exactly || (*each)->vertex_count == named->elements) &&
                panel_regroup(&found->buffer, (*each)->vertex_count))
                found->geometry = *each;
    if (!found->geometry &&
        panel_regroup(&found->buffer, panel_count_pixels(self->engine, controls->gl_texture)))
        found->gl_texture = controls->gl_texture;
    return true;
}

std::string column_name(const panel_buffer &buffer, size_t column)
{
    if (column >= buffer.columns) return "length";
    if (buffer.scalar == KN_STRUCT) return "+" + std::to_string(4 * column);
    if (buffer.columns == 1) return "value";
    return buffer.columns <= 4 ? std::string(1, "xyzw"[column]) : std::to_string(column);
}

void go_to(inspector *self, uint64_t element)
{
    self->chosen = element;
    self->first = element - std::min(element, page_rows / 2);
}

void draw_choices(inspector *self, kn_context *kn)
{
    panel_buffer buffers[PANEL_MOST_BUFFERS];
    const size_t count = panel_list_buffers(kn, buffers);
    const ImVec2 size = share_of_row(2);
    for (size_t i = 0; i < count; i++) {
        const bool shown = std::strcmp(buffers[i].name, self->name) == 0;
        if (i % 2) ImGui::SameLine();
        ImGui::PushID(int(i));
        if (shown) ImGui::PushStyleColor(ImGuiCol_Text, rgb(accent));
        if (ImGui::Button(buffers[i].name, size))
            std::snprintf(self->name, sizeof self->name, "%s", shown ? "" : buffers[i].name);
        if (shown) ImGui::PopStyleColor();
        ImGui::PopID();
    }
    if (!count) wrapped(quiet, "No kernel has a buffer.");
}

void draw_summary(inspector *self, kn_context *kn, const panel_buffer &buffer)
{
    ImGui::TextDisabled("%s: %zu rows of %zu", buffer.type, buffer.elements, buffer.columns);
    if (buffer.elements * buffer.columns <= largest_live_summary || ImGui::Button("Count again") ||
        self->summarised.id != buffer.handle.id)
        panel_inspect(kn, &buffer, &self->summary);
    self->summarised = buffer.handle;
    const panel_summary &summary = self->summary;
    ImGui::Text("min %.6g   max %.6g", summary.min, summary.max);
    ImGui::TextColored(rgb(summary.nans ? bad : good), "%zu NaNs", summary.nans);
    if (!summary.nans) return;
    ImGui::SameLine();
    if (ImGui::SmallButton("Go to the first")) go_to(self, summary.first_nan);
}

void draw_rows(const inspector *self, const panel_buffer &buffer, const double *values, size_t rows)
{
    ImGui::TableSetupScrollFreeze(1, 1);
    ImGui::TableSetupColumn("#");
    for (size_t column = 0; column < buffer.columns; column++)
        ImGui::TableSetupColumn(column_name(buffer, column).c_str(),
                                ImGuiTableColumnFlags_WidthFixed,
                                em(buffer.columns > 2 ? 3.7f : 6));
    ImGui::TableHeadersRow();
    for (size_t row = 0; row < rows; row++) {
        ImGui::TableNextColumn();
        ImGui::TextColored(rgb(self->first + row == self->chosen ? accent : quiet), "%zu",
                           size_t(self->first + row));
        for (size_t column = 0; column < buffer.columns; column++) {
            const double value = *values++;
            ImGui::TableNextColumn();
            if (!std::isfinite(value))
                ImGui::TextColored(rgb(bad), "%s", std::isnan(value) ? "NaN" : "inf");
            else
                ImGui::Text(value == std::round(value) && std::fabs(value) < 1e10 ? "%.0f" : "%.3g",
                            value);
            if (ImGui::IsItemHovered()) ImGui::SetTooltip("%.9g", value);
        }
    }
}

/* It pages by itself, since ImGui's own scrolling counts pixels in floats. */
void draw_table(inspector *self, kn_context *kn, const panel_buffer &buffer)
{
    const uint64_t rows = std::min<uint64_t>(page_rows, buffer.elements);
    const uint64_t top = 0, bottom = buffer.elements - rows;
    self->first = std::min(self->first, bottom);
    double values[page_rows * PANEL_MOST_COLUMNS] = {};
    panel_read_elements(kn, &buffer, self->first, rows, values);
    const float height = em(1.34f * float(rows + 1) + 0.6f);
    constexpr ImGuiTableFlags flags =
        ImGuiTableFlags_ScrollX | ImGuiTableFlags_RowBg | ImGuiTableFlags_SizingFixedFit;
    if (ImGui::BeginTable("elements", int(buffer.columns + 1), flags, {-em(1.3f), height})) {
        draw_rows(self, buffer, values, rows);
        ImGui::EndTable();
    }
    self->has_wheel = ImGui::IsItemHovered();
    const float wheel = self->has_wheel ? ImGui::GetIO().MouseWheel : 0;
    self->first = uint64_t(std::clamp(double(self->first) - 2.0 * wheel, 0.0, double(bottom)));
    ImGui::SameLine();
    ImGui::VSliderScalar("##first", {em(0.9f), height}, ImGuiDataType_U64, &self->first, &bottom,
                         &top, "");
    uint64_t wanted = self->chosen;
    const uint64_t step = 1;
    if (ImGui::InputScalar("element", ImGuiDataType_U64, &wanted, &step))
        go_to(self, std::min<uint64_t>(wanted, buffer.elements - 1));
}

void follow_mouse(panel *self, const subject &it, const kn_input *input, const kn_camera *view)
{
    size_t element = 0;
    if (ImGui::GetIO().WantCaptureMouse) return;
    if (it.geometry ? panel_find_vertex(self->engine, it.geometry, view, input, &element)
                    : panel_find_pixel(self->engine, it.gl_texture, input, &element))
        go_to(&self->inspecting, element % it.buffer.elements);
}

void draw_color_choice(inspector *self, const panel_buffer &buffer)
{
    ImGui::Checkbox("colour by it", &self->colors);
    if (!self->colors) return;
    if (buffer.columns > 1) {
        ImGui::SameLine();
        ImGui::SetNextItemWidth(-1);
        ImGui::SliderInt("##column", &self->column, 0, int(buffer.columns),
                         column_name(buffer, size_t(self->column)).c_str(),
                         ImGuiSliderFlags_NoInput);
    }
    ImGui::TextDisabled("blue %.4g, yellow %.4g", self->range[0], self->range[1]);
}

} // namespace

void widgets::draw_buffers(panel *self, kn_context *kn, const kn_input *input,
                           const panel_controls *controls)
{
    inspector *state = &self->inspecting;
    subject it = {};
    draw_choices(state, kn);
    if (!find_subject(self, kn, controls, &it)) return;
    draw_summary(state, kn, it.buffer);
    draw_table(state, kn, it.buffer);
    if (!it.geometry && !it.gl_texture) return;
    ImGui::Checkbox("show the element under the mouse", &state->follows_mouse);
    if (state->follows_mouse) follow_mouse(self, it, input, controls->view);
    draw_color_choice(state, it.buffer);
}

bool panel_draw_colored(panel *self, kn_context *kn, const panel_controls *controls)
{
    subject it = {};
    if (!self || !self->inspecting.colors || !find_subject(self, kn, controls, &it) ||
        (!it.geometry && !it.gl_texture))
        return false;
    inspector *state = &self->inspecting;
    if (it.buffer.columns == 1) state->column = 0;
    std::vector<float> colors(3 * it.buffer.elements);
    if (panel_color_elements(kn, &it.buffer, size_t(state->column), colors.data(), state->range) !=
        KN_OK)
        return false;
    panel_draw_painted(self->engine, &state->paint, it.geometry, it.gl_texture, colors.data());
    return true;
}
