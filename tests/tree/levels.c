/* Levels against brute force, as their placements and meshes change. */
#include "world.h"

/* It turns, shears and scales unevenly, and half of them mirror. */
static void random_transform(float m[16], float spread)
{
    for (size_t i = 0; i < 12; i++) m[i] = 0.25f * random_float();
    const size_t first = random_word() % 3;
    for (size_t i = 0; i < 3; i++) {
        m[4 * i + (first + i) % 3] = copysignf(1.3f + 0.6f * random_float(), random_float());
        m[12 + i] = spread * random_float();
    }
}

static void put(kn_tree level, prop *props, uint32_t id, const mesh *shape)
{
    prop *placed = &props[id];
    placed->shape = shape;
    placed->mask = id % 4;
    placed->mesh_moved = false;
    memcpy(placed->before, placed->now, sizeof placed->now);
    placed->placement =
        kn_place_tree(kn, level, &(kn_placement_desc){shape->tree, placed->now, id, placed->mask});
    assert_made(placed->placement);
}

static void scatter(kn_tree level, prop *props, uint32_t id, const mesh *shape, float spread)
{
    random_transform(props[id].now, spread);
    put(level, props, id, shape);
}

static void move(prop *placed, float spread)
{
    random_transform(placed->now, spread);
    assert_ok(kn_move_placement(kn, placed->placement, placed->now));
}

static void take_away(prop *placed)
{
    assert_ok(kn_remove_placement(kn, placed->placement));
    placed->shape = NULL;
}

static void start_frame(prop *props, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        memcpy(props[i].before, props[i].now, sizeof props[i].now);
        props[i].mesh_moved = false;
    }
}

static mesh planted_ball(uint32_t rings)
{
    mesh ball = new_ball(rings);
    plant(&ball);
    return ball;
}

TEST(small_levels_keep_each_refits_motion_and_no_older)
{
    mesh soft = planted_ball(3), hard = planted_ball(2), none = new_mesh(0, 0);
    plant(&none);
    prop props[7] = {0};
    const kn_tree level = kn_create_level(kn);
    check_level(level, props, 7, 2, 1);
    assert_ok(kn_refit_tree(kn, level));
    for (uint32_t id = 0; id < 5; id++) scatter(level, props, id, id < 3 ? &soft : &hard, 2);
    scatter(level, props, 5, &none, 2);
    assert_ok(kn_refit_tree(kn, level));
    check_level(level, props, 7, 4, 1);

    /* A new placement is still, though it has been moved and its mesh has changed. */
    refit(&soft, 0.3f);
    props[0].mesh_moved = props[1].mesh_moved = props[2].mesh_moved = true;
    move(&props[0], 2);
    move(&props[3], 2);
    move(&props[3], 2);
    scatter(level, props, 6, &soft, 2);
    move(&props[6], 2);
    memcpy(props[6].before, props[6].now, sizeof props[6].now);
    assert_ok(kn_refit_tree(kn, level));
    check_level(level, props, 7, 10, 1);

    start_frame(props, 7);
    assert_ok(kn_refit_tree(kn, level));
    check_level(level, props, 7, 10, 1);
    free_mesh(&soft);
    free_mesh(&hard);
    free_mesh(&none);
}

TEST(a_level_follows_any_run_of_changes)
{
    enum { PROPS = 300, SHAPES = 12 };
    static prop props[PROPS];
    mesh shapes[SHAPES];
    for (uint32_t i = 0; i < SHAPES; i++) shapes[i] = planted_ball(2 + i % 4);
    const kn_tree level = kn_create_level(kn);
    for (uint32_t frame = 0; frame < 40; frame++) {
        start_frame(props, PROPS);
        assert_ok(kn_begin(kn));
        mesh *bent = &shapes[random_word() % SHAPES];
        refit(bent, 0.1f);
        for (size_t i = 0; i < PROPS; i++) props[i].mesh_moved = props[i].shape == bent;
        /* Few props at first, so that meshes come and go and leave gaps in the buffer. */
        const uint32_t in_play = frame < 24 ? 10 : PROPS, step = frame % 4 ? in_play / 3 : 1;
        for (uint32_t id = random_word() % step; id < in_play; id += step) {
            const uint32_t choice = props[id].shape ? random_word() % 3 : 3;
            if (choice == 0) move(&props[id], 12);
            if (choice == 1 || choice == 2) take_away(&props[id]);
            if (choice >= 2) scatter(level, props, id, &shapes[random_word() % SHAPES], 12);
        }
        assert_ok(kn_refit_tree(kn, level));
        assert_ok(kn_end(kn));
        check_level(level, props, PROPS, 16, 2);
    }
    for (uint32_t i = 0; i < SHAPES; i++) free_mesh(&shapes[i]);
}

