/* Works out how many an effect's plays bear in a step, and when. */
#ifndef KNEAD_PARTICLES_TIMELINE_H
#define KNEAD_PARTICLES_TIMELINE_H

#include "batches.h"

/* Adds their batches, and moves their clocks on. Those that will emit no more are then watched. */
void kn_plan_plays(const kn_step_plan *plan, kn_effect_record *effect);

/* At least as many births as they will ask for in that time. */
double kn_expected_of_plays(const kn_effect_record *effect, double seconds);

#endif
