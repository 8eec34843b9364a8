/* The `copy` route: CL has its own memory, and what changed hands goes through the host, in loads
 * that each fill a slot of staging memory. A load holds many small objects, or part of a large
 * buffer, or a whole image. */
#include "context/context.h"
#include "share/gl_object.h"
#include "share/staging.h"

enum { LARGEST_LOAD = 8 << 20, PART_ALIGNMENT = 256 };

typedef struct transfer {
    kn_staging *staging;
    const kn_objects *objects;
    bool to_gl;
    size_t index, offset; /* of the object that comes next, and within it */
    size_t slot;
} transfer;

typedef struct part {
    const kn_object *object;
    size_t offset, size;
    size_t at; /* in the staging memory */
} part;

/* A buffer that is in the host's memory already needs no staging: GL can copy straight to it. */
static bool is_direct(const kn_context *kn, const kn_object *object)
{
    return kn->device.info.host_memory && !object->is_image;
}

static bool moves(const kn_object *object, bool to_gl)
{
    return to_gl ? object->written : object->stale;
}

static kn_status open_copy(kn_context *kn, void **state, kn_problem *problem)
{
    *state = kn_arena_take(&kn->arena, 1, sizeof(kn_staging));
    return *state ? kn_open_queue(kn, NULL, problem) : kn_set_out_of_memory(problem);
}

static void close_copy(kn_context *kn, void *state)
{
    kn_free_staging(kn, state);
}

static kn_status attach_copy(kn_context *kn, void *state, kn_object *object, kn_problem *problem)
{
    const size_t load = object->is_image ? object->size : KN_MIN(object->size, LARGEST_LOAD);
    if (!is_direct(kn, object)) KN_TRY(kn_reserve_staging(kn, state, load, problem));
    KN_TRY(kn_create_mem(kn, object, KN_SLACK, &object->mem, problem));
    if (object->is_image || !object->gl.owned ||
        kn_gl_create(kn->sharing, object, problem) == KN_OK)
        return KN_OK;
    clReleaseMemObject(object->mem);
    return problem->status;
}

static void detach_copy(kn_context *kn, void *state, kn_object *object)
{
    (void)kn;
    (void)state;
    clReleaseMemObject(object->mem);
}

/* Skips to the next object that goes through staging; false if there is none. */
static bool has_more(const kn_context *kn, transfer *job)
{
    for (; job->index < job->objects->count; job->index++) {
        const kn_object *object = job->objects->items[job->index];
        if (moves(object, job->to_gl) && !is_direct(kn, object)) return true;
    }
    return false;
}

/* Steps from one part of a load, at first zeroed, to the next; false once the load is complete. */
static bool next_part(const kn_context *kn, transfer *job, part *current)
{
    const size_t slot_size = job->staging->slot_size, slot_start = job->slot * slot_size;
    const size_t end = KN_MAX(current->at + current->size, slot_start);
    const size_t at = (end + PART_ALIGNMENT - 1) / PART_ALIGNMENT * PART_ALIGNMENT;
    const size_t room = slot_start + slot_size - at;
    if (!room || !has_more(kn, job)) return false;
    const kn_object *object = job->objects->items[job->index];
    if (object->is_image && object->size > room) return false;

    *current = (part){object, job->offset, KN_MIN(object->size - job->offset, room), at};
    job->offset = (job->offset + current->size) % object->size;
    job->index += job->offset == 0;
    return true;
}

/* GL's half of one load, which is started but not waited for. */
static void move_in_gl(kn_context *kn, transfer *job)
{
    const GLuint buffer = job->staging->gl_buffer;
    for (part next = {0}; next_part(kn, job, &next);) {
        kn_object range = *next.object;
        range.gl.offset += next.offset;
        range.size = next.size;
        void *place = buffer ? (void *)next.at : job->staging->bytes + next.at;
        if (job->to_gl)
            kn_gl_upload(kn->sharing, &range, buffer, place);
        else
            kn_gl_download(kn->sharing, &range, buffer, place);
    }
    kn_fence_slot(kn, job->staging, job->slot);
    job->slot ^= 1;
}

