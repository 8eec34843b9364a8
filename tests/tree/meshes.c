/* A mesh's tree against brute force, on ordinary meshes and awkward ones. */
#include "world.h"

static void check_before_and_after(mesh shape, size_t queries, double scale)
{
    plant(&shape);
    check_mesh(&shape, queries, scale);
    refit(&shape, (float)scale / 2);
    check_mesh(&shape, queries, scale);
    free_mesh(&shape);
}

static mesh new_soup(size_t triangles, float size)
{
    const mesh soup = new_mesh(3 * triangles, triangles);
    for (size_t i = 0; i < 3 * triangles; i++)
        for (size_t axis = 0; axis < 3; axis++)
            soup.now[i][axis] =
                i % 3 ? soup.now[i - i % 3][axis] + size * random_float() : random_float();
    return soup;
}

TEST(small_meshes_skip_their_bad_triangles)
{
    mesh ball = new_ball(9);
    ball.now[5][1] = NAN;
    ball.now[30][0] = INFINITY;
    ball.now[70][2] = -3e38f;
    ball.indices[100] = (uint32_t)ball.vertex_count;
    ball.indices[200] = UINT32_MAX;
    ball.indices[301] = ball.indices[300];
    memset(ball.indices + 600, 0, 30 * sizeof *ball.indices);
    plant(&ball);
    check_mesh(&ball, 12, 0.5);

    /* One vertex is mended, and another goes bad. */
    bend(&ball, 0.1f);
    memcpy(ball.now[5], (float[]){0.1f, 1.5f, 0.2f}, sizeof ball.now[5]);
    ball.now[90][0] = NAN;
    assert_ok(kn_write(kn, ball.positions, 0, ball.vertex_count * sizeof *ball.now, ball.now));
    assert_ok(kn_refit_tree(kn, ball.tree));
    check_mesh(&ball, 12, 0.5);
    free_mesh(&ball);
}

TEST(any_number_of_triangles_makes_a_tree)
{
    static const size_t counts[] = {0, 1, 2, 3, 4, 5, 8, 9, 16, 17, 65, 255, 256, 257, 4097, 4353};
    for (size_t i = 0; i < TEST_COUNT(counts); i++)
        check_before_and_after(new_soup(counts[i], counts[i] < 300 ? 0.5f : 0.05f), 40, 0.3);
}

TEST(a_mesh_of_nothing_but_bad_triangles_is_empty)
{
    mesh soup = new_soup(50, 0.5f);
    for (size_t i = 0; i < 25; i++) soup.now[3 * i][0] = NAN;
    /* These lie along a line, exactly. */
    for (size_t i = 75; i < 150; i++)
        soup.now[i][0] = soup.now[i][1] = soup.now[i][2] = (float)(i % 7) / 8;
    plant(&soup);
    check_mesh(&soup, 20, 1);
    assert_false(cast(soup.tree, (kn_ray){{0.25f, 0.25f, 1}, .direction = {0, 0, -1}}).found);
    free_mesh(&soup);
}

TEST(triangles_may_all_lie_in_one_place_or_one_plane)
{
    const mesh pile = new_soup(300, 0.5f);
    for (size_t i = 0; i < 900; i++) pile.indices[i] = (uint32_t)i % 3;
    check_before_and_after(pile, 20, 0.5);

    const mesh flat = new_soup(500, 0.1f);
    for (size_t i = 0; i < flat.vertex_count; i++) flat.now[i][1] = 0.25f;
    check_before_and_after(flat, 100, 0.2);
}

TEST(slivers_and_huge_triangles_mix_with_small_ones)
{
    const mesh soup = new_soup(600, 0.02f);
    for (size_t i = 0; i < 200; i++) soup.now[3 * i][i % 3] += 2;
    memcpy(soup.now[900], (float[]){-500, -1, -500, 0, -1, 900, 600, -1, -400}, sizeof(float[9]));
    check_before_and_after(soup, 200, 0.1);
}

TEST(a_mesh_may_be_tiny_huge_or_far_away)
{
    static const float places[][2] = {{1e-4f, 0}, {1e5f, 0}, {1, 3000}};
    for (size_t i = 0; i < TEST_COUNT(places); i++) {
        const mesh ball = new_ball(10);
        for (size_t n = 0; n < 3 * ball.vertex_count; n++)
            ball.now[n / 3][n % 3] = ball.now[n / 3][n % 3] * places[i][0] + places[i][1];
        check_before_and_after(ball, 100, places[i][0] * 0.4);
    }
}

