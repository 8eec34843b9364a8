// Each kernel counts its work items, and two points show the counts.
// @object box mesh grid:3  @object cells state 2x3x4  @object shown points 2
// @draw box none  @substeps 2

// @over box triangles
kernel void triangles(global int *tally) // @size 5
{
    atomic_inc(&tally[0]);
}

// @over cells
kernel void cells(global int *tally, global int *cells_depth)
{
    cells_depth[(get_global_id(2) * 3 + get_global_id(1)) * 2 + get_global_id(0)] = 1;
    atomic_add(&tally[1], get_global_id(2));
}

// @over 5x7 @per_frame
kernel void sized(global int *tally, uint count)
{
    atomic_inc(&tally[2]);
    tally[3] = count;
}

// @over 1
kernel void show(global float *shown_position, global const int *tally, uint box_count,
                 uint box_triangle_count)
{
    vstore3((float3)(tally[0], tally[1], tally[2]), 0, shown_position);
    vstore3((float3)(tally[3], box_count, box_triangle_count), 1, shown_position);
}
