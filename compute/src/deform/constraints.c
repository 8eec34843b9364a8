/* Links each particle along its edges, against stretching, and to the far corner of the triangle
 * across each opposite edge, against bending. */
#include "constraints.h"

#include <math.h>
#include <string.h>

/* A substep is stable while a particle's links move it by less than 4/3 of their mean error. */
#define LOAD_A_LINK 0.75f
#define TETHER_LOAD 0.25f

static uint32_t triangles_at(const kn_surface *surface, uint32_t point)
{
    return surface->starts[point + 1] - surface->starts[point];
}

/* Copies `corners`, with each point's in the order of their second points. */
static kn_status sort_corners(kn_context *kn, const kn_surface *surface, kn_pair *sorted)
{
    uint32_t *filled = kn_allocate(kn, surface->point_count, sizeof *filled);
    if (!filled) return KN_ERROR_MEMORY;
    for (uint32_t point = 0; point < surface->point_count; point++)
        for (uint32_t i = surface->starts[point]; i < surface->starts[point + 1]; i++) {
            const kn_pair others = surface->corners[i];
            sorted[surface->starts[others.first] + filled[others.first]++] =
                (kn_pair){others.second, point};
        }
    kn_free(kn, filled);
    return KN_OK;
}

/* Where the triangles that run from `from` to `to` start among the sorted corners of `to`. */
static uint32_t find_edge(const kn_surface *surface, const kn_pair *sorted, uint32_t from,
                          uint32_t to)
{
    uint32_t low = surface->starts[to], high = surface->starts[to + 1];
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (sorted[middle].second < from)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* `point` itself unless the edge has just two triangles. */
static uint32_t across(const kn_surface *surface, const kn_pair *sorted, uint32_t point,
                       kn_pair edge)
{
    const uint32_t ends[2] = {edge.first, edge.second};
    uint32_t found = point, triangles = 0;
    for (size_t side = 0; side < 2; side++) {
        const uint32_t from = ends[side], to = ends[1 - side];
        for (uint32_t i = find_edge(surface, sorted, from, to);
             i < surface->starts[to + 1] && sorted[i].second == from; i++) {
            if (++triangles > 2) return point;
            if (sorted[i].first != point) found = sorted[i].first;
        }
    }
    return found;
}

/* Writes at most three for each of its triangles. */
static uint32_t list_links(const kn_surface *surface, const kn_pair *sorted, uint32_t point,
                           uint32_t *others)
{
    size_t count = kn_list_neighbours(surface, point, others);
    for (uint32_t i = surface->starts[point]; i < surface->starts[point + 1]; i++) {
        const uint32_t other = across(surface, sorted, point, surface->corners[i]);
        if (surface->seen[other] != point + 1) others[count++] = other | KN_BEND_LINK;
        surface->seen[other] = point + 1;
    }
    return (uint32_t)count;
}

static kn_status place_particles(kn_context *kn, const kn_surface *surface,
                                 const kn_constraints *cloth)
{
    for (uint32_t i = 0; i < cloth->count; i++) {
        kn_cloth_particle *particle = &cloth->particles[i];
        particle->max_distance = INFINITY;
        particle->vertex = surface->vertex_of[i];
        particle->corners =
            triangles_at(surface, i) ? surface->corners[surface->starts[i]] : (kn_pair){i, i};
        memcpy(particle->rest, &surface->mesh.positions[3 * (size_t)particle->vertex], KN_XYZ);
        memcpy(cloth->positions[i], particle->rest, KN_XYZ);
        if (!isfinite((double)particle->rest[0] + particle->rest[1] + particle->rest[2]))
            return kn_fail(kn, KN_ERROR_USAGE, "kn_create_cloth: position %u is not finite",
                           particle->vertex);
    }
    return KN_OK;
}

/* The kernel takes links in fours. A spare one leads to its own particle, and so does nothing. */
static uint32_t whole_fours(uint32_t count)
{
    return (count + 3) / 4 * 4;
}

/* `others` gets each particle's list in turn. */
static kn_status lay_out_links(kn_context *kn, const kn_surface *surface, const kn_pair *sorted,
                               kn_constraints *cloth, uint32_t *others)
{
    uint64_t block_start = 0, longest = 0;
    for (uint32_t i = 0; i < cloth->count; i++) {
        if (i % KN_LINK_BLOCK == 0) {
            block_start += longest * KN_LINK_BLOCK;
            longest = 0;
        }
        const uint32_t count = list_links(surface, sorted, i, others);
        cloth->spans[i] = (kn_pair){(uint32_t)block_start + i % KN_LINK_BLOCK, count};
        if (count > longest) longest = whole_fours(count);
        others += count;
    }
    const uint64_t total = block_start + longest * KN_LINK_BLOCK;
    if (total > INT32_MAX)
        return kn_fail(kn, KN_ERROR_RANGE, "kn_create_cloth: the mesh has too many edges");
    cloth->link_count = (size_t)total;
    cloth->links = kn_allocate(kn, cloth->link_count + 1, sizeof *cloth->links);
    return cloth->links ? KN_OK : KN_ERROR_MEMORY;
}

static void fill_links(const kn_constraints *cloth, const uint32_t *others)
{
    for (uint32_t i = 0; i < cloth->count; i++) {
        float load = TETHER_LOAD;
        for (size_t k = 0; k < cloth->spans[i].second; k++, others++) {
            cloth->links[cloth->spans[i].first + k * KN_LINK_BLOCK] =
                (kn_link){*others, kn_rest_distance(cloth, i, *others & ~KN_BEND_LINK)};
            load += LOAD_A_LINK * (*others & KN_BEND_LINK ? KN_BEND_SHARE : 1);
        }
        for (size_t k = cloth->spans[i].second; k < whole_fours(cloth->spans[i].second); k++)
            cloth->links[cloth->spans[i].first + k * KN_LINK_BLOCK].other = i;
        cloth->positions[i][3] = load;
    }
}

kn_status kn_make_constraints(kn_context *kn, const kn_surface *surface, const uint32_t *pins,
                              size_t pin_count, kn_constraints *cloth)
{
    const size_t count = surface->point_count;
    *cloth = (kn_constraints){.count = count,
                              .particles = kn_allocate(kn, count, sizeof *cloth->particles),
                              .positions = kn_allocate(kn, count, sizeof *cloth->positions),
                              .spans = kn_allocate(kn, count, sizeof *cloth->spans),
                              .tethers = kn_allocate(kn, count, 2 * sizeof *cloth->tethers)};
    if (!cloth->particles || !cloth->positions || !cloth->spans || !cloth->tethers)
        return KN_ERROR_MEMORY;
    KN_TRY(place_particles(kn, surface, cloth));

    uint32_t *others = kn_allocate(kn, surface->mesh.index_count, 3 * sizeof *others);
    kn_pair *sorted = kn_allocate(kn, surface->mesh.index_count, sizeof *sorted);
    kn_status status = others && sorted ? sort_corners(kn, surface, sorted) : KN_ERROR_MEMORY;
    if (status == KN_OK) status = lay_out_links(kn, surface, sorted, cloth, others);
    if (status == KN_OK) fill_links(cloth, others);
    kn_free(kn, sorted);
    kn_free(kn, others);
    KN_TRY(status);
    for (size_t i = 0; i < pin_count; i++) cloth->positions[surface->point_of[pins[i]]][3] = 0;
    return kn_find_tethers(kn, cloth);
}

void kn_free_constraints(kn_context *kn, kn_constraints *cloth)
{
    kn_free(kn, cloth->particles);
    kn_free(kn, cloth->positions);
    kn_free(kn, cloth->spans);
    kn_free(kn, cloth->links);
    kn_free(kn, cloth->tethers);
}
