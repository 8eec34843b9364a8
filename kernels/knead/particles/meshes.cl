/* Finds where a flight first comes within its radius of a tree's moving triangles.
 *
 * It goes by conservative advancement (Mirtich, 1996): each step is one in which the particle
 * provably stays a distance from the triangle. A distance has no gaps at edges, and a skin that
 * outlasts rounding keeps even a point from ever lying on a triangle, so none can pass. */
#include <knead/particles/flight.cl>
#include <knead/tree/triangle.cl>
#include <knead/tree/walk.cl>

enum { MOST_TRIANGLE_ADVANCES = 12 };

/* A triangle as seen from the particle. */
typedef struct corners {
    float3 a, b, c;
} corners;

typedef struct touch {
    float share; /* of the flight; above 1 if there is no touch */
    float distance, skin;
    float3 normal, weights;
} touch;

/* The first touch of a flight. */
typedef struct tree_hit {
    float share, distance, skin;
    uint collider;
    float3 place;   /* of the particle then */
    float3 carried; /* where that is at the flight's end, if it moves with the triangle */
    wall met;
    bool waits; /* the flight may wait, and is near a triangle: the rest is not set */
} tree_hit;

static corners between_corners(corners from, corners to, float share)
{
    return (corners){from.a + (to.a - from.a) * share, from.b + (to.b - from.b) * share,
                     from.c + (to.c - from.c) * share};
}

static float3 weigh(corners q, float3 weights)
{
    return q.a + (weights.y * (q.b - q.a) + weights.z * (q.c - q.a));
}

static float3 face_normal(corners q)
{
    return kn_unit_vector(kn_area_vector(q.a, q.b, q.c));
}

static float share_until_zero(float from, float to)
{
    return to >= 0 ? INFINITY : from / (from - to);
}

/* How much of the way keeps the particle `level` from the triangle's moving plane. The volume that
 * the two span is a cubic, which stays above the steepest line from its first Bezier point to
 * another. */
static float advance_by_plane(corners from, corners to, float level)
{
    const float3 u0 = from.b - from.a, v0 = from.c - from.a, u1 = to.b - to.a, v1 = to.c - to.a;
    const float3 n0 = cross(u0, v0), n1 = cross(u0, v1) + cross(u1, v0), n2 = cross(u1, v1);
    const float3 areas = sqrt((float3)(dot3(n0, n0), dot3(n1, n1), dot3(n2, n2)));
    const float4 volumes = (float4)(dot3(n0, from.a), dot3(n1, from.a) + dot3(n0, to.a),
                                    dot3(n2, from.a) + dot3(n1, to.a), dot3(n2, to.a));
    const float4 room = (volumes * copysign(1.0f, volumes.x) -
                         level * (float4)(areas.x, areas.x + areas.y, areas.y + areas.z, areas.z)) *
                        (float4)(3, 1, 1, 3);
    if (room.x < 0) return 0;
    if (min(min(room.y, room.z), room.w) >= 0) return INFINITY;
    const float3 falls = (room.x - room.yzw) * (float3)(3, 1.5f, 1);
    return room.x / max(max(falls.x, falls.y), falls.z);
}

/* The same for a plane of fixed normal, behind which all three corners stay. */
static float advance_by_direction(corners from, corners to, float3 normal, float level)
{
    const float3 first =
        -(float3)(dot3(from.a, normal), dot3(from.b, normal), dot3(from.c, normal)) - level;
    const float3 last =
        -(float3)(dot3(to.a, normal), dot3(to.b, normal), dot3(to.c, normal)) - level;
    if (!(min(min(first.x, first.y), first.z) >= 0)) return 0;
    return min(min(share_until_zero(first.x, last.x), share_until_zero(first.y, last.y)),
               share_until_zero(first.z, last.z));
}

/* From the closest point towards the particle. That difference is mostly rounding when they are
 * near, so it is made square to the face or the edge that the point is on. */
static float3 way_out(corners q, float3 weights, float3 onwards)
{
    float3 out = -weigh(q, weights);
    const int3 held = weights > 0;
    if (held.x + held.y + held.z == -2) {
        const float3 edge = !held.x ? q.c - q.b : !held.y ? q.c - q.a : q.b - q.a;
        out -= edge * (dot3(out, edge) / max(dot3(edge, edge), FLT_MIN));
    }
    if (!all(held) && dot3(out, out) > 0) return direction_and_length(out).xyz;
    const float3 normal = face_normal(q);
    const float side = dot3(normal, out);
    return normal * copysign(1.0f, side != 0 ? side : dot3(normal, onwards));
}

static touch touch_triangle(corners from, corners to, float radius, float skin, float limit)
{
    touch found = {0, 0, skin, (float3)(0), (float3)(0)};
    float level = radius + skin, next = 0;
    bool decided = false;
    for (uint i = 0; i < MOST_TRIANGLE_ADVANCES && !decided; i++) {
        found.share = next;
        const corners here = between_corners(from, to, next);
        float safe = advance_by_plane(here, to, level);
        bool closing = false;
        if (safe < 1) {
            const float4 closest = kn_closest_on_triangle(here.a, here.b, here.c);
            const float3 onwards = weigh(to, closest.xyz) - weigh(here, closest.xyz);
            found.weights = closest.xyz;
            found.distance = sqrt(closest.w);
            found.normal = way_out(here, closest.xyz, onwards);
            /* One that starts too near may stay so, but come no nearer. */
            if (i == 0) level = max(min(level, found.distance) - skin / 4, skin / 2);
            safe = max(safe, advance_by_direction(here, to, found.normal, level));
            closing = found.distance <= level + skin / 8 && dot3(onwards, found.normal) > 0;
        }
        next += (1 - next) * min(safe, 1.0f);
        const bool touches = i > 0 && safe < 1 && (safe == 0 || closing);
        const bool misses = !touches && !(safe < 1 && next <= limit);
        if (misses) found.share = INFINITY;
        decided = touches || misses;
    }
    return found;
}

