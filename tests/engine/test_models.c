/* Built-in models, and small files whose contents are known. */
#include "fixture.h"

#include <pthread.h>
#include <unistd.h>

#include <stb_image_write.h>

#define SQUARE_OBJ "v 0 0 0\nv 2 0 0\nv 2 3 0\nv 0 3 0\nf 1 2 3 4\n"
#define SQUARE_PLY_ELEMENTS                                                                        \
    "element vertex 4\nproperty float x\nproperty float y\nproperty float z\n"                     \
    "element face 1\nproperty list uchar int vertex_indices\nend_header\n"

/* Positive if the triangles wind outward. */
static double volume(const kn_model *model)
{
    double sum = 0;
    for (size_t i = 0; i < model->index_count; i += 3) {
        const float *a = &model->positions[3 * model->indices[i]];
        const float *b = &model->positions[3 * model->indices[i + 1]];
        const float *c = &model->positions[3 * model->indices[i + 2]];
        for (size_t x = 0; x < 3; x++)
            sum += a[x] * (b[(x + 1) % 3] * c[(x + 2) % 3] - b[(x + 2) % 3] * c[(x + 1) % 3]) / 6.0;
    }
    return sum;
}

static void check_square(const char *path)
{
    kn_model *model = load_model(path);
    assert_int_equal(model->vertex_count, 4);
    assert_int_equal(model->index_count, 6);
    assert_near(model->bounds_min[0], 0, 1e-6);
    assert_near(model->bounds_max[0], 2, 1e-6);
    assert_near(model->bounds_max[1], 3, 1e-6);
    for (size_t i = 0; i < 4; i++) assert_near(model->normals[3 * i + 2], 1, 1e-6);
    assert_null(model->parts[0]->material);
    kn_free_model(model);
}

static void a_grid_is_row_by_row(void **state)
{
    (void)state;
    kn_model *model = load_model("grid:5");
    assert_int_equal(model->grid, 5);
    assert_int_equal(model->vertex_count, 25);
    assert_int_equal(model->index_count, 3 * 32);
    for (size_t row = 0, i = 0; row < 5; row++)
        for (size_t column = 0; column < 5; column++, i++) {
            assert_near(model->positions[3 * i], -1 + 0.5 * (double)column, 0);
            assert_near(model->positions[3 * i + 2], -1 + 0.5 * (double)row, 0);
            assert_near(model->normals[3 * i + 1], 1, 0);
            assert_near(model->tangents[4 * i], 1, 1e-6);
            model->positions[3 * i + 1] = 3;
        }
    assert_near(volume(model), 4, 1e-5); /* the pyramid under it, if it faces up */
    kn_free_model(model);
}

static void the_cube_and_sphere_are_closed_and_face_outward(void **state)
{
    (void)state;
    kn_model *cube = load_model("cube"), *sphere = load_model("sphere");
    assert_near(volume(cube), 8, 1e-4);
    assert_near(volume(sphere), 4 * M_PI / 3, 0.005);
    for (size_t axis = 0; axis < 3; axis++) {
        assert_near(cube->bounds_min[axis], -1, 0);
        assert_near(sphere->bounds_max[axis], 1, 1e-6);
    }
    for (size_t i = 0; i < sphere->vertex_count; i++) {
        const float *t = &sphere->tangents[4 * i], *n = &sphere->normals[3 * i];
        assert_near(t[0] * n[0] + t[1] * n[1] + t[2] * n[2], 0, 1e-5);
        assert_near(t[0] * t[0] + t[1] * t[1] + t[2] * t[2], 1, 1e-5);
        /* Off the poles, the bitangent points up, as v grows. */
        if (fabsf(n[1]) < 1) assert_true(t[3] * (n[2] * t[0] - n[0] * t[2]) > 0);
    }
    kn_free_model(cube);
    kn_free_model(sphere);
}

static void the_coarsest_cube_and_sphere_are_a_box_and_an_octahedron(void **state)
{
    (void)state;
    kn_model *box = load_model("cube:2"), *octahedron = load_model("sphere:3");
    assert_int_equal(box->index_count, 3 * 12);
    assert_near(volume(box), 8, 1e-5);
    assert_int_equal(octahedron->index_count, 3 * 8);
    assert_near(volume(octahedron), 4.0 / 3, 1e-5);
    assert_int_equal(box->grid + octahedron->grid, 0);
    kn_free_model(box);
    kn_free_model(octahedron);
}

static const char *write_as_windows_does(const char *name, const char *text)
{
    char saved[1024] = "\xEF\xBB\xBF";
    size_t size = 3;
    for (; text[1]; text++) { /* without the last newline */
        if (*text == '\n') saved[size++] = '\r';
        saved[size++] = *text;
    }
    return test_write_bytes(test_join(test_folder(), name), saved, size);
}

