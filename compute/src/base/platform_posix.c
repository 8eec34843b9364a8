#define _GNU_SOURCE /* RTLD_NOLOAD, realpath */

#include "base/platform.h"

#include "common/output.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <locale.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#ifdef __APPLE__
#include <xlocale.h>
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#define CACHES "Library/Caches"
#define OPENCL_LIBRARY "/System/Library/Frameworks/OpenCL.framework/OpenCL"
#else
#define CACHES ".cache"
#define OPENCL_LIBRARY "libOpenCL.so.1"
#endif

enum { BILLION = 1000000000 };

static uint64_t nanoseconds(struct timespec time)
{
    return (uint64_t)time.tv_sec * BILLION + (uint64_t)time.tv_nsec;
}

static uint64_t read_clock(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return nanoseconds(time);
}

uint64_t kn_now(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

uint64_t kn_wall_clock(void)
{
    return read_clock(CLOCK_REALTIME);
}

struct kn_thread {
    pthread_t handle;
    void (*run)(void *data);
    void *data;
};

static void *run_thread(void *data)
{
    const kn_thread *thread = data;
    thread->run(thread->data);
    return NULL;
}

kn_thread *kn_thread_start(const kn_heap *heap, void (*run)(void *data), void *data)
{
    kn_thread *thread = kn_heap_zeroed(heap, 1, sizeof *thread);
    if (!thread) return NULL;
    thread->run = run;
    thread->data = data;
    if (pthread_create(&thread->handle, NULL, run_thread, thread) == 0) return thread;
    kn_heap_free(heap, thread);
    return NULL;
}

void kn_thread_join(const kn_heap *heap, kn_thread *thread)
{
    pthread_join(thread->handle, NULL);
    kn_heap_free(heap, thread);
}

void kn_run_once(void (*run)(void))
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, run);
}

struct kn_monitor {
    pthread_mutex_t mutex;
    pthread_cond_t condition;
};

kn_monitor *kn_monitor_create(const kn_heap *heap)
{
    kn_monitor *monitor = kn_heap_zeroed(heap, 1, sizeof *monitor);
    if (!monitor) return NULL;
    pthread_condattr_t steady;
    pthread_condattr_init(&steady);
#ifndef __APPLE__
    pthread_condattr_setclock(&steady, CLOCK_MONOTONIC);
#endif
    pthread_cond_init(&monitor->condition, &steady);
    pthread_condattr_destroy(&steady);
    pthread_mutex_init(&monitor->mutex, NULL);
    return monitor;
}

void kn_monitor_destroy(const kn_heap *heap, kn_monitor *monitor)
{
    pthread_cond_destroy(&monitor->condition);
    pthread_mutex_destroy(&monitor->mutex);
    kn_heap_free(heap, monitor);
}

void kn_monitor_lock(kn_monitor *monitor)
{
    pthread_mutex_lock(&monitor->mutex);
}

void kn_monitor_unlock(kn_monitor *monitor)
{
    pthread_mutex_unlock(&monitor->mutex);
}

void kn_monitor_wait(kn_monitor *monitor, uint32_t at_most_ms)
{
#ifdef __APPLE__
    const struct timespec span = {at_most_ms / 1000, at_most_ms % 1000 * 1000000L};
    pthread_cond_timedwait_relative_np(&monitor->condition, &monitor->mutex, &span);
#else
    const uint64_t end = kn_now() + (uint64_t)at_most_ms * 1000000;
    const struct timespec deadline = {(time_t)(end / BILLION), (long)(end % BILLION)};
    pthread_cond_timedwait(&monitor->condition, &monitor->mutex, &deadline);
#endif
}

void kn_monitor_wake(kn_monitor *monitor)
{
    pthread_cond_broadcast(&monitor->condition);
}

const char *kn_opencl_library_name(void)
{
    return OPENCL_LIBRARY;
}

void *kn_library_open(const char *name)
{
    return dlopen(name, RTLD_NOW | RTLD_LOCAL);
}

void *kn_library_open_if_loaded(const char *name)
{
    return dlopen(name, RTLD_LAZY | RTLD_LOCAL | RTLD_NOLOAD);
}

kn_gl_function kn_library_function(void *library, const char *name)
{
    void *address = dlsym(library, name);
    kn_gl_function function;
    memcpy(&function, &address, sizeof function);
    return function;
}

void kn_library_close(void *library)
{
    if (library) dlclose(library);
}

bool kn_file_stamp(const char *path, kn_stamp *stamp)
{
    struct stat facts;
    *stamp = (kn_stamp){0};
    if (stat(path, &facts) != 0) return false;
    if (!S_ISREG(facts.st_mode)) {
        errno = S_ISDIR(facts.st_mode) ? EISDIR : EINVAL;
        return false;
    }
    *stamp = (kn_stamp){facts.st_dev, facts.st_ino, (uint64_t)facts.st_size,
                        nanoseconds(facts.st_mtim), nanoseconds(facts.st_ctim)};
    return true;
}

char *kn_file_read(kn_arena *arena, const char *path, size_t limit, size_t *size)
{
    kn_stamp stamp;
    if (!kn_file_stamp(path, &stamp)) return NULL;
    if (stamp.size > limit) {
        errno = EFBIG;
        return NULL;
    }
    char *bytes = kn_arena_take(arena, (size_t)stamp.size + 1, 1);
    FILE *file = bytes ? fopen(path, "rbe") : NULL;
    if (!file) return NULL;
    *size = fread(bytes, 1, (size_t)stamp.size, file);
    const bool failed = ferror(file);
    fclose(file);
    return failed ? NULL : bytes;
}

bool kn_file_replace(const char *path, const void *bytes, size_t size)
{
    kn_output output;
    if (!kn_open_output(&output, path)) return false;
    fwrite(bytes, 1, size, output.file);
    return kn_commit_output(&output);
}

void kn_file_touch(const char *path)
{
    utimensat(AT_FDCWD, path, NULL, 0);
}

void kn_file_remove(const char *path)
{
    unlink(path);
}

bool kn_folder_create(const char *path)
{
    char partial[PATH_MAX];
    for (const char *slash = path; *slash && (slash = strchr(slash + 1, '/'));) {
        snprintf(partial, sizeof partial, "%.*s", (int)(slash - path), path);
        mkdir(partial, 0777);
    }
    return mkdir(path, 0777) == 0 || errno == EEXIST;
}

void kn_folder_list(const char *path, void (*visit)(void *data, const char *name), void *data)
{
    DIR *folder = opendir(path);
    if (!folder) return;
    for (const struct dirent *entry; (entry = readdir(folder));) visit(data, entry->d_name);
    closedir(folder);
}

char *kn_absolute_path(kn_arena *arena, const char *path)
{
    char resolved[PATH_MAX];
    return kn_arena_string(arena, realpath(path, resolved) ? resolved : path);
}

char *kn_environment(kn_arena *arena, const char *name)
{
    const char *value = getenv(name);
    return value && *value ? kn_arena_string(arena, value) : NULL;
}

char *kn_user_cache_folder(kn_arena *arena)
{
    const char *caches = kn_environment(arena, "XDG_CACHE_HOME"),
               *home = kn_environment(arena, "HOME");
    if (caches) return kn_arena_format(arena, "%s/knead", caches);
    return home ? kn_arena_format(arena, "%s/" CACHES "/knead", home) : NULL;
}

/* uselocale affects this thread alone. The "C" locale is static, so making it cannot fail. */
void kn_enter_c_locale(kn_locale *callers)
{
    callers->handle = uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

void kn_leave_c_locale(const kn_locale *callers)
{
    freelocale(uselocale(callers->handle));
}
