/* Whether an edge is halved depends on its length alone. So the triangles on both sides agree, even
 * across a seam, where they share no vertex. */
#include "subdivide.h"

#include <cglm/cglm.h>
#include <stdlib.h>
#include <string.h>

enum { ATTRIBUTES = 5, MOST_VERTICES = 1 << 26, MOST_ROUNDS = 24 };

typedef struct attribute {
    float **values;
    size_t lanes;
} attribute;

typedef struct midpoint {
    uint32_t low, high, vertex; /* `vertex` is 0 in an empty slot */
} midpoint;

typedef struct splitter {
    kn_model *mesh;
    attribute attributes[ATTRIBUTES];
    float longest; /* squared */
    midpoint *midpoints;
    size_t slots;
    uint32_t *indices; /* the next round's */
    size_t index_count;
} splitter;

static float length_squared(const kn_model *mesh, uint32_t a, uint32_t b)
{
    return glm_vec3_distance2(mesh->positions + 3 * (size_t)a, mesh->positions + 3 * (size_t)b);
}

static uint32_t midpoint_of(splitter *self, uint32_t a, uint32_t b)
{
    const uint32_t low = a < b ? a : b, high = a < b ? b : a;
    size_t slot = (((uint64_t)low << 32 | high) * 0x9e3779b97f4a7c15U >> 24) % self->slots;
    for (; self->midpoints[slot].vertex; slot = (slot + 1) % self->slots)
        if (self->midpoints[slot].low == low && self->midpoints[slot].high == high)
            return self->midpoints[slot].vertex;

    const size_t vertex = self->mesh->vertex_count++;
    for (const attribute *it = self->attributes; it < self->attributes + ATTRIBUTES; it++)
        for (size_t lane = 0; *it->values && lane < it->lanes; lane++) {
            float *values = *it->values + lane;
            values[vertex * it->lanes] = (values[a * it->lanes] + values[b * it->lanes]) / 2;
        }
    glm_vec3_normalize(self->mesh->normals + 3 * vertex);
    glm_vec3_normalize(self->mesh->tangents + 4 * vertex);
    self->midpoints[slot] = (midpoint){low, high, (uint32_t)vertex};
    return (uint32_t)vertex;
}

/* `is_long` is for the edge after each corner. The longest of those is halved first, and the edges
 * that this makes wait for the next round. */
static void split(splitter *self, const uint32_t corners[3], const bool is_long[3])
{
    size_t first = 3;
    float longest = 0;
    for (size_t i = 0; i < 3; i++) {
        const float length = length_squared(self->mesh, corners[i], corners[(i + 1) % 3]);
        if (!is_long[i] || length <= longest) continue;
        longest = length;
        first = i;
    }
    if (first == 3) {
        memcpy(self->indices + self->index_count, corners, sizeof(uint32_t[3]));
        self->index_count += 3;
        return;
    }
    const uint32_t a = corners[first], b = corners[(first + 1) % 3], c = corners[(first + 2) % 3];
    const uint32_t middle = midpoint_of(self, a, b);
    split(self, (const uint32_t[]){a, middle, c}, (const bool[]){0, 0, is_long[(first + 2) % 3]});
    split(self, (const uint32_t[]){middle, b, c}, (const bool[]){0, is_long[(first + 1) % 3], 0});
}

static size_t find_long_edges(const splitter *self, const uint32_t corners[3], bool is_long[3])
{
    for (size_t i = 0; i < 3; i++)
        is_long[i] = length_squared(self->mesh, corners[i], corners[(i + 1) % 3]) > self->longest;
    return (size_t)is_long[0] + is_long[1] + is_long[2];
}

