/* What an engine holds, and what its files ask of each other. */
#ifndef KNEAD_ENGINE_STATE_H
#define KNEAD_ENGINE_STATE_H

#include "error.h"
#include "files.h"
#include "render/light.h"
#include "render/meshes.h"
#include "render/shaders.h"
#include "render/targets.h"

#include <knead/effects.h>

typedef struct kn_window kn_window;
typedef struct kn_headless kn_headless;

/* What has been drawn since kn_begin_drawing. */
typedef struct kn_drawing {
    kn_camera camera;
    kn_look look;
    GLuint image;
    bool image_is_fitted, image_is_sharp;
    bool has_solids, has_blended, has_glow;
    bool has_canvas; /* of splats, whose light is not in the glow */
} kn_drawing;

struct kn_engine {
    kn_window *window; /* one of these two */
    kn_headless *headless;
    kn_gl_loader loader;
    GladGLContext gl;
    kn_input input;
    kn_shaders shaders;
    kn_targets targets;
    kn_drawing drawing;
    kn_meshes meshes;
    kn_light light;
    GLuint vertex_array, draw_command;
    GLuint image_sampler;
};

/* Each makes its GL context current, and sets the engine's loader. */
void kn_ask_for_gl33(void); /* in GLFW's next window */
bool kn_open_window(kn_engine *engine, const kn_engine_desc *desc, kn_error *error);
bool kn_open_headless(kn_engine *engine, kn_error *error);
void kn_close_window(kn_window *window);
void kn_close_headless(kn_headless *headless);

void kn_poll_window(kn_window *window, kn_input *input);
void kn_swap_window(kn_window *window);

/* Column-major matrices, for a frame of that many pixels. */
typedef struct kn_lens {
    float view[16], projection[16];
} kn_lens;
kn_lens kn_camera_lens(const kn_camera *camera, uint32_t width, uint32_t height);

#endif
