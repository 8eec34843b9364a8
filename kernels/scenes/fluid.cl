// A dam break that pours round any mesh, meshed every frame.
//
// It is the material point method with moving least squares (Hu and others, 2018). Particles carry
// the water, and pass their momentum through a grid of N nodes a side. The tank is 1 m across.
#if defined(KN_CPU) && !defined(FINE) // -D FINE gives a CPU the GPU's sizes
#define N 36
#define DT 7e-4f
// @object drops points 16384
// @object water surface 36
// @substeps 10
// @bounds -1, -0.86, -1, 1, 0.2, 1
#else
#define N 128
#define DT 2e-4f
// @object drops points 1048576
// @object water surface 128
// @substeps 20
// @bounds -1, -0.96, -1, 1, 0.2, 1
#endif
// @object rock mesh sphere:32
// @draw drops none
// @draw water glossy
// @slider frames 600 [100, 3000]
// @stage
// @camera 50, 28, 4.1, 0, -0.68, 0
#include <knead/random.cl>
#include <knead/tree.cl>

#define STIFFNESS 1600.0f
#define FIXED 0x1p18f // atomics add integers, so the grid's sums are in fixed point
#define NODE(at) (((at).z * N + (at).y) * N + (at).x)
#define HERE (int3)(get_global_id(0), get_global_id(1), get_global_id(2))

float3 to_cells(float3 world)
{
    return (world + 1) * ((N - 1) / 2.0f);
}

float3 to_world(float3 cells)
{
    return cells * (2.0f / (N - 1)) - 1;
}

// A drop's w is its volume, as a share of what it was.
float4 behind_dam(uint i)
{
    float3 chance = convert_float3(kn_random(1, i, 0).xyz) / 0x1p32f;
    return (float4)(to_world(N * (0.15f + 0.4f * chance)), 1);
}

bool starts_again(uint frame, uint frames)
{
    return (frame + 1) % max(frames, 2u) == 0;
}

// ---- The start ----------------------------------------------------------------------------------

// @once @over drops
kernel void fill(global float4 *drops_position)
{
    drops_position[get_global_id(0)] = behind_dam(get_global_id(0));
}

// Stands the mesh on the floor, in the water's way.
// @once @over rock
kernel void place(global float *rock_position, float3 bounds_min, float3 bounds_max)
{
    float3 size = bounds_max - bounds_min, foot = bounds_min + size * (float3)(0.5f, 0, 0.5f);
    float scale = 0.34f * N / fmax(fmax(size.x, size.z), 0.8f * size.y);
    float3 p = (vload3(get_global_id(0), rock_position) - foot) * scale;
    vstore3(to_world(p + (float3)(0.73f * N, 2.3f, 0.56f * N)), get_global_id(0), rock_position);
}

// Gives each node in the mesh's skin the way out of it.
// @once @over water
kernel void find_walls(global float4 *water_wall, global const kn_tree *rock_tree,
                       int solid) // @param 1 [0, 1]
{
    float3 p = to_world(convert_float3(HERE));
    float cell = 2.0f / (N - 1);
    kn_tree_hit hit = kn_closest_point(rock_tree, p, 3 * cell, 0);
    float side = dot(p - hit.point, hit.normal) < 0 ? -1 : 1;
    float3 out = hit.distance > 0.01f * cell ? side * (p - hit.point) / hit.distance : hit.normal;
    water_wall[NODE(HERE)].xyz = solid && hit.found && side * hit.distance < 0.5f * cell ? out : 0;
}

// ---- Once a frame, the drops are sorted into blocks of 4 cells a side ---------------------------

// @over drops @per_frame
kernel void find_blocks(global const float4 *drops_position, global float4 *drops_unsorted,
                        global uint *drops_block, uint frame, uint frames)
{
    uint i = get_global_id(0);
    drops_unsorted[i] = starts_again(frame, frames) ? behind_dam(i) : drops_position[i];
    uint3 block = convert_uint3_sat(to_cells(drops_unsorted[i].xyz) - 0.5f) / 4;
    drops_block[i] = block.z << 16 | block.y << 8 | block.x;
}

