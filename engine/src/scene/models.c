/* The models behind a scene's meshes, and what is worked out from them once. */
#include "planner.h"

#include "model/subdivide.h"
#include "render/materials.h"

#include <math.h>

static bool is_same_shape(const object_shape *a, const object_shape *b)
{
    if (a->kind != b->kind) return false;
    if (a->kind == OBJECT_MESH)
        return strcmp(a->mesh, b->mesh) == 0 && a->fine_triangles == b->fine_triangles;
    return a->count == b->count && a->format == b->format &&
           memcmp(a->sides, b->sides, sizeof a->sides) == 0;
}

bool kn_plan_keeps(const scene_planner *planner, const scene_object *object)
{
    const scene_object *old = kn_scene_find_object(&planner->scene->version, object->name);
    return old && is_same_shape(&old->shape, &object->shape);
}

void kn_scene_drop_mesh(kn_scene *scene, scene_mesh *mesh)
{
    if (!mesh || --mesh->users) return;
    kn_destroy_topology(scene->kn, mesh->topology);
    kn_destroy_buffer(scene->kn, mesh->neighbours);
    kn_free_materials(scene->engine, mesh->materials);
    kn_free_subdivided(&mesh->fine);
    kn_free_model(mesh->loaded);
    kn_free(scene->kn, mesh->part_starts);
    kn_free(scene->kn, mesh);
}

static bool subdivide(scene_planner *planner, const scene_object *object)
{
    scene_mesh *mesh = object->mesh;
    const kn_model *loaded = mesh->loaded;
    mesh->part_starts = kn_allocate(planner->kn, 2 * loaded->part_count + 1, sizeof(size_t));
    if (!mesh->part_starts) return kn_plan_failed_call(planner, NOWHERE);
    for (size_t i = 0; i < loaded->part_count; i++) {
        mesh->part_starts[2 * i] = loaded->parts[i]->first_index;
        mesh->part_starts[2 * i + 1] =
            loaded->parts[i]->first_index + loaded->parts[i]->index_count;
    }
    mesh->model = &mesh->fine;
    return kn_subdivide(loaded, object->shape.fine_triangles, &mesh->fine, mesh->part_starts,
                        2 * loaded->part_count) ||
           kn_plan_fail(planner, object->place, "there is no memory to subdivide %s",
                        object->shape.mesh);
}

static bool load_mesh(scene_planner *planner, scene_object *object)
{
    kn_error error;
    scene_mesh *mesh = object->mesh = kn_allocate(planner->kn, 1, sizeof *mesh);
    if (!mesh) return kn_plan_failed_call(planner, NOWHERE);
    mesh->users = 1;
    mesh->model = mesh->loaded = kn_load_model(object->shape.mesh, &error);
    if (!mesh->loaded) return kn_plan_fail(planner, object->place, "%s", error.text);
    if (*mesh->loaded->warning) kn_plan_warn(planner, object->place, "%s", mesh->loaded->warning);
    if (object->shape.fine_triangles && mesh->loaded->index_count && !subdivide(planner, object))
        return false;
    object->shape.count = mesh->model->vertex_count;
    object->shape.sides[0] = object->shape.sides[1] = mesh->model->grid;
    return true;
}

static bool find_clip(scene_planner *planner, scene_object *object)
{
    const kn_model *model = object->mesh->loaded;
    char names[256] = "", alike[256] = "";
    object->plays = false;
    if (object->shape.fine_triangles)
        return kn_plan_fail(planner, object->clip_place, "a subdivided mesh cannot play a clip");
    for (size_t i = 0; i < model->clip_count; i++) {
        object->clip = model->clips[i];
        object->plays = !*object->clip_name || strcmp(object->clip->name, object->clip_name) == 0;
        if (object->plays) return true;
        kn_append_name(names, sizeof names, object->clip->name);
        if (strstr(object->clip->name, object->clip_name))
            kn_append_name(alike, sizeof alike, object->clip->name);
    }
    if (!*object->clip_name)
        return kn_plan_fail(planner, object->clip_place, "%s has no clips", object->shape.mesh);
    return kn_plan_fail(planner, object->clip_place, "%s has no clip '%s' (it has: %s)",
                        object->shape.mesh, object->clip_name,
                        *alike   ? alike
                        : *names ? names
                                 : "none");
}

/* Room for several sheets across the field. It grows if that is too little. */
static size_t first_room(const uint32_t sides[3])
{
    return 4 * ((size_t)sides[0] * sides[1] + (size_t)sides[1] * sides[2] +
                (size_t)sides[2] * sides[0]);
}

