#define _XOPEN_SOURCE 700
#define _DARWIN_C_SOURCE

#include "output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40, LONGEST_DRAFT_STEM = 200, MOST_DRAFTS = 1000 };

static bool fail(int cause)
{
    errno = cause;
    return false;
}

static void close_quietly(int descriptor)
{
    const int cause = errno;
    if (descriptor >= 0) close(descriptor);
    errno = cause;
}

/* ---- Finding the target --------------------------------------------------------------------- */

static const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static bool is_same_inode(const char *first, const char *second)
{
    struct stat a, b;
    return stat(first, &a) == 0 && stat(second, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

static bool share_folder(const char *first, const char *second)
{
    char a[KN_OUTPUT_PATH_SIZE + 1], b[KN_OUTPUT_PATH_SIZE + 1];
    snprintf(a, sizeof a, "%.*s.", (int)(base_name(first) - first), first);
    snprintf(b, sizeof b, "%.*s.", (int)(base_name(second) - second), second);
    return is_same_inode(a, b);
}

/* Such as /dev/stdout's target. The shell may have opened it to append, or for other programs too,
 * so whatever lies behind it is never replaced. */
static bool is_descriptor(const char *path)
{
    return share_folder(path, "/dev/fd/");
}

/* Unlike realpath, it follows a link to a file that is yet to be made. */
static bool follow_links(const char *path, char target[KN_OUTPUT_PATH_SIZE])
{
    if (snprintf(target, KN_OUTPUT_PATH_SIZE, "%s", path) >= KN_OUTPUT_PATH_SIZE)
        return fail(ENAMETOOLONG);
    for (int links = 0; links < MOST_LINKS; links++) {
        char link[KN_OUTPUT_PATH_SIZE];
        const ssize_t size = readlink(target, link, sizeof link);
        if (size <= 0 || is_descriptor(target)) return true;
        const size_t start = link[0] == '/' ? 0 : (size_t)(base_name(target) - target);
        if (start + (size_t)size >= KN_OUTPUT_PATH_SIZE) return fail(ENAMETOOLONG);
        memcpy(target + start, link, (size_t)size);
        target[start + (size_t)size] = '\0';
    }
    return fail(ELOOP);
}

bool kn_is_same_file(const char *first, const char *second)
{
    char a[KN_OUTPUT_PATH_SIZE], b[KN_OUTPUT_PATH_SIZE];
    return is_same_inode(first, second) ||
           (follow_links(first, a) && follow_links(second, b) &&
            strcmp(base_name(a), base_name(b)) == 0 && share_folder(a, b));
}

kn_file_facts kn_examine_file(const char *path)
{
    struct stat facts;
    if (stat(path, &facts) != 0) return (kn_file_facts){0};
#ifdef __APPLE__
    const struct timespec changed = facts.st_ctimespec;
#else
    const struct timespec changed = facts.st_ctim;
#endif
    return (kn_file_facts){(uint64_t)changed.tv_sec * 1000000000 + (uint64_t)changed.tv_nsec,
                           (uint64_t)facts.st_size, facts.st_ino,
                           S_ISREG(facts.st_mode) ? KN_REGULAR_FILE : KN_OTHER_FILE};
}

/* ---- Opening -------------------------------------------------------------------------------- */

static int create_draft_beside(kn_output *output, mode_t mode)
{
    const char *name = base_name(output->target);
    for (int attempt = 0; attempt < MOST_DRAFTS; attempt++) {
        errno = ENAMETOOLONG;
        if (snprintf(output->draft, sizeof output->draft, "%.*s%.*s.%ld-%d.tmp",
                     (int)(name - output->target), output->target, LONGEST_DRAFT_STEM, name,
                     (long)getpid(), attempt) >= KN_OUTPUT_PATH_SIZE)
            break;
        const int draft = open(output->draft, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (draft >= 0) return draft;
        if (errno != EEXIST) break;
    }
    output->draft[0] = '\0';
    return -1;
}

static int create_draft_for_old_file(kn_output *output)
{
    if (access(output->target, W_OK) != 0) return -1;
    /* The old file may be private, so the draft is until it takes that file's mode. */
    const int beside = create_draft_beside(output, 0600);
    if (beside >= 0 || (errno != EACCES && errno != EPERM && errno != EROFS)) return beside;

    /* The file can be written, though its folder cannot. */
    FILE *nameless = tmpfile();
    if (!nameless) return -1;
    const int draft = fcntl(fileno(nameless), F_DUPFD_CLOEXEC, 0);
    fclose(nameless);
    return draft;
}

static int open_descriptor(kn_output *output, const char *path)
{
    struct stat old;
    if (!follow_links(path, output->target)) return -1;
    if (stat(path, &old) != 0) return errno == ENOENT ? create_draft_beside(output, 0666) : -1;
    const bool is_open_already = !S_ISDIR(old.st_mode) && is_descriptor(output->target);
    output->is_stream = is_open_already || !S_ISREG(old.st_mode);
    if (is_open_already)
        return fcntl((int)strtol(base_name(output->target), NULL, 10), F_DUPFD_CLOEXEC, 0);
    return output->is_stream ? open(path, O_WRONLY | O_NOCTTY | O_CLOEXEC)
                             : create_draft_for_old_file(output);
}

bool kn_open_output(kn_output *output, const char *path)
{
    *output = (kn_output){0};
    const int descriptor = open_descriptor(output, path);
    if (descriptor >= 0 && (output->file = fdopen(descriptor, "wb"))) return true;
    close_quietly(descriptor);
    kn_discard_output(output);
    return false;
}

bool kn_can_write(const char *path)
{
    /* Opening a named pipe would wait for its reader, and closing it would end the reading. */
    struct stat old;
    if (stat(path, &old) == 0 && S_ISFIFO(old.st_mode)) return access(path, W_OK) == 0;
    kn_output probe;
    const bool opened = kn_open_output(&probe, path);
    kn_discard_output(&probe);
    return opened;
}

/* ---- Closing -------------------------------------------------------------------------------- */

static bool copy_range(int from, int to, off_t start, off_t end)
{
    char block[16384];
    while (start < end) {
        const size_t left = (size_t)(end - start);
        const ssize_t got = pread(from, block, left < sizeof block ? left : sizeof block, start);
        if (got == 0) return fail(EIO);
        const ssize_t put = got < 0 ? -1 : pwrite(to, block, (size_t)got, start);
        if (put < 0) return false;
        start += put;
    }
    return true;
}

/* The part past the old end goes first, so that a full disk shows while the old bytes are whole. */
static bool copy_into(int draft, const char *path, off_t old_size)
{
    struct stat fresh;
    const int target = fstat(draft, &fresh) == 0 ? open(path, O_WRONLY | O_CLOEXEC) : -1;
    if (target < 0) return false;
    const off_t overlap = old_size < fresh.st_size ? old_size : fresh.st_size;
    const bool has_room = copy_range(draft, target, overlap, fresh.st_size);
    const bool copied = has_room && copy_range(draft, target, 0, overlap);
    if (ftruncate(target, has_room ? fresh.st_size : old_size) == 0 && copied)
        return close(target) == 0;
    close_quietly(target);
    return false;
}

static bool rename_draft(kn_output *output)
{
    if (rename(output->draft, output->target) != 0) return false;
    output->draft[0] = '\0';
    return true;
}

/* A rename is best, since no reader sees half a file. But it would part a file from its other hard
 * links or from an owner that the draft cannot have, and it cannot replace a mounted file. */
static bool replace_target(kn_output *output, int draft)
{
    struct stat old;
    if (stat(output->target, &old) != 0) return rename_draft(output);
    if (*output->draft && old.st_nlink == 1 && fchown(draft, old.st_uid, old.st_gid) == 0 &&
        fchmod(draft, old.st_mode & 07777) == 0 && rename_draft(output))
        return true;
    return copy_into(draft, output->target, old.st_size);
}

bool kn_commit_output(kn_output *output)
{
    /* A network's file system may report a failure only at the close, so that comes first. */
    const int descriptor = fcntl(fileno(output->file), F_DUPFD_CLOEXEC, 0);
    const bool written = descriptor >= 0 && !ferror(output->file);
    const bool committed = fclose(output->file) == 0 && written &&
                           (output->is_stream || replace_target(output, descriptor));
    output->file = NULL;
    close_quietly(descriptor);
    kn_discard_output(output);
    return committed;
}

void kn_discard_output(kn_output *output)
{
    const int cause = errno;
    if (output->file) fclose(output->file);
    if (*output->draft) unlink(output->draft);
    output->file = NULL;
    output->draft[0] = '\0';
    errno = cause;
}
