#include <knead/algorithms/common.cl>
#include <knead/grid.cl>

kernel void find_cells(global const float *positions, ulong2 positions_at, kn_grid grid,
                       global uint *bins)
{
    const uint i = get_global_id(0);
    global const float *p = &AT(positions, i);
    bins[i] = kn_grid_index(grid, kn_grid_cell(grid, (float3)(p[0], p[1], p[2])));
}

/* One work item a bin, and one more. A search takes no longer where many bins are empty. */
kernel void find_starts(global const uint *sorted_bins, uint count, global const uint *limit,
                        ulong2 limit_at, global uint *starts)
{
    const uint bin = get_global_id(0);
    uint low = 0, high = LIVE(count, limit);
    while (low < high) {
        const uint middle = (low + high) / 2;
        if (sorted_bins[middle] < bin)
            low = middle + 1;
        else
            high = middle;
    }
    starts[bin] = low;
}
