#include "demo.h"

kn_model *demo_load_mesh(const demo_start *start, const char *usual, kn_error *error)
{
    const char *name = start->options->mesh ? start->options->mesh : usual;
    const demo_file asset = start->options->mesh ? (demo_file){0} : demo_find_file(usual);
    kn_model *model = asset.data ? kn_parse_model(name, asset.data, asset.size, error)
                                 : kn_load_model(name, error);
    if (model && demo_check_model(start, model, error)) {
        if (*model->warning) kn_log(start->kn, KN_LOG_WARNING, "%s", model->warning);
        if (model->index_count) return model;
        demo_fail(error, "%s has only points, and %s needs triangles", name, start->name);
    }
    kn_free_model(model);
    return NULL;
}

static kn_attribute upload(kn_context *kn, const char *label, const float *values, uint32_t lanes,
                           size_t count, kn_view *view)
{
    if (!values) return (kn_attribute){0};
    *view = (kn_view){demo_shared_buffer(kn, label, count * lanes * sizeof *values, values),
                      .count = count};
    return (kn_attribute){kn_gl_buffer(kn, view->buffer), .lanes = lanes};
}

bool demo_take_mesh(const demo_start *start, kn_model *model, demo_mesh *mesh, kn_error *error)
{
    if (!model) return false;
    kn_context *kn = start->kn;
    const size_t count = model->vertex_count;
    kn_geometry *geometry = &mesh->geometry;
    *mesh =
        (demo_mesh){start->engine, model, .geometry = {count, .index_count = model->index_count}};
    mesh->indices = demo_shared_buffer(kn, "indices", model->index_count * sizeof *model->indices,
                                       model->indices);
    geometry->gl_indices = kn_gl_buffer(kn, mesh->indices);
    geometry->position = upload(kn, "position", model->positions, 3, count, &mesh->positions);
    geometry->normal = upload(kn, "normal", model->normals, 3, count, &mesh->normals);
    geometry->uv = upload(kn, "uv", model->uvs, 2, count, &(kn_view){0});
    geometry->color = upload(kn, "color", model->colors, 4, count, &(kn_view){0});
    geometry->materials = mesh->materials = kn_upload_materials(start->engine, model, error);
    kn_begin(kn);
    mesh->topology =
        kn_create_topology(kn, &(kn_topology_desc){mesh->positions, mesh->normals, mesh->indices,
                                                   .index_count = model->index_count});
    return kn_end(kn) == KN_OK && mesh->materials;
}

bool demo_open_mesh(const demo_start *start, const char *usual, demo_mesh *mesh, kn_error *error)
{
    return demo_take_mesh(start, demo_load_mesh(start, usual, error), mesh, error);
}

void demo_close_mesh(demo_mesh *mesh)
{
    kn_free_materials(mesh->engine, mesh->materials);
    kn_free_model(mesh->model);
}
