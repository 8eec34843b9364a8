/* What the host tells the kernels, and what they tell each other. compute/src/particles/rules.h
 * has the same structs, and particles.h explains their fields. */
#ifndef KNEAD_PARTICLES_RULES_CL
#define KNEAD_PARTICLES_RULES_CL

#include <knead/algorithms/common.cl>
#include <knead/particles.cl>
#include <knead/quaternion.cl>

enum { MOST_KEYS = 8, MOST_EMITTERS = 16, MOST_OWN_FORCES = 8 };
enum { EMIT_POINT, EMIT_SPHERE, EMIT_BOX, EMIT_CONE, EMIT_MESH };
enum { NO_TRIGGER, ON_DEATH, ON_HIT, WHILE_ALIVE };
enum { FORCE_GRAVITY, FORCE_DRAG, FORCE_ATTRACTOR, FORCE_VORTEX, FORCE_CURL };
enum { COLLIDE_PLANE, COLLIDE_SPHERE, COLLIDE_BOX, COLLIDE_HEIGHTS, COLLIDE_MESH, COLLIDE_CAPSULE };
enum { NO_COLLIDER = 16 };
enum { EVENT_HIT, EVENT_DEATH };
enum { BY_SLOT, SORTED_IN_GROUP, SORTED_BY_HOST };

/* More of a particle's flags. */
enum { JUST_DIED = 8, TOUCHING = 16 };

/* They also hold the collider that it hit, and its look: 0 for a numbered emitter, or else its
 * effect's number times MOST_EMITTERS, plus its emitter's place in the file. */
enum { COLLIDER_SHIFT = 10, COLLIDER_BITS = 31 << COLLIDER_SHIFT, LOOK_SHIFT = 16 };

/* An effect's burst made it in this update, so it is drawn once however short its life. */
enum { UNSEEN = 512 };

/* A collider met it between two steps, and the next one is to judge that hit. */
enum { PUSHED = 128, KILLED_BY_PUSH = 256 };

/* It was born in this update, on a mesh as that is at the update's end. */
enum { FROM_MESH = 64 };

/* How near a particle comes to a triangle, as a share of the size of their coordinates. */
#define SKIN 0x1p-18f

typedef struct pose {
    float4 position, rotation;
} pose;

/* What a particle takes from its emitter once, as it is born. */
typedef struct birth_rule {
    float4 extent; /* half size, radius */
    float4 color;
    float2 lifetime, speed, size, spin;
    float scale, spread, inherit_velocity;
    uint shape;
} birth_rule;

typedef struct response {
    float bounce, friction;
    uint kills;
} response;

typedef struct emitter_rule {
    pose pose;
    birth_rule birth;
    float4 key_colors[MOST_KEYS];
    float key_lives[MOST_KEYS], key_sizes[MOST_KEYS];
    float collision_radius, rate;
    uint trigger, count, key_count, blended, inherits_color;
    uint reports;  /* the flags that make an event */
    uint children; /* a mask of its sub-emitters */
    uint own_response;
    response response;
    uint unused[3];
} emitter_rule;

typedef struct force_rule {
    float4 vector, position;
    float strength, radius;
    uint kind, emitters;
} force_rule;

/* An effect's emitter. Its pose and forces are in its play's space. */
typedef struct effect_rule {
    emitter_rule emitter;
    force_rule forces[MOST_OWN_FORCES];
    float4 axis;
    uint force_count, is_local, collides, ribbon;
} effect_rule;

enum { NO_RIBBON, RIBBON_ON_AXIS, RIBBON_TO_CAMERA };

typedef struct play_rule {
    pose from, to; /* as the update's steps start and end */
    float4 tint;
    uint2 tag;
    float scale;
    uint flags;
} play_rule;

/* An ended play's particles vanish. The host waits to hear that a watched one has none left. */
enum { PLAY_IS_LOCAL = 1, PLAY_ENDED = 2, PLAY_WATCHED = 4 };

typedef struct collider_rule {
    pose pose;
    float4 extent, velocity;
    response response;
    uint shape, emitters;
    uint tree, tree_mask; /* which of the kernel's trees */
    uint tree_moves;      /* it was refitted since the last update */
} collider_rule;

/* A numbered emitter, as it was for one batch. */
typedef struct snapshot {
    pose from, to; /* at the step's start and end */
    birth_rule birth;
    float4 velocity;
    uint emitter, burst, unused[2];
} snapshot;

/* Births from one emitter, spread evenly over a step. */
typedef struct batch {
    float start, interval;               /* in shares of the step; a burst has no interval */
    uint first, count;                   /* its first birth's rank among the host's */
    uint look, source;                   /* an effect's emitter and a play, or 0 and a snapshot */
    uint first_triangle, triangle_count; /* among the gathered ones */
} batch;

