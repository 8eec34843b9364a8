/* Windows's calls on files, for UTF-8 paths and errno. */
#ifndef KN_WINDOWS_FILES_H
#define KN_WINDOWS_FILES_H

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <errno.h>
#include <stdbool.h>
#include <stdint.h>

enum { LONGEST_PATH = 4096, LONGEST_UTF8_PATH = 3 * LONGEST_PATH };

/* Windows counts tenths of a microsecond from 1601. */
static inline uint64_t nanoseconds(FILETIME time)
{
    const uint64_t until_1970 = 116444736000000000U;
    return (((uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime) - until_1970) * 100;
}

/* Text that is too long becomes empty, which names no file. */
static inline wchar_t *widen(const char *text, wchar_t *room)
{
    if (!MultiByteToWideChar(CP_UTF8, 0, text, -1, room, LONGEST_PATH)) *room = L'\0';
    return room;
}
#define WIDE(text) widen(text, (wchar_t[LONGEST_PATH]){0})

static inline char *narrow(const wchar_t *text, char *room)
{
    if (!WideCharToMultiByte(CP_UTF8, 0, text, -1, room, LONGEST_UTF8_PATH, NULL, NULL))
        *room = '\0';
    return room;
}
#define NARROW(text) narrow(text, (char[LONGEST_UTF8_PATH]){0})

static inline bool fail_with_last_error(void)
{
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_NAME: errno = ENOENT; break;
    case ERROR_ACCESS_DENIED:
    case ERROR_SHARING_VIOLATION:
    case ERROR_WRITE_PROTECT: errno = EACCES; break;
    case ERROR_DISK_FULL: errno = ENOSPC; break;
    default: errno = EIO;
    }
    return false;
}

/* An editor may write, rename or delete it meanwhile. */
static inline HANDLE open_file(const char *path, DWORD access, DWORD disposition)
{
    HANDLE file =
        CreateFileW(WIDE(path), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                    NULL, disposition, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (file != INVALID_HANDLE_VALUE) return file;
    fail_with_last_error();
    return NULL;
}

/* Renaming over a symbolic link would cut it from the file that it stands for. */
static inline const char *follow_links(const char *path, char *room)
{
    wchar_t target[LONGEST_PATH];
    HANDLE file = open_file(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING);
    if (!file) return path;
    const DWORD length = GetFinalPathNameByHandleW(file, target, LONGEST_PATH, 0);
    CloseHandle(file);
    return length && length < LONGEST_PATH ? narrow(target, room) : path;
}

#endif
