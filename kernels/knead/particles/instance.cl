/* kn_particle_instance and kn_particle_detail, as kernels see them. */
#ifndef KNEAD_PARTICLES_INSTANCE_CL
#define KNEAD_PARTICLES_INSTANCE_CL

typedef struct particle_instance {
    float4 place; /* position, size */
    float4 color;
    float4 motion; /* velocity, angle */
    float life;
    uint id, emitter, slot;
} particle_instance;

typedef struct particle_detail {
    uint4 axis; /* and look */
    float4 previous_place, previous_color;
    float4 previous_axis; /* and life */
} particle_detail;

#endif
