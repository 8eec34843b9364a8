/* For a driver that shares with GL by itself: these only count what it makes. */
#include "internal.h"

static cl_context create_context(const cl_context_properties *properties, cl_uint count,
                                 const cl_device_id *devices,
                                 void (*notify)(const char *, const void *, size_t, void *),
                                 void *user, cl_int *error)
{
    const cl_int fault = injected("clCreateContext");
    if (fault) return refuse(error, fault);
    return tracked(driver->clCreateContext(properties, count, devices, notify, user, error),
                   LAYER_CONTEXT);
}

static cl_mem from_buffer(cl_context context, cl_mem_flags flags, cl_GLuint name, cl_int *error)
{
    const cl_int fault = injected("clCreateFromGLBuffer");
    if (fault) return refuse(error, fault);
    return tracked(driver->clCreateFromGLBuffer(context, flags, name, error), LAYER_MEMORY);
}

static cl_mem from_texture(cl_context context, cl_mem_flags flags, cl_GLenum target, cl_GLint level,
                           cl_GLuint name, cl_int *error)
{
    return tracked(driver->clCreateFromGLTexture(context, flags, target, level, name, error),
                   LAYER_MEMORY);
}

static cl_mem from_renderbuffer(cl_context context, cl_mem_flags flags, cl_GLuint name,
                                cl_int *error)
{
    return tracked(driver->clCreateFromGLRenderbuffer(context, flags, name, error), LAYER_MEMORY);
}

static cl_mem import_buffer(cl_context context, const cl_mem_properties *properties,
                            cl_mem_flags flags, size_t size, void *host, cl_int *error)
{
    const cl_int fault = injected("clCreateBufferWithProperties");
    if (fault) return refuse(error, fault);
    return tracked(
        driver->clCreateBufferWithProperties(context, properties, flags, size, host, error),
        LAYER_MEMORY);
}

static cl_int acquire(cl_command_queue queue, cl_uint count, const cl_mem *list, cl_uint wait_count,
                      const cl_event *wait_list, cl_event *event)
{
    cl_int error = injected("clEnqueueAcquireGLObjects");
    if (!error)
        error = driver->clEnqueueAcquireGLObjects(queue, count, list, wait_count, wait_list, event);
    return enqueued(error, queue, event);
}

static cl_int release(cl_command_queue queue, cl_uint count, const cl_mem *list, cl_uint wait_count,
                      const cl_event *wait_list, cl_event *event)
{
    return enqueued(
        driver->clEnqueueReleaseGLObjects(queue, count, list, wait_count, wait_list, event), queue,
        event);
}

void add_native(cl_icd_dispatch *table)
{
    table->clCreateContext = create_context;
    table->clCreateFromGLBuffer = from_buffer;
    table->clCreateFromGLTexture = from_texture;
    table->clCreateFromGLRenderbuffer = from_renderbuffer;
    table->clCreateBufferWithProperties = import_buffer;
    table->clEnqueueAcquireGLObjects = acquire;
    table->clEnqueueReleaseGLObjects = release;
}
