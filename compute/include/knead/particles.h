/* Particles that are born, move and die on the device, and end up in a buffer that any renderer can
 * draw. The rules atop compute.h hold here too. docs/particles.md is the guide.
 *
 * A system is a pool of particles with numbered emitters, forces and colliders. Set one again to
 * move or change it. A `rotation` is a quaternion as cglm stores it; zeros mean none. An `emitters`
 * mask has bit N for emitter N's particles; 0 means all. A [2] is a least and a greatest value to
 * choose between. A positive one alone, as in {3}, is exactly that; {-3} is from -3 to 0, and
 * {-3, -3} is exact. Numbers must be finite: KN_ERROR_USAGE.
 *
 * Effect files play in the same pool; docs/effects.md is their guide. */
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

/* Empties the pool, as for a new level. Plays end now, bursts and events that wait are dropped, and
 * the particles go at the next update. Effects, emitters, forces and colliders stay. Since 0.2.0.
 */
KN_API kn_status kn_clear_particles(kn_context *kn, kn_particles particles);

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

/* ---- Effects, since 0.2.0 ------------------------------------------------------------------- */

/* An effect is a loaded file, and a play is one run of it. Its particles report KN_MAX_EMITTERS as
 * their emitter, and meet the pool's forces and colliders whose mask is 0. */
/* clang-format off */
typedef struct kn_effect  { uint64_t id; } kn_effect;
typedef struct kn_playing { uint64_t id; } kn_playing;
/* clang-format on */

/* Finds, reads and watches the file as kn_load_program does. An edit takes hold at an update, for
 * plays under way too; after a bad one the last good version plays on. KN_ERROR_FILE, or
 * KN_ERROR_BUILD with FILE:LINE:COL: error: TEXT. With hot_reload, a file with a mistake still
 * gives a live handle, which emits nothing until it is mended. KN_ERROR_RANGE past 1023 in a pool.
 */
KN_API kn_effect kn_load_effect(kn_context *kn, kn_particles particles, const char *path);

/* Ends its plays at once. An effect also ends with its pool. A null handle is ignored. */
KN_API kn_status kn_destroy_effect(kn_context *kn, kn_effect effect);

typedef struct kn_effect_info {
    const char *error; /* why the latest edit was refused, or ""; kept until the next update */
    uint64_t version;  /* 1 once it has been read without a mistake, and one more at each reload */
    kn_kernel kernel;  /* the file's own, or null. It stays while the file names the same one */
    size_t play_count; /* of those that are not over */
} kn_effect_info;

KN_API kn_status kn_get_effect_info_sized(kn_context *kn, kn_effect effect, kn_effect_info *info,
                                          size_t info_size);
static inline kn_status kn_get_effect_info(kn_context *kn, kn_effect effect, kn_effect_info *info)
{
    return kn_get_effect_info_sized(kn, effect, info, sizeof *info);
}

typedef struct kn_play_desc {
    float position[3], rotation[4];
    float scale;   /* of its distances, speeds, sizes and own forces; by default 1 */
    float tint[4]; /* times its colours and opacity; all zeros mean white */
    float rate;    /* times its rates and bursts; by default 1, so give 1e-9 for none */
    bool local;    /* all its particles move with it, as a `local` emitter's do */
    uint8_t reserved[3];
    uint64_t tag; /* comes back with each of its events, such as who fired */

    /* For its emitters whose shape is a mesh, as in kn_emitter_desc. */
    kn_view mesh_positions;
    kn_buffer mesh_indices;
    size_t index_offset, index_count, index_size;
} kn_play_desc;

/* Starts a play at the next step. It ends by itself once it has run its course, so the handle need
 * not be kept. `desc` may be NULL. KN_ERROR_USAGE for a negative amount, or if the effect emits
 * from a mesh and none is given. */
KN_API kn_playing kn_play_sized(kn_context *kn, kn_effect effect, const kn_play_desc *desc,
                                size_t desc_size);
static inline kn_playing kn_play(kn_context *kn, kn_effect effect, const kn_play_desc *desc)
{
    return kn_play_sized(kn, effect, desc, sizeof *desc);
}

/* The calls below do nothing, and give no error, for a null handle or a play that is over. */

/* Moves a play. Births are spread along the way from the last update's place. A null `rotation`
 * keeps the present one. */
KN_API kn_status kn_move_playing(kn_context *kn, kn_playing playing, const float position[3],
                                 const float rotation[4]);

/* Replaces all that kn_play was given, but keeps the mesh if `desc` has none. The tint and tag
 * change for living particles too. */
KN_API kn_status kn_set_playing_sized(kn_context *kn, kn_playing playing, const kn_play_desc *desc,
                                      size_t desc_size);
