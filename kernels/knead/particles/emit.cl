/* Births. The nth of a step takes the nth vacant slot. */
#include <knead/particles/plays.cl>
#include <knead/random.cl>

typedef struct ray {
    float3 origin, direction;
} ray;

/* Where, when and how one particle starts. */
typedef struct source {
    birth_rule birth;
    ray start;
    pose at;
    float3 carried;
    float delay;
    uint emitter;

    /* For an effect's particle. */
    uint look, play;
    bool is_burst;
    uint nth, count;              /* among those that its emitter makes in this step */
    global particle_link *newest; /* of its ribbon */
} source;

/* How many vacant slots lie before a used one is its slot less its place in the list. */
static uint nth_vacant_slot(global const uint *used, uint count, uint n)
{
    uint low = 0, high = count;
    while (low < high) {
        const uint middle = (low + high) / 2;
        if (used[middle] - middle <= n)
            low = middle + 1;
        else
            high = middle;
    }
    return n + low;
}

/* The last of some rising numbers, `stride` apart, that is at most `rank`. */
static uint find_rank(global const uint *numbers, uint stride, uint count, uint rank)
{
    uint low = 0, high = count;
    while (high - low > 1) {
        const uint middle = (low + high) / 2;
        if (numbers[(size_t)middle * stride] <= rank)
            low = middle;
        else
            high = middle;
    }
    return low;
}

static kn_quat turn_from_up(float3 to)
{
    return to.y < -0.99999f ? (float4)(1, 0, 0, 0) : normalize((float4)(to.z, 0, -to.x, 1 + to.y));
}

/* Within `spread` of +Y, and even over that cap if `share` and `turn` are over 0 to 1. */
static float3 fan_out(float spread, float share, float turn)
{
    const float sine = sin(spread / 2), drop = 2 * sine * sine * share;
    const float across = sqrt(drop * (2 - drop)), angle = 2 * M_PI_F * turn;
    return (float3)(across * cos(angle), 1 - drop, across * sin(angle));
}

static ray sample_shape(const birth_rule *birth, uint4 bits)
{
    const float4 u = kn_uniform4(bits);
    if (birth->shape == EMIT_BOX)
        return (ray){(2 * u.xyz - 1) * birth->extent.xyz, (float3)(0, 1, 0)};
    if (birth->shape == EMIT_CONE) {
        const float3 rim = fan_out(M_PI_2_F, 1, u.y) * (float3)(1, 0, 1);
        return (ray){rim * birth->extent.w * sqrt(u.x), fan_out(birth->spread, u.x, u.y)};
    }
    const float3 outwards = kn_on_sphere(bits.xy);
    const float radius = birth->shape == EMIT_SPHERE ? birth->extent.w * cbrt(u.z) : 0;
    return (ray){outwards * radius, outwards};
}

static float between(float2 range, float share)
{
    return range.x + (range.y - range.x) * share;
}

static kn_particle make_particle(const source *from, uint seed, uint id)
{
    const birth_rule *birth = &from->birth;
    const float4 u = kn_uniform4(kn_random(seed, id, 1));
    const float4 v = kn_uniform4(kn_random(seed, id, 2));
    float3 direction = from->start.direction;
    if (birth->shape != EMIT_CONE && birth->spread > 0)
        direction = kn_quat_rotate(turn_from_up(direction), fan_out(birth->spread, u.x, u.y));
    const float3 position = from->at.position.xyz +
                            kn_quat_rotate(from->at.rotation, from->start.origin * birth->scale);
    const float3 thrown = kn_quat_rotate(from->at.rotation, direction) * between(birth->speed, u.z);
    return (kn_particle){.position = position,
                         .velocity = thrown + from->carried * birth->inherit_velocity,
                         .color = birth->color,
                         .size = between(birth->size, v.x),
                         .angle = 2 * M_PI_F * v.y,
                         .spin = between(birth->spin, v.z),
                         .age = 0,
                         .lifetime = between(birth->lifetime, u.w),
                         .id = id,
                         .emitter = from->emitter,
                         .flags =
                             KN_PARTICLE_ALIVE | KN_PARTICLE_NEWBORN | from->look << LOOK_SHIFT,
                         .before = (float4)(position, -from->delay)};
}

