/* Makes cloths. */
#include "cloth.h"

#include "constraints.h"

#include <string.h>

static void upload(kn_call *call, kn_cloth_record *self, const kn_constraints *constraints)
{
    const size_t count = self->count = constraints->count, total = count * self->instances;
    float(*points)[4] = kn_allocate(call->kn, total, 2 * sizeof *points);
    kn_keep_made(call, points != NULL);
    if (!points) return;
    for (size_t first = 0; first < total; first += count)
        memcpy(points + first, constraints->positions, count * sizeof *points);
    const struct {
        const void *data;
        size_t size;
    } contents[KN_CLOTH_HOLDS] = {
        [KN_CLOTH_PARTICLES] = {constraints->particles, count * sizeof *constraints->particles},
        [KN_CLOTH_PARTICLE_OF] = {self->particle_of, self->vertex_count * sizeof(uint32_t)},
        [KN_CLOTH_SPANS] = {constraints->spans, count * sizeof *constraints->spans},
        [KN_CLOTH_LINKS] = {constraints->links,
                            constraints->link_count * sizeof *constraints->links},
        [KN_CLOTH_TETHERS] = {constraints->tethers, count * 2 * sizeof *constraints->tethers},
        [KN_CLOTH_POINTS] = {points, total * 2 * sizeof *points},
        [KN_CLOTH_VELOCITIES] = {NULL, total * 4 * sizeof(float)},
        [KN_CLOTH_FACINGS] = {NULL, total * 4 * sizeof(uint16_t)},
    };
    for (size_t i = 0; i < KN_CLOTH_HOLDS; i++)
        self->buffers[i] = kn_make_buffer(call, contents[i].data, contents[i].size, "a cloth");
    kn_free(call->kn, points);
}

static kn_status check_desc(kn_context *kn, kn_cloth_desc *desc, size_t count)
{
    if (!desc->instances) desc->instances = 1;
    if (desc->instances > KN_MOST_VERTICES / count)
        return kn_fail(kn, KN_ERROR_RANGE,
                       "kn_create_cloth: the instances can have at most %d vertices in all",
                       KN_MOST_VERTICES);
    const size_t total = count * desc->instances;
    if (desc->instances > 1 && desc->positions.count != total)
        return kn_fail(kn, KN_ERROR_USAGE,
                       "kn_create_cloth: %zu positions are not %zu instances of %zu vertices",
                       desc->positions.count, desc->instances, count);
    KN_TRY(kn_check_vertex_view(kn, &desc->positions, KN_XYZ, total, "kn_create_cloth: positions"));
    if (desc->normals.buffer.id)
        KN_TRY(kn_check_vertex_view(kn, &desc->normals, KN_XYZ, total, "kn_create_cloth: normals"));
    for (size_t i = 0; desc->max_distances && i < count; i++)
        if (!(desc->max_distances[i] >= 0))
            return kn_fail(kn, KN_ERROR_RANGE,
                           "kn_create_cloth: max_distances[%zu] is negative or no number", i);
    if (desc->pin_count && !desc->pins)
        return kn_fail(kn, KN_ERROR_USAGE, "kn_create_cloth: a pin_count needs pins");
    for (size_t i = 0; i < desc->pin_count; i++)
        if (desc->pins[i] >= count)
            return kn_fail(kn, KN_ERROR_RANGE,
                           "kn_create_cloth: pin %zu is %u, but there are %zu vertices", i,
                           desc->pins[i], count);
    return KN_OK;
}

/* Of vertices at one place, the one that is held closest decides. */
static void limit_distances(const kn_cloth_record *self, const float *distances,
                            const kn_constraints *constraints)
{
    for (size_t i = 0; distances && i < self->vertex_count; i++) {
        kn_cloth_particle *particle = &constraints->particles[self->particle_of[i]];
        particle->max_distance = fminf(particle->max_distance, distances[i]);
    }
}

static float mean_edge(const kn_constraints *constraints)
{
    double sum = 0, count = 0;
    for (size_t i = 0; i < constraints->count; i++)
        for (size_t k = 0; k < constraints->spans[i].second; k++) {
            const kn_link link =
                constraints->links[constraints->spans[i].first + k * KN_LINK_BLOCK];
            if (link.other & KN_BEND_LINK) continue;
            sum += link.length;
            count++;
        }
    return (float)(sum / fmax(count, 1));
}

static void build(kn_call *call, kn_cloth_record *self, kn_cloth_desc desc)
{
    kn_context *kn = call->kn;
    const kn_topology_record *topology = kn_get_topology(call, desc.topology);
    if (!topology || !kn_keep_status(call, check_desc(kn, &desc, topology->vertex_count))) return;
    *self = (kn_cloth_record){.vertex_count = topology->vertex_count,
                              .instances = desc.instances,
                              .has_max_distances = desc.max_distances != NULL,
                              .topology = desc.topology,
                              .positions = desc.positions,
                              .normals = desc.normals};

    desc.positions.count = self->vertex_count;
    kn_surface surface;
    kn_constraints constraints = {0};
    if (kn_keep_status(call, kn_read_surface(kn, topology, desc.positions, &surface)))
        call->status = kn_make_constraints(kn, &surface, desc.pins, desc.pin_count, &constraints);
    self->particle_of = surface.point_of;
    surface.point_of = NULL;
    kn_free_surface(kn, &surface);
    if (!call->status && constraints.particles) {
        limit_distances(self, desc.max_distances, &constraints);
        self->mean_edge = mean_edge(&constraints);
        upload(call, self, &constraints);
    }
    kn_free_constraints(kn, &constraints);
}

static void release(kn_context *kn, void *record)
{
    const kn_cloth_record *self = record;
    for (size_t i = 0; i < KN_CLOTH_BUFFERS; i++) kn_destroy_buffer(kn, self->buffers[i]);
    kn_free(kn, self->particle_of);
    kn_free(kn, self->staging);
}

static const kn_record_type type = {"cloth", sizeof(kn_cloth_record), release};

kn_cloth kn_create_cloth_sized(kn_context *kn, const kn_cloth_desc *given, size_t desc_size)
{
    kn_cloth_desc desc;
    kn_copy_struct(&desc, sizeof desc, given, desc_size);
    kn_call call = kn_start_call(kn, "kn_create_cloth");
    kn_cloth_record *self = kn_new_record(&call, &type);
    if (self) build(&call, self, desc);
    return (kn_cloth){kn_add_record(&call, self)};
}

kn_status kn_destroy_cloth(kn_context *kn, kn_cloth handle)
{
    return kn_destroy_record(kn_start_call(kn, "kn_destroy_cloth"), &type, handle.id);
}

kn_cloth_record *kn_get_cloth(kn_call *call, kn_cloth cloth)
{
    return kn_get_record(call, &type, cloth.id);
}
