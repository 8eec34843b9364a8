/* Makes cloths, and records their steps. */
#include "cloth.h"

#include <math.h>

enum { MOST_COLLIDERS = 64, MOST_SUBSTEPS = 100000 };

enum {
    PARTICLES,
    PARTICLE_OF,
    SPANS,
    LINKS,
    TETHERS,
    VELOCITIES,
    FACINGS,
    COLLIDERS,
    POSITIONS, /* these two take turns */
    OTHER_POSITIONS,
    BUFFER_COUNT
};

typedef struct cloth {
    kn_topology topology;
    kn_view positions, normals;
    size_t count; /* of particles */
    kn_buffer buffers[BUFFER_COUNT];
    uint32_t *particle_of;
} cloth;

/* cloth_args in cloth.cl */
typedef struct kn_cloth_args {
    float gravity[4], wind[4], grab[4];
    float dt, substep, drag, damping, stretch_slack, bend_slack;
    uint32_t collider_count, grabbed;
} kn_cloth_args;

static kn_status upload(kn_context *kn, cloth *self, const kn_weave *weave)
{
    const size_t count = self->count = weave->count;
    const struct {
        const void *data;
        size_t size;
    } contents[BUFFER_COUNT] = {
        [PARTICLES] = {weave->particles, count * sizeof *weave->particles},
        [PARTICLE_OF] = {self->particle_of, self->positions.count * sizeof(uint32_t)},
        [SPANS] = {weave->spans, count * sizeof *weave->spans},
        [LINKS] = {weave->links, weave->link_count * sizeof *weave->links},
        [TETHERS] = {weave->tethers, count * 2 * sizeof *weave->tethers},
        [VELOCITIES] = {NULL, count * 4 * sizeof(float)},
        [FACINGS] = {NULL, count * 4 * sizeof(uint16_t)},
        [COLLIDERS] = {NULL, MOST_COLLIDERS * sizeof(kn_cloth_collider)},
        [POSITIONS] = {weave->positions, count * sizeof *weave->positions},
        [OTHER_POSITIONS] = {NULL, count * sizeof *weave->positions},
    };
    for (size_t i = 0; i < BUFFER_COUNT; i++)
        KN_CHECK(kn_make_deform_buffer(kn, &self->buffers[i], contents[i].data, contents[i].size,
                                       "a cloth"));
    return KN_OK;
}

static kn_status check_desc(kn_context *kn, kn_cloth_desc *desc, size_t count)
{
    KN_CHECK(
        kn_check_vertex_view(kn, &desc->positions, KN_XYZ, count, "kn_create_cloth: positions"));
    if (desc->normals.buffer.id)
        KN_CHECK(
            kn_check_vertex_view(kn, &desc->normals, KN_XYZ, count, "kn_create_cloth: normals"));
    if (desc->pin_count && !desc->pins)
        return kn_fail(kn, KN_ERROR_USAGE, "kn_create_cloth: a pin_count needs pins");
    for (size_t i = 0; i < desc->pin_count; i++)
        if (desc->pins[i] >= count)
            return kn_fail(kn, KN_ERROR_RANGE,
                           "kn_create_cloth: pin %zu is %u, but there are %zu vertices", i,
                           desc->pins[i], count);
    return KN_OK;
}

static kn_status build(kn_context *kn, void *record, const void *given, kn_buffer *handle)
{
    cloth *self = record;
    kn_cloth_desc desc = *(const kn_cloth_desc *)given;
    const kn_topology_record *topology = kn_find_topology(kn, desc.topology);
    if (!topology) return KN_ERROR_HANDLE;
    KN_CHECK(check_desc(kn, &desc, topology->vertex_count));
    *self =
        (cloth){.topology = desc.topology, .positions = desc.positions, .normals = desc.normals};

    kn_surface surface;
    kn_weave weave = {0};
    kn_status status = kn_read_surface(kn, topology, desc.positions, &surface);
    if (status == KN_OK) status = kn_make_weave(kn, &surface, desc.pins, desc.pin_count, &weave);
    self->particle_of = surface.point_of;
    surface.point_of = NULL;
    kn_free_surface(kn, &surface);
    if (status == KN_OK) status = upload(kn, self, &weave);
    kn_free_weave(kn, &weave);
    *handle = self->buffers[PARTICLES];
    return status;
}

