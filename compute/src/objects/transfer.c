#include "objects/transfer.h"

#include "context/context.h"
#include "launch/frame.h"

static kn_status check_range(kn_context *kn, const kn_object *buffer, size_t offset, size_t size)
{
    if (!buffer) return kn_bad_handle(kn);
    if (kn_range_fits(offset, size, buffer->size)) return KN_OK;
    return kn_fail(kn, KN_ERROR_RANGE, "%s: %zu bytes from offset %zu do not fit in its %zu",
                   buffer->title, size, offset, buffer->size);
}

static kn_status record(kn_context *kn, kn_command_kind kind, kn_transfer_command transfer,
                        kn_ticket *ticket)
{
    KN_TRY(kn_check_usable(kn, transfer.object));
    if (transfer.source) KN_TRY(kn_check_usable(kn, transfer.source));
    const bool empty = transfer.region[0] == 0;
    if (empty && !ticket) return KN_OK;
    if (!empty && kind != KN_COMMAND_COPY) KN_TRY(kn_require(kn, transfer.data, "the data"));

    kn_command *command = kn_new_command(kn, kind);
    if (!command) return KN_ERROR_MEMORY;
    if (transfer.data_rule == KN_DATA_COPIED &&
        !(transfer.data = kn_arena_copy(&kn->frame->arena, transfer.data, transfer.data_size)))
        return kn_fail_memory(kn);
    command->transfer = transfer;
    if (transfer.source) KN_TRY(kn_use_object(kn, transfer.source, false));
    if (!empty) KN_TRY(kn_use_object(kn, transfer.object, kind != KN_COMMAND_READ));
    KN_TRY(kn_record(kn, command, ticket));
    return transfer.data_rule == KN_DATA_WAIT ? kn_submit(kn) : KN_OK;
}

/* Small data is copied, so that the call need not wait for the device to take it. */
static kn_transfer_command with_input(kn_transfer_command transfer, const void *data, size_t size)
{
    transfer.data = (void *)data;
    transfer.data_size = size;
    transfer.data_rule = size <= KN_LARGEST_STAGED_WRITE ? KN_DATA_COPIED : KN_DATA_WAIT;
    return transfer;
}

static kn_transfer_command range_of(kn_object *buffer, size_t offset, size_t size, const void *data)
{
    return (kn_transfer_command){.object = buffer,
                                 .origin = {offset},
                                 .region = {size},
                                 .data = (void *)data,
                                 .data_size = size};
}

kn_status kn_read(kn_context *kn, kn_buffer buffer, size_t offset, size_t size, void *data)
{
    kn_object *object = kn_buffer_of(kn, buffer);
    KN_TRY(check_range(kn, object, offset, size));
    return record(kn, KN_COMMAND_READ, range_of(object, offset, size, data), NULL);
}

kn_status kn_write(kn_context *kn, kn_buffer buffer, size_t offset, size_t size, const void *data)
{
    kn_object *object = kn_buffer_of(kn, buffer);
    KN_TRY(check_range(kn, object, offset, size));
    return record(kn, KN_COMMAND_WRITE,
                  with_input(range_of(object, offset, size, NULL), data, size), NULL);
}

static kn_ticket transfer_async(kn_context *kn, kn_command_kind kind, kn_buffer buffer,
                                size_t offset, size_t size, const void *data)
{
    kn_object *object = kn_buffer_of(kn, buffer);
    kn_transfer_command transfer = range_of(object, offset, size, data);
    transfer.data_rule = KN_DATA_LENT;
    kn_ticket ticket = {0};
    if (check_range(kn, object, offset, size) || record(kn, kind, transfer, &ticket))
        return (kn_ticket){0};
    return ticket;
}

kn_ticket kn_read_async(kn_context *kn, kn_buffer buffer, size_t offset, size_t size, void *data)
{
    return transfer_async(kn, KN_COMMAND_READ, buffer, offset, size, data);
}

