/* Checked mode. A launch works on copies that have a guard on each side, and only one that passes
 * is copied back, so the picture stays as it was. */
#include "context/context.h"
#include "launch/enqueue.h"
#include "launch/plan.h"
#include "program/program.h"

#include <math.h>
#include <stdio.h>

/* A guard is whole pages, which suits any device's alignment of sub-buffers. */
enum { PAGE = 4096, GUARD_TIMES = 8, LARGEST_GUARD = 256 * 1024 * 1024, GUARD_BYTE = 0xA5 };

typedef struct shadow {
    kn_object *object;
    const kn_parameter *parameter;
    cl_mem real, copy;
    cl_mem whole; /* a guard, the copy and a guard; NULL if there are no guards */
    size_t guard_size;
} shadow;

static size_t choose_guard(const kn_context *kn, const kn_launch_command *launch,
                           const kn_object *object)
{
    if (object->is_image) return 0;
    const size_t room = ((size_t)kn->device.info.max_buffer_size - object->size) / 2;
    const size_t wide = KN_MIN(GUARD_TIMES * object->size + 16 * (size_t)PAGE, LARGEST_GUARD);
    return KN_MIN(kn_is_built_in(launch->kernel) ? PAGE : wide, room) / PAGE * PAGE;
}

static kn_status make_shadow(kn_context *kn, shadow *s, kn_problem *problem)
{
    const kn_object *object = s->object;
    KN_TRY(kn_create_mem(kn, object, 2 * s->guard_size, s->guard_size ? &s->whole : &s->copy,
                         problem));
    if (s->guard_size) {
        KN_TRY(kn_fill_mem(kn, s->whole, GUARD_BYTE, object->size + 2 * s->guard_size, problem));
        cl_int error;
        const cl_buffer_region middle = {s->guard_size, object->size + s->guard_size};
        s->copy = clCreateSubBuffer(s->whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &middle, &error);
        KN_TRY(kn_check_cl(problem, error, "clCreateSubBuffer"));
    }
    return kn_copy_mem(kn, object, s->copy, s->real, problem);
}

/* How far from the copy, in bytes, the guard before or after it has been written; or 0. */
static kn_status find_reach(kn_context *kn, const shadow *s, bool after, size_t *reach,
                            kn_problem *problem)
{
    const size_t size = s->guard_size;
    cl_int error;
    unsigned char *guard =
        clEnqueueMapBuffer(kn->queue, s->whole, CL_TRUE, CL_MAP_READ,
                           after ? size + s->object->size : 0, size, 0, NULL, NULL, &error);
    KN_TRY(kn_check_cl(problem, error, "clEnqueueMapBuffer"));
    const bool is_intact = *guard == GUARD_BYTE && memcmp(guard, guard + 1, size - 1) == 0;
    *reach = is_intact ? 0 : size;
    while (*reach && guard[after ? *reach - 1 : size - *reach] == GUARD_BYTE) --*reach;
    return KN_CL(problem, clEnqueueUnmapMemObject, kn->queue, s->whole, guard, 0, NULL, NULL);
}

static kn_status report_overrun(const kn_launch_command *launch, const shadow *s, size_t reach,
                                kn_problem *problem)
{
    const size_t element = KN_MAX(s->parameter->size, 1), held = s->object->size / element;
    const size_t needed = (s->object->size + reach + element - 1) / element;
    const size_t count = kn_volume(launch->shape.size), each = (needed + count - 1) / count;
    const bool is_slight = needed > count && needed - count < count / 2;
    char advice[96] = "";
    if (reach + element > s->guard_size)
        snprintf(advice, sizeof advice, ", and perhaps further");
    else if (!s->object->shared) /* what is drawn cannot be resized */
        snprintf(advice, sizeof advice,
                 is_slight ? "; @size count + %zu would fit" : "; @size %zu * count would fit",
                 is_slight ? needed - count : each);
    return kn_set_problem(problem, KN_ERROR_VALIDATION,
                          "it wrote past the end of %s, through '%s': element %zu of %zu%s",
                          s->object->title, s->parameter->name, needed - 1, held, advice);
}

static kn_status check_guards(kn_context *kn, const kn_launch_command *launch, const shadow *s,
                              kn_problem *problem)
{
    size_t reach = 0;
    if (!s->guard_size) return KN_OK;
    const size_t element = KN_MAX(s->parameter->size, 1);
    KN_TRY(find_reach(kn, s, false, &reach, problem));
    if (reach)
        return kn_set_problem(problem, KN_ERROR_VALIDATION,
                              "it wrote before the start of %s, through '%s': element -%zu",
                              s->object->title, s->parameter->name,
                              (reach + element - 1) / element);
    KN_TRY(find_reach(kn, s, true, &reach, problem));
    return reach ? report_overrun(launch, s, reach, problem) : KN_OK;
}

static bool is_written(const shadow *s)
{
    return s->parameter->access != KN_READ_ONLY;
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
        if (!is_written(&shadows[i])) continue;
        KN_TRY(check_guards(kn, launch, &shadows[i], problem));
        KN_TRY(check_numbers(kn, &shadows[i], problem));
    }
    for (size_t i = 0; i < count; i++)
        if (is_written(&shadows[i]))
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
    /* What the caller's kernels only read gets guards too, so that a stray read does not crash
     * before a stray write can be named. A buffer that is also written counts as written. */
    for (int reading = 0; reading <= !kn_is_built_in(launch->kernel); reading++)
        for (size_t i = 0; i < entry->parameter_count; i++) {
            const kn_parameter *parameter = &entry->parameters[i];
            kn_object *object = launch->arguments[i].object;
            bool wanted = object && (parameter->access == KN_READ_ONLY) == reading &&
                          !(reading && (object->is_image || parameter->is_constant));
            for (size_t j = 0; j < count; j++) wanted &= shadows[j].object != object;
            if (wanted)
                shadows[count++] = (shadow){object, parameter, object->mem,
                                            .guard_size = choose_guard(kn, launch, object)};
        }
    const kn_status status = run_in_shadows(kn, launch, shadows, count, events, problem);
    for (size_t i = 0; i < count; i++) {
        if (shadows[i].copy) clReleaseMemObject(shadows[i].copy);
        if (shadows[i].whole) clReleaseMemObject(shadows[i].whole);
    }
    return status;
}
