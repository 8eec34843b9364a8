/* glTF materials as the engine draws them, on a square that faces the camera. */
#include <engine/fixture.h>

#include <stb_image_write.h>

static kn_engine *engine;

static int open_group(void **state)
{
    (void)state;
    engine = open_engine(NULL, 0);
    return 0;
}

static int close_group(void **state)
{
    (void)state;
    kn_destroy_engine(engine);
    return 0;
}

static frame draw_file(const char *path)
{
    kn_model *model = load_model(path);
    assert_string_equal(model->warning, "");
    const kn_geometry geometry = upload_model(engine, model);
    kn_camera camera = kn_frame_bounds(model->bounds_min, model->bounds_max);
    camera.yaw = camera.pitch = 0;
    kn_free_model(model);
    const frame drawn = render(engine, &camera, &geometry, 1);
    kn_free_materials(engine, (kn_materials *)geometry.materials);
    return drawn;
}

/* `members` are the material's, with ' for ". Its textures are 0, two texels with that sampler, and
 * 1, the first of them alone. The square's u runs to the right, and its second set is all 0.75. */
static frame draw_square(const char *members, const uint8_t texels[8], const char *sampler)
{
    static const float vertices[4][11] = {{-1, -1, 0, 0, 1, 0.75f, 0.75f, 1, 1, 1, 0},
                                          {1, -1, 0, 1, 1, 0.75f, 0.75f, 1, 1, 1, 1},
                                          {-1, 1, 0, 0, 0, 0.75f, 0.75f, 1, 1, 1, 0},
                                          {1, 1, 0, 1, 0, 0.75f, 0.75f, 1, 1, 1, 1}};
    test_write_bytes(test_path("square.bin"), vertices, sizeof vertices);
    stbi_write_png(test_path("two.png"), 2, 1, 4, texels, 0);
    stbi_write_png(test_path("one.png"), 1, 1, 4, texels, 0);
    char text[2048];
    snprintf(
        text, sizeof text,
        "{'asset': {'version': '2.0'}, 'buffers': [{'uri': 'square.bin', 'byteLength': 176}],"
        "'bufferViews': [{'buffer': 0, 'byteLength': 176, 'byteStride': 44}], 'accessors': ["
        "{'bufferView': 0, 'componentType': 5126, 'count': 4, 'type': 'VEC3'},"
        "{'bufferView': 0, 'byteOffset': 12, 'componentType': 5126, 'count': 4, 'type': 'VEC2'},"
        "{'bufferView': 0, 'byteOffset': 20, 'componentType': 5126, 'count': 4, 'type': 'VEC2'},"
        "{'bufferView': 0, 'byteOffset': 28, 'componentType': 5126, 'count': 4, 'type': 'VEC4'}],"
        "'meshes': [{'primitives': [{'mode': 5, 'material': 0, 'attributes':"
        "{'POSITION': 0, 'TEXCOORD_0': 1, 'TEXCOORD_1': 2%s}}]}],"
        "'images': [{'uri': 'two.png'}, {'uri': 'one.png'}], 'samplers': [{%s}],"
        "'textures': [{'source': 0, 'sampler': 0}, {'source': 1}], 'materials': [{%s}]}",
        strstr(members, "fading") ? ", 'COLOR_0': 3" : "", sampler, members);
    for (char *quote = text; (quote = strchr(quote, '\''));) *quote = '"';
    return draw_file(test_write(test_path("square.gltf"), text));
}

enum { MIDDLE = FRAME_HEIGHT / 2, LEFT = FRAME_WIDTH / 2 - 20, RIGHT = FRAME_WIDTH / 2 + 20 };

#define UNLIT "'extensions': {'KHR_materials_unlit': {}}, "
#define NEAREST "'magFilter': 9728"
static const uint8_t red_green[8] = {200, 0, 0, 255, 0, 200, 0, 255};

static void assert_pixel(const frame *drawn, size_t x, double red, double green, double blue)
{
    const double expected[4] = {red, green, blue, 255};
    for (size_t i = 0; i < 4; i++) assert_near(drawn->pixels[MIDDLE][x][i], expected[i], 3);
}

static void the_cases_are_green_in_the_middle(void **state)
{
    (void)state;
    static const char *const names[] = {"clamp", "second-uv-set", "emissive", "blend"};
    for (size_t i = 0; i < TEST_COUNT(names); i++) {
        char path[512];
        snprintf(path, sizeof path, KNEAD_SOURCE_DIR "/tests/models/cases/look-%s.gltf", names[i]);
        const frame drawn = draw_file(path);
        const uint8_t *centre = drawn.pixels[MIDDLE][FRAME_WIDTH / 2];
        assert_true(centre[1] > 1.5 * fmax(centre[0], centre[2]));
        assert_in_range(centre[1], i == 3 ? 60 : 120, i == 3 ? 180 : 255);
    }
}

