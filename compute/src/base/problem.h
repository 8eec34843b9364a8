/* A failure on its way up. Only the public call that gets it reports it, since a caller may yet
 * fall back, and the build thread may not touch the log. */
#ifndef KN_PROBLEM_H
#define KN_PROBLEM_H

#include <knead/layer.h>

enum { KN_MESSAGE_SIZE = 1024 };

typedef struct kn_problem {
    kn_status status;
    char text[KN_MESSAGE_SIZE];
} kn_problem;

/* These fill the problem in, and return its status. */
kn_status kn_set_problem(kn_problem *problem, kn_status status, const char *format, ...)
    KN_PRINTF(3, 4);

static inline kn_status kn_set_out_of_memory(kn_problem *problem)
{
    kn_set_problem(problem, KN_ERROR_MEMORY, "the host is out of memory");
    return KN_ERROR_MEMORY;
}

/* KN_OK, with the problem untouched, for CL_SUCCESS. */
kn_status kn_check_cl(kn_problem *problem, int32_t error, const char *call);

/* Returns from the calling function unless the status is KN_OK. */
#define KN_TRY(status)                                                                             \
    do {                                                                                           \
        const kn_status kn_tried = (status);                                                       \
        if (kn_tried != KN_OK) return kn_tried;                                                    \
    } while (0)

/* Calls an OpenCL function that returns its error code. */
#define KN_CL(problem, function, ...) kn_check_cl(problem, function(__VA_ARGS__), #function)

#endif
