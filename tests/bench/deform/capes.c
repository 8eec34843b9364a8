/* A crowd of walking bakers with capes, each of which has its own anchors, limits and colliders.
 * "Device" is the sum of the trace's spans, and "host" the time in the calls, with their
 * submission. Buffers are not shared, so there is no hand-over.
 *
 *     bench_capes [MODEL]     the baker's file
 */
#include <bench/measure.h>

#include <knead/deform.h>
#include <knead/engine.h>

#include <math.h>

enum { SIDE = 24, VERTICES = SIDE * SIDE, FRAMES = 120, CHEST = 1, COLLIDERS = 4 };

typedef float xyz[3];
typedef float matrix[16];

static kn_context *kn;
static double device_ms;

typedef struct crowd {
    size_t count;
    const kn_model *model;
    const kn_clip *walk;
    xyz rest[VERTICES];
    float max_distances[VERTICES];
    matrix *joints, *chests;
    kn_cloth_collider (*colliders)[COLLIDERS];
    kn_cloth_step *steps;
    kn_view positions, anchors, anchor_normals;
    kn_stack bodies, stiff_capes;
    kn_deformer skin;
    kn_cloth capes;
} crowd;

static void add_span(void *user, const kn_span *span)
{
    (void)user;
    if (span->track == KN_TRACK_DEVICE) device_ms += (double)(span->end - span->start) * 1e-6;
}

static kn_view make_view(const void *first, size_t count, size_t size, size_t copies)
{
    const kn_buffer buffer = kn_create_buffer(kn, &(kn_buffer_desc){.size = count * size * copies});
    kn_write(kn, buffer, 0, count * size, first);
    return (kn_view){buffer, .count = count * copies};
}

static void make_capes(crowd *self)
{
    static const uint32_t quad[] = {0, 1, SIDE, 1, SIDE + 1, SIDE};
    uint32_t indices[VERTICES * TEST_COUNT(quad)], collar[SIDE];
    size_t index_count = 0;
    for (uint32_t i = 0; i < VERTICES; i++) {
        const uint32_t row = i / SIDE, column = i % SIDE;
        const float down = (float)row / (SIDE - 1), across = 2 * (float)column / (SIDE - 1) - 1;
        memcpy(self->rest[i],
               (xyz){across * (0.2f + 0.25f * down), 1.08f - 0.9f * down, -0.22f - 0.1f * down},
               sizeof(xyz));
        self->max_distances[i] = 0.5f * down;
        collar[column] = column;
        for (size_t k = 0; row < SIDE - 1 && column < SIDE - 1 && k < TEST_COUNT(quad); k++)
            indices[index_count++] = i + quad[k];
    }
    kn_view normals;
    kn_view *const views[] = {&self->positions, &normals, &self->anchors, &self->anchor_normals};
    for (size_t i = 0; i < TEST_COUNT(views); i++)
        *views[i] = make_view(self->rest, VERTICES, sizeof(xyz), self->count);
    const kn_topology topology = kn_create_topology(
        kn, &(kn_topology_desc){{self->anchors.buffer, .count = VERTICES},
                                .indices = make_view(indices, index_count, 4, 1).buffer,
                                .index_count = index_count});
    kn_rebuild_normals(kn, topology, self->anchors, self->anchor_normals);
    self->stiff_capes = kn_create_stack(
        kn, &(kn_stack_desc){self->anchors, self->anchor_normals, .instances = self->count});
    self->capes = kn_create_cloth(kn, &(kn_cloth_desc){topology, self->positions, normals, collar,
                                                       SIDE, self->count, self->max_distances});
}

static void make_bodies(crowd *self)
{
    const kn_model *model = self->model;
    const size_t count = model->vertex_count;
    self->bodies = kn_create_stack(
        kn, &(kn_stack_desc){make_view(model->positions, count, sizeof(xyz), self->count),
                             make_view(model->normals, count, sizeof(xyz), self->count),
                             .instances = self->count});
    self->skin = (kn_deformer){KN_DEFORM_SKIN, .values = *self->joints,
                               .value_count = 16 * model->joint_count * self->count,
                               .joints = make_view(model->joints, count, 8, 1),
                               .joint_weights = make_view(model->joint_weights, count, 16, 1)};
}

static void place(const matrix by, const xyz point, xyz placed)
{
    for (size_t x = 0; x < 3; x++)
        placed[x] = by[x] * point[0] + by[4 + x] * point[1] + by[8 + x] * point[2] + by[12 + x];
}

