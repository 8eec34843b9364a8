/* Checks deformers, and turns each into a step. */
#include "stack.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { MOST_DIVISIONS = 8 /* as in shapes.cl */, MOST_ITERATIONS = 10000, MATRIX = 16 };
enum { NAME_SIZE = 96 };

typedef struct plan {
    kn_context *kn;
    kn_stack_record *stack;
    kn_deformer given;
    size_t index;
    const char *name;
    kn_step step;
} plan;

static kn_status refuse(const plan *of, const char *why)
{
    return kn_fail(of->kn, KN_ERROR_USAGE, "kn_deform: deformer %zu (%s): %s", of->index, of->name,
                   why);
}

/* It has no early exit, so that compilers check several at once. */
static bool are_finite(const float *numbers, size_t count)
{
    int finite = 1;
    for (size_t i = 0; i < count; i++) finite &= fabsf(numbers[i]) <= FLT_MAX;
    return finite != 0;
}

static kn_status refuse_number(const plan *of)
{
    return kn_fail(of->kn, KN_ERROR_RANGE, "kn_deform: deformer %zu (%s): a number is not finite",
                   of->index, of->name);
}

/* Writes "kn_deform: deformer 3 (skin): joints". snprintf would take longer than the check. */
static void name_view(const plan *of, const char *field, char what[NAME_SIZE])
{
    char digits[24] = "", *number = digits + sizeof digits - 1;
    for (size_t left = of->index; left || !*number; left /= 10) *--number = (char)('0' + left % 10);
    const char *const parts[] = {"kn_deform: deformer ", number, " (", of->name, "): ", field};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        for (const char *letter = parts[i]; *letter; letter++) *what++ = *letter;
    *what = '\0';
}

static kn_status take_view(plan *of, size_t which, kn_view view, size_t element_size, size_t count,
                           const char *field)
{
    if (!view.buffer.id)
        return kn_fail(of->kn, KN_ERROR_USAGE, "kn_deform: deformer %zu (%s): %s: it needs them",
                       of->index, of->name, field);
    char what[NAME_SIZE];
    name_view(of, field, what);
    KN_TRY(kn_check_vertex_view(of->kn, &view, element_size, count, what));
    of->step.buffers[which] = view.buffer;
    of->step.args.views[which] = kn_view_in_words(view);
    return KN_OK;
}

/* ---- Values --------------------------------------------------------------------------------- */

static kn_status start_values(plan *of, size_t each_instance, size_t total)
{
    kn_stack_record *stack = of->stack;
    /* Kernels read matrices as float4s. */
    stack->value_count = (stack->value_count + 3) / 4 * 4;
    if (total > INT32_MAX || stack->value_count + total > INT32_MAX)
        return refuse(of, "a stack takes at most 2^31 - 1 values");
    stack->changed |= stack->value_count + total > stack->value_capacity;
    KN_TRY(kn_reserve_array(of->kn, &stack->values, &stack->value_capacity,
                            stack->value_count + total, sizeof(float)));
    of->step.args.values = (uint32_t)stack->value_count;
    of->step.args.value_step = (uint32_t)each_instance;
    return KN_OK;
}

static void add_values(kn_stack_record *stack, const float *values, size_t count)
{
    void *to = stack->values + stack->value_count;
    const size_t size = count * sizeof *values;
    stack->changed = stack->changed || memcmp(to, (const void *)values, size) != 0;
    memcpy(to, values, size);
    stack->value_count += count;
}

static kn_status check_value_count(const plan *of, size_t each_instance, const char *what)
{
    const size_t instances = of->stack->desc.instances, given = of->given.value_count;
    if (!of->given.values || !given) return refuse(of, "it needs values");
    if (given % instances == 0 && given / instances == each_instance) return KN_OK;
    return kn_fail(of->kn, KN_ERROR_USAGE,
                   "kn_deform: deformer %zu (%s): value_count is %zu, but it takes %s for each of "
                   "%zu instances",
                   of->index, of->name, given, what, instances);
}

