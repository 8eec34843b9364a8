/* Every fighter's cape, as the instances of one cloth. */
#ifndef ARENA_CAPES_H
#define ARENA_CAPES_H

#include "fighters.h"

#include <knead/deform.h>

typedef struct capes {
    kn_context *kn;
    size_t count;
    mesh mesh;
    kn_view anchors; /* where each vertex would be if the cape were stiff */
    kn_stack stack;
    kn_cloth cloth;
} capes;

/* Both go between kn_begin and kn_end. */
void open_capes(capes *self, kn_context *kn, size_t count);
void step_capes(const capes *self, const fighter *fighters, float dt, double time);

#endif
