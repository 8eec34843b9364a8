/* What the renderer puts in the pixels. */
#include "fixture.h"

#include <knead/effects.h>
#include <stb_image.h>

enum { RED, GREEN, BLUE, MIDDLE_X = FRAME_WIDTH / 2, MIDDLE_Y = FRAME_HEIGHT / 2 };

/* In the plane z = 0, one unit is 30 pixels. */
static const kn_camera front = {.distance = 4, .fov = 0.92729522f, .radius = 1};
static const float corners[12] = {-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0};
static const uint32_t square_indices[6] = {0, 1, 2, 0, 2, 3};

static uint32_t samples;

static kn_geometry square(void)
{
    return (kn_geometry){.vertex_count = 4,
                         .position = upload_floats(corners, 4, 3),
                         .gl_indices = upload(square_indices, sizeof square_indices),
                         .index_count = 6};
}

static bool is_mostly(const uint8_t pixel[4], int channel)
{
    return pixel[channel] > 120 && pixel[channel] > 2 * pixel[(channel + 1) % 3] &&
           pixel[channel] > 2 * pixel[(channel + 2) % 3];
}

static int count_changed(const frame *a, const frame *b)
{
    int count = 0;
    for (int y = 0; y < FRAME_HEIGHT; y++)
        for (int x = 0; x < FRAME_WIDTH; x++)
            count += memcmp(a->pixels[y][x], b->pixels[y][x], 4) != 0;
    return count;
}

static void a_square_covers_its_area_and_both_sides_are_lit(void **state)
{
    const kn_geometry mesh = square();
    const frame empty = render(*state, &front, NULL, 0), drawn = render(*state, &front, &mesh, 1);
    assert_int_equal(count_changed(&empty, &drawn), 60 * 60);

    kn_camera behind = front;
    behind.yaw = (float)M_PI;
    const frame back = render(*state, &behind, &mesh, 1);
    assert_true(drawn.pixels[MIDDLE_Y][MIDDLE_X][RED] > 120);
    assert_near(back.pixels[MIDDLE_Y][MIDDLE_X][RED], drawn.pixels[MIDDLE_Y][MIDDLE_X][RED], 1);
}

static void an_edge_pixel_shows_its_share_of_samples(void **state)
{
    /* The square covers the right 0.6 of the pixel: its centre, and two samples of four. */
    kn_camera shifted = front;
    shifted.target[0] = 0.6f / 30;
    const kn_geometry mesh = square();
    const frame drawn = render(*state, &shifted, &mesh, 1);
    const uint8_t(*edge)[4] = &drawn.pixels[MIDDLE_Y][MIDDLE_X - 31];
    const double share = samples == 1 ? 1 : 0.5;
    assert_near(edge[0][RED], edge[-1][RED] * (1 - share) + edge[1][RED] * share, 4);
    assert_true(edge[1][RED] > edge[-1][RED] + 80);
}

static void packed_padded_and_interleaved_positions_draw_alike(void **state)
{
    float padded[4][4], interleaved[4][7] = {{0}};
    for (size_t i = 0; i < 4; i++) {
        memcpy(padded[i], &corners[3 * i], 3 * sizeof(float));
        memcpy(&interleaved[i][2], &corners[3 * i], 3 * sizeof(float));
        padded[i][3] = 17;
    }
    kn_geometry mesh = square();
    const frame packed = render(*state, &front, &mesh, 1);
    const kn_attribute layouts[] = {upload_floats(*padded, 4, 4),
                                    {upload(interleaved, sizeof interleaved), 3, 8, 28}};
    for (size_t i = 0; i < TEST_COUNT(layouts); i++) {
        mesh.position = layouts[i];
        const frame other = render(*state, &front, &mesh, 1);
        assert_int_equal(count_changed(&packed, &other), 0);
    }
}

static void normals_turn_the_light(void **state)
{
    const float normals[12] = {0, -1, 0.5f, 0, -1, 0.5f, 0, 1, 0.5f, 0, 1, 0.5f};
    kn_geometry mesh = square();
    mesh.normal = upload_floats(normals, 4, 3);
    const frame drawn = render(*state, &front, &mesh, 1);
    assert_true(drawn.pixels[MIDDLE_Y - 25][MIDDLE_X][RED] >
                drawn.pixels[MIDDLE_Y + 25][MIDDLE_X][RED] + 60);
}

