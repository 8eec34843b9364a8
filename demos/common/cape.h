/* A cape for each of a crowd, all as one cloth. */
#ifndef KNEAD_DEMO_CAPE_H
#define KNEAD_DEMO_CAPE_H

#include "demo.h"

enum { CAPE_SIDE = 24, CAPE_VERTICES = CAPE_SIDE * CAPE_SIDE };

/* A grid in the model's rest pose, in rows from the collar down. */
typedef struct cape_shape {
    float positions[CAPE_VERTICES][3];
    float max_distances[CAPE_VERTICES];
    size_t joint; /* that carries it */
    float height; /* of the model */
} cape_shape;

/* Fits it to a figure that stands along Y and faces +Z. False if there is no memory. */
bool demo_shape_cape(const kn_model *model, cape_shape *shape);

typedef struct demo_capes {
    size_t count, joint_count;
    cape_shape shape;
    demo_mesh mesh;
    kn_view anchors, anchor_normals; /* the capes as if they were stiff */
    kn_stack stack;
    kn_cloth cloth;
    float (*matrices)[16];
    kn_cloth_step *steps;
    kn_cloth_collider ground;
    bool placed;
} demo_capes;

/* Close them even after a failure. */
bool demo_open_capes(const demo_start *start, const kn_model *model, size_t count,
                     demo_capes *capes, kn_error *error);
void demo_close_capes(demo_capes *capes);

/* `joints` holds every member's matrices. */
void demo_step_capes(const demo_start *start, demo_capes *capes, const float *joints, double dt);

#endif
