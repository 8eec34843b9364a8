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

static inline void update_hold(const cloth *self, uint id, global const float *anchors,
                               global const float *normals)
{
    global const instance_step *args = self->step;
    global const particle *own = self->particles + id;
    global hold *held = self->holds + id;
    if (!args->is_held) {
        held->anchor.w = 0;
        return;
    }
    const float3 anchor = load_xyz(anchors, args->anchors, own->vertex);
    const bool moves = held->anchor.w != 0 && !args->teleports && args->dt > 0;
    const float3 normal =
        args->anchor_normals.y ? load_xyz(normals, args->anchor_normals, own->vertex) : 0;
    held->velocity =
        (float4)(moves ? (anchor - held->anchor.xyz) / args->dt : 0, own->max_distance);
    held->anchor = (float4)(anchor, 1);
    held->normal = (float4)(dot(normal, normal) > 0 ? unit_or_up(normal) : 0, 0);
}

/* Sets what is fixed for the whole step, and predicts the first substep. */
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

/* Four at a time, so that a GPU has their loads in flight together and a CPU shares their roots and
 * divisions. */
static inline float3 solve_links(global const instance_step *args, float4 p, uint2 span,
                                 global const link *links, global const float4 *predicted)
{
    const float bend_slack = args->bend_slack, stretch_slack = args->stretch_slack;
    float3 shift = 0;
    for (uint i = 0; i < span.y; i += 4) {
        global const uint2 *first = (global const uint2 *)links + (span.x + i * BLOCK);
        const uint8 to = (uint8)(first[0], first[BLOCK], first[2 * BLOCK], first[3 * BLOCK]);
        const uint4 others = to.even & ~BEND;
        const float4 a = predicted[others.x], b = predicted[others.y], c = predicted[others.z],
                     d = predicted[others.w];
        const float4 x = (float4)(a.x, b.x, c.x, d.x) - p.x, y = (float4)(a.y, b.y, c.y, d.y) - p.y;
        const float4 z = (float4)(a.z, b.z, c.z, d.z) - p.z,
                     load = (float4)(a.w, b.w, c.w, d.w) + p.w;
        const float4 error = 1 - as_float4(to.odd) * rsqrt(fmax(x * x + y * y + z * z, 1e-30f));
        const float4 softness =
            select(load + stretch_slack, load / BEND_SHARE + bend_slack, to.even);
        const float4 share = native_divide(error, softness);
        shift += (a.xyz - p.xyz) * share.x;
        shift += (b.xyz - p.xyz) * share.y;
        shift += (c.xyz - p.xyz) * share.z;
        shift += (d.xyz - p.xyz) * share.w;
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

/* `left` is the time until the step ends. */
static inline motion stay_near_anchor(motion now, global const hold *held, float left, float h)
{
    const float3 carried = held->velocity.xyz, anchor = held->anchor.xyz - carried * left;
    const float3 back = anchor - now.p, normal = held->normal.xyz;
    const float away = length(back);
    now = collide(now, (float4)(back / fmax(away, 1e-20f), away - held->velocity.w), carried, 0, h);
    return collide(now, (float4)(normal, dot(anchor - now.p, normal)), carried, 0, h);
}

/* In a sharp corner each plane pushes the particle into another, so they take several turns. */
#define CORNER_TURNS 4

static inline motion stay_off_tree(const cloth *self, uint id, motion now, float left)
{
    const uint count = 1 + (uint)self->contacts[id].velocity.w;
    for (uint turns = count > 1 ? CORNER_TURNS * count : 1, i = 0; turns; turns--) {
        const contact met = self->contacts[i * self->count + id];
        const float depth = met.plane.w - dot(met.plane.xyz, now.p + met.velocity.xyz * left);
        now = collide(now, (float4)(met.plane.xyz, depth), met.velocity.xyz,
                      self->step->tree_friction, self->step->substep);
        i = i + 1 < count ? i + 1 : 0;
    }
    return now;
}

/* Pushes it off the near particles that are too near, about as stiffly as a link would. */
static inline float3 solve_near(const cloth *self, uint id, float3 p)
{
    float3 shift = 0;
    float touching = 0;
    for (uint i = 0; i < self->table[id].count; i++) {
        const link to = self->near[(size_t)i * self->count + id];
        const float3 along = self->latest[to.other].xyz - p;
        const float error = fmin(1 - to.length * rsqrt(fmax(dot(along, along), 1e-30f)), 0.0f);
        shift += along * error;
        touching += error < 0;
    }
    return shift / fmax(12.0f, 3 * touching);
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
        if (SELF && args->self_distance > 0) shift += solve_near(self, id, p.xyz);
        now.p += shift;
        now.v += shift * (1 / h);

        if (args->is_held) now = stay_near_anchor(now, self->holds + id, left, h);
        if (TREE && args->tree_distance > 0) now = stay_off_tree(self, id, now, left);
        for (uint i = 0; i < args->collider_count; i++) {
            global const collider *solid = self->colliders + i;
            const float3 carried = xyz(solid->velocity);
            now =
                collide(now, penetrate(solid, now.p + carried * left), carried, solid->friction, h);
        }
        self->velocities[id] = (float4)(now.v, 0);
    }
    if (SELF) self->table[id].head = 0; /* for the next search */
    self->next[id] = (float4)(now.p + now.v * (after ? h : 0), p.w);
}

#endif