typedef struct step_args {
    float4 eye;
    ulong emitted;             /* the births that the host asks for */
    ulong before_children;     /* the first of those, which outrank the sub-emitters' */
    ulong low_priority;        /* the last of them, which leave a quarter of the pool free */
    ulong rules_at, report_at; /* in words, as are the next three */
    ulong events_at, sightings_at, height_offset;
    uint height_stride, height_columns, height_rows;
    uint emitter_count, force_count, collider_count, play_count, snapshot_count, batch_count;
    uint look_count, capacity, event_room, vertex_count, seed, stamp;
    uint is_first, reports_events, reports_bounds, order;
    float dt, time, lead; /* a step with a dt of 0 only lets moving colliders push the particles */
    float motion_from, motion_to; /* the step's share of colliders' and plays' motion */
    float motion_time, play_time; /* that all of each takes */
    uint phases, unused;
} step_args;

/* All but the effects are uploaded for each step, one array after another. */
typedef struct system_rules {
    step_args step;
    global const emitter_rule *emitters;
    global const force_rule *forces;
    global const collider_rule *colliders;
    global const play_rule *plays;
    global const snapshot *snapshots;
    global const batch *batches;
    global const effect_rule *effects; /* by look */
} system_rules;

typedef struct tally {
    ulong born, dropped, lost_events;
    uint alive, events;
    uint used, children; /* the slots that are taken, and the births that they are owed */
    uint next_id, stamp;
    uint shown; /* the instances that the last update filled */

    /* What one phase of a step leaves for a later one. */
    uint filled, moved, events_before;
} tally;

/* Names one particle for as long as it lives: its slot plus one, and its id. */
typedef uint2 particle_link;

/* What an effect's particle has beyond its kn_particle. */
typedef struct origin {
    float x, y, z; /* its look's axis */
    uint play;
    particle_link previous;   /* in its ribbon */
    particle_link last_child; /* in the ribbon that it trails */
} origin;

/* A system's lists. Each is in order of slot, and has room for the capacity. */
typedef struct pool {
    global kn_particle *particles;
    global tally *tally;
    global float4 *contacts; /* for each slot, its latest hit's */
    global uint2 *faces;     /* the same: its triangle and placement */
    global uint *used;       /* the living, and the dead whose children are yet to be born */
    global uint *children;   /* for each of those, how many children the ones before it are owed */
    global uint *living;
    global origin *origins; /* for each slot; then the newest link of each play's emitters */
} pool;

/* NVIDIA's compiler would move a struct one word at a time, which takes twice as long. */
static kn_particle load_particle(global const kn_particle *from)
{
    global const float4 *fours = (global const float4 *)from;
    const float4 fourth = fours[3];
    const uint4 fifth = ((global const uint4 *)from)[4];
    return (kn_particle){fours[0].xyz, fours[1].xyz,      fours[2], fourth.x, fourth.y, fourth.z,
                         fourth.w,     as_float(fifth.x), fifth.y,  fifth.z,  fifth.w,  fours[5]};
}

/* All but the colour, which a step does not change. */
static void store_motion(const kn_particle *p, global kn_particle *to)
{
    global float4 *fours = (global float4 *)to;
    fours[0] = (float4)(p->position, 0);
    fours[1] = (float4)(p->velocity, 0);
    fours[3] = (float4)(p->size, p->angle, p->spin, p->age);
    ((global uint4 *)to)[4] = (uint4)(as_uint(p->lifetime), p->id, p->emitter, p->flags);
    fours[5] = p->before;
}

static uint count_births(const step_args *step, global const tally *tally)
{
    const ulong wanted = step->emitted + tally->children;
    const uint most_for_low = max(step->capacity - step->capacity / 4, tally->used);
    return max(min(wanted - step->low_priority, (ulong)(step->capacity - tally->used)),
               min(wanted, (ulong)(most_for_low - tally->used)));
}

static uint collider_in(uint flags)
{
    return (flags & COLLIDER_BITS) >> COLLIDER_SHIFT;
}

/* A user's kernel could have written anything in a particle, so these three keep within bounds. */
static uint look_in(const system_rules *rules, uint flags)
{
    const uint look = flags >> LOOK_SHIFT;
    return look < rules->step.look_count && rules->step.play_count ? look : 0;
}

static global const emitter_rule *emitter_of(const system_rules *rules, uint look, uint emitter)
{
    return look ? &rules->effects[look].emitter
                : rules->emitters + min(emitter, rules->step.emitter_count - 1);
}

static global const play_rule *play_of(const system_rules *rules, const pool *pool, uint slot)
{
    return rules->plays + min(pool->origins[slot].play, rules->step.play_count - 1);
}

/* The look of another emitter of the same effect. */
static uint look_beside(uint look, uint emitter)
{
    return look ? look / MOST_EMITTERS * MOST_EMITTERS + emitter : 0;
}

/* How many particles sub-emitter `child` owes for the parent's last step. */
static uint count_children(global const emitter_rule *child, uint flags, float age_before,
                           float age)
{
    if (child->trigger == WHILE_ALIVE)
        return (uint)(age * child->rate) - (uint)(max(age_before, 0.0f) * child->rate);
    return flags & (child->trigger == ON_HIT ? KN_PARTICLE_HIT : JUST_DIED) ? child->count : 0;
}

#endif
