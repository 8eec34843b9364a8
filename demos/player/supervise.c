/* The process that the user started. It opens no driver, so it survives whatever a kernel does, and
 * starts a new worker when one crashes, hangs or loses its device. */
#include <errno.h>
#include <glib.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "process.h"
#include "report.h"

enum { POLL_MS = 50 };

/* How long a kernel may delay a request to stop. */
static const double grace_seconds = 2;

typedef enum verdict { ENDED, HUNG, TOO_SLOW_TO_STOP } verdict;

/* It counts its own polls, so time spent suspended or asleep is not held against a kernel. */
static verdict watch_worker(session *shared, double patience, process_end *end)
{
    double stuck = 0, stopping = 0;
    for (unsigned seen = shared->progress; !await_worker(POLL_MS, end);) {
        const unsigned progress = shared->progress;
        stuck = shared->is_in_kernel && progress == seen ? stuck + POLL_MS / 1e3 : 0;
        seen = progress;
        shared->stop = interrupted();
        if (shared->stop && shared->phase < CLOSING) stopping += POLL_MS / 1e3;
        if (stuck >= patience) return HUNG;
        if (fmin(stuck, stopping) >= grace_seconds || stopping >= fmax(patience, 10))
            return TOO_SLOW_TO_STOP;
    }
    return ENDED;
}

/* A stray write may damage memory that only later code trips over. */
static void describe_crash(const session *shared, const char *cause, bool validates,
                           kn_error *fault)
{
    const char *advice = validates ? "look for a read outside a buffer, or a write far outside one"
                                   : "--validate names a buffer that is overrun";
    if (shared->is_in_kernel)
        demo_fail(fault, "%s: kernel %s crashed (%s); %s", shared->demo.name, shared->running,
                  cause, advice);
    else if (*shared->running)
        demo_fail(fault, "%s: the player crashed (%s) after kernel %s ran; %s", shared->demo.name,
                  cause, *shared->kernels ? shared->kernels : shared->running, advice);
    else
        demo_fail(fault, "the player crashed (%s)", cause);
}

/* Returns false if the worker ended of its own accord, and so has said all that there is to say. */
static bool describe_fault(session *shared, verdict how, process_end end, const options *given)
{
    kn_error *fault = &shared->fault;
    const char *name = shared->demo.name;
    if (how == HUNG)
        demo_fail(fault,
                  "%s: kernel %s did not come back within %g s, and was stopped; if it is only "
                  "slow, raise --patience",
                  name, shared->running, given->patience);
    else if (how == TOO_SLOW_TO_STOP && shared->is_in_kernel)
        demo_fail(fault, "%s: stopped while kernel %s was running", name, shared->running);
    else if (how == TOO_SLOW_TO_STOP)
        demo_fail(fault, "stopped in the middle of a frame or of loading");
    else if (end.was_killed)
        demo_fail(fault, "the player was killed, perhaps for lack of memory");
    else if (shared->lost_device)
        demo_fail(fault, "%s: the device was lost, most likely as kernel %s went out of bounds",
                  name, shared->running);
    else if (end.cause || (shared->phase != FINISHED && shared->is_in_kernel))
        describe_crash(shared, end.cause ? end.cause : "it ended the process", given->validate,
                       fault);
    else
        return false;
    return true;
}

/* The kernel that ended the worker may have written over these too. */
static void end_strings(session *shared)
{
    shared->running[sizeof shared->running - 1] = shared->kernels[sizeof shared->kernels - 1] = 0;
    shared->demo.name[sizeof shared->demo.name - 1] = 0;
}

/* Windows cannot remove a file until ffmpeg, which ends a moment after the worker, has closed it.
 */
static void remove_draft(const char *path)
{
    for (int attempt = 0; attempt < 50 && remove(path) != 0 && errno == EACCES; attempt++)
        g_usleep(10000);
}

int supervise(const options *given, char *const *argv)
{
    catch_signals(false);
    for (session *shared = share_with_workers(sizeof *shared); shared && start_worker(argv);) {
        process_end end = {0};
        const verdict how = watch_worker(shared, given->patience, &end);
        if (how != ENDED) kill_worker();
        end_strings(shared);
        if (!describe_fault(shared, how, end, given)) return end.code;
        report("%s", shared->fault.text);
        for (size_t i = 0; i < 2; i++) remove_draft(shared->drafts[i]);

        /* Without a kernel to blame, or before the first frame, a new worker would only follow. */
        if (given->frames || interrupted() || end.was_killed || shared->phase != PLAYING ||
            !*shared->running) {
            report_unsaved_sliders(&shared->demo);
            return end.was_killed ? end.code : EXIT_FAILURE;
        }
        shared->phase = STARTING;
        shared->is_in_kernel = shared->lost_device = false;
        shared->running[0] = '\0';
    }
    report("cannot start the player's second process: %s; --patience 0 needs none",
           strerror(errno));
    return EXIT_FAILURE;
}
