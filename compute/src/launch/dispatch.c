/* Recording a launch. */
#include "compile/watch.h"
#include "context/context.h"
#include "launch/plan.h"
#include "program/program.h"

#define MOST_WORK_ITEMS (SIZE_MAX / 4)

static kn_status read_shape(const kn_launch *given, size_t size, kn_launch *shape,
                            kn_problem *problem)
{
    kn_copy_struct(shape, sizeof *shape, given, size);
    if (shape->ticket) *shape->ticket = (kn_ticket){0};
    if (shape->dimensions > 3)
        return kn_set_problem(problem, KN_ERROR_USAGE, "a launch has 1 to 3 dimensions, not %u",
                              shape->dimensions);
    if (!shape->dimensions) shape->dimensions = shape->size[2] ? 3 : shape->size[1] ? 2 : 1;
    const bool has_group = shape->group[0] || shape->group[1] || shape->group[2];
    size_t volume = 1;
    for (size_t axis = 0; axis < 3; axis++) {
        if (axis >= shape->dimensions) {
            shape->size[axis] = 1;
            shape->offset[axis] = shape->group[axis] = 0;
        }
        if (has_group && !shape->group[axis]) shape->group[axis] = 1;
        if (shape->size[axis] > MOST_WORK_ITEMS / volume || shape->offset[axis] > MOST_WORK_ITEMS)
            return kn_set_problem(problem, KN_ERROR_RANGE,
                                  "the launch's size or offset is too large");
        volume *= KN_MAX(shape->size[axis], 1);
    }
    return KN_OK;
}

static kn_status capture(kn_context *kn, const kn_kernel_object *kernel,
                         const kn_parameter *parameter, kn_argument *argument, kn_problem *problem)
{
    const kn_assignment *assignment = kn_find_assignment(kernel, parameter->name);
    if (assignment) {
        kn_vector room;
        KN_TRY(kn_fit(kn, parameter, &assignment->value, argument, &room, problem));
        if (!argument->bytes) return KN_OK;
        argument->bytes = kn_arena_copy(&kn->frame->arena, argument->bytes, argument->size);
        return argument->bytes ? KN_OK : kn_set_out_of_memory(problem);
    }
    if (parameter->param) {
        *argument = (kn_argument){.bytes = &parameter->param->value, .size = parameter->size};
        return KN_OK;
    }
    char type[KN_MESSAGE_SIZE / 4];
    return kn_set_problem(problem, KN_ERROR_UNSET, "argument '%s' (%s) has not been set",
                          parameter->name, kn_declaration(parameter, type, sizeof type));
}

/* NVIDIA's get_global_id wraps at 32 bits, though it returns 64. */
static kn_status check_reach(const kn_context *kn, const kn_launch *shape, kn_problem *problem)
{
    for (size_t axis = 0; kn->device.is_nvidia && axis < 3; axis++)
        if (shape->offset[axis] + shape->size[axis] > INT32_MAX)
            return kn_set_problem(
                problem, KN_ERROR_RANGE,
                "this driver numbers fewer than 2^31 work items in one dimension; use two");
    return KN_OK;
}

static kn_status take_limit(kn_context *kn, kn_launch_command *launch, kn_problem *problem)
{
    const size_t offset = launch->shape.limit.offset, size = launch->limit->size;
    if (offset % sizeof(uint32_t) || offset > size || size - offset < sizeof(uint32_t))
        return kn_set_problem(problem, KN_ERROR_RANGE,
                              "the limit's offset, %zu, is no multiple of 4 within %s", offset,
                              launch->limit->title);
    if (!kn_can_limit(launch->entry))
        return kn_set_problem(problem, KN_ERROR_USAGE,
                              "it works in groups, so it cannot run for a part of one; give it no "
                              "limit, and have it read the count itself");
    if (!launch->entry->limited) kn_want_limited(kn, launch->kernel->program->watch);
    return kn_build_limited(kn, launch->entry->build, kn->cl, problem);
}

static kn_status prepare(kn_context *kn, kn_launch_command *launch, kn_problem *problem)
{
    const kn_entry *entry = launch->entry;
    KN_TRY(check_reach(kn, &launch->shape, problem));
    if (launch->limit) KN_TRY(take_limit(kn, launch, problem));
    launch->arguments =
        kn_arena_take(&kn->frame->arena, entry->parameter_count, sizeof(kn_argument));
    if (!launch->arguments) return kn_set_out_of_memory(problem);
    for (size_t i = 0; i < entry->parameter_count; i++)
        KN_TRY(capture(kn, launch->kernel, &entry->parameters[i], &launch->arguments[i], problem));
    return kn_plan(&kn->device, launch, NULL, problem);
}

