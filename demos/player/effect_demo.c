/* An effect file as a demo: it plays over a floor, from the draft that the panel edits. */
#include <math.h>
#include <string.h>

#include "draft.h"
#include "gallery.h"
#include "json_edit.h"
#include "report.h"

enum { LOOP, MOVE, COPIES, HEIGHT, SCALE, RATE, NIGHT };
enum { MOST_COPIES = 1024 };

typedef struct effect_state {
    const demo_start *start;
    kn_particles pool;
    kn_effect effect;
    kn_playing plays[MOST_COPIES];
    demo_mesh mesh;
    bool has_trail, has_mesh; /* a trail shows only while its play moves */
    bool started;
    uint64_t version;
    kn_error error;
    kn_particles_report report;
    uint64_t play_count, events;
} effect_state;

static bool says(const kn_json *object, const char *path, const char *word)
{
    const kn_json *value = json_find(object, path);
    return value && strcmp(value->string, word) == 0;
}

static void study_version(effect_state *self)
{
    void *room = NULL;
    const kn_json *emitters =
        json_find(json_parse(draft_text(self->start->draft), &room), "emitters");
    self->has_trail = self->has_mesh = false;
    for (const kn_json *it = emitters ? emitters->first : NULL; it; it = it->next) {
        self->has_trail |= says(it, "look/kind", "ribbon") && !says(it, "trigger", "alive");
        self->has_mesh |= says(it, "shape", "mesh");
    }
    g_free(room);

    /* Textures are read at the first draw, but must be known as inputs before it. */
    kn_particles_info info = {0};
    kn_particle_look look;
    kn_get_particles_info(self->start->kn, self->pool, &info);
    for (size_t i = 0; i < info.look_count; i++)
        if (kn_get_particle_look(self->start->kn, self->pool, i, &look) == KN_OK && *look.texture)
            draft_note_file(self->start->draft, look.texture);
}

static void poll_effect(void *demo)
{
    effect_state *self = demo;
    const demo_start *start = self->start;
    if (draft_poll(start->draft)) kn_file_changed(start->kn, NULL);
    kn_poll_particles(start->kn, self->pool, &self->report);
    self->events += self->report.event_count;
    start->info->elements = self->report.alive;

    kn_effect_info info = {.error = ""};
    kn_get_effect_info(start->kn, self->effect, &info);
    if (info.version != self->version) study_version(self);
    self->version = info.version;
    const bool is_news = strncmp(info.error, self->error.text, sizeof self->error.text - 1) != 0;
    if (is_news && *info.error && start->info->error && !draft_is_edited(start->draft))
        report("%s", info.error);
    demo_fail(&self->error, "%s", info.error);
    start->info->error = self->error.text;
}

/* The copies stand in a square, and each may circle its place with +Y pointing outwards. */
static kn_play_desc describe_play(const effect_state *self, size_t copy, double time)
{
    const double *settings = self->start->settings;
    const double side = ceil(sqrt(settings[COPIES])), gap = 3 * settings[SCALE];
    kn_play_desc desc = {{(float)((fmod((double)copy, side) - (side - 1) / 2) * gap),
                          (float)settings[HEIGHT],
                          (float)((floor((double)copy / side) - (side - 1) / 2) * gap)},
                         .scale = (float)settings[SCALE],
                         .rate = (float)settings[RATE],
                         .mesh_positions = self->mesh.positions,
                         .mesh_indices = self->mesh.indices,
                         .index_count = self->mesh.geometry.index_count};
    if (settings[MOVE] > 0 || self->has_trail) {
        const double angle = 7 * time;
        desc.position[0] -= (float)(sin(angle) * settings[SCALE]);
        desc.position[1] += (float)((1.8 + cos(angle)) * settings[SCALE]);
        desc.rotation[2] = (float)sin(angle / 2);
        desc.rotation[3] = (float)cos(angle / 2);
    }
    return desc;
}

static void advance(effect_state *self, double time, const kn_particles_update *update)
{
    kn_context *kn = self->start->kn;
    const double *settings = self->start->settings;
    for (size_t i = 0; i < MOST_COPIES; i++) {
        kn_playing *playing = &self->plays[i];
        if ((double)i >= settings[COPIES]) {
            kn_stop(kn, *playing);
            continue;
        }
        const kn_play_desc desc = describe_play(self, i, time + update->dt);
        if (kn_is_playing(kn, *playing)) {
            kn_set_playing(kn, *playing, &desc);
        } else if (self->version && (settings[LOOP] > 0 || !self->started)) {
            *playing = kn_play(kn, self->effect, &desc);
            self->play_count++;
        }
    }
    self->started |= self->version > 0;
    kn_update_particles(kn, self->pool, update);
}

static void reset_effect(void *demo)
{
    effect_state *self = demo;
    kn_clear_particles(self->start->kn, self->pool);
    self->started = false;
}

