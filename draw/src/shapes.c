/* Each shape is an outline turned about the Y axis. */
#include "shapes.h"

#include "names.h"

#include <math.h>

typedef struct outline {
    const char *name;
    uint32_t sides, rings;
    float points[9][2]; /* a radius and a height for each ring */
    float roughness;
    bool smooth;
} outline;

static const outline outlines[] = {
    {"cube", 4, 4, {{0, -0.5f}, {0.70710678f, -0.5f}, {0.70710678f, 0.5f}, {0, 0.5f}}, 0, false},
    {"cylinder", 10, 4, {{0, -0.5f}, {0.2f, -0.5f}, {0.2f, 0.5f}, {0, 0.5f}}, 0, false},
    {"rock", 5, 4, {{0, -0.36f}, {0.44f, -0.2f}, {0.38f, 0.22f}, {0, 0.38f}}, 0.22f, false},
    {"shard", 3, 3, {{0, -0.4f}, {0.2f, -0.15f}, {0, 0.6f}}, 0.12f, false},
    {"sphere",
     12,
     7,
     {{0, -0.5f},
      {0.25f, -0.433f},
      {0.433f, -0.25f},
      {0.5f, 0},
      {0.433f, 0.25f},
      {0.25f, 0.433f},
      {0, 0.5f}},
     0,
     true}};

/* From -0.5 to 0.5. */
static float scatter(uint32_t number)
{
    number = (number + 1) * 0x9e3779b9U;
    return (float)((number ^ number >> 15) * 0x85ebca6bU >> 16) / 65536 - 0.5f;
}

/* A ring's last vertex repeats its first, so that the texture does not run back there. */
static void add_vertex(const outline *from, uint32_t ring, uint32_t side, kn_built_in_mesh *shape)
{
    const float radius = from->points[ring][0];
    const uint32_t own = radius > 0 ? side % from->sides : 0;
    const float angle = 6.2831853f * ((float)own + 0.5f) / (float)from->sides;
    const float round[3] = {radius * sinf(angle), from->points[ring][1], radius * cosf(angle)};
    const size_t vertex = shape->desc.vertex_count++;
    for (uint32_t i = 0; i < 3; i++)
        shape->positions[vertex][i] =
            round[i] + from->roughness * scatter(3 * (ring * from->sides + own) + i);
    shape->uvs[vertex][0] = (float)side / (float)from->sides;
    shape->uvs[vertex][1] = (float)ring / (float)(from->rings - 1);
}

static void add_triangle(kn_built_in_mesh *shape, uint32_t a, uint32_t b, uint32_t c)
{
    memcpy(shape->indices + shape->desc.index_count, (const uint32_t[]){a, b, c},
           sizeof(uint32_t[3]));
    shape->desc.index_count += 3;
}

const char *kn_make_shape(const char *path, kn_built_in_mesh *shape)
{
    const outline *from = NULL;
    for (size_t i = 0; i < sizeof outlines / sizeof *outlines; i++)
        if (kn_path_ends_in(path, outlines[i].name)) from = &outlines[i];
    if (!from) return NULL;
    shape->desc = (kn_mesh_desc){.positions = shape->positions[0],
                                 .normals = from->smooth ? shape->positions[0] : NULL,
                                 .uvs = shape->uvs[0],
                                 .indices = shape->indices};
    for (uint32_t ring = 0; ring < from->rings; ring++)
        for (uint32_t side = 0; side <= from->sides; side++) {
            add_vertex(from, ring, side, shape);
            if (!ring || !side) continue;
            const uint32_t own = ring * (from->sides + 1) + side, below = own - from->sides - 1;
            if (ring > 1) add_triangle(shape, below - 1, below, own);
            if (ring < from->rings - 1) add_triangle(shape, below - 1, own, own - 1);
        }
    return from->name;
}
