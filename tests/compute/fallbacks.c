/* Drivers that misbehave: the results stay right, and Knead says what it passed over. */
#include "fixture.h"

#define WORDS ((size_t)256)

static void misbehave(layer_faults faults, kn_share share)
{
    layer_faults *layers = test_require_faults();
    close_context();
    *layers = faults;
    try_reopen((kn_desc){.share = share});
}

static void check_buffers(void)
{
    const kn_buffer buffers[] = {kn_wrap_buffer(kn, gl_counting_buffer(WORDS, 0)),
                                 make_buffer((kn_buffer_desc){.size = WORDS * 4, .shared = true})};
    for (size_t i = 0; i < TEST_COUNT(buffers); i++) {
        const GLuint name = kn_gl_buffer(kn, buffers[i]);
        for (uint32_t round = 0; round < 2; round++) {
            gl_write_counting(name, 0, WORDS, 100 * round);
            frame(adder(buffers[i], 1), 1);
            assert_gl_counts(name, 0, 1, 100 * round + 1);
            assert_gl_counts(name, 1, WORDS - 1, 100 * round + 1);
        }
    }
}

static kn_image_info check_texture(bool mipmapped)
{
    const pixels first = pattern(1), second = pattern(2);
    const GLuint name = mipmapped ? gl_mipmapped_texture(&first) : gl_rgba_texture(&first);
    const kn_image image =
        kn_wrap_texture(kn, &(kn_texture_desc){.gl_name = name, .level = mipmapped});
    pixels seen;
    assert_pixels(kernel_sees(image), first, RGBA_SIZE);
    kernel_paints(image, &second);
    assert_pixels(gl_texture_pixels(GL_TEXTURE_2D, name, mipmapped), second, RGBA_SIZE);
    assert_ok(kn_begin(kn));
    assert_ok(kn_read_image(kn, image, NULL, RGBA_SIZE, &seen));
    assert_ok(kn_write_image(kn, image, NULL, RGBA_SIZE, &first));
    assert_ok(kn_end(kn));
    assert_pixels(seen, second, RGBA_SIZE);
    assert_pixels(gl_texture_pixels(GL_TEXTURE_2D, name, mipmapped), first, RGBA_SIZE);

    const kn_image own = make_image(
        (kn_image_desc){.width = WIDTH, .height = HEIGHT, .data = &first, .shared = true});
    assert_pixels(kernel_sees(own), first, RGBA_SIZE);
    return image_info(image);
}

static void check_passes_over_gl(layer_faults faults, const char *reason)
{
    misbehave(faults, KN_SHARE_GL);
    assert_null(kn);
    assert_int_equal(hooks.log.errors, 1);
    assert_contains(hooks.log.text, reason);

    misbehave(faults, KN_SHARE_AUTO);
    assert_int_equal(context_info().share, KN_SHARE_MAPPED);
    assert_int_equal(hooks.log.errors, 0);
    assert_string_equal(kn_last_error(kn), "");
    assert_contains(kn_share_reason(kn, KN_SHARE_GL), reason);
    assert_string_not_equal(kn_share_reason(kn, KN_SHARE_GL), "");
    assert_string_not_equal(kn_share_reason(kn, KN_SHARE_EXTERNAL), "");
    assert_string_equal(kn_share_reason(kn, KN_SHARE_MAPPED), "");
    assert_string_equal(kn_share_reason(kn, KN_SHARE_COPY), "");
    check_buffers();
}

static void check_texture_falls_back(bool mipmapped)
{
    assert_int_equal(context_info().share, KN_SHARE_GL);
    const kn_image_info info = check_texture(mipmapped);
    assert_int_equal(info.share, KN_SHARE_COPY);
    assert_false(info.zero_copy);
    assert_string_not_equal(info.reason, "");
    assert_true(buffer_info(kn_wrap_buffer(kn, gl_counting_buffer(WORDS, 0))).zero_copy);
}

TEST(a_driver_that_behaves_shares_by_gl)
{
    misbehave((layer_faults){0}, KN_SHARE_AUTO);
    assert_int_equal(context_info().share, KN_SHARE_GL);
    assert_true(device_info().lists_gl_sharing);
    check_buffers();
    assert_true(check_texture(false).zero_copy);
    assert_true(check_texture(true).zero_copy);
    assert_int_equal(context_info().bytes_fetched + context_info().bytes_returned, 0);
    assert_int_equal(hooks.log.errors + hooks.log.warnings, 0);
}

TEST(an_extension_that_is_not_listed_is_never_tried)
{
    check_passes_over_gl((layer_faults){.unlisted = true}, "cl_khr_gl_sharing");
    assert_false(device_info().lists_gl_sharing);
}

TEST(a_context_that_fails_is_passed_over)
{
    check_passes_over_gl((layer_faults){.context_fails = true}, "-9999");
}

TEST(no_device_behind_gl_is_passed_over)
{
    check_passes_over_gl((layer_faults){.no_gl_device = true}, "");
}

TEST(buffers_that_are_refused_fail_the_self_test)
{
    check_passes_over_gl((layer_faults){.refuses_buffers = true}, "");
}