static void release(kn_context *kn, void *record)
{
    const cloth *self = record;
    for (size_t i = 0; i < BUFFER_COUNT; i++) kn_destroy_buffer(kn, self->buffers[i]);
    kn_free(kn, self->particle_of);
}

static const kn_record_type type = {"cloth", sizeof(cloth), release, build};

kn_cloth kn_create_cloth_sized(kn_context *kn, const kn_cloth_desc *given, size_t desc_size)
{
    kn_cloth_desc desc;
    kn_take_deform_struct(&desc, sizeof desc, given, desc_size);
    return (kn_cloth){kn_create_record(kn, &type, &desc)};
}

kn_status kn_destroy_cloth(kn_context *kn, kn_cloth handle)
{
    return kn_destroy_record(kn, &type, handle.id);
}

static float sum_of(const float v[3])
{
    return v[0] + v[1] + v[2];
}

/* One number that is not finite would ruin the cloth for good. */
static bool is_finite(const kn_cloth_step *step)
{
    float sum = sum_of(step->gravity) + sum_of(step->wind) + sum_of(step->grab_point) +
                step->grab_radius + step->drag + step->damping + step->stretch_compliance +
                step->bend_compliance;
    for (size_t i = 0; i < step->collider_count; i++) {
        const kn_cloth_collider *solid = &step->colliders[i];
        sum += sum_of(solid->from) + sum_of(solid->to) + sum_of(solid->normal) +
               sum_of(solid->velocity) + solid->radius + solid->friction;
    }
    return isfinite(sum);
}

static kn_status check_step(kn_context *kn, const cloth *self, kn_cloth_step *step)
{
    if (step->collider_count && !step->colliders)
        return kn_fail(kn, KN_ERROR_USAGE, "kn_step_cloth: a collider_count needs colliders");
    const char *fault = NULL;
    if (!(step->dt >= 0 && step->dt <= 1))
        fault = "dt must be 0 to 1 seconds";
    else if (step->substeps > MOST_SUBSTEPS)
        fault = "there can be at most 100000 substeps";
    else if (step->collider_count > MOST_COLLIDERS)
        fault = "there can be at most 64 colliders";
    else if (!is_finite(step))
        fault = "a number is not finite";
    else if (step->drag < 0 || step->damping < 0 || step->stretch_compliance < 0 ||
             step->bend_compliance < 0)
        fault = "drag, damping and compliance cannot be negative";
    else if (step->grab_radius > 0 && step->grabbed >= self->positions.count)
        fault = "`grabbed` names no vertex";
    if (fault) return kn_fail(kn, KN_ERROR_RANGE, "kn_step_cloth: %s", fault);
    if (!step->anchors.buffer.id) return KN_OK;
    return kn_check_vertex_view(kn, &step->anchors, KN_XYZ, self->positions.count,
                                "kn_step_cloth: anchors");
}

/* A pull moves about one link a substep, so finer cloth needs more of them to be as stiff. */
static uint32_t default_substeps(const cloth *self, float dt)
{
    const double a_second = 60 * fmin(fmax(sqrt((double)self->count), 32), 1024);
    return (uint32_t)fmax(round(a_second * dt), 1);
}

static kn_cloth_args make_args(const cloth *self, const kn_cloth_step *step)
{
    const float h = step->dt / (float)step->substeps;
    const float mass = 1 / (float)self->count;
    kn_cloth_args args = {.dt = step->dt,
                          .substep = h,
                          .drag = -expm1f(-step->drag * h),
                          .damping = -expm1f(-step->damping * h),
                          .stretch_slack = step->stretch_compliance * mass / h / h,
                          .bend_slack = step->bend_compliance * mass / h / h,
                          .collider_count = (uint32_t)step->collider_count,
                          .grabbed = step->grab_radius > 0 ? self->particle_of[step->grabbed] : 0};
    for (size_t x = 0; x < 3; x++) {
        args.gravity[x] = step->gravity[x];
        args.wind[x] = step->wind[x];
        args.grab[x] = step->grab_point[x];
    }
    args.grab[3] = step->grab_radius;
    return args;
}

/* Runs a kernel from the latest positions into the other buffer, which then holds the latest. */
static kn_status advance(kn_call *call, cloth *self, const char *from, const char *to)
{
    const kn_buffer latest = self->buffers[POSITIONS], other = self->buffers[OTHER_POSITIONS];
    kn_call_with_buffer(call, from, latest);
    kn_call_with_buffer(call, to, other);
    KN_CHECK(kn_call_over(call, self->count));
    self->buffers[POSITIONS] = other;
    self->buffers[OTHER_POSITIONS] = latest;
    return KN_OK;
}

