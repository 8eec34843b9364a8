/* The GL state that drawing changes: the game's is put aside, and then put back. */
#ifndef KNEAD_DRAW_GL_STATE_H
#define KNEAD_DRAW_GL_STATE_H

#include "drawer.h"

enum { KN_MOST_SWITCHES = 32, KN_MOST_DRAW_BUFFERS = 16, KN_BUFFER_TARGETS = 5, KN_UNPACKS = 4 };

typedef struct kn_gl_state {
    GLenum switches[KN_MOST_SWITCHES];
    GLboolean was_on[KN_MOST_SWITCHES];
    size_t switch_count;

    GLint program, vertex_array, buffers[KN_BUFFER_TARGETS];
    GLint feedback_buffer;
    GLint64 feedback_start, feedback_size;
    GLint active_unit, textures[KN_UNITS], samplers[KN_UNITS], unpack[KN_UNPACKS];

    GLboolean blends, scissors, writes_depth;
    GLint blend_factors[4], blend_equations[2], depth_test, polygon_mode[2];
    GLint draw_buffers;
    GLboolean color_masks[KN_MOST_DRAW_BUFFERS][4];
} kn_gl_state;

/* Saves the state, and leaves one in which nothing but depth stops or changes a fragment: blending
 * is off and premultiplied, only the first draw buffer is written, and no sampler is bound. */
void kn_save_gl_state(const GladGLContext *gl, kn_gl_state *saved);
void kn_restore_gl_state(const GladGLContext *gl, const kn_gl_state *saved);

#endif
