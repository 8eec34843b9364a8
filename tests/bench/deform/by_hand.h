/* The same work in single-threaded C. Each uploads what it made, and returns the ms for both. */
#ifndef BENCH_DEFORM_BY_HAND_H
#define BENCH_DEFORM_BY_HAND_H

#include <bench/measure.h>
#include <knead/engine.h>

double skin_by_hand(const kn_model *model, const float *matrices, size_t instances);
double normals_by_hand(const kn_model *model);

/* One frame of a grid that hangs from its first row. */
double cloth_by_hand(const kn_model *grid, uint32_t substeps);

#endif
