/* A cloth's instances, and the anchors that hold them. */
#include "sheet.h"

enum { SIDE = 6, COUNT = SIDE * SIDE, CROWD = 3 };

static kn_cloth make_cloth(const sheet *of, size_t pin_count, const float *max_distances)
{
    const kn_cloth cloth = kn_create_cloth(
        kn, &(kn_cloth_desc){of->topology, of->positions, of->normals, of->first_row, pin_count,
                             of->positions.count / of->count, max_distances});
    assert_made(cloth);
    return cloth;
}

/* Each instance's are `spacing` further along x. */
static kn_view make_anchors(const sheet *of, size_t instances, float spacing)
{
    point *places = calloc(instances * of->count, sizeof *places);
    for (size_t i = 0; i < instances * of->count; i++) {
        const size_t instance = i / of->count;
        memcpy(places[i], of->rest[i % of->count], sizeof *places);
        places[i][0] += spacing * (float)instance;
    }
    const kn_view all = upload_view(places, instances * of->count, sizeof *places);
    free(places);
    return all;
}

static kn_view part_of(kn_view all, size_t count, size_t instance)
{
    return (kn_view){all.buffer, instance * count * sizeof(point), .count = count};
}

/* No two are alike, and the last one pauses for a frame. */
static kn_cloth_step step_of(const sheet *of, kn_view anchors, size_t instance, size_t frame)
{
    static const kn_cloth_collider solids[] = {
        {{0, -0.01f}, .normal = {0, 1}},
        {{2.5f, -0.2f, 0.8f}, 0.2f, {2.5f, -0.2f, 0.8f}, .friction = 0.5f},
        {{0, -0.02f}, .normal = {0, 1}}};
    return (kn_cloth_step){instance == 2 && frame == 1 ? 0 : 0.04f,
                           3,
                           {0, -10},
                           {0, (float)instance},
                           2,
                           .colliders = solids + (instance == 1),
                           .collider_count = (instance + 1) % 3,
                           .anchors = part_of(anchors, of->count, instance),
                           .teleport = !frame || (instance == 0 && frame == 2)};
}

static void compare_with_single_cloths(size_t strays)
{
    const sheet crowd = make_sheet(SIDE, strays, CROWD), one = make_sheet(SIDE, strays, 1);
    const kn_view anchors = make_anchors(&one, CROWD, 2);
    const kn_cloth together = make_cloth(&crowd, SIDE, NULL), alone = make_cloth(&one, SIDE, NULL);
    for (size_t frame = 0; frame < 3; frame++) {
        kn_cloth_step steps[CROWD];
        for (size_t i = 0; i < CROWD; i++) steps[i] = step_of(&one, anchors, i, frame);
        assert_ok(kn_step_cloth(kn, together, steps));
    }
    read_sheet(&crowd);
    for (size_t i = 0; i < CROWD; i++) {
        for (size_t frame = 0; frame < 3; frame++) {
            const kn_cloth_step step = step_of(&one, anchors, i, frame);
            assert_ok(kn_step_cloth(kn, alone, &step));
        }
        read_sheet(&one);
        assert_close(one.now[0][0], 2 * (double)i, 1e-5);
        assert_true(one.now[COUNT - 1][1] < -1e-3f);
        point normals[2][COUNT];
        assert_ok(kn_read(kn, one.normals.buffer, 0, sizeof *normals, normals[0]));
        assert_ok(kn_read(kn, crowd.normals.buffer, i * one.count * sizeof(point), sizeof *normals,
                          normals[1]));
        for (size_t k = 0; k < COUNT; k++) {
            assert_close(apart(crowd.now[i * one.count + k], one.now[k]), 0, 1e-5);
            assert_close(apart(normals[0][k], normals[1][k]), 0, 1e-3);
        }
    }
    free_sheet(&crowd);
    free_sheet(&one);
}

TEST(each_instance_moves_as_a_cloth_of_its_own_would)
{
    compare_with_single_cloths(0);
    if (!under_oclgrind()) compare_with_single_cloths(STRAYS);
}

TEST(a_crowd_takes_no_more_commands_than_one)
{
    enum { MANY = 40 };
    start_counting();
    const sheet crowd = make_sheet(2, 0, MANY);
    const kn_cloth cloth = make_cloth(&crowd, 2, NULL);
    const kn_view anchors = make_anchors(&crowd, MANY, 2);
    kn_cloth_step steps[MANY];
    for (size_t i = 0; i < MANY; i++) steps[i] = step_of(&crowd, anchors, i, 0);
    commands_run();
    assert_ok(kn_step_cloth(kn, cloth, steps));
    assert_int_equal(commands_run(), 2);
    free_sheet(&crowd);
}

