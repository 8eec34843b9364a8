/* Keeping the session up to date, and taking it up again in a new worker. */
#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <string.h>

#include "draft.h"
#include "panel/programs.h"
#include "player.h"

static saved_slider *find_slider(saved_demo *saved, const char *kernel, const kn_arg_info *arg)
{
    for (saved_slider *slider = saved->sliders; slider < saved->sliders + saved->slider_count;
         slider++)
        if (strcmp(slider->arg, arg->name) == 0 &&
            strcmp(slider->kernel, arg->is_shared ? "" : kernel) == 0)
            return slider;
    return NULL;
}

static void save_slider(kn_context *kn, kn_kernel kernel, const kn_kernel_info *info,
                        const kn_arg_info *arg, void *user)
{
    (void)kn, (void)kernel;
    saved_demo *saved = user;
    if (!panel_is_adjusted(arg) || saved->slider_count == MOST_SAVED_SLIDERS ||
        find_slider(saved, info->name, arg))
        return;
    saved_slider *slider = &saved->sliders[saved->slider_count];
    *slider = (saved_slider){.lanes = arg->lanes};
    snprintf(slider->kernel, sizeof slider->kernel, "%s", arg->is_shared ? "" : info->name);
    snprintf(slider->arg, sizeof slider->arg, "%s", arg->name);
    memcpy(slider->value, arg->value, sizeof slider->value);
    memcpy(slider->in_file, arg->default_value, sizeof slider->in_file);
    saved->slider_count++;
}

/* As in a reload, an edit to the default outranks the slider. */
static void restore_slider(kn_context *kn, kn_kernel kernel, const kn_kernel_info *info,
                           const kn_arg_info *arg, void *user)
{
    saved_slider *slider = find_slider(user, info->name, arg);
    if (!slider || !slider->is_waiting) return;
    slider->is_waiting = false;
    bool fits = slider->lanes == arg->lanes;
    for (uint32_t i = 0; i < arg->lanes; i++) fits &= slider->in_file[i] == arg->default_value[i];
    if (fits) kn_adjust(kn, kernel, arg->name, slider->value);
}

void restore_sliders(const instance *demo, saved_demo *saved)
{
    panel_each_param(demo->kn, restore_slider, saved);
}

void remember_work(player *self)
{
    session *shared = self->session;
    saved_demo *saved = &shared->demo;
    saved->has_run = true;
    saved->camera = self->camera;
    memcpy(saved->settings, self->demo->settings, sizeof saved->settings);
    if (!self->panel) return;

    shared->paused = self->controls.paused;
    shared->hides_panel = self->controls.hidden;
    shared->wireframe = self->controls.wireframe;
    size_t waiting = 0;
    for (size_t i = 0; i < saved->slider_count; i++)
        if (saved->sliders[i].is_waiting) saved->sliders[waiting++] = saved->sliders[i];
    saved->slider_count = waiting;
    panel_each_param(self->demo->kn, save_slider, saved);

    draft *effect = self->demo->log.draft;
    const bool is_edited =
        effect && draft_is_edited(effect) && draft_text(effect)->len < sizeof saved->effect;
    snprintf(saved->effect, sizeof saved->effect, "%s", is_edited ? draft_text(effect)->str : "");
}

static void list_kernels(kn_context *kn, char *list, size_t capacity)
{
    kn_kernel kernel;
    kn_kernel_info info;
    *list = '\0';
    for (size_t i = 0; (kernel = kn_kernel_at(kn, i)).id; i++)
        if (kn_get_kernel_info(kn, kernel, &info) == KN_OK && !info.built_in)
            snprintf(list + strlen(list), capacity - strlen(list), "%s'%s'", *list ? " or " : "",
                     info.name);
}

bool remember_files(player *self)
{
    session *shared = self->session;
    kn_context *kn = self->demo->kn;
    list_kernels(kn, shared->kernels, sizeof shared->kernels);
    GChecksum *sum = g_checksum_new(G_CHECKSUM_SHA256);
    kn_program program;
    const char *path = NULL;
    for (size_t p = 0; (program = kn_program_at(kn, p)).id; p++)
        for (size_t i = 0; (path = kn_program_file(kn, program, i)); i++) {
            char *text = NULL;
            if (is_regular_file(path) && g_file_get_contents(path, &text, NULL, NULL))
                g_checksum_update(sum, (const guchar *)text, -1);
            g_free(text);
        }
    const bool is_same = strcmp(shared->checksum, g_checksum_get_string(sum)) == 0;
    snprintf(shared->checksum, sizeof shared->checksum, "%s", g_checksum_get_string(sum));
    g_checksum_free(sum);
    return is_same;
}

/* Wayland keeps a window's place to itself, so there the calls fail and change nothing. */
void remember_window(player *self)
{
    GLFWwindow *window = kn_engine_window(self->host.engine);
    window_place *place = &self->session->window;
    self->window_noted = kn_now();
    if (!window || glfwGetWindowAttrib(window, GLFW_ICONIFIED)) return;
    glfwGetWindowPos(window, &place->x, &place->y);
    glfwGetWindowSize(window, &place->width, &place->height);
}

/* The window was made hidden. It comes back without taking the keyboard from the user's editor. */
void restore_window(player *self)
{
    GLFWwindow *window = kn_engine_window(self->host.engine);
    const session *shared = self->session;
    if (!window || !shared->window.width) return;
    glfwSetWindowSize(window, shared->window.width, shared->window.height);
    glfwSetWindowPos(window, shared->window.x, shared->window.y);
    glfwSetWindowAttrib(window, GLFW_FOCUS_ON_SHOW, GLFW_FALSE);
    glfwShowWindow(window);
    self->controls.paused = shared->paused;
    self->controls.hidden = shared->hides_panel;
    self->controls.wireframe = shared->wireframe;
}
