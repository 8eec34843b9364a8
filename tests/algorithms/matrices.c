/* matrix.cl and quaternion.cl, against cglm, on cglm's own bytes. */
#include "data.h"

#include <cglm/cglm.h>

enum { CASES = 200 };

static const char includes[] = "#include <knead/quaternion.cl>";

/* Each case's structs hold only floats. */
#define EVALUATE(body, in, out_type)                                                               \
    (out_type *)evaluate(includes, body, CASES, (const float *)(in), sizeof *(in) / 4,             \
                         sizeof(out_type) / 4)

static void randomize(void *floats, size_t size)
{
    for (size_t i = 0; i < size / 4; i++) ((float *)floats)[i] = random_float();
}

static void assert_same_floats(const void *seen, const void *expected, size_t size)
{
    for (size_t i = 0; i < size / 4; i++) {
        const double wanted = ((const float *)expected)[i];
        assert_close(((const float *)seen)[i], wanted, 2e-5 * (1 + fabs(wanted)));
    }
}

TEST(mat3_matches)
{
    typedef struct results {
        mat3 product, transpose, inverse, adjugate, turn;
        vec3 applied;
        float determinant;
    } results;
    static mat3 in[CASES][2];
    randomize(in, sizeof in);
    for (size_t i = 0; i < 3 * CASES; i++) in[i / 3][0][i % 3][i % 3] += 4; /* far from singular */
    results *seen =
        EVALUATE("global const kn_mat3 *m = (global const kn_mat3 *)in; global kn_mat3 *o = "
                 "(global kn_mat3 *)out;\n"
                 "o[0] = kn_mat3_multiply(m[0], m[1]); o[1] = kn_mat3_transpose(m[0]);\n"
                 "o[2] = kn_mat3_inverse(m[0]); o[3] = kn_mat3_adjugate(m[0]);\n"
                 "o[4] = kn_mat3_axis_angle(vload3(3, in), 4 * in[12]);\n"
                 "vstore3(kn_mat3_apply(m[0], vload3(3, in)), 15, out); out[48] = "
                 "kn_mat3_determinant(m[0]);",
                 in, results);
    for (size_t i = 0; i < CASES; i++) {
        results expected = {.determinant = glm_mat3_det(in[i][0])};
        mat4 turn;
        glm_mat3_mul(in[i][0], in[i][1], expected.product);
        glm_mat3_transpose_to(in[i][0], expected.transpose);
        glm_mat3_inv(in[i][0], expected.inverse);
        glm_mat3_copy(expected.inverse, expected.adjugate);
        glm_mat3_scale(expected.adjugate, expected.determinant);
        glm_rotate_make(turn, 4 * in[i][1][1][0], in[i][1][0]);
        glm_mat4_pick3(turn, expected.turn);
        glm_mat3_mulv(in[i][0], in[i][1][0], expected.applied);
        assert_same_floats(&seen[i], &expected, sizeof expected);
    }
    free(seen);
}

TEST(mat4_matches)
{
    typedef struct results {
        mat4 product, transpose, inverse, adjugate, turn;
        vec4 applied;
        vec3 point;
        float determinant;
    } results;
    static mat4 in[CASES][2];
    randomize(in, sizeof in);
    for (size_t i = 0; i < 4 * CASES; i++) in[i / 4][0][i % 4][i % 4] += 4;
    results *seen = EVALUATE(
        "global const kn_mat4 *m = (global const kn_mat4 *)in; global kn_mat4 *o = (global kn_mat4 "
        "*)out;\n"
        "float4 v = vload4(4, in);\n"
        "o[0] = kn_mat4_multiply(m[0], m[1]); o[1] = kn_mat4_transpose(m[0]);\n"
        "o[2] = kn_mat4_inverse(m[0]); o[3] = kn_mat4_adjugate(m[0]);\n"
        "o[4] = kn_mat4_axis_angle(v.xyz, 4 * v.w); vstore4(kn_mat4_apply(m[0], v), 20, out);\n"
        "vstore4((float4)(kn_mat4_point(m[0], v.xyz), kn_mat4_determinant(m[0])), 21, out);",
        in, results);
    for (size_t i = 0; i < CASES; i++) {
        results expected = {.determinant = glm_mat4_det(in[i][0])};
        glm_mat4_mul(in[i][0], in[i][1], expected.product);
        glm_mat4_transpose_to(in[i][0], expected.transpose);
        glm_mat4_inv(in[i][0], expected.inverse);
        glm_mat4_copy(expected.inverse, expected.adjugate);
        glm_mat4_scale(expected.adjugate, expected.determinant);
        glm_rotate_make(expected.turn, 4 * in[i][1][0][3], in[i][1][0]);
        glm_mat4_mulv(in[i][0], in[i][1][0], expected.applied);
        glm_mat4_mulv3(in[i][0], in[i][1][0], 1, expected.point);
        assert_same_floats(&seen[i], &expected, sizeof expected);
    }
    free(seen);
}

