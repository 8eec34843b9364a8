/* Splats, sprites, mesh particles and bloom, in the pixels. */
#include "fixture.h"

#include <knead/effects.h>

#include <math.h>

enum { RED, GREEN, BLUE, MIDDLE_X = FRAME_WIDTH / 2, MIDDLE_Y = FRAME_HEIGHT / 2 };

/* In the plane z = 0, one unit is 30 pixels. */
static const kn_camera front = {.distance = 4, .fov = 0.92729522f, .radius = 1};

static kn_engine *engine;
static kn_context *kn;

#define assert_ok(call) assert_string_equal((call) == KN_OK ? "" : kn_last_error(kn), "")

static void begin_night(float bloom)
{
    kn_begin_drawing(engine, &front);
    kn_set_look(engine, &(kn_look){.bloom = bloom, .night = true});
}

static int count_lit(const frame *drawn)
{
    int count = 0;
    for (int y = 0; y < FRAME_HEIGHT; y++)
        for (int x = 0; x < FRAME_WIDTH; x++) count += drawn->pixels[y][x][RED] > 0;
    return count;
}

/* From x = -1 to 1, and as high. */
static kn_geometry square(void)
{
    static const float corners[12] = {-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0};
    static const uint32_t indices[6] = {0, 1, 2, 0, 2, 3};
    return (kn_geometry){4, upload_floats(corners, 4, 3),
                         .gl_indices = upload(indices, sizeof indices), .index_count = 6};
}

/* Each work item adds a little light at one point. */
static kn_splats faint_splats(const char *define, float x, float y, float z)
{
    const char *source = "#include <knead/splat.cl>\n"
                         "kernel void k(float3 at, KN_SPLAT_ARGUMENTS)\n"
                         "{ KN_SPLAT(at, (float3)(1e-4f, 0.05f, 2e-5f), get_global_id(0)); }";
    const kn_program_desc desc = {.source = source, .defines = (const char *[]){define, NULL}};
    const kn_kernel kernel = kn_create_kernel(kn, kn_load_program(kn, &desc), "k");
    assert_ok(kn_set_vector(kn, kernel, "at", KN_FLOAT, 3, (float[]){x, y, z}));
    return (kn_splats){.kernel = kernel, .count = 10000};
}

static void splats_add_up_in_their_pixel_with_either_kind_of_atomic(void **state)
{
    (void)state;
    for (int narrow = 0; narrow < 2; narrow++) {
        const kn_splats splats = faint_splats(narrow ? "KN_SPLAT_32_BIT" : NULL, 1.01f, 0.51f, 0);
        double light[3];
        begin_night(0);
        assert_ok(kn_draw_splats(engine, kn, &splats));
        const frame drawn = finish_frame(engine);
        assert_ok(kn_sum_splats(kn, light));
        assert_near(light[RED], 1, 0.01);
        assert_near(light[GREEN], 500, 0.05);
        assert_near(light[BLUE], 0.2, 0.01);
        assert_int_equal(count_lit(&drawn), 1);
        assert_true(drawn.pixels[MIDDLE_Y - 16][MIDDLE_X + 30][GREEN] > 250);
    }
}

