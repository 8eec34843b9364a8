#include "compile/build.h"

#include <stdarg.h>
#include <stdio.h>

kn_entry *kn_find_entry(const kn_build *build, const char *name)
{
    for (size_t i = 0; i < build->entries.count; i++)
        if (strcmp(build->entries.items[i].name, name) == 0) return &build->entries.items[i];
    return NULL;
}

kn_parameter *kn_find_parameter(const kn_entry *entry, const char *name)
{
    size_t index = 0, digits = 0;
    for (; digits < 6 && kn_is_digit(name[digits]); digits++)
        index = index * 10 + (size_t)(name[digits] - '0');
    if (digits && !name[digits])
        return index < entry->parameter_count ? &entry->parameters[index] : NULL;
    for (size_t i = 0; i < entry->parameter_count; i++)
        if (kn_same_name(entry->parameters[i].name, name)) return &entry->parameters[i];
    return NULL;
}

bool kn_find_constant(const kn_build *build, const char *name, size_t size, int64_t *value)
{
    for (size_t i = 0; i < build->constants.count; i++) {
        const kn_constant *constant = &build->constants.items[i];
        if (!kn_token_is((kn_token){.text = name, .size = (uint32_t)size}, constant->name))
            continue;
        *value = constant->value;
        return constant->defined;
    }
    return false;
}

kn_place kn_main_place(const kn_build *build)
{
    const kn_source *source = &build->source;
    const bool found = source->main_file < source->files.count;
    return (kn_place){found ? source->files.items[source->main_file].path : "", 1, 1};
}

bool kn_is_live(const kn_build *build, uint32_t branch)
{
    return !branch || !build->live_branches || build->live_branches[branch];
}

void kn_add_diagnostic(kn_build *build, kn_log_level level, kn_place place, const char *text)
{
    place.file = kn_arena_string(&build->arena, place.file);
    text = kn_arena_string(&build->arena, text);
    kn_diagnostic *added = text && place.file ? KN_PUSH(&build->arena, build->diagnostics) : NULL;
    if (added) *added = (kn_diagnostic){level, place, text};
}

kn_status kn_refuse_build(kn_build *build, kn_status status, kn_place place, const char *format,
                          ...)
{
    char text[KN_MESSAGE_SIZE];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    kn_add_diagnostic(build, KN_LOG_ERROR, place, text);
    return build->status = status;
}

kn_build *kn_new_build(const kn_heap *heap)
{
    kn_build *build = kn_heap_zeroed(heap, 1, sizeof *build);
    if (!build) return NULL;
    build->arena.heap = heap;
    build->source.text.arena = &build->arena;
    return build;
}

void kn_free_build(const kn_heap *heap, kn_build *build)
{
    if (!build) return;
    for (size_t i = 0; i < build->entries.count; i++)
        if (build->entries.items[i].kernel) clReleaseKernel(build->entries.items[i].kernel);
    if (build->program) clReleaseProgram(build->program);
    kn_free_build(heap, build->limited);
    kn_arena_free(&build->arena);
    kn_heap_free(heap, build);
}