static void text_formats_read_however_they_are_saved(void **state)
{
    (void)state;
    static const char *const files[][3] = {
        {"a.obj", "mes modèles/carré.OBJ", SQUARE_OBJ},
        {"a.ply", "mes modèles/carré.Ply",
         "ply\nformat ascii 1.0\n" SQUARE_PLY_ELEMENTS "0 0 0\n2 0 0\n2 3 0\n0 3 0\n4 0 1 2 3\n"},
        {"a.stl", "mes modèles/carré.STL",
         "solid a\nfacet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 2 0 0\nvertex 2 3 0\n"
         "endloop\nendfacet\nfacet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 2 3 0\n"
         "vertex 0 3 0\nendloop\nendfacet\nendsolid a\n"}};
    for (size_t i = 0; i < TEST_COUNT(files); i++) {
        check_square(write_model(files[i][0], files[i][2]));
        check_square(write_as_windows_does(files[i][1], files[i][2]));
    }
}

static void a_binary_ply_may_start_with_a_newline_byte(void **state)
{
    (void)state;
    static const char header[] = "ply\nformat binary_little_endian 1.0\n" SQUARE_PLY_ELEMENTS;
    const float points[12] = {0, 0, 0, 2, 0, 0, 2, 3, 0, 0, 3, 0};
    const int32_t corners[4] = {0, 1, 2, 3};
    char bytes[512];
    char *const data = mempcpy(bytes, header, sizeof header - 1);
    char *end = mempcpy(data, points, sizeof points);
    *end++ = 4;
    end = mempcpy(end, corners, sizeof corners);
    for (const char *first = "\n\r a"; *first; first++) {
        *data = *first; /* the lowest byte of a float */
        check_square(test_write_bytes(test_path("binary.ply"), bytes, (size_t)(end - bytes)));
    }
}

static void a_binary_stl_may_start_with_the_word_solid(void **state)
{
    (void)state;
    const float triangles[2][12] = {{0, 0, 1, 0, 0, 0, 2, 0, 0, 2, 3, 0},
                                    {0, 0, 1, 0, 0, 0, 2, 3, 0, 0, 3, 0}};
    char bytes[184] = "solid square";
    bytes[80] = 2;
    for (size_t i = 0; i < 2; i++) memcpy(bytes + 84 + 50 * i, triangles[i], sizeof *triangles);
    check_square(test_write_bytes(test_path("binary.stl"), bytes, sizeof bytes));
}

static void files_may_hold_only_points(void **state)
{
    (void)state;
    const char *const paths[] = {
        write_model("a.obj", "o scan\nv 0 0 0 1 0 0\nv 1 2 3 0 1 0\n"),
        write_model("a.ply", "ply\nformat ascii 1.0\nelement vertex 2\nproperty float x\n"
                             "property float y\nproperty float z\nproperty uchar red\n"
                             "property uchar green\nproperty uchar blue\nelement face 0\n"
                             "property list uchar int vertex_indices\nend_header\n"
                             "0 0 0 255 0 0\n1 2 3 0 255 0\n")};
    for (size_t i = 0; i < TEST_COUNT(paths); i++) {
        kn_model *model = load_model(paths[i]);
        assert_int_equal(model->vertex_count, 2);
        assert_int_equal(model->index_count, 0);
        assert_near(model->bounds_max[2], 3, 0);
        assert_near(model->colors[0], 1, 1e-6);
        assert_near(model->colors[4], 0, 1e-6);
        kn_free_model(model);
    }
}

static void made_normals_keep_hard_edges_at_any_scale(void **state)
{
    (void)state;
    static const char *const sizes[] = {"1", "1e-9", "1e9"};
    for (size_t s = 0; s < TEST_COUNT(sizes); s++) {
        char text[512], *end = text;
        for (int i = 0; i < 8; i++)
            end += sprintf(end, "v %s %s %s\n", i & 1 ? sizes[s] : "0", i & 2 ? sizes[s] : "0",
                           i & 4 ? sizes[s] : "0");
        sprintf(end, "f 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\nf 2 4 8 6\nf 1 1 2\n");
        kn_model *model = load_model(write_model("box.obj", text));
        assert_int_equal(model->vertex_count, 24);
        for (size_t i = 0; i < 3 * model->vertex_count; i++)
            if (model->normals[i] != 0)
                assert_near(model->normals[i], model->positions[i] > 0 ? 1 : -1, 1e-6);
        kn_free_model(model);
    }
}

static void made_normals_are_smooth_across_a_seam(void **state)
{
    (void)state;
    kn_model *model =
        load_model(write_model("roof.obj", "v 0 1 0\nv 0 1 1\nv 4 0 0\nv -4 0 0\nvt 0 0\nvt 1 1\n"
                                           "f 1/1 2/1 3/1\nf 2/2 1/2 4/2\n"));
    assert_int_equal(model->vertex_count, 6);
    for (size_t i = 0; i < 6; i++)
        if (model->positions[3 * i] == 0) assert_near(model->normals[3 * i + 1], 1, 1e-6);
    kn_free_model(model);
}

