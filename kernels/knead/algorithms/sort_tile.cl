/* How a group sorts a tile of keys in local memory, so that it can write each digit's as one run.
 * Each team of 32 work items ranks a stretch of the tile, with counters of its own.
 * TEAM_BARRIER() orders at least one team's accesses to local memory. */
#ifndef KNEAD_ALGORITHMS_SORT_TILE_CL
#define KNEAD_ALGORITHMS_SORT_TILE_CL

#include <knead/algorithms/digits.cl>

enum { TEAMS = GROUP / 32, TILE = GROUP * ITEMS, COUNTERS = 2 * TEAMS * DIGITS };

/* A group's local memory holds first the counters, then the sorted keys, then their values. */
enum { TILE_WORDS = TILE > COUNTERS ? TILE : COUNTERS };

/* A work item's part of a tile. */
typedef struct tile_part {
    uint item;
    uint start, size; /* of the tile, among all the keys */
    uint held[ITEMS]; /* its keys, and later their values */
    uint slots[ITEMS];
} tile_part;

static inline uint first_in_tile(const tile_part *part)
{
    return part->item / 32 * 32 * ITEMS + part->item % 32;
}

/* With no branch between them, all the loads of a whole tile are in flight at once. */
static inline void load_part(tile_part *part, global const uint *from, ulong2 from_at, uint padding)
{
    const uint first = first_in_tile(part);
    if (part->size == TILE && from_at.y == 1) {
#pragma unroll
        for (uint i = 0; i < ITEMS; i++)
            part->held[i] = (from + from_at.x + part->start + first)[i * 32];
    } else {
#pragma unroll
        for (uint i = 0; i < ITEMS; i++)
            part->held[i] =
                first + i * 32 < part->size ? AT(from, part->start + first + i * 32) : padding;
    }
}

/* How many keys with this digit the team has met before this one. `holders` gathers a bit for each
 * work item that has the digit. On NVIDIA that is faster than eight ballots, and far faster than
 * match. Bits are set and cleared by XOR, so the next key need not wait for the clearing. */
static inline uint rank_in_team(uint digit, uint lane, local uint *seen)
{
    local uint *holders = seen + TEAMS * DIGITS;
    atomic_xor(&holders[digit], 1u << lane);
    TEAM_BARRIER();
    const uint equals = holders[digit];
    const uint place = seen[digit] + popcount(equals & ((1u << lane) - 1));
    TEAM_BARRIER();
    if (equals >> lane == 1) {
        seen[digit] = place + 1;
        atomic_xor(&holders[digit], equals);
    }
    return place;
}

/* A short tile is filled up with keys that sort last. */
static inline void rank_keys(tile_part *part, global const uint *keys, ulong2 keys_at, uint4 order,
                             local uint *shared)
{
    const uint lane = part->item % 32;
    local uint *seen = shared + part->item / 32 * DIGITS;
    load_part(part, keys, keys_at, flip_negative(~order.y, order));
#pragma unroll
    for (uint i = 0; i < DIGITS; i += 32) seen[i + lane] = seen[i + lane + TEAMS * DIGITS] = 0;
    TEAM_BARRIER();
#pragma unroll
    for (uint i = 0; i < ITEMS; i++)
        part->slots[i] = rank_in_team(digit_of(part->held[i], order), lane, seen);
    barrier(CLK_LOCAL_MEM_FENCE);
}

static inline uint length_of_run(uint digit, local const uint *shared)
{
    uint length = 0;
#pragma unroll
    for (uint team = 0; team < TEAMS; team++) length += shared[team * DIGITS + digit];
    return length;
}

/* Turns each team's count of the digit into the slot of its first such key. */
static inline void start_run(uint digit, uint slot, local uint *shared)
{
#pragma unroll
    for (uint team = 0; team < TEAMS; team++) {
        const uint met = shared[team * DIGITS + digit];
        shared[team * DIGITS + digit] = slot;
        slot += met;
    }
}

/* Once every run is started, this puts the keys in their slots and takes up the values. */
static inline void order_keys(tile_part *part, global const uint *values, ulong2 values_at,
                              uint value_source, uint4 order, local uint *shared)
{
    local const uint *seen = shared + part->item / 32 * DIGITS;
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (uint i = 0; i < ITEMS; i++) part->slots[i] += seen[digit_of(part->held[i], order)];
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (uint i = 0; i < ITEMS; i++) shared[part->slots[i]] = part->held[i];
    if (value_source == STORED_VALUES) {
        load_part(part, values, values_at, 0);
    } else {
#pragma unroll
        for (uint i = 0; i < ITEMS; i++) part->held[i] = part->start + first_in_tile(part) + i * 32;
    }
}

/* A key's new place is its slot, plus its digit's shift. */
static inline void store_tile(const tile_part *part, global uint *new_keys, ulong2 new_keys_at,
                              global uint *new_values, ulong2 new_values_at, uint4 order,
                              local const uint *shifts, local uint *shared)
{
    uint places[ITEMS];
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (uint i = 0; i < ITEMS; i++) {
        const uint slot = i * GROUP + part->item, key = shared[slot];
        places[i] = shifts[digit_of(key, order)] + slot;
        if (slot < part->size) AT(new_keys, places[i]) = key;
    }
    /* With a test in each step instead, NVIDIA's sort takes 40% longer. */
    if (!PRESENT(new_values)) return;
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (uint i = 0; i < ITEMS; i++) shared[part->slots[i]] = part->held[i];
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (uint i = 0; i < ITEMS; i++) {
        const uint slot = i * GROUP + part->item;
        if (slot < part->size) AT(new_values, places[i]) = shared[slot];
    }
}

#endif
