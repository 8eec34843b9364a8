/* When a stack runs, and what it refuses. */
#include "mesh.h"

static const kn_deformer twist = {KN_DEFORM_TWIST, .amount = 2, .from = {0, -1}, .to = {0, 1}};

static uint64_t hand_overs_for(kn_stack stack, const kn_deformer *deformer)
{
    const uint64_t before = context_info().hand_overs;
    deform(stack, deformer, 1);
    return context_info().hand_overs - before;
}

TEST(a_stack_whose_inputs_did_not_change_costs_nothing)
{
    const mesh on = make_mesh(true, 1);
    const kn_stack stack = make_stack(&on);
    kn_deformer changing = twist;
    assert_int_equal(hand_overs_for(stack, &changing), 1);
    assert_int_equal(hand_overs_for(stack, &changing), 0);
    assert_ok(kn_finish(kn));
    const long calls = hooks.allocator.calls;
    changing.amount = 1;
    assert_int_equal(hand_overs_for(stack, &changing), 1);
    assert_int_equal(hooks.allocator.calls, calls);
    assert_ok(kn_touch_stack(kn, stack));
    assert_int_equal(hand_overs_for(stack, &changing), 1);

    float matrix[16] = {[0] = 1, [5] = 1, [10] = 1, [15] = 1};
    const kn_deformer move = {KN_DEFORM_TRANSFORM, .values = matrix, .value_count = 16};
    assert_int_equal(hand_overs_for(stack, &move), 1);
    assert_int_equal(hand_overs_for(stack, &move), 0);
    matrix[13] = 5;
    assert_int_equal(hand_overs_for(stack, &move), 1);
    assert_close(read_view(on.positions, 3)[0][1], 4, 0);
}

#define LIFTS(by)                                                                                  \
    "kernel void k(global float *position, float lift) { position[3 * get_global_id(0) + 1] "      \
    "+= " by "; }"

TEST(a_kernels_new_argument_or_code_makes_it_run)
{
    const watched lift = watch(LIFTS("lift"));
    const mesh on = make_mesh(false, 1);
    const kn_stack stack = make_stack(&on);
    const kn_deformer user = {KN_DEFORM_KERNEL, .kernel = lift.kernel};
    for (int height = 1; height < 3; height++) {
        assert_ok(kn_set_float(kn, lift.kernel, "lift", (float)height));
        assert_int_equal(hand_overs_for(stack, &user), 1);
        assert_int_equal(hand_overs_for(stack, &user), 0);
    }
    save(lift.path, LIFTS("10 * lift"));
    await_version(lift.program, 2);
    deform(stack, &user, 1);
    assert_close(read_view(on.positions, 3)[0][1], 19, 0);
}

TEST(a_twist_leaves_no_seam_and_tangents_follow_u)
{
    const mesh on = make_mesh(true, 1);
    deform(make_stack(&on), &twist, 1);
    const lanes *normals = read_view(on.normals, 3), *tangents = read_view(on.tangents, 4);
    for (size_t row = 0; row < ROWS; row++)
        for (size_t axis = 0; axis < 3; axis++)
            assert_close(normals[row * COLUMNS][axis], normals[row * COLUMNS + COLUMNS - 1][axis],
                         1e-6);
    for (size_t i = 0; i < VERTICES; i++) {
        const float *n = normals[i], *t = tangents[i];
        assert_close(n[0] * t[0] + n[1] * t[1] + n[2] * t[2], 0, 1e-5);
        assert_close(n[2] * t[0] - n[0] * t[2], 1, 0.02); /* u runs anticlockwise about +Y */
        assert_close(t[3], 1, 0);
    }
}

TEST(mistakes_name_the_deformer)
{
    const mesh on = make_mesh(false, 1);
    const kn_stack stack = make_stack(&on);
    const kn_deformer wrong[] = {{.kind = KN_DEFORM_TWIST},
                                 {.kind = KN_DEFORM_SKIN},
                                 {.kind = KN_DEFORM_LATTICE},
                                 {.kind = 99},
                                 {KN_DEFORM_NOISE, .weights = {on.uvs.buffer, .count = 3}},
                                 {KN_DEFORM_TRANSFORM, .values = twist.from, .value_count = 3}};
    for (size_t i = 0; i < TEST_COUNT(wrong); i++) {
        assert_status(kn_deform(kn, stack, (kn_deformer[]){twist, wrong[i]}, 2), KN_ERROR_USAGE);
        assert_error_has("deformer 1");
    }
    assert_status(kn_deform(kn, stack, &twist, 1), KN_ERROR_STATE);
    assert_int_equal(hand_overs_for(stack, &twist), 1);
    assert_ok(kn_destroy_stack(kn, stack));
    assert_status(kn_deform(kn, stack, &twist, 1), KN_ERROR_HANDLE);
}

