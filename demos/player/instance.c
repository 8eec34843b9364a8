#include "instance.h"

#include <stdlib.h>
#include <string.h>

#include "draft.h"
#include "gallery.h"
#include "settings.h"

static bool check_flags(const instance *self, kn_error *error)
{
    const demo_options *given = &self->options;
    const struct {
        const char *name;
        bool given;
        unsigned needs;
    } flags[] = {{"--mesh", given->mesh != NULL, DEMO_TAKES_MESH},
                 {"--clip", given->clip != NULL, DEMO_TAKES_CLIP},
                 {"--points", given->points > 0, DEMO_TAKES_POINTS},
                 {"--draw", given->draw != NULL, DEMO_TAKES_DRAW},
                 {"--image", given->image, DEMO_TAKES_WIRING},
                 {"--2d", given->launch_2d, DEMO_TAKES_WIRING},
                 {"--kernel", given->kernels.count > 0, DEMO_TAKES_WIRING},
                 {"--bind", given->binds.count > 0, DEMO_TAKES_WIRING}};
    for (size_t i = 0; i < sizeof flags / sizeof *flags; i++)
        if (flags[i].given && !(self->type->takes & flags[i].needs))
            return demo_fail(error, "%s does not take %s", self->name, flags[i].name);
    return true;
}

static bool open_draft(instance *self, kn_error *error)
{
    GError *why = NULL;
    if (self->type != &effect_demo || (self->log.draft = draft_open(self->name, &why))) return true;
    demo_fail(error, "%s", why->message);
    g_error_free(why);
    return false;
}

/* A scene or an effect judges failures itself, as it may wait on a broken file. A scene also wires
 * --set. */
static bool open_demo(instance *self, kn_error *error)
{
    const bool is_scene = self->type->takes & DEMO_TAKES_WIRING;
    error->text[0] = '\0';
    const bool opened = self->type->open(self->state, &self->start, error);
    if (!self->info.error) self->info.error = "";
    if (opened && is_scene) return true;
    if (opened && (self->log.draft || kn_last_status(self->kn) == KN_OK))
        return set_params(self->kn, self->type, &self->options.sets, error);
    if (!*error->text) *error = self->log.first_error;
    return false;
}

bool demo_check_model(const demo_start *start, const kn_model *model, kn_error *error)
{
    return find_output_in_model(start->outputs, model, error) == NO_OUTPUT;
}

bool demo_exports(const demo_start *start)
{
    return start->outputs && start->outputs->paths[OUTPUT_EXPORT];
}

kn_scene *scene_of_instance(const instance *self)
{
    return self->type->scene ? self->type->scene(self->state) : NULL;
}

output_kind find_clash(const instance *self, kn_error *why)
{
    const outputs *planned = self->start.outputs;
    output_kind found = find_output_in_model(planned, self->info.model, why);
    kn_program program;
    const char *file = NULL;
    for (size_t i = 0;
         self->log.draft && found == NO_OUTPUT && (file = draft_file(self->log.draft, i)); i++)
        found = find_output(planned, file, why);
    for (size_t i = 0; found == NO_OUTPUT && (file = kn_scene_file(scene_of_instance(self), i));
         i++)
        found = find_output(planned, file, why);
    for (size_t p = 0; (program = kn_program_at(self->kn, p)).id; p++)
        for (size_t i = 0; found == NO_OUTPUT && (file = kn_program_file(self->kn, program, i));
             i++)
            found = find_output(planned, file, why);
    return found;
}

static bool start(instance *self, host *on, const double *settings, const kn_input *input,
                  kn_error *error)
{
    if (!check_flags(self, error) ||
        !read_settings(self->type, &self->options.sets, self->settings, error) ||
        !open_draft(self, error))
        return false;
    if (settings) memcpy(self->settings, settings, sizeof self->settings);
    if (!(self->kn = open_context(on, on->given->share, &self->log)))
        return demo_fail(error, "%s", self->log.first_error.text);
    if (!(self->state = calloc(1, self->type->size + 1)))
        return demo_fail(error, "there is no memory to open %s", self->name);

    kn_device_info device = {0};
    kn_get_device_info(self->kn, &device);
    self->info = (kn_scene_info){.bounds_min = {-1, -1, -1}, .bounds_max = {1, 1, 1}};
    self->start = (demo_start){.engine = on->engine,
                               .kn = self->kn,
                               .name = self->name,
                               .options = &self->options,
                               .settings = self->settings,
                               .width = input->width,
                               .height = input->height,
                               .on_cpu = device.type == KN_DEVICE_CPU,
                               .wait_if_broken = on->hot_reload && !on->given->frames,
                               .outputs = &on->outputs,
                               .draft = self->log.draft,
                               .info = &self->info};
    return open_demo(self, error) && find_clash(self, error) == NO_OUTPUT;
}

instance *open_instance(host *on, const char *name, const demo_options *wanted,
                        const double *settings, const kn_input *input, kn_error *error)
{
    const demo_type *type = find_demo_type(name, error);
    instance *self = type ? calloc(1, sizeof *self) : NULL;
    if (type && !self) demo_fail(error, "there is no memory to open %s", name);
    if (!self) return NULL;
    self->type = type;
    self->options = *wanted;
    snprintf(self->name, sizeof self->name, "%s", name);
    if (wanted->mesh) {
        snprintf(self->mesh, sizeof self->mesh, "%s", wanted->mesh);
        self->options.mesh = self->mesh;
    }
    if (start(self, on, settings, input, error)) return self;
    close_instance(self);
    return NULL;
}

void close_instance(instance *self)
{
    if (!self) return;
    if (self->state && self->type->close) self->type->close(self->state);
    kn_destroy(self->kn);
    draft_close(self->log.draft);
    free(self->state);
    free(self);
}

kn_camera frame_instance(const instance *self)
{
    if (self->info.camera) return *self->info.camera;
    kn_camera camera = kn_frame_bounds(self->info.bounds_min, self->info.bounds_max);
    if (self->type->aim) self->type->aim(self->state, &camera);
    return camera;
}

void record_instance(instance *self, const kn_scene_step *step)
{
    self->type->record(self->state, step);
    if (!step->paused) self->info.time += step->dt;
}

kn_status draw_instance(const instance *self, bool wireframe)
{
    if (self->type->draw) return self->type->draw(self->state, wireframe);
    if (self->info.gl_texture) kn_draw_image(self->start.engine, self->info.gl_texture);
    if (!self->info.geometry) return KN_OK;
    kn_geometry geometry = *self->info.geometry;
    geometry.wireframe |= wireframe;
    kn_draw(self->start.engine, &geometry);
    return KN_OK;
}
