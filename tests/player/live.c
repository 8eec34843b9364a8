#include "player.h"

#include <signal.h>

typedef struct awaited {
    const char *path, *part;
    size_t times;
} awaited;

static size_t count_in_file(const char *path, const char *part)
{
    char *text = test_read(path, NULL);
    const size_t count = text ? count_parts(text, part) : 0;
    free(text);
    return count;
}

static bool has_come(void *user)
{
    const awaited *wanted = user;
    return count_in_file(wanted->path, wanted->part) >= wanted->times;
}

void await_message(test_process player, const char *part, size_t times)
{
    if (test_wait_until(has_come, &(awaited){player.err_path, part, times})) return;
    fail_msg("knead never said '%s' %zu times, only:\n%s", part, times,
             stop_player(player, SIGKILL).err);
}

void await_frame(const char *trace)
{
    /* The trace is buffered, so the first frames to appear may be old ones. */
    static const char frame[] = "\"name\": \"frame\"";
    for (int flush = 0; flush < 2; flush++)
        if (!test_wait_until(has_come, &(awaited){trace, frame, count_in_file(trace, frame) + 1}))
            fail_msg("knead draws no frames");
}

void save_file(const char *path, const char *text)
{
    assert_int_equal(rename(test_write(test_path("saving"), text), path), 0);
}

test_output stop_player(test_process player, int signal_number)
{
    kill(player.id, signal_number);
    return finish_player(player);
}
