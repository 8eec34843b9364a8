#include "effects.h"

#include "context/pool.h"
#include "kit/grow.h"

#include <math.h>

enum { EMITTERS = KN_MOST_EFFECT_EMITTERS, LEAST_RULE_ROOM = 8, LEAST_LINK_ROOM = 1024 };

static char handles_key;

/* ---- Rules ---------------------------------------------------------------------------------- */

static kn_effect_rule make_rule(const kn_effect_emitter *from)
{
    const uint32_t ribbon =
        from->look.facing == KN_FACE_CAMERA || from->look.facing == KN_FACE_VELOCITY
            ? KN_RIBBON_TO_CAMERA
            : KN_RIBBON_ON_AXIS;
    kn_effect_rule rule = {.emitter = kn_make_emitter_rule(&from->desc),
                           .axis = {from->axis[0], from->axis[1], from->axis[2]},
                           .force_count = (uint32_t)from->force_count,
                           .is_local = from->local,
                           .collides = from->collides,
                           .ribbon = from->look.kind == KN_LOOK_RIBBON ? ribbon : KN_NO_RIBBON};
    rule.emitter.inherits_color = from->inherit_color;
    for (size_t i = 0; i < from->force_count; i++) {
        rule.forces[i] = kn_make_force_rule(&from->forces[i]);
        rule.forces[i].emitters = UINT32_MAX;
    }
    return rule;
}

static double end_of(const kn_effect_emitter *emitter)
{
    if (emitter->desc.trigger) return 0;
    if (!emitter->loops) return INFINITY;
    const double duration = emitter->desc.rate > 0 ? emitter->duration : 0;
    if (emitter->loops == 1) return emitter->delay + duration;
    return emitter->delay + (emitter->loops - 1) * emitter->period +
           fmin(duration, emitter->period);
}

static void unlink_effect(kn_effects *effects, const kn_effect_record *effect)
{
    kn_effect_record **link = &effects->first;
    while (*link && *link != effect) link = &(*link)->next;
    if (*link) *link = effect->next;
}

/* Equals go by number, so that a reload leaves their order as it was. */
static void place_by_priority(kn_effects *effects, kn_effect_record *effect)
{
    unlink_effect(effects, effect);
    const int32_t priority = effect->file->priority;
    kn_effect_record **link = &effects->first;
    while (*link && ((*link)->file->priority > priority ||
                     ((*link)->file->priority == priority && (*link)->number < effect->number)))
        link = &(*link)->next;
    effect->next = *link;
    *link = effect;
}

static void take_running_version(kn_call *call, kn_effects *effects, kn_effect_record *effect)
{
    const kn_effect_file *file = effect->file = kn_running_effect(effect->source);
    /* The plays of a file that has never been right wait for it to be mended. */
    effect->end = kn_describe_effect_source(effect->source).version ? 0 : INFINITY;
    effect->children = 0;
    effect->has_mesh = false;
    kn_effect_rule rules[EMITTERS] = {0};
    for (size_t i = 0; i < file->emitter_count; i++) rules[i] = make_rule(&file->emitters[i]);
    for (size_t i = 0; i < file->emitter_count; i++) {
        const kn_emitter_desc *desc = &file->emitters[i].desc;
        if (desc->trigger) rules[desc->parent].emitter.children |= 1U << i;
        effect->end = fmax(effect->end, end_of(&file->emitters[i]));
        effect->children += kn_children_expected(&rules[i].emitter);
        effect->has_mesh |= desc->shape == KN_EMIT_MESH;
        effects->has_children |= desc->trigger != KN_NO_TRIGGER;
        effects->has_events |= rules[i].emitter.reports != 0;
        effects->has_ribbons |= rules[i].ribbon != KN_NO_RIBBON;
    }
    place_by_priority(effects, effect);
    effects->look_version++;
    if (!call->status)
        call->status =
            kn_write(call->kn, effects->rules, effect->number * sizeof rules, sizeof rules, rules);
}

/* ---- Adding and removing -------------------------------------------------------------------- */

/* `room` counts the units that follow `fixed` bytes. */
static void reserve(kn_call *call, kn_buffer *buffer, size_t *room, size_t wanted, size_t fixed,
                    size_t unit, const char *label)
{
    if (wanted <= *room) return;
    const size_t units = KN_MAX(wanted, 2 * *room);
    if (buffer->id)
        kn_grow_buffer(call, *buffer, fixed + units * unit);
    else
        *buffer = kn_make_buffer(call, NULL, fixed + units * unit, label);
    if (!call->status) *room = units;
}

static void reserve_origins(kn_call *call, kn_effects *effects, size_t slots)
{
    const size_t plays = effects->has_ribbons ? effects->plays.count : 0;
    reserve(call, &effects->origins, &effects->link_room, KN_MAX(plays, LEAST_LINK_ROOM),
            slots * KN_ORIGIN_SIZE, (size_t)EMITTERS * KN_LINK_SIZE, "effect particles' origins");
}

static size_t find_free_number(kn_call *call, kn_effects *effects)
{
    size_t number = 1;
    while (number <= effects->last_number && effects->by_number[number]) number++;
    if (number > KN_MOST_EFFECTS && !call->status)
        call->status = kn_fail(call->kn, KN_ERROR_RANGE, "%s: the pool has %d effects already",
                               call->name, KN_MOST_EFFECTS);
    if (!call->status)
        call->status = kn_reserve_array(call->kn, &effects->by_number, &effects->capacity,
                                        number + 1, sizeof(kn_effect_record *));
    return number;
}

