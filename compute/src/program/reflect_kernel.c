/* What a panel can ask about kernels and their arguments. */
#include "context/context.h"
#include "program/program.h"

kn_kernel kn_kernel_at(kn_context *kn, size_t index)
{
    const kn_kernel_object *kernel = kn ? kn_pool_at(&kn->kernels, index) : NULL;
    return (kn_kernel){kernel ? kernel->id : 0};
}

kn_status kn_get_kernel_info_sized(kn_context *kn, kn_kernel handle, kn_kernel_info *info,
                                   size_t info_size)
{
    KN_TRY(kn_require(kn, info, "info"));
    const kn_kernel_object *kernel = kn_kernel_of(kn, handle);
    if (!kernel) return KN_ERROR_HANDLE;
    const kn_build *build = kn_latest_build(kernel->program);
    kn_kernel_info facts = {.name = kernel->name,
                            .program = {kernel->program->id},
                            .place = kn_main_place(build),
                            .launches = kernel->launches,
                            .timing = kn_summarize(&kernel->samples),
                            .before = kernel->before};
    facts.built_in = kn_is_built_in(kernel);
    facts.change = kn_compare_timings(facts.before, facts.timing);
    memcpy(facts.last_group, kernel->last_group, sizeof facts.last_group);
    if (kernel->entry) {
        facts.place = kernel->entry->place;
        facts.arg_count = kernel->entry->parameter_count;
        facts.max_group_size = kernel->entry->max_group;
        memcpy(facts.required_group, kernel->entry->required_group, sizeof facts.required_group);
    }
    kn_copy_struct(info, info_size, &facts, sizeof facts);
    return KN_OK;
}

static void read_lanes(const kn_parameter *parameter, const void *bytes, double *lanes)
{
    if (parameter->type.scalar == KN_STRUCT) return;
    for (size_t lane = 0; lane < parameter->type.lanes; lane++)
        lanes[lane] = kn_get_lane(parameter->type, bytes, lane);
}

static void describe_default(const kn_parameter *parameter, kn_arg_info *info)
{
    const kn_param *param = parameter->param;
    info->origin = KN_FROM_DEFAULT;
    info->is_param = true;
    info->is_color = param->is_color;
    info->is_shared = param->is_shared;
    info->is_log = param->is_log;
    info->has_range = param->has_range;
    info->min = param->min;
    info->max = param->max;
    read_lanes(parameter, &param->value, info->default_value);
    read_lanes(parameter, &param->value, info->value);
}

static void describe_value(kn_context *kn, const kn_parameter *parameter, const kn_value *value,
                           kn_arg_info *info)
{
    info->origin = value->form == KN_FORM_SLIDER ? KN_FROM_SLIDER : KN_FROM_CODE;
    if (value->form == KN_FORM_BUFFER) info->buffer.id = value->number;
    if (value->form == KN_FORM_IMAGE) info->image.id = value->number;
    kn_argument argument = {0};
    kn_vector room;
    kn_problem problem;
    if (kn_fit(kn, parameter, value, &argument, &room, &problem) == KN_OK && argument.bytes)
        read_lanes(parameter, argument.bytes, info->value);
}

kn_status kn_get_arg_info_sized(kn_context *kn, kn_kernel handle, size_t index, kn_arg_info *info,
                                size_t info_size)
{
    KN_TRY(kn_require(kn, info, "info"));
    const kn_kernel_object *kernel = kn_kernel_of(kn, handle);
    if (!kernel) return KN_ERROR_HANDLE;
    const size_t count = kernel->entry ? kernel->entry->parameter_count : 0;
    if (index >= count)
        return kn_fail(kn, KN_ERROR_RANGE, "%s has no argument %zu; it has %zu", kernel->title,
                       index, count);
    const kn_parameter *parameter = &kernel->entry->parameters[index];
    kn_arg_info facts = {.name = parameter->name,
                         .type = parameter->type_name,
                         .place = parameter->place,
                         .kind = parameter->kind,
                         .scalar = parameter->type.scalar,
                         .lanes = parameter->type.lanes,
                         .size = parameter->size,
                         .access = parameter->access,
                         .shape = parameter->shape,
                         .has_size = parameter->size_expression};
    if (parameter->param) describe_default(parameter, &facts);
    const kn_assignment *assignment = kn_find_assignment(kernel, parameter->name);
    if (assignment) describe_value(kn, parameter, &assignment->value, &facts);
    kn_copy_struct(info, info_size, &facts, sizeof facts);
    return KN_OK;
}