// @sort drops_block drops_order
// @over drops @per_frame
kernel void reorder(global float4 *drops_position, global const float4 *drops_unsorted,
                    global const uint *drops_order)
{
    drops_position[get_global_id(0)] = drops_unsorted[drops_order[get_global_id(0)]];
}

// ---- A step -------------------------------------------------------------------------------------

// Turns the sums of momentum and mass into velocities, and empties them for the next step.
// @over water
kernel void settle(global int4 *water_sums, global float4 *water_velocity,
                   global const float4 *water_wall, uint frame, uint frames,
                   float gravity) // @param 9.8 [0, 20]
{
    int3 at = HERE;
    int4 sums = water_sums[NODE(at)];
    if (all(sums == 0) && !starts_again(frame, frames)) return;
    water_sums[NODE(at)] = 0;
    float3 v = convert_float3(sums.xyz) / max(sums.w, 1), out = water_wall[NODE(at)].xyz;
    v.y -= gravity * DT;
    v -= out * fmin(dot(v, out), 0);
    v = select(v, 0, (at < 3 & v < 0) | (at > N - 3 & v > 0));
    water_velocity[NODE(at)].xyz = starts_again(frame, frames) ? 0 : v;
}

// The weights of a drop's three nearest nodes along each axis.
typedef struct stencil {
    int3 base;
    float3 offset, weights[3];
} stencil;

stencil stencil_at(float3 cells)
{
    stencil s;
    s.base = convert_int3(cells - 0.5f);
    float3 f = s.offset = cells - convert_float3(s.base);
    s.weights[0] = 0.5f * (1.5f - f) * (1.5f - f);
    s.weights[1] = 0.75f - (f - 1) * (f - 1);
    s.weights[2] = 0.5f * (f - 0.5f) * (f - 0.5f);
    return s;
}

#define EACH_NODE _Pragma("unroll") for (int k = 0; k < 27; k++)
#define STEP(k) (int3)(k % 3, k / 3 % 3, k / 9)
#define WEIGHT(s, k) (s.weights[k % 3].x * s.weights[k / 3 % 3].y * s.weights[k / 9].z)

// A group adds its drops up in a tile of local memory, which covers two blocks and a margin. On a
// CPU one work item does a whole group's work, and needs no atomics there.
#define BATCH 256
#define TILE (int3)(12, 8, 8)
#define TILE_NODES (12 * 8 * 8)
#define NODE_WORDS 5 // one more than a node needs, which spreads the nodes over all banks
#ifdef KN_CPU
#define GROUP 1
#else
#define GROUP BATCH
#endif

void add_to_tile(local int *sum, int4 share)
{
#if GROUP == 1
    vstore4(vload4(0, sum) + share, 0, sum);
#else
    atomic_add(sum, share.x), atomic_add(sum + 1, share.y);
    atomic_add(sum + 2, share.z), atomic_add(sum + 3, share.w);
#endif
}

void add_to_grid(global int *sums, int3 at, int4 share)
{
    atomic_add(&sums[4 * NODE(at)], share.x);
    atomic_add(&sums[4 * NODE(at) + 1], share.y);
    atomic_add(&sums[4 * NODE(at) + 2], share.z);
    atomic_add(&sums[4 * NODE(at) + 3], share.w);
}

