#include "effect_source.h"

#include "common/nearest.h"
#include "compile/builder.h"
#include "context/context.h"
#include "effect_build.h"
#include "program/program.h"

#include <math.h>

/* A reading of the file, and the program that it names. Programs and kernels are kept as handles,
 * since the game can reach and destroy them. */
typedef struct version {
    kn_build *build;
    kn_program program;
} version;

struct kn_effect_source {
    kn_watch *watch;
    version running;
    version waiting;    /* a later one, which an edit of its kernel may yet mend */
    kn_build *previous; /* the one that ran before the latest poll */
    kn_kernel kernel;
    uint64_t number;
    char refusal[KN_MESSAGE_SIZE]; /* of the latest edit */
    char kernel_refusal[KN_MESSAGE_SIZE];
};

static const kn_effect_contents *contents_of(const version *of)
{
    static const kn_effect_contents nothing = {.effect.cull_distance = {INFINITY, INFINITY}};
    return of->build ? of->build->contents : &nothing;
}

static kn_program_object *program_of(const kn_context *kn, const version *of)
{
    return kn_pool_find(&kn->programs, of->program.id);
}

static void drop_program(kn_context *kn, version *of)
{
    const kn_program_object *program = program_of(kn, of);
    if (program && program->held) kn_destroy_program(kn, of->program);
    of->program = (kn_program){0};
}

static void drop_kernel(kn_context *kn, kn_effect_source *source)
{
    if (kn_pool_find(&kn->kernels, source->kernel.id)) kn_destroy_kernel(kn, source->kernel);
    source->kernel = (kn_kernel){0};
    drop_program(kn, &source->running);
}

static bool is_same_text(kn_placed_text a, kn_placed_text b)
{
    return a.text && b.text && strcmp(a.text, b.text) == 0;
}

/* ---- The kernel ----------------------------------------------------------------------------- */

static bool keeps_kernel(const kn_context *kn, const kn_effect_source *source)
{
    const kn_effect_contents *now = contents_of(&source->running),
                             *next = contents_of(&source->waiting);
    return is_same_text(now->kernel_file, next->kernel_file) &&
           is_same_text(now->kernel_name, next->kernel_name) &&
           kn_pool_find(&kn->kernels, source->kernel.id);
}

/* It is watched even if it is missing or broken, so that mending it mends the effect. */
static kn_program load_program(kn_context *kn, const kn_effect_source *source, const char *path)
{
    static const char *const defines[] = {"KN_EFFECT_KERNEL", NULL};
    kn_watch *watch = kn_make_watch(kn, &(kn_program_desc){.path = path, .defines = defines},
                                    source->watch->recipe.working_folder, kn_make_build);
    const kn_program_object *program = kn_load_even_if_broken(kn, watch);
    if (!program) return (kn_program){0};
    const kn_build *build = kn_latest_build(program);
    if (build->status != KN_ERROR_FILE) kn_announce_build(kn, build, false);
    return (kn_program){program->id};
}

static bool refuse(char why[KN_MESSAGE_SIZE], kn_place place, const char *text)
{
    kn_describe_diagnostic(&(kn_diagnostic){KN_LOG_ERROR, place, text}, why);
    return false;
}

static bool refuse_name(char why[KN_MESSAGE_SIZE], kn_place place, const char *owner,
                        const char *noun, const kn_nearest *search)
{
    char advice[KN_MESSAGE_SIZE], text[KN_MESSAGE_SIZE];
    snprintf(text, sizeof text, "%s has no %s '%s'%s", owner, noun, search->name,
             kn_suggest(search, advice, sizeof advice));
    return refuse(why, place, text);
}

static kn_value value_of(const kn_effect_param *param)
{
    return (kn_value){KN_FORM_TEXT, .data = param->value.text,
                      .size = strlen(param->value.text) + 1};
}

