/* What an effect file says. docs/effect-files.md describes each key. */
#ifndef KN_EFFECT_FILE_H
#define KN_EFFECT_FILE_H

#include <knead/particles.h>

enum { KN_MOST_EFFECT_EMITTERS = 16, KN_MOST_EFFECT_FORCES = 8 };

typedef struct kn_effect_emitter {
    const char *name; /* "" if it has none */

    /* It passes kn_set_emitter's checks, but has no mesh. `parent` is a place in the file's list,
     * and `collide` has become own_response. */
    kn_emitter_desc desc;
    kn_force_desc forces[KN_MOST_EFFECT_FORCES]; /* they pass kn_set_force's checks */
    size_t force_count;

    /* Only for an emitter with no trigger. Each loop starts with the burst, and then emits at the
     * rate for the duration. */
    uint32_t burst;
    uint32_t loops;  /* 0 means until it is stopped */
    double delay;    /* before the first loop */
    double duration; /* infinite if the file gives none */
    double period;   /* from one loop's start to the next, at least 1 ms; unused for one loop */

    bool local, inherit_color;
    bool collides;

    /* A ribbon has no burst and one loop. A sub-emitter's is a trail, and its parent's only one. */
    kn_particle_look look;
    float axis[3]; /* a unit */
} kn_effect_emitter;

typedef struct kn_effect_file {
    kn_effect_emitter emitters[KN_MOST_EFFECT_EMITTERS];
    size_t emitter_count;
    int32_t priority;
    float cull_distance[2]; /* it emits in full up to the first, and nothing past the second; both
                               are infinite if the file gives none */
} kn_effect_file;

#endif
