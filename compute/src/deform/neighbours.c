/* Lists each vertex's neighbours across seams, as <knead/topology.cl> reads them. */
#include "mesh.h"

enum { HEADER_WORDS = 2, VERTEX_WORDS = 3 };

/* Returns how many words it has used. */
static size_t list_neighbours(const kn_surface *surface, uint32_t *words)
{
    const size_t count = surface->mesh.vertex_count;
    size_t used = VERTEX_WORDS * count;
    for (uint32_t point = 0; point < surface->point_count; point++) {
        uint32_t *own = words + VERTEX_WORDS * (size_t)surface->vertex_of[point];
        own[0] = surface->vertex_of[point];
        own[1] = (uint32_t)kn_list_neighbours(surface, point, words + used);
        own[2] = (uint32_t)used;
        for (uint32_t i = 0; i < own[1]; i++, used++) words[used] = surface->vertex_of[words[used]];
    }
    for (size_t i = 0; i < count; i++)
        memmove(words + VERTEX_WORDS * i,
                words + VERTEX_WORDS * (size_t)surface->vertex_of[surface->point_of[i]],
                VERTEX_WORDS * sizeof *words);
    return used;
}

kn_buffer kn_find_neighbours(kn_call *call, kn_topology handle, kn_view positions)
{
    kn_context *kn = call->kn;
    const kn_topology_record *topology = kn_get_topology(call, handle);
    if (!topology) return (kn_buffer){0};
    kn_expect(call, positions.count == topology->vertex_count,
              "the count of positions is not the topology's");
    if (call->status) return (kn_buffer){0};
    kn_surface surface;
    kn_buffer buffer = {0};
    call->status = kn_read_surface(kn, topology, positions, &surface);
    uint32_t *words = kn_allocate(
        kn, HEADER_WORDS + VERTEX_WORDS * topology->vertex_count + 2 * topology->index_count,
        sizeof *words);
    if (kn_keep_made(call, words) && words) {
        words[0] = (uint32_t)topology->vertex_count;
        words[1] = (uint32_t)(topology->index_count / 3);
        const size_t used = HEADER_WORDS + list_neighbours(&surface, words + HEADER_WORDS);
        buffer = kn_make_buffer(call, words, used * sizeof *words, "a topology's neighbours");
    }
    kn_free(kn, words);
    kn_free_surface(kn, &surface);
    return buffer;
}

kn_buffer kn_create_topology_buffer(kn_context *kn, kn_topology topology, kn_view positions)
{
    kn_call call = kn_start_call(kn, "kn_create_topology_buffer");
    return kn_find_neighbours(&call, topology, positions);
}
