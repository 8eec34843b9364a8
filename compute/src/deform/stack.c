/* Makes stacks, and runs their steps. The first step reads the rest pose, and later ones work in
 * place in the game's buffer; only smoothing and a user's kernel need a second copy. */
#include "stack.h"

static kn_view packed_view(kn_buffer buffer, size_t count)
{
    return (kn_view){.buffer = buffer, .stride = KN_XYZ, .count = count};
}

static kn_call call_step(kn_context *kn, const kn_stack_record *stack, const kn_step *step,
                         kn_view from, kn_view to)
{
    kn_step_args args = step->args;
    args.from = kn_view_in_words(from);
    args.to = kn_view_in_words(to);
    args.count = (uint32_t)stack->count;
    args.from_step = from.count > stack->count ? args.count : 0;

    kn_call call = kn_call_deform_kernel(kn, (kn_deform_kernel)step->kernel);
    kn_call_with_bytes(&call, "args", &args, sizeof args);
    kn_call_with_buffer(&call, "from", from.buffer);
    kn_call_with_buffer(&call, "to", to.buffer);
    /* A kernel needs some buffer even where its view is left out. */
    kn_call_with_buffer(&call, "weights", step->weights.id ? step->weights : from.buffer);
    return call;
}

static kn_status copy(kn_context *kn, const kn_stack_record *stack, kn_view from, kn_view to)
{
    kn_call call = call_step(kn, stack, &(kn_step){.kernel = KN_RUN_COPY}, from, to);
    return kn_call_over(&call, to.count);
}

static kn_status keep_rest(kn_context *kn, const kn_stack_record *stack, kn_view from,
                           kn_view *rest)
{
    KN_CHECK(kn_make_deform_buffer(kn, &rest->buffer, NULL, stack->count * KN_XYZ,
                                   "a stack's rest pose"));
    *rest = packed_view(rest->buffer, stack->count);
    return copy(kn, stack, from, *rest);
}

static kn_status copy_tangents(kn_context *kn, const kn_stack_record *stack, kn_view from,
                               kn_view to)
{
    kn_call call = call_step(kn, stack, &(kn_step){.kernel = KN_RUN_COPY_TANGENTS}, from, to);
    return kn_call_over(&call, to.count);
}

/* The game's own, over built ones for a game that has none. */
static kn_status keep_rest_tangents(kn_context *kn, kn_stack_record *stack)
{
    kn_view *rest = &stack->rest_tangents;
    *rest = (kn_view){.stride = 4 * sizeof(float), .count = stack->count};
    KN_CHECK(kn_make_deform_buffer(kn, &rest->buffer, NULL, rest->count * rest->stride,
                                   "a stack's rest tangents"));
    KN_CHECK(kn_rebuild_tangents(kn, stack->desc.topology, stack->rest_positions,
                                 stack->rest_normals, stack->desc.uvs, *rest));
    return copy_tangents(kn, stack, stack->desc.tangents, *rest);
}

