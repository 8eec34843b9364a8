/* A system's effects, and their rules on the device. */
#ifndef KNEAD_PARTICLES_EFFECTS_H
#define KNEAD_PARTICLES_EFFECTS_H

#include "effect_source.h"
#include "plays.h"

enum { KN_MOST_EFFECTS = 1023 };

typedef struct kn_effect_record {
    uint64_t id;
    struct kn_system *system;
    struct kn_effect_record *next; /* by priority */
    uint32_t number;               /* from 1 */
    kn_effect_source *source;
    kn_play_list plays;

    /* Of the version that runs. */
    const kn_effect_file *file;
    double end;      /* of a play's emitting, in seconds; it may be infinite */
    double children; /* that a particle is expected to have */
    bool has_mesh;
} kn_effect_record;

typedef struct kn_effects {
    kn_effect_record *first; /* the one with the highest priority */
    kn_effect_record **by_number;
    size_t last_number, capacity;
    uint64_t look_version;
    kn_plays plays;

    /* These are made with the first effect. */
    kn_buffer rules, origins, details;
    size_t rule_room, link_room; /* in effects and in plays */

    /* Once set they stay, as particles outlive a version. */
    bool has_children, has_events, has_ribbons;
} kn_effects;

static inline size_t kn_count_looks(const kn_effects *effects)
{
    return effects->last_number ? (effects->last_number + 1) * KN_MOST_EFFECT_EMITTERS : 1;
}

/* Takes over the source, and closes it if the call fails. `slots` is the pool's capacity. */
kn_effect_record *kn_add_effect(kn_call *call, kn_effects *effects, kn_effect_source *source,
                                size_t slots);

/* NULL, with the call failed, if there is none. */
kn_effect_record *kn_get_effect(kn_call *call, kn_effect effect);

/* Its plays end, and are watched from `update` on. */
void kn_remove_effect(kn_context *kn, kn_effects *effects, kn_effect_record *effect,
                      uint64_t update);
void kn_release_effects(kn_context *kn, kn_effects *effects);

/* Before an update: takes the files' edits, and makes room for the plays' ribbons. */
void kn_refresh_effects(kn_call *call, kn_effects *effects, kn_buffer particles, size_t slots);

#endif
