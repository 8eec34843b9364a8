/* Every struct of the three layers, as a program built against 0.1.0 passes it. */
#include <knead/algorithms.h>
#include <knead/deform.h>
#include <knead/particles.h>
#include <release/caller.h>

#define VIEW_OF(array) ((kn_view){make_buffer(array, sizeof(array)), .count = TEST_COUNT(array)})

#define assert_words(buffer, ...)                                                                  \
    do {                                                                                           \
        const uint32_t expected[] = {__VA_ARGS__};                                                 \
        uint32_t found[TEST_COUNT(expected)];                                                      \
        assert_ok(kn_read(kn, buffer, 0, sizeof found, found));                                    \
        assert_memory_equal(found, expected, sizeof found);                                        \
    } while (0)

static float float_at(kn_view view, size_t index)
{
    float value = 0;
    assert_ok(kn_read(kn, view.buffer, index * sizeof value, sizeof value, &value));
    return value;
}

static void words_are_summed_packed_sorted_and_scanned(void **state)
{
    (void)state;
    const uint32_t numbers[] = {5, 0, 7, 2}, zeros[4] = {0};
    const kn_view input = VIEW_OF(numbers), output = VIEW_OF(zeros);
    assert_ok(kn_reduce(kn, OLD(kn_reduce_desc, input, .result = {output.buffer, 0})));
    assert_words(output.buffer, 14);
    assert_ok(kn_compact(kn, OLD(kn_compact_desc, input, input, .output = output)));
    assert_words(output.buffer, 5, 7, 2);
    assert_ok(kn_sort(kn, OLD(kn_sort_desc, .keys = input)));
    assert_words(input.buffer, 0, 2, 5, 7);
    assert_ok(kn_scan(kn, OLD(kn_scan_desc, .input = input)));
    assert_words(input.buffer, 0, 0, 2, 7);
}

static void points_are_put_in_cells_and_clusters(void **state)
{
    (void)state;
    const float places[][3] = {{1.5f}, {0.5f}, {1.7f}}, guesses[][3] = {{0}, {2}};
    const uint32_t zeros[3] = {0};
    const kn_view points = VIEW_OF(places), centers = VIEW_OF(guesses);
    const kn_view order = VIEW_OF(zeros), starts = VIEW_OF(zeros);
    assert_ok(kn_build_grid(kn, OLD(kn_grid_desc, {.cell_size = 1, .cells = {2, 1, 1}}, points,
                                    order.buffer, .starts = starts.buffer)));
    assert_words(order.buffer, 1, 0, 2);
    assert_words(starts.buffer, 0, 1, 3);
    assert_ok(kn_kmeans(kn, OLD(kn_kmeans_desc, points, centers, .labels = order)));
    assert_words(order.buffer, 1, 0, 1);
    assert_near(float_at(centers, 3), 1.6, 1e-5);
}

static void a_constant_transforms_to_a_spike(void **state)
{
    (void)state;
    const float ones[][2] = {{1}, {1}, {1}, {1}};
    const kn_view data = VIEW_OF(ones);
    if (kn_fft(kn, OLD(kn_fft_desc, .data = data)) == KN_ERROR_UNSUPPORTED)
        skip_because("%s", kn_last_error(kn));
    assert_near(float_at(data, 0), 4, 1e-5);
    assert_near(float_at(data, 2), 0, 1e-5);
}

static const float triangle[][3] = {{0, 0, 0}, {0, 0, 1}, {1, 0, 0}};

static kn_topology topology_of(kn_view positions)
{
    return kn_create_topology(kn, OLD(kn_topology_desc, .positions = positions));
}

