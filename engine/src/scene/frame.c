/* Records a scene's work for one frame. A steady frame allocates nothing. */
#include "version.h"

#include "src/kit/call.h"

#include <math.h>

/* What each self-binding scalar or vector that changes holds in the pass being recorded. */
typedef struct scene_values {
    double of[VALUE_ELEMENTS][4];
} scene_values;

static void widen(double to[4], const float from[3])
{
    for (int i = 0; i < 3; i++) to[i] = from[i];
}

static scene_values gather_values(const kn_scene *scene, const kn_scene_step *step)
{
    const kn_input *input = step->input;
    scene_values values = {
        {[VALUE_TIME] = {scene->info.time},
         [VALUE_DT] = {step->dt / scene->version.substeps},
         [VALUE_FRAME] = {(double)scene->frame},
         [VALUE_MOUSE] = {input->mouse[0], input->mouse[1], input->left, input->right}}};
    float origin[3], direction[3], ratios[2];
    kn_fit_image(input, kn_scene_image_aspect(scene), ratios);
    for (size_t i = 0; i < 2; i++)
        if (ratios[i] > 1)
            values.of[VALUE_MOUSE][i] = fmin(fmax((input->mouse[i] - 0.5) * ratios[i] + 0.5, 0), 1);
    kn_mouse_ray(step->camera, input, origin, direction);
    widen(values.of[VALUE_RAY_ORIGIN], origin);
    widen(values.of[VALUE_RAY_DIRECTION], direction);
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
    kn_scene_copy_store(kn, slot, slot->forms[form], slot->forms[FORM_NOW]);
}

static void prepare_wire(kn_scene *scene, const scene_stage *stage, const scene_wire *wire,
                         const scene_values *values)
{
    if (wire->kind == WIRE_VALUE)
        set_value(scene->kn, stage->kernel, wire,
                  wire->value < VALUE_ELEMENTS ? values->of[wire->value] : wire->constant);
    if (wire->kind == WIRE_SLOT) kn_scene_prepare_slot(scene, wire->slot);
    if (wire->kind != WIRE_TREE) return;
    kn_scene_prepare_tree(scene, wire->object);
    kn_set_tree(scene->kn, stage->kernel, wire->arg, wire->object->tree);
}

static bool gives_birth(const scene_wire *wire)
{
    return wire->writes && wire->slot->role == ROLE_COUNTER;
}

/* A kernel that gives birth to its own kind runs over those that there were before it. */
static kn_address limit_of(kn_scene *scene, const scene_stage *stage)
{
    if (!stage->over_vertices && !is_living(stage->over)) return (kn_address){0};
    const scene_slot *position = &stage->over->slots[ROLE_POSITION];
    kn_scene_prepare_slot(scene, position);
    kn_address limit = kn_scene_limit(position);
    EACH (const scene_wire, wire, stage->wires, stage->wire_count)
        if (gives_birth(wire) && wire->slot->owner == stage->over)
            limit.offset = offsetof(point_counts, earlier);
    return limit;
}

static void run_stage(kn_scene *scene, const scene_stage *stage, const scene_values *values)
{
    EACH (const scene_algorithm, algorithm, stage->algorithms, stage->algorithm_count)
        kn_scene_run_algorithm(scene, algorithm);
    for (uint32_t repeat = 0; repeat < stage->repeats; repeat++) {
        EACH (const scene_wire, wire, stage->wires, stage->wire_count) {
            if (repeat == 0 || wire->kind != WIRE_VALUE) prepare_wire(scene, stage, wire, values);
            if (wire->form == FORM_LAST_REPEAT) take_copy(scene->kn, wire->slot, FORM_LAST_REPEAT);
            if (gives_birth(wire))
                kn_copy(scene->kn, buffer_of(wire->slot), offsetof(point_counts, earlier),
                        buffer_of(wire->slot), 0, sizeof(uint32_t));
        }
        const kn_address limit = limit_of(scene, stage);
        kn_launch launch = stage->launch;
        launch.limit = limit;
        kn_dispatch(scene->kn, stage->kernel, &launch);
        EACH (const scene_wire, wire, stage->wires, stage->wire_count) {
            if (wire->writes) kn_scene_note_write(wire->slot);
            if (gives_birth(wire)) kn_scene_copy_newborn(scene, wire->slot->owner);
        }
    }
}

/* Runs the stages whose timing has a bit in `timings`. Those that run once a frame get `of_frame`.
 * previous_X is a copy, not a swap, since a kernel need not write every element of X. */
