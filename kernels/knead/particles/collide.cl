/* Keeps particles out of the colliders. */
#include <knead/particles/rules.cl>

enum { MOST_PASSES = 4, MOST_ADVANCES = 5 };

/* One particle's step. */
typedef struct flight {
    float3 start, end, velocity;
    float3 pull; /* the velocity that forces gave it in this step */
    float radius;
    uint emitter_bit;
    float4 contact; /* of the first hit: its normal, and the speed towards it */
    uint collider;
    bool touched, killed;
} flight;

/* OpenCL's length and normalize guard against overflow, at a price that shows on a CPU. */
static float dot3(float3 a, float3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static float4 direction_and_length(float3 v)
{
    const float size = sqrt(dot3(v, v));
    return size > 0 ? (float4)(v * (1 / size), size) : (float4)(0, 1, 0, 0);
}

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

/* The distance is that to the tangent plane above or below p. */
static float4 height_surface(const system_rules *rules, global const float *heights, float3 p,
                             float2 half_size)
{
    if (!(fabs(p.x) <= half_size.x && fabs(p.z) <= half_size.y)) return (float4)(0, 1, 0, FLT_MAX);
    const float2 cells = (float2)(rules->step.height_columns - 1, rules->step.height_rows - 1);
    const float2 density = cells / (2 * half_size), place = (p.xz + half_size) * density;
    /* A tiny field's place can be NaN, which fmin keeps from becoming an index. */
    const uint2 cell = convert_uint2(fmin(place, cells - 1));
    const float2 f = place - convert_float2(cell);
    const size_t column = rules->step.height_stride, row = column * rules->step.height_columns;
    global const float *at = heights + rules->step.height_offset + cell.y * row + cell.x * column;
    const float2 near = (float2)(at[0], at[column]), far = (float2)(at[row], at[row + column]);
    const float2 sides = near + (far - near) * f.y;
    const float2 slope =
        density * (float2)(sides.y - sides.x, mix(far.x - near.x, far.y - near.y, f.x));
    const float3 normal = direction_and_length((float3)(-slope.x, 1, -slope.y)).xyz;
    return (float4)(normal, (p.y - mix(sides.x, sides.y, f.x)) * normal.y);
}

static float3 rotate_by(kn_quat q, float3 v)
{
    return q.w == 1 ? v : kn_quat_rotate(q, v);
}

/* The outward normal nearest to p, then the gap to a particle there. */
static float4 find_surface(const system_rules *rules, global const float *heights,
                           global const collider_rule *solid, float3 p, float radius)
{
    const float3 inside =
        rotate_by(kn_quat_conjugate(solid->pose.rotation), p - solid->pose.position.xyz);
    float4 surface = (float4)(0, 1, 0, inside.y);
    if (solid->shape == COLLIDE_SPHERE)
        surface = direction_and_length(inside) - (float4)(0, 0, 0, solid->extent.w);
    else if (solid->shape == COLLIDE_BOX)
        surface = box_surface(inside, solid->extent.xyz);
    else if (solid->shape == COLLIDE_HEIGHTS)
        surface = height_surface(rules, heights, inside, solid->extent.xz);
    return (float4)(rotate_by(solid->pose.rotation, surface.xyz), surface.w - radius);
}

/* The normal of a plane that the way crosses, then the gap from it at the end: negative for a hit.
 * A convex shape lies behind each of its tangent planes, so stepping from one to the next finds the
 * first touch, however thin the shape and fast the particle. */
static float4 sweep(const system_rules *rules, global const float *heights,
                    global const collider_rule *solid, const flight *it)
{
    float3 at = solid->shape == COLLIDE_HEIGHTS ? it->end : it->start;
    for (int i = 1;; i++) {
        const float4 surface = find_surface(rules, heights, solid, at, it->radius);
        const float3 rest = it->end - at;
        const float gap = surface.w + dot3(rest, surface.xyz);
        if (!(gap < 0) || surface.w <= -1e-3f * gap || i == MOST_ADVANCES)
            return (float4)(surface.xyz, gap);
        at += rest * (surface.w / (surface.w - gap));
    }
}

static void rebound(flight *it, global const collider_rule *solid, uint index, float4 plane)
{
    const float3 normal = plane.xyz, relative = it->velocity - solid->velocity.xyz;
    const float speed = max(-dot3(relative, normal), 0.0f);
    if (!it->touched) {
        it->contact = (float4)(normal, speed);
        it->collider = index;
    }
    it->touched = true;
    it->killed |= solid->kills != 0;

    /* What would fall back within two steps rests, instead of rattling for ever. */
    const float bounce = speed * solid->bounce > -dot3(it->pull, normal) ? solid->bounce : 0;
    const float impulse = speed * (1 + bounce);
    const float4 slide = direction_and_length(relative - normal * dot3(relative, normal));
    it->velocity += normal * impulse - slide.xyz * min(slide.w, solid->friction * impulse);

    /* The margin outlasts rounding. */
    const float3 size = fabs(it->end) + fabs(solid->pose.position.xyz);
    const float margin = 1e-6f * (size.x + size.y + size.z - plane.w) + 1e-7f;
    const float depth = -plane.w * (speed > 0 && !solid->kills ? 1 + bounce : 1);
    const float3 back = it->start - it->end;
    const float rise = dot3(back, normal);
    /* It stays where it struck if it dies there, or friction has stopped it. */
    if ((solid->kills || slide.w <= solid->friction * impulse) && rise >= -plane.w)
        it->end += (back - normal * rise) * (-plane.w / rise);
    it->end += normal * (depth + margin);
}

static bool is_free(const system_rules *rules, global const float *heights, const flight *it,
                    float3 p)
{
    for (uint i = 0; i < rules->step.collider_count; i++)
        if (rules->colliders[i].emitters & it->emitter_bit &&
            find_surface(rules, heights, rules->colliders + i, p, it->radius).w < 0)
            return false;
    return true;
}

static void collide(const system_rules *rules, global const float *heights, flight *it)
{
    for (int pass = 0; pass < MOST_PASSES; pass++) {
        bool moved = false;
        for (uint i = 0; i < rules->step.collider_count; i++) {
            global const collider_rule *solid = rules->colliders + i;
            if (!(solid->emitters & it->emitter_bit)) continue;
            const float4 plane = sweep(rules, heights, solid, it);
            if (!(plane.w < 0)) continue;
            rebound(it, solid, i, plane);
            moved = true;
        }
        if (!moved) return;
    }
    /* In a wedge it stays where it was. If there is no room there either, it is crushed. */
    if (is_free(rules, heights, it, it->end)) return;
    it->end = it->start;
    it->velocity = 0;
    it->killed |= !is_free(rules, heights, it, it->start);
}
