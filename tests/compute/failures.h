/* Fails each allocation, and then each OpenCL call, of a piece of work in turn. Every time, the
 * work must give its right result or an error, succeed when tried again, and leak nothing. */
#ifndef KNEAD_TEST_FAILURES_H
#define KNEAD_TEST_FAILURES_H

#include "fixture.h"

/* `prepare` makes the context. `attempt` returns false at its first error, and checks its result
 * if there is none. */
void fail_each_step(void (*prepare)(void), bool (*attempt)(void));

#endif
