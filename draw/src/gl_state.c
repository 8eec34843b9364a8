#include "gl_state.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

enum { ALPHA_TEST = 0x0BC0 }; /* only a compatibility profile has it */

static const GLenum core_switches[] = {GL_DEPTH_TEST,          GL_DEPTH_CLAMP,
                                       GL_STENCIL_TEST,        GL_CULL_FACE,
                                       GL_RASTERIZER_DISCARD,  GL_PRIMITIVE_RESTART,
                                       GL_POLYGON_OFFSET_FILL, GL_POLYGON_SMOOTH,
                                       GL_COLOR_LOGIC_OP,      GL_FRAMEBUFFER_SRGB,
                                       GL_SAMPLE_COVERAGE,     GL_SAMPLE_MASK,
                                       GL_SAMPLE_ALPHA_TO_ONE, GL_SAMPLE_ALPHA_TO_COVERAGE};

static const GLenum buffer_targets[KN_BUFFER_TARGETS][2] = {
    {GL_ARRAY_BUFFER, GL_ARRAY_BUFFER_BINDING},
    {GL_PIXEL_UNPACK_BUFFER, GL_PIXEL_UNPACK_BUFFER_BINDING},
    {GL_TRANSFORM_FEEDBACK_BUFFER, GL_TRANSFORM_FEEDBACK_BUFFER_BINDING},
    {GL_DRAW_INDIRECT_BUFFER, GL_DRAW_INDIRECT_BUFFER_BINDING},
    {GL_QUERY_BUFFER, GL_QUERY_BUFFER_BINDING}};

static const GLenum unpacks[KN_UNPACKS] = {GL_UNPACK_ALIGNMENT, GL_UNPACK_ROW_LENGTH,
                                           GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_PIXELS};
static const GLenum factors[4] = {GL_BLEND_SRC_RGB, GL_BLEND_DST_RGB, GL_BLEND_SRC_ALPHA,
                                  GL_BLEND_DST_ALPHA};

static bool has_target(const GladGLContext *gl, GLenum target)
{
    if (target == GL_DRAW_INDIRECT_BUFFER) return gl->DrawArraysIndirect != NULL;
    return target != GL_QUERY_BUFFER || gl->VERSION_4_4 || gl->ARB_query_buffer_object;
}

static GLenum texture_target(GLuint unit)
{
    return unit == KN_LOOKS_UNIT ? GL_TEXTURE_BUFFER : GL_TEXTURE_2D;
}

/* Where GL has these for each draw buffer or viewport, the plain calls would set them all. */
static void set_blending(const GladGLContext *gl, const GLint given[4], const GLint equations[2])
{
    const GLenum f[4] = {(GLenum)given[0], (GLenum)given[1], (GLenum)given[2], (GLenum)given[3]};
    const GLenum color = (GLenum)equations[0], alpha = (GLenum)equations[1];
    if (gl->VERSION_4_0) {
        gl->BlendFuncSeparatei(0, f[0], f[1], f[2], f[3]);
        gl->BlendEquationSeparatei(0, color, alpha);
    } else if (gl->ARB_draw_buffers_blend) {
        gl->BlendFuncSeparateiARB(0, f[0], f[1], f[2], f[3]);
        gl->BlendEquationSeparateiARB(0, color, alpha);
    } else {
        gl->BlendFuncSeparate(f[0], f[1], f[2], f[3]);
        gl->BlendEquationSeparate(color, alpha);
    }
}

static void set_scissor_test(const GladGLContext *gl, bool on)
{
    if (gl->VERSION_4_1 || gl->ARB_viewport_array)
        (on ? gl->Enablei : gl->Disablei)(GL_SCISSOR_TEST, 0);
    else
        (on ? gl->Enable : gl->Disable)(GL_SCISSOR_TEST);
}

static void switch_off(const GladGLContext *gl, kn_gl_state *saved, GLenum name)
{
    saved->switches[saved->switch_count] = name;
    if ((saved->was_on[saved->switch_count++] = gl->IsEnabled(name))) gl->Disable(name);
}

static void save_switches(const GladGLContext *gl, kn_gl_state *saved)
{
    GLint profile = 0;
    gl->GetIntegerv(GL_CONTEXT_PROFILE_MASK, &profile);
    for (size_t i = 0; i < COUNT(core_switches); i++) switch_off(gl, saved, core_switches[i]);
    for (GLenum i = 0; i < 8; i++) switch_off(gl, saved, GL_CLIP_DISTANCE0 + i);
    if (gl->VERSION_4_0) switch_off(gl, saved, GL_SAMPLE_SHADING);
    if (profile & GL_CONTEXT_COMPATIBILITY_PROFILE_BIT) switch_off(gl, saved, ALPHA_TEST);
}

