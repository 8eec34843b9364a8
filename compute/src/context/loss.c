/* A lost device. Drivers report one with many codes, and at whichever call comes next. */
#include "context/context.h"

bool kn_check_for_loss(kn_context *kn, kn_status failure)
{
    if (kn->loss.status != KN_OK) return true;
    if (failure != KN_ERROR_DEVICE_LOST) {
        const cl_int error =
            failure == KN_ERROR_DRIVER && kn->queue ? clFinish(kn->queue) : CL_SUCCESS;
        if (error == CL_SUCCESS || error == CL_OUT_OF_HOST_MEMORY) return false;
    }
    char kernels[KN_MESSAGE_SIZE / 2];
    kn->list_recent_kernels(kn, kernels, sizeof kernels);
    kn_set_problem(&kn->loss, KN_ERROR_DEVICE_LOST,
                   "the device was lost, most likely to a kernel that went out of bounds%s",
                   kernels);
    return true;
}

kn_status kn_report_loss(kn_context *kn)
{
    return kn->loss.status == KN_OK ? KN_OK : kn_fail(kn, kn->loss.status, "%s", kn->loss.text);
}

kn_status kn_report(kn_context *kn, const char *subject, const kn_problem *problem)
{
    /* Once the device is lost, its driver's other complaints would only mislead. */
    if (problem->status >= KN_ERROR_UNSUPPORTED && kn_check_for_loss(kn, problem->status))
        return kn_report_loss(kn);
    return kn_fail(kn, problem->status, "%s: %s", subject, problem->text);
}
