/* A particle system's instances: as knead::draw shows them, or as copies of the engine's mesh. */
#include "pass.h"

#include <knead/draw.h>

enum { AT_INSTANCE = 4, SPRITE_CORNERS = 4 };
#define EFFECTS_MASK (1U << KN_MAX_EMITTERS)

static void bind_instances(kn_pass in, GLuint instances, const kn_particle_style *style)
{
    const GladGLContext *gl = in.gl;
    const size_t size = sizeof(kn_particle_instance);
    for (GLuint i = 0; i < 3; i++) {
        kn_bind_attribute(gl, AT_INSTANCE + i,
                          (kn_attribute){instances, 4, i * sizeof(float[4]), size}, 0);
        gl->VertexAttribDivisor(AT_INSTANCE + i, 1);
    }
    gl->VertexAttribIPointer(AT_INSTANCE + 3, 2, GL_UNSIGNED_INT, (GLsizei)size,
                             (const void *)offsetof(kn_particle_instance, id));
    gl->EnableVertexAttribArray(AT_INSTANCE + 3);
    gl->VertexAttribDivisor(AT_INSTANCE + 3, 1);
    gl->Uniform1ui(kn_uniform(in, "emitters"), style->emitters ? style->emitters : UINT32_MAX);
}

/* The system's own command has the game's count of vertices, so the count of the living is copied
 * into another. False if GL cannot draw from it; the dead, which have no size, are then drawn too.
 */
static bool bind_command(kn_engine *engine, GLuint command, size_t vertices)
{
    return kn_bind_command(engine, (kn_draw_command){.vertices = (GLuint)vertices}, command,
                           offsetof(kn_draw_command, instances));
}

typedef struct pool {
    GLuint instances, command;
    GLsizei capacity;
} pool;

/* A game that has replaced sprite.vert or sprite.frag gets its numbered emitters drawn by them. */
static bool draw_with_own_shaders(kn_engine *engine, pool from, const kn_particle_style *style)
{
    const GladGLContext *gl = &engine->gl;
    if (!kn_is_shader_replaced(&engine->shaders, "sprite.vert") &&
        !kn_is_shader_replaced(&engine->shaders, "sprite.frag"))
        return false;
    kn_particle_style numbered = *style;
    numbered.emitters = (style->emitters ? style->emitters : UINT32_MAX) & ~EFFECTS_MASK;
    if (!numbered.emitters) return false;
    const kn_pass in = kn_use_with_camera(engine, "sprite.vert", "sprite.frag");
    gl->Uniform1f(kn_uniform(in, "stretch"), style->stretch);
    gl->Uniform1i(kn_uniform(in, "textured"), style->gl_texture != 0);
    gl->BindTexture(GL_TEXTURE_2D, style->gl_texture);
    bind_instances(in, from.instances, &numbered);
    if (bind_command(engine, from.command, SPRITE_CORNERS))
        gl->DrawArraysIndirect(GL_TRIANGLE_STRIP, NULL);
    else
        gl->DrawArraysInstanced(GL_TRIANGLE_STRIP, 0, SPRITE_CORNERS, from.capacity);
    return true;
}

/* An effect's meshes join the solids, so that they hide light and soft edges meet them. */
static kn_status draw_with_looks(kn_engine *engine, kn_context *kn, kn_particles particles,
                                 pool from, bool has_effects, const kn_particle_style *style)
{
    const kn_lens lens =
        kn_camera_lens(&engine->drawing.camera, engine->input.width, engine->input.height);
    kn_draw_desc desc = {lens.view,
                         lens.projection,
                         .part = KN_DRAW_MESHES,
                         .emitters = style->emitters,
                         .stretch = style->stretch,
                         .gl_texture = style->gl_texture};
    if (has_effects) {
        kn_bind_solids(engine);
        const kn_status status = kn_draw_effects(kn, particles, &desc);
        engine->gl.Disable(GL_DEPTH_TEST);
        if (status != KN_OK) return status;
    }
    desc.part = KN_DRAW_SPRITES;
    desc.linear = true;
    desc.gl_depth_texture = engine->targets.glow.depth;
    kn_start_light(engine);
    const bool only_effects = draw_with_own_shaders(engine, from, style);
    if (only_effects) desc.emitters = (desc.emitters ? desc.emitters : UINT32_MAX) & EFFECTS_MASK;
    const kn_status status =
        only_effects && !desc.emitters ? KN_OK : kn_draw_effects(kn, particles, &desc);
    kn_stop_light(engine);
    return status;
}

static void draw_as_meshes(kn_engine *engine, pool from, const kn_particle_style *style)
{
    const GladGLContext *gl = &engine->gl;
    const kn_geometry *mesh = style->mesh;
    kn_bind_solids(engine);
    const kn_pass in = kn_use_with_camera(engine, "mesh_particle.vert", "mesh.frag");
    kn_use_stage(engine, &in);
    kn_bind_attribute(gl, KN_AT_POSITION, mesh->position, 0);
    kn_bind_attribute(gl, KN_AT_NORMAL, mesh->normal, 0);
    gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, mesh->gl_indices);
    bind_instances(in, from.instances, style);
    if (bind_command(engine, from.command, mesh->index_count))
        gl->DrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_INT, NULL);
    else
        gl->DrawElementsInstanced(GL_TRIANGLES, (GLsizei)mesh->index_count, GL_UNSIGNED_INT, NULL,
                                  from.capacity);
    gl->Disable(GL_DEPTH_TEST);
    kn_forget_buffers(gl);
}

kn_status kn_draw_particles_sized(kn_engine *engine, kn_context *kn, kn_particles particles,
                                  const kn_particle_style *given, size_t style_size)
{
    kn_particle_style style;
    kn_particles_info info;
    kn_copy_struct(&style, sizeof style, given, style_size);
    if (kn_get_particles_info(kn, particles, &info) != KN_OK) return kn_last_status(kn);
    const pool from = {kn_gl_buffer(kn, info.instances), kn_gl_buffer(kn, info.command),
                       (GLsizei)info.capacity};
    if (!engine || !from.instances)
        return kn_fail(kn, KN_ERROR_USAGE,
                       "kn_draw_particles needs an engine, and a context with its gl_loader");
    if (!style.mesh)
        return draw_with_looks(engine, kn, particles, from, info.details.id != 0, &style);
    /* The pointer comes with no size, and a caller built against 0.1.0 has no more than this. */
    kn_geometry mesh;
    kn_copy_struct(&mesh, sizeof mesh, style.mesh, offsetof(kn_geometry, reserved));
    if (!(mesh.position.gl_buffer && mesh.gl_indices && mesh.index_count))
        return kn_fail(kn, KN_ERROR_USAGE, "kn_draw_particles: the mesh has no triangles");
    style.mesh = &mesh;
    draw_as_meshes(engine, from, &style);
    return KN_OK;
}
