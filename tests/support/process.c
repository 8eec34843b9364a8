#include "support.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static bool is_changed(const char *entry, const char *const *changes)
{
    const size_t length = strcspn(entry, "=");
    for (; changes && *changes; changes++)
        if (strcspn(*changes, "=") == length && strncmp(entry, *changes, length) == 0) return true;
    return false;
}

static size_t count_entries(const char *const *list)
{
    size_t count = 0;
    while (list && list[count]) count++;
    return count;
}

/* Made before the fork, since the child of a threaded program may not allocate. */
static const char **changed_environment(const char *const *changes)
{
    const char *const *inherited = (const char *const *)environ;
    const char **list = calloc(count_entries(inherited) + count_entries(changes) + 1, sizeof *list);
    if (!list) test_die("out of memory");
    size_t count = 0;
    for (; *inherited; inherited++)
        if (!is_changed(*inherited, changes)) list[count++] = *inherited;
    for (; changes && *changes; changes++)
        if (strchr(*changes, '=')) list[count++] = *changes;
    return list;
}

test_process test_start(const char *const *argv, const char *const *environment)
{
    static int count;
    count++;
    test_process process = {.out_path = test_write(test_path("process-%d.out", count), ""),
                            .err_path = test_write(test_path("process-%d.err", count), "")};
    const char **list = changed_environment(environment);
    process.id = fork();
    if (process.id < 0) test_die("cannot start %s: %s", argv[0], strerror(errno));
    if (process.id == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
        dup2(open(process.out_path, O_WRONLY | O_CLOEXEC), STDOUT_FILENO);
        dup2(open(process.err_path, O_WRONLY | O_CLOEXEC), STDERR_FILENO);
        execvpe(argv[0], (char *const *)argv, (char *const *)list);
        _exit(127);
    }
    free(list);
    return process;
}

typedef struct ending {
    int id, status;
} ending;

static bool has_ended(void *user)
{
    ending *end = user;
    return waitpid(end->id, &end->status, WNOHANG) != 0;
}

test_output test_finish(test_process process)
{
    ending end = {.id = process.id};
    if (!test_wait_until(has_ended, &end)) {
        kill(end.id, SIGKILL);
        waitpid(end.id, &end.status, 0);
    }
    return (test_output){.code = WIFEXITED(end.status) ? WEXITSTATUS(end.status)
                                                       : 128 + WTERMSIG(end.status),
                         .out = test_read(process.out_path, NULL),
                         .err = test_read(process.err_path, NULL)};
}

test_output test_run(const char *const *argv, const char *const *environment)
{
    return test_finish(test_start(argv, environment));
}

void test_free_output(test_output *output)
{
    free(output->out);
    free(output->err);
    *output = (test_output){0};
}

void test_allow_crashes(void)
{
    char options[1024];
    const char *given = getenv("ASAN_OPTIONS");
    snprintf(options, sizeof options, "%s:handle_segv=0", given ? given : "");
    setenv("ASAN_OPTIONS", options, 1);
}
