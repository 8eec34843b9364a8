/* Cloth against trees, and against itself. */
#include "crossings.h"
#include "sheet.h"

enum { SIDE = 16 };

static const float spacing = 1.0f / (SIDE - 1);

static kn_cloth make_cloth(const sheet *of)
{
    const kn_cloth cloth =
        kn_create_cloth(kn, &(kn_cloth_desc){of->topology, of->positions, of->normals,
                                             .instances = of->positions.count / of->count});
    assert_made(cloth);
    return cloth;
}

static size_t crossings(const sheet *of, size_t instance, triangles solid)
{
    read_sheet(of);
    return count_crossings((triangles){of->now[instance * of->count], of->indices, of->index_count},
                           solid);
}

static kn_tree make_tree(kn_view positions, const uint32_t *indices, size_t index_count)
{
    const kn_tree tree =
        kn_create_tree(kn, &(kn_tree_desc){positions, upload_view(indices, index_count, 4).buffer,
                                           .index_count = index_count});
    assert_made(tree);
    return tree;
}

TEST(the_check_finds_crossings_and_only_those)
{
    point corners[] = {{0, 0, 0},        {2, 0, 0},       {0, 2, 0},
                       {0.5f, 0.5f, -1}, {0.5f, 0.5f, 1}, {3, 3, 1}};
    const uint32_t indices[] = {0, 1, 2, 3, 4, 5, 0, 3, 4};
    const triangles first = {*corners, indices, 3}, none = {0};
    assert_int_equal(count_crossings((triangles){*corners, indices, 6}, none), 1);
    assert_int_equal(count_crossings(first, (triangles){*corners, indices + 6, 3}), 1);
    corners[3][2] = 0.01f;
    assert_int_equal(count_crossings(first, (triangles){*corners, indices + 3, 6}), 0);
    corners[1][0] = NAN;
    assert_int_equal(count_crossings(first, none), 1);
}

/* It falls edge first on the ground, and piles up. Returns the most crossings in any frame. */
static size_t pile_up(const sheet *of, float self_distance)
{
    const kn_cloth cloth = make_cloth(of);
    const kn_cloth_collider wall = {{0, 0, -0.1f}, .friction = 1, .normal = {0.2f, 0.15f, 1}};
    size_t most = 0;
    for (size_t frame = 0; frame < 30; frame++) {
        assert_ok(
            kn_step_cloth(kn, cloth,
                          &(kn_cloth_step){1 / 30.0f, .gravity = {0, 0, -10}, .damping = 0.5f,
                                           .bend_compliance = 1000, .colliders = &wall,
                                           .collider_count = 1, .self_distance = self_distance}));
        const size_t count = crossings(of, 0, (triangles){0});
        if (count > most) most = count;
    }
    return most;
}

TEST(cloth_piles_up_without_passing_through_itself_and_repeats_exactly)
{
    if (under_oclgrind()) skip_because("it is too slow under Oclgrind");
    const sheet loose = make_sheet(SIDE, 0, 1), first = make_sheet(SIDE, 0, 1),
                second = make_sheet(SIDE, 0, 1);
    assert_true(pile_up(&loose, 0) > 10);
    assert_int_equal(pile_up(&first, 1.3f * spacing), 0);
    pile_up(&second, 1.3f * spacing);
    assert_memory_equal(first.now, second.now, first.count * sizeof(point));
    for (size_t i = 0; i < first.count; i++) assert_true(first.now[i][2] < 0.5f);
    free_sheet(&loose);
    free_sheet(&first);
    free_sheet(&second);
}

/* A pyramid with a sharp tip, under the sheet's middle. */
static const point spike[] = {
    {0.52f, -0.1f, 0.51f}, {0.2f, -1, 0.2f}, {0.8f, -1, 0.2f}, {0.8f, -1, 0.8f}, {0.2f, -1, 0.8f}};
static const uint32_t spike_corners[] = {0, 2, 1, 0, 3, 2, 0, 4, 3, 0, 1, 4};

