/* The game's textures and renderbuffers, and textures that Knead makes. */
#include "fixture.h"

#include <CL/cl.h>

typedef struct format {
    const char *name;
    GLenum internal_format, format, type;
    cl_image_format cl;
    size_t size;
} format;

/* In the order of kn_format. */
static const format formats[] = {
    {"rgba8", GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, {CL_RGBA, CL_UNORM_INT8}, 4},
    {"rg8", GL_RG8, GL_RG, GL_UNSIGNED_BYTE, {CL_RG, CL_UNORM_INT8}, 2},
    {"r8", GL_R8, GL_RED, GL_UNSIGNED_BYTE, {CL_R, CL_UNORM_INT8}, 1},
    {"rgba16", GL_RGBA16, GL_RGBA, GL_UNSIGNED_SHORT, {CL_RGBA, CL_UNORM_INT16}, 8},
    {"rg16", GL_RG16, GL_RG, GL_UNSIGNED_SHORT, {CL_RG, CL_UNORM_INT16}, 4},
    {"r16", GL_R16, GL_RED, GL_UNSIGNED_SHORT, {CL_R, CL_UNORM_INT16}, 2},
    {"rgba16f", GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT, {CL_RGBA, CL_HALF_FLOAT}, 8},
    {"rg16f", GL_RG16F, GL_RG, GL_HALF_FLOAT, {CL_RG, CL_HALF_FLOAT}, 4},
    {"r16f", GL_R16F, GL_RED, GL_HALF_FLOAT, {CL_R, CL_HALF_FLOAT}, 2},
    {"rgba32f", GL_RGBA32F, GL_RGBA, GL_FLOAT, {CL_RGBA, CL_FLOAT}, 16},
    {"rg32f", GL_RG32F, GL_RG, GL_FLOAT, {CL_RG, CL_FLOAT}, 8},
    {"r32f", GL_R32F, GL_RED, GL_FLOAT, {CL_R, CL_FLOAT}, 4},
    {"rgba8ui", GL_RGBA8UI, GL_RGBA_INTEGER, GL_UNSIGNED_BYTE, {CL_RGBA, CL_UNSIGNED_INT8}, 4},
    {"r8ui", GL_R8UI, GL_RED_INTEGER, GL_UNSIGNED_BYTE, {CL_R, CL_UNSIGNED_INT8}, 1},
    {"rgba16ui", GL_RGBA16UI, GL_RGBA_INTEGER, GL_UNSIGNED_SHORT, {CL_RGBA, CL_UNSIGNED_INT16}, 8},
    {"r16ui", GL_R16UI, GL_RED_INTEGER, GL_UNSIGNED_SHORT, {CL_R, CL_UNSIGNED_INT16}, 2},
    {"rgba32ui", GL_RGBA32UI, GL_RGBA_INTEGER, GL_UNSIGNED_INT, {CL_RGBA, CL_UNSIGNED_INT32}, 16},
    {"rg32ui", GL_RG32UI, GL_RG_INTEGER, GL_UNSIGNED_INT, {CL_RG, CL_UNSIGNED_INT32}, 8},
    {"r32ui", GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, {CL_R, CL_UNSIGNED_INT32}, 4},
    {"rgba32i", GL_RGBA32I, GL_RGBA_INTEGER, GL_INT, {CL_RGBA, CL_SIGNED_INT32}, 16},
    {"rg32i", GL_RG32I, GL_RG_INTEGER, GL_INT, {CL_RG, CL_SIGNED_INT32}, 8},
    {"r32i", GL_R32I, GL_RED_INTEGER, GL_INT, {CL_R, CL_SIGNED_INT32}, 4},
};

static pixels first, second;

static kn_image wrap(GLenum target, GLuint name, uint32_t level)
{
    const kn_texture_desc desc = {.gl_name = name, .gl_target = target, .level = level};
    return (kn_image){assert_made(kn_wrap_texture(kn, &desc))};
}

