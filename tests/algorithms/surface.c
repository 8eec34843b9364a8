/* Surfaces, judged by what any closed mesh obeys and by shapes whose size is known. */
#include "data.h"

#include <stdlib.h>
#include <string.h>

static const double pi = 3.14159265358979323846;

typedef struct mesh {
    array positions, normals, indices;
    kn_surface_counts counts;
} mesh;

static mesh build(const array *field, kn_surface_desc desc, size_t vertices, size_t indices,
                  bool spread)
{
    mesh made = {make_array(vertices, 3, spread), make_array(vertices, 3, spread),
                 .indices = make_array(indices, 1, spread)};
    const array counts = make_array(1, 4, spread);
    const array *const all[] = {field, &made.positions, &made.normals, &made.indices, &counts};
    for (size_t i = 0; i < TEST_COUNT(all); i++) upload(all[i]);
    desc.field = field->view;
    desc.positions = made.positions.view;
    desc.normals = made.normals.view;
    desc.indices = made.indices.view;
    desc.counts = address_of(&counts);
    assert_ok(kn_build_surface(kn, &desc));
    for (size_t i = 1; i < TEST_COUNT(all); i++) download(all[i]);
    memcpy(&made.counts, counts.host, sizeof made.counts);
    free_array(&counts);
    return made;
}

static void free_mesh(const mesh *made)
{
    free_array(&made->positions);
    free_array(&made->normals);
    free_array(&made->indices);
}

