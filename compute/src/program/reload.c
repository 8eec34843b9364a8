/* What becomes of a rebuilt program: it is swapped in, refused, or proposed to the host. */
#include "compile/builder.h"
#include "context/context.h"
#include "program/program.h"

static void refuse(kn_context *kn, kn_program_object *program, kn_build *build)
{
    kn_retire_build(kn, program->refused);
    program->refused = build;
    kn->counters.reloads_failed++;
    kn_announce_build(kn, build, false);
}

static void swap(kn_context *kn, kn_program_object *program, kn_build *build)
{
    kn_kernel_object *kernel;
    for (size_t cursor = 0; (kernel = kn_pool_next(&kn->kernels, &cursor));)
        if (kernel->program == program) kn_move_kernel(kn, kernel, build);
    for (size_t cursor = 0; (kernel = kn_pool_next(&kn->kernels, &cursor));)
        if (kernel->program == program) kn_join_sliders(kn, kernel);
    kn_retire_build(kn, program->running);
    kn_retire_build(kn, program->refused);
    program->running = build;
    program->refused = NULL;
    program->version++;
    kn->counters.reloads_ok++;
    kn_log(kn, KN_LOG_INFO, "%s: reloaded", program->watch->recipe.label);
    kn_announce_build(kn, build, false);
}

static void propose(kn_context *kn, kn_program_object *program, kn_build *build)
{
    program->proposal = kn_add_program(kn, program->watch);
    if (!program->proposal) {
        kn_retire_build(kn, build);
        return;
    }
    program->proposal->is_proposal = true;
    kn_pool_unlist(&kn->programs, program->proposal->id);
    program->proposal->running = build;
    program->proposal->version = program->version + 1;
}

static void consider(kn_context *kn, kn_program_object *program, kn_build *build)
{
    const bool review = program->watch->recipe.review_reloads;
    kn_drop_proposal(kn, program);
    kn_refuse_empty(build);
    const kn_kernel_object *kernel;
    for (size_t cursor = 0; (kernel = kn_pool_next(&kn->kernels, &cursor));)
        if (kernel->program == program && build->status == KN_OK && !review)
            kn_check_move(kn, kernel, build);

    if (build->status != KN_OK)
        refuse(kn, program, build);
    else if (review)
        propose(kn, program, build);
    else
        swap(kn, program, build);
}

void kn_take_rebuilds(kn_context *kn)
{
    kn_program_object *program;
    for (size_t cursor = 0; (program = kn_pool_next(&kn->programs, &cursor));) {
        if (program->is_proposal) continue;
        kn_build *tuned = program->tuned;
        program->tuned = NULL;
        if (tuned) consider(kn, program, tuned);
        kn_build *edited = kn->builder->thread ? kn_take_ready(kn, program->watch) : NULL;
        if (!edited) continue;
        kn_account_build(kn, program, edited);
        consider(kn, program, edited);
    }
}

kn_program kn_pending_reload(kn_context *kn, kn_program handle)
{
    const kn_program_object *program = kn_program_of(kn, handle);
    return (kn_program){program && program->proposal ? program->proposal->id : 0};
}

/* Ends the proposal, and hands over its build; or reports, and returns NULL. */
static kn_build *take_proposal(kn_context *kn, kn_program_object *program)
{
    if (!program->proposal) {
        kn_fail(kn, KN_ERROR_STATE, "%s: no reload is pending", program->watch->recipe.label);
        return NULL;
    }
    kn_build *build = program->proposal->running;
    program->proposal->running = NULL;
    kn_drop_proposal(kn, program);
    return build;
}

kn_status kn_accept_reload(kn_context *kn, kn_program handle)
{
    kn_program_object *program = kn_program_of(kn, handle);
    if (!program) return kn_bad_handle(kn);
    if (kn->in_pair)
        return kn_fail(kn, KN_ERROR_STATE, "kn_accept_reload goes outside kn_begin and kn_end");
    kn_build *build = take_proposal(kn, program);
    if (!build) return KN_ERROR_STATE;
    swap(kn, program, build);
    return KN_OK;
}

kn_status kn_reject_reload(kn_context *kn, kn_program handle, kn_place place, const char *why)
{
    kn_program_object *program = kn_program_of(kn, handle);
    if (!program) return kn_bad_handle(kn);
    KN_TRY(kn_require(kn, why, "why"));
    kn_build *build = take_proposal(kn, program);
    if (!build) return KN_ERROR_STATE;
    kn_refuse_build(build, KN_ERROR_BUILD, place.file ? place : kn_main_place(build), "%s", why);
    refuse(kn, program, build);
    return KN_OK;
}
