/* Knead neither changes the game's GL state nor depends on it. */
#include "fixture.h"

#define WORDS ((size_t)256)

static const struct {
    GLenum name;
    GLint odd, usual;
} pixel_settings[] = {
    {GL_PACK_ALIGNMENT, 8, 1},       {GL_UNPACK_ALIGNMENT, 8, 1},  {GL_PACK_ROW_LENGTH, 40, 0},
    {GL_UNPACK_ROW_LENGTH, 41, 0},   {GL_PACK_SKIP_PIXELS, 2, 0},  {GL_UNPACK_SKIP_PIXELS, 3, 0},
    {GL_PACK_SKIP_ROWS, 1, 0},       {GL_UNPACK_SKIP_ROWS, 2, 0},  {GL_PACK_IMAGE_HEIGHT, 9, 0},
    {GL_UNPACK_IMAGE_HEIGHT, 10, 0}, {GL_PACK_SKIP_IMAGES, 1, 0},  {GL_UNPACK_SKIP_IMAGES, 2, 0},
    {GL_PACK_SWAP_BYTES, 1, 0},      {GL_UNPACK_SWAP_BYTES, 1, 0},
};

static const GLenum switches[] = {GL_SCISSOR_TEST, GL_RASTERIZER_DISCARD, GL_FRAMEBUFFER_SRGB,
                                  GL_BLEND};

static const GLenum buffer_targets[] = {GL_ARRAY_BUFFER,      GL_ELEMENT_ARRAY_BUFFER,
                                        GL_COPY_READ_BUFFER,  GL_COPY_WRITE_BUFFER,
                                        GL_PIXEL_PACK_BUFFER, GL_PIXEL_UNPACK_BUFFER};

static const GLenum texture_targets[] = {GL_TEXTURE_2D, GL_TEXTURE_3D, GL_TEXTURE_2D_ARRAY,
                                         GL_TEXTURE_RECTANGLE, GL_TEXTURE_CUBE_MAP};

static const GLenum bindings[] = {GL_ARRAY_BUFFER_BINDING,
                                  GL_ELEMENT_ARRAY_BUFFER_BINDING,
                                  GL_COPY_READ_BUFFER_BINDING,
                                  GL_COPY_WRITE_BUFFER_BINDING,
                                  GL_PIXEL_PACK_BUFFER_BINDING,
                                  GL_PIXEL_UNPACK_BUFFER_BINDING,
                                  GL_TEXTURE_BINDING_2D,
                                  GL_TEXTURE_BINDING_3D,
                                  GL_TEXTURE_BINDING_2D_ARRAY,
                                  GL_TEXTURE_BINDING_RECTANGLE,
                                  GL_TEXTURE_BINDING_CUBE_MAP,
                                  GL_ACTIVE_TEXTURE,
                                  GL_READ_FRAMEBUFFER_BINDING,
                                  GL_DRAW_FRAMEBUFFER_BINDING,
                                  GL_RENDERBUFFER_BINDING,
                                  GL_VERTEX_ARRAY_BINDING,
                                  GL_CURRENT_PROGRAM,
                                  GL_READ_BUFFER,
                                  GL_VIEWPORT,
                                  GL_SCISSOR_BOX,
                                  GL_COLOR_WRITEMASK};

static GLint saved[TEST_COUNT(bindings)][4];

static void set_odd_state(void)
{
    GLuint names[2];
    glGenVertexArrays(1, names);
    glBindVertexArray(names[0]);
    glActiveTexture(GL_TEXTURE3);
    for (size_t i = 0; i < TEST_COUNT(buffer_targets); i++) {
        glGenBuffers(1, names);
        glBindBuffer(buffer_targets[i], names[0]);
    }
    for (size_t i = 0; i < TEST_COUNT(texture_targets); i++) {
        glGenTextures(1, names);
        glBindTexture(texture_targets[i], names[0]);
    }
    glGenRenderbuffers(1, names);
    glBindRenderbuffer(GL_RENDERBUFFER, names[0]);
    glGenFramebuffers(2, names);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, names[0]);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, names[1]);
    glScissor(1, 1, 2, 2);
    glColorMask(GL_FALSE, GL_TRUE, GL_FALSE, GL_TRUE);
    for (size_t i = 0; i < TEST_COUNT(switches); i++) glEnable(switches[i]);
    for (size_t i = 0; i < TEST_COUNT(pixel_settings); i++)
        glPixelStorei(pixel_settings[i].name, pixel_settings[i].odd);
    for (size_t i = 0; i < TEST_COUNT(bindings); i++) glGetIntegerv(bindings[i], saved[i]);
    assert_int_equal(glGetError(), GL_NO_ERROR);
}

static void set_usual_state(void)
{
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    for (size_t i = 0; i < TEST_COUNT(switches); i++) glDisable(switches[i]);
    for (size_t i = 0; i < TEST_COUNT(pixel_settings); i++)
        glPixelStorei(pixel_settings[i].name, pixel_settings[i].usual);
}

