/* knead run, and the gallery: the frame loop. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "commands.h"
#include "draft.h"
#include "gallery.h"
#include "instance.h"
#include "panel/panel.h"
#include "record.h"
#include "report.h"
#include "settings.h"
#include "stats.h"

static const double usual_dt = 1.0 / 60, longest_live_dt = 1.0 / 30;

typedef struct player {
    const options *given;
    host host;
    panel *panel; /* NULL when headless */
    panel_demo menu[GALLERY_CAPACITY];
    panel_setting sliders[DEMO_MOST_SETTINGS];
    panel_controls controls;
    recorder recorder;
    frame_times times;

    instance *demo;
    const kn_scene_info *scene;

    kn_camera camera;
    kn_camera framed;                   /* what the demo last asked for */
    kn_error failure;                   /* what stopped the demo, until a reset or a reload */
    kn_error notice;                    /* why the latest choice or dropped file did not open */
    kn_error shader_error, scene_error; /* as last reported, as are the next two */
    uint64_t reloads_ok, reloads_failed;
    bool fatal;
    bool dropped_output;
} player;

static void report_change(kn_error *last, const char *error)
{
    if (strncmp(error, last->text, sizeof last->text - 1) == 0) return;
    snprintf(last->text, sizeof last->text, "%s", error);
    if (*error) report("%s", error);
}

/* ---- Choosing a demo ------------------------------------------------------------------------ */

static void frame_camera(player *self)
{
    self->camera = self->framed = frame_instance(self->demo);
}

static void offer_settings(player *self)
{
    const demo_type *type = self->demo->type;
    self->controls.settings = self->sliders;
    self->controls.setting_count = 0;
    for (size_t i = 0; i < count_settings(type); i++) {
        const demo_setting *setting = &type->settings[i];
        if (setting->fixed) continue;
        self->sliders[self->controls.setting_count++] = (panel_setting){
            setting->name, &self->demo->settings[i], setting->min, setting->max, setting->whole};
    }
}

/* The running demo stays unless the new one opens. */
static bool open_demo(player *self, const char *name, const demo_options *wanted,
                      const double *settings, const kn_input *input)
{
    instance *demo = open_instance(&self->host, name, wanted, settings, input, &self->notice);
    if (!demo) return report("%s", self->notice.text);
    close_instance(self->demo);
    self->demo = demo;
    self->scene = &demo->info;
    self->notice.text[0] = self->failure.text[0] = '\0';
    self->reloads_ok = self->reloads_failed = 0;
    self->scene_error.text[0] = '\0';
    report_change(&self->scene_error, self->scene->error);
    frame_camera(self);
    offer_settings(self);

    char title[256];
    snprintf(title, sizeof title, "%s - Knead", demo->name);
    kn_set_title(self->host.engine, title);
    return true;
}

/* The command line's flags were meant for the demo that it named. */
static void switch_demo(player *self, const char *name, const kn_input *input)
{
    open_demo(self, name, &(demo_options){0}, NULL, input);
}

static void reset_demo(player *self, const kn_input *input)
{
    instance *demo = self->demo;
    if (demo->type->reset) {
        demo->info.time = 0;
        demo->type->reset(demo->state);
        self->notice.text[0] = self->failure.text[0] = '\0';
        return;
    }
    const kn_camera camera = self->camera;
    open_demo(self, demo->name, &demo->options, demo->settings, input);
    self->camera = camera;
}

static void open_dropped_file(player *self, const kn_input *input)
{
    const instance *demo = self->demo;
    if (has_extension(input->dropped, ".cl") || has_extension(input->dropped, ".json")) {
        switch_demo(self, input->dropped, input);
    } else if (!kn_is_model_file(input->dropped)) {
        demo_fail(&self->notice, "%s is not a .cl file, a .json effect or a model", input->dropped);
        report("%s", self->notice.text);
    } else if ((demo->type->takes & DEMO_TAKES_MESH) && self->scene->triangles > 0) {
        demo_options wanted = demo->options;
        wanted.mesh = input->dropped;
        wanted.clip = NULL;
        open_demo(self, demo->name, &wanted, demo->settings, input);
    } else {
        open_demo(self, FIRST_DEMO, &(demo_options){.mesh = input->dropped}, NULL, input);
    }
}

