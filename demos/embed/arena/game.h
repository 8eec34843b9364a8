/* The rules. A shot is an effect's particle, whose hit comes back with the tag of who fired it. */
#ifndef ARENA_GAME_H
#define ARENA_GAME_H

#include "capes.h"
#include "level.h"

typedef enum effect { BOLT, ROCKET, FLASH, IMPACT, BLAST, SHATTER, MAGIC, FIRE, EFFECTS } effect;

enum { BLAST_LIGHTS = 4 };

typedef struct game {
    kn_context *kn;
    level level;
    capes capes;
    kn_particles pool;
    kn_effect effects[EFFECTS];

    fighter fighters[MOST_FIGHTERS];
    size_t fighter_count, spawns, craters;
    int scores[TEAMS];
    double time;
    vec4s blasts[BLAST_LIGHTS]; /* the latest ones' places, and their fading brightness */

    kn_ticket footing; /* of a ray down from each fighter */
    kn_tree_hit floors[MOST_FIGHTERS];
} game;

/* False if something did not load; the log says what. */
bool open_game(game *self, kn_context *kn, size_t fighter_count);

/* The first fighter follows `player`, or is the computer's too if that is NULL. */
kn_status step_game(game *self, const orders *player, float dt, vec3s eye);

size_t count_plays(const game *self);

#endif
