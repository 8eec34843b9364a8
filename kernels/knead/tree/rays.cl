/* The host's batches of rays. */
#include <knead/tree.cl>

/* The host's kn_tree_hit. */
typedef struct packed_hit {
    uint found, id, triangle;
    float distance, weights[3], point[3], normal[3];
} packed_hit;

/* A kn_ray is two rows: its origin and reach, and its direction and mask. */
kernel void cast_rays(global const kn_tree *tree, global const uint4 *rays, ulong2 rays_at,
                      global packed_hit *hits)
{
    const size_t i = get_global_id(0);
    global const uint4 *ray = rays + rays_at.x / 4 + 2 * i;
    const float4 start = as_float4(ray[0]);
    const kn_tree_hit hit = kn_cast_ray(tree, start.xyz, as_float4(ray[1]).xyz,
                                        start.w == 0 ? INFINITY : start.w, ray[1].w);
    global packed_hit *out = hits + i;
    out->found = hit.found;
    out->id = hit.id;
    out->triangle = hit.triangle;
    out->distance = hit.distance;
    vstore3(hit.weights, 0, out->weights);
    vstore3(hit.point, 0, out->point);
    vstore3(hit.normal, 0, out->normal);
}
