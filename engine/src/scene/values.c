/* The scalars and vectors that bind themselves. */
#include "planner.h"

static const struct {
    const char *type;
    uint32_t fewest_lanes, most_lanes;
    bool whole;
} value_types[VALUE_COUNT] = {[VALUE_TIME] = {"float", 1, 1, false},
                              [VALUE_DT] = {"float", 1, 1, false},
                              [VALUE_FRAME] = {"uint", 1, 1, true},
                              [VALUE_RAY_ORIGIN] = {"float3", 3, 4, false},
                              [VALUE_RAY_DIRECTION] = {"float3", 3, 4, false},
                              [VALUE_MOUSE] = {"float4", 2, 4, false},
                              [VALUE_ELEMENTS] = {"uint", 1, 1, true},
                              [VALUE_RESOLUTION] = {"int2", 2, 4, true},
                              [VALUE_BOUNDS_MIN] = {"float3", 3, 4, false},
                              [VALUE_BOUNDS_MAX] = {"float3", 3, 4, false},
                              [VALUE_TRIANGLES] = {"uint", 1, 1, true}};

static bool refuse_name(scene_planner *planner, const kn_arg_info *arg, const char *name,
                        const char *rest)
{
    const char *meant = kn_scene_near_miss(kn_scene_value_names, rest);
    if (meant && strcmp(meant, rest) != 0)
        return kn_plan_fail(planner, arg->place, "'%s' has no value; did you mean '%.*s%s'?", name,
                            (int)(rest - name), name, meant);
    return kn_plan_fail(
        planner, arg->place,
        "'%s' has no value: add // @param VALUE after it, or run it with --set %s=VALUE", name,
        arg->name);
}

/* With no prefix, a count and a resolution are the launch's. */
static void find_constant(const scene_stage *stage, const scene_object *named, scene_wire *wire)
{
    const scene_object *object = named ? named : stage->over;
    const kn_model *model = object && object->mesh ? object->mesh->model : NULL;
    const size_t *size = stage->launch.size;
    double *lanes = wire->constant;
    if (wire->value == VALUE_TRIANGLES && model) {
        const size_t triangles = model->index_count / 3;
        lanes[0] = (double)triangles;
    }
    if (wire->value == VALUE_ELEMENTS) lanes[0] = named ? (double)named->shape.count : 1;
    for (size_t axis = 0; axis < 3; axis++) {
        if (wire->value == VALUE_ELEMENTS && !named && size[axis]) lanes[0] *= (double)size[axis];
        if (wire->value == VALUE_RESOLUTION)
            lanes[axis] = object ? object->shape.sides[axis] : (double)size[axis];
        if (wire->value == VALUE_BOUNDS_MIN) lanes[axis] = model ? model->bounds_min[axis] : -1;
        if (wire->value == VALUE_BOUNDS_MAX) lanes[axis] = model ? model->bounds_max[axis] : 1;
    }
}

bool kn_plan_value(scene_planner *planner, const scene_stage *stage, scene_wire *wire,
                   const kn_arg_info *arg, const char *name)
{
    const char *rest = name;
    const bool is_bare = kn_scene_find_name(kn_scene_value_names, name) < VALUE_TRIANGLES;
    const scene_object *named = is_bare ? NULL : kn_scene_owner(&planner->next, name, &rest);
    const scene_value value = (scene_value)kn_scene_find_name(kn_scene_value_names, rest);
    if (!is_bare && (!named || value < VALUE_ELEMENTS || value == VALUE_COUNT))
        return refuse_name(planner, arg, name, rest);
    const bool real = arg->scalar == KN_FLOAT || arg->scalar == KN_DOUBLE;
    const bool whole = arg->scalar >= KN_INT && arg->scalar <= KN_ULONG;
    if (!(real || (whole && value_types[value].whole)) ||
        arg->lanes < value_types[value].fewest_lanes || arg->lanes > value_types[value].most_lanes)
        return kn_plan_fail(planner, arg->place,
                            "'%s' binds itself as %s, not %s; change the type, or give it a @param",
                            name, value_types[value].type, arg->type);

    planner->next.reads_mouse |= value == VALUE_MOUSE;
    wire->kind = WIRE_VALUE;
    wire->value = value;
    wire->scalar = arg->scalar;
    wire->lanes = arg->lanes;
    find_constant(stage, named, wire);
    const double first = wire->constant[0];
    if (value == VALUE_RESOLUTION && wire->constant[1] == 0)
        return kn_plan_fail(planner, arg->place,
                            "'%s' needs rows and columns: use @mesh grid:N or @image", name);
    if (value == VALUE_TRIANGLES && first == 0)
        return kn_plan_fail(planner, arg->place, "'%s' needs a mesh with triangles", name);
    if ((arg->scalar == KN_INT && first > INT32_MAX) ||
        (arg->scalar == KN_UINT && first > UINT32_MAX))
        return kn_plan_fail(planner, arg->place, "a count of %.0f does not fit in %s; use ulong",
                            first, arg->type);
    return true;
}
