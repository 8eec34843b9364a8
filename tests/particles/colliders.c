#include "pool.h"

static void drop_one(float height, float sideways, kn_collider_desc floor)
{
    open_pool((kn_particles_desc){16, .step = 0.002});
    /* A quarter turn about -Z takes +Y to +X. */
    set_emitter(
        0, (kn_emitter_desc){
               KN_EMIT_BOX, {0, height}, {0, 0, -1, 1}, .speed = {sideways}, .lifetime = {100}});
    set_force(0, (kn_force_desc){KN_FORCE_GRAVITY, .vector = {0, -10, 0}});
    set_collider(0, floor);
    burst(0, 1);
}

TEST(a_bounce_keeps_its_share_of_the_speed)
{
    drop_one(5, 0, (kn_collider_desc){.bounce = 0.6f});
    advance(1 + 0.6); /* down, and up to the top again */
    assert_close(look().all->position[1], 5 * 0.6 * 0.6, 0.02);
    advance(9);
    assert_close(look().all->position[1], 0, 1e-3);
}

TEST(friction_stops_a_slide_where_coulomb_says)
{
    drop_one(0, 4, (kn_collider_desc){.friction = 0.5f});
    advance(2);
    assert_close(look().all->position[0], 4 * 4 / (2 * 0.5 * 10), 0.02);
    assert_close(look().all->velocity[0], 0, 1e-4);
}

TEST(a_thin_box_stops_a_fast_particle_and_may_kill_it)
{
    for (int kills = 0; kills < 2; kills++) {
        drop_one(
            0, 900,
            (kn_collider_desc){KN_COLLIDE_BOX, {3}, .half_size = {0.01f, 9, 9}, .kills = kills});
        advance(0.1);
        assert_int_equal(look().count, !kills);
        if (!kills) assert_close(look().all->position[0], 2.99, 0.01);
    }
}

static double hill(double x, double z)
{
    return 0.3 * x - 0.1 * z + 0.05 * x * z - 1; /* which bilinear filtering keeps exact */
}

TEST(no_particle_is_ever_inside_a_collider)
{
    float heights[7][9];
    for (int row = 0; row < 7; row++)
        for (int column = 0; column < 9; column++)
            heights[row][column] = (float)hill(column - 4, row - 3);
    open_pool((kn_particles_desc){.capacity = 3000});
    set_emitter(0, (kn_emitter_desc){KN_EMIT_BOX,
                                     {0, 2},
                                     .half_size = {3, 2, 2.5f},
                                     .rate = 1500,
                                     .speed = {0, 9},
                                     .spread = 3,
                                     .lifetime = {2}});
    set_force(0, (kn_force_desc){KN_FORCE_GRAVITY, .vector = {0, -10, 0}});
    set_collider(0, (kn_collider_desc){KN_COLLIDE_PLANE, {0, -1.2f}, .bounce = 0.3f});
    set_collider(1,
                 (kn_collider_desc){KN_COLLIDE_SPHERE, {-1.5f, 0.5f}, .radius = 1, .bounce = 0.8f});
    set_collider(2, (kn_collider_desc){KN_COLLIDE_BOX,
                                       {1.5f, 1.5f},
                                       {0, 1, 0, 1},
                                       .half_size = {1, 0.5f, 0.6f},
                                       .friction = 0.4f});
    set_collider(7, (kn_collider_desc){
                        KN_COLLIDE_HEIGHTS, .half_size = {4, 0, 3}, .columns = 9, .bounce = 0.2f,
                        .heights = {make_buffer((kn_buffer_desc){sizeof heights, .data = heights}),
                                    .count = 63}});
    const double slack = 1e-3;
    size_t on_hill = 0;
    for (int frame = 0; frame < 90; frame++) {
        advance(0.03);
        const sighting seen = look();
        FOR_EACH_PARTICLE(it, seen)
        {
            const double x = it->position[0], y = it->position[1], z = it->position[2];
            assert_true(y > -1.2 - slack);
            assert_true(hypot(hypot(x + 1.5, y - 0.5), z) > 1 - slack);
            assert_true(fmax(fmax(fabs(x - 1.5) - 0.6, fabs(y - 1.5) - 0.5), fabs(z) - 1) > -slack);
            if (fabs(x) > 4 || fabs(z) > 3) continue;
            assert_true(y > hill(x, z) - slack);
            on_hill += y < hill(x, z) + slack;
        }
    }
    assert_true(on_hill > 100);
}

