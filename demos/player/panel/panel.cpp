/* The panel's windows and keys, in Dear ImGui. */
#include "panel.h"

#include "common/path.h"
#include "programs.h"
#include "widgets.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>

#include <algorithm>
#include <cctype>
#include <cstring>
#include <new>
#include <string>
#include <utility>

using namespace widgets;

namespace
{

constexpr int with_control = 1 << 16;

void draw_gallery(panel_controls *controls)
{
    const ImVec2 size = share_of_row(3);
    for (size_t i = 0; i < controls->demo_count; i++) {
        const panel_demo *demo = &controls->demos[i];
        const bool running = controls->scene && std::strcmp(controls->scene, demo->name) == 0;
        if (i % 3) ImGui::SameLine();
        if (running) ImGui::PushStyleColor(ImGuiCol_Text, rgb(accent));
        if (ImGui::Button(demo->name, size)) controls->chosen = demo;
        if (running) ImGui::PopStyleColor();
        if (demo->summary && ImGui::IsItemHovered()) ImGui::SetTooltip("%s", demo->summary);
    }
    wrapped(quiet, "Or drop a model, a scene or an effect here.");
}

void draw_playback(panel_controls *controls)
{
    const ImVec2 size = share_of_row(3);
    if (ImGui::Button(controls->paused ? "Play###pause" : "Pause###pause", size))
        controls->paused = !controls->paused;
    ImGui::SameLine();
    if (ImGui::Button("Step", size)) controls->step = controls->paused = true;
    ImGui::SameLine();
    controls->reset |= ImGui::Button("Reset", size);
    ImGui::SliderFloat("time scale", &controls->time_scale, 0, 4, "%.2fx",
                       ImGuiSliderFlags_AlwaysClamp);
    ImGui::Checkbox("wireframe", &controls->wireframe);
    ImGui::SameLine();
    ImGui::Checkbox("vsync", &controls->vsync);
    ImGui::SameLine();
    ImGui::TextDisabled("  %.2f s", controls->time);
    if (!controls->camera) return;
    const kn_camera &at = *controls->camera;
    constexpr double degrees = 57.29578;
    char flag[160];
    std::snprintf(flag, sizeof flag, "--camera %.1f,%.1f,%.4g,%.4g,%.4g,%.4g", at.yaw * degrees,
                  at.pitch * degrees, double(at.distance), double(at.target[0]),
                  double(at.target[1]), double(at.target[2]));
    if (ImGui::Button("Copy this view as a flag", share_of_row(1))) ImGui::SetClipboardText(flag);
    if (ImGui::IsItemHovered()) ImGui::SetTooltip("%s", flag);
}

void draw_keys()
{
    static const char *const keys[][2] = {{"Drag", "turn (with Alt, if the scene reads the mouse)"},
                                          {"Right drag", "slide"},
                                          {"Wheel", "zoom"},
                                          {"F", "frame the geometry"},
                                          {"Space", "pause"},
                                          {".", "step"},
                                          {"R", "reset"},
                                          {"W", "wireframe"},
                                          {"V", "vsync"},
                                          {"Ctrl+S", "save the sliders or the effect"},
                                          {"Ctrl+Z", "undo"},
                                          {"Ctrl+click", "type a slider's value"},
                                          {"Tab", "hide the panel"},
                                          {"Esc", "quit"}};
    for (const auto &key : keys) fact(key[0], key[1]);
}

void draw_title(kn_context *kn, const panel_controls *controls)
{
    ImGui::TextColored(rgb(accent), "Knead");
    ImGui::SameLine();
    ImGui::TextUnformatted(kn_base_name(controls->scene ? controls->scene : ""));
    if (kn && panel_is_building(kn))
        ImGui::TextColored(rgb(good), "building...");
    else if (controls->triangles)
        ImGui::TextDisabled("%zu elements, %zu triangles", controls->elements, controls->triangles);
    else
        ImGui::TextDisabled("%zu elements", controls->elements);
    if (controls->hint) ImGui::TextWrapped("%s", controls->hint);
}

constexpr ImGuiWindowFlags fixed = ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove |
                                   ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoNav;
constexpr float margin = 0.8f, sidebar_width = 20, editor_width = 24; /* in em */

void draw_sidebar(panel *self, kn_context *kn, const kn_input *input, panel_controls *controls)
{
    const float tallest = std::max(ImGui::GetIO().DisplaySize.y - em(2 * margin), em(4));
    ImGui::SetNextWindowPos({em(margin), em(margin)});
    ImGui::SetNextWindowSizeConstraints({em(sidebar_width), 0}, {em(sidebar_width), tallest});
    const bool keeps_still = std::exchange(self->inspecting.has_wheel, false);
    ImGui::Begin("Knead", nullptr, fixed | (keeps_still ? ImGuiWindowFlags_NoScrollWithMouse : 0));
    ImGui::PushItemWidth(em(11));
    draw_title(kn, controls);
    if (controls->home) {
        const std::string label =
            std::string("Back to ") + kn_base_name(controls->home) + "###back";
        controls->go_back = ImGui::Button(label.c_str(), share_of_row(1));
    }
    if (kn && section("Parameters")) draw_params(self, kn, controls);
    if (section("Playback")) draw_playback(controls);
    if (kn && section("Buffers", false)) draw_buffers(self, kn, input, controls);
    const bool is_file = controls->scene && std::strchr(controls->scene, '.');
    if (controls->demo_count && section("Gallery", !is_file)) draw_gallery(controls);
    if (kn && section("Speed")) draw_speed(self, kn);
    if (kn) draw_device(kn);
    if (section("Keys", false)) draw_keys();
    ImGui::PopItemWidth();
    ImGui::End();
}

void draw_editor(panel *self, kn_context *kn, draft *effect)
{
    const ImVec2 display = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({display.x - em(margin), em(margin)}, ImGuiCond_Always, {1, 0});
    ImGui::SetNextWindowSize({em(editor_width), std::max(display.y - em(2 * margin), em(8))});
    ImGui::Begin("Effect", nullptr, fixed);
    draw_effect_editor(self, kn, effect);
    ImGui::End();
}

void draw_errors(const panel *self, kn_context *kn, const panel_controls *controls)
{
    char text[4096] = "";
    panel_add_line(text, sizeof text, controls->error);
    if (kn) panel_add_build_errors(kn, text, sizeof text);
    panel_add_line(text, sizeof text, kn_shader_error(self->engine));
    if (!*text) return;

    /* Beside the sidebar if there is room, else over it. */
    const ImVec2 display = ImGui::GetIO().DisplaySize;
    const float editor = controls->effect ? editor_width + margin : 0;
    const bool beside = !controls->hidden && display.x > em(sidebar_width + editor + 14);
    const float left = em(beside ? sidebar_width + 2 * margin : margin);
    ImGui::SetNextWindowPos({left, display.y - em(margin)}, ImGuiCond_Always, {0, 1});
    ImGui::SetNextWindowSize({display.x - left - em(margin + (beside ? editor : 0)), 0});
    ImGui::PushStyleColor(ImGuiCol_WindowBg, rgb(0x3a1418));
    ImGui::PushStyleColor(ImGuiCol_Border, rgb(bad));
    ImGui::Begin("Errors", nullptr, fixed | ImGuiWindowFlags_NoInputs);
    wrapped(0xffe3e0, text);
    ImGui::End();
    ImGui::PopStyleColor(2);
}

void on_key(GLFWwindow * /*window*/, int key, int scancode, int action, int modifiers)
{
    auto *self = static_cast<panel *>(ImGui::GetIO().UserData);
    /* A letter goes by what is printed on it, on any Latin keyboard. */
    const char *name = key == GLFW_KEY_UNKNOWN ? nullptr : glfwGetKeyName(key, scancode);
    if (name && name[0] && !name[1]) key = std::toupper(static_cast<unsigned char>(name[0]));
    const bool counts = action == GLFW_PRESS || (action == GLFW_REPEAT && key == GLFW_KEY_PERIOD);
    if (!counts || (modifiers & GLFW_MOD_ALT) || ImGui::GetIO().WantTextInput) return;
    if (self->key_count < IM_ARRAYSIZE(self->keys))
        self->keys[self->key_count++] = key | (modifiers & GLFW_MOD_CONTROL ? with_control : 0);
}

void handle_key(panel *self, kn_context *kn, int key, panel_controls *controls)
{
    switch (key) {
    case GLFW_KEY_SPACE: controls->paused = !controls->paused; break;
    case GLFW_KEY_PERIOD: controls->step = controls->paused = true; break;
    case GLFW_KEY_R: controls->reset = true; break;
    case GLFW_KEY_F: controls->reframe = true; break;
    case GLFW_KEY_W: controls->wireframe = !controls->wireframe; break;
    case GLFW_KEY_V: controls->vsync = !controls->vsync; break;
    case GLFW_KEY_TAB: controls->hidden = !controls->hidden; break;
    case GLFW_KEY_ESCAPE: controls->quit = true; break;
    case GLFW_KEY_Z | with_control: controls->undo = true; break;
    case GLFW_KEY_S | with_control:
        if (controls->effect)
            save_effect(self, controls->effect, false);
        else if (kn)
            save(self, kn);
        break;
    default: break;
    }
}

void start_frame(panel *self, const kn_input *input)
{
    ImGuiIO &io = ImGui::GetIO();
    ImGui_ImplOpenGL3_NewFrame();
    if (self->window)
        ImGui_ImplGlfw_NewFrame();
    else
        io.DisplaySize = {float(input->width), float(input->height)};
    set_scale(self, std::max(input->scale, 1.0f), std::max(io.DisplayFramebufferScale.x, 1.0f));
    ImGui::NewFrame();
}

} // namespace

