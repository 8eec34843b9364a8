/* Lists the triangles around each vertex, in time and memory that grow as the mesh does. The
 * vertices of a smooth group share one list, in which each has a stretch. */
#include "mesh.h"

#define NEW_CENTRE UINT32_MAX /* as in fans.cl */

/* One of each for each vertex. */
typedef struct layout {
    uint32_t *group;
    uint32_t *next; /* first its stretch's length, then where its next entry goes */
    bool *on_seam;  /* its group has others, so its stretch starts by naming it */
    kn_pair *spans;
} layout;

/* Returns how many entries there are. */
static size_t lay_out(const kn_host_mesh *mesh, const layout *at)
{
    const size_t count = mesh->vertex_count;
    for (size_t i = 0; i < mesh->index_count; i++) at->next[mesh->indices[i]]++;
    for (size_t i = 0; i < count; i++)
        if (at->group[i] != i) at->on_seam[i] = at->on_seam[at->group[i]] = true;
    for (size_t i = 0; i < count; i++) {
        at->next[i] += at->on_seam[i];
        at->spans[at->group[i]].second += at->next[i];
    }

    uint32_t total = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t length = at->spans[i].second;
        at->spans[i] = (kn_pair){total, total};
        total += length;
    }
    for (size_t i = 0; i < count; i++) {
        const uint32_t length = at->next[i];
        at->next[i] = at->spans[at->group[i]].second;
        at->spans[at->group[i]].second += length;
    }
    for (size_t i = 0; i < count; i++) at->spans[i] = at->spans[at->group[i]];
    return total;
}

static void fill(const kn_host_mesh *mesh, const layout *at, kn_pair *entries)
{
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        if (at->on_seam[i]) entries[at->next[i]++] = (kn_pair){NEW_CENTRE, i};
    for (size_t i = 0; i < mesh->index_count; i += 3) {
        const uint32_t a = mesh->indices[i], b = mesh->indices[i + 1], c = mesh->indices[i + 2];
        entries[at->next[a]++] = (kn_pair){b, c};
        entries[at->next[b]++] = (kn_pair){c, a};
        entries[at->next[c]++] = (kn_pair){a, b};
    }
}

static void build(kn_call *call, const kn_host_mesh *mesh, const layout *at,
                  kn_topology_record *topology)
{
    if (!kn_keep_status(call, kn_find_smooth_groups(call->kn, mesh, at->group))) return;
    const size_t entry_count = lay_out(mesh, at);
    kn_pair *entries = kn_allocate(call->kn, entry_count, sizeof *entries);
    kn_keep_made(call, entries != NULL);
    if (!entries) return;
    fill(mesh, at, entries);
    topology->fans =
        kn_make_buffer(call, entries, entry_count * sizeof *entries, "a topology's fans");
    topology->spans =
        kn_make_buffer(call, at->spans, mesh->vertex_count * sizeof *at->spans, "a topology");
    kn_free(call->kn, entries);
}

void kn_make_fans(kn_call *call, const kn_host_mesh *mesh, kn_topology_record *topology)
{
    kn_context *kn = call->kn;
    const size_t count = mesh->vertex_count;
    const layout at = {.group = kn_allocate(kn, count, sizeof *at.group),
                       .next = kn_allocate(kn, count, sizeof *at.next),
                       .on_seam = kn_allocate(kn, count, sizeof *at.on_seam),
                       .spans = kn_allocate(kn, count, sizeof *at.spans)};
    const bool allocated = at.group && at.next && at.on_seam && at.spans;
    kn_keep_made(call, allocated);
    if (allocated) build(call, mesh, &at, topology);
    kn_free(kn, at.group);
    kn_free(kn, at.next);
    kn_free(kn, at.on_seam);
    kn_free(kn, at.spans);
}
