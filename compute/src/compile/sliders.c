/* `@slider NAME VALUE [MIN, MAX]` is one @param for every argument of that name. */
#include "compile/build.h"

/* Prose that happens to start so must not fail a program, so a mistake only warns. */
static void warn(kn_build *build, const kn_note *note, const char *why)
{
    const char *text = kn_arena_format(&build->arena, "@slider is ignored: %s", why);
    if (text) kn_add_diagnostic(build, KN_LOG_WARNING, note->place, text);
}

static kn_parameter *argument_named(const kn_entry *entry, kn_token name)
{
    for (size_t i = 0; i < entry->parameter_count; i++)
        if (kn_token_is(name, entry->parameters[i].name)) return &entry->parameters[i];
    return NULL;
}

/* The arguments' type, or KN_STRUCT after a warning. */
static kn_type common_type(kn_build *build, const kn_note *note, kn_token name)
{
    kn_type type = {KN_STRUCT, 0};
    for (size_t i = 0; i < build->entries.count; i++) {
        const kn_parameter *found = argument_named(&build->entries.items[i], name);
        if (!found) continue;
        if (found->kind != KN_ARG_VALUE || found->type.scalar == KN_STRUCT ||
            (type.lanes &&
             (type.scalar != found->type.scalar || type.lanes != found->type.lanes))) {
            warn(build, note, "its arguments must be scalars or vectors of one type");
            return (kn_type){KN_STRUCT, 0};
        }
        type = found->type;
    }
    if (!type.lanes) warn(build, note, "no kernel has an argument of that name");
    return type;
}

static void read_slider(kn_build *build, const kn_annotation *annotation)
{
    const kn_note note = {
        .text = kn_arena_copy(&build->arena, annotation->text.text, annotation->text.size),
        .place = kn_place_of(&build->source, annotation->tag.text - 1)};
    kn_param *param = kn_arena_take(&build->arena, 1, sizeof *param);
    if (!note.text || !param) return;
    kn_token name = {.text = note.text};
    while (kn_is_word_character(name.text[name.size])) name.size++;
    const char *value = kn_skip_blanks(note.text + name.size);
    if (!name.size || !kn_starts_value(value)) {
        warn(build, &note, "it takes a name and a value, as in @slider speed 2 [0, 10]");
        return;
    }
    const kn_type type = common_type(build, &note, name);
    kn_problem problem;
    if (type.scalar == KN_STRUCT) return;
    if (kn_parse_param(value, type, param, &problem) != KN_OK) {
        warn(build, &note, problem.text);
        return;
    }
    param->is_shared = true;
    for (size_t i = 0; i < build->entries.count; i++) {
        kn_parameter *parameter = argument_named(&build->entries.items[i], name);
        if (!parameter) continue;
        parameter->param = param;
        parameter->param_place =
            kn_place_of(&build->source, annotation->text.text + (value - note.text));
    }
}

/* The main file comes last, so that a wrapper outranks what it includes. */
void kn_read_sliders(kn_build *build)
{
    const char *main_file = kn_main_place(build).file;
    for (int in_main = 0; in_main <= 1; in_main++)
        for (size_t i = 0; i < build->outline.annotations.count; i++) {
            const kn_annotation *annotation = &build->outline.annotations.items[i];
            if (!kn_token_is(annotation->tag, "slider") || annotation->follows_prose ||
                !kn_is_live(build, annotation->branch))
                continue;
            const char *file = kn_place_of(&build->source, annotation->tag.text).file;
            if ((strcmp(file, main_file) == 0) == in_main) read_slider(build, annotation);
        }
}
