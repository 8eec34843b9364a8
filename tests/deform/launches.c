/* Small meshes take few commands, and get the same results as large ones. */
#include "reference.h"
#include "sheet.h"

static const kn_deformer shapes[] = {
    {KN_DEFORM_TWIST, .amount = 1, .from = {0, -1}, .to = {0, 1}},
    {KN_DEFORM_SCALE, .factors = {1, 2, 0.5f}},
    {KN_DEFORM_BEND, .amount = 0.5f, .to = {0, 1}, .direction = {1}},
    {KN_DEFORM_TAPER, .amount = 0.5f, .to = {0, 1}}};

static void check_tube(const mesh *on, const kn_deformer *deformers, size_t count,
                       const rigging *rig)
{
    vector points[VERTICES], facing[VERTICES];
    for (size_t i = 0; i < 3 * VERTICES; i++)
        points[i / 3][i % 3] = rest_tube()->positions[i / 3][i % 3];
    for (size_t i = 0; i < count; i++) deform_by_hand(&deformers[i], NULL, rig, points);
    normals_by_hand(points, facing);
    const lanes *positions = read_view(on->positions, 3), *normals = read_view(on->normals, 3);
    for (size_t i = 0; i < 3 * VERTICES; i++) {
        assert_close(positions[i / 3][i % 3], points[i / 3][i % 3], 2e-5);
        assert_close(normals[i / 3][i % 3], facing[i / 3][i % 3], 2e-3);
    }
}

TEST(a_small_stack_is_one_launch_with_its_normals_and_tangents)
{
    start_counting();
    const mesh on = make_mesh(true, 1);
    deform(make_stack(&on), shapes, TEST_COUNT(shapes));
    static const rigging unused;
    check_tube(&on, shapes, TEST_COUNT(shapes), &unused);

    enum { PROPS = 3 };
    const sheet prop = make_sheet(24, 0, 1);
    kn_stack stacks[PROPS];
    for (size_t i = 0; i < PROPS; i++)
        stacks[i] = kn_create_stack(
            kn, &(kn_stack_desc){prop.positions, prop.normals, .topology = prop.topology});
    commands_run();
    assert_ok(kn_begin(kn));
    for (size_t i = 0; i < PROPS; i++) assert_ok(kn_deform(kn, stacks[i], shapes, 1 + i));
    assert_ok(kn_end(kn));
    assert_int_equal(commands_run(), 1 + PROPS); /* they share a write, but write one mesh */
    free_sheet(&prop);
}

TEST(small_props_share_launches)
{
    enum { PROPS = 6 };
    start_counting();
    mesh props[PROPS];
    kn_stack stacks[PROPS];
    for (size_t i = 0; i < PROPS; i++) {
        props[i] = make_mesh(i % 2, 1);
        stacks[i] = make_stack(&props[i]);
    }
    commands_run();
    assert_ok(kn_begin(kn));
    for (size_t i = 0; i < PROPS; i++) assert_ok(kn_deform(kn, stacks[i], shapes, 1 + i % 4));
    assert_ok(kn_end(kn));
    assert_int_equal(commands_run(), 1 + 2);
    static const rigging unused;
    for (size_t i = 0; i < PROPS; i++) check_tube(&props[i], shapes, 1 + i % 4, &unused);
}

TEST(a_large_stack_is_one_launch_and_one_for_its_normals)
{
    start_counting();
    const sheet small = make_sheet(8, 0, 1), large = make_sheet(8, STRAYS, 1);
    point normals[2][64];
    for (size_t i = 0; i < 2; i++) {
        const sheet *on = i ? &large : &small;
        const kn_stack stack = kn_create_stack(
            kn, &(kn_stack_desc){on->positions, on->normals, .topology = on->topology});
        commands_run();
        deform(stack, shapes, TEST_COUNT(shapes));
        assert_int_equal(commands_run(), 2 + i);
        read_sheet(on);
        assert_ok(kn_read(kn, on->normals.buffer, 0, sizeof *normals, normals[i]));
    }
    for (size_t i = 0; i < small.count; i++) {
        assert_close(apart(small.now[i], large.now[i]), 0, 1e-6);
        assert_close(apart(normals[0][i], normals[1][i]), 0, 1e-5);
    }
    free_sheet(&small);
    free_sheet(&large);
}

