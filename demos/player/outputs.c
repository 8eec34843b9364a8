#include "outputs.h"

#include <errno.h>
#include <glib.h>
#include <string.h>

#include "report.h"

static const char *const flags[NO_OUTPUT] = {[OUTPUT_SCREENSHOT] = "--screenshot",
                                             [OUTPUT_EXPORT] = "--export",
                                             [OUTPUT_RECORD] = "--record",
                                             [OUTPUT_STATS] = "--stats",
                                             [OUTPUT_TRACE] = "--trace"};

bool cannot_write(const char *path)
{
    return report("cannot write %s: %s", path,
                  errno == ENOENT ? "its folder does not exist" : strerror(errno));
}

bool is_regular_file(const char *path)
{
    return kn_examine_file(path).kind == KN_REGULAR_FILE;
}

output_kind find_output(const outputs *self, const char *input, kn_error *why)
{
    for (output_kind kind = 0; kind < NO_OUTPUT; kind++) {
        if (!self->paths[kind] || !kn_is_same_file(self->paths[kind], input)) continue;
        demo_fail(why, "%s %s would overwrite the input %s", flags[kind], self->paths[kind], input);
        return kind;
    }
    return NO_OUTPUT;
}

output_kind find_output_in_model(const outputs *self, const kn_model *model, kn_error *why)
{
    output_kind found = NO_OUTPUT;
    const char *file = NULL;
    for (size_t i = 0; found == NO_OUTPUT && (file = kn_model_file(model, i)); i++)
        found = find_output(self, file, why);
    return found;
}

static bool check_input(const outputs *self, const char *input)
{
    kn_error why;
    return !input || !is_regular_file(input) || find_output(self, input, &why) == NO_OUTPUT ||
           report("%s", why.text);
}

static bool check_shaders(const outputs *self, const char *folder)
{
    GDir *listing = folder ? g_dir_open(folder, 0, NULL) : NULL;
    if (!listing) return true;
    bool ok = true;
    for (const char *name; ok && (name = g_dir_read_name(listing));) {
        char path[KN_OUTPUT_PATH_SIZE];
        snprintf(path, sizeof path, "%s/%s", folder, name);
        if (has_extension(path, ".vert") || has_extension(path, ".frag"))
            ok = check_input(self, path);
    }
    g_dir_close(listing);
    return ok;
}

static bool is_effect_file(const char *path)
{
    char start[4096] = "";
    FILE *file = has_extension(path, ".json") ? fopen(path, "rb") : NULL;
    if (!file) return false;
    start[fread(start, 1, sizeof start - 1, file)] = '\0';
    fclose(file);
    /* By its text, since an effect with a mistake in it is still someone's work. */
    return strstr(start, "\"emitters\"") != NULL;
}

/* In `knead --trace w.cl` the scene is no input, as the flag has taken its name. */
static bool check_json_name(const outputs *self, output_kind kind)
{
    const char *path = self->paths[kind];
    if (!path || !is_regular_file(path) ||
        !(has_extension(path, ".cl") || kn_is_model_file(path) || is_effect_file(path)))
        return true;
    return report("%s would overwrite %s with JSON; give it a name of its own, such as %s.json",
                  flags[kind], path, flags[kind] + 2);
}

/* A pipe or a device, such as /dev/null or a terminal, can take several outputs. */
static bool check_distinct(const outputs *self, output_kind kind)
{
    const char *path = self->paths[kind];
    if (!path || kn_examine_file(path).kind == KN_OTHER_FILE) return true;
    for (output_kind other = 0; other < kind; other++)
        if (self->paths[other] && kn_is_same_file(self->paths[other], path))
            return report("%s %s and %s %s are the same file; give each a name of its own",
                          flags[other], self->paths[other], flags[kind], path);
    return true;
}

bool plan_outputs(outputs *self, const options *given, const char *shader_folder)
{
    *self = (outputs){{[OUTPUT_SCREENSHOT] = given->screenshot,
                       [OUTPUT_EXPORT] = given->export_path,
                       [OUTPUT_RECORD] = given->record,
                       [OUTPUT_STATS] = given->stats,
                       [OUTPUT_TRACE] = given->trace}};
    const char *scene = given->operands.items[0], *mesh = given->demo.mesh;
    /* A built-in's name is no file's. What these two name in turn is checked once they are open. */
    bool ok = check_input(self, scene && strchr(scene, '.') ? scene : NULL) &&
              check_input(self, kn_is_model_file(mesh) ? mesh : NULL) &&
              check_shaders(self, shader_folder) && check_json_name(self, OUTPUT_STATS) &&
              check_json_name(self, OUTPUT_TRACE);
    for (output_kind kind = 0; ok && kind < NO_OUTPUT; kind++) ok = check_distinct(self, kind);
    for (output_kind kind = 0; ok && kind < NO_OUTPUT; kind++)
        ok = !self->paths[kind] || kn_can_write(self->paths[kind]) ||
             cannot_write(self->paths[kind]);
    return ok;
}
