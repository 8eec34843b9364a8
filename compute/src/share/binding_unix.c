#include "share/binding.h"

#include "base/platform.h"

/* Only libraries that the game has loaded are asked, so Knead links neither GLX nor EGL. */
static const struct {
    const char *name, *library, *get_context, *get_display;
    cl_context_properties display_property;
} systems[] = {
    {"EGL", "libEGL.so.1", "eglGetCurrentContext", "eglGetCurrentDisplay", CL_EGL_DISPLAY_KHR},
    {"GLX", "libGLX.so.0", "glXGetCurrentContext", "glXGetCurrentDisplay", CL_GLX_DISPLAY_KHR},
    {"GLX", "libGL.so.1", "glXGetCurrentContext", "glXGetCurrentDisplay", CL_GLX_DISPLAY_KHR},
};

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
                               systems[i].display_property, (cl_context_properties)get_display()}};
            return true;
        }
        kn_library_close(library);
    }
    return false;
}
