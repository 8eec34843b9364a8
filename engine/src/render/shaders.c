#include "shaders.h"

#include "shader_log.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

extern const char *const kn_engine_shaders[];

static void set_source(const GladGLContext *gl, GLuint shader, const char *text,
                       const char *defines)
{
    const char *version = *defines ? strstr(text, "#version") : NULL;
    const char *end = version ? strchr(version, '\n') : NULL;
    if (!end) {
        gl->ShaderSource(shader, 1, &text, NULL);
        return;
    }
    /* Errors keep the file's own line numbers. */
    char line[32];
    size_t number = 2;
    for (const char *at = text; at < end; at++) number += *at == '\n';
    snprintf(line, sizeof line, "#line %zu\n", number);
    gl->ShaderSource(shader, 4, (const char *[]){text, defines, line, end + 1},
                     (const GLint[]){(GLint)(end + 1 - text), -1, -1, -1});
}

static bool attach(const GladGLContext *gl, GLuint program, GLenum stage,
                   const kn_shader_file *file, const char *defines, bool as_saved, kn_error *error)
{
    const char *text = as_saved && file->saved ? file->saved : file->built_in;
    const GLuint shader = gl->CreateShader(stage);
    set_source(gl, shader, text, defines);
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

static bool build(const GladGLContext *gl, kn_shader_program *program, bool as_saved,
                  kn_error *error)
{
    /* A linker names no file, so its errors go to the one that was edited. */
    const kn_shader_file *edited = program->vertex->changed ? program->vertex : program->fragment;
    const GLuint name = gl->CreateProgram();
    const bool built =
        attach(gl, name, GL_VERTEX_SHADER, program->vertex, program->defines, as_saved, error) &&
        attach(gl, name, GL_FRAGMENT_SHADER, program->fragment, program->defines, as_saved,
               error) &&
        link_program(gl, name, edited->path, error);
    gl->DeleteProgram(built ? program->name : name);
    if (!built) return false;
    program->name = name;
    error->text[0] = '\0';
    return true;
}

/* Whether the file's text has changed. One that is missing is in the middle of being saved. */
static bool refresh(kn_shader_file *file)
{
    const kn_file_facts now = kn_examine_file(file->path);
    if (!now.kind || (file->settled && kn_is_unchanged(now, file->seen))) return false;
    const bool settled = (double)time(NULL) - (double)now.changed / 1e9 > 2;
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
    for (size_t i = 0; i < shaders->file_count; i++)
        shaders->files[i].changed = refresh(&shaders->files[i]);
    for (size_t i = 0; i < shaders->program_count; i++) {
        kn_shader_program *program = &shaders->programs[i];
        if (program->vertex->changed || program->fragment->changed)
            build(gl, program, true, &program->error);
    }
}

bool kn_create_shaders(kn_shaders *shaders, const char *folder, kn_error *error)
{
    size_t count = 1;
    while (kn_engine_shaders[2 * count]) count++;
    shaders->files = calloc(count, sizeof *shaders->files);
    if (!shaders->files) return kn_set_error(error, "out of memory");
    shaders->file_count = count;
    for (size_t i = 0; i < count; i++) {
        kn_shader_file *file = &shaders->files[i];
        file->name = kn_engine_shaders[2 * i];
        file->built_in = kn_engine_shaders[2 * i + 1];
        if (folder) snprintf(file->path, sizeof file->path, "%s/%s", folder, file->name);
        refresh(file);
    }
    return true;
}

static const kn_shader_file *find_file(const kn_shaders *shaders, const char *name)
{
    for (size_t i = 0; i < shaders->file_count; i++)
        if (strcmp(shaders->files[i].name, name) == 0) return &shaders->files[i];
    return NULL;
}

bool kn_is_shader_replaced(const kn_shaders *shaders, const char *name)
{
    const kn_shader_file *file = find_file(shaders, name);
    return file && file->saved && strcmp(file->saved, file->built_in) != 0;
}

GLuint kn_find_program(const GladGLContext *gl, kn_shaders *shaders, const char *vertex,
                       const char *fragment, const char *defines)
{
    const kn_shader_file *first = find_file(shaders, vertex),
                         *second = find_file(shaders, fragment);
    for (size_t i = 0; i < shaders->program_count; i++)
        if (shaders->programs[i].vertex == first && shaders->programs[i].fragment == second &&
            strcmp(shaders->programs[i].defines, defines) == 0)
            return shaders->programs[i].name;
    if (!first || !second || shaders->program_count == KN_MOST_PROGRAMS) return 0;

    kn_shader_program *program = &shaders->programs[shaders->program_count++];
    *program = (kn_shader_program){.vertex = first, .fragment = second, .defines = defines};
    if (!build(gl, program, true, &program->error)) build(gl, program, false, &(kn_error){""});
    return program->name;
}

const char *kn_first_shader_error(const kn_shaders *shaders)
{
    for (size_t i = 0; i < shaders->program_count; i++)
        if (*shaders->programs[i].error.text) return shaders->programs[i].error.text;
    return "";
}

void kn_free_shaders(kn_shaders *shaders)
{
    for (size_t i = 0; i < shaders->file_count; i++) free(shaders->files[i].saved);
    free(shaders->files);
}
