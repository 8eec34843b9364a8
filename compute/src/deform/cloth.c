/* Makes cloths, and records their steps. */
#include "constraints.h"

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

static void upload(kn_call *call, cloth *self, const kn_constraints *constraints)
{
    const size_t count = self->count = constraints->count;
    const struct {
        const void *data;
        size_t size;
    } contents[BUFFER_COUNT] = {
        [PARTICLES] = {constraints->particles, count * sizeof *constraints->particles},
        [PARTICLE_OF] = {self->particle_of, self->positions.count * sizeof(uint32_t)},
        [SPANS] = {constraints->spans, count * sizeof *constraints->spans},
        [LINKS] = {constraints->links, constraints->link_count * sizeof *constraints->links},
        [TETHERS] = {constraints->tethers, count * 2 * sizeof *constraints->tethers},
        [VELOCITIES] = {NULL, count * 4 * sizeof(float)},
        [FACINGS] = {NULL, count * 4 * sizeof(uint16_t)},
        [COLLIDERS] = {NULL, MOST_COLLIDERS * sizeof(kn_cloth_collider)},
        [POSITIONS] = {constraints->positions, count * sizeof *constraints->positions},
        [OTHER_POSITIONS] = {NULL, count * sizeof *constraints->positions},
    };
    for (size_t i = 0; i < BUFFER_COUNT; i++)
        self->buffers[i] = kn_make_buffer(call, contents[i].data, contents[i].size, "a cloth");
}

static kn_status check_desc(kn_context *kn, kn_cloth_desc *desc, size_t count)
{
    KN_TRY(kn_check_vertex_view(kn, &desc->positions, KN_XYZ, count, "kn_create_cloth: positions"));
    if (desc->normals.buffer.id)
        KN_TRY(kn_check_vertex_view(kn, &desc->normals, KN_XYZ, count, "kn_create_cloth: normals"));
    if (desc->pin_count && !desc->pins)
        return kn_fail(kn, KN_ERROR_USAGE, "kn_create_cloth: a pin_count needs pins");
    for (size_t i = 0; i < desc->pin_count; i++)
        if (desc->pins[i] >= count)
            return kn_fail(kn, KN_ERROR_RANGE,
                           "kn_create_cloth: pin %zu is %u, but there are %zu vertices", i,
                           desc->pins[i], count);
    return KN_OK;
}

static void build(kn_call *call, cloth *self, kn_cloth_desc desc)
{
    kn_context *kn = call->kn;
    const kn_topology_record *topology = kn_get_topology(call, desc.topology);
    if (!topology || !kn_keep_status(call, check_desc(kn, &desc, topology->vertex_count))) return;
    *self =
        (cloth){.topology = desc.topology, .positions = desc.positions, .normals = desc.normals};

    kn_surface surface;
    kn_constraints constraints = {0};
    if (kn_keep_status(call, kn_read_surface(kn, topology, desc.positions, &surface)))
        call->status = kn_make_constraints(kn, &surface, desc.pins, desc.pin_count, &constraints);
    self->particle_of = surface.point_of;
    surface.point_of = NULL;
    kn_free_surface(kn, &surface);
    upload(call, self, &constraints);
    kn_free_constraints(kn, &constraints);
}

static void release(kn_context *kn, void *record)
{
    const cloth *self = record;
    for (size_t i = 0; i < BUFFER_COUNT; i++) kn_destroy_buffer(kn, self->buffers[i]);
    kn_free(kn, self->particle_of);
}

static const kn_record_type type = {"cloth", sizeof(cloth), release};

kn_cloth kn_create_cloth_sized(kn_context *kn, const kn_cloth_desc *given, size_t desc_size)
{
    kn_cloth_desc desc;
    kn_copy_struct(&desc, sizeof desc, given, desc_size);
    kn_call call = kn_start_call(kn, "kn_create_cloth");
    cloth *self = kn_new_record(&call, &type);
    if (self) build(&call, self, desc);
    return (kn_cloth){kn_add_record(&call, self)};
}