static kn_status take_floats(plan *of, size_t each_instance, const char *what)
{
    KN_TRY(check_value_count(of, each_instance, what));
    if (!are_finite(of->given.values, of->given.value_count)) return refuse_number(of);
    KN_TRY(start_values(of, each_instance, of->given.value_count));
    add_values(of->stack, of->given.values, of->given.value_count);
    return KN_OK;
}

static kn_status take_matrices(plan *of, size_t each_instance, const char *what)
{
    const bool dual = of->given.kind == KN_DEFORM_DUAL_SKIN;
    const size_t size = dual ? KN_DUAL_JOINT_FLOATS : KN_AFFINE_FLOATS;
    KN_TRY(check_value_count(of, each_instance * MATRIX, what));
    KN_TRY(start_values(of, each_instance * size, of->given.value_count / MATRIX * size));
    kn_stack_record *stack = of->stack;
    for (size_t i = 0; i < of->given.value_count; i += MATRIX) {
        if (!are_finite(of->given.values + i, MATRIX)) return refuse_number(of);
        /* Once anything has changed, a crowd's other matrices need no comparing. */
        float spare[KN_DUAL_JOINT_FLOATS];
        float *packed = stack->changed ? stack->values + stack->value_count : spare;
        (dual ? kn_pack_dual_joint : kn_pack_affine)(of->given.values + i, packed);
        if (packed == spare)
            add_values(stack, spare, size);
        else
            stack->value_count += size;
    }
    return KN_OK;
}

/* ---- Each kind ------------------------------------------------------------------------------ */

static kn_status plan_transform(plan *of)
{
    return take_matrices(of, 1, "16 floats");
}

static kn_status plan_scale(plan *of)
{
    float rows[KN_AFFINE_FLOATS] = {0};
    for (size_t x = 0; x < 3; x++) {
        if (of->given.factors[x] == 0)
            return refuse(of, "one of `factors` is 0: give 1 to leave an axis alone");
        rows[5 * x] = of->given.factors[x];
        rows[4 * x + 3] = of->given.from[x] * (1 - of->given.factors[x]);
    }
    KN_TRY(start_values(of, 0, KN_AFFINE_FLOATS));
    add_values(of->stack, rows, KN_AFFINE_FLOATS);
    return KN_OK;
}

/* Returns the length that it had. */
static float make_unit(float v[3])
{
    const float length = hypotf(hypotf(v[0], v[1]), v[2]);
    for (size_t x = 0; x < 3; x++) v[x] /= length;
    return length;
}

static kn_status plan_axis(plan *of)
{
    kn_step_args *args = &of->step.args;
    for (size_t x = 0; x < 3; x++) {
        args->axis[x] = of->given.to[x] - of->given.from[x];
        args->across[x] = of->given.direction[x];
    }
    args->length = make_unit(args->axis);
    return isnormal(args->length) ? KN_OK : refuse(of, "`from` and `to` must be two points");
}

static kn_status plan_bend(plan *of)
{
    KN_TRY(plan_axis(of));
    float *across = of->step.args.across, along = 0;
    make_unit(across);
    for (size_t x = 0; x < 3; x++) along += across[x] * of->step.args.axis[x];
    for (size_t x = 0; x < 3; x++) across[x] -= along * of->step.args.axis[x];
    return make_unit(across) > 1e-4f ? KN_OK : refuse(of, "`direction` must point off the axis");
}

static kn_status plan_lattice(plan *of)
{
    size_t points = 1;
    for (size_t x = 0; x < 3; x++) {
        const uint32_t divisions = of->step.args.sizes[x] = of->given.divisions[x];
        if (divisions < 2 || divisions > MOST_DIVISIONS)
            return refuse(of, "each of `divisions` must be 2 to 8");
        of->step.args.across[x] = of->given.to[x] - of->given.from[x];
        if (!isnormal(of->step.args.across[x]))
            return refuse(of, "`from` and `to` must differ in x, y and z");
        points *= divisions;
    }
    return take_floats(of, 3 * points, "three floats a control point");
}

static kn_status plan_smooth(plan *of)
{
    if (!of->stack->desc.topology.id) return refuse(of, "give the stack a topology");
    if (of->given.iterations > MOST_ITERATIONS) return refuse(of, "at most 10000 iterations");
    if (of->given.iterations) of->step.args.repeats = of->given.iterations;
    return KN_OK;
}