static int32_t find_supported(void *supported, const kn_native_handles *handles)
{
    cl_image_format list[512];
    cl_uint count = 0;
    const cl_int error = clGetSupportedImageFormats(handles->context, CL_MEM_READ_WRITE,
                                                    CL_MEM_OBJECT_IMAGE2D, 512, list, &count);
    for (size_t i = 0; i < TEST_COUNT(formats); i++)
        for (cl_uint n = 0; n < count; n++)
            ((bool *)supported)[i] |= memcmp(&list[n], &formats[i].cl, sizeof *list) == 0;
    return error;
}

/* The image holds `first`. Then GL and Knead each write it, and the other reads it. */
static void check_round_trip(kn_image image, kn_format index)
{
    const format *f = &formats[index];
    const size_t size = f->size * WIDTH * HEIGHT;
    const kn_image_info info = image_info(image);
    pixels seen = {{0}};
    assert_int_equal(info.format, index);
    assert_int_equal(info.size, size);
    glBindTexture(GL_TEXTURE_2D, info.gl_name);
    glGetTexImage(GL_TEXTURE_2D, 0, f->format, f->type, &seen);
    assert_pixels(seen, first, size);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, WIDTH, HEIGHT, f->format, f->type, &second);
    assert_ok(kn_begin(kn));
    assert_ok(kn_read_image(kn, image, NULL, size, &seen));
    assert_ok(kn_write_image(kn, image, NULL, size, &first));
    assert_ok(kn_end(kn));
    assert_pixels(seen, second, size);
    glGetTexImage(GL_TEXTURE_2D, 0, f->format, f->type, &seen);
    assert_pixels(seen, first, size);
    assert_ok(kn_destroy_image(kn, image));
}

TEST(every_format_that_the_device_has_goes_both_ways)
{
    bool supported[TEST_COUNT(formats)] = {false};
    assert_ok(kn_native(kn, &(kn_native_desc){.run = find_supported, .user = supported}));
    assert_true(supported[KN_RGBA8]);
    assert_null(kn_format_name((kn_format)TEST_COUNT(formats)));
    for (kn_format i = 0; i < TEST_COUNT(formats); i++) {
        const format *f = &formats[i];
        const kn_image_desc own = {
            .width = WIDTH, .height = HEIGHT, .format = i, .data = &first, .shared = true};
        const kn_texture_desc games = {
            .gl_name = gl_texture(f->internal_format, f->format, f->type, &first)};
        assert_string_equal(kn_format_name(i), f->name);
        if (supported[i]) {
            check_round_trip(make_image(own), i);
            check_round_trip(wrap(0, games.gl_name, 0), i);
        } else {
            assert_refused(kn_create_image(kn, &own), KN_ERROR_UNSUPPORTED);
            assert_error_has(f->name);
            assert_refused(kn_wrap_texture(kn, &games), KN_ERROR_UNSUPPORTED);
        }
    }
}

static void check_2d(GLenum target, GLuint name, uint32_t level)
{
    const kn_image image = wrap(target, name, level);
    const kn_image_info info = image_info(image);
    assert_true(info.width == WIDTH && info.height == HEIGHT && info.depth == 1);
    assert_int_equal(info.shape, KN_IMAGE_2D);
    assert_int_equal(info.format, KN_RGBA8);
    assert_int_equal(kn_gl_texture(kn, image), name);
    assert_pixels(kernel_sees(image), first, RGBA_SIZE);
    kernel_paints(image, &second);
    assert_pixels(target == GL_RENDERBUFFER ? gl_renderbuffer_pixels(name)
                                            : gl_texture_pixels(target, name, (GLint)level),
                  second, RGBA_SIZE);
    assert_ok(kn_destroy_image(kn, image));
}

TEST(a_kernel_reads_and_paints_a_texture)
{
    const GLuint name = gl_rgba_texture(&first);
    check_2d(GL_TEXTURE_2D, name, 0);
    assert_true(glIsTexture(name));
}

