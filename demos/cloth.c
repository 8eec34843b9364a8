/* A banner, or any mesh, hangs by its top edge in the wind. A ball swings through it. */
#include "demo.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIDE, WIND };

typedef struct cloth {
    const demo_start *start;
    demo_mesh sheet, ball;
    kn_cloth cloth;
    kn_stack ball_stack;
    demo_hand hand;
    demo_fit fit;
    kn_geometry exported;
} cloth;

static const float ball_radius = 0.33f, top = 2.3f;

/* Stands a grid upright; fits another mesh into the same space. */
static void hang(cloth *self, kn_model *model)
{
    if (!model->grid) self->fit = demo_fit_model(model, 1.1f, true, top);
    for (size_t i = 0; model->grid && i < model->vertex_count; i++) {
        float *p = model->positions + 3 * i;
        p[1] = top - 1 - p[2];
        p[2] = 0;
    }
}

static void paint(const cloth *self, kn_geometry *geometry)
{
    kn_context *kn = self->start->kn;
    const kn_buffer color =
        demo_shared_buffer(kn, "color", geometry->vertex_count * sizeof(float[3]), NULL);
    const kn_kernel dye =
        kn_create_kernel(kn, demo_load_program(self->start, "cloth", NULL), "dye");
    kn_set_buffer(kn, dye, "position", self->sheet.positions.buffer);
    kn_set_buffer(kn, dye, "color", color);
    kn_run(kn, dye, geometry->vertex_count);
    geometry->color = (kn_attribute){kn_gl_buffer(kn, color), .lanes = 3};
}

static bool make_cloth(cloth *self, kn_error *error)
{
    const kn_model *model = self->sheet.model;
    uint32_t *pins = calloc(model->vertex_count, sizeof *pins);
    if (!pins) return demo_fail(error, "there is no memory for the pins");
    size_t pin_count = 0;
    for (uint32_t i = 0; i < model->vertex_count; i++)
        if (model->positions[3 * (size_t)i + 1] > top - (model->grid ? 1e-4f : 0.05f))
            pins[pin_count++] = i;

    kn_context *kn = self->start->kn;
    kn_begin(kn);
    if (model->grid) paint(self, &self->sheet.geometry);
    self->cloth =
        kn_create_cloth(kn, &(kn_cloth_desc){self->sheet.topology, self->sheet.positions,
                                             self->sheet.normals, pins, .pin_count = pin_count});
    self->ball_stack =
        kn_create_stack(kn, &(kn_stack_desc){self->ball.positions, .normals = self->ball.normals});
    free(pins);
    return kn_end(kn) == KN_OK;
}

static bool open_cloth(void *demo, const demo_start *start, kn_error *error)
{
    cloth *self = demo;
    self->start = start;
    char grid[32];
    snprintf(grid, sizeof grid, "grid:%d",
             start->settings[SIDE] > 1 ? (int)start->settings[SIDE]
             : start->on_cpu           ? 48
                                       : 256);
    kn_model *sheet = demo_load_mesh(start, grid, error);
    if (!sheet) return false;
    hang(self, sheet);
    if (!demo_take_mesh(start, sheet, &self->sheet, error) ||
        !demo_take_mesh(start, kn_load_model("sphere:33", error), &self->ball, error))
        return false;
    demo_show(start, &self->sheet.geometry, (const float[]){-1, 0, -0.7f},
              (const float[]){1, top, 0.7f});
    start->info->reads_mouse = true;
    return make_cloth(self, error);
}

static void close_cloth(void *demo)
{
    cloth *self = demo;
    demo_close_hand(self->start->kn, &self->hand);
    demo_close_mesh(&self->sheet);
    demo_close_mesh(&self->ball);
}

static void record_cloth(void *demo, const kn_scene_step *step)
{
    cloth *self = demo;
    kn_context *kn = self->start->kn;
    const double dt = step->paused ? 0 : fmin(step->dt, 1), time = self->start->info->time + dt;
    const float z = (float)(-1.1 * cos(1.1 * time)), wind = (float)self->start->settings[WIND];
    const kn_cloth_collider colliders[] = {
        {{0.25f, 0.85f, z},
         ball_radius + 0.012f,
         {0.25f, 0.85f, z},
         0.1f,
         .velocity = {0, 0, (float)(1.21 * sin(1.1 * time))}},
        {.radius = 0.005f, .friction = 0.5f, .normal = {0, 1, 0}}};
    kn_cloth_step next = {
        (float)dt,
        .gravity = {0, -9.8f, 0},
        .wind = {wind * (float)sin(0.7 * time + 1), 0, wind * (float)(0.5 * sin(1.9 * time))},
        .drag = 3,
        .damping = 0.3f,
        .bend_compliance = 0.05f,
        .colliders = colliders,
        .collider_count = 2};
    demo_drag_cloth(kn, &self->hand, &self->sheet, step, &next);
    kn_step_cloth(kn, self->cloth, &next);

    const float place[16] = {
        [0] = ball_radius, [5] = ball_radius, [10] = ball_radius, [12] = 0.25f, 0.85f, z, 1};
    kn_deform(kn, self->ball_stack,
              &(kn_deformer){KN_DEFORM_TRANSFORM, .values = place, .value_count = 16}, 1);
}

static kn_status draw_cloth(void *demo, bool wireframe)
{
    const cloth *self = demo;
    return demo_draw_on_stage(
        self->start, (kn_geometry[]){self->sheet.geometry, self->ball.geometry}, 2, wireframe);
}

static void finish_cloth(void *demo, demo_figures *figures)
{
    (void)figures;
    cloth *self = demo;
    if (!self->sheet.model->grid)
        demo_export_unfitted(self->start, &self->sheet, self->fit, &self->exported);
}

const demo_type cloth_demo = {
    .summary = "cloth in the wind, which the mouse can drag",
    .hint = "Drag the cloth. Alt+drag turns the view.",
    .size = sizeof(cloth),
    .takes = DEMO_TAKES_MESH,
    .settings = {[SIDE] = {"side", 0, 0, 2048, .whole = true, .fixed = true},
                 [WIND] = {"wind", 2.5, 0, 12, .whole = false}},
    .open = open_cloth,
    .close = close_cloth,
    .record = record_cloth,
    .draw = draw_cloth,
    .finish = finish_cloth};