static kn_status check_desc(kn_context *kn, kn_stack_desc *desc, size_t count)
{
    const size_t total = desc->positions.count;
    if (!count || total % desc->instances)
        return kn_fail(kn, KN_ERROR_USAGE, "kn_create_stack: %zu positions are not %zu instances",
                       total, desc->instances);
    KN_CHECK(kn_check_instances(kn, &desc->positions, count, "kn_create_stack: positions"));
    if (desc->normals.buffer.id)
        KN_CHECK(
            kn_check_vertex_view(kn, &desc->normals, KN_XYZ, total, "kn_create_stack: normals"));
    if (desc->topology.id) {
        const kn_topology_record *topology = kn_find_topology(kn, desc->topology);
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
    KN_CHECK(
        kn_check_vertex_view(kn, &desc->uvs, 2 * sizeof(float), count, "kn_create_stack: uvs"));
    return kn_check_vertex_view(kn, &desc->tangents, 4 * sizeof(float), total,
                                "kn_create_stack: tangents");
}

static kn_status build(kn_context *kn, void *record, const void *given, kn_buffer *handle)
{
    kn_stack_record *stack = record;
    kn_stack_desc *desc = &stack->desc;
    *desc = *(const kn_stack_desc *)given;
    if (!desc->instances) desc->instances = 1;
    stack->count = desc->positions.count / desc->instances;
    stack->steps_changed = true;
    KN_CHECK(check_desc(kn, desc, stack->count));
    KN_CHECK(keep_rest(kn, stack, desc->positions, &stack->rest_positions));
    *handle = stack->rest_positions.buffer;
    if (desc->normals.buffer.id)
        KN_CHECK(keep_rest(kn, stack, desc->normals, &stack->rest_normals));
    return desc->tangents.buffer.id ? keep_rest_tangents(kn, stack) : KN_OK;
}

static void release(kn_context *kn, void *record)
{
    const kn_stack_record *stack = record;
    kn_destroy_buffer(kn, stack->rest_positions.buffer);
    kn_destroy_buffer(kn, stack->rest_normals.buffer);
    kn_destroy_buffer(kn, stack->rest_tangents.buffer);
    kn_destroy_buffer(kn, stack->spans);
    kn_destroy_buffer(kn, stack->neighbours);
    kn_destroy_buffer(kn, stack->value_buffer);
    kn_free(kn, stack->steps);
    kn_free(kn, stack->values);
}

static const kn_record_type type = {"stack", sizeof(kn_stack_record), release, build};

kn_stack kn_create_stack_sized(kn_context *kn, const kn_stack_desc *given, size_t desc_size)
{
    kn_stack_desc desc;
    kn_take_deform_struct(&desc, sizeof desc, given, desc_size);
    return (kn_stack){kn_create_record(kn, &type, &desc)};
}

kn_status kn_destroy_stack(kn_context *kn, kn_stack stack)
{
    return kn_destroy_record(kn, &type, stack.id);
}

kn_status kn_touch_stack(kn_context *kn, kn_stack handle)
{
    if (!kn) return KN_ERROR_USAGE;
    kn_stack_record *stack = kn_find_record(kn, &type, handle.id);
    if (!stack) return KN_ERROR_HANDLE;
    stack->steps_changed = true;
    return KN_OK;
}

static kn_status upload_neighbours(kn_context *kn, kn_stack_record *stack,
                                   const kn_surface *surface, kn_pair *spans, uint32_t *neighbours)
{
    uint32_t total = 0;
    for (uint32_t point = 0; point < surface->point_count; point++) {
        const uint32_t start = total;
        total += (uint32_t)kn_list_neighbours(surface, point, neighbours + start);
        spans[surface->vertex_of[point]] = (kn_pair){start, total};
    }
    for (size_t i = 0; i < total; i++) neighbours[i] = surface->vertex_of[neighbours[i]];
    for (size_t i = 0; i < stack->count; i++)
        spans[i] = spans[surface->vertex_of[surface->point_of[i]]];

    kn_destroy_buffer(kn, stack->neighbours);
    KN_CHECK(kn_make_deform_buffer(kn, &stack->neighbours, neighbours, total * sizeof *neighbours,
                                   "a stack's neighbours"));
    return kn_make_deform_buffer(kn, &stack->spans, spans, stack->count * sizeof *spans,
                                 "a stack's spans");
}

static kn_status find_neighbours(kn_context *kn, kn_stack_record *stack)
{
    const kn_topology_record *topology = kn_find_topology(kn, stack->desc.topology);
    if (!topology) return KN_ERROR_HANDLE;
    kn_surface surface;
    kn_status status = kn_read_surface(kn, topology, stack->rest_positions, &surface);
    kn_pair *spans = kn_allocate(kn, stack->count, sizeof *spans);
    uint32_t *neighbours = kn_allocate(kn, topology->index_count, 2 * sizeof *neighbours);
    if (status == KN_OK)
        status = spans && neighbours ? upload_neighbours(kn, stack, &surface, spans, neighbours)
                                     : KN_ERROR_MEMORY;
    kn_free(kn, neighbours);
    kn_free(kn, spans);
    kn_free_surface(kn, &surface);
    return status;
}

/* Where the steps so far have left the mesh. */
typedef struct progress {
    kn_context *kn;
    kn_stack_record *stack;
    kn_view positions, normals, tangents;
} progress;

static kn_status borrow_scratch(const progress *run, kn_view *scratch)
{
    *scratch = packed_view((kn_buffer){0}, run->stack->desc.positions.count);
    return kn_borrow_deform_scratch(run->kn, scratch->count * KN_XYZ, &scratch->buffer);
}

/* It ends in the game's buffer, by way of the scratch as often as that takes. */
static kn_status run_smooth(progress *run, const kn_step *step)
{
    kn_stack_record *stack = run->stack;
    const kn_view out = stack->desc.positions;
    kn_view scratch;
    KN_CHECK(borrow_scratch(run, &scratch));
    if (!stack->spans.id) KN_CHECK(find_neighbours(run->kn, stack));
    for (uint32_t i = 0; i < step->repeats; i++) {
        const kn_view to = run->positions.buffer.id == out.buffer.id ? scratch : out;
        kn_call call = call_step(run->kn, stack, step, run->positions, to);
        kn_call_with_buffer(&call, "spans", stack->spans);
        kn_call_with_buffer(&call, "neighbours", stack->neighbours);
        KN_CHECK(kn_call_over(&call, to.count));
        run->positions = to;
    }
    return run->positions.buffer.id == out.buffer.id ? KN_OK : copy(run->kn, stack, scratch, out);
}

static kn_status run_user_kernel(const progress *run, kn_step *step)
{
    kn_view scratch;
    KN_CHECK(borrow_scratch(run, &scratch));
    KN_CHECK(copy(run->kn, run->stack, run->positions, scratch));
    KN_CHECK(kn_set_buffer(run->kn, step->user, "position", scratch.buffer));
    KN_CHECK(kn_run(run->kn, step->user, scratch.count));
    step->args.first = kn_view_in_words(scratch);
    kn_call call = call_step(run->kn, run->stack, step, run->positions, run->stack->desc.positions);
    kn_call_with_buffer(&call, "first", scratch.buffer);
    return kn_call_over(&call, scratch.count);
}

static kn_status run_pose(progress *run, kn_step *step)
{
    const kn_stack_record *stack = run->stack;
    const kn_view out = stack->desc.positions, normals = stack->desc.normals;
    const bool carry = stack->carries_normals && normals.buffer.id;
    const kn_view tangents = stack->desc.tangents;
    const bool carry_tangents = carry && tangents.buffer.id;
    if (carry_tangents) {
        step->args.from_tangents = kn_view_in_words(run->tangents);
        step->args.to_tangents = kn_view_in_words(tangents);
    }
    if (carry) {
        step->args.from_normals = kn_view_in_words(run->normals);
        step->args.to_normals = kn_view_in_words(normals);
    }
    kn_call call = call_step(run->kn, stack, step, run->positions, out);
    kn_call_with_buffer(&call, "from_normals", carry ? run->normals.buffer : out.buffer);
    kn_call_with_buffer(&call, "to_normals", carry ? normals.buffer : out.buffer);
    kn_call_with_buffer(&call, "from_tangents", carry_tangents ? run->tangents.buffer : out.buffer);
    kn_call_with_buffer(&call, "to_tangents", carry_tangents ? tangents.buffer : out.buffer);
    kn_call_with_buffer(&call, "values", stack->value_buffer);
    if (step->first.id) {
        kn_call_with_buffer(&call, "first", step->first);
        kn_call_with_buffer(&call, "second", step->second);
    }
    run->normals = normals;
    run->tangents = tangents;
    return kn_call_over(&call, out.count);
}

static kn_status run_step(progress *run, kn_step step)
{
    switch (step.kernel) {
    case KN_RUN_SMOOTH: return run_smooth(run, &step);
    case KN_RUN_BLEND: return run_user_kernel(run, &step);
    case KN_RUN_TRANSFORM:
    case KN_RUN_MORPH:
    case KN_RUN_SKIN:
    case KN_RUN_DUAL_SKIN: return run_pose(run, &step);
    default: break;
    }
    const kn_view out = run->stack->desc.positions;
    kn_call call = call_step(run->kn, run->stack, &step, run->positions, out);
    if (step.kernel == KN_RUN_LATTICE)
        kn_call_with_buffer(&call, "values", run->stack->value_buffer);
    return kn_call_over(&call, out.count);
}

/* In pieces that kn_write takes without waiting. */
static kn_status upload_values(kn_context *kn, kn_stack_record *stack)
{
    const size_t size = stack->value_count * sizeof(float), piece = (size_t)1 << 20;
    if (!size) return KN_OK;
    KN_CHECK(kn_reserve_deform_buffer(kn, &stack->value_buffer, size, "a stack's values"));
    for (size_t done = 0; done < size; done += piece)
        KN_CHECK(kn_write(kn, stack->value_buffer, done, size - done < piece ? size - done : piece,
                          (const char *)stack->values + done));
    return KN_OK;
}

static kn_status run_steps(kn_context *kn, kn_stack_record *stack)
{
    const kn_stack_desc *out = &stack->desc;
    progress run = {kn, stack, stack->rest_positions, stack->rest_normals, stack->rest_tangents};
    if (stack->values_changed) KN_CHECK(upload_values(kn, stack));
    for (size_t i = 0; i < stack->step_count; i++) {
        KN_CHECK(run_step(&run, stack->steps[i]));
        run.positions = out->positions;
    }
    if (!stack->step_count) {
        KN_CHECK(copy(kn, stack, run.positions, out->positions));
        if (out->normals.buffer.id) KN_CHECK(copy(kn, stack, run.normals, out->normals));
        if (out->tangents.buffer.id)
            KN_CHECK(copy_tangents(kn, stack, run.tangents, out->tangents));
    }
    if (!out->normals.buffer.id || stack->carries_normals) return KN_OK;
    KN_CHECK(kn_rebuild_normals(kn, out->topology, out->positions, out->normals));
    if (!out->tangents.buffer.id) return KN_OK;
    return kn_rebuild_tangents(kn, out->topology, out->positions, out->normals, out->uvs,
                               out->tangents);
}

kn_status kn_deform_sized(kn_context *kn, kn_stack handle, const kn_deformer *deformers,
                          size_t count, size_t deformer_size)
{
    if (!kn) return KN_ERROR_USAGE;
    kn_stack_record *stack = kn_find_record(kn, &type, handle.id);
    if (!stack) return KN_ERROR_HANDLE;
    kn_status status = kn_plan_steps(kn, stack, deformers, count, deformer_size);
    if (status == KN_OK && (stack->steps_changed || stack->values_changed))
        status = run_steps(kn, stack);
    stack->steps_changed = stack->values_changed = status != KN_OK;
    return status;
}