/* ---- One frame ------------------------------------------------------------------------------ */

static void drop_output(player *self, output_kind kind, const char *why)
{
    report("%s, so it will not be written", why);
    self->host.outputs.paths[kind] = NULL;
    self->dropped_output = true;
}

/* An edit may name a new include or model. */
static void drop_clashing_outputs(player *self)
{
    kn_error why;
    for (output_kind kind; (kind = find_clash(self->demo, &why)) != NO_OUTPUT;)
        drop_output(self, kind, why.text);
}

static void report_reloads(player *self)
{
    kn_context *kn = self->demo->kn;
    kn_context_info context = {0};
    kn_get_info(kn, &context);
    if (context.reloads_ok != self->reloads_ok) {
        self->notice.text[0] = self->failure.text[0] = '\0';
        if (!self->demo->log.draft || !draft_is_edited(self->demo->log.draft)) report("reloaded");
    }
    kn_program program;
    if (context.reloads_failed != self->reloads_failed)
        for (size_t i = 0; (program = kn_program_at(kn, i)).id; i++)
            report_diagnostics(kn, program);
    if (context.reloads_ok != self->reloads_ok || context.reloads_failed != self->reloads_failed)
        drop_clashing_outputs(self);
    self->reloads_ok = context.reloads_ok;
    self->reloads_failed = context.reloads_failed;

    report_change(&self->shader_error, kn_shader_error(self->host.engine));
    report_change(&self->scene_error, self->scene->error);
}

static bool is_same_camera(const kn_camera *a, const kn_camera *b)
{
    return a->target[0] == b->target[0] && a->target[1] == b->target[1] &&
           a->target[2] == b->target[2] && a->distance == b->distance && a->yaw == b->yaw &&
           a->pitch == b->pitch && a->radius == b->radius;
}

static void take_edits(player *self)
{
    if (self->demo->type->poll) self->demo->type->poll(self->demo->state);
    report_reloads(self);
    const kn_camera wanted = frame_instance(self->demo);
    if (!is_same_camera(&wanted, &self->framed)) frame_camera(self);
}

/* The buttons go to the panel, the camera or the demo: never to two of them. */
static kn_input share_mouse(player *self, const kn_input *input)
{
    kn_input without_buttons = *input;
    without_buttons.left = without_buttons.right = false;
    if (self->controls.wants_mouse) return without_buttons;
    const bool for_demo = self->scene->reads_mouse && !input->alt;
    kn_orbit(&self->camera, for_demo ? &without_buttons : input);
    return self->scene->reads_mouse && !for_demo ? without_buttons : *input;
}

static double choose_dt(const player *self)
{
    const panel_controls *controls = &self->controls;
    if (self->given->dt > 0) return self->given->dt * controls->time_scale;
    const double elapsed =
        controls->step || !self->times.count ? usual_dt : controls->frame_ms / 1e3;
    return fmin(fmin(elapsed, longest_live_dt) * controls->time_scale, longest_live_dt);
}

/* A window shows a failure, and waits for an edit or a reset. Otherwise it ends the run. */
static void check_frame(player *self, kn_status status)
{
    if (status == KN_OK || *self->failure.text) return;
    snprintf(self->failure.text, sizeof self->failure.text, "%s", kn_last_error(self->demo->kn));
    report("%s", kn_last_error(self->demo->kn));
    self->fatal = !self->panel || self->given->frames || status == KN_ERROR_DEVICE_LOST;
}

static void simulate(player *self, const kn_input *input)
{
    kn_context *kn = self->demo->kn;
    const kn_input mouse = share_mouse(self, input);
    if (*self->failure.text) return;
    kn_begin(kn);
    record_instance(self->demo,
                    &(kn_scene_step){.dt = choose_dt(self),
                                     .paused = self->controls.paused && !self->controls.step,
                                     .input = &mouse,
                                     .camera = &self->camera});
    check_frame(self, kn_end(kn));
}

