#include "crossings.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

typedef struct face {
    const float *corners[3]; /* two faces share a vertex if they have the same pointer */
    float low[3], high[3];
    bool is_cloth;
} face;

/* Six times the signed volume. */
static double volume(const float *a, const float *b, const float *c, const float *d)
{
    double sum = 0;
    for (size_t x = 0; x < 3; x++) {
        const size_t y = (x + 1) % 3, z = (x + 2) % 3;
        sum += ((double)b[x] - a[x]) * (((double)c[y] - a[y]) * ((double)d[z] - a[z]) -
                                        ((double)c[z] - a[z]) * ((double)d[y] - a[y]));
    }
    return sum;
}

static bool pierces(const float *from, const float *to, const face *other)
{
    const float *a = other->corners[0], *b = other->corners[1], *c = other->corners[2];
    if (from == a || from == b || from == c || to == a || to == b || to == c) return false;
    if (volume(a, b, c, from) * volume(a, b, c, to) >= 0) return false;
    const double u = volume(from, to, a, b), v = volume(from, to, b, c), w = volume(from, to, c, a);
    return (u >= 0 && v >= 0 && w >= 0) || (u <= 0 && v <= 0 && w <= 0);
}

/* If two triangles cross, an edge of one passes through the other. */
static bool cross(const face *a, const face *b)
{
    for (size_t axis = 0; axis < 3; axis++)
        if (a->low[axis] > b->high[axis] || b->low[axis] > a->high[axis]) return false;
    for (size_t i = 0; i < 3; i++)
        if (pierces(a->corners[i], a->corners[(i + 1) % 3], b) ||
            pierces(b->corners[i], b->corners[(i + 1) % 3], a))
            return true;
    return false;
}

/* Returns the end of those that are finite. */
static face *list_faces(triangles mesh, bool is_cloth, face *next)
{
    for (size_t i = 0; i < mesh.index_count; i += 3) {
        float sum = 0;
        next->is_cloth = is_cloth;
        for (size_t k = 0; k < 3; k++)
            next->corners[k] = mesh.positions + 3 * (size_t)mesh.indices[i + k];
        for (size_t axis = 0; axis < 3; axis++) {
            const float a = next->corners[0][axis], b = next->corners[1][axis],
                        c = next->corners[2][axis];
            next->low[axis] = fminf(a, fminf(b, c));
            next->high[axis] = fmaxf(a, fmaxf(b, c));
            sum += a + b + c;
        }
        if (isfinite(sum)) next++;
    }
    return next;
}

static int by_low_x(const void *a, const void *b)
{
    const float first = ((const face *)a)->low[0], second = ((const face *)b)->low[0];
    return (first > second) - (first < second);
}

size_t count_crossings(triangles cloth, triangles solid)
{
    const size_t total = (cloth.index_count + solid.index_count) / 3;
    face *faces = calloc(total, sizeof *faces);
    if (!faces) abort();
    const face *end = list_faces(solid, false, list_faces(cloth, true, faces));
    size_t crossings = total - (size_t)(end - faces);
    qsort(faces, (size_t)(end - faces), sizeof *faces, by_low_x);
    for (const face *a = faces; a < end; a++)
        for (const face *b = a + 1; b < end && b->low[0] <= a->high[0]; b++)
            crossings += (a->is_cloth || b->is_cloth) && cross(a, b);
    free(faces);
    return crossings;
}
