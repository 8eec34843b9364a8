/* kn_particle_instance, as kernels see it. */
#ifndef KNEAD_PARTICLES_INSTANCE_CL
#define KNEAD_PARTICLES_INSTANCE_CL

typedef struct particle_instance {
    float4 place; /* position, size */
    float4 color;
    float4 motion; /* velocity, angle */
    float life;
    uint id, emitter, slot;
} particle_instance;

#endif
