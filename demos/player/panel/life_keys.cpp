/* An emitter's keys over life: a curve of size above a gradient of colour, with a handle a key. */
#include "effect_editor.h"

#include <knead/particles.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

namespace widgets
{
namespace
{

using color = std::array<double, 4>;

double life_of(const field &key)
{
    double life = 0;
    (key / "life").read(&life, 1);
    return life;
}

/* The keys' "size" or "color" at one point of life, as the particles get it. */
color sample(const field &keys, const char *name, double life)
{
    color result = {1, 1, 1, 1};
    double from = -1;
    for (size_t i = 0; i < keys.count(); i++) {
        const field given = keys[i] / name;
        if (!given.value) continue;
        color next = {1, 1, 1, 1};
        given.read(next.data(), next.size());
        const double to = life_of(keys[i]);
        const double share = from < 0 || to <= life ? 1 : (life - from) / (to - from);
        for (size_t lane = 0; lane < 4; lane++) result[lane] += (next[lane] - result[lane]) * share;
        from = to;
        if (to > life) break;
    }
    return result;
}

ImU32 shown(const color &linear, bool with_opacity)
{
    const double brightness = std::max({linear[0], linear[1], linear[2], 1.0});
    const auto lane = [&](size_t i) { return float(std::pow(linear[i] / brightness, 1 / 2.2)); };
    return ImGui::ColorConvertFloat4ToU32(
        {lane(0), lane(1), lane(2), with_opacity ? float(linear[3]) : 1});
}

double rounded(double number, double step)
{
    return std::round(number / step) * step;
}

struct chart {
    ImVec2 corner;
    float width, curve_height, bar_height;
    float top; /* the size at the curve's upper edge */

    float x_of(double life) const
    {
        return corner.x + width * float(life);
    }

    float y_of(double size) const
    {
        return corner.y + curve_height * (1 - std::min(float(size) / top, 1.0f));
    }

    double life_at_mouse() const
    {
        return rounded(std::clamp((ImGui::GetMousePos().x - corner.x) / width, 0.0f, 1.0f), 0.01);
    }

