#include "pass.h"

#include <math.h>

void kn_set_look_sized(kn_engine *engine, const kn_look *look, size_t look_size)
{
    kn_copy_struct(&engine->drawing.look, sizeof engine->drawing.look, look, look_size);
}

void kn_resolve_depth(const kn_engine *engine)
{
    const GladGLContext *gl = &engine->gl;
    const kn_targets *targets = &engine->targets;
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, targets->glow.framebuffer);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, targets->solids.framebuffer);
    gl->BlitFramebuffer(0, 0, targets->width, targets->height, 0, 0, targets->width,
                        targets->height, GL_DEPTH_BUFFER_BIT, GL_NEAREST);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, targets->glow.framebuffer);
}

void kn_take_canvas(kn_engine *engine, GLuint sums)
{
    const GladGLContext *gl = &engine->gl;
    if (!engine->light.canvas_texture) gl->GenTextures(1, &engine->light.canvas_texture);
    gl->BindTexture(GL_TEXTURE_BUFFER, engine->light.canvas_texture);
    gl->TexBuffer(GL_TEXTURE_BUFFER, GL_RG32UI, sums);
    engine->drawing.has_canvas = true;
    /* A game's own shaders know only the way through the glow. */
    const kn_shaders *shaders = &engine->shaders;
    if (engine->drawing.has_glow || kn_is_shader_replaced(shaders, "splats.frag") ||
        kn_is_shader_replaced(shaders, "glow.frag") || kn_is_shader_replaced(shaders, "bloom.frag"))
        kn_settle_canvas(engine);
}

/* A texture would keep the buffer alive after its context has gone. */
static void drop_canvas(kn_engine *engine)
{
    engine->gl.TexBuffer(GL_TEXTURE_BUFFER, GL_RG32UI, 0);
    engine->drawing.has_canvas = false;
}

void kn_settle_canvas(kn_engine *engine)
{
    const GladGLContext *gl = &engine->gl;
    if (!engine->drawing.has_canvas) return;
    kn_bind_target(engine, &engine->targets.glow, !engine->drawing.has_glow);
    /* Blending 32-bit floats is slow, even with zeros. */
    if (engine->drawing.has_glow) gl->Enable(GL_BLEND);
    gl->BlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    engine->drawing.has_glow = true;
    kn_use(engine, "screen.vert", "splats.frag");
    gl->BindTexture(GL_TEXTURE_BUFFER, engine->light.canvas_texture);
    kn_cover_frame(gl);
    gl->Disable(GL_BLEND);
    drop_canvas(engine);
}

void kn_start_light(kn_engine *engine)
{
    const GladGLContext *gl = &engine->gl;
    kn_settle_canvas(engine);
    kn_bind_target(engine, &engine->targets.glow, !engine->drawing.has_glow);
    engine->drawing.has_glow = true;
    gl->Enable(GL_BLEND);
    gl->BlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    if (!engine->drawing.has_solids) return;
    kn_resolve_depth(engine);
    gl->Enable(GL_DEPTH_TEST);
    gl->DepthMask(GL_FALSE);
}

void kn_stop_light(kn_engine *engine)
{
    const GladGLContext *gl = &engine->gl;
    gl->DepthMask(GL_TRUE);
    gl->Disable(GL_DEPTH_TEST);
    gl->Disable(GL_BLEND);
    kn_forget_buffers(gl);
}

float kn_point_diameter(const kn_engine *engine, size_t count)
{
    return engine->drawing.camera.radius / sqrtf(fmaxf((float)count, 4000));
}

void kn_draw_points(kn_engine *engine, const kn_drawable *points, float spread)
{
    const GladGLContext *gl = &engine->gl;
    const kn_geometry *geometry = &points->geometry;
    const float scale = geometry->point_size > 0 ? geometry->point_size : 1;
    const float diameter = kn_point_diameter(engine, geometry->vertex_count) * scale;
    const bool as_discs = points->size.gl_buffer || points->opacity.gl_buffer;
    kn_start_light(engine);
    const kn_pass in = as_discs ? kn_use_with_camera(engine, "disc.vert", "disc.frag")
                                : kn_use_with_camera(engine, "points.vert", "points.frag");
    kn_bind_attribute(gl, KN_AT_POSITION, geometry->position, 0);
    kn_bind_attribute(gl, KN_AT_COLOR, geometry->color, 1);
    kn_bind_attribute(gl, KN_AT_SIZE, points->size, diameter);
    kn_bind_attribute(gl, KN_AT_OPACITY, points->opacity, 1);
    gl->Uniform1f(kn_uniform(in, "diameter"), diameter);
    gl->Uniform1f(kn_uniform(in, "spread"), spread);
    gl->Enable(GL_PROGRAM_POINT_SIZE);
    if (kn_bind_command(engine, (kn_draw_command){.instances = 1}, points->gl_count, 0))
        gl->DrawArraysIndirect(GL_POINTS, NULL);
    else
        gl->DrawArrays(GL_POINTS, 0, (GLsizei)geometry->vertex_count);
    kn_stop_light(engine);
}

