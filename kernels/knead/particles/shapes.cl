/* The colliders that are solid: planes, spheres, boxes, capsules and height fields. */
#include <knead/particles/heights.cl>

enum { MOST_ADVANCES = 5 };

static float4 box_surface(float3 p, float3 half_size)
{
    const float3 beyond = fabs(p) - half_size;
    const float depth = max(beyond.x, max(beyond.y, beyond.z));
    if (depth > 0) return direction_and_length(copysign(max(beyond, 0.0f), p));
    const float3 axis = depth == beyond.y   ? (float3)(0, 1, 0)
                        : depth == beyond.x ? (float3)(1, 0, 0)
                                            : (float3)(0, 0, 1);
    return (float4)(copysign(axis, p), depth);
}

static float3 rotate_by(kn_quat q, float3 v)
{
    return q.w == 1 ? v : kn_quat_rotate(q, v);
}

static float3 inside_of(global const collider_rule *solid, float3 p)
{
    return rotate_by(kn_quat_conjugate(solid->pose.rotation), p - solid->pose.position.xyz);
}

/* In a convex collider's space: the outward normal nearest to p, then the distance. */
static float4 convex_surface(global const collider_rule *solid, float3 p)
{
    if (solid->shape == COLLIDE_PLANE) return (float4)(0, 1, 0, p.y);
    if (solid->shape == COLLIDE_BOX) return box_surface(p, solid->extent.xyz);
    if (solid->shape == COLLIDE_CAPSULE) p.y -= clamp(p.y, -solid->extent.y, solid->extent.y);
    return direction_and_length(p) - (float4)(0, 0, 0, solid->extent.w);
}

/* The normal of a plane that the way crosses, then the ball's gap from that at its end. A convex
 * shape lies behind each of its tangent planes, so stepping from one to the next finds the first
 * touch, however thin the shape and fast the particle. */
static float4 sweep_convex(global const collider_rule *solid, float3 at, float3 to, float radius)
{
    for (int i = 1;; i++) {
        const float4 surface = convex_surface(solid, at);
        const float3 rest = to - at;
        const float here = surface.w - radius, gap = here + dot3(rest, surface.xyz);
        if (!(gap < 0) || here <= -1e-3f * gap || i == MOST_ADVANCES)
            return (float4)(surface.xyz, gap);
        at += rest * (here / (here - gap));
    }
}

/* How far a collider has yet to go, at that share of its motion. Only a capsule moves; the others
 * stand, and pass on their velocity as a conveyor belt does. */
static float3 way_left(const system_rules *rules, global const collider_rule *solid, float motion)
{
    return solid->velocity.xyz *
           (solid->shape == COLLIDE_CAPSULE ? rules->step.motion_time * (1 - motion) : 0);
}

/* Whether the flight meets the collider within the first `share` of its way. */
static bool sweep_shape(const system_rules *rules, global const float *heights,
                        global const collider_rule *solid, const flight *it, float share, wall *met)
{
    const float3 before = way_left(rules, solid, it->motion.x),
                 after = way_left(rules, solid, it->motion.y);
    const float3 from = inside_of(solid, it->start + before),
                 end = inside_of(solid, it->end + after);
    const float3 to = end + (from - end) * (1 - share);
    const float4 plane =
        solid->shape == COLLIDE_HEIGHTS
            ? sweep_heights(&rules->step, heights, from, to, solid->extent.xz, it->radius)
            : sweep_convex(solid, from, to, it->radius);
    if (!(plane.w < 0)) return false;
    met->normal = rotate_by(solid->pose.rotation, plane.xyz);
    met->gap = min(plane.w + dot3(end - to, plane.xyz), plane.w);
    met->velocity = solid->velocity.xyz;
    const float3 along =
        (met->velocity - met->normal * dot3(met->velocity, met->normal)) * it->span;
    met->shift = solid->shape == COLLIDE_CAPSULE ? before - after : along;
    met->face = 0;
    return true;
}

static bool is_within(const system_rules *rules, global const float *heights,
                      global const collider_rule *solid, const flight *it)
{
    const float3 p = inside_of(solid, it->end + way_left(rules, solid, it->motion.y));
    if (solid->shape != COLLIDE_HEIGHTS) return convex_surface(solid, p).w < it->radius;
    return height_surface(&rules->step, heights, p, solid->extent.xz, it->radius).w < 0;
}
