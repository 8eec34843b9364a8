/* Links each particle along its edges, against stretching, and to the far corner of the triangle
 * across each opposite edge, against bending. */
#include "cloth.h"

#include <math.h>
#include <string.h>

/* A substep is stable while a particle's links move it by less than 4/3 of their mean error. */
#define LOAD_A_LINK 0.75f
#define TETHER_LOAD 0.25f

float kn_rest_distance(const kn_weave *weave, uint32_t a, uint32_t b)
{
    const float *p = weave->particles[a].rest, *q = weave->particles[b].rest;
    const double x = (double)p[0] - q[0], y = (double)p[1] - q[1], z = (double)p[2] - q[2];
    return (float)sqrt(x * x + y * y + z * z);
}

static uint32_t triangles_at(const kn_surface *surface, uint32_t point)
{
    return surface->starts[point + 1] - surface->starts[point];
}

/* `point` itself unless the edge has just two triangles. */
static uint32_t across(const kn_surface *surface, uint32_t point, kn_pair edge)
{
    const bool swap = triangles_at(surface, edge.second) < triangles_at(surface, edge.first);
    const uint32_t hub = swap ? edge.second : edge.first, end = swap ? edge.first : edge.second;
    uint32_t found = point, triangles = 0;
    for (uint32_t i = surface->starts[hub]; i < surface->starts[hub + 1]; i++) {
        const kn_pair others = surface->corners[i];
        if (others.first != end && others.second != end) continue;
        const uint32_t third = others.first == end ? others.second : others.first;
        if (third != point) found = third;
        triangles++;
    }
    return triangles == 2 ? found : point;
}

/* Writes at most three for each of its triangles. */
static uint32_t list_links(const kn_surface *surface, uint32_t point, uint32_t *others)
{
    size_t count = kn_list_neighbours(surface, point, others);
    for (uint32_t i = surface->starts[point]; i < surface->starts[point + 1]; i++) {
        const uint32_t other = across(surface, point, surface->corners[i]);
        if (surface->seen[other] != point + 1) others[count++] = other | KN_BEND_LINK;
        surface->seen[other] = point + 1;
    }
    return (uint32_t)count;
}

static kn_status place_particles(kn_context *kn, const kn_surface *surface, const kn_weave *weave)
{
    for (uint32_t i = 0; i < weave->count; i++) {
        kn_particle *particle = &weave->particles[i];
        particle->vertex = surface->vertex_of[i];
        particle->corners =
            triangles_at(surface, i) ? surface->corners[surface->starts[i]] : (kn_pair){i, i};
        memcpy(particle->rest, &surface->mesh.positions[3 * (size_t)particle->vertex], KN_XYZ);
        memcpy(weave->positions[i], particle->rest, KN_XYZ);
        if (!isfinite(particle->rest[0] + particle->rest[1] + particle->rest[2]))
            return kn_fail(kn, KN_ERROR_USAGE, "kn_create_cloth: position %u is not finite",
                           particle->vertex);
    }
    return KN_OK;
}

/* `others` gets each particle's list in turn. */
static kn_status lay_out_links(kn_context *kn, const kn_surface *surface, kn_weave *weave,
                               uint32_t *others)
{
    uint64_t block_start = 0, longest = 0;
    for (uint32_t i = 0; i < weave->count; i++) {
        if (i % KN_LINK_BLOCK == 0) {
            block_start += longest * KN_LINK_BLOCK;
            longest = 0;
        }
        const uint32_t count = list_links(surface, i, others);
        weave->spans[i] = (kn_pair){(uint32_t)block_start + i % KN_LINK_BLOCK, count};
        if (count > longest) longest = count;
        others += count;
    }
    const uint64_t total = block_start + longest * KN_LINK_BLOCK;
    if (total > INT32_MAX)
        return kn_fail(kn, KN_ERROR_RANGE, "kn_create_cloth: the mesh has too many edges");
    weave->link_count = (size_t)total;
    weave->links = kn_allocate(kn, weave->link_count + 1, sizeof *weave->links);
    return weave->links ? KN_OK : KN_ERROR_MEMORY;
}

static void fill_links(const kn_weave *weave, const uint32_t *others)
{
    for (uint32_t i = 0; i < weave->count; i++) {
        float load = TETHER_LOAD;
        for (size_t k = 0; k < weave->spans[i].second; k++, others++) {
            weave->links[weave->spans[i].first + k * KN_LINK_BLOCK] =
                (kn_link){*others, kn_rest_distance(weave, i, *others & ~KN_BEND_LINK)};
            load += LOAD_A_LINK * (*others & KN_BEND_LINK ? KN_BEND_SHARE : 1);
        }
        weave->positions[i][3] = load;
    }
}

kn_status kn_make_weave(kn_context *kn, const kn_surface *surface, const uint32_t *pins,
                        size_t pin_count, kn_weave *weave)
{
    const size_t count = surface->point_count;
    *weave = (kn_weave){.count = count,
                        .particles = kn_allocate(kn, count, sizeof *weave->particles),
                        .positions = kn_allocate(kn, count, sizeof *weave->positions),
                        .spans = kn_allocate(kn, count, sizeof *weave->spans),
                        .tethers = kn_allocate(kn, count, 2 * sizeof *weave->tethers)};
    if (!weave->particles || !weave->positions || !weave->spans || !weave->tethers)
        return KN_ERROR_MEMORY;
    KN_CHECK(place_particles(kn, surface, weave));

    uint32_t *others = kn_allocate(kn, surface->mesh.index_count, 3 * sizeof *others);
    if (!others) return KN_ERROR_MEMORY;
    const kn_status status = lay_out_links(kn, surface, weave, others);
    if (status == KN_OK) fill_links(weave, others);
    kn_free(kn, others);
    KN_CHECK(status);
    for (size_t i = 0; i < pin_count; i++) weave->positions[surface->point_of[pins[i]]][3] = 0;
    return kn_tie_tethers(kn, weave);
}

void kn_free_weave(kn_context *kn, kn_weave *weave)
{
    kn_free(kn, weave->particles);
    kn_free(kn, weave->positions);
    kn_free(kn, weave->spans);
    kn_free(kn, weave->links);
    kn_free(kn, weave->tethers);
}
