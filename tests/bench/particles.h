/* The work that every way of updating a GL buffer does in bench_frame. */
#ifndef BENCH_PARTICLES_H
#define BENCH_PARTICLES_H

#include "baseline/plain.h"

enum { MAX_BUFFERS = 64, GROUP_SIZE = 256, PARTICLE_SIZE = 4 * sizeof(float) };

typedef struct particles {
    size_t buffers, count; /* each buffer holds `count` particles, a multiple of GROUP_SIZE */
    size_t size;           /* of one buffer */
    float *position, *velocity;
} particles;

/* The kernel `move`, and a compute shader that does the same. Pass them a step of 1. */
extern const char *const move_kernel, *const move_shader;

particles particles_create(size_t buffers, size_t count);
void particles_free(particles *start);

/* Whether a GL buffer holds exactly the positions that so many steps lead to. */
bool particles_match(const particles *start, GLuint buffer, size_t steps);

/* One way to do it. Each implementation's own struct starts with this one. */
typedef struct updater {
    GLuint positions[MAX_BUFFERS];
    void (*update)(struct updater *self); /* one step; GL may then draw the positions */
    void (*close)(struct updater *self);
    const atomic_long *allocations; /* Knead's count, or NULL */
} updater;

/* Each gives NULL if the drivers cannot do it. `start` must outlive the updater. */
updater *by_compute_shader(const particles *start);
updater *by_reading_back(const particles *start, GLenum usage);
updater *by_gl_sharing(const particles *start);
updater *by_external_memory(const particles *start);
updater *with_knead(const particles *start, kn_share share, kn_fetch fetch, bool wrapped);

#endif