/* `areas` holds their running sums, and the corners follow those. */
static ray sample_mesh(global const float *areas, uint count, uint4 bits)
{
    const float4 u = kn_uniform4(bits);
    uint low = 0, high = count - 1;
    const float wanted = u.x * areas[high];
    while (low < high) {
        const uint middle = (low + high) / 2;
        if (areas[middle] > wanted)
            high = middle;
        else
            low = middle + 1;
    }
    global const float *corners = areas + count + 9 * (size_t)low;
    const float3 a = vload3(0, corners), ab = vload3(1, corners) - a, ac = vload3(2, corners) - a;
    const float2 weights = u.y + u.z > 1 ? 1 - u.yz : u.yz;
    return (ray){a + ab * weights.x + ac * weights.y, normalize(cross(ab, ac))};
}

static void scale_birth(birth_rule *birth, float scale)
{
    birth->scale *= scale;
    birth->speed *= scale;
    birth->size *= scale;
}

static void start_from_play(source *from, const system_rules *rules, const pool *pool, float when)
{
    const step_args *step = &rules->step;
    global const effect_rule *effect = rules->effects + from->look;
    global const play_rule *play = rules->plays + from->play;
    /* A local particle starts with the others, since the step then carries them all. */
    const bool stays = is_local(effect, play);
    const float share = mix(step->motion_from, step->motion_to, stays ? 0 : when);
    from->birth = effect->emitter.birth;
    scale_birth(&from->birth, play->scale);
    from->at =
        pose_within(pose_between(play->from, play->to, share), effect->emitter.pose, play->scale);
    from->carried = stays ? 0 : (play->to.position - play->from.position).xyz / step->play_time;
    from->emitter = MOST_EMITTERS;
    from->newest = (global particle_link *)(pool->origins + step->capacity) +
                   (size_t)from->play * MOST_EMITTERS + from->look % MOST_EMITTERS;
}

static void start_from_batch(source *from, const system_rules *rules, const pool *pool,
                             global const batch *batch, uint nth)
{
    const float when = clamp(batch->start + (float)nth * batch->interval, 0.0f, 1.0f);
    from->delay = when * rules->step.dt;
    from->look = batch->look;
    from->play = batch->source;
    from->is_burst = batch->interval == 0;
    from->nth = nth;
    from->count = batch->count;
    if (batch->look) {
        start_from_play(from, rules, pool, when);
        return;
    }
    global const snapshot *emitter = rules->snapshots + batch->source;
    from->birth = emitter->birth;
    from->at = pose_between(emitter->from, emitter->to, when);
    from->carried = emitter->velocity.xyz;
    from->emitter = emitter->emitter;
}

/* A parent that has died keeps its slot until now, so that no birth overwrites it. Returns false if
 * its sub-emitter was changed after its children were counted. */
static bool start_from_parent(source *from, const system_rules *rules, const pool *pool, uint rank)
{
    const uint place = find_rank(pool->children, 1, pool->tally->used, rank),
               slot = pool->used[place];
    global const kn_particle *parent = pool->particles + slot;

    /* Intel's CPU runtime vectorises this loop wrongly if it can end early. */
    const uint look = look_in(rules, parent->flags), none = UINT_MAX;
    const uint family = emitter_of(rules, look, parent->emitter)->children;
    uint nth = rank - pool->children[place], index = none, count = 0;
    for (uint child = 0; child < (look ? MOST_EMITTERS : rules->step.emitter_count); child++) {
        if (index != none || !(family >> child & 1)) continue;
        count = count_children(emitter_of(rules, look_beside(look, child), child), parent->flags,
                               parent->before.w, parent->age);
        if (nth < count)
            index = child;
        else
            nth -= count;
    }
    if (index == none) return false;

    from->look = look_beside(look, index);
    global const emitter_rule *emitter = emitter_of(rules, from->look, index);
    from->birth = emitter->birth;
    if (emitter->inherits_color) from->birth.color *= parent->color;
    pose around = {(float4)(0), kn_quat_identity()};
    float scale = 1;
    if (look) {
        global const play_rule *play = play_of(rules, pool, slot);
        around.rotation = play->to.rotation;
        scale = play->scale;
        scale_birth(&from->birth, scale);
        from->play = (uint)(play - rules->plays);
        from->newest = &pool->origins[slot].last_child;
    }
    if (emitter->trigger == ON_HIT) around.rotation = turn_from_up(pool->contacts[slot].xyz);
    from->at = pose_within(around, emitter->pose, scale);
    const float along = emitter->trigger == WHILE_ALIVE ? ((float)nth + 1) / (float)count : 1;
    from->at.position.xyz += mix(parent->before.xyz, parent->position, along);
    from->carried = parent->velocity;
    from->delay = 0;
    from->emitter = look ? MOST_EMITTERS : index;
    from->is_burst = emitter->trigger != WHILE_ALIVE;
    from->nth = nth;
    from->count = count;
    return true;
}

