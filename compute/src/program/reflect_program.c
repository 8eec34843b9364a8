/* What a panel can ask about programs. */
#include "context/context.h"
#include "program/program.h"

kn_program kn_program_at(kn_context *kn, size_t index)
{
    const kn_program_object *program = kn ? kn_pool_at(&kn->programs, index) : NULL;
    return (kn_program){program ? program->id : 0};
}

kn_status kn_get_program_info_sized(kn_context *kn, kn_program handle, kn_program_info *info,
                                    size_t info_size)
{
    KN_TRY(kn_require(kn, info, "info"));
    const kn_program_object *program = kn_program_of(kn, handle);
    if (!program) return KN_ERROR_HANDLE;
    const kn_build *build = program->running;
    const kn_program_info facts = {.label = program->watch->recipe.label,
                                   .version = program->version,
                                   .building = kn_is_building(kn, program->watch),
                                   .broken = program->refused,
                                   .from_cache = build && !build->compiled,
                                   .kernel_count = build ? build->entries.count : 0,
                                   .note_count = build ? build->notes.count : 0,
                                   .diagnostic_count = kn_latest_build(program)->diagnostics.count,
                                   .build_ms = build ? build->driver_ms : 0};
    kn_copy_struct(info, info_size, &facts, sizeof facts);
    return KN_OK;
}

const char *kn_kernel_name(kn_context *kn, kn_program handle, size_t index)
{
    const kn_program_object *program = kn_program_of(kn, handle);
    const kn_build *build = program ? program->running : NULL;
    return build && index < build->entries.count ? build->entries.items[index].name : NULL;
}

const char *kn_program_file(kn_context *kn, kn_program handle, size_t index)
{
    const kn_program_object *program = kn_program_of(kn, handle);
    if (!program) return NULL;
    const kn_build *const builds[] = {program->running, program->refused};
    for (size_t b = 0; b < KN_COUNT(builds); b++)
        for (size_t i = 0; builds[b] && i < builds[b]->source.files.count; i++) {
            const kn_file *file = &builds[b]->source.files.items[i];
            if (file->home == KN_ON_DISK && (file->bytes || file->stamp.size) && index-- == 0)
                return file->location;
        }
    return NULL;
}

static kn_status refuse_index(kn_context *kn, const kn_program_object *program, const char *noun,
                              size_t index, size_t count)
{
    return kn_fail(kn, KN_ERROR_RANGE, "%s: there is no %s %zu; it has %zu",
                   program->watch->recipe.label, noun, index, count);
}

kn_status kn_get_diagnostic_sized(kn_context *kn, kn_program handle, size_t index,
                                  kn_diagnostic *diagnostic, size_t diagnostic_size)
{
    KN_TRY(kn_require(kn, diagnostic, "diagnostic"));
    const kn_program_object *program = kn_program_of(kn, handle);
    if (!program) return KN_ERROR_HANDLE;
    const kn_build *build = kn_latest_build(program);
    if (index >= build->diagnostics.count)
        return refuse_index(kn, program, "diagnostic", index, build->diagnostics.count);
    kn_copy_struct(diagnostic, diagnostic_size, &build->diagnostics.items[index],
                   sizeof *diagnostic);
    return KN_OK;
}

kn_status kn_get_note_sized(kn_context *kn, kn_program handle, size_t index, kn_note *note,
                            size_t note_size)
{
    KN_TRY(kn_require(kn, note, "note"));
    const kn_program_object *program = kn_program_of(kn, handle);
    if (!program) return KN_ERROR_HANDLE;
    const size_t count = program->running ? program->running->notes.count : 0;
    if (index >= count) return refuse_index(kn, program, "note", index, count);
    kn_copy_struct(note, note_size, &program->running->notes.items[index], sizeof *note);
    return KN_OK;
}
