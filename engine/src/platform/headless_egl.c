/* A GL context with no display, through EGL. */
#include "state.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <stdlib.h>

struct kn_headless {
    EGLDisplay display;
    EGLContext context;
};

static bool open_display(kn_headless *headless, EGLenum platform, void *device)
{
    /* clang-format off */
    static const EGLint wanted[] = {
        EGL_CONTEXT_MAJOR_VERSION, 3,
        EGL_CONTEXT_MINOR_VERSION, 3,
        EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
        EGL_NONE};
    /* clang-format on */
    EGLDisplay display = eglGetPlatformDisplay(platform, device, NULL);
    if (display == EGL_NO_DISPLAY || !eglInitialize(display, NULL, NULL)) return false;
    eglBindAPI(EGL_OPENGL_API);
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, wanted);
    if (context == EGL_NO_CONTEXT ||
        !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context)) {
        eglTerminate(display);
        return false;
    }
    *headless = (kn_headless){display, context};
    return true;
}

/* NVIDIA has no surfaceless platform. Drivers list their GPUs before a software renderer. */
static bool open_device(kn_headless *headless)
{
    enum { MOST = 32 };
    EGLDeviceEXT devices[MOST];
    EGLint count = 0;
    const PFNEGLQUERYDEVICESEXTPROC query =
        (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    if (!query || !query(MOST, devices, &count)) return false;
    for (EGLint i = 0; i < count; i++)
        if (open_display(headless, EGL_PLATFORM_DEVICE_EXT, devices[i])) return true;
    return false;
}

bool kn_open_headless(kn_engine *engine, kn_error *error)
{
    kn_headless *headless = engine->headless = calloc(1, sizeof *headless);
    if (!headless) return kn_set_error(error, "out of memory");
    if (!open_device(headless) && !open_display(headless, EGL_PLATFORM_SURFACELESS_MESA, NULL))
        return kn_set_error(error, "no EGL driver offers OpenGL 3.3: install your GPU's driver, "
                                   "or Mesa (libegl-mesa0 and libgl1-mesa-dri)");
    engine->loader = eglGetProcAddress;
    return true;
}

void kn_close_headless(kn_headless *headless)
{
    if (headless && headless->context) {
        eglMakeCurrent(headless->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        /* The display stays: it is the process's, and others may have contexts on it. */
        eglDestroyContext(headless->display, headless->context);
    }
    free(headless);
}
