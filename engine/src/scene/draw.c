/* What a scene shows: as the renderer takes it, and as kn_scene_info tells it. */
#include "version.h"

#include <knead/effects.h>

static kn_attribute attribute_of(kn_context *kn, const scene_object *object, slot_role role,
                                 uint32_t lanes)
{
    const scene_slot *slot = &object->slots[role];
    if (!is_used(slot)) return (kn_attribute){0};
    return (kn_attribute){kn_gl_buffer(kn, buffer_of(slot)), lanes, .stride = slot->stride};
}

kn_image kn_scene_image_of(const scene_object *object)
{
    const scene_slot *slot = &object->slots[ROLE_IMAGE];
    return slot->forms[slot->is_image ? FORM_NOW : FORM_SHOWN].image;
}

static kn_own_texture texture_of(kn_context *kn, const scene_object *object)
{
    const scene_object *image = object->texture_image;
    if (object->texture_picture)
        return (kn_own_texture){object->texture_picture->gl_texture, .has_holes = true};
    if (!image) return (kn_own_texture){0};
    return (kn_own_texture){kn_gl_texture(kn, kn_scene_image_of(image)),
                            .texels = kn_channel_count(image->shape.format) == 1 ? KN_GREY_TEXELS
                                                                                 : KN_SRGB_TEXELS};
}

static kn_geometry geometry_of(kn_context *kn, const scene_object *object)
{
    return (kn_geometry){.vertex_count = object->slots[ROLE_POSITION].elements,
                         .position = attribute_of(kn, object, ROLE_POSITION, 3),
                         .normal = attribute_of(kn, object, ROLE_NORMAL, 3),
                         .uv = attribute_of(kn, object, ROLE_UV, 2),
                         .color = attribute_of(kn, object, ROLE_COLOR, 3),
                         .gl_indices = attribute_of(kn, object, ROLE_INDEX, 1).gl_buffer,
                         .index_count =
                             draws_triangles(object) ? object->slots[ROLE_INDEX].elements : 0,
                         .materials = object->mesh ? object->mesh->materials : NULL,
                         .gloss = object->draw == DRAW_GLOSSY ? 1 : 0};
}

bool kn_scene_drawable(const kn_scene *scene, const scene_object *object, kn_drawable *drawable)
{
    kn_context *kn = scene->kn;
    const scene_object *points = object->copied_at;
    if (!is_used(&object->slots[ROLE_POSITION]) || object->is_part) return false;
    *drawable = (kn_drawable){
        object->name,
        geometry_of(kn, object),
        texture_of(kn, object),
        .size = attribute_of(kn, object, ROLE_SIZE, 1),
        .opacity = attribute_of(kn, object, ROLE_OPACITY, 1),
        .gl_count = attribute_of(kn, points ? points : object, ROLE_COUNTER, 1).gl_buffer};
    if (points)
        drawable->copies = (kn_copies){
            points->shape.count, attribute_of(kn, points, ROLE_POSITION, 3),
            attribute_of(kn, points, ROLE_COLOR, 3), attribute_of(kn, points, ROLE_SIZE, 1),
            attribute_of(kn, points, ROLE_ROTATION, 4)};
    return true;
}

static kn_camera camera_of(const scene_version *version)
{
    static const float degree = 0.017453293f;
    kn_camera camera = kn_frame_bounds(version->bounds[0], version->bounds[1]);
    const float *given = version->camera;
    if (version->camera_count == 0) return camera;
    camera.yaw = given[0] * degree;
    camera.pitch = given[1] * degree;
    if (version->camera_count > 2) camera.distance = given[2];
    for (size_t i = 3; i < version->camera_count; i++) camera.target[i - 3] = given[i];
    return camera;
}

static void count_object(kn_scene_info *info, const scene_object *object)
{
    const bool is_surface = object->shape.kind == OBJECT_SURFACE;
    const size_t indices = is_surface ? object->counts.indices : object->slots[ROLE_INDEX].elements;
    info->elements += object->shape.count;
    if (draws_triangles(object) && object->draw != DRAW_NOTHING)
        info->triangles += indices / 3 * (object->copied_at ? object->copied_at->shape.count : 1);
    if (object->mesh && !info->model) info->model = object->mesh->loaded;
}

void kn_scene_describe(kn_scene *scene)
{
    const scene_version *version = &scene->version;
    kn_scene_info *info = &scene->info;
    scene->camera = camera_of(version);
    *info = (kn_scene_info){.error = info->error,
                            .reads_mouse = version->reads_mouse,
                            .time = info->time,
                            .camera = &scene->camera};
    for (int i = 0; i < 3; i++) {
        info->bounds_min[i] = version->bounds[0][i];
        info->bounds_max[i] = version->bounds[1][i];
    }
    EACH (scene_object, object, version->objects, version->object_count) {
        count_object(info, object);
        object->geometry = geometry_of(scene->kn, object);
        if (object->draw == DRAW_NOTHING || object->is_part) continue;
        if (object->shape.kind == OBJECT_IMAGE && !info->gl_texture) {
            scene->shown_image = object;
            info->gl_texture = kn_gl_texture(scene->kn, kn_scene_image_of(object));
        }
        if (info->geometry || !object->geometry.position.gl_buffer) continue;
        scene->geometry = object->geometry;
        info->geometry = &scene->geometry;
    }
}

const kn_geometry *kn_scene_geometry(const kn_scene *scene, size_t index)
{
    if (!scene) return NULL;
    EACH (const scene_object, object, scene->version.objects, scene->version.object_count)
        if (object->geometry.position.gl_buffer && !object->copied_at && index-- == 0)
            return &object->geometry;
    return NULL;
}

float kn_scene_image_aspect(const kn_scene *scene)
{
    const uint32_t *sides = scene->info.gl_texture ? scene->shown_image->shape.sides : NULL;
    return sides ? (float)sides[0] / (float)sides[1] : 0;
}

static kn_status draw_object(kn_scene *scene, const scene_object *object, kn_drawable *drawable)
{
    if (object->draw != DRAW_SPLATS) {
        kn_draw_drawable(scene->engine, drawable, object->draw == DRAW_SPRITES);
        return KN_OK;
    }
    kn_set_look(scene->engine, &(kn_look){.bloom = 0.15f});
    return kn_draw_splats(scene->engine, scene->kn,
                          &(kn_splats){view_of(&object->slots[ROLE_POSITION]),
                                       .colors = view_of(&object->slots[ROLE_COLOR])});
}

kn_status kn_draw_scene(kn_scene *scene, bool wireframe)
{
    enum { SHADOWS, TRIANGLES, POINTS };
    if (!scene) return KN_ERROR_USAGE;
    const scene_version *version = &scene->version;
    kn_status status = KN_OK;
    if (scene->info.gl_texture)
        kn_draw_fitted_image(scene->engine, scene->info.gl_texture,
                             scene->shown_image->draw == DRAW_PIXELS);
    if (version->on_stage) kn_set_stage(scene->engine, version->bounds[0], version->bounds[1]);
    for (int pass = version->on_stage ? SHADOWS : TRIANGLES; pass <= POINTS; pass++)
        EACH (const scene_object, object, version->objects, version->object_count) {
            kn_drawable drawable;
            if (object->draw == DRAW_NOTHING || draws_triangles(object) == (pass == POINTS) ||
                !kn_scene_drawable(scene, object, &drawable))
                continue;
            drawable.geometry.wireframe = wireframe;
            if (pass == SHADOWS)
                kn_cast_shadow(scene->engine, &drawable);
            else if (status == KN_OK)
                status = draw_object(scene, object, &drawable);
        }
    return status;
}
