#include "layer.h"
#include "support.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

static GLFWwindow *window;
static EGLDisplay display;
static EGLContext context;

/* NVIDIA gives just the version that is asked for. */
static const int versions[][2] = {{4, 5}, {3, 3}};

static void open_window(void)
{
    for (size_t i = 0; i < TEST_COUNT(versions) && !window && glfwInit(); i++) {
        glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
        glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, versions[i][0]);
        glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, versions[i][1]);
        glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
        window = glfwCreateWindow(64, 64, "Knead test", NULL, NULL);
    }
    if (!window) {
        const char *why = "no reason given";
        glfwGetError(&why);
        test_die("cannot open a GLX window: %s", why);
    }
    glfwMakeContextCurrent(window);
}

static bool open_display(EGLenum platform, void *native)
{
    display = eglGetPlatformDisplay(platform, native, NULL);
    if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API)) return false;
    context = EGL_NO_CONTEXT;
    for (size_t i = 0; i < TEST_COUNT(versions) && !context; i++) {
        const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION, versions[i][0],
                                     EGL_CONTEXT_MINOR_VERSION, versions[i][1], EGL_NONE};
        context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
    }
    return context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context);
}

/* NVIDIA offers only the device platform, and hardware comes first in its list. */
static void open_headless(void)
{
    const PFNEGLQUERYDEVICESEXTPROC query_devices =
        (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    EGLDeviceEXT devices[16];
    EGLint count = 0;
    if (query_devices) query_devices((EGLint)TEST_COUNT(devices), devices, &count);
    for (EGLint i = 0; i < count; i++)
        if (open_display(EGL_PLATFORM_DEVICE_EXT, devices[i])) return;
    if (!open_display(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY))
        test_die("cannot make an EGL context: error 0x%x", (unsigned)eglGetError());
}

static const GLubyte *get_no_extension(GLenum name, GLuint index)
{
    (void)name, (void)index;
    return (const GLubyte *)"GL_none";
}

static kn_gl_function load(const char *name)
{
    /* Mesa cannot switch all extensions off, and asking it to breaks version 25. */
    if (getenv("KNEAD_TEST_NO_EXTENSIONS") && strcmp(name, "glGetStringi") == 0)
        return (kn_gl_function)get_no_extension;
    return window ? glfwGetProcAddress(name) : eglGetProcAddress(name);
}

void test_gl_open(void)
{
    const char *binding = getenv("KNEAD_TEST_GL");
    if (binding && strcmp(binding, "glx") == 0)
        open_window();
    else
        open_headless();
    if (!gladLoadGL(load)) test_die("cannot load GL's functions");
}

/* The display stays open: closing it unloads the driver, whose leaks then have no name. */
void test_gl_close(void)
{
    if (window) {
        glfwDestroyWindow(window);
        window = NULL;
        return;
    }
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(display, context);
}

const char *test_gl_binding(void)
{
    return window ? "GLX" : "EGL";
}

kn_gl_function test_gl_loader(const char *name)
{
    const kn_gl_function function = load(name);
    return function && test_sharing_layer() ? test_layer()->watch_gl(name, function) : function;
}
