/* What GL gets from a system, and a user's kernel in it. */
#include "pool.h"

static void sorted_frame(void)
{
    assert_ok(kn_begin(kn));
    assert_ok(kn_update_particles(kn, pool, &(kn_particles_update){0.02, true, {3, 4, 5}}));
    assert_ok(kn_end(kn));
    settle();
}

TEST(gl_gets_the_living_far_to_near_with_their_count_and_nothing_is_allocated)
{
    static kn_particle_instance all[MOST_PARTICLES];
    open_pool((kn_particles_desc){.prewarm = 0.5, .vertex_count = 6, .bounds = true});
    set_emitter(0, (kn_emitter_desc){KN_EMIT_SPHERE, .radius = 2, .rate = 9000, .speed = {1},
                                     .lifetime = {0.1f, 0.6f}, .size = {0.5f}});
    for (int frame = 0; frame < 3; frame++) sorted_frame();
    const long calls = hooks.allocator.calls;
    const uint64_t hand_overs = context_info().hand_overs;
    for (int frame = 0; frame < 10; frame++) sorted_frame();
    assert_int_equal(hooks.allocator.calls, calls);
    assert_int_equal(context_info().hand_overs, hand_overs + 10);

    const kn_particles_report report = settle();
    kn_particles_info info;
    uint32_t command[5];
    assert_ok(kn_get_particles_info(kn, pool, &info));
    gl_read(kn_gl_buffer(kn, info.command), 0, sizeof command, command);
    gl_read(kn_gl_buffer(kn, info.instances), 0, sizeof all, all);
    assert_in_range(report.alive, 2500, 3800);
    assert_memory_equal(command, ((uint32_t[5]){6, (uint32_t)report.alive}), sizeof command);

    double last = INFINITY, least = INFINITY, most = -INFINITY;
    for (const kn_particle_instance *it = all; it < all + report.alive; it++) {
        const double distance =
            length_of((float[]){it->position[0] - 3, it->position[1] - 4, it->position[2] - 5});
        assert_true(distance <= last + 1e-5);
        last = distance;
        least = fmin(least, it->position[0]);
        most = fmax(most, it->position[1]);
    }
    assert_close(report.bounds_min[0], least - 0.25, 1e-6);
    assert_close(report.bounds_max[1], most + 0.25, 1e-6);
    assert_true(all[report.alive].size == 0);
}

#define STEERS(speed)                                                                              \
    "#include <knead/particles.cl>\n"                                                              \
    "kernel void k(global kn_particle *particles, global float *clock, float dt) {\n"              \
    "    size_t slot = get_global_id(0); global kn_particle *p = particles + slot;\n"              \
    "    if (!kn_is_alive(p)) return;\n"                                                           \
    "    clock[slot] = (kn_is_newborn(p) ? 0 : clock[slot]) + dt;\n"                               \
    "    p->velocity.x = " speed "; p->size = clock[slot];\n"                                      \
    "    if (clock[slot] > 0.75f) p->lifetime = 0;\n"                                              \
    "}\n"

TEST(a_users_kernel_keeps_its_own_state_across_a_reload)
{
    const watched steer = watch(STEERS("1"));
    assert_ok(kn_set_buffer(kn, steer.kernel, "clock", counting_buffer(64, 1000)));
    open_pool((kn_particles_desc){64, .step = 0.01, .kernel = steer.kernel});
    set_emitter(0, (kn_emitter_desc){.lifetime = {9}});
    burst(0, 5);
    advance(0.2);
    save(steer.path, STEERS("10"));
    await_version(steer.program, 2);
    advance(0.3);
    assert_close(look().all->position[0], 3.2, 1e-4);
    assert_close(look().all->size, 0.5, 1e-4);
    advance(0.3);
    assert_int_equal(look().count, 0);
}

TEST(a_users_kernel_raises_a_hit)
{
    const watched fence =
        watch("#include <knead/particles.cl>\n"
              "kernel void k(global kn_particle *particles) {\n"
              "    global kn_particle *p = particles + get_global_id(0);\n"
              "    if (!kn_is_alive(p) || p->emitter || p->position.y < 1) return;\n"
              "    kn_raise_hit(p, (float3)(0, -1, 0)); p->lifetime = 0;\n"
              "}\n");
    open_pool((kn_particles_desc){64, .step = 0.01, .kernel = fence.kernel});
    set_emitter(0,
                (kn_emitter_desc){KN_EMIT_BOX, .speed = {4}, .lifetime = {9}, .report_hits = true});
    set_emitter(1, (kn_emitter_desc){.trigger = KN_ON_HIT, .count = 3, .lifetime = {9}});
    burst(0, 5);
    advance(0.5);
    const kn_particles_report report = settle();
    assert_int_equal(report.event_count, 5);
    for (const kn_particle_event *it = report.events; it < report.events + 5; it++) {
        assert_true(it->collider == KN_MAX_COLLIDERS && it->normal[1] == -1);
        assert_close(it->speed, 4, 1e-5);
    }
    const sighting seen = look();
    assert_int_equal(seen.count, 15);
    FOR_EACH_PARTICLE(it, seen) assert_close(it->position[1], 1.02, 0.021);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(gl_gets_the_living_far_to_near_with_their_count_and_nothing_is_allocated),
        ENTRY(a_users_kernel_keeps_its_own_state_across_a_reload),
        ENTRY(a_users_kernel_raises_a_hit),
    };
    return RUN_WITH_GL(tests);
}
