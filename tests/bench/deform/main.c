/* Skinning, normals, a crowd and cloth, each beside single-threaded C with an upload. "Device" is
 * the sum of the trace's spans; "frame" is the host's time from kn_begin until GL has the result.
 * The crowd's frame includes posing every character, on both sides.
 *
 *     bench_deform [MODEL CLIP]     the crowd's; by default the baker
 */
#include "by_hand.h"

#include <knead/deform.h>

#include <math.h>

enum { JOINTS = 64 };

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
    const kn_clip *clip;
    float *matrices;
    xyz *by_hand; /* its latest result, with room for positions and normals */
} subject;

typedef struct task {
    void (*with_knead)(const subject *of, int frame);
    double (*by_hand)(const subject *of, int frame); /* optional; it returns its ms */
    int rounds, frames;                              /* Knead's, for each one by hand */
} task;

typedef struct timing {
    double device, frame, by_hand;
} timing;

/* The two sides take turns, and each round ends with the same frame on both. */
static timing measure(task work, const subject *of)
{
    samples device = {0}, whole = {0}, by_hand = {0};
    for (int frame = 1; frame <= work.rounds * work.frames; frame++) {
        const double start = now_ms();
        device_ms = 0;
        kn_begin(kn);
        work.with_knead(of, frame);
        kn_end(kn);
        glFinish();
        kn_finish(kn);
        add_sample(&whole, now_ms() - start);
        add_sample(&device, device_ms);
        stop_on_error(kn);
        if (work.by_hand && frame % work.frames == 0) add_sample(&by_hand, work.by_hand(of, frame));
    }
    const timing took = {median(&device), median(&whole), median(&by_hand)};
    free_samples(&device);
    free_samples(&whole);
    free_samples(&by_hand);
    return took;
}

static void print_row(const char *what, timing took)
{
    char device[16] = ""; /* without a trace */
    if (took.device > 0) snprintf(device, sizeof device, "%.3f", took.device);
    printf("  %-36s %10s %10.3f %12.1f\n", what, device, took.frame, took.by_hand);
}

/* What GL would draw, to be freed. */
static float *read_drawn(kn_view view)
{
    float *drawn = zeroed(view.count, sizeof(xyz));
    plain_gl_read(kn_gl_buffer(kn, view.buffer), view.count * sizeof(xyz), drawn);
    return drawn;
}

static void check_against(const char *what, kn_view view, const float *by_hand)
{
    float *drawn = read_drawn(view);
    for (size_t i = 0; i < 3 * view.count; i++)
        if (!(fabsf(drawn[i] - by_hand[i]) <= 1e-3f * fmaxf(1, fabsf(by_hand[i]))))
            test_die("%s: vertex %zu has %g, and by hand %g", what, i / 3, drawn[i], by_hand[i]);
    free(drawn);
}

static void check_skin(const subject *of)
{
    check_against("skinned positions", of->positions, of->by_hand[0]);
    check_against("skinned normals", of->normals, of->by_hand[of->positions.count]);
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
    made.by_hand = zeroed(2 * count * instances, sizeof *made.by_hand);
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
    of->matrices[12] = (float)frame / 100;
    kn_deform(kn, of->stack, &of->skin, 1);
}

static double skin_in_c(const subject *of, int frame)
{
    (void)frame;
    return skin_by_hand(of->model, of->matrices, 1, of->by_hand);
}

static void rebuild_normals(const subject *of, int frame)
{
    (void)frame;
    kn_rebuild_normals(kn, of->topology, of->positions, of->normals);
}

static double rebuild_normals_in_c(const subject *of, int frame)
{
    (void)frame;
    return normals_by_hand(of->model, of->by_hand);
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
    /* Waves make the grid's own normals wrong, so that the check tells if they were rebuilt. */
    for (float *p = grid->positions; p < grid->positions + 3 * grid->vertex_count; p += 3)
        p[1] = 0.1f * sinf(5 * p[0]) * cosf(3 * p[2]);
    float matrices[JOINTS * 16];
    for (size_t i = 0; i < TEST_COUNT(matrices); i++)
        matrices[i] = (float)(i % 16 % 5 == 0) + (float)(i % 4 < 3) * (float)drand48() / 9;
    subject of = make_subject(&rigged, 1);
    of.skin.values = of.matrices = matrices;
    of.spare = make_view(NULL, grid->vertex_count, 72).buffer;
    kn_fill(kn, of.spare, 0, 72 * grid->vertex_count, matrices, 64);

    const timing normals = measure((task){rebuild_normals, rebuild_normals_in_c, 7, 9}, &of);
    check_against("rebuilt normals", of.normals, of.by_hand[0]);
    const timing skinning = measure((task){skin, skin_in_c, 7, 9}, &of);
    check_skin(&of);
    print_row(on_gpu ? "skinning 4M vertices" : "skinning 256K vertices", skinning);
    print_row("their normals", normals);
    if (on_gpu) {
        report("skinning's share of the copy's bandwidth",
               measure((task){copy, NULL, 1, 21}, &of).device / skinning.device, AT_LEAST, 0.7);
        report("ms for the normals", normals.device, AT_MOST, 0.5);
    }
    free(of.by_hand);
    free(rigged.joints);
    free(rigged.joint_weights);
    kn_free_model(grid);
}

