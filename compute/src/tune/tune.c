/* The search: one subject at a time, each from the winners so far. A program's defines come before
 * its kernels' groups. */
#include "context/context.h"
#include "launch/plan.h"
#include "tune/replay.h"

#include <stdio.h>

#define DEFAULT_TOLERANCE 1e-5
/* A challenger must beat the baseline by more than noise. */
#define WINNING_RATIO 0.97

static const char *const group_choices[] = {"32 64 128 256 512 1024",
                                            "8x8 16x8 16x16 32x4 32x8 64x4 128x1 256x1 32x32",
                                            "4x4x4 8x4x4 8x8x4 16x4x4 32x4x2 64x2x2 8x8x8"};

/* A define of a program, or the group of one of its kernels. */
typedef struct sweep {
    kn_program_object *program;
    const char *name, *choices;
    char baseline[KN_SETTING_SIZE];
    const char *default_value; /* of a define; NULL for a group */
    uint32_t dimensions;
} sweep;

typedef struct tuner {
    kn_context *kn;
    kn_tune_desc desc;
    kn_replay replay;
    KN_ARRAY(sweep) sweeps;
    size_t done, total;
    bool stopped;
} tuner;

static kn_subject subject_of(const sweep *c)
{
    return (kn_subject){c->program, c->default_value ? NULL : c->name};
}

static kn_build *best_build(const kn_program_object *program)
{
    return program->tuned ? program->tuned : program->running;
}

/* Whether Knead would really use a group, or would cut it down to another of the choices. */
static bool is_usable_group(tuner *t, const sweep *c, const char *setting)
{
    size_t wish[3];
    kn_parse_group(setting, wish);
    bool usable = false;
    for (size_t i = 0; i < t->replay.commands.count && !usable; i++) {
        kn_command *command = &t->replay.commands.items[i];
        kn_problem problem;
        if (!kn_is_subject(command, subject_of(c)) || !kn_chooses_group(&command->launch)) continue;
        usable = kn_plan(&t->kn->device, &command->launch, wish, &problem) == KN_OK &&
                 memcmp(command->launch.group, wish, sizeof wish) == 0;
        kn_plan(&t->kn->device, &command->launch, NULL, &problem);
    }
    return usable;
}

static void add_sweep(tuner *t, sweep c)
{
    for (size_t i = 0; i < t->sweeps.count; i++) {
        const sweep *known = &t->sweeps.items[i];
        if (known->program == c.program && strcmp(known->name, c.name) == 0) return;
    }
    kn_text challengers = {.arena = &t->replay.arena};
    char setting[KN_SETTING_SIZE];
    for (const char *rest = c.choices; kn_next_choice(&rest, setting);) {
        if (strcmp(setting, c.baseline) == 0) continue;
        if (!c.default_value && !is_usable_group(t, &c, setting)) continue;
        kn_text_format(&challengers, "%s ", setting);
        t->total++;
    }
    c.choices = kn_text_string(&challengers);
    sweep *added = KN_PUSH(&t->replay.arena, t->sweeps);
    if (added) *added = c;
    t->total++;
}

static void list_defines(tuner *t, kn_program_object *program)
{
    const kn_build *build = best_build(program);
    for (size_t i = 0; i < build->tunables.count; i++) {
        const kn_tunable *tunable = &build->tunables.items[i];
        if (tunable->fixed || !kn_is_live(build, tunable->branch)) continue;
        kn_arena *arena = &t->replay.arena;
        sweep c = {program, kn_arena_string(arena, tunable->name), tunable->choices,
                   .default_value = kn_arena_string(arena, tunable->default_value)};
        snprintf(c.baseline, sizeof c.baseline, "%s", tunable->value);
        if (!arena->failed) add_sweep(t, c);
    }
}

static void list_sweeps(tuner *t)
{
    for (size_t i = 0; i < t->replay.commands.count; i++)
        if (t->replay.commands.items[i].kind == KN_COMMAND_LAUNCH)
            list_defines(t, t->replay.commands.items[i].launch.kernel->program);
    for (size_t i = 0; i < t->replay.commands.count; i++) {
        const kn_command *command = &t->replay.commands.items[i];
        const kn_launch_command *launch = &command->launch;
        if (command->kind != KN_COMMAND_LAUNCH || !kn_chooses_group(launch)) continue;
        sweep c = {launch->kernel->program, launch->kernel->name,
                   group_choices[launch->shape.dimensions - 1],
                   .dimensions = launch->shape.dimensions};
        kn_format_group(launch->group, c.dimensions, c.baseline);
        add_sweep(t, c);
    }
}

