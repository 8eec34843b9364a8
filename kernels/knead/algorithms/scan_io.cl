/* What a scan reads and writes. With COMPACT it counts flags, and each sum says where an element
 * goes; that element is `words` of `source`, or its own index if there is no source. */
#ifndef KNEAD_ALGORITHMS_SCAN_IO_CL
#define KNEAD_ALGORITHMS_SCAN_IO_CL

#include <knead/algorithms/common.cl>

typedef JOIN(T, 4) four;

typedef struct scan_io {
    global const T *input;
    global T *output;
    global const T *source;
    uint input_stride, output_stride, source_stride;
    uint words, inclusive, count;
} scan_io;

static inline bool is_packed(global const T *at, uint stride)
{
    return stride == 1 && (size_t)at % sizeof(four) == 0;
}

static inline four weigh(four values)
{
#ifdef COMPACT
    return min(values, (four)(1));
#else
    return values;
#endif
}

/* Elements from `first`, a multiple of 4, with zeros past the end. */
static inline four load_four(const scan_io *io, uint first)
{
    global const T *at = io->input + (size_t)first * io->input_stride;
    if (first + 4 <= io->count && is_packed(io->input, io->input_stride))
        return weigh(*(global const four *)at);
    const size_t stride = io->input_stride;
    return weigh((four)(first < io->count ? at[0] : 0, first + 1 < io->count ? at[stride] : 0,
                        first + 2 < io->count ? at[2 * stride] : 0,
                        first + 3 < io->count ? at[3 * stride] : 0));
}

static inline T sum_four(four values)
{
    return (values.x + values.y) + (values.z + values.w);
}

static inline void store_one(const scan_io *io, uint index, T value, T sum)
{
#ifdef COMPACT
    if (!value) return;
    global T *to = io->output + (size_t)sum * io->output_stride;
    global const T *from = io->source + (size_t)index * io->source_stride;
    to[0] = io->source_stride ? from[0] : index;
    for (uint word = 1; word < io->words; word++) to[word] = from[word];
#else
    if (index < io->count) io->output[(size_t)index * io->output_stride] = sum;
#endif
}

static inline four running_sums(four values, T before, uint inclusive)
{
    four sums = values + (four)(0, values.xyz);
    sums += (four)(0, 0, sums.xy);
    return before + (inclusive ? sums : (four)(0, sums.xyz));
}

/* `before` is the sum of all elements before `first`. */
static inline void store_four(const scan_io *io, uint first, four values, T before)
{
    const four sums = running_sums(values, before, io->inclusive);
#ifdef COMPACT
    /* One load for the four, where each store would wait for a load of its own. */
    if (GROUP > 1 && first + 4 <= io->count && is_packed(io->source, io->source_stride)) {
        const four from = *(global const four *)(io->source + first);
        const size_t stride = io->output_stride;
        if (values.x) io->output[sums.x * stride] = from.x;
        if (values.y) io->output[sums.y * stride] = from.y;
        if (values.z) io->output[sums.z * stride] = from.z;
        if (values.w) io->output[sums.w * stride] = from.w;
        return;
    }
#else
    if (first + 4 <= io->count && is_packed(io->output, io->output_stride)) {
        *(global four *)(io->output + first) = sums;
        return;
    }
#endif
    store_one(io, first, values.x, sums.x);
    store_one(io, first + 1, values.y, sums.y);
    store_one(io, first + 2, values.z, sums.z);
    store_one(io, first + 3, values.w, sums.w);
}

#endif
