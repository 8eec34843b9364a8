/* Works out how many the numbered emitters bear in a step, and when. */
#ifndef KNEAD_PARTICLES_BIRTHS_H
#define KNEAD_PARTICLES_BIRTHS_H

#include "batches.h"

/* Works out the emitters' velocities from how far they moved in an update's `dt`. */
void kn_track_emitters(kn_system *system, double dt);

/* At least as many births as they will ask for in that time. */
double kn_expected_births(const kn_system *system, double seconds);

/* Adds the batches of the bursts that wait, and then of the rates. There must be room for a
 * snapshot of each emitter. */
void kn_plan_births(const kn_step_plan *plan);

#endif
