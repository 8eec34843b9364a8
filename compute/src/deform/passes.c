/* Runs a stack's steps in as few launches as it can. The first reads the rest pose, and later ones
 * work in place in the game's buffer; only smoothing and a user's kernel need a second copy. */
#include "stack.h"

#include "kit/lanes.h"
#include "kit/upload.h"
#include "launches.h"

#include <string.h>

enum { SOURCE_COUNT = 6, STEP_FLOATS = sizeof(kn_step_args) / sizeof(float) };

/* pass_args in kernels/knead/deform/step.cl */
typedef struct kn_pass_args {
    kn_view_words from, to, from_normals, to_normals, from_tangents, to_tangents, uvs;
    uint32_t count, total, from_step, values, steps, step_count, carries, unused;
} kn_pass_args;

static kn_pass_args with_mesh(kn_pass_args args, const kn_stack_record *stack, kn_view from,
                              kn_view to)
{
    args.from = kn_view_in_words(from);
    args.to = kn_view_in_words(to);
    args.count = (uint32_t)stack->count;
    args.total = (uint32_t)to.count;
    args.from_step = from.count > stack->count ? args.count : 0;
    return args;
}

/* Gives the chosen kernel its mesh, and launches it over `items`. */
static void launch(kn_call *call, const kn_stack_record *stack, kn_pass_args args, kn_view from,
                   kn_view to, size_t items)
{
    args = with_mesh(args, stack, from, to);
    kn_pass_bytes(call, "args", &args, sizeof args);
    kn_pass_buffer(call, "from", from.buffer);
    kn_pass_buffer(call, "to", to.buffer);
    kn_launch_items(call, items);
}

static void launch_plain(kn_call *call, const kn_stack_record *stack, kn_view from, kn_view to)
{
    launch(call, stack, (kn_pass_args){0}, from, to, kn_whole_groups(to.count));
}

void kn_copy_vertices(kn_call *call, const kn_stack_record *stack, kn_view from, kn_view to)
{
    kn_choose_kernel(call, "deform/passes", "copy");
    launch_plain(call, stack, from, to);
}

void kn_copy_tangents(kn_call *call, const kn_stack_record *stack, kn_view from, kn_view to)
{
    kn_choose_kernel(call, "deform/passes", "copy_tangents");
    launch_plain(call, stack, from, to);
}

typedef struct progress {
    kn_call *call;
    kn_stack_record *stack;
    kn_view positions, normals, tangents; /* where the steps so far have left the mesh */
    bool needs_normals;
    kn_view upload;    /* the values, then the steps */
    size_t first_step; /* where those start in it */
} progress;

/* ---- Steps that take launches of their own -------------------------------------------------- */

static bool runs_alone(const kn_step *step)
{
    return step->args.kind == KN_DEFORM_SMOOTH || step->args.kind == KN_DEFORM_KERNEL;
}

static kn_view borrow_scratch(const progress *run)
{
    const size_t count = run->stack->desc.positions.count;
    return (kn_view){kn_scratch(run->call, "spare positions", count * KN_XYZ), 0, KN_XYZ, count};
}

static void choose_for_step(kn_call *call, const char *kernel, const kn_step *step)
{
    kn_choose_kernel(call, "deform/passes", kernel);
    kn_pass_bytes(call, "it", &step->args, sizeof step->args);
    kn_pass_buffer(call, "weights", step->buffers[KN_WEIGHTS_VIEW]);
}

/* It ends in the game's buffer, by way of the scratch as often as that takes. */
static void run_smooth(const progress *run, const kn_step *step)
{
    kn_call *call = run->call;
    kn_stack_record *stack = run->stack;
    const kn_view out = stack->desc.positions, scratch = borrow_scratch(run);
    if (!stack->neighbours.id)
        stack->neighbours = kn_find_neighbours(call, stack->desc.topology, stack->rest_positions);
    choose_for_step(call, "smooth", step);
    kn_pass_buffer(call, "topology", stack->neighbours);
    kn_view from = run->positions;
    for (uint32_t i = 0; i < step->args.repeats; i++) {
        const kn_view to = from.buffer.id == out.buffer.id ? scratch : out;
        launch_plain(call, stack, from, to);
        from = to;
    }
    if (from.buffer.id != out.buffer.id) kn_copy_vertices(call, stack, scratch, out);
}

