/* Each deformer against its reference, on both layouts, with and without weights. */
#include "reference.h"

enum { KINDS = KN_DEFORM_KERNEL + 1, CAGE = 3 * 2 * 4 * 3, INSTANCES = 2 };

static rigging rig;
static kn_deformer all[KINDS];
static kn_view weights;

static void make_rigging(void)
{
    for (size_t i = 0; i < VERTICES; i++) {
        const size_t like = i % COLUMNS == COLUMNS - 1 ? i - (COLUMNS - 1) : i; /* the seam holds */
        rig.weights[i] = like == i ? (random_float() + 1) / 2 : rig.weights[like];
        for (size_t n = 0; n < TARGETS * 3; n++)
            rig.targets[n / 3][i][n % 3] =
                like == i ? random_float() / 30 : rig.targets[n / 3][like][n % 3];
        for (size_t n = 0; n < 4; n++) {
            rig.joints[i][n] = (uint16_t)((i / COLUMNS / 3 + n) % JOINTS);
            rig.joint_weights[i][n] = (float)((i / COLUMNS + 2 * n) % 5 * 40);
        }
    }
}

static void prepare(void)
{
    static float matrices[INSTANCES * JOINTS][16], squashed[INSTANCES][16], cage[INSTANCES * CAGE];
    static const float shares[INSTANCES * TARGETS] = {0.7f, -0.3f, 0, 1};
    make_rigging();
    for (size_t i = 0; i < TEST_COUNT(matrices); i++)
        make_rigid(matrices[i], (vector){random_float(), 1, random_float()}, 0.2 + 0.1 * (double)i,
                   (vector){random_float() / 4, 0.1, 0});
    memcpy(squashed, matrices, sizeof squashed);
    for (size_t i = 0; i < 3; i++) squashed[1][i] *= 0.4f;
    for (size_t i = 0; i < TEST_COUNT(cage); i++) cage[i] = random_float() / 5;

    const kn_deformer skin = {.values = *matrices,
                              .value_count = sizeof matrices / 4,
                              .joints = upload_view(rig.joints, VERTICES, 8),
                              .joint_weights = upload_view(rig.joint_weights, VERTICES, 16)};
    const char *source = "kernel void k(global float *position) { size_t i = 3 * get_global_id(0); "
                         "position[i] += pown(position[i + 1], 2); }";
    for (size_t kind = 0; kind < KINDS; kind++)
        all[kind] = (kn_deformer){.amount = 0.6f,
                                  .from = {-0.1f, -0.7f, 0.05f},
                                  .to = {0.2f, 0.8f, -0.1f},
                                  .direction = {0.3f, 0.1f, 0.2f},
                                  .factors = {2, 0.5f, 1.5f},
                                  .frequency = 1.3f,
                                  .phase = 0.4f,
                                  .iterations = 3};
    all[KN_DEFORM_NOISE].amount = 0.1f;
    all[KN_DEFORM_TRANSFORM] =
        (kn_deformer){.values = *squashed, .value_count = sizeof squashed / 4};
    all[KN_DEFORM_LATTICE] = (kn_deformer){.from = {-1, -0.8f, -1},
                                           .to = {1, 1, 2},
                                           .divisions = {2, 4, 3},
                                           .values = cage,
                                           .value_count = TEST_COUNT(cage)};
    all[KN_DEFORM_MORPH] =
        (kn_deformer){.values = shares,
                      .value_count = TEST_COUNT(shares),
                      .targets = upload_view(rig.targets, TARGETS * VERTICES, 12)};
    all[KN_DEFORM_SKIN] = all[KN_DEFORM_DUAL_SKIN] = skin;
    all[KN_DEFORM_KERNEL].kernel = kernel_of(load((kn_program_desc){.source = source}), "k");
    for (size_t kind = 0; kind < KINDS; kind++) all[kind].kind = (kn_deformer_kind)kind;
    weights = upload_view(rig.weights, VERTICES, 4);
}