TEST(cloth_hangs_on_a_spike_in_one_group_and_in_many)
{
    const triangles solid = {*spike, spike_corners, TEST_COUNT(spike_corners)};
    const kn_tree tree =
        make_tree(upload_view(spike, 5, sizeof(point)), spike_corners, solid.index_count);
    const bool brief = under_oclgrind();
    for (size_t strays = 0; strays <= (brief ? 0 : STRAYS); strays += STRAYS) {
        const sheet on = make_sheet(brief ? 6 : SIDE, strays, 2);
        const kn_cloth cloth = make_cloth(&on);
        const kn_cloth_step falls = {
            1 / 30.0f, brief ? 9 : 64, {0, -10}, .damping = 1, .bend_compliance = 100};
        kn_cloth_step steps[2] = {falls, falls};
        steps[1].tree = tree;
        steps[1].tree_friction = 1;
        steps[1].self_distance = 1.3f / (float)(on.side - 1);
        for (size_t frame = 0; frame < (brief ? 1 : 20); frame++) {
            assert_ok(kn_step_cloth(kn, cloth, steps));
            assert_int_equal(crossings(&on, 1, solid), 0);
        }
        const size_t middle = on.side * on.side / 2 + on.side / 2;
        assert_true(brief || on.now[middle][1] < -1.5f);
        assert_true(on.now[on.count + middle][1] > -0.15f);
        free_sheet(&on);
    }
}

/* A stack skins a board, which rises by ten times the cloth's distance in each frame. */
TEST(a_skinned_body_carries_cloth_however_fast_it_comes)
{
    if (under_oclgrind()) skip_because("it is too slow under Oclgrind");
    static const point board[] = {{-2, -0.3f, -2}, {3, -0.3f, -2}, {3, -0.3f, 3}, {-2, -0.3f, 3}};
    static const float zeros[4][4];
    const kn_view body = upload_view(board, 4, sizeof(point)), rig = upload_view(zeros, 4, 16);
    const kn_stack stack = kn_create_stack(kn, &(kn_stack_desc){.positions = body});
    const kn_tree tree = make_tree(body, (uint32_t[]){0, 1, 2, 0, 2, 3}, 6);
    const sheet on = make_sheet(6, 0, 1);
    const kn_cloth cloth = make_cloth(&on);
    const kn_cloth_step step = {1 / 60.0f, .gravity = {0, -10}, .tree = tree,
                                .tree_distance = 0.02f, .self_distance = 0.2f};
    float joint[16] = {[0] = 1, [5] = 1, [10] = 1, [15] = 1};
    for (size_t frame = 0; frame < 5; frame++) {
        joint[13] += 0.2f;
        assert_ok(kn_deform(kn, stack,
                            &(kn_deformer){KN_DEFORM_SKIN, .values = joint, .value_count = 16,
                                           .joints = rig, .joint_weights = rig},
                            1));
        assert_ok(kn_refit_tree(kn, tree));
        assert_ok(kn_step_cloth(kn, cloth, &step));
        read_sheet(&on);
        for (size_t i = 0; frame && i < on.count; i++)
            assert_close(on.now[i][1], joint[13] - 0.28, 0.01);
    }

    /* With no refit the board is still, so the cloth flies up and lands on it for good. */
    for (size_t frame = 0; frame < 180; frame++) assert_ok(kn_step_cloth(kn, cloth, &step));
    read_sheet(&on);
    for (size_t i = 0; i < on.count; i++) assert_close(on.now[i][1], 0.72, 2e-3);
    free_sheet(&on);
}

TEST(a_new_cloth_does_not_feel_an_old_refit)
{
    if (under_oclgrind()) skip_because("it is too slow under Oclgrind");
    point shelf[] = {{-9, -1, -9}, {9, -1, -9}, {0, -1, 9}};
    const kn_view corners = upload_view(shelf, 3, sizeof(point));
    const kn_tree tree = make_tree(corners, (uint32_t[]){0, 1, 2}, 3);
    for (size_t i = 0; i < 3; i++) shelf[i][1] = 2;
    assert_ok(kn_write(kn, corners.buffer, corners.offset, sizeof shelf, shelf));
    assert_ok(kn_refit_tree(kn, tree));
    const sheet on = make_sheet(6, 0, 1);
    const kn_cloth_step step = {1 / 60.0f, .tree = tree, .self_distance = 0.2f};
    assert_ok(kn_step_cloth(kn, make_cloth(&on), &step));
    read_sheet(&on);
    for (size_t i = 0; i < on.count; i++) assert_close(on.now[i][1], 0, 1e-3);
    free_sheet(&on);
}

