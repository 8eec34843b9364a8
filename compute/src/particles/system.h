/* A particle system on the host. */
#ifndef KNEAD_PARTICLES_SYSTEM_H
#define KNEAD_PARTICLES_SYSTEM_H

#include "effects.h"

#include "kit/records.h"

/* One group updates up to this many faster than more groups would in more launches. */
enum { KN_FEW_PARTICLES = 2048, KN_LANE_WORDS = 2 * KN_FEW_PARTICLES + 8 };

typedef struct kn_emitter {
    bool is_set;
    double rate, owed; /* the part of a particle that is left over from the steps so far */
    uint32_t parent;
    kn_pose last_pose;
    bool has_stepped;                 /* so that last_pose means something */
    float last_place[3], velocity[3]; /* as of the latest update that took time, step or no step */
    bool has_place;
    kn_emitter_mesh mesh;
} kn_emitter;

enum { KN_MOST_TREES = 4 };

typedef struct kn_tree_collider {
    kn_tree tree; /* null if the place is free */
    uint32_t collider;
    uint64_t refits; /* as of the last update */
    kn_buffer buffer;
} kn_tree_collider;

typedef struct kn_particle_events {
    kn_particle_event *items;
    uint32_t *triangles, *placements;
    uint64_t *tags;
    size_t count, capacity, triangle_capacity, placement_capacity, tag_capacity;
} kn_particle_events;

/* What has come back from the device. */
typedef struct kn_received {
    kn_tally tally;
    float bounds[8];      /* the least position and size, then the least of their negatives */
    uint64_t emitted;     /* the system's, as of that update */
    uint64_t lost_events; /* on the host */
    kn_particle_events waiting, polled;
} kn_received;

typedef struct kn_system {
    uint64_t id;
    kn_particles_desc desc;
    kn_buffer particles, state, instances, command;

    kn_particle_step step; /* its counts and heights last; each step sets the rest */
    kn_emitter_rule emitter_rules[KN_MAX_EMITTERS];
    kn_force_rule forces[KN_MAX_FORCES];
    kn_collider_rule colliders[KN_MAX_COLLIDERS];
    kn_emitter emitters[KN_MAX_EMITTERS];
    kn_buffer heights;
    kn_tree_collider trees[KN_MOST_TREES];
    bool has_trees;                /* it too stays, so that a system keeps to one kernel */
    bool has_children, has_events; /* once set they stay, as particles outlive their emitters */

    kn_effects effects;

    kn_snapshot *snapshots; /* between updates, the bursts that wait */
    kn_batch *batches;
    size_t snapshot_count, snapshot_capacity, batch_capacity;
    uint64_t emitted; /* all the births that the host has asked for */

    uint64_t updates;    /* that are over */
    uint64_t cleared_at; /* the first of them since kn_clear_particles */
    bool clears;         /* that one is yet to come */
    bool has_sorted;
    double unstepped; /* the seconds of the updates since the latest with a step */
    double time;      /* of the latest step's end */
    double lead;      /* in steps: how far that is ahead of the frame */
    kn_received received;
} kn_system;

extern const kn_record_type kn_system_type;

/* The most groups that an update uses. */
size_t kn_most_particle_groups(const kn_call *call);

/* The work items in a group of an update. With trees, NVIDIA's compiler would take so many
 * registers for a group of 256 that the card stood half idle. */
static inline uint32_t kn_particle_group(const kn_call *call, bool with_trees)
{
    return with_trees && call->form.nvidia ? 512 : call->form.group;
}

/* Whether it is small enough to share its launches with other systems. */
bool kn_runs_in_lane(const kn_call *call, const kn_system *system);

/* Chooses the kernel that updates systems. */
void kn_choose_update(kn_call *call, bool in_lane, bool with_trees);

/* A buffer that is shared with GL, if the context has that. `data` may be NULL. */
kn_buffer kn_make_drawn_buffer(kn_call *call, const void *data, size_t size, const char *label);

/* The scratch that it takes as `work`. */
kn_buffer kn_particle_work(kn_call *call, const kn_system *system);

#endif
