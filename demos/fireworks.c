/* Sub-emitters: a rocket leaves a trail and dies into stars, which trail glitter and crackle. The
 * game hears of each burst as an event. Here it counts them; it could as well play a sound. */
#include "demo.h"

#include <math.h>

enum { ROCKET, EXHAUST, STAR, GLITTER, CRACKLE, FLASH };
enum { ROCKETS_A_SECOND };

typedef struct fireworks {
    const demo_start *start;
    kn_particles sky;
    double due;
    uint32_t launched, heard;
} fireworks;

static const kn_emitter_desc rocket = {.shape = KN_EMIT_CONE,
                                       .radius = 0.1f,
                                       .spread = 0.16f,
                                       .lifetime = {1.3f, 1.7f},
                                       .speed = {15, 21},
                                       .size = {0.3f},
                                       .report_deaths = true};

static void set_emitters(kn_context *kn, kn_particles sky, float density)
{
    const kn_emitter_desc emitters[] = {
        [EXHAUST] = {.trigger = KN_WHILE_ALIVE,
                     .parent = ROCKET,
                     .rate = 160,
                     .lifetime = {0.3f, 0.9f},
                     .speed = {0.1f, 0.8f},
                     .size = {0.1f},
                     .color = {9, 4, 1.2f, 1},
                     .keys = {{0, 1, {1, 1, 1, 1}}, {1, 0.5f, {1, 0.3f, 0.1f, 0}}}},
        [STAR] = {.trigger = KN_ON_DEATH,
                  .parent = ROCKET,
                  .count = (uint32_t)(320 * density),
                  .lifetime = {1.5f, 2.1f},
                  .speed = {9.5f, 11},
                  .inherit_velocity = 0.3f,
                  .size = {0.2f},
                  .keys = {{0, 1, {30, 30, 30, 1}},
                           {0.6f, 1, {20, 20, 20, 1}},
                           {1, 0.6f, {8, 6, 4, 0.2f}}}},
        [GLITTER] = {.trigger = KN_WHILE_ALIVE,
                     .parent = STAR,
                     .rate = 70 * density,
                     .lifetime = {0.3f, 0.9f},
                     .speed = {0, 0.12f},
                     .size = {0.075f / sqrtf(density)},
                     .keys = {{0, 1, {5, 5, 5, 1}}, {1, 0.7f, {2.5f, 1.2f, 0.5f, 0}}}},
        [CRACKLE] = {.trigger = KN_ON_DEATH,
                     .parent = STAR,
                     .count = 3,
                     .lifetime = {0.1f, 0.45f},
                     .speed = {0.5f, 2.5f},
                     .size = {0.11f},
                     .color = {14, 10, 6, 1},
                     .keys = {{0, 1, {1, 1, 1, 1}}, {1, 0.3f, {1, 0.6f, 0.3f, 0}}}},
        [FLASH] = {.trigger = KN_ON_DEATH,
                   .parent = ROCKET,
                   .count = 1,
                   .lifetime = {0.5f},
                   .size = {9},
                   .keys = {{0, 0.3f, {3, 3, 3, 1}},
                            {0.2f, 1, {0.1f, 0.1f, 0.1f, 1}},
                            {1, 1.4f, {0.05f, 0.05f, 0.05f, 0}}}}};
    for (uint32_t i = EXHAUST; i <= FLASH; i++) kn_set_emitter(kn, sky, i, &emitters[i]);
}

