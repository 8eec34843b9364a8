/* Checks the descriptors of emitters, forces and colliders, and turns them into rules. */
#include "system.h"

#include "tree/tree.h"

#include <math.h>
#include <string.h>

typedef struct field {
    const char *name;
    const float *values;
    size_t count;
    bool is_amount; /* so it cannot be negative */
} field;

#define FIELD(desc, member, is_amount)                                                             \
    ((field){#member, (const float *)&(desc)->member, sizeof(desc)->member / sizeof(float),        \
             is_amount})
#define COUNT(array) (sizeof(array) / sizeof *(array))

static kn_status check_fields(kn_context *kn, const char *caller, const field *fields, size_t count)
{
    for (const field *it = fields; it < fields + count; it++)
        for (size_t i = 0; i < it->count; i++)
            if (!isfinite(it->values[i]) || (it->is_amount && it->values[i] < 0))
                return kn_fail(kn, KN_ERROR_USAGE, "%s: %s must be finite%s", caller, it->name,
                               it->is_amount ? ", and not negative" : "");
    return KN_OK;
}

static kn_status check_choice(kn_context *kn, const char *caller, const char *name, uint32_t value,
                              uint32_t count, kn_status status)
{
    if (value < count) return KN_OK;
    return kn_fail(kn, status, "%s: %s is %u, but the last is %u", caller, name, value, count - 1);
}

static kn_system *find_rule(kn_context *kn, kn_particles handle, const char *caller, uint32_t index,
                            uint32_t count)
{
    kn_call call = kn_start_call(kn, caller);
    kn_system *system = kn_get_record(&call, &kn_system_type, handle.id);
    if (!system || check_choice(kn, caller, "the index", index, count, KN_ERROR_RANGE) != KN_OK)
        return NULL;
    return system;
}

/* Returns false for zeros. */
static bool normalize(float *to, const float *from, size_t lanes)
{
    double square = 0;
    for (size_t i = 0; i < lanes; i++) square += (double)from[i] * from[i];
    for (size_t i = 0; square > 0 && i < lanes; i++) to[i] = (float)(from[i] / sqrt(square));
    return square > 0;
}

static kn_pose make_pose(const float position[3], const float rotation[4])
{
    kn_pose pose = {{position[0], position[1], position[2]}, {0, 0, 0, 1}};
    normalize(pose.rotation, rotation, 4);
    return pose;
}

static uint32_t mask_or_all(uint32_t emitters)
{
    return emitters ? emitters : UINT32_MAX;
}

/* ---- Emitters ------------------------------------------------------------------------------- */

static bool has_color(const float color[4])
{
    return color[0] + color[1] + color[2] + color[3] > 0;
}

/* Up to the last that is not all zeros, and at least one. */
static uint32_t count_keys(const kn_particle_key *keys)
{
    uint32_t count = 1;
    for (uint32_t i = 1; i < KN_MAX_KEYS; i++)
        if (keys[i].life > 0 || keys[i].size > 0 || has_color(keys[i].color)) count = i + 1;
    return count;
}

static kn_status check_look(kn_context *kn, const kn_emitter_desc *desc)
{
    const kn_particle_key *keys = desc->keys;
    bool colored = false, visible = false;
    for (uint32_t i = 0, count = count_keys(keys); i < count; i++) {
        if (i && keys[i].life < keys[i - 1].life)
            return kn_fail(kn, KN_ERROR_USAGE,
                           "kn_set_emitter: key %u has less life than key %u: put keys in order", i,
                           i - 1);
        colored |= has_color(keys[i].color);
        visible |= keys[i].color[3] > 0;
    }
    if (colored && !visible)
        return kn_fail(
            kn, KN_ERROR_USAGE,
            "kn_set_emitter: no key has any opacity, so nothing would show: set color[3]");
    if (has_color(desc->color) && desc->color[3] == 0)
        return kn_fail(kn, KN_ERROR_USAGE,
                       "kn_set_emitter: color has no opacity, so nothing would show: set color[3]");
    return KN_OK;
}

