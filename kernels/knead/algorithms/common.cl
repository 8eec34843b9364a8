/* A view arrives as a pointer NAME and a ulong2 NAME_at: its offset and stride, in words. An
 * optional one that is absent has a stride of 0.
 *
 * GROUP is the group size. On a CPU it is 1, and each work item runs through a long chunk. */
#ifndef KNEAD_ALGORITHMS_COMMON_CL
#define KNEAD_ALGORITHMS_COMMON_CL

#define WHOLE_GROUP __attribute__((reqd_work_group_size(GROUP, 1, 1)))
#define AT(view, index) (view)[view##_at.x + (ulong)(index) * (uint)view##_at.y]
#define PRESENT(view) (view##_at.y != 0)
#define LIVE(count, limit) (PRESENT(limit) ? min(count, AT(limit, 0)) : count)

/* A group of one needs none, and a CPU's compiler is far quicker without. */
#if GROUP == 1
#define GROUP_BARRIER(fence) ((void)0)
#else
#define GROUP_BARRIER(fence) barrier(fence)
#endif

#define JOIN_WORDS(a, b) a##b
#define JOIN(a, b) JOIN_WORDS(a, b)

/* Where this group's share of the elements starts and ends. A start is a multiple of `grain`. */
static inline uint2 group_chunk(uint count, uint grain)
{
    const uint size = ((max(count, 1u) - 1) / (uint)get_num_groups(0) / grain + 1) * grain;
    const uint start = (uint)get_group_id(0) * size;
    return min((uint2)(start, start + size), (uint2)(count));
}

#endif
