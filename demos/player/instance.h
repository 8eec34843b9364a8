/* A demo that is running, on a compute context of its own. */
#ifndef PLAYER_INSTANCE_H
#define PLAYER_INSTANCE_H

#include "host.h"

typedef struct instance {
    const demo_type *type;
    void *state;
    kn_context *kn;
    listener log;
    demo_start start;
    demo_options options;
    double settings[DEMO_MOST_SETTINGS];
    kn_scene_info info;
    char name[4096], mesh[4096];
} instance;

/* `name` is a demo's or a scene file's. `settings`, if not NULL, outrank the defaults and --set. */
instance *open_instance(host *on, const char *name, const demo_options *wanted,
                        const double *settings, const kn_input *input, kn_error *error);

/* NULL is ignored. */
void close_instance(instance *self);

/* The first output that is one of the files that the demo reads now, with the reason in `why`. */
output_kind find_clash(const instance *self, kn_error *why);

kn_scene *scene_of_instance(const instance *self); /* NULL unless it is a scene file */

kn_camera frame_instance(const instance *self);

/* Call it between kn_begin and kn_end. */
void record_instance(instance *self, const kn_scene_step *step);

kn_status draw_instance(const instance *self, bool wireframe);

#endif
