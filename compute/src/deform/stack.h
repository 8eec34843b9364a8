/* A stack turns its deformers into steps, and runs those only if they differ from the last. */
#ifndef KNEAD_DEFORM_STACK_H
#define KNEAD_DEFORM_STACK_H

#include "mesh.h"

enum { KN_WEIGHTS_VIEW, KN_FIRST_VIEW, KN_SECOND_VIEW, KN_STEP_VIEWS };

/* step_args in kernels/knead/deform/step.cl */
typedef struct kn_step_args {
    kn_view_words views[KN_STEP_VIEWS];
    float origin[4], axis[4], across[4];
    uint32_t sizes[4];
    uint32_t slots[KN_STEP_VIEWS];
    uint32_t kind; /* a kn_deformer_kind */
    uint32_t values, value_step;
    float amount, frequency, phase, length;
    uint32_t repeats, unused;
} kn_step_args;

/* Steps are compared as bytes, so this has no padding. */
typedef struct kn_step {
    kn_step_args args;
    kn_buffer buffers[KN_STEP_VIEWS];
    kn_kernel user;
    uint64_t user_state; /* a digest of that kernel's version and arguments */
} kn_step;

typedef struct kn_stack_record {
    kn_stack_desc desc;
    size_t count; /* an instance's vertices */
    kn_view rest_positions, rest_normals, rest_tangents;
    kn_buffer neighbours; /* for smoothing, once it is asked for */

    kn_step *steps;
    size_t step_count, step_capacity;
    float *values; /* every step's, as the kernels take them */
    size_t value_count, value_capacity;
    bool changed;         /* since the steps last ran */
    bool carries_normals; /* and tangents */
} kn_stack_record;

/* Checks the deformers, and makes them the stack's steps and values. */
kn_status kn_plan_steps(kn_context *kn, kn_stack_record *stack, const kn_deformer *deformers,
                        size_t count, size_t deformer_size);

/* Records the launches that take the rest pose through the steps. */
void kn_run_steps(kn_call *call, kn_stack_record *stack);

/* Copies vectors, or those tangents that have a sign, for as many vertices as `to` has. */
void kn_copy_vertices(kn_call *call, const kn_stack_record *stack, kn_view from, kn_view to);
void kn_copy_tangents(kn_call *call, const kn_stack_record *stack, kn_view from, kn_view to);

/* Each writes a matrix of 16 floats in the form that a kernel takes. */
enum { KN_AFFINE_FLOATS = 12, KN_DUAL_JOINT_FLOATS = 16 };
void kn_pack_affine(const float *matrix, float *rows);
void kn_pack_dual_joint(const float *matrix, float *joint);

#endif
