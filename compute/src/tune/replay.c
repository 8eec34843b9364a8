#include "tune/replay.h"

#include "context/context.h"
#include "launch/enqueue.h"
#include "launch/timing.h"
#include "share/share.h"

#include <math.h>

enum { FEWEST_RUNS = 3, MOST_RUNS = 15, NANOSECONDS_A_TRIAL = 200 * 1000 * 1000 };

static kn_object_copy *copy_of(kn_replay *replay, const kn_object *object)
{
    for (size_t i = 0; i < replay->copies.count; i++)
        if (replay->copies.items[i].object == object) return &replay->copies.items[i];
    return NULL;
}

static void list_objects(kn_replay *replay, const kn_pool *pool)
{
    kn_object *object;
    for (size_t cursor = 0; (object = kn_pool_next(pool, &cursor));) {
        if (object->batch != replay->kn->frame->batch) continue;
        kn_object_copy *added = KN_PUSH(&replay->arena, replay->copies);
        if (!added) return;
        *added = (kn_object_copy){object, object->mem, .type = {KN_UCHAR, 1}};
        if (object->written) added->expected = kn_arena_take(&replay->arena, object->size, 1);
    }
}

static void copy_launch(kn_replay *replay, kn_launch_command *launch)
{
    const kn_entry *entry = launch->entry;
    launch->arguments = kn_arena_copy(&replay->arena, launch->arguments,
                                      entry->parameter_count * sizeof *launch->arguments);
    for (size_t i = 0; launch->arguments && i < entry->parameter_count; i++) {
        kn_object_copy *copy = copy_of(replay, launch->arguments[i].object);
        if (copy && entry->parameters[i].access != KN_READ_ONLY)
            copy->type = kn_element_type(copy->object, &entry->parameters[i]);
    }
}

/* A read would hand a trial's output to the host. */
static void copy_commands(kn_replay *replay)
{
    for (const kn_command *command = replay->kn->frame->first; command; command = command->next) {
        const bool is_launch = command->kind == KN_COMMAND_LAUNCH;
        if (command->kind == KN_COMMAND_READ || (is_launch && !command->launch.shape.size[0]))
            continue;
        kn_command *copy = KN_PUSH(&replay->arena, replay->commands);
        if (!copy) return;
        *copy = *command;
        if (is_launch) copy_launch(replay, &copy->launch);
    }
}

static kn_status copy_contents(kn_replay *replay, kn_problem *problem)
{
    for (size_t i = 0; i < replay->copies.count; i++) {
        kn_object_copy *copy = &replay->copies.items[i];
        KN_TRY(kn_create_mem(replay->kn, copy->object, KN_SLACK, &copy->work, problem));
        KN_TRY(kn_copy_mem(replay->kn, copy->object, copy->work, copy->real, problem));
        if (!copy->expected) continue;
        KN_TRY(kn_create_mem(replay->kn, copy->object, 0, &copy->start, problem));
        KN_TRY(kn_copy_mem(replay->kn, copy->object, copy->start, copy->real, problem));
    }
    return KN_OK;
}

/* It takes a hand-over of its own, after which the batch must still get one. */
static kn_status copy_objects(kn_replay *replay, kn_problem *problem)
{
    kn_context *kn = replay->kn;
    kn_status status = kn_start_hand_over(kn, problem);
    if (status == KN_OK) {
        kn_problem ending;
        status = copy_contents(replay, problem);
        if (kn_end_hand_over(kn, &ending) != KN_OK && status == KN_OK)
            status = (*problem = ending).status;
    }
    kn_drop_hand_over(kn);
    for (size_t i = 0; i < replay->copies.count; i++) {
        kn_object_copy *copy = &replay->copies.items[i];
        copy->object->written = copy->expected;
        if (copy->object->shared && !kn_add_to_hand_over(kn, copy->object))
            status = kn_set_out_of_memory(problem);
    }
    return status;
}

bool kn_is_subject(const kn_command *command, kn_subject subject)
{
    if (command->kind != KN_COMMAND_LAUNCH) return false;
    const kn_kernel_object *kernel = command->launch.kernel;
    return kernel->program == subject.program &&
           (!subject.kernel || strcmp(kernel->name, subject.kernel) == 0);
}

static kn_status run_once(kn_replay *replay, kn_subject subject, double *ms, kn_problem *problem)
{
    kn_context *kn = replay->kn;
    for (size_t i = 0; i < replay->copies.count; i++) {
        const kn_object_copy *copy = &replay->copies.items[i];
        if (copy->start) KN_TRY(kn_copy_mem(kn, copy->object, copy->work, copy->start, problem));
    }
    *ms = 0;
    for (size_t i = 0; i < replay->commands.count; i++) {
        const kn_command *command = &replay->commands.items[i];
        const bool timed = kn_is_subject(command, subject);
        kn_events events = {0};
        kn_status status = kn_enqueue(kn, command, timed ? &events : NULL, problem);
        if (status == KN_OK && timed) status = KN_CL(problem, clFinish, kn->queue);
        if (status == KN_OK && timed) *ms += kn_elapsed_ms(kn, &events);
        kn_release_events(&events);
        KN_TRY(status);
    }
    return KN_OK;
}

