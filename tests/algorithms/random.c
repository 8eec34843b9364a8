/* random.cl and noise.cl. */
#include "data.h"

enum { DRAWS = 1 << 16, PLACES = 4096 };

static const char includes[] = "#include <knead/random.cl>\n#include <knead/noise.cl>";

TEST(philox_gives_its_authors_known_answers)
{
    /* Random123's vectors for philox4x32-10: a counter and a key, then the answer. */
    static const uint32_t known[3][10] = {
        {0, 0, 0, 0, 0, 0, 0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8},
        {~0U, ~0U, ~0U, ~0U, ~0U, ~0U, 0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd},
        {0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344, 0xa4093822, 0x299f31d0, 0xd16cfe09,
         0x94fdcceb, 0x5001e420, 0x24126ea1}};
    float *seen =
        evaluate(includes,
                 "global const uint *words = (global const uint *)in;\n"
                 "vstore4(kn_philox(vload4(0, words), vload2(2, words)), 0, (global uint *)out);",
                 3, (const float *)known, 10, 4);
    for (size_t i = 0; i < 3; i++) assert_memory_equal(seen + 4 * i, known[i] + 6, 16);
    free(seen);
}

/* The share of draws at or below each of several values must be the distribution's. */
static void assert_distribution(const float *draws, size_t stride, double (*below)(double),
                                double from, double to)
{
    for (int step = 0; step <= 12; step++) {
        const double value = from + (to - from) * step / 12;
        size_t count = 0;
        for (size_t i = 0; i < DRAWS; i++) count += draws[i * stride] <= value;
        assert_close((double)count / DRAWS, below(value), 2 / sqrt(DRAWS));
    }
}

static double uniform(double x)
{
    return x;
}
static double die(double x)
{
    return (floor(x) + 1) / 7;
}
static double normal(double x)
{
    return erfc(-x / M_SQRT2) / 2;
}
static double on_axis(double x)
{
    return (x + 1) / 2;
}
static double in_ball(double r)
{
    return r * r * r;
}

TEST(draws_follow_their_distributions)
{
    enum { LANES = 9 };
    float *seen = evaluate(
        includes,
        "uint4 bits = kn_random(7, i, 0), more = kn_random(7, i, 1);\n"
        "out[0] = kn_uniform(bits.x); out[1] = kn_below(bits.yz, 7);\n"
        "vstore2(kn_gaussian(more.xy), 1, out); vstore3(kn_on_sphere(more.zw), 0, out + 4);\n"
        "out[7] = length(kn_in_ball(bits.xyz)); out[8] = kn_uniform(~0u);",
        DRAWS, NULL, 0, LANES);
    assert_distribution(seen, LANES, uniform, 0, 1);
    assert_distribution(seen + 1, LANES, die, 0, 6);
    for (size_t lane = 2; lane < 4; lane++) assert_distribution(seen + lane, LANES, normal, -3, 3);
    for (size_t lane = 4; lane < 7; lane++) assert_distribution(seen + lane, LANES, on_axis, -1, 1);
    assert_distribution(seen + 7, LANES, in_ball, 0, 1);
    for (const float *draw = seen; draw < seen + DRAWS * LANES; draw += LANES)
        assert_close(draw[4] * draw[4] + draw[5] * draw[5] + draw[6] * draw[6], 1, 1e-5);
    assert_true(seen[8] < 1);
    free(seen);
}

TEST(noise_is_bounded_and_smooth_and_its_curl_has_no_divergence)
{
    typedef struct sample {
        float noise, fractal, at_corner, other_seed, slope_error, divergence, speed;
    } sample;
    sample *seen = (sample *)evaluate(
        includes,
        "float3 p = kn_uniform4(kn_random(1, i, 0)).xyz * 16 - 8; float h = 1.0f / 256;\n"
        "float3 x = (float3)(h, 0, 0), y = x.yxz, z = x.yzx;\n"
        "#define ACROSS(f, step) ((f(p + step, 3) - f(p - step, 3)) / (2 * h))\n"
        "out[0] = kn_noise(p, 3); out[1] = kn_fractal_noise(p, 4, 3); out[2] = kn_noise(floor(p), "
        "3);\n"
        "out[3] = kn_noise(p, 4);\n"
        "out[4] = distance(kn_noise_with_slope(p, 3).xyz, (float3)(ACROSS(kn_noise, x), "
        "ACROSS(kn_noise, y), ACROSS(kn_noise, z)));\n"
        "out[5] = ACROSS(kn_curl_noise, x).x + ACROSS(kn_curl_noise, y).y + ACROSS(kn_curl_noise, "
        "z).z;\n"
        "out[6] = length(kn_curl_noise(p, 3));",
        PLACES, NULL, 0, sizeof(sample) / 4);
    double power = 0, likeness = 0, speed = 0;
    for (const sample *it = seen; it < seen + PLACES; it++) {
        assert_true(fabsf(it->noise) <= 1 && fabsf(it->fractal) <= 1);
        assert_close(it->at_corner, 0, 1e-6);
        assert_close(it->slope_error, 0, 2e-3);
        assert_close(it->divergence, 0, 0.05);
        power += it->noise * it->noise;
        likeness += it->noise * it->other_seed;
        speed += it->speed;
    }
    assert_close(sqrt(power / PLACES), 0.2, 0.1);
    assert_close(likeness / power, 0, 0.1);
    assert_close(speed / PLACES, 1, 0.4);
    free(seen);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(philox_gives_its_authors_known_answers),
        ENTRY(draws_follow_their_distributions),
        ENTRY(noise_is_bounded_and_smooth_and_its_curl_has_no_divergence),
    };
    return RUN_WITHOUT_GL(tests);
}
