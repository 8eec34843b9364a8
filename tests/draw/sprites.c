/* Where sprites and ribbons land, and how they blend. */
#include "canvas.h"

#define SQUARE "'look': {'texture': 'white.png', 'facing': 'upright'"

TEST(a_plain_sprite_is_a_glow_as_wide_as_its_size)
{
    start("{'burst': 1, 'size': 2, 'color': [4, 2, 0, 0.5], 'position': [0.5, 0, 0]}");
    draw((kn_draw_desc){0});
    assert_close((double)count_drawn(), M_PI * UNIT * UNIT, 12);
    const double half_pixel = 0.5 / UNIT;
    const double glow = pow(1 - pow(0.5 + half_pixel, 2) - pow(half_pixel, 2), 3);
    assert_color(1, 0, 2 * glow, glow, 0, 0);
}

TEST(perspective_shrinks_it)
{
    supply_textures();
    start("{'burst': 1, 'size': 3, 'position': [0, 0, -2], " SQUARE "}}");
    draw((kn_draw_desc){0});
    assert_rectangle(-1.5, -1.5, 1.5, 1.5);
    draw((kn_draw_desc){.projection = deep_lens});
    assert_rectangle(-1, -1, 1, 1);
}

TEST(one_smaller_than_a_pixel_keeps_its_light_wherever_it_is)
{
    supply_textures();
    const kn_playing playing = start("{'burst': 1, 'size': 0.01, 'local': true, " SQUARE "}}");
    for (int i = 0; i < 4; i++) {
        assert_ok(kn_move_playing(kn, playing, (float[]){0.017f * (float)i, 0, 0}, NULL));
        step(1e-5);
        draw((kn_draw_desc){0});
        double light = 0;
        for (size_t y = 0; y < SIDE; y++)
            for (size_t x = 0; x < SIDE; x++) light += drawn.pixels[y][x][0];
        assert_close(light / pow(0.01 * UNIT, 2), 1, 0.45);
    }
}

TEST(facing_the_velocity_puts_its_top_ahead_and_its_trail_behind)
{
    supply_textures();
    start("{'burst': 1, 'shape': 'box', 'speed': 10, 'rotation': [0, 0, -1, 1],"
          " 'look': {'texture': 'quarters.png', 'facing': 'velocity', 'stretch': 0.1}}");
    draw((kn_draw_desc){0});
    assert_rectangle(-1.5, -0.5, 0.5, 0.5);
    assert_color(0.25, 0.25, 1, 0, 0, 0);
    assert_color(0.25, -0.25, 0, 1, 0, 0);
    assert_color(-1.25, 0.25, 0, 0, 1, 0);
}

TEST(facing_an_axis_lies_flat_across_it)
{
    supply_textures();
    start("{'burst': 1, 'size': 2, 'look': {'texture': 'white.png', 'facing': 'axis',"
          " 'axis': [0, 1.7320508, 1]}}");
    draw((kn_draw_desc){0});
    assert_close((double)count_drawn(), 4 * UNIT * UNIT * cos(M_PI / 3), 16);
}

TEST(the_particles_of_all_effects_and_emitters_blend_from_far_to_near)
{
    supply_textures();
    start(
        "{'burst': 1, 'position': [0, 0, 1], 'color': [1, 0, 0, 0.5], 'blended': true, " SQUARE
        "}}, {'burst': 1, 'position': [0, 0, -1], 'color': [0, 0, 1, 0.8], 'blended': true, " SQUARE
        "}}");
    play(effect_of("{'burst': 1, 'color': [0, 2, 0, 1], " SQUARE "}}"), (kn_play_desc){0});
    set_emitter(3,
                (kn_emitter_desc){.position = {0, 0, 0.5f}, .size = {40}, .color = {1, 0, 0, 1}});
    burst(3, 1);
    step(1e-5);
    draw((kn_draw_desc){0});
    assert_color(0, 0, 0.5 + 0.5, 2 * 0.5, 0.8 * 0.5, 1 - 0.5 * 0.2);
    draw((kn_draw_desc){.emitters = 1 << KN_MAX_EMITTERS});
    assert_color(0, 0, 0.5, 1, 0.4, 0.9);
    draw((kn_draw_desc){.emitters = 1 << 3});
    assert_color(0, 0, 1, 0, 0, 0);
}

TEST(a_target_that_is_not_linear_gets_srgb)
{
    supply_textures();
    start("{'burst': 1, 'color': [0.214, 1, 0, 0.5], 'blended': true, " SQUARE "}}");
    clear_canvas(1);
    draw_over((kn_draw_desc){0});
    assert_color(0, 0, 0.25, 0.5, 0, 0.5);
}

static double depth_of(const float lens[16], double z)
{
    const double ahead = z - 4;
    return 0.5 + 0.5 * (lens[10] * ahead + lens[14]) / (lens[11] * ahead + lens[15]);
}

