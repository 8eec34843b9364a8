/* A scene's life: loading, swapping in edits, and its end. */
#include <stdio.h>
#include <string.h>

#include "error.h"
#include "version.h"

/* ---- Putting a planned version in place ----------------------------------------------------- */

static scene_stage *find_stage(const scene_version *version, const char *name)
{
    for (size_t i = 0; i < version->stage_count; i++)
        if (strcmp(version->stages[i].name, name) == 0) return &version->stages[i];
    return NULL;
}

static const scene_wire *find_wire(const scene_stage *stage, const char *arg)
{
    for (size_t i = 0; stage && i < stage->wire_count; i++)
        if (strcmp(stage->wires[i].arg, arg) == 0) return &stage->wires[i];
    return NULL;
}

static void connect_wire(kn_context *kn, const scene_stage *stage, size_t index,
                         const scene_wire *old)
{
    const scene_wire *wire = &stage->wires[index];
    kn_arg_info arg = {0};
    kn_get_arg_info(kn, stage->kernel, index, &arg);
    switch (wire->kind) {
    case WIRE_PARAM:
        /* The scene set it before this edit, and that would outrank the default for good. */
        if (old && old->kind != WIRE_PARAM && arg.origin == KN_FROM_CODE)
            kn_adjust(kn, stage->kernel, wire->arg, NULL);
        break;
    case WIRE_TEXT:
        if (arg.origin != KN_FROM_SLIDER || !old || strcmp(old->text, wire->text) != 0)
            kn_set_text(kn, stage->kernel, wire->arg, wire->text);
        break;
    case WIRE_LOCAL: kn_set_local(kn, stage->kernel, wire->arg, KN_LOCAL_AUTO); break;
    case WIRE_SLOT:
        if (wire->slot->is_image)
            kn_set_image(kn, stage->kernel, wire->arg, wire->slot->forms[wire->form].image);
        else
            kn_set_buffer(kn, stage->kernel, wire->arg, wire->slot->forms[wire->form].buffer);
        break;
    case WIRE_VALUE: break;
    }
}

/* A kernel that was there before keeps its handle, which holds its sliders and timings. */
static void connect_stage(kn_scene *scene, scene_stage *stage)
{
    scene_stage *old = find_stage(&scene->version, stage->name);
    if (old) {
        stage->kernel = old->kernel;
        old->kernel = (kn_kernel){0};
    }
    if (!stage->kernel.id) stage->kernel = kn_create_kernel(scene->kn, scene->program, stage->name);
    for (size_t i = 0; i < stage->wire_count; i++)
        connect_wire(scene->kn, stage, i, find_wire(old, stage->wires[i].arg));
}

static kn_attribute attribute_of(kn_scene *scene, slot_role role, uint32_t lanes)
{
    const scene_slot *slot = &scene->version.slots[role];
    if (!slot->forms[FORM_NOW].used) return (kn_attribute){0};
    return (kn_attribute){kn_gl_buffer(scene->kn, slot->forms[FORM_NOW].buffer), lanes,
                          .stride = slot->stride};
}

static void describe(kn_scene *scene)
{
    const scene_version *version = &scene->version;
    const kn_model *model = version->subject.model;
    const size_t index_count = model && version->draw == DRAW_AS_IT_IS ? model->index_count : 0;
    kn_scene_info *info = &scene->info;
    *info = (kn_scene_info){.error = "",
                            .elements = version->subject.count,
                            .triangles = index_count / 3,
                            .reads_mouse = version->reads_mouse,
                            .time = info->time,
                            .model = model};
    for (int i = 0; i < 3; i++) {
        info->bounds_min[i] = model ? model->bounds_min[i] : -1;
        info->bounds_max[i] = model ? model->bounds_max[i] : 1;
    }
    if (version->subject.kind == SUBJECT_IMAGE) {
        const scene_slot *slot = &version->slots[ROLE_IMAGE];
        info->gl_texture =
            kn_gl_texture(scene->kn, slot->forms[slot->is_image ? FORM_NOW : FORM_SHOWN].image);
        return;
    }
    scene->geometry = (kn_geometry){.vertex_count = version->subject.count,
                                    .position = attribute_of(scene, ROLE_POSITION, 3),
                                    .normal = attribute_of(scene, ROLE_NORMAL, 3),
                                    .uv = attribute_of(scene, ROLE_UV, 2),
                                    .color = attribute_of(scene, ROLE_COLOR, 3),
                                    .gl_indices = attribute_of(scene, ROLE_INDEX, 1).gl_buffer,
                                    .index_count = index_count,
                                    .materials = version->subject.materials};
    info->geometry = &scene->geometry;
}