static bool same_parameters(const kn_entry *a, const kn_entry *b)
{
    bool same = a->parameter_count == b->parameter_count;
    for (size_t i = 0; same && i < a->parameter_count; i++) {
        const kn_parameter *x = &a->parameters[i], *y = &b->parameters[i];
        same = x->kind == y->kind && x->size == y->size && x->type.scalar == y->type.scalar &&
               x->access == y->access;
    }
    return same;
}

/* The host sized its buffers for the setting that it has. */
static kn_status check_buffers(const kn_launch_command *launch, kn_problem *problem)
{
    for (size_t i = 0; i < launch->entry->parameter_count; i++) {
        const kn_parameter *parameter = &launch->entry->parameters[i];
        const kn_object *buffer = launch->arguments[i].object;
        size_t elements;
        if (parameter->kind != KN_ARG_BUFFER || !parameter->size_expression) continue;
        KN_TRY(kn_elements_wanted(launch, parameter, &elements, problem));
        if (elements > buffer->size / KN_MAX(parameter->size, 1))
            return kn_set_problem(problem, KN_ERROR_RANGE, "'%s' would need a larger buffer",
                                  parameter->name);
    }
    return KN_OK;
}

/* Points the subject's launches at a build, in a group that is NULL for the build's own. */
static kn_status arrange(tuner *t, const sweep *c, const kn_build *build, const size_t *group,
                         kn_problem *problem)
{
    for (size_t i = 0; i < t->replay.commands.count; i++) {
        if (!kn_is_subject(&t->replay.commands.items[i], subject_of(c))) continue;
        kn_launch_command *launch = &t->replay.commands.items[i].launch;
        const kn_entry *entry = kn_find_entry(build, launch->kernel->name);
        if (!entry || !same_parameters(entry, launch->kernel->entry))
            return kn_set_problem(problem, KN_ERROR_TYPE, "it changes the signature of '%s'",
                                  launch->kernel->name);
        launch->entry = entry;
        if (launch->limit) KN_TRY(kn_build_limited(t->kn, entry->build, t->kn->cl, problem));
        if (launch->limit && !entry->limited)
            return kn_set_problem(problem, KN_ERROR_USAGE, "it makes '%s' work in groups",
                                  entry->name);
        KN_TRY(kn_plan(&t->kn->device, launch,
                       launch->shape.dimensions == c->dimensions ? group : NULL, problem));
        if (group || build != c->program->running) KN_TRY(check_buffers(launch, problem));
    }
    return KN_OK;
}

static kn_status with_setting(const sweep *c, const char *setting, kn_tuning *tuning,
                              kn_problem *problem)
{
    *tuning = c->program->watch->tuning;
    if (kn_put_setting(tuning, !c->default_value, c->name, setting,
                       c->default_value ? c->default_value : ""))
        return KN_OK;
    return kn_set_problem(problem, KN_ERROR_RANGE,
                          "there are too many settings, or one is too long");
}

static kn_status build_variant(tuner *t, const sweep *c, const kn_tuning *tuning,
                               kn_build **variant, kn_problem *problem)
{
    *variant = kn_make_build(t->kn, &c->program->watch->recipe, tuning, t->kn->cl);
    if (!*variant) return kn_set_out_of_memory(problem);
    kn_account_build(t->kn, c->program, *variant);
    if ((*variant)->status != KN_OK) {
        kn_first_error(*variant, problem->text);
        return problem->status = (*variant)->status;
    }
    if (strcmp((*variant)->source.text.bytes, c->program->running->source.text.bytes) != 0)
        return kn_set_problem(problem, KN_ERROR_FILE, "the file has changed since it was loaded");
    return KN_OK;
}

static kn_status try_setting(tuner *t, const sweep *c, const char *setting, kn_build **variant,
                             double *ms, kn_problem *problem)
{
    kn_tuning tuning;
    size_t group[3];
    KN_TRY(with_setting(c, setting, &tuning, problem));
    if (c->default_value) {
        KN_TRY(build_variant(t, c, &tuning, variant, problem));
        KN_TRY(arrange(t, c, *variant, NULL, problem));
    } else {
        kn_parse_group(setting, group);
        KN_TRY(arrange(t, c, best_build(c->program), group, problem));
    }
    return kn_measure(&t->replay, subject_of(c), ms, problem);
}

static void report(tuner *t, const sweep *c, const char *setting, kn_verdict verdict, double ms,
                   const char *detail)
{
    t->done += verdict != KN_TRIAL_WINNER;
    const kn_trial trial = {c->name, setting, detail, verdict, ms, t->done, t->total};
    if (t->desc.report && !t->stopped) t->stopped = !t->desc.report(t->desc.user, &trial);
}

