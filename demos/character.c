/* A rigged model, or a crowd of it with each at its own time. The host poses the joints, and one
 * stack morphs and skins them all. With capes, one cloth is all of theirs. */
#include "common/cape.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CROWD, DUAL_QUATERNIONS, CAPES };

typedef struct character {
    const demo_start *start;
    demo_mesh mesh;
    const kn_clip *clip;
    size_t crowd, columns;
    float spacing;
    float *matrices, *target_weights;
    kn_stack stack;
    kn_deformer morph, skin;
    demo_capes capes;
    kn_geometry exported;
} character;

/* By default a walk, or else the first. */
static bool choose_clip(character *self, kn_error *error)
{
    const kn_model *model = self->mesh.model;
    const char *wanted = self->start->options->clip;
    char names[320] = "";
    for (size_t i = 0; i < model->clip_count; i++) {
        const char *name = model->clips[i]->name;
        const bool walks = strstr(name, "Walk") || strstr(name, "walk");
        if (!self->clip && (wanted ? strcmp(name, wanted) == 0 : walks))
            self->clip = model->clips[i];
        const size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s%s", used ? ", " : "", name);
    }
    if (!self->clip && !wanted && model->clip_count) self->clip = model->clips[0];
    if (self->clip || !wanted) return true;
    return demo_fail(error, "the model has no clip '%s' (it has: %s%s)", wanted,
                     *names ? names : "none", strlen(names) + 1 == sizeof names ? "..." : "");
}

static kn_view upload(kn_context *kn, const char *label, const void *data, size_t count,
                      size_t size)
{
    return data ? (kn_view){demo_buffer(kn, label, count * size, data), .count = count}
                : (kn_view){0};
}

/* Room for the whole crowd, with the rest pose first. */
static kn_view widen(const character *self, kn_view one, const char *label, kn_attribute *drawn)
{
    kn_context *kn = self->start->kn;
    const size_t size = one.count * sizeof(float[3]);
    const kn_view all = {demo_shared_buffer(kn, label, size * self->crowd, NULL),
                         .count = one.count * self->crowd};
    kn_copy(kn, all.buffer, 0, one.buffer, 0, size);
    drawn->gl_buffer = kn_gl_buffer(kn, all.buffer);
    return all;
}

static void make_stack(character *self)
{
    kn_context *kn = self->start->kn;
    const kn_model *model = self->mesh.model;
    const size_t count = model->vertex_count, offsets = count * model->target_count;
    self->morph = (kn_deformer){
        offsets ? KN_DEFORM_MORPH : KN_DEFORM_NOTHING, .values = self->target_weights,
        .value_count = self->crowd * model->target_count,
        .targets = upload(kn, "targets", model->target_positions, offsets, 12),
        .target_normals = upload(kn, "target normals", model->target_normals, offsets, 12)};
    self->skin = (kn_deformer){.values = self->matrices,
                               .value_count = self->crowd * model->joint_count * 16,
                               .joints = upload(kn, "joints", model->joints, count, 8),
                               .joint_weights =
                                   upload(kn, "joint weights", model->joint_weights, count, 16)};
    kn_begin(kn);
    kn_stack_desc desc = {.instances = self->crowd, .topology = self->mesh.topology};
    desc.positions = self->mesh.positions =
        widen(self, self->mesh.positions, "crowd positions", &self->mesh.geometry.position);
    desc.normals = self->mesh.normals =
        widen(self, self->mesh.normals, "crowd normals", &self->mesh.geometry.normal);
    self->stack = kn_create_stack(kn, &desc);
    kn_end(kn);
}