TEST(vertices_stay_within_their_distances_of_anchors_that_move)
{
    const sheet cape = make_sheet(SIDE, 0, 1);
    float distances[COUNT];
    for (size_t i = 0; i < COUNT; i++) distances[i] = 0.05f + 0.2f * cape.rest[i][2];
    const kn_cloth cloth = make_cloth(&cape, 0, distances);
    const size_t frames = under_oclgrind() ? 2 : 40;
    const kn_view anchors = make_anchors(&cape, frames, 0.1f); /* at 6 m/s */
    double nearest_to_limit = -1;
    for (size_t frame = 0; frame < frames; frame++) {
        assert_ok(kn_step_cloth(kn, cloth,
                                &(kn_cloth_step){1 / 60.0f, .gravity = {0, -10},
                                                 .anchors = part_of(anchors, COUNT, frame)}));
        read_sheet(&cape);
        for (size_t i = 0; i < COUNT; i++) {
            const point anchor = {cape.rest[i][0] + 0.1f * (float)frame, 0, cape.rest[i][2]};
            nearest_to_limit = fmax(nearest_to_limit, apart(cape.now[i], anchor) - distances[i]);
        }
    }
    assert_close(nearest_to_limit, 0, 3e-3);
    free_sheet(&cape);
}

TEST(vertices_stay_in_front_of_their_anchors_and_are_free_there)
{
    if (under_oclgrind()) skip_because("it is too slow under Oclgrind");
    const sheet cape = make_sheet(SIDE, 0, 2);
    const kn_cloth cloth = make_cloth(&cape, SIDE, NULL);
    point up[COUNT] = {{0}};
    for (size_t i = 0; i < COUNT; i++) up[i][1] = 3;
    kn_cloth_step steps[2] = {{0.3f, .gravity = {0, -10}, .anchors = make_anchors(&cape, 1, 0),
                               .anchor_normals = upload_view(up, COUNT, sizeof(point))}};
    steps[1] = steps[0];
    steps[1].gravity[1] = 10;
    assert_ok(kn_step_cloth(kn, cloth, steps));
    read_sheet(&cape);
    for (size_t i = 0; i < COUNT; i++) assert_close(cape.now[i][1], 0, 1e-4);
    assert_true(cape.now[2 * COUNT - 1][1] > 0.3f);
    free_sheet(&cape);
}

TEST(mistakes_name_the_instance)
{
    const sheet crowd = make_sheet(SIDE, 0, 2);
    const kn_cloth cloth = make_cloth(&crowd, 0, NULL);
    const kn_view anchors = make_anchors(&crowd, 1, 0), others = make_anchors(&crowd, 1, 0);
    const struct {
        kn_cloth_step step;
        kn_status status;
        const char *cause;
    } wrong[] = {{{.dt = -1}, KN_ERROR_RANGE, "dt"},
                 {{.self_distance = -1}, KN_ERROR_RANGE, "self_distance"},
                 {{.self_distance = 1}, KN_ERROR_RANGE, "mean edge"},
                 {{.tree_distance = NAN}, KN_ERROR_RANGE, "finite"},
                 {{.anchors = others}, KN_ERROR_USAGE, "one buffer"},
                 {{.anchor_normals = others}, KN_ERROR_USAGE, "need anchors"},
                 {{.tree = {2}}, KN_ERROR_USAGE, "same tree"}};
    for (size_t i = 0; i < TEST_COUNT(wrong); i++) {
        const kn_cloth_step steps[] = {{.anchors = anchors, .tree = {1}}, wrong[i].step};
        assert_status(kn_step_cloth(kn, cloth, steps), wrong[i].status);
        assert_error_has("instance 1");
        assert_error_has(wrong[i].cause);
    }
    assert_status(kn_step_cloth(kn, cloth, (kn_cloth_step[2]){{0.1f, .tree = {1}}}),
                  KN_ERROR_HANDLE);

    assert_refused(
        kn_create_cloth(kn, &(kn_cloth_desc){crowd.topology, crowd.positions, .instances = 3}),
        KN_ERROR_USAGE);
    assert_error_has("3 instances");
    assert_refused(
        kn_create_cloth(kn, &(kn_cloth_desc){crowd.topology, crowd.positions, .instances = 2,
                                             .max_distances = (float[COUNT]){[7] = -1}}),
        KN_ERROR_RANGE);
    assert_error_has("max_distances[7]");
    free_sheet(&crowd);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(each_instance_moves_as_a_cloth_of_its_own_would),
        ENTRY(a_crowd_takes_no_more_commands_than_one),
        ENTRY(vertices_stay_within_their_distances_of_anchors_that_move),
        ENTRY(vertices_stay_in_front_of_their_anchors_and_are_free_there),
        ENTRY(mistakes_name_the_instance),
    };
    return RUN_WITHOUT_GL(tests);
}
