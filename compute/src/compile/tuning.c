/* The file is text: a header line, then "group NAME VALUE" or "define NAME VALUE DEFAULT", with
 * tabs between. Lines of other kinds are skipped, so later versions can add some. */
#include "compile/tuning.h"

#include "context/context.h"
#include "source/lexer.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#define HEADER "knead tuning 1\n"

const kn_setting *kn_find_setting(const kn_tuning *tuning, bool is_group, const char *name)
{
    for (size_t i = 0; i < tuning->count; i++)
        if (tuning->settings[i].is_group == is_group && !strcmp(tuning->settings[i].name, name))
            return &tuning->settings[i];
    return NULL;
}

bool kn_put_setting(kn_tuning *tuning, bool is_group, const char *name, const char *value,
                    const char *condition)
{
    const kn_setting *known = kn_find_setting(tuning, is_group, name);
    const size_t index = known ? (size_t)(known - tuning->settings) : tuning->count;
    if (index == KN_MOST_SETTINGS || strlen(name) >= KN_SETTING_NAME_SIZE ||
        strlen(value) >= KN_SETTING_SIZE || strlen(condition) >= KN_SETTING_SIZE)
        return false;
    kn_setting *setting = &tuning->settings[index];
    setting->is_group = is_group;
    snprintf(setting->name, sizeof setting->name, "%s", name);
    snprintf(setting->value, sizeof setting->value, "%s", value);
    snprintf(setting->condition, sizeof setting->condition, "%s", condition);
    tuning->count += !known;
    return true;
}

void kn_format_group(const size_t group[3], uint32_t dimensions, char text[KN_SETTING_SIZE])
{
    *text = '\0';
    for (size_t axis = 0; axis < dimensions; axis++)
        snprintf(text + strlen(text), KN_SETTING_SIZE - strlen(text), "%s%zu", axis ? "x" : "",
                 group[axis]);
}

uint32_t kn_parse_group(const char *text, size_t group[3])
{
    group[0] = group[1] = group[2] = 1;
    for (uint32_t axis = 0; axis < 3; axis++) {
        char *end;
        group[axis] = strtoul(text, &end, 10);
        if (!group[axis] || group[axis] > 65536 || group[axis] & (group[axis] - 1)) return 0;
        if (*end != 'x') return *end ? 0 : axis + 1;
        text = end + 1;
    }
    return 0;
}

bool kn_next_choice(const char **choices, char value[KN_SETTING_SIZE])
{
    *choices += strspn(*choices, ", \t");
    const size_t size = strcspn(*choices, ", \t");
    snprintf(value, KN_SETTING_SIZE, "%.*s", (int)size, *choices);
    *choices += size;
    return size > 0;
}

/* Named for the file and not its text, so that winners outlive edits. */
static const char *tuning_path(const kn_context *kn, const kn_recipe *recipe, kn_arena *arena)
{
    const char *identity = recipe->path ? recipe->path : recipe->source;
    const char *location = recipe->path ? kn_locate(recipe, arena, recipe->path) : NULL;
    if (location && kn_file_stamp(location, &(kn_stamp){0}))
        identity = kn_absolute_path(arena, location);
    if (!identity || !kn->desc.cache_dir) return NULL;
    kn_hash key = kn_hash_string(kn_hash_string((kn_hash){0}, kn->device.info.name), identity);
    for (const char *const *define = recipe->defines; *define; define++)
        key = kn_hash_string(key, *define);
    return kn_arena_format(arena, "%s/%016llx.tuning", kn->desc.cache_dir,
                           (unsigned long long)key.low);
}

static void read_line(kn_tuning *tuning, char *line)
{
    const char *fields[4];
    for (size_t i = 0; i < KN_COUNT(fields); i++) {
        fields[i] = line;
        line += strcspn(line, i + 1 < KN_COUNT(fields) ? "\t\r" : "\r");
        if (*line) *line++ = '\0';
    }
    const bool is_group = strcmp(fields[0], "group") == 0;
    if (is_group || strcmp(fields[0], "define") == 0)
        kn_put_setting(tuning, is_group, fields[1], fields[2], fields[3]);
}

void kn_load_tuning(const kn_context *kn, const kn_recipe *recipe, kn_tuning *tuning)
{
    kn_arena arena = {.heap = &kn->heap};
    const char *path = tuning_path(kn, recipe, &arena);
    size_t size;
    char *line = path ? kn_file_read(&arena, path, sizeof *tuning * 2, &size) : NULL;
    tuning->count = 0;
    for (char *end; line && (end = strchr(line, '\n')); line = end + 1) {
        *end = '\0';
        read_line(tuning, line);
    }
    kn_arena_free(&arena);
}

kn_status kn_store_tuning(const kn_context *kn, const kn_recipe *recipe, const kn_tuning *tuning,
                          kn_problem *problem)
{
    kn_arena arena = {.heap = &kn->heap};
    kn_text text = {.arena = &arena};
    kn_text_format(&text, HEADER);
    for (size_t i = 0; i < tuning->count; i++) {
        const kn_setting *setting = &tuning->settings[i];
        kn_text_format(&text, "%s\t%s\t%s\t%s\n", setting->is_group ? "group" : "define",
                       setting->name, setting->value, setting->condition);
    }
    const char *path = tuning_path(kn, recipe, &arena);
    kn_status status = arena.failed ? kn_set_out_of_memory(problem) : KN_OK;
    if (status == KN_OK && path &&
        !(kn_folder_create(kn->desc.cache_dir) && kn_file_replace(path, text.bytes, text.size)))
        status = kn_set_problem(problem, KN_ERROR_FILE, "cannot keep the winners in %s: %s", path,
                                strerror(errno));
    kn_arena_free(&arena);
    return status;
}
