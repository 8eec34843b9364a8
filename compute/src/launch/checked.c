/* Checked mode. A launch writes into copies that have a guard after them, and only one that passes
 * is copied back, so the picture stays as it was. */
#include "context/context.h"
#include "launch/enqueue.h"
#include "launch/plan.h"

#include <math.h>

enum { GUARD_SIZE = 4096, GUARD_BYTE = 0xA5 };

typedef struct shadow {
    kn_object *object;
    const kn_parameter *parameter;
    cl_mem copy, real;
    size_t guard_size;
} shadow;

static kn_status make_shadow(kn_context *kn, shadow *s, kn_problem *problem)
{
    const kn_object *object = s->object;
    const size_t room = (size_t)kn->device.info.max_buffer_size - object->size;
    s->guard_size = object->is_image ? 0 : KN_MIN(GUARD_SIZE, room);
    KN_TRY(kn_create_mem(kn, object, s->guard_size, &s->copy, problem));
    KN_TRY(kn_copy_mem(kn, object, s->copy, s->real, problem));
    if (!s->guard_size) return KN_OK;
    return KN_CL(problem, clEnqueueFillBuffer, kn->queue, s->copy, &(cl_uchar){GUARD_BYTE}, 1,
                 object->size, s->guard_size, 0, NULL, NULL);
}

static kn_status check_guard(kn_context *kn, const shadow *s, kn_problem *problem)
{
    unsigned char guard[GUARD_SIZE];
    if (!s->guard_size) return KN_OK;
    KN_TRY(KN_CL(problem, clEnqueueReadBuffer, kn->queue, s->copy, CL_TRUE, s->object->size,
                 s->guard_size, guard, 0, NULL, NULL));
    const size_t element = KN_MAX(s->parameter->size, 1);
    for (size_t i = 0; i < s->guard_size; i++)
        if (guard[i] != GUARD_BYTE)
            return kn_set_problem(problem, KN_ERROR_VALIDATION,
                                  "it wrote past the end of %s, through '%s': element %zu of %zu",
                                  s->object->title, s->parameter->name,
                                  (s->object->size + i) / element, s->object->size / element);
    return KN_OK;
}

static kn_status find_new_nan(const shadow *s, kn_type type, const char *before, const char *after,
                              kn_problem *problem)
{
    const kn_object *object = s->object;
    const size_t stride = kn_type_size(type);
    for (size_t at = 0; at + stride <= object->size; at += stride) {
        for (size_t lane = 0; lane < type.lanes; lane++) {
            if (!isnan(kn_get_lane(type, after + at, lane)) ||
                isnan(kn_get_lane(type, before + at, lane)))
                continue;
            const size_t index = at / stride, width = object->extent[0];
            if (object->is_image)
                return kn_set_problem(problem, KN_ERROR_VALIDATION,
                                      "it wrote a NaN to %s, through '%s': pixel %zu, %zu",
                                      object->title, s->parameter->name, index % width,
                                      index / width);
            return kn_set_problem(problem, KN_ERROR_VALIDATION,
                                  "it wrote a NaN to %s, through '%s': element %zu", object->title,
                                  s->parameter->name, index);
        }
    }
    return KN_OK;
}

static kn_status check_numbers(kn_context *kn, const shadow *s, kn_problem *problem)
{
    const kn_type type = kn_element_type(s->object, s->parameter);
    if (type.scalar < KN_HALF) return KN_OK;
    const size_t size = s->object->size;
    char *before = kn_heap_zeroed(&kn->heap, 2, size);
    if (!before) return kn_set_out_of_memory(problem);
    kn_status status = kn_read_mem(kn, s->object, s->real, before, problem);
    if (status == KN_OK) status = kn_read_mem(kn, s->object, s->copy, before + size, problem);
    if (status == KN_OK) status = find_new_nan(s, type, before, before + size, problem);
    kn_heap_free(&kn->heap, before);
    return status;
}

static kn_status run_in_shadows(kn_context *kn, const kn_launch_command *launch, shadow *shadows,
                                size_t count, kn_events *events, kn_problem *problem)
{
    for (size_t i = 0; i < count; i++) KN_TRY(make_shadow(kn, &shadows[i], problem));
    for (size_t i = 0; i < count; i++) shadows[i].object->mem = shadows[i].copy;
    const kn_status status = kn_enqueue_launch(kn, launch, events, problem);
    for (size_t i = 0; i < count; i++) shadows[i].object->mem = shadows[i].real;
    KN_TRY(status);

    for (size_t i = 0; i < count; i++) {
        KN_TRY(check_guard(kn, &shadows[i], problem));
        KN_TRY(check_numbers(kn, &shadows[i], problem));
    }
    for (size_t i = 0; i < count; i++)
        KN_TRY(kn_copy_mem(kn, shadows[i].object, shadows[i].real, shadows[i].copy, problem));
    return KN_OK;
}

kn_status kn_enqueue_checked(kn_context *kn, const kn_launch_command *launch, kn_events *events,
                             kn_problem *problem)
{
    const kn_entry *entry = launch->entry;
    if (!kn_volume(launch->shape.size)) return KN_OK;
    shadow *shadows = kn_arena_take(&kn->frame->arena, entry->parameter_count, sizeof *shadows);
    if (!shadows) return kn_set_out_of_memory(problem);
    size_t count = 0;
    for (size_t i = 0; i < entry->parameter_count; i++) {
        kn_object *object = launch->arguments[i].object;
        bool wanted = object && entry->parameters[i].access != KN_READ_ONLY;
        for (size_t j = 0; j < count; j++) wanted &= shadows[j].object != object;
        if (wanted) shadows[count++] = (shadow){object, &entry->parameters[i], .real = object->mem};
    }
    const kn_status status = run_in_shadows(kn, launch, shadows, count, events, problem);
    for (size_t i = 0; i < count; i++)
        if (shadows[i].copy) clReleaseMemObject(shadows[i].copy);
    return status;
}