TEST(numbers_that_would_ruin_the_mesh_are_refused)
{
    const mesh on = make_mesh(false, 1);
    const kn_stack stack = make_stack(&on);
    const float values[24] = {[13] = NAN};
    const kn_deformer wrong[] = {{KN_DEFORM_TWIST, .amount = NAN, .to = {0, 1}},
                                 {KN_DEFORM_WAVE, .to = {0, 1}, .direction = {0, 0, INFINITY}},
                                 {KN_DEFORM_TRANSFORM, .values = values, .value_count = 16},
                                 {KN_DEFORM_LATTICE, .to = {1, 1, 1}, .divisions = {2, 2, 2},
                                  .values = values, .value_count = 24}};
    for (size_t i = 0; i < TEST_COUNT(wrong); i++) {
        assert_status(kn_deform(kn, stack, &wrong[i], 1), KN_ERROR_RANGE);
        assert_error_has("finite");
    }
    assert_status(kn_deform(kn, stack, &(kn_deformer){KN_DEFORM_SCALE, .factors = {0, 2}}, 1),
                  KN_ERROR_USAGE);
    assert_error_has("factors");
}

/* All but each instance's first. */
static void assert_tangents(const mesh *on, const lanes expected)
{
    const lanes *tangents = read_view(on->tangents, 4);
    for (size_t i = 0; i < on->tangents.count; i++)
        for (size_t lane = 0; i % VERTICES && lane < 4; lane++)
            assert_close(tangents[i][lane], expected[lane], 1e-5);
}

TEST(the_games_own_tangents_are_carried_and_restored)
{
    /* They run up the tube, which the UVs would never give. The first is left for Knead to build.
     */
    lanes own[VERTICES] = {{0}};
    float shares[VERTICES][4] = {{0}};
    for (size_t i = 1; i < VERTICES; i++) memcpy(own[i], (lanes){0, 1, 0, -1}, sizeof *own);
    const mesh on = make_mesh(false, 2);
    assert_ok(kn_begin(kn));
    assert_ok(kn_write(kn, on.tangents.buffer, 0, sizeof own, own));
    assert_ok(kn_end(kn));
    const kn_stack stack = make_stack(&on);

    /* Each takes +Y to +Z, and so two take it to -Y. */
    const float turns[2][16] = {{[0] = 1, [6] = 2, [9] = -1, [15] = 1},
                                {[0] = 1, [6] = 1, [9] = -1, [15] = 1}};
    const kn_view zeros = upload_view(shares, VERTICES, 16);
    const kn_deformer_kind kinds[] = {KN_DEFORM_TRANSFORM, KN_DEFORM_SKIN, KN_DEFORM_DUAL_SKIN};
    for (size_t i = 0; i < TEST_COUNT(kinds); i++) {
        const kn_deformer turn = {kinds[i], .values = (const float *)turns, .value_count = 32,
                                  .joints = zeros, .joint_weights = zeros};
        const kn_deformer morph = {KN_DEFORM_MORPH, .values = (const float[]){1, 1},
                                   .value_count = 2, .targets = zeros, .target_normals = zeros};
        deform(stack, (kn_deformer[]){morph, turn}, 2);
        assert_tangents(&on, (lanes){0, 0, 1, -1});
        deform(stack, (kn_deformer[]){turn, turn}, 2);
        assert_tangents(&on, (lanes){0, -1, 0, -1});
    }
    deform(stack, &twist, 1);
    deform(stack, NULL, 0);
    assert_tangents(&on, own[1]);
    assert_close(read_view(on.tangents, 4)[0][0], 1, 0.02);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(a_stack_whose_inputs_did_not_change_costs_nothing),
        ENTRY(a_kernels_new_argument_or_code_makes_it_run),
        ENTRY(a_twist_leaves_no_seam_and_tangents_follow_u),
        ENTRY(mistakes_name_the_deformer),
        ENTRY(numbers_that_would_ruin_the_mesh_are_refused),
        ENTRY(the_games_own_tangents_are_carried_and_restored),
    };
    return RUN_WITH_GL(tests);
}
