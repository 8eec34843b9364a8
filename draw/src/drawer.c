#include "drawer.h"

#include "looks.h"
#include "meshes.h"
#include "textures.h"

static char key;

static void release(kn_context *kn, void *data)
{
    kn_drawer *drawer = data;
    const GladGLContext *gl = &drawer->gl;
    for (size_t stage = 0; stage < KN_STAGES; stage++)
        for (size_t i = 0; i < KN_VARIANTS; i++) gl->DeleteProgram(drawer->programs[stage][i]);
    gl->DeleteBuffers(4, (const GLuint[]){drawer->command, drawer->selected, drawer->selected_count,
                                          drawer->looks_buffer});
    gl->DeleteTextures(2, (const GLuint[]){drawer->atlas, drawer->looks_texture});
    gl->DeleteSamplers(1, &drawer->depth_sampler);
    gl->DeleteQueries(1, &drawer->query);
    kn_free_textures(drawer);
    kn_free_meshes(drawer);
    kn_free_seen_pools(drawer);
    kn_free(kn, drawer);
}

static void make_names(kn_drawer *drawer)
{
    const GladGLContext *gl = &drawer->gl;
    gl->GenBuffers(1, &drawer->command);
    gl->GenBuffers(1, &drawer->selected);
    gl->GenBuffers(1, &drawer->selected_count);
    gl->GenBuffers(1, &drawer->looks_buffer);
    gl->GenTextures(1, &drawer->atlas);
    gl->GenTextures(1, &drawer->looks_texture);
    gl->GenQueries(1, &drawer->query);

    /* The game's depth texture may compare, or lack the mipmaps that its filter wants. */
    gl->GenSamplers(1, &drawer->depth_sampler);
    gl->SamplerParameteri(drawer->depth_sampler, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl->SamplerParameteri(drawer->depth_sampler, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
}

kn_drawer *kn_get_drawer(kn_context *kn)
{
    kn_drawer *drawer = kn_attached(kn, &key);
    kn_context_info info;
    if (drawer || kn_get_info(kn, &info) != KN_OK) return drawer;
    GladGLContext gl = {0};
    if (!info.gl_loader || !gladLoadGLContext(&gl, info.gl_loader)) {
        kn_fail(kn, KN_ERROR_UNSUPPORTED,
                "drawing needs a context that was made with a gl_loader, and its GL current");
        return NULL;
    }
    drawer = kn_allocate(kn, 1, sizeof *drawer);
    if (!drawer) return NULL;
    drawer->kn = kn;
    drawer->gl = gl;
    make_names(drawer);
    if (kn_attach(kn, &key, drawer, release) == KN_OK) return drawer;
    release(kn, drawer);
    return NULL;
}
