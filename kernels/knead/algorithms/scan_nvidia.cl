/* One pass, after Merrill and Garland's decoupled look-back: each group posts its tile's sum, then
 * adds up those before it until it meets one that has posted a running total. It relies on groups
 * starting in order, as NVIDIA's do. Integers only, as the order of the additions varies. */
#include <knead/algorithms/scan_io.cl>
#include <knead/algorithms/warp.cl>

enum { WARPS = GROUP / 32 };

/* A post is a sum in the low word and a stamp in the high one. Each launch has two stamps of its
 * own, `launch` plus one of these, so the board needs no clearing. */
enum { OWN_SUM = 1, RUNNING_TOTAL = 2 };

/* The whole of one warp calls it. */
static inline uint look_back(volatile global ulong *board, uint launch, uint own_sum)
{
    const int tile = get_group_id(0), lane = get_local_id(0);
    if (lane == 0) board[tile] = upsample(launch + OWN_SUM, own_sum);
    uint before = 0, totals = 0;
    for (int other = tile - 1 - lane; !totals; other -= 32) {
        ulong post;
        uint kind;
        do {
            post = other < 0 ? upsample(launch + RUNNING_TOTAL, 0u) : board[other];
            kind = (uint)(post >> 32) - launch;
        } while (warp_ballot(kind != OWN_SUM && kind != RUNNING_TOTAL));
        totals = warp_ballot(kind == RUNNING_TOTAL);
        const bool covered = totals & ((1u << lane) - 1);
        before += warp_sum(covered ? 0 : (uint)post);
    }
    if (lane == 0) board[tile] = upsample(launch + RUNNING_TOTAL, before + own_sum);
    return before;
}

/* The board's first entry counts the launches, and the posts follow. */
#define SCAN_ARGUMENTS                                                                             \
    global const uint *input, ulong2 input_at, global uint *output, ulong2 output_at,              \
        global const uint *source, ulong2 source_at, uint words, uint inclusive,                   \
        global uint *total, ulong2 total_at, uint count, global const uint *limit,                 \
        ulong2 limit_at, global ulong *board

/* `items`, which each work item takes, must be a constant. `warp_sums` has one more word, for the
 * sum before the tile. */
static inline __attribute__((always_inline)) void scan_tile(SCAN_ARGUMENTS, uint items,
                                                            local uint *warp_sums)
{
    const uint fours = items / 4, tile_size = GROUP * items;
    count = LIVE(count, limit);
    const uint tile = get_group_id(0) * tile_size;
    if (tile && tile >= count) return;
    const uint item = get_local_id(0), lane = item % 32, warp = item / 32;
    const uint first = tile + warp * 32 * items + lane * 4;
    const scan_io io = {&AT(input, 0), &AT(output, 0), &AT(source, 0), input_at.y, output_at.y,
                        source_at.y,   words,          inclusive,      count};
    const uint launch = (uint)board[0];

    uint4 values[MANY / 4];
    /* With no branch between them, all the loads are in flight at once. */
    if (tile + tile_size <= count && is_packed(io.input, io.input_stride)) {
#pragma unroll
        for (uint i = 0; i < fours; i++)
            values[i] = weigh(((global const uint4 *)(io.input + first))[i * 32]);
    } else {
#pragma unroll
        for (uint i = 0; i < fours; i++) values[i] = load_four(&io, first + i * 128);
    }
    uint sum = 0;
#pragma unroll
    for (uint i = 0; i < fours; i++) sum += sum_four(values[i]);
    sum = warp_inclusive_sum(sum);
    if (lane == 31) warp_sums[warp] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);

    const uint warp_ends = warp_inclusive_sum(lane < WARPS ? warp_sums[lane] : 0);
    if (warp == 0) {
        const uint tile_sum = warp_read(warp_ends, 31);
        const uint start = look_back(board + 1, launch, tile_sum);
        if (lane == 0) warp_sums[WARPS] = start;
        /* Every other tile has posted by now, so it has read the launch and the limit. */
        if (lane == 0 && tile + tile_size >= count) {
            board[0] = launch + RUNNING_TOTAL;
            if (PRESENT(total)) AT(total, 0) = start + tile_sum;
        }
    }
    uint before = warp_read(warp_ends, warp) - warp_sums[warp];
    barrier(CLK_LOCAL_MEM_FENCE);

    before += warp_sums[WARPS];
#pragma unroll
    for (uint i = 0; i < fours; i++) {
        const uint own = sum_four(values[i]), through = warp_inclusive_sum(own);
        store_four(&io, first + i * 128, values[i], before + through - own);
        before += warp_read(through, 31);
    }
}

/* Large tiles keep the memory busy, but a short input needs small ones to fill the card. */
#define SCAN(name, items)                                                                          \
    kernel WHOLE_GROUP void name(SCAN_ARGUMENTS)                                                   \
    {                                                                                              \
        local uint warp_sums[WARPS + 1];                                                           \
        scan_tile(input, input_at, output, output_at, source, source_at, words, inclusive, total,  \
                  total_at, count, limit, limit_at, board, items, warp_sums);                      \
    }

SCAN(scan, MANY)
SCAN(scan_short, FEW)
