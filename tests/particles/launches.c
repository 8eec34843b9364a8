/* What an update asks of the device, and that few launches give what many do. */
#include "pool.h"

enum { SYSTEMS = 6, LARGE_POOL = 1 << 16 };

static size_t commands;

static void count_command(void *user, const kn_span *span)
{
    (void)user;
    commands += span->track == KN_TRACK_DEVICE;
}

static void update_sorted(kn_particles system, double dt)
{
    assert_ok(kn_update_particles(kn, system, &(kn_particles_update){dt, true, {3, 4, 5}}));
}

static size_t commands_of_a_frame(const kn_particles *systems, size_t count)
{
    assert_ok(kn_finish(kn));
    commands = 0;
    assert_ok(kn_begin(kn));
    for (size_t i = 0; i < count; i++) update_sorted(systems[i], 0.02);
    assert_ok(kn_end(kn));
    assert_ok(kn_finish(kn));
    return commands;
}

static bool works_in_groups(void)
{
    return device_info().type != KN_DEVICE_CPU || getenv("KNEAD_ALGORITHMS");
}

TEST(small_systems_share_their_launches_a_write_and_a_read)
{
    reopen((kn_desc){.trace = count_command});
    kn_particles systems[SYSTEMS];
    for (size_t i = 0; i < SYSTEMS; i++) {
        systems[i] = pool = kn_create_particles(kn, &(kn_particles_desc){256, .bounds = true});
        set_emitter(1, (kn_emitter_desc){.position = {(float)i},
                                         .rate = 50 * ((double)i + 1),
                                         .lifetime = {0.03f},
                                         .report_deaths = true});
    }
    for (size_t frame = 0; frame < 3; frame++) commands_of_a_frame(systems, SYSTEMS);
    assert_int_equal(commands_of_a_frame(systems, SYSTEMS),
                     (works_in_groups() ? (SYSTEMS + 3) / 4 : SYSTEMS) + 2);
    for (size_t i = 0; i < SYSTEMS; i++) {
        pool = systems[i];
        const kn_particles_report report = settle();
        assert_int_equal(report.born, 4 * (i + 1));
        assert_int_equal(report.event_count, report.born - report.alive);
        assert_close(report.bounds_min[0], (double)i - 0.5, 1e-6);
        for (size_t k = 0; k < report.event_count; k++)
            assert_close(report.events[k].position[0], (double)i, 0);
    }
}

/* Some take several steps in an update, and one is updated twice in a row. */
TEST(small_systems_give_the_same_particles_together_as_apart)
{
    enum { MOST = 300 };
    static kn_particle_instance seen[2][SYSTEMS][MOST];
    for (size_t together = 0; together < 2; together++) {
        kn_particles systems[SYSTEMS];
        for (uint32_t i = 0; i < SYSTEMS; i++) {
            systems[i] = pool = kn_create_particles(
                kn, &(kn_particles_desc){MOST - 20 * i, .seed = i, .step = i % 3 ? 0 : 0.01});
            set_emitter(0, (kn_emitter_desc){KN_EMIT_SPHERE, .radius = 1, .rate = 900 * (i + 1.0),
                                             .lifetime = {0.01f, 0.06f}, .speed = {1, 5}});
        }
        for (size_t frame = 0; frame < 3; frame++) {
            if (together) assert_ok(kn_begin(kn));
            for (size_t i = 0; i <= SYSTEMS; i++) update_sorted(systems[i - (i > 1)], 0.02);
            if (together) assert_ok(kn_end(kn));
        }
        for (size_t i = 0; i < SYSTEMS; i++) {
            pool = systems[i];
            const sighting living = look();
            assert_true(living.count > 10);
            memcpy(seen[together][i], living.all, living.count * sizeof *living.all);
            assert_ok(kn_destroy_particles(kn, pool));
        }
    }
    assert_memory_equal(seen[0], seen[1], sizeof *seen);
}

