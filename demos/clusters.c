/* k-means, slowed down: the centres start in one corner of a cloud, and spread over it. */
#include "demo.h"

#include <knead/algorithms.h>

enum { CLUSTERS, PACE, ITERATIONS_A_ROUND = 60 };

typedef struct clusters {
    const demo_start *start;
    kn_kernel scatter, guess, paint;
    kn_kmeans_desc kmeans;
    kn_geometry cloud;
    uint32_t iterations;
    double due;
} clusters;

static bool open_clusters(void *demo, const demo_start *start, kn_error *error)
{
    (void)error;
    clusters *self = demo;
    kn_context *kn = start->kn;
    const size_t count = demo_points(start, 1 << 20, 40000), k = (size_t)start->settings[CLUSTERS];
    const kn_buffer points = demo_shared_buffer(kn, "points", count * sizeof(float[3]), NULL);
    const kn_buffer colors = demo_shared_buffer(kn, "colors", count * sizeof(float[3]), NULL);
    const kn_buffer centers = demo_buffer(kn, "centers", k * sizeof(float[3]), NULL);
    const kn_buffer labels = demo_buffer(kn, "labels", count * sizeof(uint32_t), NULL);
    self->start = start;
    self->kmeans = (kn_kmeans_desc){
        {points, .count = count}, {centers, .count = k}, .labels = {labels, .count = count}};

    const kn_program program = demo_load_program(start, "clusters", NULL);
    self->scatter = kn_create_kernel(kn, program, "scatter");
    self->guess = kn_create_kernel(kn, program, "guess");
    self->paint = kn_create_kernel(kn, program, "paint");
    kn_set_buffer(kn, self->scatter, "points", points);
    kn_set_buffer(kn, self->guess, "centers", centers);
    kn_set_buffer(kn, self->paint, "labels", labels);
    kn_set_buffer(kn, self->paint, "colors", colors);
    self->cloud =
        (kn_geometry){count, .position = {.gl_buffer = kn_gl_buffer(kn, points), .lanes = 3},
                      .color = {.gl_buffer = kn_gl_buffer(kn, colors), .lanes = 3}};
    demo_show(start, &self->cloud, (const float[]){-0.8f, -0.8f, -0.4f},
              (const float[]){0.8f, 0.8f, 0.4f});
    return true;
}

static void record_clusters(void *demo, const kn_scene_step *step)
{
    clusters *self = demo;
    kn_context *kn = self->start->kn;
    const size_t count = self->cloud.vertex_count;
    const float ease = self->iterations == 0 ? 1 : (float)(12 * step->dt);
    if (step->paused && self->iterations) return;
    self->due -= step->dt * self->start->settings[PACE];
    if (self->due <= 0) {
        if (self->iterations % ITERATIONS_A_ROUND == 0) {
            kn_run(kn, self->scatter, count);
            kn_set_uint(kn, self->guess, "seed", self->iterations);
            kn_run(kn, self->guess, self->kmeans.centers.count);
        }
        kn_kmeans(kn, &self->kmeans);
        self->iterations++;
        self->due = 1;
    }
    kn_set_float(kn, self->paint, "ease", ease);
    kn_run(kn, self->paint, count);
}

const demo_type clusters_demo = {
    .summary = "k-means colours a cloud of points as it converges",
    .size = sizeof(clusters),
    .takes = DEMO_TAKES_POINTS,
    .settings = {[CLUSTERS] = {"clusters", 18, 1, 4096, .whole = true, .fixed = true},
                 [PACE] = {"pace", 8, 1, 60, .whole = true}},
    .open = open_clusters,
    .record = record_clusters};