static void save_bindings(const GladGLContext *gl, kn_gl_state *saved)
{
    gl->GetIntegerv(GL_CURRENT_PROGRAM, &saved->program);
    gl->GetIntegerv(GL_VERTEX_ARRAY_BINDING, &saved->vertex_array);
    gl->GetIntegeri_v(GL_TRANSFORM_FEEDBACK_BUFFER_BINDING, 0, &saved->feedback_buffer);
    gl->GetInteger64i_v(GL_TRANSFORM_FEEDBACK_BUFFER_START, 0, &saved->feedback_start);
    gl->GetInteger64i_v(GL_TRANSFORM_FEEDBACK_BUFFER_SIZE, 0, &saved->feedback_size);
    for (size_t i = 0; i < KN_BUFFER_TARGETS; i++) {
        if (!has_target(gl, buffer_targets[i][0])) continue;
        gl->GetIntegerv(buffer_targets[i][1], &saved->buffers[i]);
        gl->BindBuffer(buffer_targets[i][0], 0);
    }
    gl->GetIntegerv(GL_ACTIVE_TEXTURE, &saved->active_unit);
    for (GLuint unit = 0; unit < KN_UNITS; unit++) {
        gl->ActiveTexture(GL_TEXTURE0 + unit);
        gl->GetIntegerv(unit == KN_LOOKS_UNIT ? GL_TEXTURE_BINDING_BUFFER : GL_TEXTURE_BINDING_2D,
                        &saved->textures[unit]);
        gl->GetIntegerv(GL_SAMPLER_BINDING, &saved->samplers[unit]);
        gl->BindSampler(unit, 0);
    }
    for (size_t i = 0; i < KN_UNPACKS; i++) {
        gl->GetIntegerv(unpacks[i], &saved->unpack[i]);
        gl->PixelStorei(unpacks[i], unpacks[i] == GL_UNPACK_ALIGNMENT ? 4 : 0);
    }
}

static void save_output(const GladGLContext *gl, kn_gl_state *saved)
{
    saved->blends = gl->IsEnabledi(GL_BLEND, 0);
    saved->scissors = gl->IsEnabled(GL_SCISSOR_TEST);
    for (size_t i = 0; i < 4; i++) gl->GetIntegerv(factors[i], &saved->blend_factors[i]);
    gl->GetIntegerv(GL_BLEND_EQUATION_RGB, &saved->blend_equations[0]);
    gl->GetIntegerv(GL_BLEND_EQUATION_ALPHA, &saved->blend_equations[1]);
    gl->GetIntegerv(GL_DEPTH_FUNC, &saved->depth_test);
    gl->GetBooleanv(GL_DEPTH_WRITEMASK, &saved->writes_depth);
    gl->GetIntegerv(GL_POLYGON_MODE, saved->polygon_mode);
    gl->GetIntegerv(GL_MAX_DRAW_BUFFERS, &saved->draw_buffers);
    if (saved->draw_buffers > KN_MOST_DRAW_BUFFERS) saved->draw_buffers = KN_MOST_DRAW_BUFFERS;
    for (GLuint i = 0; i < (GLuint)saved->draw_buffers; i++) {
        gl->GetBooleani_v(GL_COLOR_WRITEMASK, i, saved->color_masks[i]);
        gl->ColorMaski(i, i == 0, i == 0, i == 0, i == 0);
    }
    gl->Disablei(GL_BLEND, 0);
    set_scissor_test(gl, false);
    set_blending(gl,
                 (const GLint[]){GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA},
                 (const GLint[]){GL_FUNC_ADD, GL_FUNC_ADD});
    gl->PolygonMode(GL_FRONT_AND_BACK, GL_FILL);
}

void kn_save_gl_state(const GladGLContext *gl, kn_gl_state *saved)
{
    *saved = (kn_gl_state){0};
    save_switches(gl, saved);
    save_bindings(gl, saved);
    save_output(gl, saved);
}

static void restore_bindings(const GladGLContext *gl, const kn_gl_state *saved)
{
    gl->UseProgram((GLuint)saved->program);
    gl->BindVertexArray((GLuint)saved->vertex_array);
    if (saved->feedback_size)
        gl->BindBufferRange(GL_TRANSFORM_FEEDBACK_BUFFER, 0, (GLuint)saved->feedback_buffer,
                            (GLintptr)saved->feedback_start, (GLsizeiptr)saved->feedback_size);
    else
        gl->BindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, (GLuint)saved->feedback_buffer);
    for (size_t i = 0; i < KN_BUFFER_TARGETS; i++)
        if (has_target(gl, buffer_targets[i][0]))
            gl->BindBuffer(buffer_targets[i][0], (GLuint)saved->buffers[i]);
    for (GLuint unit = 0; unit < KN_UNITS; unit++) {
        gl->ActiveTexture(GL_TEXTURE0 + unit);
        gl->BindTexture(texture_target(unit), (GLuint)saved->textures[unit]);
        gl->BindSampler(unit, (GLuint)saved->samplers[unit]);
    }
    gl->ActiveTexture((GLenum)saved->active_unit);
    for (size_t i = 0; i < KN_UNPACKS; i++) gl->PixelStorei(unpacks[i], saved->unpack[i]);
}

void kn_restore_gl_state(const GladGLContext *gl, const kn_gl_state *saved)
{
    for (size_t i = 0; i < saved->switch_count; i++)
        (saved->was_on[i] ? gl->Enable : gl->Disable)(saved->switches[i]);
    restore_bindings(gl, saved);
    (saved->blends ? gl->Enablei : gl->Disablei)(GL_BLEND, 0);
    set_scissor_test(gl, saved->scissors);
    set_blending(gl, saved->blend_factors, saved->blend_equations);
    gl->DepthFunc((GLenum)saved->depth_test);
    gl->DepthMask(saved->writes_depth);
    for (GLuint i = 0; i < (GLuint)saved->draw_buffers; i++) {
        const GLboolean *mask = saved->color_masks[i];
        gl->ColorMaski(i, mask[0], mask[1], mask[2], mask[3]);
    }
    /* A compatibility profile has a mode for each side; a core one may report just the first. */
    gl->PolygonMode(GL_FRONT_AND_BACK, (GLenum)saved->polygon_mode[0]);
    if (saved->polygon_mode[1] && saved->polygon_mode[1] != saved->polygon_mode[0])
        gl->PolygonMode(GL_BACK, (GLenum)saved->polygon_mode[1]);
}
