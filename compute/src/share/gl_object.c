/* Measuring, making and deleting GL objects. */
#include "share/gl_object.h"

static const struct {
    GLenum target, binding;
    kn_shape shape;
} image_targets[] = {
    {GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D, KN_IMAGE_2D},
    {GL_TEXTURE_3D, GL_TEXTURE_BINDING_3D, KN_IMAGE_3D},
    {GL_TEXTURE_2D_ARRAY, GL_TEXTURE_BINDING_2D_ARRAY, KN_IMAGE_2D_ARRAY},
    {GL_TEXTURE_RECTANGLE, GL_TEXTURE_BINDING_RECTANGLE, KN_IMAGE_2D},
    {GL_TEXTURE_CUBE_MAP, GL_TEXTURE_BINDING_CUBE_MAP, KN_IMAGE_2D},
    {GL_RENDERBUFFER, GL_RENDERBUFFER_BINDING, KN_IMAGE_2D},
};

/* What to bind for a target: a cube's face has none of its own. */
static GLenum bind_target(GLenum target)
{
    const bool face =
        target >= GL_TEXTURE_CUBE_MAP_POSITIVE_X && target <= GL_TEXTURE_CUBE_MAP_NEGATIVE_Z;
    return face ? GL_TEXTURE_CUBE_MAP : target;
}

static size_t target_index(GLenum target)
{
    size_t i = 0;
    while (i < KN_COUNT(image_targets) && image_targets[i].target != bind_target(target)) i++;
    return i;
}

GLuint kn_gl_number(const GladGLContext *gl, GLenum what)
{
    GLint value = 0;
    gl->GetIntegerv(what, &value);
    return (GLuint)value;
}

GLuint kn_gl_bind_buffer(const GladGLContext *gl, GLenum target, GLuint buffer)
{
    /* The two copy targets are their own bindings' names. */
    const GLuint before =
        kn_gl_number(gl, target == GL_PIXEL_PACK_BUFFER     ? GL_PIXEL_PACK_BUFFER_BINDING
                         : target == GL_PIXEL_UNPACK_BUFFER ? GL_PIXEL_UNPACK_BUFFER_BINDING
                                                            : target);
    gl->BindBuffer(target, buffer);
    return before;
}

GLuint kn_gl_bind_image(const GladGLContext *gl, GLenum target, GLuint name)
{
    const GLuint before = kn_gl_number(gl, image_targets[target_index(target)].binding);
    if (target == GL_RENDERBUFFER)
        gl->BindRenderbuffer(target, name);
    else
        gl->BindTexture(bind_target(target), name);
    return before;
}

static size_t buffer_fact(const GladGLContext *gl, GLenum what)
{
    GLint64 value = 0;
    gl->GetBufferParameteri64v(GL_COPY_WRITE_BUFFER, what, &value);
    return (size_t)value;
}

static kn_status measure_buffer(const GladGLContext *gl, kn_object *object, kn_problem *problem)
{
    kn_gl_side *side = &object->gl;
    if (!gl->IsBuffer(side->name))
        return kn_set_problem(
            problem, KN_ERROR_USAGE,
            "%u is no GL buffer; wrap one after glBufferData has given it storage", side->name);
    const GLuint before = kn_gl_bind_buffer(gl, GL_COPY_WRITE_BUFFER, side->name);
    side->whole_size = buffer_fact(gl, GL_BUFFER_SIZE);
    side->refuses_sub_data = gl->BufferStorage && buffer_fact(gl, GL_BUFFER_IMMUTABLE_STORAGE) &&
                             !(buffer_fact(gl, GL_BUFFER_STORAGE_FLAGS) & GL_DYNAMIC_STORAGE_BIT);
    side->persistent =
        gl->BufferStorage && buffer_fact(gl, GL_BUFFER_STORAGE_FLAGS) & GL_MAP_PERSISTENT_BIT;
    const bool locked = buffer_fact(gl, GL_BUFFER_MAPPED) &&
                        !(buffer_fact(gl, GL_BUFFER_ACCESS_FLAGS) & GL_MAP_PERSISTENT_BIT);
    gl->BindBuffer(GL_COPY_WRITE_BUFFER, before);

    if (locked)
        return kn_set_problem(problem, KN_ERROR_STATE, "it is mapped; call glUnmapBuffer first");
    if (!side->whole_size)
        return kn_set_problem(problem, KN_ERROR_USAGE,
                              "it has no storage; call glBufferData first");
    if (side->offset >= side->whole_size ||
        (!side->to_end && !kn_range_fits(side->offset, object->size, side->whole_size)))
        return kn_set_problem(problem, KN_ERROR_RANGE,
                              "%zu bytes from offset %zu do not fit in the GL buffer's %zu",
                              object->size, side->offset, side->whole_size);
    if (side->to_end) object->size = side->whole_size - side->offset;
    return KN_OK;
}

