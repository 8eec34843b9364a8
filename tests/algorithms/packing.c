/* pack.cl, and the orbits that `galaxy` keeps in it. */
#include "data.h"

enum { STARS = 4096, FRAMES = 1000 };

static const char round_trip[] = "const ulong packed = kn_pack3(vload3(0, in), in[3]);\n"
                                 "vstore3(kn_unpack3(packed, in[3]), 0, out);\n"
                                 "out[3] = kn_pack3(kn_unpack3(packed, in[3]), in[3]) == packed;";

TEST(packing_rounds_to_the_nearest_step_and_then_stays)
{
    static float given[STARS][4];
    for (size_t i = 0; i < STARS; i++) {
        given[i][3] = i % 2 ? 8 : 0.3f;
        for (size_t k = 0; k < 3; k++) given[i][k] = 0.999f * given[i][3] * random_float();
    }
    float *seen = evaluate("#include <knead/pack.cl>", round_trip, STARS, *given, 4, 4);
    for (size_t i = 0; i < STARS; i++) {
        const double step = given[i][3] / 1048576.0;
        for (size_t k = 0; k < 3; k++)
            assert_close(seen[4 * i + k], given[i][k], (i % 2 ? 0.5 : 0.8) * step);
        if (i % 2) assert_true(seen[4 * i + 3] == 1);
    }
    free(seen);
}

TEST(a_number_out_of_range_is_clamped_and_leaves_the_others_alone)
{
    const float most = 2 - 0x1p-19f;
    const float given[3][4] = {{2, 0, -1e30f, 2}, {0.5f, INFINITY, 0, 2}, {NAN, 1, -INFINITY, 2}};
    const float expected[3][4] = {{most, 0, -2, 1}, {0.5f, most, 0, 1}, {-2, 1, -2, 1}};
    float *seen = evaluate("#include <knead/pack.cl>", round_trip, 3, *given, 4, 4);
    for (size_t i = 0; i < 12; i++) assert_close(seen[i], expected[i / 4][i % 4], 0);
    free(seen);
}

/* Per unit of mass, and above that of a star at rest in the centre. */
static double energy_of(const float star[6])
{
    const double x = star[0], y = star[1], z = star[2], across = x * x + z * z;
    const double speed = hypot(hypot((double)star[3], (double)star[4]), (double)star[5]);
    return speed * speed / 2 + 0.0625 / 2 * log(1 + (across + 2 * y * y) / 0.49) +
           0.0025 * (1 / 0.22 - 1 / sqrt(0.0484 + across + y * y));
}

TEST(packed_orbits_keep_their_energy_as_float_ones_do)
{
    float *seen = evaluate("#include \"" KNEAD_SOURCE_DIR "/kernels/demos/galaxy.cl\"",
                           "star exact = unpack(pack(make_star(i * 32 + 5, i))), packed = exact;\n"
                           "vstore3(exact.position, 0, out); vstore3(exact.velocity, 1, out);\n"
                           "for (int frame = 0; frame < 1000; frame++) {\n"
                           "    exact = advance(exact, (float3)(0), 1 / 60.0f);\n"
                           "    packed = unpack(pack(advance(packed, (float3)(0), 1 / 60.0f)));\n"
                           "}\n"
                           "vstore3(exact.position, 2, out); vstore3(exact.velocity, 3, out);\n"
                           "vstore3(packed.position, 4, out); vstore3(packed.velocity, 5, out);",
                           STARS, NULL, 0, 18);
    double worst = 0, travel = 0;
    for (const float *star = seen; star < seen + 18 * STARS; star += 18) {
        const double first = energy_of(star), exact = energy_of(star + 6);
        assert_close(exact / first, 1, 0.02);
        worst = fmax(worst, fabs(energy_of(star + 12) / exact - 1));
        travel += hypot((double)star[12] - star[0], (double)star[14] - star[2]) / STARS;
    }
    printf("after %d frames, the worst star's energy is off by %.3f%%\n", FRAMES, 100 * worst);
    assert_close(worst, 0, 0.01);
    assert_true(travel > 0.3);
    free(seen);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(packing_rounds_to_the_nearest_step_and_then_stays),
        ENTRY(a_number_out_of_range_is_clamped_and_leaves_the_others_alone),
        ENTRY(packed_orbits_keep_their_energy_as_float_ones_do),
    };
    return RUN_WITHOUT_GL(tests);
}