static void check(const mesh *on, kn_stack stack, const kn_deformer *deformers, size_t count,
                  bool rebuilds_normals)
{
    deform(stack, deformers, count);
    const lanes *positions = read_view(on->positions, 3), *normals = read_view(on->normals, 3);
    for (size_t instance = 0; instance < INSTANCES;
         instance++, positions += VERTICES, normals += VERTICES) {
        vector points[VERTICES], facing[VERTICES];
        for (size_t i = 0; i < 3 * VERTICES; i++)
            points[i / 3][i % 3] = rest_tube()->positions[i / 3][i % 3];
        for (const kn_deformer *it = deformers; it < deformers + count; it++)
            deform_by_hand(it,
                           it->values ? it->values + it->value_count / INSTANCES * instance : NULL,
                           &rig, points);
        normals_by_hand(points, facing);
        for (size_t i = 0; i < 3 * VERTICES; i++) {
            if (!(fabs(positions[i / 3][i % 3] - points[i / 3][i % 3]) < 2e-5))
                fail_msg("kind %d puts vertex %zu at %g, not %g", deformers->kind, i / 3,
                         positions[i / 3][i % 3], points[i / 3][i % 3]);
            /* Carried normals are the round tube's, which its flat facets only come near. */
            if (rebuilds_normals || deformers->kind <= KN_DEFORM_SCALE)
                assert_close(normals[i / 3][i % 3], facing[i / 3][i % 3],
                             rebuilds_normals ? 2e-3 : 0.2);
        }
    }
}

TEST(each_deformer_matches_its_reference)
{
    prepare();
    for (int interleaved = 0; interleaved < 2; interleaved++) {
        const mesh on = make_mesh(interleaved, INSTANCES);
        const kn_stack stack = make_stack(&on);
        for (kn_deformer_kind kind = KN_DEFORM_TRANSFORM; kind <= KN_DEFORM_KERNEL; kind++) {
            kn_deformer deformer = all[kind];
            check(&on, stack, &deformer, 1,
                  kind > KN_DEFORM_SCALE && kind != KN_DEFORM_SKIN && kind != KN_DEFORM_DUAL_SKIN);
            deformer.weights = weights;
            check(&on, stack, &deformer, 1, true);
        }
    }
}

TEST(a_stack_applies_them_in_order_from_the_rest_pose)
{
    prepare();
    const mesh on = make_mesh(true, INSTANCES);
    const kn_stack stack = make_stack(&on);
    kn_deformer reversed[KINDS - 1];
    for (size_t i = 0; i < KINDS - 1; i++) reversed[i] = all[KINDS - 1 - i];
    check(&on, stack, all + 1, KINDS - 1, true);
    check(&on, stack, reversed, KINDS - 1, true);
    check(&on, stack, all, 0, false);
}

TEST(a_skin_takes_narrow_joints_and_weights_and_turns_the_normals)
{
    prepare();
    const mesh on = make_mesh(false, INSTANCES);
    const kn_stack stack = make_stack(&on);
    uint8_t packed[VERTICES][2][4];
    for (size_t i = 0; i < 4 * VERTICES; i++) {
        rig.joints[i / 4][i % 4] = packed[i / 4][0][i % 4] = 2;
        packed[i / 4][1][i % 4] = (uint8_t)rig.joint_weights[i / 4][i % 4];
    }
    const kn_buffer buffer = upload_view(packed, VERTICES, 8).buffer;
    for (kn_deformer_kind kind = KN_DEFORM_SKIN; kind <= KN_DEFORM_DUAL_SKIN; kind++) {
        kn_deformer skin = all[kind];
        skin.joints = (kn_view){buffer, 0, 8, VERTICES};
        skin.joint_weights = (kn_view){buffer, 4, 8, VERTICES};
        skin.joint_size = skin.joint_weight_size = 1;
        check(&on, stack, &skin, 1, false);
        const lanes *normals = read_view(on.normals, 3);
        const float *m = skin.values + 2 * 16;
        for (size_t i = 0; i < 3 * VERTICES; i++) {
            const float *n = rest_tube()->normals[i / 3];
            assert_close(normals[i / 3][i % 3],
                         m[i % 3] * n[0] + m[4 + i % 3] * n[1] + m[8 + i % 3] * n[2], 1e-5);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(each_deformer_matches_its_reference),
        ENTRY(a_stack_applies_them_in_order_from_the_rest_pose),
        ENTRY(a_skin_takes_narrow_joints_and_weights_and_turns_the_normals),
    };
    return RUN_WITH_GL(tests);
}
