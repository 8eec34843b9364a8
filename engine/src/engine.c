#include "state.h"

#include <stdlib.h>

static bool start_renderer(kn_engine *engine, const kn_engine_desc *desc, kn_error *error)
{
    const GladGLContext *gl = &engine->gl;
    if (!gladLoadGLContext(&engine->gl, engine->loader) || !gl->VERSION_3_3) {
        return kn_set_error(error, "OpenGL 3.3 is missing: update the graphics driver");
    }
    gl->GenVertexArrays(1, &engine->vertex_array);

    /* A sampler of our own leaves the state of the caller's textures alone. */
    gl->GenSamplers(1, &engine->image_sampler);
    gl->SamplerParameteri(engine->image_sampler, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    gl->SamplerParameteri(engine->image_sampler, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl->SamplerParameteri(engine->image_sampler, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);

    const char *folder = desc->shader_dir ? desc->shader_dir : getenv("KNEAD_SHADER_DIR");
    return kn_create_targets(gl, &engine->targets, desc->samples, engine->input.width,
                             engine->input.height, error) &&
           kn_create_shaders(&engine->shaders, folder && *folder ? folder : NULL, error);
}

kn_engine *kn_create_engine_sized(const kn_engine_desc *given, size_t desc_size, kn_error *error)
{
    kn_engine_desc desc;
    kn_copy_struct(&desc, sizeof desc, given, desc_size);
    kn_engine *engine = calloc(1, sizeof *engine);
    if (!engine) {
        kn_set_error(error, "out of memory");
        return NULL;
    }
    engine->input = (kn_input){.width = desc.width ? desc.width : 1280,
                               .height = desc.height ? desc.height : 720,
                               .scale = 1,
                               .mouse = {0.5f, 0.5f}};
    const bool opened =
        desc.headless ? kn_open_headless(engine, error) : kn_open_window(engine, &desc, error);
    if (opened && start_renderer(engine, &desc, error)) return engine;
    kn_destroy_engine(engine);
    return NULL;
}

void kn_destroy_engine(kn_engine *engine)
{
    if (!engine) return;
    /* GL's objects end with its context. */
    kn_free_shaders(&engine->shaders);
    kn_close_window(engine->window);
    kn_close_headless(engine->headless);
    free(engine);
}

kn_gl_loader kn_engine_loader(const kn_engine *engine)
{
    return engine->loader;
}

const kn_input *kn_poll_input(kn_engine *engine)
{
    kn_input *input = &engine->input;
    if (engine->window) {
        kn_poll_window(engine->window, input);
        kn_resize_targets(&engine->gl, &engine->targets, input->width, input->height);
        input->width = (uint32_t)engine->targets.width;
        input->height = (uint32_t)engine->targets.height;
    }
    kn_reload_shaders(&engine->gl, &engine->shaders);
    return input;
}

const char *kn_shader_error(const kn_engine *engine)
{
    return kn_first_shader_error(&engine->shaders);
}

void kn_present(kn_engine *engine)
{
    const GladGLContext *gl = &engine->gl;
    if (engine->window) {
        const GLsizei width = engine->targets.width, height = engine->targets.height;
        gl->BindFramebuffer(GL_READ_FRAMEBUFFER, engine->targets.picture.framebuffer);
        gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
        gl->BlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT,
                            GL_NEAREST);
        kn_swap_window(engine->window);
    }
    gl->Finish();
}
