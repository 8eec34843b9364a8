/* Sparks fly from a mesh that a kernel is deforming, and bounce off it. Its smoke is sorted. A
 * kernel of the demo's own cools each spark, more at each bounce. */
#include "demo.h"

enum { SPARK, SMOKE, CHIP };

typedef struct sparks {
    const demo_start *start;
    kn_kernel melt;
    demo_mesh ember, props[3], chip;
    kn_tree tree;                  /* the ember's */
    kn_particles particles, chips; /* apart, as each chip is a mesh */
} sparks;

typedef struct prop {
    const char *model;
    kn_collider_desc collider;
} prop;

static const prop props[] = {
    {"cube:2",
     {KN_COLLIDE_BOX, .position = {0, -0.1f, 0}, .half_size = {3.2f, 0.1f, 3.2f}, .bounce = 0.45f,
      .friction = 0.15f}},
    {"cube:2",
     {KN_COLLIDE_BOX, .position = {1.3f, 0.35f, -0.4f}, .half_size = {0.45f, 0.35f, 0.45f},
      .bounce = 0.55f, .friction = 0.1f}},
    {"sphere:33",
     {KN_COLLIDE_SPHERE, .position = {-1.1f, 0.5f, 0.6f}, .radius = 0.5f, .bounce = 0.6f}}};

/* A built-in model, scaled and moved on the host, in dark iron. */
static bool make_prop(const demo_start *start, const prop *shape, demo_mesh *made, kn_error *error)
{
    kn_model *model = kn_load_model(shape->model, error);
    const kn_collider_desc *at = &shape->collider;
    for (size_t i = 0; model && i < 3 * model->vertex_count; i++)
        model->positions[i] =
            at->position[i % 3] + model->positions[i] * (at->radius + at->half_size[i % 3]);
    if (!model || !demo_take_mesh(start, model, made, error)) return false;
    const size_t size = model->vertex_count * sizeof(float[3]);
    for (size_t i = 0; i < 3 * model->vertex_count; i++)
        model->positions[i] = i % 3 == 2 ? 0.13f : 0.1f;
    const kn_buffer iron = demo_shared_buffer(start->kn, "iron", size, model->positions);
    made->geometry.color = (kn_attribute){kn_gl_buffer(start->kn, iron), .lanes = 3};
    made->geometry.gloss = 0.75f; /* with no sky to mirror, it loses the studio's sheen */
    return true;
}

static void start_particles(sparks *self, kn_program program)
{
    kn_context *kn = self->start->kn;
    const size_t capacity = demo_points(self->start, 30000, 5000);
    const kn_kernel cool = kn_create_kernel(kn, program, "cool");
    kn_set_buffer(kn, cool, "heat", demo_buffer(kn, "heat", capacity * sizeof(float), NULL));
    self->particles =
        kn_create_particles(kn, &(kn_particles_desc){capacity, .prewarm = 3, .kernel = cool});

    self->chips = kn_create_particles(kn, &(kn_particles_desc){64, .prewarm = 3});
    const float sparse = self->start->on_cpu ? 2.2f : 1;
    /* A splat puts all of a puff's light in one pixel. */
    const bool smokes = !demo_draws(self->start, "splat", "sprites");
    kn_emitter_desc emitters[] = {
        [SPARK] = {.rate = 0.2 * (double)capacity,
                   .lifetime = {1.2f, 3.2f},
                   .speed = {0.4f, 2.6f},
                   .spread = 0.5f,
                   .size = {0.002f * sparse, 0.011f * sparse},
                   .keys = {{0.8f, 1, {1, 1, 1, 1}}, {1, 1, {1, 1, 1, 0}}}},
        [SMOKE] = {.rate = smokes ? 110 / (sparse * sparse) : 0,
                   .lifetime = {2, 3.5f},
                   .speed = {0.1f},
                   .blended = true,
                   .keys = {{0, 0.2f, {1.2f, 0.3f, 0.05f, 0}},
                            {0.2f, 0.5f, {0.35f, 0.12f, 0.05f, 0.1f * sparse}},
                            {0.5f, 0.9f, {0.07f, 0.06f, 0.07f, 0.12f * sparse}},
                            {1, 1.5f, {0.04f, 0.045f, 0.06f, 0}}}},
        [CHIP] = {.rate = 10,
                  .lifetime = {4},
                  .speed = {1, 2.5f},
                  .size = {0.015f, 0.035f},
                  .spin = {3, 9},
                  .color = {0.9f, 0.2f, 0.03f, 1},
                  .collision_radius = 0.03f,
                  .keys = {{0, 1, {2, 2, 2, 1}},
                           {0.8f, 1, {0.1f, 0.2f, 0.9f, 1}},
                           {1, 0, {0.05f, 0.2f, 1, 1}}}}};
    for (uint32_t i = SPARK; i <= CHIP; i++) {
        emitters[i].shape = KN_EMIT_MESH;
        emitters[i].mesh_positions = self->ember.positions;
        emitters[i].mesh_indices = self->ember.indices;
        emitters[i].index_count = self->ember.geometry.index_count;
        kn_set_emitter(kn, i == CHIP ? self->chips : self->particles, i, &emitters[i]);
    }
    const kn_force_desc forces[] = {
        {KN_FORCE_GRAVITY, .vector = {0, -6, 0}, .emitters = ~(1U << SMOKE)},
        {KN_FORCE_DRAG, .vector = {0.15f, 0.7f, 0}, .strength = 1.5f, .emitters = 1 << SMOKE},
        {KN_FORCE_CURL, .vector = {0, 0.3f, 0}, .strength = 0.7f, .radius = 0.9f,
         .emitters = 1 << SMOKE}};
    for (uint32_t i = 0; i < 6; i++) {
        const kn_particles system = i < 3 ? self->particles : self->chips;
        kn_set_force(kn, system, i % 3, &forces[i % 3]);
        kn_set_collider(kn, system, i % 3, &props[i % 3].collider);
    }
    const kn_collider_desc ember = {KN_COLLIDE_MESH, .tree = self->tree, .bounce = 0.5f,
                                    .friction = 0.1f, .emitters = ~(1U << SMOKE)};
    kn_set_collider(kn, self->particles, 3, &ember);
    kn_set_collider(kn, self->chips, 3, &ember);
}

