/* A scene file, built in or the user's, as a demo. */
#include "gallery.h"

typedef struct scene_state {
    kn_scene *scene;
    kn_scene_info *info;
} scene_state;

static void share_info(const scene_state *self)
{
    *self->info = *kn_get_scene_info(self->scene);
}

static bool open_scene(void *demo, const demo_start *start, kn_error *error)
{
    scene_state *self = demo;
    const demo_options *options = start->options;
    const demo_file built_in = find_built_in_scene(start->name);
    const kn_scene_desc desc = {.path = *built_in.path ? built_in.path : start->name,
                                .source = *built_in.path ? NULL : built_in.data,
                                .defines = options->defines.items,
                                .include_dirs = options->include_dirs.items,
                                .mesh = options->mesh,
                                .clip = options->clip,
                                .points = options->points,
                                .image = options->image,
                                .width = start->width,
                                .height = start->height,
                                .kernels = options->kernels.items,
                                .binds = options->binds.items,
                                .sets = options->sets.items,
                                .launch_2d = options->launch_2d,
                                .draw = options->draw,
                                .wait_if_broken = start->wait_if_broken};
    self->scene = kn_load_scene(start->engine, start->kn, &desc, error);
    self->info = start->info;
    if (self->scene) share_info(self);
    return self->scene != NULL;
}

static void close_scene(void *demo)
{
    kn_free_scene(((scene_state *)demo)->scene);
}

static void poll_scene(void *demo)
{
    kn_poll_scene(((scene_state *)demo)->scene);
    share_info(demo);
}

static void reset_scene(void *demo)
{
    kn_reset_scene(((scene_state *)demo)->scene);
}

static void record_scene(void *demo, const kn_scene_step *step)
{
    const scene_state *self = demo;
    const double time = self->info->time; /* the player advances its own */
    kn_record_scene(self->scene, step);
    share_info(self);
    self->info->time = time;
}

static kn_status draw_scene(void *demo, bool wireframe)
{
    return kn_draw_scene(((scene_state *)demo)->scene, wireframe);
}

static kn_scene *scene_of(const void *demo)
{
    return ((const scene_state *)demo)->scene;
}

const demo_type scene_demo = {.size = sizeof(scene_state),
                              .takes = DEMO_TAKES_MESH | DEMO_TAKES_CLIP | DEMO_TAKES_POINTS |
                                       DEMO_TAKES_DRAW | DEMO_TAKES_WIRING,
                              .open = open_scene,
                              .close = close_scene,
                              .poll = poll_scene,
                              .reset = reset_scene,
                              .record = record_scene,
                              .draw = draw_scene,
                              .scene = scene_of};