/* The game's own work: each walks at its own time, with capsules on its trunk and shins. */
static void pose(const crowd *self, size_t member, int frame)
{
    static const struct {
        size_t joint;
        xyz from, to;
        float radius;
    } limbs[COLLIDERS - 1] = {{0, {0, 0.62f}, {0, 0.8f}, 0.24f},
                              {6, {0.15f, 0.3f}, {0.16f, 0.1f}, 0.12f},
                              {10, {-0.15f, 0.3f}, {-0.16f, 0.1f}, 0.12f}};
    const double time = frame / 60.0, duration = self->walk->duration;
    matrix *joints = self->joints + member * self->model->joint_count;
    kn_pose_model(self->model, self->walk, fmod(time + 0.381966 * (double)member, duration),
                  *joints, NULL);
    const size_t row = member / 16;
    for (size_t i = 0; i < self->model->joint_count; i++) {
        joints[i][12] += 2 * (float)(member % 16);
        joints[i][14] += 2 * (float)row + (float)(1.4 * time);
    }
    memcpy(self->chests[member], joints[CHEST], sizeof(matrix));

    kn_cloth_collider *solids = self->colliders[member];
    for (size_t i = 0; i < TEST_COUNT(limbs); i++) {
        const kn_cloth_collider before = solids[i];
        solids[i].radius = limbs[i].radius;
        place(joints[limbs[i].joint], limbs[i].from, solids[i].from);
        place(joints[limbs[i].joint], limbs[i].to, solids[i].to);
        for (size_t x = 0; x < 3; x++)
            solids[i].velocity[x] = frame ? 60 * (solids[i].from[x] - before.from[x]) : 0;
    }
    solids[COLLIDERS - 1] = (kn_cloth_collider){.friction = 0.3f, .normal = {0, 1}};
    const size_t offset = member * sizeof self->rest;
    self->steps[member] =
        (kn_cloth_step){1 / 60.0f,
                        .gravity = {0, -9.8f},
                        .drag = 4,
                        .damping = 0.5f,
                        .bend_compliance = 0.05f,
                        .colliders = solids,
                        .collider_count = COLLIDERS,
                        .anchors = {self->anchors.buffer, offset, .count = VERTICES},
                        .teleport = !frame,
                        .anchor_normals = {self->anchor_normals.buffer, offset, .count = VERTICES}};
}

static double distance_between(const xyz a, const xyz b)
{
    return hypot(hypot((double)a[0] - b[0], (double)a[1] - b[1]), (double)a[2] - b[2]);
}

static void check(const crowd *self)
{
    xyz *now = zeroed(self->count * VERTICES, sizeof *now);
    kn_read(kn, self->positions.buffer, 0, self->count * sizeof self->rest, now);
    stop_on_error(kn);
    for (size_t member = 0; member < self->count; member++) {
        const xyz *own = (const xyz *)now + member * VERTICES;
        double farthest = 0;
        for (size_t i = 0; i < VERTICES; i++) {
            xyz anchor;
            place(self->chests[member], self->rest[i], anchor);
            const double away = distance_between(own[i], anchor);
            farthest = fmax(farthest, away);
            if (!(away < self->max_distances[i] + 0.01))
                test_die("cape %zu has left its wearer", member);
            if (i >= SIDE && fabs(distance_between(own[i], own[i - SIDE]) /
                                      distance_between(self->rest[i], self->rest[i - SIDE]) -
                                  1) > 0.1)
                test_die("an edge of cape %zu has lost its length", member);
        }
        if (farthest < 0.01) test_die("cape %zu does not swing", member);
    }
    free(now);
}

/* Returns the device's time with a trace, and otherwise the host's, which a trace would add to. */
static double measure(crowd *self, bool traces)
{
    kn = kn_create(&(kn_desc){plain_device_name(), .trace = traces ? add_span : NULL});
    stop_on_error(kn);
    make_bodies(self);
    make_capes(self);
    samples times = {0};
    for (int frame = 0; frame < FRAMES; frame++) {
        for (size_t member = 0; member < self->count; member++) pose(self, member, frame);
        device_ms = 0;
        const double start = now_ms();
        kn_begin(kn);
        kn_deform(kn, self->bodies, &self->skin, 1);
        kn_deform(kn, self->stiff_capes,
                  &(kn_deformer){KN_DEFORM_TRANSFORM, .values = *self->chests,
                                 .value_count = 16 * self->count},
                  1);
        kn_step_cloth(kn, self->capes, self->steps);
        kn_end(kn);
        const double host_ms = now_ms() - start;
        kn_finish(kn);
        stop_on_error(kn);
        add_sample(&times, traces ? device_ms : host_ms);
    }
    check(self);
    kn_destroy(kn);
    const double took = median(&times);
    free_samples(&times);
    return took;
}

int main(int argc, char **argv)
{
    report_card();
    kn_error error;
    kn_model *model = kn_load_model(argc > 1 ? argv[1] : BAKER, &error);
    if (!model) test_die("%s", error.text);
    static crowd self;
    self = (crowd){plain_device_is_gpu() ? 256 : 4, .model = model};
    for (size_t i = 0; i < model->clip_count; i++)
        if (strcmp(model->clips[i]->name, "Walk") == 0) self.walk = model->clips[i];
    if (!self.walk || model->joint_count < 11) test_die("that is not the baker");
    self.joints = zeroed(self.count * model->joint_count, sizeof(matrix));
    self.chests = zeroed(self.count, sizeof(matrix));
    self.colliders = zeroed(self.count, sizeof *self.colliders);
    self.steps = zeroed(self.count, sizeof *self.steps);

    printf("\n  %zu capes of %d vertices, and skinning their wearers\n", self.count, VERTICES);
    report("ms of the device's time", measure(&self, true), AT_MOST, 0.5);
    report("ms of the host's time", measure(&self, false), AT_MOST, 0.2);
    free(self.joints);
    free(self.chests);
    free(self.colliders);
    free(self.steps);
    kn_free_model(model);
    return 0;
}
