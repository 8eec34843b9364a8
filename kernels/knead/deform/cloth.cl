/* XPBD in many small steps of one iteration each. Every particle gathers its own corrections from
 * the same predicted positions, so a substep is one launch and repeats exactly.
 *
 * A position's w is its load: how many constraints share the particle, or 0 for a pin. Dividing
 * its mass among them keeps their sum from overshooting. Velocity is kept apart, since a
 * substep's motion is too small to recover from two rounded positions. */
#include <knead/deform/view.cl>

/* These three are as in constraints.h. */
#define BLOCK 32
#define BEND 0x80000000u
#define BEND_SHARE 0.125f

/* kn_cloth_args in cloth.c */
typedef struct cloth_args {
    float4 gravity, wind;
    float4 grab; /* a point and a radius */
    float dt, substep, drag, damping;
    float stretch_slack, bend_slack; /* compliance, over the substep squared */
    uint collider_count, grabbed;
} cloth_args;

/* kn_cloth_collider */
typedef struct collider {
    float from[3], radius, to[3], friction, normal[3], velocity[3];
} collider;

typedef struct link {
    uint other; /* with BEND if it lies across an edge, not along one */
    float length;
} link;

/* kn_cloth_particle in constraints.h */
typedef struct particle {
    float rest[3];
    uint vertex;
    uint corners[2]; /* the rest of one of its triangles */
} particle;

static float3 xyz(global const float *floats)
{
    return (float3)(floats[0], floats[1], floats[2]);
}

kernel void teleport(global const particle *particles, global const float *anchors,
                     ulong2 anchors_at, global float4 *positions, global float4 *velocities)
{
    const uint id = get_global_id(0);
    global const particle *self = particles + id;
    positions[id].xyz =
        anchors_at.y ? load_xyz(anchors, anchors_at, self->vertex) : xyz(self->rest);
    velocities[id] = 0;
}

/* Sets what holds for the whole step, and predicts the first substep. A facing's w is how firmly
 * the grab holds the particle. */
kernel void begin_step(cloth_args args, global const particle *particles,
                       global const float4 *positions, global const float *anchors,
                       ulong2 anchors_at, global float4 *velocities, global half *facings,
                       global float4 *predicted)
{
    const uint id = get_global_id(0);
    global const particle *self = particles + id;
    const float4 p = positions[id];
    float3 v = velocities[id].xyz;
    float held = 0;
    if (p.w == 0) {
        v = anchors_at.y ? (load_xyz(anchors, anchors_at, self->vertex) - p.xyz) / args.dt : 0;
    } else if (args.grab.w > 0 && positions[args.grabbed].w > 0) {
        const float away = distance(xyz(self->rest), xyz(particles[args.grabbed].rest));
        held = 1 - smoothstep(0.0f, args.grab.w, away);
    }
    const float3 facing = unit_or_up(
        cross(positions[self->corners[0]].xyz - p.xyz, positions[self->corners[1]].xyz - p.xyz));
    vstore_half4((float4)(facing, held), id, facings);
    velocities[id] = (float4)(v, 0);
    predicted[id] = (float4)(p.xyz + v * args.substep, p.w);
}

static float3 solve_links(const cloth_args *args, float4 p, uint2 span, global const link *links,
                          global const float4 *predicted)
{
    float3 shift = 0;
#ifdef __NV_CL_C_VERSION
#pragma unroll 4
#endif
    for (uint i = 0; i < span.y; i++) {
        const link to = links[span.x + i * BLOCK];
        const float4 other = predicted[to.other & ~BEND];
        const float3 along = other.xyz - p.xyz;
        const float error = 1 - to.length * rsqrt(fmax(dot(along, along), 1e-30f));
        const float load = p.w + other.w;
        const float softness =
            to.other & BEND ? load / BEND_SHARE + args->bend_slack : load + args->stretch_slack;
        shift += along * native_divide(error, softness);
    }
    return shift;
}

