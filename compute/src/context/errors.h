/* Reporting a failure to the game, beside the public kn_fail. */
#ifndef KN_ERRORS_H
#define KN_ERRORS_H

#include "base/problem.h"

/* Reports a problem as "SUBJECT: TEXT", and returns its status. */
kn_status kn_report(kn_context *kn, const char *subject, const kn_problem *problem);
kn_status kn_fail_memory(kn_context *kn);

/* After a failed OpenCL call: whether the device is lost. It may wait for the queue to find out. */
bool kn_check_for_loss(kn_context *kn, kn_status failure);
kn_status kn_report_loss(kn_context *kn); /* KN_OK if there is none */

/* KN_ERROR_USAGE, naming `what`, if the context or the pointer is null. */
static inline kn_status kn_require(kn_context *kn, const void *pointer, const char *what)
{
    if (kn && pointer) return KN_OK;
    kn_fail(kn, KN_ERROR_USAGE, "%s is NULL", what);
    return KN_ERROR_USAGE;
}

/* For a call whose handle was not found, which has been reported if there is a context. */
static inline kn_status kn_bad_handle(const kn_context *kn)
{
    return kn ? KN_ERROR_HANDLE : KN_ERROR_USAGE;
}

#endif
