/* A lost device. Drivers report one with many codes, and at whichever call comes next. */
#include "context/context.h"
#include "launch/kernel.h"

#include <stdio.h>

/* The device may be this many batches behind the host. */
enum { SUSPECT_BATCHES = 16 };

static void list_suspects(const kn_context *kn, char *names, size_t size)
{
    const kn_kernel_object *kernel;
    uint64_t latest = 0;
    for (size_t cursor = 0; (kernel = kn_pool_next(&kn->kernels, &cursor));)
        latest = KN_MAX(latest, kernel->batch);
    *names = '\0';
    for (size_t cursor = 0; (kernel = kn_pool_next(&kn->kernels, &cursor));) {
        const size_t used = strlen(names);
        if (kernel->launches && kernel->batch + SUSPECT_BATCHES > latest)
            snprintf(names + used, size - used, "%s'%s'",
                     used ? ", " : "; these ran last: ", kernel->name);
    }
}

bool kn_check_for_loss(kn_context *kn, kn_status failure)
{
    if (kn->loss.status != KN_OK) return true;
    if (failure != KN_ERROR_DEVICE_LOST) {
        const cl_int error =
            failure == KN_ERROR_DRIVER && kn->queue ? clFinish(kn->queue) : CL_SUCCESS;
        if (error == CL_SUCCESS || error == CL_OUT_OF_HOST_MEMORY) return false;
    }
    char suspects[KN_MESSAGE_SIZE / 2];
    list_suspects(kn, suspects, sizeof suspects);
    kn_blame(&kn->loss, KN_ERROR_DEVICE_LOST,
             "the device was lost, most likely to a kernel that went out of bounds%s", suspects);
    return true;
}

kn_status kn_report_loss(kn_context *kn)
{
    return kn->loss.status == KN_OK ? KN_OK : kn_fail(kn, kn->loss.status, "%s", kn->loss.text);
}
