/* Reading a layer's own files as a program's are read. */
#include "context/context.h"
#include "source/source.h"

char *kn_load_file(kn_context *kn, const char *path, size_t *size, const char **reason)
{
    if (kn_require(kn, path, "the path") != KN_OK || kn_require(kn, size, "size") != KN_OK ||
        kn_require(kn, reason, "reason") != KN_OK)
        return NULL;
    kn_arena arena = {.heap = &kn->heap};
    const kn_recipe recipe = {
        .path = path, .include_dirs = kn->desc.include_dirs, .working_folder = ""};
    kn_source source = {.text.arena = &arena};
    const size_t found = kn_find_main_file(&kn->desc, &recipe, &source);
    const kn_file *file = found != SIZE_MAX ? &source.files.items[found] : NULL;
    char *bytes = file && file->bytes ? kn_heap_zeroed(&kn->heap, file->size + 1, 1) : NULL;
    *size = bytes ? file->size : 0;
    if (bytes)
        memcpy(bytes, file->bytes, file->size);
    else
        *reason = file && !file->bytes ? strerror(file->error) : "the host is out of memory";
    kn_arena_free(&arena);
    return bytes;
}
