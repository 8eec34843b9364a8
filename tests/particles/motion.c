/* Motion, against closed forms. */
#include "pool.h"

static const double uneven[] = {0.016, 0.002, 0.11, 0.033, 0.0, 0.25, 0.089}; /* half a second */

static void advance_unevenly(int halves)
{
    for (size_t i = 0; i < TEST_COUNT(uneven) * (size_t)halves; i++)
        advance(uneven[i % TEST_COUNT(uneven)]);
}

/* One particle from `x` on the X axis, along +Y. */
static void throw_one(double step, float x, float speed)
{
    open_pool((kn_particles_desc){16, .step = step});
    set_emitter(
        0, (kn_emitter_desc){KN_EMIT_BOX, .position = {x}, .speed = {speed}, .lifetime = {100}});
    burst(0, 1);
}

TEST(gravity_gives_a_parabola_at_any_frame_rate)
{
    for (int fixed = 0; fixed < 2; fixed++) {
        throw_one(fixed ? 0.007 : 0, 1, 5);
        set_force(3, (kn_force_desc){KN_FORCE_GRAVITY, .vector = {2, -10, 0}});
        advance_unevenly(3);
        assert_close(look().all->position[0], 1 + 1.5 * 1.5, 2e-4);
        assert_close(look().all->position[1], 5 * 1.5 - 5 * 1.5 * 1.5, 2e-4);
    }
}

TEST(drag_tends_to_the_wind_and_a_terminal_speed)
{
    const double drags[] = {0.5, 3, 400};
    for (size_t i = 0; i < TEST_COUNT(drags); i++) {
        const double k = drags[i], terminal = -10 / k, spent = 1 - exp(-k);
        throw_one(0, 0, 5);
        set_force(0, (kn_force_desc){KN_FORCE_GRAVITY, .vector = {0, -10, 0}});
        set_force(1, (kn_force_desc){KN_FORCE_DRAG, .vector = {0, 0, 2}, .strength = (float)k});
        advance_unevenly(2);
        const kn_particle_instance *it = look().all;
        assert_close(it->position[1], terminal + (5 - terminal) * spent / k, 1e-4);
        assert_close(it->velocity[1], 5 + (terminal - 5) * spent, 1e-4);
        assert_close(it->position[2], 2 - 2 * spent / k, 1e-4);
    }
}

TEST(an_attractor_holds_a_circular_orbit)
{
    const double speed = sqrt(8 * 4 / pow(4 + 0.25, 1.5)), angle = speed / 2 * 10;
    throw_one(0.01, 3, (float)speed);
    set_force(0,
              (kn_force_desc){KN_FORCE_ATTRACTOR, .position = {1}, .strength = 8, .radius = 0.5f});
    advance(10);
    assert_close(look().all->position[0], 1 + 2 * cos(angle), 3e-3);
    assert_close(look().all->position[1], 2 * sin(angle), 3e-3);
}

TEST(a_vortex_pushes_around_its_axis_and_only_those_in_its_mask)
{
    throw_one(0, 2, 0);
    set_force(0, (kn_force_desc){KN_FORCE_VORTEX, .vector = {0, 5, 0}, .strength = 3, .radius = 2});
    set_force(1, (kn_force_desc){KN_FORCE_GRAVITY, .vector = {0, -10, 0}, .emitters = 1 << 1});
    advance(0.01);
    assert_close(look().all->velocity[2], -0.03, 1e-6);
    assert_close(look().all->velocity[1], 0, 0);
    assert_ok(kn_set_force(kn, pool, 0, NULL));
    advance(1);
    assert_close(look().all->velocity[2], -0.03, 1e-6);
}

TEST(curl_noise_stirs_with_about_its_strength)
{
    open_pool((kn_particles_desc){0});
    set_emitter(0, (kn_emitter_desc){KN_EMIT_BOX, .half_size = {9, 9, 9}});
    set_force(0, (kn_force_desc){KN_FORCE_CURL, .strength = 5});
    burst(0, 2000);
    advance(0.01);
    const sighting seen = look();
    double speed = 0, drift = 0;
    FOR_EACH_PARTICLE(it, seen)
    {
        speed += length_of(it->velocity) / 2000;
        drift += it->velocity[0] / 2000;
    }
    assert_close(speed, 0.05, 0.02);
    assert_close(drift, 0, 0.005);
}

static const float tiny_radii[] = {1e-13f, 1e-20f, 1e-30f, 1e-44f};

static void assert_all_finite(size_t count)
{
    const sighting seen = look();
    assert_int_equal(seen.count, count);
    FOR_EACH_PARTICLE(it, seen)
    {
        assert_true(isfinite(length_of(it->position)) && isfinite(length_of(it->velocity)));
    }
}

TEST(a_force_of_tiny_radius_leaves_particles_finite_at_and_around_its_centre)
{
    for (kn_force_kind kind = KN_FORCE_ATTRACTOR; kind <= KN_FORCE_CURL; kind++)
        for (size_t i = 0; i < TEST_COUNT(tiny_radii); i++) {
            const float sizes[] = {0, tiny_radii[i], 1e-14f, 100};
            open_pool((kn_particles_desc){.capacity = 64});
            for (uint32_t e = 0; e < TEST_COUNT(sizes); e++) {
                set_emitter(e, (kn_emitter_desc){KN_EMIT_SPHERE, .radius = sizes[e]});
                burst(e, 16);
            }
            set_force(0, (kn_force_desc){kind, {0, 1}, .strength = 1000, .radius = tiny_radii[i]});
            set_force(1, (kn_force_desc){KN_FORCE_CURL, .strength = 1, .radius = tiny_radii[i]});
            for (int step = 0; step < 4; step++) advance(0.01);
            assert_all_finite(64);
        }
}

