#include "share/binding.h"

#include "base/platform.h"

/* cl_APPLE_gl_sharing's, which Khronos's headers lack. */
enum { USE_CGL_SHAREGROUP = 0x10000000 };

bool kn_find_binding(kn_binding *binding)
{
    typedef void *(*group_getter)(void *context);
    void *library = kn_library_open("/System/Library/Frameworks/OpenGL.framework/OpenGL");
    if (!library) return false;
    const kn_binding_getter get_context =
        (kn_binding_getter)kn_library_function(library, "CGLGetCurrentContext");
    const group_getter get_group = (group_getter)kn_library_function(library, "CGLGetShareGroup");
    void *context = get_context && get_group ? get_context() : NULL;
    if (!context) {
        kn_library_close(library);
        return false;
    }
    *binding =
        (kn_binding){.name = "CGL",
                     .library = library,
                     .current_context = get_context,
                     .context = context,
                     .properties = {USE_CGL_SHAREGROUP, (cl_context_properties)get_group(context)},
                     .spans_devices = true};
    return true;
}
