/* A scan within one group, of any type T. */
#ifndef KNEAD_ALGORITHMS_SCAN_GROUP_CL
#define KNEAD_ALGORITHMS_SCAN_GROUP_CL

/* The sum of the values of the work items before this one; `total` gets that of all. `shared` has
 * room for GROUP + GROUP / 16. */
static inline T scan_group(T value, T *total, local T *shared)
{
#if GROUP == 1
    *total = value;
    return 0;
#else
    enum { ROW = 16, ROWS = GROUP / ROW };
    const uint item = get_local_id(0), row = item / ROW;
    /* A word of padding puts each row in other banks; it holds the row's sum. */
    shared[item + row] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < ROWS) {
        T sum = 0;
        local T *cells = shared + item * (ROW + 1);
        for (uint i = 0; i < ROW; i++) {
            const T cell = cells[i];
            cells[i] = sum;
            sum += cell;
        }
        cells[ROW] = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    T before = shared[item + row], sum = 0;
    for (uint i = 0; i < ROWS; i++) {
        if (i == row) before += sum;
        sum += shared[i * (ROW + 1) + ROW];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    *total = sum;
    return before;
#endif
}

#endif
