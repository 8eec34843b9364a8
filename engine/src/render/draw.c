/* Meshes and points each go to a target of their own, which kn_end_drawing lays over the
 * background. A frame pays only for the targets that it uses. */
#include "materials.h"

#include <math.h>

enum { POSITION, NORMAL, UV, COLOR }; /* the shaders' attribute locations */

/* A program in use. Uniforms are found by name each time, since a reload moves them. */
typedef struct pass {
    const GladGLContext *gl;
    GLuint program;
} pass;

static GLint uniform(pass in, const char *name)
{
    return in.gl->GetUniformLocation(in.program, name);
}

static pass use(const kn_engine *engine, kn_pass which)
{
    const pass in = {&engine->gl, engine->shaders.programs[which]};
    in.gl->UseProgram(in.program);
    in.gl->Uniform2f(uniform(in, "frame_size"), (float)engine->targets.width,
                     (float)engine->targets.height);
    return in;
}

static pass use_with_camera(const kn_engine *engine, kn_pass which)
{
    const pass in = use(engine, which);
    const kn_lens lens =
        kn_camera_lens(&engine->drawing.camera, engine->input.width, engine->input.height);
    in.gl->UniformMatrix4fv(uniform(in, "view"), 1, GL_FALSE, lens.view);
    in.gl->UniformMatrix4fv(uniform(in, "projection"), 1, GL_FALSE, lens.projection);
    return in;
}

static void bind_target(const kn_engine *engine, const kn_target *target, bool clear)
{
    const GladGLContext *gl = &engine->gl;
    gl->BindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    gl->Viewport(0, 0, engine->targets.width, engine->targets.height);
    gl->BindVertexArray(engine->vertex_array);
    gl->ActiveTexture(GL_TEXTURE0);
    if (!clear) return;
    gl->ClearColor(0, 0, 0, 0);
    gl->Clear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

/* Without a buffer, the first three lanes are `absent`. */
static void bind_attribute(const GladGLContext *gl, GLuint location, kn_attribute attribute,
                           float absent)
{
    if (!attribute.gl_buffer) {
        gl->VertexAttrib3f(location, absent, absent, absent);
        return;
    }
    gl->BindBuffer(GL_ARRAY_BUFFER, attribute.gl_buffer);
    gl->VertexAttribPointer(location, (GLint)attribute.lanes, GL_FLOAT, GL_FALSE,
                            (GLsizei)attribute.stride, (const void *)attribute.offset);
    gl->EnableVertexAttribArray(location);
}

/* A vertex array keeps its buffers alive after their owner deletes them. */
static void forget_buffers(const GladGLContext *gl)
{
    gl->BindBuffer(GL_ARRAY_BUFFER, 0);
    gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, 0);
    for (GLuint location = POSITION; location <= COLOR; location++) {
        gl->DisableVertexAttribArray(location);
        gl->VertexAttribPointer(location, 4, GL_FLOAT, GL_FALSE, 0, NULL);
    }
}

static void draw_triangles(const GladGLContext *gl, size_t first, size_t count)
{
    gl->DrawElements(GL_TRIANGLES, (GLsizei)count, GL_UNSIGNED_INT,
                     (const void *)(first * sizeof(uint32_t)));
}

static void draw_part(pass in, const kn_geometry *geometry, const kn_drawn_part *part)
{
    static const float clay[4] = {0.93f, 0.62f, 0.42f, 1}, white[4] = {1, 1, 1, 1};
    if (part->first_index >= geometry->index_count) return;
    const float *plain = geometry->color.gl_buffer ? white : clay;
    in.gl->Uniform4fv(uniform(in, "base_color"), 1, part->has_material ? part->color : plain);
    in.gl->Uniform1f(uniform(in, "alpha_cutoff"), part->alpha_cutoff);
    in.gl->Uniform1i(uniform(in, "textured"), part->texture && geometry->uv.gl_buffer);
    in.gl->BindTexture(GL_TEXTURE_2D, part->texture);
    const size_t left = geometry->index_count - part->first_index;
    draw_triangles(in.gl, part->first_index, part->index_count < left ? part->index_count : left);
}

static void draw_parts(pass in, const kn_geometry *geometry, bool as_lines)
{
    const kn_materials *materials = geometry->materials;
    in.gl->Uniform1i(uniform(in, "as_lines"), as_lines);
    in.gl->PolygonMode(GL_FRONT_AND_BACK, as_lines ? GL_LINE : GL_FILL);
    if (materials && materials->part_count)
        for (size_t i = 0; i < materials->part_count; i++)
            draw_part(in, geometry, &materials->parts[i]);
    else
        draw_part(in, geometry, &(kn_drawn_part){.index_count = geometry->index_count});
}

