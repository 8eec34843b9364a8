/* What the host tells the kernels, and what they tell each other. compute/src/particles/rules.h
 * has the same structs, and particles.h explains their fields. */
#ifndef KNEAD_PARTICLES_RULES_CL
#define KNEAD_PARTICLES_RULES_CL

#include <knead/particles.cl>
#include <knead/quaternion.cl>

enum { MOST_RULES = 16, MOST_KEYS = 8 };
enum { EMIT_POINT, EMIT_SPHERE, EMIT_BOX, EMIT_CONE, EMIT_MESH };
enum { NO_TRIGGER, ON_DEATH, ON_HIT, WHILE_ALIVE };
enum { FORCE_GRAVITY, FORCE_DRAG, FORCE_ATTRACTOR, FORCE_VORTEX, FORCE_CURL };
enum { COLLIDE_PLANE, COLLIDE_SPHERE, COLLIDE_BOX, COLLIDE_HEIGHTS };
enum { EVENT_HIT, EVENT_DEATH };

/* More of a particle's flags. The collider that it hit is in the bits from COLLIDER_SHIFT. */
enum { JUST_DIED = 8, TOUCHING = 16, COLLIDER_SHIFT = 8 };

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

typedef struct emitter_rule {
    pose pose;
    birth_rule birth;
    float4 key_colors[MOST_KEYS];
    float key_lives[MOST_KEYS], key_sizes[MOST_KEYS];
    float collision_radius, rate;
    uint trigger, count, key_count, blended, inherits_color;
    uint reports;  /* the flags that make an event */
    uint children; /* a mask of its sub-emitters */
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
    float bounce, friction;
    uint shape, emitters, kills, unused[3];
} collider_rule;

typedef struct system_rules {
    emitter_rule emitters[MOST_RULES];
    force_rule forces[MOST_RULES];
    collider_rule colliders[MOST_RULES];
    ulong height_offset; /* in floats, as the stride is */
    uint height_stride, height_columns, height_rows;
    uint force_count, collider_count, capacity, event_capacity, seed, unused[2];
} system_rules;

/* The events follow it in one buffer. */
typedef struct tally {
    ulong born, dropped, lost_events;
    uint alive, events;
    uint vacancies, children; /* for the next step */
    uint next_id;
    float bounds[6], largest, unused[2];
} tally;

/* A step leaves these counts for each slot, list after list, and one scan turns them into ranks.
 * Ranks decide who gets which slot, id and place among the events, so no race can. */
enum { LIST_VACANT, LIST_CHILDREN, LIST_EVENTS, LIST_ALIVE };

static global const uint *list_of(global const uint *ranks, uint capacity, uint list)
{
    return ranks + (size_t)list * capacity;
}

/* How many particles sub-emitter `child` owes for the parent's last step. */
static uint count_children(constant emitter_rule *child, uint flags, float age_before, float age)
{
    if (child->trigger == WHILE_ALIVE)
        return (uint)(age * child->rate) - (uint)(max(age_before, 0.0f) * child->rate);
    return flags & (child->trigger == ON_HIT ? KN_PARTICLE_HIT : JUST_DIED) ? child->count : 0;
}

#endif
