#include "call.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { TEXT_SIZE = 192 };

typedef struct kept_kernel {
    kn_layer_program source;
    const char *name; /* "" for a program that has only been built */
    kn_program program;
    kn_kernel kernel;
} kept_kernel;

typedef struct scratch {
    const char *name;
    kn_buffer buffer;
    size_t size;
} scratch;

typedef struct kn_kit {
    kn_kernel_form form;
    kept_kernel *kernels;
    scratch *scratches;
    size_t kernel_count, kernel_capacity, scratch_count, scratch_capacity;
} kn_kit;

static char kit_key;

static void release_kit(kn_context *kn, void *state)
{
    kn_kit *kit = state;
    kn_free(kn, kit->kernels);
    kn_free(kn, kit->scratches);
    kn_free(kn, kit);
}

static kn_kernel_form choose_form(kn_context *kn)
{
    kn_device_info device = {0};
    kn_get_device_info(kn, &device);
    const char *wanted = getenv("KNEAD_ALGORITHMS");
    const bool portable = wanted && strcmp(wanted, "portable") == 0;
    const bool in_groups = portable || (wanted && strcmp(wanted, "subgroups") == 0);
    const bool serial = (device.type == KN_DEVICE_CPU && !in_groups) || device.max_group_size < 64;
    const uint32_t group = device.max_group_size < 256 ? 64 : 256;
    return (kn_kernel_form){serial ? 1 : group, device.compute_units ? device.compute_units : 1,
                            !in_groups && strcmp(device.platform, "NVIDIA CUDA") == 0,
                            serial || portable ? "" : " SUBGROUPS"};
}

kn_call kn_start_call(kn_context *kn, const char *name)
{
    kn_kit *kit = kn ? kn_layer_state(kn, &kit_key, sizeof *kit, release_kit) : NULL;
    if (!kit) return (kn_call){kn, name, .status = kn_last_status(kn)};
    if (!kit->form.group) kit->form = choose_form(kn);
    return (kn_call){kn, name, .form = kit->form, .kit = kit};
}

bool kn_keep_status(kn_call *call, kn_status status)
{
    if (!call->status) call->status = status;
    return !call->status;
}

bool kn_keep_made(kn_call *call, bool made)
{
    return kn_keep_status(call, made ? KN_OK : kn_last_status(call->kn));
}

void kn_expect(kn_call *call, bool holds, const char *complaint)
{
    if (call->status || holds) return;
    call->status = KN_ERROR_USAGE;
    kn_fail(call->kn, call->status, "%s: %s", call->name, complaint);
}

void *kn_layer_state(kn_context *kn, const void *key, size_t size,
                     void (*release)(kn_context *kn, void *state))
{
    void *state = kn_attached(kn, key);
    if (state || !(state = kn_allocate(kn, 1, size))) return state;
    if (kn_attach(kn, key, state, release) == KN_OK) return state;
    kn_free(kn, state);
    return NULL;
}

kn_status kn_reserve_array(kn_context *kn, void *items, size_t *capacity, size_t count, size_t size)
{
    if (count <= *capacity) return KN_OK;
    void *old, *grown = kn_allocate(kn, count + count / 2, size);
    if (!grown) return KN_ERROR_MEMORY;
    memcpy(&old, items, sizeof old);
    if (old) memcpy(grown, old, *capacity * size);
    kn_free(kn, old);
    memcpy(items, &grown, sizeof grown);
    *capacity = count + count / 2;
    return KN_OK;
}

kn_buffer kn_make_buffer(kn_call *call, const void *data, size_t size, const char *label)
{
    const kn_buffer_desc desc = {size ? size : 16, .data = size ? data : NULL, .label = label};
    const kn_buffer buffer = call->status ? (kn_buffer){0} : kn_create_buffer(call->kn, &desc);
    kn_keep_made(call, buffer.id);
    return buffer;
}

static scratch *find_scratch(const kn_kit *kit, const char *name)
{
    for (size_t i = 0; kit && i < kit->scratch_count; i++)
        if (strcmp(kit->scratches[i].name, name) == 0) return &kit->scratches[i];
    return NULL;
}

kn_buffer kn_scratch(kn_call *call, const char *name, size_t size)
{
    if (call->status) return (kn_buffer){0};
    kn_kit *kit = call->kit;
    scratch *found = find_scratch(kit, name);
    if (!found) {
        call->status = kn_reserve_array(call->kn, &kit->scratches, &kit->scratch_capacity,
                                        kit->scratch_count + 1, sizeof *found);
        if (call->status) return (kn_buffer){0};
        found = &kit->scratches[kit->scratch_count++];
        found->name = name;
    }
    if (found->size && found->size >= size) return found->buffer;
    /* Some to spare, lest a size that creeps up allocate in every frame. */
    const size_t roomy = found->size + found->size / 16 * 4 + 16;
    if (size < roomy) size = roomy;
    kn_destroy_buffer(call->kn, found->buffer);
    found->buffer = kn_make_buffer(call, NULL, size, name);
    found->size = found->buffer.id ? size : 0;
    return found->buffer;
}

