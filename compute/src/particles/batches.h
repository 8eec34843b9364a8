/* Gathers a step's births into batches, in order of priority. */
#ifndef KNEAD_PARTICLES_BATCHES_H
#define KNEAD_PARTICLES_BATCHES_H

#include "system.h"

#include "base/heap.h"

typedef struct kn_step_plan {
    kn_call *call;
    kn_system *system; /* whose step gets the counts */
    kn_gathered *meshes;
    double dt;
    float start, end; /* the step's share of the emitters' way from their last poses */
    const float *eye;
} kn_step_plan;

/* Asks for `count` births. `mesh` is null unless the emitter's shape is a mesh. Returns whether the
 * batch was added: not if no birth of it could find room, or its mesh is gone. */
bool kn_add_batch(const kn_step_plan *plan, kn_batch batch, uint64_t count, kn_emitter_mesh *mesh);

/* Spaces the births of an emitter that is due `due` more, over the step's share from `start` to
 * `end`, and returns their count. The nth is born when all that was ever due reaches n, however
 * time was cut into steps; `owed` keeps the part of a particle that is left over. */
static inline uint64_t kn_space_births(kn_batch *batch, double *owed, double due, double start,
                                       double end)
{
    if (!(due > 0)) return 0;
    /* Small enough that a million emitters' counts add up in 64 bits. */
    due = KN_MIN(due, 1e13);
    const uint64_t count = (uint64_t)(*owed + due + 1e-6);
    batch->start = (float)(start + (end - start) * KN_MIN((1 - *owed) / due, 1));
    batch->interval = (float)((end - start) * KN_MIN(1 / due, 1));
    *owed += due - (double)count;
    return count;
}

#endif
