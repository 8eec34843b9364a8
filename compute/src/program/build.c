#include "program/build.h"

#include "context/context.h"

#include <stdarg.h>
#include <stdio.h>

kn_entry *kn_find_entry(const kn_build *build, const char *name)
{
    for (size_t i = 0; i < build->entries.count; i++)
        if (strcmp(build->entries.items[i].name, name) == 0) return &build->entries.items[i];
    return NULL;
}

kn_parameter *kn_find_parameter(const kn_entry *entry, const char *name)
{
    size_t index = 0, digits = 0;
    for (; digits < 6 && kn_is_digit(name[digits]); digits++)
        index = index * 10 + (size_t)(name[digits] - '0');
    if (digits && !name[digits])
        return index < entry->parameter_count ? &entry->parameters[index] : NULL;
    for (size_t i = 0; i < entry->parameter_count; i++)
        if (strcmp(entry->parameters[i].name, name) == 0) return &entry->parameters[i];
    return NULL;
}

bool kn_find_constant(const kn_build *build, const char *name, size_t size, int64_t *value)
{
    for (size_t i = 0; i < build->constants.count; i++) {
        const kn_constant *constant = &build->constants.items[i];
        if (!kn_token_is((kn_token){.text = name, .size = (uint32_t)size}, constant->name))
            continue;
        *value = constant->value;
        return constant->defined;
    }
    return false;
}

kn_place kn_main_place(const kn_build *build)
{
    const kn_source *source = &build->source;
    const bool found = source->main_file < source->files.count;
    return (kn_place){found ? source->files.items[source->main_file].path : "", 1, 1};
}

bool kn_is_live(const kn_build *build, uint32_t branch)
{
    return !branch || !build->live_branches || build->live_branches[branch];
}

void kn_add_diagnostic(kn_build *build, kn_log_level level, kn_place place, const char *text)
{
    place.file = kn_arena_string(&build->arena, place.file);
    text = kn_arena_string(&build->arena, text);
    kn_diagnostic *added = text && place.file ? KN_PUSH(&build->arena, build->diagnostics) : NULL;
    if (added) *added = (kn_diagnostic){level, place, text};
}

kn_status kn_refuse_build(kn_build *build, kn_status status, kn_place place, const char *format,
                          ...)
{
    char text[KN_MESSAGE_SIZE];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    kn_add_diagnostic(build, KN_LOG_ERROR, place, text);
    return build->status = status;
}

/* Blanks keep every later token at its line and column. None are left at a line's end, so that
 * editing a comment there leaves the same text, and the same binary. */
static void render_comment(kn_text *out, kn_token comment)
{
    const bool ends_line = *kn_skip_blanks(comment.text + comment.size) == '\n';
    const char *last_line = comment.text;
    for (const char *c = comment.text; c < comment.text + comment.size; c++) {
        if (*c != '\n') continue;
        kn_text_format(out, comment.in_directive ? " \\\n" : "\n");
        last_line = c + 1;
    }
    if (!ends_line) kn_text_format(out, "%*s", (int)(comment.text + comment.size - last_line), "");
    /* A backslash before the comment must not come to end the line. */
    size_t end = out->size;
    while (ends_line && end && kn_is_blank(out->bytes[end - 1])) end--;
    if (ends_line && end && out->bytes[end - 1] == '\\') kn_text_format(out, "/**/");
}

const char *kn_render(const kn_build *build, kn_arena *arena, bool mark_branches)
{
    const kn_outline *outline = &build->outline;
    kn_text out = {.arena = arena};
    const char *done = build->source.text.bytes;
    size_t branch = mark_branches ? 0 : outline->branch_starts.count, tunable = 0;

    for (size_t i = 1; i < outline->pieces.count; i++) {
        const kn_token token = outline->pieces.items[i].token;
        for (; branch < outline->branch_starts.count &&
               outline->branch_starts.items[branch] <= token.text;
             branch++) {
            kn_text_add(&out, done, (size_t)(outline->branch_starts.items[branch] - done));
            kn_text_format(&out, "#define KNEAD_BRANCH_%zu\n", branch + 1);
            done = outline->branch_starts.items[branch];
        }
        const bool tuned = tunable < build->tunables.count &&
                           build->tunables.items[tunable].text_start == token.text;
        const bool is_line = !token.in_directive && kn_token_is(token, "__LINE__");
        if (token.text < done || !(tuned || is_line || token.kind == KN_TOKEN_COMMENT)) continue;
        kn_text_add(&out, done, (size_t)(token.text - done));
        if (tuned) {
            kn_text_format(&out, "%s", build->tunables.items[tunable].value);
            done = build->tunables.items[tunable++].text_end;
            continue;
        }
        if (is_line)
            kn_text_format(&out, "%-8u", kn_place_of(&build->source, token.text).line);
        else
            render_comment(&out, token);
        done = token.text + token.size;
    }
    kn_text_format(&out, "%s", done);
    return arena->failed ? NULL : out.bytes;
}

static kn_status run_steps(const kn_job *job, kn_problem *problem)
{
    kn_build *build = job->build;
    KN_TRY(kn_expand(&job->kn->desc, job->recipe, job->repeats, &build->source, problem));
    kn_make_outline(&build->source, &build->outline);
    if (build->arena.failed) return kn_blame_memory(problem);

    /* With comments blanked, the compiler would not see that this one swallowed the rest. */
    const kn_token last = build->outline.pieces.items[build->outline.pieces.count - 2].token;
    if (last.kind == KN_TOKEN_COMMENT && !last.text[last.size])
        return kn_refuse_build(build, KN_ERROR_BUILD, kn_place_of(&build->source, last.text),
                               "this comment is never closed");
    KN_TRY(kn_read_tunables(job));
    KN_TRY(kn_compile(job, problem));
    KN_TRY(kn_probe(job, problem));
    kn_place_entries(build);
    return kn_annotate(job);
}

static kn_build *try_build(const kn_context *kn, const kn_recipe *recipe, const kn_tuning *tuning,
                           cl_context compiler, const kn_repeats *repeats)
{
    kn_build *build = kn_heap_zeroed(&kn->heap, 1, sizeof *build);
    if (!build) return NULL;
    build->arena.heap = &kn->heap;
    build->source.text.arena = &build->arena;

    const kn_job job = {
        kn,
        recipe,
        tuning,
        compiler,
        build,
        recipe->fast_math ? "-cl-kernel-arg-info -cl-fast-relaxed-math" : "-cl-kernel-arg-info",
        repeats};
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

void kn_free_build(const kn_heap *heap, kn_build *build)
{
    if (!build) return;
    for (size_t i = 0; i < build->entries.count; i++)
        if (build->entries.items[i].kernel) clReleaseKernel(build->entries.items[i].kernel);
    if (build->program) clReleaseProgram(build->program);
    kn_arena_free(&build->arena);
    kn_heap_free(heap, build);
}
