/* Turns the pool into what a renderer draws. */
#include <knead/particles/instance.cl>
#include <knead/particles/rules.cl>

/* KN_FEW_PARTICLES. A CPU's local memory is no faster than its global. */
#define LOCAL_KEYS (GROUP > 1 ? 2048 : 0)

/* Fixed steps run ahead of the frame, by `lead` of a step. */
static float3 shown_position(global const kn_particle *p, float lead)
{
    return p->position + (p->before.xyz - p->position) * lead;
}

static float depth_of(const step_args *step, global const kn_particle *p)
{
    const float3 away = shown_position(p, step->lead) - step->eye.xyz;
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

/* Batcher's bitonic sort within a group, in the form whose comparisons all face one way, which
 * takes any count. It is a macro as OpenCL C 1.2 has no pointer to both local and global memory. */
#define SORT_IN_GROUP(keys, count, fence)                                                          \
    for (uint run = 1; run < (count); run *= 2)                                                    \
        for (uint gap = run; gap; gap /= 2) {                                                      \
            for (uint pair = get_local_id(0); 2 * pair < (count) + gap; pair += GROUP) {           \
                const uint low = pair + (pair & -gap),                                             \
                           high = low ^ (gap == run ? 2 * gap - 1 : gap);                          \
                if (high >= (count)) continue;                                                     \
                const ulong a = (keys)[low], b = (keys)[high];                                     \
                (keys)[low] = min(a, b);                                                           \
                (keys)[high] = max(a, b);                                                          \
            }                                                                                      \
            GROUP_BARRIER(fence);                                                                  \
        }

/* The same order as kn_sort gives: the farthest first, and equals by slot. A key's low word is the
 * slot. Local memory holds any count that the host expects of one group. */
static void sort_in_group(const step_args *step, const pool *pool, global ulong *keys,
                          local ulong *near)
{
    const uint count = pool->tally->alive, near_count = count <= LOCAL_KEYS ? count : 0;
    for (uint i = get_local_id(0); i < count; i += GROUP) {
        const uint slot = pool->living[i];
        const ulong key = upsample(~as_uint(depth_of(step, pool->particles + slot)), slot);
        if (near_count)
            near[i] = key;
        else
            keys[i] = key;
    }
    GROUP_BARRIER(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    SORT_IN_GROUP(near, near_count, CLK_LOCAL_MEM_FENCE)
    SORT_IN_GROUP(keys, count - near_count, CLK_GLOBAL_MEM_FENCE)
    for (uint i = get_local_id(0); i < near_count; i += GROUP) keys[i] = near[i];
}

static particle_instance make_instance(const system_rules *rules, global const kn_particle *p,
                                       uint slot)
{
    global const emitter_rule *emitter = rules->emitters + p->emitter;
    const float lead = rules->step.lead;
    const float age = p->age + (max(p->before.w, 0.0f) - p->age) * lead, life = age / p->lifetime;

    uint from = 0;
    while (from + 1 < emitter->key_count && emitter->key_lives[from + 1] <= life) from++;
    const uint to = min(from + 1, emitter->key_count - 1);
    const float span = emitter->key_lives[to] - emitter->key_lives[from];
    const float share = span > 0 ? max((life - emitter->key_lives[from]) / span, 0.0f) : 0;
    const float size = p->size * mix(emitter->key_sizes[from], emitter->key_sizes[to], share);
    const float4 color = p->color * mix(emitter->key_colors[from], emitter->key_colors[to], share);
    const float turned = p->flags & TOUCHING ? 0 : p->spin * (p->age - age);

    return (particle_instance){(float4)(shown_position(p, lead), size),
                               (float4)(color.xyz * color.w, emitter->blended ? color.w : 0),
                               (float4)(p->velocity, p->angle - turned),
                               life,
                               p->id,
                               p->emitter,
                               slot};
}

/* Returns the least of this work item's positions and sizes, and then of their negatives. */
static float8 show(const system_rules *rules, const pool *pool, global const uint *work,
                   global particle_instance *instances)
{
    const step_args *step = &rules->step;
    const uint alive = pool->tally->alive;
    float4 least = INFINITY, most = -INFINITY;
    for (uint i = get_global_id(0); i < alive; i += get_global_size(0)) {
        const uint slot = step->order == SORTED_BY_HOST    ? work[step->capacity + i]
                          : step->order == SORTED_IN_GROUP ? (uint)((global const ulong *)work)[i]
                                                           : pool->living[i];
        const particle_instance made = make_instance(rules, pool->particles + slot, slot);
        instances[i] = made;
        least = fmin(least, made.place);
        most = fmax(most, made.place);
    }
    for (uint i = alive + get_global_id(0); i < pool->tally->shown; i += get_global_size(0))
        instances[i].place = instances[i].color = 0;
    return (float8)(least, -most);
}

/* Only the first work item's answer is the whole group's. */
static float8 least_in_group(float8 own, local uint4 *shared)
{
    const uint item = get_local_id(0);
    for (uint width = GROUP / 2; width; width /= 2) {
        if (item >= width && item < 2 * width) {
            shared[2 * item] = as_uint4(own.lo);
            shared[2 * item + 1] = as_uint4(own.hi);
        }
        GROUP_BARRIER(CLK_LOCAL_MEM_FENCE);
        if (item < width) {
            own.lo = fmin(own.lo, as_float4(shared[2 * (item + width)]));
            own.hi = fmin(own.hi, as_float4(shared[2 * (item + width) + 1]));
        }
    }
    return own;
}
