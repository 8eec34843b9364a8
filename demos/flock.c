/* Boids. Each frame they are sorted into a grid, so that each finds its neighbours at once. */
#include "demo.h"

#include <knead/algorithms.h>
#include <math.h>

typedef struct flock {
    const demo_start *start;
    kn_kernel hatch, gather, steer;
    kn_grid_desc grid;
    kn_geometry birds;
    bool hatched;
} flock;

static bool open_flock(void *demo, const demo_start *start, kn_error *error)
{
    (void)error;
    flock *self = demo;
    kn_context *kn = start->kn;
    const size_t count = demo_points(start, 1 << 20, 12000);
    const uint32_t side = (uint32_t)fmin(1.3 * cbrt((double)count) + 4, 512);
    const kn_buffer birds = demo_shared_buffer(kn, "birds", count * sizeof(float[12]), NULL);
    const kn_buffer sorted = demo_buffer(kn, "sorted", count * sizeof(float[8]), NULL);
    self->start = start;
    self->grid = (kn_grid_desc){
        .grid = {{-1.5f, -1.5f, -1.5f}, 3.0f / (float)side, {side, side, side}},
        .positions = {birds, 0, sizeof(float[12]), count},
        .order = demo_buffer(kn, "order", count * sizeof(uint32_t), NULL),
        .starts =
            demo_buffer(kn, "starts", ((size_t)side * side * side + 1) * sizeof(uint32_t), NULL)};

    const kn_program program = demo_load_program(start, "flock", NULL);
    self->hatch = kn_create_kernel(kn, program, "hatch");
    self->gather = kn_create_kernel(kn, program, "gather");
    self->steer = kn_create_kernel(kn, program, "steer");
    kn_set_buffer(kn, self->hatch, "birds", birds);
    kn_set_buffer(kn, self->gather, "birds", birds);
    kn_set_buffer(kn, self->gather, "order", self->grid.order);
    kn_set_buffer(kn, self->gather, "sorted", sorted);
    kn_set_buffer(kn, self->steer, "birds", birds);
    kn_set_buffer(kn, self->steer, "sorted", sorted);
    kn_set_buffer(kn, self->steer, "starts", self->grid.starts);
    kn_set_bytes(kn, self->steer, "grid", &self->grid.grid, sizeof self->grid.grid);

    const uint32_t name = kn_gl_buffer(kn, birds);
    self->birds = (kn_geometry){count, .position = {name, 3, 0, 48}, .color = {name, 3, 32, 48},
                                .point_size = 0.8f};
    demo_show(start, &self->birds, (const float[]){-0.65f, -0.4f, -0.65f},
              (const float[]){0.65f, 0.4f, 0.65f});
    return true;
}

static void reset_flock(void *demo)
{
    ((flock *)demo)->hatched = false;
}

static void record_flock(void *demo, const kn_scene_step *step)
{
    flock *self = demo;
    kn_context *kn = self->start->kn;
    const size_t count = self->birds.vertex_count;
    if (!self->hatched) kn_run(kn, self->hatch, count);
    self->hatched = true;
    if (step->paused) return;
    kn_build_grid(kn, &self->grid);
    kn_run(kn, self->gather, count);
    kn_set_float(kn, self->steer, "time", (float)self->start->info->time);
    kn_set_float(kn, self->steer, "dt", (float)step->dt);
    kn_run(kn, self->steer, count);
}

const demo_type flock_demo = {.summary = "boids that find their neighbours through a grid",
                              .size = sizeof(flock),
                              .takes = DEMO_TAKES_POINTS,
                              .open = open_flock,
                              .reset = reset_flock,
                              .record = record_flock};
