/* What a scene's buffers and images start with. */
#include "version.h"

#include "src/kit/call.h"

#include <math.h>
#include <string.h>

typedef struct model_array {
    const void *data;
    size_t stride;
} model_array;

static model_array find_model_array(const kn_model *model, slot_role role)
{
    switch (model ? role : ROLE_STATE) {
    case ROLE_POSITION: return (model_array){model->positions, 3 * sizeof(float)};
    case ROLE_NORMAL: return (model_array){model->normals, 3 * sizeof(float)};
    case ROLE_TANGENT: return (model_array){model->tangents, 4 * sizeof(float)};
    case ROLE_COLOR: return (model_array){model->colors, 4 * sizeof(float)};
    case ROLE_UV: return (model_array){model->uvs, 2 * sizeof(float)};
    case ROLE_INDEX: return (model_array){model->indices, sizeof(uint32_t)};
    default: return (model_array){0};
    }
}

static void write_model_array(kn_context *kn, const scene_slot *slot, kn_buffer buffer,
                              model_array array)
{
    if (array.stride == slot->stride) {
        kn_write(kn, buffer, 0, slot->elements * slot->stride, array.data);
        return;
    }
    char *spread = kn_allocate(kn, slot->elements, slot->stride);
    if (!spread) return;
    for (size_t i = 0; i < slot->elements; i++) {
        float lanes[4] = {0, 0, 0, slot->role == ROLE_POSITION ? 1.0f : 0.0f};
        memcpy(lanes, (const char *)array.data + i * array.stride, array.stride);
        memcpy(spread + i * slot->stride, lanes, slot->stride);
    }
    kn_write(kn, buffer, 0, slot->elements * slot->stride, spread);
    kn_free(kn, spread);
}

static void clear_image(kn_context *kn, kn_image image)
{
    kn_image_info info = {0};
    if (kn_get_image_info(kn, image, &info) != KN_OK) return;
    void *zeros = kn_allocate(kn, info.size, 1);
    if (zeros) kn_write_image(kn, image, NULL, info.size, zeros);
    kn_free(kn, zeros);
}

/* GL draws nothing at a NaN, so it can draw all the room that points have. */
void kn_scene_first_element(const scene_slot *slot, float lanes[4])
{
    static const float usual_diameter = 0.02f;
    const slot_role role = slot->role;
    const bool carries_mesh = slot->owner && slot->owner->is_part;
    const float value =
        role == ROLE_POSITION                ? NAN
        : role == ROLE_SIZE && !carries_mesh ? usual_diameter
        : role == ROLE_SIZE || role == ROLE_COLOR || role == ROLE_OPACITY || role == ROLE_LIFE ? 1
                                                                                               : 0;
    lanes[0] = lanes[1] = lanes[2] = value;
    lanes[3] = role == ROLE_ROTATION || role == ROLE_POSITION ? 1 : value;
}

static void seed_points(kn_context *kn, const scene_slot *slot, kn_buffer buffer)
{
    kn_call call = kn_start_call(kn, "a scene's points");
    kn_choose_kernel(&call, "scene/points", "seed_points");
    kn_pass_buffer(&call, "out", buffer);
    kn_pass_uint(&call, "lanes", slot->stride / sizeof(float));
    kn_pass_uint(&call, "normals", slot->role == ROLE_NORMAL);
    kn_launch_items(&call, slot->elements);
}

void kn_scene_fill_store(kn_context *kn, const scene_slot *slot, const scene_store *store)
{
    const scene_object *owner = slot->owner;
    const bool is_points = owner && owner->shape.kind == OBJECT_POINTS;
    const model_array array =
        find_model_array(owner && owner->mesh ? owner->mesh->model : NULL, slot->role);
    const size_t size = slot->elements * slot->stride;
    if (slot->picture) {
        kn_write_image(kn, store->image, NULL, slot->elements * kn_pixel_size(slot->format),
                       slot->picture->contents.pixels);
    } else if (store->image.id) {
        clear_image(kn, store->image);
    } else if (array.data) {
        write_model_array(kn, slot, store->buffer, array);
    } else if (is_points && slot->role <= ROLE_NORMAL && !owner->has_births) {
        seed_points(kn, slot, store->buffer);
    } else if (is_points && slot->role == ROLE_COUNTER) {
        const uint32_t capacity = (uint32_t)owner->shape.count;
        const point_counts counts = {.living = {owner->has_births ? 0 : capacity, 0, capacity}};
        kn_write(kn, store->buffer, 0, sizeof counts, &counts);
    } else {
        float lanes[4] = {0};
        if (slot->role != ROLE_POSITION || is_points) kn_scene_first_element(slot, lanes);
        const size_t pattern = slot->role != ROLE_STATE && slot->stride == sizeof lanes
                                   ? sizeof lanes
                               : size % sizeof *lanes ? 1
                                                      : sizeof *lanes;
        kn_fill(kn, store->buffer, 0, size, lanes, pattern);
    }
}
