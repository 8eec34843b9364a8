/* Two launches: each group sums its chunk, then scans it from the sum of the chunks before. */
#include <knead/algorithms/scan_group.cl>
#include <knead/algorithms/scan_io.cl>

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
    local T shared[GROUP + GROUP / 16];
    count = LIVE(count, limit);
    uint2 chunk = group_chunk(count);
    const scan_io io = {.input = &AT(input, 0), .input_stride = input_at.y, .count = chunk.y};
    four sums = (four)(sum_wide(&io, &chunk), 0, 0, 0);
    for (uint i = chunk.x + 4 * get_local_id(0); i < chunk.y; i += 4 * GROUP)
        sums += load_four(&io, i);
    T total;
    scan_group(sum_four(sums), &total, shared);
    if (get_local_id(0) == 0) partials[get_group_id(0)] = total;
    if (get_global_id(0) == 0) *live = count;
}

kernel WHOLE_GROUP void scan(global const T *input, ulong2 input_at, global T *output,
                             ulong2 output_at, global const T *source, ulong2 source_at, uint words,
                             uint inclusive, global T *total, ulong2 total_at,
                             global const T *partials, global const uint *live)
{
    local T shared[GROUP + GROUP / 16];
    const uint item = get_local_id(0);
    uint2 chunk = group_chunk(*live);
    const scan_io io = {&AT(input, 0), &AT(output, 0), &AT(source, 0), input_at.y, output_at.y,
                        source_at.y,   words,          inclusive,      chunk.y};
    T earlier = 0, start;
    for (uint i = item; i < get_group_id(0); i += GROUP) earlier += partials[i];
    scan_group(earlier, &start, shared);

    /* Apart from `start`, `done` stays small, so floats lose less. */
    T done = scan_wide(&io, &chunk, start);
    for (uint tile = chunk.x; tile < chunk.y; tile += 4 * GROUP) {
        const four values = load_four(&io, tile + 4 * item);
        T sum;
        const T before = scan_group(sum_four(values), &sum, shared);
        store_four(&io, tile + 4 * item, values, start + (done + before));
        done += sum;
    }
    if (PRESENT(total) && get_global_id(0) == get_global_size(0) - 1) AT(total, 0) = start + done;
}