static kn_status plan_morph(plan *of)
{
    const size_t count = of->stack->count, total = of->given.targets.count;
    if (!total || total % count) return refuse(of, "`targets` must hold whole meshes");
    KN_TRY(take_view(of, KN_FIRST_VIEW, of->given.targets, KN_XYZ, total, "targets"));
    if (of->given.target_normals.buffer.id) {
        KN_TRY(take_view(of, KN_SECOND_VIEW, of->given.target_normals, KN_XYZ, total,
                         "target_normals"));
    } else {
        of->stack->carries_normals = false;
    }
    return take_floats(of, total / count, "a weight a target");
}

static kn_status plan_skin(plan *of)
{
    kn_step *step = &of->step;
    const size_t count = of->stack->count;
    const size_t joint_size = of->given.joint_size ? of->given.joint_size : 2;
    const size_t weight_size = of->given.joint_weight_size ? of->given.joint_weight_size : 4;
    if (joint_size > 2) return refuse(of, "joint_size must be 1 or 2");
    if (weight_size > 2 && weight_size != 4)
        return refuse(of, "joint_weight_size must be 1, 2 or 4");
    KN_TRY(take_view(of, KN_FIRST_VIEW, of->given.joints, 4 * joint_size, count, "joints"));
    KN_TRY(take_view(of, KN_SECOND_VIEW, of->given.joint_weights, 4 * weight_size, count,
                     "joint_weights"));
    const size_t joints = of->given.value_count / MATRIX / of->stack->desc.instances;
    step->args.sizes[0] = (uint32_t)joint_size;
    step->args.sizes[1] = (uint32_t)weight_size;
    step->args.sizes[2] = (uint32_t)joints - 1;
    return take_matrices(of, joints, "16 floats a joint");
}

static void digest(uint64_t *state, const void *words, size_t size)
{
    for (size_t i = 0; i < size; i += sizeof *state) {
        uint64_t word;
        memcpy(&word, (const char *)words + i, sizeof word);
        *state = (*state ^ word) * 0x9e3779b97f4a7c15u;
        *state ^= *state >> 29;
    }
}

/* Binds the rest pose. `position` is bound as the step runs. */
static kn_status take_argument(plan *of, const kn_arg_info *arg)
{
    const kn_stack_record *stack = of->stack;
    const bool normal = strcmp(arg->name, "rest_normal") == 0;
    const bool rest = normal || strcmp(arg->name, "rest_position") == 0;
    if (!rest && strcmp(arg->name, "position") != 0) {
        /* Reflection does not show a struct's value. */
        if (arg->kind == KN_ARG_VALUE && arg->scalar == KN_STRUCT) of->stack->changed = true;
        digest(&of->step.user_state, arg->value, sizeof arg->value);
        digest(&of->step.user_state, &arg->buffer, sizeof arg->buffer);
        digest(&of->step.user_state, &arg->image, sizeof arg->image);
        return KN_OK;
    }
    if (arg->kind != KN_ARG_BUFFER || arg->scalar != KN_FLOAT || arg->lanes != 1)
        return refuse(of, "positions and normals are packed: take them as `global float *`");
    if (!rest) return KN_OK;
    if (arg->access != KN_READ_ONLY) return refuse(of, "the rest pose must be const");
    if (stack->desc.instances > 1) return refuse(of, "the rest pose holds only one instance");
    if (normal && !stack->rest_normals.buffer.id) return refuse(of, "the stack has no normals");
    return kn_set_buffer(of->kn, of->step.user, arg->name,
                         normal ? stack->rest_normals.buffer : stack->rest_positions.buffer);
}

static kn_status plan_kernel(plan *of)
{
    kn_kernel_info kernel;
    kn_program_info program;
    of->step.user = of->given.kernel;
    KN_TRY(kn_get_kernel_info(of->kn, of->step.user, &kernel));
    KN_TRY(kn_get_program_info(of->kn, kernel.program, &program));
    of->step.user_state = program.version;
    for (size_t i = 0; i < kernel.arg_count; i++) {
        kn_arg_info arg;
        KN_TRY(kn_get_arg_info(of->kn, of->step.user, i, &arg));
        KN_TRY(take_argument(of, &arg));
    }
    return KN_OK;
}

