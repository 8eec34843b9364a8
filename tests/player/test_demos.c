/* What the built-in demos do with models and --set. */
#include "player.h"

static void a_setting_reads_the_same_however_it_is_typed(void **state)
{
    (void)state;
    const mesh plain = export_scene("deform", "--frames", "9", "--set", "twist=0.5"),
               typed = export_scene("deform", "--frames", "9", "--set", " twist = 0.5f "),
               other = export_scene("deform", "--frames", "9", "--set", "twist=2");
    const size_t size = plain.vertex_count * sizeof(vertex);
    assert_memory_equal(plain.vertices, typed.vertices, size);
    assert_memory_not_equal(plain.vertices, other.vertices, size);
    assert_one_line(run_scene("deform", "--set", "twist=0,5"), 1, "twist", "'0,5'");
}

static void a_crowd_is_exported_whole(void **state)
{
    (void)state;
    const mesh one = export_scene("character", "--frames", "1"),
               four = export_scene("character", "--frames", "1", "--set", "crowd=4");
    assert_int_equal(four.vertex_count, 4 * one.vertex_count);
    assert_int_equal(four.triangle_count, 4 * one.triangle_count);
}

static void a_real_knight_walks(void **state)
{
    (void)state;
    const char *knight = test_real_model("knight.glb");
    const mesh early = export_scene("character", "--mesh", knight, "--clip", "Walking_A",
                                    "--frames", "1"),
               later = export_scene("character", "--mesh", knight, "--clip", "Walking_A",
                                    "--frames", "15");
    size_t moved = 0;
    for (size_t i = 0; i < early.vertex_count; i++)
        moved += fabsf(early.vertices[i].position[2] - later.vertices[i].position[2]) > 1e-3f;
    assert_true(moved > early.vertex_count / 2);
}

enum { CAPE_SIDE = 24, CAPE_VERTICES = CAPE_SIDE * CAPE_SIDE };

static const vertex *last_cape(mesh all)
{
    return all.vertices + all.vertex_count - CAPE_VERTICES;
}

static void each_of_a_crowd_wears_its_own_cape(void **state)
{
    (void)state;
    const mesh bare = export_scene("character", "--frames", "2", "--set", "crowd=2"),
               caped = export_scene("character", "--frames", "2", "--set", "crowd=2", "--set",
                                    "capes=1");
    assert_int_equal(caped.vertex_count, bare.vertex_count + (size_t)2 * CAPE_VERTICES);
    const float spacing =
        bare.vertices[bare.vertex_count / 2].position[0] - bare.vertices[0].position[0];
    const vertex *second = last_cape(caped), *first = second - CAPE_VERTICES;
    for (size_t i = 0; i < CAPE_VERTICES; i++)
        assert_near(second[i].position[0] - first[i].position[0], spacing, 0.4);
}

/* The clip ends far behind where it starts, so each loop throws him forwards. He faces +Z. */
static void a_real_knights_cape_stays_behind_him_as_he_dodges(void **state)
{
    (void)state;
    const char *knight = test_real_model("knight.glb");
    static const char *const frames[] = {"20", "27", "34", "66", "125"};
    for (size_t i = 0; i < TEST_COUNT(frames); i++) {
        const mesh all =
            export_scene("character", "--mesh", knight, "--clip", "Dodge_Backward", "--set",
                         "capes=1", "--dt", "1/60", "--size", "32x32", "--frames", frames[i]);
        const vertex *cape = last_cape(all);
        const float *collar = cape[CAPE_SIDE / 2].position;
        double body_z = 0;
        for (const vertex *it = all.vertices; it < cape; it++)
            body_z += it->position[2] / (double)(cape - all.vertices);
        for (size_t k = 0; k < CAPE_VERTICES; k++) {
            assert_true(cape[k].position[2] < body_z);
            if (k >= CAPE_VERTICES - CAPE_SIDE) assert_true(cape[k].position[1] < collar[1] - 0.2);
        }
    }
}

/* Twice the triangle's, as seen along +Z; negative if it faces away. */
static float area_from_behind(const float *a, const float *b, const float *c)
{
    return (b[1] - a[1]) * (c[0] - a[0]) - (b[0] - a[0]) * (c[1] - a[1]);
}

