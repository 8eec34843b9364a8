// Particles that rise from a ring of jets, fall and bounce. position.w is each one's age.
#ifdef KN_CPU
// @points 40000
#else
// @points 1048576
#endif

#define FLOOR -0.9f
#define GRAVITY 3.0f
#define LIFE 3.0f // seconds
#define JETS 12

// Four numbers from 0 to 1 that depend only on the particle.
float4 dice(uint particle)
{
    uint4 x = (particle * 4 + (uint4)(0, 1, 2, 3)) * 0x9e3779b9u;
    x = (x ^ (x >> 15)) * 0x2c1b3c6du;
    x = (x ^ (x >> 12)) * 0x297a2d39u;
    return convert_float4(x >> 8) * 0x1p-24f;
}

// A third of the particles make the tall jet in the middle.
float3 launch_velocity(uint particle, float birth, float spread, float spin)
{
    float4 r = dice(particle);
    float3 scatter = spread * sqrt(r.x) * (float3)(cospi(2 * r.y), r.z - 0.5f, sinpi(2 * r.y));
    if (particle % 3 == 0) return (float3)(0, 3.4f, 0) + 2 * scatter;
    float turn = 2.0f * (particle / 3 % JETS) / JETS + spin * birth;
    return (float3)(0.62f * cospi(turn), 2.5f, 0.62f * sinpi(turn)) + 0.5f * scatter;
}

void fly(float4 *p, float3 *v, float dt)
{
    v->y -= GRAVITY * dt;
    *p += (float4)(*v, 1) * dt;
    if (p->y >= FLOOR) return;
    p->y = FLOOR;
    *v *= (float3)(0.55f, -0.3f, 0.55f);
}

// Starts each particle part of the way through its life, so the first frame is in full flow.
// @once
kernel void fill(global float4 *position, global float4 *velocity)
{
    size_t i = get_global_id(0);
    float age = LIFE * dice(i).w;
    float4 p = (float4)(0, FLOOR, 0, 0);
    float3 v = launch_velocity(i, -age, 0.1f, 0.1f);
    for (int part = 0; part < 64; part++) fly(&p, &v, age / 64);
    position[i] = p;
    velocity[i] = (float4)(v, 0);
}

kernel void fountain(global float4 *position, global float4 *velocity, global float *color,
                     float time, float dt,
                     float spread, // @param 0.1 [0, 0.5]
                     float spin,   // @param 0.1 [-1, 1]
                     float3 young, // @param 1,0.75,0.35 color
                     float3 old)   // @param 0.15,0.45,1 color
{
    size_t i = get_global_id(0);
    float4 p = position[i];
    float3 v = velocity[i].xyz;
    fly(&p, &v, dt);
    if (p.w > LIFE) {
        float late = p.w - LIFE;
        p = (float4)(0, FLOOR, 0, 0);
        v = launch_velocity(i, time - late, spread, spin);
        fly(&p, &v, late);
    }
    position[i] = p;
    velocity[i] = (float4)(v, 0);
    float life = p.w / LIFE;
    vstore3(mix(young, old, smoothstep(0.1f, 0.55f, life)) * (1 - smoothstep(0.8f, 1, life)), i,
            color);
}
