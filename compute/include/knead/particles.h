/* Particles that are born, move and die on the device, and end up in a buffer that any renderer can
 * draw. The rules atop compute.h hold here too. docs/particles.md is the guide.
 *
 * A system is a pool of particles with numbered emitters, forces and colliders. Set one again to
 * move or change it. A `rotation` is a quaternion as cglm stores it; zeros mean none. An `emitters`
 * mask has bit N for emitter N's particles; 0 means all. A [2] is a least and a greatest value to
 * choose between. A positive one alone, as in {3}, is exactly that; {-3} is from -3 to 0, and
 * {-3, -3} is exact. Numbers must be finite: KN_ERROR_USAGE. */
#ifndef KNEAD_PARTICLES_H
#define KNEAD_PARTICLES_H

#include <knead/tree.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Systems -------------------------------------------------------------------------------- */

/* clang-format off */
typedef struct kn_particles { uint64_t id; } kn_particles;
/* clang-format on */

enum { KN_MAX_EMITTERS = 16, KN_MAX_FORCES = 16, KN_MAX_COLLIDERS = 16, KN_MAX_KEYS = 8 };

typedef struct kn_particles_desc {
    size_t capacity; /* the most that can be alive */
    uint32_t seed;
    double step;    /* a fixed step in seconds, which repeats the same particles at any frame rate.
                       By default each update is cut into equal steps of at most 1/30 */
    double prewarm; /* seconds that the first update runs before its own, reporting no events */
    size_t event_capacity; /* for one update; by default 1024 */
    uint32_t vertex_count; /* of one particle, for the draw command; by default 4 */
    bool bounds;           /* measure them at each update */
    kn_kernel kernel;      /* optional: runs before each step, as <knead/particles.cl> describes */
} kn_particles_desc;

/* KN_ERROR_RANGE unless both capacities are within 2^28 and the pool's is not 0, or if
 * prewarm is more than 10000 steps. */
KN_API kn_particles kn_create_particles_sized(kn_context *kn, const kn_particles_desc *desc,
                                              size_t desc_size);
static inline kn_particles kn_create_particles(kn_context *kn, const kn_particles_desc *desc)
{
    return kn_create_particles_sized(kn, desc, sizeof *desc);
}

/* Waits for the system's work. A null handle is ignored. */
KN_API kn_status kn_destroy_particles(kn_context *kn, kn_particles particles);

/* ---- Emitters ------------------------------------------------------------------------------- */

typedef enum kn_emitter_shape {
    KN_EMIT_POINT = 0, /* in every direction */
    KN_EMIT_SPHERE,    /* from within `radius`, outwards */
    KN_EMIT_BOX,       /* from within `half_size`, along +Y */
    KN_EMIT_CONE,      /* from a disc of `radius`, fanning out from +Y by `spread` at its rim */
    KN_EMIT_MESH       /* evenly over the triangles as they are now, from their front */
} kn_emitter_shape;

/* What makes a sub-emitter emit. Its shape then stands at the particle that set it off. */
typedef enum kn_trigger {
    KN_NO_TRIGGER = 0,
    KN_ON_DEATH,   /* `count` particles */
    KN_ON_HIT,     /* the same, with +Y turned to the collider's normal */
    KN_WHILE_ALIVE /* a trail, at `rate` for each parent */
} kn_trigger;

/* A particle's look at one point of its life. This struct never grows. */
typedef struct kn_particle_key {
    float life;     /* from 0 at birth to 1 at death */
    float size;     /* across */
    float color[4]; /* linear, and it may pass 1; then opacity */
} kn_particle_key;

typedef struct kn_emitter_desc {
    kn_emitter_shape shape;
    float position[3], rotation[4]; /* births are spread along the way from the last update's */
    float scale;                    /* of the shape; by default 1 */
    float radius, half_size[3];
    kn_view mesh_positions; /* three floats each */
    kn_buffer mesh_indices; /* these four are as in kn_topology_desc */
    size_t index_offset, index_count, index_size;

    double rate; /* particles a second */
    kn_trigger trigger;
    uint32_t parent; /* the emitter whose particles are the trigger; it may be this one */
    uint32_t count;

    float lifetime[2]; /* in seconds; by default 1 */
    float speed[2];
    float spread;           /* radians by which a direction may stray from the shape's */
    float inherit_velocity; /* the share of the parent particle's, or of the emitter's: how far it
                               moved since the last update, over this one's dt */
    float size[2];          /* times the keys'; by default 1 */
    float spin[2];          /* radians a second, from a random angle */
    float color[4]; /* times the keys'; all zeros mean white, or the parent particle's, and black is
                       {0, 0, 0, 1} */

    /* In order of life; two at one life make a sudden change. If none has a colour they are white,
     * and if none has a size, 1 across. */
    kn_particle_key keys[KN_MAX_KEYS];
    bool blended; /* it covers what is behind it; otherwise it adds light */
    float collision_radius;
    bool report_hits, report_deaths;
    uint8_t reserved[2];

    /* With `own_response`, the other three replace each collider's, for these particles. Without
     * it they must be zero. Since 0.2.0. */
    float bounce, friction;
    bool kills, own_response;
    uint8_t reserved2[6];
} kn_emitter_desc;

