/* A model that cannot be drawn as its author meant gives one line that says why. */
#include "fixture.h"

#define PLY_VERTICES "element vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
#define PLY_FACES "element face 1\nproperty list uchar int vertex_indices\nend_header\n"
#define PLY "ply\nformat ascii 1.0\n" PLY_VERTICES
#define CORNERS "0 0 0\n1 0 0\n0 1 0\n"

static void refuse(const char *name, const char *cause)
{
    kn_error error = {""};
    kn_model *model = kn_load_model(name, &error);
    if (model) fail_msg("%s loaded, though %s", name, cause);
    assert_contains(error.text, name);
    assert_contains(error.text, cause);
    assert_null(strchr(error.text, '\n'));
    assert_null(kn_load_model(name, NULL));
}

static void missing_empty_and_foreign_files(void **state)
{
    (void)state;
    static const char *const names[] = {"a.obj", "a.gltf", "a.glb", "a.fbx", "a.ply", "a.stl"};
    for (size_t i = 0; i < TEST_COUNT(names); i++) {
        assert_true(kn_is_model_file(names[i]));
        refuse(test_join(test_folder(), names[i]), "No such file");
        refuse(write_model(names[i], ""), "empty");
        refuse(write_model(names[i], "<html>404: there is no such page here</html>\n"), ": ");
    }
    assert_false(kn_is_model_file("scene.cl"));
    refuse("teapot", "cube, sphere, grid:N");
    test_write(test_path("folder.obj/inside"), "");
    refuse(test_path("folder.obj"), "not a file");
}

static void bad_sizes_of_shapes(void **state)
{
    (void)state;
    static const char *const names[] = {"grid",    "grid:",   "grid:1",
                                        "grid:-4", "grid:8x", "grid:99999999999999999999999"};
    for (size_t i = 0; i < TEST_COUNT(names); i++) refuse(names[i], "2 to 8192");
    refuse("cube:", "2 to 2048");
    refuse("cube:2049", "2 to 2048");
    refuse("sphere:2", "3 to 4096");
    refuse("spheres:8", "cube, sphere, grid:N");
}

static void damaged_text(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n", "damaged"},
        {"a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nf 1 2", ":5: "},
        {"a.obj", "v 0 0 0\nv 1 0 0\nv 0 1", "three numbers"},
        {"a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\n", "before its faces"},
        {"a.obj", "v 1e99 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", "not a number"},
        {"a.obj", "v 0 0 0\nv one 0 0\nv 0 1 0\nv 1 1 1\nf 1 2 3\n", "three numbers"},
        {"a.ply", PLY PLY_FACES CORNERS "3 0 1 7\n", "not there"},
        {"a.ply", PLY PLY_FACES CORNERS "3 0 1 -1\n", "not there"},
        {"a.ply", PLY PLY_FACES CORNERS "0\n", "fewer than three"},
        {"a.ply", PLY PLY_FACES "0 0 0\n1 0\n0 1 0\n3 0 1 2\n", "missing"},
        {"a.ply", PLY "element face 4000000000\nend_header\n", "cut short"},
        {"a.stl", "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\n", "endsolid"},
        {"a.gltf", "{\"asset\":{\"version\":\"2.0\"}}", ": "},
    };
    for (size_t i = 0; i < TEST_COUNT(cases); i++)
        refuse(write_model(cases[i][0], cases[i][1]), cases[i][2]);
}

static void refuse_every_cut(const char *name, const char *bytes, size_t size)
{
    kn_free_model(load_model(test_write_bytes(test_path("%s", name), bytes, size)));
    for (size_t cut = 1; cut < size; cut++)
        refuse(test_write_bytes(test_path("%s", name), bytes, cut), ": ");
}

static void files_cut_at_any_byte(void **state)
{
    (void)state;
    static const char text[] = PLY PLY_FACES CORNERS "3 0 1 2";
    refuse_every_cut("text.ply", text, sizeof text - 1);

    static const char binary[] = "ply\nformat binary_big_endian 1.0\n" PLY_VERTICES PLY_FACES
                                 "\0\0\0\0\0\0\0\0\0\0\0\0\x40\0\0\0\0\0\0\0\0\0\0\0"
                                 "\0\0\0\0\x40\0\0\0\0\0\0\0\3\0\0\0\0\0\0\0\1\0\0\0\2";
    refuse_every_cut("binary.ply", binary, sizeof binary - 1);

    char stl[184] = "solid";
    stl[80] = 2;
    refuse_every_cut("binary.stl", stl, sizeof stl);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(missing_empty_and_foreign_files),
        cmocka_unit_test(bad_sizes_of_shapes),
        cmocka_unit_test(damaged_text),
        cmocka_unit_test(files_cut_at_any_byte),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