static void melt(const sparks *self)
{
    kn_set_float(self->start->kn, self->melt, "time", (float)self->start->info->time);
    kn_run(self->start->kn, self->melt, self->ember.positions.count);
}

static bool open_sparks(void *demo, const demo_start *start, kn_error *error)
{
    sparks *self = demo;
    kn_context *kn = start->kn;
    self->start = start;
    for (size_t i = 0; i < 3; i++)
        if (!make_prop(start, &props[i], &self->props[i], error)) return false;
    if (!make_prop(start, &(prop){"cube:2", {.radius = 1}}, &self->chip, error) ||
        !demo_open_mesh(start, start->on_cpu ? "sphere:33" : "sphere", &self->ember, error))
        return false;
    const kn_model *model = self->ember.model;
    const size_t size = model->vertex_count * sizeof(float[3]);
    const kn_buffer color = demo_shared_buffer(kn, "color", size, NULL);
    self->ember.geometry.color = (kn_attribute){kn_gl_buffer(kn, color), .lanes = 3};

    const kn_program program = demo_load_program(start, "sparks", NULL);
    self->melt = kn_create_kernel(kn, program, "melt");
    kn_set_buffer(kn, self->melt, "rest_position",
                  demo_buffer(kn, "rest_position", size, model->positions));
    kn_set_buffer(kn, self->melt, "position", self->ember.positions.buffer);
    kn_set_buffer(kn, self->melt, "color", color);
    kn_set_vector(kn, self->melt, "bounds_min", KN_FLOAT, 3, model->bounds_min);
    kn_set_vector(kn, self->melt, "bounds_max", KN_FLOAT, 3, model->bounds_max);
    kn_begin(kn);
    melt(self);
    self->tree =
        kn_create_tree(kn, &(kn_tree_desc){self->ember.positions, self->ember.indices,
                                           .index_count = self->ember.geometry.index_count});
    kn_end(kn);
    start_particles(self, program);
    demo_show(start, &self->ember.geometry, (const float[]){-1.2f, -0.2f, -1.2f},
              (const float[]){1.2f, 2.7f, 1.2f});
    return true;
}

static void close_sparks(void *demo)
{
    sparks *self = demo;
    demo_close_mesh(&self->ember);
    demo_close_mesh(&self->chip);
    for (size_t i = 0; i < 3; i++) demo_close_mesh(&self->props[i]);
}

static void record_sparks(void *demo, const kn_scene_step *step)
{
    const sparks *self = demo;
    kn_context *kn = self->start->kn;
    melt(self);
    kn_refit_tree(kn, self->tree);
    kn_rebuild_normals(kn, self->ember.topology, self->ember.positions, self->ember.normals);

    kn_particles_update update = {step->paused ? 0 : step->dt, .sort = true};
    kn_mouse_ray(step->camera, step->input, update.eye, (float[3]){0});
    kn_update_particles(kn, self->particles, &update);
    kn_update_particles(kn, self->chips, &(kn_particles_update){.dt = update.dt});
}

static kn_status draw_sparks(void *demo, bool wireframe)
{
    sparks *self = demo;
    const demo_start *start = self->start;
    self->ember.geometry.wireframe = wireframe;
    kn_set_look(start->engine, &(kn_look){.bloom = 0.25f, .night = true});
    kn_draw(start->engine, &self->ember.geometry);
    for (size_t i = 0; i < 3; i++) kn_draw(start->engine, &self->props[i].geometry);
    kn_draw_particles(start->engine, start->kn, self->chips,
                      &(kn_particle_style){.mesh = &self->chip.geometry});
    return demo_draw_particles(start, self->particles, &(kn_particle_style){.stretch = 0.035f});
}

const demo_type sparks_demo = {
    .summary = "sparks from a molten mesh bounce off it and other colliders, through sorted smoke",
    .size = sizeof(sparks),
    .takes = DEMO_TAKES_MESH | DEMO_TAKES_POINTS | DEMO_TAKES_DRAW,
    .open = open_sparks,
    .close = close_sparks,
    .record = record_sparks,
    .draw = draw_sparks};
