/* Tessendorf's ocean: each frame a spectrum of waves is advanced, and an inverse FFT turns it into
 * a patch of sea that repeats to the horizon. */
#include "demo.h"

#include <knead/algorithms.h>

typedef struct ocean {
    const demo_start *start;
    size_t side;
    kn_kernel spectrum, survey, displace;
    kn_buffer waves;
    kn_geometry sea;
} ocean;

static const float box_min[3] = {-50, -12, -50}, box_max[3] = {50, 12, 50};

static bool open_ocean(void *demo, const demo_start *start, kn_error *error)
{
    ocean *self = demo;
    kn_context *kn = start->kn;
    kn_model *grid = kn_load_model(start->on_cpu ? "grid:128" : "grid:1024", error);
    if (!grid) return false;
    const size_t count = grid->vertex_count;
    self->start = start;
    self->side = grid->grid;
    self->waves = demo_buffer(kn, "waves", count * sizeof(float[2][2]), NULL);
    const kn_buffer patch = demo_buffer(kn, "patch", count * sizeof(float[8]), NULL);
    const kn_buffer vertices = demo_shared_buffer(kn, "vertices", count * sizeof(float[9]), NULL);
    const uint32_t name = kn_gl_buffer(kn, vertices);
    self->sea = (kn_geometry){count,
                              .position = {name, 3, 0, 36},
                              .normal = {name, 3, 12, 36},
                              .color = {name, 3, 24, 36},
                              .index_count = grid->index_count,
                              .gloss = 1};
    self->sea.gl_indices = demo_upload_indices(kn, grid);
    kn_free_model(grid);

    const kn_program program = demo_load_program(start, "ocean", NULL);
    self->spectrum = kn_create_kernel(kn, program, "spectrum");
    self->survey = kn_create_kernel(kn, program, "survey");
    self->displace = kn_create_kernel(kn, program, "displace");
    kn_set_buffer(kn, self->spectrum, "waves", self->waves);
    kn_set_buffer(kn, self->survey, "waves", self->waves);
    kn_set_buffer(kn, self->survey, "patch", patch);
    kn_set_buffer(kn, self->displace, "patch", patch);
    kn_set_buffer(kn, self->displace, "vertices", vertices);
    demo_show(start, &self->sea, box_min, box_max);
    return true;
}

static void aim_ocean(void *demo, kn_camera *camera)
{
    (void)demo;
    camera->yaw = 2.3f;
    camera->pitch = 0.24f;
    camera->distance = 75;
    camera->fov = 0.8f;
}

static void record_ocean(void *demo, const kn_scene_step *step)
{
    const ocean *self = demo;
    kn_context *kn = self->start->kn;
    const size_t side = self->side;
    const kn_launch square = {.size = {side, side}};
    kn_set_float(kn, self->spectrum, "time", (float)self->start->info->time);
    kn_dispatch(kn, self->spectrum, &square);
    kn_fft(kn,
           &(kn_fft_desc){{self->waves, .count = 2 * side * side}, side, side, .inverse = true});
    kn_set_float(kn, self->survey, "dt", step->paused ? 0 : (float)step->dt);
    kn_dispatch(kn, self->survey, &square);
    kn_dispatch(kn, self->displace, &square);
}

static kn_status draw_ocean(void *demo, bool wireframe)
{
    ocean *self = demo;
    self->sea.wireframe = wireframe;
    kn_draw_stage(self->start->engine, box_min, box_max, NULL, 0);
    kn_draw(self->start->engine, &self->sea);
    return KN_OK;
}

const demo_type ocean_demo = {.summary = "a spectrum of waves, turned into a sea by an FFT",
                              .size = sizeof(ocean),
                              .open = open_ocean,
                              .aim = aim_ocean,
                              .record = record_ocean,
                              .draw = draw_ocean};
