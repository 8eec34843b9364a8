#include "process.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

extern char **environ;

/* It holds two descriptors: of the shared memory, and of a socket that closes when either ends. */
static const char variable[] = "KNEAD_SUPERVISOR";

static int memory_file = -1, lifeline = -1;
static pid_t worker;
static atomic_bool signalled;

static void *map_memory(size_t size)
{
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, memory_file, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

static void *follow_supervisor(void *unused)
{
    (void)unused;
    while (read(lifeline, &(char){0}, 1) < 0 && errno == EINTR) continue;
    _exit(EXIT_FAILURE);
}

void *join_supervisor(size_t size)
{
    const char *given = getenv(variable);
    char *rest = NULL;
    if (!given) return NULL;
    memory_file = (int)strtol(given, &rest, 10);
    lifeline = (int)strtol(rest, NULL, 10);
    unsetenv(variable);
    void *memory = map_memory(size);
    if (!memory) return NULL;
    close(memory_file);
    fcntl(lifeline, F_SETFD, FD_CLOEXEC);
    g_thread_new("supervisor", follow_supervisor, NULL);
    return memory;
}

void *share_with_workers(size_t size)
{
    char name[64];
    snprintf(name, sizeof name, "/knead-%ld-%x", (long)getpid(), g_random_int());
    memory_file = shm_open(name, O_RDWR | O_CREAT | O_EXCL, 0600);
    if (memory_file < 0) return NULL;
    shm_unlink(name);
    return fcntl(memory_file, F_SETFD, 0) == 0 && ftruncate(memory_file, (off_t)size) == 0
               ? map_memory(size)
               : NULL;
}

char *find_own_program(void)
{
#ifdef __APPLE__
    char path[4096];
    return _NSGetExecutablePath(path, &(uint32_t){sizeof path}) == 0 ? g_strdup(path) : NULL;
#else
    return g_file_read_link("/proc/self/exe", NULL);
#endif
}

/* Under `ld.so PROGRAM`, the program's own file is the loader, and argv lacks the loader's words.
 */
static char **whole_command_line(char *const *argv)
{
    char *text = NULL;
    size_t size = 0;
    if (!g_file_get_contents("/proc/self/cmdline", &text, &size, NULL))
        return g_strdupv((char **)argv);
    GPtrArray *words = g_ptr_array_new();
    for (const char *word = text; word < text + size; word += strlen(word) + 1)
        g_ptr_array_add(words, g_strdup(word));
    g_ptr_array_add(words, NULL);
    g_free(text);
    return (char **)g_ptr_array_free(words, FALSE);
}

bool start_worker(char *const *argv)
{
    static char *program; /* found once, since a rebuild may delete the file that runs */
    int ends[2];
    if (!program) program = find_own_program();
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0) return false;
    lifeline = ends[0];
    fcntl(lifeline, F_SETFD, FD_CLOEXEC);
    char descriptors[32];
    snprintf(descriptors, sizeof descriptors, "%d %d", memory_file, ends[1]);
    setenv(variable, descriptors, 1);
    /* If it were ignored, the worker's exit code would be lost. */
    signal(SIGCHLD, SIG_DFL);
    char **words = whole_command_line(argv);
    const int failure =
        posix_spawnp(&worker, program ? program : words[0], NULL, NULL, words, environ);
    g_strfreev(words);
    close(ends[1]);
    errno = failure;
    return !failure;
}

static process_end end_of(int status)
{
    if (!WIFSIGNALED(status)) return (process_end){.code = WEXITSTATUS(status)};
    const int number = WTERMSIG(status);
    const bool is_crash = number == SIGSEGV || number == SIGBUS || number == SIGILL ||
                          number == SIGFPE || number == SIGABRT || number == SIGTRAP;
    return (process_end){128 + number, strsignal(number), !is_crash};
}

bool await_worker(uint32_t ms, process_end *end)
{
    int status = 0;
    const bool has_closed = poll(&(struct pollfd){lifeline, POLLIN, 0}, 1, (int)ms) > 0;
    if (waitpid(worker, &status, has_closed ? 0 : WNOHANG) != worker) return false;
    close(lifeline);
    *end = end_of(status);
    return true;
}

void kill_worker(void)
{
    kill(worker, SIGKILL);
    while (!await_worker(100, &(process_end){0})) continue;
}

static int spawn_filter(filter *self, const char *const *arguments, int input, int output,
                        int errors)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    pid_t child = 0;
    const int failure = posix_spawnp(&child, arguments[0], &actions, &attributes,
                                     (char *const *)arguments, environ);
    self->process = child;
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

static bool open_pipe(int ends[2])
{
    return pipe(ends) == 0 && fcntl(ends[0], F_SETFD, FD_CLOEXEC) == 0 &&
           fcntl(ends[1], F_SETFD, FD_CLOEXEC) == 0;
}

bool start_filter(filter *self, const char *const *arguments, FILE *output)
{
    int frames[2] = {-1, -1}, messages[2] = {-1, -1};
    /* Its messages are read only at the end, so it must never wait to send one. */
    const bool piped =
        open_pipe(frames) && open_pipe(messages) && fcntl(messages[1], F_SETFL, O_NONBLOCK) == 0;
    int failure =
        piped ? spawn_filter(self, arguments, frames[0], fileno(output), messages[1]) : errno;
    if (!failure && !(self->input = fdopen(frames[1], "w"))) failure = errno;
    close(frames[0]);
    close(messages[1]);
    self->messages = messages[0];
    if (!failure) return true;
    close(frames[1]);
    close(messages[0]);
    errno = failure;
    return false;
}

const char *name_for_filter(const kn_output *output)
{
    (void)output;
    return "/dev/stdout";
}

process_end finish_filter(filter *self, char *said, size_t capacity)
{
    int status = 0;
    fclose(self->input);
    self->input = NULL;
    const bool is_known = waitpid((pid_t)self->process, &status, 0) == self->process;
    const ssize_t size = read((int)self->messages, said, capacity - 1);
    said[size > 0 ? size : 0] = '\0';
    close((int)self->messages);
    return is_known ? end_of(status) : (process_end){.code = EXIT_FAILURE};
}

void prepare_process(void)
{
    signal(SIGXFSZ, SIG_IGN);
}

static void note_signal(int number)
{
    (void)number;
    signalled = true;
}

/* `timeout` sends its signal twice, so one that follows at once does not count. */
static void note_signal_or_exit(int number)
{
    static _Atomic time_t first;
    if (!signalled) first = time(NULL);
    if (time(NULL) > first + 1) _Exit(EXIT_FAILURE);
    note_signal(number);
}

void catch_signals(bool is_alone)
{
    const struct sigaction action = {.sa_handler = is_alone ? note_signal_or_exit : note_signal,
                                     .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    struct sigaction hang_up; /* nohup has it ignored */
    if (sigaction(SIGHUP, NULL, &hang_up) == 0 && hang_up.sa_handler != SIG_IGN)
        sigaction(SIGHUP, &action, NULL);
    /* If ffmpeg dies, the write fails and says so. */
    sigaction(SIGPIPE, &(struct sigaction){.sa_handler = SIG_IGN}, NULL);
}

bool interrupted(void)
{
    return signalled;
}
