/* A play's life: its events, its end, reloads under it, and what many of them cost. */
#include "effect.h"

static const char bullet[] =
    "{'name': 'bullet', 'burst': 1, 'shape': 'cone', 'speed': -10, 'report_hits': true,"
    " 'collide': {'kills': true}},"
    "{'trigger': 'hit', 'parent': 'bullet', 'count': 2, 'lifetime': 0.1, 'shape': 'cone',"
    " 'speed': 1, 'report_deaths': true}";

TEST(a_tag_reaches_every_event_and_all_come_before_the_play_is_over)
{
    enum { PLAYS = 40 };
    const uint64_t high = UINT64_C(7) << 40;
    open_pool((kn_particles_desc){.capacity = 256});
    set_collider(0, (kn_collider_desc){KN_COLLIDE_PLANE, .bounce = 1});
    const kn_effect effect = effect_of(bullet);
    kn_playing plays[PLAYS] = {0};
    size_t hits[PLAYS] = {0}, deaths[PLAYS] = {0};
    for (size_t frame = 0; frame < PLAYS || effect_info(effect).play_count; frame++) {
        assert_true(frame < 2 * PLAYS);
        if (frame < PLAYS)
            plays[frame] = play(effect, (kn_play_desc){{(float)frame, 1}, .tag = high + frame});
        advance(0.03);
        const kn_particles_report report = settle();
        for (size_t i = 0; i < report.event_count; i++) {
            const size_t whose = (size_t)lroundf(report.events[i].position[0]);
            assert_int_equal(report.tags[i], high + whose);
            assert_int_equal(report.events[i].emitter, KN_MAX_EMITTERS);
            (report.events[i].kind == KN_EVENT_HIT ? hits : deaths)[whose]++;
        }
        for (size_t i = 0; i <= frame && i < PLAYS; i++)
            assert_int_equal(kn_is_playing(kn, plays[i]), deaths[i] < 2);
    }
    for (size_t i = 0; i < PLAYS; i++) assert_true(hits[i] == 1 && deaths[i] == 2);

    set_emitter(0, (kn_emitter_desc){.lifetime = {0.01f}, .report_deaths = true});
    burst(0, 1);
    advance(0.03);
    const kn_particles_report report = settle();
    assert_true(report.event_count == 1 && report.tags[0] == 0);
}

TEST(effects_meet_only_the_forces_and_colliders_without_a_mask)
{
    open_pool((kn_particles_desc){.capacity = 16});
    set_force(0, (kn_force_desc){KN_FORCE_GRAVITY, .vector = {0, -20, 0}});
    set_force(1, (kn_force_desc){KN_FORCE_GRAVITY, {9, 0, 0}, .emitters = UINT32_MAX});
    set_collider(0, (kn_collider_desc){KN_COLLIDE_PLANE, {0, -1, 0}, .emitters = ~2U});
    set_collider(1, (kn_collider_desc){KN_COLLIDE_PLANE, .position = {0, -2, 0}});
    play(effect_of("{'burst': 1, 'lifetime': 2}, {'burst': 1, 'lifetime': 2, 'collide': false},"
                   "{'burst': 1, 'lifetime': 2, 'collision_radius': 0.25}"),
         (kn_play_desc){.scale = 2});
    advance(1);
    const sighting seen = look();
    assert_vector(seen.all[0].position, 0, -2, 0, 1e-3);
    assert_vector(seen.all[1].position, 0, -10, 0, 1e-3);
    assert_vector(seen.all[2].position, 0, -1.5, 0, 1e-3);
}

static const char smoke[] =
    "{'name': 'a', 'burst': 1, 'rate': 100, 'lifetime': 0.5, 'report_deaths': true},"
    "{'trigger': 'death', 'parent': 'a', 'count': 1, 'lifetime': 0.25}";

TEST(a_gentle_stop_lets_particles_finish)
{
    open_pool((kn_particles_desc){.capacity = 256});
    const kn_effect effect = effect_of(smoke);
    const kn_playing playing = play(effect, (kn_play_desc){0});
    advance(0.2);
    assert_ok(kn_stop(kn, playing));
    assert_close(run_out(playing, 0.02), 0.77, 0.03);
    const kn_particles_report report = settle();
    assert_true(report.born == 42 && report.event_count == 21 && report.alive == 0);

    const kn_playing unstarted = play(effect, (kn_play_desc){0});
    assert_ok(kn_stop(kn, unstarted));
    run_out(unstarted, 0.1);
    assert_int_equal(settle().born, 44);
}

