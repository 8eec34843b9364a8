/* The offscreen framebuffers. A window only ever gets a copy of the finished picture, so what is
 * read back is the same with one and without. */
#ifndef KNEAD_ENGINE_TARGETS_H
#define KNEAD_ENGINE_TARGETS_H

#include "error.h"

#include <glad/gl.h>

typedef struct kn_target {
    GLuint framebuffer, texture, depth;
} kn_target;

typedef struct kn_targets {
    GLsizei width, height, samples, largest;
    kn_target solids;    /* meshes, and then the background around them; it has no texture */
    GLuint solids_color; /* a renderbuffer, which can have one sample or several */
    kn_target glow;      /* the light that points add up to */
    kn_target picture;   /* the solids, and the glow over them */
} kn_targets;

/* With 0 samples, it chooses. */
bool kn_create_targets(const GladGLContext *gl, kn_targets *targets, uint32_t samples,
                       uint32_t width, uint32_t height, kn_error *error);

/* Gives a target that has its two names a colour texture, and leaves both bound. */
void kn_allocate_color(const GladGLContext *gl, const kn_target *target, GLint format,
                       GLsizei width, GLsizei height);

/* The size is cut to the largest that GL can draw. */
void kn_resize_targets(const GladGLContext *gl, kn_targets *targets, uint32_t width,
                       uint32_t height);

#endif
