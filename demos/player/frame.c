/* One frame of the player. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "draft.h"
#include "panel/programs.h"
#include "player.h"
#include "process.h"
#include "report.h"

static const double usual_dt = 1.0 / 60, longest_live_dt = 1.0 / 30;

void report_change(kn_error *last, const char *error)
{
    if (strncmp(error, last->text, sizeof last->text - 1) == 0) return;
    snprintf(last->text, sizeof last->text, "%s", error);
    if (*error) report("%s", error);
}

void drop_output(player *self, output_kind kind, const char *why)
{
    report("%s, so it will not be written", why);
    self->host.outputs.paths[kind] = NULL;
    self->dropped_output = true;
}

/* An edit may name a new include or model. */
void drop_clashing_outputs(player *self)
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
        /* An effect's unsaved text comes back as a reload, though no file has been mended. */
        if (!remember_files(self) || !self->is_held) clear_failure(self);
        restore_sliders(self->demo, &self->session->demo);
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

/* The user may have saved during a hang, or even while this worker loaded the file. So the demo
 * runs only once the watcher has caught up, and not if that leaves the old code in place. */
static void release_if_mended(player *self)
{
    if (!self->may_be_mended || panel_is_building(self->demo->kn)) return;
    char errors[64] = "";
    panel_add_build_errors(self->demo->kn, errors, sizeof errors);
    if (!*errors) clear_failure(self);
}

static void take_edits(player *self)
{
    /* A demo that has stopped calls no kn_begin, which would take in its reloads. */
    if (*self->failure.text) kn_poll(self->demo->kn);
    if (self->demo->type->poll) self->demo->type->poll(self->demo->state);
    report_reloads(self);
    release_if_mended(self);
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

/* Moves the subject into the room beside the panel. Pictures leave the panel out, so not for them.
 */
static kn_camera view_beside_panel(const player *self, const kn_input *input)
{
    kn_camera view = self->camera;
    if (self->given->screenshot || self->given->record) return view;
    const float width = (float)input->width, side = fminf(width, (float)input->height);
    const float covered = fminf(self->controls.covered, 0.7f) * width;
    const float fitted = fminf(side, width - covered), overlap = covered - (width - fitted) / 2;
    if (overlap <= 0) return view;
    view.distance *= side / fitted;
    kn_orbit(&view, &(kn_input){input->width, input->height, .mouse_motion = {overlap / width, 0},
                                .middle = true});
    return view;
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
    if (status == KN_ERROR_DEVICE_LOST && self->given->patience > 0 && *self->session->running) {
        /* Only a new process may get the device again, and this one's driver may never return. */
        self->session->lost_device = true;
        _Exit(EXIT_FAILURE);
    }
    if (status == KN_OK || *self->failure.text) return;
    snprintf(self->failure.text, sizeof self->failure.text, "%s", kn_last_error(self->demo->kn));
    report("%s", kn_last_error(self->demo->kn));
    self->fatal = !self->panel || self->given->frames || status == KN_ERROR_DEVICE_LOST;
}

/* Pausing a scene file runs one more frame, which the scene repeats after each change. */
static void simulate(player *self, const kn_input *input)
{
    kn_context *kn = self->demo->kn;
    const panel_controls *controls = &self->controls;
    const kn_input mouse = share_mouse(self, input);
    self->view = view_beside_panel(self, input);
    remember_work(self);
    if (*self->failure.text) return;
    const bool keeps =
        controls->paused && (controls->step || !self->was_paused) && scene_of_instance(self->demo);
    self->was_paused = controls->paused && self->scene->elements;
    kn_begin(kn);
    record_instance(self->demo,
                    &(kn_scene_step){.dt = choose_dt(self),
                                     .paused = controls->paused && !controls->step && !keeps,
                                     .input = &mouse,
                                     .camera = &self->view,
                                     .keep = keeps});
    check_frame(self, kn_end(kn));
}

void draw_demo(player *self)
{
    kn_begin_drawing(self->host.engine, &self->view);
    if (!self->is_held && !panel_draw_colored(self->panel, self->demo->kn, &self->controls))
        check_frame(self, draw_instance(self->demo, self->controls.wireframe));
    kn_end_drawing(self->host.engine);
}

static void list_geometries(player *self)
{
    const kn_scene *scene = scene_of_instance(self->demo);
    for (size_t i = 0; i < PANEL_MOST_GEOMETRIES; i++)
        self->controls.geometries[i] = self->is_held ? NULL
                                       : scene       ? kn_scene_geometry(scene, i)
                                       : i == 0      ? self->scene->geometry
                                                     : NULL;
    self->controls.gl_texture = self->scene->gl_texture;
}

static void draw_panel(player *self, const kn_input *input)
{
    panel_controls *controls = &self->controls;
    controls->scene = self->demo->name;
    controls->home = *self->session->home.name ? self->session->home.name : NULL;
    controls->camera = &self->camera;
    controls->view = &self->view;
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

bool run_frame(player *self)
{
    trace *spans = &self->host.trace;
    const uint64_t start = kn_now();
    const kn_input *input = kn_poll_input(self->host.engine);
    take_edits(self);
    uint64_t now = trace_since(spans, "poll", start);
    simulate(self, input);
    now = trace_since(spans, "simulate", now);
    if (self->panel) list_geometries(self);
    draw_demo(self);
    self->fatal |= !record_frame(&self->recorder, self->host.engine, input);
    now = trace_since(spans, "draw", now);
    if (self->panel) {
        draw_panel(self, input);
        now = trace_since(spans, "panel", now);
    }
    /* GL would wait for ever on a device that is lost, so OpenCL is asked first. */
    kn_engine_loader(self->host.engine)("glFlush")();
    const kn_status finished = kn_finish(self->demo->kn);
    check_frame(self, finished);
    self->fatal |= finished != KN_OK;
    if (finished == KN_OK) kn_present(self->host.engine);
    trace_since(spans, "present", now);
    self->controls.frame_ms = (double)(trace_since(spans, "frame", start) - start) / 1e6;
    add_frame_time(&self->times, self->controls.frame_ms);

    obey_user(self, input);
    /* Asking where the window is takes a round trip to the display. */
    if (start > self->window_noted + 250000000) remember_window(self);
    /* With nothing to simulate, and perhaps no vsync to wait for, leave the cores to the editor. */
    if (!self->scene->elements || *self->failure.text || self->controls.paused) g_usleep(8000);
    return !self->fatal && !input->closed && !self->controls.quit && !interrupted() &&
           !self->session->stop && self->times.count != self->given->frames;
}