TEST(stopping_at_once_or_destroying_the_effect_leaves_nothing_of_the_play)
{
    for (size_t destroys = 0; destroys < 2; destroys++) {
        open_pool((kn_particles_desc){.capacity = 256});
        const kn_effect effect = effect_of(smoke);
        const kn_playing playing = play(effect, (kn_play_desc){0});
        play(effect_of("{'burst': 3, 'lifetime': 9, 'size': 7}"), (kn_play_desc){0});
        advance(0.6);
        settle();
        assert_ok(destroys ? kn_destroy_effect(kn, effect) : kn_stop_now(kn, playing));
        assert_false(kn_is_playing(kn, playing));
        /* It takes the destroyed effect's number. */
        effect_of(smoke);
        advance(0);
        const sighting paused = look();
        FOR_EACH_PARTICLE(it, paused) assert_true(it->size == 0 || it->size == 7);
        advance(0.01);
        assert_int_equal(look().count, 3);
        advance(1);
        assert_int_equal(settle().event_count, 0);
    }
}

TEST(a_play_that_is_over_is_ignored_and_a_stale_effect_is_an_error)
{
    open_pool((kn_particles_desc){.capacity = 16});
    const kn_effect effect = effect_of("{'burst': 1, 'lifetime': 0.1}");
    const kn_playing old = play(effect, (kn_play_desc){0});
    run_out(old, 0.05);
    const kn_playing next = play(effect, (kn_play_desc){0});
    const kn_playing stale[] = {old, {0}, {effect.id}, {UINT64_MAX}};
    for (size_t i = 0; i < TEST_COUNT(stale); i++) {
        assert_ok(kn_move_playing(kn, stale[i], (float[]){1, 2, 3}, NULL));
        assert_ok(kn_set_playing(kn, stale[i], &(kn_play_desc){.scale = 5}));
        assert_ok(kn_stop(kn, stale[i]));
        assert_ok(kn_stop_now(kn, stale[i]));
        assert_false(kn_is_playing(kn, stale[i]));
    }
    advance(0.05);
    assert_true(look().all->size == 1 && length_of(look().all->position) == 0);
    assert_ok(kn_set_playing(kn, next, &(kn_play_desc){.tint = {0, 2, 0, 1}}));
    advance(0);
    assert_vector(look().all->color, 0, 2, 0, 0);
    assert_int_equal(hooks.log.errors, 0);

    assert_status(kn_move_playing(kn, next, (float[]){NAN, 0, 0}, NULL), KN_ERROR_USAGE);
    assert_refused(kn_play(kn, effect, &(kn_play_desc){.scale = -1}), KN_ERROR_USAGE);
    assert_error_has("kn_play: scale");
    assert_ok(kn_destroy_particles(kn, pool));
    assert_false(kn_is_playing(kn, next));
    assert_refused(kn_play(kn, effect, NULL), KN_ERROR_HANDLE);
    assert_status(kn_destroy_effect(kn, effect), KN_ERROR_HANDLE);
    assert_ok(kn_destroy_effect(kn, (kn_effect){0}));
}

TEST(clearing_a_pool_drops_its_plays_particles_and_events_on_their_way)
{
    open_pool((kn_particles_desc){.capacity = 256});
    const kn_effect effect = effect_of(smoke);
    const kn_playing old = play(effect, (kn_play_desc){0});
    set_emitter(0, (kn_emitter_desc){.lifetime = {9}});
    burst(0, 5);
    advance(0.6);
    advance(0.1);
    burst(0, 5);
    assert_ok(kn_clear_particles(kn, pool));
    assert_false(kn_is_playing(kn, old));
    assert_true(settle().event_count == 0 && settle().alive == 0);
    advance(0);
    assert_int_equal(look().count, 0);
    assert_ok(kn_clear_particles(kn, pool));
    play(effect, (kn_play_desc){0});
    advance(0.1);
    assert_int_equal(look().count, 11);
    assert_int_equal(settle().event_count, 0);
}

static void rewrite(kn_effect effect, const char *path, const char *members)
{
    const uint64_t version = effect_info(effect).version;
    write_effect(path, members);
    assert_ok(kn_file_changed(kn, path));
    const uint64_t start = kn_now();
    while (effect_info(effect).version == version && !*effect_info(effect).error) {
        assert_true((double)(kn_now() - start) < test_patience() * 1e9);
        advance(0);
        assert_ok(kn_finish(kn));
    }
}

