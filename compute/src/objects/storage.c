#include "objects/storage.h"

#include "context/context.h"
#include "launch/frame.h"
#include "objects/transfer.h"
#include "share/gl_object.h"

static kn_pool *pool_of(kn_context *kn, const kn_object *object)
{
    return object->is_image ? &kn->images : &kn->buffers;
}

static bool same_gl_object(const kn_object *a, const kn_object *b)
{
    return a->shared && b->shared && a->gl.name == b->gl.name &&
           (a->gl.target == GL_RENDERBUFFER) == (b->gl.target == GL_RENDERBUFFER);
}

/* A route that copies would give two handles on the same bytes two different contents. */
static kn_status refuse_overlap(kn_context *kn, const kn_object *object, kn_problem *problem)
{
    const kn_gl_side *side = &object->gl;
    const kn_object *other;
    for (size_t cursor = 0; (other = kn_pool_next(pool_of(kn, object), &cursor));) {
        if (other == object || !other->mem || !same_gl_object(object, other)) continue;
        if (object->is_image ? other->gl.target == side->target && other->gl.level == side->level
                             : other->gl.offset < side->offset + object->size &&
                                   side->offset < other->gl.offset + other->size)
            return kn_set_problem(
                problem, KN_ERROR_USAGE,
                "it overlaps %s, which is wrapped already; use or destroy that handle",
                other->title);
    }
    return KN_OK;
}

static kn_status check_size(const kn_context *kn, const kn_object *object, kn_problem *problem)
{
    const kn_device_info *device = &kn->device.info;
    if (object->size > device->max_buffer_size)
        return kn_set_problem(problem, KN_ERROR_MEMORY,
                              "%zu bytes are too large: the device (%s) takes at most %llu in one "
                              "buffer; use fewer elements",
                              object->size, device->name,
                              (unsigned long long)device->max_buffer_size);
    if (object->element_size && object->size % object->element_size)
        return kn_set_problem(problem, KN_ERROR_USAGE,
                              "its %zu bytes are no whole number of %zu-byte elements",
                              object->size, object->element_size);
    return KN_OK;
}

static kn_status zero(kn_context *kn, const kn_object *object, kn_problem *problem)
{
    const cl_uint4 zeros = {0};
    if (object->is_image)
        return KN_CL(problem, clEnqueueFillImage, kn->queue, object->mem, &zeros,
                     (const size_t[3]){0}, object->extent, 0, NULL, NULL);
    return kn_fill_mem(kn, object->mem, 0, object->size, problem);
}

static kn_status allocate_unshared(kn_context *kn, kn_object *object, const void *data,
                                   kn_problem *problem)
{
    if (object->memory) {
        cl_int error;
        object->mem =
            clCreateBuffer(kn->cl, CL_MEM_USE_HOST_PTR, object->size, object->memory, &error);
        return kn_check_cl(problem, error, "clCreateBuffer");
    }
    KN_TRY(kn_create_mem(kn, object, KN_SLACK, &object->mem, problem));
    /* Drivers allocate at first use, so this is also where a lack of memory shows. */
    const kn_status status =
        data ? kn_write_mem(kn, object, object->mem, data, problem) : zero(kn, object, problem);
    if (status != KN_OK) clReleaseMemObject(object->mem);
    return status;
}

static kn_status give_storage(kn_context *kn, kn_object *object, const void *data,
                              kn_problem *problem)
{
    if (object->shared) KN_TRY(kn_require_gl(kn, problem));
    if (object->shared && !object->gl.owned) {
        KN_TRY(kn_gl_measure(kn->sharing, object, problem));
        KN_TRY(refuse_overlap(kn, object, problem));
    }
    KN_TRY(check_size(kn, object, problem));
    return object->shared ? kn_share_object(kn, object, data, problem)
                          : allocate_unshared(kn, object, data, problem);
}

uint64_t kn_add_object(kn_context *kn, const kn_object *described, const void *data)
{
    kn_object *object = kn_allocate(kn, 1, sizeof *object);
    if (!object) return 0;
    *object = *described;
    object->id = kn_pool_add(kn, pool_of(kn, object), object);

    kn_problem problem;
    if (object->id && give_storage(kn, object, data, &problem) == KN_OK) return object->id;
    if (object->id) kn_report(kn, object->title, &problem);
    kn_pool_remove(pool_of(kn, object), object->id);
    kn_free(kn, object);
    return 0;
}

static kn_status check_rewrappable(kn_context *kn, const kn_object *object)
{
    if (object->batch == kn->frame->batch || object->mapping.bytes)
        return kn_fail(kn, KN_ERROR_STATE,
                       "%s is mapped, or used in the open pair; respecify and re-wrap it before "
                       "kn_begin",
                       object->title);
    return KN_OK;
}

kn_status kn_rewrap_object(kn_context *kn, kn_object *object)
{
    kn_problem problem;
    if (!object->shared || object->gl.owned)
        return kn_fail(kn, KN_ERROR_USAGE, "%s is not wrapped: Knead made its storage",
                       object->title);
    if (kn_require_gl(kn, &problem) != KN_OK) return kn_report(kn, object->title, &problem);

    /* All of a GL object's ranges or levels must let go of the old storage before any takes the
     * new. */
    const kn_pool *pool = pool_of(kn, object);
    kn_object *part;
    for (size_t cursor = 0; (part = kn_pool_next(pool, &cursor));)
        if (same_gl_object(part, object)) KN_TRY(check_rewrappable(kn, part));
    for (size_t cursor = 0; (part = kn_pool_next(pool, &cursor));)
        if (same_gl_object(part, object)) kn_unshare_object(kn, part);

    kn_status status = KN_OK;
    for (size_t cursor = 0; (part = kn_pool_next(pool, &cursor));)
        if (same_gl_object(part, object) && give_storage(kn, part, NULL, &problem) != KN_OK)
            status = kn_report(kn, part->title, &problem);
    return status;
}

kn_status kn_destroy_object(kn_context *kn, kn_object *object)
{
    if (object->mapping.bytes) kn_drop_mapping(kn, object);
    const kn_status status = object->batch == kn->frame->batch ? kn_submit(kn) : KN_OK;
    if (object->shared) {
        kn_unshare_object(kn, object);
    } else {
        if (object->memory) clFinish(kn->queue); /* so that the caller may free it */
        clReleaseMemObject(object->mem);
    }
    kn_pool_remove(pool_of(kn, object), object->id);
    kn_free(kn, object);
    return status;
}