static kn_status check_emitter(kn_context *kn, const kn_emitter_desc *desc)
{
    static const char caller[] = "kn_set_emitter";
    const float rate = (float)desc->rate;
    const field fields[] = {FIELD(desc, position, false),
                            FIELD(desc, rotation, false),
                            FIELD(desc, scale, true),
                            FIELD(desc, radius, true),
                            FIELD(desc, half_size, true),
                            {"rate", &rate, 1, true},
                            FIELD(desc, lifetime, true),
                            FIELD(desc, speed, false),
                            FIELD(desc, spread, true),
                            FIELD(desc, inherit_velocity, false),
                            FIELD(desc, size, true),
                            FIELD(desc, spin, false),
                            FIELD(desc, color, true),
                            {"keys", &desc->keys->life, sizeof desc->keys / (sizeof rate), true},
                            FIELD(desc, collision_radius, true),
                            FIELD(desc, bounce, true),
                            FIELD(desc, friction, true)};
    if (check_fields(kn, caller, fields, COUNT(fields)) ||
        check_choice(kn, caller, "shape", desc->shape, KN_EMIT_MESH + 1, KN_ERROR_USAGE) ||
        check_choice(kn, caller, "trigger", desc->trigger, KN_WHILE_ALIVE + 1, KN_ERROR_USAGE) ||
        check_choice(kn, caller, "parent", desc->parent, KN_MAX_EMITTERS, KN_ERROR_RANGE))
        return kn_last_status(kn);
    if (desc->trigger && desc->shape == KN_EMIT_MESH)
        return kn_fail(kn, KN_ERROR_USAGE, "%s: a sub-emitter cannot have a mesh", caller);
    if (desc->trigger && desc->trigger != KN_WHILE_ALIVE && !desc->count)
        return kn_fail(kn, KN_ERROR_USAGE, "%s: a sub-emitter needs a count", caller);
    if (!desc->own_response && (desc->bounce > 0 || desc->friction > 0 || desc->kills))
        return kn_fail(kn, KN_ERROR_USAGE, "%s: bounce, friction and kills need own_response",
                       caller);
    return check_look(kn, desc);
}

static kn_status lay_out_mesh(kn_context *kn, const kn_emitter_desc *desc, kn_mesh_layout *mesh)
{
    kn_view positions = desc->mesh_positions;
    if (kn_check_view(kn, &positions, sizeof(float[3]), "kn_set_emitter: mesh_positions"))
        return kn_last_status(kn);
    const bool indexed = desc->mesh_indices.id != 0;
    const size_t corners = indexed ? desc->index_count : positions.count;
    const size_t size = desc->index_size ? desc->index_size : sizeof(uint32_t);
    if (!positions.count || !corners || corners % 3)
        return kn_fail(kn, KN_ERROR_USAGE,
                       "kn_set_emitter: %zu corners on %zu vertices are not whole triangles",
                       corners, positions.count);
    if ((size != 2 && size != 4) || desc->index_offset % size)
        return kn_fail(kn, KN_ERROR_USAGE,
                       "kn_set_emitter: index_size must be 2 or 4, and divide index_offset");
    kn_buffer_info indices = {0};
    if (indexed && kn_get_buffer_info(kn, desc->mesh_indices, &indices)) return kn_last_status(kn);
    if (positions.count > INT32_MAX || corners > INT32_MAX || positions.stride > UINT32_MAX ||
        (indexed && (desc->index_offset > indices.size ||
                     corners > (indices.size - desc->index_offset) / size)))
        return kn_fail(kn, KN_ERROR_RANGE,
                       "kn_set_emitter: %zu corners are too many, or lie outside mesh_indices",
                       corners);
    *mesh = (kn_mesh_layout){.position_offset = positions.offset / sizeof(float),
                             .index_offset = desc->index_offset / size,
                             .stride = (uint32_t)(positions.stride / sizeof(float)),
                             .vertex_count = (uint32_t)positions.count,
                             .index_size = indexed ? (uint32_t)size : 0,
                             .triangle_count = (uint32_t)(corners / 3)};
    return KN_OK;
}

