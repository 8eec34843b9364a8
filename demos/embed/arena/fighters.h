/* A fighter's body, and how the computer plays one. */
#ifndef ARENA_FIGHTERS_H
#define ARENA_FIGHTERS_H

#include "shapes.h"

#include <knead/particles.h>

enum { MOST_FIGHTERS = 64, TEAMS = 2, FULL_HEALTH = 12, FIGHTER_PIECES = 9 };

typedef struct fighter {
    vec3s position, velocity;
    float heading, stride;
    float gun_wait, rocket_wait; /* seconds until each is loaded */
    int health, score;
    size_t team;
    bool has_jumped; /* to a new place, since the last frame */
    kn_placement body;
    kn_playing flash;
} fighter;

/* What a player or the computer asks of a fighter. */
typedef struct orders {
    vec3s walk, target;
    bool shoots, launches;
} orders;

orders think(const fighter *all, size_t count, size_t own, double time);

vec3s team_color(size_t team);
mat4s body_transform(const fighter *self); /* of a COLUMN around it */
vec3s muzzle_of(const fighter *self);
void pose_fighter(const fighter *self, piece pieces[FIGHTER_PIECES]);

#endif
