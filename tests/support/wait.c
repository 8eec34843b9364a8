#include "support.h"

#include <time.h>

static double seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

double test_patience(void)
{
    const char *text = getenv("KNEAD_TEST_PATIENCE");
    return text ? (double)strtol(text, NULL, 10) : 180;
}

bool test_wait_until(bool (*condition)(void *user), void *user)
{
    const double deadline = seconds() + test_patience();
    while (!condition(user)) {
        if (seconds() > deadline) return false;
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    }
    return true;
}
