#include "common.h"

#include <math.h>

enum { MOST_CELLS = 1 << 30 };

void kn_index_bins(kn_call *call, kn_view bins, size_t bin_count, kn_buffer order, kn_buffer starts,
                   kn_view limit)
{
    kn_sort_desc sort = {bins,
                         {order, .count = bins.count},
                         .indices = true,
                         .bit_count = 1,
                         .limit = {limit.buffer, limit.offset}};
    while ((bin_count - 1) >> sort.bit_count) sort.bit_count++;
    if (!call->status) call->status = kn_sort(call->kn, &sort);

    kn_choose_kernel(call, "algorithms/bins", "find_starts");
    kn_pass_buffer(call, "sorted_bins", bins.buffer);
    kn_pass_uint(call, "count", bins.count);
    kn_pass_view(call, "limit", limit);
    kn_pass_buffer(call, "starts", starts);
    kn_launch_items(call, bin_count + 1);
}

kn_status kn_build_grid_sized(kn_context *kn, const kn_grid_desc *given, size_t desc_size)
{
    kn_grid_desc desc;
    kn_call call = kn_start_algorithm(kn, "kn_build_grid", &desc, sizeof desc, given, desc_size);
    kn_checked_views views = {.call = &call};
    const kn_grid *grid = &desc.grid;
    const double cells = (double)grid->cells[0] * grid->cells[1] * grid->cells[2];
    kn_expect(&call, cells >= 1 && cells <= MOST_CELLS, "a grid has from 1 to 2^30 cells");
    kn_expect(&call,
              grid->cell_size > 0 &&
                  isfinite(grid->cell_size + grid->origin[0] + grid->origin[1] + grid->origin[2]),
              "cell_size must be above 0, and it and the origin finite");
    if (call.status) return call.status;
    const size_t count = desc.positions.count;
    kn_take_view(&views, &desc.positions, 12, "positions");
    kn_take_view(&views, &(kn_view){desc.order, .count = count}, 4, "order");
    kn_take_view(&views, &(kn_view){desc.starts, .count = (size_t)cells + 1}, 4, "starts");
    const kn_view limit = kn_view_at(&views, desc.limit, 4, "limit");
    kn_expect_alone(&views, "order", NULL);
    kn_expect_alone(&views, "starts", NULL);

    const kn_view bins = kn_scratch_words(&call, "bins", count);
    kn_choose_kernel(&call, "algorithms/bins", "find_cells");
    kn_pass_view(&call, "positions", desc.positions);
    kn_pass_bytes(&call, "grid", grid, sizeof *grid);
    kn_pass_buffer(&call, "bins", bins.buffer);
    kn_launch_items(&call, count);
    kn_index_bins(&call, bins, (size_t)cells, desc.order, desc.starts, limit);
    return call.status;
}
