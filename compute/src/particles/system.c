/* Making, finding and destroying a context's particle systems. */
#include "system.h"

#include <math.h>
#include <string.h>

/* A system's handle is that of its pool, so the core's rules make a stale or foreign one unknown.
 */
typedef struct layer {
    kn_system *systems;
} layer;

static char layer_key;
static const size_t most_particles = (size_t)1 << 28;

static const char *const kernel_names[KN_STAGES] = {
    "measure_triangles", "emit_particles",  "emit_children",  "move_particles",
    "collect_events",    "count_particles", "list_particles", "show_particles"};

/* A kernel's argument of one of these names gets that store. */
static const char *const store_names[KN_STORES] = {"particles", "rules",  "tally", "ranks",
                                                   "contacts",  "order",  "keys",  "instances",
                                                   "command",   "heights"};

void kn_copy_sized(void *to, size_t to_size, const void *from, size_t from_size)
{
    memset(to, 0, to_size);
    if (from) memcpy(to, from, from_size < to_size ? from_size : to_size);
}

bool kn_note_status(kn_system *system, kn_status status)
{
    if (system->status == KN_OK) system->status = status;
    return system->status == KN_OK;
}

static bool note_handle(kn_system *system, uint64_t id)
{
    return kn_note_status(system, id ? KN_OK : kn_last_status(system->kn));
}

static void destroy(kn_system *system)
{
    kn_context *kn = system->kn;
    kn_close_mailbox(system);
    for (int i = 0; i < KN_STAGES; i++)
        if (system->kernels[i].id) kn_destroy_kernel(kn, system->kernels[i]);
    for (int i = 0; i < KN_STORES; i++) kn_destroy_buffer(kn, system->stores[i]);
    for (int i = 0; i < KN_MAX_EMITTERS; i++) kn_destroy_buffer(kn, system->emitters[i].areas);
    kn_free(kn, system->bursts);
    kn_free(kn, system);
}

static void release_layer(kn_context *kn, void *data)
{
    layer *self = data;
    while (self->systems) {
        kn_system *ended = self->systems;
        self->systems = ended->next;
        destroy(ended);
    }
    kn_free(kn, self);
}

static layer *open_layer(kn_context *kn)
{
    layer *self = kn_attached(kn, &layer_key);
    if (self) return self;
    self = kn_allocate(kn, 1, sizeof *self);
    if (self && kn_attach(kn, &layer_key, self, release_layer) == KN_OK) return self;
    kn_free(kn, self);
    return NULL;
}

static bool make_stores(kn_system *system)
{
    kn_context_info context;
    if (!kn_note_status(system, kn_get_info(system->kn, &context))) return false;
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
         .label = "the particles' draw command"},
        {sizeof(float), .label = "no mesh"}};
    for (int i = 0; i < KN_STORES; i++) {
        system->stores[i] = kn_create_buffer(system->kn, &descs[i]);
        if (!note_handle(system, system->stores[i].id)) return false;
    }
    return true;
}

static bool make_kernel(kn_system *system, int stage)
{
    kn_context *kn = system->kn;
    const kn_kernel kernel = system->kernels[stage] =
        kn_load_kernel(kn, "knead/particles/system.cl", kernel_names[stage]);
    kn_kernel_info info;
    if (!note_handle(system, kernel.id) ||
        !kn_note_status(system, kn_get_kernel_info(kn, kernel, &info)))
        return false;
    for (size_t i = 0; i < info.arg_count; i++) {
        kn_arg_info arg;
        if (!kn_note_status(system, kn_get_arg_info(kn, kernel, i, &arg))) return false;
        for (int store = 0; store < KN_STORES; store++)
            if (strcmp(arg.name, store_names[store]) == 0)
                kn_note_status(system, kn_set_buffer(kn, kernel, arg.name, system->stores[store]));
    }
    return system->status == KN_OK;
}

static bool build(kn_system *system)
{
    if (!make_stores(system) || !kn_open_mailbox(system)) return false;
    for (int stage = 0; stage < KN_STAGES; stage++)
        if (!make_kernel(system, stage)) return false;
    kn_move_step(system, 0, 0, false); /* finds every slot vacant */
    return system->status == KN_OK;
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
    kn_copy_sized(&desc, sizeof desc, given, desc_size);
    if (!desc.event_capacity) desc.event_capacity = 1024;
    if (!desc.vertex_count) desc.vertex_count = 4;
    layer *self = check_desc(kn, &desc) == KN_OK ? open_layer(kn) : NULL;
    kn_system *system = self ? kn_allocate(kn, 1, sizeof *system) : NULL;
    if (!system) return (kn_particles){0};

    system->kn = kn;
    system->desc = desc;
    system->rules.capacity = (uint32_t)desc.capacity;
    system->rules.event_capacity = (uint32_t)desc.event_capacity;
    system->rules.seed = desc.seed;
    if (!build(system)) {
        destroy(system);
        return (kn_particles){0};
    }
    system->next = self->systems;
    self->systems = system;
    return (kn_particles){system->stores[KN_STORE_PARTICLES].id};
}

/* The link that points to it. */
static kn_system **find_link(kn_context *kn, kn_particles handle, const char *caller)
{
    layer *self = kn_attached(kn, &layer_key);
    for (kn_system **link = self ? &self->systems : NULL; link && *link; link = &(*link)->next)
        if ((*link)->stores[KN_STORE_PARTICLES].id == handle.id) return link;
    kn_fail(kn, KN_ERROR_HANDLE, "%s: the particle system is null, destroyed or another context's",
            caller);
    return NULL;
}

kn_system *kn_find_system(kn_context *kn, kn_particles handle, const char *caller)
{
    kn_system **link = kn ? find_link(kn, handle, caller) : NULL;
    if (!link) return NULL;
    (*link)->status = KN_OK;
    return *link;
}

kn_status kn_destroy_particles(kn_context *kn, kn_particles handle)
{
    if (!kn) return KN_ERROR_USAGE;
    if (!handle.id) return KN_OK;
    kn_system **link = find_link(kn, handle, "kn_destroy_particles");
    if (!link) return KN_ERROR_HANDLE;
    kn_system *ended = *link;
    *link = ended->next;
    destroy(ended);
    return KN_OK;
}

kn_status kn_get_particles_info_sized(kn_context *kn, kn_particles handle, kn_particles_info *info,
                                      size_t info_size)
{
    const kn_system *system = kn_find_system(kn, handle, "kn_get_particles_info");
    if (!system) return kn_last_status(kn);
    if (!info) return kn_fail(kn, KN_ERROR_USAGE, "kn_get_particles_info: info is null");
    const kn_particles_info whole = {system->desc.capacity, system->stores[KN_STORE_INSTANCES],
                                     system->stores[KN_STORE_COMMAND]};
    kn_copy_sized(info, info_size, &whole, sizeof whole);
    return KN_OK;
}
