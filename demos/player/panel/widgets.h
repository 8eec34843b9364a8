/* What the panel's C++ files share. */
#ifndef KNEAD_PANEL_WIDGETS_H
#define KNEAD_PANEL_WIDGETS_H

#include <imgui.h>

#include "geometry.h"
#include "inspect.h"
#include "panel.h"

struct GLFWwindow;

constexpr int history_size = 120;

struct inspector {
    char name[64]; /* of the buffer, or "". An edit may give it another handle */
    kn_buffer summarised;
    panel_summary summary;
    uint64_t first, chosen; /* elements */
    bool follows_mouse, colors;
    bool has_wheel;  /* the table had the mouse in the last frame */
    int column;      /* to colour by */
    double range[2]; /* of the colours */
    panel_paint paint;
};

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
    bool has_conflict; /* the latest save found the effect changed on disk */
    inspector inspecting;
};

namespace widgets
{

constexpr unsigned accent = 0xf2a35e, good = 0x7fd6a0, bad = 0xff7b72, quiet = 0x8b93a7;

/* style.cpp */
ImVec4 rgb(unsigned hex, float alpha = 1);
float em(float count);
void set_scale(panel *self, float scale, float density);
void wrapped(unsigned color, const char *text);
void fact(const char *name, const char *value);
ImVec2 share_of_row(int count);
bool section(const char *name, bool open = true);

/* sliders.cpp */
bool edit_value(const kn_arg_info *arg, double *values);
void draw_params(panel *self, kn_context *kn, const panel_controls *controls);
void save(panel *self, kn_context *kn);

/* effect_editor.cpp */
void draw_effect_editor(panel *self, kn_context *kn, draft *file);
void save_effect(panel *self, draft *file, bool even_in_conflict);

/* inspector.cpp */
void draw_buffers(panel *self, kn_context *kn, const kn_input *input,
                  const panel_controls *controls);

/* readouts.cpp */
void draw_speed(const panel *self, kn_context *kn);
void draw_device(kn_context *kn);

} // namespace widgets

#endif
