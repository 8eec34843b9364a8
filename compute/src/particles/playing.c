/* The public calls that start, change and end plays. */
#include "reports.h"

static kn_play_rule *rule_of(const kn_play_record *play)
{
    return &play->system->effects.plays.rules[play->index];
}

/* The two ends' rotations are kept alike in sign, so that blending them turns the short way. */
static void set_pose(kn_play_rule *rule, kn_pose pose)
{
    float alike = 0;
    for (size_t i = 0; i < 4; i++) alike += rule->from.rotation[i] * pose.rotation[i];
    for (size_t i = 0; alike < 0 && i < 4; i++) pose.rotation[i] = -pose.rotation[i];
    rule->to = pose;
    if (!(rule->flags & KN_PLAY_STEPPED)) rule->from = pose;
}

static kn_emitter_mesh check_desc(kn_call *call, const kn_play_desc *desc)
{
    if (call->status || !kn_keep_status(call, kn_check_play(call->kn, call->name, desc)) ||
        !desc->mesh_positions.buffer.id)
        return (kn_emitter_mesh){0};
    return kn_lay_out_mesh(call, desc->mesh_positions, desc->mesh_indices, desc->index_offset,
                           desc->index_count, desc->index_size);
}

static void take_desc(kn_play_record *play, const kn_play_desc *desc, const kn_emitter_mesh *mesh)
{
    kn_play_rule *rule = rule_of(play);
    set_pose(rule, kn_make_pose(desc->position, desc->rotation));
    kn_take_color(rule->tint, desc->tint);
    rule->tag = desc->tag;
    rule->scale = desc->scale > 0 ? desc->scale : 1;
    rule->flags =
        (rule->flags & ~(uint32_t)KN_PLAY_IS_LOCAL) | (desc->local ? KN_PLAY_IS_LOCAL : 0U);
    play->rate = desc->rate > 0 ? desc->rate : 1;
    if (mesh->layout.triangle_count) play->mesh = *mesh;
}

kn_playing kn_play_sized(kn_context *kn, kn_effect handle, const kn_play_desc *given,
                         size_t desc_size)
{
    kn_play_desc desc;
    kn_copy_struct(&desc, sizeof desc, given, desc_size);
    kn_call call = kn_start_call(kn, "kn_play");
    kn_effect_record *effect = kn_get_effect(&call, handle);
    if (!effect) return (kn_playing){0};
    const kn_emitter_mesh mesh = check_desc(&call, &desc);
    kn_expect(&call, !effect->has_mesh || mesh.layout.triangle_count,
              "the effect emits from a mesh: give it mesh_positions");
    kn_play_record *play = kn_add_play(&call, &effect->system->effects.plays, &effect->plays);
    if (!play) return (kn_playing){0};
    play->system = effect->system;
    take_desc(play, &desc, &mesh);
    return (kn_playing){play->id};
}

kn_status kn_set_playing_sized(kn_context *kn, kn_playing handle, const kn_play_desc *given,
                               size_t desc_size)
{
    kn_play_desc desc;
    kn_copy_struct(&desc, sizeof desc, given, desc_size);
    kn_call call = kn_start_call(kn, "kn_set_playing");
    kn_play_record *play = kn_find_play(kn, handle);
    if (!play) return call.status;
    const kn_emitter_mesh mesh = check_desc(&call, &desc);
    if (!call.status) take_desc(play, &desc, &mesh);
    return call.status;
}

kn_status kn_move_playing(kn_context *kn, kn_playing handle, const float position[3],
                          const float rotation[4])
{
    if (!kn) return KN_ERROR_USAGE;
    if (!position) return kn_fail(kn, KN_ERROR_USAGE, "kn_move_playing: position is null");
    const kn_play_record *play = kn_find_play(kn, handle);
    if (!play) return KN_OK;
    kn_play_rule *rule = rule_of(play);
    kn_pose pose = rule->to;
    const kn_status status = kn_move_pose(kn, "kn_move_playing", position, rotation, &pose);
    if (status == KN_OK) set_pose(rule, pose);
    return status;
}

kn_status kn_stop(kn_context *kn, kn_playing handle)
{
    kn_play_record *play = kn_find_play(kn, handle);
    if (play) play->is_stopped = true;
    return kn ? KN_OK : KN_ERROR_USAGE;
}

kn_status kn_stop_now(kn_context *kn, kn_playing handle)
{
    kn_play_record *play = kn_find_play(kn, handle);
    if (play) kn_end_play(kn, &play->system->effects.plays, play);
    return kn ? KN_OK : KN_ERROR_USAGE;
}

bool kn_is_playing(kn_context *kn, kn_playing handle)
{
    /* Asking the driver is slow, and only a play that has stopped emitting waits for its news. */
    const kn_play_record *play = kn_find_play(kn, handle);
    if (play && rule_of(play)->flags & KN_PLAY_WATCHED) kn_collect_reports(kn);
    return kn_find_play(kn, handle) != NULL;
}

kn_status kn_clear_particles(kn_context *kn, kn_particles handle)
{
    kn_call call = kn_start_call(kn, "kn_clear_particles");
    kn_system *system = kn_get_record(&call, &kn_system_type, handle.id);
    if (!system) return call.status;
    kn_free_all_plays(kn, &system->effects.plays);
    for (kn_effect_record *it = system->effects.first; it; it = it->next)
        it->plays = (kn_play_list){0};
    system->snapshot_count = 0;
    system->cleared_at = system->updates;
    system->clears = true;
    kn_received *received = &system->received;
    received->waiting.count = 0;
    received->tally.alive = received->tally.used = received->tally.children = 0;
    received->emitted = system->emitted;
    return KN_OK;
}
