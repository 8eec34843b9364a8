/* Sculpting. The shape so far is kept in `clay`; a stack pushes and smooths it under the brush, and
 * its result is the next frame's clay. */
#include "demo.h"

#include <math.h>
#include <string.h>

enum { MOST_UNDOS = 16 };

typedef struct sculpt {
    const demo_start *start;
    demo_mesh mesh;
    demo_hand hand;
    kn_stack stack;
    kn_kernel touch, push;
    kn_buffer clay, pressure;
    kn_buffer history[MOST_UNDOS]; /* a ring */
    size_t strokes, undoable, to_undo;
    bool in_stroke, shows_off;
} sculpt;

static size_t clay_size(const sculpt *self)
{
    return self->mesh.positions.count * sizeof(float[3]);
}

static bool open_sculpt(void *demo, const demo_start *start, kn_error *error)
{
    sculpt *self = demo;
    kn_context *kn = start->kn;
    const demo_mesh *mesh = &self->mesh;
    self->start = start;
    self->shows_off = !start->options->mesh;
    if (!demo_open_mesh(start, start->on_cpu ? "sphere:65" : "sphere", &self->mesh, error))
        return false;
    demo_show(start, &mesh->geometry, mesh->model->bounds_min, mesh->model->bounds_max);
    start->info->reads_mouse = true;
    self->clay = demo_buffer(kn, "clay", clay_size(self), mesh->model->positions);
    self->pressure = demo_buffer(kn, "pressure", mesh->positions.count * sizeof(float), NULL);
    for (size_t i = 0; i < MOST_UNDOS; i++)
        self->history[i] = demo_buffer(kn, "history", clay_size(self), NULL);

    const kn_program program = demo_load_program(start, "sculpt", NULL);
    self->touch = kn_create_kernel(kn, program, "touch");
    self->push = kn_create_kernel(kn, program, "push");
    for (int i = 0; i < 2; i++) {
        const kn_kernel kernel = i ? self->touch : self->push;
        kn_set_buffer(kn, kernel, "clay", self->clay);
        kn_set_buffer(kn, kernel, "pressure", self->pressure);
        kn_set_float(kn, kernel, "size",
                     kn_frame_bounds(mesh->model->bounds_min, mesh->model->bounds_max).radius);
    }
    kn_begin(kn);
    self->stack = kn_create_stack(
        kn, &(kn_stack_desc){mesh->positions, mesh->normals, .topology = mesh->topology});
    return kn_end(kn) == KN_OK;
}

static void close_sculpt(void *demo)
{
    sculpt *self = demo;
    demo_close_hand(self->start->kn, &self->hand);
    demo_close_mesh(&self->mesh);
}

static void undo_stroke(void *demo)
{
    sculpt *self = demo;
    self->shows_off = self->in_stroke = false;
    if (self->to_undo < self->undoable) self->to_undo++;
}

/* `lift` is along the surface's normal; with none, it smooths. */
static void brush(sculpt *self, const kn_hit *at, float lift)
{
    kn_context *kn = self->start->kn;
    if (!self->in_stroke) {
        kn_copy(kn, self->history[self->strokes++ % MOST_UNDOS], 0, self->clay, 0, clay_size(self));
        self->undoable += self->undoable < MOST_UNDOS;
    }
    self->in_stroke = true;
    const float shift[] = {at->normal[0] * lift, at->normal[1] * lift, at->normal[2] * lift};
    kn_set_vector(kn, self->touch, "centre", KN_FLOAT, 3, at->point);
    kn_run(kn, self->touch, self->mesh.positions.count);
    kn_set_vector(kn, self->push, "shift", KN_FLOAT, 3, shift);
    const kn_deformer stack[] = {{KN_DEFORM_KERNEL, .kernel = self->push},
                                 {lift == 0 ? KN_DEFORM_SMOOTH : KN_DEFORM_NOTHING,
                                  {self->pressure, .count = self->mesh.positions.count},
                                  0.6f,
                                  .iterations = 4}};
    kn_touch_stack(kn, self->stack);
    kn_deform(kn, self->stack, stack, 2);
    kn_copy(kn, self->clay, 0, self->mesh.positions.buffer, 0, clay_size(self));
}

static void go_back(sculpt *self)
{
    kn_context *kn = self->start->kn;
    const demo_mesh *mesh = &self->mesh;
    self->strokes -= self->to_undo;
    self->undoable -= self->to_undo;
    self->to_undo = 0;
    kn_copy(kn, self->clay, 0, self->history[self->strokes % MOST_UNDOS], 0, clay_size(self));
    kn_copy(kn, mesh->positions.buffer, 0, self->clay, 0, clay_size(self));
    kn_rebuild_normals(kn, mesh->topology, mesh->positions, mesh->normals);
}

/* Until the user takes over, one long stroke winds a ridge around the ball. */
static void show_off(sculpt *self, double dt)
{
    for (int part = 0; part < 4; part++) {
        const double along = (self->start->info->time + dt * part / 4) / 3,
                     down = 0.25 + 2.4 * along;
        kn_hit at = {.point = {(float)(sin(down) * sin(16 * along)), (float)cos(down),
                               (float)(sin(down) * cos(16 * along))}};
        memcpy(at.normal, at.point, sizeof at.normal);
        if (along < 1) brush(self, &at, (float)(1.9 * dt * sin(down)));
    }
}

static void record_sculpt(void *demo, const kn_scene_step *step)
{
    sculpt *self = demo;
    const kn_input *input = step->input;
    const bool presses = input->left || input->right;
    if (self->to_undo) go_back(self);
    if (presses && self->shows_off) self->shows_off = self->in_stroke = false;
    if (self->shows_off && !step->paused) show_off(self, step->dt);
    demo_feel(self->start->kn, &self->hand, &self->mesh, step);
    if (!presses && !self->shows_off) self->in_stroke = false;
    if (!presses || !self->hand.hit.found) return;
    brush(self, &self->hand.hit, input->shift ? 0 : (float)(input->left ? step->dt : -step->dt));
}

static kn_status draw_sculpt(void *demo, bool wireframe)
{
    const sculpt *self = demo;
    return demo_draw_on_stage(self->start, &self->mesh.geometry, 1, wireframe);
}

const demo_type sculpt_demo = {
    .summary = "pull, push and smooth a mesh with the mouse, and --export it",
    .hint = "Left pulls, right pushes, Shift smooths, Ctrl+Z undoes. Alt+drag turns the view.",
    .size = sizeof(sculpt),
    .takes = DEMO_TAKES_MESH,
    .open = open_sculpt,
    .close = close_sculpt,
    .undo = undo_stroke,
    .record = record_sculpt,
    .draw = draw_sculpt};