TEST(deformers_may_use_more_buffers_than_one_launch_takes)
{
    static rigging rig;
    for (size_t i = 0; i < VERTICES; i++) rig.weights[i] = rest_tube()->uvs[i][1] / 2;
    kn_deformer many[8];
    for (size_t i = 0; i < TEST_COUNT(many); i++) {
        many[i] = shapes[i % TEST_COUNT(shapes)];
        /* Each at its own offset, so that taking another's buffer would show. */
        float shifted[VERTICES + TEST_COUNT(many)] = {0};
        memcpy(shifted + i, rig.weights, sizeof rig.weights);
        many[i].weights = (kn_view){upload_view(shifted, TEST_COUNT(shifted), 4).buffer, 4 * i,
                                    .count = VERTICES};
    }
    const mesh on = make_mesh(false, 1);
    deform(make_stack(&on), many, TEST_COUNT(many));
    check_tube(&on, many, TEST_COUNT(many), &rig);
}

static kn_cloth make_cloth(const sheet *of, bool pinned)
{
    return kn_create_cloth(kn, &(kn_cloth_desc){of->topology, of->positions, of->normals,
                                                of->first_row, .pin_count = pinned ? of->side : 0});
}

TEST(a_small_cloth_is_one_launch_however_long_its_step)
{
    start_counting();
    const sheet cape = make_sheet(24, 0, 1);
    const kn_cloth cloth = make_cloth(&cape, true);
    const kn_cloth_collider ground = {{0, -0.5f}, .friction = 1, .normal = {0, 1}};
    const float times[] = {0.001f, 1 / 60.0f, 1};
    for (size_t i = 0; i < (under_oclgrind() ? 1 : TEST_COUNT(times)); i++) {
        commands_run();
        assert_ok(
            kn_step_cloth(kn, cloth,
                          &(kn_cloth_step){times[i], .gravity = {0, -10}, .colliders = &ground,
                                           .collider_count = 1, .teleport = true}));
        assert_int_equal(commands_run(), 2); /* with the write */
    }
    read_sheet(&cape);
    if (!under_oclgrind()) assert_close(cape.now[cape.count - 1][1], -0.5, 0.05);
    free_sheet(&cape);
}

TEST(very_many_substeps_are_split_among_launches)
{
    if (under_oclgrind()) skip_because("it is too slow under Oclgrind");
    start_counting();
    const sheet scrap = make_sheet(2, 0, 1);
    const kn_cloth cloth = make_cloth(&scrap, false);
    commands_run();
    assert_ok(kn_step_cloth(kn, cloth, &(kn_cloth_step){1, 9001, .gravity = {0, -10}}));
    assert_int_equal(commands_run(), 4);
    read_sheet(&scrap);
    for (size_t i = 0; i < scrap.count; i++) assert_close(scrap.now[i][1], -5, 2e-3);
    free_sheet(&scrap);
}

TEST(cloth_moves_alike_in_one_group_and_in_many)
{
    const sheet small = make_sheet(8, 0, 1), large = make_sheet(8, STRAYS, 1);
    const kn_cloth_collider ball = {
        {0.5f, -0.3f, 0.6f}, 0.3f, {0.5f, -0.3f, 0.6f}, .friction = 0.3f};
    point normals[2][64];
    for (size_t i = 0; i < 2; i++) {
        const sheet *on = i ? &large : &small;
        const kn_cloth cloth = make_cloth(on, true);
        for (uint32_t frame = 0; frame < 2; frame++)
            assert_ok(kn_step_cloth(kn, cloth,
                                    &(kn_cloth_step){0.05f,
                                                     2 + frame,
                                                     {0, -10},
                                                     {1, 2},
                                                     3,
                                                     0.5f,
                                                     .colliders = &ball,
                                                     .collider_count = 1,
                                                     .teleport = !frame}));
        read_sheet(on);
        assert_ok(kn_read(kn, on->normals.buffer, 0, sizeof *normals, normals[i]));
    }
    assert_true(small.now[small.count - 1][1] < -0.01f);
    for (size_t i = 0; i < small.count; i++) {
        assert_close(apart(small.now[i], large.now[i]), 0, 1e-5);
        assert_close(apart(normals[0][i], normals[1][i]), 0, 1e-3);
    }
    free_sheet(&small);
    free_sheet(&large);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(a_small_stack_is_one_launch_with_its_normals_and_tangents),
        ENTRY(small_props_share_launches),
        ENTRY(a_large_stack_is_one_launch_and_one_for_its_normals),
        ENTRY(deformers_may_use_more_buffers_than_one_launch_takes),
        ENTRY(a_small_cloth_is_one_launch_however_long_its_step),
        ENTRY(very_many_substeps_are_split_among_launches),
        ENTRY(cloth_moves_alike_in_one_group_and_in_many),
    };
    return RUN_WITH_GL(tests);
}
