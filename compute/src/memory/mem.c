/* Device memory in an object's shape, whether that is a buffer's or an image's. */
#include "context/context.h"
#include "memory/object.h"

static const size_t corner[3] = {0};

kn_status kn_create_mem(kn_context *kn, const kn_object *object, size_t slack, cl_mem *mem,
                        kn_problem *problem)
{
    cl_int error;
    if (!object->is_image) {
        const size_t room = (size_t)kn->device.info.max_buffer_size - object->size;
        *mem = clCreateBuffer(kn->cl, CL_MEM_READ_WRITE, object->size + KN_MIN(slack, room), NULL,
                              &error);
        return kn_check_cl(problem, error, "clCreateBuffer");
    }
    static const cl_mem_object_type types[] = {CL_MEM_OBJECT_IMAGE2D, CL_MEM_OBJECT_IMAGE3D,
                                               CL_MEM_OBJECT_IMAGE2D_ARRAY};
    const cl_image_desc shape = {
        .image_type = types[object->shape],
        .image_width = object->extent[0],
        .image_height = object->extent[1],
        .image_depth = object->shape == KN_IMAGE_3D ? object->extent[2] : 0,
        .image_array_size = object->shape == KN_IMAGE_2D_ARRAY ? object->extent[2] : 0};
    const kn_format_facts *format = kn_facts_of(object->format);

    /* PoCL prints to stderr, or worse, when it is asked for a format that it lacks. */
    cl_image_format supported[512];
    cl_uint count = 0;
    if (kn->device.info.images)
        KN_TRY(KN_CL(problem, clGetSupportedImageFormats, kn->cl, CL_MEM_READ_WRITE,
                     shape.image_type, KN_COUNT(supported), supported, &count));
    for (size_t i = 0; i < KN_MIN(count, KN_COUNT(supported)); i++) {
        if (memcmp(&supported[i], &format->cl, sizeof format->cl) != 0) continue;
        *mem = clCreateImage(kn->cl, CL_MEM_READ_WRITE, &format->cl, &shape, NULL, &error);
        return kn_check_cl(problem, error, "clCreateImage");
    }
    return kn_set_problem(problem, KN_ERROR_UNSUPPORTED, "the device has no %s images%s",
                          format->name,
                          count ? "; those with four channels work everywhere" : " or any other");
}

kn_status kn_read_mem(kn_context *kn, const kn_object *object, cl_mem mem, void *bytes,
                      kn_problem *problem)
{
    if (object->is_image)
        return KN_CL(problem, clEnqueueReadImage, kn->queue, mem, CL_TRUE, corner, object->extent,
                     0, 0, bytes, 0, NULL, NULL);
    return KN_CL(problem, clEnqueueReadBuffer, kn->queue, mem, CL_TRUE, 0, object->size, bytes, 0,
                 NULL, NULL);
}

kn_status kn_write_mem(kn_context *kn, const kn_object *object, cl_mem mem, const void *bytes,
                       kn_problem *problem)
{
    if (object->is_image)
        return KN_CL(problem, clEnqueueWriteImage, kn->queue, mem, CL_TRUE, corner, object->extent,
                     0, 0, bytes, 0, NULL, NULL);
    return KN_CL(problem, clEnqueueWriteBuffer, kn->queue, mem, CL_TRUE, 0, object->size, bytes, 0,
                 NULL, NULL);
}

kn_status kn_copy_mem(kn_context *kn, const kn_object *object, cl_mem to, cl_mem from,
                      kn_problem *problem)
{
    if (object->is_image)
        return KN_CL(problem, clEnqueueCopyImage, kn->queue, from, to, corner, corner,
                     object->extent, 0, NULL, NULL);
    return KN_CL(problem, clEnqueueCopyBuffer, kn->queue, from, to, 0, 0, object->size, 0, NULL,
                 NULL);
}

kn_status kn_copy_with_buffer(kn_context *kn, const kn_object *object, cl_mem buffer, size_t offset,
                              bool to_buffer, kn_problem *problem)
{
    cl_mem own = object->mem;
    if (!object->is_image)
        return KN_CL(problem, clEnqueueCopyBuffer, kn->queue, to_buffer ? own : buffer,
                     to_buffer ? buffer : own, to_buffer ? 0 : offset, to_buffer ? offset : 0,
                     object->size, 0, NULL, NULL);
    if (to_buffer)
        return KN_CL(problem, clEnqueueCopyImageToBuffer, kn->queue, own, buffer, corner,
                     object->extent, offset, 0, NULL, NULL);
    return KN_CL(problem, clEnqueueCopyBufferToImage, kn->queue, buffer, own, offset, corner,
                 object->extent, 0, NULL, NULL);
}

kn_status kn_fill_mem(kn_context *kn, cl_mem mem, uint8_t byte, size_t size, kn_problem *problem)
{
    const uint8_t pattern[4] = {byte, byte, byte, byte};
    if (size <= KN_LARGEST_FILLED_BUFFER)
        return KN_CL(problem, clEnqueueFillBuffer, kn->queue, mem, pattern, size % 4 ? 1 : 4, 0,
                     size, 0, NULL, NULL);
    KN_TRY(KN_CL(problem, clEnqueueWriteBuffer, kn->queue, mem, CL_TRUE, 0, sizeof pattern, pattern,
                 0, NULL, NULL));
    for (size_t done = sizeof pattern; done < size; done *= 2)
        KN_TRY(KN_CL(problem, clEnqueueCopyBuffer, kn->queue, mem, mem, 0, done,
                     KN_MIN(size - done, done), 0, NULL, NULL));
    return KN_OK;
}
