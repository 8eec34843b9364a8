/* Runs a list of deformers that need no neighbours, with each vertex read and written once.
 *
 * With GROUP, one group takes a whole instance, and so can go on to rebuild its normals. */
#include <knead/algorithms/lanes.cl>
#include <knead/deform/fans.cl>
#include <knead/deform/poses.cl>
#include <knead/deform/shapes.cl>

/* The steps' own buffers, as many as SOURCE_COUNT in passes.c. Each argument costs the host time,
 * and a prop that is only twisted or bent needs none. Such props share a launch. */
#ifdef NO_SOURCES
#define SOURCES
#define PASS_SOURCES
#define SOURCE(slot) upload
#else
#define SOURCES                                                                                    \
    , global const float *source0, global const float *source1, global const float *source2,       \
        global const float *source3, global const float *source4, global const float *source5
#define PASS_SOURCES , source0, source1, source2, source3, source4, source5
#define SOURCE(slot)                                                                               \
    ((slot) == 0   ? source0                                                                       \
     : (slot) == 1 ? source1                                                                       \
     : (slot) == 2 ? source2                                                                       \
     : (slot) == 3 ? source3                                                                       \
     : (slot) == 4 ? source4                                                                       \
                   : source5)
#endif

#define MESH                                                                                       \
    global const float *from, global float *to, global const float *from_normals,                  \
        global float *to_normals, global const float *from_tangents, global float *to_tangents

static pose load_pose(const pass_args *args, place at, global const float *from,
                      global const float *normals, global const float *tangents)
{
    pose loaded = {load_xyz(from, args->from, at.source), 0, 0};
    if (args->carries) loaded.normal = load_xyz(normals, args->from_normals, at.source);
    if (args->carries && args->to_tangents.y)
        loaded.tangent = vload4(0, tangents + word_of(args->from_tangents, at.source));
    return loaded;
}

static pose make_unit(const pass_args *args, pose at)
{
    if (args->carries) at.normal = unit_or_up(at.normal);
    if (args->carries && args->to_tangents.y)
        at.tangent.xyz = unit_or(at.tangent.xyz, (float3)(1, 0, 0));
    return at;
}

static void store_pose(const pass_args *args, place at, pose moved, global float *to,
                       global float *normals, global float *tangents)
{
    store_xyz(moved.p, to, args->to, at.id);
    if (args->carries) store_xyz(moved.normal, normals, args->to_normals, at.id);
    if (args->carries && args->to_tangents.y)
        vstore4(moved.tangent, 0, tangents + word_of(args->to_tangents, at.id));
}

static pose apply_step(const pass_args *args, global const step_args *it, place at, pose now,
                       global const float *values, global const float *first,
                       global const float *second)
{
    switch (it->kind) {
    case TWIST: now.p += twist(it, now.p); return now;
    case BEND: now.p += bend(it, now.p); return now;
    case TAPER: now.p += taper(it, now.p); return now;
    case WAVE: now.p += wave(it, now.p); return now;
    case NOISE: now.p += roughen(it, now.p); return now;
    case LATTICE: now.p += lattice(it, now.p, values); return now;
    case MORPH: return morph(it, now, at.vertex, args->count, args->carries, values, first, second);
    case TRANSFORM:
    case SCALE: return transform(*(global const affine *)values, now);
    }
    const binding joints = load_binding(first + word_of(it->first, at.vertex),
                                        second + word_of(it->second, at.vertex), it->sizes);
    if (it->kind == DUAL) return dual_skin(joints, (global const dual_joint *)values, now);
    return transform(blend_joints(joints, (global const affine *)values), now);
}

static pose apply_steps(const pass_args *args, place at, pose now,
                        global const float *upload SOURCES)
{
    for (uint i = 0; i < args->step_count; i++) {
        global const step_args *it = (global const step_args *)(upload + args->steps) + i;
        const float3 before = now.p;
        now = make_unit(
            args, apply_step(args, it, at, now,
                             upload + args->values + it->values + at.instance * it->value_step,
                             SOURCE(it->slots[1]), SOURCE(it->slots[2])));
        if (it->weights.y)
            now.p = mix(before, now.p, SOURCE(it->slots[0])[word_of(it->weights, at.vertex)]);
    }
    return now;
}

static void deform_vertex(const pass_args *args, uint id, MESH, global const float *upload SOURCES)
{
    const place at = place_of(args, id);
    const pose moved = apply_steps(args, at, load_pose(args, at, from, from_normals, from_tangents),
                                   upload PASS_SOURCES);
    store_pose(args, at, moved, to, to_normals, to_tangents);
}

#ifndef GROUP

kernel void deform(pass_args args, MESH, global const float *upload SOURCES)
{
    if (get_global_id(0) < args.total)
        deform_vertex(&args, get_global_id(0), from, to, from_normals, to_normals, from_tangents,
                      to_tangents, upload PASS_SOURCES);
}

/* A skin alone is bound by memory, and needs the many work items in flight that a small kernel
 * allows. */
kernel void skin(pass_args args, MESH, global const float *upload, step_args it,
                 global const float *joints, global const float *weights)
{
    if (get_global_id(0) >= args.total) return;
    const place at = place_of(&args, get_global_id(0));
    const pose rest = load_pose(&args, at, from, from_normals, from_tangents);
    const affine m = blend_joints(
        load_binding(joints + word_of(it.first, at.vertex), weights + word_of(it.second, at.vertex),
                     it.sizes),
        (global const affine *)(upload + args.values + it.values + at.instance * it.value_step));
    store_pose(&args, at, make_unit(&args, transform(m, rest)), to, to_normals, to_tangents);
}

#else

#ifdef NO_SOURCES
typedef struct lane_args {
    pass_args of[LANES];
} lane_args;

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
deform_and_rebuild(lane_args lanes, EACH_LANE(global const float *, from),
                   EACH_LANE(global float *, to), EACH_LANE(global float *, to_normals),
                   EACH_LANE(global float *, to_tangents), EACH_LANE(global const uint2 *, spans),
                   EACH_LANE(global const uint2 *, fans), EACH_LANE(global const float *, uvs),
                   global const float *upload)
{
    pass_args args = lanes.of[LANE];
    global const float *from = OF_LANE(global const float *, from);
    global float *to = OF_LANE(global float *, to);
    global float *to_normals = OF_LANE(global float *, to_normals);
    global float *to_tangents = OF_LANE(global float *, to_tangents);
    global const uint2 *spans = OF_LANE(global const uint2 *, spans);
    global const uint2 *fans = OF_LANE(global const uint2 *, fans);
    global const float *uvs = OF_LANE(global const float *, uvs);
#else
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
deform_and_rebuild(pass_args args, global const float *from, global float *to,
                   global float *to_normals, global float *to_tangents,
                   global const float *upload SOURCES, global const uint2 *spans,
                   global const uint2 *fans, global const float *uvs)
{
#endif
    const uint first = get_group_id(0) * args.count;
    args.carries = false;
    for (uint i = get_local_id(0); i < args.count; i += GROUP)
        deform_vertex(&args, first + i, from, to, 0, 0, 0, 0, upload PASS_SOURCES);
    barrier(CLK_GLOBAL_MEM_FENCE);
    for (uint i = get_local_id(0); i < args.count; i += GROUP) {
        const fan around = {fans, spans[i], to, args.to, first, i};
        const float3 normal = fan_normal(around);
        store_xyz(normal, to_normals, args.to_normals, first + i);
        if (args.to_tangents.y)
            vstore4(fan_tangent(around, normal, uvs, args.uvs), 0,
                    to_tangents + word_of(args.to_tangents, first + i));
    }
}

#endif
