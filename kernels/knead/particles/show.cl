/* Turns the pool into what a renderer draws. */
#include <knead/particles/instance.cl>
#include <knead/particles/plays.cl>

/* Fixed steps run ahead of the frame, by `lead` of a step. */
static float3 shown_position(float3 position, float3 before, float lead)
{
    return position + (before - position) * lead;
}

static particle_instance make_instance(const system_rules *rules, const kn_particle *p, uint look,
                                       uint slot)
{
    global const emitter_rule *emitter = emitter_of(rules, look, p->emitter);
    const float lead = rules->step.lead;
    const float age = p->age + (max(p->before.w, 0.0f) - p->age) * lead;
    const bool flashes = p->flags & UNSEEN && p->lifetime <= max(p->age, rules->step.motion_time);
    const float life = flashes ? 0 : age / p->lifetime;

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

/* The same for any particle, with its play's part in it, and its look's axis. */
static particle_instance show_slot(const system_rules *rules, const pool *pool, uint slot,
                                   float3 *axis)
{
    kn_particle p = load_particle(pool->particles + slot);
    const uint look = look_in(rules, p.flags);
    *axis = (float3)(0, 1, 0);
    if (look) {
        global const play_rule *play = play_of(rules, pool, slot);
        *axis = axis_of(pool, slot);
        p.color *= play->flags & PLAY_ENDED ? 0 : play->tint;
        p.size = play->flags & PLAY_ENDED ? 0 : p.size;
        /* With no step in this update, none has carried it. */
        if (rules->step.dt == 0 && is_carried(rules->effects + look, play)) {
            const float3 back = p.before.xyz - p.position;
            const kn_quat turn = carry(play, 0, 1, &p);
            p.before.xyz = p.position + kn_quat_rotate(turn, back);
            *axis = kn_quat_rotate(turn, *axis);
        }
    }
    return make_instance(rules, &p, look, slot);
}

/* The slot of the particle before this one in its ribbon, or its own if that has died. */
static uint previous_in_ribbon(const step_args *step, const pool *pool, uint slot)
{
    const particle_link link = pool->origins[slot].previous;
    if (link.x - 1 >= step->capacity) return slot;
    global const kn_particle *other = pool->particles + (link.x - 1);
    return other->flags & KN_PARTICLE_ALIVE && other->id == link.y ? link.x - 1 : slot;
}

/* Where the two are at one place, as when an emitter has stood still, it is `otherwise`. */
static float3 way_between(const pool *pool, uint from, uint to, float3 otherwise)
{
    const float3 way = pool->particles[to].position - pool->particles[from].position;
    return dot(way, way) > 0 ? way * rsqrt(dot(way, way)) : otherwise;
}

/* A ribbon's direction at a particle is the way from the one before. The quads on both sides of it
 * then agree, with no link forwards. */
static void show_detail(const system_rules *rules, const pool *pool, uint slot, float3 axis,
                        global particle_detail *detail)
{
    const uint look = look_in(rules, pool->particles[slot].flags);
    const uint ribbon = look ? rules->effects[look].ribbon : NO_RIBBON;
    if (ribbon) {
        const uint previous = previous_in_ribbon(&rules->step, pool, slot);
        float3 previous_axis;
        const particle_instance other = show_slot(rules, pool, previous, &previous_axis);
        if (ribbon == RIBBON_TO_CAMERA) {
            const uint earlier = previous_in_ribbon(&rules->step, pool, previous);
            axis = way_between(pool, previous, slot, (float3)(0, 1, 0));
            previous_axis = way_between(pool, earlier, previous, axis);
            axis = way_between(pool, previous, slot, previous_axis);
        }
        detail->previous_place = other.place;
        detail->previous_color = other.color;
        detail->previous_axis = (float4)(previous_axis, other.life);
    }
    detail->axis = (uint4)(as_uint3(axis), look);
}

/* Returns the least of this work item's positions and sizes, and then of their negatives. */
static float8 show(const system_rules *rules, const pool *pool, global const uint *work,
                   global particle_instance *instances, global particle_detail *details)
{
    const step_args *step = &rules->step;
    const uint alive = pool->tally->alive;
    float4 least = INFINITY, most = -INFINITY;
    for (uint i = get_global_id(0); i < alive; i += get_global_size(0)) {
        const uint slot = step->order == SORTED_BY_HOST    ? work[step->capacity + i]
                          : step->order == SORTED_IN_GROUP ? (uint)((global const ulong *)work)[i]
                                                           : pool->living[i];
        float3 axis;
        const particle_instance made = show_slot(rules, pool, slot, &axis);
        if (step->look_count > 1) show_detail(rules, pool, slot, axis, details + i);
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
