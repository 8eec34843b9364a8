/* A radix sort that reads the keys once for all its counts and once a pass, after Adinets and
 * Merrill's Onesweep. A group sorts its tile in local memory, and learns where each digit's run
 * goes from what the tiles before it have posted. It relies on groups starting in order, as
 * NVIDIA's do. */
#include <knead/algorithms/warp.cl>
#define TEAM_BARRIER warp_barrier
#include <knead/algorithms/sort_tile.cl>

enum { MOST_PASSES = 4, LOOK = 2 };

/* A post is a count below 2^30 and one of these; 0 is no post yet. */
#define OWN_COUNT 0x40000000u
#define RUNNING_TOTAL 0x80000000u
#define COUNT_BITS 0x3fffffffu

/* Adds every pass's counts to `counts`, and clears the board. Here `order` covers all the bits. */
kernel WHOLE_GROUP void count_digits(global const uint *keys, ulong2 keys_at, uint count,
                                     global const uint *limit, ulong2 limit_at, uint4 order,
                                     global uint *counts, global uint4 *board, uint board_fours)
{
    enum { BATCH = 8 };
    local uint seen[MOST_PASSES * DIGITS];
    const uint item = get_local_id(0);
    const uint2 chunk = group_chunk(LIVE(count, limit), 256);
    for (uint i = item; i < MOST_PASSES * DIGITS; i += GROUP) seen[i] = 0;
    for (uint i = get_global_id(0); i < board_fours; i += get_global_size(0)) board[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint first = chunk.x + item; first < chunk.y; first += BATCH * GROUP) {
        uint batch[BATCH];
#pragma unroll
        for (uint i = 0; i < BATCH; i++) batch[i] = AT(keys, min(first + i * GROUP, chunk.y - 1));
#pragma unroll
        for (uint i = 0; i < BATCH; i++) {
            const uint bits = digit_of(batch[i], order);
#pragma unroll
            for (uint pass = 0; pass < MOST_PASSES; pass++)
                if (first + i * GROUP < chunk.y && order.w >> 8 * pass)
                    atomic_inc(&seen[pass * DIGITS + (bits >> 8 * pass & 255)]);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = item; i < MOST_PASSES * DIGITS; i += GROUP)
        if (seen[i]) atomic_add(&counts[i], seen[i]);
}

/* The sum of `value` over the digits before this work item's. The whole group calls it. */
static inline uint scan_digits(uint value, local uint *warp_sums)
{
    const uint item = get_local_id(0);
    uint sum = warp_inclusive_sum(value);
    if (item % 32 == 31) warp_sums[item / 32] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (uint warp = 0; warp < DIGITS / 32 - 1; warp++)
        if (warp < item / 32) sum += warp_sums[warp];
    return sum - value;
}

/* Where this tile's run of one digit goes. Reading several posts at once hides their latency. */
static inline uint look_back(volatile global const uint *column)
{
    uint sum = 0;
    for (int tile = (int)get_group_id(0) - 1;; tile -= LOOK) {
        uint posts[LOOK];
#pragma unroll
        for (int i = 0; i < LOOK; i++) posts[i] = column[max(tile - i, 0) * DIGITS];
#pragma unroll
        for (int i = 0; i < LOOK; i++) {
            while (!posts[i]) posts[i] = column[(tile - i) * DIGITS];
            sum += posts[i];
            if (posts[i] & RUNNING_TOTAL) return sum & COUNT_BITS;
        }
    }
}

/* The first tile takes this pass's counts, and leaves zeros for the next sort. */
kernel WHOLE_GROUP void move_keys(global const uint *keys, ulong2 keys_at,
                                  global const uint *values, ulong2 values_at,
                                  global uint *new_keys, ulong2 new_keys_at,
                                  global uint *new_values, ulong2 new_values_at, uint value_source,
                                  uint count, global const uint *limit, ulong2 limit_at,
                                  uint4 order, global uint *counts, global uint *board, uint pass)
{
    local uint shared[TILE_WORDS], shifts[DIGITS], warp_sums[2][TEAMS];
    count = LIVE(count, limit);
    const uint tile = get_group_id(0), start = tile * TILE, item = get_local_id(0);
    if (start >= count) return;
    tile_part part = {item, start, min(count - start, (uint)TILE)};
    rank_keys(&part, keys, keys_at, order, shared);

    /* Here a work item looks after the digit of its own number. */
    const bool has_digit = item < DIGITS;
    volatile global uint *column = board + (size_t)pass * get_num_groups(0) * DIGITS + item;
    const uint run = has_digit ? length_of_run(item, shared) : 0;
    if (has_digit && tile) column[tile * DIGITS] = OWN_COUNT | run;
    uint place = 0;
    if (!tile) {
        place = scan_digits(has_digit ? atomic_xchg(&counts[pass * DIGITS + item], 0) : 0,
                            warp_sums[0]);
        if (has_digit) column[0] = RUNNING_TOTAL | (place + run);
    }
    const uint run_start = scan_digits(run, warp_sums[1]);
    if (has_digit) start_run(item, run_start, shared);
    order_keys(&part, values, values_at, value_source, order, shared);
    if (has_digit) {
        if (tile) {
            place = look_back(column);
            column[tile * DIGITS] = RUNNING_TOTAL | (place + run);
        }
        shifts[item] = place - run_start;
    }
    store_tile(&part, new_keys, new_keys_at, new_values, new_values_at, order, shifts, shared);
}