/* Each bit of the keys splits off one triangle, and many are left that have the same key. */
TEST(the_most_lopsided_tree_fits_the_stack)
{
    const mesh soup = new_soup(3000, 1);
    for (size_t i = 0; i < soup.vertex_count; i++) {
        const int triangle = (int)(i / 3);
        const float side = (float[]){-1, 1, 0}[i % 3];
        soup.now[i][0] = triangle < 40 ? ldexpf(1, -triangle) : 0;
        soup.now[i][1] = side;
        soup.now[i][2] = i % 3 == 2 ? 1 : -1;
    }
    check_before_and_after(soup, 12, 0.5);
}

TEST(no_ray_slips_between_triangles)
{
    mesh ball = new_ball(24);
    plant(&ball);
    const prop whole = {&ball, .now = {[0] = 1, [5] = 1, [10] = 1}};
    check_watertight(ball.tree, &whole, (float[]){0, 0, 0});
    refit(&ball, 0.1f);
    check_watertight(ball.tree, &whole, (float[]){0.1f, -0.2f, 0.05f});
    free_mesh(&ball);
}

TEST(a_rebuild_takes_new_indices_and_keeps_the_motion)
{
    mesh soup = new_soup(400, 0.2f);
    plant(&soup);
    const kn_buffer indices = counting_buffer(1200, 0);
    soup.tree = kn_create_tree(
        kn, &(kn_tree_desc){{soup.positions, .count = 1200}, indices, .index_count = 1200});
    for (size_t i = 0; i < 1200; i++) soup.indices[i] = (uint32_t)(i + 1) % 1200;
    assert_ok(kn_write(kn, indices, 0, 1200 * sizeof *soup.indices, soup.indices));
    bend(&soup, 0.5f);
    assert_ok(kn_rebuild_tree(kn, soup.tree));
    check_mesh(&soup, 40, 0.3);
    free_mesh(&soup);
}

TEST(a_tree_reads_the_games_own_layout_without_a_wait)
{
    mesh ball = new_ball(6);
    const array spread = make_array(ball.vertex_count, 3, true);
    memcpy(spread.host, ball.now, ball.vertex_count * sizeof *ball.now);
    memcpy(ball.before, ball.now, ball.vertex_count * sizeof *ball.now);
    upload(&spread);
    uint16_t narrow[1 + 3 * 144];
    for (size_t i = 0; i < 3 * 144; i++) narrow[1 + i] = (uint16_t)ball.indices[i];
    narrow[0] = 0;
    const kn_tree_desc desc = {spread.view,
                               make_buffer((kn_buffer_desc){sizeof narrow, .data = narrow}),
                               .index_offset = 2, .index_count = 3 * 144, .index_size = 2};
    const kn_ray ray = {.direction = {1, 2, 3}};
    const kn_tree_hit expected = cast(kn_create_tree(kn, &desc), ray);

    kn_tree_hit hit;
    close_gate();
    ball.tree = kn_create_tree(kn, &desc);
    assert_ok(kn_refit_tree(kn, ball.tree));
    const kn_ticket ticket = kn_cast_rays(kn, ball.tree, &ray, 1, &hit);
    assert_false(kn_done(kn, ticket));
    open_gate();
    assert_ok(kn_wait(kn, ticket, NULL));
    assert_true(hit.found);
    assert_memory_equal(&hit, &expected, sizeof hit);
    check_mesh(&ball, 40, 0.5);
    free_array(&spread);
    free_mesh(&ball);

    mesh soup = new_soup(30, 0.5f);
    plant(&soup);
    soup.tree = kn_create_tree(kn, &(kn_tree_desc){.positions = {soup.positions, .count = 90}});
    check_mesh(&soup, 40, 0.5);
    free_mesh(&soup);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(small_meshes_skip_their_bad_triangles),
        ENTRY(any_number_of_triangles_makes_a_tree),
        ENTRY(a_mesh_of_nothing_but_bad_triangles_is_empty),
        ENTRY(triangles_may_all_lie_in_one_place_or_one_plane),
        ENTRY(slivers_and_huge_triangles_mix_with_small_ones),
        ENTRY(a_mesh_may_be_tiny_huge_or_far_away),
        ENTRY(the_most_lopsided_tree_fits_the_stack),
        ENTRY(no_ray_slips_between_triangles),
        ENTRY(a_rebuild_takes_new_indices_and_keeps_the_motion),
        ENTRY(a_tree_reads_the_games_own_layout_without_a_wait),
    };
    return RUN_WITHOUT_GL(tests);
}
