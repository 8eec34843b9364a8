/* A cloth's particles and constraints, as kernels/knead/deform/cloth.cl takes them. */
#ifndef KNEAD_DEFORM_CLOTH_H
#define KNEAD_DEFORM_CLOTH_H

#include "mesh.h"

/* A block of particles interleaves its links, so that work items read neighbouring ones. */
#define KN_LINK_BLOCK 32
#define KN_BEND_LINK 0x80000000u
#define KN_BEND_SHARE 0.125f /* of a particle's mass, against a link along an edge */

typedef struct kn_link {
    uint32_t other;
    float length;
} kn_link;

typedef struct kn_particle {
    float rest[3];
    uint32_t vertex;
    kn_pair corners;
} kn_particle;

typedef struct kn_weave {
    size_t count, link_count;
    kn_particle *particles;
    float (*positions)[4]; /* w is the load, or 0 for a pin */
    kn_pair *spans;        /* a particle's first link, and how many it has */
    kn_link *links;
    kn_link *tethers; /* two a particle */
} kn_weave;

/* The pins are vertices. Free the weave even if this fails. */
kn_status kn_make_weave(kn_context *kn, const kn_surface *surface, const uint32_t *pins,
                        size_t pin_count, kn_weave *weave);
void kn_free_weave(kn_context *kn, kn_weave *weave);

/* Ties each particle to the nearest pin of each of the two nearest runs of pins. */
kn_status kn_tie_tethers(kn_context *kn, const kn_weave *weave);

float kn_rest_distance(const kn_weave *weave, uint32_t a, uint32_t b);

#endif
