/* When, where and how many an effect's plays emit. */
#include "effect.h"

static const float quarter_turn[4] = {0, 0, 0.70710678f, 0.70710678f}; /* +X to +Y, +Y to -X */

static int by_size(const void *a, const void *b)
{
    const double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

static void check_birth_times(const double *expected, size_t count, double step, double frame)
{
    enum { MOST = 256, LIFETIME = 10 };
    open_pool((kn_particles_desc){MOST, .step = step});
    play(effect_of("{'delay': 0.11, 'burst': 3, 'rate': 50, 'duration': 0.13, 'period': 0.31,"
                   " 'loops': 4, 'lifetime': 10},"
                   "{'burst': 1, 'period': 0.023, 'loops': 9, 'lifetime': 10}"),
         (kn_play_desc){0});
    double now = 0;
    while (now < 1.6) {
        const double dt = frame > 0 ? frame : 0.12 * pow(random_float(), 4);
        advance(dt);
        now += dt;
        size_t surely = 0, maybe = 0;
        for (size_t i = 0; i < count; i++) {
            surely += expected[i] < now - 1e-6;
            maybe += expected[i] < now + step + 1e-6;
        }
        assert_in_range(settle().born, surely, maybe);
    }
    const sighting seen = look();
    assert_int_equal(seen.count, count);
    double times[MOST];
    for (size_t i = 0; i < count; i++) times[i] = now - (double)seen.all[i].life * LIFETIME;
    qsort(times, count, sizeof *times, by_size);
    for (size_t i = 0; i < count; i++) assert_close(times[i], expected[i], 1e-4);
}

TEST(births_keep_their_times_at_any_frame_rate)
{
    double expected[64];
    size_t count = 0;
    for (size_t loop = 0; loop < 9; loop++) expected[count++] = 0.023 * (double)loop;
    for (size_t i = 0; i < 12; i++) expected[count++] = 0.11 + 0.31 * floor((double)i / 3);
    /* The nth at the rate comes once the emitter has been on for n / 50 seconds. */
    for (size_t n = 1; n <= 26; n++) {
        const double on = (double)n / 50, loop = ceil(on / 0.13 - 1e-9) - 1;
        expected[count++] = 0.11 + 0.31 * loop + on - 0.13 * loop;
    }
    qsort(expected, count, sizeof *expected, by_size);
    check_birth_times(expected, count, 0, 1 / 144.0);
    check_birth_times(expected, count, 0, 0.4);
    check_birth_times(expected, count, 0, 0);
    check_birth_times(expected, count, 0.025, 0);
}

TEST(a_burst_shorter_than_a_frame_is_drawn_once_from_its_first_key)
{
    const double frames[] = {1 / 30.0, 0.1}, delays[] = {0, 0.02};
    for (size_t i = 0; i < 4; i++) {
        char text[256];
        snprintf(text, sizeof text,
                 "{'burst': 2, 'delay': %g, 'lifetime': 0.03, 'report_deaths': true,"
                 " 'keys': [{'life': 0, 'size': 5}, {'life': 1, 'size': 1}]}",
                 delays[i / 2]);
        open_pool((kn_particles_desc){.capacity = 16});
        play(effect_of(text), (kn_play_desc){0});
        advance(frames[i % 2]);
        const sighting seen = look();
        assert_int_equal(seen.count, 2);
        FOR_EACH_PARTICLE(it, seen) assert_true(it->size == 5 && it->life == 0);
        advance(frames[i % 2]);
        assert_int_equal(look().count, 0);
        assert_int_equal(settle().event_count, 2);
    }
    set_emitter(0, (kn_emitter_desc){.lifetime = {0.03f}});
    burst(0, 1);
    advance(1 / 30.0);
    assert_int_equal(look().count, 0);
}

static sighting fly_for_a_while(kn_play_desc desc)
{
    open_pool((kn_particles_desc){.capacity = 256});
    play(effect_of("{'name': 'a', 'burst': 20, 'shape': 'sphere', 'radius': 0.3, 'speed': [1, 2],"
                   " 'position': [1, 0, 0], 'lifetime': [0.2, 1], 'size': [0.1, 0.2], 'forces': ["
                   "  {'kind': 'attractor', 'position': [0, 1, 0], 'strength': 3},"
                   "  {'kind': 'vortex', 'vector': [0, 1, 0], 'strength': 2},"
                   "  {'kind': 'drag', 'strength': 0.5}]},"
                   "{'trigger': 'death', 'parent': 'a', 'count': 3, 'shape': 'cone', 'speed': 1,"
                   " 'position': [0, 0, 0.5]}"),
         desc);
    for (size_t frame = 0; frame < 5; frame++) advance(0.1);
    return look();
}

TEST(a_play_is_a_moved_turned_scaled_and_tinted_copy)
{
    kn_particle_instance plain[256];
    const sighting first = fly_for_a_while((kn_play_desc){0});
    assert_true(first.count > 20);
    memcpy(plain, first.all, first.count * sizeof *plain);
    kn_play_desc desc = {{5, 6, 7}, .scale = 3, .tint = {1, 0.5f, 0, 0.5f}};
    memcpy(desc.rotation, quarter_turn, sizeof desc.rotation);
    const sighting copy = fly_for_a_while(desc);
    assert_int_equal(copy.count, first.count);
    for (size_t i = 0; i < copy.count; i++) {
        const float *p = plain[i].position;
        assert_vector(copy.all[i].position, 5 - 3 * p[1], 6 + 3 * p[0], 7 + 3 * p[2], 1e-4);
        assert_close(copy.all[i].size, 3 * plain[i].size, 1e-6);
        assert_vector(copy.all[i].color, 0.5, 0.25, 0, 1e-6);
        assert_int_equal(copy.all[i].emitter, KN_MAX_EMITTERS);
    }
}

TEST(gravity_grows_with_a_play_but_does_not_turn_with_it)
{
    open_pool((kn_particles_desc){.capacity = 16});
    kn_play_desc desc = {.scale = 2};
    memcpy(desc.rotation, quarter_turn, sizeof desc.rotation);
    play(effect_of(
             "{'burst': 1, 'lifetime': 2, 'forces': [{'kind': 'gravity', 'vector': [0, -3, 0]}]}"),
         desc);
    advance(1);
    assert_vector(look().all->position, 0, -3, 0, 1e-4);
}

TEST(a_rate_and_the_distance_thin_out_rates_and_bursts)
{
    open_pool((kn_particles_desc){.capacity = 1024});
    const kn_effect effect =
        load_effect("'cull_distance': [10, 20], 'emitters': ["
                    "{'burst': 40, 'rate': 100, 'duration': 1}, {'burst': 1}]");
    const struct {
        float distance, rate;
        size_t births;
    } cases[] = {{0, 0, 141}, {10, 2, 282}, {15, 1, 71}, {17.5f, 2, 71}, {20, 1, 0}, {0, 1e-9f, 0}};
    for (size_t i = 0; i < TEST_COUNT(cases); i++) {
        const uint64_t before = settle().born;
        run_out(play(effect, (kn_play_desc){{0, 0, cases[i].distance}, .rate = cases[i].rate}),
                0.3);
        assert_int_equal(settle().born - before, cases[i].births);
    }
}

TEST(a_moving_play_leaves_world_particles_on_its_way_and_carries_local_ones)
{
    for (size_t fixed = 0; fixed < 2; fixed++) {
        open_pool((kn_particles_desc){256, .step = fixed ? 0.05 : 0});
        const kn_playing playing = play(
            effect_of(
                "{'rate': 100, 'size': 1, 'lifetime': 9},"
                "{'rate': 100, 'size': 2, 'lifetime': 9, 'local': true, 'position': [1, 0, 0]}"),
            (kn_play_desc){0});
        advance(0.1);
        assert_ok(kn_move_playing(kn, playing, (float[]){0, 0, 10}, quarter_turn));
        advance(0.1);
        /* A paused game, or a frame between two fixed steps. */
        assert_ok(kn_move_playing(kn, playing, (float[]){0, 0, 20}, NULL));
        advance(0);
        const sighting seen = look();
        const kn_particle_detail *details = look_at_details();
        assert_int_equal(seen.count, 40);
        FOR_EACH_PARTICLE(it, seen)
        {
            const double born = 0.2 - it->life * 9;
            if (it->size == 1) assert_vector(it->position, 0, 0, fmax(born - 0.1, 0) * 100, 1e-3);
            if (it->size == 2) assert_vector(it->position, 0, 1, 20, 1e-4);
            if (it->size == 2) assert_vector(details[it - seen.all].axis, -1, 0, 0, 1e-5);
        }
    }
}

TEST(a_play_can_make_every_emitter_local_and_passes_on_its_velocity_otherwise)
{
    open_pool((kn_particles_desc){.capacity = 16});
    const kn_effect effect = effect_of("{'burst': 1, 'delay': 0.1, 'inherit_velocity': 0.5}");
    const kn_playing plays[] = {play(effect, (kn_play_desc){.local = true}),
                                play(effect, (kn_play_desc){.local = false})};
    for (size_t frame = 0; frame < 10; frame++) {
        for (size_t i = 0; i < 2; i++)
            assert_ok(kn_move_playing(kn, plays[i], (float[]){(float)(frame + 1), 0, 0}, NULL));
        advance(0.02);
    }
    const sighting seen = look();
    assert_vector(seen.all[0].position, 10, 0, 0, 1e-4);
    assert_vector(seen.all[1].velocity, 25, 0, 0, 1e-3);
    assert_vector(seen.all[1].position, 7.5, 0, 0, 1e-3);
}

TEST(a_child_takes_its_parents_colour_only_when_asked)
{
    open_pool((kn_particles_desc){.capacity = 16});
    play(effect_of("{'name': 'a', 'burst': 1, 'lifetime': 0.05, 'color': [1, 0.5, 0]},"
                   "{'trigger': 'death', 'parent': 'a', 'count': 1},"
                   "{'trigger': 'death', 'parent': 'a', 'count': 1, 'inherit_color': true,"
                   " 'color': [2, 2, 2]}"),
         (kn_play_desc){.tint = {0.5f, 0.5f, 0.5f, 1}});
    for (size_t frame = 0; frame < 5; frame++) advance(0.02);
    const sighting seen = look();
    assert_int_equal(seen.count, 2);
    assert_vector(seen.all[0].color, 0.5, 0.5, 0.5, 1e-6);
    assert_vector(seen.all[1].color, 1, 0.5, 0, 1e-6);
}

static size_t count_of_size(float size)
{
    const sighting seen = look();
    size_t count = 0;
    FOR_EACH_PARTICLE(it, seen) count += it->size == size;
    return count;
}

TEST(a_full_pool_drops_births_by_priority_and_counts_them)
{
    open_pool((kn_particles_desc){.capacity = 100});
    const kn_effect low = load_effect("'priority': -1, 'emitters': [{'burst': 90, 'size': 1}]"),
                    plain = effect_of("{'burst': 20, 'size': 2}"),
                    high = load_effect("'priority': 5, 'emitters': [{'burst': 10, 'size': 3}]");
    play(low, (kn_play_desc){0});
    advance(0.01);
    assert_int_equal(count_of_size(1), 75);

    play(low, (kn_play_desc){0});
    play(plain, (kn_play_desc){0});
    set_emitter(0, (kn_emitter_desc){.size = {4}});
    burst(0, 7);
    play(high, (kn_play_desc){0});
    advance(0.01);
    const size_t expected[] = {75, 8, 10, 7};
    for (size_t i = 0; i < 4; i++) assert_int_equal(count_of_size((float)i + 1), expected[i]);
    const kn_particles_report report = settle();
    assert_int_equal(report.born, 100);
    assert_int_equal(report.dropped, 15 + 90 + 12);
}

TEST(sub_emitters_outrank_ordinary_births_and_not_those_of_a_higher_priority)
{
    open_pool((kn_particles_desc){.capacity = 21});
    const kn_effect plain = effect_of("{'burst': 10, 'size': 2}"),
                    high = load_effect("'priority': 1, 'emitters': [{'burst': 6, 'size': 3}]");
    play(effect_of("{'name': 'a', 'burst': 1, 'lifetime': 0.03},"
                   "{'trigger': 'death', 'parent': 'a', 'count': 10, 'size': 4}"),
         (kn_play_desc){0});
    advance(0.02);
    advance(0.02);
    play(plain, (kn_play_desc){0});
    play(high, (kn_play_desc){0});
    advance(0.02);
    assert_int_equal(count_of_size(3), 6);
    assert_int_equal(count_of_size(4), 10);
    assert_int_equal(count_of_size(2), 4);
}

TEST(each_play_emits_from_its_own_mesh_as_it_is_now)
{
    float corners[] = {0, 0, 0, 0, 0, 1, 1, 0, 0, 0, 5, 0, 0, 5, 1, 1, 5, 0};
    open_pool((kn_particles_desc){.capacity = 256});
    const kn_buffer buffer = make_buffer((kn_buffer_desc){sizeof corners, .data = corners});
    const kn_effect effect = effect_of("{'shape': 'mesh', 'rate': 500, 'lifetime': 0.05}");
    assert_refused(kn_play(kn, effect, NULL), KN_ERROR_USAGE);
    assert_error_has("mesh_positions");
    for (size_t i = 0; i < 2; i++)
        play(effect,
             (kn_play_desc){{0, 0, 10 * (float)i},
                            .mesh_positions = {buffer, i * sizeof corners / 2, .count = 3}});
    advance(0.1);
    corners[10] = corners[13] = corners[16] = 7;
    assert_ok(kn_write(kn, buffer, 0, sizeof corners, corners));
    advance(0.1);
    const sighting seen = look();
    size_t far = 0;
    FOR_EACH_PARTICLE(it, seen)
    {
        const bool is_far = it->position[2] > 5;
        far += is_far;
        assert_close(it->position[1], is_far ? 7 : 0, 1e-5);
        assert_true(it->position[0] + it->position[2] - (is_far ? 10.0f : 0.0f) <= 1.0001f);
    }
    assert_in_range(far, 24, 26);
    assert_int_equal(seen.count, 2 * far);
}

/* Every ribbon here runs along x, a particle every `gap`, at a z of its own. */
static void check_ribbons(size_t ribbons, double gap)
{
    const sighting seen = look();
    const kn_particle_detail *details = look_at_details();
    size_t ends = 0, joined = 0;
    for (size_t i = 0; i < seen.count; i++) {
        kn_particle_look its;
        assert_ok(kn_get_particle_look(kn, pool, details[i].look, &its));
        if (its.kind != KN_LOOK_RIBBON) continue;
        const float *p = seen.all[i].position;
        if (details[i].previous_position[0] == p[0]) {
            ends++;
            continue;
        }
        joined++;
        assert_vector(details[i].previous_position, p[0] - gap, 0, p[2], 1e-3);
        assert_vector(details[i].axis, 1, 0, 0, 1e-5);
        assert_vector(details[i].previous_axis, 1, 0, 0, 1e-5);
        assert_true(details[i].previous_life >= seen.all[i].life);
    }
    assert_int_equal(ends, ribbons);
    assert_true(joined >= 5 * ribbons);
}

TEST(a_ribbon_joins_only_its_own_plays_particles_across_frames_and_reused_slots)
{
    open_pool((kn_particles_desc){.capacity = 256});
    const kn_effect effect =
        effect_of("{'rate': 100, 'lifetime': 0.1, 'look': {'kind': 'ribbon'}}");
    kn_playing plays[3];
    for (size_t i = 0; i < 3; i++)
        plays[i] = play(effect, (kn_play_desc){.position = {0, 0, (float)i}});
    double now = 0;
    for (size_t frame = 0; frame < 20; frame++) {
        const double dt = frame % 3 ? 0.004 : 0.047;
        now += dt;
        for (size_t i = 0; i < 3; i++)
            assert_ok(kn_move_playing(kn, plays[i], (float[]){(float)now * 10, 0, (float)i}, NULL));
        assert_ok(kn_update_particles(kn, pool, &(kn_particles_update){dt, true, {3, 4, 5}}));
    }
    check_ribbons(3, 0.1);
}

TEST(each_parent_trails_a_ribbon_of_its_own)
{
    open_pool((kn_particles_desc){.capacity = 256});
    play(effect_of("{'name': 'a', 'burst': 4, 'shape': 'box', 'half_size': [0, 0, 5], 'speed': 8,"
                   " 'rotation': [0, 0, -1, 1]},"
                   "{'trigger': 'alive', 'parent': 'a', 'rate': 128, 'lifetime': 0.1,"
                   " 'look': {'kind': 'ribbon'}}"),
         (kn_play_desc){0});
    for (size_t frame = 0; frame < 16; frame++) advance(1 / 64.0);
    check_ribbons(4, 1 / 16.0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(births_keep_their_times_at_any_frame_rate),
        ENTRY(a_burst_shorter_than_a_frame_is_drawn_once_from_its_first_key),
        ENTRY(a_play_is_a_moved_turned_scaled_and_tinted_copy),
        ENTRY(gravity_grows_with_a_play_but_does_not_turn_with_it),
        ENTRY(a_rate_and_the_distance_thin_out_rates_and_bursts),
        ENTRY(a_moving_play_leaves_world_particles_on_its_way_and_carries_local_ones),
        ENTRY(a_play_can_make_every_emitter_local_and_passes_on_its_velocity_otherwise),
        ENTRY(a_child_takes_its_parents_colour_only_when_asked),
        ENTRY(a_full_pool_drops_births_by_priority_and_counts_them),
        ENTRY(sub_emitters_outrank_ordinary_births_and_not_those_of_a_higher_priority),
        ENTRY(each_play_emits_from_its_own_mesh_as_it_is_now),
        ENTRY(a_ribbon_joins_only_its_own_plays_particles_across_frames_and_reused_slots),
        ENTRY(each_parent_trails_a_ribbon_of_its_own),
    };
    return RUN_WITHOUT_GL(tests);
}
