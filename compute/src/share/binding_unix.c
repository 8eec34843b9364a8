#include "share/binding.h"

#include "base/platform.h"

#include <dlfcn.h>

/* Only libraries that the game has loaded are asked, so Knead links neither GLX nor EGL. */
static const struct {
    const char *name, *library, *get_context, *get_display;
    cl_context_properties display_property;
} systems[] = {
    {"EGL", "libEGL.so.1", "eglGetCurrentContext", "eglGetCurrentDisplay", CL_EGL_DISPLAY_KHR},
    {"GLX", "libGLX.so.0", "glXGetCurrentContext", "glXGetCurrentDisplay", CL_GLX_DISPLAY_KHR},
    {"GLX", "libGL.so.1", "glXGetCurrentContext", "glXGetCurrentDisplay", CL_GLX_DISPLAY_KHR},
};

static bool egl_can_flush_objects(void *library)
{
    const kn_gl_loader find = (kn_gl_loader)kn_library_function(library, "eglGetProcAddress");
    return find && find("eglGLInteropFlushObjectsMESA");
}

/* It stays loaded, since a driver keeps the addresses that it finds. */
static bool make_symbols_global(const char *name)
{
    void *library = dlopen(name, RTLD_LAZY | RTLD_GLOBAL | RTLD_NODELETE);
    kn_library_close(library);
    return library;
}

/* Intel's GPU driver and rusticl look for GL's functions among the global symbols, where GLFW and
 * EGL do not put them. rusticl then refuses the context, and Intel's driver calls a null pointer.
 */
static const char *prepare_query(const kn_binding *binding, const kn_device *device,
                                 const char *gl_vendor)
{
    const bool is_egl = strcmp(binding->name, "EGL") == 0;
    if (device->is_intel_gpu && !strstr(gl_vendor, "Intel"))
        return "Intel's driver shares only with Intel's own GL";
    if (device->is_intel_gpu && is_egl && !egl_can_flush_objects(binding->library))
        return "under EGL, Intel's driver needs a Mesa that has eglGLInteropFlushObjectsMESA";
    if (!make_symbols_global("libGL.so.1") || (is_egl && !make_symbols_global("libEGL.so.1")))
        return "the driver needs libGL.so.1, which is not installed";
    return NULL;
}

bool kn_find_binding(kn_binding *binding)
{
    for (size_t i = 0; i < KN_COUNT(systems); i++) {
        void *library = kn_library_open_if_loaded(systems[i].library);
        if (!library) continue;
        const kn_binding_getter get_context =
            (kn_binding_getter)kn_library_function(library, systems[i].get_context);
        const kn_binding_getter get_display =
            (kn_binding_getter)kn_library_function(library, systems[i].get_display);
        void *context = get_context && get_display ? get_context() : NULL;
        if (context) {
            *binding = (kn_binding){
                .name = systems[i].name,
                .library = library,
                .current_context = get_context,
                .context = context,
                .properties = {CL_GL_CONTEXT_KHR, (cl_context_properties)context,
                               systems[i].display_property, (cl_context_properties)get_display()},
                .prepare_query = prepare_query};
            return true;
        }
        kn_library_close(library);
    }
    return false;
}
