/* Checks a cloth's step, and puts it in the form that the kernels take. */
#include "cloth.h"

#include "kit/upload.h"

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
                step->bend_compliance + step->tree_distance + step->tree_friction +
                step->self_distance;
    for (size_t i = 0; i < step->collider_count; i++) {
        const kn_cloth_collider *solid = &step->colliders[i];
        sum += sum_of(solid->from) + sum_of(solid->to) + sum_of(solid->normal) +
               sum_of(solid->velocity) + solid->radius + solid->friction;
    }
    return isfinite(sum);
}

/* What is out of range, or NULL. */
static const char *find_fault(const kn_cloth_record *self, const kn_cloth_step *step)
{
    if (!(step->dt >= 0 && step->dt <= 1)) return "dt must be 0 to 1 seconds";
    if (step->substeps > MOST_SUBSTEPS) return "there can be at most 100000 substeps";
    if (step->collider_count > MOST_COLLIDERS) return "there can be at most 64 colliders";
    if (!is_finite(step)) return "a number is not finite";
    if (step->drag < 0 || step->damping < 0 || step->stretch_compliance < 0 ||
        step->bend_compliance < 0)
        return "drag, damping and compliance cannot be negative";
    if (step->tree_distance < 0 || step->tree_friction < 0 || step->self_distance < 0)
        return "tree_distance, tree_friction and self_distance cannot be negative";
    /* Each particle would have more near it than its list holds, and finding them could take
     * minutes. */
    if (step->self_distance > 3 * self->mean_edge)
        return "self_distance can be at most 3 times the cloth's mean edge";
    if (step->grab_radius > 0 && step->grabbed >= self->vertex_count)
        return "`grabbed` names no vertex";
    return NULL;
}

/* One launch takes one of each, so the steps that give one must agree. */
static bool share(uint64_t *common, uint64_t id)
{
    if (!*common) *common = id;
    return !id || id == *common;
}

/* What is missing, or differs from the steps before; or NULL. */
static const char *find_misuse(const kn_cloth_step *step, kn_cloth_plan *plan)
{
    if (step->collider_count && !step->colliders) return "a collider_count needs colliders";
    if (step->anchor_normals.buffer.id && !step->anchors.buffer.id)
        return "anchor_normals need anchors";
    if (!share(&plan->anchors.id, step->anchors.buffer.id))
        return "every instance's anchors must be in one buffer";
    if (!share(&plan->anchor_normals.id, step->anchor_normals.buffer.id))
        return "every instance's anchor_normals must be in one buffer";
    if (!share(&plan->tree.id, step->tree.id))
        return "every instance must use the same tree: place theirs in one level, with masks";
    return NULL;
}

static kn_status check_view(kn_context *kn, const kn_cloth_record *self, kn_view view,
                            const char *what)
{
    return view.buffer.id ? kn_check_vertex_view(kn, &view, KN_XYZ, self->vertex_count, what)
                          : KN_OK;
}

