#include "registry.h"

#include <string.h>

typedef struct entry {
    uint64_t id;
    const kn_record_type *type;
    void *record;
} entry;

typedef struct registry {
    entry *entries; /* in order of id: a game may have a stack for each of thousands of things */
    size_t count, capacity;
    kn_kernel kernels[KN_DEFORM_KERNEL_COUNT];
    kn_buffer scratch;
} registry;

static char registry_key;

static void release(kn_context *kn, entry ended)
{
    ended.type->release(kn, ended.record);
    kn_free(kn, ended.record);
}

static void release_registry(kn_context *kn, void *data)
{
    registry *self = data;
    for (size_t i = 0; i < self->count; i++) release(kn, self->entries[i]);
    kn_free(kn, self->entries);
    kn_free(kn, self);
}

static registry *open_registry(kn_context *kn)
{
    registry *self = kn_attached(kn, &registry_key);
    if (self) return self;
    self = kn_allocate(kn, 1, sizeof *self);
    if (self && kn_attach(kn, &registry_key, self, release_registry) == KN_OK) return self;
    kn_free(kn, self);
    return NULL;
}

/* Where that id is, or would go. */
static size_t place_of(const registry *self, uint64_t id)
{
    size_t low = 0, high = self->count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (self->entries[middle].id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool make_room(kn_context *kn, registry *self)
{
    if (self->count < self->capacity) return true;
    const size_t capacity = 2 * self->capacity + 8;
    entry *grown = kn_allocate(kn, capacity, sizeof *grown);
    if (!grown) return false;
    if (self->count) memcpy(grown, self->entries, self->count * sizeof *grown);
    kn_free(kn, self->entries);
    self->entries = grown;
    self->capacity = capacity;
    return true;
}

uint64_t kn_create_record(kn_context *kn, const kn_record_type *type, const void *desc)
{
    registry *self = kn ? open_registry(kn) : NULL;
    if (!self || !make_room(kn, self)) return 0;
    entry made = {.type = type, .record = kn_allocate(kn, 1, type->size)};
    if (!made.record) return 0;
    kn_buffer handle = {0};
    if (type->build(kn, made.record, desc, &handle) != KN_OK) {
        release(kn, made);
        return 0;
    }
    made.id = handle.id;
    const size_t place = place_of(self, made.id);
    memmove(&self->entries[place + 1], &self->entries[place], (self->count - place) * sizeof made);
    self->entries[place] = made;
    self->count++;
    return made.id;
}

void *kn_find_record(kn_context *kn, const kn_record_type *type, uint64_t id)
{
    const registry *self = kn_attached(kn, &registry_key);
    const size_t place = self ? place_of(self, id) : 0;
    if (self && place < self->count && self->entries[place].id == id &&
        self->entries[place].type == type)
        return self->entries[place].record;
    kn_fail(kn, KN_ERROR_HANDLE, "the %s is null, destroyed or another context's", type->name);
    return NULL;
}

kn_status kn_destroy_record(kn_context *kn, const kn_record_type *type, uint64_t id)
{
    if (!kn) return KN_ERROR_USAGE;
    if (!id) return KN_OK;
    if (!kn_find_record(kn, type, id)) return KN_ERROR_HANDLE;
    registry *self = kn_attached(kn, &registry_key);
    const size_t place = place_of(self, id);
    release(kn, self->entries[place]);
    self->count--;
    memmove(&self->entries[place], &self->entries[place + 1],
            (self->count - place) * sizeof(entry));
    return KN_OK;
}

void kn_take_deform_struct(void *to, size_t to_size, const void *from, size_t from_size)
{
    memset(to, 0, to_size);
    if (from) memcpy(to, from, from_size < to_size ? from_size : to_size);
}

kn_status kn_make_deform_buffer(kn_context *kn, kn_buffer *buffer, const void *data, size_t size,
                                const char *label)
{
    *buffer = kn_create_buffer(
        kn,
        &(kn_buffer_desc){.size = size ? size : 16, .data = size ? data : NULL, .label = label});
    return buffer->id ? KN_OK : kn_last_status(kn);
}

kn_status kn_reserve_deform_buffer(kn_context *kn, kn_buffer *buffer, size_t size,
                                   const char *label)
{
    kn_buffer_info info;
    if (buffer->id) {
        KN_CHECK(kn_get_buffer_info(kn, *buffer, &info));
        if (info.size >= size) return KN_OK;
        kn_destroy_buffer(kn, *buffer);
    }
    return kn_make_deform_buffer(kn, buffer, NULL, size, label);
}

kn_status kn_borrow_deform_scratch(kn_context *kn, size_t size, kn_buffer *buffer)
{
    registry *self = open_registry(kn);
    if (!self) return KN_ERROR_MEMORY;
    KN_CHECK(kn_reserve_deform_buffer(kn, &self->scratch, size, "the deformers' scratch"));
    *buffer = self->scratch;
    return KN_OK;
}

kn_status kn_check_vertex_view(kn_context *kn, kn_view *view, size_t element_size, size_t count,
                               const char *what)
{
    KN_CHECK(kn_check_view(kn, view, element_size, what));
    if (view->count != count)
        return kn_fail(kn, KN_ERROR_USAGE, "%s: there are %zu, but the mesh has %zu vertices", what,
                       view->count, count);
    if (count > KN_MOST_VERTICES || view->stride > UINT32_MAX)
        return kn_fail(kn, KN_ERROR_RANGE, "%s: the count and the stride can be at most %d", what,
                       KN_MOST_VERTICES);
    return KN_OK;
}

kn_status kn_check_instances(kn_context *kn, kn_view *positions, size_t count, const char *what)
{
    const bool whole = count && positions->count && positions->count % count == 0;
    return kn_check_vertex_view(kn, positions, KN_XYZ, whole ? positions->count : count, what);
}

#define NORMALS "knead/deform/normals.cl"
#define QUERIES "knead/deform/queries.cl"
#define SHAPES "knead/deform/shapes.cl"
#define POSES "knead/deform/poses.cl"
#define CLOTH "knead/deform/cloth.cl"

static const char *const kernel_places[KN_DEFORM_KERNEL_COUNT][2] = {
    [KN_RUN_NORMALS] = {NORMALS, "rebuild_normals"},
    [KN_RUN_TANGENTS] = {NORMALS, "rebuild_tangents"},
    [KN_RUN_BOUNDS] = {QUERIES, "find_bounds"},
    [KN_RUN_RAY] = {QUERIES, "cast_ray"},
    [KN_RUN_HIT] = {QUERIES, "describe_hit"},
    [KN_RUN_TWIST] = {SHAPES, "twist"},
    [KN_RUN_BEND] = {SHAPES, "bend"},
    [KN_RUN_TAPER] = {SHAPES, "taper"},
    [KN_RUN_WAVE] = {SHAPES, "wave"},
    [KN_RUN_NOISE] = {SHAPES, "roughen"},
    [KN_RUN_LATTICE] = {SHAPES, "lattice"},
    [KN_RUN_SMOOTH] = {SHAPES, "smooth"},
    [KN_RUN_COPY] = {POSES, "copy"},
    [KN_RUN_COPY_TANGENTS] = {POSES, "copy_tangents"},
    [KN_RUN_BLEND] = {POSES, "blend"},
    [KN_RUN_TRANSFORM] = {POSES, "transform"},
    [KN_RUN_MORPH] = {POSES, "morph"},
    [KN_RUN_SKIN] = {POSES, "skin"},
    [KN_RUN_DUAL_SKIN] = {POSES, "dual_skin"},
    [KN_RUN_TELEPORT] = {CLOTH, "teleport"},
    [KN_RUN_BEGIN_CLOTH] = {CLOTH, "begin_step"},
    [KN_RUN_SUBSTEP] = {CLOTH, "substep"},
    [KN_RUN_PLACE_CLOTH] = {CLOTH, "place_vertices"},
};

kn_call kn_call_deform_kernel(kn_context *kn, kn_deform_kernel which)
{
    registry *self = open_registry(kn);
    if (!self) return (kn_call){.status = KN_ERROR_MEMORY};
    kn_kernel *kernel = &self->kernels[which];
    if (!kernel->id) *kernel = kn_load_kernel(kn, kernel_places[which][0], kernel_places[which][1]);
    return (kn_call){kn, *kernel, kernel->id ? KN_OK : kn_last_status(kn)};
}

void kn_call_with_buffer(kn_call *call, const char *arg, kn_buffer buffer)
{
    if (call->status == KN_OK) call->status = kn_set_buffer(call->kn, call->kernel, arg, buffer);
}

void kn_call_with_bytes(kn_call *call, const char *arg, const void *bytes, size_t size)
{
    if (call->status == KN_OK)
        call->status = kn_set_bytes(call->kn, call->kernel, arg, bytes, size);
}

void kn_call_with_count(kn_call *call, const char *arg, size_t count)
{
    if (call->status == KN_OK)
        call->status = kn_set_uint(call->kn, call->kernel, arg, (uint32_t)count);
}

kn_view_words kn_view_in_words(kn_view view)
{
    return (kn_view_words){view.offset / 4, view.buffer.id ? view.stride / 4 : 0};
}

void kn_call_with_view(kn_call *call, const char *buffer_arg, const char *view_arg, kn_view view)
{
    const kn_view_words words = kn_view_in_words(view);
    kn_call_with_buffer(call, buffer_arg, view.buffer);
    kn_call_with_bytes(call, view_arg, &words, sizeof words);
}

kn_status kn_call_over(kn_call *call, size_t count)
{
    if (call->status == KN_OK) call->status = kn_run(call->kn, call->kernel, count);
    return call->status;
}
