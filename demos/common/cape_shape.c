/* Finds a figure's shoulders and back from its skin, since joints have no agreed names. */
#include "cape.h"

#include <math.h>
#include <stdlib.h>

/* The vertices that a joint moves most. */
typedef struct limb {
    float centre[3];
    float count, lowest;
    float votes; /* for being the chest */
} limb;

typedef struct figure {
    const kn_model *model;
    limb *limbs;
    float height, foot, middle; /* the last is an x */
    float collar, half_width;
    float collar_back, back; /* the least z near the collar, and anywhere below it */
} figure;

static limb *limb_of(const figure *of, size_t vertex)
{
    const float *weights = of->model->joint_weights + 4 * vertex;
    size_t most = 0;
    for (size_t i = 1; i < 4; i++)
        if (weights[i] > weights[most]) most = i;
    return &of->limbs[of->model->joints[4 * vertex + most]];
}

static void find_limbs(const figure *of)
{
    for (size_t i = 0; i < of->model->vertex_count; i++) {
        limb *own = limb_of(of, i);
        const float y = of->model->positions[3 * i + 1];
        own->lowest = own->count++ > 0 ? fminf(own->lowest, y) : y;
        for (size_t axis = 0; axis < 3; axis++)
            own->centre[axis] +=
                (of->model->positions[3 * i + axis] - own->centre[axis]) / own->count;
    }
}

/* The upper arm is the innermost of the high limbs that lie to one side. */
static void find_shoulders(figure *of)
{
    float best = -INFINITY;
    of->collar = of->foot + 0.8f * of->height;
    of->half_width = 0.15f * of->height;
    for (const limb *arm = of->limbs; arm < of->limbs + of->model->joint_count; arm++) {
        const float aside = fabsf(arm->centre[0] - of->middle), score = arm->centre[1] - aside / 2;
        if (!arm->count || aside < 0.07f * of->height || score <= best) continue;
        best = score;
        of->collar = arm->centre[1] + 0.07f * of->height;
        of->half_width = fminf(aside, 0.2f * of->height);
    }
}

/* The head is no part of the back, as it may overhang the collar. */
static bool is_head(const figure *of, const limb *own)
{
    return own->centre[1] > of->collar && own->lowest > of->collar - 0.12f * of->height;
}

/* Returns the chest's joint. */
static size_t find_back(figure *of)
{
    const limb *chest = of->limbs;
    of->collar_back = of->back = INFINITY;
    for (size_t i = 0; i < of->model->vertex_count; i++) {
        const float *p = of->model->positions + 3 * i, below = (of->collar - p[1]) / of->height;
        limb *own = limb_of(of, i);
        if (below < 0 || is_head(of, own) || fabsf(p[0] - of->middle) > of->half_width) continue;
        of->back = fminf(of->back, p[2]);
        if (below < 0.05f) of->collar_back = fminf(of->collar_back, p[2]);
        const bool is_central = fabsf(own->centre[0] - of->middle) < 0.04f * of->height;
        if (is_central) own->votes += expf(-15 * below);
        if (own->votes > chest->votes) chest = own;
    }
    if (isinf(of->back)) of->back = of->model->bounds_min[2];
    if (of->collar_back > of->back + 0.15f * of->height) of->collar_back = of->back;
    return (size_t)(chest - of->limbs);
}

/* It widens from the collar, clears the back, and has pleats that deepen towards the hem. */
static void cut(const figure *of, cape_shape *shape)
{
    const float length = fmaxf(0.84f * (of->collar - of->foot), 0.2f * of->height);
    for (size_t i = 0; i < CAPE_VERTICES; i++) {
        const size_t row = i / CAPE_SIDE;
        const float down = (float)row / (CAPE_SIDE - 1);
        const float across = 2 * (float)(i % CAPE_SIDE) / (CAPE_SIDE - 1) - 1;
        const float near_collar = powf(1 - down, 4),
                    half_width = of->half_width * (0.55f + 1.25f * sqrtf(down + 0.02f));
        const float back = of->back + (of->collar_back - of->back) * near_collar -
                           0.012f * of->height - 0.1f * length * down;
        float *p = shape->positions[i];
        p[0] = of->middle + half_width * across;
        p[1] = of->collar - length * down;
        p[2] =
            back + half_width * (0.36f * across * across - 0.04f * down * (1 + cosf(9 * across)));
        shape->max_distances[i] = 0.33f * length * down;
    }
}

/* The least z of the body at a point's x and y, or INFINITY beside the body. */
static float back_at(const figure *of, const float *point)
{
    const kn_model *model = of->model;
    float back = INFINITY;
    for (const uint32_t *at = model->indices; at < model->indices + model->index_count; at += 3) {
        float weights[3], sum = 0, z = 0;
        for (size_t i = 0; i < 3; i++) {
            const float *a = model->positions + (size_t)3 * at[(i + 1) % 3],
                        *b = model->positions + (size_t)3 * at[(i + 2) % 3];
            weights[i] =
                (a[0] - point[0]) * (b[1] - point[1]) - (a[1] - point[1]) * (b[0] - point[0]);
            sum += weights[i];
            z += weights[i] * model->positions[(size_t)3 * at[i] + 2];
        }
        const bool covers = weights[0] * sum >= 0 && weights[1] * sum >= 0 && weights[2] * sum >= 0;
        if (covers && sum != 0 && !is_head(of, limb_of(of, *at))) back = fminf(back, z / sum);
    }
    return back;
}

/* A broad, flat back leaves no room for the edges to curl. Around each vertex that the body holds
 * back, the others may slope forwards only gently. */
static void keep_behind(const figure *of, cape_shape *shape)
{
    for (size_t i = 0; i < CAPE_VERTICES; i++) {
        const float *held = shape->positions[i], limit = back_at(of, held) - 0.012f * of->height;
        for (size_t k = 0; k < CAPE_VERTICES; k++) {
            float *p = shape->positions[k];
            const float away = hypotf(p[0] - held[0], p[1] - held[1]);
            p[2] = fminf(p[2], limit + 4 * away * away / of->height);
        }
    }
}

bool demo_shape_cape(const kn_model *model, cape_shape *shape)
{
    figure body = {model, calloc(model->joint_count, sizeof(limb)),
                   model->bounds_max[1] - model->bounds_min[1], .foot = model->bounds_min[1]};
    if (!body.limbs) return false;
    find_limbs(&body);
    /* What is held in one hand would shift the middle of the bounds, so it is that of the feet. */
    float low = 0;
    for (const float *p = model->positions; p < model->positions + 3 * model->vertex_count; p += 3)
        if (p[1] <= body.foot + 0.1f * body.height) body.middle += (p[0] - body.middle) / ++low;
    find_shoulders(&body);
    shape->joint = find_back(&body);
    shape->height = body.height;
    cut(&body, shape);
    keep_behind(&body, shape);
    free(body.limbs);
    return true;
}
