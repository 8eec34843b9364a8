/* The rules of an effect file that span several keys, and the values that follow from others. */
#include "common/effect_reader.h"

#include "common/nearest.h"

#include <math.h>

static const double shortest_period = 0.001;

typedef struct reader {
    kn_effect_file *effect;
    kn_effect_emitter *emitter; /* the one that is being checked */
    const kn_json *object;      /* the same */
    bool has_kernel;            /* which can raise hits of its own */
    kn_mistake *mistake;
} reader;

/* At the object's key, or at its start if it has no such key. */
static bool refuse_in(const reader *self, const kn_json *object, const char *key, const char *why)
{
    const kn_json *value = kn_json_member(object, key);
    return kn_set_mistake(self->mistake, value ? value->key->start : object->start, "%s", why);
}

static bool refuse(const reader *self, const char *key, const char *why)
{
    return refuse_in(self, self->object, key, why);
}

static bool has(const reader *self, const char *key)
{
    return kn_json_member(self->object, key) != NULL;
}

static const kn_json *first_in(const kn_json *object, const char *key)
{
    const kn_json *list = kn_json_member(object, key);
    return list ? list->first : NULL;
}

static double length_of(const float vector[3])
{
    return hypot(hypot((double)vector[0], (double)vector[1]), (double)vector[2]);
}

static bool finish_timing(const reader *self)
{
    kn_effect_emitter *emitter = self->emitter;
    if (!has(self, "duration")) emitter->duration = INFINITY;
    if (!has(self, "period")) emitter->period = emitter->duration;
    const bool has_rate = (float)emitter->desc.rate > 0;
    if (emitter->desc.trigger == KN_WHILE_ALIVE && !has_rate)
        return refuse(self, "rate", "a trail emits nothing without a 'rate'");
    if (emitter->desc.trigger) return true;
    if (!has_rate && !emitter->burst)
        return refuse(self, "rate", "the emitter emits nothing: give it a 'rate' or a 'burst'");
    if (emitter->loops == 1)
        return !has(self, "period") ||
               refuse(self, "period", "'period' does nothing with one loop; 'loops': 0 repeats it");
    if (isinf(emitter->period))
        return refuse(self, "loops", "'loops' needs a 'period' or a 'duration'");
    if (emitter->period < shortest_period)
        return refuse(self, "duration", "a loop must last at least 0.001 seconds");
    return !has(self, "duration") || emitter->duration <= emitter->period ||
           refuse(self, "period", "'period' cannot be shorter than 'duration'");
}

static bool finish_forces(const reader *self)
{
    for (const kn_json *object = first_in(self->object, "forces"); object; object = object->next) {
        const kn_force_desc *force = &self->emitter->forces[self->emitter->force_count++];
        if (force->kind == KN_FORCE_GRAVITY && !kn_json_member(object, "vector"))
            return refuse_in(self, object, "vector",
                             "gravity needs a 'vector', as in [0, -9.8, 0]");
        if (force->kind == KN_FORCE_VORTEX && length_of(force->vector) == 0)
            return refuse_in(self, object, "vector", "a vortex needs an axis in 'vector'");
        if (force->kind == KN_FORCE_DRAG && force->strength < 0)
            return refuse_in(self, object, "strength", "a drag's 'strength' cannot be negative");
    }
    return true;
}

static float *lanes_of(kn_particle_key *key, bool of_color)
{
    return of_color ? key->color : &key->size;
}

/* A key without a size, or a colour, lies on the line between its neighbours that have one. */
static void fill_gaps(kn_particle_key *keys, size_t count, const bool *given, bool of_color)
{
    for (size_t i = 0; i < count; i++) {
        if (given[i]) continue;
        kn_particle_key *before = NULL, *after = NULL;
        for (size_t j = 0; j < count && !after; j++)
            if (given[j]) *(j < i ? &before : &after) = &keys[j];
        if (!before) before = after;
        if (!after) after = before;
        const float span = before ? after->life - before->life : 0;
        const float share = before && span > 0 ? (keys[i].life - before->life) / span : 0;
        for (size_t lane = 0; lane < (of_color ? 4U : 1U); lane++)
            lanes_of(&keys[i], of_color)[lane] =
                before ? lanes_of(before, of_color)[lane] * (1 - share) +
                             lanes_of(after, of_color)[lane] * share
                       : 1;
    }
}

static bool finish_keys(const reader *self)
{
    kn_particle_key *keys = self->emitter->desc.keys;
    bool sized[KN_MAX_KEYS], colored[KN_MAX_KEYS];
    size_t count = 0;
    for (const kn_json *key = first_in(self->object, "keys"); key; key = key->next, count++) {
        sized[count] = kn_json_member(key, "size") != NULL;
        colored[count] = kn_json_member(key, "color") != NULL;
        if (!sized[count] && !colored[count])
            return refuse_in(self, key, "size", "a key needs a 'size' or a 'color'");
        if (count && keys[count].life < keys[count - 1].life)
            return refuse_in(self, key, "life", "keys go in order of 'life'");
    }
    if (!count) return true;
    fill_gaps(keys, count, sized, false);
    fill_gaps(keys, count, colored, true);

    /* If all are at birth, only the last counts. */
    bool has_size = false, has_opacity = false;
    for (size_t i = keys[count - 1].life > 0 ? 0 : count - 1; i < count; i++) {
        has_size |= keys[i].size > 0;
        has_opacity |= keys[i].color[3] > 0;
    }
    if (!has_size) return refuse(self, "keys", "the keys' size is always 0, so nothing would show");
    return has_opacity ||
           refuse(self, "keys", "the keys' opacity is always 0, so nothing would show");
}

