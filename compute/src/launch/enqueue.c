#include "launch/enqueue.h"

#include "compile/build.h"
#include "context/context.h"

static bool is_same(const kn_argument *a, const kn_argument *b)
{
    if (a->object || b->object) return a->object == b->object;
    return a->size == b->size && (!a->bytes || memcmp(a->bytes, b->bytes, a->size) == 0);
}

static cl_kernel kernel_of(const kn_launch_command *launch)
{
    return launch->limit ? launch->entry->limited : launch->entry->kernel;
}

/* The driver keeps what `previous`, which may be NULL, gave the same kernel. */
static kn_status set_arguments(const kn_launch_command *launch, const kn_launch_command *previous,
                               kn_problem *problem)
{
    const bool follows = previous && kernel_of(previous) == kernel_of(launch);
    const cl_uint count = (cl_uint)launch->entry->parameter_count;
    for (cl_uint i = 0; i < count; i++) {
        const kn_argument *argument = &launch->arguments[i];
        if (follows && is_same(argument, &previous->arguments[i])) continue;
        KN_TRY(KN_CL(problem, clSetKernelArg, kernel_of(launch), i,
                     argument->object ? sizeof(cl_mem) : argument->size,
                     argument->object ? &argument->object->mem : argument->bytes));
    }
    if (!launch->limit) return KN_OK;
    const cl_ulong index = launch->shape.limit.offset / sizeof(uint32_t);
    KN_TRY(KN_CL(problem, clSetKernelArg, kernel_of(launch), count, sizeof(cl_mem),
                 &launch->limit->mem));
    return KN_CL(problem, clSetKernelArg, kernel_of(launch), count + 1, sizeof index, &index);
}

/* Each bit of `part` picks the tail of a dimension instead of its body of whole groups. */
static kn_status enqueue_part(kn_context *kn, const kn_launch_command *launch, uint32_t part,
                              kn_events *events, kn_problem *problem)
{
    const kn_launch *shape = &launch->shape;
    const size_t *required = launch->entry->required_group;
    size_t size[3], offset[3], group[3];
    for (size_t axis = 0; axis < 3; axis++) {
        const size_t side = launch->group[axis], left_over = shape->size[axis] % side;
        const size_t tail = required[0] ? 0 : left_over;
        const size_t body = shape->size[axis] - left_over + (left_over > tail ? side : 0);
        const bool is_tail = part >> axis & 1;
        size[axis] = is_tail ? tail : body;
        offset[axis] = shape->offset[axis] + (is_tail ? body : 0);
        group[axis] = !is_tail ? side : kn->device.info.type == KN_DEVICE_CPU ? 1 : tail;
        if (!size[axis]) return KN_OK;
    }
    const uint32_t dimensions = KN_MAX(shape->dimensions, group[2] > 1   ? 3U
                                                          : group[1] > 1 ? 2U
                                                                         : 1U);
    return KN_CL(problem, clEnqueueNDRangeKernel, kn->queue, kernel_of(launch), dimensions,
                 offset[0] || offset[1] || offset[2] ? offset : NULL, size, group, 0, NULL,
                 kn_next_event(events));
}

kn_status kn_enqueue_launch(kn_context *kn, const kn_launch_command *launch, kn_events *events,
                            kn_problem *problem)
{
    KN_TRY(set_arguments(launch, launch->previous, problem));
    for (uint32_t part = 0; part < 1U << launch->shape.dimensions; part++)
        KN_TRY(enqueue_part(kn, launch, part, events, problem));
    return KN_OK;
}

static kn_status mark(kn_context *kn, kn_events *events, kn_problem *problem)
{
    if (!events) return KN_OK;
    return KN_CL(problem, clEnqueueMarkerWithWaitList, kn->queue, 0, NULL, kn_next_event(events));
}

kn_status kn_enqueue_native(kn_context *kn, const kn_native_command *native, kn_events *events,
                            kn_problem *problem)
{
    for (size_t i = 0; i < native->object_count; i++) native->mems[i] = native->objects[i]->mem;
    const kn_native_handles handles = {
        kn->device.platform, kn->device.id, kn->cl,
        kn->queue,           native->mems,  native->mems + native->buffer_count};
    KN_TRY(mark(kn, events, problem));
    KN_TRY(kn_check_cl(problem, native->run(native->user, &handles), "the callback"));
    return mark(kn, events, problem);
}

kn_status kn_enqueue(kn_context *kn, const kn_command *command, kn_events *events,
                     kn_problem *problem)
{
    switch (command->kind) {
    case KN_COMMAND_LAUNCH: return kn_enqueue_launch(kn, &command->launch, events, problem);
    case KN_COMMAND_NATIVE: return kn_enqueue_native(kn, &command->native, events, problem);
    default: return kn_enqueue_transfer(kn, command, events, problem);
    }
}
