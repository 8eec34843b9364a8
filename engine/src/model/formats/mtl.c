#include "mtl.h"

#include "common/path.h"

#include <math.h>
#include <stdlib.h>

static const kn_uv_transform unchanged = {{1, 1}, {0, 0}};

/* A statement such as "map_Kd -s 2 2 old oak.png". */
typedef struct texture_statement {
    char name[KN_PATH_SIZE];
    kn_uv_transform transform;
    float strength;
    bool clamps;
} texture_statement;

static void copy_name(kn_word word, char name[KN_PATH_SIZE])
{
    const bool quoted = word.size > 1 && word.text[0] == '"' && word.text[word.size - 1] == '"';
    if (quoted) word = (kn_word){word.text + 1, word.size - 2};
    snprintf(name, KN_PATH_SIZE, "%.*s", (int)word.size, word.text);
}

static bool is_one_of(kn_word word, const char *const *names)
{
    while (*names && !kn_word_is(word, *names)) names++;
    return *names;
}

static void read_texture_statement(const char *at, texture_statement *read)
{
    static const char *const with_a_word[] = {"-blendu",  "-blendv", "-boost", "-cc",
                                              "-imfchan", "-texres", "-type",  NULL};
    read->transform = unchanged;
    read->strength = 1;
    read->clamps = false;
    for (const char *next = at;; at = next) {
        const kn_word option = kn_next_word(&next);
        float ignored[2];
        if (kn_word_is(option, "-s") || kn_word_is(option, "-o") || kn_word_is(option, "-t")) {
            kn_next_numbers(&next,
                            kn_word_is(option, "-s")   ? read->transform.scale
                            : kn_word_is(option, "-o") ? read->transform.shift
                                                       : ignored,
                            2);
            kn_next_numbers(&next, ignored, 1);
        } else if (kn_word_is(option, "-mm")) {
            kn_next_numbers(&next, ignored, 2);
        } else if (kn_word_is(option, "-bm")) {
            kn_next_numbers(&next, &read->strength, 1);
        } else if (kn_word_is(option, "-clamp")) {
            read->clamps = kn_word_is(kn_next_word(&next), "on");
        } else if (is_one_of(option, with_a_word)) {
            kn_next_word(&next);
        } else {
            break;
        }
    }
    copy_name(kn_rest_of_line(&at), read->name);
}

static bool names_a_texture(kn_word keyword)
{
    static const char *const others[] = {"bump", "norm", "disp", "decal", "refl", NULL};
    return (keyword.size > 4 && kn_word_is((kn_word){keyword.text, 4}, "map_")) ||
           is_one_of(keyword, others);
}

/* Lists a file's materials, and all its textures as files of the model, whether drawn or not. */
static bool list_materials(kn_importer *in, kn_mtl_library *library)
{
    const kn_mtl_file *file = &library->files.items[library->files.count - 1];
    const char *at = file->bytes.data;
    do {
        const kn_word keyword = kn_next_word(&at);
        if (kn_word_is(keyword, "newmtl")) {
            kn_mtl_material *added = KN_APPEND(in, library->materials, 1);
            if (!added) return false;
            added->name = kn_rest_of_line(&at);
            added->file = library->files.count - 1;
        } else if (names_a_texture(keyword)) {
            texture_statement statement;
            char path[KN_PATH_SIZE];
            read_texture_statement(at, &statement);
            if (!kn_find_side_file(in, file->path, statement.name, path)) return false;
        }
    } while (kn_next_line(&at));
    return true;
}

/* Adds one to `found` if the file is there. */
static bool open_file(kn_importer *in, kn_mtl_library *library, kn_word word, size_t *found)
{
    char name[KN_PATH_SIZE], path[KN_PATH_SIZE];
    copy_name(word, name);
    if (!kn_find_side_file(in, in->path, name, path)) return false;
    if (!*path) return true;
    ++*found;
    for (size_t i = 0; i < library->files.count; i++)
        if (strcmp(library->files.items[i].path, path) == 0) return true;
    kn_mtl_file *file = KN_APPEND(in, library->files, 1);
    if (!file) return false;
    file->path = strdup(path);
    if (!file->path) return kn_refuse(in, "out of memory");
    kn_error unread;
    if (kn_read_whole_file(path, false, &file->bytes, &unread))
        return kn_convert_utf16(in, &file->bytes) && list_materials(in, library);
    kn_warn_of(in, "drawn without its materials: %s", unread.text);
    library->lacks_a_file = true;
    return true;
}

/* The line is one name with spaces, or several names. A model that was renamed, along with its MTL
 * file, still names the old one. */
bool kn_open_mtl_files(kn_importer *in, kn_mtl_library *library, const char *at)
{
    const char *end = at;
    const kn_word line = kn_rest_of_line(&end);
    size_t found = 0, words = 0;
    if (!line.size || !open_file(in, library, line, &found)) return !line.size;
    if (found) return true;
    for (kn_word word = kn_next_word(&at); word.size; word = kn_next_word(&at), words++)
        if (!open_file(in, library, word, &found)) return false;
    if (found == words) return true;
    if (!found) {
        const char *base = kn_base_name(in->path);
        char twin[KN_PATH_SIZE];
        snprintf(twin, sizeof twin, "%.*smtl", (int)strlen(base) - 3, base);
        if (!open_file(in, library, (kn_word){twin, strlen(twin)}, &found)) return false;
        if (found) return true;
    }
    kn_warn_of(in, "drawn without the materials of '%.*s', which is missing", KN_QUOTED(line));
    library->lacks_a_file = true;
    return true;
}

