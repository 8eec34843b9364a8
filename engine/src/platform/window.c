/* A window and its input, through GLFW. */
#include "state.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <stdlib.h>

struct kn_window {
    GLFWwindow *handle;
    bool mouse_seen;
    /* Since the last poll: */
    bool clicked[GLFW_MOUSE_BUTTON_LAST + 1];
    float motion[2], mouse[2];
    float scroll;
    char dropped[KN_PATH_SIZE];
};

static void on_button(GLFWwindow *handle, int button, int action, int modifiers)
{
    (void)modifiers;
    kn_window *window = glfwGetWindowUserPointer(handle);
    if (action != GLFW_PRESS) return;
    window->clicked[button] = true;
    /* The way to where a drag starts is no part of it. */
    window->motion[0] = window->motion[1] = 0;
}

static void on_move(GLFWwindow *handle, double x, double y)
{
    kn_window *window = glfwGetWindowUserPointer(handle);
    int width, height;
    glfwGetWindowSize(handle, &width, &height);
    if (width <= 0 || height <= 0) return;
    const float mouse[2] = {(float)(x / width), (float)(1 - y / height)};
    for (int i = 0; i < 2; i++) {
        if (window->mouse_seen) window->motion[i] += mouse[i] - window->mouse[i];
        window->mouse[i] = mouse[i];
    }
    window->mouse_seen = true;
}

static void on_scroll(GLFWwindow *handle, double x, double y)
{
    (void)x;
    kn_window *window = glfwGetWindowUserPointer(handle);
    window->scroll += (float)y;
}

static void on_drop(GLFWwindow *handle, int count, const char **paths)
{
    kn_window *window = glfwGetWindowUserPointer(handle);
    if (count > 0 && !*window->dropped)
        snprintf(window->dropped, sizeof window->dropped, "%s", paths[0]);
}

static bool fail(kn_error *error, const char *fix)
{
    const char *cause = NULL;
    glfwGetError(&cause);
    return kn_set_error(error, "cannot open a window (%s): %s", cause ? cause : "no display", fix);
}

void kn_ask_for_gl33(void)
{
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
}

bool kn_open_window(kn_engine *engine, const kn_engine_desc *desc, kn_error *error)
{
    enum { LARGEST = 16384 }; /* X11 ends the process on a size that overflows 16 bits */
    kn_input *input = &engine->input;
    if (input->width > LARGEST || input->height > LARGEST)
        return kn_set_error(error, "a window of %ux%u is too large: the most is %d a side",
                            input->width, input->height, LARGEST);
    kn_window *window = engine->window = calloc(1, sizeof *window);
    if (!window) return kn_set_error(error, "out of memory");
#if defined(GLFW_PLATFORM) && defined(__linux__)
    /* GLFW 3.4 would try Wayland first, whose library complains on stderr if there is none. */
    glfwInitHint(GLFW_PLATFORM, getenv("WAYLAND_DISPLAY") ? GLFW_ANY_PLATFORM : GLFW_PLATFORM_X11);
#endif
    if (!glfwInit()) return fail(error, "set DISPLAY, or run with --headless");

    kn_ask_for_gl33();
    glfwWindowHint(GLFW_VISIBLE, !desc->hidden);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    /* A size that was asked for is in pixels, so that screenshots have it on any screen. */
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, !desc->width && !desc->height);
    window->handle = glfwCreateWindow((int)input->width, (int)input->height,
                                      desc->title ? desc->title : "Knead", NULL, NULL);
    if (!window->handle) return fail(error, "install a graphics driver with OpenGL 3.3");

    glfwSetWindowUserPointer(window->handle, window);
    glfwSetMouseButtonCallback(window->handle, on_button);
    glfwSetCursorPosCallback(window->handle, on_move);
    glfwSetScrollCallback(window->handle, on_scroll);
    glfwSetDropCallback(window->handle, on_drop);
    glfwMakeContextCurrent(window->handle);
    kn_set_vsync(engine, !desc->no_vsync);
    engine->loader = glfwGetProcAddress;
    kn_poll_window(window, input);
    return true;
}

void kn_close_window(kn_window *window)
{
    if (window) glfwTerminate();
    free(window);
}

static bool button_is_down(kn_window *window, int button)
{
    const bool clicked = window->clicked[button];
    window->clicked[button] = false;
    return clicked || glfwGetMouseButton(window->handle, button) == GLFW_PRESS;
}

static bool either_key_is_down(const kn_window *window, int left, int right)
{
    return glfwGetKey(window->handle, left) || glfwGetKey(window->handle, right);
}

static void read_mouse(kn_window *window, kn_input *input)
{
    for (int i = 0; i < 2 && window->mouse_seen; i++) {
        const float place = window->mouse[i];
        input->mouse[i] = place < 0 ? 0 : place > 1 ? 1 : place;
        input->mouse_motion[i] = window->motion[i];
        window->motion[i] = 0;
    }
    input->scroll = window->scroll;
    window->scroll = 0;
    input->left = button_is_down(window, GLFW_MOUSE_BUTTON_LEFT);
    input->right = button_is_down(window, GLFW_MOUSE_BUTTON_RIGHT);
    input->middle = button_is_down(window, GLFW_MOUSE_BUTTON_MIDDLE);
}

void kn_poll_window(kn_window *window, kn_input *input)
{
    window->dropped[0] = '\0';
    glfwPollEvents();

    int width, height;
    glfwGetFramebufferSize(window->handle, &width, &height);
    if (width > 0 && height > 0) { /* not while it is minimised */
        input->width = (uint32_t)width;
        input->height = (uint32_t)height;
    }
    glfwGetWindowContentScale(window->handle, &input->scale, NULL);
    if (!(input->scale > 0)) input->scale = 1;
    input->closed = glfwWindowShouldClose(window->handle);
    input->shift = either_key_is_down(window, GLFW_KEY_LEFT_SHIFT, GLFW_KEY_RIGHT_SHIFT);
    input->control = either_key_is_down(window, GLFW_KEY_LEFT_CONTROL, GLFW_KEY_RIGHT_CONTROL);
    input->alt = either_key_is_down(window, GLFW_KEY_LEFT_ALT, GLFW_KEY_RIGHT_ALT);
    input->dropped = *window->dropped ? window->dropped : NULL;
    read_mouse(window, input);
}

void kn_swap_window(kn_window *window)
{
    glfwSwapBuffers(window->handle);
}

void *kn_engine_window(const kn_engine *engine)
{
    return engine->window ? engine->window->handle : NULL;
}

void kn_set_title(kn_engine *engine, const char *title)
{
    if (engine->window && title) glfwSetWindowTitle(engine->window->handle, title);
}

void kn_set_vsync(kn_engine *engine, bool vsync)
{
    if (engine->window) glfwSwapInterval(vsync);
}
