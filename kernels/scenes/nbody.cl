// Two galaxies collide, and every star pulls on every other. position.w is each one's mass.
#ifdef KN_CPU
// @points 2048
#else
// @points 65536
#endif

#include <knead/quaternion.cl>
#include <knead/random.cl>

#define TILE 128 // @tune 32 64 128 256

#define CORE_MASS 0.22f
#define DISC_MASS 0.05f
#define DISC_RADIUS 0.75f
#define SOFTENING 0.008f // squared; it keeps a close pass from flinging stars away

// The first two bodies are the cores. The rest circle one of them, in a tilted disc.
// @once
kernel void form(global float4 *position, global float4 *velocity, global float *color, uint count)
{
    uint i = get_global_id(0);
    float side = i % 2 ? 1 : -1;
    float4 dice = kn_uniform4(kn_random(1, i, 0));
    float share = i < 2 ? 0 : dice.x, r = DISC_RADIUS * share;
    float speed = r * sqrt((CORE_MASS + DISC_MASS * share) * powr(r * r + SOFTENING, -1.5f));
    float3 out = (float3)(cospi(2 * dice.y), 0.05f * (dice.z - 0.5f), sinpi(2 * dice.y));
    kn_quat tilt = kn_quat_axis_angle((float3)(1, 0, side), 0.35f + 0.3f * side);

    position[i] = (float4)(side * (float3)(0.85f, 0, -0.45f) + kn_quat_rotate(tilt, r * out),
                           i < 2 ? CORE_MASS : 2 * DISC_MASS / count);
    velocity[i] = (float4)(side * (float3)(-0.19f, 0, -0.13f) +
                               kn_quat_rotate(tilt, speed * (float3)(out.z, 0, -out.x)),
                           0);
    float3 rim = i % 2 ? (float3)(0.3f, 0.55f, 1) : (float3)(1, 0.42f, 0.25f);
    vstore3(0.7f * mix((float3)(1, 0.9f, 0.7f), rim, sqrt(share)), i, color);
}

// A group loads a tile of bodies into local memory, where all its work items then read it.
kernel __attribute__((reqd_work_group_size(TILE, 1, 1))) void
attract(global float4 *position, global const float4 *previous_position, global float4 *velocity,
        local float4 *tile, uint count, float dt,
        float gravity) // @param 1 [0, 3]
{
    uint i = get_global_id(0), item = get_local_id(0);
    float3 p = previous_position[min(i, count - 1)].xyz, pull = 0;
    for (uint first = 0; first < count; first += TILE) {
        tile[item] = first + item < count ? previous_position[first + item] : (float4)(0);
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 8
        for (uint other = 0; other < TILE; other++) {
            float3 to = tile[other].xyz - p;
            float nearness = native_rsqrt(to.x * to.x + to.y * to.y + to.z * to.z + SOFTENING);
            pull += to * (tile[other].w * nearness * nearness * nearness);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (i >= count) return;
    velocity[i].xyz += gravity * pull * dt;
    position[i].xyz = p + velocity[i].xyz * dt;
}
