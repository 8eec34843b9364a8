/* For the kernel in a kn_particles_desc. It runs once a step, after the births and before the
 * motion, with one work item for each slot of the pool:
 *
 *     kernel void cool(global kn_particle *particles, global float *heat, float dt)
 *     {
 *         const size_t slot = get_global_id(0);
 *         global kn_particle *p = particles + slot;
 *         if (!kn_is_alive(p)) return;
 *         if (kn_is_newborn(p)) heat[slot] = 1;
 *         heat[slot] *= exp(-dt);
 *         p->velocity.y += heat[slot] * dt;
 *     }
 *
 * Knead sets `particles`, and `dt` and `time` if it has them. A particle keeps its slot for life,
 * so any buffer with an element a slot is state of its own.
 *
 * An effect file's kernel is written the same way. There, only that effect's particles count as
 * alive, and it must leave the others as they are. */
#ifndef KNEAD_PARTICLES_CL
#define KNEAD_PARTICLES_CL

typedef struct kn_particle {
    float3 position, velocity;
    float4 color; /* this and the size multiply the emitter's keys */
    float size, angle, spin;
    float age, lifetime; /* a lifetime of 0 ends it in this step */
    uint id, emitter;    /* only to be read */

    /* Knead's own. */
    uint flags;
    float4 before; /* its position and age a step ago; a newborn's age then was negative */
} kn_particle;

enum {
    KN_PARTICLE_ALIVE = 1,
    KN_PARTICLE_NEWBORN = 2,
    KN_PARTICLE_HIT = 4,
    KN_PARTICLE_RAISED = 32
};

/* For an effect's particle, its emitter's place in the file's list, from 0. Since 0.2.0. */
static inline uint kn_effect_emitter(global const kn_particle *p)
{
    return p->flags >> 16 & 15;
}

static inline bool kn_is_alive(global const kn_particle *p)
{
#ifdef KN_EFFECT_KERNEL
    /* The effect's number is the launch's offset, so that one binary serves whatever it is. */
    if (p->flags >> 20 != get_global_id(1)) return false;
#endif
    return p->flags & KN_PARTICLE_ALIVE;
}

static inline bool kn_is_newborn(global const kn_particle *p)
{
    return p->flags & KN_PARTICLE_NEWBORN;
}

/* Whether it struck a collider in the last step. */
static inline bool kn_has_hit(global const kn_particle *p)
{
    return p->flags & KN_PARTICLE_HIT;
}

/* Makes this step a hit on a surface with that unit normal, with its event and its sub-emitters.
 * The particle's motion is the caller's to change. Since 0.2.0. */
static inline void kn_raise_hit(global kn_particle *p, float3 normal)
{
    p->before.xyz = normal;
    p->flags |= KN_PARTICLE_RAISED;
}

#endif
