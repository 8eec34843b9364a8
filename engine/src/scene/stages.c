/* Which kernels run, when, and over what. */
#include "planner.h"

enum { MOST_REPEATS = 4096 };

static bool check_chosen_kernel(scene_planner *planner, const char *chosen)
{
    char present[256] = "";
    const char *name = NULL;
    for (size_t i = 0; (name = kn_kernel_name(planner->kn, planner->program, i)); i++) {
        if (strcmp(name, chosen) == 0) return true;
        kn_append_name(present, sizeof present, name);
    }
    return kn_plan_fail(planner, NOWHERE, "%s has no kernel '%s' (it has: %s)",
                        planner->scene->desc.path, chosen, present);
}

static bool add_stage(scene_planner *planner, const char *name)
{
    scene_stage *stage = &planner->next.stages[planner->next.stage_count++];
    kn_kernel_info kernel = {0};
    stage->kernel = kn_create_kernel(planner->kn, planner->program, name);
    if (!stage->kernel.id || kn_get_kernel_info(planner->kn, stage->kernel, &kernel) != KN_OK ||
        !(stage->wires = kn_allocate(planner->kn, kernel.arg_count + 1, sizeof *stage->wires)))
        return kn_plan_failed_call(planner, NOWHERE);
    stage->wire_count = kernel.arg_count;
    for (size_t i = 0; i < stage->wire_count; i++) {
        kn_arg_info arg = {0};
        if (kn_get_arg_info(planner->kn, stage->kernel, i, &arg) != KN_OK)
            return kn_plan_failed_call(planner, kernel.place);
        if (!kn_plan_copy_name(planner, arg.place, stage->wires[i].arg, arg.name)) return false;
    }
    return kn_plan_copy_name(planner, kernel.place, stage->name, name);
}

bool kn_plan_stages(scene_planner *planner)
{
    const kn_scene_desc *desc = &planner->scene->desc;
    kn_program_info program = {0};
    kn_get_program_info(planner->kn, planner->program, &program);
    if (program.kernel_count == 0)
        return kn_plan_fail(planner, (kn_place){desc->path, 1, 1}, "the scene has no kernel");
    for (const char *const *chosen = desc->kernels; *chosen; chosen++)
        if (!check_chosen_kernel(planner, *chosen)) return false;

    planner->next.stages = kn_allocate(planner->kn, program.kernel_count, sizeof(scene_stage));
    if (!planner->next.stages) return kn_plan_failed_call(planner, NOWHERE);
    for (size_t i = 0; i < program.kernel_count; i++) {
        const char *name = kn_kernel_name(planner->kn, planner->program, i);
        const bool chosen =
            !*desc->kernels || desc->kernels[kn_scene_find_name(desc->kernels, name)];
        if (chosen && !add_stage(planner, name)) return false;
    }
    return true;
}

static void launch_over(scene_stage *stage, scene_object *object)
{
    const object_shape *shape = &object->shape;
    const uint32_t *sides = shape->sides;
    stage->over = object;
    stage->launch = shape->kind == OBJECT_MESH || !sides[1]
                        ? (kn_launch){.dimensions = 1, .size = {shape->count}}
                        : (kn_launch){sides[2] ? 3 : 2, .size = {sides[0], sides[1], sides[2]}};
}

