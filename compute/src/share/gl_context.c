/* What Knead knows about the game's GL context. */
#include "context/context.h"
#include "share/share.h"

static const char *gl_text(kn_context *kn, GLenum what)
{
    const char *text = kn_arena_string(&kn->arena, (const char *)kn->sharing->gl.GetString(what));
    return text ? text : "";
}

kn_status kn_load_gl(kn_context *kn, kn_problem *problem)
{
    kn_sharing *sharing = kn->sharing;
    if (!kn_find_binding(&sharing->binding))
        return kn_set_problem(
            problem, KN_ERROR_STATE,
            "no GL context is current on this thread; make the game's current before "
            "kn_create, or leave gl_loader out");
    if (!gladLoadGLContext(&sharing->gl, kn->desc.gl_loader))
        return kn_set_problem(
            problem, KN_ERROR_USAGE,
            "gl_loader does not find GL's functions; pass the loader of the library "
            "that made the GL context");
    const char *version = gl_text(kn, GL_VERSION);
    if (!sharing->gl.VERSION_3_3 || strstr(version, "OpenGL ES"))
        return kn_set_problem(problem, KN_ERROR_UNSUPPORTED,
                              "Knead needs desktop OpenGL 3.3, and this context is %s", version);

    sharing->gl_vendor = gl_text(kn, GL_VENDOR);
    sharing->gl_is_nvidia = strstr(sharing->gl_vendor, "NVIDIA");
    kn->counters.gl_renderer = gl_text(kn, GL_RENDERER);
    kn->counters.gl_binding = sharing->binding.name;
    return KN_OK;
}

bool kn_gl_is_current(const kn_sharing *sharing)
{
    const kn_binding *binding = &sharing->binding;
    return binding->context && binding->current_context() == binding->context;
}

kn_status kn_require_gl(kn_context *kn, kn_problem *problem)
{
    if (!kn->desc.gl_loader)
        return kn_set_problem(problem, KN_ERROR_UNSUPPORTED,
                              "this context has no GL to share with; give kn_create a gl_loader");
    if (!kn_gl_is_current(kn->sharing))
        return kn_set_problem(problem, KN_ERROR_STATE,
                              "the GL context that kn_create saw is not current on this thread");
    return KN_OK;
}

bool kn_gl_uuid(const kn_sharing *sharing, uint8_t uuid[KN_UUID_SIZE])
{
    const GladGLContext *gl = &sharing->gl;
    GLint count = 0;
    if (gl->EXT_memory_object) gl->GetIntegerv(GL_NUM_DEVICE_UUIDS_EXT, &count);
    if (count > 0) gl->GetUnsignedBytei_vEXT(GL_DEVICE_UUID_EXT, 0, uuid);
    return count > 0;
}
