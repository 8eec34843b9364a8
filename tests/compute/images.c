/* Unshared images, and boxes of pixels. */
#include "fixture.h"

static kn_image volume(kn_shape shape, const pixels *data)
{
    return make_image((kn_image_desc){.width = WIDTH,
                                      .height = HEIGHT,
                                      .depth = DEPTH,
                                      .shape = shape,
                                      .data = data,
                                      .label = "volume"});
}

TEST(a_new_image_is_zeroed_and_tells_its_facts)
{
    const kn_image image = make_image((kn_image_desc){.width = WIDTH,
                                                      .height = HEIGHT,
                                                      .format = KN_RGBA32F,
                                                      .access = KN_READ_ONLY,
                                                      .label = "heights"});
    const kn_image_info info = image_info(image);
    pixels seen = pattern(1);
    assert_string_equal(info.label, "heights");
    assert_true(info.width == WIDTH && info.height == HEIGHT && info.depth == 1);
    assert_true(info.format == KN_RGBA32F && info.shape == KN_IMAGE_2D &&
                info.access == KN_READ_ONLY);
    assert_int_equal(info.share, KN_SHARE_NONE);
    assert_int_equal(kn_gl_texture(kn, image), 0);
    assert_int_equal(info.size, 4 * RGBA_SIZE);
    assert_ok(kn_read_image(kn, image, NULL, info.size, &seen));
    assert_pixels(seen, (pixels){{0}}, info.size);
}

TEST(kernels_see_rows_from_y_zero)
{
    const pixels first = pattern(1), second = pattern(2);
    const kn_image image =
        make_image((kn_image_desc){.width = WIDTH, .height = HEIGHT, .data = &first});
    pixels seen;
    assert_pixels(kernel_sees(image), first, RGBA_SIZE);
    kernel_paints(image, &second);
    assert_ok(kn_read_image(kn, image, NULL, RGBA_SIZE, &seen));
    assert_pixels(seen, second, RGBA_SIZE);
}

static uint8_t *pixel(pixels *data, size_t x, size_t y, size_t z)
{
    return data->bytes + 4 * ((z * HEIGHT + y) * WIDTH + x);
}

TEST(a_box_is_read_and_written_tightly_packed)
{
    for (kn_shape shape = KN_IMAGE_3D; shape <= KN_IMAGE_2D_ARRAY; shape++) {
        pixels expected = pattern(1), patch = pattern(2), seen;
        const kn_image image = volume(shape, &expected);
        const kn_box box = {.x = 2, .y = 4, .z = 1, .width = 3}; /* 3 by 2 by 2 */
        for (size_t row = 0; row < 4; row++)
            memcpy(pixel(&expected, 2, 4 + row % 2, 1 + row / 2), patch.bytes + 12 * row, 12);
        assert_ok(kn_begin(kn));
        assert_ok(kn_write_image(kn, image, &box, 48, &patch));
        memset(&patch, 0, sizeof patch);
        assert_ok(kn_end(kn));
        assert_pixels(kernel_sees(image), expected, DEPTH * RGBA_SIZE);
        assert_ok(kn_read_image(kn, image, &box, 48, &seen));
        assert_pixels(seen, pattern(2), 48);
    }
}

TEST(a_box_outside_the_image_or_of_another_size_is_refused)
{
    const kn_image image = volume(KN_IMAGE_3D, NULL);
    const kn_box outside[] = {{WIDTH, 0, 0, 1, 1, 1},
                              {0, HEIGHT, 0, 1, 1, 1},
                              {0, 0, DEPTH, 1, 1, 1},
                              {UINT32_MAX, 0, 0, 1, 1, 1},
                              {WIDTH + 1, 0, 0, 0, 1, 1}};
    pixels data = {{0}};
    for (size_t i = 0; i < TEST_COUNT(outside); i++) {
        assert_status(kn_read_image(kn, image, &outside[i], 4, &data), KN_ERROR_RANGE);
        assert_status(kn_write_image(kn, image, &outside[i], 4, &data), KN_ERROR_RANGE);
    }
    assert_status(kn_read_image(kn, image, NULL, RGBA_SIZE, &data), KN_ERROR_RANGE);
    assert_status(kn_write_image(kn, image, NULL, sizeof data, &data), KN_ERROR_RANGE);
    assert_error_has("volume");
}

TEST(a_copy_needs_one_size_and_format)
{
    const pixels data = pattern(1);
    const kn_image from = volume(KN_IMAGE_3D, &data), to = volume(KN_IMAGE_3D, NULL);
    assert_ok(kn_copy_image(kn, to, from));
    assert_pixels(kernel_sees(to), data, DEPTH * RGBA_SIZE);
    const kn_image small = make_image((kn_image_desc){.width = 2, .height = 2});
    assert_status(kn_copy_image(kn, small, make_image((kn_image_desc){.width = 2, .height = 3})),
                  KN_ERROR_TYPE);
    assert_status(
        kn_copy_image(kn, small,
                      make_image((kn_image_desc){.width = 2, .height = 2, .format = KN_RGBA8UI})),
        KN_ERROR_TYPE);
}

TEST(an_image_must_fit_the_arguments_shape_and_access)
{
    const kn_kernel read = kernel_from("pixels.cl", "read_2d"),
                    paint = kernel_from("pixels.cl", "paint");
    assert_status(kn_set_image(kn, read, "image", volume(KN_IMAGE_3D, NULL)), KN_ERROR_TYPE);
    assert_error_has("image2d_t");
    assert_status(
        kn_set_image(kn, read, "image",
                     make_image((kn_image_desc){.width = 1, .height = 1, .access = KN_WRITE_ONLY})),
        KN_ERROR_TYPE);
    assert_status(
        kn_set_image(kn, paint, "image",
                     make_image((kn_image_desc){.width = 1, .height = 1, .access = KN_READ_ONLY})),
        KN_ERROR_TYPE);
    assert_status(kn_set_image(kn, read, "out", volume(KN_IMAGE_3D, NULL)), KN_ERROR_TYPE);
    assert_status(kn_set_buffer(kn, read, "image", counting_buffer(1, 0)), KN_ERROR_TYPE);
}

TEST(a_bad_descriptor_is_refused)
{
    const kn_image_desc senseless[] = {{.height = 1},
                                       {.width = 1, .height = 1, .format = (kn_format)99},
                                       {.width = 1, .height = 1, .shape = (kn_shape)9}};
    const kn_image_desc vast[] = {
        {.width = 1 << 24, .height = 1},
        {.width = UINT32_MAX, .height = UINT32_MAX, .depth = UINT32_MAX, .shape = KN_IMAGE_3D}};
    for (size_t i = 0; i < TEST_COUNT(senseless); i++)
        assert_refused(kn_create_image(kn, &senseless[i]), KN_ERROR_USAGE);
    for (size_t i = 0; i < TEST_COUNT(vast); i++)
        assert_refused(kn_create_image(kn, &vast[i]), KN_ERROR_RANGE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(a_new_image_is_zeroed_and_tells_its_facts),
        ENTRY(kernels_see_rows_from_y_zero),
        ENTRY(a_box_is_read_and_written_tightly_packed),
        ENTRY(a_box_outside_the_image_or_of_another_size_is_refused),
        ENTRY(a_copy_needs_one_size_and_format),
        ENTRY(an_image_must_fit_the_arguments_shape_and_access),
        ENTRY(a_bad_descriptor_is_refused),
    };
    return RUN_WITHOUT_GL(tests);
}
