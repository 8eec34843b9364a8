#include "files.h"

#include "common/bom.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>

static void drop_byte_order_mark(kn_bytes *bytes)
{
    const size_t size = kn_bom_size(bytes->data, bytes->size);
    if (!size) return;
    bytes->size -= size;
    memmove(bytes->data, bytes->data + size, bytes->size + 1);
}

static char *make_room(const char *path, uint64_t size, kn_error *error)
{
    if (size > KN_LARGEST_FILE) {
        kn_set_error(error, "%s: it is too large: Knead reads files of up to 1 GiB", path);
        return NULL;
    }
    char *data = calloc((size_t)size + 1 + KN_FILE_SLACK, 1);
    if (!data) kn_set_error(error, "%s: out of memory", path);
    return data;
}

bool kn_copy_whole_file(const char *path, const void *data, size_t size, kn_bytes *bytes,
                        kn_error *error)
{
    *bytes = (kn_bytes){make_room(path, size, error), size};
    if (!bytes->data) return false;
    memcpy(bytes->data, data, size);
    drop_byte_order_mark(bytes);
    return true;
}

bool kn_read_whole_file(const char *path, bool binary, kn_bytes *bytes, kn_error *error)
{
    *bytes = (kn_bytes){0};
    const kn_file_facts facts = kn_examine_file(path);
    if (!facts.kind) return kn_set_error(error, "%s: %s", path, strerror(errno));
    if (facts.kind != KN_REGULAR_FILE) return kn_set_error(error, "%s: it is not a file", path);
    FILE *file = g_fopen(path, "rb");
    if (!file) return kn_set_error(error, "%s: %s", path, strerror(errno));

    char *data = make_room(path, facts.size, error);
    const size_t size = data ? fread(data, 1, (size_t)facts.size, file) : 0;
    const bool failed = !data || ferror(file);
    if (failed && data) kn_set_error(error, "%s: %s", path, strerror(errno));
    fclose(file);
    if (failed) {
        free(data);
        return false;
    }
    *bytes = (kn_bytes){data, size};
    if (!binary) drop_byte_order_mark(bytes);
    return true;
}

bool kn_write_whole_file(const char *path, bool (*write)(FILE *file, const void *user),
                         const void *user, kn_error *error)
{
    kn_output output;
    if (kn_open_output(&output, path) && write(output.file, user) && kn_commit_output(&output))
        return true;
    kn_discard_output(&output);
    return kn_set_error(error, "cannot write %s: %s", path, strerror(errno));
}

bool kn_has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && g_ascii_strcasecmp(dot, extension) == 0;
}

void kn_flip_rows(uint8_t *pixels, size_t row_size, size_t rows)
{
    uint8_t held[1024];
    for (size_t row = 0; row < rows / 2; row++) {
        uint8_t *top = pixels + row * row_size, *bottom = pixels + (rows - 1 - row) * row_size;
        for (size_t done = 0; done < row_size; done += sizeof held) {
            const size_t size = row_size - done < sizeof held ? row_size - done : sizeof held;
            memcpy(held, top + done, size);
            memcpy(top + done, bottom + done, size);
            memcpy(bottom + done, held, size);
        }
    }
}
