#include "programs.h"

#include <stdio.h>
#include <string.h>

extern const char *const kn_draw_shaders[];

static const GLenum types[3] = {GL_VERTEX_SHADER, GL_GEOMETRY_SHADER, GL_FRAGMENT_SHADER};
static const char *const files[KN_STAGES][3] = {
    [KN_SPRITE_STAGE] = {"sprite.vert", NULL, "sprite.frag"},
    [KN_SELECT_STAGE] = {"select.vert", "select.geom", NULL},
    [KN_MESH_STAGE] = {"mesh.vert", NULL, "mesh.frag"}};

static const char *const selected[] = {"kept_place", "kept_color", "kept_motion", "kept_axis",
                                       "kept_names"};
static const char *const samplers[KN_UNITS] = {[KN_ATLAS_UNIT] = "atlas",
                                               [KN_DEPTH_UNIT] = "scene_depth",
                                               [KN_SPRITE_UNIT] = "sprite",
                                               [KN_LOOKS_UNIT] = "looks"};

static const char *text_of(const char *name)
{
    const char *const *file = kn_draw_shaders;
    while (strcmp(*file, name) != 0) file += 2;
    return file[1];
}

static void attach(const GladGLContext *gl, GLuint program, GLenum type, const char *name,
                   unsigned variant, char *log, GLsizei log_size)
{
    char head[128];
    snprintf(head, sizeof head,
             "#version 330 core\n#define LOOKS %d\n#define LINEAR %d\n#define DEPTH %d\n"
             "#define TEXTURE %d\n",
             !!(variant & KN_WITH_LOOKS), !!(variant & KN_WITH_LINEAR), !!(variant & KN_WITH_DEPTH),
             !!(variant & KN_WITH_TEXTURE));
    const char *parts[] = {head, text_of("common.glsl"), text_of(name)};
    const GLuint shader = gl->CreateShader(type);
    GLint compiled = GL_FALSE;
    gl->ShaderSource(shader, 3, parts, NULL);
    gl->CompileShader(shader);
    gl->GetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (!compiled) gl->GetShaderInfoLog(shader, log_size, NULL, log);
    gl->AttachShader(program, shader);
    gl->DeleteShader(shader);
}

static GLuint build(kn_drawer *drawer, kn_stage stage, unsigned variant)
{
    const GladGLContext *gl = &drawer->gl;
    const GLuint program = gl->CreateProgram();
    char log[1024] = "";
    for (size_t i = 0; i < 3; i++)
        if (files[stage][i])
            attach(gl, program, types[i], files[stage][i], variant, log, sizeof log);
    if (stage == KN_SELECT_STAGE)
        gl->TransformFeedbackVaryings(program, sizeof selected / sizeof *selected, selected,
                                      GL_INTERLEAVED_ATTRIBS);
    GLint linked = GL_FALSE;
    gl->LinkProgram(program);
    gl->GetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked) {
        if (!*log) gl->GetProgramInfoLog(program, sizeof log, NULL, log);
        kn_fail(drawer->kn, KN_ERROR_DRIVER, "the GL driver refuses the program of %s: %s",
                files[stage][0], log);
        gl->DeleteProgram(program);
        return 0;
    }
    gl->UseProgram(program);
    for (GLint unit = 0; unit < KN_UNITS; unit++)
        gl->Uniform1i(gl->GetUniformLocation(program, samplers[unit]), unit);
    return program;
}

GLuint kn_use_program(kn_drawer *drawer, kn_stage stage, unsigned variant)
{
    GLuint *program = &drawer->programs[stage][variant];
    if (!*program) *program = build(drawer, stage, variant);
    drawer->gl.UseProgram(*program);
    return *program;
}