TEST(a_texture_is_not_copied_where_gl_shares_it)
{
    if (!GLAD_GL_VERSION_4_2) skip_because("immutable textures need GL 4.2");
    const bool shares = context_info().share == KN_SHARE_GL;
    GLuint name = 0;
    glGenTextures(1, &name);
    glBindTexture(GL_TEXTURE_2D, name);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, WIDTH, HEIGHT);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, &first);
    const kn_image immutable = wrap(0, name, 0);
    assert_int_equal(image_info(immutable).zero_copy, shares);
    assert_pixels(kernel_sees(immutable), first, RGBA_SIZE);
    kernel_paints(immutable, &second);
    assert_pixels(gl_texture_pixels(GL_TEXTURE_2D, name, 0), second, RGBA_SIZE);

    const kn_image_info resizable = image_info(wrap(0, gl_rgba_texture(&first), 0));
    assert_int_equal(resizable.zero_copy, shares && !strstr(device_info().vendor, "NVIDIA"));
}

TEST(a_kernel_reads_and_paints_a_renderbuffer)
{
    check_2d(GL_RENDERBUFFER, gl_renderbuffer(&first), 0);
}

TEST(a_kernel_reads_and_paints_a_rectangle)
{
    GLuint name = 0;
    glGenTextures(1, &name);
    glBindTexture(GL_TEXTURE_RECTANGLE, name);
    glTexImage2D(GL_TEXTURE_RECTANGLE, 0, GL_RGBA8, WIDTH, HEIGHT, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 &first);
    check_2d(GL_TEXTURE_RECTANGLE, name, 0);
}

TEST(one_mip_level_is_wrapped_and_the_others_stay)
{
    const GLuint name = gl_mipmapped_texture(&first);
    const pixels base = gl_texture_pixels(GL_TEXTURE_2D, name, 0);
    const kn_image whole = wrap(GL_TEXTURE_2D, name, 0);
    check_2d(GL_TEXTURE_2D, name, 1);
    assert_pixels(gl_texture_pixels(GL_TEXTURE_2D, name, 0), base, 4 * RGBA_SIZE);
    assert_pixels(kernel_sees(whole), base, 4 * RGBA_SIZE);
}

TEST(an_incomplete_texture_works_and_keeps_its_filter)
{
    const GLuint name = gl_rgba_texture(&first);
    GLint filter = 0;
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_LINEAR);
    check_2d(GL_TEXTURE_2D, name, 0);
    glGetTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, &filter);
    assert_int_equal(filter, GL_NEAREST_MIPMAP_LINEAR);
}

TEST(srgb_and_unsized_rgba_appear_as_their_bytes)
{
    check_2d(GL_TEXTURE_2D, gl_texture(GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE, &first), 0);
    check_2d(GL_TEXTURE_2D, gl_texture(GL_RGBA, GL_RGBA, GL_UNSIGNED_BYTE, &first), 0);
}

TEST(rgb_appears_as_rgba)
{
    const GLuint name = gl_texture(GL_RGB8, GL_RGBA, GL_UNSIGNED_BYTE, &first);
    const kn_image image = wrap(0, name, 0);
    pixels opaque_first = first, opaque_second = second;
    for (size_t i = 3; i < RGBA_SIZE; i += 4) opaque_first.bytes[i] = opaque_second.bytes[i] = 255;
    assert_int_equal(image_info(image).format, KN_RGBA8);
    assert_pixels(kernel_sees(image), opaque_first, RGBA_SIZE);
    kernel_paints(image, &second);
    assert_pixels(gl_texture_pixels(GL_TEXTURE_2D, name, 0), opaque_second, RGBA_SIZE);
}

TEST(one_cube_face_is_wrapped_and_the_others_stay)
{
    const size_t size = (size_t)HEIGHT * HEIGHT * 4;
    GLuint name = 0;
    glGenTextures(1, &name);
    glBindTexture(GL_TEXTURE_CUBE_MAP, name);
    glTexParameteri(GL_TEXTURE_CUBE_MAP, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    for (GLenum face = 0; face < 6; face++)
        glTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, GL_RGBA8, HEIGHT, HEIGHT, 0, GL_RGBA,
                     GL_UNSIGNED_BYTE, pattern(10 + face).bytes);
    assert_pixels(kernel_sees(wrap(GL_TEXTURE_CUBE_MAP_NEGATIVE_X, name, 0)), pattern(11), size);
    kernel_paints(wrap(GL_TEXTURE_CUBE_MAP_NEGATIVE_Y, name, 0), &second);
    for (GLenum face = 0; face < 6; face++)
        assert_pixels(gl_texture_pixels(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, name, 0),
                      face == 3 ? second : pattern(10 + face), size);
}

