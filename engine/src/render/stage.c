/* The sun's shadow map, and the sky and ground that take the background's place. */
#include "meshes.h"

#include "pass.h"

#include <cglm/cglm.h>
#include <string.h>

enum { SHADOW_SIZE = 2048, SHADOW_UNIT = 1 };

void kn_begin_meshes(kn_engine *engine)
{
    engine->meshes.on_stage = false;
}

static void make_shadow_map(const GladGLContext *gl, kn_meshes *stage)
{
    gl->GenTextures(1, &stage->shadow_map);
    gl->BindTexture(GL_TEXTURE_2D, stage->shadow_map);
    gl->TexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT16, SHADOW_SIZE, SHADOW_SIZE, 0,
                   GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT, NULL);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    gl->BindTexture(GL_TEXTURE_2D, 0);
    gl->GenFramebuffers(1, &stage->shadow_framebuffer);
    gl->BindFramebuffer(GL_FRAMEBUFFER, stage->shadow_framebuffer);
    gl->FramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, stage->shadow_map,
                             0);
    gl->DrawBuffer(GL_NONE);
    gl->ReadBuffer(GL_NONE);
}

static void aim_sun(kn_meshes *stage, const float min[3], const float max[3])
{
    kn_camera box = kn_frame_bounds(min, max);
    stage->radius = box.radius;
    glm_vec3_copy(box.target, stage->centre);
    if (isfinite(min[1])) stage->centre[1] = min[1];
    glm_vec3_normalize_to((vec3){-0.35f, 0.75f, 0.62f}, stage->to_sun);

    /* Deformers push past the box that framed the rest pose. */
    const float reach = 1.4f * box.radius;
    vec3 away;
    mat4 view, lens;
    glm_vec3_negate_to(stage->to_sun, away);
    glm_look(box.target, away, GLM_YUP, view);
    glm_ortho(-reach, reach, -reach, reach, -2 * reach, 2 * reach, lens);
    glm_mat4_mul(lens, view, lens);
    memcpy(stage->sun_lens, lens, sizeof lens);
    stage->texel = 2 * reach / SHADOW_SIZE;
}

void kn_set_stage(kn_engine *engine, const float min[3], const float max[3])
{
    kn_meshes *stage = &engine->meshes;
    if (!stage->shadow_map) make_shadow_map(&engine->gl, stage);
    aim_sun(stage, min, max);
    stage->on_stage = true;
    kn_bind_target(engine, &(kn_target){.framebuffer = stage->shadow_framebuffer}, true);
}

/* It follows kn_set_stage, whose target is still bound. */
void kn_cast_shadow(kn_engine *engine, const kn_drawable *drawable)
{
    const GladGLContext *gl = &engine->gl;
    if (!drawable->geometry.position.gl_buffer || !drawable->geometry.gl_indices) return;
    gl->Viewport(0, 0, SHADOW_SIZE, SHADOW_SIZE);
    gl->Enable(GL_DEPTH_TEST);
    gl->Enable(GL_POLYGON_OFFSET_FILL);
    gl->PolygonOffset(2, 4);
    const kn_pass in = kn_use_variant(engine, "mesh_shadow.vert", "mesh_shadow.frag",
                                      drawable->copies.count ? "#define COPIES\n" : "");
    gl->UniformMatrix4fv(kn_uniform(in, "sun_lens"), 1, GL_FALSE, engine->meshes.sun_lens);
    kn_draw_instances(engine, &in, drawable, KN_SHADOW_PASS);
    kn_forget_buffers(gl);
    gl->Disable(GL_POLYGON_OFFSET_FILL);
    gl->Disable(GL_DEPTH_TEST);
}

void kn_draw_stage_sized(kn_engine *engine, const float min[3], const float max[3],
                         const kn_geometry *casters, size_t count, size_t geometry_size)
{
    kn_set_stage(engine, min, max);
    for (size_t i = 0; casters && i < count; i++) {
        kn_drawable caster = {0};
        kn_copy_struct(&caster.geometry, sizeof caster.geometry,
                       (const char *)casters + i * geometry_size, geometry_size);
        kn_cast_shadow(engine, &caster);
    }
}

void kn_use_stage(const kn_engine *engine, const kn_pass *in)
{
    const GladGLContext *gl = in->gl;
    const kn_meshes *stage = &engine->meshes;
    gl->Uniform1i(kn_uniform(*in, "on_stage"), stage->on_stage);
    gl->Uniform3fv(kn_uniform(*in, "centre"), 1, stage->centre);
    gl->Uniform1f(kn_uniform(*in, "radius"), stage->radius);
    gl->Uniform1i(kn_uniform(*in, "shadow_map"), SHADOW_UNIT);
    gl->Uniform1f(kn_uniform(*in, "shadow_texel"), stage->texel);
    gl->Uniform3fv(kn_uniform(*in, "to_sun"), 1, stage->to_sun);
    gl->UniformMatrix4fv(kn_uniform(*in, "sun_lens"), 1, GL_FALSE, stage->sun_lens);
    gl->ActiveTexture(GL_TEXTURE0 + SHADOW_UNIT);
    gl->BindTexture(GL_TEXTURE_2D, stage->shadow_map);
    gl->ActiveTexture(GL_TEXTURE0);
}

void kn_draw_background(kn_engine *engine)
{
    const kn_meshes *stage = &engine->meshes;
    if (stage->on_stage) {
        const kn_pass in = kn_use_with_camera(engine, "screen.vert", "stage.frag");
        kn_use_stage(engine, &in);
    } else {
        kn_use(engine, "screen.vert", "background.frag");
    }
    kn_cover_frame(&engine->gl);
}
