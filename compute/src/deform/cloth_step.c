/* Checks a cloth's step, and puts it in the form that the kernels take. */
#include "cloth.h"

#include <math.h>
#include <string.h>

enum { MOST_COLLIDERS = 64, MOST_SUBSTEPS = 100000 };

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

static kn_status check_step(kn_context *kn, const kn_cloth_record *self, kn_cloth_step *step)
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
    else if (step->grab_radius > 0 && step->grabbed >= self->vertex_count)
        fault = "`grabbed` names no vertex";
    if (fault) return kn_fail(kn, KN_ERROR_RANGE, "kn_step_cloth: %s", fault);
    if (!step->anchors.buffer.id) return KN_OK;
    return kn_check_vertex_view(kn, &step->anchors, KN_XYZ, self->vertex_count,
                                "kn_step_cloth: anchors");
}

/* In less time than this, a velocity that comes from dividing by it is only rounding. */
static bool moves(const kn_cloth_step *step)
{
    return step->dt >= 1e-6f;
}

/* A pull moves about one link a substep, so finer cloth needs more of them to be as stiff. */
static uint32_t default_substeps(const kn_cloth_record *self, float dt)
{
    const double a_second = 60 * fmin(fmax(sqrt((double)self->count), 32), 1024);
    return (uint32_t)fmax(round(a_second * dt), 1);
}

static kn_instance_step convert(const kn_cloth_record *self, const kn_cloth_step *step,
                                uint32_t substeps)
{
    kn_instance_step args = {.anchors = kn_view_in_words(step->anchors),
                             .collider_count = (uint32_t)step->collider_count,
                             .grabbed =
                                 step->grab_radius > 0 ? self->particle_of[step->grabbed] : 0,
                             .teleports = step->teleport};
    memcpy(args.gravity, step->gravity, sizeof step->gravity);
    memcpy(args.wind, step->wind, sizeof step->wind);
    memcpy(args.grab, step->grab_point, sizeof step->grab_point);
    args.grab[3] = step->grab_radius;
    if (!moves(step)) return args;
    const float h = step->dt / (float)substeps, mass = 1 / (float)self->count;
    args.dt = step->dt;
    args.substep = h;
    args.drag = -expm1f(-step->drag * h);
    args.damping = -expm1f(-step->damping * h);
    args.stretch_slack = step->stretch_compliance * mass / h / h;
    args.bend_slack = step->bend_compliance * mass / h / h;
    return args;
}

kn_status kn_step_cloth_sized(kn_context *kn, kn_cloth handle, const kn_cloth_step *given,
                              size_t step_size)
{
    kn_call call = kn_start_call(kn, "kn_step_cloth");
    kn_expect(&call, given, "the step is NULL");
    kn_cloth_record *self = kn_get_cloth(&call, handle);
    if (!self) return call.status;
    kn_cloth_step step;
    kn_copy_struct(&step, sizeof step, given, step_size);
    KN_TRY(check_step(kn, self, &step));
    kn_cloth_plan plan = {0, step.teleport, step.anchors.buffer, step.collider_count};
    if (moves(&step))
        plan.substeps = step.substeps ? step.substeps : default_substeps(self, step.dt);
    if (!plan.substeps && !plan.teleports) return KN_OK;

    const kn_instance_step args = convert(self, &step, plan.substeps);
    const size_t collider_size = step.collider_count * sizeof *step.colliders;
    KN_TRY(kn_reserve_array(kn, &self->staging, &self->staging_capacity,
                            sizeof args + collider_size, 1));
    memcpy(self->staging, &args, sizeof args);
    if (collider_size) memcpy(self->staging + sizeof args, step.colliders, collider_size);
    kn_launch_cloth(&call, self, &plan);
    return call.status;
}