static void check_layers(kn_image image, GLenum target, kn_shape shape)
{
    const kn_image_info info = image_info(image);
    pixels expected = first;
    assert_true(info.width == WIDTH && info.height == HEIGHT && info.depth == DEPTH);
    assert_int_equal(info.shape, shape);
    assert_pixels(kernel_sees(image), first, DEPTH * RGBA_SIZE);
    assert_ok(kn_begin(kn));
    assert_ok(kn_write_image(kn, image, &(kn_box){.z = 1, .depth = 1}, RGBA_SIZE, &second));
    assert_ok(kn_end(kn));
    memcpy(expected.bytes + RGBA_SIZE, &second, RGBA_SIZE);
    assert_pixels(gl_texture_pixels(target, info.gl_name, 0), expected, DEPTH * RGBA_SIZE);
}

TEST(volumes_and_arrays_keep_their_layers)
{
    for (kn_shape shape = KN_IMAGE_3D; shape <= KN_IMAGE_2D_ARRAY; shape++) {
        const GLenum target = shape == KN_IMAGE_3D ? GL_TEXTURE_3D : GL_TEXTURE_2D_ARRAY;
        GLuint name = 0;
        glGenTextures(1, &name);
        glBindTexture(target, name);
        glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        glTexImage3D(target, 0, GL_RGBA8, WIDTH, HEIGHT, DEPTH, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                     &first);
        check_layers(wrap(target, name, 0), target, shape);
        check_layers(make_image((kn_image_desc){.width = WIDTH,
                                                .height = HEIGHT,
                                                .depth = DEPTH,
                                                .shape = shape,
                                                .data = &first,
                                                .shared = true}),
                     target, shape);
    }
}

TEST(a_texture_that_knead_makes_is_zeroed_complete_and_its_to_delete)
{
    const kn_image image =
        make_image((kn_image_desc){.width = WIDTH, .height = HEIGHT, .shared = true});
    const GLuint name = kn_gl_texture(kn, image);
    GLint filter = 0, last_level = 0;
    assert_pixels(gl_texture_pixels(GL_TEXTURE_2D, name, 0), (pixels){{0}}, RGBA_SIZE);
    glGetTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, &filter);
    glGetTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, &last_level);
    assert_true(filter == GL_NEAREST || filter == GL_LINEAR || last_level == 0);
    assert_ok(kn_destroy_image(kn, image));
    assert_ok(kn_finish(kn));
    assert_false(glIsTexture(name));
}

TEST(an_image_is_copied_between_shared_and_unshared)
{
    const GLuint name = gl_rgba_texture(&second);
    const kn_image from = wrap(GL_RENDERBUFFER, gl_renderbuffer(&first), 0), to = wrap(0, name, 0);
    const kn_image between = make_image((kn_image_desc){.width = WIDTH, .height = HEIGHT});
    assert_ok(kn_begin(kn));
    assert_ok(kn_copy_image(kn, between, from));
    assert_ok(kn_copy_image(kn, to, between));
    assert_ok(kn_end(kn));
    assert_pixels(gl_texture_pixels(GL_TEXTURE_2D, name, 0), first, RGBA_SIZE);
}

