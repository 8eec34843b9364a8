/* Births. The nth of a step takes the nth vacant slot. */
#include <knead/particles/rules.cl>
#include <knead/random.cl>

/* Births from one emitter, spread evenly over a step. */
typedef struct batch {
    pose from, to; /* at the step's start and end */
    birth_rule birth;
    float4 velocity;       /* the emitter's */
    float start, interval; /* in shares of the step */
    float dt;
    uint emitter, first, unused[3];
} batch;

/* Where a mesh lies in its buffers, counted in floats and in indices. */
typedef struct mesh_layout {
    ulong position_offset, index_offset;
    uint stride, vertex_count, index_size, triangle_count;
} mesh_layout;

typedef struct ray {
    float3 origin, direction;
} ray;

/* The slot whose count holds that rank. */
static uint find_slot(global const uint *list, uint capacity, uint rank)
{
    uint low = 0, high = capacity;
    while (high - low > 1) {
        const uint middle = (low + high) / 2;
        if (list[middle] - list[0] <= rank)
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

static kn_particle make_particle(constant system_rules *rules, const birth_rule *birth, uint index,
                                 uint id, ray start, pose at, float3 carried, float delay)
{
    const float4 u = kn_uniform4(kn_random(rules->seed, id, 1));
    const float4 v = kn_uniform4(kn_random(rules->seed, id, 2));
    if (birth->shape != EMIT_CONE && birth->spread > 0)
        start.direction =
            kn_quat_rotate(turn_from_up(start.direction), fan_out(birth->spread, u.x, u.y));
    const float3 position =
        at.position.xyz + kn_quat_rotate(at.rotation, start.origin * birth->scale);
    const float3 thrown = kn_quat_rotate(at.rotation, start.direction) * between(birth->speed, u.z);
    return (kn_particle){.position = position,
                         .velocity = thrown + carried * birth->inherit_velocity,
                         .color = birth->color,
                         .size = between(birth->size, v.x),
                         .angle = 2 * M_PI_F * v.y,
                         .spin = between(birth->spin, v.z),
                         .age = 0,
                         .lifetime = between(birth->lifetime, u.w),
                         .id = id,
                         .emitter = index,
                         .flags = KN_PARTICLE_ALIVE | KN_PARTICLE_NEWBORN,
                         .before = (float4)(position, -delay)};
}

/* An index that names no vertex takes the last, as kernels may write the indices. */
static float3 load_corner(global const float *positions, global const ushort *indices,
                          mesh_layout mesh, size_t corner)
{
    const size_t at = mesh.index_offset + corner;
    const uint vertex = mesh.index_size == 4   ? ((global const uint *)indices)[at]
                        : mesh.index_size == 2 ? indices[at]
                                               : (uint)corner;
    global const float *xyz =
        positions + mesh.position_offset + (size_t)min(vertex, mesh.vertex_count - 1) * mesh.stride;
    return (float3)(xyz[0], xyz[1], xyz[2]);
}

#define CORNER(triangle, k) load_corner(positions, indices, mesh, 3 * (size_t)(triangle) + (k))

kernel void measure_triangles(global float *areas, global const float *positions,
                              global const ushort *indices, mesh_layout mesh)
{
    const size_t i = get_global_id(0);
    const float3 a = CORNER(i, 0);
    const float area = length(cross(CORNER(i, 1) - a, CORNER(i, 2) - a));
    areas[i] = isfinite(area) ? area : 0;
}

/* `areas` holds their running sums. */
static ray sample_mesh(global const float *areas, global const float *positions,
                       global const ushort *indices, mesh_layout mesh, uint4 bits)
{
    const float4 u = kn_uniform4(bits);
    uint low = 0, high = mesh.triangle_count - 1;
    const float wanted = u.x * areas[high];
    while (low < high) {
        const uint middle = (low + high) / 2;
        if (areas[middle] > wanted)
            high = middle;
        else
            low = middle + 1;
    }
    const float3 a = CORNER(low, 0), ab = CORNER(low, 1) - a, ac = CORNER(low, 2) - a;
    const float2 weights = u.y + u.z > 1 ? 1 - u.yz : u.yz;
    return (ray){a + ab * weights.x + ac * weights.y, normalize(cross(ab, ac))};
}

kernel void emit_particles(global kn_particle *particles, constant system_rules *rules,
                           global const tally *tally, global const uint *ranks, batch batch,
                           global const float *areas, global const float *positions,
                           global const ushort *indices, mesh_layout mesh)
{
    const uint i = get_global_id(0), rank = batch.first + i, id = tally->next_id + rank;
    if (rank >= tally->vacancies) return;
    const uint4 bits = kn_random(rules->seed, id, 0);
    const ray start = batch.birth.shape == EMIT_MESH
                          ? sample_mesh(areas, positions, indices, mesh, bits)
                          : sample_shape(&batch.birth, bits);

    const float when = clamp(batch.start + (float)i * batch.interval, 0.0f, 1.0f);
    const float4 way = batch.to.position - batch.from.position;
    const pose at = {batch.from.position + way * when,
                     normalize(mix(batch.from.rotation, batch.to.rotation, when))};
    particles[find_slot(ranks, rules->capacity, rank)] = make_particle(
        rules, &batch.birth, batch.emitter, id, start, at, batch.velocity.xyz, when * batch.dt);
}

/* A parent that has died keeps its slot until now, so that no birth overwrites it. */
kernel void emit_children(global kn_particle *particles, constant system_rules *rules,
                          global const tally *tally, global const uint *ranks,
                          global const float4 *contacts, uint first)
{
    const uint i = get_global_id(0), rank = first + i, id = tally->next_id + rank;
    if (i >= tally->children || rank >= tally->vacancies) return;
    global const uint *broods = list_of(ranks, rules->capacity, LIST_CHILDREN);
    const uint slot = find_slot(broods, rules->capacity, i);
    global const kn_particle *parent = particles + slot;

    /* Intel's CPU runtime vectorises this loop wrongly if it can end early. */
    const uint family = rules->emitters[parent->emitter % MOST_RULES].children;
    uint nth = i - (broods[slot] - broods[0]), index = MOST_RULES, count = 0;
    for (uint child = 0; child < MOST_RULES; child++) {
        if (index < MOST_RULES || !(family >> child & 1)) continue;
        count =
            count_children(rules->emitters + child, parent->flags, parent->before.w, parent->age);
        if (nth < count)
            index = child;
        else
            nth -= count;
    }
    /* Its sub-emitter was changed after the count. */
    if (index == MOST_RULES) return;

    constant emitter_rule *emitter = rules->emitters + index;
    birth_rule birth = emitter->birth;
    if (emitter->inherits_color) birth.color = parent->color;
    pose at = emitter->pose;
    if (emitter->trigger == ON_HIT) {
        const kn_quat turn = turn_from_up(contacts[slot].xyz);
        at = (pose){(float4)(kn_quat_rotate(turn, at.position.xyz), 0),
                    kn_quat_multiply(turn, at.rotation)};
    }
    const float along = emitter->trigger == WHILE_ALIVE ? ((float)nth + 1) / (float)count : 1;
    at.position.xyz += mix(parent->before.xyz, parent->position, along);
    particles[find_slot(ranks, rules->capacity, rank)] =
        make_particle(rules, &birth, index, id, sample_shape(&birth, kn_random(rules->seed, id, 0)),
                      at, parent->velocity, 0);
}