static void check_state(const char *after)
{
    const GLenum error = glGetError();
    if (error) fail_msg("GL error 0x%x after %s", error, after);
    for (size_t i = 0; i < TEST_COUNT(bindings); i++) {
        GLint now[4] = {0};
        glGetIntegerv(bindings[i], now);
        if (memcmp(now, saved[i], sizeof now) != 0)
            fail_msg("0x%x changed in %s", bindings[i], after);
    }
    for (size_t i = 0; i < TEST_COUNT(pixel_settings); i++) {
        GLint now = 0;
        glGetIntegerv(pixel_settings[i].name, &now);
        if (now != pixel_settings[i].odd)
            fail_msg("0x%x changed in %s", pixel_settings[i].name, after);
    }
    for (size_t i = 0; i < TEST_COUNT(switches); i++)
        if (!glIsEnabled(switches[i])) fail_msg("0x%x changed in %s", switches[i], after);
}

#define KEEPS_STATE(statement)                                                                     \
    do {                                                                                           \
        statement;                                                                                 \
        check_state(#statement);                                                                   \
    } while (0)

TEST(a_context_and_its_buffers_keep_it)
{
    const GLuint name = gl_counting_buffer(WORDS, 0);
    kn_buffer wrapped, own;
    set_odd_state();
    KEEPS_STATE(reopen((kn_desc){0}));
    KEEPS_STATE(wrapped = kn_wrap_range(kn, &(kn_range_desc){.gl_buffer = name, .offset = 4}));
    KEEPS_STATE(own = make_buffer((kn_buffer_desc){.size = 64, .shared = true}));
    KEEPS_STATE(frame(adder(wrapped, 1), WORDS - 1));
    KEEPS_STATE(frame(adder(own, 1), 16));
    KEEPS_STATE(assert_ok(kn_rewrap(kn, wrapped)));
    KEEPS_STATE(kn_wrap_buffer(kn, 987654));
    KEEPS_STATE(assert_ok(kn_destroy_buffer(kn, own)));
    KEEPS_STATE(close_context());
    set_usual_state();
    assert_gl_counts(name, 1, WORDS - 1, 2);
}

TEST(textures_and_renderbuffers_keep_it)
{
    const pixels first = pattern(1), second = pattern(2);
    const kn_texture_desc descs[] = {
        {.gl_name = gl_rgba_texture(&first)},
        {.gl_name = gl_texture(GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE, &first)},
        {.gl_name = gl_mipmapped_texture(&first), .level = 1},
        {.gl_name = gl_renderbuffer(&first), .gl_target = GL_RENDERBUFFER}};
    for (size_t i = 0; i < TEST_COUNT(descs); i++) {
        kn_image image;
        set_odd_state();
        KEEPS_STATE(image = kn_wrap_texture(kn, &descs[i]));
        KEEPS_STATE(assert_ok(kn_rewrap_image(kn, image)));
        KEEPS_STATE(assert_pixels(kernel_sees(image), first, RGBA_SIZE));
        KEEPS_STATE(kernel_paints(image, &second));
        KEEPS_STATE(assert_ok(kn_destroy_image(kn, image)));
        set_usual_state();
        assert_pixels(descs[i].gl_target ? gl_renderbuffer_pixels(descs[i].gl_name)
                                         : gl_texture_pixels(GL_TEXTURE_2D, descs[i].gl_name,
                                                             (GLint)descs[i].level),
                      second, RGBA_SIZE);
    }
}

TEST(a_new_volume_of_wide_channels_keeps_it)
{
    const pixels data = pattern(1);
    const kn_image_desc desc = {.width = WIDTH,
                                .height = HEIGHT,
                                .depth = DEPTH,
                                .shape = KN_IMAGE_3D,
                                .format = KN_RGBA32F,
                                .data = &data,
                                .shared = true};
    pixels seen = {{0}};
    kn_image image;
    set_odd_state();
    KEEPS_STATE(image = make_image(desc));
    assert_ok(kn_begin(kn));
    KEEPS_STATE(assert_ok(kn_read_image(kn, image, NULL, sizeof seen, &seen)));
    KEEPS_STATE(assert_ok(kn_end(kn)));
    set_usual_state();
    assert_pixels(seen, data, sizeof data);
    glBindTexture(GL_TEXTURE_3D, kn_gl_texture(kn, image));
    glGetTexImage(GL_TEXTURE_3D, 0, GL_RGBA, GL_FLOAT, &seen);
    assert_pixels(seen, data, sizeof data);
}

TEST(an_error_of_the_games_does_not_become_kneads)
{
    const pixels data = pattern(1);
    const GLuint name = gl_counting_buffer(WORDS, 0), texture = gl_rgba_texture(&data);
    glEnable(0);
    reopen((kn_desc){0});
    glEnable(0);
    const kn_kernel add = adder(kn_wrap_buffer(kn, name), 1);
    glEnable(0);
    make_buffer((kn_buffer_desc){.size = 4, .shared = true});
    glEnable(0);
    assert_pixels(kernel_sees(kn_wrap_texture(kn, &(kn_texture_desc){.gl_name = texture})), data,
                  RGBA_SIZE);
    frame(add, WORDS);

    glEnable(0);
    frame(add, WORDS);
    assert_int_equal(glGetError(), GL_INVALID_ENUM); /* a frame leaves it for the game to find */
    assert_gl_counts(name, 0, WORDS, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(a_context_and_its_buffers_keep_it),
        ENTRY(textures_and_renderbuffers_keep_it),
        ENTRY(a_new_volume_of_wide_channels_keeps_it),
        ENTRY(an_error_of_the_games_does_not_become_kneads),
    };
    return RUN_WITH_GL(tests);
}
