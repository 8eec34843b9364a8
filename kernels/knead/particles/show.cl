/* Turns the pool into what a renderer draws. */
#include <knead/particles/instance.cl>
#include <knead/particles/rules.cl>

/* Fixed steps run ahead of the frame, by `lead` of a step. */
static float3 shown_position(float3 position, float3 before, float lead)
{
    return position + (before - position) * lead;
}

static particle_instance make_instance(const system_rules *rules, const kn_particle *p, uint slot)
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

    return (particle_instance){(float4)(shown_position(p->position, p->before.xyz, lead), size),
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
        const kn_particle p = load_particle(pool->particles + slot);
        const particle_instance made = make_instance(rules, &p, slot);
        instances[i].place = made.place;
        instances[i].color = made.color;
        instances[i].motion = made.motion;
        *(global uint4 *)&instances[i].life =
            (uint4)(as_uint(made.life), made.id, made.emitter, slot);
        least = fmin(least, made.place);
        most = fmax(most, made.place);
    }
    for (uint i = alive + get_global_id(0); i < pool->tally->shown; i += get_global_size(0))
        instances[i].place = instances[i].color = 0;
    return (float8)(least, -most);
}

/* Writes the least of the group's boxes. */
static void report_bounds(float8 own, local float8 *boxes, global float *least)
{
    const uint item = get_local_id(0);
    boxes[item] = own;
    GROUP_BARRIER(CLK_LOCAL_MEM_FENCE);
    for (uint width = GROUP / 2; width; width /= 2) {
        if (item < width) boxes[item] = fmin(boxes[item], boxes[item + width]);
        GROUP_BARRIER(CLK_LOCAL_MEM_FENCE);
    }
    if (item == 0) vstore8(boxes[0], 0, least);
}
