#include "output.h"

#include "path.h"
#include "windows_files.h"

#include <fcntl.h>
#include <io.h>

/* Even to look at a named pipe would use up its one connection. */
static bool is_pipe(const char *path)
{
    return strncmp(path, "\\\\.\\", 4) == 0;
}

static kn_file_kind describe(const char *path, BY_HANDLE_FILE_INFORMATION *facts, FILETIME *changed)
{
    if (is_pipe(path)) return KN_OTHER_FILE;
    HANDLE file = open_file(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING);
    if (!file) return KN_NO_FILE;
    FILE_BASIC_INFO times = {0};
    const bool is_on_disk =
        GetFileType(file) == FILE_TYPE_DISK && GetFileInformationByHandle(file, facts);
    GetFileInformationByHandleEx(file, FileBasicInfo, &times, sizeof times);
    CloseHandle(file);
    /* FAT keeps no time of change. */
    *changed = times.ChangeTime.QuadPart
                   ? (FILETIME){times.ChangeTime.LowPart, (DWORD)times.ChangeTime.HighPart}
                   : facts->ftLastWriteTime;
    return is_on_disk && !(facts->dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) ? KN_REGULAR_FILE
                                                                               : KN_OTHER_FILE;
}

kn_file_facts kn_examine_file(const char *path)
{
    BY_HANDLE_FILE_INFORMATION facts = {0};
    FILETIME changed = {0};
    const kn_file_kind kind = describe(path, &facts, &changed);
    if (kind != KN_REGULAR_FILE) return (kn_file_facts){.kind = kind};
    return (kn_file_facts){nanoseconds(changed),
                           (uint64_t)facts.nFileSizeHigh << 32 | facts.nFileSizeLow,
                           (uint64_t)facts.nFileIndexHigh << 32 | facts.nFileIndexLow, kind};
}

bool kn_is_same_file(const char *first, const char *second)
{
    BY_HANDLE_FILE_INFORMATION a = {0}, b = {0};
    if (describe(first, &a, &(FILETIME){0}) == KN_REGULAR_FILE &&
        describe(second, &b, &(FILETIME){0}) == KN_REGULAR_FILE)
        return a.dwVolumeSerialNumber == b.dwVolumeSerialNumber &&
               a.nFileIndexHigh == b.nFileIndexHigh && a.nFileIndexLow == b.nFileIndexLow;
    wchar_t whole[2][LONGEST_PATH] = {{0}};
    return GetFullPathNameW(WIDE(first), LONGEST_PATH, whole[0], NULL) &&
           GetFullPathNameW(WIDE(second), LONGEST_PATH, whole[1], NULL) &&
           CompareStringOrdinal(whole[0], -1, whole[1], -1, TRUE) == CSTR_EQUAL;
}

static HANDLE create_draft(kn_output *output)
{
    enum { LONGEST_STEM = 200 };
    static unsigned drafts;
    const char *name = kn_base_name(output->target);
    snprintf(output->draft, sizeof output->draft, "%.*s%.*s.%lu-%u.tmp",
             (int)(name - output->target), output->target, LONGEST_STEM, name,
             GetCurrentProcessId(), drafts++);
    return open_file(output->draft, GENERIC_WRITE, CREATE_NEW);
}

bool kn_open_output(kn_output *output, const char *path)
{
    *output = (kn_output){.is_stream = kn_examine_file(path).kind == KN_OTHER_FILE};
    /* A colon would name a hidden stream of another file. */
    const bool has_drive = path[0] && path[1] == ':';
    if (strpbrk(kn_base_name(has_drive ? path + 2 : path), ":*?\"<>|")) {
        errno = EINVAL;
        return false;
    }
    const DWORD attributes =
        is_pipe(path) ? INVALID_FILE_ATTRIBUTES : GetFileAttributesW(WIDE(path));
    if (attributes != INVALID_FILE_ATTRIBUTES &&
        attributes & (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_READONLY)) {
        errno = attributes & FILE_ATTRIBUTE_DIRECTORY ? EISDIR : EACCES;
        return false;
    }
    snprintf(output->target, sizeof output->target, "%s",
             output->is_stream ? path : follow_links(path, (char[LONGEST_UTF8_PATH]){0}));
    HANDLE file =
        output->is_stream ? open_file(path, GENERIC_WRITE, OPEN_EXISTING) : create_draft(output);
    if (!file) output->draft[0] = '\0';
    if (file) output->file = _fdopen(_open_osfhandle((intptr_t)file, _O_BINARY), "wb");
    if (!output->file) kn_discard_output(output);
    return output->file;
}

bool kn_can_write(const char *path)
{
    if (is_pipe(path)) return true;
    kn_output probe;
    const bool opened = kn_open_output(&probe, path);
    kn_discard_output(&probe);
    return opened;
}

/* A rename would part a file from its other hard links. Either way fails while an editor or a virus
 * scanner has the file open, which is never for long. */
static bool replace_target(const kn_output *output)
{
    BY_HANDLE_FILE_INFORMATION old = {0};
    describe(output->target, &old, &(FILETIME){0});
    const wchar_t *draft = WIDE(output->draft), *target = WIDE(output->target);
    for (int attempt = 0; attempt < 50; attempt++, Sleep(10))
        if (old.nNumberOfLinks > 1 ? CopyFileW(draft, target, FALSE)
                                   : MoveFileExW(draft, target, MOVEFILE_REPLACE_EXISTING))
            return true;
    return fail_with_last_error();
}

bool kn_commit_output(kn_output *output)
{
    const bool written = !ferror(output->file);
    const bool committed =
        fclose(output->file) == 0 && written && (output->is_stream || replace_target(output));
    output->file = NULL;
    kn_discard_output(output);
    return committed;
}

void kn_discard_output(kn_output *output)
{
    const int cause = errno;
    if (output->file) fclose(output->file);
    if (*output->draft) DeleteFileW(WIDE(output->draft));
    output->file = NULL;
    output->draft[0] = '\0';
    errno = cause;
}
