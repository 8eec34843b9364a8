#include "toolkit.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { TEXT_SIZE = 192, MOST_DEFINES = 16, LEAST_CHUNK = 4096 };

typedef struct kn_tool {
    struct kn_tool *next;
    const char *file, *name;
    char defines[TEXT_SIZE];
    kn_program program;
    kn_kernel kernel;
} kn_tool;

static char toolkit_key;

static void release_toolkit(kn_context *kn, void *data)
{
    kn_toolkit *toolkit = data;
    for (kn_tool *tool = toolkit->tools, *next; tool; tool = next) {
        next = tool->next;
        kn_free(kn, tool);
    }
    kn_free(kn, toolkit);
}

static kn_toolkit *open_toolkit(kn_context *kn)
{
    kn_toolkit *toolkit = kn_attached(kn, &toolkit_key);
    if (toolkit || !(toolkit = kn_allocate(kn, 1, sizeof *toolkit))) return toolkit;

    kn_device_info device = {0};
    kn_get_device_info(kn, &device);
    const char *form = getenv("KNEAD_ALGORITHMS");
    const bool portable = form && strcmp(form, "portable") == 0;
    const bool serial = (device.type == KN_DEVICE_CPU && !portable) || device.max_group_size < 64;
    toolkit->group = serial ? 1 : device.max_group_size < 256 ? 64 : 256;
    toolkit->compute_units = KN_MAX(device.compute_units, 1);
    toolkit->nvidia = !portable && strcmp(device.platform, "NVIDIA CUDA") == 0;
    if (kn_attach(kn, &toolkit_key, toolkit, release_toolkit) == KN_OK) return toolkit;
    kn_free(kn, toolkit);
    return NULL;
}

kn_work kn_start_work(kn_context *kn, const char *name, void *desc, size_t desc_size,
                      const void *given, size_t given_size)
{
    kn_work call = {kn, name, .status = kn ? KN_OK : KN_ERROR_USAGE};
    kn_copy_struct(desc, desc_size, given, given_size);
    kn_expect(&call, given, "the descriptor is null");
    if (!call.status && !(call.toolkit = open_toolkit(kn))) call.status = KN_ERROR_MEMORY;
    return call;
}

void kn_expect(kn_work *call, bool holds, const char *complaint)
{
    if (call->status || holds) return;
    call->status = KN_ERROR_USAGE;
    kn_fail(call->kn, call->status, "%s: %s", call->name, complaint);
}

void kn_take_view(kn_work *call, kn_view *view, size_t element_size, const char *what)
{
    if (call->status) return;
    char title[TEXT_SIZE];
    snprintf(title, sizeof title, "%s: %s", call->name, what);
    call->status = kn_check_view(call->kn, view, element_size, title);
    if (!call->status && (view->count > INT32_MAX || view->stride > UINT32_MAX))
        call->status = kn_fail(call->kn, KN_ERROR_RANGE,
                               "%s: the count must be below 2^31, and the stride 2^32", title);
    if (!call->status && view->count && call->taken_count < KN_MOST_TAKEN)
        call->taken[call->taken_count++] = (kn_taken){*view, element_size, what};
}

void kn_take_optional_view(kn_work *call, kn_view *view, size_t element_size, const char *what)
{
    if (view->buffer.id || view->count)
        kn_take_view(call, view, element_size, what);
    else
        *view = (kn_view){0};
}

kn_view kn_view_at(kn_work *call, kn_address address, size_t size, const char *what)
{
    kn_view view = {address.buffer, address.offset, .count = address.buffer.id != 0};
    kn_take_optional_view(call, &view, size, what);
    return view;
}

kn_scalar kn_take_scalar(kn_work *call, kn_scalar scalar)
{
    if (scalar == KN_STRUCT) return KN_UINT;
    kn_expect(call, scalar == KN_UINT || scalar == KN_INT || scalar == KN_FLOAT,
              "scalar must be KN_UINT, KN_INT or KN_FLOAT");
    return scalar;
}

kn_view kn_scratch_words(kn_work *call, kn_scratch which, size_t count)
{
    if (call->status) return (kn_view){0};
    const size_t size = KN_MAX(count, 4) * sizeof(uint32_t);
    kn_buffer *buffer = &call->toolkit->scratch[which].buffer;
    size_t *room = &call->toolkit->scratch[which].size;
    if (*room < size) {
        /* Some to spare, lest a count that creeps up allocate in every frame. */
        const size_t wanted = KN_MAX(size, *room + *room / 16 * 4);
        kn_destroy_buffer(call->kn, *buffer);
        *buffer = kn_create_buffer(call->kn, &(kn_buffer_desc){wanted, .label = "scratch"});
        *room = buffer->id ? wanted : 0;
        if (!buffer->id) call->status = kn_last_status(call->kn);
    }
    return (kn_view){*buffer, 0, sizeof(uint32_t), count};
}

