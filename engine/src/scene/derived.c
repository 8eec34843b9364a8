/* What is made from an object's buffers: its tree, its grid of neighbours and a field's surface.
 * Each is brought up to date when it is read, and only if its source has been written since. */
#include "version.h"

#include "src/kit/call.h"

#include <math.h>

void kn_scene_note_write(const scene_slot *slot)
{
    scene_object *object = slot->owner;
    if (slot->role == ROLE_FIELD) object->surface_is_current = false;
    if (slot->role == ROLE_INDEX) object->triangles_changed = true;
    if (slot->role == ROLE_POSITION || slot->role == ROLE_INDEX || slot->role == ROLE_COUNTER)
        object->tree_is_current = object->grid_is_current = false;
}

kn_address kn_scene_limit(const scene_slot *slot)
{
    const scene_object *owner = slot->owner;
    if (slot->a_vertex)
        return (kn_address){buffer_of(&owner->slots[ROLE_COUNTER]),
                            slot->role == ROLE_INDEX ? 0 : offsetof(kn_surface_counts, vertices)};
    if (is_living(owner) && kn_scene_moves_with_point(slot))
        return (kn_address){buffer_of(&owner->slots[ROLE_COUNTER]), 0};
    return (kn_address){0};
}

/* The grid covers the scene's box with a margin, in at most a few cells a point. */
kn_grid kn_scene_grid(const scene_version *version, const scene_object *object, float *radius)
{
    float longest = 0;
    for (size_t axis = 0; axis < 3; axis++)
        longest = fmaxf(longest, version->bounds[1][axis] - version->bounds[0][axis]);
    if (!(longest > 0 && isfinite(longest))) longest = 1;
    const float across = fminf(1.3f * cbrtf((float)object->shape.count) + 4, 512);
    const float usual = 1.5f * longest / across;
    *radius = object->radius > 0 ? object->radius : usual;
    kn_grid grid = {.cell_size = fmaxf(*radius, usual / 1.5f)};
    for (size_t axis = 0; axis < 3; axis++) {
        const float side = version->bounds[1][axis] - version->bounds[0][axis] + longest / 2;
        grid.origin[axis] = version->bounds[0][axis] - longest / 4;
        grid.cells[axis] = (uint32_t)fminf(fmaxf(ceilf(side / grid.cell_size), 1), 1024);
    }
    return grid;
}

static void build_grid(kn_scene *scene, scene_object *object)
{
    const scene_slot *slots = object->slots;
    float radius = 0;
    const kn_grid_desc desc = {kn_scene_grid(&scene->version, object, &radius),
                               view_of(&slots[ROLE_POSITION]), buffer_of(&slots[ROLE_CELL_ORDER]),
                               buffer_of(&slots[ROLE_CELL_STARTS]),
                               kn_scene_limit(&slots[ROLE_POSITION])};
    const size_t points = desc.positions.count, starts = slots[ROLE_CELL_STARTS].elements;
    kn_call call = kn_start_call(scene->kn, "a scene's grid");
    kn_keep_status(&call, kn_build_grid(scene->kn, &desc));
    kn_choose_kernel(&call, "scene/grid", "pack_grid");
    kn_pass_bytes(&call, "cells", &desc.grid, sizeof desc.grid);
    kn_pass_bytes(&call, "radius", &radius, sizeof radius);
    kn_pass_uint(&call, "capacity", points);
    kn_pass_view(&call, "positions", desc.positions);
    kn_pass_buffer(&call, "order", desc.order);
    kn_pass_buffer(&call, "starts", desc.starts);
    kn_pass_buffer(&call, "grid", buffer_of(&slots[ROLE_GRID]));
    kn_launch_items(&call, points > starts ? points : starts);
    object->grid_is_current = true;
}

void kn_scene_prepare_slot(kn_scene *scene, const scene_slot *slot)
{
    if (slot->a_vertex && !slot->owner->surface_is_current)
        kn_scene_mesh_surface(scene, slot->owner);
    if (slot->role == ROLE_GRID && !slot->owner->grid_is_current) build_grid(scene, slot->owner);
}

void kn_scene_prepare_tree(kn_scene *scene, scene_object *object)
{
    const scene_slot *position = &object->slots[ROLE_POSITION], *index = &object->slots[ROLE_INDEX];
    kn_scene_prepare_slot(scene, position);
    if (!object->tree.id)
        object->tree =
            kn_create_tree(scene->kn, &(kn_tree_desc){view_of(position), buffer_of(index),
                                                      .index_count = index->elements / 3 * 3});
    else if (object->triangles_changed)
        kn_rebuild_tree(scene->kn, object->tree);
    else if (!object->tree_is_current)
        kn_refit_tree(scene->kn, object->tree);
    object->tree_is_current = true;
    object->triangles_changed = false;
}
