/* The life of a kernel handle, through reloads too. */
#include "context/context.h"
#include "program/program.h"

#include <stdio.h>

kn_kernel_object *kn_kernel_of(kn_context *kn, kn_kernel kernel)
{
    return kn ? kn_pool_get(kn, &kn->kernels, kernel.id, "kernel") : NULL;
}

static void list_name(char list[KN_MESSAGE_SIZE], const char *name)
{
    const size_t used = strlen(list);
    snprintf(list + used, KN_MESSAGE_SIZE - used, "%s%s", used ? ", " : "", name);
}

static kn_status refuse_kernel_name(kn_context *kn, const kn_program_object *program,
                                    const char *name)
{
    char names[KN_MESSAGE_SIZE] = "";
    for (size_t i = 0; i < program->running->entries.count; i++)
        list_name(names, program->running->entries.items[i].name);
    return kn_fail(kn, KN_ERROR_NAME, "%s has no kernel '%s' (it has: %s)",
                   program->watch->recipe.label, name, *names ? names : "none");
}

kn_status kn_require_entry(kn_context *kn, const kn_kernel_object *kernel)
{
    if (kernel->entry) return KN_OK;
    if (kernel->program->running) return refuse_kernel_name(kn, kernel->program, kernel->name);
    char error[KN_MESSAGE_SIZE];
    kn_first_error(kernel->program->refused, error);
    return kn_fail(kn, KN_ERROR_BUILD, "%s", error);
}

const kn_parameter *kn_require_parameter(kn_context *kn, const kn_kernel_object *kernel,
                                         const char *name)
{
    if (kn_require_entry(kn, kernel) != KN_OK) return NULL;
    const kn_parameter *parameter = kn_find_parameter(kernel->entry, name);
    if (parameter) return parameter;
    char names[KN_MESSAGE_SIZE] = "";
    for (size_t i = 0; i < kernel->entry->parameter_count; i++)
        list_name(names, kernel->entry->parameters[i].name);
    kn_fail(kn, KN_ERROR_NAME, "%s has no argument '%s' (it has: %s)", kernel->title, name,
            *names ? names : "none");
    return NULL;
}

void kn_remove_kernel(kn_context *kn, kn_kernel_object *kernel)
{
    while (kernel->assignments) kn_unassign(kn, kernel, kernel->assignments);
    kernel->program->kernel_count--;
    kn_pool_remove(&kn->kernels, kernel->id);
    kn_arena_free(&kernel->arena);
    kn_free(kn, kernel);
}

static kn_kernel create(kn_context *kn, kn_program_object *program, const char *name)
{
    const kn_build *build = program->running;
    const kn_entry *entry = build ? kn_find_entry(build, name) : NULL;
    if (build && !entry) {
        refuse_kernel_name(kn, program, name);
        return (kn_kernel){0};
    }
    kn_kernel_object *kernel = kn_allocate(kn, 1, sizeof *kernel);
    if (!kernel) return (kn_kernel){0};
    program->kernel_count++;
    kernel->program = program;
    kernel->entry = entry;
    kernel->code = build ? build->code.low : 0;
    kernel->arena.heap = &kn->heap;
    kernel->name = kn_arena_string(&kernel->arena, name);
    kernel->title =
        kn_arena_format(&kernel->arena, "%s: kernel '%s'", program->watch->recipe.label, name);
    if (kernel->arena.failed)
        kn_fail_memory(kn);
    else
        kernel->id = kn_pool_add(kn, &kn->kernels, kernel);
    if (program->is_proposal) kn_pool_unlist(&kn->kernels, kernel->id);

    const kn_kernel handle = {kernel->id};
    if (!handle.id) kn_remove_kernel(kn, kernel);
    return handle;
}

kn_kernel kn_create_kernel(kn_context *kn, kn_program handle, const char *name)
{
    kn_program_object *program = kn_program_of(kn, handle);
    if (!program || kn_require(kn, name, "the kernel's name") != KN_OK) return (kn_kernel){0};
    return create(kn, program, name);
}

kn_kernel kn_load_kernel(kn_context *kn, const char *path, const char *name)
{
    if (kn_require(kn, path, "the kernel's path") != KN_OK ||
        kn_require(kn, name, "the kernel's name") != KN_OK)
        return (kn_kernel){0};
    kn_program_object *program = kn_program_by_path(kn, path);
    if (!program) return (kn_kernel){0};
    const kn_kernel kernel = create(kn, program, name);
    kn_release_program(kn, program);
    return kernel;
}

kn_status kn_destroy_kernel(kn_context *kn, kn_kernel handle)
{
    if (kn && !handle.id) return KN_OK;
    kn_kernel_object *kernel = kn_kernel_of(kn, handle);
    if (!kernel) return kn_bad_handle(kn);
    const kn_status status = kernel->batch == kn->frame.batch ? kn_submit(kn) : KN_OK;
    kn_program_object *program = kernel->program;
    kn_remove_kernel(kn, kernel);
    kn_release_program(kn, program);
    return status;
}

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
