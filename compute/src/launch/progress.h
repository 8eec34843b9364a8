/* Which of the caller's kernels the device has in hand, so that one which crashes or hangs can be
 * named: through kn_desc.running, or else by a watchdog thread. */
#ifndef KN_PROGRESS_H
#define KN_PROGRESS_H

#include "base/platform.h"
#include "launch/frame.h"

enum { KN_KERNEL_LIST_SIZE = 256 };

typedef struct kn_progress {
    kn_thread *watchdog; /* or NULL */
    kn_monitor *monitor; /* if there is a watchdog, it guards the rest */
    char kernels[KN_KERNEL_LIST_SIZE];
    bool has_new_code; /* the latest run has a kernel that has never come back */
    uint64_t calls;    /* that may wait for the device */
    bool is_in_call, stopping;
} kn_progress;

kn_status kn_open_progress(kn_context *kn, kn_problem *problem);
void kn_close_progress(kn_context *kn);

/* A batch is enqueued in runs. This names the kernels of the one that starts at `first`, and
 * returns the command after it. */
const kn_command *kn_start_run(kn_context *kn, const kn_command *first);
kn_status kn_end_run(kn_context *kn, bool is_last, kn_problem *problem);

/* Waits for the whole queue. */
kn_status kn_finish_queue(kn_context *kn, kn_problem *problem);

/* Call it before and after anything that may wait for the device. */
void kn_watch_call(kn_context *kn, bool is_in_call);

/* Waits for the kernels that kn_desc.running has heard of. A failure shows at the next call. */
void kn_see_kernels_end(kn_context *kn);

#endif
