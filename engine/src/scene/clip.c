/* Playing a model's clip into a scene's mesh. The pose has buffers of its own, since kernels change
 * the mesh's and choose their layout. */
#include "version.h"

#include "src/kit/call.h"

#include <math.h>

enum { POSITIONS, NORMALS, TARGETS, TARGET_NORMALS, JOINTS, JOINT_WEIGHTS, VIEWS };

typedef struct scene_poser {
    kn_view views[VIEWS];
    kn_stack stack;
    float values[]; /* each joint's matrix, then each target's weight */
} scene_poser;

void kn_scene_free_poser(kn_context *kn, scene_poser *poser)
{
    if (!poser) return;
    kn_destroy_stack(kn, poser->stack);
    for (size_t i = 0; i < VIEWS; i++) kn_destroy_buffer(kn, poser->views[i].buffer);
    kn_free(kn, poser);
}

static kn_view upload(kn_call *call, const void *data, size_t count, size_t size)
{
    if (!data || !count) return (kn_view){0};
    return (kn_view){kn_make_buffer(call, data, count * size, "a clip's data"), 0, size, count};
}

static scene_poser *make_poser(kn_call *call, const scene_mesh *mesh)
{
    const kn_model *model = mesh->model;
    const size_t count = model->vertex_count, offsets = count * model->target_count;
    const size_t values = 16 * model->joint_count + model->target_count;
    scene_poser *poser = kn_allocate(call->kn, 1, sizeof *poser + values * sizeof(float));
    if (!poser) return NULL;
    kn_view *views = poser->views;
    views[POSITIONS] = upload(call, model->positions, count, sizeof(float[3]));
    views[NORMALS] = upload(call, model->normals, count, sizeof(float[3]));
    views[TARGETS] = upload(call, model->target_positions, offsets, sizeof(float[3]));
    views[TARGET_NORMALS] = upload(call, model->target_normals, offsets, sizeof(float[3]));
    views[JOINTS] = upload(call, model->joints, count, sizeof(uint16_t[4]));
    views[JOINT_WEIGHTS] = upload(call, model->joint_weights, count, sizeof(float[4]));
    if (!call->status)
        poser->stack = kn_create_stack(call->kn, &(kn_stack_desc){views[POSITIONS], views[NORMALS],
                                                                  .topology = mesh->topology});
    if (poser->stack.id) return poser;
    kn_scene_free_poser(call->kn, poser);
    return NULL;
}

static void copy_xyz(kn_call *call, const scene_slot *to, kn_view from)
{
    if (!is_used(to) || !from.count) return;
    kn_choose_kernel(call, "scene/points", "copy_xyz");
    kn_pass_buffer(call, "from", from.buffer);
    kn_pass_buffer(call, "to", buffer_of(to));
    kn_pass_uint(call, "lanes", to->stride / sizeof(float));
    kn_launch_items(call, from.count);
    kn_scene_note_write(to);
}

void kn_scene_play_clip(kn_context *kn, scene_object *object, double time)
{
    kn_call call = kn_start_call(kn, "a scene's clip");
    if (!object->poser && !(object->poser = make_poser(&call, object->mesh))) return;
    const kn_model *model = object->mesh->model;
    const kn_view *views = object->poser->views;
    const double duration = object->clip->duration;
    float *matrices = object->poser->values, *weights = matrices + 16 * model->joint_count;
    kn_pose_model(model, object->clip, duration > 0 ? fmod(time, duration) : 0, matrices, weights);
    const kn_deformer deformers[] = {
        {model->target_count ? KN_DEFORM_MORPH : KN_DEFORM_NOTHING, .values = weights,
         .value_count = model->target_count, .targets = views[TARGETS],
         .target_normals = views[TARGET_NORMALS]},
        {model->joint_count ? KN_DEFORM_SKIN : KN_DEFORM_NOTHING, .values = matrices,
         .value_count = 16 * model->joint_count, .joints = views[JOINTS],
         .joint_weights = views[JOINT_WEIGHTS]}};
    kn_keep_status(&call, kn_deform(kn, object->poser->stack, deformers, 2));
    copy_xyz(&call, &object->slots[ROLE_POSITION], views[POSITIONS]);
    copy_xyz(&call, &object->slots[ROLE_NORMAL], views[NORMALS]);
}
