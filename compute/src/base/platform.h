/* All that differs between operating systems, apart from the GL binding. Paths are UTF-8. */
#ifndef KN_PLATFORM_H
#define KN_PLATFORM_H

#include "base/heap.h"

/* Threads. A monitor is a mutex with one condition. */
typedef struct kn_thread kn_thread;
typedef struct kn_monitor kn_monitor;

kn_thread *kn_thread_start(const kn_heap *heap, void (*run)(void *data), void *data);
void kn_thread_join(const kn_heap *heap, kn_thread *thread);
void kn_run_once(void (*run)(void)); /* for the one caller there is */
kn_monitor *kn_monitor_create(const kn_heap *heap);
void kn_monitor_destroy(const kn_heap *heap, kn_monitor *monitor);
void kn_monitor_lock(kn_monitor *monitor);
void kn_monitor_unlock(kn_monitor *monitor);
void kn_monitor_wait(kn_monitor *monitor, uint32_t at_most_ms);
void kn_monitor_wake(kn_monitor *monitor); /* every waiter */

/* Libraries opened at run time. */
const char *kn_opencl_library_name(void);
void *kn_library_open(const char *name);
void *kn_library_open_if_loaded(const char *name);
kn_gl_function kn_library_function(void *library, const char *name);
void kn_library_close(void *library);

/* Files. A function that returns false or NULL leaves the cause in errno. */
typedef struct kn_stamp {
    uint64_t volume, serial; /* together, which file it is */
    uint64_t size;
    uint64_t modified, changed; /* nanoseconds, on kn_wall_clock */
} kn_stamp;

uint64_t kn_wall_clock(void);
bool kn_file_stamp(const char *path, kn_stamp *stamp); /* of regular files; else it zeroes it */
char *kn_file_read(kn_arena *arena, const char *path, size_t limit, size_t *size);
bool kn_file_replace(const char *path, const void *bytes, size_t size); /* whole, or not at all */
void kn_file_touch(const char *path);
void kn_file_remove(const char *path);
bool kn_folder_create(const char *path); /* with its parents */
void kn_folder_list(const char *path, void (*visit)(void *data, const char *name), void *data);
char *kn_absolute_path(kn_arena *arena, const char *path);
char *kn_user_cache_folder(kn_arena *arena);

/* NULL if the variable is unset or empty. */
char *kn_environment(kn_arena *arena, const char *name);

typedef struct kn_locale {
    void *handle; /* POSIX's */
    int mode;     /* Windows's, as the name is */
    char name[160];
} kn_locale;

/* Gives this thread's numbers a decimal point, until it leaves. */
void kn_enter_c_locale(kn_locale *callers);
void kn_leave_c_locale(const kn_locale *callers);

#endif
