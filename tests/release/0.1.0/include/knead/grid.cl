/* Walks the grid that kn_build_grid made. This meets every point within one cell_size of p, and
 * some beyond it, each once:
 *
 *     kn_grid_walk walk = kn_grid_near(grid, starts, p);
 *     for (uint slot; kn_grid_next(&walk, &slot);) {
 *         const uint other = order[slot];
 *     }
 *
 * It is several times faster if the points are first gathered into that order, so that `slot`
 * indexes them directly. */
#ifndef KNEAD_GRID_CL
#define KNEAD_GRID_CL

/* The host's kn_grid: pass it with kn_set_bytes. */
typedef struct kn_grid {
    float origin[3];
    float cell_size;
    uint cells[3];
} kn_grid;

typedef struct kn_grid_walk {
    global const uint *starts;
    uint slot, end;
    uint row_cells, layer_cells;
    uint3 low, high;
    uint y, z;
} kn_grid_walk;

/* A point outside the grid belongs to the nearest cell, and a NaN to the first. */
static inline uint3 kn_grid_cell(kn_grid grid, float3 p)
{
    const float3 origin = (float3)(grid.origin[0], grid.origin[1], grid.origin[2]);
    const uint3 last = (uint3)(grid.cells[0], grid.cells[1], grid.cells[2]) - 1;
    const float3 place = fmin(fmax((p - origin) / grid.cell_size, 0.0f), 0x1p31f);
    return min(convert_uint3(place), last);
}

/* The cell's points have the slots from starts[index] up to starts[index + 1]. */
static inline uint kn_grid_index(kn_grid grid, uint3 cell)
{
    return (cell.z * grid.cells[1] + cell.y) * grid.cells[0] + cell.x;
}

static inline kn_grid_walk kn_grid_near(kn_grid grid, global const uint *starts, float3 p)
{
    kn_grid_walk walk;
    walk.starts = starts;
    walk.slot = walk.end = 0;
    walk.row_cells = grid.cells[0];
    walk.layer_cells = grid.cells[0] * grid.cells[1];
    walk.low = kn_grid_cell(grid, p - grid.cell_size);
    walk.high = kn_grid_cell(grid, p + grid.cell_size);
    walk.y = walk.low.y;
    walk.z = walk.low.z;
    return walk;
}

/* False after the last. */
static inline bool kn_grid_next(kn_grid_walk *walk, uint *slot)
{
    /* Cells that follow each other in x make one run of slots. */
    while (walk->slot == walk->end) {
        if (walk->z > walk->high.z) return false;
        const uint row = walk->z * walk->layer_cells + walk->y * walk->row_cells;
        walk->slot = walk->starts[row + walk->low.x];
        walk->end = walk->starts[row + walk->high.x + 1];
        if (walk->y++ == walk->high.y) {
            walk->y = walk->low.y;
            walk->z++;
        }
    }
    *slot = walk->slot++;
    return true;
}

#endif