TEST(a_dropped_particle_comes_to_rest)
{
    open_pool((kn_particles_desc){.capacity = 16});
    set_emitter(0, (kn_emitter_desc){.position = {0, 1}, .lifetime = {100}, .report_hits = true});
    set_force(0, (kn_force_desc){KN_FORCE_GRAVITY, .vector = {0, -9.81f, 0}});
    set_collider(0, (kn_collider_desc){.bounce = 0.5f});
    burst(0, 1);
    size_t hits = 0;
    double last_hit = 0;
    for (int frame = 1; frame <= 600; frame++) {
        advance(1.0 / 60);
        const size_t count = settle().event_count;
        hits += count;
        if (count) last_hit = frame / 60.0;
    }
    printf("%zu hits, the last at %.2f s\n", hits, last_hit);
    /* Endless bounces would take (1 + e) / (1 - e) times the first fall: 1.35 s. */
    assert_true(hits >= 4 && hits <= 8 && last_hit > 1.1 && last_hit <= 1.4);
    assert_close(look().all->position[1], 0, 1e-4);
    assert_close(length_of(look().all->velocity), 0, 1e-4);
}

TEST(balls_come_to_rest_on_rough_ground_and_in_its_creases)
{
    enum { SIDE = 17, BALLS = 300 };
    float heights[SIDE][SIDE];
    for (int i = 0; i < SIDE * SIDE; i++)
        heights[i / SIDE][i % SIDE] =
            0.1f * random_float() + (float)(i % SIDE - 8) * (i % SIDE < 8 ? -0.1f : 0.5f);
    open_pool((kn_particles_desc){.capacity = BALLS});
    set_emitter(0, (kn_emitter_desc){KN_EMIT_BOX,
                                     {0, 3},
                                     .half_size = {1.5f, 0, 1.5f},
                                     .lifetime = {99},
                                     .collision_radius = 0.1f,
                                     .report_hits = true});
    set_force(0, (kn_force_desc){KN_FORCE_GRAVITY, .vector = {0, -9.81f, 0}});
    set_collider(0, (kn_collider_desc){
                        KN_COLLIDE_HEIGHTS, .half_size = {4, 0, 4}, .columns = SIDE,
                        .heights = {make_buffer((kn_buffer_desc){sizeof heights, .data = heights}),
                                    .count = SIDE * SIDE},
                        .bounce = 0.3f, .friction = 0.2f});
    burst(0, BALLS);
    size_t late_hits = 0;
    for (int frame = 0; frame < 600; frame++) {
        advance(1.0 / 60);
        const size_t hits = settle().event_count;
        if (frame >= 480) late_hits += hits;
    }
    const sighting seen = look();
    size_t moving = 0;
    FOR_EACH_PARTICLE(it, seen) moving += length_of(it->velocity) > 0.2;
    assert_int_equal(seen.count, BALLS);
    assert_int_equal(moving, 0);
    assert_int_equal(late_hits, 0);
}

TEST(a_ball_keeps_its_radius_from_a_slope)
{
    const float heights[] = {-3, 3, -3, 3};
    open_pool((kn_particles_desc){.capacity = 16});
    set_emitter(0,
                (kn_emitter_desc){.position = {0, 1}, .lifetime = {9}, .collision_radius = 0.2f});
    set_force(0, (kn_force_desc){KN_FORCE_GRAVITY, .vector = {0, -9.81f, 0}});
    set_collider(0, (kn_collider_desc){
                        KN_COLLIDE_HEIGHTS, .half_size = {4, 0, 4}, .columns = 2,
                        .heights = {make_buffer((kn_buffer_desc){sizeof heights, .data = heights}),
                                    .count = 4},
                        .friction = 2});
    burst(0, 1);
    advance(1);
    const float *at = look().all->position;
    assert_close(0.8 * at[1] - 0.6 * at[0], 0.2, 1e-4);
}