static void a_triangle_is_deformed_measured_and_picked(void **state)
{
    (void)state;
    const kn_view positions = VIEW_OF(triangle), normals = VIEW_OF(triangle);
    const kn_topology topology = topology_of(positions);
    const kn_stack stack =
        kn_create_stack(kn, OLD(kn_stack_desc, positions, normals, .topology = topology));
    const kn_deformer *both = OLD_ARRAY(kn_deformer, 2, {KN_DEFORM_SCALE, .factors = {2, 1, 1}},
                                        {KN_DEFORM_TAPER, .amount = 1, .from = {-1}, .to = {1}});
    assert_ok(kn_deform(kn, stack, both, 2));
    assert_near(float_at(normals, 1), 1, 1e-5);

    kn_bounds *bounds = OLD(kn_bounds, .min = {0});
    kn_hit *hit = OLD(kn_hit, .found = 0);
    assert_ok(kn_wait(kn, kn_find_bounds(kn, positions, 1, bounds), NULL));
    assert_near(bounds->max[0], 2, 1e-5);
    assert_near(bounds->max[2], 1.5, 1e-5);
    const float origin[3] = {0.2f, 3, 0.2f}, down[3] = {0, -1, 0};
    assert_ok(kn_wait(kn, kn_pick(kn, topology, positions, origin, down, hit), NULL));
    assert_near(hit->distance, 3, 1e-5);
}

static void cloth_falls_on_a_collider(void **state)
{
    (void)state;
    const kn_view positions = VIEW_OF(triangle);
    const kn_topology topology = topology_of(positions);
    const kn_cloth cloth =
        kn_create_cloth(kn, OLD(kn_cloth_desc, topology, .positions = positions));
    const kn_cloth_collider *ground = OLD(kn_cloth_collider, {0, -0.5f}, .normal = {0, 1});
    const kn_cloth_step *step =
        OLD(kn_cloth_step, 0.1f, 8, {0, -10}, .colliders = ground, .collider_count = 1);
    assert_ok(kn_step_cloth(kn, cloth, step));
    assert_near(float_at(positions, 1), -0.05, 0.01);
    for (int frame = 0; frame < 9; frame++) assert_ok(kn_step_cloth(kn, cloth, step));
    assert_near(float_at(positions, 1), -0.5, 0.01);
}

static void particles_fall_on_a_collider_and_are_reported(void **state)
{
    (void)state;
    const kn_particles system = kn_create_particles(kn, OLD(kn_particles_desc, .capacity = 16));
    assert_ok(kn_set_emitter(kn, system, 0,
                             OLD(kn_emitter_desc, .position = {2, 1}, .lifetime = {9}, .size = {3},
                                 .report_hits = true)));
    assert_ok(kn_set_force(kn, system, 0, OLD(kn_force_desc, .vector = {0, -10})));
    assert_ok(kn_set_collider(kn, system, 0, OLD(kn_collider_desc, .shape = KN_COLLIDE_PLANE)));
    assert_ok(kn_burst(kn, system, 0, 5));
    kn_particles_info *info = OLD(kn_particles_info, .capacity = 0);
    assert_ok(kn_get_particles_info(kn, system, info));

    kn_particle_instance last = {.size = 0};
    kn_begin(kn);
    kn_update_particles(kn, system, OLD(kn_particles_update, 1, .sort = true));
    kn_read(kn, info->instances, 4 * sizeof last, sizeof last, &last);
    assert_ok(kn_end(kn));
    assert_near(last.position[0], 2, 1e-5);
    assert_near(last.position[1], 0, 0.01);
    assert_near(last.size, 3, 1e-5);

    kn_particles_report *report = OLD(kn_particles_report, .alive = 0);
    assert_ok(kn_finish(kn));
    assert_ok(kn_poll_particles(kn, system, report));
    assert_true(report->alive == 5 && report->event_count >= 5);
    assert_near(report->events[4].normal[1], 1, 1e-5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(words_are_summed_packed_sorted_and_scanned),
        cmocka_unit_test(points_are_put_in_cells_and_clusters),
        cmocka_unit_test(a_constant_transforms_to_a_spike),
        cmocka_unit_test(a_triangle_is_deformed_measured_and_picked),
        cmocka_unit_test(cloth_falls_on_a_collider),
        cmocka_unit_test(particles_fall_on_a_collider_and_are_reported),
    };
    return RUN_AS_OLD_CALLER(tests);
}
