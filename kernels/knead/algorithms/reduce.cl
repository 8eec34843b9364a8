/* Each group folds a chunk, then one group folds their answers, always in the same order.
 * The host defines the scalar T, COMBINE, its IDENTITY, and BOUNDS for points. */
#include <knead/algorithms/common.cl>

#define add(a, b) ((a) + (b))

#ifdef BOUNDS
/* The greatest values are kept negated, so that one fmin serves all six. */
typedef float8 folded;

static inline folded load(global const float *point)
{
    const float4 p = (float4)(point[0], point[1], point[2], 0);
    return (float8)(p, -p);
}

static inline void store(folded box, global float *result)
{
    vstore3(box.s012, 0, result);
    vstore3(-box.s456, 1, result);
}
#else
typedef T folded;

static inline folded load(global const T *element)
{
    return *element;
}

static inline void store(folded value, global T *result)
{
    *result = value;
}

typedef JOIN(T, 4) four;

/* Folds whole runs of 16 elements a work item, and moves the chunk's start past them. */
static inline folded fold_packed(global const T *input, uint2 *chunk)
{
    const uint runs = (chunk->y - chunk->x) / (16 * GROUP);
    global const four *at = (global const four *)(input + chunk->x) + get_local_id(0);
    four a = IDENTITY, b = IDENTITY, c = IDENTITY, d = IDENTITY;
    /* A CPU core fetches four streams of memory faster than one. */
    const size_t apart = GROUP == 1 ? runs : GROUP, step = GROUP == 1 ? 1 : 4 * GROUP;
    for (uint run = 0; run < runs; run++, at += step) {
        a = COMBINE(a, at[0]);
        b = COMBINE(b, at[apart]);
        c = COMBINE(c, at[2 * apart]);
        d = COMBINE(d, at[3 * apart]);
    }
    chunk->x += runs * 16 * GROUP;
    a = COMBINE(COMBINE(a, b), COMBINE(c, d));
    return COMBINE(COMBINE(a.x, a.y), COMBINE(a.z, a.w));
}
#endif

/* Only the first work item's answer is the whole group's. */
static inline folded fold_group(folded value, local folded *shared)
{
    const uint item = get_local_id(0);
    for (uint width = GROUP; width > 1; width /= 4) {
        shared[item] = value;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item < width / 4)
            for (uint i = 1; i < 4; i++) value = COMBINE(value, shared[item + i * width / 4]);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    return value;
}

static inline folded fold_chunk(global const T *input, ulong2 input_at, uint count)
{
    /* Chunks of whole runs leave only the last with a remainder. */
    const uint run = 16 * GROUP, runs = count / run + 1;
    const ulong group = get_group_id(0), groups = get_num_groups(0);
    uint2 chunk =
        min((uint2)(runs * group / groups, runs * (group + 1) / groups) * run, (uint2)(count));
    folded value = IDENTITY;
#ifndef BOUNDS
    if (input_at.y == 1 && (size_t)&AT(input, 0) % sizeof(four) == 0)
        value = fold_packed(&AT(input, 0), &chunk);
#endif
    for (uint i = chunk.x + get_local_id(0); i < chunk.y; i += GROUP)
        value = COMBINE(value, load(&AT(input, i)));
    return value;
}

static inline void finish(volatile global const folded *partials, uint count, global T *result,
                          local folded *shared)
{
    folded value = IDENTITY;
    for (uint i = get_local_id(0); i < count; i += GROUP) value = COMBINE(value, partials[i]);
    value = fold_group(value, shared);
    if (get_local_id(0) == 0) store(value, result);
}

#ifdef NVIDIA
#include <knead/algorithms/warp.cl>

/* The group that ends last finishes the work, and leaves `arrived` at 0 again. */
kernel WHOLE_GROUP void reduce(global const T *input, ulong2 input_at, uint count,
                               global const uint *limit, ulong2 limit_at, global folded *partials,
                               global uint *arrived, global T *result, ulong2 result_at)
{
    local folded shared[GROUP];
    local bool last;
    const folded value = fold_group(fold_chunk(input, input_at, LIVE(count, limit)), shared);
    if (get_local_id(0) == 0) {
        partials[get_group_id(0)] = value;
        device_fence();
        last = atomic_inc(arrived) == get_num_groups(0) - 1;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (!last) return;
    device_fence();
    if (get_local_id(0) == 0) *arrived = 0;
    finish(partials, get_num_groups(0), &AT(result, 0), shared);
}
#else
kernel WHOLE_GROUP void reduce(global const T *input, ulong2 input_at, uint count,
                               global const uint *limit, ulong2 limit_at, global folded *partials)
{
    local folded shared[GROUP];
    const folded value = fold_group(fold_chunk(input, input_at, LIVE(count, limit)), shared);
    if (get_local_id(0) == 0) partials[get_group_id(0)] = value;
}

kernel WHOLE_GROUP void finish_reduce(global const folded *partials, uint count, global T *result,
                                      ulong2 result_at)
{
    local folded shared[GROUP];
    finish(partials, count, &AT(result, 0), shared);
}
#endif