static void parts_show_their_colours_and_upright_textures(void **state)
{
    const uint8_t red_under_blue[] = {255, 0, 0, 255, 0, 0, 255, 255};
    const kn_material painted = {{1, 1, 1, 1}, red_under_blue, 1, 2, 0};
    const kn_material green = {.color = {0, 1, 0, 1}};
    const kn_part lower = {0, 3, &painted}, upper = {3, 3, &green};
    const kn_model model = {.part_count = 2, .parts = (const kn_part *[]){&lower, &upper}};
    kn_materials *materials = kn_upload_materials(*state, &model, NULL);
    kn_geometry mesh = square();
    mesh.uv = upload_floats((const float[]){0, 0, 1, 0, 1, 1, 0, 1}, 4, 2);
    mesh.materials = materials;

    const frame drawn = render(*state, &front, &mesh, 1);
    assert_true(is_mostly(drawn.pixels[MIDDLE_Y + 15][MIDDLE_X + 25], RED));
    assert_true(is_mostly(drawn.pixels[MIDDLE_Y - 15][MIDDLE_X + 25], BLUE));
    assert_true(is_mostly(drawn.pixels[MIDDLE_Y - 15][MIDDLE_X - 25], GREEN));
    kn_free_materials(*state, materials);
}

static void vertex_colours_and_the_wireframe_show(void **state)
{
    kn_geometry mesh = square();
    mesh.color = upload_floats((const float[]){0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0}, 4, 3);
    const frame solid = render(*state, &front, &mesh, 1);
    assert_true(is_mostly(solid.pixels[MIDDLE_Y + 15][MIDDLE_X + 20], GREEN));
    mesh.wireframe = true;
    const frame wire = render(*state, &front, &mesh, 1);
    const uint8_t face = wire.pixels[MIDDLE_Y + 15][MIDDLE_X + 20][GREEN];
    assert_true(face < solid.pixels[MIDDLE_Y + 15][MIDDLE_X + 20][GREEN] / 2);
    assert_true(wire.pixels[MIDDLE_Y - 1][MIDDLE_X][GREEN] > face + 60);
}

static void a_mesh_hides_only_the_points_behind_it(void **state)
{
    const float places[6] = {-0.3f, 0, 1, 0.5f, 0, -1};
    const kn_geometry both[2] = {
        square(), {.vertex_count = 2, .position = upload_floats(places, 2, 3), .point_size = 8}};
    const frame alone = render(*state, &front, both, 1), together = render(*state, &front, both, 2);
    const frame points = render(*state, &front, both + 1, 1);
    assert_true(points.pixels[MIDDLE_Y][MIDDLE_X + 12][RED] > 150);
    assert_memory_equal(together.pixels[MIDDLE_Y][MIDDLE_X + 12],
                        alone.pixels[MIDDLE_Y][MIDDLE_X + 12], 4);
    assert_true(together.pixels[MIDDLE_Y][MIDDLE_X - 12][BLUE] >
                alone.pixels[MIDDLE_Y][MIDDLE_X - 12][BLUE] + 40);
}

static int brightness_of_a_sheet_of_points(kn_engine *engine, size_t side)
{
    float *places = calloc(side * side, 2 * sizeof(float));
    for (size_t i = 0; i < side * side; i++) {
        const size_t row = i / side;
        places[2 * i] = 2 * ((float)(i % side) + 0.5f) / (float)side - 1;
        places[2 * i + 1] = 2 * ((float)row + 0.5f) / (float)side - 1;
    }
    const kn_geometry sheet = {.vertex_count = side * side,
                               .position = upload_floats(places, side * side, 2)};
    free(places);
    return render(engine, &front, &sheet, 1).pixels[MIDDLE_Y][MIDDLE_X][RED];
}

static void any_number_of_points_gives_the_same_light(void **state)
{
    const int few = brightness_of_a_sheet_of_points(*state, 120);
    assert_in_range(few, 100, 240);
    assert_near(brightness_of_a_sheet_of_points(*state, 960), few, 2);
}

static void night_is_opaque_black_with_or_without_a_mesh(void **state)
{
    const kn_geometry mesh = square();
    for (int meshes = 0; meshes < 2; meshes++) {
        render(*state, &front, &mesh, 1);
        kn_begin_drawing(*state, &front);
        kn_set_look(*state, &(kn_look){.night = true});
        if (meshes) kn_draw(*state, &mesh);
        const frame drawn = finish_frame(*state);
        assert_memory_equal(drawn.pixels[0][0], ((uint8_t[]){0, 0, 0, 255}), 4);
        assert_int_equal(drawn.pixels[MIDDLE_Y][MIDDLE_X][RED] > 0, meshes);
    }
}

