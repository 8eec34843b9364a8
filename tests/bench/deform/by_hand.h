/* The same work in single-threaded C. Each leaves what it made in `result`, uploads that, and
 * returns the ms for both. */
#ifndef BENCH_DEFORM_BY_HAND_H
#define BENCH_DEFORM_BY_HAND_H

#include <bench/measure.h>
#include <knead/engine.h>

typedef float xyz[3];

/* All the instances' positions, then all their normals. */
double skin_by_hand(const kn_model *model, const float *matrices, size_t instances, xyz *result);
double normals_by_hand(const kn_model *model, xyz *result);

/* One frame of a grid that hangs from its first row. */
double cloth_by_hand(const kn_model *grid, uint32_t substeps, xyz *result);

#endif
