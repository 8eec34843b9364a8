/* A built-in demo in C is one file in this folder. demos/NAME.c defines
 *
 *     const demo_type NAME_demo = {.summary = "...", .size = sizeof(state), .open = ..., ...};
 *
 * and the build puts it in the gallery as NAME. Code that demos share goes in demos/common/, their
 * kernels in kernels/demos/ and their models in assets/. A demo that needs no C is a scene file in
 * kernels/scenes/, whose first line is its summary.
 *
 * Each demo gets a kn_context of its own, which the player destroys with all that is in it. Its
 * kernels reload when saved, and each @param gets a slider and takes --set.
 */
#ifndef KNEAD_DEMO_H
#define KNEAD_DEMO_H

#include <knead/deform.h>
#include <knead/effects.h>
#include <knead/scene.h>

enum { WORD_LIST_CAPACITY = 256, DEMO_MOST_SETTINGS = 16 };

/* Words from the command line. `items` always ends with NULL. */
typedef struct word_list {
    const char *items[WORD_LIST_CAPACITY + 1];
    size_t count;
} word_list;

/* The flags that concern a demo. Zero leaves the choice to the demo. */
typedef struct demo_options {
    const char *mesh, *clip, *draw;
    size_t points;
    bool image, launch_2d;
    word_list kernels, binds, sets, defines, include_dirs;
} demo_options;

/* The player refuses a flag that the demo does not take. */
enum {
    DEMO_TAKES_MESH = 1 << 0, /* a dropped model too */
    DEMO_TAKES_CLIP = 1 << 1,
    DEMO_TAKES_POINTS = 1 << 2,
    DEMO_TAKES_DRAW = 1 << 3,  /* "points", "sprites" or "splat" */
    DEMO_TAKES_WIRING = 1 << 4 /* scene files: --image, --2d, --kernel, --bind, and --set itself */
};

/* A number that the C code reads. It takes --set, within its range, and gets a slider. */
typedef struct demo_setting {
    const char *name;
    double value, min, max;
    bool whole; /* from 0 to 1, it is a tick box */
    bool fixed; /* only `open` reads it, so it has no slider */
} demo_setting;

/* It lasts as long as the demo, as does all that it points to. */
typedef struct demo_start {
    kn_engine *engine;
    kn_context *kn;
    const char *name; /* the gallery's, or a scene's file */
    const demo_options *options;
    const double *settings; /* the present value of each of demo_type.settings */
    uint32_t width, height; /* of the first frame */
    bool on_cpu;            /* choose smaller sizes */
    bool wait_if_broken;
    const struct outputs *outputs; /* for demo_check_model */
    struct draft *draft;           /* an effect file's text; NULL for any other demo */

    /* The demo fills it in, and keeps it current. The camera frames its bounds, the panel and
     * --stats give its counts, and --export writes its geometry. With reads_mouse, the buttons are
     * the demo's and the camera orbits with Alt. The player keeps `time`: that of the frame being
     * recorded. */
    kn_scene_info *info;
} demo_start;

typedef struct demo_figures demo_figures;

/* `demo` is `size` zeroed bytes. Only `open` and `record` are required, and only `record` runs
 * between kn_begin and kn_end. */
typedef struct demo_type {
    const char *summary; /* one line, in lower case, with no full stop */
    const char *hint;    /* how to use the mouse, for the panel; or NULL */
    size_t size;
    unsigned takes;
    demo_setting settings[DEMO_MOST_SETTINGS];

    /* It has also failed if a call to the compute module has, so it need not check each one; the
     * first such message is shown unless `error` holds another. */
    bool (*open)(void *demo, const demo_start *start, kn_error *error);

    /* Frees what is not the context's, such as models. It follows a failed `open` too. */
    void (*close)(void *demo);

    void (*aim)(void *demo, kn_camera *camera); /* adjusts the camera that frames the bounds */
    void (*poll)(void *demo);                   /* before each frame */
    void (*reset)(void *demo);                  /* without it, the demo is opened anew */
    void (*undo)(void *demo);                   /* at Ctrl+Z */

    /* One frame's work, also while paused. The step's input and camera are never NULL. */
    void (*record)(void *demo, const kn_scene_step *step);

    /* Between kn_begin_drawing and kn_end_drawing. By default, info's geometry or texture. */
    kn_status (*draw)(void *demo, bool wireframe);

    /* After the last frame, before --stats and --export are written. It may wait for the device, to
     * add figures and to bring info's counts and geometry up to date. */
    void (*finish)(void *demo, demo_figures *figures);

    kn_scene *(*scene)(const void *demo); /* for one that is a scene file */
} demo_type;