static bool open_character(void *demo, const demo_start *start, kn_error *error)
{
    character *self = demo;
    self->start = start;
    if (!demo_open_mesh(start, "assets/baker.glb", &self->mesh, error) || !choose_clip(self, error))
        return false;
    const kn_model *model = self->mesh.model;
    if (!model->joint_count)
        return demo_fail(error,
                         "%s has no skeleton, clip or morph target; the deform demo takes any mesh",
                         start->options->mesh);
    self->crowd = self->mesh.geometry.instances = (size_t)start->settings[CROWD];
    self->matrices = calloc(self->crowd * model->joint_count, sizeof(float[16]));
    self->target_weights = calloc(self->crowd * model->target_count + 1, sizeof(float));
    if (!self->matrices || !self->target_weights)
        return demo_fail(error, "there is no memory for so large a crowd");
    make_stack(self);
    if (start->settings[CAPES] > 0 &&
        !demo_open_capes(start, model, self->crowd, &self->capes, error))
        return false;

    self->columns = (size_t)ceil(sqrt((double)self->crowd));
    self->spacing = 1.2f * kn_frame_bounds(model->bounds_min, model->bounds_max).radius;
    demo_show(start, &self->mesh.geometry, model->bounds_min, model->bounds_max);
    for (int axis = 0; axis < 3; axis += 2)
        start->info->bounds_max[axis] += self->spacing * (float)(self->columns - 1);
    return true;
}

static void close_character(void *demo)
{
    character *self = demo;
    demo_close_mesh(&self->mesh);
    demo_close_capes(&self->capes);
    free(self->matrices);
    free(self->target_weights);
}

static void aim_character(void *demo, kn_camera *camera)
{
    const character *self = demo;
    if (self->capes.count) camera->yaw = 2.45f; /* from behind */
    if (self->crowd < 9) return;
    camera->pitch = 0.4f;
    camera->distance *= 0.6f;
}

static void pose(const character *self, size_t member)
{
    const kn_model *model = self->mesh.model;
    const double duration = self->clip ? self->clip->duration : 0;
    const double time = self->start->info->time + 0.381966 * (double)member * duration;
    float *matrices = self->matrices + member * model->joint_count * 16;
    kn_pose_model(model, self->clip, duration > 0 ? fmod(time, duration) : 0, matrices,
                  self->target_weights + member * model->target_count);
    const size_t column = member % self->columns, row = member / self->columns;
    for (size_t joint = 0; joint < model->joint_count; joint++) {
        matrices[16 * joint + 12] += self->spacing * (float)column;
        matrices[16 * joint + 14] += self->spacing * (float)row;
    }
}

static void record_character(void *demo, const kn_scene_step *step)
{
    character *self = demo;
    for (size_t member = 0; member < self->crowd; member++) pose(self, member);
    self->skin.kind =
        self->start->settings[DUAL_QUATERNIONS] > 0 ? KN_DEFORM_DUAL_SKIN : KN_DEFORM_SKIN;
    kn_deform(self->start->kn, self->stack, (kn_deformer[]){self->morph, self->skin}, 2);
    if (self->capes.count)
        demo_step_capes(self->start, &self->capes, self->matrices, step->paused ? 0 : step->dt);
}

static kn_status draw_character(void *demo, bool wireframe)
{
    const character *self = demo;
    return demo_draw_on_stage(self->start,
                              (kn_geometry[]){self->mesh.geometry, self->capes.mesh.geometry},
                              self->capes.count ? 2 : 1, wireframe);
}

static void finish_character(void *demo, demo_figures *figures)
{
    (void)figures;
    character *self = demo;
    if (self->capes.count)
        demo_export_joined(self->start, &self->mesh, &self->capes.mesh, &self->exported);
}

const demo_type character_demo = {
    .summary = "a rigged model plays a clip, alone or in a crowd",
    .size = sizeof(character),
    .takes = DEMO_TAKES_MESH | DEMO_TAKES_CLIP,
    .settings = {[CROWD] = {"crowd", 1, 1, 100000, .whole = true, .fixed = true},
                 [DUAL_QUATERNIONS] = {"dual_quaternions", 0, 0, 1, .whole = true},
                 [CAPES] = {"capes", 0, 0, 1, .whole = true, .fixed = true}},
    .open = open_character,
    .close = close_character,
    .aim = aim_character,
    .record = record_character,
    .draw = draw_character,
    .finish = finish_character};