TEST(buffers_that_are_scrambled_fail_the_self_test)
{
    check_passes_over_gl((layer_faults){.scrambles_buffers = true}, "");
}

TEST(a_discrete_device_without_sharing_copies)
{
    const layer_faults faults = {.unlisted = true, .discrete = true};
    misbehave(faults, KN_SHARE_MAPPED);
    assert_null(kn);
    misbehave(faults, KN_SHARE_AUTO);
    assert_int_equal(context_info().share, KN_SHARE_COPY);
    for (kn_share share = KN_SHARE_GL; share < KN_SHARE_COPY; share++)
        assert_string_not_equal(kn_share_reason(kn, share), "");
    check_buffers();
}

TEST(one_refused_buffer_falls_back_alone)
{
    misbehave((layer_faults){0}, KN_SHARE_GL);
    const GLuint names[] = {gl_counting_buffer(WORDS, 0), gl_counting_buffer(WORDS, 50)};
    const kn_buffer good = kn_wrap_buffer(kn, names[0]);
    test_layer()->faults.refuses_buffers = true;
    const kn_buffer refused = kn_wrap_buffer(kn, names[1]);
    assert_true(buffer_info(good).zero_copy);
    assert_int_equal(buffer_info(refused).share, KN_SHARE_COPY);
    assert_string_not_equal(buffer_info(refused).reason, "");
    assert_ok(kn_begin(kn));
    assert_ok(kn_copy(kn, good, 0, refused, 0, 64));
    assert_ok(kn_copy(kn, refused, 64, good, 64, 64));
    assert_ok(kn_end(kn));
    assert_gl_counts(names[0], 0, 16, 50);
    assert_gl_counts(names[1], 16, 16, 16);
    check_buffers();
}

TEST(refused_textures_fall_back_alone)
{
    misbehave((layer_faults){.refuses_textures = true}, KN_SHARE_AUTO);
    check_texture_falls_back(false);
}

TEST(scrambled_textures_fall_back_alone)
{
    misbehave((layer_faults){.scrambles_textures = true}, KN_SHARE_AUTO);
    check_texture_falls_back(false);
}

TEST(mipmapped_textures_that_read_as_zero_fall_back_alone)
{
    misbehave((layer_faults){.mipmapped_reads_zero = true}, KN_SHARE_AUTO);
    assert_true(check_texture(false).zero_copy);
    check_texture_falls_back(true);
}

TEST(rgba_that_appears_as_bgra_gives_the_same_bytes)
{
    misbehave((layer_faults){.bgra = true}, KN_SHARE_AUTO);
    assert_int_equal(check_texture(false).format, KN_RGBA8);
}

TEST(implicit_waits_are_not_trusted_just_for_being_listed)
{
    misbehave((layer_faults){.lists_gl_event = true}, KN_SHARE_GL);
    check_buffers();
    check_texture(false);
}

TEST(the_environment_gives_only_the_default_way)
{
    setenv("KNEAD_SHARE", "copy", 1);
    misbehave((layer_faults){0}, KN_SHARE_AUTO);
    assert_int_equal(context_info().share, KN_SHARE_COPY);
    assert_string_equal(kn_share_reason(kn, KN_SHARE_GL), "");
    misbehave((layer_faults){0}, KN_SHARE_MAPPED);
    assert_int_equal(context_info().share, KN_SHARE_MAPPED);

    setenv("KNEAD_SHARE", "osmosis", 1);
    misbehave((layer_faults){0}, KN_SHARE_AUTO);
    unsetenv("KNEAD_SHARE");
    assert_null(kn);
    assert_contains(hooks.log.text, "osmosis");
    assert_contains(hooks.log.text, "mapped");
}

TEST(a_loader_without_a_current_context_is_refused)
{
    close_context();
    test_gl_close();
    try_reopen((kn_desc){0});
    test_gl_open();
    assert_null(kn);
    assert_contains(hooks.log.text, "current");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(a_driver_that_behaves_shares_by_gl),
        ENTRY(an_extension_that_is_not_listed_is_never_tried),
        ENTRY(a_context_that_fails_is_passed_over),
        ENTRY(no_device_behind_gl_is_passed_over),
        ENTRY(buffers_that_are_refused_fail_the_self_test),
        ENTRY(buffers_that_are_scrambled_fail_the_self_test),
        ENTRY(a_discrete_device_without_sharing_copies),
        ENTRY(one_refused_buffer_falls_back_alone),
        ENTRY(refused_textures_fall_back_alone),
        ENTRY(scrambled_textures_fall_back_alone),
        ENTRY(mipmapped_textures_that_read_as_zero_fall_back_alone),
        ENTRY(rgba_that_appears_as_bgra_gives_the_same_bytes),
        ENTRY(implicit_waits_are_not_trusted_just_for_being_listed),
        ENTRY(the_environment_gives_only_the_default_way),
        ENTRY(a_loader_without_a_current_context_is_refused),
    };
    if (!test_sharing_layer()) {
        puts("Skipped: it needs the OpenCL test layer, through OPENCL_LAYERS");
        return TEST_SKIPPED;
    }
    unsetenv("KNEAD_SHARE");
    return RUN_WITH_GL(tests);
}
