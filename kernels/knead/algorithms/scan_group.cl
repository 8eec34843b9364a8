/* A scan within one group, of SUMMED: a vector of four numbers, each of which is summed apart. */
#ifndef KNEAD_ALGORITHMS_SCAN_GROUP_CL
#define KNEAD_ALGORITHMS_SCAN_GROUP_CL

#include <knead/algorithms/subgroups.cl>

/* The sum of the values of the work items before this one, by own_item; `total` gets that of all.
 * `shared` has room for GROUP + GROUP / 16. */
static inline SUMMED scan_group(SUMMED value, SUMMED *total, local SUMMED *shared)
{
#if GROUP == 1
    *total = value;
    return 0;
#elif defined HAS_SUBGROUPS
    SUMMED before =
        (SUMMED)(sub_group_scan_exclusive_add(value.x), sub_group_scan_exclusive_add(value.y),
                 sub_group_scan_exclusive_add(value.z), sub_group_scan_exclusive_add(value.w));
    const uint own = get_sub_group_id();
    if (get_sub_group_local_id() == get_sub_group_size() - 1) shared[own] = before + value;
    barrier(CLK_LOCAL_MEM_FENCE);
    SUMMED sum = 0;
    for (uint i = 0; i < get_num_sub_groups(); i++) {
        if (i == own) before += sum;
        sum += shared[i];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    *total = sum;
    return before;
#else
    enum { WIDTH = 16, ROWS = GROUP / WIDTH };
    const uint item = get_local_id(0), row = item / WIDTH;
    /* A cell of padding puts each row in other banks; it holds the row's sum. */
    shared[item + row] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < ROWS) {
        SUMMED sum = 0;
        local SUMMED *cells = shared + item * (WIDTH + 1);
        for (uint i = 0; i < WIDTH; i++) {
            const SUMMED cell = cells[i];
            cells[i] = sum;
            sum += cell;
        }
        cells[WIDTH] = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    SUMMED before = shared[item + row], sum = 0;
    for (uint i = 0; i < ROWS; i++) {
        if (i == row) before += sum;
        sum += shared[i * (WIDTH + 1) + WIDTH];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    *total = sum;
    return before;
#endif
}

#endif
