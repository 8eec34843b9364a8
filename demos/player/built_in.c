/* The kernels and assets inside the player. A build tree prefers the originals, so they reload. */
#include <glib.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "catalogue.h"
#include "demo.h"
#include "gallery.h"
#include "outputs.h"
#include "process.h"

/* An asset may hold zero bytes; any other file is text. */
static size_t size_of(const char *name, const char *data)
{
#define ROW(name, size) {name, size},
    static const struct {
        const char *name;
        size_t size;
    } assets[] = {EACH_ASSET(ROW){NULL, 0}};
    for (size_t i = 0; assets[i].name; i++)
        if (strcmp(assets[i].name, name) == 0) return assets[i].size;
    return strlen(data);
}

const char *source_folder(void)
{
    char *program = find_own_program();
    const bool in_build_tree = program && kn_is_same_file(program, KNEAD_BUILT_PLAYER);
    g_free(program);
    return in_build_tree ? KNEAD_SOURCE_DIR : NULL;
}

demo_file demo_find_file(const char *name)
{
    demo_file found = {0};
    for (const char *const *file = player_files; *file; file += 2)
        if (strcmp(file[0], name) == 0) found = (demo_file){.data = file[1]};
    if (!found.data) return found;
    found.size = size_of(name, found.data);
    const char *source = source_folder();
    if (source) snprintf(found.path, sizeof found.path, "%s/%s", source, name);
    if (!is_regular_file(found.path)) found.path[0] = '\0';
    return found;
}

kn_program demo_load_program(const demo_start *start, const char *name, const char *const *defines)
{
    char relative[256];
    snprintf(relative, sizeof relative, "kernels/demos/%s.cl", name);
    const demo_file file = demo_find_file(relative);

    const word_list *given = &start->options->defines;
    size_t own = 0;
    while (defines && defines[own]) own++;
    const char **all = kn_allocate(start->kn, given->count + own + 2, sizeof *all);
    if (!all) return (kn_program){0};
    for (size_t i = 0; i < given->count; i++) all[i] = given->items[i];
    for (size_t i = 0; i < own; i++) all[given->count + i] = defines[i];
    all[given->count + own] = start->on_cpu ? "KN_CPU" : NULL;

    const kn_program program = kn_load_program(
        start->kn, &(kn_program_desc){.path = *file.path ? file.path : relative,
                                      .source = *file.path ? NULL : file.data,
                                      .defines = all,
                                      .include_dirs = start->options->include_dirs.items});
    kn_free(start->kn, (void *)all);
    return program;
}

bool demo_fail(kn_error *error, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    vsnprintf(error->text, sizeof error->text, format, values);
    va_end(values);
    return false;
}
