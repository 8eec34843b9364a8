/* An entry is a file: a checksum of its key and its bytes, then the bytes. Files appear by rename,
 * so several processes can share the folder. */
#include "compile/cache.h"

#include "base/platform.h"
#include "context/context.h"

#include <stdlib.h>

#define SUFFIX ".knead"
#define LAYOUT "1" /* changes with what the entries hold */

enum { KEY_DIGITS = 32 };

kn_hash kn_cache_key(const kn_context *kn, const char *options)
{
    const kn_device_info *info = &kn->device.info;
    const char *const parts[] = {
        KN_VERSION,    LAYOUT,       info->name,     info->vendor,
        info->version, info->driver, info->platform, kn->device.platform_version,
        options};
    kn_hash key = {0};
    for (size_t i = 0; i < KN_COUNT(parts); i++) key = kn_hash_string(key, parts[i]);
    return key;
}

static const char *entry_path(const kn_context *kn, kn_arena *arena, kn_hash key)
{
    if (!kn->desc.cache_dir) return NULL;
    return kn_arena_format(arena, "%s/%016llx%016llx" SUFFIX, kn->desc.cache_dir,
                           (unsigned long long)key.high, (unsigned long long)key.low);
}

const char *kn_cache_get(const kn_context *kn, kn_arena *arena, kn_hash key, size_t *size)
{
    const char *path = entry_path(kn, arena, key);
    const char *file = path ? kn_file_read(arena, path, (size_t)kn->desc.cache_limit, size) : NULL;
    kn_hash checksum;
    if (!file || *size < sizeof checksum) return NULL;
    memcpy(&checksum, file, sizeof checksum);
    *size -= sizeof checksum;
    if (!kn_same_hash(checksum, kn_hash_more(key, file + sizeof checksum, *size))) return NULL;
    kn_file_touch(path); /* the longest unused go first */
    return file + sizeof checksum;
}

typedef struct stored {
    const char *path;
    kn_stamp stamp;
} stored;

typedef struct listing {
    kn_arena *arena;
    const char *folder;
    KN_ARRAY(stored) files;
    uint64_t total;
} listing;

/* Only Knead's own files count, with drafts that a crash left: the folder may be anyone's. */
static void count_file(void *data, const char *name)
{
    listing *c = data;
    if (strspn(name, "0123456789abcdef") != KEY_DIGITS ||
        strncmp(name + KEY_DIGITS, SUFFIX, strlen(SUFFIX)) != 0)
        return;
    stored file = {.path = kn_arena_format(c->arena, "%s/%s", c->folder, name)};
    stored *added =
        file.path && kn_file_stamp(file.path, &file.stamp) ? KN_PUSH(c->arena, c->files) : NULL;
    if (!added) return;
    *added = file;
    c->total += file.stamp.size;
}

static int oldest_first(const void *left, const void *right)
{
    const uint64_t a = ((const stored *)left)->stamp.modified;
    const uint64_t b = ((const stored *)right)->stamp.modified;
    return (a > b) - (a < b);
}

static void trim(const kn_context *kn, kn_arena *arena)
{
    listing c = {.arena = arena, .folder = kn->desc.cache_dir};
    kn_folder_list(c.folder, count_file, &c);
    if (c.total <= kn->desc.cache_limit) return;
    qsort(c.files.items, c.files.count, sizeof *c.files.items, oldest_first);
    for (size_t i = 0; c.total > kn->desc.cache_limit; i++) {
        kn_file_remove(c.files.items[i].path);
        c.total -= c.files.items[i].stamp.size;
    }
}

void kn_cache_put(const kn_context *kn, kn_hash key, const void *bytes, size_t size)
{
    const kn_hash checksum = kn_hash_more(key, bytes, size);
    if (!kn->desc.cache_dir || size + sizeof checksum > kn->desc.cache_limit) return;
    kn_arena arena = {.heap = &kn->heap};
    kn_text file = {.arena = &arena};
    kn_text_add(&file, &checksum, sizeof checksum);
    kn_text_add(&file, bytes, size);
    const char *path = entry_path(kn, &arena, key);
    if (!arena.failed && kn_folder_create(kn->desc.cache_dir) &&
        kn_file_replace(path, file.bytes, file.size))
        trim(kn, &arena);
    kn_arena_free(&arena);
}
