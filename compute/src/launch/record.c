/* Adding a command to the batch. */
#include "context/context.h"
#include "launch/timing.h"
#include "share/share.h"

kn_status kn_check_usable(kn_context *kn, const kn_object *object)
{
    if (object->mapping.bytes)
        return kn_fail(kn, KN_ERROR_STATE, "%s is mapped; call kn_unmap first", object->title);
    if (!object->mem)
        return kn_fail(kn, KN_ERROR_STATE, "%s has no storage since its re-wrap failed",
                       object->title);
    if (object->shared && !kn->in_pair)
        return kn_fail(kn, KN_ERROR_STATE,
                       "%s is shared with GL, so work on it goes between kn_begin and kn_end",
                       object->title);
    return KN_OK;
}

kn_command *kn_new_command(kn_context *kn, kn_command_kind kind)
{
    /* What failed calls left there is dropped, or a loop of them would grow without end. */
    if (!kn->frame->first) kn_arena_reset(&kn->frame->arena);
    kn_command *command = kn_arena_take(&kn->frame->arena, 1, sizeof *command);
    if (command)
        command->kind = kind;
    else
        kn_fail_memory(kn);
    return command;
}

kn_status kn_use_object(kn_context *kn, kn_object *object, bool writes)
{
    if (object->batch != kn->frame->batch) {
        if (object->shared && !kn_add_to_hand_over(kn, object)) return kn_fail_memory(kn);
        object->batch = kn->frame->batch;
        object->written = false;
    }
    object->written |= writes;
    return KN_OK;
}

kn_status kn_record(kn_context *kn, kn_command *command, kn_ticket *ticket)
{
    kn_frame *frame = kn->frame;
    if (ticket) ticket->id = command->ticket = kn->timer->next_ticket++;
    *(frame->first ? &frame->last->next : &frame->first) = command;
    frame->last = command;
    frame->launch_count += command->kind == KN_COMMAND_LAUNCH;
    return kn->in_pair ? KN_OK : kn_submit(kn);
}
