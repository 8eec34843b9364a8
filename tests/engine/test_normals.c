/* kn_rebuild_normals, against a plain search in double precision. */
#include "fixture.h"

#include <knead/deform.h>

static test_hooks hooks;

static kn_buffer make_buffer(kn_context *kn, const void *data, size_t size)
{
    return kn_create_buffer(kn, &(kn_buffer_desc){.size = size, .data = data, .shared = true});
}

static kn_view make_view(kn_context *kn, const float *vectors, size_t count)
{
    return (kn_view){.buffer = make_buffer(kn, vectors, 12 * count), .count = count};
}

static kn_topology make_topology(kn_context *kn, const kn_topology_desc *desc)
{
    kn_begin(kn);
    const kn_topology topology = kn_create_topology(kn, desc);
    if (kn_end(kn) != KN_OK) fail_msg("%s", kn_last_error(kn));
    return topology;
}

static kn_topology topology_of(kn_context *kn, const kn_model *model)
{
    return make_topology(
        kn, &(kn_topology_desc){.positions = make_view(kn, model->positions, model->vertex_count),
                                .normals = make_view(kn, model->normals, model->vertex_count),
                                .indices = make_buffer(kn, model->indices, 4 * model->index_count),
                                .index_count = model->index_count});
}

/* Reads the result as a game's draw call would: from GL. */
static void rebuild_into(kn_context *kn, kn_topology topology, kn_view positions, kn_view normals,
                         void *bytes, size_t size)
{
    kn_begin(kn);
    kn_rebuild_normals(kn, topology, positions, normals);
    if (kn_end(kn) != KN_OK) fail_msg("%s", kn_last_error(kn));
    glBindBuffer(GL_ARRAY_BUFFER, kn_gl_buffer(kn, normals.buffer));
    glGetBufferSubData(GL_ARRAY_BUFFER, 0, (GLsizeiptr)size, bytes);
}

static float *rebuild(kn_context *kn, kn_topology topology, const float *positions, size_t count)
{
    float *normals = calloc(count, 12);
    rebuild_into(kn, topology, make_view(kn, positions, count), make_view(kn, NULL, count), normals,
                 12 * count);
    return normals;
}

static bool are_one_vertex(const kn_model *model, size_t a, size_t b)
{
    for (size_t i = 0; i < 3; i++)
        if (model->positions[3 * a + i] != model->positions[3 * b + i] ||
            fabsf(model->normals[3 * a + i] - model->normals[3 * b + i]) > 0.01f)
            return false;
    return true;
}

static void check_vertex(const kn_model *model, const float *posed, size_t vertex,
                         const float *normal)
{
    double sum[3] = {0};
    for (size_t corner = 0; corner < model->index_count; corner++) {
        if (!are_one_vertex(model, vertex, model->indices[corner])) continue;
        const uint32_t *triangle = &model->indices[corner / 3 * 3];
        for (size_t edge = 0; edge < 3; edge++) { /* Newell's formula */
            const float *p = &posed[3 * triangle[edge]], *q = &posed[3 * triangle[(edge + 1) % 3]];
            for (size_t x = 0; x < 3; x++)
                sum[x] += ((double)p[(x + 1) % 3] - q[(x + 1) % 3]) *
                          ((double)p[(x + 2) % 3] + q[(x + 2) % 3]);
        }
    }
    const double length = sqrt(sum[0] * sum[0] + sum[1] * sum[1] + sum[2] * sum[2]);
    for (size_t x = 0; x < 3; x++) assert_near(normal[x], sum[x] / length, 1e-4);
}