static kn_status take_mesh(kn_context *kn, kn_emitter *emitter, const kn_emitter_desc *desc)
{
    kn_mesh_layout mesh = {0};
    if (desc->shape == KN_EMIT_MESH && lay_out_mesh(kn, desc, &mesh)) return kn_last_status(kn);
    emitter->mesh = mesh;
    emitter->positions = mesh.triangle_count ? desc->mesh_positions.buffer : (kn_buffer){0};
    emitter->indices = mesh.index_size ? desc->mesh_indices : (kn_buffer){0};
    return KN_OK;
}

static void take_range(float to[2], const float from[2], float fallback)
{
    to[0] = from[0] != 0 || from[1] != 0 ? from[0] : fallback;
    to[1] = from[1] == 0 && to[0] > 0 ? to[0] : from[1];
}

/* Returns false, and gives white, for zeros. */
static bool take_color(float to[4], const float from[4])
{
    const bool given = has_color(from);
    for (int i = 0; i < 4; i++) to[i] = given ? from[i] : 1;
    return given;
}

static void take_keys(kn_emitter_rule *rule, const kn_particle_key *keys)
{
    bool sized = false, colored = false;
    const uint32_t count = count_keys(keys);
    for (uint32_t i = 0; i < count; i++) {
        sized |= keys[i].size > 0;
        colored |= take_color(rule->key_colors[i], keys[i].color);
    }
    rule->key_count = count;
    for (uint32_t i = 0; i < count; i++) {
        rule->key_lives[i] = keys[i].life;
        rule->key_sizes[i] = sized ? keys[i].size : 1;
        if (colored) memcpy(rule->key_colors[i], keys[i].color, sizeof keys[i].color);
    }
}