static int by_value(const void *left, const void *right)
{
    const uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

/* Each edge is used once in each direction, and each vertex is used. */
static void assert_closed(const mesh *made)
{
    const size_t count = made->counts.indices;
    uint64_t *edges = calloc(count + 1, sizeof *edges);
    assert_non_null(edges);
    for (size_t i = 0; i < count; i++)
        edges[i] = (uint64_t)made->indices.host[i].u << 32 |
                   made->indices.host[i % 3 == 2 ? i - 2 : i + 1].u;
    qsort(edges, count, sizeof *edges, by_value);
    size_t used = 0;
    for (size_t i = 0; i < count; i++) {
        const uint64_t back = edges[i] << 32 | edges[i] >> 32;
        assert_true(back != edges[i] && (i == 0 || edges[i] != edges[i - 1]));
        assert_non_null(bsearch(&back, edges, count, sizeof *edges, by_value));
        assert_true(edges[i] >> 32 < made->counts.vertices);
        used += i == 0 || edges[i] >> 32 != edges[i - 1] >> 32;
    }
    assert_int_equal(used, made->counts.vertices);
    free(edges);
}

static double dot(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static void cross(const double a[3], const double b[3], double out[3])
{
    for (int i = 0; i < 3; i++)
        out[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
}

typedef struct measures {
    double area, volume;
    double winding; /* about the point: 1 inside an outward-facing surface, and 0 outside */
} measures;

static measures measure(const mesh *made, const double point[3])
{
    measures sum = {0};
    for (size_t i = 0; i < made->counts.indices; i += 3) {
        double p[3][3], sides[2][3], normal[3], reach[3];
        for (size_t k = 0; k < 9; k++)
            p[k / 3][k % 3] =
                made->positions.host[3 * (size_t)made->indices.host[i + k / 3].u + k % 3].f -
                point[k % 3];
        for (size_t k = 0; k < 6; k++) sides[k / 3][k % 3] = p[k / 3 + 1][k % 3] - p[0][k % 3];
        for (size_t k = 0; k < 3; k++) reach[k] = sqrt(dot(p[k], p[k]));
        cross(sides[0], sides[1], normal);
        sum.area += sqrt(dot(normal, normal)) / 2;
        sum.volume += dot(normal, p[0]) / 6;
        sum.winding +=
            atan2(dot(normal, p[0]), reach[0] * reach[1] * reach[2] + dot(p[0], p[1]) * reach[2] +
                                         dot(p[1], p[2]) * reach[0] + dot(p[2], p[0]) * reach[1]) /
            (2 * pi);
    }
    return sum;
}

static void place_of(const uint32_t samples[3], size_t index, double place[3])
{
    for (size_t axis = 0; axis < 3; index /= samples[axis++])
        place[axis] = 2.0 * (double)(index % samples[axis]) / (samples[axis] - 1) - 1;
}

static array random_field(const uint32_t samples[3], bool spread)
{
    const array field = make_array((size_t)samples[0] * samples[1] * samples[2], 1, spread);
    for (size_t i = 0; i < field.view.count; i++) {
        double at[3];
        place_of(samples, i, at);
        const float value = random_float();
        const bool on_border = fabs(at[0]) == 1 || fabs(at[1]) == 1 || fabs(at[2]) == 1;
        field.host[i].f = on_border || value > 0 ? fabsf(value) + 0.01f : value - 0.01f;
    }
    return field;
}

TEST(a_random_field_gives_a_closed_surface_that_faces_outwards)
{
    static const uint32_t shapes[][3] = {{3, 3, 3},  {2, 2, 2},  {33, 4, 5},  {32, 5, 4},
                                         {34, 6, 3}, {65, 4, 4}, {5, 37, 11}, {24, 24, 24}};
    for (size_t s = 0; s < (under_oclgrind() ? 3 : TEST_COUNT(shapes)); s++) {
        const uint32_t *samples = shapes[s];
        const array field = random_field(samples, s % 2);
        const size_t count = field.view.count;
        const mesh made =
            build(&field, (kn_surface_desc){.samples = {samples[0], samples[1], samples[2]}},
                  3 * count, 15 * count, s % 2);
        assert_closed(&made);
        for (size_t i = 0; i < count; i += count / 200 + 1) {
            double at[3];
            place_of(samples, i, at);
            assert_close(measure(&made, at).winding, field.host[i].f < 0, 1e-3);
        }
        free_mesh(&made);
        free_array(&field);
    }
}

TEST(zeros_and_numbers_that_are_not_finite_leave_it_closed_and_finite)
{
    const kn_surface_desc desc = {.samples = {9, 8, 7}};
    const array field = random_field(desc.samples, false);
    const float odd[] = {0, -0.0f, NAN, INFINITY, 3e38f, 1e-30f};
    for (size_t i = 0; i < field.view.count; i += 2)
        field.host[i].f = field.host[i].f < -0.7f ? -INFINITY : odd[i / 2 % TEST_COUNT(odd)];
    const mesh made = build(&field, desc, 3 * field.view.count, 15 * field.view.count, false);
    assert_true(made.counts.indices > 0);
    assert_closed(&made);
    for (size_t i = 0; i < 3 * (size_t)made.counts.vertices; i += 3) {
        const word *p = made.positions.host + i, *n = made.normals.host + i;
        assert_true(fabsf(p[0].f) + fabsf(p[1].f) + fabsf(p[2].f) <= 3);
        assert_close(n[0].f * n[0].f + n[1].f * n[1].f + n[2].f * n[2].f, 1, 1e-4);
    }
    free_mesh(&made);
    free_array(&field);
}

/* A sphere is a torus with no ring. */
static void check_torus(double ring, double tube, double area, double volume)
{
    const kn_surface_desc desc = {.samples = {70, 48, 64}, .min = {3, -2, -2}, .max = {7, 2, 2}};
    const array field = make_array((size_t)70 * 48 * 64, 1, false);
    for (size_t i = 0; i < field.view.count; i++) {
        double at[3];
        place_of(desc.samples, i, at);
        field.host[i].f = (float)(hypot(2 * hypot(at[0], at[2]) - ring, 2 * at[1]) - tube);
    }
    const mesh made = build(&field, desc, 30000, 180000, false);
    assert_closed(&made);
    const measures found = measure(&made, (const double[]){5, 0, 0});
    assert_close(found.area / area, 1, 0.01);
    assert_close(found.volume / volume, 1, 0.01);
    for (size_t i = 0; i < 3 * (size_t)made.counts.vertices; i += 3) {
        const word *p = made.positions.host + i, *n = made.normals.host + i;
        const double shrink = 1 - ring / hypot(p[0].f - 5.0, p[2].f);
        const double out[3] = {(p[0].f - 5.0) * shrink, p[1].f, p[2].f * shrink};
        assert_close(dot(out, (const double[]){n[0].f, n[1].f, n[2].f}) / tube, 1, 0.005);
    }
    free_mesh(&made);
    free_array(&field);
}

TEST(a_sphere_and_a_torus_have_their_area_volume_and_normals)
{
    if (under_oclgrind()) skip_because("Oclgrind is too slow for a field this fine");
    check_torus(0, 1.5, 4 * pi * 1.5 * 1.5, 4 * pi * 1.5 * 1.5 * 1.5 / 3);
    check_torus(1.2, 0.6, 4 * pi * pi * 1.2 * 0.6, 2 * pi * pi * 1.2 * 0.6 * 0.6);
}

TEST(a_surface_that_does_not_fit_says_what_it_needs_and_draws_nothing)
{
    const kn_surface_desc desc = {.samples = {6, 5, 7}};
    const array field = random_field(desc.samples, false);
    const mesh none = build(&field, desc, 0, 0, true);
    const size_t vertices = none.counts.vertices_needed, indices = none.counts.indices_needed;
    assert_true(vertices > 0);
    for (size_t lacks = 0; lacks < 3; lacks++) {
        const mesh made =
            build(&field, desc, vertices - (lacks == 1), indices - (lacks == 2), true);
        assert_int_equal(made.counts.vertices_needed, vertices);
        assert_int_equal(made.counts.indices_needed, indices);
        assert_int_equal(made.counts.vertices, lacks ? 0 : vertices);
        assert_int_equal(made.counts.indices, lacks ? 0 : indices);
        assert_closed(&made);
        free_mesh(&made);
    }
    free_mesh(&none);
    free_array(&field);
}

TEST(a_descriptor_that_makes_no_sense_is_refused)
{
    const kn_buffer all = make_buffer((kn_buffer_desc){.size = 4096});
    const kn_surface_desc good = {{all, .count = 8},
                                  {2, 2, 2},
                                  .positions = {all, 256, .count = 12},
                                  .indices = {all, 1024, .count = 15},
                                  .counts = {all, 2048}};
    assert_ok(kn_build_surface(kn, &good));
    kn_surface_desc bad[7] = {good, good, good, good, good, good, good};
    bad[0].samples[1] = 1;
    bad[1].field.count = 9;
    bad[2].max[0] = 1;
    bad[3].counts = (kn_address){0};
    bad[4].normals = (kn_view){all, 512, .count = 11};
    bad[5].indices.offset = 256;
    bad[6].samples[0] = bad[6].samples[1] = bad[6].samples[2] = UINT32_MAX;
    for (size_t i = 0; i < TEST_COUNT(bad); i++)
        assert_status(kn_build_surface(kn, &bad[i]), KN_ERROR_USAGE);
    assert_status(kn_build_surface(kn, NULL), KN_ERROR_USAGE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(a_random_field_gives_a_closed_surface_that_faces_outwards),
        ENTRY(zeros_and_numbers_that_are_not_finite_leave_it_closed_and_finite),
        ENTRY(a_sphere_and_a_torus_have_their_area_volume_and_normals),
        ENTRY(a_surface_that_does_not_fit_says_what_it_needs_and_draws_nothing),
        ENTRY(a_descriptor_that_makes_no_sense_is_refused),
    };
    return RUN_WITHOUT_GL(tests);
}
