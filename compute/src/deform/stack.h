/* A stack turns its deformers into steps, and runs those only if they differ from the last. */
#ifndef KNEAD_DEFORM_STACK_H
#define KNEAD_DEFORM_STACK_H

#include "mesh.h"

/* step_args in kernels/knead/deform/step.cl */
typedef struct kn_step_args {
    kn_view_words from, to, weights, from_normals, to_normals, from_tangents, to_tangents, first,
        second;
    float origin[4], axis[4], across[4];
    uint32_t sizes[4];
    uint32_t count, from_step, values, value_step;
    float amount, frequency, phase, length;
} kn_step_args;

/* Steps are compared as bytes, so this has no padding. */
typedef struct kn_step {
    kn_step_args args;
    kn_buffer weights, first, second;
    kn_kernel user;
    uint64_t user_state; /* a digest of that kernel's version and arguments */
    uint32_t kind;       /* a kn_deformer_kind */
    uint32_t repeats;
} kn_step;

typedef struct kn_stack_record {
    kn_stack_desc desc;
    size_t count; /* an instance's vertices */
    kn_view rest_positions, rest_normals, rest_tangents;
    kn_buffer spans, neighbours; /* for smoothing, once it is asked for */

    kn_step *steps;
    size_t step_count, step_capacity;
    float *values; /* every step's, as the kernels take them */
    size_t value_count, value_capacity;
    kn_buffer value_buffer;
    size_t value_buffer_size;
    bool steps_changed, values_changed; /* since they last ran */
    bool carries_normals;               /* and tangents */
} kn_stack_record;

/* Checks the deformers, and makes them the stack's steps and values. */
kn_status kn_plan_steps(kn_context *kn, kn_stack_record *stack, const kn_deformer *deformers,
                        size_t count, size_t deformer_size);

/* Each writes a matrix of 16 floats in the form that a kernel takes. */
enum { KN_AFFINE_FLOATS = 12, KN_DUAL_JOINT_FLOATS = 16 };
void kn_pack_affine(const float *matrix, float *rows);
void kn_pack_dual_joint(const float *matrix, float *joint);

#endif