TEST(quaternions_match)
{
    typedef struct results {
        versor product, inverse, turn, between, recovered;
        vec3 rotated;
        mat3 matrix;
    } results;
    static versor in[CASES][3];
    randomize(in, sizeof in);
    for (size_t i = 0; i < 2 * CASES; i++) glm_quat_normalize(in[i / 2][i % 2]);
    results *seen = EVALUATE(
        "kn_quat a = vload4(0, in), b = vload4(1, in); float4 v = vload4(2, in);\n"
        "kn_quat back = kn_quat_from_mat3(kn_quat_to_mat3(a));\n"
        "vstore4(kn_quat_multiply(a, b), 0, out); vstore4(kn_quat_inverse(2 * a), 1, out);\n"
        "vstore4(kn_quat_axis_angle(v.xyz, 4 * v.w), 2, out);\n"
        "vstore4(kn_quat_slerp(a, b, fabs(v.w)), 3, out); vstore4(back * sign(dot(back, a)), 4, "
        "out);\n"
        "vstore3(kn_quat_rotate(a, v.xyz), 0, out + 20); *(global kn_mat3 *)(out + 23) = "
        "kn_quat_to_mat3(a);",
        in, results);
    for (size_t i = 0; i < CASES; i++) {
        results expected;
        glm_quat_mul(in[i][0], in[i][1], expected.product);
        glm_vec4_scale(in[i][0], 2, expected.recovered);
        glm_quat_inv(expected.recovered, expected.inverse);
        glm_quatv(expected.turn, 4 * in[i][2][3], in[i][2]);
        glm_quat_slerp(in[i][0], in[i][1], fabsf(in[i][2][3]), expected.between);
        glm_quat_copy(in[i][0], expected.recovered);
        glm_quat_rotatev(in[i][0], in[i][2], expected.rotated);
        glm_quat_mat3(in[i][0], expected.matrix);
        assert_same_floats(&seen[i], &expected, sizeof expected);
    }
    free(seen);
}

TEST(a_host_matrix_passes_straight_in_as_an_argument)
{
    const char *source =
        "#include <knead/matrix.cl>\n"
        "kernel void k(kn_mat3 a, kn_mat4 b, global float *out)\n"
        "{ vstore3(kn_mat3_apply(a, kn_mat4_point(b, (float3)(1, 2, 3))), 0, out); }";
    mat3 a;
    mat4 b;
    vec3 expected, seen;
    randomize(a, sizeof a);
    randomize(b, sizeof b);
    glm_mat4_mulv3(b, (vec3){1, 2, 3}, 1, seen);
    glm_mat3_mulv(a, seen, expected);
    const kn_kernel kernel = kernel_of(load((kn_program_desc){.source = source}), "k");
    const kn_buffer out = counting_buffer(3, 0);
    assert_ok(kn_set_matrix(kn, kernel, "a", 3, 3, *a));
    assert_ok(kn_set_matrix(kn, kernel, "b", 4, 4, *b));
    assert_ok(kn_set_buffer(kn, kernel, "out", out));
    assert_ok(kn_run(kn, kernel, 1));
    assert_ok(kn_read(kn, out, 0, sizeof seen, seen));
    assert_same_floats(seen, expected, sizeof seen);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(mat3_matches),
        ENTRY(mat4_matches),
        ENTRY(quaternions_match),
        ENTRY(a_host_matrix_passes_straight_in_as_an_argument),
    };
    return RUN_WITHOUT_GL(tests);
}
