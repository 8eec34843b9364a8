/* Moving a GL object's bytes, whatever state the game has left GL in. */
#include "share/gl_object.h"

enum { LAYOUT_SETTINGS = 7 };

/* One direction of pixel transfer. Alignment comes first, and is the only one not set to 0. */
typedef struct pixel_layout {
    GLenum target;
    GLenum settings[LAYOUT_SETTINGS];
} pixel_layout;

static const pixel_layout packing = {GL_PIXEL_PACK_BUFFER,
                                     {GL_PACK_ALIGNMENT, GL_PACK_ROW_LENGTH, GL_PACK_IMAGE_HEIGHT,
                                      GL_PACK_SKIP_PIXELS, GL_PACK_SKIP_ROWS, GL_PACK_SKIP_IMAGES,
                                      GL_PACK_SWAP_BYTES}};
static const pixel_layout unpacking = {
    GL_PIXEL_UNPACK_BUFFER,
    {GL_UNPACK_ALIGNMENT, GL_UNPACK_ROW_LENGTH, GL_UNPACK_IMAGE_HEIGHT, GL_UNPACK_SKIP_PIXELS,
     GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_IMAGES, GL_UNPACK_SWAP_BYTES}};

typedef struct saved_layout {
    GLuint buffer;
    GLint values[LAYOUT_SETTINGS];
} saved_layout;

static saved_layout pack_tightly(const GladGLContext *gl, const pixel_layout *layout, GLuint buffer)
{
    saved_layout saved = {.buffer = kn_gl_bind_buffer(gl, layout->target, buffer)};
    for (size_t i = 0; i < LAYOUT_SETTINGS; i++) {
        gl->GetIntegerv(layout->settings[i], &saved.values[i]);
        gl->PixelStorei(layout->settings[i], i == 0);
    }
    return saved;
}

static void restore_layout(const GladGLContext *gl, const pixel_layout *layout,
                           const saved_layout *saved)
{
    for (size_t i = 0; i < LAYOUT_SETTINGS; i++)
        gl->PixelStorei(layout->settings[i], saved->values[i]);
    gl->BindBuffer(layout->target, saved->buffer);
}

static void copy_between(const GladGLContext *gl, GLuint to, size_t to_offset, GLuint from,
                         size_t from_offset, size_t size)
{
    const GLuint read = kn_gl_bind_buffer(gl, GL_COPY_READ_BUFFER, from);
    const GLuint write = kn_gl_bind_buffer(gl, GL_COPY_WRITE_BUFFER, to);
    gl->CopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, (GLintptr)from_offset,
                          (GLintptr)to_offset, (GLsizeiptr)size);
    gl->BindBuffer(GL_COPY_READ_BUFFER, read);
    gl->BindBuffer(GL_COPY_WRITE_BUFFER, write);
}

static void upload_buffer(kn_sharing *sharing, const kn_object *object, const void *from)
{
    const GladGLContext *gl = &sharing->gl;
    GLuint *scratch = &sharing->scratch_buffer;
    const bool staged = object->gl.refuses_sub_data;
    if (staged && !*scratch) gl->GenBuffers(1, scratch);

    const GLuint before =
        kn_gl_bind_buffer(gl, GL_COPY_WRITE_BUFFER, staged ? *scratch : object->gl.name);
    if (staged) {
        gl->BufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)object->size, from, GL_STREAM_COPY);
        copy_between(gl, object->gl.name, object->gl.offset, *scratch, 0, object->size);
        gl->BufferData(GL_COPY_WRITE_BUFFER, 0, NULL, GL_STREAM_COPY);
    } else {
        gl->BufferSubData(GL_COPY_WRITE_BUFFER, (GLintptr)object->gl.offset,
                          (GLsizeiptr)object->size, from);
    }
    gl->BindBuffer(GL_COPY_WRITE_BUFFER, before);
}

