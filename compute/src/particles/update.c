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

static void set_float(kn_system *system, kn_kernel kernel, const char *arg, double value)
{
    kn_note_status(system, kn_set_float(system->kn, kernel, arg, (float)value));
}

static void run_over_pool(kn_system *system, kn_kernel kernel)
{
    kn_note_status(system, kn_run(system->kn, kernel, system->desc.capacity));
}

/* A reload may add or remove `dt` and `time`. */
static void run_users_kernel(kn_system *system, double dt)
{
    kn_context *kn = system->kn;
    const kn_kernel kernel = system->desc.kernel;
    kn_kernel_info info = {0};
    kn_note_status(system, kn_get_kernel_info(kn, kernel, &info));
    for (size_t i = 0; i < info.arg_count; i++) {
        kn_arg_info arg;
        if (kn_get_arg_info(kn, kernel, i, &arg) != KN_OK) continue;
        if (strcmp(arg.name, "dt") == 0) set_float(system, kernel, "dt", dt);
        if (strcmp(arg.name, "time") == 0) set_float(system, kernel, "time", system->time);
    }
    kn_note_status(system,
                   kn_set_buffer(kn, kernel, "particles", system->stores[KN_STORE_PARTICLES]));
    run_over_pool(system, kernel);
}

void kn_move_step(kn_system *system, double dt, uint64_t emitted, bool reports)
{
    kn_context *kn = system->kn;
    const kn_kernel move = system->kernels[KN_STAGE_MOVE], count = system->kernels[KN_STAGE_COUNT];
    set_float(system, move, "dt", dt);
    set_float(system, move, "time", system->time);
    run_over_pool(system, move);

    const size_t marks = system->desc.capacity * KN_LIST_COUNT;
    const kn_buffer ranks = system->stores[KN_STORE_RANKS];
    kn_note_status(system,
                   kn_scan(kn, &(kn_scan_desc){.input = {ranks, .count = marks},
                                               .total = {ranks, marks * sizeof(uint32_t)}}));
    if (reports) run_over_pool(system, system->kernels[KN_STAGE_COLLECT]);
    kn_note_status(system, kn_set_vector(kn, count, "emitted", KN_ULONG, 1, &emitted));
    kn_note_status(system, kn_set_uint(kn, count, "reports", reports));
    kn_note_status(system, kn_run(kn, count, 1));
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
        if (system->desc.kernel.id) run_users_kernel(system, steps.dt);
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
    kn_note_status(system, kn_reduce(system->kn, &reduce));
    reduce.input.offset = offsetof(kn_particle_instance, size);
    reduce.result = in_tally(system, offsetof(kn_tally, largest));
    reduce.reduction = KN_MAXIMUM;
    kn_note_status(system, kn_reduce(system->kn, &reduce));
}

static void show(kn_system *system, const kn_particles_update *update)
{
    kn_context *kn = system->kn;
    const kn_kernel list = system->kernels[KN_STAGE_LIST], fill = system->kernels[KN_STAGE_SHOW];
    const double lead = system->lead > 1e-4 ? system->lead : 0;
    set_float(system, list, "lead", lead);
    kn_note_status(system, kn_set_vector(kn, list, "eye", KN_FLOAT, 3, update->eye));
    kn_note_status(system, kn_set_uint(kn, list, "sorts", update->sort));
    run_over_pool(system, list);

    const kn_sort_desc by_depth = {
        .keys = {system->stores[KN_STORE_KEYS], .count = system->desc.capacity},
        .values = {system->stores[KN_STORE_ORDER], .count = system->desc.capacity},
        .scalar = KN_FLOAT,
        .descending = true,
        .limit = in_tally(system, offsetof(kn_tally, alive))};
    if (update->sort) kn_note_status(system, kn_sort(kn, &by_depth));
    set_float(system, fill, "lead", lead);
    run_over_pool(system, fill);
    if (system->desc.bounds) measure_bounds(system);
}

/* Fails, before any particle has changed, if the height field is gone or a pair is missing. */
static bool prepare(kn_system *system)
{
    kn_context *kn = system->kn;
    const kn_buffer heights =
        system->heights.id ? system->heights : system->stores[KN_STORE_NOTHING];
    const uint32_t *vertices = &system->desc.vertex_count;
    if (!kn_note_status(system,
                        kn_set_buffer(kn, system->kernels[KN_STAGE_MOVE], "heights", heights)) ||
        !kn_note_status(system, kn_fill(kn, system->stores[KN_STORE_COMMAND], 0, sizeof *vertices,
                                        vertices, sizeof *vertices)))
        return false;
    if (system->rules_changed &&
        !kn_note_status(system, kn_write(kn, system->stores[KN_STORE_RULES], 0,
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
    kn_copy_sized(&update, sizeof update, given, update_size);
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
    if (!prepare(system)) return system->status;

    system->started = true;
    kn_track_emitters(system, update.dt);
    run_steps(system, warming, false);
    run_steps(system, steps, system->has_events);
    show(system, &update);
    kn_send_mail(system);
    return system->status;
}
