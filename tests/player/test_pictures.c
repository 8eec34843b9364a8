/* Pictures that a scene reads and writes, and how its objects look. */
#include "player.h"

#include <signal.h>
#include <stb_image.h>
#include <stb_image_write.h>

/* Two by two, from the top left. */
static const uint8_t colors[] = {255, 0, 0, 0, 255, 0, 0, 0, 255, 51, 102, 153};

static const char *write_png(const char *path, const uint8_t pixels[12])
{
    assert_true(stbi_write_png(test_path("saving.png"), 2, 2, 3, pixels, 0));
    assert_int_equal(rename(test_path("saving.png"), path), 0);
    return path;
}

static const vertex *pixels_of(const char *path, const char *define)
{
    return export_scene(SCENE("pixels"), "--frames", "1", "--set", setting("picture", path), "-D",
                        define)
        .vertices;
}

static void an_input_has_the_files_values_from_the_bottom_left(void **state)
{
    (void)state;
    const char *png = write_png(test_path("two words é.PNG"), colors);
    const vertex *plain = pixels_of(png, "PLAIN");
    for (size_t i = 0; i < 12; i++)
        assert_near(plain[i / 3].position[i % 3], colors[(i + 6) % 12] / 255.0, 1e-6);
    assert_near(pixels_of(png, "LINEAR")[1].position[1], pow((0.4 + 0.055) / 1.055, 2.4), 1e-6);

    const float bright[12] = {[6] = 40, [7] = 0.5f};
    assert_true(stbi_write_hdr(test_path("a.hdr"), 2, 2, 3, bright));
    assert_near(pixels_of(test_path("a.hdr"), "PLAIN")[0].position[0], 40, 0.2);
    assert_true(stbi_write_jpg(test_path("a.jpg"), 2, 2, 1, (const uint8_t[]){90, 90, 90, 90}, 95));
    assert_near(pixels_of(test_path("a.jpg"), "PLAIN")[3].position[2], 90 / 255.0, 0.01);
}

static void images_are_exported_whole_and_read_again_with_16_bits(void **state)
{
    (void)state;
    const char *levels = test_path("out.png");
    int width = 0, height = 0;
    assert_quiet_success(run_scene(SCENE("images"), "--frames", "1", "--export", levels));
    const uint16_t *read = keep(stbi_load_16(levels, &width, &height, NULL, 1));
    assert_true(read && width == 3 && height == 2);
    assert_memory_equal(read, ((const uint16_t[]){1000, 1001, 1002, 0, 1, 2}), 12);
    assert_near(pixel_at(read_png(test_path("out-light.png")), 2, 0)[0], 128, 1);
    assert_near(pixels_of(levels, "PLAIN")[3].position[0] * 65535.0, 1001, 0.01);

    assert_one_line(
        run_scene(SCENE("images"), "--frames", "1", "--export", levels, "--set", "power=8"), 0,
        "out-light.png", "clipped");
    assert_quiet_success(run_scene(SCENE("images"), "--frames", "1", "--export",
                                   test_path("out.hdr"), "--set", "power=8"));
    const float *light = keep(stbi_loadf(test_path("out-light.hdr"), &width, &height, NULL, 3));
    assert_near(light[6], 16, 0.1);
}

static void a_bad_picture_is_named_and_never_written_over(void **state)
{
    (void)state;
    const char *png = write_png(test_path("input.png"), colors);
    assert_one_line(run_scene(SCENE("pixels"), "--frames", "1", "--set", setting("picture", png),
                              "--screenshot", png),
                    1, "input.png");
    assert_memory_equal(read_png(png).pixels, colors, sizeof colors);
    test_write_bytes(png, keep(test_read(png, NULL)), 45);
    assert_one_line(run_scene(SCENE("pixels"), "--frames", "1", "--set", setting("picture", png)),
                    1, "input.png", "cut short");
}

static void a_height_map_lifts_the_ground_while_rain_falls(void **state)
{
    (void)state;
    const char *folder = test_folder();
    const char *scene =
        test_write(test_join(folder, "rain.cl"), keep(test_read(SCENE("rain"), NULL)));
    write_png(test_join(folder, "heights.png"), colors);
    const mesh first = export_scene(scene, "--frames", "1");
    const mesh later = export_scene(scene, "--frames", "7");
    assert_int_equal(later.vertex_count, 64 * 64 + 1000);
    assert_near(later.vertices[63].position[1], 0.2, 1e-3);
    assert_near(later.vertices[64 * 64 - 64].position[1], 1, 1e-3);
    assert_near(later.vertices[5000].position[1], first.vertices[5000].position[1] - 0.1, 1e-5);
}

static void a_saved_picture_shows_and_a_broken_one_waits(void **state)
{
    (void)state;
    const char *png = test_path("live.png"), *trace = test_path("trace.json");
    const test_process player =
        start_scene(SCENE("pixels"),
                    WORDS("--set", setting("picture", write_png(png, colors)), "--trace", trace,
                          "--export", test_path("live.obj")),
                    NULL);
    await_frame(trace);
    save_file(png, "no picture");
    await_message(player, "live.png is not a PNG", 1);
    write_png(png, (const uint8_t[12]){[6] = 204});
    await_frame(trace);
    assert_int_equal(stop_player(player, SIGTERM).code, 0);
    assert_near(read_obj(test_path("live.obj")).vertices[0].position[0], 0.8, 1e-6);
}

static picture shoot(const char *scene, const char *flag, const char *value)
{
    assert_quiet_success(
        run_scene(scene, "--frames", "1", "--screenshot", test_path("shot.png"), flag, value));
    return read_png(test_path("shot.png"));
}

