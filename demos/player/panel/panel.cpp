/* The player's only C++: the panel's widgets, in Dear ImGui. */
#include "panel.h"

#include "inspect.h"
#include "programs.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <backends/imgui_impl_glfw.h>
#include <backends/imgui_impl_opengl3.h>
#include <imgui.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <new>

constexpr int history_size = 120;

struct panel {
    kn_engine *engine;
    GLFWwindow *window;
    float scale; /* that the font was made for */
    float frame_ms[history_size];
    int frames, next_frame;
    int keys[16], key_count; /* ImGui misses a key that goes down and up within one frame */
    char notice[512];        /* how the latest save went */
    bool notice_is_error;
    double notice_until;
    kn_buffer inspected;
    panel_summary summary;
    bool inspect_live;
};

namespace
{

ImVec4 rgb(unsigned hex, float alpha = 1)
{
    return {float(hex >> 16) / 255, float(hex >> 8 & 255) / 255, float(hex & 255) / 255, alpha};
}

constexpr unsigned accent = 0xf2a35e, good = 0x7fd6a0, bad = 0xff7b72, quiet = 0x8b93a7;
constexpr int with_control = 1 << 16;

float em(float count)
{
    return count * ImGui::GetFontSize();
}

void set_style(float scale)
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
    ImGui_ImplOpenGL3_DestroyFontsTexture();
    ImGui_ImplOpenGL3_CreateFontsTexture();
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

bool section(const char *name, bool open = true)
{
    return ImGui::CollapsingHeader(name, open ? ImGuiTreeNodeFlags_DefaultOpen : 0);
}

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
    wrapped(quiet, "Or drop a model or a .cl file here.");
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
}

bool edit_color(const kn_arg_info *arg, double *values)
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

    /* ImGui rounds to what it shows: about a thousandth of the range. */
    const double extent = arg->has_range ? arg->max - arg->min : std::fabs(arg->default_value[0]);
    const double reach = extent > 0 ? extent : 1;
    const int decimals = whole ? 0 : std::clamp(3 - int(std::floor(std::log10(reach * 3))), 1, 12);
    char format[16];
    std::snprintf(format, sizeof format, "%%.%df", decimals);
    const int lanes = int(arg->lanes);
    if (arg->has_range)
        return ImGui::SliderScalarN(arg->name, ImGuiDataType_Double, values, lanes, &arg->min,
                                    &arg->max, format);
    return ImGui::DragScalarN(arg->name, ImGuiDataType_Double, values, lanes,
                              float(std::max(reach / 100, whole ? 0.1 : 0)), nullptr, nullptr,
                              format);
}

struct param_list {
    uint64_t latest_kernel;
    bool adjusted;
};

void draw_param(kn_context *kn, kn_kernel kernel, const kn_kernel_info *info,
                const kn_arg_info *arg, void *user)
{
    auto *list = static_cast<param_list *>(user);
    if (list->latest_kernel != kernel.id) ImGui::TextDisabled("%s", info->name);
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

void draw_params(panel *self, kn_context *kn)
{
    param_list list = {};
    panel_each_param(kn, draw_param, &list);
    if (!list.latest_kernel) {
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

void draw_kernel_time(const kn_kernel_info &info)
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

void draw_summary(const panel_buffer &buffer, const panel_summary &summary)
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

void draw_keys()
{
    static const char *const keys[][2] = {{"Drag", "turn (with Alt, if the scene reads the mouse)"},
                                          {"Right drag", "slide"},
                                          {"Wheel", "zoom"},
                                          {"F", "frame the model"},
                                          {"Space", "pause"},
                                          {".", "step"},
                                          {"R", "reset"},
                                          {"W", "wireframe"},
                                          {"V", "vsync"},
                                          {"Ctrl+S", "save the sliders"},
                                          {"Ctrl+click", "type a slider's value"},
                                          {"Tab", "hide the panel"},
                                          {"Esc", "quit"}};
    for (const auto &key : keys) fact(key[0], key[1]);
}

void draw_title(kn_context *kn, const panel_controls *controls)
{
    const char *scene = controls->scene ? controls->scene : "";
    const char *slash = std::strrchr(scene, '/');
    ImGui::TextColored(rgb(accent), "Knead");
    ImGui::SameLine();
    ImGui::TextUnformatted(slash ? slash + 1 : scene);
    if (kn && panel_is_building(kn))
        ImGui::TextColored(rgb(good), "building...");
    else if (controls->triangles)
        ImGui::TextDisabled("%zu vertices, %zu triangles", controls->elements, controls->triangles);
    else
        ImGui::TextDisabled("%zu elements", controls->elements);
}

constexpr ImGuiWindowFlags fixed = ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove |
                                   ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoNav;
constexpr float margin = 0.8f, sidebar_width = 20; /* in em */

void draw_sidebar(panel *self, kn_context *kn, panel_controls *controls)
{
    const float tallest = std::max(ImGui::GetIO().DisplaySize.y - em(2 * margin), em(4));
    ImGui::SetNextWindowPos({em(margin), em(margin)});
    ImGui::SetNextWindowSizeConstraints({em(sidebar_width), 0}, {em(sidebar_width), tallest});
    ImGui::Begin("Knead", nullptr, fixed);
    ImGui::PushItemWidth(em(11));
    draw_title(kn, controls);
    if (controls->demo_count && section("Gallery")) draw_gallery(controls);
    if (kn && section("Parameters")) draw_params(self, kn);
    if (section("Playback")) draw_playback(controls);
    if (kn && section("Speed")) draw_speed(self, kn);
    if (kn && section("Buffers", false)) draw_buffers(self, kn);
    if (kn) draw_device(kn);
    if (section("Keys", false)) draw_keys();
    ImGui::PopItemWidth();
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
    const bool beside = !controls->hidden && display.x > em(sidebar_width + 14);
    const float left = em(beside ? sidebar_width + 2 * margin : margin);
    ImGui::SetNextWindowPos({left, display.y - em(margin)}, ImGuiCond_Always, {0, 1});
    ImGui::SetNextWindowSize({display.x - left - em(margin), 0});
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
    case GLFW_KEY_S | with_control:
        if (kn) save(self, kn);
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
    controls->step = controls->reset = controls->reframe = controls->quit = false;

    /* Tab is the panel's, not a way from one slider to the next. */
    ImGui::GetIO().KeysDown[GLFW_KEY_TAB] = false;
    start_frame(self, input);
    for (int i = 0; i < self->key_count; i++) handle_key(self, kn, self->keys[i], controls);
    self->key_count = 0;
    if (!controls->hidden) draw_sidebar(self, kn, controls);
    draw_errors(self, kn, controls);
    controls->wants_mouse = ImGui::GetIO().WantCaptureMouse;
    ImGui::Render();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}