static particle_link link_to_birth(const pool *pool, uint rank)
{
    return (uint2)(nth_vacant_slot(pool->used, pool->tally->used, rank) + 1,
                   pool->tally->next_id + rank);
}

/* A ribbon's births in a step have consecutive ranks. The first of them alone reads and replaces
 * the ribbon's newest link, so there is no race. */
static particle_link extend_ribbon(const source *from, const pool *pool, uint rank, uint births)
{
    const particle_link other =
        link_to_birth(pool, from->nth ? rank - 1 : rank + min(from->count, births - rank) - 1);
    if (from->nth) return other;
    const particle_link previous = *from->newest;
    *from->newest = other;
    return previous;
}

static void store_origin(const source *from, const system_rules *rules, const pool *pool, uint slot,
                         particle_link previous)
{
    const float3 axis = kn_quat_rotate(from->at.rotation, rules->effects[from->look].axis.xyz);
    global uint4 *to = (global uint4 *)(pool->origins + slot);
    to[0] = (uint4)(as_uint3(axis), from->play);
    to[1] = (uint4)(previous, 0, 0);
}

/* The children's ranks lie amid those of the host's batches, which are in order of priority. */
static void emit(const system_rules *rules, const pool *pool, global const float *triangles)
{
    const step_args *step = &rules->step;
    const uint births = count_births(step, pool->tally), children = pool->tally->children;
    for (uint rank = get_global_id(0); rank < births; rank += get_global_size(0)) {
        const uint slot = nth_vacant_slot(pool->used, pool->tally->used, rank);
        if (rank == births - 1) pool->tally->filled = slot + 1;

        source from;
        global const batch *own = rules->batches;
        if (rank < step->before_children || rank - step->before_children >= children) {
            const uint nth = rank < step->before_children ? rank : rank - children;
            own += find_rank(&own->first, sizeof *own / sizeof(uint), step->batch_count, nth);
            start_from_batch(&from, rules, pool, own, nth - own->first);
        } else if (!start_from_parent(&from, rules, pool, rank - (uint)step->before_children)) {
            continue;
        }
        const uint id = pool->tally->next_id + rank;
        const uint4 bits = kn_random(step->seed, id, 0);
        from.start = from.birth.shape == EMIT_MESH
                         ? sample_mesh(triangles + 10 * (size_t)own->first_triangle,
                                       own->triangle_count, bits)
                         : sample_shape(&from.birth, bits);
        kn_particle born = make_particle(&from, step->seed, id);
#ifdef TREES
        if (from.birth.shape == EMIT_MESH) {
            /* The mesh may be a collider too, so it starts clearly in front. */
            const float3 size = fabs(born.position);
            born.position += kn_quat_rotate(from.at.rotation, from.start.direction) *
                             (4 * SKIN * (size.x + size.y + size.z + 1));
            born.flags |= FROM_MESH;
        }
#endif
        if (from.look) {
            /* Nothing of a prewarm is drawn. */
            if (from.is_burst && step->motion_to > 0) born.flags |= UNSEEN;
            const bool is_ribbon = rules->effects[from.look].ribbon;
            store_origin(&from, rules, pool, slot,
                         is_ribbon ? extend_ribbon(&from, pool, rank, births) : (uint2)(0));
        }
        store_motion(&born, pool->particles + slot);
        pool->particles[slot].color = born.color;
    }
}