TEST(bursts_share_a_launch_and_keep_their_places)
{
    reopen((kn_desc){.trace = count_command});
    open_pool((kn_particles_desc){.capacity = 1024});
    for (uint32_t i = 0; i < 200; i++) {
        set_emitter(i % 3, (kn_emitter_desc){.position = {(float)i}});
        burst(i % 3, 2);
        burst(i % 3, 0);
    }
    assert_int_equal(commands_of_a_frame(&pool, 1), 3);
    const sighting seen = look();
    assert_int_equal(seen.count, 400);
    FOR_EACH_PARTICLE(it, seen) assert_int_equal((uint32_t)it->position[0], it->id / 2);
}

TEST(a_large_pool_is_one_launch_again_once_it_is_nearly_empty)
{
    reopen((kn_desc){.trace = count_command});
    open_pool((kn_particles_desc){.capacity = LARGE_POOL});
    set_emitter(0, (kn_emitter_desc){.lifetime = {0.03f}});
    set_emitter(1, (kn_emitter_desc){.lifetime = {9}});
    burst(0, 3000);
    burst(1, 1);
    assert_true(commands_of_a_frame(&pool, 1) > 3);
    commands_of_a_frame(&pool, 1);
    assert_int_equal(commands_of_a_frame(&pool, 1), 3);
    assert_int_equal(settle().alive, 1);
}

TEST(a_small_system_holds_little_host_memory)
{
    open_pool((kn_particles_desc){.capacity = 256});
    for (size_t frame = 0; frame < 3; frame++) commands_of_a_frame(&pool, 1);
    const long before = hooks.allocator.live_bytes;
    const kn_particles second = kn_create_particles(kn, &(kn_particles_desc){.capacity = 256});
    commands_of_a_frame(&second, 1);
    assert_in_range(hooks.allocator.live_bytes - before, 1, 24 * 1024);
    assert_ok(kn_destroy_particles(kn, second));
}

TEST(destroying_a_system_waits_for_its_work)
{
    open_pool((kn_particles_desc){.capacity = LARGE_POOL});
    set_emitter(0, (kn_emitter_desc){.rate = 1e6});
    const kn_buffer marker = counting_buffer(1, 0);
    uint32_t first;
    assert_ok(kn_begin(kn));
    const kn_ticket earlier = kn_read_async(kn, marker, 0, sizeof first, &first);
    update_sorted(pool, 0.1);
    assert_ok(kn_destroy_particles(kn, pool));
    assert_true(kn_done(kn, earlier));
    assert_ok(kn_end(kn));
}

static void start_shower(void)
{
    open_pool((kn_particles_desc){2500, .seed = 5, .step = 0.02, .bounds = true});
    set_emitter(0, (kn_emitter_desc){KN_EMIT_SPHERE,
                                     {0, 0.2f},
                                     .radius = 0.1f,
                                     .rate = 1500,
                                     .lifetime = {0.05f, 0.2f},
                                     .speed = {1, 4},
                                     .report_hits = true,
                                     .report_deaths = true});
    set_emitter(
        1, (kn_emitter_desc){.trigger = KN_ON_DEATH, .count = 1, .lifetime = {0.1f}, .speed = {1}});
    set_force(0, (kn_force_desc){KN_FORCE_GRAVITY, .vector = {0, -30}});
    set_collider(0, (kn_collider_desc){.bounce = 0.5f});
}