static picture shoot_wrapped(const char *comments, const char *scene)
{
    char text[2048];
    snprintf(text, sizeof text, "%s\n#include \"%s\"\n", comments, scene);
    return shoot(test_write(test_path("wrapper.cl"), text), NULL, NULL);
}

static bool is_mostly(const uint8_t *pixel, size_t channel)
{
    return pixel[channel] > 40 + pixel[(channel + 1) % 3] &&
           pixel[channel] > 40 + pixel[(channel + 2) % 3];
}

static double count_mostly(picture image, size_t channel)
{
    double count = 0;
    for (int i = 0; i < image.width * image.height; i++)
        count += is_mostly(pixel_at(image, i % image.width, i / image.width), channel);
    return count;
}

static void a_mesh_wears_a_computed_image_or_a_file(void **state)
{
    (void)state;
    const picture computed = shoot(SCENE("textured"), NULL, NULL);
    assert_true(is_mostly(pixel_at(computed, 21, 24), 0));
    assert_true(is_mostly(pixel_at(computed, 43, 24), 2));
    write_png(test_path("skin.png"), colors);
    /* A grid's v grows with z, which is down the screen. */
    const picture worn =
        shoot_wrapped("// @texture tile skin.png  @draw paint none", SCENE("textured"));
    assert_true(is_mostly(pixel_at(worn, 21, 35), 0));
    assert_true(is_mostly(pixel_at(worn, 43, 35), 1));
    assert_true(is_mostly(pixel_at(worn, 21, 13), 2));
}

static void copies_are_drawn_with_their_points_size_and_colour(void **state)
{
    (void)state;
    const picture tiles = shoot(SCENE("copies"), "--size", "256x192");
    assert_near(count_mostly(tiles, 0) / count_mostly(tiles, 1), 4, 0.5);
    const picture far = shoot_wrapped("// @camera 0, 89, 12", SCENE("copies"));
    assert_near(count_mostly(tiles, 0) / 16 / count_mostly(far, 0), 4, 2);
}

static double light_of(picture image)
{
    double sum = 0;
    for (int i = 0; i < image.width * image.height; i++) sum += image.pixels[3 * (size_t)i];
    return sum;
}

static void a_point_has_its_own_size_and_opacity(void **state)
{
    (void)state;
    const double dark = light_of(shoot(SCENE("discs"), "--set", "opacity=0"));
    const double whole = light_of(shoot(SCENE("discs"), "--set", "size=1")) - dark;
    assert_near(light_of(shoot(SCENE("discs"), "--set", "size=0")), dark, 0);
    assert_near((light_of(shoot(SCENE("discs"), "--set", "size=0.5")) - dark) / whole, 0.25, 0.05);
    const double faint = light_of(shoot(SCENE("discs"), "--set", "opacity=0.1")) - dark;
    assert_true(faint > 0.1 * whole && faint < 0.6 * whole);
}

static void an_image_keeps_its_shape_and_can_show_its_pixels(void **state)
{
    (void)state;
    const char *scene = test_write(
        test_path("square.cl"),
        "// @image 2x2\n// @draw pixels\nkernel void k(global float4 *image)\n"
        "{ image[get_global_id(1) * 2 + get_global_id(0)].x = 1 - get_global_id(0); }\n");
    const picture shown = shoot(scene, NULL, NULL);
    assert_int_equal(count_mostly(shown, 0), 24 * 48);
    assert_int_equal(pixel_at(shown, 8, 0)[0], 255);
    assert_int_equal(pixel_at(shown, 31, 47)[0], 255);
}

static void a_flag_outranks_the_scenes_camera(void **state)
{
    (void)state;
    const picture behind = shoot(SCENE("textured"), "--camera", "180,89");
    assert_true(is_mostly(pixel_at(behind, 21, 24), 2));
    assert_one_line(run_scene("scale", "--camera", "1,2,3,4"), 2, "YAW,PITCH");
}

static void a_stage_has_a_ground_that_takes_shadows(void **state)
{
    (void)state;
#define VIEW "// @bounds -1, -0.7, -1, 1, 1, 1  @camera 0, 50, 5"
    const picture bare = shoot_wrapped(VIEW "  @draw blob none", SCENE("ball"));
    const picture empty = shoot_wrapped(VIEW "  @draw blob none  @stage", SCENE("ball"));
    const picture staged = shoot_wrapped(VIEW "  @stage", SCENE("ball"));
    const picture alone = shoot_wrapped(VIEW, SCENE("ball"));
    assert_memory_not_equal(pixel_at(bare, 32, 40), pixel_at(empty, 32, 40), 3);
    size_t shaded = 0;
    for (size_t i = 0; i < (size_t)3 * 64 * 48; i += 3)
        shaded += alone.pixels[i] == bare.pixels[i] && staged.pixels[i] + 10 < empty.pixels[i];
    assert_true(shaded > 20);
}

int main(void)
{
    require_share();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_input_has_the_files_values_from_the_bottom_left),
        cmocka_unit_test(images_are_exported_whole_and_read_again_with_16_bits),
        cmocka_unit_test(a_bad_picture_is_named_and_never_written_over),
        cmocka_unit_test(a_height_map_lifts_the_ground_while_rain_falls),
        cmocka_unit_test(a_saved_picture_shows_and_a_broken_one_waits),
        cmocka_unit_test(a_mesh_wears_a_computed_image_or_a_file),
        cmocka_unit_test(copies_are_drawn_with_their_points_size_and_colour),
        cmocka_unit_test(a_point_has_its_own_size_and_opacity),
        cmocka_unit_test(an_image_keeps_its_shape_and_can_show_its_pixels),
        cmocka_unit_test(a_flag_outranks_the_scenes_camera),
        cmocka_unit_test(a_stage_has_a_ground_that_takes_shadows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