/* A pull takes many substeps to cross fine cloth, link by link. A tether carries it at once: it
 * keeps a particle within the cloth's own distance of a pin. */
static float3 solve_tether(const cloth_args *args, float3 p, link to,
                           global const float4 *predicted)
{
    const float3 along = predicted[to.other].xyz - p;
    const float error = 1 - to.length * rsqrt(fmax(dot(along, along), 1e-30f));
    return along * native_divide(fmax(error, 0.0f), 16 + 16 * args->stretch_slack);
}

/* A grab closes the gap to its point at this rate a second. */
#define GRAB_RATE 60

/* The links hand a held particle's speed to the rest of the cloth, so each substep restores it. */
static float3 solve_grab(const cloth_args *args, float3 v, global const float4 *predicted)
{
    const float3 gap = args->grab.xyz - predicted[args->grabbed].xyz;
    return gap * fmin(GRAB_RATE * args->substep, 0.5f) - v * args->substep;
}

/* The way out, and how deep the point lies. */
static float4 penetrate(global const collider *solid, float3 p)
{
    const float3 normal = xyz(solid->normal), axis = xyz(solid->to) - xyz(solid->from);
    p -= xyz(solid->from);
    if (dot(normal, normal) > 0) {
        const float3 out = normalize(normal);
        return (float4)(out, solid->radius - dot(p, out));
    }
    p -= axis * clamp(dot(p, axis) / fmax(dot(axis, axis), 1e-30f), 0.0f, 1.0f);
    const float away = length(p);
    return (float4)(away > 0 ? p / away : (float3)(0, 1, 0), solid->radius - away);
}

/* Cloth that starts inside a collider leaves it at this rate a second, and gains no speed by it. */
#define ESCAPE_RATE 120

/* `left` is the time until the step ends, and `next` the next substep's length, or 0. */
kernel void substep(cloth_args args, float left, float next, global const uint2 *spans,
                    global const link *links, global const link *tethers,
                    global const half *facings, global const collider *colliders,
                    global const float4 *predicted, global float4 *velocities, global float4 *moved)
{
    const uint id = get_global_id(0);
    const float h = args.substep;
    float4 p = predicted[id];
    float3 v = velocities[id].xyz;
    if (p.w > 0) {
        const float4 facing = vload_half4(id, facings);
        const float3 air = facing.xyz * dot(facing.xyz, args.wind.xyz - v) * args.drag;
        float3 shift = (args.gravity.xyz * h + air - v * args.damping) * h +
                       solve_links(&args, p, spans[id], links, predicted) +
                       solve_tether(&args, p.xyz, tethers[2 * id], predicted) +
                       solve_tether(&args, p.xyz, tethers[2 * id + 1], predicted);
        if (facing.w > 0) shift += solve_grab(&args, v, predicted) * facing.w;
        p.xyz += shift;
        v += shift * (1 / h);

        for (uint i = 0; i < args.collider_count; i++) {
            const float3 carried = xyz(colliders[i].velocity);
            const float4 out = penetrate(colliders + i, p.xyz + carried * left);
            if (!(out.w > 0)) continue;
            const float approach = fmax(dot(carried - v, out.xyz), 0.0f);
            const float3 slip = v - carried - out.xyz * dot(v - carried, out.xyz);
            const float grip = colliders[i].friction * approach / fmax(length(slip), 1e-20f);
            const float3 rub = slip * fmin(grip, 1.0f);
            p.xyz += out.xyz * fmin(out.w, (approach + out.w * ESCAPE_RATE) * h) - rub * h;
            v += out.xyz * approach - rub;
        }
        velocities[id] = (float4)(v, 0);
    }
    moved[id] = (float4)(p.xyz + v * next, p.w);
}

kernel void place_vertices(global const uint *particle_of, global const float4 *particles,
                           global float *positions, ulong2 positions_at)
{
    const uint id = get_global_id(0);
    store_xyz(particles[particle_of[id]].xyz, positions, positions_at, id);
}
