/* Lloyd's iteration. The host sorts the points by cluster between the first two kernels, so the
 * sums need no atomics and repeat exactly. It defines DIMENSIONS and CLUSTERS. */
#include <knead/algorithms/common.cl>

/* `bins` gets the label too, but CLUSTERS for a point that has none. */
kernel void label_points(global const float *points, ulong2 points_at, global const float *centers,
                         ulong2 centers_at, global uint *labels, ulong2 labels_at,
                         global uint *bins, global uint *changed, ulong2 changed_at)
{
    const uint i = get_global_id(0);
    global const float *stored = &AT(points, i);
#if DIMENSIONS <= 32
    float point[DIMENSIONS];
    for (uint d = 0; d < DIMENSIONS; d++) point[d] = stored[d];
#else
    global const float *point = stored;
#endif
    bool finite = true;
    for (uint d = 0; d < DIMENSIONS; d++) finite &= isfinite(point[d]);

    uint nearest = 0;
    float least = INFINITY;
    for (uint cluster = 0; cluster < CLUSTERS; cluster++) {
        global const float *center = &AT(centers, cluster);
        float squared = 0;
        for (uint d = 0; d < DIMENSIONS; d++)
            squared += (point[d] - center[d]) * (point[d] - center[d]);
        nearest = squared < least ? cluster : nearest;
        least = squared < least ? squared : least;
    }
    const uint label = finite ? nearest : UINT_MAX;
    if (PRESENT(changed) && AT(labels, i) != label) atomic_inc(&AT(changed, 0));
    AT(labels, i) = label;
    bins[i] = finite ? nearest : CLUSTERS;
}

/* One work item for each cluster, slice of its members, and dimension. It sums their offsets from
 * the first member, which keeps the digits of a cluster that is far from the origin. */
kernel void sum_slices(global const float *points, ulong2 points_at, global const uint *order,
                       global const uint *starts, uint slices, global float *sums)
{
    const size_t id = get_global_id(0);
    const uint d = id % DIMENSIONS, slice = id / DIMENSIONS % slices;
    const uint cluster = id / DIMENSIONS / slices;
    const uint first = starts[cluster], end = starts[cluster + 1];
    const uint size = (end - first + slices - 1) / slices;
    const float anchor = first < end ? (&AT(points, order[first]))[d] : 0;
    float sum = 0;
    for (uint slot = first + slice * size; slot < min(first + (slice + 1) * size, end); slot++)
        sum += (&AT(points, order[slot]))[d] - anchor;
    sums[id] = sum;
}

/* One work item for each cluster and dimension. */
kernel void move_centers(global const float *points, ulong2 points_at, global const uint *order,
                         global const uint *starts, uint slices, global const float *sums,
                         global float *centers, ulong2 centers_at)
{
    const uint d = get_global_id(0) % DIMENSIONS, cluster = get_global_id(0) / DIMENSIONS;
    const uint first = starts[cluster], members = starts[cluster + 1] - first;
    if (!members) return;
    float sum = 0;
    for (uint slice = 0; slice < slices; slice++)
        sum += sums[((size_t)cluster * slices + slice) * DIMENSIONS + d];
    (&AT(centers, cluster))[d] = (&AT(points, order[first]))[d] + sum / (float)members;
}