TEST(rewrap_follows_a_new_size_and_keeps_bindings)
{
    const GLuint name = gl_rgba_texture(&first);
    const kn_image image = wrap(0, name, 0);
    const kn_kernel paint = kernel_from("pixels.cl", "paint");
    assert_ok(kn_set_image(kn, paint, "image", image));
    assert_ok(kn_set_buffer(kn, paint, "in",
                            make_buffer((kn_buffer_desc){.size = sizeof second, .data = &second})));
    assert_pixels(kernel_sees(image), first, RGBA_SIZE);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 2 * WIDTH, HEIGHT, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 &first);
    assert_ok(kn_rewrap_image(kn, image));
    assert_int_equal(image_info(image).width, 2 * WIDTH);
    assert_pixels(kernel_sees(image), first, 2 * RGBA_SIZE);
    assert_ok(kn_begin(kn));
    assert_ok(kn_dispatch(kn, paint, &(kn_launch){.size = {2 * WIDTH, HEIGHT}, .group = {1, 1}}));
    assert_status(kn_rewrap_image(kn, image), KN_ERROR_STATE);
    kn_end(kn);
    assert_pixels(gl_texture_pixels(GL_TEXTURE_2D, name, 0), second, 2 * RGBA_SIZE);
}

TEST(what_cannot_be_wrapped_is_refused)
{
    const GLuint name = gl_rgba_texture(&first), spare = gl_rgba_texture(&first),
                 multisampled = gl_renderbuffer(&first);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, 4, GL_RGBA8, WIDTH, HEIGHT);
    wrap(0, name, 0);
    const kn_texture_desc senseless[] = {
        {.gl_name = 0},
        {.gl_name = 987654},
        {.gl_name = 987654, .gl_target = GL_RENDERBUFFER},
        {.gl_name = name},
        {.gl_name = spare, .level = 1},
        {.gl_name = spare, .level = 99},
    };
    const kn_texture_desc unsupported[] = {
        {.gl_name = gl_texture(GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT, GL_FLOAT, NULL)},
        {.gl_name = gl_texture(GL_COMPRESSED_RED_RGTC1, GL_RED, GL_UNSIGNED_BYTE, NULL)},
        {.gl_name = gl_texture(GL_RGB10_A2, GL_RGBA, GL_UNSIGNED_BYTE, NULL)},
        {.gl_name = multisampled, .gl_target = GL_RENDERBUFFER},
    };
    for (size_t i = 0; i < TEST_COUNT(senseless); i++)
        assert_refused(kn_wrap_texture(kn, &senseless[i]), KN_ERROR_USAGE);
    for (size_t i = 0; i < TEST_COUNT(unsupported); i++)
        assert_refused(kn_wrap_texture(kn, &unsupported[i]), KN_ERROR_UNSUPPORTED);

    assert_int_equal(glGetError(), GL_NO_ERROR);
    assert_refused(
        kn_wrap_texture(kn, &(kn_texture_desc){.gl_name = spare, .gl_target = GL_TEXTURE_3D}),
        KN_ERROR_USAGE);
    GLint profile = 0;
    glGetIntegerv(GL_CONTEXT_PROFILE_MASK, &profile);
    /* Other contexts tell a target only by refusing another. */
    if (!GLAD_GL_VERSION_4_5 || !(profile & GL_CONTEXT_CORE_PROFILE_BIT)) glGetError();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(every_format_that_the_device_has_goes_both_ways),
        ENTRY(a_kernel_reads_and_paints_a_texture),
        ENTRY(a_texture_is_not_copied_where_gl_shares_it),
        ENTRY(a_kernel_reads_and_paints_a_renderbuffer),
        ENTRY(a_kernel_reads_and_paints_a_rectangle),
        ENTRY(one_mip_level_is_wrapped_and_the_others_stay),
        ENTRY(an_incomplete_texture_works_and_keeps_its_filter),
        ENTRY(srgb_and_unsized_rgba_appear_as_their_bytes),
        ENTRY(rgb_appears_as_rgba),
        ENTRY(one_cube_face_is_wrapped_and_the_others_stay),
        ENTRY(volumes_and_arrays_keep_their_layers),
        ENTRY(a_texture_that_knead_makes_is_zeroed_complete_and_its_to_delete),
        ENTRY(an_image_is_copied_between_shared_and_unshared),
        ENTRY(rewrap_follows_a_new_size_and_keeps_bindings),
        ENTRY(what_cannot_be_wrapped_is_refused),
    };
    first = pattern(1);
    second = pattern(2);
    return RUN_WITH_GL(tests);
}
