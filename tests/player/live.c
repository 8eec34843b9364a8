#include "player.h"

#include <glob.h>
#include <signal.h>
#include <sys/stat.h>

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

typedef struct growing {
    char pattern[4096];
    off_t size;
} growing;

static bool has_grown(void *user)
{
    growing *file = user;
    glob_t drafts;
    struct stat now;
    const bool found =
        glob(file->pattern, 0, NULL, &drafts) == 0 && stat(*drafts.gl_pathv, &now) == 0;
    globfree(&drafts);
    if (!found || now.st_size == file->size) return false;
    file->size = now.st_size;
    return true;
}

void await_frame(const char *trace)
{
    /* The first look takes its size. It is buffered, so the second may show old frames. */
    growing file = {0};
    snprintf(file.pattern, sizeof file.pattern, "%s.*.tmp", trace);
    for (int look = 0; look < 3; look++)
        if (!test_wait_until(has_grown, &file)) fail_msg("knead draws no frames");
}

void save_file(const char *path, const char *text)
{
    assert_int_equal(rename(test_write(test_path("saving"), text), path), 0);
}

int find_worker(test_process player)
{
    char path[64], children[64] = "";
    snprintf(path, sizeof path, "/proc/%d/task/%d/children", player.id, player.id);
    FILE *file = fopen(path, "r");
    if (!file) test_die("cannot read %s", path);
    assert_non_null(fgets(children, sizeof children, file));
    fclose(file);
    return (int)strtol(children, NULL, 10);
}

test_output stop_player(test_process player, int signal_number)
{
    kill(player.id, signal_number);
    return finish_player(player);
}