kn_status kn_open_replay(kn_replay *replay, kn_problem *problem)
{
    list_objects(replay, &replay->kn->buffers);
    list_objects(replay, &replay->kn->images);
    copy_commands(replay);
    size_t largest = 0;
    for (size_t i = 0; i < replay->copies.count; i++)
        if (replay->copies.items[i].expected)
            largest = KN_MAX(largest, replay->copies.items[i].object->size);
    replay->output = kn_arena_take(&replay->arena, largest, 1);
    if (replay->arena.failed) return kn_set_out_of_memory(problem);

    KN_TRY(copy_objects(replay, problem));
    for (size_t i = 0; i < replay->copies.count; i++)
        replay->copies.items[i].object->mem = replay->copies.items[i].work;
    KN_TRY(run_once(replay, (kn_subject){0}, &(double){0}, problem));
    for (size_t i = 0; i < replay->copies.count; i++) {
        const kn_object_copy *copy = &replay->copies.items[i];
        if (copy->expected)
            KN_TRY(kn_read_mem(replay->kn, copy->object, copy->work, copy->expected, problem));
    }
    return KN_OK;
}

void kn_close_replay(kn_replay *replay)
{
    clFinish(replay->kn->queue);
    for (size_t i = 0; i < replay->copies.count; i++) {
        const kn_object_copy *copy = &replay->copies.items[i];
        copy->object->mem = copy->real;
        if (copy->start) clReleaseMemObject(copy->start);
        if (copy->work) clReleaseMemObject(copy->work);
    }
    kn_arena_free(&replay->arena);
}

/* The index of the first scalar that differs, or SIZE_MAX. A struct's words may be anything, so
 * each is judged as a float by its own size; small integers are no normal floats, and must match.
 */
static size_t first_difference(const kn_object_copy *copy, const char *output, double tolerance)
{
    const bool is_struct = copy->type.scalar == KN_STRUCT;
    const kn_type scalar = {!is_struct               ? copy->type.scalar
                            : copy->object->size % 4 ? KN_UCHAR
                                                     : KN_FLOAT,
                            1};
    const size_t size = kn_scalar_size(scalar.scalar), count = copy->object->size / size;
    const char *expected = copy->expected;
    if (memcmp(expected, output, copy->object->size) == 0) return SIZE_MAX;
    if (scalar.scalar == KN_HALF) tolerance = fmax(tolerance, 1.0 / 1024);

    double largest = 0;
    for (size_t i = 0; i < count; i++) {
        const double value = fabs(kn_get_lane(scalar, expected + i * size, 0));
        if (isfinite(value) && value > largest) largest = value;
    }
    for (size_t i = 0; i < count; i++) {
        const bool is_padding = copy->type.lanes == 3 && i % 4 == 3;
        if (is_padding || memcmp(expected + i * size, output + i * size, size) == 0) continue;
        const double wanted = kn_get_lane(scalar, expected + i * size, 0);
        const double got = kn_get_lane(scalar, output + i * size, 0);
        const double scale = !is_struct ? largest : isnormal((float)wanted) ? fabs(wanted) : -1;
        if (scalar.scalar < KN_HALF || !(fabs(got - wanted) <= tolerance * scale)) return i;
    }
    return SIZE_MAX;
}

static kn_status compare(kn_replay *replay, kn_problem *problem)
{
    for (size_t i = 0; i < replay->copies.count; i++) {
        const kn_object_copy *copy = &replay->copies.items[i];
        if (!copy->expected) continue;
        KN_TRY(kn_read_mem(replay->kn, copy->object, copy->work, replay->output, problem));
        const size_t index = first_difference(copy, replay->output, replay->tolerance);
        if (index != SIZE_MAX)
            return kn_set_problem(problem, KN_ERROR_VALIDATION, "%s differs at value %zu",
                                  copy->object->title, index);
    }
    return KN_OK;
}

kn_status kn_measure(kn_replay *replay, kn_subject subject, double *ms, kn_problem *problem)
{
    /* The first run also pays for whatever the driver compiles late. */
    KN_TRY(run_once(replay, subject, ms, problem));
    KN_TRY(compare(replay, problem));
    kn_samples samples = {0};
    const uint64_t start = kn_now();
    while (samples.count < FEWEST_RUNS ||
           (samples.count < MOST_RUNS && kn_now() - start < NANOSECONDS_A_TRIAL))
        KN_TRY(run_once(replay, subject, &samples.ms[samples.count++], problem));
    *ms = kn_summarize(&samples).median_ms;
    return KN_OK;
}
