/* Finds the vertices that a file keeps apart only for their UVs or colours. */
#include "mesh.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* Cosines. A file's normals on the two sides of a seam differ by rounding; those made from each
 * side's triangles differ as the surface curves. */
#define SAME_NORMAL 0.9998
#define SAME_SURFACE 0.5

/* Positions are compared on a lattice of this many bits across the mesh, since a seam's two
 * sides are often computed apart: sin(0) and sin(2 pi). A typical triangle still spans
 * TRIANGLE_BITS of it, so that a stray one far away cannot weld all the others. */
enum { LATTICE_BITS = 18, TRIANGLE_BITS = 4 };

/* The exponents that frexp can give the difference of two floats. */
enum { LEAST_EXPONENT = FLT_MIN_EXP - FLT_MANT_DIG, EXPONENTS = FLT_MAX_EXP + 2 - LEAST_EXPONENT };

typedef struct place {
    double cell[3];
} place;

/* The largest finite distance along an axis between two corners. */
static double span(const kn_host_mesh *mesh, size_t corner, size_t other)
{
    const float *a = &mesh->positions[3 * (size_t)mesh->indices[corner]];
    const float *b = &mesh->positions[3 * (size_t)mesh->indices[other]];
    double largest = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        const double away = fabs((double)a[axis] - b[axis]);
        if (away > largest && isfinite(away)) largest = away;
    }
    return largest;
}

static int exponent_of(double size)
{
    int exponent = 0;
    frexp(size, &exponent);
    return exponent;
}

/* Vertices that no triangle uses do not count. */
static double cells_a_unit(const kn_host_mesh *mesh)
{
    size_t of_size[EXPONENTS] = {0}, triangles = 0;
    double extent = 0;
    for (size_t i = 0; i < mesh->index_count; i += 3) {
        const double size = fmax(span(mesh, i, i + 1), span(mesh, i, i + 2));
        extent = fmax(extent, fmax(size, span(mesh, 0, i)));
        if (size == 0) continue;
        of_size[exponent_of(size) - LEAST_EXPONENT]++;
        triangles++;
    }
    const int across_mesh = LATTICE_BITS - exponent_of(extent);
    if (!triangles) return ldexp(1, across_mesh);

    int median = 0;
    for (size_t smaller = of_size[0]; 2 * smaller < triangles;) smaller += of_size[++median];
    const int across_triangle = TRIANGLE_BITS + 1 - (median + LEAST_EXPONENT);
    return ldexp(1, across_mesh > across_triangle ? across_mesh : across_triangle);
}

static place place_of(const kn_host_mesh *mesh, size_t vertex, double scale)
{
    place found;
    for (size_t axis = 0; axis < 3; axis++)
        found.cell[axis] = floor(mesh->positions[3 * vertex + axis] * scale + 0.5);
    return found;
}

static bool same_place(place a, place b)
{
    return a.cell[0] == b.cell[0] && a.cell[1] == b.cell[1] && a.cell[2] == b.cell[2];
}

static uint64_t hash_place(place of)
{
    uint64_t hash = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        uint64_t bits;
        memcpy(&bits, &of.cell[axis], sizeof bits);
        hash = (hash ^ bits ^ bits >> 32) * 0x9e3779b97f4a7c15u;
        hash ^= hash >> 29;
    }
    return hash;
}

/* A vertex with no normal agrees with any: its triangles have no area, or it has none. */
static bool agree(const float *a, const float *b, double cosine)
{
    double dot = 0, aa = 0, bb = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        dot += (double)a[axis] * b[axis];
        aa += (double)a[axis] * a[axis];
        bb += (double)b[axis] * b[axis];
    }
    return !(dot < cosine * sqrt(aa * bb));
}

static void add_face_normals(const kn_host_mesh *mesh, float *normals)
{
    for (size_t i = 0; i < mesh->index_count; i += 3) {
        const float *a = &mesh->positions[3 * (size_t)mesh->indices[i]];
        const float *b = &mesh->positions[3 * (size_t)mesh->indices[i + 1]];
        const float *c = &mesh->positions[3 * (size_t)mesh->indices[i + 2]];
        for (size_t x = 0; x < 3; x++) {
            const size_t y = (x + 1) % 3, z = (x + 2) % 3;
            const float lane = (b[y] - a[y]) * (c[z] - a[z]) - (b[z] - a[z]) * (c[y] - a[y]);
            for (size_t corner = i; corner < i + 3; corner++)
                normals[3 * (size_t)mesh->indices[corner] + x] += lane;
        }
    }
}

static bool is_zero(const float *normal)
{
    return normal[0] == 0 && normal[1] == 0 && normal[2] == 0;
}

/* `slots` is a hash table of each group's first vertex, plus one. `normals` may be NULL. */
static void join(const kn_host_mesh *mesh, const float *normals, double cosine, uint32_t *slots,
                 size_t slot_count, uint32_t *group)
{
    const double scale = cells_a_unit(mesh);
    /* Those with no normal come last, so that none leads a group across a hard edge. */
    for (size_t turn = 0; turn < 2 * mesh->vertex_count; turn++) {
        const bool late = turn >= mesh->vertex_count;
        const size_t vertex = late ? turn - mesh->vertex_count : turn;
        if ((normals && is_zero(&normals[3 * vertex])) != late) continue;
        const place here = place_of(mesh, vertex, scale);
        group[vertex] = (uint32_t)vertex;
        if (!same_place(here, here)) continue; /* not a number */

        size_t slot = hash_place(here) % slot_count;
        for (; slots[slot]; slot = slot + 1 < slot_count ? slot + 1 : 0) {
            const size_t other = slots[slot] - 1;
            if (same_place(here, place_of(mesh, other, scale)) &&
                (!normals || agree(&normals[3 * vertex], &normals[3 * other], cosine)))
                break;
        }
        if (!slots[slot]) slots[slot] = (uint32_t)vertex + 1;
        group[vertex] = slots[slot] - 1;
    }
}

kn_status kn_find_smooth_groups(kn_context *kn, const kn_host_mesh *mesh, uint32_t *group)
{
    const size_t slot_count = 2 * mesh->vertex_count + 1;
    uint32_t *slots = kn_allocate(kn, slot_count, sizeof *slots);
    float *made = mesh->normals ? NULL : kn_allocate(kn, 3 * mesh->vertex_count, sizeof *made);
    const float *normals = made ? made : mesh->normals;
    if (made) add_face_normals(mesh, made);
    if (slots && normals)
        join(mesh, normals, made ? SAME_SURFACE : SAME_NORMAL, slots, slot_count, group);
    kn_free(kn, made);
    kn_free(kn, slots);
    return slots && normals ? KN_OK : KN_ERROR_MEMORY;
}

kn_status kn_find_shared_places(kn_context *kn, const kn_host_mesh *mesh, uint32_t *group)
{
    const size_t slot_count = 2 * mesh->vertex_count + 1;
    uint32_t *slots = kn_allocate(kn, slot_count, sizeof *slots);
    if (!slots) return KN_ERROR_MEMORY;
    join(mesh, NULL, 0, slots, slot_count, group);
    kn_free(kn, slots);
    return KN_OK;
}