kn_ticket kn_write_async(kn_context *kn, kn_buffer buffer, size_t offset, size_t size,
                         const void *data)
{
    return transfer_async(kn, KN_COMMAND_WRITE, buffer, offset, size, data);
}

kn_status kn_copy(kn_context *kn, kn_buffer to, size_t to_offset, kn_buffer from,
                  size_t from_offset, size_t size)
{
    kn_object *target = kn_buffer_of(kn, to), *source = kn_buffer_of(kn, from);
    KN_TRY(check_range(kn, target, to_offset, size));
    KN_TRY(check_range(kn, source, from_offset, size));
    if (target == source && to_offset < from_offset + size && from_offset < to_offset + size)
        return kn_fail(kn, KN_ERROR_RANGE, "%s: the ranges at %zu and %zu overlap", target->title,
                       to_offset, from_offset);
    kn_transfer_command transfer = range_of(target, to_offset, size, NULL);
    transfer.source = source;
    transfer.source_origin[0] = from_offset;
    transfer.data_rule = KN_DATA_LENT;
    return record(kn, KN_COMMAND_COPY, transfer, NULL);
}

kn_status kn_fill(kn_context *kn, kn_buffer buffer, size_t offset, size_t size, const void *pattern,
                  size_t pattern_size)
{
    kn_object *object = kn_buffer_of(kn, buffer);
    KN_TRY(check_range(kn, object, offset, size));
    if (!pattern_size || size % pattern_size)
        return kn_fail(kn, KN_ERROR_USAGE, "%s: a pattern of %zu bytes does not divide %zu",
                       object->title, pattern_size, size);
    return record(kn, KN_COMMAND_FILL,
                  with_input(range_of(object, offset, size, NULL), pattern, pattern_size), NULL);
}

static kn_status box_of(kn_context *kn, kn_image image, const kn_box *given, size_t size,
                        kn_transfer_command *transfer)
{
    kn_object *object = kn_image_of(kn, image);
    if (!object) return kn_bad_handle(kn);
    const kn_box box = given ? *given : (kn_box){0};
    *transfer = (kn_transfer_command){.object = object,
                                      .origin = {box.x, box.y, box.z},
                                      .region = {box.width, box.height, box.depth}};
    const size_t *extent = object->extent;
    for (size_t axis = 0; axis < 3; axis++) {
        const size_t start = transfer->origin[axis];
        if (start >= extent[axis] || !kn_range_fits(start, transfer->region[axis], extent[axis]))
            return kn_fail(kn, KN_ERROR_RANGE, "%s: the box does not fit in its %zux%zux%zu pixels",
                           object->title, extent[0], extent[1], extent[2]);
        if (!transfer->region[axis]) transfer->region[axis] = extent[axis] - start;
    }
    const size_t expected = kn_pixel_bytes(object, transfer->region);
    if (size == expected) return KN_OK;
    return kn_fail(kn, KN_ERROR_RANGE, "%s: the box's %s pixels take %zu bytes, not %zu",
                   object->title, kn_format_name(object->format), expected, size);
}

kn_status kn_read_image(kn_context *kn, kn_image image, const kn_box *box, size_t size,
                        void *pixels)
{
    kn_transfer_command transfer;
    KN_TRY(box_of(kn, image, box, size, &transfer));
    transfer.data = pixels;
    return record(kn, KN_COMMAND_READ, transfer, NULL);
}

kn_status kn_write_image(kn_context *kn, kn_image image, const kn_box *box, size_t size,
                         const void *pixels)
{
    kn_transfer_command transfer;
    KN_TRY(box_of(kn, image, box, size, &transfer));
    return record(kn, KN_COMMAND_WRITE, with_input(transfer, pixels, size), NULL);
}

