/* Cuts an update into steps, and records each one and the picture after them. */
#include "system.h"

#include <knead/algorithms.h>

#include <math.h>
#include <string.h>

/* How some time is stepped through. */
typedef struct schedule {
    double count, dt;
    double lead; /* the system's, after it */
} schedule;

static kn_address in_tally(const kn_system *system, size_t offset)
{
    return (kn_address){system->stores[KN_STORE_TALLY], offset};
}

static void pass_float(kn_call *call, const char *arg, double value)
{
    if (!call->status) call->status = kn_set_float(call->kn, call->kernel, arg, (float)value);
}

/* A reload may add or remove `dt` and `time`. */
static kn_status run_users_kernel(const kn_system *system, double dt)
{
    kn_call call = kn_start_call(system->call.kn, system->call.name);
    call.kernel = system->desc.kernel;
    kn_kernel_info info = {0};
    kn_keep_status(&call, kn_get_kernel_info(call.kn, call.kernel, &info));
    kn_arg_info arg;
    for (size_t i = 0; i < info.arg_count && !kn_get_arg_info(call.kn, call.kernel, i, &arg); i++) {
        if (strcmp(arg.name, "dt") == 0) pass_float(&call, "dt", dt);
        if (strcmp(arg.name, "time") == 0) pass_float(&call, "time", system->time);
    }
    kn_pass_buffer(&call, "particles", system->stores[KN_STORE_PARTICLES]);
    return kn_launch_items(&call, system->desc.capacity);
}

void kn_move_step(kn_system *system, double dt, uint64_t emitted, bool reports)
{
    kn_call *call = &system->call;
    kn_choose_stage(system, "move_particles");
    kn_pass_buffer(call, "heights", system->heights);
    pass_float(call, "dt", dt);
    pass_float(call, "time", system->time);
    kn_launch_items(call, system->desc.capacity);

    const size_t marks = system->desc.capacity * KN_LIST_COUNT;
    const kn_buffer ranks = system->stores[KN_STORE_RANKS];
    kn_keep_status(call,
                   kn_scan(call->kn, &(kn_scan_desc){.input = {ranks, .count = marks},
                                                     .total = {ranks, marks * sizeof(uint32_t)}}));
    kn_choose_stage(system, "collect_events");
    kn_launch_items(call, reports ? system->desc.capacity : 0);
    kn_choose_stage(system, "count_particles");
    kn_pass_bytes(call, "emitted", &emitted, sizeof emitted);
    kn_pass_uint(call, "reports", reports);
    kn_launch_items(call, 1);
}

/* The slack lets a dt that was rounded, or held in a float, still count as whole steps. */
static schedule plan(double step, double lead, double seconds)
{
    const double slack = 1e-4;
    if (step > 0) {
        const double behind = seconds / step - lead, count = fmax(ceil(behind - slack), 0);
        return (schedule){count, step, count - behind};
    }
    const double count = seconds > KN_NO_TIME ? fmax(ceil(seconds * 30 - slack), 1) : 0;
    return (schedule){count, seconds / fmax(count, 1), 0};
}

double kn_count_steps(double step, double seconds)
{
    return plan(step, 0, seconds).count;
}

static void run_steps(kn_system *system, schedule steps, bool reports)
{
    const int count = (int)steps.count;
    for (int i = 0; i < count; i++) {
        const uint64_t emitted =
            kn_emit_step(system, steps.dt, (float)i / (float)count, (float)(i + 1) / (float)count);
        if (system->desc.kernel.id)
            kn_keep_status(&system->optional, run_users_kernel(system, steps.dt));
        kn_move_step(system, steps.dt, emitted, reports);
        system->time += steps.dt;
    }
    system->lead = steps.lead;
    for (int i = 0; count && i < KN_MAX_EMITTERS; i++) {
        system->emitters[i].last_pose = system->rules.emitters[i].pose;
        system->emitters[i].has_stepped = system->emitters[i].is_set;
    }
}

