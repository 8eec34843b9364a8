/* Meshes with stray vertices, and with many triangles on one edge. */
#include "mesh.h"

#include <float.h>

typedef struct body {
    kn_view positions, normals;
    kn_topology topology;
    kn_cloth cloth;
} body;

static body make_body(const void *positions, size_t count, const uint32_t *indices,
                      size_t index_count, const uint32_t *pins, size_t pin_count)
{
    body made = {.positions = upload_view(positions, count, 12),
                 .normals = upload_view(positions, count, 12)};
    made.topology = kn_create_topology(
        kn, &(kn_topology_desc){made.positions, .index_count = index_count,
                                .indices = upload_view(indices, index_count, 4).buffer});
    made.cloth = kn_create_cloth(kn, &(kn_cloth_desc){made.topology, made.positions, made.normals,
                                                      pins, .pin_count = pin_count});
    assert_made(made.cloth);
    return made;
}

typedef struct outcome {
    float positions[VERTICES][3], normals[VERTICES][3];
} outcome;

/* The tube hangs from its top row, after `strays` vertices at `far`. Three make a triangle. */
static outcome hang_tube(uint32_t strays, float far, kn_cloth_step step)
{
    float positions[3 + VERTICES][3] = {{far, far, far}, {far, 0, far}, {0, far, far}};
    uint32_t indices[CORNERS + 3] = {[CORNERS] = 0, 1, 2}, pins[COLUMNS];
    memcpy(positions + strays, rest_tube()->positions, sizeof rest_tube()->positions);
    for (size_t i = 0; i < CORNERS; i++) indices[i] = strays + rest_tube()->indices[i];
    for (uint32_t i = 0; i < COLUMNS; i++) pins[i] = strays + VERTICES - 1 - i;
    const body tube_body = make_body(positions, strays + VERTICES, indices,
                                     CORNERS + (strays == 3 ? 3 : 0), pins, COLUMNS);
    step.dt = 1.0f / 60;
    for (int frame = 0; frame < 10; frame++) assert_ok(kn_step_cloth(kn, tube_body.cloth, &step));

    outcome seen;
    const size_t start = strays * sizeof *positions;
    assert_ok(
        kn_read(kn, tube_body.positions.buffer, start, sizeof seen.positions, seen.positions));
    assert_ok(kn_read(kn, tube_body.normals.buffer, start, sizeof seen.normals, seen.normals));
    return seen;
}

static void assert_same_outcome(const outcome *seen, const outcome *expected)
{
    for (size_t i = 0; i < VERTICES; i++)
        for (size_t x = 0; x < 3; x++) {
            assert_close(seen->positions[i][x], expected->positions[i][x], 1e-5);
            assert_close(seen->normals[i][x], expected->normals[i][x], 1e-4);
        }
}

TEST(a_far_vertex_or_triangle_changes_nothing_in_the_rest_of_a_cloth)
{
    const kn_cloth_step step = {.gravity = {8, -10}};
    const outcome alone = hang_tube(0, 0, step);
    const float distances[] = {1e5f, -1e9f, 1e30f, FLT_MAX};
    for (size_t i = 0; i < TEST_COUNT(distances); i++)
        for (uint32_t strays = 1; strays <= 3; strays += 2) {
            const outcome seen = hang_tube(strays, distances[i], step);
            assert_same_outcome(&seen, &alone);
        }
}

TEST(a_grab_of_tiny_radius_holds_one_vertex_and_a_tiny_collider_none)
{
    kn_cloth_step step = {.grabbed = 3, .grab_point = {1, -1, 1}, .grab_radius = 1e-3f};
    const outcome expected = hang_tube(0, 0, step);
    const kn_cloth_collider speck = {.radius = 1e-20f, .friction = 1};
    step.grab_radius = 1e-20f;
    step.colliders = &speck;
    step.collider_count = 1;
    const outcome seen = hang_tube(0, 0, step);
    assert_same_outcome(&seen, &expected);
}

/* Each page is a triangle on the edge from vertex 0 to vertex 1. At this size, reading that edge's
 * triangles once for each of them would outlast the test's timeout. */
TEST(a_cloth_may_have_a_million_triangles_on_one_edge)
{
    enum { SIDE = 1000, PAGES = SIDE * SIDE };
    float(*positions)[3] = calloc(2 + PAGES, sizeof *positions);
    uint32_t(*indices)[3] = calloc(PAGES, sizeof *indices);
    if (!positions || !indices) test_die("out of memory");
    positions[1][2] = 1;
    for (uint32_t i = 0; i < PAGES; i++) {
        const uint32_t row = i / SIDE;
        positions[2 + i][0] = 1 + (float)(i % SIDE) / SIDE;
        positions[2 + i][1] = (float)row / SIDE;
        memcpy(indices[i], (uint32_t[]){i % 2, 1 - i % 2, 2 + i}, sizeof *indices);
    }
    const body book = make_body(positions, 2 + PAGES, *indices, 3 * (size_t)PAGES, NULL, 0);
    assert_ok(kn_step_cloth(kn, book.cloth,
                            &(kn_cloth_step){.dt = 0.1f, .substeps = 1, .gravity = {0, 0, -10}}));
    float last[3];
    assert_ok(kn_read(kn, book.positions.buffer, (1 + PAGES) * sizeof last, sizeof last, last));
    assert_close(last[0], positions[1 + PAGES][0], 1e-5);
    assert_close(last[2], -0.1, 1e-5);
    free(positions);
    free(indices);
}

/* A pinned triangle lies flat, and `leaves` more hang on one of its edges. */
static float drop_of_leaf(uint32_t leaves, bool flipped)
{
    float positions[][3] = {{0, 0, 0}, {0, 0, 1}, {-1, 0, 0.5f}, {1, 0, 0.5f}, {1, 1, 0.5f}};
    const uint32_t indices[] = {0, 1, 2, !flipped, flipped, 3, 1, 0, 4}, pins[] = {0, 1, 2};
    const body hinge = make_body(positions, 5, indices, 3 + 3 * (size_t)leaves, pins, 3);
    for (int frame = 0; frame < 20; frame++)
        assert_ok(kn_step_cloth(kn, hinge.cloth, &(kn_cloth_step){1.0f / 60, .gravity = {0, -10}}));
    assert_ok(kn_read(kn, hinge.positions.buffer, 0, sizeof positions, positions));
    return -positions[3][1];
}

TEST(an_edge_resists_bending_only_between_two_triangles_of_either_winding)
{
    assert_true(drop_of_leaf(1, false) < 0.15);
    assert_true(drop_of_leaf(1, true) < 0.15);
    assert_true(drop_of_leaf(2, false) > 0.4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(a_far_vertex_or_triangle_changes_nothing_in_the_rest_of_a_cloth),
        ENTRY(a_grab_of_tiny_radius_holds_one_vertex_and_a_tiny_collider_none),
        ENTRY(an_edge_resists_bending_only_between_two_triangles_of_either_winding),
        ENTRY(a_cloth_may_have_a_million_triangles_on_one_edge),
    };
    return RUN_WITHOUT_GL(tests);
}
