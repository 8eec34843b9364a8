/* A frame in which stars orbit, are added up as light, and are tone-mapped. */
#ifndef BENCH_SPLATS_H
#define BENCH_SPLATS_H

#include <bench/measure.h>

enum { WIDTH = 1920, HEIGHT = 1080, GROUP = 256 };

/* Four floats a star. All of them stay in view. */
typedef struct stars {
    size_t count;
    const float *position, *velocity;
} stars;

/* The median ms of a whole frame in plain GL, which must be current; NAN if it cannot splat. */
double time_shaders(const stars *start, bool splats);

#endif
