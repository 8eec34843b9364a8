/* The steps of a build, from reading the files to annotating the kernels. */
#include "compile/build.h"
#include "context/context.h"

static kn_status run_steps(const kn_job *job, kn_problem *problem)
{
    kn_build *build = job->build;
    KN_TRY(kn_expand(&job->kn->desc, job->recipe, job->repeats, &build->source, problem));
    kn_make_outline(&build->source, &build->outline);
    if (build->arena.failed) return kn_set_out_of_memory(problem);

    /* With comments blanked, the compiler would not see that this one swallowed the rest. */
    const kn_token last = build->outline.lexemes.items[build->outline.lexemes.count - 2].token;
    if (last.kind == KN_TOKEN_COMMENT && !last.text[last.size])
        return kn_refuse_build(build, KN_ERROR_BUILD, kn_place_of(&build->source, last.text),
                               "this comment is never closed");
    KN_TRY(kn_read_tunables(job));
    KN_TRY(kn_compile(job, "", problem));
    KN_TRY(kn_probe(job, problem));
    kn_place_entries(build);
    return kn_annotate(job);
}

/* cl_khr_subgroups is hidden from OpenCL C 1.2, which is what a driver compiles by default. */
static const char *choose_options(const kn_device *device, const kn_recipe *recipe)
{
    if (recipe->fast_math) return "-cl-kernel-arg-info -cl-fast-relaxed-math";
    const char *const algorithms = "knead/algorithms/";
    const bool is_algorithm =
        recipe->path && strncmp(recipe->path, algorithms, strlen(algorithms)) == 0;
    bool wants_subgroups = false;
    for (const char *const *it = recipe->defines; is_algorithm && it && *it; it++)
        wants_subgroups |= strcmp(*it, "SUBGROUPS") == 0;
    const char major = device->info.version[strlen("OpenCL ")];
    if (!wants_subgroups || major < '2' || !kn_device_has(device, "cl_khr_subgroups"))
        return "-cl-kernel-arg-info";
    return major == '2' ? "-cl-kernel-arg-info -cl-std=CL2.0" : "-cl-kernel-arg-info -cl-std=CL3.0";
}

static kn_build *try_build(const kn_context *kn, const kn_recipe *recipe, const kn_tuning *tuning,
                           cl_context compiler, const kn_repeats *repeats)
{
    kn_build *build = kn_new_build(&kn->heap);
    if (!build) return NULL;

    const kn_job job = {
        kn,     &kn->device, recipe, tuning, compiler, build, choose_options(&kn->device, recipe),
        repeats};
    build->options = job.options;
    kn_problem problem = {0};
    if (run_steps(&job, &problem) != KN_OK && build->status == KN_OK)
        kn_refuse_build(build, problem.status, kn_main_place(build), "%s", problem.text);
    build->end = kn_now();
    if (!build->arena.failed) return build;
    kn_free_build(&kn->heap, build);
    return NULL;
}

kn_build *kn_make_build(const kn_context *kn, const kn_recipe *recipe, const kn_tuning *tuning,
                        cl_context compiler)
{
    /* Each attempt gets at least one include deeper. */
    enum { MOST_ATTEMPTS = 2 * KN_DEEPEST_INCLUDE };
    const uint64_t start = kn_now();
    kn_arena arena = {.heap = &kn->heap};
    kn_repeats repeats = {0};
    kn_build *build = try_build(kn, recipe, tuning, compiler, &repeats);
    for (int attempt = 1;
         build && attempt < MOST_ATTEMPTS && kn_learn_repeats(&build->source, &arena, &repeats);
         attempt++) {
        kn_free_build(&kn->heap, build);
        build = try_build(kn, recipe, tuning, compiler, &repeats);
    }
    kn_arena_free(&arena);
    if (build) build->start = start;
    return build;
}