TEST(it_fades_near_what_is_behind_it_and_hides_behind_what_is_in_front)
{
    static const float reversed[16] = {[0] = 2, [5] = 2, [10] = 1.25f, [11] = -1, [14] = 2.25f};
    static const float endless[16] = {[0] = 2, [5] = 2, [10] = -1, [11] = -1, [14] = -2};
    const float *const lenses[] = {flat_lens, deep_lens, reversed, endless};
    const double walls[][2] = {{0.1, 0}, {-0.5, 0.25}, {-1.5, 0.75}, {-3, 1}};
    supply_textures();
    start("{'burst': 1, " SQUARE ", 'softness': 2}}");
    for (size_t i = 0; i < TEST_COUNT(lenses); i++)
        for (size_t j = 0; j < TEST_COUNT(walls); j++) {
            kn_draw_desc desc = {.projection = lenses[i], .linear = true};
            const double depth = depth_of(lenses[i], walls[j][0]);
            clear_canvas(depth);
            draw_over(desc);
            assert_close(pixel_at(0, 0)[0], walls[j][0] < 0, 1e-3);
            desc.gl_depth_texture = canvas_depth;
            clear_canvas(depth);
            draw_over(desc);
            assert_close(pixel_at(0, 0)[0], walls[j][1], 1e-3);
            assert_close(drawn.depths[SIDE / 2][SIDE / 2], depth, 1e-6);
        }
    draw((kn_draw_desc){.projection = endless, .gl_depth_texture = canvas_depth});
    assert_color(0, 0, 1, 1, 1, 0);
}

/* From x = -1 to 1 in a tenth of a second, with a birth at each eighth of the way. */
static kn_playing sweep_ribbon(const char *look)
{
    char emitters[256];
    snprintf(emitters, sizeof emitters,
             "{'rate': 80, 'size': 0.5, 'color': [1, 1, 1, 0.5], 'blended': true,"
             " 'look': {'kind': 'ribbon', 'texture': 'white.png', %s}}",
             look);
    supply_textures();
    open_pool((kn_particles_desc){.capacity = 64});
    const kn_playing playing = play(effect_of(emitters), (kn_play_desc){.position = {-1}});
    step(0);
    for (int i = 1; i <= 4; i++) {
        assert_ok(kn_move_playing(kn, playing, (float[]){0.5f * (float)i - 1, 0, 0}, NULL));
        step(0.025);
    }
    return playing;
}

static void assert_even_band(double half_width)
{
    const sighting seen = look();
    float left = INFINITY, right = -INFINITY;
    FOR_EACH_PARTICLE(it, seen)
    {
        left = fminf(left, it->position[0]);
        right = fmaxf(right, it->position[0]);
    }
    assert_true(right - left > 1.4);
    draw((kn_draw_desc){0});
    assert_rectangle(left, -half_width, right, half_width);
    for (int x = -8; x < 8; x++) assert_color((double)x / UNIT, 0.1, 0.5, 0.5, 0.5, 0.5);
}

TEST(a_ribbon_joins_its_particles_with_no_gap_or_overlap)
{
    sweep_ribbon("'facing': 'camera'");
    assert_even_band(0.25);
    sweep_ribbon("'facing': 'axis', 'axis': [0, 0, 1]");
    assert_even_band(0.25);
    sweep_ribbon("'facing': 'upright', 'axis': [0, 1, 1.7320508]");
    assert_even_band(0.125);
}

TEST(the_dead_are_not_drawn)
{
    const kn_playing playing = sweep_ribbon("'facing': 'camera'");
    draw((kn_draw_desc){0});
    assert_true(count_drawn() > 0);
    assert_ok(kn_stop_now(kn, playing));
    for (int i = 0; i < 2; i++) {
        step(0.01);
        draw((kn_draw_desc){0});
        assert_int_equal(count_drawn(), 0);
    }
}

TEST(mistakes_are_refused)
{
    start("{'burst': 1}");
    kn_draw_desc desc = {.view = camera_view};
    assert_status(kn_draw_effects(kn, pool, NULL), KN_ERROR_USAGE);
    assert_status(kn_draw_effects(kn, pool, &desc), KN_ERROR_USAGE);
    assert_error_has("projection");
    desc.projection = flat_lens;
    assert_status(kn_draw_effects(kn, (kn_particles){0}, &desc), KN_ERROR_HANDLE);
    assert_int_not_equal(kn_draw_effects(NULL, pool, &desc), KN_OK);
    desc.part = (kn_draw_part)3;
    assert_status(kn_draw_effects(kn, pool, &desc), KN_ERROR_USAGE);

    unsetenv("KNEAD_SHARE");
    kn_context *without_gl = kn_create(&(kn_desc){.log = test_capture_log, .user = &hooks});
    assert_int_equal(kn_supply_texture(without_gl, "a", 1, 1, (const uint8_t[4]){0}),
                     KN_ERROR_UNSUPPORTED);
    kn_destroy(without_gl);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(a_plain_sprite_is_a_glow_as_wide_as_its_size),
        ENTRY(perspective_shrinks_it),
        ENTRY(one_smaller_than_a_pixel_keeps_its_light_wherever_it_is),
        ENTRY(facing_the_velocity_puts_its_top_ahead_and_its_trail_behind),
        ENTRY(facing_an_axis_lies_flat_across_it),
        ENTRY(the_particles_of_all_effects_and_emitters_blend_from_far_to_near),
        ENTRY(a_target_that_is_not_linear_gets_srgb),
        ENTRY(it_fades_near_what_is_behind_it_and_hides_behind_what_is_in_front),
        ENTRY(a_ribbon_joins_its_particles_with_no_gap_or_overlap),
        ENTRY(the_dead_are_not_drawn),
        ENTRY(mistakes_are_refused),
    };
    return RUN_WITH_GL(tests);
}
