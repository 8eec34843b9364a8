/* NVIDIA's warps, which its OpenCL reaches only through PTX. All 32 lanes must make each call. */
#ifndef KNEAD_ALGORITHMS_WARP_CL
#define KNEAD_ALGORITHMS_WARP_CL

static inline uint warp_ballot(bool vote)
{
    uint lanes;
    __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, -1; }"
                     : "=r"(lanes)
                     : "r"((uint)vote));
    return lanes;
}

static inline uint warp_read(uint value, uint lane)
{
    uint result;
    __asm__ volatile("shfl.sync.idx.b32 %0, %1, %2, 31, -1;"
                     : "=r"(result)
                     : "r"(value), "r"(lane));
    return result;
}

static inline uint warp_inclusive_sum(uint value)
{
#pragma unroll
    for (uint reach = 1; reach < 32; reach *= 2)
        __asm__ volatile("{ .reg .pred p; .reg .b32 t; shfl.sync.up.b32 t|p, %0, %1, 0, -1;"
                         "  @p add.u32 %0, %0, t; }"
                         : "+r"(value)
                         : "r"(reach));
    return value;
}

static inline uint warp_sum(uint value)
{
    return warp_read(warp_inclusive_sum(value), 31);
}

/* Orders the warp's accesses to local memory. */
static inline void warp_barrier(void)
{
    __asm__ volatile("bar.warp.sync -1;" ::: "memory");
}

/* mem_fence orders writes only as this group sees them. */
static inline void device_fence(void)
{
    __asm__ volatile("membar.gl;" ::: "memory");
}

#endif
