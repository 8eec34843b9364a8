#include "level.h"

enum { GROUND_SIDE = 73, WALLS = 24 };

static vertex on_ground(float u, float v)
{
    const float width = 2 * (ARENA_RADIUS + 2);
    return (vertex){xyz((u - 0.5f) * width, 0, (v - 0.5f) * width), xyz(0, 1, 0), 0};
}

static kn_tree make_tree(kn_context *kn, const mesh *of)
{
    return kn_create_tree(
        kn, &(kn_tree_desc){of->positions, of->indices, .index_count = of->index_count});
}

/* It reaches from `bottom` to `top`, which keeps its foot in the ground beside a crater. */
static void add_stone(level *self, mat4s place, shape which, float width, float depth, float bottom,
                      float top, float shade)
{
    piece *stone = &self->stones[self->stone_count++];
    *stone =
        make_piece(place, which, xyz(0, (bottom + top) / 2, 0), xyz(width, top - bottom, depth),
                   xyz(0.42f * shade, 0.38f * shade, 0.34f * shade));
    kn_place_tree(
        self->kn, self->tree,
        &(kn_placement_desc){self->shape_trees[which], *stone->transform.raw, .mask = STONE_MASK});
}

static mat4s on_circle(float radius, float turns)
{
    const float angle = 2 * GLM_PIf * turns;
    return standing_at(xyz(radius * sinf(angle), 0, radius * cosf(angle)), angle);
}

static void build_stonework(level *self)
{
    for (int i = 0; i < WALLS; i++) {
        add_stone(self, on_circle(ARENA_RADIUS + 1, (float)i / WALLS), BOX, 3.8f, 0.9f, -1,
                  i % 2 ? 2.2f : 2.7f, i % 2 ? 0.75f : 0.9f);
        add_stone(self, on_circle(ARENA_RADIUS + 0.8f, ((float)i + 0.5f) / WALLS), BOX, 0.7f, 1.3f,
                  -1, 3.3f, 1.1f);
    }
    for (int i = 0; i < BRAZIERS; i++) {
        const mat4s place = on_circle(i % 2 ? 9 : 5, ((float)i + 0.5f) / BRAZIERS);
        const float top = i % 2 ? 2.6f : 1.5f;
        add_stone(self, place, BOX, 1.1f, 1.1f, -1, 0.3f, 0.85f);
        add_stone(self, place, COLUMN, 0.7f, 0.7f, 0.3f, top, 1.2f);
        add_stone(self, place, COLUMN, 1, 1, top, top + 0.18f, 0.3f);
        self->braziers[i] = xyz(place.m30, top + 0.1f, place.m32);
    }
}

void open_level(level *self, kn_context *kn)
{
    self->kn = kn;
    self->tree = kn_create_level(kn);
    for (shape i = 0; i < SHAPES; i++) {
        self->shapes[i] = make_shape(kn, i);
        self->shape_trees[i] = make_tree(kn, &self->shapes[i]);
    }
    build_stonework(self);

    const mesh *ground = &self->ground;
    self->ground = make_mesh(kn, on_ground, GROUND_SIDE, GROUND_SIDE, 1);
    self->ground_tree = make_tree(kn, ground);
    kn_place_tree(kn, self->tree, &(kn_placement_desc){self->ground_tree, .mask = GROUND_MASK});
    self->topology =
        kn_create_topology(kn, &(kn_topology_desc){ground->positions, .indices = ground->indices,
                                                   .index_count = ground->index_count});
    self->dig = kn_load_kernel(kn, "crater.cl", "dig");
    kn_set_buffer(kn, self->dig, "ground", ground->positions.buffer);
}

void dig_crater(level *self, vec3s centre)
{
    kn_set_vector(self->kn, self->dig, "centre", KN_FLOAT, 3, centre.raw);
    kn_run(self->kn, self->dig, self->ground.vertex_count);
    self->was_dug = true;
}

void refit_level(level *self)
{
    if (self->was_dug) {
        kn_rebuild_normals(self->kn, self->topology, self->ground.positions, self->ground.normals);
        kn_refit_tree(self->kn, self->ground_tree);
    }
    self->was_dug = false;
    kn_refit_tree(self->kn, self->tree);
}

vec3s keep_clear(const level *self, vec3s position)
{
    for (size_t i = 0; i < BRAZIERS; i++) {
        const vec3s out =
            xyz(position.x - self->braziers[i].x, 0, position.z - self->braziers[i].z);
        position = glms_vec3_muladds(glms_vec3_normalize(out), fmaxf(1.1f - glms_vec3_norm(out), 0),
                                     position);
    }
    const float within = fminf((ARENA_RADIUS - 0.5f) / hypotf(position.x, position.z), 1);
    return xyz(position.x * within, position.y, position.z * within);
}