static void find_bounds(scene_version *version)
{
    bool has_any = false;
    for (size_t axis = 0; axis < 3; axis++) {
        version->bounds[0][axis] = -1;
        version->bounds[1][axis] = 1;
    }
    EACH (const scene_object, object, version->objects, version->object_count) {
        const object_kind kind = object->shape.kind;
        if (kind == OBJECT_IMAGE || kind == OBJECT_STATE || object->copied_at ||
            object->draw == DRAW_NOTHING)
            continue;
        for (size_t axis = 0; axis < 3; axis++) {
            const float low = object->mesh ? object->mesh->model->bounds_min[axis] : -1;
            const float high = object->mesh ? object->mesh->model->bounds_max[axis] : 1;
            version->bounds[0][axis] = has_any ? fminf(version->bounds[0][axis], low) : low;
            version->bounds[1][axis] = has_any ? fmaxf(version->bounds[1][axis], high) : high;
        }
        has_any = true;
    }
}

bool kn_plan_models(scene_planner *planner)
{
    EACH (scene_object, object, planner->next.objects, planner->next.object_count) {
        if (kn_plan_keeps(planner, object)) {
            const scene_object *old = kn_scene_find_object(&planner->scene->version, object->name);
            object->shape = old->shape;
            object->room = old->room;
            if ((object->mesh = old->mesh)) object->mesh->users++;
        } else {
            planner->restarts = true;
            object->room = first_room(object->shape.sides);
            if (object->shape.kind == OBJECT_MESH && !load_mesh(planner, object)) return false;
        }
        if (object->mesh && object->plays && !kn_plan_excuse(planner, find_clip(planner, object)))
            return false;
    }
    if (!planner->next.has_bounds) find_bounds(&planner->next);
    return true;
}

bool kn_scene_normals_follow(const scene_object *object)
{
    const scene_slot *normal = &object->slots[ROLE_NORMAL];
    return object->mesh && has_triangles(object) && is_used(normal) && !is_written(normal) &&
           is_written(&object->slots[ROLE_POSITION]);
}

static kn_buffer upload(kn_context *kn, const void *data, size_t size, const char *label)
{
    return kn_create_buffer(kn, &(kn_buffer_desc){.size = size, .data = data, .label = label});
}

/* From the model rather than the scene's buffers, which kernels may have moved by now. */
static bool make_topology(kn_context *kn, scene_mesh *mesh, bool with_neighbours)
{
    const kn_model *model = mesh->model;
    const size_t size = model->vertex_count * 3 * sizeof(float);
    const kn_topology_desc desc = {
        .positions = {upload(kn, model->positions, size, "position"), .count = model->vertex_count},
        .normals = {upload(kn, model->normals, size, "normal"), .count = model->vertex_count},
        .indices = upload(kn, model->indices, model->index_count * sizeof(uint32_t), "index"),
        .index_count = model->index_count};
    if (!mesh->topology.id && desc.positions.buffer.id && desc.normals.buffer.id && desc.indices.id)
        mesh->topology = kn_create_topology(kn, &desc);
    if (with_neighbours && mesh->topology.id && desc.positions.buffer.id)
        mesh->neighbours = kn_create_topology_buffer(kn, mesh->topology, desc.positions);
    kn_destroy_buffer(kn, desc.positions.buffer);
    kn_destroy_buffer(kn, desc.normals.buffer);
    kn_destroy_buffer(kn, desc.indices);
    return with_neighbours ? mesh->neighbours.id : mesh->topology.id;
}

static bool upload_materials(scene_planner *planner, const scene_object *object)
{
    kn_error error;
    scene_mesh *mesh = object->mesh;
    mesh->materials = kn_upload_materials(planner->scene->engine, mesh->loaded, &error);
    if (!mesh->materials) return kn_plan_fail(planner, object->place, "%s", error.text);
    for (size_t i = 0; mesh->part_starts && i < mesh->materials->part_count; i++) {
        mesh->materials->parts[i].first_index = mesh->part_starts[2 * i];
        mesh->materials->parts[i].index_count =
            mesh->part_starts[2 * i + 1] - mesh->part_starts[2 * i];
    }
    return true;
}

bool kn_plan_mesh_resources(scene_planner *planner, scene_object *object)
{
    scene_mesh *mesh = object->mesh;
    if (!mesh->materials && !upload_materials(planner, object)) return false;
    const bool lacks_neighbours = object->wants_topology && !mesh->neighbours.id;
    const bool needs_topology =
        kn_scene_normals_follow(object) || (object->plays && has_triangles(object));
    if ((lacks_neighbours || (needs_topology && !mesh->topology.id)) &&
        !make_topology(planner->kn, mesh, lacks_neighbours))
        return kn_plan_failed_call(planner, object->place);
    return kn_plan_texture(planner, object);
}