static bool read_over(scene_planner *planner, scene_stage *stage, const kn_note *note)
{
    note_reader reader = {planner, note, note->text,
                          "an object, a mesh and 'triangles', a surface and 'vertices', or a size "
                          "such as 100 or 64x64"};
    uint64_t sides[3];
    size_t count = 0;
    if (*note->text >= '0' && *note->text <= '9') {
        if (!kn_note_sides(&reader, sides, &count) || !kn_note_end(&reader)) return false;
        stage->over = NULL;
        stage->launch = (kn_launch){sides[2]   ? 3
                                    : sides[1] ? 2
                                               : 1,
                                    .size = {(size_t)sides[0], (size_t)sides[1], (size_t)sides[2]}};
        return true;
    }
    scene_object *object = kn_note_object(&reader);
    if (!object) return false;
    const bool triangles = object->mesh && has_triangles(object) && !strcmp(reader.at, "triangles");
    const bool vertices = object->shape.kind == OBJECT_SURFACE && !strcmp(reader.at, "vertices");
    if (!*note->text || (*reader.at && !triangles && !vertices)) return kn_note_misused(&reader);
    launch_over(stage, object);
    stage->over_vertices = vertices;
    if (triangles) stage->launch.size[0] = object->mesh->model->index_count / 3;
    if (vertices) stage->launch = (kn_launch){.dimensions = 1, .size = {object->room}};
    return true;
}

static bool read_per_frame(scene_planner *planner, scene_stage *stage, const kn_note *note)
{
    if (!kn_note_end(&(note_reader){planner, note, note->text, "nothing"})) return false;
    if (stage->timing == AT_START) return true;
    stage->timing = IN_FIRST_PASS;
    for (const scene_stage *before = planner->next.stages; before < stage; before++)
        if (before->timing == EACH_PASS) stage->timing = IN_LAST_PASS;
    return true;
}

static bool check_placed(scene_planner *planner, const kn_note *note)
{
    static const char *const tags[] = {"once", "repeat", "2d",     "over", "per_frame",
                                       "sort", "scan",   "reduce", NULL};
    const size_t which = kn_scene_find_name(tags, note->tag);
    if (*note->kernel || !tags[which]) return true;
    kn_plan_fail(planner, note->place, "@%s must stand directly above a kernel", note->tag);
    return which >= kn_scene_find_name(tags, "over") && kn_plan_excuse(planner, false);
}

static bool launch_in_2d(scene_planner *planner, scene_stage *stage, kn_place place)
{
    const scene_object *object = stage->over;
    if (stage->launch.dimensions > 1) return true;
    if (!object || !object->shape.sides[1] || stage->launch.size[0] != object->shape.count)
        return kn_plan_fail(
            planner, !object || object->place.file ? place : NOWHERE,
            "launching '%s' in 2D needs rows and columns: use @mesh grid:N or @image", stage->name);
    stage->launch = (kn_launch){2, .size = {object->shape.sides[0], object->shape.sides[1]}};
    return true;
}

bool kn_plan_launch(scene_planner *planner, scene_stage *stage)
{
    scene_object *usual = kn_scene_usual_object(&planner->next);
    kn_place two_d = NOWHERE;
    uint64_t repeats = 1;
    if (usual) launch_over(stage, usual);
    EACH (const kn_note, note, planner->notes, planner->note_count) {
        if (stage == planner->next.stages && !check_placed(planner, note)) return false;
        if (strcmp(note->kernel, stage->name) != 0) continue;
        if (has_tag(note, "once")) stage->timing = AT_START;
        if (has_tag(note, "2d")) two_d = note->place;
        if ((has_tag(note, "repeat") &&
             !kn_plan_note_number(planner, note, MOST_REPEATS, &repeats)) ||
            (has_tag(note, "over") && !kn_plan_excuse(planner, read_over(planner, stage, note))) ||
            (has_tag(note, "per_frame") &&
             !kn_plan_excuse(planner, read_per_frame(planner, stage, note))))
            return false;
    }
    stage->repeats = (uint32_t)repeats;
    if (!stage->launch.dimensions) {
        kn_kernel_info kernel = {0};
        kn_get_kernel_info(planner->kn, stage->kernel, &kernel);
        return kn_plan_fail(
            planner, kernel.place,
            "the scene has several objects, so '%s' needs a line such as // @over %s", stage->name,
            planner->next.objects->name);
    }
    return !(two_d.file || planner->scene->desc.launch_2d) || launch_in_2d(planner, stage, two_d);
}
