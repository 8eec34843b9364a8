/* A stack carries a stiff copy of each cape on its wearer's chest. The cloth is pinned to that at
 * the collar, and held near it and behind it everywhere else. */
#include "cape.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static kn_view crowd_view(const demo_start *start, const demo_capes *capes, const char *label,
                          bool drawn)
{
    const size_t count = capes->count * CAPE_VERTICES, size = count * sizeof(float[3]);
    const kn_view all = {(drawn ? demo_shared_buffer : demo_buffer)(start->kn, label, size, NULL),
                         .count = count};
    kn_write(start->kn, all.buffer, 0, sizeof capes->shape.positions, capes->shape.positions);
    return all;
}

static void dye(const demo_start *start, kn_geometry *geometry)
{
    static const float wine[] = {0.55f, 0.05f, 0.1f}, gold[] = {0.95f, 0.7f, 0.2f};
    float colors[CAPE_VERTICES][3];
    for (size_t i = 0; i < CAPE_VERTICES; i++) {
        const bool trim = i >= CAPE_VERTICES - 2 * CAPE_SIDE || (i + 1) % CAPE_SIDE < 2;
        memcpy(colors[i], trim ? gold : wine, sizeof *colors);
    }
    const kn_buffer buffer = demo_shared_buffer(start->kn, "cape colors", sizeof colors, colors);
    geometry->color = (kn_attribute){kn_gl_buffer(start->kn, buffer), .lanes = 3};
}

static bool make_cloth(const demo_start *start, demo_capes *capes)
{
    kn_context *kn = start->kn;
    demo_mesh *mesh = &capes->mesh;
    uint32_t collar[CAPE_SIDE];
    for (uint32_t i = 0; i < CAPE_SIDE; i++) collar[i] = i;
    kn_begin(kn);
    mesh->positions = crowd_view(start, capes, "cape positions", true);
    mesh->normals = crowd_view(start, capes, "cape normals", true);
    capes->anchors = crowd_view(start, capes, "cape anchors", false);
    capes->anchor_normals = crowd_view(start, capes, "cape anchor normals", false);
    kn_rebuild_normals(kn, mesh->topology, capes->anchors, capes->anchor_normals);
    capes->stack = kn_create_stack(
        kn, &(kn_stack_desc){capes->anchors, capes->anchor_normals, .instances = capes->count});
    capes->cloth =
        kn_create_cloth(kn, &(kn_cloth_desc){mesh->topology, mesh->positions, mesh->normals, collar,
                                             CAPE_SIDE, capes->count, capes->shape.max_distances});
    mesh->geometry.position.gl_buffer = kn_gl_buffer(kn, mesh->positions.buffer);
    mesh->geometry.normal.gl_buffer = kn_gl_buffer(kn, mesh->normals.buffer);
    mesh->geometry.instances = capes->count;
    return kn_end(kn) == KN_OK;
}

bool demo_open_capes(const demo_start *start, const kn_model *model, size_t count,
                     demo_capes *capes, kn_error *error)
{
    capes->count = count;
    capes->joint_count = model->joint_count;
    capes->matrices = calloc(count, sizeof *capes->matrices);
    capes->steps = calloc(count, sizeof *capes->steps);
    if (!capes->matrices || !capes->steps || !demo_shape_cape(model, &capes->shape))
        return demo_fail(error, "there is no memory for so many capes");
    capes->ground = (kn_cloth_collider){{0, model->bounds_min[1]},
                                        0.004f * capes->shape.height,
                                        .friction = 0.3f,
                                        .normal = {0, 1}};

    _Static_assert(CAPE_SIDE == 24, "the grid's name has its side");
    kn_model *grid = kn_load_model("grid:24", error);
    if (!grid) return false;
    memcpy(grid->positions, capes->shape.positions, sizeof capes->shape.positions);
    /* Its front must face away from the wearer. */
    for (uint32_t *corner = grid->indices; corner < grid->indices + grid->index_count; corner += 3)
        memcpy(corner, (const uint32_t[]){corner[1], corner[0]}, sizeof(uint32_t[2]));
    if (!demo_take_mesh(start, grid, &capes->mesh, error)) return false;
    dye(start, &capes->mesh.geometry);
    return make_cloth(start, capes);
}

void demo_close_capes(demo_capes *capes)
{
    demo_close_mesh(&capes->mesh);
    free(capes->matrices);
    free(capes->steps);
}

static kn_view one_cape(kn_view all, size_t member)
{
    return (kn_view){all.buffer, member * sizeof(float[CAPE_VERTICES][3]), .count = CAPE_VERTICES};
}

void demo_step_capes(const demo_start *start, demo_capes *capes, const float *joints, double dt)
{
    const float metre = capes->shape.height / 1.8f; /* in the model's units */
    for (size_t i = 0; i < capes->count; i++) {
        memcpy(capes->matrices[i], joints + 16 * (i * capes->joint_count + capes->shape.joint),
               sizeof *capes->matrices);
        /* They walk on the spot, so the air moves instead. */
        const float time = (float)start->info->time + 2.4f * (float)i;
        capes->steps[i] = (kn_cloth_step){
            (float)fmin(dt, 0.1),
            .gravity = {0, -9.8f * metre},
            .wind = {metre * sinf(1.7f * time), 0, -metre * (2.2f + 0.8f * sinf(2.9f * time))},
            .drag = 4,
            .damping = 1,
            .bend_compliance = 0.05f,
            .colliders = &capes->ground,
            .collider_count = 1,
            .anchors = one_cape(capes->anchors, i),
            .teleport = !capes->placed,
            .anchor_normals = one_cape(capes->anchor_normals, i)};
    }
    kn_deform(start->kn, capes->stack,
              &(kn_deformer){KN_DEFORM_TRANSFORM, .values = *capes->matrices,
                             .value_count = 16 * capes->count},
              1);
    kn_step_cloth(start->kn, capes->cloth, capes->steps);
    capes->placed = true;
}
