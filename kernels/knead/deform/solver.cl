/* XPBD in many small steps of one iteration each. Every particle gathers its own corrections from
 * the same predicted positions, so a substep needs one barrier and repeats exactly.
 *
 * A position's w is its load: how many constraints share the particle, or 0 for a pin. Dividing
 * its mass among them keeps their sum from overshooting. Velocity is kept apart, since a
 * substep's motion is too small to recover from two rounded positions. */
#ifndef KNEAD_DEFORM_SOLVER_CL
#define KNEAD_DEFORM_SOLVER_CL

#include <knead/deform/cloth_data.cl>

static inline void teleport(const cloth *self, uint id, global const float *anchors)
{
    if (!self->step->teleports) return;
    global const particle *own = self->particles + id;
    const ulong2 anchors_at = self->step->anchors;
    self->latest[id].xyz =
        anchors_at.y ? load_xyz(anchors, anchors_at, own->vertex) : xyz(own->rest);
    self->velocities[id] = 0;
}

/* Sets what holds for the whole step, and predicts the first substep. */
static inline void begin_step(const cloth *self, uint id, global const float *anchors)
{
    global const instance_step *args = self->step;
    global const particle *own = self->particles + id;
    global const float4 *points = self->latest;
    const float4 p = points[id];
    float3 v = self->velocities[id].xyz;
    float held = 0;
    if (p.w == 0) {
        const bool follows = args->anchors.y && args->dt > 0;
        v = follows ? (load_xyz(anchors, args->anchors, own->vertex) - p.xyz) / args->dt : 0;
    } else if (args->grab.w > 0 && points[args->grabbed].w > 0) {
        const float away = distance(xyz(own->rest), xyz(self->particles[args->grabbed].rest));
        held = 1 - smoothstep(0.0f, args->grab.w, away);
    }
    const float3 facing =
        unit_or_up(cross(points[own->corners[0]].xyz - p.xyz, points[own->corners[1]].xyz - p.xyz));
    vstore_half4((float4)(facing, held), id, self->facings);
    self->velocities[id] = (float4)(v, 0);
    self->next[id] = (float4)(p.xyz + v * args->substep, p.w);
}

static inline float3 solve_links(global const instance_step *args, float4 p, uint2 span,
                                 global const link *links, global const float4 *predicted)
{
    const float bend_slack = args->bend_slack, stretch_slack = args->stretch_slack;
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
            to.other & BEND ? load / BEND_SHARE + bend_slack : load + stretch_slack;
        shift += along * native_divide(error, softness);
    }
    return shift;
}

/* A pull takes many substeps to cross fine cloth, link by link. A tether carries it at once: it
 * keeps a particle within the cloth's own distance of a pin. */
static inline float3 solve_tether(global const instance_step *args, float3 p, link to,
                                  global const float4 *predicted)
{
    const float3 along = predicted[to.other].xyz - p;
    const float error = 1 - to.length * rsqrt(fmax(dot(along, along), 1e-30f));
    return along * native_divide(fmax(error, 0.0f), 16 + 16 * args->stretch_slack);
}

/* A grab closes the gap to its point at this rate a second. */
#define GRAB_RATE 60

/* The links hand a held particle's speed to the rest of the cloth, so each substep restores it. */
static inline float3 solve_grab(global const instance_step *args, float3 v,
                                global const float4 *predicted)
{
    const float3 gap = args->grab.xyz - predicted[args->grabbed].xyz;
    return gap * fmin(GRAB_RATE * args->substep, 0.5f) - v * args->substep;
}

/* The way out, and how deep the point lies. */
static inline float4 penetrate(global const collider *solid, float3 p)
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

typedef struct motion {
    float3 p, v;
} motion;

/* Meets a surface that moves at `carried`. `out` is the way out, and how deep the particle lies. */
static inline motion collide(motion now, float4 out, float3 carried, float friction, float h)
{
    if (!(out.w > 0)) return now;
    const float approach = fmax(dot(carried - now.v, out.xyz), 0.0f);
    const float3 slip = now.v - carried - out.xyz * dot(now.v - carried, out.xyz);
    const float3 rub = slip * fmin(friction * approach / fmax(length(slip), 1e-20f), 1.0f);
    now.p += out.xyz * fmin(out.w, (approach + out.w * ESCAPE_RATE) * h) - rub * h;
    now.v += out.xyz * approach - rub;
    return now;
}

/* `after` is how many substeps follow this one. */
static inline void substep(const cloth *self, uint id, uint after)
{
    global const instance_step *args = self->step;
    global const float4 *predicted = self->latest;
    const float h = args->substep, left = after * h;
    const float4 p = predicted[id];
    motion now = {p.xyz, self->velocities[id].xyz};
    if (p.w > 0 && h > 0) {
        const float4 facing = vload_half4(id, self->facings);
        const float3 air = facing.xyz * dot(facing.xyz, args->wind.xyz - now.v) * args->drag;
        float3 shift = (args->gravity.xyz * h + air - now.v * args->damping) * h +
                       solve_links(args, p, self->spans[id], self->links, predicted) +
                       solve_tether(args, p.xyz, self->tethers[2 * id], predicted) +
                       solve_tether(args, p.xyz, self->tethers[2 * id + 1], predicted);
        if (facing.w > 0) shift += solve_grab(args, now.v, predicted) * facing.w;
        now.p += shift;
        now.v += shift * (1 / h);

        for (uint i = 0; i < args->collider_count; i++) {
            global const collider *solid = self->colliders + i;
            const float3 carried = xyz(solid->velocity);
            now =
                collide(now, penetrate(solid, now.p + carried * left), carried, solid->friction, h);
        }
        self->velocities[id] = (float4)(now.v, 0);
    }
    self->next[id] = (float4)(now.p + now.v * (after ? h : 0), p.w);
}

#endif
