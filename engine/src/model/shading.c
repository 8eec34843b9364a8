/* Normals and tangents for a model whose file has none. */
#include "model.h"

#include <cglm/cglm.h>
#include <stdlib.h>
#include <string.h>

#define HARD_EDGE_COSINE 0.5f /* 60 degrees */

static const uint32_t none = UINT32_MAX;

/* Corners are numbered as the indices are. Those around a place that no hard edge parts form a
 * fan, and get one normal. */
typedef struct fans {
    uint32_t *place;       /* a vertex: the first at its position */
    uint32_t *last_corner; /* a place: the start of its list */
    uint32_t *neighbour;   /* a place: the latest corner seen with an edge to it */
    uint32_t *next_corner; /* a corner: the list of those at its place */
    uint32_t *leader;      /* a corner: one in its fan, nearer the fan's root */
    vec3 *faces;           /* a triangle: its normal, as long as twice its area */
} fans;

/* Unlike glm_vec3_normalize, it does not take a small vector for zero. */
bool kn_make_unit(vec3 v)
{
    const float largest = fmaxf(fabsf(v[0]), fmaxf(fabsf(v[1]), fabsf(v[2])));
    if (!isnormal(largest) || glm_vec3_isnan(v)) return false;
    glm_vec3_divs(v, largest, v);
    glm_vec3_normalize(v);
    return true;
}

static uint32_t root(const fans *all, uint32_t corner)
{
    while (all->leader[corner] != corner)
        corner = all->leader[corner] = all->leader[all->leader[corner]];
    return corner;
}

static bool meet_smoothly(const fans *all, uint32_t corner, uint32_t other)
{
    vec3 a, b;
    glm_vec3_copy(all->faces[corner / 3], a);
    glm_vec3_copy(all->faces[other / 3], b);
    return kn_make_unit(a) && kn_make_unit(b) && glm_vec3_dot(a, b) > HARD_EDGE_COSINE;
}

static void list_corners(const kn_draft *draft, const fans *all)
{
    memset(all->last_corner, 0xff, draft->vertex_count * sizeof(uint32_t));
    memset(all->neighbour, 0xff, draft->vertex_count * sizeof(uint32_t));
    for (uint32_t corner = 0; corner < draft->index_count; corner++) {
        const uint32_t place = all->place[draft->indices[corner]];
        all->next_corner[corner] = all->last_corner[place];
        all->last_corner[place] = all->leader[corner] = corner;
    }
    for (size_t i = 0; i < draft->index_count; i += 3) {
        float *origin = draft->vertices[draft->indices[i]].position;
        vec3 along, across;
        glm_vec3_sub(draft->vertices[draft->indices[i + 1]].position, origin, along);
        glm_vec3_sub(draft->vertices[draft->indices[i + 2]].position, origin, across);
        glm_vec3_cross(along, across, all->faces[i / 3]);
    }
}

static void join_corners(const kn_draft *draft, const fans *all, uint32_t place)
{
    for (uint32_t corner = all->last_corner[place]; corner != none;
         corner = all->next_corner[corner])
        for (uint32_t step = 1; step <= 2; step++) {
            const uint32_t end = all->place[draft->indices[corner / 3 * 3 + (corner + step) % 3]];
            const uint32_t other = all->neighbour[end];
            if (other != none && all->place[draft->indices[other]] == place &&
                meet_smoothly(all, corner, other))
                all->leader[root(all, corner)] = root(all, other);
            else
                all->neighbour[end] = corner;
        }
}

/* Appends a copy of the vertex. */
static bool split(kn_draft *draft, size_t *capacity, uint32_t *index)
{
    if (draft->vertex_count == *capacity) {
        *capacity += *capacity / 2 + 1;
        kn_vertex *grown = realloc(draft->vertices, *capacity * sizeof *grown);
        if (!grown) return false;
        draft->vertices = grown;
    }
    draft->vertices[draft->vertex_count] = draft->vertices[*index];
    *index = (uint32_t)draft->vertex_count++;
    return true;
}

