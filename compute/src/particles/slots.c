/* Sets a system's numbered emitters, forces and colliders. */
#include "system.h"

#include "tree/tree.h"

static kn_system *find_slot(kn_call *call, kn_particles handle, uint32_t index, uint32_t count)
{
    kn_system *system = kn_get_record(call, &kn_system_type, handle.id);
    if (!system || index < count) return system;
    call->status = kn_fail(call->kn, KN_ERROR_RANGE, "%s: the index is %u, but the last is %u",
                           call->name, index, count - 1);
    return NULL;
}

static void link_children(kn_system *system)
{
    kn_emitter_rule *rules = system->emitter_rules;
    for (int i = 0; i < KN_MAX_EMITTERS; i++) rules[i].children = 0;
    for (int i = 0; i < KN_MAX_EMITTERS; i++)
        if (system->emitters[i].is_set && rules[i].trigger)
            rules[system->emitters[i].parent].children |= 1u << i;
}

kn_status kn_set_emitter_sized(kn_context *kn, kn_particles handle, uint32_t index,
                               const kn_emitter_desc *given, size_t desc_size)
{
    kn_call call = kn_start_call(kn, "kn_set_emitter");
    kn_system *system = find_slot(&call, handle, index, KN_MAX_EMITTERS);
    if (!system) return call.status;
    kn_emitter *emitter = &system->emitters[index];
    kn_emitter_desc desc;
    kn_copy_struct(&desc, sizeof desc, given, desc_size);
    if (given) {
        kn_emitter_mesh mesh = {0};
        if (kn_keep_status(&call, kn_check_emitter(kn, &desc)) && desc.shape == KN_EMIT_MESH)
            mesh = kn_lay_out_mesh(&call, desc.mesh_positions, desc.mesh_indices, desc.index_offset,
                                   desc.index_count, desc.index_size);
        if (call.status) return call.status;
        emitter->mesh = mesh;
        system->emitter_rules[index] = kn_make_emitter_rule(&desc);
    }
    if (index >= system->step.emitter_count) system->step.emitter_count = index + 1;
    emitter->is_set = given != NULL;
    if (!emitter->is_set) {
        emitter->has_stepped = emitter->has_place = false;
        memset(emitter->velocity, 0, sizeof emitter->velocity);
    }
    emitter->rate = desc.trigger ? 0 : desc.rate;
    emitter->parent = desc.parent;
    system->has_children |= desc.trigger != KN_NO_TRIGGER;
    system->has_events |= desc.report_hits || desc.report_deaths;
    link_children(system);
    return KN_OK;
}

kn_status kn_set_force_sized(kn_context *kn, kn_particles handle, uint32_t index,
                             const kn_force_desc *given, size_t desc_size)
{
    kn_call call = kn_start_call(kn, "kn_set_force");
    kn_system *system = find_slot(&call, handle, index, KN_MAX_FORCES);
    kn_force_desc desc;
    kn_copy_struct(&desc, sizeof desc, given, desc_size);
    if (!system || !kn_keep_status(&call, kn_check_force(kn, &desc))) return call.status;
    system->forces[index] = given ? kn_make_force_rule(&desc) : (kn_force_rule){0};
    if (index >= system->step.force_count) system->step.force_count = index + 1;
    return KN_OK;
}

static kn_status take_heights(kn_context *kn, kn_system *system, uint32_t index,
                              const kn_collider_desc *desc)
{
    kn_particle_step *step = &system->step;
    if (desc->shape != KN_COLLIDE_HEIGHTS) {
        if (system->colliders[index].shape == KN_COLLIDE_HEIGHTS) system->heights = (kn_buffer){0};
        return KN_OK;
    }
    if (system->heights.id && system->colliders[index].shape != KN_COLLIDE_HEIGHTS)
        return kn_fail(kn, KN_ERROR_USAGE,
                       "kn_set_collider: the system has a height field already");
    kn_view view = desc->heights;
    if (kn_check_view(kn, &view, sizeof(float), "kn_set_collider: heights"))
        return kn_last_status(kn);
    if (desc->columns < 2 || view.count % desc->columns || view.count / desc->columns < 2 ||
        view.count > INT32_MAX || view.stride > UINT32_MAX)
        return kn_fail(kn, KN_ERROR_USAGE,
                       "kn_set_collider: %zu heights in %u columns are not at least two whole rows "
                       "of two",
                       view.count, desc->columns);
    if (desc->half_size[0] <= 0 || desc->half_size[2] <= 0)
        return kn_fail(kn, KN_ERROR_USAGE, "kn_set_collider: heights need half_size's x and z");
    system->heights = view.buffer;
    step->height_offset = view.offset / sizeof(float);
    step->height_stride = (uint32_t)(view.stride / sizeof(float));
    step->height_columns = desc->columns;
    step->height_rows = (uint32_t)(view.count / desc->columns);
    return KN_OK;
}

static bool is_posed(const kn_collider_desc *desc)
{
    const float *p = desc->position, *q = desc->rotation;
    return p[0] != 0 || p[1] != 0 || p[2] != 0 || q[0] != 0 || q[1] != 0 || q[2] != 0;
}

/* Checks a tree, and returns the collider's place among the system's trees, or a free one. */
static kn_tree_collider *place_tree(kn_call *call, kn_system *system, uint32_t index,
                                    const kn_collider_desc *desc)
{
    kn_tree_collider *place = NULL;
    for (kn_tree_collider *it = system->trees; it < system->trees + KN_MOST_TREES; it++)
        if (it->tree.id ? it->collider == index : !place) place = it;
    if (desc->shape != KN_COLLIDE_MESH) {
        kn_expect(call, !desc->tree.id, "a tree needs the shape KN_COLLIDE_MESH");
        return place;
    }
    kn_get_tree_state(call, desc->tree);
    kn_expect(call, !is_posed(desc), "a tree has no position or rotation: place it in a level");
    kn_expect(call, place, "the system has four trees already: place some in one level");
    kn_choose_update(call, false, true); /* now, rather than in the middle of a game's frame */
    return place;
}

kn_status kn_set_collider_sized(kn_context *kn, kn_particles handle, uint32_t index,
                                const kn_collider_desc *given, size_t desc_size)
{
    kn_call call = kn_start_call(kn, "kn_set_collider");
    kn_system *system = find_slot(&call, handle, index, KN_MAX_COLLIDERS);
    kn_collider_desc desc;
    kn_copy_struct(&desc, sizeof desc, given, desc_size);
    if (!system || !kn_keep_status(&call, kn_check_collider(kn, &desc))) return call.status;
    kn_tree_collider *place = place_tree(&call, system, index, &desc);
    if (call.status || take_heights(kn, system, index, &desc)) return kn_last_status(kn);
    /* A tree's motion counts from when it is first set, and goes on if it is set again. */
    if (place && place->tree.id != desc.tree.id)
        *place = (kn_tree_collider){desc.tree, index,
                                    .refits = kn_find_tree_state(kn, desc.tree).refits};
    system->has_trees |= desc.tree.id != 0;

    system->colliders[index] = given ? kn_make_collider_rule(&desc) : (kn_collider_rule){0};
    if (place) system->colliders[index].tree = (uint32_t)(place - system->trees);
    if (index >= system->step.collider_count) system->step.collider_count = index + 1;
    return KN_OK;
}