void kn_drop_scratch(kn_call *call, const char *name)
{
    scratch *found = find_scratch(call->kit, name);
    if (found) found->size = 0;
}

kn_program_desc kn_describe_program(const kn_layer_program *program, kn_program_text *text)
{
    *text = (kn_program_text){.defines = {*program->defines ? text->words : NULL}};
    snprintf(text->path, sizeof text->path, "knead/%s.cl", program->file);
    memcpy(text->words, program->defines, sizeof text->words);
    size_t count = 1;
    for (char *space = text->words; count < KN_MOST_DEFINES && (space = strchr(space, ' '));) {
        *space++ = '\0';
        text->defines[count++] = space;
    }
    return (kn_program_desc){.path = text->path, .defines = text->defines};
}

bool kn_same_program(const kn_layer_program *a, const kn_layer_program *b)
{
    return strcmp(a->file, b->file) == 0 && strcmp(a->defines, b->defines) == 0;
}

bool kn_has_program(const kn_call *call, const kn_layer_program *program)
{
    for (size_t i = 0; i < call->kit->kernel_count; i++)
        if (kn_same_program(&call->kit->kernels[i].source, program)) return true;
    return false;
}

static bool make_room_for_kernel(kn_call *call)
{
    kn_kit *kit = call->kit;
    return !call->status &&
           kn_keep_status(call, kn_reserve_array(call->kn, &kit->kernels, &kit->kernel_capacity,
                                                 kit->kernel_count + 1, sizeof *kit->kernels));
}

void kn_keep_program(kn_call *call, const kn_layer_program *program, kn_program built)
{
    if (make_room_for_kernel(call))
        call->kit->kernels[call->kit->kernel_count++] =
            (kept_kernel){*program, "", .program = built};
}

static void choose(kn_call *call, kept_kernel *wanted)
{
    kn_kit *kit = call->kit;
    for (size_t i = 0; !call->status && i < kit->kernel_count; i++) {
        const kept_kernel *kept = &kit->kernels[i];
        if (!kn_same_program(&kept->source, &wanted->source)) continue;
        wanted->program = kept->program;
        call->kernel = kept->kernel;
        if (strcmp(kept->name, wanted->name) == 0) return;
    }
    if (!make_room_for_kernel(call)) return;
    if (!wanted->program.id) {
        kn_program_text text;
        const kn_program_desc desc = kn_describe_program(&wanted->source, &text);
        wanted->program = kn_load_program(call->kn, &desc);
    }
    if (!kn_keep_made(call, wanted->program.id)) return;
    call->kernel = wanted->kernel = kn_create_kernel(call->kn, wanted->program, wanted->name);
    if (kn_keep_made(call, call->kernel.id)) kit->kernels[kit->kernel_count++] = *wanted;
}

void kn_choose_kernel(kn_call *call, const char *file, const char *kernel)
{
    choose(call, &(kept_kernel){.source.file = file, .name = kernel});
}

void kn_choose_variant(kn_call *call, const char *file, const char *kernel, const char *defines,
                       ...)
{
    kept_kernel wanted = {.source.file = file, .name = kernel};
    va_list values;
    va_start(values, defines);
    vsnprintf(wanted.source.defines, sizeof wanted.source.defines, defines, values);
    va_end(values);
    choose(call, &wanted);
}

kn_view_words kn_view_in_words(kn_view view)
{
    return (kn_view_words){view.offset / 4, view.buffer.id ? view.stride / 4 : 0};
}

void kn_pass_view(kn_call *call, const char *arg, kn_view view)
{
    char name[TEXT_SIZE];
    snprintf(name, sizeof name, "%s_at", arg);
    const kn_view_words words = kn_view_in_words(view);
    kn_pass_buffer(call, arg, view.buffer);
    kn_pass_bytes(call, name, &words, sizeof words);
}

void kn_pass_buffer(kn_call *call, const char *arg, kn_buffer buffer)
{
    if (!buffer.id) buffer = kn_scratch(call, "a placeholder", 0);
    if (!call->status) call->status = kn_set_buffer(call->kn, call->kernel, arg, buffer);
}

void kn_pass_uint(kn_call *call, const char *arg, size_t value)
{
    if (!call->status) call->status = kn_set_uint(call->kn, call->kernel, arg, (uint32_t)value);
}

void kn_pass_bytes(kn_call *call, const char *arg, const void *bytes, size_t size)
{
    if (!call->status) call->status = kn_set_bytes(call->kn, call->kernel, arg, bytes, size);
}

kn_status kn_launch_items(kn_call *call, size_t count)
{
    if (!call->status) call->status = kn_run(call->kn, call->kernel, count);
    return call->status;
}
