#include "lanes.h"

#include "context/context.h"
#include "launch/frame.h"
#include "program/program.h"

static size_t parameter_of(size_t buffer, size_t lane)
{
    return 1 + buffer * KN_LANES + lane;
}

static bool writes(const kn_launch_command *launch, size_t parameter)
{
    return launch->entry->parameters[parameter].access != KN_READ_ONLY;
}

static bool has_same_shared_buffers(kn_context *kn, const kn_launch_command *launch,
                                    const kn_lane *lane)
{
    const kn_entry *entry = launch->entry;
    for (size_t i = parameter_of(lane->buffer_count, 0); i < entry->parameter_count; i++) {
        const kn_assignment *now = kn_find_assignment(launch->kernel, entry->parameters[i].name);
        if (kn_pool_find(&kn->buffers, now->value.number) != launch->arguments[i].object)
            return false;
    }
    return true;
}

static bool conflicts(const kn_launch_command *launch, const kn_lane *lane, const kn_object *object,
                      bool is_written)
{
    for (size_t buffer = 0; buffer < lane->buffer_count; buffer++)
        for (size_t other = 0; other < launch->shape.size[1]; other++) {
            const size_t i = parameter_of(buffer, other);
            if (launch->arguments[i].object == object && (is_written || writes(launch, i)))
                return true;
        }
    return false;
}

/* Whatever is wrong with a buffer is left for a launch of its own to report. */
static kn_launch_command *find_launch_to_join(const kn_call *call, const kn_lane *lane,
                                              size_t items)
{
    kn_context *kn = call->kn;
    kn_command *last = kn->frame->last;
    if (!last || last->kind != KN_COMMAND_LAUNCH) return NULL;
    kn_launch_command *launch = &last->launch;
    if (launch->kernel->id != call->kernel.id || launch->shape.size[0] != items ||
        launch->shape.size[1] == KN_LANES || !has_same_shared_buffers(kn, launch, lane))
        return NULL;
    for (size_t i = 0; i < lane->buffer_count; i++) {
        if (!lane->buffers[i].id) continue;
        const kn_object *object = kn_pool_find(&kn->buffers, lane->buffers[i].id);
        if (!object || !object->mem || object->mapping.bytes ||
            conflicts(launch, lane, object, writes(launch, parameter_of(i, 0))))
            return NULL;
    }
    return launch;
}

static void join(kn_call *call, kn_launch_command *launch, const kn_lane *lane)
{
    const size_t own = launch->shape.size[1];
    for (size_t i = 0; i < lane->buffer_count; i++) {
        kn_object *object = kn_pool_find(&call->kn->buffers, lane->buffers[i].id);
        if (!object) continue;
        if (!kn_keep_status(call,
                            kn_use_object(call->kn, object, writes(launch, parameter_of(i, 0)))))
            return;
        launch->arguments[parameter_of(i, own)].object = object;
    }
    /* The bytes are the batch's own copy. */
    memcpy((char *)launch->arguments->bytes + own * lane->settings_size, lane->settings,
           lane->settings_size);
    launch->shape.size[1]++;
}

void kn_launch_lane(kn_call *call, const kn_lane *lane, size_t items)
{
    if (call->status) return;
    kn_launch_command *launch = find_launch_to_join(call, lane, items);
    if (launch) {
        join(call, launch, lane);
        return;
    }
    const kn_parameter *parameters = kn_kernel_of(call->kn, call->kernel)->entry->parameters;
    unsigned char settings[KN_LANES * KN_MOST_LANE_SETTINGS] = {0};
    memcpy(settings, lane->settings, lane->settings_size);
    kn_pass_bytes(call, parameters->name, settings, KN_LANES * lane->settings_size);
    for (size_t i = 0; i < lane->buffer_count * KN_LANES; i++)
        kn_pass_buffer(call, parameters[1 + i].name, lane->buffers[i / KN_LANES]);
    if (!call->status)
        call->status = kn_dispatch(call->kn, call->kernel, &(kn_launch){.size = {items, 1}});
}