static kn_call call_cloth(kn_context *kn, kn_deform_kernel kernel, const cloth *self,
                          const kn_cloth_args *args)
{
    kn_call call = kn_call_deform_kernel(kn, kernel);
    kn_call_with_bytes(&call, "args", args, sizeof *args);
    kn_call_with_buffer(&call, "velocities", self->buffers[VELOCITIES]);
    kn_call_with_buffer(&call, "facings", self->buffers[FACINGS]);
    return call;
}

static void call_with_anchors(kn_call *call, const cloth *self, const kn_cloth_step *step)
{
    const kn_view none = {.buffer = self->buffers[PARTICLES]};
    kn_call_with_buffer(call, "particles", self->buffers[PARTICLES]);
    KN_CALL_WITH_VIEW(call, "anchors", step->anchors.buffer.id ? step->anchors : none);
}

static kn_status teleport(kn_context *kn, const cloth *self, const kn_cloth_step *step)
{
    kn_call call = kn_call_deform_kernel(kn, KN_RUN_TELEPORT);
    call_with_anchors(&call, self, step);
    kn_call_with_buffer(&call, "positions", self->buffers[POSITIONS]);
    kn_call_with_buffer(&call, "velocities", self->buffers[VELOCITIES]);
    return kn_call_over(&call, self->count);
}

static kn_status simulate(kn_context *kn, cloth *self, const kn_cloth_step *step)
{
    const kn_buffer *buffers = self->buffers;
    const kn_cloth_args args = make_args(self, step);
    if (step->collider_count)
        KN_CHECK(kn_write(kn, buffers[COLLIDERS], 0, step->collider_count * sizeof *step->colliders,
                          step->colliders));

    kn_call call = call_cloth(kn, KN_RUN_BEGIN_CLOTH, self, &args);
    call_with_anchors(&call, self, step);
    KN_CHECK(advance(&call, self, "positions", "predicted"));

    call = call_cloth(kn, KN_RUN_SUBSTEP, self, &args);
    kn_call_with_buffer(&call, "spans", buffers[SPANS]);
    kn_call_with_buffer(&call, "links", buffers[LINKS]);
    kn_call_with_buffer(&call, "tethers", buffers[TETHERS]);
    kn_call_with_buffer(&call, "colliders", buffers[COLLIDERS]);
    for (uint32_t after = step->substeps; after-- > 0;) {
        const float left = (float)after * args.substep, next = after ? args.substep : 0;
        kn_call_with_bytes(&call, "left", &left, sizeof left);
        kn_call_with_bytes(&call, "next", &next, sizeof next);
        KN_CHECK(advance(&call, self, "predicted", "moved"));
    }
    return KN_OK;
}

kn_status kn_step_cloth_sized(kn_context *kn, kn_cloth handle, const kn_cloth_step *given,
                              size_t step_size)
{
    if (!kn || !given) return kn_fail(kn, KN_ERROR_USAGE, "kn_step_cloth: the step is NULL");
    cloth *self = kn_find_record(kn, &type, handle.id);
    if (!self) return KN_ERROR_HANDLE;
    kn_cloth_step step;
    kn_take_deform_struct(&step, sizeof step, given, step_size);
    KN_CHECK(check_step(kn, self, &step));
    /* Shorter than this, a velocity that comes from dividing by it is only rounding. */
    const bool moves = step.dt >= 1e-6f;
    if (!moves && !step.teleport) return KN_OK;
    if (!step.substeps) step.substeps = default_substeps(self, step.dt);
    if (step.teleport) KN_CHECK(teleport(kn, self, &step));
    if (moves) KN_CHECK(simulate(kn, self, &step));

    kn_call call = kn_call_deform_kernel(kn, KN_RUN_PLACE_CLOTH);
    kn_call_with_buffer(&call, "particle_of", self->buffers[PARTICLE_OF]);
    kn_call_with_buffer(&call, "particles", self->buffers[POSITIONS]);
    KN_CALL_WITH_VIEW(&call, "positions", self->positions);
    KN_CHECK(kn_call_over(&call, self->positions.count));
    if (!self->normals.buffer.id) return KN_OK;
    return kn_rebuild_normals(kn, self->topology, self->positions, self->normals);
}