TEST(each_instance_meets_the_placements_of_its_mask)
{
    if (under_oclgrind()) skip_because("it is too slow under Oclgrind");
    static const point shelf[] = {{-9, 0, -9}, {9, 0, -9}, {0, 0, 9}};
    const kn_tree tree = make_tree(upload_view(shelf, 3, sizeof(point)), (uint32_t[]){0, 1, 2}, 3);
    const kn_tree level = kn_create_level(kn);
    kn_cloth_step steps[2];
    for (uint32_t i = 0; i < 2; i++) {
        const float place[16] = {
            [0] = 1, [5] = 1, [10] = 1, [13] = -0.3f * (float)(1 + i), [15] = 1};
        assert_made(kn_place_tree(kn, level, &(kn_placement_desc){tree, place, .mask = 1u << i}));
        steps[i] = (kn_cloth_step){0.5f,
                                   .gravity = {0, -10},
                                   .tree = level,
                                   .tree_mask = 1u << i,
                                   .tree_distance = 0.05f,
                                   .self_distance = 0.2f};
    }
    assert_ok(kn_refit_tree(kn, level));
    const sheet on = make_sheet(6, 0, 2);
    assert_ok(kn_step_cloth(kn, make_cloth(&on), steps));
    read_sheet(&on);
    for (size_t i = 0; i < 2 * on.count; i++)
        assert_close(on.now[i][1], i < on.count ? -0.25 : -0.55, 2e-3);
    free_sheet(&on);
}

/* These steps ask for self_distance only so that the tests share one build of the kernel. */
static void run(const sheet *of, kn_cloth cloth, kn_cloth_step step, size_t frames)
{
    step.self_distance = 0.01f;
    for (size_t frame = 0; frame < frames; frame++) assert_ok(kn_step_cloth(kn, cloth, &step));
    read_sheet(of);
}

TEST(a_floor_stops_cloth_that_gravity_or_wind_brings_in_a_few_long_substeps)
{
    if (under_oclgrind()) skip_because("it is too slow under Oclgrind");
    static const point floor[] = {{-9, -0.3f, -9}, {9, -0.3f, -9}, {0, -0.3f, 9}};
    const kn_tree tree = make_tree(upload_view(floor, 3, sizeof(point)), (uint32_t[]){0, 1, 2}, 3);
    const kn_cloth_step steps[] = {{0.25f, 1, {0, -10}, .tree = tree, .tree_distance = 0.01f},
                                   {0.5f, 8, {0, -10}, .tree = tree, .tree_distance = 0.01f},
                                   {0.1f, 4, .wind = {0, -20}, 10, .tree = tree}};
    for (size_t i = 0; i < TEST_COUNT(steps); i++) {
        const sheet on = make_sheet(6, 0, 1);
        run(&on, make_cloth(&on), steps[i], 4);
        for (size_t k = 0; k < on.count; k++) assert_close(on.now[k][1], -0.2, 0.095);
        free_sheet(&on);
    }
}

/* Funnels of three sides: the corner of a room, and a sharper one. */
TEST(thin_cloth_stays_in_an_inside_corner)
{
    if (under_oclgrind()) skip_because("it is too slow under Oclgrind");
    for (size_t sharp = 0; sharp < 2; sharp++) {
        const float slope = sharp ? 2.2f : sqrtf(2), tip = -2;
        point funnel[4] = {{0.4f, tip, 0.45f}}, out[3];
        for (size_t i = 0; i < 3; i++) {
            const float angle = 2.0943951f * (float)i;
            memcpy(funnel[1 + i],
                   (point){0.4f + 8 * cosf(angle), tip + 4 * slope, 0.45f + 8 * sinf(angle)},
                   sizeof(point));
            memcpy(out[i], (point){-cosf(angle), 0, -sinf(angle)}, sizeof(point));
        }
        const kn_tree tree = make_tree(upload_view(funnel, 4, sizeof(point)),
                                       (uint32_t[]){0, 1, 2, 0, 2, 3, 0, 3, 1}, 9);
        const sheet on = make_sheet(8, 0, 1);
        run(&on, make_cloth(&on),
            (kn_cloth_step){1 / 30.0f, .gravity = {0, -10}, .bend_compliance = 1000, .tree = tree,
                            .tree_distance = 0.002f},
            60);
        for (size_t k = 0; k < on.count; k++) {
            const float *p = on.now[k];
            assert_true(p[1] < -0.7f);
            for (size_t i = 0; i < 3; i++)
                assert_true(p[1] - tip >
                            slope * (out[i][0] * (p[0] - 0.4f) + out[i][2] * (p[2] - 0.45f)));
        }
        free_sheet(&on);
    }
}