static bool check_param(kn_context *kn, const kn_entry *entry, const kn_effect_param *param,
                        char why[KN_MESSAGE_SIZE])
{
    const char *name = param->name.text;
    const kn_parameter *parameter = kn_find_parameter(entry, name);
    if (!parameter || strcmp(parameter->name, name) != 0) {
        kn_nearest search = {.name = name};
        for (size_t i = 0; i < entry->parameter_count; i++)
            kn_offer_name(&search, entry->parameters[i].name);
        return refuse_name(why, param->name.place, "the kernel", "argument", &search);
    }
    if (parameter->kind != KN_ARG_VALUE || parameter->type.scalar == KN_STRUCT)
        return refuse(why, param->name.place,
                      "this argument is no number, so the game must set it");
    if (strcmp(name, "dt") == 0 || strcmp(name, "time") == 0)
        return refuse(why, param->name.place, "Knead sets this argument at each step");
    const kn_value value = value_of(param);
    kn_vector room;
    kn_problem problem;
    return kn_fit(kn, parameter, &value, &(kn_argument){0}, &room, &problem) == KN_OK ||
           refuse(why, param->value.place, problem.text);
}

static bool check_kernel(kn_context *kn, const kn_program_object *program,
                         const kn_effect_contents *contents, char why[KN_MESSAGE_SIZE])
{
    if (!program) return refuse(why, contents->kernel_file.place, "the kernel could not be loaded");
    const kn_build *build = kn_latest_build(program);
    if (!program->running && build->status == KN_ERROR_FILE)
        return refuse(why, contents->kernel_file.place, build->diagnostics.items[0].text);
    if (!program->running) {
        kn_first_error(build, why);
        return false;
    }
    const kn_entry *entry = kn_find_entry(program->running, contents->kernel_name.text);
    if (!entry) {
        kn_nearest search = {.name = contents->kernel_name.text};
        for (size_t i = 0; i < program->running->entries.count; i++)
            kn_offer_name(&search, program->running->entries.items[i].name);
        return refuse_name(why, contents->kernel_name.place, contents->kernel_file.text, "kernel",
                           &search);
    }
    for (size_t i = 0; i < contents->params.count; i++)
        if (!check_param(kn, entry, &contents->params.items[i], why)) return false;
    return true;
}

/* A param that has left the file goes back to its default. What the game has set otherwise stays.
 */
static kn_status set_params(kn_context *kn, kn_kernel_object *kernel,
                            const kn_effect_contents *before, const kn_effect_contents *now)
{
    for (size_t i = 0; i < before->params.count; i++)
        kn_unassign(kn, kernel, kn_find_assignment(kernel, before->params.items[i].name.text));
    for (size_t i = 0; i < now->params.count; i++) {
        const kn_value value = value_of(&now->params.items[i]);
        KN_TRY(kn_assign(kn, kernel, now->params.items[i].name.text, &value));
    }
    return KN_OK;
}

/* ---- Versions ------------------------------------------------------------------------------- */

/* Takes the build as the one that waits, unless it has a mistake. Returns false, and has reported
 * it, for lack of memory. */
static bool offer(kn_context *kn, kn_effect_source *source, kn_build *build)
{
    version *waiting = &source->waiting;
    const kn_effect_contents *next = build->contents;
    if (!next || !is_same_text(contents_of(waiting)->kernel_file, next->kernel_file))
        drop_program(kn, waiting);
    kn_retire_build(kn, waiting->build);
    waiting->build = next ? build : NULL;
    if (!next) {
        kn_first_error(build, source->refusal);
        kn_retire_build(kn, build);
    } else if (!next->kernel_file.text || keeps_kernel(kn, source)) {
        drop_program(kn, waiting);
    } else if (!program_of(kn, waiting)) {
        waiting->program = load_program(kn, source, next->kernel_file.text);
        return waiting->program.id != 0;
    }
    return true;
}

/* Runs the version that waits, if its kernel is fit to. Only a lack of memory is reported. */
static kn_status swap(kn_context *kn, kn_effect_source *source)
{
    version *running = &source->running, *waiting = &source->waiting;
    if (!waiting->build) return KN_ERROR_BUILD;
    const kn_effect_contents *next = contents_of(waiting);
    const bool keeps = keeps_kernel(kn, source);
    kn_program_object *program = program_of(kn, keeps ? running : waiting);
    if (next->kernel_file.text && !check_kernel(kn, program, next, source->refusal))
        return KN_ERROR_BUILD;
    if (!keeps) {
        const kn_kernel made =
            program ? kn_add_kernel(kn, program, next->kernel_name.text) : (kn_kernel){0};
        if (program && !made.id) return KN_ERROR_MEMORY;
        drop_kernel(kn, source);
        source->kernel = made;
        running->program = waiting->program;
    }
    kn_kernel_object *kernel = kn_pool_find(&kn->kernels, source->kernel.id);
    const kn_status status = kernel ? set_params(kn, kernel, contents_of(running), next) : KN_OK;
    source->previous = running->build;
    running->build = waiting->build;
    *waiting = (version){0};
    source->number++;
    *source->refusal = '\0';
    return status;
}