/* Red passes the limit many times over, and each time carries into green. */
static void light_that_saturates_stops_at_2048_and_spares_the_other_channels(void **state)
{
    (void)state;
    const char *source = "#define KN_SPLAT_SATURATE\n#include <knead/splat.cl>\n"
                         "kernel void k(float3 light, KN_SPLAT_ARGUMENTS)\n"
                         "{ KN_SPLAT((float3)(0), light, get_global_id(0)); }";
    const float lights[][3] = {{900, 0.0625f, 0}, {0.125f, 3, 700}, {0.125f, 0, 0.0625f}};
    for (int narrow = 0; narrow < 2; narrow++) {
        const kn_program_desc desc = {
            .source = source, .defines = (const char *[]){narrow ? "KN_SPLAT_32_BIT" : NULL, NULL}};
        const kn_kernel kernel = kn_create_kernel(kn, kn_load_program(kn, &desc), "k");
        for (size_t i = 0; i < TEST_COUNT(lights); i++) {
            double light[3];
            assert_ok(kn_set_vector(kn, kernel, "light", KN_FLOAT, 3, lights[i]));
            begin_night(0);
            assert_ok(kn_draw_splats(engine, kn, &(kn_splats){.kernel = kernel, .count = 10000}));
            finish_frame(engine);
            assert_ok(kn_sum_splats(kn, light));
            for (size_t k = 0; k < 3; k++)
                assert_near(light[k], fmin(10000.0 * lights[i][k], 2048 - 1 / 1024.0), 0.002);
        }
    }
    static const float origins[3000][3];
    const kn_buffer points =
        kn_create_buffer(kn, &(kn_buffer_desc){sizeof origins, .data = origins});
    double light[3];
    begin_night(0);
    assert_ok(kn_draw_splats(engine, kn, &(kn_splats){{points, .count = 3000}, .brightness = 99}));
    finish_frame(engine);
    assert_ok(kn_sum_splats(kn, light));
    for (size_t k = 0; k < 3; k++) assert_near(light[k], 2048, 0.001);
}

/* A frame's only splats skip the target that all light shares. Splats that miss the frame undo
 * that. */
static void splats_look_the_same_alone_as_among_other_light(void **state)
{
    (void)state;
    const kn_splats seen = faint_splats(NULL, 1.01f, 0.51f, 0),
                    unseen = faint_splats(NULL, 9, 0, 0);
    for (int night = 0; night < 2; night++) {
        frame drawn[2];
        for (int alone = 0; alone < 2; alone++) {
            kn_begin_drawing(engine, &front);
            kn_set_look(engine, &(kn_look){0.01f, .night = night});
            assert_ok(kn_draw_splats(engine, kn, &seen));
            if (!alone) assert_ok(kn_draw_splats(engine, kn, &unseen));
            drawn[alone] = finish_frame(engine);
        }
        assert_true(drawn[0].pixels[MIDDLE_Y - 16][MIDDLE_X + 30][GREEN] > 200);
        assert_memory_equal(&drawn[0], &drawn[1], sizeof *drawn);
    }
}

static void a_mesh_hides_only_the_splats_behind_it(void **state)
{
    (void)state;
    const kn_geometry wall = square();
    const float cases[][3] = {{0, 0.01f, 500}, {0, -0.01f, 0}, {1.5f, -0.01f, 500},
                              {0, 5, 0},       {9, 0, 0},      {NAN, 0, 0}};
    for (size_t i = 0; i < TEST_COUNT(cases); i++) {
        const kn_splats splats = faint_splats(NULL, cases[i][0], 0.3f, cases[i][1]);
        double light[3];
        begin_night(0);
        kn_draw(engine, &wall);
        assert_ok(kn_draw_splats(engine, kn, &splats));
        finish_frame(engine);
        assert_ok(kn_sum_splats(kn, light));
        assert_near(light[GREEN], cases[i][2], 0.05);
    }
}

static void splats_add_to_the_light_drawn_before_them(void **state)
{
    (void)state;
    const kn_splats left = faint_splats(NULL, -1.01f, 0.51f, 0),
                    right = faint_splats(NULL, 1.01f, 0.51f, 0);
    begin_night(0);
    assert_ok(kn_draw_splats(engine, kn, &left));
    assert_ok(kn_draw_splats(engine, kn, &right));
    const frame drawn = finish_frame(engine);
    assert_int_equal(count_lit(&drawn), 2);
}