static inline kn_status kn_set_playing(kn_context *kn, kn_playing playing, const kn_play_desc *desc)
{
    return kn_set_playing_sized(kn, playing, desc, sizeof *desc);
}

/* Stops emitting, and lets the living particles and their sub-emitters finish. A play that has had
 * no step yet still makes the bursts that have no delay. */
KN_API kn_status kn_stop(kn_context *kn, kn_playing playing);

/* Ends a play at once. Its particles go at the next update, with no events or sub-emitters. */
KN_API kn_status kn_stop_now(kn_context *kn, kn_playing playing);

/* False once a play emits no more and its last particle has died. Like the events, that news comes
 * a frame or two late, and not before the last of them can be polled. */
KN_API bool kn_is_playing(kn_context *kn, kn_playing playing);

/* ---- Each frame ----------------------------------------------------------------------------- */

typedef struct kn_particles_update {
    double dt;    /* in seconds; 0 only sorts again, and lets a refitted tree push */
    bool sort;    /* the farthest from `eye` first */
    float eye[3]; /* an effect's `cull_distance` is from here too */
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
    const uint64_t *tags; /* for each event, its play's; 0 for a numbered emitter. Since 0.2.0 */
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

/* What drawing an effect's particle needs beyond its instance. This struct never grows. Since
 * 0.2.0. */
typedef struct kn_particle_detail {
    float axis[3]; /* a unit: its look's axis, in the world. For a ribbon that faces the camera, the
                      ribbon's direction here */
    uint32_t look; /* for kn_get_particle_look */

    /* Only for a ribbon, where each particle is a quad that reaches back to the one born before it.
     * These are that one's; the oldest particle repeats its own. */
    float previous_position[3], previous_size;
    float previous_color[4];
    float previous_axis[3], previous_life;
} kn_particle_detail;

/* If the context has GL, the buffers are shared: see kn_gl_buffer. */
typedef struct kn_particles_info {
    size_t capacity;
    kn_buffer instances; /* a kn_particle_instance for each of the living, then ones whose size and
                            colour are 0: without indirect drawing, draw all `capacity` */
    kn_buffer command;   /* five uint32_t, {vertex_count, alive, 0, 0, 0}: for glDrawArraysIndirect
                            or glDrawElementsIndirect */

    /* Since 0.2.0: */
    kn_buffer details;     /* a kn_particle_detail beside each living instance; null until the pool
                              has had an effect */
    size_t look_count;     /* every detail's `look` is less */
    uint64_t look_version; /* it changes whenever a look may have */
} kn_particles_info;

KN_API kn_status kn_get_particles_info_sized(kn_context *kn, kn_particles particles,
                                             kn_particles_info *info, size_t info_size);
static inline kn_status kn_get_particles_info(kn_context *kn, kn_particles particles,
                                              kn_particles_info *info)
{
    return kn_get_particles_info_sized(kn, particles, info, sizeof *info);
}

/* These three are since 0.2.0. */
typedef enum kn_look_kind {
    KN_LOOK_UNUSED = 0, /* no particle has this look */
    KN_LOOK_SPRITE,
    KN_LOOK_RIBBON,
    KN_LOOK_MESH
} kn_look_kind;

typedef enum kn_facing {
    KN_FACE_CAMERA = 0,
    KN_FACE_VELOCITY, /* its top points the way that it moves, and it turns to the camera */
    KN_FACE_AXIS,     /* it lies flat, at right angles to the axis */
    KN_FACE_UPRIGHT   /* its top points along the axis, and it turns to the camera. A ribbon is as
                         wide as its size along the axis, like a sword's trail */
} kn_facing;

/* How one emitter of an effect is drawn. Its strings are kept until the look_version changes. */
typedef struct kn_particle_look {
    kn_look_kind kind;
    kn_facing facing;
    const char *texture, *mesh; /* paths, joined to the effect file's folder; or "" */
    uint32_t columns, rows;     /* of a flipbook, whose frames run as text does; at least 1 */
    float cycles;               /* through the flipbook in one life; 0 stays on one frame */
    float stretch;     /* KN_FACE_VELOCITY adds this many seconds of motion to its length */
    float softness;    /* it fades within this distance of what is behind it */
    bool random_frame; /* each particle starts at another frame */
    uint8_t reserved[3];
} kn_particle_look;

/* Look 0 is the numbered emitters': a plain sprite. KN_ERROR_RANGE from look_count on. Since 0.2.0.
 */
KN_API kn_status kn_get_particle_look_sized(kn_context *kn, kn_particles particles, size_t index,
                                            kn_particle_look *look, size_t look_size);
static inline kn_status kn_get_particle_look(kn_context *kn, kn_particles particles, size_t index,
                                             kn_particle_look *look)
{
    return kn_get_particle_look_sized(kn, particles, index, look, sizeof *look);
}

#ifdef __cplusplus
}
#endif

#endif
