/* The device's OpenCL context and its one queue. */
#include "context/context.h"

kn_status kn_open_queue(kn_context *kn, const cl_context_properties *properties,
                        kn_problem *problem)
{
    if (kn->queue && !properties) return KN_OK;
    kn_close_queue(kn);

    const cl_context_properties plain[] = {CL_CONTEXT_PLATFORM,
                                           (cl_context_properties)kn->device.platform, 0};
    cl_int error;
    kn->cl =
        clCreateContext(properties ? properties : plain, 1, &kn->device.id, NULL, NULL, &error);
    KN_TRY(kn_check_cl(problem, error, "clCreateContext"));
    kn->queue = clCreateCommandQueue(kn->cl, kn->device.id, CL_QUEUE_PROFILING_ENABLE, &error);
    if (error != CL_SUCCESS) kn_close_queue(kn);
    return kn_check_cl(problem, error, "clCreateCommandQueue");
}

void kn_close_queue(kn_context *kn)
{
    if (kn->queue) {
        /* Ending an object can enqueue work, such as an unmap. Intel's CPU runtime crashes if the
         * process ends while that runs. */
        clFinish(kn->queue);
        clReleaseCommandQueue(kn->queue);
    }
    if (kn->cl) clReleaseContext(kn->cl);
    kn->queue = NULL;
    kn->cl = NULL;
}
