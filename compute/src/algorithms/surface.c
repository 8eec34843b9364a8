/* A surface from a field. kernels/knead/algorithms/surface.cl describes the method. */
#include "common.h"
#include "cube_table.h"

#include <math.h>

enum { MOST_SAMPLES = 1 << 28, SAMPLES_A_WORD = 32, ITEMS_A_UNIT = 8192 };

typedef struct surface_job {
    kn_surface_desc desc;
    kn_view counts;
    uint32_t shape[4];
    float origin[4], spacing[4];
    size_t words;
    kn_buffer table, signs, edges, starts;
} surface_job;

static void release_table(kn_context *kn, void *state)
{
    kn_destroy_buffer(kn, *(kn_buffer *)state);
    kn_free(kn, state);
}

static kn_buffer cube_table(kn_call *call)
{
    static char key;
    if (call->status) return (kn_buffer){0};
    kn_buffer *buffer = kn_layer_state(call->kn, &key, sizeof *buffer, release_table);
    if (!kn_keep_made(call, buffer) || !buffer) return (kn_buffer){0};
    if (buffer->id) return *buffer;
    uint8_t table[KN_CUBE_CASES][KN_CUBE_ROW];
    kn_make_cube_table(table);
    return *buffer = kn_make_buffer(call, table, sizeof table, "marching cubes' table");
}

static void measure(kn_call *call, surface_job *job)
{
    const kn_surface_desc *desc = &job->desc;
    bool has_box = false;
    double samples = 1;
    for (size_t axis = 0; axis < 3; axis++) has_box |= desc->min[axis] != 0 || desc->max[axis] != 0;
    for (size_t axis = 0; axis < 3; axis++) {
        kn_expect(call, desc->samples[axis] >= 2, "a field has at least 2 samples along each axis");
        samples *= job->shape[axis] = desc->samples[axis];
        job->origin[axis] = has_box ? desc->min[axis] : -1;
        const float side = has_box ? desc->max[axis] - desc->min[axis] : 2;
        kn_expect(call, side > 0 && isfinite(side), "max must lie above min, and both be finite");
        job->spacing[axis] = side / (float)(KN_MAX(desc->samples[axis], 2) - 1);
    }
    kn_expect(call, samples <= MOST_SAMPLES, "a field has at most 2^28 samples");
    kn_expect(call, samples == (double)desc->field.count,
              "the field's count is not the product of its samples");
    job->shape[3] = (job->shape[0] + SAMPLES_A_WORD - 1) / SAMPLES_A_WORD;
    job->words = (size_t)job->shape[3] * job->shape[1] * job->shape[2];
}

static void take_views(kn_call *call, surface_job *job)
{
    kn_surface_desc *desc = &job->desc;
    kn_checked_views views = {.call = call};
    kn_take_view(&views, &desc->field, 4, "field");
    kn_take_view(&views, &desc->positions, 12, "positions");
    kn_take_optional_view(&views, &desc->normals, 12, "normals");
    kn_take_view(&views, &desc->indices, 4, "indices");
    kn_expect(call, desc->counts.buffer.id, "it needs an address for its counts");
    job->counts = kn_view_at(&views, desc->counts, sizeof(kn_surface_counts), "counts");
    kn_expect(call, !desc->normals.buffer.id || desc->normals.count == desc->positions.count,
              "positions and normals differ in count");
    static const char *const outputs[] = {"positions", "normals", "indices", "counts"};
    for (size_t i = 0; i < KN_COUNT(outputs); i++) kn_expect_alone(&views, outputs[i], NULL);
}

static void choose(kn_call *call, const surface_job *job, const char *kernel)
{
    kn_choose_kernel(call, "algorithms/surface", kernel);
    kn_pass_bytes(call, "shape", job->shape, sizeof job->shape);
}

static void choose_over_words(kn_call *call, const surface_job *job, const char *kernel)
{
    choose(call, job, kernel);
    kn_pass_buffer(call, "signs", job->signs);
    kn_pass_uint(call, "words", job->words);
    kn_pass_buffer(call, "table", job->table);
    kn_pass_buffer(call, "starts", job->starts);
}

static void count_and_list(kn_call *call, const surface_job *job)
{
    choose(call, job, "find_signs");
    kn_pass_view(call, "field", job->desc.field);
    kn_pass_buffer(call, "signs", job->signs);
    kn_launch_items(call, job->words);

    choose_over_words(call, job, "count_words");
    kn_pass_buffer(call, "edges", job->edges);
    kn_launch_items(call, job->words);
    const kn_scan_desc scan = {.input = {job->starts, .count = 2 * job->words},
                               .total = {job->starts, 2 * job->words * sizeof(uint32_t)}};
    if (!call->status) call->status = kn_scan(call->kn, &scan);

    const uint32_t room[] = {(uint32_t)job->desc.indices.count,
                             (uint32_t)job->desc.positions.count};
    choose_over_words(call, job, "list_words");
    kn_pass_bytes(call, "room", room, sizeof room);
    kn_pass_view(call, "positions", job->desc.positions);
    kn_pass_view(call, "indices", job->desc.indices);
    kn_pass_view(call, "counts", job->counts);
    kn_launch_items(call, job->words);
}

static void fill_in(kn_call *call, const surface_job *job)
{
    const size_t items = (size_t)call->form.compute_units * ITEMS_A_UNIT;
    choose(call, job, "place_vertices");
    kn_pass_view(call, "field", job->desc.field);
    kn_pass_bytes(call, "origin", job->origin, sizeof job->origin);
    kn_pass_bytes(call, "spacing", job->spacing, sizeof job->spacing);
    kn_pass_view(call, "counts", job->counts);
    kn_pass_uint(call, "items", items);
    kn_pass_view(call, "positions", job->desc.positions);
    kn_pass_view(call, "normals", job->desc.normals);
    kn_launch_items(call, KN_MIN(items, job->desc.positions.count));

    choose(call, job, "join_triangles");
    kn_pass_buffer(call, "edges", job->edges);
    kn_pass_buffer(call, "starts", job->starts);
    kn_pass_buffer(call, "table", job->table);
    kn_pass_view(call, "counts", job->counts);
    kn_pass_uint(call, "items", items);
    kn_pass_view(call, "indices", job->desc.indices);
    kn_launch_items(call, KN_MIN(items, job->desc.indices.count / 3));
}

kn_status kn_build_surface_sized(kn_context *kn, const kn_surface_desc *given, size_t desc_size)
{
    surface_job job = {0};
    kn_call call =
        kn_start_algorithm(kn, "kn_build_surface", &job.desc, sizeof job.desc, given, desc_size);
    measure(&call, &job);
    take_views(&call, &job);
    job.table = cube_table(&call);
    job.signs = kn_scratch_words(&call, "surface signs", job.words).buffer;
    job.edges = kn_scratch_words(&call, "surface edges", 4 * job.words).buffer;
    job.starts = kn_scratch_words(&call, "surface starts", 2 * job.words + 1).buffer;
    count_and_list(&call, &job);
    fill_in(&call, &job);
    return call.status;
}