/* Adds `"name": value` to --stats. */
void demo_add_figure(demo_figures *figures, const char *name, double value);

/* Writes the message to `error`, and returns false. */
bool demo_fail(kn_error *error, const char *format, ...) KN_PRINTF(2, 3);

/* --points, else a number that suits the device. */
size_t demo_points(const demo_start *start, size_t on_gpu, size_t on_cpu);

/* Whether --draw names this way, or is not given and `usual` does. */
bool demo_draws(const demo_start *start, const char *way, const char *usual);

/* A system, as --draw says; by default as sprites. */
kn_status demo_draw_particles(const demo_start *start, kn_particles particles,
                              const kn_particle_style *style);

/* `data` may be NULL. GL may only read a shared one. */
kn_buffer demo_buffer(kn_context *kn, const char *label, size_t size, const void *data);
kn_buffer demo_shared_buffer(kn_context *kn, const char *label, size_t size, const void *data);
uint32_t demo_upload_indices(kn_context *kn, const kn_model *model);

/* Fails if the run would write over one of the model's files. */
bool demo_check_model(const demo_start *start, const kn_model *model, kn_error *error);

/* --mesh, else a built-in model or asset. Fails unless it has triangles. */
kn_model *demo_load_mesh(const demo_start *start, const char *usual, kn_error *error);

/* A model in shared buffers. */
typedef struct demo_mesh {
    kn_engine *engine;
    kn_model *model;
    kn_materials *materials;
    kn_geometry geometry;
    kn_view positions, normals;
    kn_buffer indices;
    kn_topology topology;
} demo_mesh;

/* The first owns the model, and fails if that is NULL. Close a mesh even after a failure. */
bool demo_take_mesh(const demo_start *start, kn_model *model, demo_mesh *mesh, kn_error *error);
bool demo_open_mesh(const demo_start *start, const char *usual, demo_mesh *mesh, kn_error *error);
void demo_close_mesh(demo_mesh *mesh);

/* What was done to a model to fit it on a stage: each position was scaled, and then shifted. */
typedef struct demo_fit {
    float scale, shift[3];
} demo_fit;

/* Scales a model to this radius about its vertical axis, with its top or else its foot at `y`. */
demo_fit demo_fit_model(kn_model *model, float radius, bool by_top, float y);

/* Whether the run ends with --export. */
bool demo_exports(const demo_start *start);

/* For `finish`: makes --export write `copy`, which is the mesh as it is now, without the fit. */
void demo_export_unfitted(const demo_start *start, const demo_mesh *mesh, demo_fit fit,
                          kn_geometry *copy);

/* The same, for every instance of two meshes, one mesh after the other. */
void demo_export_joined(const demo_start *start, const demo_mesh *first, const demo_mesh *second,
                        kn_geometry *both);

/* With a sky, shadows, and a ground under the info's bounds. */
kn_status demo_draw_on_stage(const demo_start *start, const kn_geometry *meshes, size_t count,
                             bool wireframe);

/* Keeps `hit` what lay under the mouse a frame or two ago, without waiting. */
typedef struct demo_hand {
    kn_hit hit, coming;
    kn_ticket ticket;
    kn_hit held; /* where the button went down on cloth */
    bool holds;
} demo_hand;

void demo_feel(kn_context *kn, demo_hand *hand, const demo_mesh *mesh, const kn_scene_step *step);
void demo_close_hand(kn_context *kn, demo_hand *hand);

/* Feels the mesh, and fills in the cloth's grab while the button holds it. */
void demo_drag_cloth(kn_context *kn, demo_hand *hand, const demo_mesh *mesh,
                     const kn_scene_step *step, kn_cloth_step *next);

/* Fills in the info, for geometry that lasts as long as the demo. */
void demo_show(const demo_start *start, const kn_geometry *geometry, const float min[3],
               const float max[3]);

/* A file that is built into the player. */
typedef struct demo_file {
    const char *data; /* followed by a zero byte; NULL if there is no such file */
    size_t size;
    char path[1024]; /* of the original in a build tree, else "" */
} demo_file;

/* `name` is "kernels/demos/ocean.cl" or "assets/figure.glb", say. */
demo_file demo_find_file(const char *name);

/* Loads kernels/demos/NAME.cl with the command line's -D and -I, then `defines` (a list that ends
 * with NULL, or NULL), and KN_CPU on a CPU device. The file may include Knead's knead/ headers, but
 * not its neighbours, which an installed player lacks. */
kn_program demo_load_program(const demo_start *start, const char *name, const char *const *defines);

#endif
