/* The mesh, points or image that a scene works on. */
#include <string.h>

#include "version.h"

static bool takes_image(scene_planner *planner)
{
    for (size_t s = 0; s < planner->next.stage_count; s++) {
        const scene_stage *stage = &planner->next.stages[s];
        for (size_t w = 0; w < stage->wire_count; w++) {
            const scene_assignment *bind = kn_plan_assignment(planner, true, stage->wires[w].arg);
            if (strcmp(bind ? bind->value : stage->wires[w].arg, "image") == 0) return true;
        }
    }
    return false;
}

bool kn_scene_same_subject(const scene_subject *a, const scene_subject *b)
{
    if (a->kind != b->kind) return false;
    if (a->kind == SUBJECT_MESH) return strcmp(a->mesh, b->mesh) == 0;
    return a->count == b->count && a->width == b->width && a->format == b->format;
}

static bool load_mesh(scene_planner *planner, scene_subject *subject)
{
    kn_error error;
    subject->model = kn_load_model(subject->mesh, &error);
    if (!subject->model) return kn_plan_fail(planner, planner->subject_place, "%s", error.text);
    subject->materials = kn_upload_materials(planner->scene->engine, subject->model, &error);
    if (!subject->materials) return kn_plan_fail(planner, planner->subject_place, "%s", error.text);
    if (*subject->model->warning)
        kn_plan_warn(planner, planner->subject_place, "%s", subject->model->warning);
    subject->count = subject->model->vertex_count;
    subject->width = subject->height = subject->model->grid;
    return true;
}

bool kn_plan_subject(scene_planner *planner)
{
    scene_subject *subject = &planner->next.subject;
    if (subject->kind == SUBJECT_OPEN) {
        subject->kind = takes_image(planner) ? SUBJECT_IMAGE : SUBJECT_MESH;
        memcpy(subject->mesh, "sphere", sizeof "sphere");
    }
    if (subject->kind == SUBJECT_IMAGE)
        subject->count = (size_t)subject->width * subject->height;
    else
        subject->width = subject->height = 0;

    const scene_subject *running = &planner->scene->version.subject;
    if (kn_scene_same_subject(subject, running)) {
        *subject = *running;
        return true;
    }
    planner->restarts = true;
    return subject->kind != SUBJECT_MESH || load_mesh(planner, subject);
}

bool kn_scene_normals_follow(const scene_version *version)
{
    const scene_slot *position = &version->slots[ROLE_POSITION];
    const scene_slot *normal = &version->slots[ROLE_NORMAL];
    return version->subject.model && version->subject.model->index_count &&
           normal->forms[FORM_NOW].used && !normal->written_once && !normal->written_each_frame &&
           (position->written_once || position->written_each_frame);
}

static kn_buffer upload(kn_context *kn, const void *data, size_t size, const char *label)
{
    return kn_create_buffer(kn, &(kn_buffer_desc){.size = size, .data = data, .label = label});
}

/* From the model rather than the scene's buffers, which kernels may have moved by now. */
bool kn_plan_topology(scene_planner *planner)
{
    kn_context *kn = planner->kn;
    scene_subject *subject = &planner->next.subject;
    if (subject->topology.id || !kn_scene_normals_follow(&planner->next)) return true;

    const kn_model *model = subject->model;
    const size_t size = model->vertex_count * 3 * sizeof(float);
    const kn_topology_desc desc = {
        .positions = {upload(kn, model->positions, size, "position"), .count = model->vertex_count},
        .normals = {upload(kn, model->normals, size, "normal"), .count = model->vertex_count},
        .indices = upload(kn, model->indices, model->index_count * sizeof(uint32_t), "index"),
        .index_count = model->index_count};
    if (desc.positions.buffer.id && desc.normals.buffer.id && desc.indices.id)
        subject->topology = kn_create_topology(kn, &desc);
    kn_destroy_buffer(kn, desc.positions.buffer);
    kn_destroy_buffer(kn, desc.normals.buffer);
    kn_destroy_buffer(kn, desc.indices);
    return subject->topology.id || kn_plan_failed_call(planner, planner->subject_place);
}
