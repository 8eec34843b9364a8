#include <knead/algorithms/common.cl>
#include <knead/neighbours.cl>

/* Puts what kn_build_grid made into one buffer, with the points' places in their cells' order. */
kernel void pack_grid(kn_grid cells, float radius, uint capacity, global const float *positions,
                      ulong2 positions_at, global const uint *order, global const uint *starts,
                      global kn_point_grid *grid)
{
    const uint i = get_global_id(0), last = cells.cells[0] * cells.cells[1] * cells.cells[2];
    global uint4 *points = (global uint4 *)(grid + 1);
    if (i < starts[last])
        points[i] = (uint4)(as_uint3(vload3(0, &AT(positions, order[i]))), order[i]);
    if (i <= last) ((global uint *)(points + capacity))[i] = starts[i];
    if (i > 0) return;
    grid->cells = cells;
    grid->radius = radius;
    grid->capacity = capacity;
}
