#include "pool.h"

enum { BORN = 1500 };

/* Each falls at speed 4 onto the floor, bounces away and dies. */
static void start_rain(size_t event_capacity)
{
    open_pool((kn_particles_desc){.event_capacity = event_capacity});
    set_emitter(2, (kn_emitter_desc){KN_EMIT_BOX,
                                     {0, 2},
                                     .half_size = {1, 1, 1},
                                     .speed = {-4, -4},
                                     .lifetime = {0.8f, 1.5f},
                                     .report_hits = true,
                                     .report_deaths = true});
    set_collider(3, (kn_collider_desc){.bounce = 0.5f});
    burst(2, BORN);
}

static void note(kn_particles_report report, uint8_t seen[BORN][2])
{
    for (const kn_particle_event *event = report.events; event < report.events + report.event_count;
         event++) {
        assert_in_range(event->id, 0, BORN - 1);
        assert_int_equal(event->emitter, 2);
        assert_int_equal(seen[event->id][event->kind]++, 0);
        if (event->kind == KN_EVENT_DEATH) {
            assert_int_equal(seen[event->id][KN_EVENT_HIT], 1);
            continue;
        }
        assert_int_equal(event->collider, 3);
        assert_close(event->speed, 4, 1e-4);
        assert_close(event->normal[1], 1, 1e-6);
        assert_close(event->position[1], 0, 0.07);
        assert_close(event->velocity[1], 2, 1e-4);
    }
}

TEST(every_event_comes_once_however_seldom_the_game_polls)
{
    for (int period = 1; period < 20; period += 9) {
        uint8_t seen[BORN][2] = {{0}};
        start_rain(2 * BORN);
        for (int frame = 0; frame < 100; frame++) {
            kn_particles_report report;
            advance(0.02);
            if (frame % period) continue;
            assert_ok(kn_poll_particles(kn, pool, &report));
            note(report, seen);
        }
        note(settle(), seen);
        const kn_particles_report last = settle();
        note(last, seen);
        assert_int_equal(last.lost_events, 0);
        for (size_t id = 0; id < BORN; id++) assert_int_equal(seen[id][KN_EVENT_DEATH], 1);
    }
}

TEST(overflow_is_counted)
{
    start_rain(10);
    size_t delivered = 0;
    kn_particles_report report = {0};
    for (int frame = 0; frame < 20; frame++) {
        advance(0.1);
        report = settle();
        delivered += report.event_count;
    }
    assert_true(report.lost_events > 0);
    assert_int_equal(delivered + report.lost_events, 2 * BORN);
}

TEST(neither_updating_nor_polling_waits_for_the_device)
{
    kn_particles_report report;
    start_rain(0);
    advance(0.1);
    settle();
    close_gate();
    for (int frame = 0; frame < 8; frame++) {
        advance(0.03);
        assert_ok(kn_poll_particles(kn, pool, &report));
        assert_int_equal(report.event_count, 0);
    }
    open_gate();
    assert_true(settle().event_count > 0);
}

TEST(a_paused_game_gets_the_rest_by_polling)
{
    open_pool((kn_particles_desc){.capacity = 16});
    set_emitter(0, (kn_emitter_desc){.lifetime = {0.01f}, .report_deaths = true});
    for (int frame = 0; frame < 20; frame++) {
        burst(0, 1);
        advance(0.02);
    }
    size_t delivered = 0;
    for (int poll = 0; poll < 3; poll++) delivered += settle().event_count;
    assert_int_equal(delivered, 20);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(every_event_comes_once_however_seldom_the_game_polls),
        ENTRY(overflow_is_counted),
        ENTRY(neither_updating_nor_polling_waits_for_the_device),
        ENTRY(a_paused_game_gets_the_rest_by_polling),
    };
    return RUN_WITHOUT_GL(tests);
}