static kn_status check_step(kn_context *kn, const kn_cloth_record *self, size_t instance,
                            const kn_cloth_step *step, kn_cloth_plan *plan)
{
    const char *misuse = find_misuse(step, plan), *fault = misuse ? misuse : find_fault(self, step);
    const kn_status status = misuse ? KN_ERROR_USAGE : KN_ERROR_RANGE;
    if (fault && self->instances > 1)
        return kn_fail(kn, status, "kn_step_cloth: instance %zu: %s", instance, fault);
    if (fault) return kn_fail(kn, status, "kn_step_cloth: %s", fault);
    KN_TRY(check_view(kn, self, step->anchors, "kn_step_cloth: anchors"));
    return check_view(kn, self, step->anchor_normals, "kn_step_cloth: anchor_normals");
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

static bool is_held(const kn_cloth_record *self, const kn_cloth_step *step)
{
    return step->anchors.buffer.id && (self->has_max_distances || step->anchor_normals.buffer.id);
}

static void add_to_plan(const kn_cloth_record *self, const kn_cloth_step *step, kn_cloth_plan *plan)
{
    plan->teleports |= step->teleport;
    plan->holds |= is_held(self, step);
    plan->collides_with_itself |= step->self_distance > 0;
    plan->collider_count += step->collider_count;
    if (!moves(step)) return;
    const uint32_t substeps = step->substeps ? step->substeps : default_substeps(self, step->dt);
    if (substeps > plan->substeps) plan->substeps = substeps;
}

static kn_view_words vectors_in_words(kn_view view)
{
    if (!view.stride) view.stride = KN_XYZ;
    return kn_view_in_words(view);
}

static float length_of(const float v[3])
{
    return hypotf(hypotf(v[0], v[1]), v[2]);
}

/* How far gravity, the wind and the links may take a still particle between two searches. */
static float find_drift(const kn_cloth_record *self, const kn_instance_step *args,
                        uint32_t substeps)
{
    const float count = fminf((float)substeps, KN_SEARCH_INTERVAL), h = args->substep;
    const float gained = length_of(args->gravity) * h + length_of(args->wind) * args->drag;
    return 1.5f * gained * h * count * (count + 1) / 2 + 0.5f * self->mean_edge;
}

static kn_instance_step convert(const kn_cloth_record *self, const kn_cloth_step *step,
                                uint32_t substeps)
{
    kn_instance_step args = {.anchors = vectors_in_words(step->anchors),
                             .anchor_normals = vectors_in_words(step->anchor_normals),
                             .collider_count = (uint32_t)step->collider_count,
                             .grabbed =
                                 step->grab_radius > 0 ? self->particle_of[step->grabbed] : 0,
                             .teleports = step->teleport,
                             .is_held = is_held(self, step),
                             .tree_mask = step->tree_mask,
                             .tree_friction = step->tree_friction,
                             .self_distance = step->self_distance};
    if (step->tree.id)
        args.tree_distance =
            step->tree_distance > 0 ? step->tree_distance : 0.75f * self->mean_edge;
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
    args.drift = find_drift(self, &args, substeps);
    return args;
}

/* Only the step of a program that was built with an older header is copied, into `spare`. */
static const kn_cloth_step *step_at(const kn_cloth_step *given, size_t step_size, size_t instance,
                                    kn_cloth_step *spare)
{
    const void *step = (const char *)given + instance * step_size;
    if (step_size >= sizeof *spare) return step;
    kn_copy_struct(spare, sizeof *spare, step, step_size);
    return spare;
}

kn_status kn_step_cloth_sized(kn_context *kn, kn_cloth handle, const kn_cloth_step *given,
                              size_t step_size)
{
    kn_call call = kn_start_call(kn, "kn_step_cloth");
    kn_expect(&call, given, "the step is NULL");
    kn_cloth_record *self = kn_get_cloth(&call, handle);
    if (!self) return call.status;
    kn_cloth_step spare;
    kn_cloth_plan plan = {0};
    for (size_t i = 0; i < self->instances; i++) {
        const kn_cloth_step *step = step_at(given, step_size, i, &spare);
        KN_TRY(check_step(kn, self, i, step, &plan));
        add_to_plan(self, step, &plan);
    }
    if (!plan.substeps && !plan.teleports) {
        kn_pause_cloth(&call, self);
        return call.status;
    }

    const size_t steps_size = self->instances * sizeof(kn_instance_step);
    const size_t size = steps_size + plan.collider_count * sizeof(kn_cloth_collider);
    KN_TRY(kn_reserve_array(kn, &self->staging, &self->staging_capacity, size, 1));
    for (size_t i = 0, colliders = 0; i < self->instances; i++) {
        const kn_cloth_step *step = step_at(given, step_size, i, &spare);
        kn_instance_step args = convert(self, step, plan.substeps);
        args.colliders = (uint32_t)colliders;
        memcpy(self->staging + i * sizeof args, &args, sizeof args);
        if (step->collider_count)
            memcpy(self->staging + steps_size + colliders * sizeof *step->colliders,
                   step->colliders, step->collider_count * sizeof *step->colliders);
        colliders += step->collider_count;
    }
    kn_launch_cloth(&call, self, &plan, kn_upload(&call, self->staging, size));
    return call.status;
}
