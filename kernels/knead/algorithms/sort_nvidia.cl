/* A radix sort that reads the keys once for all its counts and once a pass, after Adinets and
 * Merrill's Onesweep. A group sorts its tile in local memory, and learns where each digit's run
 * goes from what the tiles before it have posted. It relies on groups starting in order, as
 * NVIDIA's do. */
#include <knead/algorithms/digits.cl>
#include <knead/algorithms/warp.cl>

enum { WARPS = GROUP / 32, TILE = GROUP * ITEMS, MOST_PASSES = 4, LOOK = 2 };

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
    const uint2 chunk = group_chunk(LIVE(count, limit));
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

/* How many keys with this digit the warp has met before this lane's. `holders` gathers a bit for
 * each lane that has the digit, which is faster than eight ballots, and far faster than match. */
static inline uint rank_in_warp(uint digit, local uint *seen)
{
    const uint lane = get_local_id(0) % 32;
    local uint *holders = seen + WARPS * DIGITS;
    atomic_or(&holders[digit], 1u << lane);
    warp_barrier();
    const uint equals = holders[digit];
    const uint place = seen[digit] + popcount(equals & ((1u << lane) - 1));
    warp_barrier();
    if (equals >> lane == 1) {
        seen[digit] = place + 1;
        holders[digit] = 0;
    }
    warp_barrier();
    return place;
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

enum { COUNTERS = 2 * WARPS * DIGITS };

/* The first tile takes this pass's counts, and leaves zeros for the next sort. */
kernel WHOLE_GROUP void move_keys(global const uint *keys, ulong2 keys_at,
                                  global const uint *values, ulong2 values_at,
                                  global uint *new_keys, ulong2 new_keys_at,
                                  global uint *new_values, ulong2 new_values_at, uint value_source,
                                  uint count, global const uint *limit, ulong2 limit_at,
                                  uint4 order, global uint *counts, global uint *board, uint pass)
{
    /* First each warp's digit counters, then the sorted keys, then their values. */
    local uint shared[TILE > COUNTERS ? TILE : COUNTERS];
    local uint shifts[DIGITS], warp_sums[2][WARPS];
    count = LIVE(count, limit);
    const uint tile = get_group_id(0), start = tile * TILE;
    if (start >= count) return;
    const uint item = get_local_id(0), lane = item % 32;
    const uint first = start + item / 32 * 32 * ITEMS + lane;
    local uint *seen = shared + item / 32 * DIGITS;

    /* The last tile is filled up with keys that sort last. */
    const uint padding = flip_negative(~order.y, order);
    const bool plain = start + TILE <= count && keys_at.y == 1 && values_at.y <= 1;
    uint held[ITEMS], slots[ITEMS];
    if (plain) {
#pragma unroll
        for (uint i = 0; i < ITEMS; i++) held[i] = (keys + keys_at.x + first)[i * 32];
    } else {
#pragma unroll
        for (uint i = 0; i < ITEMS; i++)
            held[i] = first + i * 32 < count ? AT(keys, first + i * 32) : padding;
    }
#pragma unroll
    for (uint i = lane; i < DIGITS; i += 32) seen[i] = seen[i + WARPS * DIGITS] = 0;
    warp_barrier();
#pragma unroll
    for (uint i = 0; i < ITEMS; i++) slots[i] = rank_in_warp(digit_of(held[i], order), seen);
    barrier(CLK_LOCAL_MEM_FENCE);

    /* Here a work item looks after the digit of its own number. */
    const bool has_digit = item < DIGITS;
    volatile global uint *column = board + (size_t)pass * get_num_groups(0) * DIGITS + item;
    uint run = 0, place = 0;
    if (has_digit) {
#pragma unroll
        for (uint warp = 0; warp < WARPS; warp++) run += shared[warp * DIGITS + item];
        if (tile) column[tile * DIGITS] = OWN_COUNT | run;
    }
    if (!tile) {
        place = scan_digits(has_digit ? atomic_xchg(&counts[pass * DIGITS + item], 0) : 0,
                            warp_sums[0]);
        if (has_digit) column[0] = RUNNING_TOTAL | (place + run);
    }
    const uint run_start = scan_digits(run, warp_sums[1]);
    if (has_digit) {
        uint slot = run_start;
#pragma unroll
        for (uint warp = 0; warp < WARPS; warp++) {
            const uint met = shared[warp * DIGITS + item];
            shared[warp * DIGITS + item] = slot;
            slot += met;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (uint i = 0; i < ITEMS; i++) slots[i] += seen[digit_of(held[i], order)];
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (uint i = 0; i < ITEMS; i++) shared[slots[i]] = held[i];

    if (plain && value_source == STORED_VALUES) {
#pragma unroll
        for (uint i = 0; i < ITEMS; i++) held[i] = (values + values_at.x + first)[i * 32];
    } else {
#pragma unroll
        for (uint i = 0; i < ITEMS; i++) {
            const uint index = first + i * 32;
            held[i] = value_source == STORED_VALUES && index < count ? AT(values, index) : index;
        }
    }
    if (has_digit) {
        if (tile) {
            place = look_back(column);
            column[tile * DIGITS] = RUNNING_TOTAL | (place + run);
        }
        shifts[item] = place - run_start;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    uint places[ITEMS];
#pragma unroll
    for (uint i = 0; i < ITEMS; i++) {
        const uint slot = i * GROUP + item, key = shared[slot];
        places[i] = shifts[digit_of(key, order)] + slot;
        if (slot < count - start) AT(new_keys, places[i]) = key;
    }
    if (value_source == NO_VALUES) return;
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (uint i = 0; i < ITEMS; i++) shared[slots[i]] = held[i];
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (uint i = 0; i < ITEMS; i++)
        if (i * GROUP + item < count - start) AT(new_values, places[i]) = shared[i * GROUP + item];
}