TEST(an_attractor_of_tiny_radius_is_a_point_mass)
{
    const kn_force_desc point = {KN_FORCE_ATTRACTOR, .strength = 8, .radius = 1e-20f};
    throw_one(0.01, 0, 0);
    set_force(0, point);
    advance(1);
    assert_close(length_of(look().all->position), 0, 0);

    throw_one(0.01, 2, 2);
    set_force(0, point);
    advance(1);
    assert_close(look().all->position[0], 2 * cos(1), 1e-3);
    assert_close(look().all->position[1], 2 * sin(1), 1e-3);
}

TEST(a_collider_of_tiny_size_leaves_particles_finite)
{
    for (kn_collider_shape shape = KN_COLLIDE_SPHERE; shape <= KN_COLLIDE_HEIGHTS; shape++)
        for (size_t i = 0; i < TEST_COUNT(tiny_radii); i++) {
            const float size = tiny_radii[i], heights[] = {0, size, 2 * size, 0};
            const kn_view field = {make_buffer((kn_buffer_desc){sizeof heights, .data = heights}),
                                   .count = 4};
            open_pool((kn_particles_desc){.capacity = 48});
            set_emitter(0, (kn_emitter_desc){KN_EMIT_SPHERE, .radius = size});
            set_emitter(1, (kn_emitter_desc){KN_EMIT_CONE, .position = {0, 0.01f}, .radius = size,
                                             .speed = {-1}, .collision_radius = size});
            set_emitter(2, (kn_emitter_desc){.position = {-size, 0, -size}});
            for (uint32_t e = 0; e < 3; e++) burst(e, 16);
            set_collider(0, (kn_collider_desc){shape, .radius = size,
                                               .half_size = {size, size, size}, .heights = field,
                                               .columns = 2, .bounce = 0.5f, .friction = 0.5f});
            for (int step = 0; step < 4; step++) advance(0.01);
            assert_all_finite(48);
        }
}

TEST(colour_and_size_follow_the_keys)
{
    open_pool((kn_particles_desc){.capacity = 16});
    set_emitter(
        0, (kn_emitter_desc){
               .lifetime = {2},
               .size = {3},
               .color = {2, 1, 1, 1},
               .blended = true,
               .keys = {{0, 1, {1, 0, 0, 1}}, {0.5f, 2, {0, 1, 0, 0.5f}}, {1, 0, {0, 0, 1, 0}}}});
    burst(0, 1);
    advance(0.5);
    const kn_particle_instance *it = look().all;
    const double premultiplied[] = {2 * 0.5 * 0.75, 0.5 * 0.75, 0, 0.75};
    assert_close(it->life, 0.25, 1e-5);
    assert_close(it->size, 4.5, 1e-4);
    for (size_t i = 0; i < 4; i++) assert_close(it->color[i], premultiplied[i], 1e-4);
    advance(1.49);
    assert_int_equal(look().count, 1);
    advance(0.02);
    assert_int_equal(look().count, 0);
}

static void start_busy_pool(uint32_t seed, double prewarm)
{
    open_pool((kn_particles_desc){2000, seed, 0.01, .prewarm = prewarm});
    set_emitter(0, (kn_emitter_desc){KN_EMIT_SPHERE, .radius = 1, .rate = 900, .speed = {1, 3},
                                     .lifetime = {0.2f, 0.9f}});
    set_emitter(1, (kn_emitter_desc){.trigger = KN_ON_DEATH, .count = 3, .speed = {1}});
    set_force(0, (kn_force_desc){KN_FORCE_CURL, .strength = 5});
    set_collider(0, (kn_collider_desc){.position = {0, -1}, .bounce = 0.5f});
}

TEST(a_fixed_step_and_a_seed_repeat_the_same_particles)
{
    static kn_particle_instance first[2000];
    start_busy_pool(7, 0);
    advance_unevenly(3);
    const size_t count = look().count;
    assert_true(count > 1000);
    memcpy(first, look().all, count * sizeof *first);

    start_busy_pool(7, 1);
    for (int i = 0; i < 30; i++) advance(1.0 / 60);
    assert_int_equal(look().count, count);
    assert_memory_equal(look().all, first, count * sizeof *first);

    start_busy_pool(8, 1.5);
    advance(0);
    assert_memory_not_equal(look().all, first, sizeof *first);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(gravity_gives_a_parabola_at_any_frame_rate),
        ENTRY(drag_tends_to_the_wind_and_a_terminal_speed),
        ENTRY(an_attractor_holds_a_circular_orbit),
        ENTRY(a_vortex_pushes_around_its_axis_and_only_those_in_its_mask),
        ENTRY(curl_noise_stirs_with_about_its_strength),
        ENTRY(a_force_of_tiny_radius_leaves_particles_finite_at_and_around_its_centre),
        ENTRY(an_attractor_of_tiny_radius_is_a_point_mass),
        ENTRY(a_collider_of_tiny_size_leaves_particles_finite),
        ENTRY(colour_and_size_follow_the_keys),
        ENTRY(a_fixed_step_and_a_seed_repeat_the_same_particles),
    };
    return RUN_WITHOUT_GL(tests);
}
