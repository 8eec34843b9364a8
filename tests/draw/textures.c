/* Textures from files and from the game, and flipbooks. */
#include "canvas.h"

#include <stb_image_write.h>

#define UPRIGHT(texture) "'look': {'facing': 'upright', 'texture': '" texture "'"

static void write_png(const char *name, const uint8_t pixel[4])
{
    assert_true(stbi_write_png(test_path("%s", name), 1, 1, 4, pixel, 0));
}

TEST(a_texture_stands_upright_and_keeps_its_proportions)
{
    supply_textures();
    start("{'burst': 1, 'size': 2, " UPRIGHT("art/quarters.png") "}}");
    draw((kn_draw_desc){0});
    assert_color(-0.5, 0.5, 1, 0, 0, 0);
    assert_color(0.5, 0.5, 0, 1, 0, 0);
    assert_color(-0.5, -0.5, 0, 0, 1, 0);

    uint8_t wide[3][6][4];
    memset(wide, 255, sizeof wide);
    assert_ok(kn_supply_texture(kn, "quarters.png", 6, 3, wide[0][0]));
    draw((kn_draw_desc){0});
    assert_rectangle(-1, -0.5, 1, 0.5);
    assert_color(0.99, 0.49, 1, 1, 1, 0);
}

TEST(a_flipbook_blends_its_frames_in_order_and_holds_the_last)
{
    supply_textures();
    start("{'burst': 1, 'size': 2, 'lifetime': 0.4, " UPRIGHT(
        "quarters.png") ", 'columns': 2, 'rows': 2}}");
    draw((kn_draw_desc){0});
    assert_color(0.99, -0.99, 1, 0, 0, 0);
    const double later[][3] = {
        {0.25, 0.75, 0}, {0, 0.5, 0.5}, {0.25, 0.25, 1}, {1, 1, 1}, {1, 1, 1}};
    for (size_t i = 0; i < TEST_COUNT(later); i++) {
        step(0.075);
        draw((kn_draw_desc){0});
        assert_color(-0.99, 0.99, later[i][0], later[i][1], later[i][2], 0);
    }
}

TEST(random_frames_are_spread_over_the_flipbook)
{
    supply_textures();
    start("{'burst': 60, " UPRIGHT(
        "quarters.png") ", 'columns': 2, 'rows': 2, 'cycles': 0, 'random_frame': true}}");
    draw((kn_draw_desc){0});
    for (size_t i = 0; i < 3; i++) assert_close(pixel_at(0, 0)[i], 30, 10);
}

TEST(a_small_sprite_takes_nothing_from_its_neighbours_or_from_clear_pixels)
{
    static uint8_t checks[64][64][4];
    for (size_t y = 0; y < 64; y++)
        for (size_t x = 0; x < 64; x++)
            memcpy(checks[y][x], (x + y) % 2 ? "\377\0\0\377" : "\0\377\0\0", 4);
    supply_textures();
    assert_ok(kn_supply_texture(kn, "checks.png", 64, 64, checks[0][0]));
    start("{'burst': 1, 'size': 0.25, 'blended': true, " UPRIGHT("checks.png") "}}");
    draw((kn_draw_desc){0});
    for (int y = -2; y < 2; y++)
        for (int x = -2; x < 2; x++)
            assert_color((double)x / UNIT, (double)y / UNIT, 0.5, 0, 0, 0.5);
}

TEST(a_file_beside_the_effect_is_srgb_with_straight_alpha)
{
    write_png("grey.png", (const uint8_t[]){128, 255, 0, 102});
    start("{'burst': 1, 'blended': true, " UPRIGHT("grey.png") "}}");
    draw((kn_draw_desc){0});
    assert_color(0, 0, 0.216 * 0.4, 0.4, 0, 0.4);
    assert_int_equal(hooks.log.warnings, 0);
}

TEST(a_missing_or_damaged_file_gives_one_warning_and_a_glow)
{
    test_write(test_path("damaged.png"), "\211PNG\r\n\032\nand no more");
    start("{'burst': 1, " UPRIGHT("damaged.png") "}}, {'burst': 1, " UPRIGHT("missing.png") "}}");
    draw((kn_draw_desc){0});
    effect_of("{'burst': 1}");
    draw((kn_draw_desc){0});
    assert_close((double)count_drawn(), M_PI * UNIT * UNIT / 4, 10);
    assert_int_equal(hooks.log.warnings, 2);
    assert_contains(hooks.log.text, "damaged.png: it is not a whole PNG");
    assert_contains(hooks.log.text, "missing.png: No such file");
}

TEST(a_file_is_read_again_when_the_looks_change)
{
    write_png("edited.png", (const uint8_t[]){255, 0, 0, 255});
    start("{'burst': 1, " UPRIGHT("edited.png") "}}");
    draw((kn_draw_desc){0});
    write_png("edited.png", (const uint8_t[]){0, 255, 0, 255});
    effect_of("{'burst': 1}");
    draw((kn_draw_desc){0});
    assert_color(0, 0, 0, 1, 0, 0);

    test_write(test_path("edited.png"), "");
    effect_of("{'burst': 1}");
    draw((kn_draw_desc){0});
    assert_color(0.45, 0.45, 0, 1, 0, 0);
    assert_contains(hooks.log.text, "its last version");
}

TEST(bad_textures_are_refused)
{
    const uint8_t pixel[4] = {0};
    assert_status(kn_supply_texture(kn, "", 1, 1, pixel), KN_ERROR_USAGE);
    assert_status(kn_supply_texture(kn, "a", 1, 1, NULL), KN_ERROR_USAGE);
    assert_status(kn_supply_texture(kn, "a", 0, 1, pixel), KN_ERROR_RANGE);
    assert_status(kn_supply_texture(kn, "a", 1, 16385, pixel), KN_ERROR_RANGE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(a_texture_stands_upright_and_keeps_its_proportions),
        ENTRY(a_flipbook_blends_its_frames_in_order_and_holds_the_last),
        ENTRY(random_frames_are_spread_over_the_flipbook),
        ENTRY(a_small_sprite_takes_nothing_from_its_neighbours_or_from_clear_pixels),
        ENTRY(a_file_beside_the_effect_is_srgb_with_straight_alpha),
        ENTRY(a_missing_or_damaged_file_gives_one_warning_and_a_glow),
        ENTRY(a_file_is_read_again_when_the_looks_change),
        ENTRY(bad_textures_are_refused),
    };
    return RUN_WITH_GL(tests);
}