static void draw(player *self)
{
    kn_begin_drawing(self->host.engine, &self->camera);
    check_frame(self, draw_instance(self->demo, self->controls.wireframe));
    kn_end_drawing(self->host.engine);
}

static void draw_panel(player *self, const kn_input *input)
{
    panel_controls *controls = &self->controls;
    controls->scene = self->demo->name;
    controls->effect = self->demo->log.draft;
    controls->hint = self->demo->type->hint;
    controls->error = *self->notice.text    ? self->notice.text
                      : *self->failure.text ? self->failure.text
                      : *self->scene->error ? self->scene->error
                                            : NULL;
    controls->elements = self->scene->elements;
    controls->triangles = self->scene->triangles;
    controls->time = self->scene->time;
    const bool vsync = controls->vsync;
    panel_draw(self->panel, self->demo->kn, input, controls);
    if (controls->vsync != vsync) kn_set_vsync(self->host.engine, controls->vsync);
}

static void obey_user(player *self, const kn_input *input)
{
    if (self->controls.undo && self->demo->type->undo) self->demo->type->undo(self->demo->state);
    if (self->controls.reset) reset_demo(self, input);
    if (self->controls.reframe) frame_camera(self);
    if (self->controls.chosen) switch_demo(self, self->controls.chosen->name, input);
    if (input->dropped) open_dropped_file(self, input);
}

/* Returns whether to go on. */
static bool run_frame(player *self)
{
    trace *spans = &self->host.trace;
    const uint64_t start = kn_now();
    const kn_input *input = kn_poll_input(self->host.engine);
    take_edits(self);
    uint64_t now = trace_since(spans, "poll", start);
    simulate(self, input);
    now = trace_since(spans, "simulate", now);
    draw(self);
    self->fatal |= !record_frame(&self->recorder, self->host.engine, input);
    now = trace_since(spans, "draw", now);
    if (self->panel) {
        draw_panel(self, input);
        now = trace_since(spans, "panel", now);
    }
    kn_present(self->host.engine);
    if (kn_finish(self->demo->kn) != KN_OK && !self->fatal)
        self->fatal = !report("%s", kn_last_error(self->demo->kn));
    trace_since(spans, "present", now);
    self->controls.frame_ms = (double)(trace_since(spans, "frame", start) - start) / 1e6;
    add_frame_time(&self->times, self->controls.frame_ms);

    obey_user(self, input);
    /* With nothing to simulate, and perhaps no vsync to wait for, leave the cores to the editor. */
    if (!self->scene->elements || *self->failure.text || self->controls.paused)
        nanosleep(&(struct timespec){.tv_nsec = 8000000}, NULL);
    return !self->fatal && !input->closed && !self->controls.quit && !interrupted() &&
           self->times.count != self->given->frames;
}

/* ---- Before and after ----------------------------------------------------------------------- */

/* A scene that runs on may yet be edited to have what is asked for, and judges at the end. */
static bool check_export(const player *self, const char *path)
{
    const bool is_scene = scene_of_instance(self->demo);
    if (is_image_export(path))
        return is_scene ||
               report("--export %s needs a scene with an image; --screenshot saves what "
                      "%s shows",
                      path, self->demo->name);
    return self->scene->geometry || (is_scene && !self->scene->gl_texture) ||
           report("--export %s needs a mesh or points, and %s has none; --screenshot saves what it "
                  "shows",
                  path, self->demo->name);
}

static bool open_panel(player *self)
{
    const gallery *list = get_gallery();
    for (size_t i = 0; i < list->count; i++)
        self->menu[i] = (panel_demo){list->entries[i].name, list->entries[i].summary};
    self->controls.demos = self->menu;
    self->controls.demo_count = list->count;
    self->controls.vsync = !self->given->frames;
    self->controls.time_scale = 1;
    return self->given->headless || (self->panel = panel_create(self->host.engine)) ||
           report("the panel cannot start; try --headless");
}

