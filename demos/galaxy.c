/* As many stars as the device can hold. One kernel moves each star and adds its light to the
 * picture, so a frame reads and writes each star once. */
#include "demo.h"

#include <math.h>

/* The light of the whole galaxy, in frames of white, and the least that reaches the canvas for
 * certain: one of its steps in each channel. */
static const double total_light = 0.42, faintest_star = 3.0 / 1024;
static const float usual_distance = 2.5f;

enum { CLOUDS = 1 << 17, GROUP = 256 }; /* as in galaxy.cl */

/* With fewer stars in a cloud, a work group would spend more on its tile than on them. */
enum { LEAST_FOR_TILES = 1024 * CLOUDS };

typedef struct galaxy {
    const demo_start *start;
    kn_kernel form, orbit;
    size_t count, work_items;
    bool splats;
    kn_geometry stars; /* unless they are splatted */
    bool formed;
    double star_light; /* red, green and blue together, in the latest frame */
    float exposure;
} galaxy;

static bool open_galaxy(void *demo, const demo_start *start, kn_error *error)
{
    galaxy *self = demo;
    kn_context *kn = start->kn;
    const bool splats = demo_draws(start, "splat", "splat");
    self->start = start;
    self->count = demo_points(start, splats ? 1 << 25 : 1 << 21, splats ? 1 << 19 : 1 << 16);
    if (self->count > INT32_MAX)
        return demo_fail(error, "galaxy: --points is too large; it has at most %d stars",
                         INT32_MAX);
    self->splats = splats;
    const kn_buffer state = demo_buffer(kn, "stars", self->count * sizeof(uint64_t[2]), NULL);
    const bool by_cloud = splats && self->count >= LEAST_FOR_TILES;
    self->work_items = by_cloud ? (size_t)CLOUDS * GROUP : self->count;
    const kn_program program =
        demo_load_program(start, "galaxy", splats ? (const char *[]){"SPLAT", NULL} : NULL);
    self->form = kn_create_kernel(kn, program, "form");
    self->orbit = kn_create_kernel(kn, program, by_cloud ? "orbit_clouds" : "orbit");
    kn_set_buffer(kn, self->form, "stars", state);
    kn_set_buffer(kn, self->orbit, "stars", state);
    kn_set_uint(kn, self->form, "count", (uint32_t)self->count);
    kn_set_uint(kn, self->orbit, "count", (uint32_t)self->count);
    self->stars.vertex_count = self->count;
    demo_show(start, &self->stars, (const float[]){-1, -0.2f, -1}, (const float[]){1, 0.2f, 1});
    start->info->reads_mouse = true;
    if (splats) {
        start->info->geometry = NULL;
        return true;
    }
    const size_t size = self->count * sizeof(float[3]);
    const kn_buffer position = demo_shared_buffer(kn, "position", size, NULL);
    const kn_buffer color = demo_shared_buffer(kn, "color", size, NULL);
    kn_set_buffer(kn, self->orbit, "position", position);
    kn_set_buffer(kn, self->orbit, "color", color);
    self->stars.position = (kn_attribute){kn_gl_buffer(kn, position), .lanes = 3};
    self->stars.color = (kn_attribute){kn_gl_buffer(kn, color), .lanes = 3};
    return true;
}

static void aim_galaxy(void *demo, kn_camera *camera)
{
    (void)demo;
    camera->target[1] = -0.1f;
    camera->pitch = 0.62f;
    camera->distance = usual_distance;
}

static void reset_galaxy(void *demo)
{
    ((galaxy *)demo)->formed = false;
}

/* Where the mouse's ray meets the disc, then how hard it pulls there. */
static void set_hand(const galaxy *self, const kn_scene_step *step)
{
    float from[3], way[3];
    kn_mouse_ray(step->camera, step->input, from, way);
    const float along =
        from[1] * way[1] < 0 ? fminf(-from[1] / way[1], 100) : step->camera->distance;
    const float hand[] = {from[0] + way[0] * along, from[1] + way[1] * along,
                          from[2] + way[2] * along,
                          (float)(step->input->left - step->input->right)};
    kn_set_vector(self->start->kn, self->orbit, "hand", KN_FLOAT, 4, hand);
}

/* Stars that would be fainter than the canvas can count are brightened, and the exposure cut. From
 * far away they dim all the same, or the few pixels that they then share would overflow. */
static void choose_light(galaxy *self, const kn_scene_step *step)
{
    const double pixels = pow(fmin(step->input->width, step->input->height), 2);
    const double wanted = 3 * total_light * pixels / (double)self->count;
    const double nearness = pow(usual_distance / step->camera->distance, 2);
    self->star_light = fmax(wanted, faintest_star) * fmin(nearness, 1);
    self->exposure = (float)(wanted * nearness / self->star_light);
}

static void record_galaxy(void *demo, const kn_scene_step *step)
{
    galaxy *self = demo;
    kn_context *kn = self->start->kn;
    if (!self->formed) kn_run(kn, self->form, self->count);
    self->formed = true;
    set_hand(self, step);
    choose_light(self, step);
    kn_set_float(kn, self->orbit, "dt", step->paused ? 0 : (float)step->dt);
    if (!self->splats) kn_run(kn, self->orbit, self->count);
}

static kn_status draw_galaxy(void *demo, bool wireframe)
{
    (void)wireframe;
    const galaxy *self = demo;
    const demo_start *start = self->start;
    kn_set_look(start->engine, &(kn_look){self->splats ? self->exposure : 1, 0.2f, .night = true});
    if (!self->splats) {
        (demo_draws(start, "sprites", "") ? kn_draw_sprites : kn_draw)(start->engine, &self->stars);
        return KN_OK;
    }
    const kn_splats stars = {
        .kernel = self->orbit, .count = self->work_items, .brightness = (float)self->star_light};
    const kn_status status = kn_draw_splats(start->engine, start->kn, &stars);
    kn_set_float(start->kn, self->orbit, "dt", 0); /* a screenshot draws the same frame again */
    return status;
}

static void finish_galaxy(void *demo, demo_figures *figures)
{
    const galaxy *self = demo;
    double light[3];
    if (!self->splats || kn_sum_splats(self->start->kn, light) != KN_OK) return;
    demo_add_figure(figures, "on_screen",
                    (light[0] + light[1] + light[2]) / self->star_light / (double)self->count);
}

const demo_type galaxy_demo = {
    .summary = "millions of stars, moved and splatted by one kernel; the mouse pulls them",
    .hint = "Left pulls the stars, and right pushes. Alt+drag turns the view.",
    .size = sizeof(galaxy),
    .takes = DEMO_TAKES_POINTS | DEMO_TAKES_DRAW,
    .open = open_galaxy,
    .aim = aim_galaxy,
    .reset = reset_galaxy,
    .record = record_galaxy,
    .draw = draw_galaxy,
    .finish = finish_galaxy};