static void check_twisted(kn_context *kn, const char *name, size_t step)
{
    kn_model *model = load_model(name);
    float *posed = calloc(model->vertex_count, 12);
    for (size_t i = 0; i < model->vertex_count; i++) {
        const float *p = &model->positions[3 * i];
        posed[3 * i] = p[0] * cosf(p[1]) - p[2] * sinf(p[1]);
        posed[3 * i + 1] = 1.5f * p[1] + 0.1f * sinf(5 * p[0]);
        posed[3 * i + 2] = p[0] * sinf(p[1]) + p[2] * cosf(p[1]);
    }
    const kn_topology topology = topology_of(kn, model);
    float *normals = rebuild(kn, topology, posed, model->vertex_count);
    float *again = rebuild(kn, topology, posed, model->vertex_count);
    assert_memory_equal(normals, again, 12 * model->vertex_count);
    for (size_t i = 0; i < model->vertex_count; i += step)
        check_vertex(model, posed, i, &normals[3 * i]);
    assert_int_equal(kn_destroy_topology(kn, topology), KN_OK);
    free(again);
    free(normals);
    free(posed);
    kn_free_model(model);
}

static void built_in_models_match_the_reference(void **state)
{
    check_twisted(*state, "grid:7", 1);
    check_twisted(*state, "cube", 11);    /* every third is on a hard edge */
    check_twisted(*state, "sphere", 193); /* the seam and the poles */
}

static void real_models_match_the_reference(void **state)
{
    check_twisted(*state, test_real_model("spot.obj"), 3);
    check_twisted(*state, test_real_model("barrel/Barrel_A.gltf"), 1);
}

/* Two triangles that meet along the Z axis; each has its own vertices. */
static void make_roof(float drop, float corners[6][3])
{
    const float roof[6][3] = {{0, 0, 0}, {0, 0, 1}, {1, -drop, 0},
                              {0, 0, 1}, {0, 0, 0}, {-1, -drop, 0}};
    memcpy(corners, roof, sizeof roof);
}

static void without_indices_or_normals_the_angle_decides(void **state)
{
    kn_context *kn = *state;
    float gentle[6][3], steep[6][3];
    make_roof(0.25f, gentle);
    make_roof(1, steep);
    const kn_topology smooth =
        make_topology(kn, &(kn_topology_desc){.positions = make_view(kn, *gentle, 6)});
    const kn_topology hard =
        make_topology(kn, &(kn_topology_desc){.positions = make_view(kn, *steep, 6)});

    /* The rest pose decides, not the present one. */
    float *normals = rebuild(kn, smooth, *steep, 6);
    assert_near(normals[1], 1, 1e-6);
    assert_memory_equal(&normals[0], &normals[12], 12);
    free(normals);
    normals = rebuild(kn, hard, *gentle, 6);
    assert_near(normals[0], 0.25 / sqrt(1.0625), 1e-6);
    assert_near(normals[12], -0.25 / sqrt(1.0625), 1e-6);
    free(normals);
}

static void a_game_s_interleaved_buffer_keeps_its_other_bytes(void **state)
{
    kn_context *kn = *state;
    struct {
        uint16_t padding, indices[3];
        float before;
        struct {
            float normal[3], uv[2], position[3];
        } vertices[3];
    } mesh = {7,
              {2, 0, 1},
              8,
              {{{0, 1, 0}, {1, 2}, {0, 0, 0}},
               {{0, 1, 0}, {3, 4}, {0, 2, 0}},
               {{0, 1, 0}, {5, 6}, {0, 0, 2}}}},
      read;
    const kn_buffer buffer = kn_wrap_buffer(kn, upload(&mesh, sizeof mesh));
    const kn_view normals = {buffer, 12, 32, 3}, positions = {buffer, 32, 32, 3};
    const kn_topology topology =
        make_topology(kn, &(kn_topology_desc){positions, normals, buffer, 2, 3, 2});
    rebuild_into(kn, topology, positions, normals, &read, sizeof read);
    for (size_t i = 0; i < 3; i++)
        for (size_t x = 0; x < 3; x++) {
            assert_near(read.vertices[i].normal[x], x == 0, 1e-6);
            read.vertices[i].normal[x] = mesh.vertices[i].normal[x];
        }
    assert_memory_equal(&read, &mesh, sizeof mesh);
}

