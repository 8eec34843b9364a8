#include "sheet.h"

static mesh sleeve;

/* It hangs from its top row, or falls. */
static kn_cloth make_cloth(bool pinned)
{
    uint32_t pins[COLUMNS];
    for (uint32_t i = 0; i < COLUMNS; i++) pins[i] = VERTICES - 1 - i;
    sleeve = make_mesh(true, 1);
    assert_ok(kn_begin(kn));
    const kn_cloth cloth =
        kn_create_cloth(kn, &(kn_cloth_desc){sleeve.topology, sleeve.positions, sleeve.normals,
                                             pins, .pin_count = pinned ? COLUMNS : 0});
    assert_ok(kn_end(kn));
    return cloth;
}

static const lanes *simulate(kn_cloth cloth, kn_cloth_step step, int frames)
{
    step.dt = 1.0f / 60;
    assert_ok(kn_begin(kn));
    for (int frame = 0; frame < frames; frame++) assert_ok(kn_step_cloth(kn, cloth, &step));
    assert_ok(kn_end(kn));
    return read_view(sleeve.positions, 3);
}

TEST(free_cloth_falls_as_a_stone_does)
{
    const lanes *now = simulate(make_cloth(false), (kn_cloth_step){.gravity = {0, -10}}, 30);
    for (size_t i = 0; i < VERTICES; i++)
        assert_close(now[i][1], rest_tube()->positions[i][1] - 1.25, 5e-3);
}

TEST(in_the_wind_pins_hold_edges_keep_their_length_and_the_seam_stays_shut)
{
    const tube *rest = rest_tube();
    const kn_cloth_step windy = {
        .gravity = {0, -10}, .wind = {6, 0, 2}, .drag = 3, .bend_compliance = 10};
    const lanes *now = simulate(make_cloth(true), windy, 60);
    double drift = 0;
    for (size_t i = 0; i < COLUMNS; i++) {
        assert_memory_equal(now[VERTICES - 1 - i], rest->positions[VERTICES - 1 - i], 12);
        drift += (now[i][0] - rest->positions[i][0]) / COLUMNS;
    }
    assert_true(drift > 0.1);
    for (size_t row = 0; row < ROWS; row++)
        assert_memory_equal(now[row * COLUMNS], now[row * COLUMNS + COLUMNS - 1], 12);
    for (size_t i = 0; i < CORNERS; i++) {
        const uint32_t a = rest->indices[i], b = rest->indices[i - i % 3 + (i + 1) % 3];
        assert_close(apart(now[a], now[b]) / apart(rest->positions[a], rest->positions[b]), 1,
                     0.02);
    }
    const lanes *again = simulate(make_cloth(true), windy, 60);
    for (size_t i = 0; i < VERTICES; i++) assert_memory_equal(again[i], now[i], 12);
}

TEST(cloth_stays_out_of_colliders)
{
    const kn_cloth_collider solids[] = {
        {.from = {0, -2.5f}, .normal = {0, 1}, .friction = 0.5f},
        {{-3, -1.8f, 0.2f}, 0.4f, {3, -1.8f, 0.2f}, .friction = 0.2f}};
    const kn_cloth cloth = make_cloth(false);
    double lowest = 0;
    for (int round = 0; round < 12; round++) {
        const lanes *now = simulate(cloth,
                                    (kn_cloth_step){.gravity = {0, -10},
                                                    .bend_compliance = 10,
                                                    .colliders = solids,
                                                    .collider_count = 2},
                                    8);
        for (size_t i = 0; i < VERTICES; i++) {
            lowest = fmin(lowest, now[i][1]);
            assert_true(hypot(now[i][1] + 1.8, now[i][2] - 0.2) > 0.4 - 2e-3);
        }
    }
    assert_close(lowest, -2.5, 2e-3);
}

