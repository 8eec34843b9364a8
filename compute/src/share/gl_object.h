/* Work on a shared object's GL side. All of it leaves the game's GL state as it was. */
#ifndef KN_GL_OBJECT_H
#define KN_GL_OBJECT_H

#include "share/share.h"

/* Reads a wrapped object's size and format from GL. */
kn_status kn_gl_measure(const kn_sharing *sharing, kn_object *object, kn_problem *problem);

/* Ordinary storage for an owned buffer or image. */
kn_status kn_gl_create(const kn_sharing *sharing, kn_object *object, kn_problem *problem);
void kn_gl_delete(const kn_sharing *sharing, kn_object *object);

/* Makes a buffer that stays mapped, and returns its bytes or NULL. It needs glBufferStorage. */
void *kn_gl_create_mapped(const GladGLContext *gl, size_t size, GLbitfield flags, GLuint *buffer);

/* Copy the whole object, tightly packed, to or from host memory; or, if `buffer` is not 0, to or
 * from that GL buffer, with the pointer as an offset into it. */
void kn_gl_download(kn_sharing *sharing, const kn_object *object, GLuint buffer, void *to);
void kn_gl_upload(kn_sharing *sharing, const kn_object *object, GLuint buffer, const void *from);
kn_status kn_gl_zero(kn_sharing *sharing, const kn_heap *heap, const kn_object *object,
                     kn_problem *problem);

GLuint kn_gl_number(const GladGLContext *gl, GLenum what);

/* These bind, and return the name that was bound before, to bind again afterwards. */
GLuint kn_gl_bind_buffer(const GladGLContext *gl, GLenum target, GLuint buffer);
GLuint kn_gl_bind_image(const GladGLContext *gl, GLenum target, GLuint name);

#endif
