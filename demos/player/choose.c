/* Opening, switching and resetting demos, and what else the user asks for. */
#include <math.h>
#include <string.h>

#include "draft.h"
#include "panel/geometry.h"
#include "player.h"
#include "report.h"
#include "settings.h"

void frame_camera(player *self)
{
    static const double degree = 0.017453292519943295;
    const double *given = self->given->camera;
    const size_t count = self->session->demo.has_flags ? self->given->camera_count : 0;
    kn_camera *camera = &self->camera;
    *camera = self->framed = frame_instance(self->demo);
    if (count > 0) camera->yaw = (float)(given[0] * degree);
    if (count > 1) camera->pitch = (float)(given[1] * degree);
    if (count > 2) camera->distance = (float)given[2];
    for (size_t i = 3; i < count; i++) camera->target[i - 3] = (float)given[i];
}

/* It keeps the direction, so that the user sees the same side. */
static void frame_geometry(player *self)
{
    float min[3], max[3];
    if (!panel_find_bounds(self->host.engine, self->controls.geometries, min, max)) {
        frame_camera(self);
        return;
    }
    kn_camera camera = kn_frame_bounds(min, max);
    camera.yaw = self->camera.yaw;
    camera.pitch = self->camera.pitch;
    self->camera = camera;
}

void clear_failure(player *self)
{
    self->notice.text[0] = self->failure.text[0] = '\0';
    self->is_held = self->may_be_mended = false;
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
static bool open_demo(player *self, const saved_demo *wanted, const kn_input *input)
{
    demo_options flags = wanted->has_flags ? self->given->demo : (demo_options){0};
    if (*wanted->mesh) {
        flags.mesh = wanted->mesh;
        flags.clip = NULL;
    }
    instance *demo = open_instance(&self->host, wanted->name, &flags,
                                   wanted->has_run ? wanted->settings : NULL, input, &self->notice);
    if (!demo) return report("%s", self->notice.text);
    close_instance(self->demo);
    self->demo = demo;
    self->scene = &demo->info;
    saved_demo *saved = &self->session->demo;
    *saved = *wanted;
    clear_failure(self);
    self->reloads_ok = self->reloads_failed = 0;
    self->scene_error.text[0] = '\0';
    report_change(&self->scene_error, self->scene->error);
    self->was_paused = false;
    frame_camera(self);
    if (saved->has_run) self->camera = saved->camera;
    if (*saved->effect && demo->log.draft)
        g_string_assign(draft_text(demo->log.draft), saved->effect);
    for (size_t i = 0; i < saved->slider_count; i++) saved->sliders[i].is_waiting = true;
    restore_sliders(demo, saved);
    offer_settings(self);

    char title[256];
    snprintf(title, sizeof title, "%.240s - Knead", demo->name);
    kn_set_title(self->host.engine, title);
    return true;
}

/* It lasts until the next call. */
static saved_demo *fresh_demo(const char *name)
{
    static saved_demo fresh; /* too large for the stack */
    memset(&fresh, 0, sizeof fresh);
    snprintf(fresh.name, sizeof fresh.name, "%s", name);
    return &fresh;
}

bool open_first_demo(player *self, const kn_input *input)
{
    session *shared = self->session;
    const word_list *operands = &self->given->operands;
    saved_demo *wanted = fresh_demo(operands->count ? operands->items[0] : FIRST_DEMO);
    wanted->has_flags = true;
    if (*shared->fault.text) *wanted = shared->demo;
    if (!open_demo(self, wanted, input)) return false;
    self->is_held = *shared->fault.text;
    self->may_be_mended = !remember_files(self) && self->is_held;
    if (self->may_be_mended) kn_file_changed(self->demo->kn, NULL);
    if (self->is_held)
        demo_fail(&self->failure, "%s\nSave the file, or press R, to run it again.",
                  shared->fault.text);
    return true;
}

/* The command line's flags were meant for the demo that it named. */
static void visit_gallery(player *self, const char *name, const kn_input *input)
{
    session *shared = self->session;
    const bool is_users = shared->demo.has_flags
                              ? self->given->operands.count > 0
                              : *shared->demo.mesh || strchr(shared->demo.name, '.');
    if (is_users) shared->home = shared->demo;
    open_demo(self, fresh_demo(name), input);
}

static void reset_demo(player *self, const kn_input *input)
{
    instance *demo = self->demo;
    if (!demo->type->reset) {
        open_demo(self, &self->session->demo, input);
        return;
    }
    demo->info.time = 0;
    demo->type->reset(demo->state);
    clear_failure(self);
}

static void open_dropped_file(player *self, const kn_input *input)
{
    const char *path = input->dropped;
    if (has_extension(path, ".cl") || has_extension(path, ".json")) {
        open_demo(self, fresh_demo(path), input);
        return;
    }
    if (!kn_is_model_file(path)) {
        demo_fail(&self->notice, "%s is not a .cl file, a .json effect or a model", path);
        report("%s", self->notice.text);
        return;
    }
    saved_demo *wanted = fresh_demo(FIRST_DEMO);
    const bool takes_it = (self->demo->type->takes & DEMO_TAKES_MESH) && self->scene->triangles > 0;
    if (takes_it) *wanted = self->session->demo;
    snprintf(wanted->mesh, sizeof wanted->mesh, "%s", path);
    if (open_demo(self, wanted, input)) frame_camera(self);
}

void obey_user(player *self, const kn_input *input)
{
    const panel_controls *asked = &self->controls;
    saved_demo *home = &self->session->home;
    const instance *before = self->demo;
    if (asked->undo && self->demo->type->undo) self->demo->type->undo(self->demo->state);
    if (asked->reframe) frame_geometry(self);
    if (asked->reset) reset_demo(self, input);
    if (asked->chosen) visit_gallery(self, asked->chosen->name, input);
    if (asked->go_back && open_demo(self, home, input)) home->name[0] = '\0';
    if (input->dropped) open_dropped_file(self, input);
    if (self->demo != before) remember_files(self);
}
