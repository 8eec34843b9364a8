#include "shaders.h"

#include "shader_log.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

extern const char *const kn_engine_shaders[];

enum {
    MESH_VERT,
    MESH_FRAG,
    POINTS_VERT,
    POINTS_FRAG,
    SCREEN_VERT,
    BACKGROUND,
    IMAGE,
    RESOLVE,
    GLOW
};

static const char *const file_names[KN_SHADER_FILE_COUNT] = {
    "mesh.vert",       "mesh.frag",  "points.vert",  "points.frag", "screen.vert",
    "background.frag", "image.frag", "resolve.frag", "glow.frag"};

/* The vertex shader, then the fragment shader. */
static const int stages[KN_PASS_COUNT][2] = {
    [KN_PASS_MESH] = {MESH_VERT, MESH_FRAG},          [KN_PASS_POINTS] = {POINTS_VERT, POINTS_FRAG},
    [KN_PASS_BACKGROUND] = {SCREEN_VERT, BACKGROUND}, [KN_PASS_IMAGE] = {SCREEN_VERT, IMAGE},
    [KN_PASS_RESOLVE] = {SCREEN_VERT, RESOLVE},       [KN_PASS_GLOW] = {SCREEN_VERT, GLOW},
};

static bool attach(const GladGLContext *gl, GLuint program, GLenum stage,
                   const kn_shader_file *file, kn_error *error)
{
    const char *text = file->saved ? file->saved : file->built_in;
    const GLuint shader = gl->CreateShader(stage);
    gl->ShaderSource(shader, 1, &text, NULL);
    gl->CompileShader(shader);
    GLint compiled = GL_FALSE;
    gl->GetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    char log[4096] = "the shader has no main function";
    if (!compiled) gl->GetShaderInfoLog(shader, sizeof log, NULL, log);
    gl->AttachShader(program, shader);
    gl->DeleteShader(shader);

    /* Some drivers link a program that lacks a stage, and then draw nothing. */
    if (compiled && strstr(text, "main")) return true;
    kn_word_shader_error(file->path, log, error);
    return false;
}

static bool link_program(const GladGLContext *gl, GLuint program, const char *path, kn_error *error)
{
    gl->LinkProgram(program);
    GLint linked = GL_FALSE;
    gl->GetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked) return true;
    char log[4096] = "";
    gl->GetProgramInfoLog(program, sizeof log, NULL, log);
    kn_word_shader_error(path, log, error);
    return false;
}

/* A linker names no file, so its errors go to `edited`. */
static bool build(const GladGLContext *gl, kn_shaders *shaders, int pass, int edited)
{
    kn_error *error = &shaders->errors[pass];
    GLuint program = gl->CreateProgram();
    const bool built =
        attach(gl, program, GL_VERTEX_SHADER, &shaders->files[stages[pass][0]], error) &&
        attach(gl, program, GL_FRAGMENT_SHADER, &shaders->files[stages[pass][1]], error) &&
        link_program(gl, program, shaders->files[edited].path, error);
    gl->DeleteProgram(built ? shaders->programs[pass] : program);
    if (!built) return false;
    shaders->programs[pass] = program;
    error->text[0] = '\0';
    return true;
}

/* Whether the file's text has changed. One that is missing is in the middle of being saved. */
static bool refresh(kn_shader_file *file)
{
    struct stat now;
    if (stat(file->path, &now) != 0) return false;
    if (file->settled && now.st_ctime == file->seen.st_ctime && now.st_ino == file->seen.st_ino)
        return false;
    const bool settled = difftime(time(NULL), now.st_ctime) > 2;
    kn_bytes bytes;
    if (!kn_read_whole_file(file->path, false, &bytes, NULL)) return false;
    file->seen = now;
    file->settled = settled;
    const bool changed = strcmp(bytes.data, file->saved ? file->saved : file->built_in) != 0;
    free(file->saved);
    file->saved = bytes.data;
    return changed;
}

void kn_reload_shaders(const GladGLContext *gl, kn_shaders *shaders)
{
    bool changed[KN_SHADER_FILE_COUNT];
    for (int i = 0; i < KN_SHADER_FILE_COUNT; i++) changed[i] = refresh(&shaders->files[i]);
    for (int pass = 0; pass < KN_PASS_COUNT; pass++) {
        const int vertex = stages[pass][0], fragment = stages[pass][1];
        if (changed[vertex] || changed[fragment])
            build(gl, shaders, pass, changed[fragment] ? fragment : vertex);
    }
}

bool kn_create_shaders(const GladGLContext *gl, kn_shaders *shaders, const char *folder,
                       kn_error *error)
{
    for (int i = 0; i < KN_SHADER_FILE_COUNT; i++) {
        kn_shader_file *file = &shaders->files[i];
        snprintf(file->path, sizeof file->path, "%s/%s", folder, file_names[i]);
        for (const char *const *entry = kn_engine_shaders; *entry; entry += 2)
            if (strcmp(entry[0], file_names[i]) == 0) file->built_in = entry[1];
    }
    for (int pass = 0; pass < KN_PASS_COUNT; pass++)
        if (!build(gl, shaders, pass, stages[pass][1]))
            return kn_set_error(error, "%s", shaders->errors[pass].text);
    kn_reload_shaders(gl, shaders);
    return true;
}

const char *kn_first_shader_error(const kn_shaders *shaders)
{
    for (int pass = 0; pass < KN_PASS_COUNT; pass++)
        if (*shaders->errors[pass].text) return shaders->errors[pass].text;
    return "";
}

void kn_free_shaders(kn_shaders *shaders)
{
    for (int i = 0; i < KN_SHADER_FILE_COUNT; i++) free(shaders->files[i].saved);
}