/* Its living particles take the new keys. NULL stops it, and lets it start elsewhere without a
 * streak or a velocity. KN_ERROR_RANGE for an index, parent or mesh that is out of bounds;
 * KN_ERROR_USAGE for a negative amount, a mesh that is not whole triangles, a sub-emitter with a
 * mesh, keys out of order, or a colour that could never show: `color` or all the keys have one, but
 * no opacity. */
KN_API kn_status kn_set_emitter_sized(kn_context *kn, kn_particles particles, uint32_t index,
                                      const kn_emitter_desc *desc, size_t desc_size);
static inline kn_status kn_set_emitter(kn_context *kn, kn_particles particles, uint32_t index,
                                       const kn_emitter_desc *desc)
{
    return kn_set_emitter_sized(kn, particles, index, desc, sizeof *desc);
}

/* Emits at the start of the next step, as the emitter is now, so one emitter can make unlike
 * bursts in a frame. Only its mesh, its velocity and the fields from `keys` on are read later.
 * KN_ERROR_STATE if it is not set. */
KN_API kn_status kn_burst(kn_context *kn, kn_particles particles, uint32_t emitter, uint32_t count);

/* ---- Forces and colliders ------------------------------------------------------------------- */

typedef enum kn_force_kind {
    KN_FORCE_GRAVITY = 0, /* accelerates by `vector` */
    KN_FORCE_DRAG,        /* towards the wind's velocity `vector`, at `strength` a second */
    KN_FORCE_ATTRACTOR,   /* by strength / distance^2 towards `position`, softened in `radius` */
    KN_FORCE_VORTEX,      /* around the axis `vector` through `position`, by `strength` at `radius`
                             from it and less elsewhere */
    KN_FORCE_CURL /* by about `strength`, in eddies `radius` across that drift at `vector` */
} kn_force_kind;

typedef struct kn_force_desc {
    kn_force_kind kind;
    float vector[3], position[3];
    float strength;
    float radius; /* by default 1 */
    uint32_t emitters;
} kn_force_desc;

/* NULL removes it. KN_ERROR_RANGE for the index; KN_ERROR_USAGE for a negative drag or radius, or a
 * vortex with no axis. */
KN_API kn_status kn_set_force_sized(kn_context *kn, kn_particles particles, uint32_t index,
                                    const kn_force_desc *desc, size_t desc_size);
static inline kn_status kn_set_force(kn_context *kn, kn_particles particles, uint32_t index,
                                     const kn_force_desc *desc)
{
    return kn_set_force_sized(kn, particles, index, desc, sizeof *desc);
}

typedef enum kn_collider_shape {
    KN_COLLIDE_PLANE = 0, /* solid below; +Y is its normal */
    KN_COLLIDE_SPHERE,
    KN_COLLIDE_BOX,
    KN_COLLIDE_HEIGHTS, /* solid below, within the x and z of `half_size`; one to a system */
    KN_COLLIDE_MESH,    /* either side of `tree`'s triangles, which move from where they were before
                           its latest refit; four to a system. Since 0.2.0 */
    KN_COLLIDE_CAPSULE  /* within `radius` of the Y axis, from -half_size[1] to half_size[1]. It
                           moves at  `velocity`, and reaches `position` as the update ends. Since
                           0.2.0 */
} kn_collider_shape;

typedef struct kn_collider_desc {
    kn_collider_shape shape;
    float position[3], rotation[4];
    float velocity[3]; /* which it passes on to what it hits */
    float radius, half_size[3];
    kn_view heights;  /* a float each, in rows along x, from the least x and z */
    uint32_t columns; /* heights in a row */
    float bounce;     /* the share of its speed that a particle keeps along the normal */
    float friction;   /* Coulomb's coefficient */
    bool kills;
    uint32_t emitters;
    uint8_t reserved[4];
    kn_tree tree;       /* a mesh's or a level, which must outlive the collider. Since 0.2.0 */
    uint32_t tree_mask; /* of the placements to meet, as in tree.h. Since 0.2.0 */
    uint8_t reserved2[4];
} kn_collider_desc;

