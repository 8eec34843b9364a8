/* What every kind of drawing needs: a program, a target and attributes. */
#ifndef KNEAD_ENGINE_PASS_H
#define KNEAD_ENGINE_PASS_H

#include "state.h"

/* The shaders' attribute locations. A shader may use more, up to KN_AT_COUNT. */
enum { KN_AT_POSITION, KN_AT_NORMAL, KN_AT_UV, KN_AT_COLOR, KN_AT_MATERIAL, KN_AT_COUNT = 9 };
enum { KN_AT_SIZE = 5, KN_AT_OPACITY, KN_AT_COPY = 5 };

/* A program in use. Uniforms are found by name each time, since a reload moves them. */
typedef struct kn_pass {
    const GladGLContext *gl;
    GLuint program;
} kn_pass;

/* Uses the program made of two files in shaders/, and sets its `frame_size`. */
kn_pass kn_use(kn_engine *engine, const char *vertex, const char *fragment);

/* Also sets `view` and `projection`. */
kn_pass kn_use_with_camera(kn_engine *engine, const char *vertex, const char *fragment);

/* The same, with these lines after each file's #version. They must be a literal. */
kn_pass kn_use_variant(kn_engine *engine, const char *vertex, const char *fragment,
                       const char *defines);

GLint kn_uniform(kn_pass in, const char *name);

/* Also sets the viewport, the vertex array and texture unit 0. */
void kn_bind_target(const kn_engine *engine, const kn_target *target, bool clear);

/* Binds the solids' target, cleared at its first use in a frame, and turns the depth test on. */
void kn_bind_solids(kn_engine *engine);

/* Without a buffer, the first three lanes are `absent`. */
void kn_bind_attribute(const GladGLContext *gl, GLuint location, kn_attribute attribute,
                       float absent);

/* Call it after a draw: a vertex array keeps its buffers alive after their owner deletes them. */
void kn_forget_buffers(const GladGLContext *gl);

/* The first words of GL's indirect commands. One that is 0 comes from the device. */
typedef struct kn_draw_command {
    GLuint vertices, instances, first;
} kn_draw_command;

/* Binds the command for an indirect draw, with the word at `offset` in `count_buffer` as its count.
 * False if that is 0, or GL cannot draw so. */
bool kn_bind_command(kn_engine *engine, kn_draw_command command, GLuint count_buffer,
                     size_t offset);

/* Draws screen.vert's triangle. */
void kn_cover_frame(const GladGLContext *gl);

#endif
