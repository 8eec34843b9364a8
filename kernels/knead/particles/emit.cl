/* Births. The nth of a step takes the nth vacant slot. */
#include <knead/particles/rules.cl>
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
                         .flags = KN_PARTICLE_ALIVE | KN_PARTICLE_NEWBORN,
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

static void start_from_batch(source *from, global const batch *batch, uint nth, float dt)
{
    const float when = clamp(batch->start + (float)nth * batch->interval, 0.0f, 1.0f);
    from->birth = batch->birth;
    from->at.position = batch->from.position + (batch->to.position - batch->from.position) * when;
    from->at.rotation = normalize(mix(batch->from.rotation, batch->to.rotation, when));
    from->carried = batch->velocity.xyz;
    from->delay = when * dt;
    from->emitter = batch->emitter;
}

/* A parent that has died keeps its slot until now, so that no birth overwrites it. Returns false if
 * its sub-emitter was changed after its children were counted. */
static bool start_from_parent(source *from, const system_rules *rules, const pool *pool, uint rank)
{
    const uint place = find_rank(pool->children, 1, pool->tally->used, rank),
               slot = pool->used[place];
    global const kn_particle *parent = pool->particles + slot;

    /* Intel's CPU runtime vectorises this loop wrongly if it can end early. */
    const uint family = emitter_of(rules, parent->emitter)->children, none = UINT_MAX;
    uint nth = rank - pool->children[place], index = none, count = 0;
    for (uint child = 0; child < rules->step.emitter_count; child++) {
        if (index != none || !(family >> child & 1)) continue;
        count =
            count_children(rules->emitters + child, parent->flags, parent->before.w, parent->age);
        if (nth < count)
            index = child;
        else
            nth -= count;
    }
    if (index == none) return false;

    global const emitter_rule *emitter = rules->emitters + index;
    from->birth = emitter->birth;
    if (emitter->inherits_color) from->birth.color = parent->color;
    from->at = emitter->pose;
    if (emitter->trigger == ON_HIT) {
        const kn_quat turn = turn_from_up(pool->contacts[slot].xyz);
        from->at = (pose){(float4)(kn_quat_rotate(turn, from->at.position.xyz), 0),
                          kn_quat_multiply(turn, from->at.rotation)};
    }
    const float along = emitter->trigger == WHILE_ALIVE ? ((float)nth + 1) / (float)count : 1;
    from->at.position.xyz += mix(parent->before.xyz, parent->position, along);
    from->carried = parent->velocity;
    from->delay = 0;
    from->emitter = index;
    return true;
}

/* The host's batches come first, and then the children. */
static void emit(const system_rules *rules, const pool *pool, global const float *triangles)
{
    const step_args *step = &rules->step;
    const uint births = count_births(step, pool->tally);
    for (uint rank = get_global_id(0); rank < births; rank += get_global_size(0)) {
        const uint slot = nth_vacant_slot(pool->used, pool->tally->used, rank);
        if (rank == births - 1) pool->tally->filled = slot + 1;

        source from;
        global const batch *own = rules->batches;
        if (rank < step->emitted) {
            own += find_rank(&own->first, sizeof *own / sizeof(uint), step->batch_count, rank);
            start_from_batch(&from, own, rank - own->first, step->dt);
        } else if (!start_from_parent(&from, rules, pool, rank - (uint)step->emitted)) {
            continue;
        }
        const uint id = pool->tally->next_id + rank;
        const uint4 bits = kn_random(step->seed, id, 0);
        from.start = from.birth.shape == EMIT_MESH
                         ? sample_mesh(triangles + own->triangles, own->triangle_count, bits)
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
        store_motion(&born, pool->particles + slot);
        pool->particles[slot].color = born.color;
    }
}