static void run_pass(kn_scene *scene, unsigned timings, const scene_values *of_pass,
                     const scene_values *of_frame)
{
    const scene_version *version = &scene->version;
    EACH (const scene_slot, slot, version->slots, version->slot_count)
        if (slot->forms[FORM_LAST_PASS].used) take_copy(scene->kn, slot, FORM_LAST_PASS);
    EACH (scene_object, object, version->objects, version->object_count)
        if (object->plays) kn_scene_play_clip(scene->kn, object, of_pass->of[VALUE_TIME][0]);
    EACH (const scene_stage, stage, version->stages, version->stage_count)
        if (timings >> stage->timing & 1)
            run_stage(scene, stage, stage->timing >= IN_FIRST_PASS ? of_frame : of_pass);
    EACH (scene_object, object, version->objects, version->object_count)
        if (object->has_deaths) kn_scene_remove_dead(scene, object);
}

static void show_pixels(kn_context *kn, const scene_slot *image)
{
    kn_call call = kn_start_call(kn, "a scene's image");
    kn_choose_kernel(&call, "scene/images", "show_pixels");
    if (call.status) return;
    kn_set_image(kn, call.kernel, "image", image->forms[FORM_SHOWN].image);
    kn_pass_buffer(&call, "pixels", buffer_of(image));
    kn_dispatch(kn, call.kernel, &(kn_launch){.size = {image->width, image->height}});
}

typedef enum moved_by { START_KERNELS, FRAME_KERNELS, ANYTHING } moved_by;

/* Brings what is drawn up to date with what the kernels wrote. */
static void finish_picture(kn_scene *scene, moved_by cause)
{
    EACH (const scene_object, object, scene->version.objects, scene->version.object_count) {
        const scene_slot *position = &object->slots[ROLE_POSITION],
                         *image = &object->slots[ROLE_IMAGE];
        const bool moved =
            cause == ANYTHING ||
            (cause == START_KERNELS ? position->written_once : position->written_each_frame);
        if (moved && kn_scene_normals_follow(object))
            kn_rebuild_normals(scene->kn, object->mesh->topology, view_of(position),
                               view_of(&object->slots[ROLE_NORMAL]));
        kn_scene_prepare_slot(scene, position);
        if (image->forms[FORM_SHOWN].used) show_pixels(scene->kn, image);
    }
}

/* The other forms are written before they are read. Returns whether there was anything to fill. */
static bool fill_fresh_stores(kn_scene *scene)
{
    bool any = false;
    EACH (scene_slot, slot, scene->version.slots, scene->version.slot_count)
        for (slot_form form = FORM_NOW; form <= FORM_REST; form++) {
            scene_store *store = &slot->forms[form];
            if (!store->used || !(store->fresh || scene->starting)) continue;
            kn_scene_fill_store(scene->kn, slot, store);
            kn_scene_note_write(slot);
            store->fresh = false;
            any = true;
        }
    return any;
}

static void start(kn_scene *scene, const scene_values *values)
{
    const scene_version *version = &scene->version;
    EACH (scene_object, object, version->objects, version->object_count) object->measurements = 0;
    run_pass(scene, 1U << AT_START, values, values);
    finish_picture(scene, START_KERNELS);
    EACH (const scene_slot, slot, version->slots, version->slot_count) {
        const bool follows =
            slot->role == ROLE_NORMAL && slot->owner->slots[ROLE_POSITION].written_once;
        if (slot->forms[FORM_REST].used && (slot->written_once || follows))
            take_copy(scene->kn, slot, FORM_REST);
    }
    scene->starting = false;
}

void kn_record_scene_sized(kn_scene *scene, const kn_scene_step *given, size_t step_size)
{
    if (!scene || !scene->version.stages) return;
    const scene_version *version = &scene->version;
    kn_scene_step step;
    kn_copy_struct(&step, sizeof step, given, step_size);
    static const kn_input at_rest = {.width = 1, .height = 1, .mouse = {0.5f, 0.5f}};
    if (!step.input) step.input = &at_rest;
    if (!step.camera) step.camera = &scene->camera;
    step = kn_scene_follow_snapshot(scene, step);

    scene_values of_pass = gather_values(scene, &step), of_frame = of_pass;
    of_frame.of[VALUE_DT][0] = step.dt;
    EACH (scene_object, object, version->objects, version->object_count)
        kn_scene_follow_surface(scene, object);
    const bool filled = fill_fresh_stores(scene);
    if (scene->starting)
        start(scene, &of_pass);
    else if (filled)
        finish_picture(scene, ANYTHING);
    if (step.paused) {
        EACH (const scene_object, object, version->objects, version->object_count)
            kn_scene_prepare_slot(scene, &object->slots[ROLE_POSITION]);
        return;
    }

    for (uint32_t pass = 0; pass < version->substeps; pass++) {
        of_pass.of[VALUE_TIME][0] = scene->info.time + pass * of_pass.of[VALUE_DT][0];
        run_pass(scene,
                 1U << EACH_PASS | (unsigned)(pass == 0) << IN_FIRST_PASS |
                     (unsigned)(pass + 1 == version->substeps) << IN_LAST_PASS,
                 &of_pass, &of_frame);
    }
    finish_picture(scene, FRAME_KERNELS);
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
