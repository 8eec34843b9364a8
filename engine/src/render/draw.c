/* Meshes and points each go to a target of their own, which kn_end_drawing makes into the
 * picture. A frame pays only for the targets that it uses. */
#include "pass.h"

void kn_begin_drawing(kn_engine *engine, const kn_camera *camera)
{
    static const float low[3] = {-1, -1, -1}, high[3] = {1, 1, 1};
    engine->drawing = (kn_drawing){.camera = camera ? *camera : kn_frame_bounds(low, high)};
    kn_begin_meshes(engine);
}

void kn_draw_drawable(kn_engine *engine, const kn_drawable *drawable, bool as_sprites)
{
    const kn_geometry *geometry = &drawable->geometry;
    if (!geometry->position.gl_buffer || !geometry->vertex_count) return;
    if (as_sprites || !geometry->index_count || !geometry->gl_indices) {
        kn_draw_points(engine, drawable, as_sprites ? 3 : 1);
        return;
    }
    kn_draw_mesh(engine, drawable);
    engine->gl.Disable(GL_DEPTH_TEST);
    kn_forget_buffers(&engine->gl);
}

void kn_draw_sized(kn_engine *engine, const kn_geometry *given, size_t geometry_size)
{
    kn_drawable drawable = {0};
    kn_copy_struct(&drawable.geometry, sizeof drawable.geometry, given, geometry_size);
    kn_draw_drawable(engine, &drawable, false);
}

void kn_draw_sprites_sized(kn_engine *engine, const kn_geometry *given, size_t points_size)
{
    kn_drawable drawable = {0};
    kn_copy_struct(&drawable.geometry, sizeof drawable.geometry, given, points_size);
    kn_draw_drawable(engine, &drawable, true);
}

void kn_draw_fitted_image(kn_engine *engine, uint32_t gl_texture, bool sharp)
{
    engine->drawing.image = gl_texture;
    engine->drawing.image_is_fitted = true;
    engine->drawing.image_is_sharp = sharp;
}

void kn_draw_image(kn_engine *engine, uint32_t gl_texture)
{
    engine->drawing.image = gl_texture;
    engine->drawing.image_is_fitted = engine->drawing.image_is_sharp = false;
}

void kn_fit_image(const kn_input *frame, float aspect, float ratios[2])
{
    const float wider = aspect > 0 ? (float)frame->width / (float)frame->height / aspect : 1;
    ratios[0] = wider > 1 ? wider : 1;
    ratios[1] = wider > 1 ? 1 : 1 / wider;
}

static void show_image(kn_engine *engine)
{
    const GladGLContext *gl = &engine->gl;
    const kn_pass in = kn_use(engine, "screen.vert", "image.frag");
    GLint green_bits = 0, width = 1, height = 1;
    gl->BindTexture(GL_TEXTURE_2D, engine->drawing.image);
    gl->GetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_GREEN_SIZE, &green_bits);
    gl->Uniform1i(kn_uniform(in, "grey"), green_bits == 0);
    gl->GetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_WIDTH, &width);
    gl->GetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_HEIGHT, &height);
    float ratios[2];
    kn_fit_image(&engine->input, engine->drawing.image_is_fitted ? (float)width / (float)height : 0,
                 ratios);
    gl->Uniform2fv(kn_uniform(in, "ratios"), 1, ratios);
    gl->SamplerParameteri(engine->image_sampler, GL_TEXTURE_MAG_FILTER,
                          engine->drawing.image_is_sharp ? GL_NEAREST : GL_LINEAR);
    gl->BindSampler(0, engine->image_sampler);
    kn_cover_frame(gl);
    gl->BindSampler(0, 0);
}

/* By night, the black that a target is cleared to stays. */
static void fill_background(kn_engine *engine)
{
    if (engine->drawing.image)
        show_image(engine);
    else if (!engine->drawing.look.night)
        kn_draw_background(engine);
}

/* Blended parts have left in the alpha how much of the background shows. */
static void fill_behind_blended(kn_engine *engine)
{
    const GladGLContext *gl = &engine->gl;
    gl->Enable(GL_BLEND);
    gl->BlendFunc(GL_DST_ALPHA, GL_ONE);
    fill_background(engine);
    gl->Disable(GL_BLEND);
    gl->ColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_TRUE);
    gl->ClearBufferfv(GL_COLOR, 0, (const GLfloat[]){0, 0, 0, 1});
    gl->ColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
}

/* The background comes last, so that it is shaded only where the solids leave it open. */
static void show_solids(kn_engine *engine)
{
    const GladGLContext *gl = &engine->gl;
    const kn_targets *targets = &engine->targets;
    kn_bind_solids(engine);
    gl->DepthFunc(GL_LEQUAL);
    if (engine->drawing.has_blended)
        fill_behind_blended(engine);
    else
        fill_background(engine);
    gl->DepthFunc(GL_LESS);
    gl->Disable(GL_DEPTH_TEST);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, targets->picture.framebuffer);
    gl->BlitFramebuffer(0, 0, targets->width, targets->height, 0, 0, targets->width,
                        targets->height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    kn_bind_target(engine, &targets->picture, false);
}

void kn_end_drawing(kn_engine *engine)
{
    const kn_drawing *drawing = &engine->drawing;
    const bool only_splats =
        drawing->has_canvas && drawing->look.night && !drawing->has_solids && !drawing->image;
    if (drawing->has_solids) {
        show_solids(engine);
    } else {
        kn_bind_target(engine, &engine->targets.picture, drawing->look.night && !only_splats);
        fill_background(engine);
    }
    if (drawing->has_glow || drawing->has_canvas) kn_show_light(engine, only_splats);
    engine->gl.BindTexture(GL_TEXTURE_2D, 0);
}