static void bloom_spreads_a_bright_point(void **state)
{
    (void)state;
    const kn_splats splats = faint_splats(NULL, 0, 0, 0);
    begin_night(0.5f);
    assert_ok(kn_draw_splats(engine, kn, &splats));
    const frame drawn = finish_frame(engine);
    const uint8_t(*row)[4] = &drawn.pixels[MIDDLE_Y][MIDDLE_X];
    assert_true(row[4][GREEN] > row[12][GREEN] && row[12][GREEN] > row[40][GREEN]);
    assert_true(row[-12][GREEN] > 10);
}

static void splatted_points_land_where_drawn_ones_do(void **state)
{
    (void)state;
    const float point[3] = {-0.51f, 0.21f, 0}, red[3] = {1, 0, 0};
    kn_splats splats = {
        {kn_create_buffer(kn, &(kn_buffer_desc){12, .data = point}), .count = 1},
        .colors = {kn_create_buffer(kn, &(kn_buffer_desc){12, .data = red}), .count = 1}};
    const kn_geometry points = {1, upload_floats(point, 1, 3), .color = upload_floats(red, 1, 3)};
    begin_night(0);
    kn_draw(engine, &points);
    const frame drawn = finish_frame(engine);
    begin_night(0);
    assert_ok(kn_draw_splats(engine, kn, &splats));
    const frame splatted = finish_frame(engine);
    assert_int_equal(count_lit(&drawn), 1);
    for (size_t i = 0; i < sizeof drawn; i++)
        assert_near(((const uint8_t *)&splatted)[i], ((const uint8_t *)&drawn)[i], 2);
    begin_night(0);
    kn_draw_sprites(engine, &points);
    const frame sprites = finish_frame(engine);
    assert_true(count_lit(&sprites) > 9);

    splats.positions.count = 2;
    assert_int_equal(kn_draw_splats(engine, kn, &splats), KN_ERROR_USAGE);
    assert_int_equal(kn_draw_splats(engine, kn, &(kn_splats){0}), KN_ERROR_USAGE);
}

/* One particle from each emitter. */
static frame draw_particles(const kn_emitter_desc *emitters, uint32_t count,
                            kn_particle_style style)
{
    const kn_particles particles =
        kn_create_particles(kn, &(kn_particles_desc){64, .vertex_count = 36});
    for (uint32_t i = 0; i < count; i++) {
        assert_ok(kn_set_emitter(kn, particles, i, &emitters[i]));
        assert_ok(kn_burst(kn, particles, i, 1));
    }
    kn_begin(kn);
    kn_update_particles(kn, particles, &(kn_particles_update){1e-5, true, {0, 0, 4}});
    assert_ok(kn_end(kn));
    begin_night(0);
    assert_ok(kn_draw_particles(engine, kn, particles, &style));
    const frame drawn = finish_frame(engine);
    assert_ok(kn_destroy_particles(kn, particles));
    return drawn;
}

static void a_sprite_is_as_wide_as_its_size_and_trails_behind_its_motion(void **state)
{
    (void)state;
    const kn_emitter_desc rising = {KN_EMIT_BOX, .speed = {10}, .color = {99, 0, 0, 1}};
    const frame round = draw_particles(&rising, 1, (kn_particle_style){0});
    assert_near(count_lit(&round), M_PI * 15 * 15, 25);
    const frame stretched = draw_particles(&rising, 1, (kn_particle_style){.stretch = 0.1f});
    assert_near(count_lit(&stretched), M_PI * 15 * 30, 50);
    assert_true(stretched.pixels[MIDDLE_Y + 35][MIDDLE_X][RED] > 100);
    assert_int_equal(stretched.pixels[MIDDLE_Y - 20][MIDDLE_X][RED], 0);
    const frame masked = draw_particles(&rising, 1, (kn_particle_style){.emitters = 1 << 1});
    assert_int_equal(count_lit(&masked), 0);
}