/* Takes over the variant. */
static kn_status adopt(tuner *t, const sweep *c, const char *setting, kn_build *variant,
                       kn_problem *problem)
{
    kn_program_object *program = c->program;
    if (variant) {
        kn_retire_build(t->kn, program->tuned);
        program->tuned = variant;
    } else {
        kn_entry *entry = kn_find_entry(best_build(program), c->name);
        entry->tuned_dimensions = kn_parse_group(setting, entry->tuned_group);
    }
    kn_tuning tuning;
    KN_TRY(with_setting(c, setting, &tuning, problem));
    kn_set_tuning(t->kn, program->watch, &tuning);
    return KN_OK;
}

static kn_status run_sweep(tuner *t, const sweep *c, kn_problem *problem)
{
    double best_ms;
    const kn_status status = kn_measure(&t->replay, subject_of(c), &best_ms, problem);
    if (status == KN_ERROR_VALIDATION) {
        const kn_problem cause = *problem;
        return kn_set_problem(problem, status,
                              "the same work gives another result each time, so no variant can be "
                              "checked: %s",
                              cause.text);
    }
    KN_TRY(status);
    report(t, c, c->baseline, KN_TRIAL_BASELINE, best_ms, "");

    double to_beat = best_ms * WINNING_RATIO;
    char winner[KN_SETTING_SIZE] = "", setting[KN_SETTING_SIZE];
    kn_build *winning_variant = NULL;
    for (const char *rest = c->choices; !t->stopped && kn_next_choice(&rest, setting);) {
        kn_build *variant = NULL;
        double ms = 0;
        const kn_status outcome = try_setting(t, c, setting, &variant, &ms, problem);
        report(t, c, setting,
               outcome == KN_OK                 ? KN_TRIAL_MEASURED
               : outcome == KN_ERROR_VALIDATION ? KN_TRIAL_DIFFERS
                                                : KN_TRIAL_FAILED,
               outcome == KN_OK ? ms : 0, outcome == KN_OK ? "" : problem->text);
        const bool wins = outcome == KN_OK && ms < to_beat;
        kn_retire_build(t->kn, wins ? winning_variant : variant);
        if (!wins) continue;
        winning_variant = variant;
        to_beat = best_ms = ms;
        memcpy(winner, setting, sizeof winner);
    }
    if (*winner) KN_TRY(adopt(t, c, winner, winning_variant, problem));
    report(t, c, *winner ? winner : c->baseline, KN_TRIAL_WINNER, best_ms, "");
    return arrange(t, c, best_build(c->program), NULL, problem);
}

static kn_status search(tuner *t, kn_problem *problem)
{
    KN_TRY(kn_open_replay(&t->replay, problem));
    list_sweeps(t);
    if (t->replay.arena.failed) return kn_set_out_of_memory(problem);

    /* Settings are stored whoever wins, so that a cache that cannot keep them is always reported.
     * The search goes on without it, since this run can still use the winners. */
    kn_status stored = KN_OK;
    kn_problem store_problem;
    for (size_t i = 0; i < t->sweeps.count && !t->stopped; i++) {
        const sweep *c = &t->sweeps.items[i];
        const kn_watch *watch = c->program->watch;
        KN_TRY(run_sweep(t, c, problem));
        if (stored == KN_OK)
            stored = kn_store_tuning(t->kn, &watch->recipe, &watch->tuning, &store_problem);
    }
    if (stored != KN_OK) *problem = store_problem;
    return stored;
}

static kn_status tune_now(kn_context *kn, const kn_tune_desc *desc)
{
    tuner t = {.kn = kn, .desc = *desc, .replay = {.kn = kn, .arena = {.heap = &kn->heap}}};
    t.replay.tolerance = desc->tolerance > 0 ? desc->tolerance : DEFAULT_TOLERANCE;

    kn_problem problem;
    const kn_status status = search(&t, &problem);
    kn_close_replay(&t.replay);
    return status == KN_OK ? KN_OK : kn_report(kn, "kn_tune", &problem);
}

static void tune_as_asked(kn_context *kn)
{
    tune_now(kn, &kn->frame->waiting_search);
}

kn_status kn_tune_sized(kn_context *kn, const kn_tune_desc *given, size_t desc_size)
{
    if (!kn) return KN_ERROR_USAGE;
    kn_tune_desc desc;
    kn_copy_struct(&desc, sizeof desc, given, desc_size);
    if (!desc.at_next_end && !kn->frame->launch_count)
        return kn_fail(kn, KN_ERROR_STATE,
                       "kn_tune has nothing to replay; call it after a frame's launches, before "
                       "kn_end");
    if (!(desc.tolerance >= 0))
        return kn_fail(kn, KN_ERROR_USAGE, "kn_tune_desc.tolerance must not be negative");
    if (!desc.at_next_end) return tune_now(kn, &desc);
    kn->frame->waiting_search = desc;
    kn->frame->before_end = tune_as_asked;
    return KN_OK;
}
