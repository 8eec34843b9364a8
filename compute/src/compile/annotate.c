/* Joining what the driver and the text each know: notes, @param, @size and @tune. */
#include "compile/build.h"

static char *string_of(kn_build *build, kn_token token)
{
    return kn_arena_copy(&build->arena, token.text, token.size);
}

static const char *value_in_recipe(const kn_recipe *recipe, const char *name)
{
    const size_t length = strlen(name);
    for (const char *const *define = recipe->defines; *define; define++)
        if (strncmp(*define, name, length) == 0 && (!(*define)[length] || (*define)[length] == '='))
            return (*define)[length] ? *define + length + 1 : "1";
    return NULL;
}

static bool is_choice(const char *choices, const char *wanted)
{
    char value[KN_SETTING_SIZE];
    while (kn_next_choice(&choices, value))
        if (strcmp(value, wanted) == 0) return true;
    return false;
}

static void choose_value(const kn_job *job, kn_tunable *tunable)
{
    const char *given = value_in_recipe(job->recipe, tunable->name);
    const kn_setting *winner = kn_find_setting(job->tuning, false, tunable->name);
    const bool holds = winner && strcmp(winner->condition, tunable->default_value) == 0 &&
                       is_choice(tunable->choices, winner->value);
    tunable->fixed = given;
    tunable->value = kn_arena_string(&job->build->arena, given   ? given
                                                         : holds ? winner->value
                                                                 : tunable->default_value);
}

static kn_status read_tunable(const kn_job *job, const kn_annotation *annotation)
{
    kn_build *build = job->build;
    const kn_lexeme *lexemes = build->outline.lexemes.items;
    const size_t first = annotation->define + 2;
    size_t end = first;
    while (annotation->define && end < build->outline.lexemes.count &&
           lexemes[end].token.kind > KN_TOKEN_DIRECTIVE &&
           lexemes[end].token.line == lexemes[annotation->define].token.line)
        end++;
    if (end == first || !annotation->text.size)
        return kn_refuse_build(build, KN_ERROR_BUILD,
                               kn_place_of(&build->source, annotation->tag.text - 1),
                               "@tune goes after a define, with values to try: "
                               "#define TILE 8 // @tune 4 8 16");

    const char *start = lexemes[first].token.text;
    const char *stop = lexemes[end - 1].token.text + lexemes[end - 1].token.size;
    if (build->tunables.count &&
        build->tunables.items[build->tunables.count - 1].text_start == start)
        return KN_OK;
    kn_tunable tunable = {.name = string_of(build, lexemes[first - 1].token),
                          .default_value =
                              kn_arena_copy(&build->arena, start, (size_t)(stop - start)),
                          .choices = string_of(build, annotation->text),
                          .text_start = start,
                          .text_end = stop,
                          .branch = annotation->branch};
    if (!build->arena.failed) choose_value(job, &tunable);
    kn_tunable *added = build->arena.failed ? NULL : KN_PUSH(&build->arena, build->tunables);
    if (!added) return build->status = KN_ERROR_MEMORY;
    *added = tunable;
    return KN_OK;
}

kn_status kn_read_tunables(const kn_job *job)
{
    const kn_outline *outline = &job->build->outline;
    for (size_t i = 0; i < outline->annotations.count; i++) {
        const kn_annotation *annotation = &outline->annotations.items[i];
        if (kn_token_is(annotation->tag, "tune") &&
            (annotation->define || !annotation->follows_prose))
            KN_TRY(read_tunable(job, annotation));
    }
    return KN_OK;
}

static void describe_entry(const kn_job *job, kn_entry *entry)
{
    kn_arena scratch = {.heap = job->build->arena.heap};
    entry->features = kn_features_of(&scratch, &job->build->outline, entry->name);
    kn_arena_free(&scratch);
    for (size_t i = 0; i < entry->parameter_count; i++)
        if (entry->parameters[i].kind == KN_ARG_LOCAL)
            entry->features |= KN_USES_SIZE | KN_USES_GROUPS;
    const kn_setting *winner = kn_find_setting(job->tuning, true, entry->name);
    if (winner) entry->tuned_dimensions = kn_parse_group(winner->value, entry->tuned_group);
}

