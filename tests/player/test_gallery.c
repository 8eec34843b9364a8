/* A built-in demo draws a picture that moves, and passes checked mode. */
#include "player.h"

static picture shoot(const char *demo, const char *frames)
{
    const char *shot = test_path("shot.png");
    assert_quiet_success(run_scene(demo, "--size", "160x90", "--frames", frames, "--dt", "1/30",
                                   "--screenshot", shot));
    return read_png(shot);
}

/* The share of pixels that differ plainly. A stride of 0 compares with one colour. */
static double share_that_differs(picture image, const uint8_t *other, size_t stride)
{
    const size_t count = (size_t)image.width * (size_t)image.height;
    double differing = 0;
    for (size_t i = 0; i < count; i++) {
        int distance = 0;
        for (size_t c = 0; c < 3; c++)
            distance += abs(image.pixels[3 * i + c] - other[stride * i + c]);
        differing += distance > (stride ? 12 : 100);
    }
    return differing / (double)count;
}

static void it_is_listed_with_a_summary(void **state)
{
    const test_output list = knead("list");
    assert_quiet_success(list);
    const size_t length = strlen(*state);
    char *rest = NULL;
    for (char *line = strtok_r(list.out, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
        if (strncmp(line, *state, length) == 0 && line[length] == ' ') {
            assert_in_range(strlen(line + length + strspn(line + length, " ")), 10, 88);
            return;
        }
    fail_msg("knead list lacks it");
}

static void it_draws_and_moves(void **state)
{
    const picture first = shoot(*state, "1"), later = shoot(*state, "20");
    assert_true(share_that_differs(later, later.pixels, 0) > 0.02);
    assert_true(share_that_differs(later, first.pixels, 3) > 0.002);
}

static void it_passes_checked_mode(void **state)
{
    assert_quiet_success(run_scene(*state, "--frames", "2", "--validate"));
}

static void it_names_its_values_when_one_is_mistyped(void **state)
{
    assert_one_line(run_scene(*state, "--frames", "1", "--set", "nonesuch=1"), 1, "'nonesuch'");
}

int main(int argc, char **argv)
{
    if (argc != 2) test_die("usage: %s DEMO", argv[0]);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(it_is_listed_with_a_summary, argv[1]),
        cmocka_unit_test_prestate(it_draws_and_moves, argv[1]),
        cmocka_unit_test_prestate(it_passes_checked_mode, argv[1]),
        cmocka_unit_test_prestate(it_names_its_values_when_one_is_mistyped, argv[1]),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