TEST(no_shot_passes_through_a_ridge)
{
    enum { COLUMNS = 81, SHOTS = 1000 };
    float heights[2][COLUMNS] = {0};
    heights[0][COLUMNS / 2] = heights[1][COLUMNS / 2] = 2; /* its foot is two cells of 0.25 */
    const kn_view field = {make_buffer((kn_buffer_desc){sizeof heights, .data = heights}),
                           .count = 2 * COLUMNS};
    const float speeds[] = {5, 50, 500, 50000};
    for (size_t i = 0; i < 2 * TEST_COUNT(speeds); i++) {
        open_pool((kn_particles_desc){.capacity = SHOTS});
        set_emitter(0, (kn_emitter_desc){KN_EMIT_BOX,
                                         {-3, 0.9f},
                                         {0, 0, -1, 1},
                                         .half_size = {0.8f, 2, 5},
                                         .speed = {speeds[i / 2]},
                                         .lifetime = {9},
                                         .report_hits = true});
        set_collider(0, (kn_collider_desc){KN_COLLIDE_HEIGHTS, .half_size = {10, 0, 10},
                                           .heights = field, .columns = COLUMNS, .bounce = 1,
                                           .kills = i % 2});
        burst(0, SHOTS);
        advance(1.2);
        const sighting seen = look();
        assert_int_equal(seen.count, i % 2 ? 0 : SHOTS);
        FOR_EACH_PARTICLE(it, seen) assert_true(it->position[0] < 0);
        const kn_particles_report report = settle();
        assert_true(report.event_count >= SHOTS);
        for (size_t k = 0; i % 2 && k < report.event_count; k++) {
            const float *at = report.events[k].position;
            assert_close(at[0], -0.25 * (1 - at[1] / 2.0), 2e-3 + 1e-7 * speeds[i / 2]);
        }
    }
}

TEST(a_swung_capsule_sweeps_particles_before_it)
{
    open_pool((kn_particles_desc){.capacity = 500});
    set_emitter(
        0, (kn_emitter_desc){KN_EMIT_BOX, {2}, .half_size = {1, 0.9f, 0.02f}, .lifetime = {9}});
    burst(0, 500);
    advance(0.01);
    /* It passes through where they all are within one update. */
    set_collider(
        0, (kn_collider_desc){
               KN_COLLIDE_CAPSULE, {4}, .half_size = {0, 1, 0}, .radius = 0.1f, .velocity = {240}});
    advance(1.0 / 60);
    const sighting seen = look();
    assert_int_equal(seen.count, 500);
    FOR_EACH_PARTICLE(it, seen)
    {
        assert_true(hypot(it->position[0] - 4.0, it->position[2]) > 0.1 - 1e-3);
        assert_true(it->velocity[0] > 200);
    }
}

TEST(an_emitter_may_have_its_own_response)
{
    drop_one(5, 0, (kn_collider_desc){.bounce = 0.6f});
    kn_emitter_desc other = {.position = {0, 5}, .lifetime = {100}, .bounce = 0.2f};
    assert_status(kn_set_emitter(kn, pool, 1, &other), KN_ERROR_USAGE);
    assert_error_has("own_response");
    other.own_response = true;
    set_emitter(1, other);
    other.kills = true;
    set_emitter(2, other);
    burst(1, 1);
    burst(2, 1);
    advance(1 + 0.2);
    const sighting seen = look();
    assert_int_equal(seen.count, 2);
    const float first = seen.all[0].position[1], second = seen.all[1].position[1];
    assert_close(fminf(first, second), 5 * 0.2 * 0.2, 0.02);
    assert_close(fmaxf(first, second), 6 * 0.2 - 5 * 0.2 * 0.2, 0.02);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(a_bounce_keeps_its_share_of_the_speed),
        ENTRY(friction_stops_a_slide_where_coulomb_says),
        ENTRY(a_thin_box_stops_a_fast_particle_and_may_kill_it),
        ENTRY(no_particle_is_ever_inside_a_collider),
        ENTRY(a_dropped_particle_comes_to_rest),
        ENTRY(balls_come_to_rest_on_rough_ground_and_in_its_creases),
        ENTRY(a_ball_keeps_its_radius_from_a_slope),
        ENTRY(no_shot_passes_through_a_ridge),
        ENTRY(a_swung_capsule_sweeps_particles_before_it),
        ENTRY(an_emitter_may_have_its_own_response),
    };
    return RUN_WITHOUT_GL(tests);
}