static void the_nearer_blended_sprite_covers_and_additive_ones_add(void **state)
{
    (void)state;
    kn_emitter_desc pair[] = {{.position = {0, 0, 1}, .color = {1, 0, 0, 1}, .blended = true},
                              {.position = {0, 0, -1}, .color = {0, 1, 0, 1}, .blended = true}};
    for (int blended = 0; blended < 2; blended++) {
        pair[0].blended = pair[1].blended = blended;
        const frame drawn = draw_particles(pair, 2, (kn_particle_style){0});
        assert_true(drawn.pixels[MIDDLE_Y][MIDDLE_X][RED] > 150);
        assert_int_equal(drawn.pixels[MIDDLE_Y][MIDDLE_X][GREEN] < 30, blended);
    }
}

static void a_mesh_is_drawn_at_each_particle(void **state)
{
    (void)state;
    kn_model *model = load_model("sphere");
    const kn_geometry ball = upload_model(engine, model);
    const kn_emitter_desc pair[] = {{.position = {-1}, .size = {0.3f}, .color = {1, 0, 0, 1}},
                                    {.position = {1}, .size = {0.3f}, .color = {0, 0, 1, 1}}};
    const frame drawn = draw_particles(pair, 2, (kn_particle_style){.mesh = &ball});
    assert_near(count_lit(&drawn), 2 * M_PI * 9.5 * 9.5, 60);
    assert_true(drawn.pixels[MIDDLE_Y][MIDDLE_X - 30][RED] >
                2 * drawn.pixels[MIDDLE_Y][MIDDLE_X - 30][BLUE]);
    assert_true(drawn.pixels[MIDDLE_Y][MIDDLE_X + 30][BLUE] >
                2 * drawn.pixels[MIDDLE_Y][MIDDLE_X + 30][RED]);
    kn_free_materials(engine, (kn_materials *)ball.materials);
    kn_free_model(model);
}

/* The shader is as a program that was written for release 0.1.0 would have it. */
static void a_replaced_sprite_shader_draws_the_numbered_emitters(void **state)
{
    (void)state;
    const char *path = test_write(test_path("shaders/sprite.frag"),
                                  "#version 330 core\nflat in vec4 tint;\nout vec4 pixel;\n"
                                  "void main() { pixel = tint.grba; }\n");
    kn_poll_input(engine);
    const frame drawn =
        draw_particles(&(kn_emitter_desc){.color = {9, 0, 0, 1}}, 1, (kn_particle_style){0});
    test_remove(path);
    assert_string_equal(kn_shader_error(engine), "");
    assert_true(drawn.pixels[MIDDLE_Y][MIDDLE_X][GREEN] > drawn.pixels[MIDDLE_Y][MIDDLE_X][RED]);
}

static int run_with_samples(uint32_t samples)
{
    engine = open_engine(test_path("shaders"), samples);
    kn = kn_create(&(kn_desc){.gl_loader = kn_engine_loader(engine)});
    if (!kn) test_die("no context");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(splats_add_up_in_their_pixel_with_either_kind_of_atomic),
        cmocka_unit_test(light_that_saturates_stops_at_2048_and_spares_the_other_channels),
        cmocka_unit_test(splats_look_the_same_alone_as_among_other_light),
        cmocka_unit_test(a_mesh_hides_only_the_splats_behind_it),
        cmocka_unit_test(splats_add_to_the_light_drawn_before_them),
        cmocka_unit_test(bloom_spreads_a_bright_point),
        cmocka_unit_test(splatted_points_land_where_drawn_ones_do),
        cmocka_unit_test(a_sprite_is_as_wide_as_its_size_and_trails_behind_its_motion),
        cmocka_unit_test(the_nearer_blended_sprite_covers_and_additive_ones_add),
        cmocka_unit_test(a_mesh_is_drawn_at_each_particle),
        cmocka_unit_test(a_replaced_sprite_shader_draws_the_numbered_emitters),
    };
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    kn_destroy(kn);
    kn_destroy_engine(engine);
    return failed;
}

int main(void)
{
    const int failed = run_with_samples(1);
    return failed + run_with_samples(4);
}
