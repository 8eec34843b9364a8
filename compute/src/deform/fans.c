/* Lists the triangles around each vertex, in time and memory that grow as the mesh does. The
 * vertices of a smooth group share one list, in which each has a stretch. */
#include "mesh.h"

#define NEW_CENTRE UINT32_MAX /* as in normals.cl */

typedef struct pair {
    uint32_t first, second;
} pair;

/* One of each for each vertex. */
typedef struct layout {
    uint32_t *group;
    uint32_t *next; /* first its stretch's length, then where its next entry goes */
    bool *on_seam;  /* its group has others, so its stretch starts by naming it */
    pair *spans;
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
        at->spans[i] = (pair){total, total};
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

static void fill(const kn_host_mesh *mesh, const layout *at, pair *entries)
{
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        if (at->on_seam[i]) entries[at->next[i]++] = (pair){NEW_CENTRE, i};
    for (size_t i = 0; i < mesh->index_count; i += 3) {
        const uint32_t a = mesh->indices[i], b = mesh->indices[i + 1], c = mesh->indices[i + 2];
        entries[at->next[a]++] = (pair){b, c};
        entries[at->next[b]++] = (pair){c, a};
        entries[at->next[c]++] = (pair){a, b};
    }
}

static kn_buffer upload(kn_context *kn, const pair *pairs, size_t count, const char *label)
{
    return kn_create_buffer(kn, &(kn_buffer_desc){.size = count * sizeof *pairs,
                                                  .data = pairs,
                                                  .access = KN_READ_ONLY,
                                                  .label = label});
}

static kn_status build(kn_context *kn, const kn_host_mesh *mesh, const layout *at, kn_fans *fans)
{
    const kn_status status = kn_find_smooth_groups(kn, mesh, at->group);
    if (status != KN_OK) return status;
    const size_t entry_count = lay_out(mesh, at);
    pair *entries = kn_allocate(kn, entry_count, sizeof *entries);
    if (!entries) return KN_ERROR_MEMORY;
    fill(mesh, at, entries);
    fans->entries = upload(kn, entries, entry_count, "a topology's fans");
    kn_free(kn, entries);
    if (fans->entries.id) fans->spans = upload(kn, at->spans, mesh->vertex_count, "a topology");
    return fans->spans.id ? KN_OK : kn_last_status(kn);
}

kn_status kn_make_fans(kn_context *kn, const kn_host_mesh *mesh, kn_fans *fans)
{
    const size_t count = mesh->vertex_count;
    const layout at = {.group = kn_allocate(kn, count, sizeof *at.group),
                       .next = kn_allocate(kn, count, sizeof *at.next),
                       .on_seam = kn_allocate(kn, count, sizeof *at.on_seam),
                       .spans = kn_allocate(kn, count, sizeof *at.spans)};
    const kn_status status = at.group && at.next && at.on_seam && at.spans
                                 ? build(kn, mesh, &at, fans)
                                 : KN_ERROR_MEMORY;
    kn_free(kn, at.group);
    kn_free(kn, at.next);
    kn_free(kn, at.on_seam);
    kn_free(kn, at.spans);
    return status;
}
