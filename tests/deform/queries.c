/* Bounds and picking. */
#include "mesh.h"

TEST(each_instance_gets_its_bounds_without_a_wait)
{
    enum { EACH = 5003 };
    const array points = make_array(3 * EACH, 3, true);
    kn_bounds boxes[3];
    fill_with_floats(&points, 9);
    assert_ok(kn_wait(kn, kn_find_bounds(kn, points.view, 3, boxes), NULL));
    fill_with_floats(&points, 5);
    close_gate();
    const kn_ticket ticket = kn_find_bounds(kn, points.view, 3, boxes);
    assert_false(kn_done(kn, ticket));
    open_gate();
    assert_ok(kn_wait(kn, ticket, NULL));
    for (size_t n = 0; n < 9; n++) {
        float least = INFINITY, most = -INFINITY;
        for (size_t i = n / 3 * EACH; i < (n / 3 + 1) * EACH; i++) {
            least = fminf(least, points.host[3 * i + n % 3].f);
            most = fmaxf(most, points.host[3 * i + n % 3].f);
        }
        assert_close(boxes[n / 3].min[n % 3], least, 0);
        assert_close(boxes[n / 3].max[n % 3], most, 0);
    }
    free_array(&points);
}

static kn_hit pick(const mesh *on, const float from[3], const float way[3])
{
    kn_hit hit;
    assert_ok(kn_begin(kn));
    const kn_ticket ticket = kn_pick(kn, on->topology, on->positions, from, way, &hit);
    assert_ok(kn_end(kn));
    assert_ok(kn_wait(kn, ticket, NULL));
    return hit;
}

TEST(a_ray_finds_the_nearest_deformed_triangle)
{
    const mesh on = make_mesh(true, 2);
    const float places[2][16] = {{[0] = 1, [5] = 1, [10] = 1, [14] = -5},
                                 {[0] = 4, [5] = 1, [10] = 4}};
    deform(make_stack(&on),
           &(kn_deformer){KN_DEFORM_TRANSFORM, .values = *places, .value_count = 32}, 1);
    const lanes *positions = read_view(on.positions, 3);

    /* The second tube's front facet runs from (0, 2) to 2 (sin, cos) of a sixteenth of a turn. */
    const double front = 2 - 0.25 * tan(M_PI / 16);
    const kn_hit hit = pick(&on, (float[]){0.25f, 0.13f, 10}, (float[]){0, 0, -2});
    assert_true(hit.found && hit.instance == 1);
    assert_close(hit.distance, (10 - front) / 2, 1e-5);
    assert_close(hit.normal[0], sin(M_PI / 16), 1e-5);
    for (size_t axis = 0; axis < 3; axis++) {
        double mixed = 0;
        for (size_t corner = 0; corner < 3; corner++)
            mixed += hit.weights[corner] *
                     positions[VERTICES + rest_tube()->indices[3 * hit.triangle + corner]][axis];
        assert_close(mixed, ((double[]){0.25, 0.13, front})[axis], 1e-5);
        assert_close(hit.point[axis], mixed, 1e-5);
    }
    assert_int_equal(pick(&on, (float[]){0.1f, 0.13f, -3}, (float[]){0, 0, -1}).instance, 0);
    assert_true(pick(&on, (float[]){0, 0, 10}, (float[]){0, 0, -1}).found); /* through a vertex */
    assert_false(pick(&on, (float[]){0, 0, 10}, (float[]){0, 0, 1}).found);
    assert_false(pick(&on, (float[]){0, 1.01f, 10}, (float[]){0, 0, -1}).found);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(each_instance_gets_its_bounds_without_a_wait),
        ENTRY(a_ray_finds_the_nearest_deformed_triangle),
    };
    return RUN_WITH_GL(tests);
}
