/* Records a scene's work for one frame. A steady frame allocates nothing. */
#include "error.h"
#include "version.h"

/* What each self-binding scalar or vector holds in the pass being recorded. */
typedef struct scene_values {
    double of[VALUE_COUNT][4];
} scene_values;

static void widen(double to[4], const float from[3])
{
    for (int i = 0; i < 3; i++) to[i] = from[i];
}

static scene_values gather_values(const kn_scene *scene, const kn_scene_step *step)
{
    static const kn_input at_rest = {.width = 1, .height = 1, .mouse = {0.5f, 0.5f}};
    const scene_subject *subject = &scene->version.subject;
    const kn_scene_info *info = &scene->info;
    const kn_input *input = step->input ? step->input : &at_rest;
    const kn_camera camera =
        step->camera ? *step->camera : kn_frame_bounds(info->bounds_min, info->bounds_max);
    scene_values values = {
        {[VALUE_TIME] = {info->time},
         [VALUE_DT] = {step->dt / scene->version.substeps},
         [VALUE_FRAME] = {(double)scene->frame},
         [VALUE_ELEMENTS] = {(double)subject->count},
         [VALUE_RESOLUTION] = {subject->width, subject->height},
         [VALUE_MOUSE] = {input->mouse[0], input->mouse[1], input->left, input->right}}};
    float origin[3], direction[3];
    kn_mouse_ray(&camera, input, origin, direction);
    widen(values.of[VALUE_RAY_ORIGIN], origin);
    widen(values.of[VALUE_RAY_DIRECTION], direction);
    widen(values.of[VALUE_BOUNDS_MIN], info->bounds_min);
    widen(values.of[VALUE_BOUNDS_MAX], info->bounds_max);
    return values;
}

static void set_value(kn_context *kn, kn_kernel kernel, const scene_wire *wire, const double *value)
{
    union {
        float floats[4];
        double doubles[4];
        uint32_t ints[4];
        uint64_t longs[4];
    } lanes;
    for (uint32_t i = 0; i < wire->lanes; i++) switch (wire->scalar) {
        case KN_FLOAT: lanes.floats[i] = (float)value[i]; break;
        case KN_DOUBLE: lanes.doubles[i] = value[i]; break;
        case KN_INT:
        case KN_UINT: lanes.ints[i] = (uint32_t)(uint64_t)value[i]; break;
        default: lanes.longs[i] = (uint64_t)value[i]; break;
        }
    kn_set_vector(kn, kernel, wire->arg, wire->scalar, wire->lanes, &lanes);
}

static void take_copy(kn_context *kn, const scene_slot *slot, slot_form form)
{
    const scene_store *now = &slot->forms[FORM_NOW], *copy = &slot->forms[form];
    if (slot->is_image)
        kn_copy_image(kn, copy->image, now->image);
    else
        kn_copy(kn, copy->buffer, 0, now->buffer, 0, slot->elements * slot->stride);
}

static void run_stage(kn_context *kn, const scene_stage *stage, const scene_values *values)
{
    const scene_wire *const end = stage->wires + stage->wire_count;
    for (const scene_wire *wire = stage->wires; wire < end; wire++)
        if (wire->kind == WIRE_VALUE) set_value(kn, stage->kernel, wire, values->of[wire->value]);
    for (uint32_t repeat = 0; repeat < stage->repeats; repeat++) {
        for (const scene_wire *wire = stage->wires; wire < end; wire++)
            if (wire->form == FORM_LAST_REPEAT) take_copy(kn, wire->slot, FORM_LAST_REPEAT);
        kn_dispatch(kn, stage->kernel, &stage->launch);
    }
}

/* previous_X is a copy, not a swap, since a kernel need not write every element of X. */
static void run_pass(kn_scene *scene, bool once, const scene_values *values)
{
    const scene_version *version = &scene->version;
    for (size_t i = 0; i < version->slot_count; i++)
        if (version->slots[i].forms[FORM_LAST_PASS].used)
            take_copy(scene->kn, &version->slots[i], FORM_LAST_PASS);
    for (size_t i = 0; i < version->stage_count; i++)
        if (version->stages[i].once == once) run_stage(scene->kn, &version->stages[i], values);
}

static kn_view view_of(const scene_slot *slot)
{
    return (kn_view){slot->forms[FORM_NOW].buffer, .stride = slot->stride, .count = slot->elements};
}

/* Brings what is drawn up to date with what the kernels wrote. */
static void finish_picture(kn_scene *scene, bool positions_moved)
{
    const scene_version *version = &scene->version;
    const scene_slot *image = &version->slots[ROLE_IMAGE];
    if (positions_moved && kn_scene_normals_follow(version))
        kn_rebuild_normals(scene->kn, version->subject.topology,
                           view_of(&version->slots[ROLE_POSITION]),
                           view_of(&version->slots[ROLE_NORMAL]));
    if (!image->forms[FORM_SHOWN].used) return;
    kn_set_image(scene->kn, scene->show_pixels, "image", image->forms[FORM_SHOWN].image);
    kn_set_buffer(scene->kn, scene->show_pixels, "pixels", image->forms[FORM_NOW].buffer);
    kn_set_uint(scene->kn, scene->show_pixels, "width", version->subject.width);
    kn_dispatch(scene->kn, scene->show_pixels, &version->stages[0].launch);
}

/* The other forms are written before they are read. Returns whether there was anything to fill. */
static bool fill_fresh_stores(kn_scene *scene)
{
    bool any = false;
    for (size_t i = 0; i < scene->version.slot_count; i++)
        for (slot_form form = FORM_NOW; form <= FORM_REST; form++) {
            scene_slot *slot = &scene->version.slots[i];
            scene_store *store = &slot->forms[form];
            if (!store->used || !(store->fresh || scene->starting)) continue;
            kn_scene_fill_store(scene, slot, store);
            store->fresh = false;
            any = true;
        }
    return any;
}

static void start(kn_scene *scene, const scene_values *values)
{
    const scene_version *version = &scene->version;
    const bool moved = version->slots[ROLE_POSITION].written_once;
    run_pass(scene, true, values);
    finish_picture(scene, moved);
    for (size_t i = 0; i < version->slot_count; i++) {
        const scene_slot *slot = &version->slots[i];
        if (slot->forms[FORM_REST].used && (slot->written_once || (moved && i == ROLE_NORMAL)))
            take_copy(scene->kn, slot, FORM_REST);
    }
    scene->starting = false;
}

void kn_record_scene_sized(kn_scene *scene, const kn_scene_step *given, size_t step_size)
{
    if (!scene || !scene->version.stages) return;
    kn_scene_step step;
    kn_copy_struct(&step, sizeof step, given, step_size);

    scene_values values = gather_values(scene, &step);
    const bool filled = fill_fresh_stores(scene);
    if (scene->starting)
        start(scene, &values);
    else if (filled)
        finish_picture(scene, true);
    if (step.paused) return;

    for (uint32_t pass = 0; pass < scene->version.substeps; pass++) {
        values.of[VALUE_TIME][0] = scene->info.time + pass * values.of[VALUE_DT][0];
        run_pass(scene, false, &values);
    }
    finish_picture(scene, scene->version.slots[ROLE_POSITION].written_each_frame);
    scene->info.time += step.dt;
    scene->frame++;
}

void kn_reset_scene(kn_scene *scene)
{
    if (!scene) return;
    scene->starting = true;
    scene->info.time = 0;
    scene->frame = 0;
}