TEST(pins_follow_their_anchors_and_a_grabbed_vertex_the_hand)
{
    float anchors[VERTICES][3];
    memcpy(anchors, rest_tube()->positions, sizeof anchors);
    for (size_t i = 0; i < VERTICES; i++) anchors[i][0] += 0.1f;
    const lanes *now =
        simulate(make_cloth(true),
                 (kn_cloth_step){.damping = 5, .anchors = upload_view(anchors, VERTICES, 12)}, 60);
    assert_close(apart(now[VERTICES - 2], anchors[VERTICES - 2]), 0, 1e-5);

    const kn_cloth_step pull = {
        .damping = 5, .grabbed = 3, .grab_point = {1, 0, 1}, .grab_radius = 0.5f};
    assert_close(apart(simulate(make_cloth(false), pull, 90)[3], pull.grab_point), 0, 0.03);
}

TEST(mistakes_are_named)
{
    const kn_cloth cloth = make_cloth(false);
    assert_status(kn_step_cloth(kn, cloth, &(kn_cloth_step){.dt = NAN}), KN_ERROR_RANGE);
    assert_status(kn_step_cloth(kn, cloth, &(kn_cloth_step){.grabbed = VERTICES, .grab_radius = 1}),
                  KN_ERROR_RANGE);
    assert_ok(kn_begin(kn));
    assert_refused(
        kn_create_cloth(kn, &(kn_cloth_desc){sleeve.topology, sleeve.positions,
                                             .pins = (uint32_t[]){VERTICES}, .pin_count = 1}),
        KN_ERROR_RANGE);
    assert_error_has("pin");
}

TEST(a_grab_holds_the_cloths_whole_weight_at_any_frame_rate)
{
    for (int rate = 30; rate <= 60; rate += 30) {
        const kn_cloth cloth = make_cloth(false);
        const kn_cloth_step pull = {1 / (float)rate,
                                    .gravity = {0, -10},
                                    .drag = 3,
                                    .damping = 0.3f,
                                    .bend_compliance = 10,
                                    .grabbed = 2 * COLUMNS,
                                    .grab_point = {0.2f, 0.2f, 1.3f},
                                    .grab_radius = 0.12f};
        assert_ok(kn_begin(kn));
        for (int frame = 0; frame < 3 * rate; frame++) assert_ok(kn_step_cloth(kn, cloth, &pull));
        assert_ok(kn_end(kn));
        assert_close(apart(read_view(sleeve.positions, 3)[pull.grabbed], pull.grab_point), 0, 0.03);
    }
}

TEST(a_teleport_leaves_the_cloth_still_at_its_anchors)
{
    float anchors[VERTICES][3];
    for (size_t i = 0; i < VERTICES; i++) {
        const float *rest = rest_tube()->positions[i];
        memcpy(anchors[i], (float[]){20 + rest[2], rest[1], -rest[0]}, sizeof *anchors);
    }
    const kn_cloth cloth = make_cloth(true);
    simulate(cloth, (kn_cloth_step){.gravity = {10}, .bend_compliance = 10}, 10);
    kn_cloth_step step = {.anchors = upload_view(anchors, VERTICES, 12), .teleport = true};
    simulate(cloth, step, 1);
    step.teleport = false;
    const lanes *now = simulate(cloth, step, 5);
    for (size_t i = 0; i < VERTICES; i++) assert_close(apart(now[i], anchors[i]), 0, 5e-3);

    assert_ok(kn_begin(kn));
    assert_ok(kn_step_cloth(kn, cloth, &(kn_cloth_step){.teleport = true}));
    assert_ok(kn_end(kn));
    now = read_view(sleeve.positions, 3);
    for (size_t i = 0; i < VERTICES; i++)
        assert_close(apart(now[i], rest_tube()->positions[i]), 0, 1e-6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(free_cloth_falls_as_a_stone_does),
        ENTRY(in_the_wind_pins_hold_edges_keep_their_length_and_the_seam_stays_shut),
        ENTRY(cloth_stays_out_of_colliders),
        ENTRY(pins_follow_their_anchors_and_a_grabbed_vertex_the_hand),
        ENTRY(mistakes_are_named),
        ENTRY(a_grab_holds_the_cloths_whole_weight_at_any_frame_rate),
        ENTRY(a_teleport_leaves_the_cloth_still_at_its_anchors),
    };
    return RUN_WITH_GL(tests);
}