static void degenerate_tiny_and_huge_triangles_give_unit_normals(void **state)
{
    kn_context *kn = *state;
    const float rest[9] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
    const kn_topology topology =
        make_topology(kn, &(kn_topology_desc){.positions = make_view(kn, rest, 3)});
    const float sizes[] = {1e-15f, 1e15f, 0, NAN, INFINITY, 1e30f};
    for (size_t i = 0; i < TEST_COUNT(sizes); i++) {
        const float posed[9] = {0, 0, 0, sizes[i], 0, 0, 0, sizes[i], 0};
        float *normals = rebuild(kn, topology, posed, 3);
        for (size_t x = 0; x < 9; x++) assert_near(normals[x], x % 3 == (i < 2 ? 2 : 1), 1e-6);
        free(normals);
    }
}

static void refuse(kn_context *kn, const kn_topology_desc *desc, kn_status status,
                   const char *cause)
{
    kn_begin(kn);
    assert_int_equal(kn_create_topology(kn, desc).id, 0);
    assert_int_equal(kn_end(kn), status);
    assert_contains(kn_last_error(kn), cause);
}

static void bad_meshes_are_refused(void **state)
{
    kn_context *kn = *state;
    const kn_view four = make_view(kn, NULL, 4);
    const kn_buffer indices = make_buffer(kn, (const uint32_t[]){0, 1, 4}, 12);
    kn_topology_desc desc = {.positions = four};
    refuse(kn, NULL, KN_ERROR_USAGE, "whole triangles");
    refuse(kn, &desc, KN_ERROR_USAGE, "whole triangles");
    desc = (kn_topology_desc){.positions = four, .indices = indices, .index_count = 3};
    refuse(kn, &desc, KN_ERROR_RANGE, "index 2 is 4");
    desc.index_size = 1;
    refuse(kn, &desc, KN_ERROR_USAGE, "2 or 4");
    refuse(kn, &(kn_topology_desc){.positions = {four.buffer, 0, 0, 6}}, KN_ERROR_RANGE,
           "positions");
    refuse(kn, &(kn_topology_desc){.positions = {four.buffer, 0, 8, 3}}, KN_ERROR_USAGE, "stride");
}

static void wrong_counts_and_stale_handles_are_errors(void **state)
{
    kn_context *kn = *state;
    const kn_view three = make_view(kn, NULL, 3), six = make_view(kn, NULL, 6);
    const kn_topology topology = make_topology(kn, &(kn_topology_desc){.positions = three});
    assert_int_equal(kn_rebuild_normals(kn, topology, three, six), KN_ERROR_USAGE);
    assert_contains(kn_last_error(kn), "has 3 vertices");
    assert_int_equal(kn_destroy_topology(kn, topology), KN_OK);
    assert_int_equal(kn_rebuild_normals(kn, topology, three, three), KN_ERROR_HANDLE);
    assert_int_equal(kn_destroy_topology(kn, topology), KN_ERROR_HANDLE);
    assert_int_equal(kn_destroy_topology(kn, (kn_topology){0}), KN_OK);
    assert_int_equal(kn_rebuild_normals(NULL, topology, three, three), KN_ERROR_USAGE);
}

int main(void)
{
    test_gl_open();
    test_require_share();
    kn_context *kn = kn_create(&(kn_desc){.gl_loader = test_gl_loader,
                                          .user = &hooks,
                                          .log = test_capture_log,
                                          .reallocate = test_reallocate});
    if (!kn) test_die("%s", hooks.log.text);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(built_in_models_match_the_reference, kn),
        cmocka_unit_test_prestate(real_models_match_the_reference, kn),
        cmocka_unit_test_prestate(without_indices_or_normals_the_angle_decides, kn),
        cmocka_unit_test_prestate(a_game_s_interleaved_buffer_keeps_its_other_bytes, kn),
        cmocka_unit_test_prestate(degenerate_tiny_and_huge_triangles_give_unit_normals, kn),
        cmocka_unit_test_prestate(bad_meshes_are_refused, kn),
        cmocka_unit_test_prestate(wrong_counts_and_stale_handles_are_errors, kn),
    };
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    kn_destroy(kn);
    test_gl_close();
    if (hooks.allocator.live_blocks) test_die("kn_destroy left topologies behind");
    return failed;
}
