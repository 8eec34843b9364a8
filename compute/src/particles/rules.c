#include "rules.h"

#include "base/heap.h"

#include <math.h>

typedef struct field {
    const char *name;
    const float *values;
    size_t count;
    bool is_amount; /* so it cannot be negative */
} field;

#define FIELD(desc, member, is_amount)                                                             \
    ((field){#member, (const float *)&(desc)->member, sizeof(desc)->member / sizeof(float),        \
             is_amount})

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

/* Returns false for zeros. */
static bool normalize(float *to, const float *from, size_t lanes)
{
    double square = 0;
    for (size_t i = 0; i < lanes; i++) square += (double)from[i] * from[i];
    for (size_t i = 0; square > 0 && i < lanes; i++) to[i] = (float)(from[i] / sqrt(square));
    return square > 0;
}

kn_pose kn_make_pose(const float position[3], const float rotation[4])
{
    kn_pose pose = {{position[0], position[1], position[2]}, {0, 0, 0, 1}};
    normalize(pose.rotation, rotation, 4);
    return pose;
}

kn_status kn_move_pose(kn_context *kn, const char *caller, const float position[3],
                       const float *rotation, kn_pose *pose)
{
    const field fields[] = {{"position", position, 3, false},
                            {"rotation", rotation, rotation ? 4 : 0, false}};
    const kn_status status = check_fields(kn, caller, fields, KN_COUNT(fields));
    if (rotation) *pose = kn_make_pose(position, rotation);
    memcpy(pose->position, position, sizeof(float[3]));
    return status;
}

/* The bit past the numbered emitters' is the effects'. */
static uint32_t mask_or_all(uint32_t emitters)
{
    return emitters ? emitters & ((1U << KN_MAX_EMITTERS) - 1) : UINT32_MAX;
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

kn_status kn_check_emitter(kn_context *kn, const kn_emitter_desc *desc)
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
    if (check_fields(kn, caller, fields, KN_COUNT(fields)) ||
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

static void take_range(float to[2], const float from[2], float fallback)
{
    to[0] = from[0] != 0 || from[1] != 0 ? from[0] : fallback;
    to[1] = from[1] == 0 && to[0] > 0 ? to[0] : from[1];
}

bool kn_take_color(float to[4], const float from[4])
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
        colored |= kn_take_color(rule->key_colors[i], keys[i].color);
    }
    rule->key_count = count;
    for (uint32_t i = 0; i < count; i++) {
        rule->key_lives[i] = keys[i].life;
        rule->key_sizes[i] = sized ? keys[i].size : 1;
        if (colored) memcpy(rule->key_colors[i], keys[i].color, sizeof keys[i].color);
    }
}

kn_emitter_rule kn_make_emitter_rule(const kn_emitter_desc *desc)
{
    kn_emitter_rule rule = {.pose = kn_make_pose(desc->position, desc->rotation),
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
    rule.inherits_color = !kn_take_color(rule.birth.color, desc->color);
    take_range(rule.birth.lifetime, desc->lifetime, 1);
    take_range(rule.birth.speed, desc->speed, 0);
    take_range(rule.birth.size, desc->size, 1);
    take_range(rule.birth.spin, desc->spin, 0);
    take_keys(&rule, desc->keys);
    return rule;
}

/* ---- Forces, colliders and plays ------------------------------------------------------------ */

kn_status kn_check_force(kn_context *kn, const kn_force_desc *desc)
{
    static const char caller[] = "kn_set_force";
    const field fields[] = {FIELD(desc, vector, false), FIELD(desc, position, false),
                            FIELD(desc, strength, desc->kind == KN_FORCE_DRAG),
                            FIELD(desc, radius, true)};
    if (check_fields(kn, caller, fields, KN_COUNT(fields)) ||
        check_choice(kn, caller, "kind", desc->kind, KN_FORCE_CURL + 1, KN_ERROR_USAGE))
        return kn_last_status(kn);
    float axis[3];
    if (desc->kind == KN_FORCE_VORTEX && !normalize(axis, desc->vector, 3))
        return kn_fail(kn, KN_ERROR_USAGE, "%s: a vortex needs an axis in vector", caller);
    return KN_OK;
}

kn_force_rule kn_make_force_rule(const kn_force_desc *desc)
{
    kn_force_rule rule = {.vector = {desc->vector[0], desc->vector[1], desc->vector[2]},
                          .position = {desc->position[0], desc->position[1], desc->position[2]},
                          .strength = desc->strength,
                          .radius = desc->radius > 0 ? desc->radius : 1,
                          .kind = desc->kind,
                          .emitters = mask_or_all(desc->emitters)};
    if (desc->kind == KN_FORCE_VORTEX) normalize(rule.vector, desc->vector, 3);
    return rule;
}

kn_status kn_check_collider(kn_context *kn, const kn_collider_desc *desc)
{
    static const char caller[] = "kn_set_collider";
    const field fields[] = {FIELD(desc, position, false), FIELD(desc, rotation, false),
                            FIELD(desc, velocity, false), FIELD(desc, radius, true),
                            FIELD(desc, half_size, true), FIELD(desc, bounce, true),
                            FIELD(desc, friction, true)};
    if (check_fields(kn, caller, fields, KN_COUNT(fields))) return kn_last_status(kn);
    return check_choice(kn, caller, "shape", desc->shape, KN_COLLIDE_CAPSULE + 1, KN_ERROR_USAGE);
}

kn_collider_rule kn_make_collider_rule(const kn_collider_desc *desc)
{
    return (kn_collider_rule){
        .pose = kn_make_pose(desc->position, desc->rotation),
        .extent = {desc->half_size[0], desc->half_size[1], desc->half_size[2], desc->radius},
        .velocity = {desc->velocity[0], desc->velocity[1], desc->velocity[2]},
        .response = {desc->bounce, desc->friction, desc->kills},
        .shape = desc->shape,
        .emitters = mask_or_all(desc->emitters),
        .tree_mask = desc->tree_mask};
}

kn_status kn_check_play(kn_context *kn, const char *caller, const kn_play_desc *desc)
{
    const field fields[] = {FIELD(desc, position, false), FIELD(desc, rotation, false),
                            FIELD(desc, scale, true), FIELD(desc, tint, true),
                            FIELD(desc, rate, true)};
    return check_fields(kn, caller, fields, KN_COUNT(fields));
}