// Gathering and scattering are one function, so a drop never stores its velocity or its gradient.
float4 move_drop(float4 drop, global const float4 *velocity, global int *sums, local int *tile,
                 int3 corner)
{
    float3 cells = clamp(to_cells(drop.xyz), 1, N - 2), v = 0, dx = 0, dy = 0, dz = 0;
    stencil s = stencil_at(cells);
    EACH_NODE
    {
        float3 share = WEIGHT(s, k) * velocity[NODE(s.base + STEP(k))].xyz;
        float3 arm = 4 * (convert_float3(STEP(k)) - s.offset);
        v += share, dx += share * arm.x, dy += share * arm.y, dz += share * arm.z;
    }
    cells = clamp(cells + DT * N * v, 1, N - 2);
    float volume = clamp(drop.w * (1 + DT * N * (dx.x + dy.y + dz.z)), 0.5f, 2.0f);
    float pressure = DT * N * STIFFNESS * (1 - volume);
    dx.x += pressure, dy.y += pressure, dz.z += pressure;

    s = stencil_at(cells);
    v -= dx * s.offset.x + dy * s.offset.y + dz * s.offset.z;
    int3 at = s.base - corner;
    bool in_tile = all(at >= 0 & at + 2 < TILE);
    int first = (at.z * TILE.y + at.y) * TILE.x + at.x;
    EACH_NODE
    {
        float3 own = v + dx * (k % 3) + dy * (k / 3 % 3) + dz * (k / 9);
        int4 share = convert_int4(FIXED * WEIGHT(s, k) * (float4)(own, 1));
        int node = first + (k / 9 * TILE.y + k / 3 % 3) * TILE.x + k % 3;
        if (in_tile)
            add_to_tile(tile + NODE_WORDS * node, share);
        else
            add_to_grid(sums, s.base + STEP(k), share);
    }
    return (float4)(to_world(cells), volume);
}

// @over drops
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
move(global float4 *drops_position, global const uint *drops_block,
     global const float4 *water_velocity, global int4 *water_sums, uint count)
{
    local int tile[NODE_WORDS * TILE_NODES];
    uint item = get_local_id(0), first = get_group_id(0) * GROUP;
    if (first % BATCH) return;
    int3 corner = 4 * convert_int3(as_uchar4(drops_block[first]).xyz) - 1;
    for (uint i = item; i < NODE_WORDS * TILE_NODES; i += GROUP) tile[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = first + item; i < min(first + BATCH, count); i += GROUP)
        drops_position[i] =
            move_drop(drops_position[i], water_velocity, (global int *)water_sums, tile, corner);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = item; i < TILE_NODES; i += GROUP) {
        int4 sum = vload4(0, tile + NODE_WORDS * i);
        int3 at = corner + (int3)(i % TILE.x, i / TILE.x % TILE.y, i / (TILE.x * TILE.y));
        if (any(sum != 0)) add_to_grid((global int *)water_sums, at, sum);
    }
}

// ---- What is drawn ------------------------------------------------------------------------------

// The surface lies where the grid holds a third of the water's usual mass.
// @over water @per_frame
kernel void shape(global float *water_field, global const int4 *water_sums, uint drops_count)
{
    int3 at = HERE;
    float mass = 0, usual = FIXED * drops_count / pown(0.4f * N, 3);
    if (all(at > 0 & at < N - 1)) {
        global const int4 *own = &water_sums[NODE(at)];
        mass = (2.0f * own->w + own[-1].w + own[1].w + own[-N].w + own[N].w + own[-N * N].w +
                own[N * N].w) /
               8;
    }
    water_field[NODE(at)] = 0.58f - sqrt(mass / usual);
}

// Water is white where it is thin and fast, and darker where it is deep.
// @over water vertices @per_frame
kernel void paint(global const float *water_position, global const float *water_normal,
                  global float *water_color, global const float *water_field,
                  global const float4 *water_velocity,
                  float3 shallows, // @param 0.2, 0.75, 0.85 color
                  float3 depths)   // @param 0.02, 0.3, 0.62 color
{
    size_t i = get_global_id(0);
    float3 p = to_cells(vload3(i, water_position)), inward = -vload3(i, water_normal);
    float thickness = 0, speed = 0;
    for (int step = 1; step <= 8; step++) {
        stencil s = stencil_at(clamp(p + inward * step * (N / 100.0f), 1, N - 2));
        EACH_NODE
        {
            float inside =
                WEIGHT(s, k) * clamp(-3 * water_field[NODE(s.base + STEP(k))], 0.0f, 1.0f);
            thickness += inside / 8;
            if (step == 1)
                speed += WEIGHT(s, k) * length(water_velocity[NODE(s.base + STEP(k))].xyz);
        }
    }
    float foam = (1 - smoothstep(0.02f, 0.3f, thickness)) * smoothstep(0.2f, 1.5f, speed);
    vstore3(mix(mix(shallows, depths, thickness), 1, foam), i, water_color);
}
