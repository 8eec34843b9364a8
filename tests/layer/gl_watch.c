/* Stand-ins for GL's functions, to see whether GL's work has been waited for. */
#include "internal.h"

static atomic_bool watching;
static uint64_t work = 1, finished_work, fenced_work;
static GLsync latest_fence;

bool take_gl_watch(void)
{
    return atomic_exchange(&watching, false);
}

bool gl_has_finished(void)
{
    return finished_work == work;
}

void gl_may_be_busy(void)
{
    work++;
}

/* The real functions are the layer's own, which `watch_gl` fills in where they are not loaded. */
static void finish(void)
{
    glFinish();
    finished_work = work;
}

static GLsync fence(GLenum condition, GLbitfield flags)
{
    fenced_work = work;
    latest_fence = glFenceSync(condition, flags);
    return latest_fence;
}

static GLenum wait_for_fence(GLsync sync, GLbitfield flags, GLuint64 timeout)
{
    const GLenum result = glClientWaitSync(sync, flags, timeout);
    if (sync == latest_fence && (result == GL_ALREADY_SIGNALED || result == GL_CONDITION_SATISFIED))
        finished_work = fenced_work;
    return result;
}

static void write_buffer(GLenum target, GLintptr offset, GLsizeiptr size, const void *data)
{
    work++;
    glBufferSubData(target, offset, size, data);
}

static void copy_buffer(GLenum from, GLenum to, GLintptr from_offset, GLintptr to_offset,
                        GLsizeiptr size)
{
    work++;
    glCopyBufferSubData(from, to, from_offset, to_offset, size);
}

static void write_texture(GLenum target, GLint level, GLint x, GLint y, GLsizei width,
                          GLsizei height, GLenum format, GLenum type, const void *pixels)
{
    work++;
    glTexSubImage2D(target, level, x, y, width, height, format, type, pixels);
}

static void delete_buffers(GLsizei count, const GLuint *names)
{
    for (GLsizei i = 0; i < count; i++) check_deletion(GL_BUFFER, names[i]);
    glDeleteBuffers(count, names);
}

static void delete_textures(GLsizei count, const GLuint *names)
{
    for (GLsizei i = 0; i < count; i++) check_deletion(GL_TEXTURE_2D, names[i]);
    glDeleteTextures(count, names);
}

layer_function watch_gl(const char *name, layer_function function)
{
    static const struct {
        const char *name;
        void *real;
        layer_function stand_in;
    } watched[] = {
        {"glFinish", &glFinish, finish},
        {"glFenceSync", &glFenceSync, (layer_function)fence},
        {"glClientWaitSync", &glClientWaitSync, (layer_function)wait_for_fence},
        {"glBufferSubData", &glBufferSubData, (layer_function)write_buffer},
        {"glCopyBufferSubData", &glCopyBufferSubData, (layer_function)copy_buffer},
        {"glTexSubImage2D", &glTexSubImage2D, (layer_function)write_texture},
        {"glDeleteBuffers", &glDeleteBuffers, (layer_function)delete_buffers},
        {"glDeleteTextures", &glDeleteTextures, (layer_function)delete_textures},
    };
    watching = true;
    for (size_t i = 0; i < sizeof watched / sizeof *watched; i++) {
        if (strcmp(name, watched[i].name) != 0) continue;
        memcpy(watched[i].real, &function, sizeof function);
        return watched[i].stand_in;
    }
    return function;
}
