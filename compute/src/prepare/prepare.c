/* Each program is built on a thread of its own, and the context's thread takes the results. */
#include <knead/prepare.h>

#include "context/context.h"
#include "prepare/programs.h"
#include "program/program.h"

/* A compiler takes hundreds of megabytes, and the game's own loading needs cores too. */
enum { MOST_THREADS = 4 };

typedef struct worker {
    const kn_context *kn;
    kn_monitor *monitor;
    kn_layer_program program;
    kn_thread *thread; /* NULL while it is idle */
    kn_watch *watch;
    kn_build *build; /* these two are under the monitor */
    bool finished;
} worker;

typedef struct preparer {
    kn_monitor *monitor;
    worker workers[MOST_THREADS];
    kn_program_list wanted;
} preparer;

static char key;

static void build_program(void *data)
{
    worker *self = data;
    kn_build *build =
        kn_make_build(self->kn, &self->watch->recipe, &self->watch->tuning, self->kn->cl);
    kn_monitor_lock(self->monitor);
    self->build = build;
    self->finished = true;
    kn_monitor_unlock(self->monitor);
}

static void join(kn_context *kn, worker *self)
{
    kn_thread_join(&kn->heap, self->thread);
    self->thread = NULL;
}

static void discard(kn_context *kn, const worker *self)
{
    kn_free_build(&kn->heap, self->build);
    kn_free_watch(kn, self->watch);
}

static void release(kn_context *kn, void *state)
{
    preparer *self = state;
    for (worker *each = self->workers; each < self->workers + MOST_THREADS; each++) {
        if (!each->thread) continue;
        join(kn, each);
        discard(kn, each);
    }
    if (self->monitor) kn_monitor_destroy(&kn->heap, self->monitor);
    kn_free(kn, self);
}

static void take_result(kn_call *call, worker *self)
{
    kn_monitor_lock(self->monitor);
    const bool finished = self->finished;
    kn_monitor_unlock(self->monitor);
    if (!finished) return;
    join(call->kn, self);
    /* The game may have used the layer meanwhile. */
    if (kn_has_program(call, &self->program)) {
        discard(call->kn, self);
        return;
    }
    const kn_program program = kn_adopt_build(call->kn, self->watch, self->build);
    if (kn_keep_made(call, program.id)) kn_keep_program(call, &self->program, program);
}

static void start(kn_call *call, preparer *self, const kn_layer_program *program)
{
    kn_context *kn = call->kn;
    worker *idle = NULL;
    for (worker *each = self->workers; each < self->workers + MOST_THREADS; each++) {
        if (each->thread && kn_same_program(&each->program, program)) return;
        if (!each->thread) idle = each;
    }
    if (!idle) return;
    kn_program_text text;
    const kn_program_desc desc = kn_describe_program(program, &text);
    *idle = (worker){kn, self->monitor, *program,
                     .watch = kn_make_watch(kn, &desc, NULL, kn_make_build)};
    if (idle->watch) idle->thread = kn_thread_start(&kn->heap, build_program, idle);
    if (idle->thread) return;
    if (idle->watch) discard(kn, idle);
    kn_keep_status(call, kn_fail_memory(kn));
}

float kn_prepare(kn_context *kn, uint32_t layers)
{
    kn_call call = kn_start_call(kn, "kn_prepare");
    kn_expect(&call, layers < 2 * KN_PREPARE_CLOTH, "layers has a bit that is no KN_PREPARE_ flag");
    preparer *self = call.status ? NULL : kn_layer_state(kn, &key, sizeof *self, release);
    if (!self) return 1;
    if (!self->monitor) self->monitor = kn_monitor_create(&kn->heap);
    if (!self->monitor) kn_keep_status(&call, kn_fail_memory(kn));
    for (size_t i = 0; i < MOST_THREADS && !call.status; i++)
        if (self->workers[i].thread) take_result(&call, &self->workers[i]);

    kn_list_programs(&call, layers, &self->wanted);
    size_t ready = 0;
    for (size_t i = 0; i < self->wanted.count && !call.status; i++) {
        if (kn_has_program(&call, &self->wanted.items[i]))
            ready++;
        else
            start(&call, self, &self->wanted.items[i]);
    }
    return call.status || ready == self->wanted.count ? 1
                                                      : (float)ready / (float)self->wanted.count;
}
