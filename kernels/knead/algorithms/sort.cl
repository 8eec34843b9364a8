/* One pass of a radix sort: each group counts the digits in its chunk, the host scans the counts
 * (digit by digit, then group by group), and each group moves its keys to those places. */
#include <knead/algorithms/digits.cl>

#if GROUP == 1
#define COUNT(counter) (*(counter))++
#else
#define COUNT atomic_inc
#endif

kernel WHOLE_GROUP void count_digits(global const uint *keys, ulong2 keys_at, uint count,
                                     global const uint *limit, ulong2 limit_at, uint4 order,
                                     global uint *counts)
{
    local uint seen[DIGITS];
    const uint item = get_local_id(0);
    const uint2 chunk = group_chunk(LIVE(count, limit));
    for (uint digit = item; digit < DIGITS; digit += GROUP) seen[digit] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = chunk.x + item; i < chunk.y; i += GROUP)
        COUNT(&seen[digit_of(AT(keys, i), order)]);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint digit = item; digit < DIGITS; digit += GROUP)
        counts[digit * get_num_groups(0) + get_group_id(0)] = seen[digit];
}

enum { WORDS = (GROUP + 31) / 32 };

/* The place of this work item's key, for a group that takes one key each in order. `holders` has a
 * bit for each digit and work item, and is clear between calls. */
static inline uint take_place(uint digit, bool has_key, local uint *next, local uint *holders)
{
#if GROUP == 1
    return next[digit]++;
#else
    const uint item = get_local_id(0), word = item / 32, bit = 1u << item % 32;
    if (has_key) atomic_or(&holders[word * DIGITS + digit], bit);
    barrier(CLK_LOCAL_MEM_FENCE);
    uint rank = 0, equals = 0;
    for (uint i = 0; i < WORDS; i++) {
        const uint bits = holders[i * DIGITS + digit];
        if (i == word) rank = equals + popcount(bits & (bit - 1));
        equals += popcount(bits);
    }
    const uint place = next[digit] + rank;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (has_key && rank == 0) {
        next[digit] = place + equals;
        for (uint i = 0; i < WORDS; i++) holders[i * DIGITS + digit] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return place;
#endif
}

kernel WHOLE_GROUP void move_keys(global const uint *keys, ulong2 keys_at,
                                  global const uint *values, ulong2 values_at,
                                  global uint *new_keys, ulong2 new_keys_at,
                                  global uint *new_values, ulong2 new_values_at, uint value_source,
                                  uint count, global const uint *limit, ulong2 limit_at,
                                  uint4 order, global const uint *places)
{
    local uint next[DIGITS], holders[WORDS * DIGITS];
    const uint item = get_local_id(0);
    const uint2 chunk = group_chunk(LIVE(count, limit));
    for (uint digit = item; digit < DIGITS; digit += GROUP)
        next[digit] = places[digit * get_num_groups(0) + get_group_id(0)];
    for (uint i = item; i < WORDS * DIGITS; i += GROUP) holders[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint tile = chunk.x; tile < chunk.y; tile += GROUP) {
        const uint i = tile + item;
        const bool has_key = GROUP == 1 || i < chunk.y;
        const uint key = has_key ? AT(keys, i) : 0;
        const uint value = has_key && value_source == STORED_VALUES ? AT(values, i) : i;
        const uint place = take_place(digit_of(key, order), has_key, next, holders);
        if (has_key) AT(new_keys, place) = key;
        if (has_key && value_source != NO_VALUES) AT(new_values, place) = value;
    }
}
