/* The renderer's GLSL programs, rebuilt when their files are saved. */
#ifndef KNEAD_ENGINE_SHADERS_H
#define KNEAD_ENGINE_SHADERS_H

#include "files.h"

#include <glad/gl.h>
#include <sys/stat.h>

typedef enum kn_pass {
    KN_PASS_MESH,
    KN_PASS_POINTS,
    KN_PASS_BACKGROUND,
    KN_PASS_IMAGE,
    KN_PASS_RESOLVE,
    KN_PASS_GLOW,
    KN_PASS_COUNT
} kn_pass;

enum { KN_SHADER_FILE_COUNT = 9 };

typedef struct kn_shader_file {
    char path[KN_PATH_SIZE];
    const char *built_in;
    char *saved;      /* the file's latest text, or NULL if it has never been there */
    struct stat seen; /* when that was read */
    bool settled;     /* it was too old by then for a save to leave `seen` the same */
} kn_shader_file;

typedef struct kn_shaders {
    kn_shader_file files[KN_SHADER_FILE_COUNT];
    GLuint programs[KN_PASS_COUNT];
    kn_error errors[KN_PASS_COUNT];
} kn_shaders;

/* A file that is broken at the start is reported, and its built-in version draws. */
bool kn_create_shaders(const GladGLContext *gl, kn_shaders *shaders, const char *folder,
                       kn_error *error);
void kn_reload_shaders(const GladGLContext *gl, kn_shaders *shaders);
const char *kn_first_shader_error(const kn_shaders *shaders);
void kn_free_shaders(kn_shaders *shaders);

#endif
