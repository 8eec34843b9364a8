/* Making, finding and destroying a context's particle systems. */
#include "system.h"

#include <math.h>
#include <string.h>

static const size_t most_particles = (size_t)1 << 28;

/* A kernel's argument of one of these names gets that store. */
static const char *const store_names[KN_STORES] = {
    "particles", "rules", "tally", "ranks", "contacts", "order", "keys", "instances", "command"};

static void release(kn_context *kn, void *record)
{
    kn_system *system = record;
    kn_close_mailbox(system);
    for (int i = 0; i < KN_STORES; i++) kn_destroy_buffer(kn, system->stores[i]);
    for (int i = 0; i < KN_MAX_EMITTERS; i++) kn_destroy_buffer(kn, system->emitters[i].areas);
    kn_free(kn, system->bursts);
}

static const kn_record_type type = {"particle system", sizeof(kn_system), release};

static bool make_stores(kn_system *system)
{
    kn_context_info context;
    if (!kn_keep_status(&system->call, kn_get_info(system->call.kn, &context))) return false;
    const bool shared = context.share != KN_SHARE_NONE;
    const size_t slots = system->desc.capacity;
    const uint32_t command[5] = {system->desc.vertex_count};
    const kn_buffer_desc descs[KN_STORES] = {
        {slots * KN_PARTICLE_SIZE, .label = "the particle pool"},
        {sizeof system->rules, .data = &system->rules, .label = "particle rules"},
        {sizeof(kn_tally) + system->desc.event_capacity * sizeof(kn_particle_event),
         .label = "particle events"},
        {(slots * KN_LIST_COUNT + 1) * sizeof(uint32_t), .label = "particle ranks"},
        {slots * sizeof(float[4]), .label = "particle contacts"},
        {slots * sizeof(uint32_t), .label = "the particles' order"},
        {slots * sizeof(float), .label = "particle depths"},
        {slots * sizeof(kn_particle_instance), .shared = shared, .fetch = KN_WHEN_TOLD,
         .label = "particle instances"},
        {sizeof command, .data = command, .shared = shared, .fetch = KN_WHEN_TOLD,
         .label = "the particles' draw command"}};
    for (int i = 0; i < KN_STORES; i++) {
        system->stores[i] = kn_create_buffer(system->call.kn, &descs[i]);
        if (!kn_keep_made(&system->call, system->stores[i].id)) return false;
    }
    return true;
}

void kn_choose_stage(kn_system *system, const char *kernel)
{
    kn_call *call = &system->call;
    kn_choose_kernel(call, "particles/system", kernel);
    kn_kernel_info info = {0};
    kn_arg_info arg;
    if (!call->status) call->status = kn_get_kernel_info(call->kn, call->kernel, &info);
    for (size_t i = 0; i < info.arg_count && !kn_get_arg_info(call->kn, call->kernel, i, &arg); i++)
        for (int store = 0; store < KN_STORES; store++)
            if (strcmp(arg.name, store_names[store]) == 0)
                kn_pass_buffer(call, arg.name, system->stores[store]);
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
    if (kn_count_steps(desc->step, desc->prewarm) > KN_MOST_STEPS)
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
    if (!kn) return (kn_particles){0};
    kn_particles_desc desc;
    kn_copy_struct(&desc, sizeof desc, given, desc_size);
    if (!desc.event_capacity) desc.event_capacity = 1024;
    if (!desc.vertex_count) desc.vertex_count = 4;
    kn_call call = kn_start_call(kn, "kn_create_particles");
    kn_system *system = check_desc(kn, &desc) == KN_OK ? kn_new_record(&call, &type) : NULL;
    if (!system) return (kn_particles){0};

    system->call = call;
    system->desc = desc;
    system->rules.capacity = (uint32_t)desc.capacity;
    system->rules.event_capacity = (uint32_t)desc.event_capacity;
    system->rules.seed = desc.seed;
    if (make_stores(system)) kn_keep_made(&system->call, kn_open_mailbox(system));
    if (!system->call.status) kn_move_step(system, 0, 0, false); /* finds every slot vacant */
    call = system->call;
    return (kn_particles){kn_add_record(&call, system)};
}

kn_system *kn_find_system(kn_context *kn, kn_particles handle, const char *caller)
{
    kn_call call = kn_start_call(kn, caller);
    kn_system *system = kn_get_record(&call, &type, handle.id);
    if (system) system->call = call;
    return system;
}

kn_status kn_destroy_particles(kn_context *kn, kn_particles handle)
{
    return kn_destroy_record(kn_start_call(kn, "kn_destroy_particles"), &type, handle.id);
}

kn_status kn_get_particles_info_sized(kn_context *kn, kn_particles handle, kn_particles_info *info,
                                      size_t info_size)
{
    const kn_system *system = kn_find_system(kn, handle, "kn_get_particles_info");
    if (!system) return kn_last_status(kn);
    if (!info) return kn_fail(kn, KN_ERROR_USAGE, "kn_get_particles_info: info is null");
    const kn_particles_info whole = {system->desc.capacity, system->stores[KN_STORE_INSTANCES],
                                     system->stores[KN_STORE_COMMAND]};
    kn_copy_struct(info, info_size, &whole, sizeof whole);
    return KN_OK;
}