TEST(a_placement_may_be_flat_or_have_no_size)
{
    const mesh ball = planted_ball(4);
    prop props[] = {{.now = {[0] = 1, [10] = 2}}, {.now = {[12] = 3}}};
    const kn_tree level = kn_create_level(kn);
    put(level, props, 0, &ball);
    put(level, props, 1, &ball);
    assert_ok(kn_refit_tree(kn, level));
    check_level(level, props, 2, 40, 2);
    free_mesh(&ball);
}

TEST(no_ray_slips_through_a_placement)
{
    const mesh ball = planted_ball(12);
    for (int round = 0; round < 6; round++) {
        prop placed = {0};
        const kn_tree level = kn_create_level(kn);
        scatter(level, &placed, 0, &ball, round % 2 ? 100 : 1);
        assert_ok(kn_refit_tree(kn, level));
        check_watertight(level, &placed, (float[]){0.1f, 0.2f, -0.1f});
        assert_ok(kn_destroy_tree(kn, level));
    }
    free_mesh(&ball);
}

TEST(a_binding_and_the_old_level_last_while_it_grows)
{
    const mesh small = planted_ball(2), large = planted_ball(30);
    const float top[] = {0, 50, 0}, raised[16] = {[0] = 1, [5] = 1, [10] = 1, [13] = 10};
    const kn_tree level = kn_create_level(kn);
    const kn_kernel ask = query_kernel("ask");
    assert_ok(kn_set_tree(kn, ask, "tree", level));
    assert_false(closest_by(ask, top).found);
    const kn_placement first = kn_place_tree(kn, level, &(kn_placement_desc){small.tree, .id = 7});
    assert_ok(kn_refit_tree(kn, level));

    assert_ok(kn_begin(kn));
    assert_ok(kn_remove_placement(kn, first));
    assert_made(kn_place_tree(kn, level, &(kn_placement_desc){large.tree, raised, .id = 8}));
    assert_ok(kn_destroy_tree(kn, large.tree));
    assert_int_equal(closest_by(ask, top).id, 7);
    assert_ok(kn_refit_tree(kn, level));
    assert_ok(kn_end(kn));
    assert_int_equal(closest_by(ask, top).id, 8);
    free_mesh(&small);
    free_mesh(&large);
}

static uint64_t count_launches(void)
{
    uint64_t launches = 0;
    for (size_t i = 0; kn_kernel_at(kn, i).id; i++)
        launches += kernel_info(kn_kernel_at(kn, i)).launches;
    return launches;
}

/* Over frames that each move one prop, enough of them to rebuild the level. */
static uint64_t launches_with(const mesh *shape, uint32_t count)
{
    prop *props = calloc(count, sizeof *props);
    const kn_tree level = kn_create_level(kn);
    for (uint32_t id = 0; id < count; id++) scatter(level, props, id, shape, 100);
    assert_ok(kn_refit_tree(kn, level));
    const uint64_t before = count_launches();
    for (uint32_t frame = 0; frame < 20; frame++) {
        start_frame(props, count);
        move(&props[frame], 100);
        assert_ok(kn_refit_tree(kn, level));
    }
    const uint64_t launches = count_launches() - before;
    check_level(level, props, count, 8, 3);

    assert_ok(kn_refit_tree(kn, level));
    const uint64_t at_rest = count_launches();
    assert_ok(kn_refit_tree(kn, level));
    assert_int_equal(count_launches(), at_rest);
    free(props);
    return launches;
}

TEST(launches_do_not_grow_with_the_props)
{
    const mesh ball = planted_ball(2);
    const uint64_t few = launches_with(&ball, 30), many = launches_with(&ball, 10000);
    /* The boxes take one more launch for each 256 times as many. */
    assert_in_range(many, few, few + 20 + 8);
    assert_in_range(many, 20, 20 * 6);
    free_mesh(&ball);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(small_levels_keep_each_refits_motion_and_no_older),
        ENTRY(a_level_follows_any_run_of_changes),
        ENTRY(a_placement_may_be_flat_or_have_no_size),
        ENTRY(no_ray_slips_through_a_placement),
        ENTRY(a_binding_and_the_old_level_last_while_it_grows),
        ENTRY(launches_do_not_grow_with_the_props),
    };
    return RUN_WITHOUT_GL(tests);
}