static void run_user_kernel(const progress *run, const kn_step *step)
{
    kn_call *call = run->call;
    const kn_view scratch = borrow_scratch(run);
    kn_copy_vertices(call, run->stack, run->positions, scratch);
    call->kernel = step->user;
    kn_pass_buffer(call, "position", scratch.buffer);
    kn_launch_items(call, scratch.count);
    choose_for_step(call, "blend", step);
    kn_pass_buffer(call, "result", scratch.buffer);
    launch_plain(call, run->stack, run->positions, run->stack->desc.positions);
}

/* ---- Steps that share a launch -------------------------------------------------------------- */

/* A kernel has a fixed number of arguments, so the steps' buffers must fit in these. */
typedef struct fusion {
    size_t start, end; /* among the steps */
    kn_buffer sources[SOURCE_COUNT];
} fusion;

/* The slot that has the buffer, else the first free one, else SOURCE_COUNT. */
static uint32_t find_slot(const fusion *steps, kn_buffer buffer)
{
    uint32_t slot = 0;
    while (slot < SOURCE_COUNT && steps->sources[slot].id && steps->sources[slot].id != buffer.id)
        slot++;
    return slot;
}

/* As many steps from `start` as can share a launch. */
static fusion fuse(const kn_stack_record *stack, size_t start)
{
    fusion steps = {start, .end = start};
    for (; steps.end < stack->step_count && !runs_alone(&stack->steps[steps.end]); steps.end++)
        for (size_t view = 0; view < KN_STEP_VIEWS; view++) {
            const kn_buffer buffer = stack->steps[steps.end].buffers[view];
            if (!buffer.id) continue;
            const uint32_t slot = find_slot(&steps, buffer);
            if (slot == SOURCE_COUNT) return steps;
            steps.sources[slot] = buffer;
        }
    return steps;
}

/* The steps go after the values, so that both are one upload. */
static void upload_steps(progress *run)
{
    kn_stack_record *stack = run->stack;
    run->first_step = (stack->value_count + 3) / 4 * 4;
    const size_t floats = run->first_step + stack->step_count * STEP_FLOATS;
    if (!kn_keep_status(run->call, kn_reserve_array(run->call->kn, &stack->values,
                                                    &stack->value_capacity, floats, sizeof(float))))
        return;
    fusion steps = {0};
    for (size_t i = 0; i < stack->step_count; i++) {
        if (i >= steps.end) steps = fuse(stack, i);
        kn_step_args args = stack->steps[i].args;
        for (size_t view = 0; view < KN_STEP_VIEWS; view++)
            args.slots[view] = find_slot(&steps, stack->steps[i].buffers[view]);
        memcpy(stack->values + run->first_step + i * STEP_FLOATS, &args, sizeof args);
    }
    run->upload = kn_upload(run->call, stack->values, floats * sizeof(float));
}

static void pass_sources(kn_call *call, const fusion *steps, kn_buffer spare)
{
    static const char *const names[SOURCE_COUNT] = {"source0", "source1", "source2",
                                                    "source3", "source4", "source5"};
    for (size_t i = 0; i < SOURCE_COUNT; i++)
        kn_pass_buffer(call, names[i], steps->sources[i].id ? steps->sources[i] : spare);
}

static void launch_fused(const progress *run, kn_pass_args args, size_t items)
{
    const kn_stack_desc *out = &run->stack->desc;
    kn_pass_buffer(run->call, "upload", run->upload.buffer);
    kn_pass_buffer(run->call, "to_normals", out->normals.buffer);
    kn_pass_buffer(run->call, "to_tangents", out->tangents.buffer);
    launch(run->call, run->stack, args, run->positions, out->positions, items);
}

