/* Short forms for one particle system at a time, which assert success. */
#ifndef KNEAD_TEST_POOL_H
#define KNEAD_TEST_POOL_H

#include <knead/particles.h>

#include <algorithms/data.h>

enum { MOST_PARTICLES = 8192 };

extern kn_particles pool;

/* Replaces the pool. The capacity is by default MOST_PARTICLES. */
void open_pool(kn_particles_desc desc);

void set_emitter(uint32_t index, kn_emitter_desc desc);
void set_force(uint32_t index, kn_force_desc desc);
void set_collider(uint32_t index, kn_collider_desc desc);
void burst(uint32_t emitter, uint32_t count);

/* An update in a pair of its own. */
void advance(double dt);

/* Waits, so that the report is the latest update's. */
kn_particles_report settle(void);

/* What a renderer would draw, until the next call. */
typedef struct sighting {
    size_t count;
    const kn_particle_instance *all;
} sighting;

sighting look(void);

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares its argument */
#define FOR_EACH_PARTICLE(it, seen)                                                                \
    for (const kn_particle_instance *it = (seen).all; (it) < (seen).all + (seen).count; (it)++)
/* NOLINTEND(bugprone-macro-parentheses) */

double length_of(const float vector[3]);

#endif