static GLsizei level_size(GLsizei size, int level)
{
    const GLsizei shrink = 4 << level;
    return (size + shrink - 1) / shrink;
}

static void fit_bloom_to_frame(kn_engine *engine)
{
    const GladGLContext *gl = &engine->gl;
    kn_light *light = &engine->light;
    if (light->width == engine->targets.width && light->height == engine->targets.height) return;
    light->width = engine->targets.width;
    light->height = engine->targets.height;
    for (int level = 0; level < KN_BLOOM_LEVELS; level++) {
        kn_target *target = &light->bloom[level];
        if (!target->texture) gl->GenTextures(1, &target->texture);
        if (!target->framebuffer) gl->GenFramebuffers(1, &target->framebuffer);
        kn_allocate_color(gl, target, GL_RGBA16F, level_size(light->width, level),
                          level_size(light->height, level));
    }
}

static void bind_level(const kn_engine *engine, int level)
{
    const kn_light *light = &engine->light;
    engine->gl.BindFramebuffer(GL_FRAMEBUFFER, light->bloom[level].framebuffer);
    engine->gl.Viewport(0, 0, level_size(light->width, level), level_size(light->height, level));
}

/* Blurs a texture into a level, where it takes `share` of the result. */
static void blur_into(kn_engine *engine, kn_pass in, GLuint from, int level, float reach,
                      float share)
{
    const kn_light *light = &engine->light;
    bind_level(engine, level);
    in.gl->BindTexture(GL_TEXTURE_2D, from);
    in.gl->Uniform2f(kn_uniform(in, "reach"), reach / (float)level_size(light->width, level),
                     reach / (float)level_size(light->height, level));
    in.gl->Uniform1f(kn_uniform(in, "share"), share);
    kn_cover_frame(in.gl);
}

/* Down and up again, so that the first level ends as the mean of ever wider blurs. */
static void spread_bloom(kn_engine *engine)
{
    const GladGLContext *gl = &engine->gl;
    const kn_target *levels = engine->light.bloom;
    fit_bloom_to_frame(engine);
    if (engine->drawing.has_canvas) {
        kn_use_variant(engine, "screen.vert", "splats.frag", "#define QUARTER\n");
        bind_level(engine, 0);
        kn_cover_frame(gl);
    }
    const kn_pass in = kn_use(engine, "screen.vert", "bloom.frag");
    if (!engine->drawing.has_canvas)
        blur_into(engine, in, engine->targets.glow.texture, 0, 0.25f, 1);
    for (int level = 1; level < KN_BLOOM_LEVELS; level++)
        blur_into(engine, in, levels[level - 1].texture, level, 0.5f, 1);
    gl->Enable(GL_BLEND);
    gl->BlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    for (int level = KN_BLOOM_LEVELS - 2; level >= 0; level--)
        blur_into(engine, in, levels[level + 1].texture, level, 1, 0.5f);
}

void kn_show_light(kn_engine *engine, bool over_black)
{
    const GladGLContext *gl = &engine->gl;
    const kn_look *look = &engine->drawing.look;
    const float bloom = fminf(fmaxf(look->bloom, 0), 1);
    const bool from_canvas = engine->drawing.has_canvas;
    if (from_canvas) gl->BindTexture(GL_TEXTURE_BUFFER, engine->light.canvas_texture);
    if (bloom > 0) spread_bloom(engine);
    kn_bind_target(engine, &engine->targets.picture, false);
    const kn_pass in =
        kn_use_variant(engine, "screen.vert", "glow.frag", from_canvas ? "#define CANVAS\n" : "");
    gl->Uniform1f(kn_uniform(in, "exposure"), look->exposure > 0 ? look->exposure : 1);
    gl->Uniform1f(kn_uniform(in, "bloom"), bloom);
    gl->Uniform1i(kn_uniform(in, "halo"), 1);
    gl->ActiveTexture(GL_TEXTURE1);
    gl->BindTexture(GL_TEXTURE_2D, engine->light.bloom[0].texture);
    gl->ActiveTexture(GL_TEXTURE0);
    gl->BindTexture(GL_TEXTURE_2D, engine->targets.glow.texture);
    (over_black ? gl->Disable : gl->Enable)(GL_BLEND);
    gl->BlendFunc(GL_ONE, GL_SRC1_COLOR);
    kn_cover_frame(gl);
    if (from_canvas) drop_canvas(engine);
    gl->BlendFunc(GL_ONE, GL_ZERO);
    gl->Disable(GL_BLEND);
}
