/* A cloth's particles and constraints, as kernels/knead/deform/cloth_data.cl takes them. */
#ifndef KNEAD_DEFORM_CONSTRAINTS_H
#define KNEAD_DEFORM_CONSTRAINTS_H

#include "mesh.h"

#include <math.h>

/* A block of particles interleaves its links, so that work items read neighbouring ones. */
#define KN_LINK_BLOCK 32
#define KN_BEND_LINK 0x80000000u
#define KN_BEND_SHARE 0.125f /* of a particle's mass, against a link along an edge */

typedef struct kn_link {
    uint32_t other;
    float length;
} kn_link;

typedef struct kn_cloth_particle {
    float rest[3];
    uint32_t vertex;
    kn_pair corners;
    float max_distance; /* from its anchor */
} kn_cloth_particle;

typedef struct kn_constraints {
    size_t count, link_count;
    kn_cloth_particle *particles;
    float (*positions)[4]; /* w is the load, or 0 for a pin */
    kn_pair *spans;        /* a particle's first link, and how many it has */
    kn_link *links;
    kn_link *tethers; /* two a particle */
} kn_constraints;

/* The pins are vertices. Free them even if this fails. */
kn_status kn_make_constraints(kn_context *kn, const kn_surface *surface, const uint32_t *pins,
                              size_t pin_count, kn_constraints *cloth);
void kn_free_constraints(kn_context *kn, kn_constraints *cloth);

/* Ties each particle to the nearest pin of each of the two nearest runs of pins. */
kn_status kn_find_tethers(kn_context *kn, const kn_constraints *cloth);

static inline float kn_rest_distance(const kn_constraints *cloth, uint32_t a, uint32_t b)
{
    const float *p = cloth->particles[a].rest, *q = cloth->particles[b].rest;
    const double x = (double)p[0] - q[0], y = (double)p[1] - q[1], z = (double)p[2] - q[2];
    return (float)sqrt(x * x + y * y + z * z);
}

#endif
