/* Every demo is seeded, so it must come out the same on the driver under test as on PoCL. */
#include "player.h"

static const char *const on_pocl[] = {"OCL_ICD_VENDORS=pocl.icd", "KNEAD_DEVICE", NULL};

typedef struct outcome {
    double elements;
    double light[3];             /* the picture's mean */
    double center[3], spread[3]; /* the vertices' mean, and their mean distance from 0 */
} outcome;

static void add_picture(outcome *sums, picture image)
{
    const size_t count = (size_t)image.width * (size_t)image.height;
    for (size_t i = 0; i < 3 * count; i++) sums->light[i % 3] += image.pixels[i] / (double)count;
}

static void add_vertices(outcome *sums, mesh shape)
{
    for (size_t i = 0; i < 3 * shape.vertex_count; i++) {
        const double share = shape.vertices[i / 3].position[i % 3] / (double)shape.vertex_count;
        sums->center[i % 3] += share;
        sums->spread[i % 3] += fabs(share);
    }
}

/* These draw only an image, or particles, so they have no geometry to export. */
static bool exports(const char *demo)
{
    return !strstr("fireworks galaxy julia reaction", demo);
}

static outcome simulate(const char *demo, const char *const *environment)
{
    const char *folder = test_folder(), *stats = test_join(folder, "stats.json");
    const char *shot = test_join(folder, "shot.png"), *model = test_join(folder, "last.obj");
    assert_quiet_success(finish_player(
        start_scene(demo,
                    WORDS("--frames", "12", "--dt", "1/20", "--stats", stats, "--screenshot", shot,
                          exports(demo) ? "--export" : NULL, model),
                    environment)));
    outcome sums = {.elements = json_number(read_json(stats), "elements")};
    add_picture(&sums, read_png(shot));
    if (exports(demo)) add_vertices(&sums, read_obj(model));
    return sums;
}

static void it_matches_pocl(void **state)
{
    const outcome seen = simulate(*state, NULL), expected = simulate(*state, on_pocl);
    /* Rounding differs between drivers, so a few particles die or hit a step apart. */
    assert_near(seen.elements, expected.elements, expected.elements / 1000);
    const double size = expected.spread[0] + expected.spread[1] + expected.spread[2];
    for (size_t i = 0; i < 3; i++) {
        assert_near(seen.light[i], expected.light[i], expected.light[i] / 200);
        assert_near(seen.center[i], expected.center[i], size / 1000);
        assert_near(seen.spread[i], expected.spread[i], size / 1000);
    }
}

static const char *reason_to_skip(void)
{
    kn_context *kn = kn_create(NULL);
    kn_device_info device;
    if (kn_get_device_info(kn, &device) != KN_OK) test_die("Knead cannot use any device");
    kn_destroy(kn);
    if (strstr(device.platform, "Portable Computing Language"))
        return "the driver under test is PoCL itself";
    return device.type == KN_DEVICE_CPU ? NULL : "the demos are larger on a GPU than on PoCL";
}

int main(void)
{
    const char *reason = reason_to_skip();
    if (reason) {
        printf("Skipped, as %s\n", reason);
        return TEST_SKIPPED;
    }
    struct CMUnitTest tests[64];
    size_t count = 0;
    char *rest = NULL;
    for (char *line = strtok_r(knead("list").out, "\n", &rest); line && count < TEST_COUNT(tests);
         line = strtok_r(NULL, "\n", &rest)) {
        line[strcspn(line, " ")] = '\0';
        tests[count++] = (struct CMUnitTest){line, it_matches_pocl, .initial_state = line};
    }
    return !count || _cmocka_run_group_tests("demos", tests, count, NULL, NULL);
}
