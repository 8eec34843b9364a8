/* Scene files: one OpenCL C file whose argument names and comments wire its kernels to meshes,
 * points, surfaces and images. docs/scenes.md describes them. The rules atop engine.h hold here
 * too.
 *
 * A frame is kn_poll_scene, then kn_record_scene between kn_begin and kn_end, then kn_draw_scene
 * between kn_begin_drawing and kn_end_drawing.
 */
#ifndef KNEAD_SCENE_H
#define KNEAD_SCENE_H

#include <knead/engine.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct kn_scene kn_scene;

/* Its fields override the file's comments. Each list ends with NULL. */
typedef struct kn_scene_desc {
    const char *path; /* as in kn_program_desc, as are the next three */
    const char *source;
    const char *const *defines;
    const char *const *include_dirs;

    const char *mesh; /* as for kn_load_model. Give at most one of these three. Among
                         several objects, each goes to the first of its kind */
    size_t points;
    bool image;
    uint32_t width, height; /* of an image whose size the file leaves open; 1280 by 720 */

    const char *const *kernels; /* run only these */
    const char *const *binds;   /* "ARG=NAME" */
    const char *const *sets;    /* "NAME=VALUE" */
    bool launch_2d;             /* as if every kernel had @2d */
    const char *draw;           /* as @draw */

    bool wait_if_broken; /* a mistake in the file gives an empty scene that starts once it is
                            mended. The context needs hot_reload */
    uint8_t reserved[7];

    const char *clip; /* as @clip, for the first mesh. Since 0.2.0 */
} kn_scene_desc;

/* Call it outside kn_begin and kn_end, with a context on the engine's GL context. Fails if the
 * file or its model is missing or wrong, the descriptor does not fit it, or the device lacks the
 * memory. A mistake in the file reads FILE:LINE:COL: error: TEXT. Warnings go to the log. */
KN_API kn_scene *kn_load_scene_sized(kn_engine *engine, kn_context *kn, const kn_scene_desc *desc,
                                     size_t desc_size, kn_error *error);
static inline kn_scene *kn_load_scene(kn_engine *engine, kn_context *kn, const kn_scene_desc *desc,
                                      kn_error *error)
{
    return kn_load_scene_sized(engine, kn, desc, sizeof *desc, error);
}

/* Finds the mistakes that kn_load_scene would, but needs no GL and takes none of the scene's
 * memory. Since 0.2.0. */
KN_API bool kn_check_scene_sized(kn_context *kn, const kn_scene_desc *desc, size_t desc_size,
                                 kn_error *error);
static inline bool kn_check_scene(kn_context *kn, const kn_scene_desc *desc, kn_error *error)
{
    return kn_check_scene_sized(kn, desc, sizeof *desc, error);
}

/* Call it before destroying the context or the engine. NULL is ignored. */
KN_API void kn_free_scene(kn_scene *scene);

/* Swaps in a saved edit, or refuses it with a diagnostic on the scene's program and keeps the
 * running version. With hot_reload it also takes in a picture that has been saved. Call it outside
 * kn_begin and kn_end. */
KN_API void kn_poll_scene(kn_scene *scene);

/* The next kn_record_scene starts afresh. Parameters keep their values. */
KN_API void kn_reset_scene(kn_scene *scene);

typedef struct kn_scene_step {
    double dt;               /* in seconds */
    bool paused;             /* only do what a start, reset or reload has left to do */
    const kn_input *input;   /* without it, the mouse rests in the centre */
    const kn_camera *camera; /* for the mouse's ray; by default the info's */

    /* First keep a copy of the state, unless it is paused. Paused steps that follow then run this
     * frame again from the copy after each edit, reset or move of a slider. If memory is too short,
     * the info's error says so. Since 0.2.0. */
    bool keep;
    uint8_t reserved[7];
} kn_scene_step;

/* Records one frame's work between kn_begin and kn_end, which reports any failure. */
KN_API void kn_record_scene_sized(kn_scene *scene, const kn_scene_step *step, size_t step_size);
static inline void kn_record_scene(kn_scene *scene, const kn_scene_step *step)
{
    kn_record_scene_sized(scene, step, sizeof *step);
}

/* Only a scene that is splatted can fail, as kn_draw_splats does. */
KN_API kn_status kn_draw_scene(kn_scene *scene, bool wireframe);

/* Among several objects, the counts are sums, and the geometry, texture and model are the first. */
typedef struct kn_scene_info {
    const char *error; /* why the file has never run, or a picture or a copy has failed; or "" */
    size_t elements, triangles;
    float bounds_min[3], bounds_max[3];
    bool reads_mouse;
    double time;
    const kn_geometry *geometry; /* NULL for an image */
    uint32_t gl_texture;         /* 0 for geometry */

    /* Since 0.2.0: */
    const kn_model *model;   /* as it was loaded; NULL unless it has a mesh */
    const kn_camera *camera; /* its @camera, else one that frames the bounds; NULL until it runs */
} kn_scene_info;

/* The answer lives as long as the scene, and follows it. */
KN_API const kn_scene_info *kn_get_scene_info(const kn_scene *scene);

/* Each mesh, surface and set of points, but for a mesh that is instanced; NULL past the last. It
 * lasts until the next kn_poll_scene. Since 0.2.0. */
KN_API const kn_geometry *kn_scene_geometry(const kn_scene *scene, size_t index);

/* The path of each picture and model file that the scene reads; one may come twice. NULL past the
 * last. Since 0.2.0. */
KN_API const char *kn_scene_file(const kn_scene *scene, size_t index);

/* As kn_export, it writes all meshes, points and surfaces to one .obj or .ply file. To a .png or
 * .hdr path it writes the first image, and each other to STEM-NAME beside it; values that had to be
 * clipped leave a warning in `error`. It never writes over one of the scene's own files. Call it
 * outside kn_begin and kn_end. Since 0.2.0. */
KN_API bool kn_export_scene(kn_scene *scene, const char *path, kn_error *error);

#ifdef __cplusplus
}
#endif

#endif
