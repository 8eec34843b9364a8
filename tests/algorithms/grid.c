/* Neighbours found through the grid, against those found by trying every pair. */
#include "data.h"

enum { CHECKED = 48 };

static const kn_grid grid = {{-1, -1, -1}, 0.25f, {8, 7, 9}};

/* Places are multiples of 1/64, so that both sides' distances are exact. */
static const char source[] =
    "#include <knead/grid.cl>\n"
    "kernel void near(global const float *points, kn_grid grid, global const uint *order,\n"
    "                 global const uint *starts, global uint2 *found) {\n"
    "    float3 p = vload3(get_global_id(0), points);\n"
    "    uint2 sum = 0;\n"
    "    kn_grid_walk walk = kn_grid_near(grid, starts, p);\n"
    "    for (uint slot; kn_grid_next(&walk, &slot);) {\n"
    "        float3 d = vload3(order[slot], points) - p;\n"
    "        if (dot(d, d) <= grid.cell_size * grid.cell_size) sum += (uint2)(1, order[slot]);\n"
    "    }\n"
    "    found[get_global_id(0)] = sum;\n"
    "}\n";

static void check_neighbours(kn_kernel near, size_t count, size_t live, float reach)
{
    const size_t checked = count < CHECKED ? count : CHECKED;
    const array points = make_array(count, 3, false), order = make_array(count, 1, false);
    const array starts = make_array(8 * 7 * 9 + 1, 1, false), found = make_array(checked, 2, false);
    const array limit = word_array((uint32_t)live);
    for (size_t i = 0; i < 3 * count; i++)
        points.host[i].f = roundf(random_float() * reach * 64) / 64;
    upload(&points);
    assert_ok(kn_build_grid(kn, &(kn_grid_desc){grid, points.view, order.view.buffer,
                                                starts.view.buffer, address_of(&limit)}));
    assert_ok(kn_set_buffer(kn, near, "points", points.view.buffer));
    assert_ok(kn_set_bytes(kn, near, "grid", &grid, sizeof grid));
    assert_ok(kn_set_buffer(kn, near, "order", order.view.buffer));
    assert_ok(kn_set_buffer(kn, near, "starts", starts.view.buffer));
    assert_ok(kn_set_buffer(kn, near, "found", found.view.buffer));
    assert_ok(kn_run(kn, near, checked));
    download(&found);
    download(&starts);
    assert_int_equal(starts.host[starts.view.count - 1].u, live);

    for (size_t i = 0; i < checked; i++) {
        uint32_t neighbours = 0, sum = 0;
        for (uint32_t other = 0; other < live; other++) {
            double squared = 0;
            for (size_t axis = 0; axis < 3; axis++) {
                const double apart = points.host[3 * i + axis].f - points.host[3 * other + axis].f;
                squared += apart * apart;
            }
            neighbours += squared <= 0.0625;
            sum += squared <= 0.0625 ? other : 0;
        }
        assert_int_equal(found.host[2 * i].u, neighbours);
        assert_int_equal(found.host[2 * i + 1].u, sum);
    }
    const array *const all[] = {&points, &order, &starts, &found, &limit};
    for (size_t i = 0; i < TEST_COUNT(all); i++) free_array(all[i]);
}

TEST(every_neighbour_is_met_once_inside_the_grid_and_outside_it)
{
    const kn_kernel near = kernel_of(load((kn_program_desc){.source = source}), "near");
    FOR_EACH_SIZE(size) check_neighbours(near, *size, *size, 1.5f);
    check_neighbours(near, 700, 700, 0); /* all in one place */
    check_neighbours(near, 700, 300, 1);
}

TEST(mistakes_are_named)
{
    const kn_buffer small = counting_buffer(30, 0);
    kn_grid_desc desc = {grid, {small, .count = 10}, small, .starts = small};
    assert_status(kn_build_grid(kn, &desc), KN_ERROR_RANGE);
    assert_error_has("kn_build_grid: starts");
    desc.grid.cell_size = 0;
    assert_status(kn_build_grid(kn, &desc), KN_ERROR_USAGE);
    desc.grid = (kn_grid){.cell_size = 1, .cells = {1U << 16, 1U << 16, 1}};
    assert_status(kn_build_grid(kn, &desc), KN_ERROR_USAGE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(every_neighbour_is_met_once_inside_the_grid_and_outside_it),
        ENTRY(mistakes_are_named),
    };
    return RUN_WITHOUT_GL(tests);
}
