/* How many are born, when and where. */
#include "pool.h"

TEST(a_rate_gives_exact_counts_over_uneven_frames)
{
    open_pool((kn_particles_desc){0});
    set_emitter(0, (kn_emitter_desc){.rate = 333.25, .lifetime = {100}});
    set_emitter(5, (kn_emitter_desc){.rate = 0.75, .lifetime = {100}});
    double time = 0;
    for (int frame = 0; frame < 150; frame++) {
        const double dt = (random_word() % 100) / 1024.0;
        advance(dt);
        time += dt;
        assert_int_equal(settle().born, (uint64_t)(333.25 * time) + (uint64_t)(0.75 * time));
    }
}

TEST(births_are_spread_evenly_along_a_moving_emitters_way)
{
    kn_emitter_desc mover = {.rate = 1000, .lifetime = {100}};
    open_pool((kn_particles_desc){0});
    for (int frame = 0; frame <= 10; frame++) {
        mover.position[0] = (float)frame;
        set_emitter(0, mover);
        advance(0.05);
    }
    const sighting seen = look();
    assert_int_equal(seen.count, 550);
    FOR_EACH_PARTICLE(it, seen)
    {
        assert_close(it->position[0], fmax(((double)it->id + 1) / 50 - 1, 0), 1e-4);
        assert_close(it->life * 100, 0.55 - (it->id + 1) / 1000.0, 1e-5);
    }
}

TEST(a_full_pool_counts_what_it_drops_and_takes_more_once_there_is_room)
{
    open_pool((kn_particles_desc){.capacity = 101});
    set_emitter(0, (kn_emitter_desc){.lifetime = {1}});
    burst(0, 70);
    burst(0, UINT32_MAX);
    advance(0.5);
    kn_particles_report report = settle();
    assert_int_equal(report.alive, 101);
    assert_int_equal(report.dropped, (uint64_t)UINT32_MAX - 31);
    advance(0.6);
    burst(0, 100);
    advance(0.1);
    report = settle();
    assert_int_equal(report.born, 201);
    assert_int_equal(look().count, 100);
}

/* At birth. */
static sighting emit_many(kn_emitter_desc desc)
{
    open_pool((kn_particles_desc){0});
    desc.speed[0] = 1;
    set_emitter(0, desc);
    burst(0, 4000);
    advance(1e-6);
    assert_int_equal(look().count, 4000);
    return look();
}

TEST(each_shape_fills_its_volume_evenly)
{
    double inner = 0, rising = 0;
    sighting seen = emit_many((kn_emitter_desc){KN_EMIT_SPHERE, .radius = 1, .scale = 2});
    FOR_EACH_PARTICLE(it, seen)
    {
        assert_true(length_of(it->position) < 2.0001);
        inner += length_of(it->position) < 1;
    }
    assert_close(inner / 4000, 0.125, 0.02);

    seen = emit_many((kn_emitter_desc){.shape = KN_EMIT_POINT});
    FOR_EACH_PARTICLE(it, seen) rising += it->velocity[1] > 0.5;
    assert_close(rising / 4000, 0.25, 0.025);

    /* A quarter turn about Z takes +Y to -X. */
    inner = 0;
    seen =
        emit_many((kn_emitter_desc){KN_EMIT_BOX, {5, 0, 0}, {0, 0, 1, 1}, .half_size = {1, 2, 3}});
    FOR_EACH_PARTICLE(it, seen)
    {
        assert_true(fabsf(it->position[0] - 5) < 2.001 && fabsf(it->position[1]) < 1.001 &&
                    fabsf(it->position[2]) < 3.001);
        assert_close(it->velocity[0], -1, 1e-5);
        inner += fabsf(it->position[0] - 5) < 1;
    }
    assert_close(inner / 4000, 0.5, 0.03);

    double widest = 0;
    seen = emit_many((kn_emitter_desc){KN_EMIT_CONE, .radius = 1, .spread = 0.4f});
    FOR_EACH_PARTICLE(it, seen)
    {
        assert_true(length_of(it->position) < 1.0001);
        widest = fmax(widest, acos((double)it->velocity[1]));
    }
    assert_close(widest, 0.395, 0.006);
}

