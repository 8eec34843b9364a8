/* The player's panel. It learns about kernels from the compute module's reflection alone. */
#ifndef KNEAD_PANEL_H
#define KNEAD_PANEL_H

#include <knead/engine.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct panel panel;

enum { PANEL_MOST_GEOMETRIES = 32 };

typedef struct panel_demo {
    const char *name, *summary;
} panel_demo;

/* A number of the demo's own, for a slider. */
typedef struct panel_setting {
    const char *name;
    double *value;
    double min, max;
    bool whole;
} panel_setting;

/* The player keeps one of these from frame to frame. Its strings may be NULL. */
typedef struct panel_controls {
    /* What the panel shows. */
    const panel_demo *demos;
    size_t demo_count;
    const panel_setting *settings;
    size_t setting_count;
    const char *scene;    /* the running demo's name, or its file */
    const char *home;     /* what the user had open before the gallery */
    const char *hint;     /* how to use it */
    const char *error;    /* over the picture, even when the panel is hidden. Programs' build errors
                             and kn_shader_error are shown without it */
    struct draft *effect; /* the file to edit, if the demo is an effect */
    size_t elements, triangles;
    const kn_geometry *geometries[PANEL_MOST_GEOMETRIES + 1]; /* the list ends with NULL */
    uint32_t gl_texture;                                      /* the image that is shown, or 0 */
    const kn_camera *camera, *view; /* as the user has set it, and as it is drawn */
    double time;                    /* the scene's, in seconds */
    double frame_ms;                /* the latest frame's; the panel keeps the history */

    /* What either side may change. */
    bool hidden, paused, wireframe, vsync;
    float time_scale; /* start it at 1 */

    /* What the user asked for in this frame; panel_draw sets them all. */
    const panel_demo *chosen; /* or NULL */
    bool step, reset, reframe, undo, go_back, quit;
    float covered;    /* the share of the width that the panel covers, from the left */
    bool wants_mouse; /* the mouse is the panel's: keep it from the camera and the scene */
} panel_controls;

/* It also works on a headless engine, without input. Returns NULL if it cannot start. */
panel *panel_create(kn_engine *engine);

/* Call it before destroying the engine. NULL is ignored. */
void panel_destroy(panel *self);

/* Call it between kn_begin_drawing and kn_end_drawing. If the user has asked to colour by a buffer,
 * it draws that in the demo's place and returns true. `self` may be NULL. */
bool panel_draw_colored(panel *self, kn_context *kn, const panel_controls *controls);

/* Call it between kn_end_drawing and kn_present, outside kn_begin and kn_end. It handles the keys
 * too. `input` is this frame's, and `kn` may be NULL. Dropped files are in `input`. */
void panel_draw(panel *self, kn_context *kn, const kn_input *input, panel_controls *controls);

#ifdef __cplusplus
}
#endif

#endif
