#include "launch/plan.h"

static const size_t usual_groups[3][3] = {{256, 1, 1}, {32, 8, 1}, {8, 8, 4}};

static bool look_up(void *data, const char *name, size_t size, int64_t *value)
{
    const kn_launch_command *launch = data;
    const kn_token word = {.text = name, .size = (uint32_t)size};
    const bool is_count = kn_token_is(word, "count");
    if (!is_count && !kn_token_is(word, "group"))
        return kn_find_constant(launch->entry->build, name, size, value);
    *value = (int64_t)kn_volume(is_count ? launch->shape.size : launch->group);
    return true;
}

kn_status kn_elements_wanted(const kn_launch_command *launch, const kn_parameter *parameter,
                             size_t *elements, kn_problem *problem)
{
    *elements = kn_volume(parameter->kind == KN_ARG_LOCAL ? launch->group : launch->shape.size);
    if (!parameter->size_expression) return KN_OK;
    kn_problem cause;
    int64_t value;
    const kn_names names = {.lookup = look_up, .data = (void *)launch};
    if (kn_evaluate(parameter->size_expression, &names, &value, &cause) != KN_OK)
        return kn_set_problem(problem, KN_ERROR_RANGE, "@size of '%s': %s", parameter->name,
                              cause.text);
    if (value < 0)
        return kn_set_problem(problem, KN_ERROR_RANGE, "@size of '%s' is negative: %lld",
                              parameter->name, (long long)value);
    *elements = (size_t)value;
    return KN_OK;
}

/* Drivers refuse too much local memory with a vague code, or end the process. */
static kn_status size_local_memory(const kn_device *device, kn_launch_command *launch,
                                   kn_problem *problem)
{
    const kn_entry *entry = launch->entry;
    const uint64_t limit = device->info.local_memory;
    double total = (double)entry->fixed_local_memory;
    for (size_t i = 0; i < entry->parameter_count; i++) {
        const kn_parameter *parameter = &entry->parameters[i];
        kn_argument *argument = &launch->arguments[i];
        if (parameter->kind != KN_ARG_LOCAL) continue;
        size_t elements = argument->size, element_size = 1;
        if (argument->follows_group) {
            KN_TRY(kn_elements_wanted(launch, parameter, &elements, problem));
            element_size = KN_MAX(parameter->size, 1);
            argument->size = KN_MAX(elements, 1) * element_size;
        }
        total += (double)elements * (double)element_size;
    }
    if (total <= (double)limit) return KN_OK;
    return kn_set_problem(problem, KN_ERROR_RANGE,
                          "a group needs %.0f bytes of local memory, but the device has %llu",
                          total, (unsigned long long)limit);
}

static kn_status take_fixed_group(const kn_device *device, kn_launch_command *launch,
                                  kn_problem *problem)
{
    const kn_entry *entry = launch->entry;
    const size_t *given = launch->shape.group, *required = entry->required_group;
    const size_t *group = memcpy(launch->group, given[0] ? given : required, sizeof launch->group);
    if (required[0] && memcmp(group, required, sizeof launch->group) != 0)
        return kn_set_problem(problem, KN_ERROR_RANGE, "it requires groups of %zux%zux%zu",
                              required[0], required[1], required[2]);
    for (size_t axis = 0; axis < 3; axis++) {
        if (group[axis] > device->max_group[axis])
            return kn_set_problem(problem, KN_ERROR_RANGE,
                                  "a group of %zu in dimension %zu is more than the device's %zu",
                                  group[axis], axis, device->max_group[axis]);
        if (!required[0] && launch->shape.size[axis] % group[axis])
            return kn_set_problem(
                problem, KN_ERROR_RANGE,
                "a group of %zu does not divide the size %zu; leave the group to Knead",
                group[axis], launch->shape.size[axis]);
    }
    /* NVIDIA reports 256 for every kernel, even one that was compiled for more. */
    if (!required[0] && kn_volume(group) > entry->max_group)
        return kn_set_problem(
            problem, KN_ERROR_RANGE,
            "a group of %zu work items is more than the %zu that the device allows it; "
            "reqd_work_group_size may raise that",
            kn_volume(group), entry->max_group);
    return size_local_memory(device, launch, problem);
}

/* The side nearest to `wish` that the kernel cannot tell from an exact launch. PoCL compiles a
 * kernel again for each group size, so a CPU gets few. */
static size_t choose_side(const kn_device *device, uint32_t features, size_t size, size_t wish)
{
    const bool is_cpu = device->info.type == KN_DEVICE_CPU;
    const bool any_divisor = !is_cpu && !(features & KN_USES_GROUPS);
    size_t side = features || size >= wish ? wish : is_cpu ? 1 : size;
    while (features && side > 1 && size % side) side = any_divisor ? side - 1 : side / 2;
    return KN_MAX(side, 1);
}

static size_t power_of_two_within(size_t limit)
{
    size_t power = 1;
    while (power <= limit / 2) power *= 2;
    return power;
}

static void choose_group(const kn_device *device, kn_launch_command *launch, const size_t wish[3],
                         size_t limit)
{
    /* What a narrow dimension leaves unused goes to the next, to keep a GPU's warps full. */
    size_t spare = 1;
    for (size_t axis = 0; axis < 3; axis++) {
        const size_t most = power_of_two_within(KN_MIN(limit, device->max_group[axis]));
        const size_t wanted =
            axis < launch->shape.dimensions ? KN_MIN(wish[axis] * spare, most) : 1;
        const size_t side =
            choose_side(device, launch->entry->features, launch->shape.size[axis], wanted);
        launch->group[axis] = side;
        limit /= side;
        if (device->info.type != KN_DEVICE_CPU) spare = power_of_two_within(wanted / side);
    }
}

kn_status kn_plan(const kn_device *device, kn_launch_command *launch, const size_t *wish,
                  kn_problem *problem)
{
    if (!kn_chooses_group(launch)) return take_fixed_group(device, launch, problem);
    const kn_entry *entry = launch->entry;
    const uint32_t dimensions = launch->shape.dimensions;
    if (!wish)
        wish = entry->tuned_dimensions == dimensions ? entry->tuned_group
                                                     : usual_groups[dimensions - 1];
    for (size_t limit = KN_MAX(entry->max_group, 1);; limit = kn_volume(launch->group) / 2) {
        choose_group(device, launch, wish, limit);
        const kn_status status = size_local_memory(device, launch, problem);
        if (status == KN_OK || kn_volume(launch->group) == 1) return status;
    }
}
