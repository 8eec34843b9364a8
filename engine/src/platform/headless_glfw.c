/* Where there is no EGL, a headless context is that of a window that is never shown. */
#include "state.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

bool kn_open_headless(kn_engine *engine, kn_error *error)
{
    if (!glfwInit())
        return kn_set_error(error, "cannot reach the desktop, which OpenGL needs here");
    kn_ask_for_gl33();
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    GLFWwindow *window = glfwCreateWindow(1, 1, "", NULL, NULL);
    if (!window) {
        glfwTerminate();
        return kn_set_error(error, "no driver offers OpenGL 3.3: install your GPU's");
    }
    glfwMakeContextCurrent(window);
    engine->headless = (kn_headless *)window;
    engine->loader = glfwGetProcAddress;
    return true;
}

void kn_close_headless(kn_headless *headless)
{
    if (headless) glfwTerminate();
}