TEST(thin_cloth_slides_freely_from_a_floor_up_a_slope)
{
    if (under_oclgrind()) skip_because("it is too slow under Oclgrind");
    static const point ground[] = {
        {-20, -0.002f, 0}, {1.5f, -0.002f, -20}, {1.5f, -0.002f, 20}, {21.5f, 1, 0}};
    const kn_tree tree =
        make_tree(upload_view(ground, 4, sizeof(point)), (uint32_t[]){0, 2, 1, 1, 2, 3}, 6);
    const sheet on = make_sheet(6, 0, 1);
    run(&on, make_cloth(&on),
        (kn_cloth_step){0.1f, .gravity = {6, -10}, .tree = tree, .tree_distance = 0.002f}, 10);
    for (size_t k = 0; k < on.count; k++) assert_close(on.now[k][0] - on.rest[k][0], 2.95, 0.1);
    free_sheet(&on);
}

TEST(a_prop_or_an_anchor_that_moves_in_a_pause_gives_no_speed)
{
    if (under_oclgrind()) skip_because("it is too slow under Oclgrind");
    point shelf[] = {{-9, -3, -9}, {9, -3, -9}, {0, -3, 9}}, up[36] = {{0}}, below[36];
    const kn_view corners = upload_view(shelf, 3, sizeof(point));
    const kn_tree tree = make_tree(corners, (uint32_t[]){0, 1, 2}, 3);
    const sheet on = make_sheet(6, 0, 1);
    const kn_cloth cloth = make_cloth(&on);
    kn_cloth_step step = {1 / 60.0f, .tree = tree, .tree_distance = 0.05f};
    for (size_t i = 0; i < on.count; i++) {
        up[i][1] = 1;
        memcpy(below[i], (point){on.rest[i][0], -3, on.rest[i][2]}, sizeof(point));
    }
    step.anchors = upload_view(below, on.count, sizeof(point));
    step.anchor_normals = upload_view(up, on.count, sizeof(point));
    run(&on, cloth, step, 1);

    for (size_t i = 0; i < 3; i++) shelf[i][1] = -0.04f;
    for (size_t i = 0; i < on.count; i++) below[i][1] = 0.005f;
    step.anchors = upload_view(below, on.count, sizeof(point));
    assert_ok(kn_write(kn, corners.buffer, corners.offset, sizeof shelf, shelf));
    assert_ok(kn_refit_tree(kn, tree));
    run(&on, cloth, (kn_cloth_step){0}, 1);
    run(&on, cloth, step, 10);
    for (size_t i = 0; i < on.count; i++) assert_close(on.now[i][1], 0.01, 1e-3);
    free_sheet(&on);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(the_check_finds_crossings_and_only_those),
        ENTRY(cloth_piles_up_without_passing_through_itself_and_repeats_exactly),
        ENTRY(cloth_hangs_on_a_spike_in_one_group_and_in_many),
        ENTRY(a_skinned_body_carries_cloth_however_fast_it_comes),
        ENTRY(a_new_cloth_does_not_feel_an_old_refit),
        ENTRY(each_instance_meets_the_placements_of_its_mask),
        ENTRY(a_floor_stops_cloth_that_gravity_or_wind_brings_in_a_few_long_substeps),
        ENTRY(thin_cloth_stays_in_an_inside_corner),
        ENTRY(thin_cloth_slides_freely_from_a_floor_up_a_slope),
        ENTRY(a_prop_or_an_anchor_that_moves_in_a_pause_gives_no_speed),
    };
    return RUN_WITHOUT_GL(tests);
}
