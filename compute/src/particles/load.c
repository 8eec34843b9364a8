/* The public calls about a loaded effect. */
#include "system.h"

kn_effect kn_load_effect(kn_context *kn, kn_particles handle, const char *path)
{
    kn_call call = kn_start_call(kn, "kn_load_effect");
    kn_system *system = kn_get_record(&call, &kn_system_type, handle.id);
    kn_expect(&call, path, "path is null");
    kn_effect_source *source = call.status ? NULL : kn_open_effect_source(&call, path);
    if (!source || !system) return (kn_effect){0};
    kn_effects *effects = &system->effects;
    const size_t slots = system->desc.capacity;
    if (!effects->details.id)
        effects->details = kn_make_drawn_buffer(&call, NULL, slots * sizeof(kn_particle_detail),
                                                "particle details");
    kn_effect_record *effect = kn_add_effect(&call, effects, source, slots);
    if (!effect) return (kn_effect){0};
    effect->system = system;
    return (kn_effect){effect->id};
}

kn_status kn_destroy_effect(kn_context *kn, kn_effect handle)
{
    kn_call call = kn_start_call(kn, "kn_destroy_effect");
    kn_effect_record *effect = handle.id ? kn_get_effect(&call, handle) : NULL;
    if (effect) kn_remove_effect(kn, &effect->system->effects, effect, effect->system->updates);
    return call.status;
}

kn_status kn_get_effect_info_sized(kn_context *kn, kn_effect handle, kn_effect_info *info,
                                   size_t info_size)
{
    kn_call call = kn_start_call(kn, "kn_get_effect_info");
    const kn_effect_record *effect = kn_get_effect(&call, handle);
    kn_expect(&call, info, "info is null");
    if (!effect || !info) return call.status;
    kn_effect_info whole = kn_describe_effect_source(effect->source);
    whole.play_count = effect->plays.count;
    kn_copy_struct(info, info_size, &whole, sizeof whole);
    return KN_OK;
}

kn_status kn_get_particle_look_sized(kn_context *kn, kn_particles handle, size_t index,
                                     kn_particle_look *look, size_t look_size)
{
    kn_call call = kn_start_call(kn, "kn_get_particle_look");
    const kn_system *system = kn_get_record(&call, &kn_system_type, handle.id);
    kn_expect(&call, look, "look is null");
    if (!system || !look) return call.status;
    const kn_effects *effects = &system->effects;
    if (index >= kn_count_looks(effects))
        return kn_fail(kn, KN_ERROR_RANGE, "%s: the index is %zu, but the last is %zu", call.name,
                       index, kn_count_looks(effects) - 1);
    const size_t number = index / KN_MOST_EFFECT_EMITTERS, place = index % KN_MOST_EFFECT_EMITTERS;
    const kn_effect_record *effect = number ? effects->by_number[number] : NULL;
    const kn_particle_look plain = {index ? KN_LOOK_UNUSED : KN_LOOK_SPRITE, .texture = "",
                                    .mesh = "", .columns = 1, .rows = 1};
    const bool is_used = effect && place < effect->file->emitter_count;
    kn_copy_struct(look, look_size, is_used ? &effect->file->emitters[place].look : &plain,
                   sizeof plain);
    return KN_OK;
}
