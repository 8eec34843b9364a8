#include "base/platform.h"

#include "common/windows_files.h"

#include <errno.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

enum { BILLION = 1000000000 };

uint64_t kn_now(void)
{
    LARGE_INTEGER count, rate;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&rate);
    return (uint64_t)(count.QuadPart / rate.QuadPart * BILLION +
                      count.QuadPart % rate.QuadPart * BILLION / rate.QuadPart);
}

uint64_t kn_wall_clock(void)
{
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    return nanoseconds(now);
}

struct kn_thread {
    HANDLE handle;
    void (*run)(void *data);
    void *data;
};

static DWORD WINAPI run_thread(void *data)
{
    const kn_thread *thread = data;
    thread->run(thread->data);
    return 0;
}

kn_thread *kn_thread_start(const kn_heap *heap, void (*run)(void *data), void *data)
{
    enum { STACK_SIZE = 8 << 20 }; /* a driver's compiler runs on it, and the default is 1 MiB */
    kn_thread *thread = kn_heap_zeroed(heap, 1, sizeof *thread);
    if (!thread) return NULL;
    thread->run = run;
    thread->data = data;
    thread->handle =
        CreateThread(NULL, STACK_SIZE, run_thread, thread, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    if (thread->handle) return thread;
    kn_heap_free(heap, thread);
    return NULL;
}

void kn_thread_join(const kn_heap *heap, kn_thread *thread)
{
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
    kn_heap_free(heap, thread);
}

static BOOL CALLBACK call_once(INIT_ONCE *once, void *run, void **unused)
{
    (void)once, (void)unused;
    (*(void (**)(void))run)();
    return TRUE;
}

void kn_run_once(void (*run)(void))
{
    static INIT_ONCE once = INIT_ONCE_STATIC_INIT;
    InitOnceExecuteOnce(&once, call_once, &run, NULL);
}

struct kn_monitor {
    SRWLOCK lock; /* zeros are how both start */
    CONDITION_VARIABLE condition;
};

kn_monitor *kn_monitor_create(const kn_heap *heap)
{
    return kn_heap_zeroed(heap, 1, sizeof(kn_monitor));
}

void kn_monitor_destroy(const kn_heap *heap, kn_monitor *monitor)
{
    kn_heap_free(heap, monitor);
}

void kn_monitor_lock(kn_monitor *monitor)
{
    AcquireSRWLockExclusive(&monitor->lock);
}

void kn_monitor_unlock(kn_monitor *monitor)
{
    ReleaseSRWLockExclusive(&monitor->lock);
}

void kn_monitor_wait(kn_monitor *monitor, uint32_t at_most_ms)
{
    SleepConditionVariableSRW(&monitor->condition, &monitor->lock, at_most_ms, 0);
}

void kn_monitor_wake(kn_monitor *monitor)
{
    WakeAllConditionVariable(&monitor->condition);
}

const char *kn_opencl_library_name(void)
{
    return "OpenCL.dll";
}

void *kn_library_open(const char *name)
{
    return LoadLibraryExA(name, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
}

void *kn_library_open_if_loaded(const char *name)
{
    HMODULE module = NULL;
    GetModuleHandleExA(0, name, &module);
    return module;
}

kn_gl_function kn_library_function(void *library, const char *name)
{
    return (kn_gl_function)GetProcAddress(library, name);
}

void kn_library_close(void *library)
{
    if (library) FreeLibrary(library);
}

bool kn_file_stamp(const char *path, kn_stamp *stamp)
{
    *stamp = (kn_stamp){0};
    HANDLE file = open_file(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING);
    if (!file) return false;
    BY_HANDLE_FILE_INFORMATION facts;
    FILE_BASIC_INFO times;
    const bool known = GetFileInformationByHandle(file, &facts) &&
                       GetFileInformationByHandleEx(file, FileBasicInfo, &times, sizeof times);
    CloseHandle(file);
    if (!known || facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) {
        errno = known ? EISDIR : EINVAL;
        return false;
    }
    /* FAT keeps no time of change. */
    const FILETIME changed = {times.ChangeTime.LowPart, (DWORD)times.ChangeTime.HighPart};
    *stamp = (kn_stamp){facts.dwVolumeSerialNumber,
                        (uint64_t)facts.nFileIndexHigh << 32 | facts.nFileIndexLow,
                        (uint64_t)facts.nFileSizeHigh << 32 | facts.nFileSizeLow,
                        nanoseconds(facts.ftLastWriteTime),
                        nanoseconds(times.ChangeTime.QuadPart ? changed : facts.ftLastWriteTime)};
    return true;
}

char *kn_file_read(kn_arena *arena, const char *path, size_t limit, size_t *size)
{
    kn_stamp stamp;
    if (!kn_file_stamp(path, &stamp)) return NULL;
    if (stamp.size > KN_MIN(limit, MAXDWORD)) {
        errno = EFBIG;
        return NULL;
    }
    errno = ENOMEM;
    char *bytes = kn_arena_take(arena, (size_t)stamp.size + 1, 1);
    HANDLE file = bytes ? open_file(path, GENERIC_READ, OPEN_EXISTING) : NULL;
    if (!file) return NULL;
    DWORD count = 0;
    const bool read =
        ReadFile(file, bytes, (DWORD)stamp.size, &count, NULL) || fail_with_last_error();
    CloseHandle(file);
    *size = count;
    return read ? bytes : NULL;
}

bool kn_file_replace(const char *path, const void *bytes, size_t size)
{
    char resolved[LONGEST_UTF8_PATH], draft[LONGEST_UTF8_PATH + 64];
    const char *target = follow_links(path, resolved);
    snprintf(draft, sizeof draft, "%s.%lu-%llu.tmp", target, GetCurrentThreadId(),
             (unsigned long long)kn_now());
    HANDLE file = open_file(draft, GENERIC_WRITE, CREATE_NEW);
    if (!file) return false;
    DWORD count = 0;
    const bool written = WriteFile(file, bytes, (DWORD)size, &count, NULL) && count == size;
    if (CloseHandle(file) && written) {
        /* The rename fails while the watcher, an editor or a virus scanner has either file open. */
        for (int attempt = 0; attempt < 20; attempt++, Sleep(2))
            if (MoveFileExW(WIDE(draft), WIDE(target), MOVEFILE_REPLACE_EXISTING)) return true;
    }
    fail_with_last_error();
    kn_file_remove(draft);
    return false;
}

void kn_file_touch(const char *path)
{
    FILETIME now;
    HANDLE file = open_file(path, FILE_WRITE_ATTRIBUTES, OPEN_EXISTING);
    if (!file) return;
    GetSystemTimeAsFileTime(&now);
    SetFileTime(file, NULL, NULL, &now);
    CloseHandle(file);
}

void kn_file_remove(const char *path)
{
    DeleteFileW(WIDE(path));
}

bool kn_folder_create(const char *path)
{
    wchar_t *folder = WIDE(path);
    for (wchar_t *slash = folder; *slash && (slash = wcspbrk(slash + 1, L"/\\"));) {
        *slash = L'\0';
        CreateDirectoryW(folder, NULL);
        *slash = L'\\';
    }
    return CreateDirectoryW(folder, NULL) || GetLastError() == ERROR_ALREADY_EXISTS ||
           fail_with_last_error();
}

void kn_folder_list(const char *path, void (*visit)(void *data, const char *name), void *data)
{
    char pattern[LONGEST_UTF8_PATH];
    snprintf(pattern, sizeof pattern, "%s\\*", path);
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(WIDE(pattern), &entry);
    if (search == INVALID_HANDLE_VALUE) return;
    do visit(data, NARROW(entry.cFileName));
    while (FindNextFileW(search, &entry));
    FindClose(search);
}

char *kn_absolute_path(kn_arena *arena, const char *path)
{
    wchar_t whole[LONGEST_PATH];
    const DWORD length = GetFullPathNameW(WIDE(path), LONGEST_PATH, whole, NULL);
    return kn_arena_string(arena, length && length < LONGEST_PATH ? NARROW(whole) : path);
}

char *kn_environment(kn_arena *arena, const char *name)
{
    wchar_t value[LONGEST_PATH];
    const DWORD length = GetEnvironmentVariableW(WIDE(name), value, LONGEST_PATH);
    return length && length < LONGEST_PATH ? kn_arena_string(arena, NARROW(value)) : NULL;
}

char *kn_user_cache_folder(kn_arena *arena)
{
    const char *local = kn_environment(arena, "LOCALAPPDATA");
    return local ? kn_arena_format(arena, "%s\\knead", local) : NULL;
}

/* The old msvcrt.dll has no locale for each thread, so there the change is the whole process's. It
 * is made only if the decimal mark is not a point already. */
void kn_enter_c_locale(kn_locale *callers)
{
    *callers = (kn_locale){0};
    if (*localeconv()->decimal_point == '.') return;
    callers->mode = _configthreadlocale(_ENABLE_PER_THREAD_LOCALE);
    snprintf(callers->name, sizeof callers->name, "%s", setlocale(LC_NUMERIC, NULL));
    setlocale(LC_NUMERIC, "C");
}

void kn_leave_c_locale(const kn_locale *callers)
{
    if (!*callers->name) return;
    setlocale(LC_NUMERIC, callers->name);
    if (callers->mode != -1) _configthreadlocale(callers->mode);
}
