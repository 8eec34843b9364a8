/* Asking the compiler what reflection does not tell: what a typedef or struct is, what a define in
 * a @size comes to, and which #if branches hold. A generated kernel writes the answers. */
#include "compile/build.h"
#include "compile/cache.h"

enum { SCALAR_FACTOR = 32 }; /* a type's answer is its scalar times this, plus its lanes */

/* One pass over the questions writes the kernel; a second reads the answers in the same order. */
typedef struct probe {
    kn_build *build;
    kn_text kernel;
    const cl_long *answers; /* NULL while asking */
    size_t count;
    bool skip_pointers;
} probe;

static int64_t next_answer(probe *q)
{
    const size_t index = q->count++;
    return q->answers ? q->answers[index] : 0;
}

static void ask_scalar_of(probe *q, const char *type)
{
    kn_text_format(&q->kernel, "#ifdef __clang__\nknead_out[%zu] = 0", q->count);
    for (kn_type candidate = {KN_CHAR, 1}; candidate.scalar <= KN_DOUBLE; candidate.scalar++) {
        const char *needs = candidate.scalar == KN_DOUBLE ? "defined(cl_khr_fp64)"
                            : candidate.scalar == KN_HALF ? "0"
                                                          : "1";
        kn_text_format(&q->kernel, "\n#if %s\n", needs);
        for (candidate.lanes = 1; candidate.lanes <= KN_MOST_LANES; candidate.lanes++) {
            char name[KN_TYPE_NAME_SIZE];
            if (kn_is_type(candidate))
                kn_text_format(&q->kernel, " + __builtin_types_compatible_p(%s, %s) * %u", type,
                               kn_type_name(candidate, name),
                               candidate.scalar * SCALAR_FACTOR + candidate.lanes);
        }
        kn_text_format(&q->kernel, "\n#endif\n");
    }
    kn_text_format(&q->kernel, ";\n#endif\n");
}

static void visit_type(probe *q, kn_parameter *parameter)
{
    const bool pointer = parameter->kind == KN_ARG_BUFFER || parameter->kind == KN_ARG_LOCAL;
    const char *type = parameter->type_name;
    if (parameter->type.scalar != KN_STRUCT || strcmp(type, "void") == 0 ||
        (pointer ? q->skip_pointers : parameter->kind != KN_ARG_VALUE))
        return;
    if (!q->answers)
        kn_text_format(&q->kernel,
                       parameter->hides_star ? "knead_out[%zu] = sizeof(*(%s)0);\n"
                                             : "knead_out[%zu] = sizeof(%s);\n",
                       q->count, type);
    parameter->size = (size_t)next_answer(q);
    if (!q->answers) ask_scalar_of(q, type);
    const int64_t code = next_answer(q);
    const kn_type found = {(kn_scalar)(code / SCALAR_FACTOR), (uint32_t)(code % SCALAR_FACTOR)};
    if (kn_is_type(found) && kn_type_size(found) == parameter->size) parameter->type = found;
}

static void visit_constant(probe *q, kn_constant *constant)
{
    if (!q->answers)
        kn_text_format(&q->kernel,
                       "#ifdef %s\nknead_out[%zu] = 1;\nknead_out[%zu] = (long)(%s);\n#endif\n",
                       constant->name, q->count, q->count + 1, constant->name);
    constant->defined = next_answer(q);
    constant->value = next_answer(q);
}

static void visit_branch(probe *q, uint32_t branch)
{
    if (!branch) return;
    if (!q->answers)
        kn_text_format(&q->kernel, "#ifdef KNEAD_BRANCH_%u\nknead_out[%zu] = 1;\n#endif\n", branch,
                       q->count);
    q->build->live_branches[branch] = next_answer(q);
}

/* Whether only the compiler can tell where some kernel is defined. */
static bool has_conditional_kernel(const kn_build *build)
{
    for (size_t i = 0; i < build->entries.count; i++) {
        const kn_definition *found = kn_find_definition(&build->outline, &build->entries.items[i]);
        if (!found || found->conditional) return true;
    }
    return false;
}

static void visit_questions(probe *q)
{
    kn_build *build = q->build;
    const kn_outline *outline = &build->outline;
    q->count = 0;
    for (size_t i = 0; i < build->entries.count; i++)
        for (size_t j = 0; j < build->entries.items[i].parameter_count; j++)
            visit_type(q, &build->entries.items[i].parameters[j]);
    for (size_t i = 0; i < build->constants.count; i++)
        visit_constant(q, &build->constants.items[i]);
    if (has_conditional_kernel(build))
        for (uint32_t branch = 1; branch <= outline->branch_starts.count; branch++)
            visit_branch(q, branch);
    else
        for (size_t i = 0; i < outline->annotations.count; i++)
            visit_branch(q, outline->annotations.items[i].branch);
}

static bool note_constant(void *data, const char *name, size_t size, int64_t *value)
{
    kn_build *build = data;
    const kn_token word = {.text = name, .size = (uint32_t)size};
    *value = 1;
    if (kn_token_is(word, "count") || kn_token_is(word, "group")) return true;
    const char *copy = kn_arena_copy(&build->arena, name, size);
    kn_constant *constant = copy ? KN_PUSH(&build->arena, build->constants) : NULL;
    if (constant) constant->name = copy;
    return true;
}

