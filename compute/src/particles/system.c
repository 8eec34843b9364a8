/* Making particle systems, and releasing what they hold. */
#include "system.h"

#include "schedule.h"

#include "kit/lanes.h"

static const size_t most_particles = (size_t)1 << 28;

static void free_events(kn_context *kn, const kn_particle_events *events)
{
    kn_free(kn, events->items);
    kn_free(kn, events->triangles);
    kn_free(kn, events->placements);
    kn_free(kn, events->tags);
}

static void release(kn_context *kn, void *record)
{
    kn_system *system = record;
    kn_release_effects(kn, &system->effects);
    const kn_buffer buffers[] = {system->particles, system->state, system->instances,
                                 system->command};
    for (size_t i = 0; i < sizeof buffers / sizeof *buffers; i++) kn_destroy_buffer(kn, buffers[i]);
    kn_free(kn, system->snapshots);
    kn_free(kn, system->batches);
    free_events(kn, &system->received.waiting);
    free_events(kn, &system->received.polled);
}

const kn_record_type kn_system_type = {"particle system", sizeof(kn_system), release};

size_t kn_most_particle_groups(const kn_call *call)
{
    return (size_t)call->form.compute_units * 8;
}

/* A CPU gains too little to be worth a second build. */
bool kn_runs_in_lane(const kn_call *call, const kn_system *system)
{
    return call->form.group > 1 && system->desc.capacity <= KN_FEW_PARTICLES && !system->has_trees;
}

void kn_choose_update(kn_call *call, bool in_lane, bool with_trees)
{
    if (in_lane)
        kn_choose_variant(call, "particles/system", "update_particles", "GROUP=%u LANE_WORDS=%d",
                          call->form.group, KN_LANE_WORDS);
    else
        kn_choose_variant(call, "particles/system", "update_particles", "GROUP=%u%s",
                          kn_particle_group(call, with_trees), with_trees ? " TREES" : "");
}

kn_buffer kn_particle_work(kn_call *call, const kn_system *system)
{
    const size_t words = kn_runs_in_lane(call, system)
                             ? (size_t)KN_LANES * KN_LANE_WORDS
                             : 2 * system->desc.capacity + 4 * (kn_most_particle_groups(call) + 1);
    return kn_scratch(call, "particle marks and order", words * sizeof(uint32_t));
}

kn_buffer kn_make_drawn_buffer(kn_call *call, const void *data, size_t size, const char *label)
{
    kn_context_info context;
    if (!kn_keep_status(call, kn_get_info(call->kn, &context))) return (kn_buffer){0};
    const kn_buffer buffer = kn_create_buffer(
        call->kn, &(kn_buffer_desc){size, .data = data, .shared = context.share != KN_SHARE_NONE,
                                    .fetch = KN_WHEN_TOLD, .label = label});
    kn_keep_made(call, buffer.id);
    return buffer;
}

static void build(kn_call *call, kn_system *system)
{
    const kn_particles_desc *desc = &system->desc;
    const size_t slots = desc->capacity, slot_state = sizeof(float[4]) + 5 * sizeof(uint32_t);
    const uint32_t command[5] = {desc->vertex_count};
    system->step = (kn_particle_step){.emitter_count = 1,
                                      .capacity = (uint32_t)slots,
                                      .vertex_count = desc->vertex_count,
                                      .seed = desc->seed,
                                      .reports_bounds = desc->bounds};
    system->particles = kn_make_buffer(call, NULL, slots * KN_PARTICLE_SIZE, "the particle pool");
    system->state =
        kn_make_buffer(call, NULL, sizeof(kn_tally) + slots * slot_state, "particle lists");
    system->instances = kn_make_drawn_buffer(call, NULL, slots * sizeof(kn_particle_instance),
                                             "particle instances");
    system->command =
        kn_make_drawn_buffer(call, command, sizeof command, "the particles' draw command");
    /* Now, rather than in the middle of a game's frame. */
    kn_particle_work(call, system);
    kn_choose_update(call, kn_runs_in_lane(call, system), false);
}

static kn_status check_desc(kn_context *kn, const kn_particles_desc *desc)
{
    if (!desc->capacity || desc->capacity > most_particles || desc->event_capacity > most_particles)
        return kn_fail(kn, KN_ERROR_RANGE,
                       "kn_create_particles: capacity is %zu and event_capacity %zu, but each must "
                       "be from 1 to %zu",
                       desc->capacity, desc->event_capacity, most_particles);
    if (!isfinite(desc->step + desc->prewarm) || desc->step < 0 || desc->prewarm < 0)
        return kn_fail(kn, KN_ERROR_USAGE,
                       "kn_create_particles: step and prewarm must be finite, and not negative");
    if (kn_schedule_steps(desc->step, 0, desc->prewarm).count > KN_MOST_STEPS)
        return kn_fail(
            kn, KN_ERROR_RANGE,
            "kn_create_particles: prewarm is more than %d steps: shorten it, or lengthen the step",
            KN_MOST_STEPS);
    kn_kernel_info info;
    return desc->kernel.id ? kn_get_kernel_info(kn, desc->kernel, &info) : KN_OK;
}

kn_particles kn_create_particles_sized(kn_context *kn, const kn_particles_desc *given,
                                       size_t desc_size)
{
    kn_particles_desc desc;
    kn_copy_struct(&desc, sizeof desc, given, desc_size);
    if (!desc.event_capacity) desc.event_capacity = 1024;
    if (!desc.vertex_count) desc.vertex_count = 4;
    kn_call call = kn_start_call(kn, "kn_create_particles");
    if (!call.status) call.status = check_desc(kn, &desc);
    kn_system *system = kn_new_record(&call, &kn_system_type);
    if (!system) return (kn_particles){0};
    system->desc = desc;
    build(&call, system);
    const uint64_t id = kn_add_record(&call, system);
    if (id) system->id = id;
    return (kn_particles){id};
}

kn_status kn_get_particles_info_sized(kn_context *kn, kn_particles handle, kn_particles_info *info,
                                      size_t info_size)
{
    kn_call call = kn_start_call(kn, "kn_get_particles_info");
    const kn_system *system = kn_get_record(&call, &kn_system_type, handle.id);
    kn_expect(&call, info, "info is null");
    if (!system || !info) return call.status;
    const kn_particles_info whole = {system->desc.capacity,
                                     system->instances,
                                     system->command,
                                     system->effects.details,
                                     kn_count_looks(&system->effects),
                                     system->effects.look_version};
    kn_copy_struct(info, info_size, &whole, sizeof whole);
    return KN_OK;
}
