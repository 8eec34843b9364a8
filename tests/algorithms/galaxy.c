/* The two kernels with which `galaxy` moves and splats its stars, beside sums on the host. */
#include "data.h"

enum { CLOUDS = 1 << 17, GROUP = 256, STARS = 5 * CLOUDS + 77 };

/* The frame cuts the galaxy on every side, so some tiles hang over its edges. */
enum { COLUMNS = 768, ROWS = 512, PIXELS = COLUMNS * ROWS, ZOOM = 512, STEPS = 1024 };

/* As in knead/splat.cl. It looks straight down at the disc. */
static const struct {
    float columns[4][4];
    int32_t size[2];
    float scale, brightness;
    uint32_t hides, unused[3];
} from_above = {{{ZOOM}, {0}, {0, ZOOM}, {COLUMNS / 2.0f, ROWS / 2.0f, 0.5f, 1}},
                {COLUMNS, ROWS},
                .brightness = 1};

/* On Intel's CPU runtime native_recip(1) is not 1, which would move stars at a pixel's edge. */
static const char source[] = "#undef native_recip\n"
                             "#define native_recip(x) (1 / (x))\n"
                             "#define SPLAT\n"
                             "#include \"" KNEAD_SOURCE_DIR "/kernels/demos/galaxy.cl\"\n";

static uint64_t before[STARS][2], after[STARS][2], canvas[PIXELS];
static uint32_t stars_in[PIXELS];

static double field_of(uint64_t bits, int index)
{
    return (double)(bits >> 21 * index & 0x1fffff);
}

static double unpacked(uint64_t bits, int axis, double range)
{
    return (field_of(bits, axis) / 0x1p20 - 1) * range;
}

static void run_frame(const char *name, size_t work_items, float dt)
{
    const kn_program program = load((kn_program_desc){.source = source});
    const kn_kernel form = kernel_of(program, "form"), orbit = kernel_of(program, name);
    const kn_buffer stars = make_buffer((kn_buffer_desc){.size = sizeof before});
    const kn_buffer sums = make_buffer((kn_buffer_desc){.size = sizeof canvas});
    assert_ok(kn_set_buffer(kn, form, "stars", stars));
    assert_ok(kn_set_uint(kn, form, "count", STARS));
    assert_ok(kn_run(kn, form, STARS));
    assert_ok(kn_read(kn, stars, 0, sizeof before, before));

    assert_ok(kn_set_buffer(kn, orbit, "stars", stars));
    assert_ok(kn_set_uint(kn, orbit, "count", STARS));
    assert_ok(kn_set_buffer(kn, orbit, "kn_canvas", sums));
    assert_ok(kn_set_buffer(kn, orbit, "kn_depth", make_buffer((kn_buffer_desc){.size = 4})));
    assert_ok(kn_set_bytes(kn, orbit, "kn_view", &from_above, sizeof from_above));
    assert_ok(kn_set_vector(kn, orbit, "hand", KN_FLOAT, 4, (const float[4]){0}));
    assert_ok(kn_set_float(kn, orbit, "dt", dt));
    assert_ok(kn_run(kn, orbit, work_items));
    assert_ok(kn_read(kn, stars, 0, sizeof after, after));
    assert_ok(kn_read(kn, sums, 0, sizeof canvas, canvas));
}

/* A star that was skipped, or moved twice, is not where its new velocity took it. */
static void check_motion(const char *name, size_t work_items)
{
    const float dt = 0.1f;
    run_frame(name, work_items, dt);
    for (size_t i = 0; i < STARS; i++)
        for (int axis = 0; axis < 3; axis++)
            assert_close(unpacked(after[i][0], axis, 4) - unpacked(before[i][0], axis, 4),
                         unpacked(after[i][1], axis, 1) * dt, 4e-6);
}

/* Standing still, a star's pixel is exact. Its channels add up to 1, and each is rounded. */
static void check_light(const char *name, size_t work_items)
{
    run_frame(name, work_items, 0);
    memset(stars_in, 0, sizeof stars_in);
    size_t seen = 0;
    for (size_t i = 0; i < STARS; i++) {
        const double x = unpacked(before[i][0], 0, 4) * ZOOM + COLUMNS / 2.0;
        const double y = unpacked(before[i][0], 2, 4) * ZOOM + ROWS / 2.0;
        if (x < 0 || y < 0 || x >= COLUMNS || y >= ROWS) continue;
        stars_in[(size_t)y * COLUMNS + (size_t)x]++;
        seen++;
    }
    assert_in_range(seen, STARS / 2, STARS - STARS / 10);
    for (size_t i = 0; i < PIXELS; i++)
        assert_close(field_of(canvas[i], 0) + field_of(canvas[i], 1) + field_of(canvas[i], 2),
                     (double)STEPS * stars_in[i], 3.0 * stars_in[i]);
}

TEST(one_by_one_each_star_moves_once_and_lights_its_pixel)
{
    check_motion("orbit", STARS);
    check_light("orbit", STARS);
}

TEST(cloud_by_cloud_each_star_moves_once_and_lights_its_pixel)
{
    check_motion("orbit_clouds", (size_t)CLOUDS * GROUP);
    check_light("orbit_clouds", (size_t)CLOUDS * GROUP);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(one_by_one_each_star_moves_once_and_lights_its_pixel),
        ENTRY(cloud_by_cloud_each_star_moves_once_and_lights_its_pixel),
    };
    return RUN_WITHOUT_GL(tests);
}
