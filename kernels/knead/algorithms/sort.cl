/* One pass of a radix sort: each group counts the digits in its chunk, the host scans the counts
 * (digit by digit, then group by group), and each group moves its keys to those places. No group
 * waits for another. */
#include <knead/algorithms/digits.cl>

#define MOVE_ARGUMENTS                                                                             \
    global const uint *keys, ulong2 keys_at, global const uint *values, ulong2 values_at,          \
        global uint *new_keys, ulong2 new_keys_at, global uint *new_values, ulong2 new_values_at,  \
        uint value_source, uint count, global const uint *limit, ulong2 limit_at, uint4 order,     \
        global const uint *places

#if GROUP == 1

enum { BATCH = 1, CHUNK_GRAIN = 256 };
#define COUNT(counter) (*(counter))++

kernel WHOLE_GROUP void move_keys(MOVE_ARGUMENTS)
{
    local uint next[DIGITS];
    const uint2 chunk = group_chunk(LIVE(count, limit), CHUNK_GRAIN);
    for (uint digit = 0; digit < DIGITS; digit++)
        next[digit] = places[digit * get_num_groups(0) + get_group_id(0)];
    for (uint i = chunk.x; i < chunk.y; i++) {
        const uint key = AT(keys, i), value = value_source == STORED_VALUES ? AT(values, i) : i;
        const uint place = next[digit_of(key, order)]++;
        AT(new_keys, place) = key;
        if (value_source != NO_VALUES) AT(new_values, place) = value;
    }
}

#else

#define SUMMED uint4
#include <knead/algorithms/scan_group.cl>

/* A team that lies within one subgroup need not wait for the others. */
#ifdef HAS_SUBGROUPS
#define TEAM_BARRIER()                                                                             \
    (get_max_sub_group_size() % 32 ? barrier(CLK_LOCAL_MEM_FENCE)                                  \
                                   : sub_group_barrier(CLK_LOCAL_MEM_FENCE))
#else
#define TEAM_BARRIER() barrier(CLK_LOCAL_MEM_FENCE)
#endif
#define ITEMS 16
#include <knead/algorithms/sort_tile.cl>

enum { BATCH = ITEMS, CHUNK_GRAIN = TILE };
#define COUNT atomic_inc

/* A work item looks after the digit of its own number and, in a group of 64, three more. */
enum { OWN_DIGITS = DIGITS / GROUP };

kernel WHOLE_GROUP void move_keys(MOVE_ARGUMENTS)
{
    local uint shared[TILE_WORDS], shifts[DIGITS];
    local uint4 sums[GROUP + GROUP / 16];
    const uint2 chunk = group_chunk(LIVE(count, limit), CHUNK_GRAIN);
    const uint item = own_item();
    uint next[OWN_DIGITS];
    for (uint i = 0; i < OWN_DIGITS; i++)
        next[i] = places[(i * GROUP + item) * get_num_groups(0) + get_group_id(0)];

    for (uint start = chunk.x; start < chunk.y; start += TILE) {
        tile_part part = {item, start, min(chunk.y - start, (uint)TILE)};
        rank_keys(&part, keys, keys_at, order, shared);
        uint runs[4] = {0, 0, 0, 0};
        for (uint i = 0; i < OWN_DIGITS; i++) runs[i] = length_of_run(i * GROUP + item, shared);
        uint4 all;
        uint4 before = scan_group((uint4)(runs[0], runs[1], runs[2], runs[3]), &all, sums);
        before += (uint4)(0, all.x, all.x + all.y, all.x + all.y + all.z);
        const uint slots[4] = {before.x, before.y, before.z, before.w};
        for (uint i = 0; i < OWN_DIGITS; i++) {
            start_run(i * GROUP + item, slots[i], shared);
            shifts[i * GROUP + item] = next[i] - slots[i];
            next[i] += runs[i];
        }
        order_keys(&part, values, values_at, value_source, order, shared);
        store_tile(&part, new_keys, new_keys_at, new_values, new_values_at, order, shifts, shared);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

#endif

kernel WHOLE_GROUP void count_digits(global const uint *keys, ulong2 keys_at, uint count,
                                     global const uint *limit, ulong2 limit_at, uint4 order,
                                     global uint *counts)
{
    local uint seen[DIGITS];
    const uint item = get_local_id(0);
    const uint2 chunk = group_chunk(LIVE(count, limit), CHUNK_GRAIN);
    for (uint digit = item; digit < DIGITS; digit += GROUP) seen[digit] = 0;
    GROUP_BARRIER(CLK_LOCAL_MEM_FENCE);
    for (uint first = chunk.x + item; first < chunk.y; first += BATCH * GROUP) {
        uint batch[BATCH];
#pragma unroll
        for (uint i = 0; i < BATCH; i++) batch[i] = AT(keys, min(first + i * GROUP, chunk.y - 1));
#pragma unroll
        for (uint i = 0; i < BATCH; i++)
            if (first + i * GROUP < chunk.y) COUNT(&seen[digit_of(batch[i], order)]);
    }
    GROUP_BARRIER(CLK_LOCAL_MEM_FENCE);
    for (uint digit = item; digit < DIGITS; digit += GROUP)
        counts[digit * get_num_groups(0) + get_group_id(0)] = seen[digit];
}