TEST(living_particles_follow_their_emitters_through_a_reload)
{
    open_pool((kn_particles_desc){.capacity = 256});
    const char *path = write_effect(
        test_path("edited.json"),
        "'emitters': [{'name': 'gone', 'burst': 5, 'lifetime': 9, 'report_deaths': true},"
        " {'name': 'kept', 'rate': 100, 'lifetime': 9}]");
    const kn_effect effect = kn_load_effect(kn, pool, path);
    const kn_playing playing = play(effect, (kn_play_desc){0});
    advance(0.1);
    rewrite(
        effect, path,
        "'emitters': [{'name': 'kept', 'rate': 200, 'lifetime': 9, 'keys': [{'life': 0, 'size': "
        "3}]},"
        " {'name': 'late', 'burst': 2, 'delay': 0.15, 'size': 3}, {'name': 'missed', 'burst': 9}]");
    advance(0.1);
    const sighting seen = look();
    assert_int_equal(seen.count, 10 + 20 + 2);
    FOR_EACH_PARTICLE(it, seen) assert_true(it->size == 3);
    assert_int_equal(settle().event_count, 0);

    rewrite(effect, path, "'emitters': [{'rat': 1}]");
    assert_contains(effect_info(effect).error, "edited.json:1:");
    advance(0.1);
    assert_int_equal(look().count, 52);
    assert_true(kn_is_playing(kn, playing));
}

static size_t commands;

static void count_command(void *user, const kn_span *span)
{
    (void)user;
    commands += span->track == KN_TRACK_DEVICE;
}

static size_t commands_of_a_frame(void)
{
    assert_ok(kn_finish(kn));
    commands = 0;
    advance(0.02);
    assert_ok(kn_finish(kn));
    return commands;
}

TEST(launches_grow_only_with_kernels_and_each_sees_its_own_effect)
{
    reopen((kn_desc){.trace = count_command});
    open_pool((kn_particles_desc){.capacity = 1024});
    test_write(test_path("grow.cl"),
               "#include <knead/particles.cl>\n"
               "kernel void grow(global kn_particle *particles, float dt, float by) {\n"
               "    global kn_particle *p = particles + get_global_id(0);\n"
               "    if (kn_is_alive(p)) p->size += by * dt * (float)kn_effect_emitter(p);\n"
               "}\n");
    const kn_effect grown =
        load_effect("'kernel': {'file': 'grow.cl', 'name': 'grow', 'params': {'by': 50}},"
                    "'emitters': [{'burst': 1}, {'burst': 1}]");
    for (size_t i = 0; i < 20; i++) {
        const kn_effect effect = effect_of("{'burst': 1}, {'rate': 50}");
        for (size_t k = 0; k < 5; k++) play(effect, (kn_play_desc){0});
    }
    assert_int_equal(commands_of_a_frame(), 3);
    play(grown, (kn_play_desc){0});
    play(grown, (kn_play_desc){0});
    assert_int_equal(commands_of_a_frame(), 5);
    const sighting seen = look();
    double sizes = 0;
    FOR_EACH_PARTICLE(it, seen) sizes += it->size;
    assert_int_equal(seen.count, 304);
    assert_close(sizes, 306, 1e-4);
}

TEST(a_million_plays_keep_memory_flat_and_allocate_nothing)
{
    enum { FRAMES = 500, EACH = 2000, SETTLED = 20 };
    open_pool((kn_particles_desc){0});
    const kn_effect effect = effect_of("{'burst': 1, 'lifetime': 0.03}");
    long calls = 0;
    usage before = {0};
    for (size_t frame = 0; frame < FRAMES; frame++) {
        if (frame == SETTLED) before = measure_usage();
        if (frame == SETTLED) calls = hooks.allocator.calls;
        for (size_t i = 0; i < EACH; i++) {
            const kn_playing playing = kn_play(kn, effect, NULL);
            if (i % 2) kn_stop(kn, playing);
        }
        advance(0.02);
        assert_ok(kn_finish(kn));
    }
    assert_int_equal(hooks.allocator.calls, calls);
    assert_no_growth(before);
    assert_int_equal(settle().born, FRAMES * EACH);
    assert_int_equal(effect_info(effect).play_count, EACH);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(a_tag_reaches_every_event_and_all_come_before_the_play_is_over),
        ENTRY(effects_meet_only_the_forces_and_colliders_without_a_mask),
        ENTRY(a_gentle_stop_lets_particles_finish),
        ENTRY(stopping_at_once_or_destroying_the_effect_leaves_nothing_of_the_play),
        ENTRY(a_play_that_is_over_is_ignored_and_a_stale_effect_is_an_error),
        ENTRY(clearing_a_pool_drops_its_plays_particles_and_events_on_their_way),
        ENTRY(living_particles_follow_their_emitters_through_a_reload),
        ENTRY(launches_grow_only_with_kernels_and_each_sees_its_own_effect),
        ENTRY(a_million_plays_keep_memory_flat_and_allocate_nothing),
    };
    return RUN_WITHOUT_GL(tests);
}
