#include "fixture.h"

#include <CL/cl.h>

#include <pthread.h>
#include <semaphore.h>
#include <time.h>

#define SECONDS_UNTIL_FORCED 20

static cl_event gate;
static pthread_t keeper;
static sem_t asked_to_open;
static bool was_forced;

static int32_t enqueue_gate(void *user, const kn_native_handles *handles)
{
    (void)user;
    cl_int error = CL_SUCCESS;
    gate = clCreateUserEvent(handles->context, &error);
    return error ? error : clEnqueueBarrierWithWaitList(handles->queue, 1, &gate, NULL);
}

static void *keep_gate(void *unused)
{
    const struct timespec deadline = {.tv_sec = time(NULL) + SECONDS_UNTIL_FORCED};
    was_forced = sem_timedwait(&asked_to_open, &deadline) != 0;
    clSetUserEventStatus(gate, CL_COMPLETE);
    clReleaseEvent(gate);
    return unused;
}

void close_gate(void)
{
    assert_ok(kn_finish(kn));
    assert_ok(kn_native(kn, &(kn_native_desc){.run = enqueue_gate}));
    sem_init(&asked_to_open, 0, 0);
    assert_int_equal(pthread_create(&keeper, NULL, keep_gate, NULL), 0);
}

void open_gate(void)
{
    sem_post(&asked_to_open);
    pthread_join(keeper, NULL);
    sem_destroy(&asked_to_open);
    if (was_forced) fail_msg("%s", "a call waited for the device");
}
