/* The deformers in double precision, from their descriptions in deform.h. */
#ifndef KNEAD_TEST_REFERENCE_H
#define KNEAD_TEST_REFERENCE_H

#include "mesh.h"

enum { JOINTS = 5, TARGETS = 2 };

/* The host's copy of what a deformer's views hold. */
typedef struct rigging {
    float weights[VERTICES];
    float targets[TARGETS][VERTICES][3];
    uint16_t joints[VERTICES][4];
    float joint_weights[VERTICES][4];
} rigging;

/* `values` is the instance's own. A skin's joints must be rigid for the dual form. */
void deform_by_hand(const kn_deformer *deformer, const float *values, const rigging *rig,
                    vector points[VERTICES]);

/* Weighted by area, and joined across the seam. */
void normals_by_hand(vector points[VERTICES], vector normals[VERTICES]);

/* 16 floats that turn about an axis, and then shift. */
void make_rigid(float *matrix, const vector axis, double angle, const vector shift);

#endif
