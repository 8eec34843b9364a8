/* Makes stacks, and keeps their rest poses. */
#include "stack.h"

static kn_view keep_rest(kn_call *call, const kn_stack_record *stack, kn_view from)
{
    const kn_view rest = {kn_make_buffer(call, NULL, stack->count * KN_XYZ, "a stack's rest pose"),
                          0, KN_XYZ, stack->count};
    kn_copy_vertices(call, stack, from, rest);
    return rest;
}

/* The game's own, over built ones for a game that has none. */
static void keep_rest_tangents(kn_call *call, kn_stack_record *stack)
{
    kn_view *rest = &stack->rest_tangents;
    *rest = (kn_view){.stride = 4 * sizeof(float), .count = stack->count};
    rest->buffer =
        kn_make_buffer(call, NULL, rest->count * rest->stride, "a stack's rest tangents");
    if (!call->status)
        call->status = kn_rebuild_tangents(call->kn, stack->desc.topology, stack->rest_positions,
                                           stack->rest_normals, stack->desc.uvs, *rest);
    kn_copy_tangents(call, stack, stack->desc.tangents, *rest);
}

static kn_status check_desc(kn_call *call, kn_stack_desc *desc, size_t count)
{
    kn_context *kn = call->kn;
    const size_t total = desc->positions.count;
    if (!count || total % desc->instances)
        return kn_fail(kn, KN_ERROR_USAGE, "kn_create_stack: %zu positions are not %zu instances",
                       total, desc->instances);
    KN_TRY(kn_check_instances(kn, &desc->positions, count, "kn_create_stack: positions"));
    if (desc->normals.buffer.id)
        KN_TRY(kn_check_vertex_view(kn, &desc->normals, KN_XYZ, total, "kn_create_stack: normals"));
    if (desc->topology.id) {
        const kn_topology_record *topology = kn_get_topology(call, desc->topology);
        if (!topology) return KN_ERROR_HANDLE;
        if (topology->vertex_count != count)
            return kn_fail(kn, KN_ERROR_USAGE,
                           "kn_create_stack: an instance has %zu vertices, but the topology %zu",
                           count, topology->vertex_count);
    }
    if (!desc->tangents.buffer.id) return KN_OK;
    if (!desc->normals.buffer.id || !desc->uvs.buffer.id || !desc->topology.id)
        return kn_fail(kn, KN_ERROR_USAGE,
                       "kn_create_stack: tangents need normals, uvs and a topology");
    KN_TRY(kn_check_vertex_view(kn, &desc->uvs, 2 * sizeof(float), count, "kn_create_stack: uvs"));
    return kn_check_vertex_view(kn, &desc->tangents, 4 * sizeof(float), total,
                                "kn_create_stack: tangents");
}

static void release(kn_context *kn, void *record)
{
    const kn_stack_record *stack = record;
    kn_destroy_buffer(kn, stack->rest_positions.buffer);
    kn_destroy_buffer(kn, stack->rest_normals.buffer);
    kn_destroy_buffer(kn, stack->rest_tangents.buffer);
    kn_destroy_buffer(kn, stack->neighbours);
    kn_free(kn, stack->steps);
    kn_free(kn, stack->values);
}

static const kn_record_type type = {"stack", sizeof(kn_stack_record), release};

kn_stack kn_create_stack_sized(kn_context *kn, const kn_stack_desc *given, size_t desc_size)
{
    kn_call call = kn_start_call(kn, "kn_create_stack");
    kn_stack_record *stack = kn_new_record(&call, &type);
    if (!stack) return (kn_stack){0};
    kn_stack_desc *desc = &stack->desc;
    kn_copy_struct(desc, sizeof *desc, given, desc_size);
    if (!desc->instances) desc->instances = 1;
    stack->count = desc->positions.count / desc->instances;
    stack->changed = true;
    kn_keep_status(&call, check_desc(&call, desc, stack->count));
    stack->rest_positions = keep_rest(&call, stack, desc->positions);
    if (desc->normals.buffer.id) stack->rest_normals = keep_rest(&call, stack, desc->normals);
    if (desc->tangents.buffer.id) keep_rest_tangents(&call, stack);
    return (kn_stack){kn_add_record(&call, stack)};
}

kn_status kn_destroy_stack(kn_context *kn, kn_stack stack)
{
    return kn_destroy_record(kn_start_call(kn, "kn_destroy_stack"), &type, stack.id);
}

kn_status kn_touch_stack(kn_context *kn, kn_stack handle)
{
    kn_call call = kn_start_call(kn, "kn_touch_stack");
    kn_stack_record *stack = kn_get_record(&call, &type, handle.id);
    if (stack) stack->changed = true;
    return call.status;
}

kn_status kn_deform_sized(kn_context *kn, kn_stack handle, const kn_deformer *deformers,
                          size_t count, size_t deformer_size)
{
    kn_call call = kn_start_call(kn, "kn_deform");
    kn_stack_record *stack = kn_get_record(&call, &type, handle.id);
    if (!stack) return call.status;
    call.status = kn_plan_steps(kn, stack, deformers, count, deformer_size);
    if (!call.status && stack->changed) kn_run_steps(&call, stack);
    stack->changed = call.status != KN_OK;
    return call.status;
}
