/* Two launches: each group sums its chunk, then scans it from the sum of the chunks before. */
#include <knead/algorithms/scan_io.cl>
#define SUMMED four
#include <knead/algorithms/scan_group.cl>

/* A tile has four rows, and a work item takes four elements of each. */
enum { ROW = 4 * GROUP, TILE = 4 * ROW, CHUNK_GRAIN = GROUP == 1 ? 256 : TILE };

/* With no branch between them, all the loads of a whole tile are in flight at once. Returns the sum
 * of each row's. */
static inline four load_tile(const scan_io *io, uint tile, four values[4])
{
    const uint first = tile + 4 * own_item();
    if (tile + TILE <= io->count && is_packed(io->input, io->input_stride)) {
#pragma unroll
        for (uint i = 0; i < 4; i++)
            values[i] = weigh(((global const four *)(io->input + first))[i * GROUP]);
    } else {
#pragma unroll
        for (uint i = 0; i < 4; i++) values[i] = load_four(io, first + i * ROW);
    }
    return (four)(sum_four(values[0]), sum_four(values[1]), sum_four(values[2]),
                  sum_four(values[3]));
}

#if GROUP == 1 && !defined(COMPACT)
typedef JOIN(T, 16) sixteen;

/* A CPU's vectors are wider than four. These take the whole sixteens of a packed chunk, move the
 * chunk's start past them and return their sum. */
static inline T sum_wide(const scan_io *io, uint2 *chunk)
{
    sixteen sums = 0;
    for (; io->input_stride == 1 && chunk->x + 16 <= chunk->y; chunk->x += 16)
        sums += vload16(0, io->input + chunk->x);
    return sum_four((sums.lo.lo + sums.lo.hi) + (sums.hi.lo + sums.hi.hi));
}

static inline T scan_wide(const scan_io *io, uint2 *chunk, T start)
{
    const bool packed = io->input_stride == 1 && io->output_stride == 1;
    T done = 0;
    for (; packed && chunk->x + 16 <= chunk->y; chunk->x += 16) {
        sixteen sums = vload16(0, io->input + chunk->x);
        sums += (sixteen)(0, sums.lo, sums.s89ab, sums.scde);
        sums += (sixteen)(0, 0, sums.lo, sums.s89ab, sums.scd);
        sums += (sixteen)((four)(0), sums.lo, sums.s89ab);
        sums += (sixteen)((four)(0), (four)(0), sums.lo);
        const sixteen own = io->inclusive ? sums : (sixteen)(0, sums.lo, sums.s89ab, sums.scde);
        vstore16(start + (done + own), 0, io->output + chunk->x);
        done += sums.sf;
    }
    return done;
}
#else
#define sum_wide(io, chunk) 0
#define scan_wide(io, chunk, start) 0
#endif

/* It notes the live count, as the total may be written over the limit. */
kernel WHOLE_GROUP void sum_chunks(global const T *input, ulong2 input_at, uint count,
                                   global const uint *limit, ulong2 limit_at, global T *partials,
                                   global uint *live)
{
    local four shared[GROUP + GROUP / 16];
    count = LIVE(count, limit);
    uint2 chunk = group_chunk(count, CHUNK_GRAIN);
    const scan_io io = {.input = &AT(input, 0), .input_stride = input_at.y, .count = chunk.y};
    four sums = (four)(sum_wide(&io, &chunk), 0, 0, 0);
    /* Backwards, so that the next launch starts on what is still in the cache. */
    for (uint left = (chunk.y - chunk.x + TILE - 1) / TILE; left; left--) {
        four values[4];
        sums += load_tile(&io, chunk.x + (left - 1) * TILE, values);
    }
    four totals;
    scan_group(sums, &totals, shared);
    if (get_local_id(0) == 0) partials[get_group_id(0)] = sum_four(totals);
    if (get_global_id(0) == 0) *live = count;
}

kernel WHOLE_GROUP void scan(global const T *input, ulong2 input_at, global T *output,
                             ulong2 output_at, global const T *source, ulong2 source_at, uint words,
                             uint inclusive, global T *total, ulong2 total_at,
                             global const T *partials, global const uint *live)
{
    local four shared[GROUP + GROUP / 16];
    const uint item = own_item();
    uint2 chunk = group_chunk(*live, CHUNK_GRAIN);
    const scan_io io = {&AT(input, 0), &AT(output, 0), &AT(source, 0), input_at.y, output_at.y,
                        source_at.y,   words,          inclusive,      chunk.y};
    four earlier = 0, sums;
    for (uint i = item; i < get_group_id(0); i += GROUP) earlier.x += partials[i];
    scan_group(earlier, &sums, shared);
    const T start = sums.x;

    /* Apart from `start`, `done` stays small, so floats lose less. */
    T done = scan_wide(&io, &chunk, start);
    for (uint tile = chunk.x; tile < chunk.y; tile += TILE) {
        four values[4];
        four before = scan_group(load_tile(&io, tile, values), &sums, shared);
        before = start + (before + running_sums(sums, done, false));
        store_four(&io, tile + 4 * item, values[0], before.x);
        store_four(&io, tile + 4 * item + ROW, values[1], before.y);
        store_four(&io, tile + 4 * item + 2 * ROW, values[2], before.z);
        store_four(&io, tile + 4 * item + 3 * ROW, values[3], before.w);
        done += sum_four(sums);
    }
    if (PRESENT(total) && get_global_id(0) == get_global_size(0) - 1) AT(total, 0) = start + done;
}
