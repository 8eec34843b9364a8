/* Builds the layers' kernels behind a loading screen, since each would otherwise stall the frame
 * that first needs it. The rules atop compute.h hold here too. All of it is since 0.2.0. */
#ifndef KNEAD_PREPARE_H
#define KNEAD_PREPARE_H

#include <knead/compute.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    KN_PREPARE_PARTICLES = 1 << 0, /* and effects */
    KN_PREPARE_TREES = 1 << 1,     /* and collisions with them, for the other layers asked for */
    KN_PREPARE_DEFORM = 1 << 2,    /* stacks, normals, bounds and picking */
    KN_PREPARE_CLOTH = 1 << 3      /* but for its collisions with itself */
};

/* Builds the kernels of those layers on other threads, and never waits. Returns the share that is
 * ready, so call it in each frame of the loading screen until it returns 1. It also returns 1 after
 * a failure, such as KN_ERROR_USAGE for an unknown bit. Until then the context's `read_file` and
 * `reallocate` may run on several threads at once. */
KN_API float kn_prepare(kn_context *kn, uint32_t layers);

#ifdef __cplusplus
}
#endif

#endif
