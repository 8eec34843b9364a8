/* The panel's font, colours and layout. */
#include "widgets.h"

#include <imgui_impl_opengl3.h>

#include <cmath>
#include <fstream>

namespace widgets
{

ImVec4 rgb(unsigned hex, float alpha)
{
    return {float(hex >> 16) / 255, float(hex >> 8 & 255) / 255, float(hex & 255) / 255, alpha};
}

float em(float count)
{
    return count * ImGui::GetFontSize();
}

static void set_style(float scale)
{
    ImGuiStyle &style = ImGui::GetStyle() = ImGuiStyle();
    style.WindowPadding = {14, 12};
    style.FramePadding = {8, 4};
    style.ItemSpacing = {6, 6};
    style.WindowRounding = 10;
    style.FrameRounding = style.GrabRounding = style.PopupRounding = 5;
    style.ScrollbarSize = 9;
    style.ScaleAllSizes(scale);

    const auto paint = [&style](std::initializer_list<ImGuiCol> parts, ImVec4 color) {
        for (const ImGuiCol part : parts) style.Colors[part] = color;
    };
    paint({ImGuiCol_Text}, rgb(0xe6e9f0));
    paint({ImGuiCol_TextDisabled}, rgb(quiet));
    paint({ImGuiCol_WindowBg, ImGuiCol_PopupBg}, rgb(0x14161d, 0.96f));
    paint({ImGuiCol_Border, ImGuiCol_Separator}, rgb(0x2c313f));
    paint({ImGuiCol_ScrollbarBg}, rgb(0, 0));
    paint({ImGuiCol_Header}, rgb(0x1d202a));
    paint({ImGuiCol_FrameBg, ImGuiCol_Button}, rgb(0x272c39));
    paint({ImGuiCol_FrameBgHovered, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered}, rgb(0x343b4d));
    paint({ImGuiCol_FrameBgActive, ImGuiCol_ButtonActive, ImGuiCol_HeaderActive}, rgb(0x3f475d));
    paint({ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive}, rgb(0xc9772f));
    paint({ImGuiCol_CheckMark, ImGuiCol_PlotLines, ImGuiCol_PlotLinesHovered}, rgb(accent));
}

/* `density` is pixels to each of the window's own units. */
void set_scale(panel *self, float scale, float density)
{
    if (scale == self->scale) return;
    self->scale = scale;
    ImGuiIO &io = ImGui::GetIO();
    ImFontConfig config;
    config.SizePixels = std::round(15 * scale);
    static const ImWchar letters[] = {0x20, 0x52f, 0x2010, 0x2027, 0}; /* Latin to Cyrillic */
    io.Fonts->Clear();
    if (std::ifstream(PANEL_FONT)) {
        io.Fonts->AddFontFromFileTTF(PANEL_FONT, config.SizePixels, &config, letters);
    } else {
        config.SizePixels = 13 * std::round(scale);
        io.Fonts->AddFontDefault(&config);
    }
    io.FontGlobalScale = 1 / density;
#if IMGUI_VERSION_NUM < 19200 /* later ones keep the texture current themselves */
    ImGui_ImplOpenGL3_DestroyFontsTexture();
    ImGui_ImplOpenGL3_CreateFontsTexture();
#endif
    set_style(scale / density);
}

void wrapped(unsigned color, const char *text)
{
    ImGui::PushStyleColor(ImGuiCol_Text, rgb(color));
    ImGui::TextWrapped("%s", text);
    ImGui::PopStyleColor();
}

void fact(const char *name, const char *value)
{
    ImGui::TextDisabled("%s", name);
    ImGui::SameLine(em(6.5f));
    ImGui::TextWrapped("%s", value);
}

/* The width of each of `count` buttons that fill a row. */
ImVec2 share_of_row(int count)
{
    const float gap = ImGui::GetStyle().ItemSpacing.x;
    return {std::floor((ImGui::GetContentRegionAvail().x + gap) / float(count) - gap), 0};
}

bool section(const char *name, bool open)
{
    return ImGui::CollapsingHeader(name, open ? ImGuiTreeNodeFlags_DefaultOpen : 0);
}

} // namespace widgets
