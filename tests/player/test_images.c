/* Scenes that work on an image, seen through screenshots. */
#include "player.h"

static const char source[] =
    "#define AT (int2)(get_global_id(0), get_global_id(1))\n"
    "#define I (AT.y * resolution.x + AT.x)\n"
    "#define RAMP (float4)(AT.x * 4, AT.y * 4, resolution.x, 255) / 255\n"
    "constant sampler_t exact = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | "
    "CLK_FILTER_NEAREST;\n"
    "kernel void texels(write_only image2d_t image, int2 resolution) { write_imagef(image, AT, "
    "RAMP); }\n"
    "kernel void floats(global float4 *image, int2 resolution) { image[I] = RAMP; }\n"
    "// @once\n"
    "kernel void first(write_only image2d_t image, int2 resolution) { write_imagef(image, AT, "
    "RAMP); }\n"
    "kernel void grow(write_only image2d_t heat, read_only image2d_t previous_heat)\n"
    "{ write_imagef(heat, AT, read_imagef(previous_heat, exact, AT) + 10); }\n"
    "kernel void slide(write_only image2d_t image, read_only image2d_t previous_image,\n"
    "                  read_only image2d_t rest_image, read_only image2d_t heat)\n"
    "{ write_imagef(image, AT, (float4)(read_imagef(previous_image, exact, AT + (int2)(1, 0)).x,\n"
    "    read_imagef(rest_image, exact, AT).x, read_imagef(heat, exact, AT).x / 255, 1)); }\n";

static const char *scene;

static picture shoot(const char *path, const char *const kernels[3])
{
    const char *shot = test_path("shot.PNG");
    assert_quiet_success(run_scene(path, "--frames", "3", "--screenshot", shot, "--kernel",
                                   kernels[0], "--kernel", kernels[1], "--kernel", kernels[2]));
    const picture image = read_png(shot);
    assert_int_equal(image.width, 64);
    assert_int_equal(image.height, 48);
    return image;
}

static picture shoot_one(const char *path, const char *kernel)
{
    return shoot(path, WORDS(kernel, kernel, kernel));
}

static void assert_color(const uint8_t *pixel, int red, int green, int blue)
{
    assert_near(pixel[0], red, 1);
    assert_near(pixel[1], green, 1);
    assert_near(pixel[2], blue, 1);
}

static void the_image_has_the_windows_size_and_starts_at_bottom_left(void **state)
{
    (void)state;
    for (const char *const *kernel = WORDS("texels", "floats"); *kernel; kernel++) {
        const picture image = shoot_one(scene, *kernel);
        for (int y = 0; y < 48; y++)
            for (int x = 0; x < 64; x++) assert_color(pixel_at(image, x, 47 - y), 4 * x, 4 * y, 64);
    }
}

static void images_have_rest_and_previous_forms_and_can_be_state(void **state)
{
    (void)state;
    const picture image = shoot(scene, WORDS("first", "grow", "slide"));
    for (int x = 0; x < 60; x++) assert_color(pixel_at(image, x, 20), 4 * (x + 3), 4 * x, 30);
}

static void the_comment_gives_the_size_and_format(void **state)
{
    (void)state;
    const char *wrapper =
        test_write(test_path("small.cl"), "// @image 32x8 r8\n#include \"images.cl\"\n");
    assert_color(pixel_at(shoot_one(wrapper, "texels"), 63, 24), 4 * 31, 4 * 31, 4 * 31);
}

int main(void)
{
    require_share();
    scene = test_write(test_path("images.cl"), source);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_image_has_the_windows_size_and_starts_at_bottom_left),
        cmocka_unit_test(images_have_rest_and_previous_forms_and_can_be_state),
        cmocka_unit_test(the_comment_gives_the_size_and_format),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