kn_status kn_copy_image(kn_context *kn, kn_image to, kn_image from)
{
    kn_object *target = kn_image_of(kn, to), *source = kn_image_of(kn, from);
    if (!target || !source) return kn_bad_handle(kn);
    if (target == source) return KN_OK;
    if (target->format != source->format ||
        memcmp(target->extent, source->extent, sizeof target->extent) != 0)
        return kn_fail(kn, KN_ERROR_TYPE, "%s and %s differ in size or format", target->title,
                       source->title);
    kn_transfer_command transfer = {.object = target, .source = source, .data_rule = KN_DATA_LENT};
    memcpy(transfer.region, target->extent, sizeof transfer.region);
    return record(kn, KN_COMMAND_COPY, transfer, NULL);
}

/* A shared buffer goes back to GL at any submit, so the host gets a copy of its range. */
static void *map_shared(kn_context *kn, kn_object *buffer, size_t offset, size_t size,
                        kn_access access)
{
    void *bytes = kn_allocate(kn, size, 1);
    if (!bytes || access == KN_WRITE_ONLY ||
        kn_read(kn, (kn_buffer){buffer->id}, offset, size, bytes) == KN_OK)
        return bytes;
    kn_free(kn, bytes);
    return NULL;
}

static void *map_unshared(kn_context *kn, kn_object *buffer, size_t offset, size_t size,
                          kn_access access)
{
    static const cl_map_flags flags[] = {CL_MAP_READ | CL_MAP_WRITE, CL_MAP_READ,
                                         CL_MAP_WRITE_INVALIDATE_REGION};
    if (buffer->batch == kn->frame->batch && kn_submit(kn) != KN_OK) return NULL;
    kn_problem problem;
    cl_int error;
    void *bytes = clEnqueueMapBuffer(kn->queue, buffer->mem, CL_TRUE, flags[access], offset, size,
                                     0, NULL, NULL, &error);
    if (kn_check_cl(&problem, error, "clEnqueueMapBuffer") == KN_OK) return bytes;
    kn_report(kn, buffer->title, &problem);
    return NULL;
}

void *kn_map(kn_context *kn, kn_buffer buffer, size_t offset, size_t size, kn_access access)
{
    kn_object *object = kn_buffer_of(kn, buffer);
    if (check_range(kn, object, offset, size) || kn_check_usable(kn, object)) return NULL;
    if (!size || (uint32_t)access > KN_WRITE_ONLY) {
        kn_fail(kn, KN_ERROR_USAGE, "%s: a mapping needs a size above 0, and a kn_access",
                object->title);
        return NULL;
    }
    object->mapping.bytes =
        (object->shared ? map_shared : map_unshared)(kn, object, offset, size, access);
    object->mapping.offset = offset;
    object->mapping.size = size;
    object->mapping.access = access;
    return object->mapping.bytes;
}

kn_status kn_drop_mapping(kn_context *kn, kn_object *buffer)
{
    void *bytes = buffer->mapping.bytes;
    buffer->mapping.bytes = NULL;
    kn_problem problem;
    if (buffer->shared)
        kn_free(kn, bytes);
    else if (KN_CL(&problem, clEnqueueUnmapMemObject, kn->queue, buffer->mem, bytes, 0, NULL, NULL))
        return kn_report(kn, buffer->title, &problem);
    return KN_OK;
}

kn_status kn_unmap(kn_context *kn, kn_buffer buffer)
{
    kn_object *object = kn_buffer_of(kn, buffer);
    if (!object) return kn_bad_handle(kn);
    void *bytes = object->mapping.bytes;
    if (!bytes) return kn_fail(kn, KN_ERROR_STATE, "%s is not mapped", object->title);
    if (object->shared && object->mapping.access != KN_READ_ONLY) {
        object->mapping.bytes = NULL;
        const kn_status status =
            kn_write(kn, buffer, object->mapping.offset, object->mapping.size, bytes);
        object->mapping.bytes = bytes; /* on failure it stays mapped, so nothing is lost */
        KN_TRY(status);
    }
    return kn_drop_mapping(kn, object);
}