static bool finish_look(const reader *self)
{
    kn_effect_emitter *emitter = self->emitter;
    const double length = length_of(emitter->axis);
    for (size_t i = 0; i < 3; i++) emitter->axis[i] = (float)(emitter->axis[i] / length);
    if (emitter->desc.color[3] == 0)
        return refuse(self, "color", "'color' has no opacity, so nothing would show");

    if (emitter->look.kind != KN_LOOK_RIBBON) return true;
    if (emitter->burst) return refuse(self, "burst", "a ribbon has no 'burst'; give it a 'rate'");
    if (emitter->loops != 1) return refuse(self, "loops", "a ribbon has only one loop");
    return !emitter->desc.trigger || emitter->desc.trigger == KN_WHILE_ALIVE ||
           refuse(self, "trigger", "a sub-emitter's ribbon needs the trigger \"alive\"");
}

static bool finish_emitter(const reader *self)
{
    kn_effect_emitter *emitter = self->emitter;
    const kn_json *collide = kn_json_member(self->object, "collide");
    emitter->desc.own_response = collide && collide->type == KN_JSON_OBJECT;
    if (emitter->desc.report_hits && !emitter->collides && !self->has_kernel)
        return refuse(self, "report_hits", "'report_hits' does nothing when 'collide' is false");
    if (emitter->desc.trigger && emitter->desc.shape == KN_EMIT_MESH)
        return refuse(self, "shape", "a sub-emitter's shape cannot be a mesh");
    for (const kn_effect_emitter *other = self->effect->emitters; other < emitter; other++)
        if (*emitter->name && strcmp(other->name, emitter->name) == 0)
            return refuse(self, "name", "an earlier emitter has this name");
    return finish_timing(self) && finish_forces(self) && finish_keys(self) && finish_look(self);
}

static bool find_parent(const reader *self)
{
    const kn_json *parent = kn_json_member(self->object, "parent");
    if (!parent) return true;
    kn_nearest search = {.name = parent->string};
    for (uint32_t i = 0; i < self->effect->emitter_count; i++) {
        const char *name = self->effect->emitters[i].name;
        self->emitter->desc.parent = i;
        if (strcmp(name, parent->string) == 0) return true;
        if (*name) kn_offer_name(&search, name);
    }
    char advice[sizeof self->mistake->text];
    return kn_set_mistake(self->mistake, parent->start, "no emitter is named '%s'%s",
                          parent->string, kn_suggest(&search, advice, sizeof advice));
}

static bool check_parent(const reader *self)
{
    const kn_effect_emitter *all = self->effect->emitters, *emitter = self->emitter;
    if (!emitter->desc.trigger) return true;
    const kn_effect_emitter *root = emitter;
    for (size_t i = 0; i < self->effect->emitter_count && root->desc.trigger; i++)
        root = &all[root->desc.parent];
    if (root->desc.trigger)
        return refuse(self, "parent",
                      "nothing can set it off, since its parents go round in a loop");
    if (emitter->desc.trigger == KN_ON_HIT && !all[emitter->desc.parent].collides &&
        !self->has_kernel)
        return refuse(self, "trigger", "nothing can set it off: its parent's 'collide' is false");
    for (const kn_effect_emitter *other = all; other < emitter; other++)
        if (emitter->look.kind == KN_LOOK_RIBBON && other->look.kind == KN_LOOK_RIBBON &&
            other->desc.trigger && other->desc.parent == emitter->desc.parent)
            return refuse(self, "parent", "its parent trails a ribbon already, and can have one");
    return true;
}

static bool for_each_emitter(reader *self, const kn_json *root, bool (*step)(const reader *self))
{
    self->emitter = self->effect->emitters;
    for (self->object = first_in(root, "emitters"); self->object;
         self->object = self->object->next) {
        if (!step(self)) return false;
        self->emitter++;
    }
    return true;
}

bool kn_read_effect(const kn_json *root, kn_effect_file *effect, kn_mistake *mistake)
{
    if (!kn_read_effect_keys(root, effect, mistake)) return false;
    for (const kn_json *it = first_in(root, "emitters"); it; it = it->next) effect->emitter_count++;
    if (!kn_json_member(root, "cull_distance"))
        effect->cull_distance[0] = effect->cull_distance[1] = INFINITY;
    reader self = {effect, .has_kernel = kn_json_member(root, "kernel") != NULL,
                   .mistake = mistake};
    return for_each_emitter(&self, root, finish_emitter) &&
           for_each_emitter(&self, root, find_parent) &&
           for_each_emitter(&self, root, check_parent);
}