TEST(a_mesh_emits_by_area_from_where_it_is_now)
{
    float corners[6][3] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 5}, {3, 0, 5}, {0, 1, 5}};
    const kn_buffer positions = make_buffer((kn_buffer_desc){.size = sizeof corners});
    const kn_buffer indices =
        make_buffer((kn_buffer_desc){12, .data = (uint16_t[]){0, 1, 2, 3, 4, 5}});
    for (int round = 0; round < 2; round++) {
        corners[4][0] = round ? 1 : 3;
        assert_ok(kn_write(kn, positions, 0, sizeof corners, corners));
        const sighting seen = emit_many(
            (kn_emitter_desc){KN_EMIT_MESH, .mesh_positions = {positions, .count = 6},
                              .mesh_indices = indices, .index_count = 6, .index_size = 2});
        double far = 0;
        FOR_EACH_PARTICLE(it, seen)
        {
            const bool is_far = it->position[2] > 1;
            assert_close(it->position[2], is_far ? 5 : 0, 1e-4);
            assert_true(it->position[0] / (is_far ? corners[4][0] : 1) + it->position[1] < 1.0001);
            assert_close(it->velocity[2], 1, 1e-5);
            far += is_far;
        }
        assert_close(far / 4000, round ? 0.5 : 0.75, 0.03);
    }
}

TEST(deaths_hits_and_flight_emit_others)
{
    open_pool((kn_particles_desc){.step = 0.01});
    set_emitter(0, (kn_emitter_desc){KN_EMIT_BOX, .speed = {-2, -2}, .lifetime = {1}});
    set_emitter(1, (kn_emitter_desc){.trigger = KN_ON_DEATH, .count = 7, .lifetime = {9}});
    set_emitter(2, (kn_emitter_desc){.trigger = KN_ON_HIT, .count = 3, .lifetime = {9}});
    set_emitter(3, (kn_emitter_desc){.trigger = KN_WHILE_ALIVE, .rate = 20.5, .lifetime = {9}});
    set_collider(0, (kn_collider_desc){.position = {0, -0.5f}, .bounce = 1, .emitters = 1});
    burst(0, 10);
    advance(1.5);
    size_t counts[4] = {0};
    const sighting seen = look();
    FOR_EACH_PARTICLE(it, seen)
    {
        counts[it->emitter]++;
        if (it->emitter != 3) assert_close(it->position[1], it->emitter == 1 ? 1 : -0.5, 0.03);
    }
    assert_memory_equal(counts, ((size_t[]){0, 70, 30, 200}), sizeof counts);
}

TEST(mistakes_are_named)
{
    assert_refused(kn_create_particles(kn, &(kn_particles_desc){0}), KN_ERROR_RANGE);
    assert_refused(kn_create_particles(kn, &(kn_particles_desc){1, .step = NAN}), KN_ERROR_USAGE);
    assert_refused(kn_create_particles(kn, &(kn_particles_desc){1, .prewarm = 1000}),
                   KN_ERROR_RANGE);
    open_pool((kn_particles_desc){16, .step = 0.01});
    assert_status(kn_burst(kn, pool, 0, 1), KN_ERROR_STATE);
    assert_status(kn_set_emitter(kn, pool, KN_MAX_EMITTERS, NULL), KN_ERROR_RANGE);
    assert_status(kn_set_emitter(kn, pool, 0, &(kn_emitter_desc){.lifetime = {-1}}),
                  KN_ERROR_USAGE);
    assert_error_has("lifetime");
    assert_status(kn_set_force(kn, pool, 0, &(kn_force_desc){.kind = KN_FORCE_VORTEX}),
                  KN_ERROR_USAGE);
    assert_status(kn_update_particles(kn, pool, &(kn_particles_update){.dt = -1}), KN_ERROR_USAGE);
    assert_status(kn_update_particles(kn, pool, &(kn_particles_update){.dt = 1e9}), KN_ERROR_RANGE);
    assert_ok(kn_destroy_particles(kn, pool));
    assert_status(kn_burst(kn, pool, 0, 1), KN_ERROR_HANDLE);
}