static void a_texture_follows_its_sampler_and_its_transform(void **state)
{
    (void)state;
    static const char shifted[] =
        UNLIT "'pbrMetallicRoughness': {'baseColorTexture': {'index': 0, 'extensions':"
              "{'KHR_texture_transform': {'offset': [1, 0]}}}}";
    frame drawn = draw_square(shifted, red_green, NEAREST);
    assert_pixel(&drawn, LEFT, 200, 0, 0);
    assert_pixel(&drawn, RIGHT, 0, 200, 0);
    drawn = draw_square(shifted, red_green, NEAREST ", 'wrapS': 33648");
    assert_pixel(&drawn, LEFT, 0, 200, 0);
    assert_pixel(&drawn, RIGHT, 200, 0, 0);
    drawn = draw_square(shifted, red_green, NEAREST ", 'wrapS': 33071");
    assert_pixel(&drawn, LEFT, 0, 200, 0);
    assert_pixel(&drawn, RIGHT, 0, 200, 0);
}

static void a_glow_may_use_the_second_set_of_uvs(void **state)
{
    (void)state;
    const frame drawn =
        draw_square("'pbrMetallicRoughness': {'baseColorFactor': [0, 0, 0, 1], 'baseColorTexture': "
                    "{'index': 1}},"
                    "'emissiveFactor': [1, 1, 1], 'emissiveTexture': {'index': 0, 'texCoord': 1}",
                    red_green, NEAREST);
    assert_in_range(drawn.pixels[MIDDLE][LEFT][1], 197, 210);
    assert_true(drawn.pixels[MIDDLE][LEFT][0] < 60);
}

static void alpha_is_ignored_cut_or_blended_by_its_mode(void **state)
{
    (void)state;
#define THIN_RED UNLIT "'pbrMetallicRoughness': {'baseColorFactor': [0.5, 0, 0, 0.25]}"
    const frame behind = draw_square(THIN_RED ", 'alphaMode': 'MASK'", red_green, "");
    const uint8_t *back = behind.pixels[MIDDLE][LEFT];
    assert_true(back[0] < 80 && back[1] > 5);
    frame drawn = draw_square(THIN_RED, red_green, "");
    assert_pixel(&drawn, LEFT, 186, 0, 0);
    drawn = draw_square(THIN_RED ", 'alphaMode': 'MASK', 'alphaCutoff': 0.2", red_green, "");
    assert_pixel(&drawn, LEFT, 186, 0, 0);
    drawn = draw_square(THIN_RED ", 'alphaMode': 'BLEND'", red_green, "");
    assert_pixel(&drawn, LEFT, 0.25 * 186 + 0.75 * back[0], 0.75 * back[1], 0.75 * back[2]);

    drawn = draw_square(UNLIT "'name': 'fading', 'alphaMode': 'MASK'", red_green, "");
    assert_pixel(&drawn, LEFT, back[0], back[1], back[2]);
    assert_true(drawn.pixels[MIDDLE][RIGHT][0] > 200);
}

/* The key light is above and to the left. */
static void a_normal_map_tilts_the_surface_as_gltf_says(void **state)
{
    (void)state;
    static const uint8_t sideways[8] = {38, 128, 218, 255, 218, 128, 218, 255};
    static const uint8_t up_down[8] = {128, 218, 218, 255, 128, 38, 218, 255};
    const frame flat = draw_square("", sideways, "");
    for (size_t i = 0; i < 2; i++) {
        const frame drawn =
            draw_square("'normalTexture': {'index': 0}", i ? up_down : sideways, NEAREST);
        assert_true(drawn.pixels[MIDDLE][LEFT][0] > flat.pixels[MIDDLE][LEFT][0] + 10);
        assert_true(drawn.pixels[MIDDLE][RIGHT][0] < flat.pixels[MIDDLE][RIGHT][0] - 10);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_cases_are_green_in_the_middle),
        cmocka_unit_test(a_texture_follows_its_sampler_and_its_transform),
        cmocka_unit_test(a_glow_may_use_the_second_set_of_uvs),
        cmocka_unit_test(alpha_is_ignored_cut_or_blended_by_its_mode),
        cmocka_unit_test(a_normal_map_tilts_the_surface_as_gltf_says),
    };
    return cmocka_run_group_tests(tests, open_group, close_group);
}