static bool open_fireworks(void *demo, const demo_start *start, kn_error *error)
{
    (void)error;
    fireworks *self = demo;
    kn_context *kn = start->kn;
    const size_t capacity = demo_points(start, 1 << 18, 1 << 15);
    self->start = start;
    self->sky = kn_create_particles(kn, &(kn_particles_desc){capacity, .step = 1.0 / 60});
    set_emitters(kn, self->sky, fmaxf(sqrtf((float)capacity / (1 << 18)), 0.1f));
    kn_set_force(kn, self->sky, 0,
                 &(kn_force_desc){KN_FORCE_GRAVITY, .vector = {0, -8, 0}, .emitters = 1 << ROCKET});
    kn_set_force(kn, self->sky, 1,
                 &(kn_force_desc){KN_FORCE_GRAVITY, .vector = {0, -2, 0},
                                  .emitters = 1 << STAR | 1 << GLITTER});
    kn_set_force(kn, self->sky, 2,
                 &(kn_force_desc){KN_FORCE_DRAG, .strength = 1.4f, .emitters = ~(1U << ROCKET)});
    demo_show(start, &(kn_geometry){.vertex_count = capacity}, (const float[]){-14, 4, -4},
              (const float[]){14, 24, 4});
    start->info->geometry = NULL;
    return true;
}

static void aim_fireworks(void *demo, kn_camera *camera)
{
    (void)demo;
    camera->yaw = 0;
    camera->pitch = -0.1f;
    camera->distance = 46;
}

static void launch(fireworks *self)
{
    static const float colors[][3] = {
        {1, 0.42f, 0.1f}, {0.15f, 0.4f, 1}, {1, 0.1f, 0.3f}, {0.15f, 0.9f, 0.4f}, {0.6f, 0.2f, 1}};
    const float *color = colors[self->launched % (sizeof colors / sizeof *colors)];
    kn_emitter_desc next = rocket;
    next.position[0] = 32 * (fmodf(0.5f + 0.381966f * (float)(self->launched++ % 1000), 1) - 0.5f);
    for (int i = 0; i < 4; i++) next.color[i] = i < 3 ? color[i] : 1;
    kn_set_emitter(self->start->kn, self->sky, ROCKET, &next);
    kn_burst(self->start->kn, self->sky, ROCKET, 1);
}

static void listen(void *demo)
{
    fireworks *self = demo;
    kn_particles_report report = {0};
    kn_poll_particles(self->start->kn, self->sky, &report);
    for (size_t i = 0; i < report.event_count; i++)
        self->heard += report.events[i].kind == KN_EVENT_DEATH;
    self->start->info->elements = report.alive;
}

static void advance(fireworks *self, double dt)
{
    self->due -= dt * self->start->settings[ROCKETS_A_SECOND];
    if (self->due <= 0) launch(self);
    if (self->due <= 0) self->due = 1;
    kn_update_particles(self->start->kn, self->sky, &(kn_particles_update){.dt = dt});
}

static void record_fireworks(void *demo, const kn_scene_step *step)
{
    fireworks *self = demo;
    /* The show is under way when the window opens. */
    for (int left = self->launched ? 0 : 30; left > 0; left--) advance(self, 0.1);
    if (!step->paused) advance(self, step->dt);
}

static kn_status draw_fireworks(void *demo, bool wireframe)
{
    (void)wireframe;
    const fireworks *self = demo;
    kn_set_look(self->start->engine, &(kn_look){.bloom = 0.25f, .night = true});
    return demo_draw_particles(self->start, self->sky, &(kn_particle_style){.stretch = 0.03f});
}

static void finish_fireworks(void *demo, demo_figures *figures)
{
    fireworks *self = demo;
    listen(self);
    demo_add_figure(figures, "rockets", self->launched);
    demo_add_figure(figures, "bursts", self->heard);
}

const demo_type fireworks_demo = {
    .summary = "rockets that burst into more particles, and tell the game when they do",
    .size = sizeof(fireworks),
    .takes = DEMO_TAKES_POINTS | DEMO_TAKES_DRAW,
    .settings = {[ROCKETS_A_SECOND] = {"rockets", 2.6, 0.2, 10, .whole = false}},
    .open = open_fireworks,
    .aim = aim_fireworks,
    .poll = listen,
    .record = record_fireworks,
    .draw = draw_fireworks,
    .finish = finish_fireworks};
