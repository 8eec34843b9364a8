/* The host's side of kernels/knead/particles/rules.cl and triangles.cl. */
#ifndef KNEAD_PARTICLES_RULES_H
#define KNEAD_PARTICLES_RULES_H

#include <knead/particles.h>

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

typedef struct kn_collider_rule {
    kn_pose pose;
    float extent[4], velocity[4];
    kn_response response;
    uint32_t shape, emitters, tree, tree_mask, tree_moves;
} kn_collider_rule;

typedef struct kn_batch {
    kn_pose from, to;
    kn_birth_rule birth;
    float velocity[4];
    float start, interval;
    uint32_t emitter, first;
    uint64_t triangles;
    uint32_t triangle_count, count;
} kn_batch;

enum { KN_BY_SLOT, KN_SORTED_IN_GROUP, KN_SORTED_BY_HOST };

typedef struct kn_particle_step {
    float eye[4];
    uint64_t emitted, rules_at, report_at, events_at, height_offset;
    uint32_t height_stride, height_columns, height_rows;
    uint32_t emitter_count, force_count, collider_count, batch_count;
    uint32_t capacity, event_room, vertex_count, seed, stamp;
    uint32_t is_first, reports_events, reports_bounds, order;
    float dt, time, lead, motion_from, motion_to, motion_time;
} kn_particle_step;

typedef struct kn_tally {
    uint64_t born, dropped, lost_events;
    uint32_t alive, events, used, children, next_id, stamp, shown, filled, moved, events_before;
} kn_tally;

typedef struct kn_mesh_layout {
    uint64_t position_offset, index_offset;
    uint32_t stride, vertex_count, index_size, triangle_count;
} kn_mesh_layout;

#endif