TEST(particles_inherit_the_emitters_velocity_at_any_frame_rate)
{
    const int rates[] = {45, 60, 144};
    for (size_t i = 0; i < TEST_COUNT(rates); i++) {
        kn_emitter_desc mover = {.lifetime = {9}, .inherit_velocity = 0.5f};
        open_pool((kn_particles_desc){256, .step = 1.0 / 60});
        for (int frame = 0; frame < 20; frame++) {
            mover.position[0] = 10 * (float)frame / (float)rates[i];
            mover.rate = frame ? 120 : 0;
            set_emitter(0, mover);
            if (frame) burst(0, 1);
            advance(1.0 / rates[i]);
        }
        const sighting seen = look();
        assert_true(seen.count > 25);
        FOR_EACH_PARTICLE(it, seen) assert_close(it->velocity[0], 5, 1e-3);
    }
}

TEST(each_burst_keeps_the_emitter_as_it_was_at_the_call)
{
    open_pool((kn_particles_desc){.capacity = 16});
    for (int i = 1; i <= 2; i++) {
        const float scale = (float)i;
        set_emitter(0, (kn_emitter_desc){KN_EMIT_BOX, .lifetime = {scale}, .speed = {5 * scale},
                                         .size = {3 * scale}});
        burst(0, 1);
    }
    set_emitter(0, (kn_emitter_desc){KN_EMIT_SPHERE, .radius = 9});
    advance(0.02);
    const sighting seen = look();
    assert_int_equal(seen.count, 2);
    FOR_EACH_PARTICLE(it, seen)
    {
        const double scale = it->id + 1;
        assert_close(it->position[1], 5 * scale * 0.02, 1e-5);
        assert_close(it->size, 3 * scale, 1e-5);
        assert_close(it->life, 0.02 / scale, 1e-5);
    }
}

TEST(a_range_may_end_at_zero_and_keys_may_jump)
{
    open_pool((kn_particles_desc){0});
    set_emitter(0, (kn_emitter_desc){KN_EMIT_BOX, .speed = {-3, 0},
                                     .keys = {{0, 1}, {0.5f, 1}, {0.5f, 4}, {1, 2}}});
    burst(0, 2000);
    advance(0.75);
    double mean = 0;
    const sighting seen = look();
    FOR_EACH_PARTICLE(it, seen)
    {
        mean += it->velocity[1] / 2000.0;
        assert_close(it->size, 3, 1e-4);
    }
    assert_close(mean, -1.5, 0.1);
}

TEST(a_look_that_cannot_be_meant_is_refused)
{
    const kn_emitter_desc wrong[] = {{.color = {1, 0.5f, 0}},
                                     {.keys = {{0, 1, {1, 0, 0}}, {1, 1, {0, 1, 0}}}},
                                     {.keys = {{0.5f, 1}, {0.2f, 1}}}};
    open_pool((kn_particles_desc){.capacity = 16});
    for (size_t i = 0; i < TEST_COUNT(wrong); i++) {
        assert_status(kn_set_emitter(kn, pool, 0, &wrong[i]), KN_ERROR_USAGE);
        assert_error_has(i < 2 ? "opacity" : "order");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(a_rate_gives_exact_counts_over_uneven_frames),
        ENTRY(births_are_spread_evenly_along_a_moving_emitters_way),
        ENTRY(a_full_pool_counts_what_it_drops_and_takes_more_once_there_is_room),
        ENTRY(each_shape_fills_its_volume_evenly),
        ENTRY(a_mesh_emits_by_area_from_where_it_is_now),
        ENTRY(deaths_hits_and_flight_emit_others),
        ENTRY(mistakes_are_named),
        ENTRY(particles_inherit_the_emitters_velocity_at_any_frame_rate),
        ENTRY(each_burst_keeps_the_emitter_as_it_was_at_the_call),
        ENTRY(a_range_may_end_at_zero_and_keys_may_jump),
        ENTRY(a_look_that_cannot_be_meant_is_refused),
    };
    return RUN_WITHOUT_GL(tests);
}
