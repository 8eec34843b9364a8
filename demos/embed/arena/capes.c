#include "capes.h"

enum { COLUMNS = 7, ROWS = 9 };

static vertex on_cape(float u, float v)
{
    /* The last row is short, as it is the trim. */
    const float across = 2 * u - 1, down = fminf(v, 0.93f);
    return (vertex){xyz(across * (0.22f + 0.26f * down), 1.46f - 1.2f * down,
                        -0.17f - 0.3f * sqrtf(down) + 0.09f * across * across),
                    xyz(0, 0, -1), v == 1 ? 1.0f : 0.0f};
}

void open_capes(capes *self, kn_context *kn, size_t count)
{
    *self = (capes){kn, count, .mesh = make_mesh(kn, on_cape, COLUMNS, ROWS, count)};
    const mesh *all = &self->mesh;
    kn_view first = all->positions;
    first.count = all->vertex_count;
    const kn_topology topology = kn_create_topology(
        kn, &(kn_topology_desc){first, .indices = all->indices, .index_count = all->index_count});
    const uint32_t collar[COLUMNS] = {0, 1, 2, 3, 4, 5, 6};
    self->cloth = kn_create_cloth(kn, &(kn_cloth_desc){topology, all->positions, all->normals,
                                                       collar, COLUMNS, .instances = count});

    const size_t size = all->positions.count * sizeof(vertex);
    self->anchors = all->positions;
    self->anchors.buffer = kn_create_buffer(kn, &(kn_buffer_desc){.size = size});
    kn_copy(kn, self->anchors.buffer, 0, all->positions.buffer, 0, size);
    self->stack = kn_create_stack(kn, &(kn_stack_desc){self->anchors, .instances = count});
}

void step_capes(const capes *self, const fighter *fighters, float dt, double time)
{
    mat4s transforms[MOST_FIGHTERS];
    kn_cloth_collider bodies[MOST_FIGHTERS];
    kn_cloth_step steps[MOST_FIGHTERS];
    for (size_t i = 0; i < self->count; i++) {
        const vec3s at = fighters[i].position, speed = fighters[i].velocity;
        transforms[i] = standing_at(at, fighters[i].heading);
        bodies[i] = (kn_cloth_collider){{at.x, at.y + 0.3f, at.z},
                                        0.25f,
                                        {at.x, at.y + 1.15f, at.z},
                                        .velocity = {speed.x, 0, speed.z}};
        steps[i] = (kn_cloth_step){dt,
                                   .gravity = {0, -9.8f, 0},
                                   .wind = {2 + 1.5f * (float)sin(2 * time + at.x), 0, 1},
                                   .drag = 2.5f,
                                   .damping = 0.5f,
                                   .bend_compliance = 1,
                                   .colliders = &bodies[i],
                                   .collider_count = 1,
                                   .anchors = self->anchors,
                                   .teleport = fighters[i].has_jumped};
        steps[i].anchors.offset += i * self->mesh.vertex_count * sizeof(vertex);
        steps[i].anchors.count = self->mesh.vertex_count;
    }
    const kn_deformer wear = {KN_DEFORM_TRANSFORM, .values = *transforms->raw,
                              .value_count = 16 * self->count};
    kn_deform(self->kn, self->stack, &wear, 1);
    kn_step_cloth(self->kn, self->cloth, steps);
}
