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

static kn_status check_bounds(kn_context *kn, kn_view *positions, size_t instances)
{
    if (!instances || !positions->count || positions->count % instances)
        return kn_fail(kn, KN_ERROR_USAGE, "kn_find_bounds: %zu positions are not %zu instances",
                       positions->count, instances);
    return kn_check_instances(kn, positions, positions->count / instances,
                              "kn_find_bounds: positions");
}

kn_ticket kn_find_bounds(kn_context *kn, kn_view positions, size_t instances, kn_bounds *bounds)
{
    kn_call call = kn_start_call(kn, "kn_find_bounds");
    if (call.status || check_bounds(kn, &positions, instances) || !instances) return (kn_ticket){0};
    const size_t count = positions.count / instances, groups = groups_for(count);
    const size_t size = instances * sizeof *bounds;
    const kn_bounds empty = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    const kn_buffer boxes = kn_scratch(&call, "query answers", size);
    if (!call.status) call.status = kn_fill(kn, boxes, 0, size, &empty, sizeof empty);
    kn_choose_kernel(&call, "deform/queries", "find_bounds");
    kn_pass_view(&call, "positions", positions);
    kn_pass_uint(&call, "count", count);
    kn_pass_uint(&call, "groups", groups);
    kn_pass_buffer(&call, "bounds", boxes);
    if (kn_launch_items(&call, instances * groups * GROUP)) return (kn_ticket){0};
    return kn_read_async(kn, boxes, 0, size, bounds);
}

typedef struct ray_query {
    const kn_topology_record *mesh;
    kn_view positions;
    float origin[4], direction[4];
    kn_buffer scratch; /* a key for each group; the hit is then written over them */
} ray_query;

static void choose_with_ray(kn_call *call, const char *kernel, const ray_query *ray)
{
    const kn_pair counts = {(uint32_t)ray->mesh->vertex_count,
                            (uint32_t)(ray->mesh->index_count / 3)};
    kn_choose_kernel(call, "deform/queries", kernel);
    kn_pass_buffer(call, "indices", ray->mesh->indices);
    kn_pass_bytes(call, "counts", &counts, sizeof counts);
    kn_pass_view(call, "positions", ray->positions);
    kn_pass_bytes(call, "origin", ray->origin, sizeof ray->origin);
    kn_pass_bytes(call, "direction", ray->direction, sizeof ray->direction);
    kn_pass_buffer(call, "keys", ray->scratch);
}

static kn_status record_pick(kn_call *call, ray_query *ray)
{
    const size_t count = ray->mesh->vertex_count;
    KN_TRY(kn_check_instances(call->kn, &ray->positions, count, "kn_pick: positions"));
    const uint64_t total = (uint64_t)(ray->positions.count / count) * (ray->mesh->index_count / 3);
    if (total > INT32_MAX)
        return kn_fail(call->kn, KN_ERROR_RANGE, "kn_pick: at most %d triangles", INT32_MAX);
    const size_t groups = groups_for((size_t)total);
    ray->scratch = kn_scratch(call, "query answers", MOST_GROUPS * sizeof(uint64_t));

    choose_with_ray(call, "cast_ray", ray);
    kn_pass_uint(call, "total", (size_t)total);
    kn_launch_items(call, groups * GROUP);
    choose_with_ray(call, "describe_hit", ray);
    kn_pass_uint(call, "key_count", groups);
    kn_pass_buffer(call, "answer", ray->scratch);
    return kn_launch_items(call, 1);
}

kn_ticket kn_pick(kn_context *kn, kn_topology topology, kn_view positions, const float origin[3],
                  const float direction[3], kn_hit *hit)
{
    kn_call call = kn_start_call(kn, "kn_pick");
    kn_expect(&call, origin && direction, "the ray's origin or direction is NULL");
    ray_query ray = {.mesh = kn_get_topology(&call, topology), .positions = positions};
    if (!ray.mesh || !origin || !direction) return (kn_ticket){0};
    memcpy(ray.origin, origin, KN_XYZ);
    memcpy(ray.direction, direction, KN_XYZ);
    if (record_pick(&call, &ray) != KN_OK) return (kn_ticket){0};
    return kn_read_async(kn, ray.scratch, 0, sizeof *hit, hit);
}
