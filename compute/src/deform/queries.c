/* Bounds and picking: answers that come back without a wait. */
#include "mesh.h"

#include <math.h>

enum {
    GROUP = 64, /* as in queries.cl */
    ITEMS_A_LANE = 16,
    MOST_GROUPS = 2048
};

static size_t groups_for(size_t count)
{
    const size_t groups = count / (GROUP * ITEMS_A_LANE) + 1;
    return groups < MOST_GROUPS ? groups : MOST_GROUPS;
}

static kn_status record_bounds(kn_context *kn, kn_view positions, size_t instances,
                               kn_buffer *boxes)
{
    if (!instances || !positions.count || positions.count % instances)
        return kn_fail(kn, KN_ERROR_USAGE, "kn_find_bounds: %zu positions are not %zu instances",
                       positions.count, instances);
    const size_t count = positions.count / instances, groups = groups_for(count);
    const kn_bounds empty = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    KN_CHECK(kn_check_instances(kn, &positions, count, "kn_find_bounds: positions"));
    KN_CHECK(kn_borrow_deform_scratch(kn, instances * sizeof empty, boxes));
    KN_CHECK(kn_fill(kn, *boxes, 0, instances * sizeof empty, &empty, sizeof empty));

    kn_call call = kn_call_deform_kernel(kn, KN_RUN_BOUNDS);
    KN_CALL_WITH_VIEW(&call, "positions", positions);
    kn_call_with_count(&call, "count", count);
    kn_call_with_count(&call, "groups", groups);
    kn_call_with_buffer(&call, "bounds", *boxes);
    return kn_call_over(&call, instances * groups * GROUP);
}

kn_ticket kn_find_bounds(kn_context *kn, kn_view positions, size_t instances, kn_bounds *bounds)
{
    kn_buffer boxes = {0};
    if (!kn || record_bounds(kn, positions, instances, &boxes) != KN_OK) return (kn_ticket){0};
    return kn_read_async(kn, boxes, 0, instances * sizeof *bounds, bounds);
}

typedef struct ray_query {
    const kn_topology_record *mesh;
    kn_view positions;
    float origin[4], direction[4];
    kn_buffer scratch; /* a key for each group; the hit is then written over them */
} ray_query;

static kn_call call_with_ray(kn_context *kn, kn_deform_kernel kernel, const ray_query *ray)
{
    const kn_pair counts = {(uint32_t)ray->mesh->vertex_count,
                            (uint32_t)(ray->mesh->index_count / 3)};
    kn_call call = kn_call_deform_kernel(kn, kernel);
    kn_call_with_buffer(&call, "indices", ray->mesh->indices);
    kn_call_with_bytes(&call, "counts", &counts, sizeof counts);
    KN_CALL_WITH_VIEW(&call, "positions", ray->positions);
    kn_call_with_bytes(&call, "origin", ray->origin, sizeof ray->origin);
    kn_call_with_bytes(&call, "direction", ray->direction, sizeof ray->direction);
    kn_call_with_buffer(&call, "keys", ray->scratch);
    return call;
}

static kn_status record_pick(kn_context *kn, ray_query *ray)
{
    const size_t count = ray->mesh->vertex_count;
    KN_CHECK(kn_check_instances(kn, &ray->positions, count, "kn_pick: positions"));
    const uint64_t total = (uint64_t)(ray->positions.count / count) * (ray->mesh->index_count / 3);
    if (total > INT32_MAX)
        return kn_fail(kn, KN_ERROR_RANGE, "kn_pick: at most %d triangles", INT32_MAX);
    const size_t groups = groups_for((size_t)total);
    KN_CHECK(kn_borrow_deform_scratch(kn, MOST_GROUPS * sizeof(uint64_t), &ray->scratch));

    kn_call call = call_with_ray(kn, KN_RUN_RAY, ray);
    kn_call_with_count(&call, "total", (size_t)total);
    KN_CHECK(kn_call_over(&call, groups * GROUP));
    call = call_with_ray(kn, KN_RUN_HIT, ray);
    kn_call_with_count(&call, "key_count", groups);
    kn_call_with_buffer(&call, "answer", ray->scratch);
    return kn_call_over(&call, 1);
}

kn_ticket kn_pick(kn_context *kn, kn_topology topology, kn_view positions, const float origin[3],
                  const float direction[3], kn_hit *hit)
{
    if (!kn || !origin || !direction) {
        kn_fail(kn, KN_ERROR_USAGE, "kn_pick: the ray's origin or direction is NULL");
        return (kn_ticket){0};
    }
    ray_query ray = {.mesh = kn_find_topology(kn, topology),
                     .positions = positions,
                     .origin = {origin[0], origin[1], origin[2]},
                     .direction = {direction[0], direction[1], direction[2]}};
    if (!ray.mesh || record_pick(kn, &ray) != KN_OK) return (kn_ticket){0};
    return kn_read_async(kn, ray.scratch, 0, sizeof *hit, hit);
}
