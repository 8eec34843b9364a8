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

static void tuning_a_demo_that_only_splats_says_what_to_try(void **state)
{
    (void)state;
    assert_one_line(knead("tune", "galaxy", "--points", "1000"), 1, "--draw points");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_setting_reads_the_same_however_it_is_typed),
        cmocka_unit_test(a_crowd_is_exported_whole),
        cmocka_unit_test(a_real_knight_walks),
        cmocka_unit_test(tuning_a_demo_that_only_splats_says_what_to_try),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