panel *panel_create(kn_engine *engine)
{
    auto *self = new (std::nothrow) panel{};
    if (!self) return nullptr;
    self->engine = engine;
    self->window = static_cast<GLFWwindow *>(kn_engine_window(engine));
    ImGui::CreateContext();
    ImGuiIO &io = ImGui::GetIO();
    io.IniFilename = io.LogFilename = nullptr;
    io.UserData = self;
    if (!ImGui_ImplOpenGL3_Init("#version 330 core")) {
        ImGui::DestroyContext();
        delete self;
        return nullptr;
    }
    if (self->window) {
        glfwSetKeyCallback(self->window, on_key);
        ImGui_ImplGlfw_InitForOpenGL(self->window, true);
    }
    return self;
}

void panel_destroy(panel *self)
{
    if (!self) return;
    if (self->window) {
        ImGui_ImplGlfw_Shutdown();
        glfwSetKeyCallback(self->window, nullptr);
    }
    ImGui_ImplOpenGL3_Shutdown();
    ImGui::DestroyContext();
    delete self;
}

void panel_draw(panel *self, kn_context *kn, const kn_input *input, panel_controls *controls)
{
    self->frame_ms[self->next_frame] = float(controls->frame_ms);
    self->next_frame = (self->next_frame + 1) % history_size;
    self->frames = std::min(self->frames + 1, history_size);
    controls->chosen = nullptr;
    controls->step = controls->reset = controls->reframe = controls->undo = controls->quit = false;
    controls->go_back = false;

#if IMGUI_VERSION_NUM < 19150
    /* Tab is the panel's, not a way from one slider to the next. */
    ImGui::GetIO().KeysDown[GLFW_KEY_TAB] = false;
#endif
    start_frame(self, input);
    for (int i = 0; i < self->key_count; i++) handle_key(self, kn, self->keys[i], controls);
    self->key_count = 0;
    if (!controls->hidden) draw_sidebar(self, kn, input, controls);
    if (!controls->hidden && controls->effect) draw_editor(self, kn, controls->effect);
    draw_errors(self, kn, controls);
    /* An effect has the editor on its other side, so it stays in the middle. */
    controls->covered =
        controls->hidden || controls->effect
            ? 0
            : em(margin + sidebar_width) / std::max(ImGui::GetIO().DisplaySize.x, 1.0f);
    controls->wants_mouse = ImGui::GetIO().WantCaptureMouse;
    ImGui::Render();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}
