/* Writing sliders' values back into their @param comments. */
#include "context/context.h"
#include "program/program.h"

#include <errno.h>
#include <stdlib.h>

typedef struct replacement {
    const kn_parameter *parameter;
    kn_assignment *slider;
    size_t offset; /* in the file's stored bytes */
} replacement;

typedef KN_ARRAY(replacement) replacements;

static int by_offset(const void *left, const void *right)
{
    const replacement *a = left, *b = right;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

static replacements find_sliders(kn_context *kn, const kn_program_object *program,
                                 const kn_file *file, kn_arena *arena)
{
    replacements found = {0};
    const kn_kernel_object *kernel;
    for (size_t cursor = 0; (kernel = kn_pool_next(&kn->kernels, &cursor));) {
        if (kernel->program != program || !kernel->entry) continue;
        for (size_t i = 0; i < kernel->entry->parameter_count; i++) {
            const kn_parameter *parameter = &kernel->entry->parameters[i];
            kn_assignment *slider = kn_find_assignment(kernel, parameter->name);
            if (!slider || slider->value.form != KN_FORM_SLIDER ||
                strcmp(parameter->param_place.file, file->path) != 0)
                continue;
            replacement *added = KN_PUSH(arena, found);
            if (added)
                *added = (replacement){parameter, slider,
                                       kn_stored_offset(file, parameter->param_place)};
        }
    }
    if (found.count) qsort(found.items, found.count, sizeof *found.items, by_offset);
    return found;
}

static void add_in_style_of(const char *old, const kn_parameter *parameter, const kn_vector *value,
                            kn_text *text)
{
    const char *comma = memchr(old, ',', parameter->param->value_size);
    char digits[KN_MOST_LANES * 32];
    kn_format_vector(parameter->type, value, comma && comma[1] == ' ' ? ", " : ",", digits,
                     sizeof digits);
    const bool is_truth = (*old == 't' || *old == 'f') && strchr("01", *digits) && !digits[1];
    kn_text_format(text, "%s", !is_truth ? digits : *digits == '1' ? "true" : "false");
}

static kn_text rewrite(const kn_file *file, const replacements *sliders, kn_arena *arena)
{
    kn_text text = {.arena = arena};
    size_t done = 0;
    for (const replacement *next = sliders->items; next < sliders->items + sliders->count; next++) {
        const kn_param *param = next->parameter->param;
        const kn_vector *value = &((const kn_slider *)next->slider->value.data)->value;
        /* Two handles on one kernel share a comment. */
        if (next->offset < done || memcmp(value, &param->value, sizeof *value) == 0) continue;
        kn_text_add(&text, file->bytes + done, next->offset - done);
        add_in_style_of(file->bytes + next->offset, next->parameter, value, &text);
        done = next->offset + param->value_size;
    }
    kn_text_add(&text, file->bytes + done, file->size - done);
    return text;
}

static kn_status check_unchanged(kn_context *kn, const kn_file *file, kn_arena *arena)
{
    if (file->home != KN_ON_DISK)
        return kn_fail(kn, KN_ERROR_FILE, "%s is not on disk, so its values cannot be saved",
                       file->path);
    kn_file now = {file->path, file->location, .home = KN_ON_DISK};
    kn_read_file(&kn->desc, arena, &now);
    if (arena->failed) return kn_fail_memory(kn);
    if (now.bytes && (kn_same_hash(now.hash, file->hash) || kn_same_hash(now.hash, file->saved)))
        return KN_OK;
    return kn_fail(kn, KN_ERROR_FILE,
                   "%s has changed since the running version was read, so nothing was saved; "
                   "let it reload, then save again",
                   file->path);
}

static kn_status save_file(kn_context *kn, const kn_program_object *program, kn_file *file,
                           bool write, kn_arena *arena)
{
    if (!file->bytes) return KN_OK;
    const replacements sliders = find_sliders(kn, program, file, arena);
    if (arena->failed) return kn_fail_memory(kn);
    const bool saved_before = !kn_same_hash(file->saved, (kn_hash){0});
    if (!sliders.count && !saved_before) return KN_OK;
    if (!write) return check_unchanged(kn, file, arena);

    const kn_text text = rewrite(file, &sliders, arena);
    if (arena->failed) return kn_fail_memory(kn);
    if (!kn_file_replace(file->location, text.bytes, text.size))
        return kn_fail(kn, KN_ERROR_FILE, "cannot write %s: %s", file->path, strerror(errno));
    file->saved = kn_hash_bytes(text.bytes, text.size);
    for (size_t i = 0; i < sliders.count; i++) {
        kn_slider *slider = (kn_slider *)sliders.items[i].slider->storage;
        slider->saved = slider->value;
    }
    return KN_OK;
}

/* Every file is checked before any is written. */
static kn_status save_files(kn_context *kn, const kn_program_object *program, kn_arena *arena)
{
    kn_source *source = &program->running->source;
    for (int write = 0; write < 2; write++)
        for (size_t i = 0; i < source->files.count; i++)
            KN_TRY(save_file(kn, program, &source->files.items[i], write, arena));
    return KN_OK;
}

kn_status kn_save_params(kn_context *kn, kn_program handle)
{
    const kn_program_object *program = kn_program_of(kn, handle);
    if (!program) return kn_bad_handle(kn);
    if (!program->running) return KN_OK;
    kn_arena arena = {.heap = &kn->heap};
    const kn_status status = save_files(kn, program, &arena);
    kn_arena_free(&arena);
    return status;
}
