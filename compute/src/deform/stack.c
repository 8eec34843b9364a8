/* Makes stacks, and runs their steps. The first step reads the rest pose, and later ones work in
 * place in the game's buffer; only smoothing and a user's kernel need a second copy. */
#include "stack.h"

static kn_view packed_view(kn_buffer buffer, size_t count)
{
    return (kn_view){.buffer = buffer, .stride = KN_XYZ, .count = count};
}

static void choose_step(kn_call *call, const char *file, const char *kernel,
                        const kn_stack_record *stack, const kn_step *step, kn_view from, kn_view to)
{
    kn_step_args args = step->args;
    args.from = kn_view_in_words(from);
    args.to = kn_view_in_words(to);
    args.count = (uint32_t)stack->count;
    args.from_step = from.count > stack->count ? args.count : 0;

    kn_choose_kernel(call, file, kernel);
    kn_pass_bytes(call, "args", &args, sizeof args);
    kn_pass_buffer(call, "from", from.buffer);
    kn_pass_buffer(call, "to", to.buffer);
    kn_pass_buffer(call, "weights", step->weights);
}

static void copy(kn_call *call, const char *kernel, const kn_stack_record *stack, kn_view from,
                 kn_view to)
{
    choose_step(call, "deform/poses", kernel, stack, &(kn_step){0}, from, to);
    kn_launch_items(call, to.count);
}

static kn_view keep_rest(kn_call *call, const kn_stack_record *stack, kn_view from)
{
    const kn_view rest = packed_view(
        kn_make_buffer(call, NULL, stack->count * KN_XYZ, "a stack's rest pose"), stack->count);
    copy(call, "copy", stack, from, rest);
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
    copy(call, "copy_tangents", stack, stack->desc.tangents, *rest);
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
    kn_destroy_buffer(kn, stack->spans);
    kn_destroy_buffer(kn, stack->neighbours);
    kn_destroy_buffer(kn, stack->value_buffer);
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
    stack->steps_changed = true;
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
    if (stack) stack->steps_changed = true;
    return call.status;
}

static void upload_neighbours(kn_call *call, kn_stack_record *stack, const kn_surface *surface,
                              kn_pair *spans, uint32_t *neighbours)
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

    kn_destroy_buffer(call->kn, stack->neighbours);
    stack->neighbours =
        kn_make_buffer(call, neighbours, total * sizeof *neighbours, "a stack's neighbours");
    stack->spans = kn_make_buffer(call, spans, stack->count * sizeof *spans, "a stack's spans");
}

static void find_neighbours(kn_call *call, kn_stack_record *stack)
{
    kn_context *kn = call->kn;
    const kn_topology_record *topology = kn_get_topology(call, stack->desc.topology);
    if (!topology) return;
    kn_surface surface;
    call->status = kn_read_surface(kn, topology, stack->rest_positions, &surface);
    kn_pair *spans = kn_allocate(kn, stack->count, sizeof *spans);
    uint32_t *neighbours = kn_allocate(kn, topology->index_count, 2 * sizeof *neighbours);
    if (kn_keep_made(call, spans && neighbours))
        upload_neighbours(call, stack, &surface, spans, neighbours);
    kn_free(kn, neighbours);
    kn_free(kn, spans);
    kn_free_surface(kn, &surface);
}

/* Where the steps so far have left the mesh. */
typedef struct progress {
    kn_call *call;
    kn_stack_record *stack;
    kn_view positions, normals, tangents;
} progress;

static kn_view borrow_scratch(const progress *run)
{
    const size_t count = run->stack->desc.positions.count;
    return packed_view(kn_scratch(run->call, "spare positions", count * KN_XYZ), count);
}

/* It ends in the game's buffer, by way of the scratch as often as that takes. */
static void run_smooth(progress *run, const kn_step *step)
{
    kn_call *call = run->call;
    kn_stack_record *stack = run->stack;
    const kn_view out = stack->desc.positions, scratch = borrow_scratch(run);
    if (!stack->spans.id) find_neighbours(call, stack);
    for (uint32_t i = 0; i < step->repeats; i++) {
        const kn_view to = run->positions.buffer.id == out.buffer.id ? scratch : out;
        choose_step(call, "deform/shapes", "smooth", stack, step, run->positions, to);
        kn_pass_buffer(call, "spans", stack->spans);
        kn_pass_buffer(call, "neighbours", stack->neighbours);
        kn_launch_items(call, to.count);
        run->positions = to;
    }
    if (run->positions.buffer.id != out.buffer.id) copy(call, "copy", stack, scratch, out);
}

static void run_user_kernel(const progress *run, kn_step *step)
{
    kn_call *call = run->call;
    const kn_view scratch = borrow_scratch(run);
    copy(call, "copy", run->stack, run->positions, scratch);
    call->kernel = step->user;
    kn_pass_buffer(call, "position", scratch.buffer);
    kn_launch_items(call, scratch.count);
    step->args.first = kn_view_in_words(scratch);
    choose_step(call, "deform/poses", "blend", run->stack, step, run->positions,
                run->stack->desc.positions);
    kn_pass_buffer(call, "first", scratch.buffer);
    kn_launch_items(call, scratch.count);
}

