/* knead run, and the gallery: what comes before and after the frames. */
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "player.h"
#include "process.h"
#include "report.h"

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
    self->host.engine =
        kn_create_engine(&(kn_engine_desc){.title = "Knead",
                                           .width = given->width,
                                           .height = given->height,
                                           .headless = given->headless,
                                           .hidden = self->session->window.width > 0,
                                           .no_vsync = given->frames > 0,
                                           .samples = given->samples,
                                           .shader_dir = shaders},
                         &error);
    if (!self->host.engine) return report("%s", error.text);
    restore_window(self);
    if (given->trace) trace_open(&self->host.trace);

    const kn_input *input = kn_poll_input(self->host.engine);
    if ((given->screenshot || given->record) && !self->session->window.width &&
        (input->width != given->width || input->height != given->height))
        report("the desktop made the window %ux%u, so pictures have that size; --headless keeps "
               "--size exactly",
               input->width, input->height);
    if (!open_first_demo(self, input)) return false;
    if (given->export_path && !*self->session->fault.text &&
        !check_export(self, given->export_path))
        return false;
    return open_panel(self) &&
           (!given->record || start_recording(&self->recorder, given->record, input, given->dt)) &&
           (!given->trace || trace_start_writing(&self->host.trace, given->trace));
}

/* A scene or an effect that never ran has not named its model or textures, so any file might be
 * one of them. */
static void keep_old_files_if_never_run(player *self)
{
    const bool waits = self->demo->type == &scene_demo || *self->scene->error;
    if (!self->is_held && (!waits || self->scene->elements)) return;
    kn_error why;
    for (output_kind kind = 0; kind < NO_OUTPUT; kind++) {
        const char *path = self->host.outputs.paths[kind];
        if (!path || !(self->is_held || is_regular_file(path))) continue;
        demo_fail(&why,
                  self->is_held ? "%s would show nothing since the crash"
                                : "%s exists and the scene never ran",
                  path);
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
        draw_demo(self); /* without the panel */
        ok &= kn_save_screenshot(self->host.engine, paths[OUTPUT_SCREENSHOT], &error) ||
              report("%s", error.text);
    }
    if (paths[OUTPUT_EXPORT]) ok &= export_objects(self, paths[OUTPUT_EXPORT]);
    return ok;
}

static void remember_drafts(const player *self)
{
    memcpy(self->session->drafts[0], self->host.trace.output.draft, KN_OUTPUT_PATH_SIZE);
    memcpy(self->session->drafts[1], self->recorder.output.draft, KN_OUTPUT_PATH_SIZE);
}

bool play(const options *given, session *shared)
{
    static player self; /* too large for the stack */
    self.given = given;
    self.session = shared;
    self.host = (host){.given = given, .session = shared, .hot_reload = true};
    catch_signals(given->patience <= 0);
    bool ok = start(&self);
    if (ok) {
        remember_drafts(&self);
        remember_window(&self);
        shared->phase = PLAYING;
        while (run_frame(&self)) continue;
        shared->phase = CLOSING;
        drop_clashing_outputs(&self);
        keep_old_files_if_never_run(&self);
        ok = !self.fatal && write_outputs(&self) && !*self.failure.text && !self.dropped_output;
    }
    if (self.fatal) report_unsaved_sliders(&shared->demo);
    ok &= finish_recording(&self.recorder, self.host.outputs.paths[OUTPUT_RECORD]);
    close_instance(self.demo);
    panel_destroy(self.panel);
    return close_host(&self.host) && ok;
}
