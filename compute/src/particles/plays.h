/* A system's plays. Each keeps its place in the table until its last particle is gone. */
#ifndef KNEAD_PARTICLES_PLAYS_H
#define KNEAD_PARTICLES_PLAYS_H

#include "mesh.h"
#include "rules.h"

typedef struct kn_play_record kn_play_record;

/* One effect's plays. */
typedef struct kn_play_list {
    kn_play_record *first, *last; /* of those that emit, oldest first */
    size_t count;                 /* of those that are not over */
} kn_play_list;

struct kn_play_record {
    uint64_t id;        /* 0 once it is over, as is `list` */
    kn_play_list *list; /* its effect's */
    struct kn_system *system;
    kn_play_record *next;
    uint32_t index;
    bool is_used, is_stopped;
    uint64_t watched_from; /* the first update whose report can say that it has no particles */

    double time;
    float rate;
    double owed[KN_MOST_EFFECT_EMITTERS]; /* the part of a particle that each has left over */
    kn_emitter_mesh mesh;
};

/* Records are kept for the next plays, so that a steady game allocates nothing. */
typedef struct kn_plays {
    kn_play_record **records;
    kn_play_rule *rules;
    size_t count;      /* up to the last that is used */
    size_t first_free; /* none before it is */
    size_t record_capacity, rule_capacity;
} kn_plays;

/* Gives a new play, with a zeroed rule, the first free place. NULL if the call has failed. */
kn_play_record *kn_add_play(kn_call *call, kn_plays *plays, kn_play_list *list);

/* NULL, and no error, if it is over. */
kn_play_record *kn_find_play(kn_context *kn, kn_playing playing);

/* Makes a play over for the game, and has its particles vanish. */
void kn_end_play(kn_context *kn, kn_plays *plays, kn_play_record *play);

/* For a play that has left its list, and so emits no more from `update` on. */
void kn_watch_play(kn_plays *plays, kn_play_record *play, uint64_t update);

/* Frees the watched plays that an update saw no particle of. `sightings` has `count` words, of
 * which those that equal `stamp` are for plays that it did see. */
void kn_free_unseen_plays(kn_context *kn, kn_plays *plays, uint64_t update, const char *sightings,
                          size_t count, uint32_t stamp);

/* For a pool whose particles are all about to go. It leaves the lists to the caller. */
void kn_free_all_plays(kn_context *kn, kn_plays *plays);
void kn_release_plays(kn_context *kn, kn_plays *plays);

#endif