static void measure_bounds(kn_system *system)
{
    kn_reduce_desc reduce = {.input = {system->stores[KN_STORE_INSTANCES], 0,
                                       sizeof(kn_particle_instance), system->desc.capacity},
                             .result = in_tally(system, offsetof(kn_tally, bounds)),
                             .reduction = KN_BOUNDS,
                             .scalar = KN_FLOAT,
                             .limit = in_tally(system, offsetof(kn_tally, alive))};
    kn_keep_status(&system->call, kn_reduce(system->call.kn, &reduce));
    reduce.input.offset = offsetof(kn_particle_instance, size);
    reduce.result = in_tally(system, offsetof(kn_tally, largest));
    reduce.reduction = KN_MAXIMUM;
    kn_keep_status(&system->call, kn_reduce(system->call.kn, &reduce));
}

static void show(kn_system *system, const kn_particles_update *update)
{
    kn_call *call = &system->call;
    const double lead = system->lead > 1e-4 ? system->lead : 0;
    kn_choose_stage(system, "list_particles");
    pass_float(call, "lead", lead);
    kn_pass_bytes(call, "eye", (float[4]){update->eye[0], update->eye[1], update->eye[2]},
                  sizeof(float[4]));
    kn_pass_uint(call, "sorts", update->sort);
    kn_launch_items(call, system->desc.capacity);

    const kn_sort_desc by_depth = {
        .keys = {system->stores[KN_STORE_KEYS], .count = system->desc.capacity},
        .values = {system->stores[KN_STORE_ORDER], .count = system->desc.capacity},
        .scalar = KN_FLOAT,
        .descending = true,
        .limit = in_tally(system, offsetof(kn_tally, alive))};
    if (update->sort) kn_keep_status(&system->call, kn_sort(call->kn, &by_depth));
    kn_choose_stage(system, "show_particles");
    pass_float(call, "lead", lead);
    kn_launch_items(call, system->desc.capacity);
    if (system->desc.bounds) measure_bounds(system);
}

/* Fails, before any particle has changed, if the height field is gone or a pair is missing. */
static bool prepare(kn_system *system)
{
    kn_context *kn = system->call.kn;
    const uint32_t *vertices = &system->desc.vertex_count;
    kn_buffer_info heights;
    system->optional = system->call;
    if ((system->heights.id &&
         !kn_keep_status(&system->call, kn_get_buffer_info(kn, system->heights, &heights))) ||
        !kn_keep_status(&system->call, kn_fill(kn, system->stores[KN_STORE_COMMAND], 0,
                                               sizeof *vertices, vertices, sizeof *vertices)))
        return false;
    if (system->rules_changed &&
        !kn_keep_status(&system->call, kn_write(kn, system->stores[KN_STORE_RULES], 0,
                                                sizeof system->rules, &system->rules)))
        return false;
    system->rules_changed = false;
    for (int i = 0; i < KN_MAX_EMITTERS; i++) system->emitters[i].measured = false;
    return true;
}

kn_status kn_update_particles_sized(kn_context *kn, kn_particles handle,
                                    const kn_particles_update *given, size_t update_size)
{
    kn_system *system = kn_find_system(kn, handle, "kn_update_particles");
    if (!system) return kn_last_status(kn);
    kn_particles_update update;
    kn_copy_struct(&update, sizeof update, given, update_size);
    if (update.dt < 0 || !isfinite(update.dt + update.eye[0] + update.eye[1] + update.eye[2]))
        return kn_fail(kn, KN_ERROR_USAGE,
                       "kn_update_particles: dt and eye must be finite, and dt not negative");
    const schedule warming =
        plan(system->desc.step, system->lead, system->started ? 0 : system->desc.prewarm);
    const schedule steps = plan(system->desc.step, warming.lead, update.dt);
    if (steps.count > KN_MOST_STEPS)
        return kn_fail(
            kn, KN_ERROR_RANGE,
            "kn_update_particles: that is more than %d steps: shorten dt, or lengthen the step",
            KN_MOST_STEPS);
    if (!prepare(system)) return system->call.status;

    system->started = true;
    kn_track_emitters(system, update.dt);
    run_steps(system, warming, false);
    run_steps(system, steps, system->has_events);
    show(system, &update);
    kn_send_mail(system);
    kn_keep_status(&system->call, system->optional.status);
    return system->call.status;
}
