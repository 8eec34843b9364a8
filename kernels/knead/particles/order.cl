/* Orders the living: the farthest first, and equals by slot. */
#include <knead/particles/show.cl>

/* KN_FEW_PARTICLES. A CPU's local memory is no faster than its global. */
enum { LOCAL_KEYS = GROUP > 1 ? 2048 : 0, RUN = 32 };

static float depth_of(const step_args *step, global const kn_particle *p)
{
    const float3 away = shown_position(p->position, p->before.xyz, step->lead) - step->eye.xyz;
    return dot(away, away);
}

/* For kn_sort: every depth, and after room for them all, every slot. */
static void list_depths(const step_args *step, const pool *pool, global uint *work)
{
    for (uint i = get_global_id(0); i < pool->tally->alive; i += get_global_size(0)) {
        work[i] = as_uint(depth_of(step, pool->particles + pool->living[i]));
        work[step->capacity + i] = pool->living[i];
    }
}

/* The least is the farthest's. Its top bit is clear. */
static uint key_of(const step_args *step, global const kn_particle *p)
{
    return ~as_uint(depth_of(step, p)) & INT_MAX;
}

/* Sorts each run of keys by counting, and their slots with them. */
static void sort_runs(local uint *keys, local uint *slots, uint count)
{
    for (uint tile = 0; tile < count; tile += GROUP) {
        const uint i = tile + get_local_id(0), start = i / RUN * RUN;
        const uint key = keys[i], slot = slots[i];
        uint place = start;
#pragma unroll
        for (uint k = 0; k < RUN; k++) place += keys[start + k] < key + (start + k < i);
        GROUP_BARRIER(CLK_LOCAL_MEM_FENCE);
        if (i < count) keys[place] = key;
        if (i < count) slots[place] = slot;
    }
}

/* A key's place in the whole is its place in its run, plus the one it would have in each other. */
static void merge_runs(local const uint *keys, local const uint *slots, uint count,
                       global ulong *sorted)
{
    for (uint i = get_local_id(0); i < count; i += GROUP) {
        uint place = i % RUN;
#pragma unroll 4
        for (uint start = 0; start < count; start += RUN) {
            const uint limit = start / RUN == i / RUN ? 0 : keys[i] + (start < i);
            uint at = start;
#pragma unroll
            for (uint gap = RUN / 2; gap; gap /= 2) at += keys[at + gap - 1] < limit ? gap : 0;
            place += at - start + (keys[at] < limit);
        }
        sorted[place] = slots[i];
    }
}

/* Batcher's bitonic sort, in the form whose comparisons all face one way, which takes any count. */
static void sort_in_global_memory(global ulong *keys, uint count)
{
    for (uint run = 1; run < count; run *= 2)
        for (uint gap = run; gap; gap /= 2) {
            for (uint pair = get_local_id(0); 2 * pair < count + gap; pair += GROUP) {
                const uint low = pair + (pair & -gap),
                           high = low ^ (gap == run ? 2 * gap - 1 : gap);
                if (high >= count) continue;
                const ulong a = keys[low], b = keys[high];
                keys[low] = min(a, b);
                keys[high] = max(a, b);
            }
            GROUP_BARRIER(CLK_GLOBAL_MEM_FENCE);
        }
}

/* For a launch of one group. The low words of `sorted` get the slots. Local memory holds any count
 * that the host expects of one group. */
static void sort_in_group(const step_args *step, const pool *pool, global ulong *sorted,
                          local uint *keys)
{
    const uint count = pool->tally->alive, local_count = count <= LOCAL_KEYS ? count : 0;
    local uint *slots = keys + LOCAL_KEYS;
    for (uint i = get_local_id(0); i < (count + GROUP - 1) / GROUP * GROUP; i += GROUP) {
        const uint slot = i < count ? pool->living[i] : 0;
        const uint key = i < count ? key_of(step, pool->particles + slot) : 1u + INT_MAX;
        if (local_count) {
            keys[i] = key;
            slots[i] = slot;
        } else if (i < count) {
            sorted[i] = upsample(key, slot);
        }
    }
    GROUP_BARRIER(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    sort_runs(keys, slots, local_count);
    GROUP_BARRIER(CLK_LOCAL_MEM_FENCE);
    merge_runs(keys, slots, local_count, sorted);
    sort_in_global_memory(sorted, count - local_count);
}
