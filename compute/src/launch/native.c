#include "context/context.h"
#include "launch/frame.h"

static kn_status gather_objects(kn_context *kn, const kn_native_desc *desc,
                                kn_native_command *native)
{
    for (size_t i = 0; i < native->object_count; i++) {
        native->objects[i] = i < desc->buffer_count
                                 ? kn_buffer_of(kn, desc->buffers[i])
                                 : kn_image_of(kn, desc->images[i - desc->buffer_count]);
        if (!native->objects[i]) return KN_ERROR_HANDLE;
        KN_TRY(kn_check_usable(kn, native->objects[i]));
    }
    for (size_t i = 0; i < native->object_count; i++)
        KN_TRY(kn_use_object(kn, native->objects[i], native->objects[i]->access != KN_READ_ONLY));
    return KN_OK;
}

kn_status kn_native_sized(kn_context *kn, const kn_native_desc *given, size_t desc_size)
{
    KN_TRY(kn_require(kn, given, "kn_native's descriptor"));
    kn_native_desc desc;
    kn_copy_struct(&desc, sizeof desc, given, desc_size);
    if (desc.ticket) *desc.ticket = (kn_ticket){0};
    if (!desc.run) return kn_fail(kn, KN_ERROR_USAGE, "kn_native_desc.run is NULL");
    if (desc.user_size) KN_TRY(kn_require(kn, desc.user, "kn_native_desc.user"));
    if (desc.buffer_count) KN_TRY(kn_require(kn, desc.buffers, "kn_native_desc.buffers"));
    if (desc.image_count) KN_TRY(kn_require(kn, desc.images, "kn_native_desc.images"));

    kn_command *command = kn_new_command(kn, KN_COMMAND_NATIVE);
    if (!command) return KN_ERROR_MEMORY;
    kn_arena *arena = &kn->frame->arena;
    const size_t count = desc.buffer_count + desc.image_count;
    kn_native_command *native = &command->native;
    *native = (kn_native_command){
        .run = desc.run,
        .user = desc.user_size ? kn_arena_copy(arena, desc.user, desc.user_size) : desc.user,
        .label = kn_arena_string(arena, desc.label ? desc.label : "kn_native"),
        .objects = kn_arena_take(arena, count, sizeof *native->objects),
        .mems = kn_arena_take(arena, count, sizeof *native->mems),
        .buffer_count = desc.buffer_count,
        .object_count = count};
    if (arena->failed) return kn_fail_memory(kn);
    KN_TRY(gather_objects(kn, &desc, native));
    return kn_record(kn, command, desc.ticket);
}
