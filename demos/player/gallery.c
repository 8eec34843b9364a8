#include "gallery.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "catalogue.h"
#include "common/output.h"
#include "options.h"

#define DECLARE(name) extern const demo_type name##_demo;
EACH_DEMO(DECLARE)

static const char scene_folder[] = "kernels/scenes/";

static void add_entry(gallery *list, const char *name, const demo_type *type, const char *summary)
{
    if (list->count == GALLERY_CAPACITY) return;
    gallery_entry *entry = &list->entries[list->count++];
    snprintf(entry->name, sizeof entry->name, "%s", name);
    snprintf(entry->summary, sizeof entry->summary, "%s", summary);
    entry->type = type;
}

/* Its summary is the first sentence of its first line. */
static void add_scene(gallery *list, const char *file, const char *text)
{
    char name[64], summary[128];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(file, "."), file);
    text += strspn(text, "/* ");
    snprintf(summary, sizeof summary, "%.*s", (int)strcspn(text, ".\r\n"), text);
    summary[0] = (char)tolower((unsigned char)summary[0]);
    add_entry(list, name, &scene_demo, summary);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const gallery_entry *)a)->name, ((const gallery_entry *)b)->name);
}

const gallery *get_gallery(void)
{
    static gallery list;
    if (list.count) return &list;
#define ADD(name) add_entry(&list, #name, &name##_demo, name##_demo.summary);
    EACH_DEMO(ADD)
    const size_t folder = strlen(scene_folder);
    for (const char *const *file = player_files; *file; file += 2)
        if (strncmp(file[0], scene_folder, folder) == 0 && !strchr(file[0] + folder, '/'))
            add_scene(&list, file[0] + folder, file[1]);
    qsort(list.entries, list.count, sizeof *list.entries, compare_names);
    return &list;
}

demo_file find_built_in_scene(const char *name)
{
    char file[128];
    snprintf(file, sizeof file, "%s%s.cl", scene_folder, name);
    return strchr(name, '/') ? (demo_file){0} : demo_find_file(file);
}

const demo_type *find_demo_type(const char *name, kn_error *error)
{
    const gallery *list = get_gallery();
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->entries[i].name, name) == 0) return list->entries[i].type;
    if (kn_is_model_file(name))
        demo_fail(error, "%s is a model; try knead run " FIRST_DEMO " --mesh %s", name, name);
    else if (!strpbrk(name, "./\\") && !kn_examine_file(name).kind)
        demo_fail(error, "there is no demo or file called '%s'; knead list shows the demos", name);
    else
        return has_extension(name, ".json") ? &effect_demo : &scene_demo;
    return NULL;
}