/* One number is a grey. */
static void read_color(const char *at, float color[3])
{
    if (kn_next_numbers(&at, color, 3) == 1) color[1] = color[2] = color[0];
}

static size_t map_of(kn_word keyword)
{
    if (kn_word_is(keyword, "map_kd")) return KN_COLOR_MAP;
    if (kn_word_is(keyword, "map_ke")) return KN_EMISSION_MAP;
    if (kn_word_is(keyword, "norm") || kn_word_is(keyword, "map_kn")) return KN_NORMAL_MAP;
    return KN_MAP_COUNT;
}

static bool are_equal(const kn_uv_transform *a, const kn_uv_transform *b)
{
    return a->scale[0] == b->scale[0] && a->scale[1] == b->scale[1] && a->shift[0] == b->shift[0] &&
           a->shift[1] == b->shift[1];
}

/* `statements` has each map's, past its keyword, or NULL. */
static bool load_maps(kn_importer *in, const char *path, const char *const *statements,
                      kn_mtl_material *entry)
{
    kn_material_data *material = &in->materials.items[entry->material - 1];
    size_t used = 0;
    for (size_t i = 0; i < KN_MAP_COUNT; i++) {
        if (!statements[i]) continue;
        texture_statement statement;
        read_texture_statement(statements[i], &statement);
        if (!*statement.name) continue;
        size_t set = 0;
        while (set < used && !are_equal(&entry->transforms[set], &statement.transform)) set++;
        if (set == 2) {
            kn_warn_of(in, "the texture '%s' is left out: it needs a third set of UVs",
                       statement.name);
            continue;
        }
        if (set == used) entry->transforms[used++] = statement.transform;
        kn_texture_map *map = &material->maps[i];
        map->second_uvs = set == 1;
        map->sampler.wrap_u = map->sampler.wrap_v = statement.clamps ? KN_CLAMP_TO_EDGE : 0;
        if (i == KN_NORMAL_MAP) material->normal_scale = statement.strength;
        if (!kn_load_image(in, path, statement.name, &map->image)) return false;
    }
    return true;
}

/* Exporters disagree on whether 0 or 1 is opaque, so both are. Nor do they mean a colour to tint
 * its texture. */
static void settle(kn_material_data *material, float opacity)
{
    float *color = material->material.color;
    for (size_t i = 0; i < 3; i++) {
        if (material->maps[KN_COLOR_MAP].image) color[i] = 1;
        if (material->maps[KN_EMISSION_MAP].image) material->emission[i] = 1;
        material->emission[i] = powf(fmaxf(material->emission[i], 0), 2.2f);
    }
    material->blended = opacity > 0 && opacity < 1;
    if (material->blended) color[3] = opacity;
}

static bool read_material(kn_importer *in, const kn_mtl_library *library, kn_mtl_material *entry)
{
    kn_material_data *material = kn_add_material(in);
    if (!material) return false;
    entry->material = in->materials.count;
    entry->transforms[0] = entry->transforms[1] = unchanged;
    for (size_t i = 0; i < 3; i++) material->material.color[i] = 0.6f;
    if (entry == &library->unknown) return true;

    const char *statements[KN_MAP_COUNT] = {0};
    float opacity = -1, transparency = 0;
    for (const char *at = entry->name.text; kn_next_line(&at);) {
        const kn_word keyword = kn_next_word(&at);
        if (kn_word_is(keyword, "newmtl")) break;
        if (kn_word_is(keyword, "kd")) read_color(at, material->material.color);
        if (kn_word_is(keyword, "ke")) read_color(at, material->emission);
        if (kn_word_is(keyword, "d")) kn_next_numbers(&at, &opacity, 1);
        if (kn_word_is(keyword, "tr")) kn_next_numbers(&at, &transparency, 1);
        if (map_of(keyword) < KN_MAP_COUNT)
            statements[map_of(keyword)] = at;
        else if (names_a_texture(keyword))
            kn_warn_of(in, "its %.*s textures are left out", KN_QUOTED(keyword));
    }
    if (!load_maps(in, library->files.items[entry->file].path, statements, entry)) return false;
    settle(material, opacity < 0 ? 1 - transparency : opacity);
    return true;
}

static int compare_names(const void *a, const void *b)
{
    const kn_word first = ((const kn_mtl_material *)a)->name;
    const kn_word second = ((const kn_mtl_material *)b)->name;
    if (first.size != second.size) return first.size < second.size ? -1 : 1;
    return memcmp(first.text, second.text, first.size);
}

const kn_mtl_material *kn_use_mtl_material(kn_importer *in, kn_mtl_library *library, kn_word name)
{
    kn_mtl_material *all = library->materials.items, *entry = NULL;
    if (all) {
        const size_t count = library->materials.count;
        if (!library->is_sorted) qsort(all, count, sizeof *all, compare_names);
        library->is_sorted = true;
        entry = bsearch(&(kn_mtl_material){.name = name}, all, count, sizeof *all, compare_names);
    }
    if (!entry) {
        if (library->files.count && !library->lacks_a_file)
            kn_warn_of(in, "drawn without its material '%.*s', which is missing", KN_QUOTED(name));
        entry = &library->unknown;
    }
    return entry->material || read_material(in, library, entry) ? entry : NULL;
}

void kn_free_mtl_library(kn_mtl_library *library)
{
    for (size_t i = 0; i < library->files.count; i++) {
        free(library->files.items[i].path);
        free(library->files.items[i].bytes.data);
    }
    free(library->files.items);
    free(library->materials.items);
}