typedef struct level_facts {
    GLint width, height, depth, internal_format, samples, immutable;
} level_facts;

static level_facts read_level(const GladGLContext *gl, const kn_gl_side *side)
{
    level_facts facts = {.depth = 1};
    const GLenum target = side->target;
    const GLint level = (GLint)side->level;
    const GLuint before = kn_gl_bind_image(gl, target, side->name);
    if (kn_gl_number(gl, image_targets[target_index(target)].binding) != side->name) {
        /* GL refused a texture of another target. */
    } else if (target == GL_RENDERBUFFER) {
        gl->GetRenderbufferParameteriv(target, GL_RENDERBUFFER_WIDTH, &facts.width);
        gl->GetRenderbufferParameteriv(target, GL_RENDERBUFFER_HEIGHT, &facts.height);
        gl->GetRenderbufferParameteriv(target, GL_RENDERBUFFER_SAMPLES, &facts.samples);
        gl->GetRenderbufferParameteriv(target, GL_RENDERBUFFER_INTERNAL_FORMAT,
                                       &facts.internal_format);
    } else {
        if (gl->TexStorage2D)
            gl->GetTexParameteriv(bind_target(target), GL_TEXTURE_IMMUTABLE_FORMAT,
                                  &facts.immutable);
        gl->GetTexLevelParameteriv(target, level, GL_TEXTURE_WIDTH, &facts.width);
        gl->GetTexLevelParameteriv(target, level, GL_TEXTURE_HEIGHT, &facts.height);
        gl->GetTexLevelParameteriv(target, level, GL_TEXTURE_DEPTH, &facts.depth);
        gl->GetTexLevelParameteriv(target, level, GL_TEXTURE_INTERNAL_FORMAT,
                                   &facts.internal_format);
    }
    kn_gl_bind_image(gl, target, before);
    return facts;
}

/* Asking GL about a level that it cannot have would raise an error for the game to find. */
static bool level_can_exist(const GladGLContext *gl, const kn_gl_side *side)
{
    if (side->target == GL_RENDERBUFFER || side->target == GL_TEXTURE_RECTANGLE)
        return side->level == 0;
    const GLenum limit = side->target == GL_TEXTURE_3D ? GL_MAX_3D_TEXTURE_SIZE
                         : bind_target(side->target) == GL_TEXTURE_CUBE_MAP
                             ? GL_MAX_CUBE_MAP_TEXTURE_SIZE
                             : GL_MAX_TEXTURE_SIZE;
    return side->level < 32 && kn_gl_number(gl, limit) >> side->level;
}

static kn_status check_image_name(const GladGLContext *gl, const kn_gl_side *side,
                                  kn_problem *problem)
{
    if (side->target == GL_TEXTURE_2D_MULTISAMPLE)
        return kn_set_problem(problem, KN_ERROR_UNSUPPORTED,
                              "it is multisampled; resolve it first");
    if (target_index(side->target) == KN_COUNT(image_targets) ||
        side->target == GL_TEXTURE_CUBE_MAP)
        return kn_set_problem(
            problem, KN_ERROR_USAGE,
            "gl_target 0x%x is not a 2D, rectangle, 3D or array texture, one face of "
            "a cube, or a renderbuffer",
            side->target);
    if (side->target == GL_RENDERBUFFER)
        return gl->IsRenderbuffer(side->name)
                   ? KN_OK
                   : kn_set_problem(problem, KN_ERROR_USAGE, "%u is no GL renderbuffer",
                                    side->name);
    if (!gl->IsTexture(side->name))
        return kn_set_problem(problem, KN_ERROR_USAGE, "%u is no GL texture", side->name);
    GLint actual = (GLint)bind_target(side->target);
    /* Mesa answers this only in a core profile. */
    if (gl->VERSION_4_5 && kn_gl_number(gl, GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_CORE_PROFILE_BIT)
        gl->GetTextureParameteriv(side->name, GL_TEXTURE_TARGET, &actual);
    if ((GLenum)actual != bind_target(side->target))
        return kn_set_problem(problem, KN_ERROR_USAGE,
                              "its target is 0x%x, but gl_target says 0x%x", (GLenum)actual,
                              side->target);
    return KN_OK;
}

static kn_status measure_image(const GladGLContext *gl, kn_object *object, kn_problem *problem)
{
    kn_gl_side *side = &object->gl;
    KN_TRY(check_image_name(gl, side, problem));
    const level_facts facts = level_can_exist(gl, side) ? read_level(gl, side) : (level_facts){0};
    if (facts.width <= 0 || facts.height <= 0)
        return kn_set_problem(problem, KN_ERROR_USAGE,
                              "it has no storage at level %u of this target", side->level);
    if (facts.samples > 0)
        return kn_set_problem(problem, KN_ERROR_UNSUPPORTED,
                              "it is multisampled; resolve it first");
    if (!kn_format_from_gl((GLenum)facts.internal_format, &object->format, &side->converted))
        return kn_set_problem(
            problem, KN_ERROR_UNSUPPORTED,
            "kernels cannot use its format (0x%x); use one of kn_format's, such as "
            "GL_RGBA8 or GL_R32F",
            (GLenum)facts.internal_format);

    side->resizable = side->target != GL_RENDERBUFFER && !facts.immutable;
    object->shape = image_targets[target_index(side->target)].shape;
    object->extent[0] = (size_t)facts.width;
    object->extent[1] = (size_t)facts.height;
    object->extent[2] = (size_t)facts.depth;
    object->size = kn_pixel_bytes(object, object->extent);
    return KN_OK;
}

kn_status kn_gl_measure(const kn_sharing *sharing, kn_object *object, kn_problem *problem)
{
    const GladGLContext *gl = &sharing->gl;
    return object->is_image ? measure_image(gl, object, problem)
                            : measure_buffer(gl, object, problem);
}

static bool create_buffer(const GladGLContext *gl, kn_object *object)
{
    gl->GenBuffers(1, &object->gl.name);
    const GLuint before = kn_gl_bind_buffer(gl, GL_COPY_WRITE_BUFFER, object->gl.name);
    gl->BufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)object->size, NULL, GL_DYNAMIC_COPY);
    object->gl.whole_size = buffer_fact(gl, GL_BUFFER_SIZE);
    object->gl.refuses_sub_data = false;
    gl->BindBuffer(GL_COPY_WRITE_BUFFER, before);
    return object->gl.whole_size == object->size;
}

