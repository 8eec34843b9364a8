/* The `mapped` route: CL works in the host memory of a persistently mapped GL buffer. OpenCL
 * promises that such memory is current only while it is mapped, so it is mapped while GL has it. */
#include "context/context.h"
#include "share/gl_object.h"

static kn_status open_mapped(kn_context *kn, void **state, kn_problem *problem)
{
    (void)state;
    if (!kn->device.info.host_memory)
        return kn_set_problem(problem, KN_ERROR_UNSUPPORTED,
                              "the device has its own memory, so it would work on a copy");
    if (!kn->sharing->gl.BufferStorage)
        return kn_set_problem(problem, KN_ERROR_UNSUPPORTED,
                              "GL lacks persistent mapping (version 4.4, or ARB_buffer_storage)");
    return kn_open_queue(kn, NULL, problem);
}

static void close_mapped(kn_context *kn, void *state)
{
    (void)kn;
    (void)state;
}

/* While the buffer is mapped for CL too, `route_data` is that mapping. */
static kn_status release_to_gl(kn_context *kn, kn_object *object, kn_problem *problem)
{
    cl_int error;
    object->route_data =
        clEnqueueMapBuffer(kn->queue, object->mem, CL_FALSE, CL_MAP_READ | CL_MAP_WRITE, 0,
                           object->size, 0, NULL, NULL, &error);
    return kn_check_cl(problem, error, "clEnqueueMapBuffer");
}

static kn_status take_from_gl(kn_context *kn, kn_object *object, kn_problem *problem)
{
    if (object->route_data)
        KN_TRY(KN_CL(problem, clEnqueueUnmapMemObject, kn->queue, object->mem, object->route_data,
                     0, NULL, NULL));
    object->route_data = NULL;
    return KN_OK;
}

static void detach_mapped(kn_context *kn, void *state, kn_object *object)
{
    (void)state;
    take_from_gl(kn, object, &(kn_problem){0});
    clFinish(kn->queue);
    clReleaseMemObject(object->mem);
}

static kn_status work_in(kn_context *kn, kn_object *object, void *bytes, size_t size,
                         kn_problem *problem)
{
    if (!bytes) return kn_set_problem(problem, KN_ERROR_MEMORY, "GL cannot map %zu bytes", size);
    cl_int error;
    object->mem = clCreateBuffer(kn->cl, CL_MEM_USE_HOST_PTR, size, bytes, &error);
    KN_TRY(kn_check_cl(problem, error, "clCreateBuffer"));
    object->zero_copy = true;
    if (release_to_gl(kn, object, problem) == KN_OK && KN_CL(problem, clFinish, kn->queue) == KN_OK)
        return KN_OK;
    detach_mapped(kn, NULL, object);
    return problem->status;
}

static kn_status attach_mapped(kn_context *kn, void *state, kn_object *object, kn_problem *problem)
{
    (void)state;
    if (object->is_image || !object->gl.owned)
        return kn_set_problem(problem, KN_ERROR_UNSUPPORTED,
                              "'mapped' works only in buffers that Knead allocates");
    /* Intel's GPUs copy unless the size is a multiple of a cache line. */
    const size_t size = (object->size + KN_SLACK + 63) / 64 * 64;
    void *bytes =
        kn_gl_create_mapped(&kn->sharing->gl, size, GL_DYNAMIC_STORAGE_BIT, &object->gl.name);
    object->gl.refuses_sub_data = false;
    const kn_status status = work_in(kn, object, bytes, size, problem);
    if (status != KN_OK) kn_gl_delete(kn->sharing, object);
    return status;
}

static kn_status acquire_mapped(kn_context *kn, void *state, const kn_objects *objects,
                                kn_problem *problem)
{
    (void)state;
    kn->sharing->gl.Finish();
    for (size_t i = 0; i < objects->count; i++)
        KN_TRY(take_from_gl(kn, objects->items[i], problem));
    return KN_OK;
}

static kn_status release_mapped(kn_context *kn, void *state, const kn_objects *objects,
                                kn_problem *problem)
{
    (void)state;
    kn_status status = KN_OK;
    for (size_t i = 0; i < objects->count && status == KN_OK; i++)
        status = release_to_gl(kn, objects->items[i], problem);
    KN_TRY(KN_CL(problem, clFinish, kn->queue));
    return status;
}

const kn_route kn_mapped_route = {KN_SHARE_MAPPED, open_mapped,    close_mapped,  attach_mapped,
                                  detach_mapped,   acquire_mapped, release_mapped};
