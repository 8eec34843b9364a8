/* A stack of deformers on any mesh, with a kernel of the demo's own in it. */
#include "demo.h"

#include <math.h>

enum { ANIMATE, TWIST, BEND, TAPER, WAVE, NOISE, BULGE, SMOOTH };

typedef struct deform {
    const demo_start *start;
    demo_mesh mesh;
    kn_stack stack;
    kn_kernel inflate;
} deform;

static bool open_deform(void *demo, const demo_start *start, kn_error *error)
{
    deform *self = demo;
    kn_context *kn = start->kn;
    self->start = start;
    if (!demo_open_mesh(start, "assets/baker.glb", &self->mesh, error)) return false;
    const demo_mesh *mesh = &self->mesh;
    demo_show(start, &mesh->geometry, mesh->model->bounds_min, mesh->model->bounds_max);
    self->inflate = kn_create_kernel(kn, demo_load_program(start, "deform", NULL), "inflate");
    kn_set_float(kn, self->inflate, "size",
                 kn_frame_bounds(mesh->model->bounds_min, mesh->model->bounds_max).radius);
    kn_begin(kn);
    self->stack = kn_create_stack(
        kn, &(kn_stack_desc){mesh->positions, mesh->normals, .topology = mesh->topology});
    return kn_end(kn) == KN_OK;
}

static void close_deform(void *demo)
{
    demo_close_mesh(&((deform *)demo)->mesh);
}

/* A slider's value, swung to and fro at a pace of its own. */
static float swung(const deform *self, int setting)
{
    const double *settings = self->start->settings, time = self->start->info->time;
    return (float)(settings[setting] *
                   (settings[ANIMATE] > 0 ? sin(time * (2.1 - 0.31 * setting) + 1) : 1));
}

static void record_deform(void *demo, const kn_scene_step *step)
{
    (void)step;
    const deform *self = demo;
    const double *settings = self->start->settings;
    const float *low = self->mesh.model->bounds_min, *high = self->mesh.model->bounds_max;
    const kn_camera box = kn_frame_bounds(low, high);
    const float size = box.radius, phase = (float)(settings[ANIMATE] * self->start->info->time);

    /* The middle layer of a cage of three moves outwards. */
    float cage[3][3][3][3] = {0};
    for (int z = 0; z < 3; z++)
        for (int x = 0; x < 3; x++) {
            cage[z][1][x][0] = (float)(x - 1) * (high[0] - low[0]) * swung(self, BULGE);
            cage[z][1][x][2] = (float)(z - 1) * (high[2] - low[2]) * swung(self, BULGE);
        }
    kn_deformer stack[] = {{KN_DEFORM_KERNEL, .kernel = self->inflate},
                           {KN_DEFORM_NOISE, .amount = (float)settings[NOISE] * size,
                            .frequency = 5 / size, .phase = phase},
                           {KN_DEFORM_SMOOTH, .amount = settings[SMOOTH] > 0 ? 0.5f : 0,
                            .iterations = (uint32_t)settings[SMOOTH]},
                           {KN_DEFORM_LATTICE, .amount = swung(self, BULGE), .divisions = {3, 3, 3},
                            .values = ***cage, .value_count = 81},
                           {KN_DEFORM_TAPER, .amount = swung(self, TAPER)},
                           {KN_DEFORM_TWIST, .amount = swung(self, TWIST)},
                           {KN_DEFORM_WAVE, .amount = (float)settings[WAVE] * size,
                            .direction = {1}, .frequency = 1.5f, .phase = 4 * phase},
                           {KN_DEFORM_BEND, .amount = swung(self, BEND), .direction = {1}}};

    /* Each works along the model's height, and the lattice in its box. */
    for (kn_deformer *it = stack + 1; it < stack + sizeof stack / sizeof *stack; it++) {
        for (int axis = 0; axis < 3; axis++) {
            const bool spans = axis == 1 || it->kind == KN_DEFORM_LATTICE;
            it->from[axis] = spans ? low[axis] - 0.01f * size : box.target[axis];
            it->to[axis] = spans ? high[axis] + 0.01f * size : box.target[axis];
        }
        if (it->amount == 0) it->kind = KN_DEFORM_NOTHING;
    }
    kn_deform(self->start->kn, self->stack, stack, sizeof stack / sizeof *stack);
}

static kn_status draw_deform(void *demo, bool wireframe)
{
    const deform *self = demo;
    return demo_draw_on_stage(self->start, &self->mesh.geometry, 1, wireframe);
}

const demo_type deform_demo = {.summary = "a stack of deformers on any mesh",
                               .size = sizeof(deform),
                               .takes = DEMO_TAKES_MESH,
                               .settings = {[ANIMATE] = {"animate", 1, 0, 1, .whole = true},
                                            [TWIST] = {"twist", 1.6, -7, 7, .whole = false},
                                            [BEND] = {"bend", 0.7, -3, 3, .whole = false},
                                            [TAPER] = {"taper", 0.25, -1, 2, .whole = false},
                                            [WAVE] = {"wave", 0.02, 0, 0.2, .whole = false},
                                            [NOISE] = {"noise", 0, 0, 0.3, .whole = false},
                                            [BULGE] = {"bulge", 0.3, -1, 2, .whole = false},
                                            [SMOOTH] = {"smooth", 0, 0, 50, .whole = true}},
                               .open = open_deform,
                               .close = close_deform,
                               .record = record_deform,
                               .draw = draw_deform};
