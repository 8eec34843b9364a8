#include "sheet.h"

static void list_triangles(sheet *made)
{
    const uint32_t side = (uint32_t)made->side;
    const uint32_t quad[] = {0, side, 1, 1, side, side + 1};
    for (uint32_t i = 0; i < side * (side - 1); i++)
        for (size_t k = 0; i % side < side - 1 && k < TEST_COUNT(quad); k++)
            made->indices[made->index_count++] = i + quad[k];
}

sheet make_sheet(size_t side, size_t strays, size_t instances)
{
    const size_t count = side * side + strays, total = count * instances;
    sheet made = {side,
                  count,
                  .rest = calloc(total, sizeof(point)),
                  .now = calloc(total, sizeof(point)),
                  .indices = calloc(6 * count, 4),
                  .first_row = counting(side, 0)};
    for (size_t i = 0; i < count; i++) {
        const size_t row = i / side;
        made.rest[i][0] = (float)(i % side) / (float)(side - 1);
        made.rest[i][2] = (float)row / (float)(side - 1);
    }
    list_triangles(&made);
    made.positions = upload_view(made.rest, total, sizeof(point));
    made.normals = upload_view(NULL, total, sizeof(point));
    made.topology = kn_create_topology(
        kn, &(kn_topology_desc){{made.positions.buffer, .count = count},
                                .indices = upload_view(made.indices, made.index_count, 4).buffer,
                                .index_count = made.index_count});
    assert_made(made.topology);
    return made;
}

void free_sheet(const sheet *of)
{
    free(of->rest);
    free(of->now);
    free(of->indices);
    free(of->first_row);
}

void read_sheet(const sheet *of)
{
    assert_ok(kn_read(kn, of->positions.buffer, 0, of->positions.count * sizeof(point), of->now));
}

double apart(const float *a, const float *b)
{
    return hypot(hypot((double)a[0] - b[0], (double)a[1] - b[1]), (double)a[2] - b[2]);
}

static size_t commands;

static void count_span(void *user, const kn_span *span)
{
    (void)user;
    commands += span->track == KN_TRACK_DEVICE;
}

void start_counting(void)
{
    reopen((kn_desc){.trace = count_span});
}

size_t commands_run(void)
{
    assert_ok(kn_finish(kn));
    assert_ok(kn_poll(kn));
    const size_t counted = commands;
    commands = 0;
    return counted;
}