static void install(kn_scene *scene, scene_planner *planner)
{
    for (size_t i = 0; i < planner->next.stage_count; i++)
        connect_stage(scene, &planner->next.stages[i]);
    kn_scene_release(scene, &scene->version, &planner->next);
    scene->version = planner->next;
    if (planner->restarts) kn_reset_scene(scene);
    describe(scene);
}

static bool plan(scene_planner *planner)
{
    const bool planned = kn_plan_read_notes(planner) && kn_plan_stages(planner) &&
                         kn_plan_subject(planner) && kn_plan_wires(planner) &&
                         kn_plan_check_commands(planner) && kn_plan_storage(planner);
    kn_free(planner->kn, planner->notes);
    kn_free(planner->kn, planner->assignments);
    return planned;
}

static bool check_built(scene_planner *planner)
{
    kn_program_info program = {0};
    kn_get_program_info(planner->kn, planner->program, &program);
    if (program.version > 0) return true;
    for (size_t i = 0; i < program.diagnostic_count; i++) {
        kn_diagnostic diagnostic = {0};
        kn_get_diagnostic(planner->kn, planner->program, i, &diagnostic);
        if (diagnostic.level == KN_LOG_ERROR)
            return kn_plan_fail(planner, diagnostic.place, "%s", diagnostic.text);
    }
    return kn_plan_failed_call(planner, NOWHERE);
}

/* Wires the program that runs, for a scene with no version. Returns false if it neither runs nor
 * can wait for an edit. */
static bool start_version(kn_scene *scene, bool can_wait)
{
    scene_planner planner = {.scene = scene, .kn = scene->kn, .program = scene->program};
    if (check_built(&planner) && plan(&planner)) {
        install(scene, &planner);
        return true;
    }
    kn_scene_release(scene, &planner.next, &scene->version);
    if (!*planner.problem_file)
        kn_set_error(&scene->error, "%s", planner.problem);
    else
        kn_set_error(&scene->error, "%s:%u:%u: error: %s", planner.problem_file,
                     planner.problem_line, planner.problem_column, planner.problem);
    scene->info =
        (kn_scene_info){scene->error.text, .bounds_min = {-1, -1, -1}, .bounds_max = {1, 1, 1}};
    return can_wait && *planner.problem_file;
}

void kn_poll_scene(kn_scene *scene)
{
    if (!scene || kn_poll(scene->kn) != KN_OK) return;
    const kn_program pending = kn_pending_reload(scene->kn, scene->program);
    if (!pending.id) {
        /* A newer save's error is the program's to report. */
        kn_program_info program = {0};
        kn_get_program_info(scene->kn, scene->program, &program);
        if (program.broken) scene->info.error = "";
        return;
    }

    scene_planner planner = {.scene = scene, .kn = scene->kn, .program = pending};
    const bool planned = plan(&planner);
    /* The pending program's kernels end with the verdict. */
    for (size_t i = 0; i < planner.next.stage_count; i++)
        planner.next.stages[i].kernel = (kn_kernel){0};
    if (planned && kn_accept_reload(scene->kn, scene->program) == KN_OK) {
        install(scene, &planner);
        return;
    }
    kn_scene_release(scene, &planner.next, &scene->version);
    const kn_place place =
        *planner.problem_file
            ? (kn_place){planner.problem_file, planner.problem_line, planner.problem_column}
            : (kn_place){scene->desc.path, 1, 1};
    if (!planned) kn_reject_reload(scene->kn, scene->program, place, planner.problem);
    if (!planner.evicted) return;
    kn_scene_release(scene, &scene->version, &(scene_version){0});
    start_version(scene, true);
}

/* ---- Loading -------------------------------------------------------------------------------- */

static const char *copy_text(kn_context *kn, const char *text, bool *ok)
{
    char *copy = text ? kn_allocate(kn, strlen(text) + 1, 1) : NULL;
    if (copy) memcpy(copy, text, strlen(text) + 1);
    *ok &= copy || !text;
    return copy;
}

