/* Knead's engine: a window or a headless GL context, a camera, models and a renderer.
 *
 * Threads   An engine belongs to the thread that made it (for a window, the main thread), and
 *           keeps its GL context current there. A process has one engine at a time.
 * Errors    A call that can fail returns NULL or false, and writes one line that names the cause
 *           to `error`, which may be NULL.
 * Structs   Zero means the default, as in compute.h. Those that the engine returns by pointer may
 *           grow at their end; of one that the caller makes, it reads only the fields of 0.1.0.
 * Colours   Vertex colours, textures and images are sRGB, as a colour picker shows them.
 *
 * A frame is kn_poll_input, the game's work, kn_begin_drawing, any kn_draw_*, kn_end_drawing and
 * kn_present.
 */
#ifndef KNEAD_ENGINE_H
#define KNEAD_ENGINE_H

#include <knead/compute.h>

#ifdef __cplusplus
extern "C" {
#endif

/* This struct never grows. */
typedef struct kn_error {
    char text[512];
} kn_error;

/* ---- The window ----------------------------------------------------------------------------- */

typedef struct kn_engine kn_engine;

typedef struct kn_engine_desc {
    const char *title;
    uint32_t width, height; /* by default 1280 by 720 */
    bool headless;          /* no window; on Linux an EGL context, which needs no display */
    bool hidden;            /* a window that is never shown, for its kind of GL context */
    bool no_vsync;
    uint32_t samples;       /* a pixel, for meshes; by default 4, or 1 if GL draws on the CPU */
    const char *shader_dir; /* files here replace the built-in shaders, and reload when saved. By
                               default KNEAD_SHADER_DIR, else none */
} kn_engine_desc;

/* Fails with no display, no GL 3.3, or a size that GL cannot draw. `desc` may be NULL. */
KN_API kn_engine *kn_create_engine_sized(const kn_engine_desc *desc, size_t desc_size,
                                         kn_error *error);
static inline kn_engine *kn_create_engine(const kn_engine_desc *desc, kn_error *error)
{
    return kn_create_engine_sized(desc, sizeof *desc, error);
}

/* Destroy any kn_context on its GL context first. NULL is ignored. */
KN_API void kn_destroy_engine(kn_engine *engine);

/* For kn_desc.gl_loader. */
KN_API kn_gl_loader kn_engine_loader(const kn_engine *engine);

/* The GLFWwindow, or NULL when headless. Its user pointer and callbacks are the engine's. */
KN_API void *kn_engine_window(const kn_engine *engine);

/* These two do nothing when headless. */
KN_API void kn_set_title(kn_engine *engine, const char *title);
KN_API void kn_set_vsync(kn_engine *engine, bool vsync);

/* A caller may make its own. Calls that take one read only the fields that 0.1.0 had. */
typedef struct kn_input {
    uint32_t width, height;   /* of the frame, in pixels; never 0 */
    float scale;              /* of the screen: 2 on most HiDPI ones */
    bool closed;              /* the user asked to close the window */
    float mouse[2];           /* 0 to 1 from the bottom left; the centre until the mouse comes */
    float mouse_motion[2];    /* since the last poll, in the same units */
    float scroll;             /* notches, away from the user */
    bool left, right, middle; /* held, or clicked since the last poll */
    bool shift, control, alt;
    const char *dropped; /* the first file dropped on the window since the last poll, or NULL */
} kn_input;

/* Handles the window's events and any saved shader. The answer lives as long as the engine, and
 * changes at the next call. */
KN_API const kn_input *kn_poll_input(kn_engine *engine);

/* "FILE:LINE:COL: error: TEXT" while a saved shader is broken and its last good version draws,
 * else "". */
KN_API const char *kn_shader_error(const kn_engine *engine);

/* ---- The camera ----------------------------------------------------------------------------- */

/* It orbits a target, with Y up. Angles are in radians. This struct never grows. */
typedef struct kn_camera {
    float target[3];
    float distance;
    float yaw;    /* 0 looks down -Z */
    float pitch;  /* above the target when positive */
    float fov;    /* across the frame's shorter side */
    float radius; /* of what it looks at: sets the depth range and the size of points */
} kn_camera;

/* A camera that shows the whole box, from the front, a little above and to the right. */
KN_API kn_camera kn_frame_bounds(const float min[3], const float max[3]);

/* The left button turns it, the right or middle one slides it, and the wheel moves it closer. */
KN_API void kn_orbit(kn_camera *camera, const kn_input *input);

/* The ray under the mouse; `direction` has length 1. */
KN_API void kn_mouse_ray(const kn_camera *camera, const kn_input *input, float origin[3],
                         float direction[3]);

/* ---- Models --------------------------------------------------------------------------------- */

typedef struct kn_material {
    float color[4];
    const uint8_t *texture; /* RGBA, bottom row first, or NULL */
    uint32_t texture_width, texture_height;
    float alpha_cutoff; /* texels with less alpha are holes */
} kn_material;

/* A run of triangles with one material. */
typedef struct kn_part {
    size_t first_index, index_count;
    const kn_material *material; /* NULL if the file gives none */
} kn_part;

typedef struct kn_clip {
    const char *name;
    double duration; /* in seconds */
} kn_clip;

/* All of a file's meshes as one, with its node transforms applied. The arrays are packed.
 * Only kn_upload_materials takes one that the caller made. Of it, its parts and their materials, it
 * reads only the fields that 0.1.0 had. */
typedef struct kn_model {
    size_t vertex_count;
    float *positions;   /* xyz */
    float *normals;     /* xyz: the file's, else made here. NULL if it has no triangles */
    float *tangents;    /* xyz, then the bitangent's sign. NULL if it has no triangles */
    float *uvs;         /* uv, from the bottom left, or NULL */
    float *colors;      /* rgba, or NULL */
    size_t index_count; /* three a triangle; 0 if the file holds only points */
    uint32_t *indices;
    size_t part_count;
    const kn_part *const *parts;
    float bounds_min[3], bounds_max[3];
    uint32_t grid;       /* N for grid:N, else 0 */
    const char *warning; /* what was left out, such as a missing texture, or "" */

    /* What <knead/deform.h> needs to animate it. A part that hangs on a moving node has a joint of
     * its own, so one skin moves everything. Morph first, then skin. */
    size_t joint_count;   /* 0 if the file has no skin, clip or morph target */
    uint16_t *joints;     /* four a vertex */
    float *joint_weights; /* the same; they add up to 1 */
    size_t target_count;
    float *target_positions; /* an xyz offset a vertex, target after target */
    float *target_normals;   /* the same, or NULL */
    size_t clip_count;
    const kn_clip *const *clips;
} kn_model;

/* `name` is "cube", "sphere" or "grid:N", each from -1 to 1, or an OBJ, glTF, GLB, FBX, PLY or STL
 * file. "cube:N" and "sphere:N" have N rows of vertices. Fails if the file is missing, empty or
 * damaged, or past 1 GiB, 2^26 vertices or 2^27 triangles. It needs no engine. docs/models.md says
 * what is read of each format. */
KN_API kn_model *kn_load_model(const char *name, kn_error *error);
KN_API void kn_free_model(kn_model *model);

/* The same, for a file that is in memory. `name` gives its format, and the folder of any others. */
KN_API kn_model *kn_parse_model(const char *name, const void *bytes, size_t size, kn_error *error);

/* The path of each file on disk that a loaded model is made from: its own, side files such as .bin
 * and .mtl, and every texture that it names, drawn or not. NULL past the last. Since 0.2.0. */
KN_API const char *kn_model_file(const kn_model *model, size_t index);

/* Writes 16 floats for each joint, and a weight for each morph target, as kn_deformer's `values`.
 * `clip` is one of the model's, and holds its ends outside its duration; NULL is the pose in the
 * file. Either array may be NULL. Any thread may call it. */
KN_API void kn_pose_model(const kn_model *model, const kn_clip *clip, double seconds,
                          float *matrices, float *target_weights);

/* Whether kn_load_model reads files with this one's extension. */
KN_API bool kn_is_model_file(const char *path);

/* A model's parts and textures, ready to draw. The model may then be freed. Free them before the
 * engine; NULL is ignored. */
typedef struct kn_materials kn_materials;
KN_API kn_materials *kn_upload_materials(kn_engine *engine, const kn_model *model, kn_error *error);
KN_API void kn_free_materials(kn_engine *engine, kn_materials *materials);

/* ---- Drawing -------------------------------------------------------------------------------- */

/* Floats in a GL buffer. A gl_buffer of 0 leaves the attribute out. This struct never grows. */
typedef struct kn_attribute {
    uint32_t gl_buffer;
    uint32_t lanes; /* floats a vertex, 1 to 4; a fourth is not drawn */
    size_t offset;
    size_t stride; /* 0: packed */
} kn_attribute;

typedef struct kn_geometry {
    size_t vertex_count;
    kn_attribute position;
    kn_attribute normal; /* without it, triangles are flat */
    kn_attribute uv;
    kn_attribute color;
    uint32_t gl_indices; /* 32 bits each */
    size_t index_count;  /* 0: the vertices are points */
    const kn_materials *materials;
    bool wireframe;
    float point_size; /* times the size that suits their count; by default 1 */
    size_t instances; /* of triangles; by default 1. Each has its own positions and normals, after
                         the last one's */
    float gloss;      /* from 0 to 1: how much of the stage's sky it mirrors, as water does */
    uint8_t reserved[4];
} kn_geometry;

/* Starts a frame on the background. `camera` may be NULL if only images are drawn. */
KN_API void kn_begin_drawing(kn_engine *engine, const kn_camera *camera);

/* Draws lit triangles, or glowing points if there are no indices. Points are hidden by the
 * triangles drawn before them. */
KN_API void kn_draw_sized(kn_engine *engine, const kn_geometry *geometry, size_t geometry_size);
static inline void kn_draw(kn_engine *engine, const kn_geometry *geometry)
{
    kn_draw_sized(engine, geometry, sizeof *geometry);
}

/* Puts a sky, and a ground at the bottom of the box, in place of the background. Within the box,
 * the casters throw shadows on the ground and on the triangles drawn after this call. */
KN_API void kn_draw_stage_sized(kn_engine *engine, const float min[3], const float max[3],
                                const kn_geometry *casters, size_t count, size_t geometry_size);
static inline void kn_draw_stage(kn_engine *engine, const float min[3], const float max[3],
                                 const kn_geometry *casters, size_t count)
{
    kn_draw_stage_sized(engine, min, max, casters, count, sizeof *casters);
}

/* Stretches a 2D texture over the background, its first row at the bottom, so that kn_input's mouse
 * is a place in it. One channel shows as grey; alpha is ignored. */
KN_API void kn_draw_image(kn_engine *engine, uint32_t gl_texture);

/* The same, but as large as fits without changing its shape, and with `sharp` unsmoothed. Since
 * 0.2.0. */
KN_API void kn_draw_fitted_image(kn_engine *engine, uint32_t gl_texture, bool sharp);

/* Finishes the picture, and leaves its framebuffer bound for an overlay. */
KN_API void kn_end_drawing(kn_engine *engine);

/* Shows the picture in the window, and waits for GL to finish it. */
KN_API void kn_present(kn_engine *engine);

/* ---- Reading back --------------------------------------------------------------------------- */

/* The latest picture, with any overlay so far: kn_input's width by height RGBA pixels, top row
 * first. Fails if `size` is not theirs. */
KN_API bool kn_read_frame(kn_engine *engine, size_t size, uint8_t *pixels, kn_error *error);

/* The same, as a PNG file. */
KN_API bool kn_save_screenshot(kn_engine *engine, const char *path, kn_error *error);

/* Reads the geometry back from GL and writes it to an .obj or .ply file, vertices in their order.
 * Fails on another extension, or if the file cannot be written; one that was there is then kept.
 * If a position is NaN or infinite, it writes the file and succeeds, with a warning in `error`. */
KN_API bool kn_export_sized(kn_engine *engine, const kn_geometry *geometry, size_t geometry_size,
                            const char *path, kn_error *error);
static inline bool kn_export(kn_engine *engine, const kn_geometry *geometry, const char *path,
                             kn_error *error)
{
    return kn_export_sized(engine, geometry, sizeof *geometry, path, error);
}

#ifdef __cplusplus
}
#endif

#endif
