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

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(a_bounce_keeps_its_share_of_the_speed),
        ENTRY(friction_stops_a_slide_where_coulomb_says),
        ENTRY(a_thin_box_stops_a_fast_particle_and_may_kill_it),
        ENTRY(no_particle_is_ever_inside_a_collider),
    };
    return RUN_WITHOUT_GL(tests);
}