static void draw_mesh(kn_engine *engine, const kn_geometry *geometry)
{
    const GladGLContext *gl = &engine->gl;
    bind_target(engine, &engine->targets.solids, !engine->drawing.has_solids);
    engine->drawing.has_solids = true;
    const pass in = use_with_camera(engine, KN_PASS_MESH);
    bind_attribute(gl, POSITION, geometry->position, 0);
    bind_attribute(gl, NORMAL, geometry->normal, 0);
    bind_attribute(gl, UV, geometry->uv, 0);
    bind_attribute(gl, COLOR, geometry->color, 1);
    gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, geometry->gl_indices);

    gl->Enable(GL_DEPTH_TEST);
    gl->Uniform1i(uniform(in, "under_lines"), geometry->wireframe);
    if (geometry->wireframe) gl->Enable(GL_POLYGON_OFFSET_FILL);
    gl->PolygonOffset(1.5f, 2);
    draw_parts(in, geometry, false);
    if (geometry->wireframe) draw_parts(in, geometry, true);
    gl->PolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    gl->Disable(GL_POLYGON_OFFSET_FILL);
}

static void start_glow(kn_engine *engine)
{
    const GladGLContext *gl = &engine->gl;
    const kn_targets *targets = &engine->targets;
    bind_target(engine, &targets->glow, !engine->drawing.has_glow);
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
    const pass in = use_with_camera(engine, KN_PASS_POINTS);
    bind_attribute(gl, POSITION, geometry->position, 0);
    bind_attribute(gl, COLOR, geometry->color, 1);

    /* Any number of points gives about the same light: more of them are each smaller. */
    const float share = 1 / sqrtf(fmaxf((float)geometry->vertex_count, 4000));
    const float scale = geometry->point_size > 0 ? geometry->point_size : 1;
    gl->Uniform1f(uniform(in, "diameter"), engine->drawing.camera.radius * share * scale);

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
}

void kn_draw_sized(kn_engine *engine, const kn_geometry *given, size_t geometry_size)
{
    kn_geometry geometry;
    kn_take_struct(&geometry, sizeof geometry, given, geometry_size);
    if (!geometry.position.gl_buffer || !geometry.vertex_count) return;
    if (geometry.index_count && geometry.gl_indices)
        draw_mesh(engine, &geometry);
    else
        draw_points(engine, &geometry);
    engine->gl.Disable(GL_DEPTH_TEST);
    forget_buffers(&engine->gl);
}

void kn_draw_image(kn_engine *engine, uint32_t gl_texture)
{
    engine->drawing.image = gl_texture;
}

static void cover_frame(const GladGLContext *gl)
{
    gl->DrawArrays(GL_TRIANGLES, 0, 3);
}

static void show_image(const kn_engine *engine)
{
    const GladGLContext *gl = &engine->gl;
    const pass in = use(engine, KN_PASS_IMAGE);
    GLint green_bits = 0;
    gl->BindTexture(GL_TEXTURE_2D, engine->drawing.image);
    gl->GetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_GREEN_SIZE, &green_bits);
    gl->Uniform1i(uniform(in, "grey"), green_bits == 0);
    gl->BindSampler(0, engine->image_sampler);
    cover_frame(gl);
    gl->BindSampler(0, 0);
}

void kn_end_drawing(kn_engine *engine)
{
    const GladGLContext *gl = &engine->gl;
    bind_target(engine, &engine->targets.picture, false);
    if (engine->drawing.image) {
        show_image(engine);
    } else {
        use(engine, KN_PASS_BACKGROUND);
        cover_frame(gl);
    }

    gl->Enable(GL_BLEND);
    if (engine->drawing.has_solids) {
        gl->Uniform1i(uniform(use(engine, KN_PASS_RESOLVE), "samples"), engine->targets.samples);
        gl->BindTexture(GL_TEXTURE_2D_MULTISAMPLE, engine->targets.solids.texture);
        gl->BlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
        cover_frame(gl);
    }
    if (engine->drawing.has_glow) {
        use(engine, KN_PASS_GLOW);
        gl->BindTexture(GL_TEXTURE_2D, engine->targets.glow.texture);
        gl->BlendFunc(GL_ONE, GL_ONE_MINUS_SRC_COLOR);
        cover_frame(gl);
    }
    gl->Disable(GL_BLEND);
    gl->BindTexture(GL_TEXTURE_2D, 0);
}