    double size_at_mouse() const
    {
        const float share = std::max(1 - (ImGui::GetMousePos().y - corner.y) / curve_height, 0.0f);
        return rounded(share * top, std::pow(10, std::floor(std::log10(double(top))) - 2));
    }
};

void paint(const chart &area, const field &keys)
{
    ImDrawList *list = ImGui::GetWindowDrawList();
    const float bar = area.y_of(0) + em(0.3f), bottom = bar + area.bar_height;
    list->AddRectFilled(area.corner, {area.x_of(1), area.y_of(0)},
                        ImGui::GetColorU32(ImGuiCol_FrameBg));
    constexpr int slices = 64;
    std::vector<ImVec2> curve;
    for (int i = 0; i <= slices; i++) {
        const double life = double(i) / slices, next = double(i + 1) / slices;
        curve.emplace_back(area.x_of(life), area.y_of(sample(keys, "size", life)[0]));
        if (i == slices) break;
        /* A chequer shows through where the colour is thin. */
        const ImVec2 from = {area.x_of(life), bar}, to = {area.x_of(next), bottom};
        const float middle = (bar + bottom) / 2;
        list->AddRectFilled(from, to, ImGui::GetColorU32(rgb(0x20242e)));
        list->AddRectFilled({from.x, i / 2 % 2 ? bar : middle}, {to.x, i / 2 % 2 ? middle : bottom},
                            ImGui::GetColorU32(rgb(0x4a5164)));
        const ImU32 left = shown(sample(keys, "color", life), true),
                    right = shown(sample(keys, "color", next), true);
        list->AddRectFilledMultiColor(from, to, left, right, right, left);
    }
    list->AddPolyline(curve.data(), int(curve.size()), ImGui::GetColorU32(rgb(accent)), 0,
                      em(0.12f));
}

/* A key stays between its neighbours, since the file lists them in order. */
void move_key(const field &keys, size_t place, double life)
{
    if (place > 0) life = std::max(life, life_of(keys[place - 1]));
    if (place + 1 < keys.count()) life = std::min(life, life_of(keys[place + 1]));
    if (life != life_of(keys[place])) (keys[place] / "life").write(&life, 1);
}

/* Returns whether it is held. */
bool draw_handle(const char *id, ImVec2 centre, ImU32 fill, bool is_chosen)
{
    const float radius = em(0.35f);
    ImGui::SetCursorScreenPos({centre.x - 1.5f * radius, centre.y - 1.5f * radius});
    ImGui::InvisibleButton(id, {3 * radius, 3 * radius});
    ImDrawList *list = ImGui::GetWindowDrawList();
    list->AddCircleFilled(centre, radius, fill);
    list->AddCircle(centre, radius, ImGui::GetColorU32(rgb(is_chosen ? 0xffffff : quiet)), 0,
                    em(0.12f));
    return ImGui::IsItemActive();
}

void draw_handles(const chart &area, const field &keys, int *chosen)
{
    const bool drags = ImGui::IsMouseDragging(ImGuiMouseButton_Left, 2);
    for (size_t i = 0; i < keys.count(); i++) {
        ImGui::PushID(int(i));
        const double life = life_of(keys[i]);
        double size = sample(keys, "size", life)[0];
        color tint = sample(keys, "color", life);
        const field its_size = keys[i] / "size", its_color = keys[i] / "color";
        its_size.read(&size, 1);
        its_color.read(tint.data(), tint.size());
        const float x = area.x_of(life), under = area.y_of(0) + area.bar_height + em(0.75f);
        const bool holds_size =
            its_size.value && draw_handle("size", {x, area.y_of(size)},
                                          ImGui::GetColorU32(rgb(accent)), *chosen == int(i));
        const bool holds_color =
            its_color.value &&
            draw_handle("color", {x, under}, shown(tint, false), *chosen == int(i));
        if (holds_size || holds_color) *chosen = int(i);
        if ((holds_size || holds_color) && drags) move_key(keys, i, area.life_at_mouse());
        if (holds_size && drags) its_size.write(&(size = area.size_at_mouse()), 1);
        ImGui::PopID();
    }
}

/* The new key lies on the curve or the gradient, so nothing changes until it is moved. */
int add_key(const field &keys, double life, bool of_color)
{
    size_t place = 0;
    while (place < keys.count() && life_of(keys[place]) <= life) place++;
    const char *name = of_color ? "color" : "size";
    color value = sample(keys, name, life);
    for (double &lane : value) lane = rounded(lane, 0.001);
    const std::string key = "{\"life\": " + numbers_text(&life, 1) + ", " + quoted(name) + ": " +
                            numbers_text(value.data(), of_color ? 4 : 1) + "}";
    json_insert(keys.text, keys.path.c_str(), place, key.c_str());
    return int(place);
}

void draw_chosen(const field &keys, size_t place)
{
    const field key = keys[place];
    double life = life_of(key), size = sample(keys, "size", life)[0];
    color tint = sample(keys, "color", life);
    (key / "size").read(&size, 1);
    (key / "color").read(tint.data(), tint.size());
    if (drag_numbers("life", &life, 1, 0, 1, false)) move_key(keys, place, life);
    if (drag_numbers("size", &size, 1, 0, 1e9, false)) (key / "size").write(&size, 1);
    if (drag_color("color", tint.data())) (key / "color").write(tint.data(), tint.size());
    if (ImGui::SmallButton("Remove this key")) key.remove();
}

} // namespace

void draw_life_keys(const field &keys)
{
    int chosen = ImGui::GetStateStorage()->GetInt(ImGui::GetID("chosen"), -1);
    float top = ImGui::GetStateStorage()->GetFloat(ImGui::GetID("top"), 1);
    /* The scale holds still under a drag. */
    if (!ImGui::IsMouseDown(ImGuiMouseButton_Left)) {
        top = 1e-3f;
        for (size_t i = 0; i <= keys.count(); i++) {
            double size = i < keys.count() ? 0 : sample(keys, "size", 0)[0];
            (keys[i] / "size").read(&size, 1);
            top = std::max(top, 1.25f * float(size));
        }
    }
    const ImVec2 start = ImGui::GetCursorScreenPos();
    const chart area = {{start.x + em(0.5f), start.y + em(0.3f)},
                        ImGui::GetContentRegionAvail().x - em(1),
                        em(4.5f),
                        em(1.2f),
                        top};
    paint(area, keys);
    draw_handles(area, keys, &chosen);
    ImGui::SetCursorScreenPos(start);
    ImGui::InvisibleButton("chart",
                           {area.width + em(1), area.curve_height + area.bar_height + em(1.6f)});
    if (ImGui::IsItemClicked() && keys.count() < KN_MAX_KEYS)
        chosen = add_key(keys, area.life_at_mouse(), ImGui::GetMousePos().y > area.y_of(0));
    else if (chosen >= 0 && size_t(chosen) < keys.count())
        draw_chosen(keys, size_t(chosen));
    else
        wrapped(quiet, "Click the curve of size or the gradient to add a key, and drag it.");
    ImGui::GetStateStorage()->SetInt(ImGui::GetID("chosen"), chosen);
    ImGui::GetStateStorage()->SetFloat(ImGui::GetID("top"), top);
}

} // namespace widgets