/* The copy is never NULL, so that planning need not ask. */
static const char *const *copy_list(kn_context *kn, const char *const *list, bool *ok)
{
    size_t count = 0;
    while (list && list[count]) count++;
    const char **copy = kn_allocate(kn, count + 1, sizeof *copy);
    *ok &= copy != NULL;
    for (size_t i = 0; *ok && i < count; i++) copy[i] = copy_text(kn, list[i], ok);
    return copy;
}

static void free_list(kn_context *kn, const char *const *list)
{
    for (size_t i = 0; list && list[i]; i++) kn_free(kn, (void *)list[i]);
    kn_free(kn, (void *)list);
}

static bool keep_desc(kn_scene *scene, const kn_scene_desc *desc)
{
    bool ok = true;
    scene->desc = (kn_scene_desc){.points = desc->points,
                                  .image = desc->image,
                                  .width = desc->width ? desc->width : 1280,
                                  .height = desc->height ? desc->height : 720,
                                  .launch_2d = desc->launch_2d};
    scene->desc.path = copy_text(scene->kn, desc->path ? desc->path : "scene", &ok);
    scene->desc.mesh = copy_text(scene->kn, desc->mesh, &ok);
    scene->desc.draw = copy_text(scene->kn, desc->draw, &ok);
    scene->desc.kernels = copy_list(scene->kn, desc->kernels, &ok);
    scene->desc.binds = copy_list(scene->kn, desc->binds, &ok);
    scene->desc.sets = copy_list(scene->kn, desc->sets, &ok);
    return ok;
}

static bool load_program(kn_scene *scene, const kn_scene_desc *desc)
{
    size_t count = 0;
    while (desc->defines && desc->defines[count]) count++;
    const char **defines = kn_allocate(scene->kn, count + 2, sizeof *defines);
    if (!defines) return false;
    for (size_t i = 0; i < count; i++) defines[i] = desc->defines[i];
    kn_device_info device = {0};
    kn_get_device_info(scene->kn, &device);
    if (device.type == KN_DEVICE_CPU) defines[count] = "KN_CPU";

    scene->program =
        kn_load_program(scene->kn, &(kn_program_desc){.path = scene->desc.path,
                                                      .source = desc->source,
                                                      .defines = defines,
                                                      .include_dirs = desc->include_dirs,
                                                      .review_reloads = true});
    kn_free(scene->kn, (void *)defines);
    return scene->program.id != 0;
}

static bool open_scene(kn_scene *scene, const kn_scene_desc *desc)
{
    if (!keep_desc(scene, desc) || !load_program(scene, desc))
        return kn_set_error(&scene->error, "%s", kn_last_error(scene->kn));
    return start_version(scene, desc->wait_if_broken);
}

kn_scene *kn_load_scene_sized(kn_engine *engine, kn_context *kn, const kn_scene_desc *given,
                              size_t desc_size, kn_error *error)
{
    kn_scene_desc desc;
    kn_copy_struct(&desc, sizeof desc, given, desc_size);
    if (!engine || !kn || !(desc.path || desc.source)) {
        kn_set_error(error, "kn_load_scene needs an engine, a context, and a path or a source");
        return NULL;
    }
    kn_scene *scene = kn_allocate(kn, 1, sizeof *scene);
    if (!scene) {
        kn_set_error(error, "%s", kn_last_error(kn));
        return NULL;
    }
    scene->engine = engine;
    scene->kn = kn;
    if (open_scene(scene, &desc)) return scene;
    kn_set_error(error, "%s", scene->error.text);
    kn_free_scene(scene);
    return NULL;
}

void kn_free_scene(kn_scene *scene)
{
    if (!scene) return;
    kn_context *kn = scene->kn;
    kn_scene_release(scene, &scene->version, &(scene_version){0});
    if (scene->seed_points.id) kn_destroy_kernel(kn, scene->seed_points);
    if (scene->show_pixels.id) kn_destroy_kernel(kn, scene->show_pixels);
    if (scene->program.id) kn_destroy_program(kn, scene->program);
    kn_free(kn, (void *)scene->desc.path);
    kn_free(kn, (void *)scene->desc.mesh);
    kn_free(kn, (void *)scene->desc.draw);
    free_list(kn, scene->desc.kernels);
    free_list(kn, scene->desc.binds);
    free_list(kn, scene->desc.sets);
    kn_free(kn, scene);
}

const kn_scene_info *kn_get_scene_info(const kn_scene *scene)
{
    return scene ? &scene->info : NULL;
}