/* A vertex takes the normal of the first fan that reaches it, and a copy of it each other's. */
static bool assign_normals(kn_draft *draft, const fans *all, vec3 *sums, uint32_t *fan_of)
{
    const size_t original_count = draft->vertex_count;
    size_t capacity = original_count;
    memset(fan_of, 0xff, original_count * sizeof *fan_of);
    for (uint32_t corner = 0; corner < draft->index_count; corner++)
        glm_vec3_add(sums[root(all, corner)], all->faces[corner / 3], sums[root(all, corner)]);

    for (uint32_t corner = 0; corner < draft->index_count; corner++) {
        uint32_t *index = &draft->indices[corner];
        const uint32_t fan = root(all, corner);
        const bool given =
            fan_of[*index] == none && !glm_vec3_eq(draft->vertices[*index].normal, 0);
        if (given || fan_of[*index] == fan || !kn_make_unit(sums[fan])) continue;
        if (fan_of[*index] == none)
            fan_of[*index] = fan;
        else if (!split(draft, &capacity, index))
            return false;
        glm_vec3_copy(sums[fan], draft->vertices[*index].normal);
    }
    return true;
}

static bool lacks_normals(const kn_draft *draft)
{
    for (size_t i = 0; i < draft->vertex_count; i++)
        if (glm_vec3_eq(draft->vertices[i].normal, 0)) return true;
    return false;
}

bool kn_make_normals(kn_draft *draft)
{
    if (!draft->index_count || !lacks_normals(draft)) return true;
    const size_t vertices = draft->vertex_count, corners = draft->index_count;
    uint32_t *numbers = calloc(3 * vertices + 2 * corners, sizeof *numbers);
    vec3 *vectors = calloc(corners / 3 + corners, sizeof *vectors);
    bool made =
        numbers && vectors && kn_find_twins(draft->vertices, vertices, sizeof(vec3), numbers);
    if (made) {
        const fans all = {.place = numbers,
                          .last_corner = numbers + vertices,
                          .neighbour = numbers + 2 * vertices,
                          .next_corner = numbers + 3 * vertices,
                          .leader = numbers + 3 * vertices + corners,
                          .faces = vectors + corners};
        list_corners(draft, &all);
        for (uint32_t place = 0; place < vertices; place++) join_corners(draft, &all, place);
        made = assign_normals(draft, &all, vectors, all.neighbour);
    }
    free(numbers);
    free(vectors);
    for (size_t i = 0; i < draft->vertex_count; i++)
        if (glm_vec3_eq(draft->vertices[i].normal, 0)) draft->vertices[i].normal[1] = 1;

    /* Each corner made a copy of its own. */
    return made && (draft->vertex_count == vertices || kn_weld(draft));
}

/* Adds the direction in which u grows to each corner's tangent, and to its fourth float whether
 * the texture is mirrored. */
static void add_tangent(kn_model *model, const uint32_t corner[3])
{
    vec3 edge[2], tangent, face;
    vec2 step[2];
    for (size_t i = 0; i < 2; i++) {
        const size_t from = corner[0], to = corner[i + 1];
        glm_vec3_sub(&model->positions[3 * to], &model->positions[3 * from], edge[i]);
        glm_vec2_sub(&model->uvs[2 * to], &model->uvs[2 * from], step[i]);
    }
    const float turn = glm_signf(glm_vec2_cross(step[0], step[1]));
    glm_vec3_scale(edge[0], step[1][1] * turn, tangent);
    glm_vec3_muladds(edge[1], -step[0][1] * turn, tangent);
    glm_vec3_cross(edge[0], edge[1], face);
    for (size_t i = 0; i < 3; i++) {
        float *sum = &model->tangents[4 * (size_t)corner[i]];
        glm_vec3_add(sum, tangent, sum);
        sum[3] += turn * glm_signf(glm_vec3_dot(face, &model->normals[3 * (size_t)corner[i]]));
    }
}

void kn_make_tangents(kn_model *model)
{
    for (size_t i = 0; model->uvs && i < model->index_count; i += 3)
        add_tangent(model, &model->indices[i]);
    for (size_t i = 0; model->tangents && i < model->vertex_count; i++) {
        float *tangent = &model->tangents[4 * i], *normal = &model->normals[3 * i];
        vec3 bitangent;
        glm_vec3_cross(normal, tangent, bitangent);
        if (!kn_make_unit(bitangent)) {
            glm_vec3_cross(normal, fabsf(normal[0]) < 0.9f ? GLM_XUP : GLM_YUP, bitangent);
            kn_make_unit(bitangent);
        }
        glm_vec3_crossn(bitangent, normal, tangent);
        tangent[3] = tangent[3] < 0 ? -1 : 1;
    }
}
