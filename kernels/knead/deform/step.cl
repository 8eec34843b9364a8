/* What each deformer's kernel is told, and how it starts and ends. */
#ifndef KNEAD_DEFORM_STEP_CL
#define KNEAD_DEFORM_STEP_CL

#include <knead/deform/view.cl>

/* kn_step_args in stack.h */
typedef struct step_args {
    ulong2 from, to, weights, from_normals, to_normals, from_tangents, to_tangents;
    ulong2 first, second; /* the kind's own views */
    float4 origin, axis, across;
    uint4 sizes;
    uint count;      /* an instance's vertices */
    uint from_step;  /* `count`, or 0 when every instance starts from the rest pose */
    uint values;     /* where the first instance's start */
    uint value_step; /* how many an instance has */
    float amount, frequency, phase, length;
} step_args;

typedef struct point {
    uint id, instance, vertex, source;
    float3 p;
} point;

static inline point begin(const step_args *args, global const float *from)
{
    point at;
    at.id = get_global_id(0);
    at.instance = at.id / args->count;
    at.vertex = at.id - at.instance * args->count;
    at.source = at.instance * args->from_step + at.vertex;
    at.p = load_xyz(from, args->from, at.source);
    return at;
}

static inline void end(const step_args *args, point at, float3 moved, global const float *weights,
                       global float *to)
{
    if (args->weights.y) moved = mix(at.p, moved, weights[word_of(args->weights, at.vertex)]);
    store_xyz(moved, to, args->to, at.id);
}

static inline global const float *values_of(const step_args *args, point at,
                                            global const float *values)
{
    return values + args->values + at.instance * args->value_step;
}

#endif
