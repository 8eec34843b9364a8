/* Whole files, in and out. */
#ifndef KNEAD_ENGINE_FILES_H
#define KNEAD_ENGINE_FILES_H

#include "common/output.h"
#include "error.h"

#include <stdio.h>

enum { KN_PATH_SIZE = 4096, KN_FILE_SLACK = 2, KN_LARGEST_FILE = 1 << 30 };

/* A NUL follows the contents, with room for KN_FILE_SLACK more bytes. Free `data`. */
typedef struct kn_bytes {
    char *data;
    size_t size;
} kn_bytes;

/* Drops a UTF-8 byte order mark, unless the file is `binary`. */
bool kn_read_whole_file(const char *path, bool binary, kn_bytes *bytes, kn_error *error);

/* The same, for a file that is in memory already. */
bool kn_copy_whole_file(const char *path, const void *data, size_t size, kn_bytes *bytes,
                        kn_error *error);

/* Writes through a kn_output, so that a failure leaves what was there. */
bool kn_write_whole_file(const char *path, bool (*write)(FILE *file, const void *user),
                         const void *user, kn_error *error);

/* Image files start with the top row, and GL with the bottom one. */
void kn_flip_rows(uint8_t *pixels, size_t row_size, size_t rows);

/* In any case. `extension` has its dot. */
bool kn_has_extension(const char *path, const char *extension);

#endif