/* NULL removes it. KN_ERROR_RANGE for the index; KN_ERROR_USAGE for a negative amount, a second
 * height field, or one that is not at least two whole rows of two with an extent, a fifth tree, or
 * a tree with a position or rotation: place it in a level instead. */
KN_API kn_status kn_set_collider_sized(kn_context *kn, kn_particles particles, uint32_t index,
                                       const kn_collider_desc *desc, size_t desc_size);
static inline kn_status kn_set_collider(kn_context *kn, kn_particles particles, uint32_t index,
                                        const kn_collider_desc *desc)
{
    return kn_set_collider_sized(kn, particles, index, desc, sizeof *desc);
}

/* ---- Each frame ----------------------------------------------------------------------------- */

typedef struct kn_particles_update {
    double dt; /* in seconds; 0 only sorts again, and lets a refitted tree push */
    bool sort; /* the farthest from `eye` first */
    float eye[3];
} kn_particles_update;

/* Advances the system and fills its buffers. It never waits. With GL, call it between kn_begin and
 * kn_end. KN_ERROR_USAGE for a negative dt; KN_ERROR_RANGE for more than 10000 steps. If the
 * descriptor's kernel fails, the rest still runs. */
KN_API kn_status kn_update_particles_sized(kn_context *kn, kn_particles particles,
                                           const kn_particles_update *update, size_t update_size);
static inline kn_status kn_update_particles(kn_context *kn, kn_particles particles,
                                            const kn_particles_update *update)
{
    return kn_update_particles_sized(kn, particles, update, sizeof *update);
}

typedef enum kn_event_kind { KN_EVENT_HIT = 0, KN_EVENT_DEATH } kn_event_kind;

/* This struct never grows. */
typedef struct kn_particle_event {
    float position[3];
    uint32_t kind;     /* a kn_event_kind */
    float velocity[3]; /* after it */
    uint32_t id;       /* the particle's: births are numbered in order, dropped ones too */
    float normal[3];   /* of a hit, as are `speed` and `collider` */
    float speed;       /* towards the collider */
    uint32_t collider; /* KN_MAX_COLLIDERS for a hit that a kernel raised */
    uint32_t emitter, slot;
    float age;
} kn_particle_event;

typedef struct kn_particles_report {
    const kn_particle_event *events; /* new since the last poll, step by step; kept till the next */
    size_t event_count;

    /* As of the latest update that has come back: */
    size_t alive;
    uint64_t born;
    uint64_t dropped;                   /* births that found the pool full */
    uint64_t lost_events;               /* that found no room, as when the game does not poll */
    float bounds_min[3], bounds_max[3]; /* sizes included; zeros if none is alive */

    /* For each event that is a hit on a tree, the triangle's number and the placement's id; 0 for
     * other events. Since 0.2.0. */
    const uint32_t *triangles, *placements;
} kn_particles_report;

/* Takes what the device has sent back, usually a frame or two late. It never waits.
 * Polling alone brings the rest, so a paused game misses nothing. */
KN_API kn_status kn_poll_particles_sized(kn_context *kn, kn_particles particles,
                                         kn_particles_report *report, size_t report_size);
static inline kn_status kn_poll_particles(kn_context *kn, kn_particles particles,
                                          kn_particles_report *report)
{
    return kn_poll_particles_sized(kn, particles, report, sizeof *report);
}

/* ---- Drawing -------------------------------------------------------------------------------- */

/* This struct never grows. */
typedef struct kn_particle_instance {
    float position[3], size;
    float color[4]; /* premultiplied, for glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA) */
    float velocity[3], angle;
    float life;
    uint32_t id, emitter;
    uint32_t slot; /* its index in the pool, and so in a kernel's own state */
} kn_particle_instance;

/* If the context has GL, both buffers are shared: see kn_gl_buffer. */
typedef struct kn_particles_info {
    size_t capacity;
    kn_buffer instances; /* a kn_particle_instance for each of the living, then ones whose size and
                            colour are 0: without indirect drawing, draw all `capacity` */
    kn_buffer command;   /* five uint32_t, {vertex_count, alive, 0, 0, 0}: for glDrawArraysIndirect
                            or glDrawElementsIndirect */
} kn_particles_info;

KN_API kn_status kn_get_particles_info_sized(kn_context *kn, kn_particles particles,
                                             kn_particles_info *info, size_t info_size);
static inline kn_status kn_get_particles_info(kn_context *kn, kn_particles particles,
                                              kn_particles_info *info)
{
    return kn_get_particles_info_sized(kn, particles, info, sizeof *info);
}

#ifdef __cplusplus
}
#endif

#endif
