/* Every struct of the engine's headers, as a program built against 0.1.0 passes it. */
#include <knead/effects.h>
#include <knead/scene.h>
#include <release/caller.h>

static const float least[3] = {-1, -1, -1}, most[3] = {1, 1, 1};

static kn_camera *facing_the_origin(void)
{
    return OLD(kn_camera, .distance = 4, .fov = 0.8f, .radius = 1);
}

static uint32_t upload(const void *bytes, size_t size)
{
    return kn_gl_buffer(
        kn, kn_create_buffer(kn, OLD(kn_buffer_desc, size, .data = bytes, .shared = true)));
}

/* It covers the middle of the frame. */
static kn_geometry *triangle(void)
{
    const float corners[] = {-1, -1, 0, 1, -1, 0, 0, 1, 0};
    const uint32_t indices[] = {0, 1, 2};
    const uint32_t positions = upload(corners, sizeof corners);
    return OLD(kn_geometry, 3, {positions, .lanes = 3},
               .gl_indices = upload(indices, sizeof indices), .index_count = 3);
}

static void begin_night(void)
{
    kn_begin_drawing(engine, facing_the_origin());
    kn_set_look(engine, OLD(kn_look, .night = true));
}

typedef struct pixel {
    uint8_t red, green, blue, alpha;
} pixel;

/* Ends the drawing, and gives the pixel in its middle. */
static pixel end_frame(void)
{
    pixel frame[HEIGHT][WIDTH];
    kn_end_drawing(engine);
    assert_true(kn_read_frame(engine, sizeof frame, &frame[0][0].red, NULL));
    return frame[HEIGHT / 2][WIDTH / 2];
}

static void assert_red(pixel seen)
{
    assert_true(seen.red > 60 && seen.red > 2 * seen.green && seen.red > 2 * seen.blue);
}

static void the_callers_own_input_moves_a_camera(void **state)
{
    (void)state;
    assert_int_equal(kn_poll_input(engine)->height, HEIGHT);
    const kn_input *input = OLD(kn_input, WIDTH, HEIGHT, .mouse = {0.5f, 0.5f}, .scroll = 1);
    kn_camera *camera = facing_the_origin();
    float origin[3], direction[3];
    kn_orbit(camera, input);
    kn_mouse_ray(camera, input, origin, direction);
    assert_true(camera->distance < 4);
    assert_near(origin[2], camera->distance, 1e-5);
    assert_near(direction[2], -1, 1e-5);
    assert_true(kn_frame_bounds(least, most).distance > 1);
}

static void the_callers_own_model_is_drawn_and_exported(void **state)
{
    (void)state;
    const kn_material *material = OLD(kn_material, .color = {1, 0, 0, 1});
    const kn_part *part = OLD(kn_part, 0, 3, material);
    kn_materials *materials =
        kn_upload_materials(engine, OLD(kn_model, .part_count = 1, .parts = &part), NULL);
    kn_geometry *mesh = triangle();
    mesh->materials = materials;
    kn_begin_drawing(engine, facing_the_origin());
    kn_draw_stage(engine, least, most, mesh, 1);
    kn_draw(engine, mesh);
    assert_red(end_frame());

    const char *path = test_path("triangle.obj");
    assert_true(kn_export(engine, mesh, path, NULL));
    kn_free_materials(engine, materials);
    kn_model *loaded = kn_load_model(path, NULL);
    assert_true(loaded && loaded->index_count == 3 && loaded->bounds_max[1] == 1);
    kn_free_model(loaded);
}

static void points_are_drawn_as_sprites_and_splats(void **state)
{
    (void)state;
    const float origin[3] = {0}, red[3] = {1, 0, 0};
    const uint32_t position = upload(origin, sizeof origin), color = upload(red, sizeof red);
    begin_night();
    assert_int_equal(end_frame().red, 0);
    begin_night();
    kn_draw_sprites(engine, OLD(kn_geometry, 1, {position, .lanes = 3},
                                .color = {color, .lanes = 3}, .point_size = 8));
    assert_red(end_frame());

    const kn_view positions = {make_buffer(origin, sizeof origin), .count = 1};
    const kn_view colors = {make_buffer(red, sizeof red), .count = 1};
    double light[3];
    begin_night();
    assert_ok(kn_draw_splats(engine, kn, OLD(kn_splats, positions, .colors = colors)));
    kn_end_drawing(engine);
    assert_ok(kn_sum_splats(kn, light));
    assert_true(light[0] > 0 && light[1] == 0);
}

static void particles_are_drawn_as_sprites_and_as_the_callers_mesh(void **state)
{
    (void)state;
    const kn_particles system = kn_create_particles(kn, OLD(kn_particles_desc, .capacity = 16));
    kn_set_emitter(kn, system, 0, OLD(kn_emitter_desc, .color = {1, 0, 0, 1}));
    kn_burst(kn, system, 0, 8);
    kn_begin(kn);
    kn_update_particles(kn, system, OLD(kn_particles_update, .dt = 0.01));
    assert_ok(kn_end(kn));
    const kn_geometry *const meshes[] = {NULL, triangle()};
    for (size_t i = 0; i < TEST_COUNT(meshes); i++) {
        begin_night();
        assert_ok(kn_draw_particles(engine, kn, system, OLD(kn_particle_style, .mesh = meshes[i])));
        assert_red(end_frame());
    }
}

static void a_scene_reads_the_callers_input_and_camera(void **state)
{
    (void)state;
    const char *source =
        "kernel void k(global float4 *position, float4 mouse, float3 ray_origin,\n"
        "              float dt)\n"
        "{ position[get_global_id(0)].xyz = (float3)(mouse.x, dt, ray_origin.z); }";
    kn_error *error = OLD(kn_error, "");
    kn_scene *scene =
        kn_load_scene(engine, kn, OLD(kn_scene_desc, .source = source, .points = 4), error);
    if (!scene) fail_msg("%s", error->text);
    const kn_input *input = OLD(kn_input, WIDTH, HEIGHT, .mouse = {0.25f, 0.5f});
    const kn_camera *camera = facing_the_origin();
    kn_begin(kn);
    kn_record_scene(scene, OLD(kn_scene_step, 0.5, .input = input, .camera = camera));
    assert_ok(kn_end(kn));

    const kn_scene_info *info = kn_get_scene_info(scene);
    float first[3];
    glBindBuffer(GL_ARRAY_BUFFER, info->geometry->position.gl_buffer);
    glGetBufferSubData(GL_ARRAY_BUFFER, 0, sizeof first, first);
    assert_true(info->elements == 4 && first[0] == 0.25f && first[1] == 0.5f);
    assert_near(first[2], 4, 1e-5);
    kn_free_scene(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_callers_own_input_moves_a_camera),
        cmocka_unit_test(the_callers_own_model_is_drawn_and_exported),
        cmocka_unit_test(points_are_drawn_as_sprites_and_splats),
        cmocka_unit_test(particles_are_drawn_as_sprites_and_as_the_callers_mesh),
        cmocka_unit_test(a_scene_reads_the_callers_input_and_camera),
    };
    return RUN_AS_OLD_CALLER(tests);
}