static kn_emitter_rule make_emitter_rule(const kn_emitter_desc *desc)
{
    kn_emitter_rule rule = {.pose = make_pose(desc->position, desc->rotation),
                            .birth = {.extent = {desc->half_size[0], desc->half_size[1],
                                                 desc->half_size[2], desc->radius},
                                      .scale = desc->scale > 0 ? desc->scale : 1,
                                      .spread = fminf(desc->spread, 3.14159265f),
                                      .inherit_velocity = desc->inherit_velocity,
                                      .shape = desc->shape},
                            .collision_radius = desc->collision_radius,
                            .rate = (float)desc->rate,
                            .trigger = desc->trigger,
                            .count = desc->count,
                            .blended = desc->blended,
                            .own_response = desc->own_response,
                            .response = {desc->bounce, desc->friction, desc->kills},
                            .reports = (desc->report_hits ? KN_HIT_FLAG : 0u) |
                                       (desc->report_deaths ? KN_DIED_FLAG : 0u)};
    rule.inherits_color = !take_color(rule.birth.color, desc->color);
    take_range(rule.birth.lifetime, desc->lifetime, 1);
    take_range(rule.birth.speed, desc->speed, 0);
    take_range(rule.birth.size, desc->size, 1);
    take_range(rule.birth.spin, desc->spin, 0);
    take_keys(&rule, desc->keys);
    return rule;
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
    kn_system *system = find_rule(kn, handle, "kn_set_emitter", index, KN_MAX_EMITTERS);
    if (!system) return kn_last_status(kn);
    kn_emitter *emitter = &system->emitters[index];
    kn_emitter_desc desc;
    kn_copy_struct(&desc, sizeof desc, given, desc_size);
    if (given) {
        if (check_emitter(kn, &desc) || take_mesh(kn, emitter, &desc)) return kn_last_status(kn);
        system->emitter_rules[index] = make_emitter_rule(&desc);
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

/* ---- Forces and colliders ------------------------------------------------------------------- */

kn_status kn_set_force_sized(kn_context *kn, kn_particles handle, uint32_t index,
                             const kn_force_desc *given, size_t desc_size)
{
    static const char caller[] = "kn_set_force";
    kn_system *system = find_rule(kn, handle, caller, index, KN_MAX_FORCES);
    if (!system) return kn_last_status(kn);
    kn_force_desc desc;
    kn_copy_struct(&desc, sizeof desc, given, desc_size);
    const field fields[] = {FIELD(&desc, vector, false), FIELD(&desc, position, false),
                            FIELD(&desc, strength, desc.kind == KN_FORCE_DRAG),
                            FIELD(&desc, radius, true)};
    if (check_fields(kn, caller, fields, COUNT(fields)) ||
        check_choice(kn, caller, "kind", desc.kind, KN_FORCE_CURL + 1, KN_ERROR_USAGE))
        return kn_last_status(kn);
    if (desc.kind == KN_FORCE_VORTEX && !normalize(desc.vector, desc.vector, 3))
        return kn_fail(kn, KN_ERROR_USAGE, "%s: a vortex needs an axis in vector", caller);

    system->forces[index] =
        (kn_force_rule){.vector = {desc.vector[0], desc.vector[1], desc.vector[2]},
                        .position = {desc.position[0], desc.position[1], desc.position[2]},
                        .strength = desc.strength,
                        .radius = desc.radius > 0 ? desc.radius : 1,
                        .kind = desc.kind,
                        .emitters = given ? mask_or_all(desc.emitters) : 0};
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
    kn_choose_update(call, true); /* now, rather than in the middle of a game's frame */
    return place;
}

kn_status kn_set_collider_sized(kn_context *kn, kn_particles handle, uint32_t index,
                                const kn_collider_desc *given, size_t desc_size)
{
    static const char caller[] = "kn_set_collider";
    kn_system *system = find_rule(kn, handle, caller, index, KN_MAX_COLLIDERS);
    if (!system) return kn_last_status(kn);
    kn_collider_desc desc;
    kn_copy_struct(&desc, sizeof desc, given, desc_size);
    const field fields[] = {FIELD(&desc, position, false), FIELD(&desc, rotation, false),
                            FIELD(&desc, velocity, false), FIELD(&desc, radius, true),
                            FIELD(&desc, half_size, true), FIELD(&desc, bounce, true),
                            FIELD(&desc, friction, true)};
    if (check_fields(kn, caller, fields, COUNT(fields)) ||
        check_choice(kn, caller, "shape", desc.shape, KN_COLLIDE_CAPSULE + 1, KN_ERROR_USAGE))
        return kn_last_status(kn);
    kn_call call = kn_start_call(kn, caller);
    kn_tree_collider *place = place_tree(&call, system, index, &desc);
    if (call.status || take_heights(kn, system, index, &desc)) return kn_last_status(kn);
    /* A tree's motion counts from when it is first set, and goes on if it is set again. */
    if (place && place->tree.id != desc.tree.id)
        *place = (kn_tree_collider){desc.tree, index,
                                    .refits = kn_find_tree_state(kn, desc.tree).refits};
    system->has_trees |= desc.tree.id != 0;

    system->colliders[index] = (kn_collider_rule){
        .pose = make_pose(desc.position, desc.rotation),
        .extent = {desc.half_size[0], desc.half_size[1], desc.half_size[2], desc.radius},
        .velocity = {desc.velocity[0], desc.velocity[1], desc.velocity[2]},
        .response = {desc.bounce, desc.friction, desc.kills},
        .shape = desc.shape,
        .emitters = given ? mask_or_all(desc.emitters) : 0,
        .tree = place ? (uint32_t)(place - system->trees) : 0,
        .tree_mask = desc.tree_mask};
    if (index >= system->step.collider_count) system->step.collider_count = index + 1;
    return KN_OK;
}