bool kn_poll_effect_source(kn_context *kn, kn_effect_source *source)
{
    kn_retire_build(kn, source->previous);
    source->previous = NULL;
    kn_build *edited = kn->builder->thread ? kn_take_ready(kn, source->watch) : NULL;
    const uint64_t number = source->number;
    if (edited || source->waiting.build) {
        char before[KN_MESSAGE_SIZE];
        memcpy(before, source->refusal, sizeof before);
        if (edited) offer(kn, source, edited);
        const kn_status status = swap(kn, source);
        if (source->number != number) {
            kn->counters.reloads_ok++;
            kn_log(kn, KN_LOG_INFO, "%s: reloaded", source->watch->recipe.label);
        } else if (status == KN_ERROR_BUILD && (edited || strcmp(before, source->refusal) != 0)) {
            kn->counters.reloads_failed += edited != NULL;
            kn_log(kn, KN_LOG_ERROR, "%s", source->refusal);
        }
    }
    const kn_program_object *program = program_of(kn, &source->running);
    *source->kernel_refusal = '\0';
    if (program && program->refused) kn_first_error(program->refused, source->kernel_refusal);
    return source->number != number;
}

/* ---- The source ----------------------------------------------------------------------------- */

static void drop_versions(kn_context *kn, kn_effect_source *source)
{
    drop_kernel(kn, source);
    drop_program(kn, &source->waiting);
    kn_retire_build(kn, source->running.build);
    kn_retire_build(kn, source->waiting.build);
    kn_retire_build(kn, source->previous);
}

/* Reports a failure, and returns whether the source lives on. */
static bool read_first(kn_context *kn, kn_effect_source *source)
{
    kn_watch *watch = source->watch;
    kn_build *build = watch ? watch->make(kn, &watch->recipe, NULL, NULL) : NULL;
    if (!build || !kn_remember_files(watch, build)) {
        kn_retire_build(kn, build);
        return !kn_fail_memory(kn);
    }
    if (build->status == KN_ERROR_FILE) {
        kn_announce_build(kn, build, true);
        kn_retire_build(kn, build);
        return false;
    }
    if (!offer(kn, source, build)) return false;
    const kn_status status = swap(kn, source);
    if (status == KN_ERROR_MEMORY) return false;
    const bool runs = status == KN_OK;
    if (!runs) kn_fail(kn, KN_ERROR_BUILD, "%s", source->refusal);
    if (!runs && !kn->desc.hot_reload) return false;
    kn_problem problem;
    return kn_start_watch(kn, watch, &problem) == KN_OK ||
           !kn_report(kn, watch->recipe.label, &problem);
}

kn_effect_source *kn_open_effect_source(kn_call *call, const char *path)
{
    kn_expect(call, path != NULL, "the path is NULL");
    kn_context *kn = call->kn;
    kn_effect_source *source = call->status ? NULL : kn_allocate(kn, 1, sizeof *source);
    if (source) {
        source->watch =
            kn_make_watch(kn, &(kn_program_desc){.path = path}, NULL, kn_make_effect_build);
        if (read_first(kn, source)) return source;
        drop_versions(kn, source);
        if (source->watch) kn_free_watch(kn, source->watch);
        kn_free(kn, source);
    }
    kn_keep_made(call, false);
    return NULL;
}

void kn_close_effect_source(kn_context *kn, kn_effect_source *source)
{
    if (!source) return;
    drop_versions(kn, source);
    kn_abandon_watch(kn, source->watch);
    kn_free(kn, source);
}

const kn_effect_file *kn_running_effect(const kn_effect_source *source)
{
    return &contents_of(&source->running)->effect;
}

kn_effect_info kn_describe_effect_source(const kn_effect_source *source)
{
    return (kn_effect_info){*source->refusal ? source->refusal : source->kernel_refusal,
                            source->number, source->kernel, .play_count = 0};
}
