/* The device's time for one update of a whole particle system: forces, colliders, births, deaths,
 * a sub-emitter, sorting, bounds and events. It is the sum of every span in the trace.
 *
 *     bench_particles [LIVE]     by default a million on a GPU, and 50,000 on a CPU
 */
#include "spans.h"

#include <knead/particles.h>

enum { FRAMES = 60 };

/* Nineteen in twenty live two seconds on average, and the rest are a sub-emitter's. */
static kn_particles start_system(kn_context *kn, size_t live)
{
    const kn_particles system =
        kn_create_particles(kn, &(kn_particles_desc){live + live / 10, .prewarm = 3.5,
                                                     .event_capacity = 4096, .bounds = true});
    kn_emitter_desc spray = {KN_EMIT_CONE,
                             {0, 1},
                             .radius = 0.5f,
                             .spread = 0.6f,
                             .rate = 0.45 * (double)live,
                             .lifetime = {1, 3},
                             .speed = {4, 8},
                             .keys = {{0, 1, {1, 1, 1, 1}}, {1, 2, {1, 0, 0, 0}}}};
    kn_set_emitter(kn, system, 0, &spray);
    spray.rate = 0.03 * (double)live;
    spray.report_hits = spray.report_deaths = true;
    kn_set_emitter(kn, system, 1, &spray);
    kn_set_emitter(
        kn, system, 2,
        &(kn_emitter_desc){.trigger = KN_ON_DEATH, .parent = 1, .count = 2, .speed = {1}});
    const kn_force_desc forces[] = {{KN_FORCE_GRAVITY, .vector = {0, -9.8f}},
                                    {KN_FORCE_DRAG, .strength = 0.2f},
                                    {KN_FORCE_ATTRACTOR, .position = {2, 2}, .strength = 3},
                                    {KN_FORCE_VORTEX, .vector = {0, 1}, .strength = 2},
                                    {KN_FORCE_CURL, .strength = 2}};
    for (uint32_t i = 0; i < TEST_COUNT(forces); i++) kn_set_force(kn, system, i, &forces[i]);
    const kn_buffer flat = kn_create_buffer(kn, &(kn_buffer_desc){.size = 64 * 64 * sizeof(float)});
    const kn_collider_desc colliders[] = {
        {KN_COLLIDE_PLANE, {0, -0.5f}, .bounce = 0.4f, .friction = 0.2f},
        {KN_COLLIDE_SPHERE, {2, 1}, .radius = 1, .bounce = 0.6f},
        {KN_COLLIDE_BOX, {-2, 1}, .half_size = {1, 1, 1}, .bounce = 0.3f},
        {KN_COLLIDE_HEIGHTS, .half_size = {4, 0, 4}, .heights = {flat, .count = 64 * 64},
         .columns = 64, .bounce = 0.5f}};
    for (uint32_t i = 0; i < TEST_COUNT(colliders); i++)
        kn_set_collider(kn, system, i, &colliders[i]);
    return system;
}

int main(int argc, char **argv)
{
    report_card();
    const bool on_gpu = plain_device_is_gpu();
    const size_t live = argc > 1 ? strtoul(argv[1], NULL, 10) : on_gpu ? 1 << 20 : 50000;
    kn_context *kn = kn_create(&(kn_desc){.device = plain_device_name(), .trace = add_span});
    const kn_particles system = start_system(kn, live);
    kn_particles_report state = {0};
    size_t events = 0;
    for (int frame = -3; frame < FRAMES; frame++) {
        kn_begin(kn);
        kn_update_particles(kn, system, &(kn_particles_update){1.0 / 60, true, {0, 2, 9}});
        kn_end(kn);
        kn_finish(kn);
        kn_poll_particles(kn, system, &state);
        stop_on_error(kn);
        end_span_frame(frame >= 0);
        if (frame >= 0) events += state.event_count;
    }
    if (state.alive < live || state.dropped || state.lost_events || !events)
        test_die("the system is not as it was meant to be");
    printf("\n%zu alive, and %zu events a frame\n", state.alive, events / FRAMES);
    const double ms = print_spans();
    if (on_gpu) report("ms of the device's time a frame", ms, AT_MOST, 1);
    kn_destroy(kn);
    return 0;
}
