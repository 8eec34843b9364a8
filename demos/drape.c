/* A sheet falls on a model and folds on itself. A tree of the model's triangles keeps it outside.
 */
#include "demo.h"

#include <math.h>
#include <stdio.h>

enum { SIDE, WIND, FRICTION };
enum { TEXELS = 512 };

typedef struct drape {
    const demo_start *start;
    demo_mesh model, sheet;
    demo_fit fit;
    kn_tree tree;
    kn_cloth cloth;
    float spacing; /* of the sheet's vertices */
    demo_hand hand;
    kn_geometry exported;
} drape;

static const float model_radius = 1, sheet_width = 2.5f;

/* Turned and tilted a little, so that it falls unevenly, as a thrown one does. */
static void hold_above(kn_model *sheet, float top)
{
    for (float *p = sheet->positions; p < sheet->positions + 3 * sheet->vertex_count; p += 3) {
        const float x = p[0] * sheet_width / 2, z = p[2] * sheet_width / 2;
        p[0] = 0.94f * x - 0.342f * z;
        p[1] = top + 0.3f + 0.04f * x;
        p[2] = 0.342f * x + 0.94f * z;
    }
}

/* A thread's colour: checks, inside a border. */
static const uint8_t *thread_at(size_t texel)
{
    static const uint8_t cream[] = {244, 236, 218}, blue[] = {38, 92, 160}, red[] = {204, 62, 44};
    const size_t from_hem = texel < TEXELS / 2 ? texel : TEXELS - 1 - texel;
    if (from_hem < 32) return from_hem >= 8 && from_hem < 24 ? red : cream;
    return (from_hem + 8) / 16 % 2 ? cream : blue;
}

/* A gingham: each texel is the mean of the two threads that cross there. */
static bool weave(drape *self, kn_error *error)
{
    uint8_t(*texels)[4] = kn_allocate(self->start->kn, (size_t)TEXELS * TEXELS, sizeof *texels);
    if (!texels) return false;
    for (size_t i = 0; i < (size_t)TEXELS * TEXELS; i++) {
        const uint8_t *warp = thread_at(i % TEXELS), *weft = thread_at(i / TEXELS);
        for (size_t c = 0; c < 4; c++)
            texels[i][c] = (uint8_t)(c < 3 ? (warp[c] + weft[c]) / 2 : 255);
    }
    const kn_material gingham = {{1, 1, 1, 1}, *texels, TEXELS, .texture_height = TEXELS};
    kn_model woven = *self->sheet.model;
    woven.parts = (const kn_part *const[]){&(kn_part){0, woven.index_count, &gingham}};
    woven.part_count = 1;
    kn_free_materials(self->start->engine, self->sheet.materials);
    self->sheet.geometry.materials = self->sheet.materials =
        kn_upload_materials(self->start->engine, &woven, error);
    kn_free(self->start->kn, texels);
    return self->sheet.materials;
}

static bool open_drape(void *demo, const demo_start *start, kn_error *error)
{
    drape *self = demo;
    self->start = start;
    kn_model *model = demo_load_mesh(start, "assets/baker.glb", error);
    if (!model) return false;
    self->fit = demo_fit_model(model, model_radius, false, 0);
    if (!demo_take_mesh(start, model, &self->model, error)) return false;

    const int side = start->settings[SIDE] > 1 ? (int)start->settings[SIDE]
                     : start->on_cpu           ? 48
                                               : 128;
    char grid[32];
    snprintf(grid, sizeof grid, "grid:%d", side);
    kn_model *sheet = kn_load_model(grid, error);
    if (!sheet) return false;
    hold_above(sheet, model->bounds_max[1]);
    self->spacing = sheet_width / (float)(side - 1);
    if (!demo_take_mesh(start, sheet, &self->sheet, error) || !weave(self, error)) return false;

    demo_show(start, &self->sheet.geometry, (const float[]){-1.4f, 0, -1.4f},
              (const float[]){1.4f, model->bounds_max[1] + 0.4f, 1.4f});
    start->info->reads_mouse = true;
    kn_context *kn = start->kn;
    kn_begin(kn);
    self->tree = kn_create_tree(kn, &(kn_tree_desc){self->model.positions, self->model.indices,
                                                    .index_count = model->index_count});
    self->cloth = kn_create_cloth(kn, &(kn_cloth_desc){self->sheet.topology, self->sheet.positions,
                                                       .normals = self->sheet.normals});
    return kn_end(kn) == KN_OK;
}

static void close_drape(void *demo)
{
    drape *self = demo;
    demo_close_hand(self->start->kn, &self->hand);
    demo_close_mesh(&self->sheet);
    demo_close_mesh(&self->model);
}

static void aim_drape(void *demo, kn_camera *camera)
{
    (void)demo;
    camera->distance *= 0.5f;
    camera->target[1] *= 0.68f;
}

static void record_drape(void *demo, const kn_scene_step *step)
{
    drape *self = demo;
    const double *settings = self->start->settings;
    const kn_cloth_collider ground = {.radius = 0.005f, .friction = 0.4f, .normal = {0, 1, 0}};
    /* A longer step takes longer, so a slow device gets slow motion rather than slower frames. */
    kn_cloth_step next = {step->paused ? 0 : (float)fmin(step->dt, 1 / 30.0),
                          .gravity = {0, -9.8f, 0},
                          .wind = {(float)settings[WIND]},
                          .drag = 3,
                          .damping = 1.5f,
                          .bend_compliance = 2,
                          .colliders = &ground,
                          .collider_count = 1,
                          .tree = self->tree,
                          .tree_friction = (float)settings[FRICTION],
                          .self_distance = 1.3f * self->spacing};
    demo_drag_cloth(self->start->kn, &self->hand, &self->sheet, step, &next);
    kn_step_cloth(self->start->kn, self->cloth, &next);
}

static kn_status draw_drape(void *demo, bool wireframe)
{
    const drape *self = demo;
    return demo_draw_on_stage(
        self->start, (kn_geometry[]){self->sheet.geometry, self->model.geometry}, 2, wireframe);
}

static void finish_drape(void *demo, demo_figures *figures)
{
    (void)figures;
    drape *self = demo;
    demo_export_unfitted(self->start, &self->sheet, self->fit, &self->exported);
}

const demo_type drape_demo = {
    .summary = "a sheet falls on any model, and folds on itself",
    .hint = "Drag the sheet. Alt+drag turns the view.",
    .size = sizeof(drape),
    .takes = DEMO_TAKES_MESH,
    .settings = {[SIDE] = {"side", 0, 0, 1024, .whole = true, .fixed = true},
                 [WIND] = {"wind", 0, 0, 12, .whole = false},
                 [FRICTION] = {"friction", 0.8, 0, 2, .whole = false}},
    .open = open_drape,
    .close = close_drape,
    .aim = aim_drape,
    .record = record_drape,
    .draw = draw_drape,
    .finish = finish_drape};