/* NULL for the built-in shaders. */
static const char *shader_folder(void)
{
    static char own[4096];
    const char *chosen = getenv("KNEAD_SHADER_DIR");
    if (chosen || !source_folder()) return chosen;
    snprintf(own, sizeof own, "%s/shaders", source_folder());
    return own;
}

static bool start(player *self)
{
    const options *given = self->given;
    const char *name = given->operands.count ? given->operands.items[0] : FIRST_DEMO;
    kn_error error;
    if (!find_demo_type(name, &error)) return report("%s", error.text);
    const char *shaders = shader_folder();
    if (!plan_outputs(&self->host.outputs, given, shaders)) return false;
    self->host.engine = kn_create_engine(&(kn_engine_desc){.title = "Knead",
                                                           .width = given->width,
                                                           .height = given->height,
                                                           .headless = given->headless,
                                                           .no_vsync = given->frames > 0,
                                                           .samples = given->samples,
                                                           .shader_dir = shaders},
                                         &error);
    if (!self->host.engine) return report("%s", error.text);
    if (given->trace && !trace_open(&self->host.trace)) return false;

    const kn_input *input = kn_poll_input(self->host.engine);
    if (!open_demo(self, name, &given->demo, NULL, input)) return false;
    if (given->export_path && !check_export(self, given->export_path)) return false;
    return open_panel(self) &&
           (!given->record || start_recording(&self->recorder, given->record, input, given->dt)) &&
           (!given->trace || trace_start_writing(&self->host.trace, given->trace));
}

/* A scene or an effect that never ran has not named its model or textures, so any file might be
 * one of them. */
static void keep_old_files_if_never_run(player *self)
{
    const bool waits = self->demo->type == &scene_demo || *self->scene->error;
    if (!waits || self->scene->elements) return;
    kn_error why;
    for (output_kind kind = 0; kind < NO_OUTPUT; kind++) {
        const char *path = self->host.outputs.paths[kind];
        if (!path || !is_regular_file(path)) continue;
        demo_fail(&why, "%s exists and the scene never ran", path);
        drop_output(self, kind, why.text);
    }
}

static bool export_objects(const player *self, const char *path)
{
    kn_error message = {""};
    kn_scene *scene = scene_of_instance(self->demo);
    if (!check_export(self, path)) return false;
    const bool exported = scene
                              ? kn_export_scene(scene, path, &message)
                              : kn_export(self->host.engine, self->scene->geometry, path, &message);
    if (*message.text)
        report("%s%s", message.text,
               exported && !is_image_export(path) ? "; --validate names the kernel" : "");
    return exported;
}

/* One file that fails does not cost the others. */
static bool write_outputs(player *self)
{
    const char *const *paths = self->host.outputs.paths;
    kn_error error;
    demo_figures figures = {0};
    if (self->demo->type->finish) self->demo->type->finish(self->demo->state, &figures);
    bool ok = !paths[OUTPUT_STATS] ||
              write_stats(paths[OUTPUT_STATS], self->demo, &figures, &self->times);
    if (paths[OUTPUT_SCREENSHOT]) {
        draw(self); /* without the panel */
        ok &= kn_save_screenshot(self->host.engine, paths[OUTPUT_SCREENSHOT], &error) ||
              report("%s", error.text);
    }
    if (paths[OUTPUT_EXPORT]) ok &= export_objects(self, paths[OUTPUT_EXPORT]);
    return ok;
}

bool play(const options *given)
{
    static player self; /* too large for the stack */
    self.given = given;
    self.host = (host){.given = given, .hot_reload = true};
    catch_signals();
    bool ok = start(&self);
    if (ok) {
        while (run_frame(&self)) continue;
        drop_clashing_outputs(&self);
        keep_old_files_if_never_run(&self);
        ok = !self.fatal && write_outputs(&self) && !*self.failure.text && !self.dropped_output;
    }
    if (self.fatal) report_unsaved_sliders(self.demo->kn);
    ok &= finish_recording(&self.recorder, self.host.outputs.paths[OUTPUT_RECORD]);
    close_instance(self.demo);
    panel_destroy(self.panel);
    return close_host(&self.host) && ok;
}