static const struct {
    const char *name;
    kn_status (*plan)(plan *of);
    bool carries_normals;
} kinds[] = {
    [KN_DEFORM_TRANSFORM] = {"transform", plan_transform, true},
    [KN_DEFORM_SCALE] = {"scale", plan_scale, true},
    [KN_DEFORM_TWIST] = {"twist", plan_axis, false},
    [KN_DEFORM_BEND] = {"bend", plan_bend, false},
    [KN_DEFORM_TAPER] = {"taper", plan_axis, false},
    [KN_DEFORM_WAVE] = {"wave", plan_axis, false},
    [KN_DEFORM_NOISE] = {"noise", NULL, false},
    [KN_DEFORM_LATTICE] = {"lattice", plan_lattice, false},
    [KN_DEFORM_SMOOTH] = {"smooth", plan_smooth, false},
    [KN_DEFORM_MORPH] = {"morph", plan_morph, true},
    [KN_DEFORM_SKIN] = {"skin", plan_skin, true},
    [KN_DEFORM_DUAL_SKIN] = {"dual skin", plan_skin, true},
    [KN_DEFORM_KERNEL] = {"kernel", plan_kernel, false},
};

static kn_status plan_step(plan *of)
{
    const kn_deformer *given = &of->given;
    kn_stack_record *stack = of->stack;
    kn_step *step = &of->step;
    if ((size_t)given->kind >= sizeof kinds / sizeof *kinds) return refuse(of, "no such kind");
    of->name = kinds[given->kind].name;
    if (!are_finite((const float[]){given->amount, given->frequency, given->phase}, 3) ||
        !are_finite(given->from, 3) || !are_finite(given->to, 3) ||
        !are_finite(given->direction, 3) || !are_finite(given->factors, 3))
        return refuse_number(of);
    step->args.kind = given->kind;
    step->args.repeats = 1;
    step->args.amount = given->amount;
    step->args.frequency = given->frequency;
    step->args.phase = given->phase;
    memcpy(step->args.origin, given->from, sizeof given->from);
    if (given->weights.buffer.id)
        KN_TRY(
            take_view(of, KN_WEIGHTS_VIEW, given->weights, sizeof(float), stack->count, "weights"));
    if (kinds[given->kind].plan) KN_TRY(kinds[given->kind].plan(of));

    if (given->weights.buffer.id || !kinds[given->kind].carries_normals)
        stack->carries_normals = false;
    if (stack->desc.normals.buffer.id && !stack->carries_normals && !stack->desc.topology.id)
        return refuse(of, "normals must be rebuilt after it: give the stack a topology");
    return KN_OK;
}

kn_status kn_plan_steps(kn_context *kn, kn_stack_record *stack, const kn_deformer *deformers,
                        size_t count, size_t deformer_size)
{
    if (count && !deformers) return kn_fail(kn, KN_ERROR_USAGE, "kn_deform: `deformers` is NULL");
    const size_t old_value_count = stack->value_count;
    size_t step_count = 0;
    stack->value_count = 0;
    stack->carries_normals = true;
    for (size_t i = 0; i < count; i++) {
        plan of = {.kn = kn, .stack = stack, .index = i, .name = "unknown"};
        kn_copy_struct(&of.given, sizeof of.given, (const char *)deformers + i * deformer_size,
                       deformer_size);
        if (of.given.kind == KN_DEFORM_NOTHING) continue;
        KN_TRY(plan_step(&of));
        KN_TRY(kn_reserve_array(kn, &stack->steps, &stack->step_capacity, step_count + 1,
                                sizeof of.step));
        kn_step *steps = stack->steps;
        const void *old = &steps[step_count], *fresh = &of.step;
        stack->changed |= memcmp(old, fresh, sizeof of.step) != 0;
        steps[step_count++] = of.step;
    }
    stack->changed |= step_count != stack->step_count;
    stack->changed |= stack->value_count != old_value_count;
    stack->step_count = step_count;
    return KN_OK;
}