/* One group takes each instance, and goes on to its normals. */
static void run_in_groups(const progress *run, const fusion *steps, kn_pass_args args)
{
    kn_call *call = run->call;
    const kn_stack_desc *out = &run->stack->desc;
    const kn_topology_record *topology = kn_get_topology(call, out->topology);
    if (!topology) return;
    const uint32_t group = kn_group_for(call, run->stack->count);
    const kn_buffer uvs = out->tangents.buffer.id ? out->uvs.buffer : run->upload.buffer;
    kn_choose_variant(call, "deform/fused", "deform_and_rebuild", "GROUP=%u%s", group,
                      steps->sources[0].id ? "" : " NO_SOURCES");
    if (steps->sources[0].id) {
        pass_sources(call, steps, run->upload.buffer);
        kn_pass_buffer(call, "spans", topology->spans);
        kn_pass_buffer(call, "fans", topology->fans);
        kn_pass_buffer(call, "uvs", uvs);
        launch_fused(run, args, out->instances * group);
        return;
    }
    const kn_buffer own[] = {run->positions.buffer,
                             out->positions.buffer,
                             out->normals.buffer,
                             out->tangents.buffer,
                             topology->spans,
                             topology->fans,
                             uvs};
    args = with_mesh(args, run->stack, run->positions, out->positions);
    kn_pass_buffer(call, "upload", run->upload.buffer);
    kn_launch_lane(call, &(kn_lane){&args, sizeof args, own, sizeof own / sizeof *own},
                   out->instances * group);
}

static void run_by_vertex(const progress *run, const fusion *steps, kn_pass_args args)
{
    kn_call *call = run->call;
    const kn_stack_record *stack = run->stack;
    const kn_step *only = steps->end == steps->start + 1 ? &stack->steps[steps->start] : NULL;
    if (only && only->args.kind == KN_DEFORM_SKIN && !only->buffers[KN_WEIGHTS_VIEW].id) {
        kn_choose_kernel(call, "deform/fused", "skin");
        kn_pass_bytes(call, "it", &only->args, sizeof only->args);
        kn_pass_buffer(call, "joints", only->buffers[KN_FIRST_VIEW]);
        kn_pass_buffer(call, "weights", only->buffers[KN_SECOND_VIEW]);
    } else {
        kn_choose_kernel(call, "deform/fused", "deform");
        pass_sources(call, steps, run->upload.buffer);
    }
    kn_pass_buffer(call, "from_normals", run->normals.buffer);
    kn_pass_buffer(call, "from_tangents", run->tangents.buffer);
    launch_fused(run, args, kn_whole_groups(stack->desc.positions.count));
}

static void run_fused(progress *run, const fusion *steps)
{
    const kn_stack_record *stack = run->stack;
    const kn_stack_desc *out = &stack->desc;
    const size_t values = run->upload.offset / sizeof(float);
    const kn_pass_args args = {
        .from_normals = kn_view_in_words(run->normals),
        .to_normals = kn_view_in_words(out->normals),
        .from_tangents = kn_view_in_words(run->tangents),
        .to_tangents = kn_view_in_words(out->tangents),
        .uvs = kn_view_in_words(out->uvs),
        .values = (uint32_t)values,
        .steps = (uint32_t)(values + run->first_step + steps->start * STEP_FLOATS),
        .step_count = (uint32_t)(steps->end - steps->start),
        .carries = run->stack->carries_normals && out->normals.buffer.id};
    /* A group to an instance leaves work items idle, which matters once the device is full. */
    if (run->needs_normals && steps->end == stack->step_count && stack->count <= KN_MOST_IN_GROUP &&
        out->instances <= run->call->form.compute_units) {
        run_in_groups(run, steps, args);
        run->needs_normals = false;
    } else {
        run_by_vertex(run, steps, args);
    }
    run->normals = out->normals;
    run->tangents = out->tangents;
}

void kn_run_steps(kn_call *call, kn_stack_record *stack)
{
    const kn_stack_desc *out = &stack->desc;
    progress run = {call,
                    stack,
                    stack->rest_positions,
                    stack->rest_normals,
                    stack->rest_tangents,
                    .needs_normals = out->normals.buffer.id && !stack->carries_normals};
    upload_steps(&run);
    if (!stack->step_count) run_fused(&run, &(fusion){0});
    for (size_t i = 0; i < stack->step_count; run.positions = out->positions) {
        const kn_step *step = &stack->steps[i];
        if (runs_alone(step)) {
            (step->args.kind == KN_DEFORM_SMOOTH ? run_smooth : run_user_kernel)(&run, step);
            i++;
        } else {
            const fusion steps = fuse(stack, i);
            run_fused(&run, &steps);
            i = steps.end;
        }
    }
    if (call->status || !run.needs_normals) return;
    call->status = kn_rebuild_normals(call->kn, out->topology, out->positions, out->normals);
    if (!call->status && out->tangents.buffer.id)
        call->status = kn_rebuild_tangents(call->kn, out->topology, out->positions, out->normals,
                                           out->uvs, out->tangents);
}