static bool create_texture(const GladGLContext *gl, kn_object *object)
{
    const kn_format_facts *format = kn_facts_of(object->format);
    const GLenum target = object->gl.target = image_targets[object->shape].target;
    const GLsizei width = (GLsizei)object->extent[0], height = (GLsizei)object->extent[1];
    const GLint internal_format = (GLint)format->gl_internal_format;

    gl->GenTextures(1, &object->gl.name);
    const GLuint before = kn_gl_bind_image(gl, target, object->gl.name);
    const GLuint unpack = kn_gl_bind_buffer(gl, GL_PIXEL_UNPACK_BUFFER, 0);
    if (object->shape == KN_IMAGE_2D)
        gl->TexImage2D(target, 0, internal_format, width, height, 0, format->gl_format,
                       format->gl_type, NULL);
    else
        gl->TexImage3D(target, 0, internal_format, width, height, (GLsizei)object->extent[2], 0,
                       format->gl_format, format->gl_type, NULL);
    /* Only a complete texture can be shared, and an integer one is complete only unfiltered. */
    const GLint filter = object->format >= KN_RGBA8UI ? GL_NEAREST : GL_LINEAR;
    gl->TexParameteri(target, GL_TEXTURE_MIN_FILTER, filter);
    gl->TexParameteri(target, GL_TEXTURE_MAG_FILTER, filter);
    gl->TexParameteri(target, GL_TEXTURE_MAX_LEVEL, 0);
    gl->BindBuffer(GL_PIXEL_UNPACK_BUFFER, unpack);
    kn_gl_bind_image(gl, target, before);
    return read_level(gl, &object->gl).width == width;
}

kn_status kn_gl_create(const kn_sharing *sharing, kn_object *object, kn_problem *problem)
{
    const GladGLContext *gl = &sharing->gl;
    if (object->is_image ? create_texture(gl, object) : create_buffer(gl, object)) return KN_OK;
    kn_gl_delete(sharing, object);
    return kn_set_problem(problem, KN_ERROR_MEMORY, "GL cannot allocate %zu bytes", object->size);
}

void *kn_gl_create_mapped(const GladGLContext *gl, size_t size, GLbitfield flags, GLuint *buffer)
{
    const GLbitfield access =
        GL_MAP_READ_BIT | GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    gl->GenBuffers(1, buffer);
    const GLuint before = kn_gl_bind_buffer(gl, GL_COPY_WRITE_BUFFER, *buffer);
    gl->BufferStorage(GL_COPY_WRITE_BUFFER, (GLsizeiptr)size, NULL, access | flags);
    void *bytes = gl->MapBufferRange(GL_COPY_WRITE_BUFFER, 0, (GLsizeiptr)size, access);
    gl->BindBuffer(GL_COPY_WRITE_BUFFER, before);
    return bytes;
}

void kn_gl_delete(const kn_sharing *sharing, kn_object *object)
{
    if (object->gl.name && kn_gl_is_current(sharing)) {
        if (object->is_image)
            sharing->gl.DeleteTextures(1, &object->gl.name);
        else
            sharing->gl.DeleteBuffers(1, &object->gl.name);
    }
    object->gl.name = 0;
}
