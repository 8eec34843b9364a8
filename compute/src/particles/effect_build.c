#include "effect_build.h"

#include "common/effect_reader.h"
#include "context/context.h"

#include <errno.h>

static kn_place place_in(const kn_file *file, size_t offset)
{
    kn_place place = kn_place_in_text(file->bytes, offset);
    place.file = file->path;
    return place;
}

/* A file that was written on Windows must play on other systems too. */
static const char *path_beside(kn_arena *arena, const kn_file *file, const char *name)
{
    char *portable = kn_arena_string(arena, name);
    if (!portable || !*portable) return "";
    for (char *slash = portable; (slash = strchr(slash, '\\'));) *slash = '/';
    return kn_path_beside(arena, file->path, portable);
}

/* From the file's own digits, since a double cannot hold every 64-bit integer. */
static const char *param_text(kn_arena *arena, const kn_file *file, const kn_json *param)
{
    kn_text text = {.arena = arena};
    for (size_t i = param->start; i < param->end; i++)
        if (!strchr("[] \t\r\n", file->bytes[i])) kn_text_add(&text, file->bytes + i, 1);
    return kn_text_string(&text);
}

static void keep_kernel(kn_arena *arena, const kn_file *file, const kn_json *kernel,
                        kn_effect_contents *contents)
{
    const kn_json *path = kn_json_member(kernel, "file"), *name = kn_json_member(kernel, "name");
    if (!path || !name) return;
    contents->kernel_file =
        (kn_placed_text){path_beside(arena, file, path->string), place_in(file, path->start)};
    contents->kernel_name =
        (kn_placed_text){kn_arena_string(arena, name->string), place_in(file, name->start)};
    const kn_json *params = kn_json_member(kernel, "params");
    for (const kn_json *param = params ? params->first : NULL; param; param = param->next) {
        kn_effect_param *kept = KN_PUSH(arena, contents->params);
        if (!kept) return;
        *kept = (kn_effect_param){
            {kn_arena_string(arena, param->key->string), place_in(file, param->key->start)},
            {param_text(arena, file, param), place_in(file, param->start)}};
    }
}

static void read_contents(kn_build *build, const kn_file *file, void *room)
{
    kn_arena *arena = &build->arena;
    kn_effect_contents *contents = kn_arena_take(arena, 1, sizeof *contents);
    if (!contents) return;
    kn_mistake mistake;
    const kn_json *root = kn_parse_json(file->bytes, file->size, room, &mistake);
    if (!root || !kn_read_effect(root, &contents->effect, &mistake)) {
        kn_refuse_build(build, KN_ERROR_BUILD, place_in(file, mistake.offset), "%s", mistake.text);
        return;
    }
    for (size_t i = 0; i < contents->effect.emitter_count; i++) {
        kn_effect_emitter *emitter = &contents->effect.emitters[i];
        emitter->name = kn_arena_string(arena, emitter->name);
        emitter->look.texture = path_beside(arena, file, emitter->look.texture);
        emitter->look.mesh = path_beside(arena, file, emitter->look.mesh);
    }
    keep_kernel(arena, file, kn_json_member(root, "kernel"), contents);
    build->contents = contents;
}

/* Returns false for lack of memory. */
static bool read_effect(const kn_context *kn, const kn_recipe *recipe, kn_build *build)
{
    kn_source *source = &build->source;
    source->main_file = kn_find_main_file(&kn->desc, recipe, source);
    if (source->main_file == SIZE_MAX) return false;
    const kn_file *file = &source->files.items[source->main_file];
    if (file->error == EFBIG) {
        kn_refuse_build(build, KN_ERROR_BUILD, kn_main_place(build),
                        "the file is larger than %d KiB", KN_LARGEST_JSON / 1024);
    } else if (!file->bytes) {
        kn_refuse_build(build, KN_ERROR_FILE, kn_main_place(build), "cannot read %s: %s",
                        file->path, strerror(file->error));
    } else {
        void *room = kn_heap_resize(&kn->heap, NULL, kn_json_room(file->size));
        if (!room) return false;
        read_contents(build, file, room);
        kn_heap_free(&kn->heap, room);
    }
    return !build->arena.failed;
}

kn_build *kn_make_effect_build(const kn_context *kn, const kn_recipe *recipe,
                               const kn_tuning *tuning, cl_context compiler)
{
    (void)tuning, (void)compiler;
    kn_build *build = kn_new_build(&kn->heap);
    if (!build || read_effect(kn, recipe, build)) return build;
    kn_free_build(&kn->heap, build);
    return NULL;
}
