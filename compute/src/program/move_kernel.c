/* Moving a kernel handle and its values to a new build. */
#include "program/kernel.h"

static bool has_value(const kn_kernel_object *kernel, const kn_parameter *parameter)
{
    const kn_assignment *assignment = kn_find_assignment(kernel, parameter->name);
    return parameter->param || (assignment && assignment->value.form != KN_FORM_SLIDER);
}

static const kn_parameter *first_without_value(const kn_kernel_object *kernel,
                                               const kn_entry *entry)
{
    for (size_t i = 0; i < entry->parameter_count; i++)
        if (!has_value(kernel, &entry->parameters[i])) return &entry->parameters[i];
    return NULL;
}

/* A destroyed buffer is the host's mistake, and no reason to refuse an edit. */
static bool misfits(kn_context *kn, const kn_parameter *parameter, const kn_value *value,
                    kn_problem *problem)
{
    kn_vector room;
    return kn_fit(kn, parameter, value, &(kn_argument){0}, &room, problem) == KN_ERROR_TYPE;
}

void kn_check_move(kn_context *kn, const kn_kernel_object *kernel, kn_build *build)
{
    const kn_entry *entry = kn_find_entry(build, kernel->name);
    if (!entry) {
        kn_refuse_build(build, KN_ERROR_BUILD, kn_main_place(build),
                        "kernel '%s' is in use, but is not in the file", kernel->name);
        return;
    }
    for (const kn_assignment *set = kernel->assignments; set; set = set->next) {
        const kn_parameter *parameter = kn_find_parameter(entry, set->name);
        kn_problem problem;
        if (parameter && set->value.form != KN_FORM_SLIDER &&
            misfits(kn, parameter, &set->value, &problem))
            kn_refuse_build(build, KN_ERROR_BUILD, parameter->place,
                            "kernel '%s' no longer fits what the host sets: %s", kernel->name,
                            problem.text);
    }
    const kn_parameter *unset = first_without_value(kernel, entry);
    if (unset && kernel->entry && !first_without_value(kernel, kernel->entry))
        kn_refuse_build(build, KN_ERROR_BUILD, unset->place, "nothing sets '%s' of kernel '%s'%s",
                        unset->name, kernel->name,
                        unset->kind == KN_ARG_VALUE ? "; give it a default with // @param VALUE"
                                                    : "");
}

/* Saving makes an earlier value the default, which must not undo a slider that has moved on. */
static bool slider_holds(kn_assignment *set, const kn_parameter *parameter)
{
    if (!parameter || !parameter->param || parameter->type.scalar != set->value.type.scalar ||
        parameter->type.lanes != set->value.type.lanes)
        return false;
    kn_slider *slider = (kn_slider *)set->storage;
    const kn_vector *fresh = &parameter->param->value;
    if (memcmp(fresh, &slider->replaces, sizeof *fresh) == 0) return true;
    slider->replaces = *fresh;
    return memcmp(fresh, &slider->saved, sizeof *fresh) == 0 &&
           memcmp(fresh, &slider->value, sizeof *fresh) != 0;
}

static void carry_values(kn_context *kn, kn_kernel_object *kernel, const kn_entry *entry)
{
    for (kn_assignment *set = kernel->assignments, *next; set; set = next) {
        next = set->next;
        const kn_parameter *parameter = kn_find_parameter(entry, set->name);
        bool keep = set->value.form == KN_FORM_SLIDER
                        ? slider_holds(set, parameter)
                        : !parameter || !misfits(kn, parameter, &set->value, &(kn_problem){0});
        if (parameter) set->warned = false;
        /* It was set by its index, before any name was known. */
        if (keep && parameter && strcmp(parameter->name, set->name) != 0) {
            if (!kn_find_assignment(kernel, parameter->name))
                kn_assign(kn, kernel, parameter->name, &set->value);
            keep = false;
        }
        if (!keep) kn_unassign(kn, kernel, set);
    }
}

void kn_move_kernel(kn_context *kn, kn_kernel_object *kernel, const kn_build *build)
{
    const kn_entry *entry = kn_find_entry(build, kernel->name);
    if (entry) carry_values(kn, kernel, entry);
    kernel->entry = entry;
    if (kernel->code == build->code.low) return;
    if (kernel->samples.count) kernel->before = kn_summarize(&kernel->samples);
    kernel->samples = (kn_samples){0};
    kernel->code = build->code.low;
}
