#include "particles.h"

/* On small whole numbers this spring is exact and repeats every six steps, while w counts them.
 * So any number of steps can be checked to the bit. */
enum { PERIOD = 6 };

const char *const move_kernel =
    "kernel void move(global float4 *position, global float4 *velocity, float dt) {\n"
    "    size_t i = get_global_id(0);\n"
    "    float4 p = position[i], v = velocity[i] - p * (float4)(dt, dt, dt, 0);\n"
    "    velocity[i] = v;\n"
    "    position[i] = p + v * dt;\n"
    "}\n";

const char *const move_shader =
    "#version 430\n"
    "layout(local_size_x = 256) in;\n"
    "layout(std430, binding = 0) restrict buffer P { vec4 position[]; };\n"
    "layout(std430, binding = 1) restrict buffer V { vec4 velocity[]; };\n"
    "layout(location = 0) uniform float dt;\n"
    "void main() {\n"
    "    uint i = gl_WorkGroupID.y * gl_NumWorkGroups.x * 256u + gl_GlobalInvocationID.x;\n"
    "    vec4 p = position[i], v = velocity[i] - p * vec4(dt, dt, dt, 0);\n"
    "    velocity[i] = v;\n"
    "    position[i] = p + v * dt;\n"
    "}\n";

particles particles_create(size_t buffers, size_t count)
{
    const particles start = {buffers, count, count * PARTICLE_SIZE, zeroed(count, PARTICLE_SIZE),
                             zeroed(count, PARTICLE_SIZE)};
    uint32_t seed = 1;
    for (size_t i = 0; i < count * 4; i++) {
        seed = seed * 1664525 + 1013904223;
        start.position[i] = (float)(seed >> 20);
        start.velocity[i] = (float)(1 + (seed >> 12 & 255));
    }
    return start;
}

void particles_free(particles *start)
{
    free(start->position);
    free(start->velocity);
}

bool particles_match(const particles *start, GLuint buffer, size_t steps)
{
    float pulled[2] = {1, 0}, pushed[2] = {0, 1}; /* position and velocity, from each alone */
    for (size_t step = 0; step < steps % PERIOD; step++) {
        pulled[1] -= pulled[0];
        pulled[0] += pulled[1];
        pushed[1] -= pushed[0];
        pushed[0] += pushed[1];
    }
    float *actual = zeroed(1, start->size);
    plain_gl_read(buffer, start->size, actual);
    size_t wrong = 0;
    for (size_t i = 0; i < start->count * 4; i++) {
        const float p = start->position[i], v = start->velocity[i];
        wrong += actual[i] != (i % 4 == 3 ? p + v * (float)steps : p * pulled[0] + v * pushed[0]);
    }
    free(actual);
    return wrong == 0;
}