static void read_param(kn_build *build, kn_parameter *parameter, const kn_note *note,
                       kn_place value_place)
{
    kn_param *param = kn_arena_take(&build->arena, 1, sizeof *param);
    kn_problem problem;
    if (!param) return;
    if (parameter->kind != KN_ARG_VALUE)
        kn_refuse_build(build, KN_ERROR_BUILD, note->place,
                        "@param of '%s': it goes after a scalar or a vector", note->arg);
    else if (kn_parse_param(note->text, parameter->type, param, &problem) != KN_OK)
        kn_refuse_build(build, KN_ERROR_BUILD, note->place, "@param of '%s': %s", note->arg,
                        problem.text);
    parameter->param = param;
    parameter->param_place = value_place;
}

static bool is_known_name(void *data, const char *name, size_t size, int64_t *value)
{
    const kn_token word = {.text = name, .size = (uint32_t)size};
    *value = 1;
    return kn_token_is(word, "count") || kn_token_is(word, "group") ||
           kn_find_constant(data, name, size, value);
}

static void read_size(kn_build *build, kn_parameter *parameter, const kn_note *note)
{
    kn_problem problem;
    int64_t value;
    if (parameter->kind != KN_ARG_BUFFER && parameter->kind != KN_ARG_LOCAL)
        kn_refuse_build(build, KN_ERROR_BUILD, note->place,
                        "@size of '%s': it goes after a pointer", note->arg);
    else if (kn_evaluate(note->text, &(kn_names){is_known_name, build, true}, &value, &problem))
        kn_refuse_build(build, KN_ERROR_BUILD, note->place, "@size of '%s': %s", note->arg,
                        problem.text);
    parameter->size_expression = note->text;
}

static void add_note(kn_build *build, const kn_annotation *annotation, const kn_entry *entry,
                     kn_token arg)
{
    kn_note note = {string_of(build, annotation->tag), string_of(build, annotation->text),
                    entry ? entry->name : "", string_of(build, arg),
                    kn_place_of(&build->source, annotation->tag.text - 1)};
    if (build->arena.failed) return;
    const bool is_param = strcmp(note.tag, "param") == 0, is_size = strcmp(note.tag, "size") == 0;
    if (is_param && !kn_starts_value(note.text)) return; /* Doxygen's */

    kn_parameter *parameter = entry ? kn_find_parameter(entry, note.arg) : NULL;
    if (parameter && is_param)
        read_param(build, parameter, &note, kn_place_of(&build->source, annotation->text.text));
    else if (parameter && is_size)
        read_size(build, parameter, &note);
    else if (is_param || is_size)
        kn_add_diagnostic(build, KN_LOG_WARNING, note.place,
                          "this is ignored: it goes after a kernel's argument, on the same line");
    kn_note *added = KN_PUSH(&build->arena, build->notes);
    if (added) *added = note;
}

/* An annotation in a macro, or beside its call, gives a note for each kernel that it makes. */
static void read_annotation(kn_build *build, const kn_annotation *annotation)
{
    const kn_outline *outline = &build->outline;
    const size_t argument = kn_argument_before(outline, annotation);
    const bool tunes = kn_token_is(annotation->tag, "tune");
    bool owned = false;
    for (size_t i = 0; i < build->entries.count && !tunes; i++) {
        const kn_entry *entry = &build->entries.items[i];
        kn_token arg;
        if (!entry->definition ||
            !kn_belongs_to(outline, annotation, argument, entry->definition, &arg))
            continue;
        add_note(build, annotation, entry, arg);
        owned = true;
    }
    /* One within a macro's text waits for a call, which a program need not make. */
    const bool within_macro = annotation->define && !tunes &&
                              annotation->next < kn_directive_end(outline, annotation->comment);
    if (!owned && !within_macro && (annotation->define || !annotation->follows_prose))
        add_note(build, annotation, NULL, (kn_token){0});
}

kn_status kn_annotate(const kn_job *job)
{
    kn_build *build = job->build;
    for (size_t i = 0; i < build->entries.count; i++) describe_entry(job, &build->entries.items[i]);
    for (size_t i = 0; i < build->outline.annotations.count; i++)
        if (kn_is_live(build, build->outline.annotations.items[i].branch))
            read_annotation(build, &build->outline.annotations.items[i]);
    kn_read_sliders(build);
    return build->status;
}