/* A sub-emitter that never fires makes the host expect many particles. */
TEST(one_group_and_many_give_the_same_bits)
{
    static kn_particle_instance instances[2][MOST_PARTICLES];
    static kn_particle_event events[2][MOST_PARTICLES];
    kn_particles_report reports[2];
    size_t launches[2], event_counts[2] = {0};
    reopen((kn_desc){.trace = count_command});
    for (size_t many = 0; many < 2; many++) {
        start_shower();
        if (many)
            set_emitter(2, (kn_emitter_desc){.trigger = KN_ON_HIT, .parent = 9, .count = 500});
        for (size_t frame = 0; frame < 12; frame++) {
            launches[many] = commands_of_a_frame(&pool, 1);
            reports[many] = settle();
            memcpy(events[many] + event_counts[many], reports[many].events,
                   reports[many].event_count * sizeof **events);
            event_counts[many] += reports[many].event_count;
        }
        memcpy(instances[many], look().all, reports[many].alive * sizeof **instances);
    }
    assert_true(launches[0] == 3 && launches[1] > 3 && event_counts[0] > 100 &&
                reports[0].alive > 256);
    assert_int_equal(reports[0].alive, reports[1].alive);
    assert_memory_equal(reports[0].bounds_min, reports[1].bounds_min, sizeof reports->bounds_min);
    assert_memory_equal(instances[0], instances[1], sizeof *instances);
    assert_memory_equal(events[0], events[1], sizeof *events);
}

TEST(births_take_the_lowest_vacant_slots_in_order)
{
    enum { SLOTS = 500, STEPS = 12 };
    uint32_t ids[SLOTS] = {0}, steps_left[SLOTS] = {0}, next_id = 0;
    open_pool((kn_particles_desc){SLOTS, .step = 0.1});
    for (uint32_t step = 0; step < STEPS; step++) {
        for (uint32_t i = 0, slot = 0; i < 40; i++) {
            const uint32_t life = (i * 7 + step * 3) % 6 + 1, count = (i + step) % 9;
            set_emitter(0, (kn_emitter_desc){.lifetime = {0.1f * (float)life - 0.05f}});
            burst(0, count);
            for (uint32_t k = 0; k < count; k++, next_id++) {
                while (slot < SLOTS && steps_left[slot]) slot++;
                if (slot == SLOTS) continue;
                ids[slot] = next_id;
                steps_left[slot] = life;
            }
        }
        advance(0.1);
        const sighting seen = look();
        size_t alive = 0;
        for (uint32_t slot = 0; slot < SLOTS; slot++) {
            if (!steps_left[slot] || !--steps_left[slot]) continue;
            assert_int_equal(seen.all[alive].slot, slot);
            assert_int_equal(seen.all[alive++].id, ids[slot]);
        }
        assert_int_equal(seen.count, alive);
    }
    assert_true(settle().dropped > 0);
}

TEST(far_more_particles_than_the_host_expected_are_still_sorted)
{
    open_pool((kn_particles_desc){.capacity = 4096});
    update_sorted(pool, 0);
    set_emitter(0, (kn_emitter_desc){.lifetime = {0.01f}});
    set_emitter(1, (kn_emitter_desc){.trigger = KN_ON_DEATH, .count = 50, .lifetime = {0.01f}});
    set_emitter(
        2, (kn_emitter_desc){.trigger = KN_ON_DEATH, .parent = 1, .count = 43, .speed = {1, 9}});
    burst(0, 1);
    update_sorted(pool, 0.1);
    const sighting seen = look();
    assert_int_equal(seen.count, 50 * 43);
    double last = INFINITY;
    FOR_EACH_PARTICLE(it, seen)
    {
        const double depth =
            length_of((float[]){it->position[0] - 3, it->position[1] - 4, it->position[2] - 5});
        assert_true(depth <= last + 1e-5);
        last = depth;
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(small_systems_share_their_launches_a_write_and_a_read),
        ENTRY(small_systems_give_the_same_particles_together_as_apart),
        ENTRY(bursts_share_a_launch_and_keep_their_places),
        ENTRY(a_large_pool_is_one_launch_again_once_it_is_nearly_empty),
        ENTRY(a_small_system_holds_little_host_memory),
        ENTRY(destroying_a_system_waits_for_its_work),
        ENTRY(one_group_and_many_give_the_same_bits),
        ENTRY(births_take_the_lowest_vacant_slots_in_order),
        ENTRY(far_more_particles_than_the_host_expected_are_still_sorted),
    };
    return RUN_WITHOUT_GL(tests);
}