/* Makes a framebuffer and binds it. Returns the one that was bound there. */
static GLuint begin_framebuffer(const GladGLContext *gl, GLenum target, GLuint *framebuffer)
{
    const GLuint before =
        kn_gl_number(gl, target == GL_READ_FRAMEBUFFER ? GL_READ_FRAMEBUFFER_BINDING
                                                       : GL_DRAW_FRAMEBUFFER_BINDING);
    gl->GenFramebuffers(1, framebuffer);
    gl->BindFramebuffer(target, *framebuffer);
    return before;
}

static void end_framebuffer(const GladGLContext *gl, GLenum target, GLuint framebuffer,
                            GLuint before)
{
    gl->BindFramebuffer(target, before);
    gl->DeleteFramebuffers(1, &framebuffer);
}

/* What would clip, drop or convert a renderbuffer's pixels. Scissoring is set per viewport, and
 * only the first one's matters here. */
static const GLenum blit_state[] = {GL_SCISSOR_TEST, GL_RASTERIZER_DISCARD, GL_FRAMEBUFFER_SRGB};

static void switch_blit_state(const GladGLContext *gl, uint32_t which, bool on)
{
    for (size_t i = 0; i < KN_COUNT(blit_state); i++) {
        if (!(which >> i & 1)) continue;
        if (blit_state[i] == GL_SCISSOR_TEST && gl->VERSION_4_1)
            (on ? gl->Enablei : gl->Disablei)(blit_state[i], 0);
        else
            (on ? gl->Enable : gl->Disable)(blit_state[i]);
    }
}

static uint32_t suspend_blit_state(const GladGLContext *gl)
{
    uint32_t enabled = 0;
    for (size_t i = 0; i < KN_COUNT(blit_state); i++)
        if (gl->IsEnabled(blit_state[i])) enabled |= 1U << i;
    switch_blit_state(gl, enabled, false);
    return enabled;
}

static void download_renderbuffer(const GladGLContext *gl, const kn_object *object, void *to)
{
    const kn_format_facts *format = kn_facts_of(object->format);
    const GLuint clamping = kn_gl_number(gl, GL_CLAMP_READ_COLOR);
    const uint32_t suspended = suspend_blit_state(gl);
    GLuint reader;
    const GLuint before = begin_framebuffer(gl, GL_READ_FRAMEBUFFER, &reader);
    gl->FramebufferRenderbuffer(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                                object->gl.name);
    gl->ClampColor(GL_CLAMP_READ_COLOR, GL_FALSE);
    gl->ReadPixels(0, 0, (GLsizei)object->extent[0], (GLsizei)object->extent[1], format->gl_format,
                   format->gl_type, to);
    gl->ClampColor(GL_CLAMP_READ_COLOR, clamping);
    end_framebuffer(gl, GL_READ_FRAMEBUFFER, reader, before);
    switch_blit_state(gl, suspended, true);
}

/* GL can write a renderbuffer only by drawing, so the pixels are blitted from a texture. */
static void upload_renderbuffer(const GladGLContext *gl, const kn_object *object, const void *from)
{
    const kn_format_facts *format = kn_facts_of(object->format);
    const GLint width = (GLint)object->extent[0], height = (GLint)object->extent[1];
    GLuint texture, reader, writer;
    gl->GenTextures(1, &texture);
    const GLuint bound = kn_gl_bind_image(gl, GL_TEXTURE_2D, texture);
    gl->TexImage2D(GL_TEXTURE_2D, 0, (GLint)format->gl_internal_format, width, height, 0,
                   format->gl_format, format->gl_type, from);
    gl->BindTexture(GL_TEXTURE_2D, bound);

    const uint32_t suspended = suspend_blit_state(gl);
    const GLuint read = begin_framebuffer(gl, GL_READ_FRAMEBUFFER, &reader);
    const GLuint drawn = begin_framebuffer(gl, GL_DRAW_FRAMEBUFFER, &writer);
    gl->FramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    gl->FramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                                object->gl.name);
    gl->BlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    end_framebuffer(gl, GL_READ_FRAMEBUFFER, reader, read);
    end_framebuffer(gl, GL_DRAW_FRAMEBUFFER, writer, drawn);
    switch_blit_state(gl, suspended, true);
    gl->DeleteTextures(1, &texture);
}

