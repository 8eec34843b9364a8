/* Skinning, normals, a crowd and cloth, each beside single-threaded C with an upload. "Device" is
 * the sum of the trace's spans; "frame" is the host's time from kn_begin until GL has the result.
 *
 *     bench_deform [MODEL CLIP]     the crowd's; by default the baker
 */
#include "by_hand.h"

#include <knead/deform.h>

#include <math.h>

enum { FRAMES = 21, JOINTS = 64 };

static kn_context *kn;
static bool on_gpu;
static double device_ms;

static void add_span(void *user, const kn_span *span)
{
    (void)user;
    if (span->track == KN_TRACK_DEVICE) device_ms += (double)(span->end - span->start) * 1e-6;
}

/* Tracing gives each launch an event, which cloth's hundreds of launches would feel. */
static void reopen(bool traces)
{
    kn_destroy(kn);
    kn = kn_create(
        &(kn_desc){plain_device_name(), test_gl_loader, .trace = traces ? add_span : NULL});
    stop_on_error(kn);
}

typedef struct subject {
    kn_model *model;
    kn_view positions, normals;
    kn_topology topology;
    kn_stack stack;
    kn_deformer skin;
    kn_cloth cloth;
    kn_buffer spare;
} subject;

typedef struct timing {
    double device, frame;
} timing;

static timing measure(void (*work)(const subject *of, int frame), const subject *of, int frames)
{
    samples device = {0}, whole = {0};
    for (int frame = 0; frame < frames; frame++) {
        const double start = now_ms();
        device_ms = 0;
        kn_begin(kn);
        work(of, frame);
        kn_end(kn);
        glFinish();
        kn_finish(kn);
        add_sample(&whole, now_ms() - start);
        add_sample(&device, device_ms);
        stop_on_error(kn);
    }
    const timing took = {median(&device), median(&whole)};
    free_samples(&device);
    free_samples(&whole);
    return took;
}

static void print_row(const char *what, timing knead, double by_hand)
{
    printf("  %-36s %10.3f %10.3f %12.1f\n", what, knead.device > 0 ? knead.device : NAN,
           knead.frame, by_hand);
}

static kn_view make_view(const void *data, size_t count, size_t size)
{
    return (kn_view){kn_create_buffer(kn, &(kn_buffer_desc){count * size, .data = data}),
                     .count = count};
}

static subject make_subject(kn_model *model, size_t instances)
{
    const size_t count = model->vertex_count;
    const kn_buffer_desc drawn = {instances * count * 12, .shared = true};
    subject made = {model,
                    {kn_create_buffer(kn, &drawn), .count = count},
                    .normals = {kn_create_buffer(kn, &drawn), .count = count}};
    kn_begin(kn);
    kn_write(kn, made.positions.buffer, 0, count * 12, model->positions);
    kn_write(kn, made.normals.buffer, 0, count * 12, model->normals);
    made.topology = kn_create_topology(
        kn, &(kn_topology_desc){made.positions, made.normals,
                                make_view(model->indices, model->index_count, 4).buffer,
                                .index_count = model->index_count});
    made.positions.count = made.normals.count = count * instances;
    made.stack =
        kn_create_stack(kn, &(kn_stack_desc){made.positions, made.normals, .instances = instances});
    kn_end(kn);
    if (model->joint_count)
        made.skin =
            (kn_deformer){KN_DEFORM_SKIN, .value_count = 16 * model->joint_count * instances,
                          .joints = make_view(model->joints, count, 8),
                          .joint_weights = make_view(model->joint_weights, count, 16)};
    stop_on_error(kn);
    return made;
}

static kn_model *load(const char *name)
{
    kn_error error;
    kn_model *model = kn_load_model(name, &error);
    if (!model) test_die("%s", error.text);
    return model;
}

/* A joint changes in each frame, so the whole palette is sent again. */
static void skin(const subject *of, int frame)
{
    ((float *)of->skin.values)[12] = (float)frame;
    kn_deform(kn, of->stack, &of->skin, 1);
}

static void rebuild_normals(const subject *of, int frame)
{
    (void)frame;
    kn_rebuild_normals(kn, of->topology, of->positions, of->normals);
}

/* As many bytes as skinning moves. */
static void copy(const subject *of, int frame)
{
    (void)frame;
    const size_t half = of->positions.count * 36;
    kn_copy(kn, of->spare, half, of->spare, 0, half);
}

static void compare_large_mesh(void)
{
    kn_model *grid = load(on_gpu ? "grid:2048" : "grid:512"), rigged = *grid;
    rigged.joint_count = JOINTS;
    rigged.joints = zeroed(4 * grid->vertex_count, sizeof *rigged.joints);
    rigged.joint_weights = zeroed(4 * grid->vertex_count, sizeof(float));
    for (size_t i = 0; i < 4 * grid->vertex_count; i++) {
        rigged.joints[i] = (uint16_t)((i / 4 % grid->grid * 8 / grid->grid +
                                       i * 2 / grid->vertex_count * 8 + i % 4 * 5) %
                                      JOINTS);
        rigged.joint_weights[i] = 0.1f * (float)(1 + (i + i / 4) % 4);
    }
    float matrices[JOINTS * 16];
    for (size_t i = 0; i < TEST_COUNT(matrices); i++)
        matrices[i] = (float)(i % 16 % 5 == 0) + (float)(i % 4 < 3) * (float)drand48() / 9;
    subject of = make_subject(&rigged, 1);
    of.skin.values = matrices;
    of.spare = make_view(NULL, grid->vertex_count, 72).buffer;
    kn_fill(kn, of.spare, 0, 72 * grid->vertex_count, matrices, 64);

    const timing skinning = measure(skin, &of, FRAMES),
                 normals = measure(rebuild_normals, &of, FRAMES);
    print_row(on_gpu ? "skinning 4M vertices" : "skinning 256K vertices", skinning,
              skin_by_hand(&rigged, matrices, 1));
    print_row("their normals", normals, normals_by_hand(grid));
    if (on_gpu) {
        report("skinning's share of the copy's bandwidth",
               measure(copy, &of, FRAMES).device / skinning.device, AT_LEAST, 0.7);
        report("ms for the normals", normals.device, AT_MOST, 0.5);
    }
    free(rigged.joints);
    free(rigged.joint_weights);
    kn_free_model(grid);
}

