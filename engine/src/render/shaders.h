/* The renderer's GLSL programs, rebuilt when their files are saved. */
#ifndef KNEAD_ENGINE_SHADERS_H
#define KNEAD_ENGINE_SHADERS_H

#include "files.h"

#include <glad/gl.h>
typedef struct kn_shader_file {
    char path[KN_PATH_SIZE];
    const char *name, *built_in;
    char *saved;        /* the file's latest text, or NULL if it has never been there */
    kn_file_facts seen; /* when that was read */
    bool settled;       /* it was too old by then for a save to leave `seen` the same */
    bool changed;       /* at the latest look */
} kn_shader_file;

typedef struct kn_shader_program {
    const kn_shader_file *vertex, *fragment;
    const char *defines;
    GLuint name;
    kn_error error;
} kn_shader_program;

enum { KN_MOST_PROGRAMS = 48 };

typedef struct kn_shaders {
    kn_shader_file *files;
    size_t file_count;
    kn_shader_program programs[KN_MOST_PROGRAMS];
    size_t program_count;
} kn_shaders;

/* With no folder, the built-in files are all there is. */
bool kn_create_shaders(kn_shaders *shaders, const char *folder, kn_error *error);

/* The program made of two built-in files, built at its first use. A saved file that is broken by
 * then is reported, and its built-in version draws. */
GLuint kn_find_program(const GladGLContext *gl, kn_shaders *shaders, const char *vertex,
                       const char *fragment, const char *defines);

/* Whether the folder has a version of the file that differs from the built-in one. */
bool kn_is_shader_replaced(const kn_shaders *shaders, const char *name);

void kn_reload_shaders(const GladGLContext *gl, kn_shaders *shaders);
const char *kn_first_shader_error(const kn_shaders *shaders);
void kn_free_shaders(kn_shaders *shaders);

#endif