static bool is_apart_along(corners from, corners to, float3 axis, float level)
{
    const float3 first = (float3)(dot3(from.a, axis), dot3(from.b, axis), dot3(from.c, axis));
    const float3 last = (float3)(dot3(to.a, axis), dot3(to.b, axis), dot3(to.c, axis));
    const float gap = max(-kn_largest(-min(first, last)), -kn_largest(max(first, last)));
    return gap > 0 && gap * gap > level * level * dot3(axis, axis);
}

/* A quick test by separating axes, which most of the triangles beside the way pass. */
static bool stays_apart(corners from, corners to, float level)
{
    const float3 way = from.a - to.a, normal = cross(from.b - from.a, from.c - from.a);
    return is_apart_along(from, to, normal, level) ||
           is_apart_along(from, to, cross(way, from.b - from.a), level) ||
           is_apart_along(from, to, cross(way, from.c - from.a), level) ||
           is_apart_along(from, to, cross(way, from.c - from.b), level) ||
           is_apart_along(from, to, cross(way, normal), level);
}

static corners corners_at(const kn_tree_triangle *face, float motion, float3 seen_from)
{
    const corners now = {face->now[0], face->now[1], face->now[2]};
    const corners q = between_corners(
        now, (corners){face->before[0], face->before[1], face->before[2]}, 1 - motion);
    return (corners){q.a - seen_from, q.b - seen_from, q.c - seen_from};
}

static void describe_hit(const system_rules *rules, const flight *it, const kn_tree_triangle *face,
                         touch found, float3 belt, tree_hit *hit)
{
    const float3 place = it->start + (it->end - it->start) * found.share;
    const corners then = corners_at(face, mix(it->motion.x, it->motion.y, found.share), place);
    const corners last = corners_at(face, it->motion.y, place);
    const float3 normal = face_normal(then), turned = face_normal(last) - normal;
    const float3 out = direction_and_length(found.normal + turned * dot3(found.normal, normal)).xyz;
    const float3 moved = weigh(last, found.weights) - weigh(then, found.weights);
    const float3 whole = weigh(corners_at(face, 1, place), found.weights) -
                         weigh(corners_at(face, 0, place), found.weights);

    /* Too small a push to cross a neighbour, from which it is at least half a skin. */
    const float push = clamp(0.75f * found.skin - found.distance, 0.0f, found.skin / 4);
    const float clearance = it->radius + 2 * found.skin - (found.distance + push);
    hit->share = found.share;
    hit->skin = found.skin;
    hit->distance = found.distance;
    hit->place = place + found.normal * push;
    hit->carried = hit->place + moved + (out - found.normal) * (found.distance + push);
    hit->met.normal = out;
    hit->met.gap = dot3(it->end - hit->carried, out) - clearance;
    const float3 velocity =
        belt + (rules->step.motion_time > 0 ? whole / rules->step.motion_time : 0);
    hit->met.velocity = velocity;
    /* Along the surface it goes by the particle's clock, which a fixed step parts from the tree's.
     */
    const float3 ride = velocity * (it->left * (1 - found.share));
    hit->met.shift = ride + out * dot3(hit->carried - hit->place - ride, out);
    hit->met.face = (uint2)(face->number, face->id);
}

/* Replaces `hit` if the flight touches this tree first. */
static void sweep_tree(const system_rules *rules, global const kn_tree *tree, uint index,
                       const flight *it, tree_hit *hit)
{
    global const collider_rule *solid = rules->colliders + index;
    const float size = kn_largest(fmax(fabs(it->start), fabs(it->end)));
    kn_tree_stack stack;
    kn_tree_walk walk = kn_walk_segment(tree, it->start, it->end - it->start,
                                        it->radius + 2 * SKIN * size, solid->tree_mask);
    walk.swept = solid->tree_moves;
    walk.limit = min(hit->share, 1.0f);
    for (;;) {
        kn_tree_triangle face;
        corners from, to;
        float skin;
        bool near = false;
        /* A loop of its own, so that a GPU's work items go on together to the costly test. */
        while (!near && kn_resume_walk(&walk, stack)) {
            if (!kn_step_walk(&walk, stack, &face)) continue;
            const float3 extent =
                fmax(fmax(fabs(face.now[0]), fabs(face.now[1])), fabs(face.now[2]));
            skin = SKIN * max(size, kn_largest(extent));
            from = corners_at(&face, it->motion.x, it->start);
            to = corners_at(&face, it->motion.y, it->end);
            near = it->may_wait || !stays_apart(from, to, it->radius + skin);
        }
        hit->waits |= near && it->may_wait;
        if (!near || it->may_wait) break;
        const touch found = touch_triangle(from, to, it->radius, skin, walk.limit);
        const bool first = found.share < hit->share ||
                           (found.share == hit->share && found.distance < hit->distance);
        if (found.share <= 1 && first && kn_has_area(face.now)) {
            describe_hit(rules, it, &face, found, solid->velocity.xyz, hit);
            hit->collider = index;
            walk.limit = found.share;
        }
    }
}