static void compare_crowd(const char *path, const char *clip_name)
{
    kn_model *model = load(path);
    const kn_clip *clip = NULL;
    for (size_t i = 0; i < model->clip_count; i++)
        if (strcmp(model->clips[i]->name, clip_name) == 0) clip = model->clips[i];
    if (!clip) test_die("%s has no clip '%s'", path, clip_name);
    const size_t crowd = on_gpu ? 1000 : 50;
    float *matrices = zeroed(crowd * model->joint_count, sizeof(float[16]));
    for (size_t i = 0; i < crowd; i++)
        kn_pose_model(model, clip, clip->duration * (double)i / (double)crowd,
                      matrices + 16 * model->joint_count * i, NULL);
    subject of = make_subject(model, crowd);
    of.skin.values = matrices;

    kn_context_info before, after;
    kn_get_info(kn, &before);
    const timing took = measure(skin, &of, FRAMES);
    kn_get_info(kn, &after);
    char what[64];
    snprintf(what, sizeof what, "%zu characters of %zu vertices", crowd, model->vertex_count);
    print_row(what, took, skin_by_hand(model, matrices, crowd));
    if (on_gpu) report("ms of the device's time, with the joints' upload", took.device, AT_MOST, 1);
    report("hand-overs a frame", (double)(after.hand_overs - before.hand_overs) / FRAMES, AT_MOST,
           1);
    free(matrices);
    kn_free_model(model);
}

static void blow(const subject *of, int frame)
{
    const float gust = (float)sin(frame / 20.0);
    kn_step_cloth(kn, of->cloth,
                  &(kn_cloth_step){1.0f / 60, .gravity = {0, -9.8f}, .wind = {gust, 0, 3 * gust},
                                   .drag = 3, .damping = 0.3f});
}

static double distance_between(const float *points, uint32_t a, uint32_t b)
{
    const float *p = points + 3 * (size_t)a, *q = points + 3 * (size_t)b;
    return hypot(hypot((double)p[0] - q[0], (double)p[1] - q[1]), (double)p[2] - q[2]);
}

static void report_stretch(const subject *of)
{
    const kn_model *grid = of->model;
    float *now = zeroed(grid->vertex_count, 12);
    plain_gl_read(kn_gl_buffer(kn, of->positions.buffer), grid->vertex_count * 12, now);
    double mean = 0, most = 0;
    for (size_t i = 0; i < grid->index_count; i++) {
        const uint32_t a = grid->indices[i], b = grid->indices[i - i % 3 + (i + 1) % 3];
        const double stretch =
            distance_between(now, a, b) / distance_between(grid->positions, a, b) - 1;
        mean += fabs(stretch) / (double)grid->index_count;
        most = fmax(most, stretch);
    }
    report("the worst edge's stretch, in percent", isfinite(mean) ? 100 * most : INFINITY, AT_MOST,
           2);
    printf("  %-58s %8.3f\n", "the mean edge's", 100 * mean);
    free(now);
}

/* Two metres square, hanging from its top edge in gusts for three seconds. */
static void compare_cloth(void)
{
    kn_model *grid = load(on_gpu ? "grid:512" : "grid:64");
    uint32_t pins[512];
    for (size_t i = 0; i < grid->vertex_count; i++) {
        grid->positions[3 * i + 1] = -grid->positions[3 * i + 2];
        grid->positions[3 * i + 2] = 0;
        if (i < grid->grid) pins[i] = (uint32_t)i;
    }
    subject of = make_subject(grid, 1);
    kn_begin(kn);
    of.cloth = kn_create_cloth(
        kn, &(kn_cloth_desc){of.topology, of.positions, of.normals, pins, grid->grid});
    kn_end(kn);
    const timing took = measure(blow, &of, 180);
    print_row(on_gpu ? "512x512 cloth" : "64x64 cloth", took, cloth_by_hand(grid, grid->grid));
    if (on_gpu) report("ms a frame", took.frame, AT_MOST, 16.6);
    report_stretch(&of);
    kn_free_model(grid);
}

int main(int argc, char **argv)
{
    test_gl_open();
    report_card();
    on_gpu = plain_device_is_gpu();
    printf("\n  %-36s %10s %10s %12s\n", "ms", "device", "frame", "C + upload");
    reopen(true);
    compare_large_mesh();
    compare_crowd(argc > 2 ? argv[1] : BAKER, argc > 2 ? argv[2] : "Walk");
    reopen(false);
    compare_cloth();
    kn_destroy(kn);
    test_gl_close();
    return 0;
}
