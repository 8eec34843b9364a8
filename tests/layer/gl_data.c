/* Reads and writes GL objects as a driver would: behind the caller's back, whatever its state. */
#include "internal.h"

typedef struct format {
    GLenum internal_format, format, type;
    cl_image_format cl_format;
    size_t pixel_size;
} format;

#define FORMATS(suffix, integer, type, channel, size)                                              \
    {GL_R##suffix, GL_RED##integer, type, {CL_R, channel}, size},                                  \
        {GL_RG##suffix, GL_RG##integer, type, {CL_RG, channel}, 2 * (size_t)(size)},               \
    {                                                                                              \
        GL_RGBA##suffix, GL_RGBA##integer, type, {CL_RGBA, channel}, 4 * (size_t)(size)            \
    }

static const format formats[] = {
    FORMATS(8, , GL_UNSIGNED_BYTE, CL_UNORM_INT8, 1),
    FORMATS(16, , GL_UNSIGNED_SHORT, CL_UNORM_INT16, 2),
    FORMATS(16F, , GL_HALF_FLOAT, CL_HALF_FLOAT, 2),
    FORMATS(32F, , GL_FLOAT, CL_FLOAT, 4),
    FORMATS(8UI, _INTEGER, GL_UNSIGNED_BYTE, CL_UNSIGNED_INT8, 1),
    FORMATS(16UI, _INTEGER, GL_UNSIGNED_SHORT, CL_UNSIGNED_INT16, 2),
    FORMATS(32UI, _INTEGER, GL_UNSIGNED_INT, CL_UNSIGNED_INT32, 4),
    FORMATS(32I, _INTEGER, GL_INT, CL_SIGNED_INT32, 4),
    {GL_RGBA, GL_RGBA, GL_UNSIGNED_BYTE, {CL_RGBA, CL_UNORM_INT8}, 4},
    {GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE, {CL_RGBA, CL_UNORM_INT8}, 4},
};

static bool is_face(GLenum target)
{
    return target >= GL_TEXTURE_CUBE_MAP_POSITIVE_X && target <= GL_TEXTURE_CUBE_MAP_NEGATIVE_Z;
}

static GLint level_fact(const gl_storage *storage, GLint level, GLenum name)
{
    GLint value = 0;
    glGetTextureLevelParameteriv(storage->name, level, name, &value);
    return value;
}

static GLint texture_fact(const gl_storage *storage, GLenum name)
{
    GLint value = 0;
    glGetTextureParameteriv(storage->name, name, &value);
    return value;
}

static GLint renderbuffer_fact(const gl_storage *storage, GLenum name)
{
    GLint value = 0;
    glGetNamedRenderbufferParameteriv(storage->name, name, &value);
    return value;
}

static bool is_complete(const gl_storage *storage)
{
    const GLint filter = texture_fact(storage, GL_TEXTURE_MIN_FILTER);
    const bool needs_levels = filter != GL_NEAREST && filter != GL_LINEAR &&
                              !texture_fact(storage, GL_TEXTURE_IMMUTABLE_FORMAT) &&
                              texture_fact(storage, GL_TEXTURE_MAX_LEVEL) > 0 &&
                              level_fact(storage, 0, GL_TEXTURE_WIDTH) > 1;
    return storage->mipmapped || !needs_levels;
}

static cl_int describe_texture(gl_storage *storage)
{
    if (!glIsTexture(storage->name)) return CL_INVALID_GL_OBJECT;
    const GLenum target = is_face(storage->target) ? GL_TEXTURE_CUBE_MAP : storage->target;
    if ((GLenum)texture_fact(storage, GL_TEXTURE_TARGET) != target) return CL_INVALID_GL_OBJECT;
    storage->width = level_fact(storage, storage->level, GL_TEXTURE_WIDTH);
    storage->height = level_fact(storage, storage->level, GL_TEXTURE_HEIGHT);
    storage->depth = level_fact(storage, storage->level, GL_TEXTURE_DEPTH);
    storage->internal_format =
        (GLenum)level_fact(storage, storage->level, GL_TEXTURE_INTERNAL_FORMAT);
    storage->mipmapped =
        target != GL_TEXTURE_RECTANGLE && level_fact(storage, 1, GL_TEXTURE_WIDTH) > 0;
    return storage->width > 0 && is_complete(storage) ? CL_SUCCESS : CL_INVALID_GL_OBJECT;
}

static cl_int describe_renderbuffer(gl_storage *storage)
{
    if (!glIsRenderbuffer(storage->name)) return CL_INVALID_GL_OBJECT;
    if (renderbuffer_fact(storage, GL_RENDERBUFFER_SAMPLES) > 0) return CL_INVALID_OPERATION;
    storage->width = renderbuffer_fact(storage, GL_RENDERBUFFER_WIDTH);
    storage->height = renderbuffer_fact(storage, GL_RENDERBUFFER_HEIGHT);
    storage->depth = 1;
    storage->internal_format = (GLenum)renderbuffer_fact(storage, GL_RENDERBUFFER_INTERNAL_FORMAT);
    return storage->width > 0 ? CL_SUCCESS : CL_INVALID_GL_OBJECT;
}

static cl_int describe_buffer(gl_storage *storage)
{
    GLint64 size = 0;
    if (glIsBuffer(storage->name))
        glGetNamedBufferParameteri64v(storage->name, GL_BUFFER_SIZE, &size);
    storage->size = (size_t)size;
    storage->pixel_size = 1;
    return size > 0 ? CL_SUCCESS : CL_INVALID_GL_OBJECT;
}

cl_int describe_storage(gl_storage *storage)
{
    if (storage->target == GL_BUFFER) return describe_buffer(storage);
    const cl_int error = storage->target == GL_RENDERBUFFER ? describe_renderbuffer(storage)
                                                            : describe_texture(storage);
    if (error) return error;
    for (const format *f = formats; f < formats + sizeof formats / sizeof *formats; f++) {
        if (f->internal_format != storage->internal_format) continue;
        storage->format = f->format;
        storage->type = f->type;
        storage->cl_format = f->cl_format;
        storage->pixel_size = f->pixel_size;
        storage->size = f->pixel_size * (size_t)storage->width * (size_t)storage->height *
                        (size_t)storage->depth;
        if (f->internal_format == GL_RGBA8 && knead_test_layer.faults.bgra) {
            storage->format = GL_BGRA;
            storage->cl_format.image_channel_order = CL_BGRA;
        }
        return CL_SUCCESS;
    }
    return CL_INVALID_IMAGE_FORMAT_DESCRIPTOR;
}

static const GLenum pixel_settings[] = {
    GL_PACK_ALIGNMENT,    GL_UNPACK_ALIGNMENT,    GL_PACK_ROW_LENGTH,  GL_UNPACK_ROW_LENGTH,
    GL_PACK_IMAGE_HEIGHT, GL_UNPACK_IMAGE_HEIGHT, GL_PACK_SKIP_PIXELS, GL_UNPACK_SKIP_PIXELS,
    GL_PACK_SKIP_ROWS,    GL_UNPACK_SKIP_ROWS,    GL_PACK_SKIP_IMAGES, GL_UNPACK_SKIP_IMAGES,
    GL_PACK_SWAP_BYTES,   GL_UNPACK_SWAP_BYTES};

#define PIXEL_SETTINGS (sizeof pixel_settings / sizeof *pixel_settings)

typedef struct pixel_state {
    GLint values[PIXEL_SETTINGS];
    GLint pack_buffer, unpack_buffer;
} pixel_state;

static const pixel_state tightly_packed = {.values = {1, 1}};

/* Returns the state that it replaces. */
static pixel_state swap_pixel_state(pixel_state state)
{
    pixel_state old;
    for (size_t i = 0; i < PIXEL_SETTINGS; i++) {
        glGetIntegerv(pixel_settings[i], &old.values[i]);
        glPixelStorei(pixel_settings[i], state.values[i]);
    }
    glGetIntegerv(GL_PIXEL_PACK_BUFFER_BINDING, &old.pack_buffer);
    glGetIntegerv(GL_PIXEL_UNPACK_BUFFER_BINDING, &old.unpack_buffer);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, (GLuint)state.pack_buffer);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, (GLuint)state.unpack_buffer);
    return old;
}