static void node_transforms_nest_and_mirror(void **state)
{
    (void)state;
    const char *folder = test_folder();
    const float triangle[9] = {0, 0, 1, 1, 0, 1, 0, 1, 1};
    test_write_bytes(test_join(folder, "a.bin"), triangle, sizeof triangle);
    kn_model *model = load_model(test_write(
        test_join(folder, "a.gltf"),
        "\xEF\xBB\xBF{\"asset\":{\"version\":\"2.0\"},\"scene\":0,\"scenes\":[{\"nodes\":[0]}],"
        "\"nodes\":[{\"translation\":[10,0,0],\"children\":[1,2]},{\"mesh\":0},"
        "{\"mesh\":0,\"scale\":[-2,3,1]}],"
        "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0}}]}],"
        "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"count\":3,\"type\":\"VEC3\"}],"
        "\"bufferViews\":[{\"buffer\":0,\"byteLength\":36}],"
        "\"buffers\":[{\"uri\":\"a.bin\",\"byteLength\":36}]}"));
    assert_int_equal(model->index_count, 6);
    assert_near(model->bounds_min[0], 8, 1e-6);
    assert_near(model->bounds_max[0], 11, 1e-6);
    assert_near(model->bounds_max[1], 3, 1e-6);
    for (size_t i = 0; i < 6; i++) assert_near(model->normals[3 * i + 2], 1, 1e-6);
    assert_null(model->parts[0]->material);
    kn_free_model(model);
}

static void parts_have_their_materials_and_a_lost_texture_warns(void **state)
{
    (void)state;
    const char *folder = test_folder();
    const uint8_t red_over_blue[] = {255, 0, 0, 255, 0, 0, 255, 255};
    stbi_write_png(test_join(folder, "paint.png"), 1, 2, 4, red_over_blue, 0);
    test_write(test_join(folder, "a.mtl"), "newmtl green\nKd 0 1 0\nnewmtl painted\n"
                                           "map_Kd C:\\art\\paint.png\n");
    const char *path = test_write(test_join(folder, "a.obj"),
                                  "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl green\n"
                                  "f 1/1 2/1 3/1\nusemtl painted\nf 3/1 2/1 1/1\n");
    kn_model *model = load_model(path);
    assert_int_equal(model->part_count, 2);
    assert_near(model->parts[0]->material->color[0], 0, 0);
    assert_near(model->parts[0]->material->color[1], 1, 0);
    assert_int_equal(model->parts[1]->first_index, 3);
    assert_memory_equal(model->parts[1]->material->texture, red_over_blue + 4, 4);
    assert_string_equal(model->warning, "");
    kn_free_model(model);

    test_remove(test_join(folder, "paint.png"));
    model = load_model(path);
    assert_contains(model->warning, "paint.png', which is missing");
    kn_free_model(model);
}

static void indices_pass_sixteen_bits(void **state)
{
    (void)state;
    enum { TRIANGLES = 30000 };
    FILE *file = fopen(test_path("long.obj"), "w");
    for (int i = 0; i < TRIANGLES; i++)
        fprintf(file, "v %d 0 0\nv %d 1 0\nv %d 0 1\nf -3 -2 -1\n", i, i, i);
    fclose(file);
    kn_model *model = load_model(test_path("long.obj"));
    assert_int_equal(model->index_count, 3 * TRIANGLES);
    assert_near(model->positions[3 * model->indices[3 * TRIANGLES - 1]], TRIANGLES - 1, 0);
    kn_free_model(model);
}

static int forks;

static void count_fork(void)
{
    forks++;
}

static void hang_the_first_child(void)
{
    while (forks == 1) pause();
}

static void a_reader_that_inherits_a_held_lock_is_started_again(void **state)
{
    (void)state;
    pthread_atfork(count_fork, NULL, hang_the_first_child);
    kn_model *model = load_model(KNEAD_SOURCE_DIR "/tests/models/cases/fbx-pre-rotation.fbx");
    assert_int_equal(model->index_count, 3);
    assert_true(forks >= 2);
    kn_free_model(model);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_grid_is_row_by_row),
        cmocka_unit_test(the_cube_and_sphere_are_closed_and_face_outward),
        cmocka_unit_test(the_coarsest_cube_and_sphere_are_a_box_and_an_octahedron),
        cmocka_unit_test(text_formats_read_however_they_are_saved),
        cmocka_unit_test(a_binary_ply_may_start_with_a_newline_byte),
        cmocka_unit_test(a_binary_stl_may_start_with_the_word_solid),
        cmocka_unit_test(files_may_hold_only_points),
        cmocka_unit_test(made_normals_keep_hard_edges_at_any_scale),
        cmocka_unit_test(made_normals_are_smooth_across_a_seam),
        cmocka_unit_test(node_transforms_nest_and_mirror),
        cmocka_unit_test(parts_have_their_materials_and_a_lost_texture_warns),
        cmocka_unit_test(indices_pass_sixteen_bits),
        cmocka_unit_test(a_reader_that_inherits_a_held_lock_is_started_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
