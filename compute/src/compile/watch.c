/* Noticing edits. Paths are polled, since a notification follows a file, and editors replace files,
 * links and whole folders. */
#include "compile/watch.h"

#include "common/path.h"
#include "context/context.h"

#define MILLISECOND UINT64_C(1000000)
#define SETTLING_TIME (4 * MILLISECOND)
/* An editor that truncates a file, or moves it away, has this long to finish. */
#define TIME_TO_REAPPEAR (150 * MILLISECOND)
/* FAT's clock ticks this slowly, and a second save within one tick leaves the stamp as it was. */
#define COARSEST_TICK (2000 * MILLISECOND)

kn_watch *kn_make_watch(const kn_context *kn, const kn_program_desc *desc,
                        const char *working_folder, kn_build_maker *make)
{
    kn_watch *watch = kn_heap_zeroed(&kn->heap, 1, sizeof *watch);
    if (!watch) return NULL;
    kn_arena *arena = &watch->arena;
    arena->heap = watch->file_arena.heap = &kn->heap;
    watch->make = make;
    kn_recipe *recipe = &watch->recipe;
    recipe->fast_math = desc->fast_math;
    recipe->review_reloads = desc->review_reloads;
    recipe->working_folder =
        working_folder ? kn_arena_string(arena, working_folder) : kn_absolute_path(arena, ".");
    recipe->path = kn_arena_string(arena, desc->path);
    recipe->source = kn_arena_string(arena, desc->source);
    recipe->label = kn_arena_string(arena, desc->label  ? desc->label
                                           : desc->path ? desc->path
                                                        : "<source>");
    recipe->defines = kn_arena_strings(arena, desc->defines, NULL);
    recipe->include_dirs = kn_arena_strings(arena, desc->include_dirs, kn->desc.include_dirs);
    if (arena->failed) {
        kn_free_watch(kn, watch);
        return NULL;
    }
    kn_load_tuning(kn, recipe, &watch->tuning);
    return watch;
}

void kn_free_watch(const kn_context *kn, kn_watch *watch)
{
    kn_free_build(&kn->heap, watch->ready);
    kn_arena_free(&watch->arena);
    kn_arena_free(&watch->file_arena);
    kn_heap_free(&kn->heap, watch);
}

bool kn_remember_files(kn_watch *watch, const kn_build *build)
{
    kn_watch next = {.file_arena = {.heap = watch->file_arena.heap}};
    for (size_t i = 0; i < build->source.files.count; i++) {
        const kn_file *file = &build->source.files.items[i];
        kn_file *kept = file->home == KN_IN_MEMORY ? NULL : KN_PUSH(&next.file_arena, next.files);
        if (!kept) continue;
        *kept = *file;
        kept->path = kn_arena_string(&next.file_arena, file->path);
        kept->location = kn_arena_string(&next.file_arena, file->location);
        kept->bytes = NULL;
    }
    const bool remembered = !next.file_arena.failed;
    kn_arena_free(remembered ? &watch->file_arena : &next.file_arena);
    if (!remembered) return false;
    watch->file_arena = next.file_arena;
    watch->files = next.files;
    watch->dirty = true;
    return true;
}

/* By the last part of the name alone, as a path has many spellings and a false match builds
 * nothing. */
bool kn_uses_file(const kn_watch *watch, const char *path)
{
    for (size_t i = 0; i < watch->files.count; i++)
        if (strcmp(kn_base_name(watch->files.items[i].path), kn_base_name(path)) == 0) return true;
    return false;
}

static bool has_new_stamp(const kn_watch *watch)
{
    for (size_t i = 0; i < watch->files.count; i++) {
        const kn_file *file = &watch->files.items[i];
        kn_stamp stamp;
        if (file->home != KN_ON_DISK) continue;
        kn_file_stamp(file->location, &stamp);
        if (memcmp(&stamp, &file->stamp, sizeof stamp) != 0) return true;
    }
    return false;
}

kn_edit kn_find_edit(const kn_context *kn, kn_watch *watch, bool told, kn_arena *scratch)
{
    if (!told && !(kn->desc.hot_reload && (watch->dirty || has_new_stamp(watch))))
        return KN_NO_EDIT;

    bool differs = watch->unpublished, vanished = false, young = false;
    kn_hash contents = {0};
    for (size_t i = 0; i < watch->files.count; i++) {
        kn_file *built = &watch->files.items[i];
        kn_file now = {built->path, built->location, .home = built->home};
        if (!told && now.home == KN_FROM_HOOK) continue;
        kn_arena_reset(scratch);
        kn_read_file(&kn->desc, scratch, &now);
        built->stamp = now.stamp;
        differs |= !kn_same_hash(now.hash, built->hash);
        vanished |= built->size && !now.size;
        young |= kn_wall_clock() - now.stamp.changed < COARSEST_TICK;
        contents = kn_hash_more(contents, &now.hash, sizeof now.hash);
    }
    watch->dirty = differs || young;
    if (!differs || !kn_same_hash(contents, watch->edit)) watch->edit_time = kn_now();
    watch->edit = contents;
    if (!differs) return KN_NO_EDIT;
    const uint64_t patience = vanished ? TIME_TO_REAPPEAR : SETTLING_TIME;
    return told || kn_now() - watch->edit_time >= patience ? KN_EDIT_SETTLED : KN_EDIT_UNDER_WAY;
}