static kn_status enqueue_part(kn_context *kn, const part *next, void *bytes, bool to_gl,
                              kn_problem *problem)
{
    static const size_t corner[3] = {0};
    const kn_object *object = next->object;
    if (object->is_image)
        return to_gl ? KN_CL(problem, clEnqueueReadImage, kn->queue, object->mem, CL_FALSE, corner,
                             object->extent, 0, 0, bytes, 0, NULL, NULL)
                     : KN_CL(problem, clEnqueueWriteImage, kn->queue, object->mem, CL_FALSE, corner,
                             object->extent, 0, 0, bytes, 0, NULL, NULL);
    return to_gl ? KN_CL(problem, clEnqueueReadBuffer, kn->queue, object->mem, CL_FALSE,
                         next->offset, next->size, bytes, 0, NULL, NULL)
                 : KN_CL(problem, clEnqueueWriteBuffer, kn->queue, object->mem, CL_FALSE,
                         next->offset, next->size, bytes, 0, NULL, NULL);
}

/* CL's half of one load, which is waited for. */
static kn_status move_in_cl(kn_context *kn, transfer *job, kn_problem *problem)
{
    kn_wait_for_slot(kn, job->staging, job->slot);
    kn_status status = KN_OK;
    for (part next = {0}; status == KN_OK && next_part(kn, job, &next);)
        status = enqueue_part(kn, &next, job->staging->bytes + next.at, job->to_gl, problem);
    job->slot ^= 1;
    KN_TRY(KN_CL(problem, clFinish, kn->queue));
    return status;
}

static kn_status move_directly(kn_context *kn, const kn_object *buffer, bool to_gl,
                               kn_problem *problem)
{
    cl_int error;
    void *bytes = clEnqueueMapBuffer(kn->queue, buffer->mem, CL_TRUE,
                                     to_gl ? CL_MAP_READ : CL_MAP_WRITE_INVALIDATE_REGION, 0,
                                     buffer->size, 0, NULL, NULL, &error);
    KN_TRY(kn_check_cl(problem, error, "clEnqueueMapBuffer"));
    if (to_gl)
        kn_gl_upload(kn->sharing, buffer, 0, bytes);
    else
        kn_gl_download(kn->sharing, buffer, 0, bytes);
    return KN_CL(problem, clEnqueueUnmapMemObject, kn->queue, buffer->mem, bytes, 0, NULL, NULL);
}

/* Each side works on one slot while the other side works on the other. */
static kn_status move_all(kn_context *kn, kn_staging *staging, const kn_objects *objects,
                          bool to_gl, kn_problem *problem)
{
    transfer in_cl = {.staging = staging, .objects = objects, .to_gl = to_gl}, in_gl = in_cl;
    if (!to_gl && has_more(kn, &in_gl)) move_in_gl(kn, &in_gl);
    while (has_more(kn, &in_cl)) {
        if (!to_gl && has_more(kn, &in_gl)) move_in_gl(kn, &in_gl);
        KN_TRY(move_in_cl(kn, &in_cl, problem));
        if (to_gl) move_in_gl(kn, &in_gl);
    }
    /* NVIDIA lets the game's next glBufferSubData overtake a copy from pinned memory. */
    for (size_t slot = 0; to_gl && slot < 2; slot++) kn_wait_for_slot(kn, staging, slot);
    for (size_t i = 0; i < objects->count; i++) {
        const kn_object *object = objects->items[i];
        if (!moves(object, to_gl)) continue;
        if (is_direct(kn, object)) KN_TRY(move_directly(kn, object, to_gl, problem));
        *(to_gl ? &kn->counters.bytes_returned : &kn->counters.bytes_fetched) += object->size;
    }
    return KN_OK;
}

static kn_status acquire_copy(kn_context *kn, void *state, const kn_objects *objects,
                              kn_problem *problem)
{
    return move_all(kn, state, objects, false, problem);
}

static kn_status release_copy(kn_context *kn, void *state, const kn_objects *objects,
                              kn_problem *problem)
{
    return move_all(kn, state, objects, true, problem);
}

const kn_route kn_copy_route = {KN_SHARE_COPY, open_copy,    close_copy,  attach_copy,
                                detach_copy,   acquire_copy, release_copy};
