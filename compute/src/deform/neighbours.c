/* Lists each vertex's neighbours across seams, for smoothing. */
#include "stack.h"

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

void kn_find_neighbours(kn_call *call, kn_stack_record *stack)
{
    kn_context *kn = call->kn;
    const kn_topology_record *topology = kn_get_topology(call, stack->desc.topology);
    if (!topology) return;
    kn_surface surface;
    call->status = kn_read_surface(kn, topology, stack->rest_positions, &surface);
    kn_pair *spans = kn_allocate(kn, stack->count, sizeof *spans);
    uint32_t *neighbours = kn_allocate(kn, topology->index_count, 2 * sizeof *neighbours);
    kn_keep_made(call, spans && neighbours);
    if (spans && neighbours && !call->status)
        upload_neighbours(call, stack, &surface, spans, neighbours);
    kn_free(kn, neighbours);
    kn_free(kn, spans);
    kn_free_surface(kn, &surface);
}
