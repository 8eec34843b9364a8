#include "share/binding.h"

#include "base/platform.h"

/* The game has loaded the library, so Knead need not link it. */
bool kn_find_binding(kn_binding *binding)
{
    void *library = kn_library_open_if_loaded("opengl32.dll");
    if (!library) return false;
    const kn_binding_getter get_context =
        (kn_binding_getter)kn_library_function(library, "wglGetCurrentContext");
    const kn_binding_getter get_surface =
        (kn_binding_getter)kn_library_function(library, "wglGetCurrentDC");
    void *context = get_context && get_surface ? get_context() : NULL;
    if (!context) {
        kn_library_close(library);
        return false;
    }
    *binding = (kn_binding){.name = "WGL",
                            .library = library,
                            .current_context = get_context,
                            .context = context,
                            .properties = {CL_GL_CONTEXT_KHR, (cl_context_properties)context,
                                           CL_WGL_HDC_KHR, (cl_context_properties)get_surface()}};
    return true;
}
