/* A kernel handle's record, and finding its entry and parameters. */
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

void kn_join_sliders(kn_context *kn, kn_kernel_object *kernel)
{
    for (size_t i = 0; kernel->entry && i < kernel->entry->parameter_count; i++) {
        const kn_parameter *parameter = &kernel->entry->parameters[i];
        if (!parameter->param || !parameter->param->is_shared) continue;
        const kn_kernel_object *other;
        for (size_t cursor = 0; (other = kn_pool_next(&kn->kernels, &cursor));) {
            const kn_assignment *set = kn_find_assignment(other, parameter->name);
            if (other->program == kernel->program && set && set->value.form == KN_FORM_SLIDER &&
                !kn_find_assignment(kernel, parameter->name))
                kn_assign(kn, kernel, parameter->name, &set->value);
        }
    }
}

kn_kernel kn_add_kernel(kn_context *kn, kn_program_object *program, const char *name)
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
    if (handle.id)
        kn_join_sliders(kn, kernel);
    else
        kn_remove_kernel(kn, kernel);
    return handle;
}

void kn_list_recent_kernels(const kn_context *kn, char *names, size_t size)
{
    enum { RECENT_BATCHES = 16 }; /* the device may be this far behind the host */
    const kn_kernel_object *kernel;
    uint64_t latest = 0;
    for (size_t cursor = 0; (kernel = kn_pool_next(&kn->kernels, &cursor));)
        latest = KN_MAX(latest, kernel->batch);
    *names = '\0';
    for (size_t cursor = 0; (kernel = kn_pool_next(&kn->kernels, &cursor));) {
        const size_t used = strlen(names);
        if (kernel->launches && kernel->batch + RECENT_BATCHES > latest)
            snprintf(names + used, size - used, "%s'%s'",
                     used ? ", " : "; these ran last: ", kernel->name);
    }
}
