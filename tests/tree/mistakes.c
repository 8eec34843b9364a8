/* Bad descriptors, handles and queries. */
#include "world.h"

static void refuses(kn_tree_desc desc, kn_status status, const char *cause)
{
    assert_refused(kn_create_tree(kn, &desc), status);
    assert_error_has("kn_create_tree");
    assert_error_has(cause);
}

TEST(a_bad_mesh_is_refused_with_its_cause)
{
    const kn_view six = {counting_buffer(18, 0), .count = 6};
    const kn_buffer indices = counting_buffer(6, 0), gone = counting_buffer(6, 0);
    assert_ok(kn_destroy_buffer(kn, gone));
    assert_refused(kn_create_tree(kn, NULL), KN_ERROR_USAGE);
    assert_false(kn_create_tree(NULL, &(kn_tree_desc){.positions = six}).id);
    refuses((kn_tree_desc){.positions = {gone, .count = 3}}, KN_ERROR_HANDLE, "positions");
    refuses((kn_tree_desc){.positions = {six.buffer, .count = 9}}, KN_ERROR_RANGE, "positions");
    refuses((kn_tree_desc){.positions = {six.buffer, .count = 5}}, KN_ERROR_USAGE, "5 corners");
    refuses((kn_tree_desc){six, .index_count = 3}, KN_ERROR_USAGE, "needs indices");
    refuses((kn_tree_desc){six, gone, 0, .index_count = 3}, KN_ERROR_HANDLE, "indices");
    refuses((kn_tree_desc){six, indices, 0, .index_count = 4}, KN_ERROR_USAGE, "4 corners");
    refuses((kn_tree_desc){six, indices, 0, 3, 1}, KN_ERROR_USAGE, "index_size");
    refuses((kn_tree_desc){six, indices, 2, .index_count = 3}, KN_ERROR_USAGE, "index_offset");
    refuses((kn_tree_desc){six, indices, 4, .index_count = 6}, KN_ERROR_RANGE, "outside");
    refuses((kn_tree_desc){six, indices, 0, .index_count = (size_t)3 << 28}, KN_ERROR_RANGE,
            "at most");
}

TEST(a_tree_outlives_its_mesh_but_cannot_then_be_refitted)
{
    mesh ball = new_ball(3);
    plant(&ball);
    assert_ok(kn_destroy_buffer(kn, ball.positions));
    assert_status(kn_refit_tree(kn, ball.tree), KN_ERROR_HANDLE);
    assert_error_has("kn_refit_tree: positions");
    assert_true(cast(ball.tree, (kn_ray){.direction = {1}}).found);

    assert_ok(kn_destroy_tree(kn, ball.tree));
    assert_ok(kn_destroy_tree(kn, (kn_tree){0}));
    assert_status(kn_destroy_tree(kn, ball.tree), KN_ERROR_HANDLE);
    assert_status(kn_refit_tree(kn, ball.tree), KN_ERROR_HANDLE);
    assert_status(kn_set_tree(kn, query_kernel("ask"), "tree", ball.tree), KN_ERROR_HANDLE);
    free_mesh(&ball);
}

TEST(a_bad_placement_changes_nothing)
{
    mesh ball = new_ball(3);
    plant(&ball);
    const kn_tree level = kn_create_level(kn);
    const float broken[16] = {[0] = 1, [5] = 1, [10] = 1, [12] = 9, [13] = NAN};
    assert_refused(kn_place_tree(kn, level, NULL), KN_ERROR_USAGE);
    assert_refused(kn_place_tree(kn, level, &(kn_placement_desc){0}), KN_ERROR_HANDLE);
    assert_refused(kn_place_tree(kn, level, &(kn_placement_desc){.tree = level}), KN_ERROR_USAGE);
    assert_refused(kn_place_tree(kn, ball.tree, &(kn_placement_desc){.tree = ball.tree}),
                   KN_ERROR_USAGE);
    assert_error_has("kn_create_level");
    assert_refused(kn_place_tree(kn, level, &(kn_placement_desc){ball.tree, .transform = broken}),
                   KN_ERROR_RANGE);
    const kn_placement placed = kn_place_tree(kn, level, &(kn_placement_desc){ball.tree, .id = 4});
    assert_status(kn_move_placement(kn, placed, broken), KN_ERROR_RANGE);
    assert_error_has("transform[13]");
    assert_ok(kn_refit_tree(kn, level));
    const kn_tree_hit hit = cast(level, (kn_ray){.direction = {0, 1}});
    assert_int_equal(hit.id, 4);
    assert_close(hit.distance, 1, 1e-6);

    assert_ok(kn_destroy_tree(kn, level));
    assert_status(kn_move_placement(kn, placed, NULL), KN_ERROR_HANDLE);
    assert_status(kn_remove_placement(kn, placed), KN_ERROR_HANDLE);
    assert_ok(kn_remove_placement(kn, (kn_placement){0}));
    free_mesh(&ball);
}

TEST(rays_that_make_no_sense_miss)
{
    mesh ball = new_ball(3);
    plant(&ball);
    const kn_ray rays[] = {{.reach = 0},
                           {{NAN}, .direction = {1}},
                           {.direction = {1, NAN}},
                           {.direction = {INFINITY}},
                           {.reach = NAN, .direction = {1}},
                           {.reach = -1, .direction = {1}}};
    for (size_t i = 0; i < TEST_COUNT(rays); i++) assert_false(cast(ball.tree, rays[i]).found);

    kn_tree_hit hit;
    assert_refused(kn_cast_rays(kn, ball.tree, NULL, 1, &hit), KN_ERROR_USAGE);
    assert_refused(kn_cast_rays(kn, ball.tree, rays, 1, NULL), KN_ERROR_USAGE);
    assert_refused(kn_cast_rays(kn, ball.tree, rays, SIZE_MAX, &hit), KN_ERROR_RANGE);
    assert_ok(kn_wait(kn, kn_cast_rays(kn, ball.tree, NULL, 0, NULL), NULL));
    free_mesh(&ball);
}

TEST(checked_mode_accepts_bad_triangles_and_removed_placements)
{
    reopen((kn_desc){.validate = true});
    mesh ball = new_ball(3);
    ball.now[0][0] = NAN;
    plant(&ball);
    const kn_tree level = kn_create_level(kn);
    const kn_placement first = kn_place_tree(kn, level, &(kn_placement_desc){ball.tree, .id = 1});
    assert_made(kn_place_tree(kn, level, &(kn_placement_desc){ball.tree, .id = 2}));
    assert_ok(kn_remove_placement(kn, first));
    assert_ok(kn_refit_tree(kn, level));
    assert_int_equal(cast(level, (kn_ray){.direction = {0, -1}}).id, 2);
    free_mesh(&ball);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(a_bad_mesh_is_refused_with_its_cause),
        ENTRY(a_tree_outlives_its_mesh_but_cannot_then_be_refitted),
        ENTRY(a_bad_placement_changes_nothing),
        ENTRY(rays_that_make_no_sense_miss),
        ENTRY(checked_mode_accepts_bad_triangles_and_removed_placements),
    };
    return RUN_WITHOUT_GL(tests);
}
