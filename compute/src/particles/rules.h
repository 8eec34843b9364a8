/* The host's side of kernels/knead/particles/rules.cl, and how descriptors become those rules. */
#ifndef KNEAD_PARTICLES_RULES_H
#define KNEAD_PARTICLES_RULES_H

#include "common/effect_file.h"

enum { KN_PARTICLE_SIZE = 96, KN_HIT_FLAG = 4, KN_DIED_FLAG = 8 };

typedef struct kn_pose {
    float position[4], rotation[4];
} kn_pose;

typedef struct kn_birth_rule {
    float extent[4], color[4];
    float lifetime[2], speed[2], size[2], spin[2];
    float scale, spread, inherit_velocity;
    uint32_t shape;
} kn_birth_rule;

typedef struct kn_response {
    float bounce, friction;
    uint32_t kills;
} kn_response;

typedef struct kn_emitter_rule {
    kn_pose pose;
    kn_birth_rule birth;
    float key_colors[KN_MAX_KEYS][4], key_lives[KN_MAX_KEYS], key_sizes[KN_MAX_KEYS];
    float collision_radius, rate;
    uint32_t trigger, count, key_count, blended, inherits_color, reports, children, own_response;
    kn_response response;
    uint32_t unused[3];
} kn_emitter_rule;

typedef struct kn_force_rule {
    float vector[4], position[4];
    float strength, radius;
    uint32_t kind, emitters;
} kn_force_rule;

enum { KN_NO_RIBBON, KN_RIBBON_ON_AXIS, KN_RIBBON_TO_CAMERA };

typedef struct kn_effect_rule {
    kn_emitter_rule emitter;
    kn_force_rule forces[KN_MOST_EFFECT_FORCES];
    float axis[4];
    uint32_t force_count, is_local, collides, ribbon;
} kn_effect_rule;

/* The kernels do not know the last, which says that `from` is a place where it has been. */
enum { KN_PLAY_IS_LOCAL = 1, KN_PLAY_ENDED = 2, KN_PLAY_WATCHED = 4, KN_PLAY_STEPPED = 8 };

typedef struct kn_play_rule {
    kn_pose from, to;
    float tint[4];
    uint64_t tag;
    float scale;
    uint32_t flags;
} kn_play_rule;

enum { KN_ORIGIN_SIZE = 32, KN_LINK_SIZE = 8 };

typedef struct kn_collider_rule {
    kn_pose pose;
    float extent[4], velocity[4];
    kn_response response;
    uint32_t shape, emitters, tree, tree_mask, tree_moves;
} kn_collider_rule;

typedef struct kn_snapshot {
    kn_pose from, to;
    kn_birth_rule birth;
    float velocity[4];
    uint32_t emitter, burst, unused[2];
} kn_snapshot;

typedef struct kn_batch {
    float start, interval;
    uint32_t first, count, look, source, first_triangle, triangle_count;
} kn_batch;

enum { KN_BY_SLOT, KN_SORTED_IN_GROUP, KN_SORTED_BY_HOST };

typedef struct kn_particle_step {
    float eye[4];
    uint64_t emitted, before_children, low_priority;
    uint64_t rules_at, report_at, events_at, sightings_at, height_offset;
    uint32_t height_stride, height_columns, height_rows;
    uint32_t emitter_count, force_count, collider_count, play_count, snapshot_count, batch_count;
    uint32_t look_count, capacity, event_room, vertex_count, seed, stamp;
    uint32_t is_first, reports_events, reports_bounds, order;
    float dt, time, lead, motion_from, motion_to, motion_time, play_time;
    uint32_t phases, unused;
} kn_particle_step;

typedef struct kn_tally {
    uint64_t born, dropped, lost_events;
    uint32_t alive, events, used, children, next_id, stamp, shown, filled, moved, events_before;
} kn_tally;

/* These report what is wrong with a descriptor. */
kn_status kn_check_emitter(kn_context *kn, const kn_emitter_desc *desc);
kn_status kn_check_force(kn_context *kn, const kn_force_desc *desc);
kn_status kn_check_collider(kn_context *kn, const kn_collider_desc *desc);
kn_status kn_check_play(kn_context *kn, const char *caller, const kn_play_desc *desc);

/* Checks the numbers too. With no rotation, the pose keeps its own. */
kn_status kn_move_pose(kn_context *kn, const char *caller, const float position[3],
                       const float *rotation, kn_pose *pose);

/* These take descriptors that have passed. */
kn_pose kn_make_pose(const float position[3], const float rotation[4]);
kn_emitter_rule kn_make_emitter_rule(const kn_emitter_desc *desc);
kn_force_rule kn_make_force_rule(const kn_force_desc *desc);
kn_collider_rule kn_make_collider_rule(const kn_collider_desc *desc); /* with no tree */

/* Returns false, and gives white, for zeros. */
bool kn_take_color(float to[4], const float from[4]);

/* How many particles a sub-emitter is taken to make for each parent, when Knead guesses at a pool's
 * load: a trail's are those of a quarter second. */
static inline double kn_children_expected(const kn_emitter_rule *rule)
{
    if (!rule->trigger) return 0;
    return rule->trigger == KN_WHILE_ALIVE ? (double)rule->rate / 4 : rule->count;
}

#endif