static kn_program load(kn_context *kn, const char *file, const char *defines)
{
    char path[TEXT_SIZE], words[TEXT_SIZE];
    snprintf(path, sizeof path, "knead/algorithms/%s.cl", file);
    snprintf(words, sizeof words, "%s", defines);
    const char *list[MOST_DEFINES + 1] = {words};
    size_t count = 1;
    for (char *space = words; count < MOST_DEFINES && (space = strchr(space, ' '));) {
        *space++ = '\0';
        list[count++] = space;
    }
    return kn_load_program(kn, &(kn_program_desc){.path = path, .defines = list});
}

void kn_choose_kernel(kn_work *call, const char *file, const char *kernel, const char *defines, ...)
{
    if (call->status) return;
    kn_tool wanted = {call->toolkit->tools, file, kernel, .program = {0}};
    va_list values;
    va_start(values, defines);
    vsnprintf(wanted.defines, sizeof wanted.defines, defines, values);
    va_end(values);

    for (const kn_tool *tool = wanted.next; tool; tool = tool->next) {
        if (strcmp(tool->file, file) != 0 || strcmp(tool->defines, wanted.defines) != 0) continue;
        wanted.program = tool->program;
        call->kernel = tool->kernel;
        if (strcmp(tool->name, kernel) == 0) return;
    }
    kn_tool *added = kn_allocate(call->kn, 1, sizeof *added);
    if (added && !wanted.program.id) wanted.program = load(call->kn, file, wanted.defines);
    if (added && wanted.program.id)
        call->kernel = wanted.kernel = kn_create_kernel(call->kn, wanted.program, kernel);
    if (!added || !wanted.kernel.id) {
        call->status = kn_last_status(call->kn);
        kn_free(call->kn, added);
        return;
    }
    *added = wanted;
    call->toolkit->tools = added;
}

void kn_pass_view(kn_work *call, const char *arg, kn_view view)
{
    char name[TEXT_SIZE];
    snprintf(name, sizeof name, "%s_at", arg);
    const uint64_t words[] = {view.offset / 4, view.stride / 4};
    if (!view.buffer.id) view = kn_scratch_words(call, KN_SCRATCH_NOTHING, 1);
    kn_pass_buffer(call, arg, view.buffer);
    kn_pass_bytes(call, name, words, sizeof words);
}

void kn_pass_buffer(kn_work *call, const char *arg, kn_buffer buffer)
{
    if (!call->status) call->status = kn_set_buffer(call->kn, call->kernel, arg, buffer);
}

void kn_pass_uint(kn_work *call, const char *arg, size_t value)
{
    if (!call->status) call->status = kn_set_uint(call->kn, call->kernel, arg, (uint32_t)value);
}

void kn_pass_bytes(kn_work *call, const char *arg, const void *bytes, size_t size)
{
    if (!call->status) call->status = kn_set_bytes(call->kn, call->kernel, arg, bytes, size);
}

void kn_launch_items(kn_work *call, size_t count)
{
    if (!call->status) call->status = kn_run(call->kn, call->kernel, count);
}

size_t kn_groups_for(const kn_work *call, size_t count)
{
    const kn_toolkit *toolkit = call->toolkit;
    const size_t most = (size_t)toolkit->compute_units * (toolkit->group == 1 ? 2 : 4);
    return KN_MIN(count / LEAST_CHUNK + 1, most);
}

size_t kn_groups_for_floats(const kn_work *call, size_t count)
{
    /* Each group of a scan adds up the sums of all before it, so their number has a limit. */
    const size_t longest_run = 16384, most = 16384;
    const size_t wanted = KN_MIN(count / longest_run / call->toolkit->group, most);
    return KN_MAX(kn_groups_for(call, count), wanted);
}

void kn_copy_view(kn_work *call, kn_view to, kn_view from, size_t element_size, kn_view limit)
{
    kn_choose_kernel(call, "copy", "copy_view", "GROUP=1");
    kn_pass_view(call, "from", from);
    kn_pass_view(call, "to", to);
    kn_pass_uint(call, "words", element_size / 4);
    kn_pass_uint(call, "count", from.count);
    kn_pass_view(call, "limit", limit);
    kn_launch_items(call, from.count);
}
