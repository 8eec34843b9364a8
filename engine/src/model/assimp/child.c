/* A damaged file can make Assimp abort, crash, loop or take all memory. So it runs in a child
 * process, which sends back the finished model. */
#include "assimp.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static void limit_address_space(rlim_t bytes)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) != 0) return;
    limit.rlim_cur = bytes < limit.rlim_max ? bytes : limit.rlim_max;
    setrlimit(RLIMIT_AS, &limit);
}

void kn_limit_import(size_t bytes)
{
    alarm(30 + (unsigned)(bytes >> 19));
    char pages[32] = "";
    FILE *sizes = fopen("/proc/self/statm", "r");
    if (!sizes) return;
    if (fgets(pages, sizeof pages, sizes))
        limit_address_space(strtoull(pages, NULL, 10) * (rlim_t)sysconf(_SC_PAGESIZE) +
                            ((rlim_t)1 << 30) + 200 * (rlim_t)bytes);
    fclose(sizes);
}

void kn_lift_import_limits(void)
{
    alarm(0);
    limit_address_space(RLIM_INFINITY);
}

/* One end of the pipe. Both run the same code, so that they cannot disagree. */
typedef struct channel {
    int descriptor;
    bool sends, out_of_memory;
} channel;

static bool pass_bytes(const channel *end, void *bytes, size_t size)
{
    for (char *at = bytes; size;) {
        const ssize_t passed =
            end->sends ? write(end->descriptor, at, size) : read(end->descriptor, at, size);
        if (passed < 0 && errno == EINTR) continue;
        if (passed <= 0) return false;
        at += passed;
        size -= (size_t)passed;
    }
    return true;
}

/* The receiver starts with the sender's pointer, which it replaces even after a failure. */
static bool pass_block(channel *end, kn_model_block block, bool so_far)
{
    void *bytes;
    memcpy(&bytes, block.pointer, sizeof bytes);
    const bool wanted = so_far && bytes && block.size;
    if (!end->sends) {
        bytes = wanted ? calloc(block.size, 1) : NULL;
        memcpy(block.pointer, &bytes, sizeof bytes);
        end->out_of_memory |= wanted && !bytes;
    }
    return wanted ? bytes && pass_bytes(end, bytes, block.size) : so_far;
}

static bool pass_model(channel *end, kn_model_data *data)
{
    kn_model_block blocks[KN_MODEL_BLOCKS];
    kn_list_model_blocks(data, blocks);
    bool passed = true;
    for (size_t i = 0; i < KN_MODEL_BLOCKS; i++) passed = pass_block(end, blocks[i], passed);
    for (size_t i = 0; data->images && i < data->image_count; i++) {
        kn_model_image *each = &data->images[i];
        const size_t size = (size_t)4 * each->width * each->height;
        passed = pass_block(end, (kn_model_block){&each->pixels, size}, passed);
    }
    return passed;
}

typedef struct import_result {
    bool imported;
    kn_error error;
    kn_model_data data;
} import_result;

/* The game's handlers, its terminal and its disk should not hear of a crash here. */
static void silence_crashes(void)
{
    static const int fatal[] = {SIGABRT, SIGALRM, SIGBUS, SIGFPE, SIGILL, SIGPIPE, SIGSEGV};
    for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++) signal(fatal[i], SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
}

static _Noreturn void run_child(const int ends[2], const kn_model_source *source)
{
    close(ends[0]);
    silence_crashes();
    channel end = {.descriptor = ends[1], .sends = true};
    import_result sent = {0};
    sent.imported = kn_import_model(&sent.data, source, kn_read_with_assimp, &sent.error);
    if (pass_bytes(&end, &sent, sizeof sent) && sent.imported) pass_model(&end, &sent.data);
    _exit(0);
}

static bool receive(int descriptor, kn_model_data *data, const char *path, kn_error *error)
{
    channel end = {.descriptor = descriptor};
    import_result got;
    if (pass_bytes(&end, &got, sizeof got)) {
        if (!got.imported) return kn_set_error(error, "%s", got.error.text);
        free(data->file_names);
        *data = got.data;
        if (pass_model(&end, data)) return true;
    }
    if (end.out_of_memory) return kn_set_error(error, "%s: out of memory", path);
    return kn_set_error(error, "%s: Assimp crashed or hung on it; export it again, or as glTF 2.0",
                        path);
}

/* A lock that another thread held at the fork, such as a custom allocator's, stays held in the
 * child. It then spends a whole second without any processor time. */
static bool is_stuck(pid_t child, int descriptor)
{
    clockid_t clock;
    struct timespec before = {0}, now;
    if (clock_getcpuclockid(child, &clock) != 0) return false;
    for (;; before = now) {
        const int ready = poll(&(struct pollfd){descriptor, .events = POLLIN}, 1, 1000);
        if (ready > 0 || (ready < 0 && errno != EINTR) || clock_gettime(clock, &now) != 0)
            return false;
        if (ready == 0 && now.tv_sec == before.tv_sec && now.tv_nsec == before.tv_nsec) return true;
    }
}

typedef enum outcome { IMPORTED, FAILED, STUCK } outcome;

static outcome try_child(kn_model_data *data, const kn_model_source *source, bool patient,
                         kn_error *error)
{
    int ends[2];
    const bool has_pipe = pipe(ends) == 0;
    const pid_t child = has_pipe ? fork() : -1;
    if (child == 0) run_child(ends, source);
    if (child < 0)
        kn_set_error(error, "%s: cannot start its reader: %s", source->path, strerror(errno));
    if (!has_pipe) return FAILED;
    close(ends[1]);
    outcome result = FAILED;
    if (child > 0 && !patient && is_stuck(child, ends[0])) {
        kill(child, SIGKILL);
        result = STUCK;
    } else if (child > 0 && receive(ends[0], data, source->path, error)) {
        result = IMPORTED;
    }
    close(ends[0]);
    while (child > 0 && waitpid(child, NULL, 0) < 0 && errno == EINTR) continue;
    return result;
}

/* The last try is patient, since a slow disk looks just like a held lock. */
bool kn_import_with_assimp(kn_model_data *data, const kn_model_source *source, kn_error *error)
{
    enum { TRIES = 4 };
    outcome result = STUCK;
    for (int tries = 1; result == STUCK; tries++)
        result = try_child(data, source, tries == TRIES, error);
    return result == IMPORTED;
}