static kn_status use_objects(kn_context *kn, const kn_launch_command *launch)
{
    const kn_entry *entry = launch->entry;
    for (size_t i = 0; i < entry->parameter_count; i++)
        if (launch->arguments[i].object) KN_TRY(kn_check_usable(kn, launch->arguments[i].object));
    if (launch->limit) {
        KN_TRY(kn_check_usable(kn, launch->limit));
        KN_TRY(kn_use_object(kn, launch->limit, false));
    }
    for (size_t i = 0; i < entry->parameter_count && kn_volume(launch->shape.size); i++)
        if (launch->arguments[i].object)
            KN_TRY(kn_use_object(kn, launch->arguments[i].object,
                                 entry->parameters[i].access != KN_READ_ONLY));
    return KN_OK;
}

kn_status kn_dispatch_sized(kn_context *kn, kn_kernel handle, const kn_launch *given,
                            size_t launch_size)
{
    KN_TRY(kn_require(kn, given, "the launch"));
    kn_launch shape;
    kn_problem problem;
    const kn_status shape_status = read_shape(given, launch_size, &shape, &problem);
    kn_kernel_object *kernel = kn_kernel_of(kn, handle);
    if (!kernel) return KN_ERROR_HANDLE;
    if (shape_status != KN_OK) return kn_report(kn, kernel->title, &problem);
    KN_TRY(kn_require_entry(kn, kernel));
    if (kernel->program->is_proposal)
        return kn_fail(kn, KN_ERROR_STATE, "%s is of a pending reload, and cannot run",
                       kernel->title);

    kn_command *command = kn_new_command(kn, KN_COMMAND_LAUNCH);
    if (!command) return KN_ERROR_MEMORY;
    kn_launch_command *launch = &command->launch;
    *launch = (kn_launch_command){.kernel = kernel, .entry = kernel->entry, .shape = shape};
    if (shape.limit.buffer.id && !(launch->limit = kn_buffer_of(kn, shape.limit.buffer)))
        return KN_ERROR_HANDLE;
    if (prepare(kn, launch, &problem) != KN_OK) return kn_report(kn, kernel->title, &problem);
    KN_TRY(use_objects(kn, launch));
    if (!kn_volume(shape.size) && !shape.ticket) return KN_OK;

    kernel->batch = kn->frame->batch;
    kernel->launches++;
    memcpy(kernel->last_group, launch->group, sizeof launch->group);
    return kn_record(kn, command, shape.ticket);
}

kn_status kn_run(kn_context *kn, kn_kernel kernel, size_t count)
{
    return kn_dispatch(kn, kernel, &(kn_launch){.size = {count}});
}

static kn_status count_elements(kn_context *kn, kn_launch_command *launch,
                                const kn_parameter *parameter, size_t *elements,
                                kn_problem *problem)
{
    const kn_entry *entry = launch->entry;
    if (parameter->kind != KN_ARG_BUFFER && parameter->kind != KN_ARG_LOCAL)
        return kn_set_problem(problem, KN_ERROR_TYPE, "argument '%s' is no pointer",
                              parameter->name);
    if (!kn->frame->first) kn_arena_reset(&kn->frame->arena);
    launch->arguments =
        kn_arena_take(&kn->frame->arena, entry->parameter_count, sizeof(kn_argument));
    if (!launch->arguments) return kn_set_out_of_memory(problem);
    /* Local memory can shrink the group. What is not set yet counts as automatic. */
    for (size_t i = 0; i < entry->parameter_count; i++) {
        const kn_assignment *set = kn_find_assignment(launch->kernel, entry->parameters[i].name);
        const size_t size = set && set->value.form == KN_FORM_LOCAL ? (size_t)set->value.number : 0;
        launch->arguments[i] = (kn_argument){.size = size, .follows_group = !size};
    }
    KN_TRY(kn_plan(&kn->device, launch, NULL, problem));
    return kn_elements_wanted(launch, parameter, elements, problem);
}

kn_status kn_count_elements_sized(kn_context *kn, kn_kernel handle, const char *arg,
                                  const kn_launch *given, size_t launch_size, size_t *elements)
{
    KN_TRY(kn_require(kn, arg, "the argument's name"));
    KN_TRY(kn_require(kn, given, "the launch"));
    KN_TRY(kn_require(kn, elements, "elements"));
    kn_kernel_object *kernel = kn_kernel_of(kn, handle);
    if (!kernel) return KN_ERROR_HANDLE;
    const kn_parameter *parameter = kn_require_parameter(kn, kernel, arg);
    if (!parameter) return kn_last_status(kn);

    kn_launch_command launch = {.kernel = kernel, .entry = kernel->entry};
    kn_problem problem;
    if (read_shape(given, launch_size, &launch.shape, &problem) != KN_OK ||
        count_elements(kn, &launch, parameter, elements, &problem) != KN_OK)
        return kn_report(kn, kernel->title, &problem);
    return KN_OK;
}