/* Its trunk is a box, whose back is flat and as wide as the cape's top. */
static void a_real_boxy_figures_cape_lies_behind_its_back(void **state)
{
    (void)state;
    const mesh all = export_scene("character", "--mesh", test_real_model("character/character.glb"),
                                  "--set", "capes=1", "--frames", "1");
    const vertex *cape = last_cape(all);
    size_t behind = 0;
    for (size_t i = 0; i < all.triangle_count; i++) {
        if (all.vertices + all.triangles[i][0] >= cape) continue;
        const float *a = all.vertices[all.triangles[i][0]].position,
                    *b = all.vertices[all.triangles[i][1]].position,
                    *c = all.vertices[all.triangles[i][2]].position;
        const float area = area_from_behind(a, b, c);
        for (const vertex *it = cape; area > 0 && it < cape + CAPE_VERTICES; it++) {
            const float *p = it->position;
            const float u = area_from_behind(p, b, c), v = area_from_behind(a, p, c),
                        w = area - u - v;
            if (u < 0 || v < 0 || w < 0) continue;
            assert_true(p[2] < (u * a[2] + v * b[2] + w * c[2]) / area);
            behind++;
        }
    }
    assert_true(behind > 100);
}

/* A tetrahedron far from the origin, and much larger than the stage. */
static const char *far_model(void)
{
    const char *path = test_path("far.obj");
    test_write(
        path,
        "v 100 50 0\nv 120 50 0\nv 110 50 20\nv 110 70 8\nf 1 2 3\nf 1 4 2\nf 2 4 3\nf 3 4 1\n");
    return path;
}

static void cloth_is_exported_in_the_models_coordinates(void **state)
{
    (void)state;
    const mesh hung =
        export_scene("cloth", "--mesh", far_model(), "--frames", "1", "--dt", "1/1000");
    for (size_t i = 0; i < hung.vertex_count; i++) {
        const float *p = hung.vertices[i].position;
        assert_near(p[1], p[1] > 60 ? 70 : 50, 0.01);
        assert_near(fabsf(p[0] - 110), p[2] < 1 ? 10 : 0, 0.01);
    }
}

static void a_draped_sheet_rests_on_the_model_in_its_coordinates(void **state)
{
    (void)state;
    const mesh sheet = export_scene("drape", "--mesh", far_model(), "--frames", "24", "--dt",
                                    "1/30", "--size", "32x32");
    const float *top = sheet.vertices[0].position;
    float lowest = INFINITY;
    for (const vertex *it = sheet.vertices; it < sheet.vertices + sheet.vertex_count; it++) {
        lowest = fminf(lowest, it->position[1]);
        if (hypotf(it->position[0] - 110, it->position[2] - 8) < hypotf(top[0] - 110, top[2] - 8))
            top = it->position;
    }
    assert_near(top[1], 70.8, 0.8);
    assert_true(lowest > 49.9 && lowest < 65);
}

static void tuning_reaches_the_kernel_that_splats(void **state)
{
    (void)state;
    char cache[4200];
    snprintf(cache, sizeof cache, "KNEAD_CACHE_DIR=%s", test_folder());
    const test_output table =
        finish_player(start_player(WORDS("tune", "galaxy", "--points", "1024"), WORDS(cache)));
    assert_quiet_success(table);
    assert_contains(table.out, "best  orbit");
    assert_null(strstr(table.out, "rejected"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_setting_reads_the_same_however_it_is_typed),
        cmocka_unit_test(a_crowd_is_exported_whole),
        cmocka_unit_test(a_real_knight_walks),
        cmocka_unit_test(each_of_a_crowd_wears_its_own_cape),
        cmocka_unit_test(a_real_knights_cape_stays_behind_him_as_he_dodges),
        cmocka_unit_test(a_real_boxy_figures_cape_lies_behind_its_back),
        cmocka_unit_test(cloth_is_exported_in_the_models_coordinates),
        cmocka_unit_test(a_draped_sheet_rests_on_the_model_in_its_coordinates),
        cmocka_unit_test(tuning_reaches_the_kernel_that_splats),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