kn_effect_record *kn_add_effect(kn_call *call, kn_effects *effects, kn_effect_source *source,
                                size_t slots)
{
    kn_context *kn = call->kn;
    const size_t number = find_free_number(call, effects);
    reserve(call, &effects->rules, &effects->rule_room, KN_MAX(number + 1, LEAST_RULE_ROOM), 0,
            EMITTERS * sizeof(kn_effect_rule), "effect rules");
    reserve_origins(call, effects, slots);
    kn_pool *handles =
        call->status ? NULL : kn_layer_state(kn, &handles_key, sizeof *handles, kn_free);
    kn_effect_record *effect = handles ? kn_allocate(kn, 1, sizeof *effect) : NULL;
    const uint64_t id = effect ? kn_pool_add(kn, handles, effect) : 0;
    if (!kn_keep_made(call, id) || !effect) {
        kn_free(kn, effect);
        kn_close_effect_source(kn, source);
        return NULL;
    }
    *effect = (kn_effect_record){id, .number = (uint32_t)number, .source = source};
    effects->by_number[number] = effect;
    effects->last_number = KN_MAX(effects->last_number, number);
    take_running_version(call, effects, effect);
    if (!call->status) return effect;
    kn_remove_effect(kn, effects, effect, 0);
    return NULL;
}

kn_effect_record *kn_get_effect(kn_call *call, kn_effect effect)
{
    if (call->status) return NULL;
    const kn_pool *handles = kn_attached(call->kn, &handles_key);
    kn_effect_record *found = handles ? kn_pool_find(handles, effect.id) : NULL;
    if (!found)
        call->status =
            kn_fail(call->kn, KN_ERROR_HANDLE,
                    "%s: the effect is null, destroyed or another context's", call->name);
    return found;
}

void kn_remove_effect(kn_context *kn, kn_effects *effects, kn_effect_record *effect,
                      uint64_t update)
{
    kn_plays *plays = &effects->plays;
    for (kn_play_record *it = effect->plays.first; it; it = it->next)
        kn_watch_play(plays, it, update);
    for (size_t i = 0; effect->plays.count && i < plays->count; i++)
        if (plays->records[i]->list == &effect->plays) kn_end_play(kn, plays, plays->records[i]);
    /* A context that is ending may have released the handles before the system. */
    kn_pool *handles = kn_attached(kn, &handles_key);
    if (handles) kn_pool_remove(handles, effect->id);
    unlink_effect(effects, effect);
    effects->by_number[effect->number] = NULL;
    effects->look_version++;
    kn_close_effect_source(kn, effect->source);
    kn_free(kn, effect);
}

void kn_release_effects(kn_context *kn, kn_effects *effects)
{
    while (effects->first) kn_remove_effect(kn, effects, effects->first, 0);
    kn_release_plays(kn, &effects->plays);
    kn_free(kn, effects->by_number);
    kn_destroy_buffer(kn, effects->rules);
    kn_destroy_buffer(kn, effects->origins);
    kn_destroy_buffer(kn, effects->details);
}

/* ---- Reloading ------------------------------------------------------------------------------ */

static size_t find_emitter(const kn_effect_file *file, const char *name)
{
    size_t place = 0;
    while (place < file->emitter_count && (!*name || strcmp(file->emitters[place].name, name) != 0))
        place++;
    return place;
}

/* An emitter is known by its name. Failing that it is the one in its old place, if that is new. */
static size_t follow_emitter(const kn_effect_file *before, const kn_effect_file *now, size_t place)
{
    const size_t named = find_emitter(now, before->emitters[place].name);
    if (named < now->emitter_count || place >= now->emitter_count) return named;
    const bool is_new = find_emitter(before, now->emitters[place].name) == before->emitter_count;
    return is_new ? place : now->emitter_count;
}

static void renumber_particles(kn_call *call, const kn_effect_record *effect,
                               const kn_effect_file *before, kn_buffer particles, size_t slots)
{
    uint64_t places = 0;
    uint32_t kept = 0;
    bool differs = false;
    for (size_t i = 0; i < before->emitter_count; i++) {
        const size_t place = follow_emitter(before, effect->file, i);
        const bool is_kept = place < effect->file->emitter_count;
        places |= (uint64_t)(is_kept ? place : 0) << 4 * i;
        kept |= (uint32_t)is_kept << i;
        differs |= !is_kept || place != i;
    }
    if (!differs || !effect->plays.count) return;
    kn_choose_kernel(call, "particles/renumber", "renumber_emitters");
    kn_pass_buffer(call, "particles", particles);
    kn_pass_uint(call, "effect", effect->number);
    kn_pass_bytes(call, "places", &places, sizeof places);
    kn_pass_uint(call, "kept", kept);
    kn_launch_items(call, slots);
}

void kn_refresh_effects(kn_call *call, kn_effects *effects, kn_buffer particles, size_t slots)
{
    for (size_t number = 1; !call->status && number <= effects->last_number; number++) {
        kn_effect_record *effect = effects->by_number[number];
        if (!effect || !kn_poll_effect_source(call->kn, effect->source)) continue;
        const kn_effect_file *before = effect->file;
        take_running_version(call, effects, effect);
        renumber_particles(call, effect, before, particles, slots);
    }
    if (effects->last_number) reserve_origins(call, effects, slots);
}
