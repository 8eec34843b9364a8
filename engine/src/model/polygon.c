/* Cuts a face into triangles, by clipping one ear after another. */
#include "importer.h"

#include <math.h>
#include <stdlib.h>

/* A corner in the face's plane, in a ring of those that are left. */
typedef struct corner {
    double x, y;
    uint32_t vertex;
    struct corner *before, *after;
    struct corner *next_reflex;
} corner;

/* Positive if the path turns left at `b`. */
static double turn(const corner *a, const corner *b, const corner *c)
{
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

static double turn_at(const corner *at)
{
    return turn(at->before, at, at->after);
}

/* Looks along the axis nearest to Newell's normal, from the side where the face winds left. */
static void project(const kn_vertex *vertices, const uint32_t *indices, size_t count, corner *ring)
{
    double normal[3] = {0};
    for (size_t i = 0; i < count; i++) {
        const float *p = vertices[indices[i]].position;
        const float *q = vertices[indices[i + 1 < count ? i + 1 : 0]].position;
        normal[0] += ((double)p[1] - q[1]) * ((double)p[2] + q[2]);
        normal[1] += ((double)p[2] - q[2]) * ((double)p[0] + q[0]);
        normal[2] += ((double)p[0] - q[0]) * ((double)p[1] + q[1]);
    }
    size_t axis = fabs(normal[0]) > fabs(normal[1]) ? 0 : 1;
    if (fabs(normal[2]) > fabs(normal[axis])) axis = 2;
    const size_t x = (axis + (normal[axis] < 0 ? 2 : 1)) % 3, y = 3 - axis - x;
    for (size_t i = 0; i < count; i++) {
        const float *p = vertices[indices[i]].position;
        ring[i] = (corner){p[x], p[y], indices[i], &ring[i ? i - 1 : count - 1],
                           .after = &ring[i + 1 < count ? i + 1 : 0]};
    }
}

static bool coincide(const corner *a, const corner *b)
{
    return a->x == b->x && a->y == b->y;
}

/* If any corner lies in the triangle, one that does not turn left does. A face with a hole visits
 * two of its corners twice. */
static bool is_ear(const corner *tip, const corner *reflex)
{
    const corner *a = tip->before, *c = tip->after;
    if (!(turn_at(tip) > 0)) return false;
    for (const corner *p = reflex; p; p = p->next_reflex)
        if (p->after && turn(a, tip, p) >= 0 && turn(tip, c, p) >= 0 && turn(c, a, p) >= 0 &&
            !coincide(p, a) && !coincide(p, tip) && !coincide(p, c))
            return false;
    return true;
}

static bool add_ear(kn_importer *in, const corner *tip)
{
    return kn_add_triangle(in, tip->before->vertex, tip->vertex, tip->after->vertex);
}

/* A face that crosses itself, or has no area, runs out of ears. The rest of it is then a fan. */
static bool clip_ears(kn_importer *in, corner *ring, size_t count)
{
    corner *reflex = NULL, *tip = ring;
    for (size_t i = 0; i < count; i++)
        if (turn_at(&ring[i]) <= 0) {
            ring[i].next_reflex = reflex;
            reflex = &ring[i];
        }
    for (size_t tries = 0; count > 3;) {
        corner *next = tip->after;
        if (tries >= count || is_ear(tip, reflex)) {
            if (!add_ear(in, tip)) return false;
            tip->before->after = next;
            next->before = tip->before;
            tip->after = NULL;
            if (tries < count--) tries = 0;
        } else {
            tries++;
        }
        tip = next;
    }
    while (tip->before < tip) tip = tip->before;
    return add_ear(in, tip->after);
}

/* The diagonal starts at the corner that points inward, if there is one. */
static bool cut_quad(kn_importer *in, const corner ring[4])
{
    const corner *start = ring;
    while (start < ring + 3 && turn_at(start) >= 0) start++;
    if (turn_at(start) >= 0) start = ring;
    const corner *opposite = start->after->after;
    return add_ear(in, start->after) &&
           kn_add_triangle(in, start->vertex, opposite->vertex, start->before->vertex);
}

bool kn_add_polygon(kn_importer *in, const uint32_t *corners, size_t count)
{
    if (count < 3) return kn_refuse_damaged(in, "a face has fewer than three corners");
    if (count == 3) return kn_add_triangle(in, corners[0], corners[1], corners[2]);
    const kn_range vertices = in->meshes.items[in->meshes.count - 1].vertices;
    for (size_t i = 0; i < count; i++)
        if (corners[i] >= vertices.count)
            return kn_refuse_damaged(in, "a face uses a vertex that is not there");
    corner quad[4], *ring = count == 4 ? quad : calloc(count, sizeof *ring);
    if (!ring) return kn_refuse(in, "out of memory");
    project(&in->vertices.items[vertices.first], corners, count, ring);
    if (count == 4) return cut_quad(in, ring);
    const bool added = clip_ears(in, ring, count);
    free(ring);
    return added;
}
