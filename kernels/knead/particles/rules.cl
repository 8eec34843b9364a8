/* What the host tells the kernels, and what they tell each other. compute/src/particles/rules.h
 * has the same structs, and particles.h explains their fields. */
#ifndef KNEAD_PARTICLES_RULES_CL
#define KNEAD_PARTICLES_RULES_CL

#include <knead/algorithms/common.cl>
#include <knead/particles.cl>
#include <knead/quaternion.cl>

enum { MOST_KEYS = 8 };
enum { EMIT_POINT, EMIT_SPHERE, EMIT_BOX, EMIT_CONE, EMIT_MESH };
enum { NO_TRIGGER, ON_DEATH, ON_HIT, WHILE_ALIVE };
enum { FORCE_GRAVITY, FORCE_DRAG, FORCE_ATTRACTOR, FORCE_VORTEX, FORCE_CURL };
enum { COLLIDE_PLANE, COLLIDE_SPHERE, COLLIDE_BOX, COLLIDE_HEIGHTS, COLLIDE_MESH, COLLIDE_CAPSULE };
enum { NO_COLLIDER = 16 };
enum { EVENT_HIT, EVENT_DEATH };
enum { BY_SLOT, SORTED_IN_GROUP, SORTED_BY_HOST };

/* More of a particle's flags. The collider that it hit is in the bits from COLLIDER_SHIFT. */
enum { JUST_DIED = 8, TOUCHING = 16, COLLIDER_SHIFT = 9 };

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

typedef struct collider_rule {
    pose pose;
    float4 extent, velocity;
    response response;
    uint shape, emitters;
    uint tree, tree_mask; /* which of the kernel's trees */
    uint tree_moves;      /* it was refitted since the last update */
} collider_rule;

/* Births from one emitter, spread evenly over a step. */
typedef struct batch {
    pose from, to; /* at the step's start and end */
    birth_rule birth;
    float4 velocity;       /* the emitter's */
    float start, interval; /* in shares of the step */
    uint emitter, first;   /* its first birth's rank in the step */
    ulong triangles;       /* where its mesh is among the gathered ones, in floats */
    uint triangle_count, count;
} batch;

typedef struct step_args {
    float4 eye;
    ulong emitted;             /* the births that the host asks for */
    ulong rules_at, report_at; /* in words, as are the next three */
    ulong events_at, height_offset;
    uint height_stride, height_columns, height_rows;
    uint emitter_count, force_count, collider_count, batch_count;
    uint capacity, event_room, vertex_count, seed, stamp;
    uint is_first, reports_events, reports_bounds, order;
    float dt, time, lead; /* a step with a dt of 0 only lets moving colliders push the particles */
    float motion_from, motion_to; /* the step's share of the colliders' motion in this update */
    float motion_time;            /* that all of it takes */
} step_args;

/* The uploaded rules are four arrays, one after another. */
typedef struct system_rules {
    step_args step;
    global const emitter_rule *emitters;
    global const force_rule *forces;
    global const collider_rule *colliders;
    global const batch *batches;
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

/* A system's lists. Each is in order of slot, and has room for the capacity. */
typedef struct pool {
    global kn_particle *particles;
    global tally *tally;
    global float4 *contacts; /* for each slot, its latest hit's */
    global uint2 *faces;     /* the same: its triangle and placement */
    global uint *used;       /* the living, and the dead whose children are yet to be born */
    global uint *children;   /* for each of those, how many children the ones before it are owed */
    global uint *living;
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
    return min(step->emitted + tally->children, (ulong)(step->capacity - tally->used));
}

/* A user's kernel could have written anything there. */
static global const emitter_rule *emitter_of(const system_rules *rules, uint emitter)
{
    return rules->emitters + min(emitter, rules->step.emitter_count - 1);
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
