/* A widget for each kind of value in an effect file. */
#include "effect_editor.h"

#include <algorithm>
#include <cmath>

namespace widgets
{

field field::operator/(const std::string &step) const
{
    return {text, path.empty() ? step : path + "/" + step, json_find(value, step.c_str())};
}

field field::operator[](size_t place) const
{
    return *this / std::to_string(place);
}

size_t field::count() const
{
    return value && value->type == KN_JSON_ARRAY ? value->count : 0;
}

void field::set(const std::string &json) const
{
    json_set(text, path.c_str(), json.c_str());
}

void field::remove() const
{
    json_remove(text, path.c_str());
}

void field::read(double *numbers, size_t lanes) const
{
    if (value && !count()) std::fill_n(numbers, lanes, value->number);
    for (size_t i = 0; i < std::min(count(), lanes); i++) numbers[i] = (*this)[i].value->number;
}

void field::write(const double *numbers, size_t lanes) const
{
    if (count() != lanes) return set(numbers_text(numbers, lanes));
    for (size_t i = 0; i < lanes; i++)
        if (numbers[i] != (*this)[i].value->number) (*this)[i].set(numbers_text(numbers + i, 1));
}

std::string numbers_text(const double *numbers, size_t lanes)
{
    std::string text;
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    for (size_t i = 0; i < lanes; i++)
        text.append(i ? ", " : "")
            .append(g_ascii_formatd(digits, sizeof digits, "%.10g", numbers[i]));
    return lanes == 1 ? text : "[" + text + "]";
}

std::string quoted(const char *text)
{
    char *made = json_quote(text);
    std::string copy = made;
    g_free(made);
    return copy;
}

bool drag_numbers(const char *label, double *numbers, size_t lanes, double least, double most,
                  bool whole)
{
    /* A drag moves a number in proportion, so that 0.02 is as easy to set as 2000. */
    double largest = 0;
    for (size_t i = 0; i < lanes; i++) largest = std::max(largest, std::fabs(numbers[i]));
    const double speed = std::max(largest / 150, whole ? 0.1 : largest > 0 ? 1e-4 : 0.01);
    const char *format = whole || largest >= 1000 ? "%.0f" : "%.3g";
    if (!ImGui::DragScalarN(label, ImGuiDataType_Double, numbers, int(lanes), float(speed), &least,
                            &most, format, ImGuiSliderFlags_AlwaysClamp))
        return false;
    for (size_t i = 0; i < lanes && whole; i++) numbers[i] = std::round(numbers[i]);
    return std::all_of(numbers, numbers + lanes, [](double it) { return std::isfinite(it); });
}

/* The file's colours are linear and may pass 1. The picker gets one as it looks, at a brightness
 * that it can show. */
bool drag_color(const char *label, double color[4])
{
    constexpr double gamma = 2.2;
    const double brightness = std::max({color[0], color[1], color[2], 1.0});
    float shown[3];
    for (size_t i = 0; i < 3; i++) shown[i] = float(std::pow(color[i] / brightness, 1 / gamma));
    const float width = ImGui::CalcItemWidth(), gap = ImGui::GetStyle().ItemInnerSpacing.x;
    const bool picked = ImGui::ColorEdit3("##picker", shown, ImGuiColorEditFlags_NoInputs);
    for (size_t i = 0; i < 3 && picked; i++)
        color[i] = std::round(std::pow(double(shown[i]), gamma) * brightness * 1000) / 1000;
    ImGui::SameLine(0, gap);
    ImGui::SetNextItemWidth(width - ImGui::GetFrameHeight() - gap);
    return drag_numbers(label, color, 4, 0, 1e9, false) || picked;
}

static bool draw_numbers(const kn_effect_key &key, const field &at)
{
    size_t lanes = kn_count_lanes(&key);
    double numbers[4];
    std::copy_n(key.usual, 4, numbers);
    at.read(numbers, lanes);
    const double least = numbers[0];
    if (key.type == KN_KEY_COLOR) {
        if (!drag_color(key.name, numbers)) return false;
        lanes = at.count() == 3 && numbers[3] == 1 ? 3 : 4;
    } else if (!drag_numbers(key.name, numbers, lanes, key.least, key.most,
                             key.type == KN_KEY_WHOLE)) {
        return false;
    }
    /* One end of a range pushes the other along. */
    if (key.type == KN_KEY_RANGE && numbers[0] > numbers[1])
        numbers[0] = numbers[1] = numbers[0] != least ? numbers[0] : numbers[1];
    if (key.type == KN_KEY_RANGE && numbers[0] == numbers[1] && !at.count()) lanes = 1;
    at.write(numbers, lanes);
    return true;
}

static bool draw_word(const kn_effect_key &key, const field &at)
{
    int count = 0, chosen = kn_find_word(&key, at.value);
    while (key.words[count]) count++;
    if (!ImGui::Combo(key.name, &chosen, key.words, count)) return false;
    at.set(quoted(key.words[chosen]));
    return true;
}

static bool draw_text(const kn_effect_key &key, const field &at)
{
    char typed[KN_LONGEST_EFFECT_TEXT + 1];
    g_strlcpy(typed, at.value ? at.value->string : "", sizeof typed);
    if (!ImGui::InputText(key.name, typed, sizeof typed)) return false;
    if (*typed || key.flags & KN_KEY_REQUIRED)
        at.set(quoted(typed));
    else
        at.remove();
    return true;
}

static bool draw_bool(const kn_effect_key &key, const field &at)
{
    bool on =
        at.value ? at.value->type == KN_JSON_OBJECT || at.value->number > 0 : key.usual[0] > 0;
    if (!ImGui::Checkbox(key.name, &on)) return false;
    at.set(on ? "true" : "false");
    return true;
}

bool draw_value(const kn_effect_key &key, const field &at)
{
    ImGui::PushID(key.name);
    ImGui::PushStyleColor(ImGuiCol_Text,
                          at.value ? ImGui::GetStyleColorVec4(ImGuiCol_Text) : rgb(quiet));
    ImGui::BeginGroup();
    bool changed = false;
    if (!at.value && key.flags & KN_KEY_NO_DEFAULT) {
        changed = ImGui::Button("not set", {ImGui::CalcItemWidth(), 0});
        if (changed) at.write(key.usual, kn_count_lanes(&key));
        ImGui::SameLine(0, ImGui::GetStyle().ItemInnerSpacing.x);
        ImGui::TextUnformatted(key.name);
    } else {
        changed = key.type == KN_KEY_WORD                  ? draw_word(key, at)
                  : key.type == KN_KEY_TEXT                ? draw_text(key, at)
                  : key.type == KN_KEY_BOOL || key.members ? draw_bool(key, at)
                                                           : draw_numbers(key, at);
    }
    ImGui::EndGroup();
    ImGui::PopStyleColor();
    if (ImGui::IsItemHovered() && !ImGui::IsAnyItemActive()) ImGui::SetTooltip("%s", key.help);
    if (ImGui::IsItemClicked(ImGuiMouseButton_Right) && !(key.flags & KN_KEY_REQUIRED)) {
        at.remove();
        changed = true;
    }
    ImGui::PopID();
    return changed;
}

} // namespace widgets
