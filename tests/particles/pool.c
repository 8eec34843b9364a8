#include "pool.h"

kn_particles pool;

void open_pool(kn_particles_desc desc)
{
    kn_destroy_particles(kn, pool); /* an error if it ended with its context */
    clear_log();
    if (!desc.capacity) desc.capacity = MOST_PARTICLES;
    pool = kn_create_particles(kn, &desc);
    assert_made(pool);
}

void set_emitter(uint32_t index, kn_emitter_desc desc)
{
    assert_ok(kn_set_emitter(kn, pool, index, &desc));
}

void set_force(uint32_t index, kn_force_desc desc)
{
    assert_ok(kn_set_force(kn, pool, index, &desc));
}

void set_collider(uint32_t index, kn_collider_desc desc)
{
    assert_ok(kn_set_collider(kn, pool, index, &desc));
}

void burst(uint32_t emitter, uint32_t count)
{
    assert_ok(kn_burst(kn, pool, emitter, count));
}

void advance(double dt)
{
    assert_ok(kn_begin(kn));
    assert_ok(kn_update_particles(kn, pool, &(kn_particles_update){.dt = dt}));
    assert_ok(kn_end(kn));
}

kn_particles_report settle(void)
{
    kn_particles_report report;
    assert_ok(kn_finish(kn));
    assert_ok(kn_poll_particles(kn, pool, &report));
    return report;
}

sighting look(void)
{
    static kn_particle_instance all[MOST_PARTICLES];
    kn_particles_info info;
    uint32_t command[5];
    assert_ok(kn_get_particles_info(kn, pool, &info));
    assert_ok(kn_begin(kn));
    assert_ok(kn_read(kn, info.command, 0, sizeof command, command));
    assert_ok(kn_read(kn, info.instances, 0, info.capacity * sizeof *all, all));
    assert_ok(kn_end(kn));
    for (size_t i = command[1]; i < info.capacity; i++) assert_true(all[i].size == 0);
    return (sighting){command[1], all};
}

double length_of(const float vector[3])
{
    return hypot(hypot((double)vector[0], (double)vector[1]), (double)vector[2]);
}
