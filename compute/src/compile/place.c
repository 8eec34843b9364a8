/* Where the driver's kernels and their arguments stand in the text, and so their order. */
#include "compile/build.h"

#include <stdlib.h>

/* PoCL's macros put _cl_ before a built-in name such as `step`, even one pasted into another. */
static bool is_named(const char *name, kn_token written)
{
    for (uint32_t i = 0; i < written.size; i++) {
        if (strncmp(name, "_cl_", 4) == 0 && strncmp(written.text + i, "_cl_", 4) != 0) name += 4;
        if (*name++ != written.text[i]) return false;
    }
    return !*name;
}

const kn_definition *kn_find_definition(const kn_outline *outline, const kn_entry *entry)
{
    const kn_definition *found = NULL;
    for (size_t i = 0; i < outline->definitions.count; i++) {
        const kn_definition *next = &outline->definitions.items[i];
        if (!is_named(entry->name, next->name)) continue;
        if (!next->conditional) return next;
        if (!found) found = next;
    }
    return found;
}

static kn_place place_of(const kn_build *build, size_t lexeme)
{
    return kn_place_of(&build->source, build->outline.lexemes.items[lexeme].token.text);
}

/* The compiler's own macros can hide a kernel. It then stands where its name last appears. */
static void place_by_name(kn_build *build, kn_entry *entry)
{
    const kn_outline *outline = &build->outline;
    size_t lexeme = outline->lexemes.count - 1;
    while (lexeme && !kn_token_is(outline->lexemes.items[lexeme].token, entry->name)) lexeme--;
    entry->site = lexeme ? lexeme : outline->lexemes.count;
    entry->place = lexeme ? place_of(build, lexeme) : kn_main_place(build);
    if (lexeme) return;
    kn_add_diagnostic(build, KN_LOG_WARNING, entry->place,
                      kn_arena_format(&build->arena,
                                      "cannot tell where kernel '%s' is defined, so it comes last "
                                      "and has no annotations; write its name out",
                                      entry->name));
}

static void place_entry(kn_build *build, kn_entry *entry)
{
    const kn_definition *found = entry->definition = kn_find_definition(&build->outline, entry);
    if (found) {
        entry->site = found->site;
        entry->place = place_of(build, found->place);
    } else {
        place_by_name(build, entry);
    }
    for (size_t i = 0; i < entry->parameter_count; i++) {
        kn_parameter *parameter = &entry->parameters[i];
        parameter->place = entry->place;
        for (size_t j = 0; found && j < found->uses.count; j++)
            if (kn_token_is(found->uses.items[j].name, parameter->name))
                parameter->place = place_of(build, found->uses.items[j].place);
    }
}

static int in_file_order(const void *left, const void *right)
{
    const kn_entry *a = left, *b = right;
    if (a->site != b->site) return a->site < b->site ? -1 : 1;
    if (!a->definition || !b->definition) return strcmp(a->name, b->name);
    return (a->definition > b->definition) - (a->definition < b->definition);
}

void kn_place_entries(kn_build *build)
{
    for (size_t i = 0; i < build->entries.count; i++) place_entry(build, &build->entries.items[i]);
    if (build->entries.count)
        qsort(build->entries.items, build->entries.count, sizeof(kn_entry), in_file_order);
}
