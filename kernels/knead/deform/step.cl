/* What a stack's kernels are told about each deformer, and about the mesh. */
#ifndef KNEAD_DEFORM_STEP_CL
#define KNEAD_DEFORM_STEP_CL

#include <knead/deform/view.cl>

/* kn_deformer_kind */
enum { TRANSFORM = 1, SCALE, TWIST, BEND, TAPER, WAVE, NOISE, LATTICE, SMOOTH, MORPH, SKIN, DUAL };

/* kn_step_args in stack.h */
typedef struct step_args {
    ulong2 weights, first, second; /* the last two are the kind's own views */
    float4 origin, axis, across;
    uint4 sizes;
    uint slots[3]; /* which of the launch's sources holds each of the three views */
    uint kind;
    uint values;     /* where the first instance's start */
    uint value_step; /* how many an instance has */
    float amount, frequency, phase, length;
    uint repeats, unused;
} step_args;

/* kn_pass_args in passes.c */
typedef struct pass_args {
    ulong2 from, to, from_normals, to_normals, from_tangents, to_tangents, uvs;
    uint count, total; /* an instance's vertices, and all of them */
    uint from_step;    /* `count`, or 0 when every instance starts from the rest pose */
    uint values;       /* where they start in the upload, in words, as do the steps */
    uint steps, step_count;
    uint carries; /* normals and tangents, which are otherwise rebuilt */
    uint unused;
} pass_args;

typedef struct place {
    uint id, instance, vertex, source;
} place;

static inline place place_of(const pass_args *args, uint id)
{
    const uint instance = id / args->count, vertex = id - instance * args->count;
    return (place){id, instance, vertex, instance * args->from_step + vertex};
}

#endif
