/* A stack's work that takes a launch of its own: copies, smoothing, and a user's kernel's result.
 */
#include <knead/deform/step.cl>
#include <knead/topology.cl>

kernel void copy(pass_args args, global const float *from, global float *to)
{
    const place at = place_of(&args, get_global_id(0));
    if (at.id < args.total) store_xyz(load_xyz(from, args.from, at.source), to, args.to, at.id);
}

/* It skips those that have no sign, and so are not tangents. */
kernel void copy_tangents(pass_args args, global const float *from, global float *to)
{
    const place at = place_of(&args, get_global_id(0));
    if (at.id >= args.total) return;
    const float4 tangent = vload4(0, from + word_of(args.from, at.source));
    if (fabs(tangent.w) == 1) vstore4(tangent, 0, to + word_of(args.to, at.id));
}

static float3 weigh(const step_args *it, place at, float3 p, float3 moved,
                    global const float *weights)
{
    return it->weights.y ? mix(p, moved, weights[word_of(it->weights, at.vertex)]) : moved;
}

/* Takes what a user's kernel left in `result`, which is packed. */
kernel void blend(pass_args args, global const float *from, global float *to, step_args it,
                  global const float *weights, global const float *result)
{
    const place at = place_of(&args, get_global_id(0));
    if (at.id >= args.total) return;
    const float3 moved = load_xyz(result, (ulong2)(0, 3), at.id);
    store_xyz(weigh(&it, at, load_xyz(from, args.from, at.source), moved, weights), to, args.to,
              at.id);
}

/* Vertices at one place share their neighbours, so they stay together. */
kernel void smooth(pass_args args, global const float *from, global float *to, step_args it,
                   global const float *weights, global const kn_topology *topology)
{
    const place at = place_of(&args, get_global_id(0));
    if (at.id >= args.total) return;
    const float3 p = load_xyz(from, args.from, at.source);
    const uint count = kn_neighbour_count(topology, at.vertex), first = at.source - at.vertex;
    float3 pull = 0;
    for (uint i = 0; i < count; i++)
        pull += load_xyz(from, args.from, first + kn_neighbour(topology, at.vertex, i)) - p;
    const float3 moved = p + pull * (it.amount / max(count, 1u));
    store_xyz(weigh(&it, at, p, moved, weights), to, args.to, at.id);
}
