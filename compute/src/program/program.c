/* The life of a program. */
#include "program/program.h"

#include "context/context.h"

kn_program_object *kn_program_of(kn_context *kn, kn_program program)
{
    return kn ? kn_pool_get(kn, &kn->programs, program.id, "program") : NULL;
}

const kn_build *kn_latest_build(const kn_program_object *program)
{
    return program->refused ? program->refused : program->running;
}

void kn_account_build(kn_context *kn, const kn_program_object *program, const kn_build *build)
{
    kn->counters.cache_misses += build->compiled;
    kn->counters.cache_hits += build->from_cache && !build->compiled;
    kn_trace(kn, program->watch->recipe.label, KN_TRACK_BUILD, build->start, build->end);
}

/* Drivers build an empty file, which is what many editors leave halfway through a save. */
void kn_refuse_empty(kn_build *build)
{
    if (build->status == KN_OK && !build->entries.count)
        kn_refuse_build(build, KN_ERROR_BUILD, kn_main_place(build), "it has no kernel");
}

kn_program_object *kn_add_program(kn_context *kn, kn_watch *watch)
{
    kn_program_object *program = kn_allocate(kn, 1, sizeof *program);
    if (!program) return NULL;
    program->watch = watch;
    program->id = kn_pool_add(kn, &kn->programs, program);
    if (program->id) return program;
    kn_free(kn, program);
    return NULL;
}

static bool has_editable_file(const kn_build *build)
{
    for (size_t i = 0; i < build->source.files.count; i++)
        if (build->source.files.items[i].home != KN_IN_MEMORY && build->source.files.items[i].bytes)
            return true;
    return false;
}

static bool take_first_build(kn_context *kn, kn_program_object *program, kn_build *build,
                             bool even_if_broken)
{
    kn_watch *watch = program->watch;
    const bool editable = kn->desc.hot_reload && has_editable_file(build);
    if (editable) kn_refuse_empty(build);
    const bool built = build->status == KN_OK;
    *(built ? &program->running : &program->refused) = build;
    program->version = built;
    kn_account_build(kn, program, build);
    if (!even_if_broken) {
        kn_announce_build(kn, build, !built);
        if (!built && !(editable && build->status == KN_ERROR_BUILD)) return false;
    }
    if (kn_remember_files(watch, build)) return true;
    kn_fail_memory(kn);
    return false;
}

/* It takes the watch and the build over. NULL for the build means a lack of memory. */
static kn_program_object *adopt(kn_context *kn, kn_watch *watch, kn_build *build,
                                bool even_if_broken)
{
    kn_problem problem;
    if (!build) kn_fail_memory(kn);
    kn_program_object *program = build ? kn_add_program(kn, watch) : NULL;
    if (!program) kn_free_build(&kn->heap, build);
    if (program && take_first_build(kn, program, build, even_if_broken)) {
        if (kn_start_watch(kn, watch, &problem) == KN_OK) return program;
        kn_report(kn, watch->recipe.label, &problem);
    }
    if (program) {
        program->watch = NULL;
        kn_release_program(kn, program);
    }
    kn_free_watch(kn, watch);
    return NULL;
}

kn_program kn_adopt_build(kn_context *kn, kn_watch *watch, kn_build *build)
{
    kn_program_object *program = adopt(kn, watch, build, false);
    if (!program) return (kn_program){0};
    program->held = true;
    return (kn_program){program->id};
}

static kn_program_object *load_watched(kn_context *kn, kn_watch *watch, bool even_if_broken)
{
    kn->before_build(kn);
    if (watch)
        return adopt(kn, watch, kn_make_build(kn, &watch->recipe, &watch->tuning, kn->cl),
                     even_if_broken);
    kn_fail_memory(kn);
    return NULL;
}

static kn_program_object *load(kn_context *kn, const kn_program_desc *desc)
{
    return load_watched(kn, kn_make_watch(kn, desc, NULL, kn_make_build), false);
}

kn_program_object *kn_load_even_if_broken(kn_context *kn, kn_watch *watch)
{
    kn_program_object *program = load_watched(kn, watch, true);
    if (program) program->held = true;
    return program;
}

kn_program kn_load_program_sized(kn_context *kn, const kn_program_desc *given, size_t desc_size)
{
    if (kn_require(kn, given, "kn_load_program's descriptor") != KN_OK) return (kn_program){0};
    kn_program_desc desc;
    kn_copy_struct(&desc, sizeof desc, given, desc_size);
    if (!desc.path && !desc.source) {
        kn_fail(kn, KN_ERROR_USAGE, "a kn_program_desc needs a `path` or a `source`");
        return (kn_program){0};
    }
    kn_program_object *program = load(kn, &desc);
    if (!program) return (kn_program){0};
    program->held = true;
    return (kn_program){program->id};
}

kn_program_object *kn_program_by_path(kn_context *kn, const char *path)
{
    kn_program_object *program;
    for (size_t cursor = 0; (program = kn_pool_next(&kn->programs, &cursor));)
        if (program->by_path && strcmp(program->watch->recipe.path, path) == 0) return program;
    program = load(kn, &(kn_program_desc){.path = path});
    if (program) program->by_path = true;
    return program;
}

static void remove_program(kn_context *kn, kn_program_object *program)
{
    kn_retire_build(kn, program->running);
    kn_retire_build(kn, program->refused);
    kn_retire_build(kn, program->tuned);
    kn_pool_remove(&kn->programs, program->id);
    kn_free(kn, program);
}

void kn_drop_proposal(kn_context *kn, kn_program_object *program)
{
    if (!program->proposal) return;
    kn_kernel_object *kernel;
    for (size_t cursor = 0; (kernel = kn_pool_next(&kn->kernels, &cursor));)
        if (kernel->program == program->proposal) kn_remove_kernel(kn, kernel);
    remove_program(kn, program->proposal);
    program->proposal = NULL;
}

void kn_release_program(kn_context *kn, kn_program_object *program)
{
    if (program->held || program->kernel_count || program->is_proposal) return;
    kn_drop_proposal(kn, program);
    if (program->watch) kn_abandon_watch(kn, program->watch);
    remove_program(kn, program);
}

kn_status kn_destroy_program(kn_context *kn, kn_program handle)
{
    if (kn && !handle.id) return KN_OK;
    kn_program_object *program = kn_program_of(kn, handle);
    if (!program) return kn_bad_handle(kn);
    if (!program->held)
        return kn_fail(kn, KN_ERROR_HANDLE,
                       "%s: the program was destroyed already, or is not the caller's to destroy",
                       program->watch->recipe.label);
    program->held = false;
    kn_release_program(kn, program);
    return KN_OK;
}

void kn_destroy_programs(kn_context *kn)
{
    kn_kernel_object *kernel;
    for (size_t cursor = 0; (kernel = kn_pool_next(&kn->kernels, &cursor));)
        kn_remove_kernel(kn, kernel);
    kn_program_object *program;
    for (size_t cursor = 0; (program = kn_pool_next(&kn->programs, &cursor));) {
        program->held = false;
        kn_release_program(kn, program);
    }
}

bool kn_is_built_in(const kn_kernel_object *kernel)
{
    const kn_source *source = &kn_latest_build(kernel->program)->source;
    return !kernel->program->watch->recipe.source &&
           source->files.items[source->main_file].home == KN_IN_MEMORY;
}