kn_status kn_destroy_cloth(kn_context *kn, kn_cloth handle)
{
    return kn_destroy_record(kn_start_call(kn, "kn_destroy_cloth"), &type, handle.id);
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
static void advance(kn_call *call, cloth *self, const char *from, const char *to)
{
    const kn_buffer latest = self->buffers[POSITIONS], other = self->buffers[OTHER_POSITIONS];
    kn_pass_buffer(call, from, latest);
    kn_pass_buffer(call, to, other);
    if (kn_launch_items(call, self->count) != KN_OK) return;
    self->buffers[POSITIONS] = other;
    self->buffers[OTHER_POSITIONS] = latest;
}

static void choose_with_args(kn_call *call, const char *kernel, const cloth *self,
                             const kn_cloth_args *args)
{
    kn_choose_kernel(call, "deform/cloth", kernel);
    kn_pass_bytes(call, "args", args, sizeof *args);
    kn_pass_buffer(call, "velocities", self->buffers[VELOCITIES]);
    kn_pass_buffer(call, "facings", self->buffers[FACINGS]);
}

static void teleport(kn_call *call, const cloth *self, const kn_cloth_step *step)
{
    kn_choose_kernel(call, "deform/cloth", "teleport");
    kn_pass_buffer(call, "particles", self->buffers[PARTICLES]);
    kn_pass_view(call, "anchors", step->anchors);
    kn_pass_buffer(call, "positions", self->buffers[POSITIONS]);
    kn_pass_buffer(call, "velocities", self->buffers[VELOCITIES]);
    kn_launch_items(call, self->count);
}

static void simulate(kn_call *call, cloth *self, const kn_cloth_step *step)
{
    const kn_buffer *buffers = self->buffers;
    const kn_cloth_args args = make_args(self, step);
    kn_keep_status(call, kn_write(call->kn, buffers[COLLIDERS], 0,
                                  step->collider_count * sizeof *step->colliders, step->colliders));

    choose_with_args(call, "begin_step", self, &args);
    kn_pass_buffer(call, "particles", buffers[PARTICLES]);
    kn_pass_view(call, "anchors", step->anchors);
    advance(call, self, "positions", "predicted");

    choose_with_args(call, "substep", self, &args);
    kn_pass_buffer(call, "spans", buffers[SPANS]);
    kn_pass_buffer(call, "links", buffers[LINKS]);
    kn_pass_buffer(call, "tethers", buffers[TETHERS]);
    kn_pass_buffer(call, "colliders", buffers[COLLIDERS]);
    for (uint32_t after = step->substeps; after-- > 0;) {
        const float left = (float)after * args.substep, next = after ? args.substep : 0;
        kn_pass_bytes(call, "left", &left, sizeof left);
        kn_pass_bytes(call, "next", &next, sizeof next);
        advance(call, self, "predicted", "moved");
    }
}

kn_status kn_step_cloth_sized(kn_context *kn, kn_cloth handle, const kn_cloth_step *given,
                              size_t step_size)
{
    kn_call call = kn_start_call(kn, "kn_step_cloth");
    kn_expect(&call, given, "the step is NULL");
    cloth *self = kn_get_record(&call, &type, handle.id);
    if (!self) return call.status;
    kn_cloth_step step;
    kn_copy_struct(&step, sizeof step, given, step_size);
    KN_TRY(check_step(kn, self, &step));
    /* Shorter than this, a velocity that comes from dividing by it is only rounding. */
    const bool moves = step.dt >= 1e-6f;
    if (!moves && !step.teleport) return KN_OK;
    if (!step.substeps) step.substeps = default_substeps(self, step.dt);
    if (step.teleport) teleport(&call, self, &step);
    if (moves) simulate(&call, self, &step);

    kn_choose_kernel(&call, "deform/cloth", "place_vertices");
    kn_pass_buffer(&call, "particle_of", self->buffers[PARTICLE_OF]);
    kn_pass_buffer(&call, "particles", self->buffers[POSITIONS]);
    kn_pass_view(&call, "positions", self->positions);
    if (kn_launch_items(&call, self->positions.count) || !self->normals.buffer.id)
        return call.status;
    return kn_rebuild_normals(kn, self->topology, self->positions, self->normals);
}
