/* Meshes and points each go to a target of their own, which kn_end_drawing lays over the
 * background. A frame pays only for the targets that it uses. */
#include "pass.h"

#include <math.h>

static void start_glow(kn_engine *engine)
{
    const GladGLContext *gl = &engine->gl;
    const kn_targets *targets = &engine->targets;
    kn_bind_target(engine, &targets->glow, !engine->drawing.has_glow);
    engine->drawing.has_glow = true;
    if (!engine->drawing.has_solids) return;
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, targets->solids.framebuffer);
    gl->BlitFramebuffer(0, 0, targets->width, targets->height, 0, 0, targets->width,
                        targets->height, GL_DEPTH_BUFFER_BIT, GL_NEAREST);
    gl->Enable(GL_DEPTH_TEST);
}

static void draw_points(kn_engine *engine, const kn_geometry *geometry)
{
    const GladGLContext *gl = &engine->gl;
    start_glow(engine);
    const kn_pass in = kn_use_with_camera(engine, "points.vert", "points.frag");
    kn_bind_attribute(gl, KN_AT_POSITION, geometry->position, 0);
    kn_bind_attribute(gl, KN_AT_COLOR, geometry->color, 1);

    /* Any number of points gives about the same light: more of them are each smaller. */
    const float share = 1 / sqrtf(fmaxf((float)geometry->vertex_count, 4000));
    const float scale = geometry->point_size > 0 ? geometry->point_size : 1;
    gl->Uniform1f(kn_uniform(in, "diameter"), engine->drawing.camera.radius * share * scale);

    gl->Enable(GL_PROGRAM_POINT_SIZE);
    gl->Enable(GL_BLEND);
    gl->BlendFunc(GL_ONE, GL_ONE);
    gl->DepthMask(GL_FALSE);
    gl->DrawArrays(GL_POINTS, 0, (GLsizei)geometry->vertex_count);
    gl->DepthMask(GL_TRUE);
    gl->Disable(GL_BLEND);
}

void kn_begin_drawing(kn_engine *engine, const kn_camera *camera)
{
    static const float low[3] = {-1, -1, -1}, high[3] = {1, 1, 1};
    engine->drawing = (kn_drawing){.camera = camera ? *camera : kn_frame_bounds(low, high)};
    kn_begin_meshes(engine);
}

void kn_draw_sized(kn_engine *engine, const kn_geometry *given, size_t geometry_size)
{
    kn_geometry geometry;
    kn_take_struct(&geometry, sizeof geometry, given, geometry_size);
    if (!geometry.position.gl_buffer || !geometry.vertex_count) return;
    if (geometry.index_count && geometry.gl_indices)
        kn_draw_mesh(engine, &geometry);
    else
        draw_points(engine, &geometry);
    engine->gl.Disable(GL_DEPTH_TEST);
    kn_forget_buffers(&engine->gl);
}

void kn_draw_image(kn_engine *engine, uint32_t gl_texture)
{
    engine->drawing.image = gl_texture;
}

static void show_image(kn_engine *engine)
{
    const GladGLContext *gl = &engine->gl;
    const kn_pass in = kn_use(engine, "screen.vert", "image.frag");
    GLint green_bits = 0;
    gl->BindTexture(GL_TEXTURE_2D, engine->drawing.image);
    gl->GetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_GREEN_SIZE, &green_bits);
    gl->Uniform1i(kn_uniform(in, "grey"), green_bits == 0);
    gl->BindSampler(0, engine->image_sampler);
    kn_cover_frame(gl);
    gl->BindSampler(0, 0);
}

void kn_end_drawing(kn_engine *engine)
{
    const GladGLContext *gl = &engine->gl;
    kn_bind_target(engine, &engine->targets.picture, false);
    if (engine->drawing.image)
        show_image(engine);
    else
        kn_draw_background(engine);

    gl->Enable(GL_BLEND);
    if (engine->drawing.has_solids) {
        gl->Uniform1i(kn_uniform(kn_use(engine, "screen.vert", "resolve.frag"), "samples"),
                      engine->targets.samples);
        gl->BindTexture(GL_TEXTURE_2D_MULTISAMPLE, engine->targets.solids.texture);
        gl->BlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
        kn_cover_frame(gl);
    }
    if (engine->drawing.has_glow) {
        kn_use(engine, "screen.vert", "glow.frag");
        gl->BindTexture(GL_TEXTURE_2D, engine->targets.glow.texture);
        gl->BlendFunc(GL_ONE, GL_ONE_MINUS_SRC_COLOR);
        kn_cover_frame(gl);
    }
    gl->Disable(GL_BLEND);
    gl->BindTexture(GL_TEXTURE_2D, 0);
}
