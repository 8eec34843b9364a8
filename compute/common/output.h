/* Writing a file, and telling files apart. The old file stays until the new one is whole, and keeps
 * its links, mode and owner. A pipe or a device is written to directly. Paths are UTF-8.
 *
 * A function that returns false leaves the cause in errno. */
#ifndef KN_OUTPUT_H
#define KN_OUTPUT_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum { KN_OUTPUT_PATH_SIZE = 4096 };

typedef struct kn_output {
    FILE *file;     /* NULL unless it is open */
    bool is_stream; /* `file` is the target itself, which may not seek. Otherwise it is a draft */
    char target[KN_OUTPUT_PATH_SIZE]; /* after any symbolic links */
    char draft[KN_OUTPUT_PATH_SIZE];  /* "" unless the draft lies beside the target */
} kn_output;

bool kn_open_output(kn_output *output, const char *path);

/* Closes the output and puts it in place. It also fails if any write to `file` has failed. */
bool kn_commit_output(kn_output *output);

/* Closes the output, if it is open, and leaves the old file. It does not change errno. */
void kn_discard_output(kn_output *output);

/* Whether `path` could be written. It leaves the file as it is, and does not wait for a pipe. */
bool kn_can_write(const char *path);

/* Whether two paths name one file, or would once it was written. */
bool kn_is_same_file(const char *first, const char *second);

typedef enum kn_file_kind { KN_NO_FILE = 0, KN_REGULAR_FILE, KN_OTHER_FILE } kn_file_kind;

/* It changes when the file is saved. With KN_NO_FILE it is all zeros, and errno has the cause. */
typedef struct kn_file_facts {
    uint64_t changed; /* in nanoseconds since 1970 */
    uint64_t size, number;
    kn_file_kind kind;
} kn_file_facts;

kn_file_facts kn_examine_file(const char *path);

static inline bool kn_is_unchanged(kn_file_facts a, kn_file_facts b)
{
    return a.changed == b.changed && a.size == b.size && a.number == b.number;
}

#endif