static GLint first_layer(const gl_storage *storage)
{
    return is_face(storage->target) ? (GLint)(storage->target - GL_TEXTURE_CUBE_MAP_POSITIVE_X) : 0;
}

static void read_texture(const gl_storage *storage, void *bytes)
{
    const pixel_state callers = swap_pixel_state(tightly_packed);
    glGetTextureSubImage(storage->name, storage->level, 0, 0, first_layer(storage), storage->width,
                         storage->height, storage->depth, storage->format, storage->type,
                         (GLsizei)storage->size, bytes);
    swap_pixel_state(callers);
}

static void write_texture(const gl_storage *storage, const void *bytes)
{
    const pixel_state callers = swap_pixel_state(tightly_packed);
    if (storage->target == GL_TEXTURE_2D || storage->target == GL_TEXTURE_RECTANGLE)
        glTextureSubImage2D(storage->name, storage->level, 0, 0, storage->width, storage->height,
                            storage->format, storage->type, bytes);
    else
        glTextureSubImage3D(storage->name, storage->level, 0, 0, first_layer(storage),
                            storage->width, storage->height, storage->depth, storage->format,
                            storage->type, bytes);
    swap_pixel_state(callers);
}

static gl_storage texture_like(const gl_storage *renderbuffer)
{
    gl_storage texture = *renderbuffer;
    texture.target = GL_TEXTURE_2D;
    glCreateTextures(GL_TEXTURE_2D, 1, &texture.name);
    glTextureStorage2D(texture.name, 1, texture.internal_format, texture.width, texture.height);
    glTextureParameteri(texture.name, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTextureParameteri(texture.name, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    return texture;
}

static void copy_image(const gl_storage *from, const gl_storage *to)
{
    glCopyImageSubData(from->name, from->target, 0, 0, 0, 0, to->name, to->target, 0, 0, 0, 0,
                       from->width, from->height, 1);
}

void read_storage(const gl_storage *storage, void *bytes)
{
    if (storage->target == GL_BUFFER) {
        glGetNamedBufferSubData(storage->name, 0, (GLsizeiptr)storage->size, bytes);
    } else if (storage->target == GL_RENDERBUFFER) {
        const gl_storage texture = texture_like(storage);
        copy_image(storage, &texture);
        read_texture(&texture, bytes);
        glDeleteTextures(1, &texture.name);
    } else {
        read_texture(storage, bytes);
    }
}

void write_storage(const gl_storage *storage, const void *bytes)
{
    if (storage->target == GL_BUFFER) {
        GLuint staging = 0; /* immutable storage may refuse a direct write */
        glCreateBuffers(1, &staging);
        glNamedBufferData(staging, (GLsizeiptr)storage->size, bytes, GL_STREAM_COPY);
        glCopyNamedBufferSubData(staging, storage->name, 0, 0, (GLsizeiptr)storage->size);
        glDeleteBuffers(1, &staging);
    } else if (storage->target == GL_RENDERBUFFER) {
        const gl_storage texture = texture_like(storage);
        write_texture(&texture, bytes);
        copy_image(&texture, storage);
        glDeleteTextures(1, &texture.name);
    } else {
        write_texture(storage, bytes);
    }
}