static size_t crowd_size(void)
{
    return on_gpu ? 1000 : 50;
}

/* Each character is at its own time in the clip. */
static void pose(const subject *of, int frame)
{
    const double duration = of->clip->duration;
    for (size_t i = 0; i < crowd_size(); i++)
        kn_pose_model(of->model, of->clip,
                      fmod(frame / 60.0 + duration * (double)i / (double)crowd_size(), duration),
                      of->matrices + 16 * of->model->joint_count * i, NULL);
}

static void animate(const subject *of, int frame)
{
    pose(of, frame);
    kn_deform(kn, of->stack, &of->skin, 1);
}

static double animate_in_c(const subject *of, int frame)
{
    const double start = now_ms();
    pose(of, frame);
    const double posing = now_ms() - start;
    return posing + skin_by_hand(of->model, of->matrices, crowd_size(), of->by_hand);
}

static void compare_crowd(const char *path, const char *clip_name)
{
    kn_model *model = load(path);
    subject of = make_subject(model, crowd_size());
    for (size_t i = 0; i < model->clip_count; i++)
        if (strcmp(model->clips[i]->name, clip_name) == 0) of.clip = model->clips[i];
    if (!of.clip) test_die("%s has no clip '%s'", path, clip_name);
    of.skin.values = of.matrices = zeroed(of.skin.value_count, sizeof *of.matrices);

    const task work = {animate, animate_in_c, 7, 9};
    kn_context_info before, after;
    kn_get_info(kn, &before);
    const timing took = measure(work, &of);
    kn_get_info(kn, &after);
    check_skin(&of);
    char what[64];
    snprintf(what, sizeof what, "%zu characters of %zu vertices", crowd_size(),
             model->vertex_count);
    print_row(what, took);
    report_figure("ms of the frame that posing takes",
                  measure((task){pose, NULL, 1, 21}, &of).frame);
    if (on_gpu) report("ms of the device's time, with the joints' upload", took.device, AT_MOST, 1);
    report("hand-overs a frame",
           (double)(after.hand_overs - before.hand_overs) / (work.rounds * work.frames), AT_MOST,
           1);
    free(of.matrices);
    free(of.by_hand);
    kn_free_model(model);
}

static void blow(const subject *of, int frame)
{
    const float gust = (float)sin(frame / 20.0);
    kn_step_cloth(kn, of->cloth,
                  &(kn_cloth_step){1.0f / 60, .gravity = {0, -9.8f}, .wind = {gust, 0, 3 * gust},
                                   .drag = 3, .damping = 0.3f});
}

static double hang_in_c(const subject *of, int frame)
{
    (void)frame;
    return cloth_by_hand(of->model, of->model->grid, of->by_hand);
}

static double distance_between(const float *points, uint32_t a, uint32_t b)
{
    const float *p = points + 3 * (size_t)a, *q = points + 3 * (size_t)b;
    return hypot(hypot((double)p[0] - q[0], (double)p[1] - q[1]), (double)p[2] - q[2]);
}

typedef struct stretch {
    double mean, worst; /* of the edges, in percent */
} stretch;

/* The two solvers differ, so each is held to what any cloth does: it moves, and hangs together. */
static stretch check_cloth(const char *whose, const kn_model *grid, const float *now)
{
    stretch found = {0};
    for (size_t i = 0; i < grid->index_count; i++) {
        const uint32_t a = grid->indices[i], b = grid->indices[i - i % 3 + (i + 1) % 3];
        const double percent =
            100 * (distance_between(now, a, b) / distance_between(grid->positions, a, b) - 1);
        found.mean += fabs(percent) / (double)grid->index_count;
        found.worst = fmax(found.worst, percent);
    }
    bool moved = false;
    for (size_t i = 0; i < 3 * grid->vertex_count; i++) {
        if (now[i] == grid->positions[i]) continue;
        if (i / 3 < grid->grid) test_die("a pin of %s has moved", whose);
        moved = true;
    }
    if (!moved) test_die("%s has not moved", whose);
    if (!(found.mean < 5)) test_die("%s has stretched by %g%%", whose, found.mean);
    return found;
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
        kn, &(kn_cloth_desc){of.topology, of.positions, of.normals, pins, .pin_count = grid->grid});
    kn_end(kn);
    const timing took = measure((task){blow, hang_in_c, 3, 60}, &of);
    float *drawn = read_drawn(of.positions);
    const stretch edges = check_cloth("Knead's cloth", grid, drawn);
    check_cloth("the cloth in C", grid, of.by_hand[0]);
    print_row(on_gpu ? "512x512 cloth" : "64x64 cloth", took);
    if (on_gpu) report("ms a frame", took.frame, AT_MOST, 16.6);
    report("the worst edge's stretch, in percent", edges.worst, AT_MOST, 2);
    report_figure("the mean edge's", edges.mean);
    free(drawn);
    free(of.by_hand);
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