static void run_pose(progress *run, const char *kernel, kn_step *step)
{
    kn_call *call = run->call;
    const kn_stack_record *stack = run->stack;
    const kn_view none = {0}, out = stack->desc.positions;
    const kn_view normals = stack->carries_normals ? stack->desc.normals : none;
    const kn_view tangents = stack->carries_normals ? stack->desc.tangents : none;
    step->args.from_normals = kn_view_in_words(run->normals);
    step->args.to_normals = kn_view_in_words(normals);
    step->args.from_tangents = kn_view_in_words(run->tangents);
    step->args.to_tangents = kn_view_in_words(tangents);
    choose_step(call, "deform/poses", kernel, stack, step, run->positions, out);
    kn_pass_buffer(call, "from_normals", run->normals.buffer);
    kn_pass_buffer(call, "to_normals", normals.buffer);
    kn_pass_buffer(call, "from_tangents", run->tangents.buffer);
    kn_pass_buffer(call, "to_tangents", tangents.buffer);
    kn_pass_buffer(call, "values", stack->value_buffer);
    if (step->first.id) {
        kn_pass_buffer(call, "first", step->first);
        kn_pass_buffer(call, "second", step->second);
    }
    run->normals = normals;
    run->tangents = tangents;
    kn_launch_items(call, out.count);
}

static void run_shape(const progress *run, const char *kernel, const kn_step *step)
{
    const kn_view out = run->stack->desc.positions;
    choose_step(run->call, "deform/shapes", kernel, run->stack, step, run->positions, out);
    if (step->kind == KN_DEFORM_LATTICE)
        kn_pass_buffer(run->call, "values", run->stack->value_buffer);
    kn_launch_items(run->call, out.count);
}

static void run_step(progress *run, kn_step step)
{
    switch (step.kind) {
    case KN_DEFORM_SMOOTH: run_smooth(run, &step); break;
    case KN_DEFORM_KERNEL: run_user_kernel(run, &step); break;
    case KN_DEFORM_MORPH: run_pose(run, "morph", &step); break;
    case KN_DEFORM_SKIN: run_pose(run, "skin", &step); break;
    case KN_DEFORM_DUAL_SKIN: run_pose(run, "dual_skin", &step); break;
    case KN_DEFORM_TWIST: run_shape(run, "twist", &step); break;
    case KN_DEFORM_BEND: run_shape(run, "bend", &step); break;
    case KN_DEFORM_TAPER: run_shape(run, "taper", &step); break;
    case KN_DEFORM_WAVE: run_shape(run, "wave", &step); break;
    case KN_DEFORM_NOISE: run_shape(run, "roughen", &step); break;
    case KN_DEFORM_LATTICE: run_shape(run, "lattice", &step); break;
    default: run_pose(run, "transform", &step);
    }
}

/* In pieces that kn_write takes without waiting. */
static void upload_values(kn_call *call, kn_stack_record *stack)
{
    const size_t size = stack->value_count * sizeof(float), piece = (size_t)1 << 20;
    if (size > stack->value_buffer_size) {
        kn_destroy_buffer(call->kn, stack->value_buffer);
        stack->value_buffer = kn_make_buffer(call, NULL, size, "a stack's values");
        stack->value_buffer_size = call->status ? 0 : size;
    }
    for (size_t done = 0; done < size && !call->status; done += piece)
        call->status =
            kn_write(call->kn, stack->value_buffer, done, size - done < piece ? size - done : piece,
                     (const char *)stack->values + done);
}

static kn_status run_steps(kn_call *call, kn_stack_record *stack)
{
    const kn_stack_desc *out = &stack->desc;
    progress run = {call, stack, stack->rest_positions, stack->rest_normals, stack->rest_tangents};
    if (stack->values_changed) upload_values(call, stack);
    for (size_t i = 0; i < stack->step_count; i++) {
        run_step(&run, stack->steps[i]);
        run.positions = out->positions;
    }
    if (!stack->step_count) {
        copy(call, "copy", stack, run.positions, out->positions);
        if (out->normals.buffer.id) copy(call, "copy", stack, run.normals, out->normals);
        if (out->tangents.buffer.id)
            copy(call, "copy_tangents", stack, run.tangents, out->tangents);
    }
    if (call->status || !out->normals.buffer.id || stack->carries_normals) return call->status;
    KN_TRY(kn_rebuild_normals(call->kn, out->topology, out->positions, out->normals));
    if (!out->tangents.buffer.id) return KN_OK;
    return kn_rebuild_tangents(call->kn, out->topology, out->positions, out->normals, out->uvs,
                               out->tangents);
}

kn_status kn_deform_sized(kn_context *kn, kn_stack handle, const kn_deformer *deformers,
                          size_t count, size_t deformer_size)
{
    kn_call call = kn_start_call(kn, "kn_deform");
    kn_stack_record *stack = kn_get_record(&call, &type, handle.id);
    if (!stack) return call.status;
    kn_status status = kn_plan_steps(kn, stack, deformers, count, deformer_size);
    if (status == KN_OK && (stack->steps_changed || stack->values_changed))
        status = run_steps(&call, stack);
    stack->steps_changed = stack->values_changed = status != KN_OK;
    return status;
}
