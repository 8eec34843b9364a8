#include "fixture.h"

void gl_respecify(GLuint buffer, size_t count, uint32_t first)
{
    uint32_t *words = counting(count, first);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)count * 4, words, GL_DYNAMIC_DRAW);
    free(words);
}

GLuint gl_counting_buffer(size_t count, uint32_t first)
{
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    gl_respecify(buffer, count, first);
    return buffer;
}

/* By a copy on the device, which any storage takes and which may not have run on return. */
void gl_write_counting(GLuint buffer, size_t start, size_t count, uint32_t first)
{
    const GLuint source = gl_counting_buffer(count, first);
    glBindBuffer(GL_COPY_WRITE_BUFFER, buffer);
    glCopyBufferSubData(GL_ARRAY_BUFFER, GL_COPY_WRITE_BUFFER, 0, (GLintptr)start * 4,
                        (GLsizeiptr)count * 4);
    glDeleteBuffers(1, &source);
}

void gl_read(GLuint buffer, size_t offset, size_t size, void *data)
{
    glBindBuffer(GL_COPY_READ_BUFFER, buffer);
    glGetBufferSubData(GL_COPY_READ_BUFFER, (GLintptr)offset, (GLsizeiptr)size, data);
}

void check_gl_counts(GLuint buffer, size_t start, size_t count, uint32_t first, const char *file,
                     int line)
{
    uint32_t *words = counting(count, ~first);
    gl_read(buffer, start * 4, count * 4, words);
    check_counting(words, count, first, file, line);
    free(words);
}

pixels pattern(uint32_t seed)
{
    pixels data;
    for (size_t i = 0; i < sizeof data.bytes; i++) {
        seed = seed * 1664525U + 1013904223U;
        data.bytes[i] = (uint8_t)(0x10 + (seed >> 16) % 0x60);
    }
    return data;
}

GLuint gl_texture(GLenum internal_format, GLenum format, GLenum type, const pixels *data)
{
    GLuint name = 0;
    glGenTextures(1, &name);
    glBindTexture(GL_TEXTURE_2D, name);
    glTexImage2D(GL_TEXTURE_2D, 0, (GLint)internal_format, WIDTH, HEIGHT, 0, format, type, data);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    return name;
}

GLuint gl_rgba_texture(const pixels *data)
{
    return gl_texture(GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, data);
}

GLuint gl_mipmapped_texture(const pixels *data)
{
    const pixels base = pattern(0);
    const GLuint name = gl_rgba_texture(NULL);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 2 * WIDTH, 2 * HEIGHT, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 &base);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexSubImage2D(GL_TEXTURE_2D, 1, 0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, data);
    return name;
}

GLuint gl_renderbuffer(const pixels *data)
{
    GLuint name = 0, framebuffers[2];
    const GLuint source = gl_rgba_texture(data);
    glGenRenderbuffers(1, &name);
    glBindRenderbuffer(GL_RENDERBUFFER, name);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, WIDTH, HEIGHT);
    glGenFramebuffers(2, framebuffers);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffers[0]);
    glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, source, 0);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffers[1]);
    glFramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, name);
    glBlitFramebuffer(0, 0, WIDTH, HEIGHT, 0, 0, WIDTH, HEIGHT, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glDeleteFramebuffers(2, framebuffers);
    glDeleteTextures(1, &source);
    return name;
}

pixels gl_texture_pixels(GLenum target, GLuint name, GLint level)
{
    const bool is_face =
        target >= GL_TEXTURE_CUBE_MAP_POSITIVE_X && target <= GL_TEXTURE_CUBE_MAP_NEGATIVE_Z;
    pixels data = {{0}};
    glBindTexture(is_face ? GL_TEXTURE_CUBE_MAP : target, name);
    glGetTexImage(target, level, GL_RGBA, GL_UNSIGNED_BYTE, &data);
    return data;
}

pixels gl_renderbuffer_pixels(GLuint name)
{
    pixels data = {{0}};
    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    glFramebufferRenderbuffer(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, name);
    glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, &data);
    glDeleteFramebuffers(1, &framebuffer);
    return data;
}

static size_t run_over_image(const char *name, kn_image image, kn_buffer buffer)
{
    const kn_image_info info = image_info(image);
    const kn_kernel kernel = kernel_from("pixels.cl", name);
    const kn_launch launch = {.size = {info.width, info.height, info.depth}, .group = {1, 1, 1}};
    assert_ok(kn_set_image(kn, kernel, "image", image));
    assert_ok(kn_set_buffer(kn, kernel, "1", buffer));
    assert_ok(kn_begin(kn));
    assert_ok(kn_dispatch(kn, kernel, &launch));
    assert_ok(kn_end(kn));
    assert_ok(kn_destroy_kernel(kn, kernel));
    return 4 * launch.size[0] * launch.size[1] * launch.size[2];
}

pixels kernel_sees(kn_image image)
{
    static const char *const readers[] = {
        [KN_IMAGE_2D] = "read_2d", [KN_IMAGE_3D] = "read_3d", [KN_IMAGE_2D_ARRAY] = "read_array"};
    pixels data = {{0}};
    const kn_buffer out = make_buffer((kn_buffer_desc){.size = sizeof data});
    assert_ok(
        kn_read(kn, out, 0, run_over_image(readers[image_info(image).shape], image, out), &data));
    assert_ok(kn_destroy_buffer(kn, out));
    return data;
}

void kernel_paints(kn_image image, const pixels *data)
{
    const kn_buffer in = make_buffer((kn_buffer_desc){.size = sizeof *data, .data = data});
    run_over_image("paint", image, in);
    assert_ok(kn_destroy_buffer(kn, in));
}