static frame show_texture(kn_engine *engine, GLint format, const float *texels,
                          const kn_geometry *mesh)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, format, 1, 2, 0, GL_RGBA, GL_FLOAT, texels);
    kn_begin_drawing(engine, mesh ? &front : NULL);
    kn_draw_image(engine, texture);
    if (mesh) kn_draw(engine, mesh);
    return finish_frame(engine);
}

static void an_image_shows_around_a_mesh(void **state)
{
    const kn_geometry mesh = square();
    const frame plain = render(*state, &front, &mesh, 1);
    const frame drawn =
        show_texture(*state, GL_RGBA32F, (const float[]){0, 1, 0, 0, 0, 1, 0, 0}, &mesh);
    assert_memory_equal(drawn.pixels[0][0], ((uint8_t[]){0, 255, 0, 255}), 4);
    assert_memory_equal(drawn.pixels[MIDDLE_Y][MIDDLE_X], plain.pixels[MIDDLE_Y][MIDDLE_X], 4);
}

static void an_image_fills_the_frame_from_the_bottom_with_its_own_values(void **state)
{
    const float texels[8] = {1, 0.2f, 0, 0, 0.4f, 0, 7, 0};
    const frame color = show_texture(*state, GL_RGBA32F, texels, NULL);
    assert_memory_equal(color.pixels[FRAME_HEIGHT - 1][0], ((uint8_t[]){255, 51, 0, 255}), 4);
    assert_memory_equal(color.pixels[0][FRAME_WIDTH - 1], ((uint8_t[]){102, 0, 255, 255}), 4);
    const frame grey = show_texture(*state, GL_R32F, texels, NULL);
    assert_memory_equal(grey.pixels[0][0], ((uint8_t[]){102, 102, 102, 255}), 4);
}

static void a_screenshot_is_the_frame(void **state)
{
    kn_camera tilted = front;
    tilted.pitch = 1;
    const kn_geometry mesh = square();
    frame drawn = render(*state, &tilted, &mesh, 1);
    kn_error error;
    assert_true(kn_save_screenshot(*state, test_path("é shot.png"), &error));
    int width = 0, height = 0;
    uint8_t *saved = stbi_load(test_path("é shot.png"), &width, &height, NULL, 4);
    assert_true(width == FRAME_WIDTH && height == FRAME_HEIGHT);
    assert_memory_equal(saved, &drawn, sizeof drawn);
    stbi_image_free(saved);

    assert_false(kn_save_screenshot(*state, test_path("nowhere/shot.png"), &error));
    assert_contains(error.text, "nowhere/shot.png: No such file");
    assert_false(kn_read_frame(*state, 16, (uint8_t *)&drawn, &error));
    assert_contains(error.text, "160x120");
}

static void an_engine_that_cannot_start_says_why(void **state)
{
    (void)state;
    kn_error error;
    assert_null(kn_create_engine(&(kn_engine_desc){.headless = true, .width = 1000000}, &error));
    assert_contains(error.text, "too large");
    unsetenv("DISPLAY");
    unsetenv("WAYLAND_DISPLAY");
    assert_null(kn_create_engine(NULL, &error));
    assert_contains(error.text, "--headless");
}

static int start(void **state)
{
    *state = open_engine(NULL, samples);
    return 0;
}

static int stop(void **state)
{
    kn_destroy_engine(*state);
    return 0;
}

int main(void)
{
    const struct CMUnitTest drawing[] = {
        cmocka_unit_test(a_square_covers_its_area_and_both_sides_are_lit),
        cmocka_unit_test(an_edge_pixel_shows_its_share_of_samples),
        cmocka_unit_test(night_is_opaque_black_with_or_without_a_mesh),
        cmocka_unit_test(an_image_shows_around_a_mesh),
        cmocka_unit_test(packed_padded_and_interleaved_positions_draw_alike),
        cmocka_unit_test(normals_turn_the_light),
        cmocka_unit_test(parts_show_their_colours_and_upright_textures),
        cmocka_unit_test(vertex_colours_and_the_wireframe_show),
        cmocka_unit_test(a_mesh_hides_only_the_points_behind_it),
        cmocka_unit_test(any_number_of_points_gives_the_same_light),
        cmocka_unit_test(an_image_fills_the_frame_from_the_bottom_with_its_own_values),
        cmocka_unit_test(a_screenshot_is_the_frame),
    };
    const struct CMUnitTest starting[] = {cmocka_unit_test(an_engine_that_cannot_start_says_why)};
    int failed = 0;
    for (samples = 1; samples <= 4; samples *= 4)
        failed += cmocka_run_group_tests(drawing, start, stop);
    return failed + cmocka_run_group_tests(starting, NULL, NULL);
}