static void upload_texture(const GladGLContext *gl, const kn_object *object, const void *from)
{
    const kn_format_facts *format = kn_facts_of(object->format);
    const kn_gl_side *side = &object->gl;
    const GLsizei width = (GLsizei)object->extent[0], height = (GLsizei)object->extent[1];
    const GLuint before = kn_gl_bind_image(gl, side->target, side->name);
    if (object->shape == KN_IMAGE_2D)
        gl->TexSubImage2D(side->target, (GLint)side->level, 0, 0, width, height, format->gl_format,
                          format->gl_type, from);
    else
        gl->TexSubImage3D(side->target, (GLint)side->level, 0, 0, 0, width, height,
                          (GLsizei)object->extent[2], format->gl_format, format->gl_type, from);
    kn_gl_bind_image(gl, side->target, before);
}

static void download_texture(const GladGLContext *gl, const kn_object *object, void *to)
{
    const kn_format_facts *format = kn_facts_of(object->format);
    const kn_gl_side *side = &object->gl;
    const GLuint before = kn_gl_bind_image(gl, side->target, side->name);
    gl->GetTexImage(side->target, (GLint)side->level, format->gl_format, format->gl_type, to);
    kn_gl_bind_image(gl, side->target, before);
}

void kn_gl_download(kn_sharing *sharing, const kn_object *object, GLuint buffer, void *to)
{
    const GladGLContext *gl = &sharing->gl;
    const kn_gl_side *side = &object->gl;
    /* A shader's stores are not otherwise ordered before the commands below. */
    if (gl->MemoryBarrier) gl->MemoryBarrier(GL_ALL_BARRIER_BITS);
    if (object->is_image) {
        const saved_layout saved = pack_tightly(gl, &packing, buffer);
        (side->target == GL_RENDERBUFFER ? download_renderbuffer : download_texture)(gl, object,
                                                                                     to);
        restore_layout(gl, &packing, &saved);
    } else if (buffer) {
        copy_between(gl, buffer, (uintptr_t)to, side->name, side->offset, object->size);
    } else {
        const GLuint before = kn_gl_bind_buffer(gl, GL_COPY_READ_BUFFER, side->name);
        gl->GetBufferSubData(GL_COPY_READ_BUFFER, (GLintptr)side->offset, (GLsizeiptr)object->size,
                             to);
        gl->BindBuffer(GL_COPY_READ_BUFFER, before);
    }
}

void kn_gl_upload(kn_sharing *sharing, const kn_object *object, GLuint buffer, const void *from)
{
    const GladGLContext *gl = &sharing->gl;
    const kn_gl_side *side = &object->gl;
    if (object->is_image) {
        const saved_layout saved = pack_tightly(gl, &unpacking, buffer);
        (side->target == GL_RENDERBUFFER ? upload_renderbuffer : upload_texture)(gl, object, from);
        restore_layout(gl, &unpacking, &saved);
    } else if (buffer) {
        copy_between(gl, side->name, side->offset, buffer, (uintptr_t)from, object->size);
    } else {
        upload_buffer(sharing, object, from);
    }
}

kn_status kn_gl_zero(kn_sharing *sharing, const kn_heap *heap, const kn_object *object,
                     kn_problem *problem)
{
    const GladGLContext *gl = &sharing->gl;
    if (!object->is_image && gl->ClearBufferSubData) {
        const bool words = object->size % 4 == 0;
        const GLuint before = kn_gl_bind_buffer(gl, GL_COPY_WRITE_BUFFER, object->gl.name);
        gl->ClearBufferSubData(GL_COPY_WRITE_BUFFER, words ? GL_R32UI : GL_R8UI,
                               (GLintptr)object->gl.offset, (GLsizeiptr)object->size,
                               GL_RED_INTEGER, GL_UNSIGNED_BYTE, NULL);
        gl->BindBuffer(GL_COPY_WRITE_BUFFER, before);
        return KN_OK;
    }
    void *zeros = kn_heap_zeroed(heap, object->size, 1);
    if (!zeros) return kn_set_out_of_memory(problem);
    kn_gl_upload(sharing, object, 0, zeros);
    kn_heap_free(heap, zeros);
    return KN_OK;
}