/* Plays the first two seconds unseen, to learn how much room the effect takes. */
static void measure_bounds(effect_state *self)
{
    kn_context *kn = self->start->kn;
    float *min = self->start->info->bounds_min, *max = self->start->info->bounds_max;
    double reach = 0, height = 0;
    for (int step = 0; step < 30 && self->version; step++) {
        kn_begin(kn);
        advance(self, step / 15.0, &(kn_particles_update){.dt = 1 / 15.0});
        if (kn_end(kn) != KN_OK || kn_finish(kn) != KN_OK) break;
        kn_poll_particles(kn, self->pool, &self->report);
        const float *low = self->report.bounds_min, *high = self->report.bounds_max;
        reach = fmax(reach, fmaxf(high[0] - low[0], high[2] - low[2]) / 2);
        height = fmax(height, high[1]);
    }
    /* Stray sparks would leave the rest small, so the frame is tighter than the bounds. */
    const bool is_seen = reach > 0 && isfinite(reach + height);
    max[0] = max[2] = is_seen ? (float)reach * 0.3f : 1;
    max[1] = is_seen ? (float)fmax(height * 0.9, reach * 0.2) : 2;
    min[0] = min[2] = -max[0];
    min[1] = 0;
    self->play_count = 0;
    reset_effect(self);
}

static bool open_effect(void *demo, const demo_start *start, kn_error *error)
{
    effect_state *self = demo;
    kn_context *kn = start->kn;
    self->start = start;
    kn_model *model = demo_load_mesh(start, "sphere:16", error);
    if (model) demo_fit_model(model, 1.2f, false, 0);
    if (!demo_take_mesh(start, model, &self->mesh, error)) return false;
    self->pool = kn_create_particles(
        kn, &(kn_particles_desc){demo_points(start, 1 << 18, 1 << 15), .bounds = true});
    kn_set_collider(kn, self->pool, 0,
                    &(kn_collider_desc){KN_COLLIDE_PLANE, .bounce = 0.3f, .friction = 0.4f});
    self->effect = kn_load_effect(kn, self->pool, start->name);
    if (!self->effect.id) return false;
    poll_effect(self);
    if (!self->version) return start->wait_if_broken;
    measure_bounds(self);
    return kn_last_status(kn) == KN_OK;
}

static void close_effect(void *demo)
{
    demo_close_mesh(&((effect_state *)demo)->mesh);
}

static void undo_edit(void *demo)
{
    draft_undo(((effect_state *)demo)->start->draft);
}

static void record_effect(void *demo, const kn_scene_step *step)
{
    effect_state *self = demo;
    kn_particles_update update = {step->paused ? 0 : step->dt, .sort = true};
    kn_mouse_ray(step->camera, step->input, update.eye, (float[3]){0});
    advance(self, self->start->info->time, &update);
}

static kn_status draw_effect(void *demo, bool wireframe)
{
    const effect_state *self = demo;
    const demo_start *start = self->start;
    const bool is_night = start->settings[NIGHT] > 0;
    kn_set_look(start->engine, &(kn_look){.bloom = 0.1f, .night = is_night});
    /* The mesh is where it was loaded, so it is shown only while one play stands there too. */
    const bool shows_mesh = self->has_mesh && !self->has_trail && start->settings[MOVE] == 0 &&
                            start->settings[COPIES] == 1 && start->settings[SCALE] == 1 &&
                            start->settings[HEIGHT] < 0.1;
    if (!is_night) demo_draw_on_stage(start, &self->mesh.geometry, shows_mesh, wireframe);
    return kn_draw_particles(start->engine, start->kn, self->pool, NULL);
}

static void finish_effect(void *demo, demo_figures *figures)
{
    effect_state *self = demo;
    poll_effect(self);
    demo_add_figure(figures, "plays", (double)self->play_count);
    demo_add_figure(figures, "events", (double)self->events);
}

const demo_type effect_demo = {.size = sizeof(effect_state),
                               .takes = DEMO_TAKES_MESH | DEMO_TAKES_POINTS,
                               .settings = {[LOOP] = {"loop", 1, 0, 1, .whole = true},
                                            [MOVE] = {"move", 0, 0, 1, .whole = true},
                                            [COPIES] = {"copies", 1, 1, MOST_COPIES, .whole = true},
                                            [HEIGHT] = {"height", 0.01, 0, 10, .whole = false},
                                            [SCALE] = {"scale", 1, 0.1, 10, .whole = false},
                                            [RATE] = {"rate", 1, 0.1, 10, .whole = false},
                                            [NIGHT] = {"night", 0, 0, 1, .whole = true}},
                               .open = open_effect,
                               .close = close_effect,
                               .poll = poll_effect,
                               .reset = reset_effect,
                               .undo = undo_edit,
                               .record = record_effect,
                               .draw = draw_effect,
                               .finish = finish_effect};
