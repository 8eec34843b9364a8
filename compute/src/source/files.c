/* Finding and reading a program's files: on disk, through the game's hook, or among Knead's own. */
#include "common/path.h"
#include "source/source.h"

#include <errno.h>

extern const char *const kn_embedded_kernels[];

static char *read_through_hook(const kn_desc *hooks, kn_arena *arena, kn_file *file)
{
    /* The file may grow between two calls, but a hook that is never satisfied must not hang us. */
    size_t capacity = 4096;
    for (int attempt = 0; attempt < 8; attempt++) {
        char *bytes = kn_arena_take(arena, capacity + 1, 1);
        if (!bytes) return NULL;
        const int64_t size = hooks->read_file(hooks->user, file->path, bytes, capacity);
        errno = size < 0 ? ENOENT : EFBIG;
        if (size < 0 || size > KN_LARGEST_SOURCE) return NULL;
        file->size = (size_t)size;
        if (file->size <= capacity) {
            bytes[size] = '\0';
            return bytes;
        }
        capacity = file->size + 1;
    }
    return NULL;
}

void kn_read_file(const kn_desc *hooks, kn_arena *arena, kn_file *file)
{
    if (file->home == KN_FROM_HOOK) {
        file->bytes = read_through_hook(hooks, arena, file);
    } else if (file->home == KN_ON_DISK) {
        kn_file_stamp(file->location, &file->stamp);
        file->bytes = kn_file_read(arena, file->location, KN_LARGEST_SOURCE, &file->size);
    }
    file->error = file->bytes ? 0 : errno;
    file->hash = file->bytes ? kn_hash_bytes(file->bytes, file->size) : (kn_hash){0};
}

static bool is_absolute(const char *path)
{
    return kn_is_separator(path[0]) || (path[0] && path[1] == ':');
}

/* Drops "./" and "folder/../", which an archive would not know. The disk is left to do it, as a
 * folder there may be a link. */
static void simplify(char *path)
{
    char *out = path, *floor = path; /* `floor` is past what cannot be climbed out of */
    for (const char *in = path; *in;) {
        const size_t length = strcspn(in, "/\\");
        const bool here = length == 1 && in[0] == '.', up = length == 2 && !strncmp(in, "..", 2);
        const size_t size = length + (in[length] != '\0');
        if (up && out > floor) {
            do out--;
            while (out > floor && !kn_is_separator(out[-1]));
        } else if (!here) {
            memmove(out, in, size);
            out += size;
            if (up || !length) floor = out;
        }
        in += size;
    }
    *out = '\0';
}

static size_t add_file(const kn_desc *hooks, kn_source *source, kn_file file)
{
    for (size_t i = 0; i < source->files.count; i++) {
        const kn_file *known = &source->files.items[i];
        if (known->home == file.home && strcmp(known->path, file.path) == 0) return i;
    }
    kn_read_file(hooks, source->text.arena, &file);
    /* A file is one file under any spelling, or a cycle through "../" would never close. */
    for (size_t i = 0; file.bytes && file.stamp.serial && i < source->files.count; i++) {
        const kn_stamp *known = &source->files.items[i].stamp;
        if (known->serial == file.stamp.serial && known->volume == file.stamp.volume) return i;
    }
    kn_file *added = KN_PUSH(source->text.arena, source->files);
    if (!added) return SIZE_MAX;
    *added = file;
    return source->files.count - 1;
}

static char *join(kn_arena *arena, const char *folder, size_t folder_size, const char *name)
{
    if (is_absolute(name) || !folder_size) return kn_arena_string(arena, name);
    return kn_arena_format(arena, "%.*s%s%s", (int)folder_size, folder,
                           kn_is_separator(folder[folder_size - 1]) ? "" : "/", name);
}

const char *kn_locate(const kn_recipe *recipe, kn_arena *arena, const char *path)
{
    return join(arena, recipe->working_folder, strlen(recipe->working_folder), path);
}

const char *kn_path_beside(kn_arena *arena, const char *path, const char *name)
{
    return join(arena, path, kn_folder_size(path), name);
}

static size_t look_outside(const kn_desc *hooks, const kn_recipe *recipe, kn_source *source,
                           char *path)
{
    if (!path) return SIZE_MAX;
    if (hooks->read_file) {
        simplify(path);
        return add_file(hooks, source, (kn_file){.path = path, .home = KN_FROM_HOOK});
    }
    const char *location = kn_locate(recipe, source->text.arena, path);
    if (!location) return SIZE_MAX;
    return add_file(hooks, source, (kn_file){path, location, .home = KN_ON_DISK});
}

/* The name and text of one of Knead's own files, or NULL. */
static const char *const *embedded(char *path)
{
    if (!path) return NULL;
    simplify(path);
    for (const char *const *entry = kn_embedded_kernels; *entry; entry += 2)
        if (strcmp(entry[0], path) == 0) return entry;
    return NULL;
}

/* A file that exists but cannot be read ends the search, so that its error is the one shown. */
static bool ends_search(const kn_source *source, size_t index)
{
    if (index == SIZE_MAX) return true;
    const int error = source->files.items[index].error;
    return error != ENOENT && error != ENOTDIR;
}

/* In the folder, in the include folders, then among Knead's own files. With `folder_last`, as for
 * <name>, the folder comes after those. */
static size_t search(const kn_desc *hooks, const kn_recipe *recipe, kn_source *source,
                     const char *folder, size_t folder_size, bool folder_last, const char *name)
{
    kn_arena *arena = source->text.arena;
    if (!folder_last) {
        const size_t found =
            look_outside(hooks, recipe, source, join(arena, folder, folder_size, name));
        if (ends_search(source, found)) return found;
    }
    for (const char *const *dir = recipe->include_dirs; *dir; dir++) {
        const size_t found =
            look_outside(hooks, recipe, source, join(arena, *dir, strlen(*dir), name));
        if (ends_search(source, found)) return found;
    }
    const char *const *own = embedded(kn_arena_string(arena, name));
    if (!own) own = embedded(join(arena, folder, folder_size, name));
    if (!own) return look_outside(hooks, recipe, source, join(arena, folder, folder_size, name));
    return add_file(hooks, source,
                    (kn_file){own[0], NULL, KN_IN_MEMORY, own[1], .size = strlen(own[1])});
}

size_t kn_find_main_file(const kn_desc *hooks, const kn_recipe *recipe, kn_source *source)
{
    if (!recipe->source) return search(hooks, recipe, source, "", 0, false, recipe->path);
    return add_file(hooks, source,
                    (kn_file){recipe->path ? recipe->path : recipe->label, NULL, KN_IN_MEMORY,
                              recipe->source, .size = strlen(recipe->source)});
}

size_t kn_find_include(const kn_desc *hooks, const kn_recipe *recipe, kn_source *source,
                       size_t includer, const char *name, bool quoted)
{
    const char *path = source->files.items[includer].path;
    return search(hooks, recipe, source, path, kn_folder_size(path), !quoted, name);
}
