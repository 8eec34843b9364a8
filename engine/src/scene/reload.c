/* Planning a version, and putting it in the running one's place. */
#include "planner.h"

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

void kn_scene_connect_slots(kn_context *kn, const scene_stage *stage)
{
    EACH (const scene_wire, wire, stage->wires, stage->wire_count) {
        if (wire->kind != WIRE_SLOT) continue;
        const scene_store *store = &wire->slot->forms[wire->form];
        if (wire->slot->is_image)
            kn_set_image(kn, stage->kernel, wire->arg, store->image);
        else
            kn_set_buffer(kn, stage->kernel, wire->arg, store->buffer);
    }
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
    case WIRE_TOPOLOGY:
        kn_set_buffer(kn, stage->kernel, wire->arg, wire->object->mesh->neighbours);
        break;
    default: break;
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
    kn_scene_connect_slots(scene->kn, stage);
}

static void install(kn_scene *scene, scene_planner *planner)
{
    EACH (scene_stage, stage, planner->next.stages, planner->next.stage_count)
        connect_stage(scene, stage);
    kn_scene_release(scene, &scene->version, &planner->next);
    scene->version = planner->next;
    if (planner->restarts) kn_reset_scene(scene);
    scene->snapshot.is_stale = true;
    scene->info.error = "";
    kn_scene_describe(scene);
}

/* The kernels that it makes serve only for reflection. */
static bool plan(scene_planner *planner)
{
    const bool planned = kn_plan_read_notes(planner) && kn_plan_stages(planner) &&
                         kn_plan_objects(planner) && kn_plan_inputs(planner) &&
                         kn_plan_object_notes(planner) && kn_plan_models(planner) &&
                         kn_plan_wires(planner) && kn_plan_check_commands(planner) &&
                         (!planner->scene->engine || kn_plan_storage(planner));
    if (planned) kn_plan_check_names(planner);
    EACH (scene_stage, stage, planner->next.stages, planner->next.stage_count) {
        if (stage->kernel.id) kn_destroy_kernel(planner->kn, stage->kernel);
        stage->kernel = (kn_kernel){0};
    }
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

static void show_problem(kn_scene *scene, const scene_planner *planner)
{
    if (!*planner->problem_file)
        kn_set_error(&scene->error, "%s", planner->problem);
    else
        kn_set_error(&scene->error, "%s:%u:%u: error: %s", planner->problem_file,
                     planner->problem_line, planner->problem_column, planner->problem);
    scene->info.error = scene->error.text;
}

/* Wires the program that runs, for a scene with no version. Returns false if it neither runs nor
 * can wait for an edit. */
bool kn_scene_start(kn_scene *scene, bool can_wait)
{
    scene_planner planner = {.scene = scene, .kn = scene->kn, .program = scene->program};
    const bool planned = check_built(&planner) && plan(&planner);
    if (planned && scene->engine) {
        install(scene, &planner);
        return true;
    }
    kn_scene_release(scene, &planner.next, &scene->version);
    if (planned) return true;
    scene->info = (kn_scene_info){.bounds_min = {-1, -1, -1}, .bounds_max = {1, 1, 1}};
    show_problem(scene, &planner);
    return can_wait && *planner.problem_file;
}

/* `pending` is null if only a picture has changed. An edit that lacks a picture gets no verdict, so
 * that it can start when the file comes. */
static void replace_version(kn_scene *scene, kn_program pending)
{
    kn_context *kn = scene->kn;
    scene_planner planner = {
        .scene = scene, .kn = kn, .program = pending.id ? pending : scene->program};
    const bool planned = plan(&planner);
    if (planned && (!pending.id || kn_accept_reload(kn, scene->program) == KN_OK)) {
        install(scene, &planner);
        return;
    }
    kn_scene_release(scene, &planner.next, &scene->version);
    const kn_place place =
        *planner.problem_file
            ? (kn_place){planner.problem_file, planner.problem_line, planner.problem_column}
            : (kn_place){scene->desc.path, 1, 1};
    if (!pending.id || planner.lacks_picture) {
        scene->deferred = pending;
        show_problem(scene, &planner);
    } else if (!planned) {
        kn_reject_reload(kn, scene->program, place, planner.problem);
    }
    if (!planner.evicted) return;
    kn_scene_release(scene, &scene->version, &(scene_version){0});
    kn_scene_start(scene, true);
}

void kn_poll_scene(kn_scene *scene)
{
    if (!scene || kn_poll(scene->kn) != KN_OK) return;
    const kn_program pending = kn_pending_reload(scene->kn, scene->program);
    kn_program_info program = {0};
    kn_context_info context = {0};
    kn_get_program_info(scene->kn, scene->program, &program);
    kn_get_info(scene->kn, &context);
    if ((pending.id && pending.id != scene->deferred.id) ||
        (context.hot_reload && (pending.id || program.version) && kn_scene_pictures_changed(scene)))
        replace_version(scene, pending);
    else if (!pending.id && program.broken)
        scene->info.error = ""; /* a newer save's error is the program's to report */
}