static bool make_room(splitter *self, size_t splits)
{
    const kn_model *mesh = self->mesh;
    for (const attribute *it = self->attributes; it < self->attributes + ATTRIBUTES; it++) {
        if (!*it->values) continue;
        float *more =
            realloc(*it->values, (mesh->vertex_count + splits) * it->lanes * sizeof *more);
        if (!more) return false;
        *it->values = more;
    }
    self->slots = 2 * splits;
    self->midpoints = calloc(self->slots, sizeof *self->midpoints);
    self->indices = malloc((mesh->index_count + 3 * splits) * sizeof *self->indices);
    self->index_count = 0;
    if (self->midpoints && self->indices) return true;
    free(self->midpoints);
    free(self->indices);
    return false;
}

static void split_all(splitter *self, size_t *starts, size_t start_count)
{
    kn_model *mesh = self->mesh;
    size_t next = 0;
    for (size_t i = 0; i <= mesh->index_count; i += 3) {
        for (; next < start_count && starts[next] <= i; next++) starts[next] = self->index_count;
        bool is_long[3];
        if (i == mesh->index_count) break;
        find_long_edges(self, mesh->indices + i, is_long);
        split(self, mesh->indices + i, is_long);
    }
    free(self->midpoints);
    free(mesh->indices);
    mesh->indices = self->indices;
    mesh->index_count = self->index_count;
}

static double area_of(const kn_model *model)
{
    double area = 0;
    for (size_t i = 0; i < model->index_count; i += 3) {
        vec3 sides[2], normal;
        for (size_t k = 0; k < 2; k++)
            glm_vec3_sub(model->positions + 3 * (size_t)model->indices[i + k + 1],
                         model->positions + 3 * (size_t)model->indices[i], sides[k]);
        glm_vec3_cross(sides[0], sides[1], normal);
        area += glm_vec3_norm(normal) / 2;
    }
    return area;
}

static void *copy_of(const void *bytes, size_t size, bool *ok)
{
    void *copy = bytes ? malloc(size + 1) : NULL;
    *ok &= copy || !bytes;
    return copy ? memcpy(copy, bytes, size) : NULL;
}

bool kn_subdivide(const kn_model *model, size_t triangles, kn_model *fine, size_t *starts,
                  size_t start_count)
{
    /* The triangles that halving leaves have about a fifth of the limit's square as their area. */
    splitter self = {fine,
                     {{&fine->positions, 3},
                      {&fine->normals, 3},
                      {&fine->tangents, 4},
                      {&fine->uvs, 2},
                      {&fine->colors, 4}},
                     .longest = (float)(5.5 * area_of(model) / (double)triangles)};
    const float *const given[] = {model->positions, model->normals, model->tangents, model->uvs,
                                  model->colors};
    bool ok = true;
    *fine = (kn_model){.vertex_count = model->vertex_count, .index_count = model->index_count};
    memcpy(fine->bounds_min, model->bounds_min, sizeof fine->bounds_min);
    memcpy(fine->bounds_max, model->bounds_max, sizeof fine->bounds_max);
    fine->indices = copy_of(model->indices, model->index_count * sizeof *fine->indices, &ok);
    for (size_t i = 0; i < ATTRIBUTES; i++)
        *self.attributes[i].values =
            copy_of(given[i], model->vertex_count * self.attributes[i].lanes * sizeof(float), &ok);

    for (int round = 0; ok && self.longest > 0 && round < MOST_ROUNDS; round++) {
        size_t splits = 0;
        for (size_t i = 0; i < fine->index_count; i += 3)
            splits += find_long_edges(&self, fine->indices + i, (bool[3]){0});
        /* Long slivers have little area, and could multiply without end. */
        if (!splits || fine->vertex_count + splits > MOST_VERTICES ||
            fine->index_count > model->index_count + 12 * triangles)
            break;
        if ((ok = make_room(&self, splits))) split_all(&self, starts, start_count);
    }
    return ok;
}

void kn_free_subdivided(const kn_model *fine)
{
    free(fine->positions);
    free(fine->normals);
    free(fine->tangents);
    free(fine->uvs);
    free(fine->colors);
    free(fine->indices);
}
