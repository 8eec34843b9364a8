#include "base/problem.h"

#include "base/heap.h"

#include "base/opencl.h"
#include <stdarg.h>
#include <stdio.h>

kn_status kn_set_problem(kn_problem *problem, kn_status status, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    vsnprintf(problem->text, sizeof problem->text, format, values);
    va_end(values);
    return problem->status = status;
}

#define LOST "the device was lost, perhaps to a kernel that went out of bounds"

static const struct {
    cl_int code;
    kn_status status;
    const char *meaning;
} meanings[] = {
    {CL_DEVICE_NOT_AVAILABLE, KN_ERROR_DRIVER, "the device is not available"},
    {CL_COMPILER_NOT_AVAILABLE, KN_ERROR_UNSUPPORTED, "the driver has no compiler"},
    {CL_MEM_OBJECT_ALLOCATION_FAILURE, KN_ERROR_MEMORY, "the device is out of memory"},
    {CL_OUT_OF_RESOURCES, KN_ERROR_DRIVER, "the device is out of resources"},
    {CL_OUT_OF_HOST_MEMORY, KN_ERROR_MEMORY, "the host is out of memory"},
    {CL_IMAGE_FORMAT_NOT_SUPPORTED, KN_ERROR_UNSUPPORTED, "the device lacks this image format"},
    {CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, KN_ERROR_UNSUPPORTED, "the driver refuses this format"},
    {CL_INVALID_IMAGE_SIZE, KN_ERROR_RANGE, "the image is too large for the device"},
    {CL_INVALID_BUFFER_SIZE, KN_ERROR_MEMORY, "the buffer is too large for the device"},
    {CL_INVALID_WORK_GROUP_SIZE, KN_ERROR_RANGE, "the driver refuses this group size"},
    {CL_INVALID_GL_OBJECT, KN_ERROR_UNSUPPORTED, "the driver refuses this GL object"},
    {CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR, KN_ERROR_UNSUPPORTED,
     "the driver refuses this GL context"},
    {CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, KN_ERROR_DEVICE_LOST, LOST},
    /* Knead's queue is always valid, so this is how NVIDIA says that a kernel faulted. */
    {CL_INVALID_COMMAND_QUEUE, KN_ERROR_DEVICE_LOST, LOST},
};

kn_status kn_check_cl(kn_problem *problem, int32_t error, const char *call)
{
    if (error == CL_SUCCESS) return KN_OK;
    for (size_t i = 0; i < KN_COUNT(meanings); i++)
        if (meanings[i].code == error)
            return kn_set_problem(problem, meanings[i].status, "%s (%s gave %d)",
                                  meanings[i].meaning, call, error);
    return kn_set_problem(problem, KN_ERROR_DRIVER, "%s gave OpenCL error %d", call, error);
}
