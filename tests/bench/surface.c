/* Meshes a gyroid with normals. The time is the host's, over 20 runs and then one wait.
 *
 *     bench_surface [SAMPLES]     a side: 256 by default
 */
#include "measure.h"

#include <knead/algorithms.h>

#include <math.h>

enum { RUNS = 20 };

static float *make_gyroid(size_t side)
{
    float *field = malloc(side * side * side * sizeof *field);
    if (!field) test_die("there is no memory for the field");
    const double step = 8 * M_PI / (double)side;
    float *sample = field;
    for (size_t k = 0; k < side; k++)
        for (size_t j = 0; j < side; j++)
            for (size_t i = 0; i < side; i++) {
                const double x = step * (double)k, y = step * (double)j, z = step * (double)i;
                *sample++ = (float)(sin(x) * cos(y) + sin(y) * cos(z) + sin(z) * cos(x));
            }
    return field;
}

/* There is a vertex on each edge whose ends differ in sign. */
static size_t count_crossings(const float *field, size_t side)
{
    size_t count = 0;
    for (size_t i = 0; i < side * side * side; i++)
        for (size_t step = 1; step < side * side * side; step *= side)
            count += i / step % side + 1 < side && (field[i] < 0) != (field[i + step] < 0);
    return count;
}

static kn_view room_for(kn_context *kn, size_t count, size_t size, const void *data)
{
    return (kn_view){kn_create_buffer(kn, &(kn_buffer_desc){count * size, .data = data}),
                     .count = count};
}

int main(int argc, char **argv)
{
    const uint32_t side = argc > 1 ? (uint32_t)strtoul(argv[1], NULL, 10) : 256;
    if (side < 2 || side > 512) test_die("usage: %s [SAMPLES from 2 to 512]", argv[0]);
    report_card();
    float *field = make_gyroid(side);
    const size_t vertices = count_crossings(field, side);
    kn_context *kn = kn_create(&(kn_desc){.device = plain_device_name()});
    const kn_surface_desc desc = {
        room_for(kn, (size_t)side * side * side, sizeof(float), field),
        {side, side, side},
        .positions = room_for(kn, 2 * vertices + 1, sizeof(float[3]), NULL),
        .normals = room_for(kn, 2 * vertices + 1, sizeof(float[3]), NULL),
        .indices = room_for(kn, 14 * vertices + 1, sizeof(uint32_t), NULL),
        .counts = {room_for(kn, 1, sizeof(kn_surface_counts), NULL).buffer, 0}};
    free(field);

    kn_surface_counts counts = {0};
    kn_build_surface(kn, &desc);
    kn_read(kn, desc.counts.buffer, 0, sizeof counts, &counts);
    const double start = now_ms();
    for (int run = 0; run < RUNS; run++) kn_build_surface(kn, &desc);
    kn_finish(kn);
    const double ms = (now_ms() - start) / RUNS;
    stop_on_error(kn);
    if (counts.vertices != vertices)
        test_die("it made %u vertices, not %zu", counts.vertices, vertices);
    report_figure("triangles", counts.indices / 3.0);
    report_figure("mesh a gyroid with normals, ms", ms);
    kn_destroy(kn);
    return 0;
}
