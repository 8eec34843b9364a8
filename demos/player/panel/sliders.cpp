/* A widget for each @param and setting, and saving them. */
#include "widgets.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <set>
#include <string>

#include "programs.h"

namespace widgets
{

static bool edit_color(const kn_arg_info *arg, double *values)
{
    float color[4] = {0, 0, 0, 1};
    std::copy_n(values, arg->lanes, color);
    const bool edited = arg->lanes == 3
                            ? ImGui::ColorEdit3(arg->name, color, ImGuiColorEditFlags_NoInputs)
                            : ImGui::ColorEdit4(arg->name, color, ImGuiColorEditFlags_NoInputs);
    /* They are saved as text, which three decimals keep readable. */
    for (uint32_t i = 0; i < arg->lanes; i++) values[i] = std::round(color[i] * 1000.0) / 1000;
    return edited;
}

/* ImGui rounds to what it shows: about a thousandth of the range, and two digits of any value. */
static int count_decimals(const kn_arg_info *arg, const double *values, double reach)
{
    const auto zeros = [](double number) {
        return -int(std::floor(std::log10(std::fabs(number))));
    };
    int decimals = arg->is_log ? 2 + zeros(arg->min) : 3 + zeros(reach * 3);
    for (uint32_t i = 0; i < arg->lanes; i++)
        for (const double value : {values[i], arg->default_value[i]})
            if (std::isnormal(value)) decimals = std::max(decimals, 1 + zeros(value * 1.001));
    return std::clamp(decimals, 1, 20);
}

bool edit_value(const kn_arg_info *arg, double *values)
{
    const bool whole =
        arg->scalar != KN_FLOAT && arg->scalar != KN_DOUBLE && arg->scalar != KN_HALF;
    if (arg->is_color && !whole && (arg->lanes == 3 || arg->lanes == 4))
        return edit_color(arg, values);
    if (whole && arg->lanes == 1 && arg->has_range && arg->min == 0 && arg->max == 1) {
        bool on = values[0] != 0;
        const bool edited = ImGui::Checkbox(arg->name, &on);
        values[0] = on;
        return edited;
    }

    const double extent = arg->has_range ? arg->max - arg->min : std::fabs(arg->default_value[0]);
    const double reach = extent > 0 ? extent : 1;
    const int decimals = whole ? 0 : count_decimals(arg, values, reach);
    char format[16];
    std::snprintf(format, sizeof format, "%%.%df", decimals);
    const int lanes = int(arg->lanes);
    if (arg->has_range)
        return ImGui::SliderScalarN(arg->name, ImGuiDataType_Double, values, lanes, &arg->min,
                                    &arg->max, format,
                                    arg->is_log ? ImGuiSliderFlags_Logarithmic : 0);
    return ImGui::DragScalarN(arg->name, ImGuiDataType_Double, values, lanes,
                              float(std::max(reach / 100, whole ? 0.1 : 0)), nullptr, nullptr,
                              format);
}

struct param_list {
    uint64_t latest_kernel;
    bool adjusted;
    std::set<std::string> shared; /* the names of those drawn so far */
};

static bool runs_once(kn_context *kn, const kn_kernel_info *kernel)
{
    kn_program_info program = {};
    kn_get_program_info(kn, kernel->program, &program);
    kn_note note = {};
    for (size_t i = 0; i < program.note_count; i++)
        if (kn_get_note(kn, kernel->program, i, &note) == KN_OK &&
            std::strcmp(note.tag, "once") == 0 && std::strcmp(note.kernel, kernel->name) == 0)
            return true;
    return false;
}

static void draw_param(kn_context *kn, kn_kernel kernel, const kn_kernel_info *info,
                       const kn_arg_info *arg, void *user)
{
    auto *list = static_cast<param_list *>(user);
    if (arg->is_shared && !list->shared.insert(arg->name).second) return;
    if (list->latest_kernel != kernel.id)
        ImGui::TextDisabled("%s%s", info->name, runs_once(kn, info) ? ": needs a reset (R)" : "");
    list->latest_kernel = kernel.id;
    list->adjusted |= panel_is_adjusted(arg);

    double values[16];
    std::copy_n(arg->value, 16, values);
    ImGui::PushID(reinterpret_cast<const char *>(&kernel),
                  reinterpret_cast<const char *>(&kernel + 1));
    if (edit_value(arg, values)) kn_adjust(kn, kernel, arg->name, values);
    ImGui::PopID();
}

void save(panel *self, kn_context *kn)
{
    self->notice_is_error = panel_save_params(kn) != KN_OK;
    self->notice_until = ImGui::GetTime() + (self->notice_is_error ? 10 : 3);
    std::snprintf(self->notice, sizeof self->notice, "%s",
                  self->notice_is_error ? kn_last_error(kn) : "The file has these values.");
}

static void draw_setting(const panel_setting &setting)
{
    kn_arg_info arg = {};
    arg.name = setting.name;
    arg.scalar = setting.whole ? KN_LONG : KN_DOUBLE;
    arg.lanes = 1;
    arg.has_range = true;
    arg.min = setting.min;
    arg.max = setting.max;
    /* A typed value may lie outside the slider, which the demo does not expect. */
    if (edit_value(&arg, setting.value))
        *setting.value = std::clamp(setting.whole ? std::round(*setting.value) : *setting.value,
                                    setting.min, setting.max);
}

void draw_params(panel *self, kn_context *kn, const panel_controls *controls)
{
    for (size_t i = 0; i < controls->setting_count; i++) draw_setting(controls->settings[i]);
    if (controls->effect)
        return; /* its kernel's values are in its own file, and so in the editor */
    param_list list = {};
    panel_each_param(kn, draw_param, &list);
    if (!list.latest_kernel) {
        if (!controls->setting_count)
            wrapped(quiet, "For a slider, write // @param 1 [0, 2] after an argument.");
        return;
    }
    const ImVec2 size = share_of_row(2);
    ImGui::BeginDisabled(!list.adjusted);
    if (ImGui::Button("Save to file", size)) save(self, kn);
    ImGui::SameLine();
    if (ImGui::Button("Revert", size)) panel_revert_params(kn);
    ImGui::EndDisabled();
    if (ImGui::GetTime() < self->notice_until)
        wrapped(self->notice_is_error ? bad : good, self->notice);
}

} // namespace widgets
