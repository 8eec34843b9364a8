#include "failures.h"

static void sweep(void (*prepare)(void), bool (*attempt)(void), atomic_long *calls,
                  atomic_long *fail_at)
{
    for (long step = 1;; step++) {
        prepare();
        const long doomed = *calls + step;
        *fail_at = doomed;
        const bool succeeded = attempt();
        *fail_at = 0;
        const bool reached = *calls >= doomed;
        if (!succeeded) {
            assert_true(reached && hooks.log.errors > 0);
            if (!strstr(hooks.log.text, "memory"))
                fail_msg("step %ld hides its cause: %s", step, hooks.log.text);
            if (!attempt())
                fail_msg("there is no recovery from step %ld: %s", step, hooks.log.text);
        }
        close_context();
        if (!reached) return;
    }
}

void fail_each_step(void (*prepare)(void), bool (*attempt)(void))
{
    layer_control *layer = test_require_layer();
    if (!test_sharing_layer())
        skip_because("it makes a context for each step, which is slow on a GPU");
    prepare();
    assert_true(attempt()); /* fills the caches, so that each round makes the same calls */
    sweep(prepare, attempt, &hooks.allocator.calls, &hooks.allocator.fail_at);
    sweep(prepare, attempt, &layer->calls, &layer->fail_at);
}