/* A malformed @size is reported later, if its branch is live. */
static void find_constants(kn_build *build)
{
    for (size_t i = 0; i < build->outline.annotations.count; i++) {
        const kn_annotation *annotation = &build->outline.annotations.items[i];
        if (!annotation->trails || !kn_token_is(annotation->tag, "size")) continue;
        const char *text =
            kn_arena_copy(&build->arena, annotation->text.text, annotation->text.size);
        int64_t value;
        if (text)
            kn_evaluate(text, &(kn_names){note_constant, build, true}, &value, &(kn_problem){0});
    }
}

static kn_status run_kernel(const kn_job *job, cl_program program, cl_long *answers, size_t size,
                            kn_problem *problem)
{
    cl_int error;
    const size_t one = 1;
    cl_mem out = NULL;
    cl_command_queue queue = NULL;
    cl_kernel kernel = clCreateKernel(program, "knead_probe", &error);
    if (!error) queue = clCreateCommandQueue(kn_compiler_of(job), job->device->id, 0, &error);
    if (!error)
        out = clCreateBuffer(kn_compiler_of(job), CL_MEM_COPY_HOST_PTR, size, answers, &error);
    if (!error) error = clSetKernelArg(kernel, 0, sizeof out, &out);
    if (!error) error = clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, &one, 0, NULL, NULL);
    if (!error) error = clEnqueueReadBuffer(queue, out, CL_TRUE, 0, size, answers, 0, NULL, NULL);
    if (queue) clFinish(queue);
    if (out) clReleaseMemObject(out);
    if (queue) clReleaseCommandQueue(queue);
    if (kernel) clReleaseKernel(kernel);
    return kn_check_cl(problem, error, "measuring the program's types");
}

static kn_status compile_and_run(const kn_job *job, const probe *q, cl_long *answers,
                                 kn_problem *problem)
{
    const char *source = kn_render(job->build, q->kernel.arena, true);
    const char *text =
        source ? kn_arena_format(q->kernel.arena,
                                 "%s\n#ifdef cl_khr_fp64\n"
                                 "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n#endif\n"
                                 "__kernel void knead_probe(__global long *knead_out)\n{\n%s}\n",
                                 source, q->kernel.bytes)
               : NULL;
    if (!text) return kn_set_out_of_memory(problem);

    cl_program program;
    const char *log;
    job->build->compiled = true;
    if (kn_build_source(job, text, &program, &log, problem) == KN_ERROR_BUILD)
        return kn_set_problem(problem, KN_ERROR_BUILD,
                              "an argument's type cannot be measured, or a define in a @size is no "
                              "integer: %.*s",
                              (int)strcspn(log, "\n"), log);
    if (!program) return problem->status;
    const uint64_t start = kn_now();
    const kn_status status = run_kernel(job, program, answers, q->count * sizeof *answers, problem);
    clReleaseProgram(program);
    job->build->driver_ms += (double)(kn_now() - start) / 1e6;
    return status;
}

static kn_status run_probe(const kn_job *job, kn_arena *scratch, bool skip_pointers,
                           kn_problem *problem)
{
    kn_build *build = job->build;
    probe q = {build, {.arena = scratch}, .skip_pointers = skip_pointers};
    visit_questions(&q);
    if (!q.count) return KN_OK;
    cl_long *answers = kn_arena_take(scratch, q.count, sizeof *answers);
    if (scratch->failed) return kn_set_out_of_memory(problem);

    /* Functions' bodies are not in the key, so most edits need no second build. */
    kn_hash key = kn_hash_string(kn_cache_key(job->kn, job->options), q.kernel.bytes);
    key = kn_hash_more(key, &build->outline.declarations, sizeof build->outline.declarations);
    for (size_t i = 0; i < build->tunables.count; i++)
        key = kn_hash_string(key, build->tunables.items[i].value);

    size_t size = 0;
    const char *kept = kn_cache_get(job->kn, scratch, key, &size);
    if (kept && size == q.count * sizeof *answers) {
        memcpy(answers, kept, size);
    } else {
        /* A pointer to a struct that is never defined has nothing to measure. */
        const kn_status status = compile_and_run(job, &q, answers, problem);
        if (status == KN_ERROR_BUILD && !skip_pointers)
            return run_probe(job, scratch, true, problem);
        KN_TRY(status);
        kn_cache_put(job->kn, key, answers, q.count * sizeof *answers);
    }
    q.answers = answers;
    visit_questions(&q);
    return KN_OK;
}

kn_status kn_probe(const kn_job *job, kn_problem *problem)
{
    kn_build *build = job->build;
    const size_t branches = build->outline.branch_starts.count + 1;
    build->live_branches = kn_arena_take(&build->arena, branches, sizeof *build->live_branches);
    find_constants(build);
    kn_find_definitions(&build->source, &build->outline, NULL);
    if (build->arena.failed) return kn_set_out_of_memory(problem);
    for (size_t i = 0; i < branches; i++) build->live_branches[i] = true; /* unless asked about */

    kn_arena scratch = {.heap = job->build->arena.heap};
    const kn_status status = run_probe(job, &scratch, false, problem);
    kn_arena_free(&scratch);
    if (status == KN_OK && has_conditional_kernel(build))
        kn_find_definitions(&build->source, &build->outline, build->live_branches);
    return status;
}
