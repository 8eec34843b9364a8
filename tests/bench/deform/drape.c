/* A sheet falls on a model and the ground, colliding with both and with itself. A frame lasts until
 * the device is done. Every tenth is checked for triangles that cross.
 *
 *     bench_drape [MODEL [SIDE]]     by default the baker, and 128 on a GPU
 */
#include <bench/measure.h>
#include <deform/crossings.h>

#include <knead/deform.h>
#include <knead/engine.h>

#include <math.h>

enum { FRAMES = 480, CHECK_INTERVAL = 10 };

static kn_context *kn;

static kn_model *load(const char *name)
{
    kn_error error;
    kn_model *model = kn_load_model(name, &error);
    if (!model) test_die("%s", error.text);
    return model;
}

static kn_view make_view(const void *data, size_t count, size_t size)
{
    return (kn_view){kn_create_buffer(kn, &(kn_buffer_desc){count * size, .data = data}),
                     .count = count};
}

/* Wide enough to heap up on the ground. Returns the distance between its vertices. */
static float hold_above(kn_model *sheet, const kn_model *model)
{
    const kn_camera box = kn_frame_bounds(model->bounds_min, model->bounds_max);
    const float half_width = 1.5f * box.radius;
    for (float *p = sheet->positions; p < sheet->positions + 3 * sheet->vertex_count; p += 3) {
        p[0] = box.target[0] + half_width * p[0];
        p[1] = model->bounds_max[1] + 0.3f * box.radius;
        p[2] = box.target[2] + half_width * p[2];
    }
    return 2 * half_width / (float)(sheet->grid - 1);
}

/* Reads the sheet into its model, and returns the mean distance that its vertices have moved. */
static double read_sheet(kn_model *sheet, kn_view positions)
{
    float *now = zeroed(sheet->vertex_count, sizeof(float[3]));
    kn_read(kn, positions.buffer, 0, sheet->vertex_count * sizeof(float[3]), now);
    stop_on_error(kn);
    double moved = 0;
    for (size_t i = 0; i < 3 * sheet->vertex_count; i += 3) {
        const float *old = sheet->positions + i;
        moved += hypotf(hypotf(now[i] - old[0], now[i + 1] - old[1]), now[i + 2] - old[2]);
    }
    memcpy(sheet->positions, now, sheet->vertex_count * sizeof(float[3]));
    free(now);
    return moved / (double)sheet->vertex_count;
}

static void drop(kn_model *sheet, const kn_model *model)
{
    const float spacing = hold_above(sheet, model);
    const kn_view positions = make_view(sheet->positions, sheet->vertex_count, sizeof(float[3]));
    const kn_topology topology = kn_create_topology(
        kn, &(kn_topology_desc){positions,
                                .indices = make_view(sheet->indices, sheet->index_count, 4).buffer,
                                .index_count = sheet->index_count});
    const kn_cloth cloth = kn_create_cloth(
        kn, &(kn_cloth_desc){topology, positions,
                             .normals = make_view(NULL, sheet->vertex_count, sizeof(float[3]))});
    const kn_tree tree = kn_create_tree(
        kn, &(kn_tree_desc){make_view(model->positions, model->vertex_count, sizeof(float[3])),
                            make_view(model->indices, model->index_count, 4).buffer,
                            .index_count = model->index_count});
    const kn_cloth_collider ground = {
        {0, model->bounds_min[1]}, .friction = 0.4f, .normal = {0, 1}};
    const kn_cloth_step step = {1 / 60.0f,
                                .gravity = {0, -9.8f},
                                .drag = 3,
                                .damping = 1.5f,
                                .bend_compliance = 2,
                                .colliders = &ground,
                                .collider_count = 1,
                                .tree = tree,
                                .tree_friction = 0.8f,
                                .self_distance = 1.3f * spacing};

    samples times = {0};
    double speed = 0;
    size_t crossings = 0;
    for (int frame = 1; frame <= FRAMES; frame++) {
        const double start = now_ms();
        kn_begin(kn);
        kn_step_cloth(kn, cloth, &step);
        kn_end(kn);
        kn_finish(kn);
        if (frame > 1) add_sample(&times, now_ms() - start); /* the first compiles */
        if (frame % CHECK_INTERVAL) continue;
        speed = read_sheet(sheet, positions) / (CHECK_INTERVAL * step.dt);
        crossings +=
            count_crossings((triangles){sheet->positions, sheet->indices, sheet->index_count},
                            (triangles){model->positions, model->indices, model->index_count});
    }
    float top = -INFINITY;
    for (size_t i = 0; i < sheet->vertex_count; i++) top = fmaxf(top, sheet->positions[3 * i + 1]);

    printf("\n  A sheet of %u x %u on %zu triangles\n", sheet->grid, sheet->grid,
           model->index_count / 3);
    report("ms a frame", median(&times), AT_MOST, 4);
    printf("  %-58s %8.3f\n", "the worst frame's", worst(&times));
    report("its mean speed at the end, in cm/s", 100 * speed, AT_MOST, 1);
    report("crossings in all the frames checked", (double)crossings, AT_MOST, 0);
    free_samples(&times);
    if (top < model->bounds_max[1]) test_die("the sheet is not on top of the model");
    if (crossings) test_die("triangles cross");
}

int main(int argc, char **argv)
{
    report_card();
    char grid[32];
    snprintf(grid, sizeof grid, "grid:%s",
             argc > 2                ? argv[2]
             : plain_device_is_gpu() ? "128"
                                     : "48");
    kn_model *model = load(argc > 1 ? argv[1] : BAKER), *sheet = load(grid);
    kn = kn_create(&(kn_desc){.device = plain_device_name()});
    stop_on_error(kn);
    drop(sheet, model);
    kn_destroy(kn);
    kn_free_model(sheet);
    kn_free_model(model);
    return 0;
}
