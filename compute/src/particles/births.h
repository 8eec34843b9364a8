/* Works out how many are born in a step, and when. */
#ifndef KNEAD_PARTICLES_BIRTHS_H
#define KNEAD_PARTICLES_BIRTHS_H

#include "system.h"

/* The mesh emitters' triangles, which an update gathers once if it needs them. */
typedef struct kn_gathered {
    kn_call call; /* a mesh that is gone fails this, and the other emitters go on */
    kn_buffer buffer;
    uint32_t tried, gathered; /* masks of emitters */
} kn_gathered;

/* Works out the emitters' velocities from how far they moved in an update's `dt`. */
void kn_track_emitters(kn_system *system, double dt);

/* At least as many births as the host will ask for in that time. */
double kn_expected_births(const kn_system *system, double seconds);

/* Makes the system's batches those of a step, and returns how many births they ask for. The step
 * runs from `start` to `end` of the way from the emitters' last poses to their present ones. There
 * must be room for a batch from each emitter. */
uint64_t kn_plan_births(kn_system *system, kn_gathered *meshes, double dt, float start, float end);

#endif
