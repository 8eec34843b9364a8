/* kn_prepare, judged by the context's count of builds while a small game then runs. */
#include <knead/deform.h>
#include <knead/particles.h>
#include <knead/prepare.h>

#include <support/support.h>

enum {
    EVERY_LAYER = KN_PREPARE_PARTICLES | KN_PREPARE_TREES | KN_PREPARE_DEFORM | KN_PREPARE_CLOTH
};

typedef struct loading {
    kn_context *kn;
    uint32_t layers;
    float share;
} loading;

static bool has_loaded(void *data)
{
    loading *self = data;
    const float share = kn_prepare(self->kn, self->layers);
    assert_true(share >= self->share && share <= 1);
    return (self->share = share) == 1;
}

static uint64_t count_builds(kn_context *kn)
{
    kn_context_info info;
    assert_int_equal(kn_get_info(kn, &info), KN_OK);
    return info.cache_hits + info.cache_misses;
}

static kn_view make_points(kn_context *kn, const float *data, size_t count)
{
    const kn_buffer_desc desc = {count * sizeof(float[3]), .data = data};
    return (kn_view){kn_create_buffer(kn, &desc), .count = count};
}

/* A row of unconnected quads, as triangles with no indices. */
static kn_view make_strip(kn_context *kn, size_t quads)
{
    static const float corners[6][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    float(*points)[3] = calloc(6 * quads, sizeof *points);
    for (size_t quad = 0; quad < quads; quad++)
        for (size_t i = 0; i < 6; i++) {
            points[6 * quad + i][0] = 2 * (float)quad + corners[i][0];
            points[6 * quad + i][2] = corners[i][1];
        }
    const kn_view view = make_points(kn, *points, 6 * quads);
    free(points);
    return view;
}

static void use_meshes(kn_context *kn, kn_tree level, size_t quads)
{
    const kn_view positions = make_strip(kn, quads), normals = make_points(kn, NULL, 6 * quads);
    const kn_topology topology =
        kn_create_topology(kn, &(kn_topology_desc){.positions = positions});
    const kn_stack stack =
        kn_create_stack(kn, &(kn_stack_desc){positions, normals, .topology = topology});
    const kn_deformer deformers[] = {{KN_DEFORM_TWIST, .amount = 0.1f, .to = {1}},
                                     {KN_DEFORM_SMOOTH, .amount = 0.1f}};
    kn_deform(kn, stack, deformers, 1);
    kn_deform(kn, stack, deformers, 2);
    kn_bounds bounds;
    kn_wait(kn, kn_find_bounds(kn, positions, 1, &bounds), NULL);
    const kn_cloth cloth =
        kn_create_cloth(kn, &(kn_cloth_desc){topology, positions, .normals = normals});
    kn_step_cloth(kn, cloth, &(kn_cloth_step){0.01f, .substeps = 1});
    kn_step_cloth(kn, cloth, &(kn_cloth_step){0.01f, 1, .tree = level});
}

static void use_effects(kn_context *kn, kn_tree level)
{
    const kn_particles pool = kn_create_particles(kn, &(kn_particles_desc){.capacity = 1 << 16});
    const char *path =
        test_write(test_path("mesh.json"), "{\"version\": 1, \"emitters\": [{\"shape\": \"mesh\", "
                                           "\"burst\": 20000}]}");
    kn_play(kn, kn_load_effect(kn, pool, path),
            &(kn_play_desc){.mesh_positions = make_strip(kn, 2)});
    kn_set_collider(kn, pool, 0, &(kn_collider_desc){KN_COLLIDE_MESH, .tree = level});
    kn_update_particles(kn, pool, &(kn_particles_update){0.01, .sort = true});
}

static void a_game_builds_nothing_after_its_loading_screen(void **state)
{
    (void)state;
    kn_context *kn = kn_create(NULL);
    assert_true(kn_prepare(kn, EVERY_LAYER) == 0);
    assert_true(test_wait_until(has_loaded, &(loading){kn, EVERY_LAYER, 0}));
    const uint64_t built = count_builds(kn);

    const kn_tree level = kn_create_level(kn);
    const kn_tree tree = kn_create_tree(kn, &(kn_tree_desc){.positions = make_strip(kn, 8)});
    kn_place_tree(kn, level, &(kn_placement_desc){.tree = tree});
    kn_refit_tree(kn, level);
    kn_tree_hit hit;
    kn_wait(kn, kn_cast_rays(kn, level, &(kn_ray){{0.5f, 1, 0.2f}, 0, {0, -1, 0}, 0}, 1, &hit),
            NULL);
    assert_true(hit.found);
    const size_t sizes[] = {2, 100, 600};
    for (size_t i = 0; i < TEST_COUNT(sizes); i++) use_meshes(kn, level, sizes[i]);
    use_effects(kn, level);

    assert_int_equal(kn_finish(kn), KN_OK);
    assert_int_equal(kn_last_status(kn), KN_OK);
    assert_int_equal(count_builds(kn), built);
    kn_destroy(kn);
}

static void a_layer_works_before_it_is_ready_and_is_kept_once(void **state)
{
    (void)state;
    uint64_t builds[2];
    for (size_t impatient = 0; impatient < 2; impatient++) {
        kn_context *kn = kn_create(NULL);
        kn_prepare(kn, KN_PREPARE_PARTICLES);
        if (impatient)
            assert_true(kn_create_particles(kn, &(kn_particles_desc){.capacity = 64}).id);
        assert_true(test_wait_until(has_loaded, &(loading){kn, KN_PREPARE_PARTICLES, 0}));
        builds[impatient] = count_builds(kn);
        kn_destroy(kn);
    }
    assert_int_equal(builds[0], builds[1]);
}

static void quitting_from_the_loading_screen_frees_everything(void **state)
{
    (void)state;
    static test_hooks hooks;
    kn_context *kn = kn_create(&(kn_desc){.user = &hooks, .reallocate = test_reallocate});
    assert_true(kn_prepare(kn, EVERY_LAYER) < 1);
    kn_destroy(kn);
    assert_int_equal(hooks.allocator.live_blocks, 0);
}

static void a_failure_ends_the_loading_screen(void **state)
{
    (void)state;
    static test_hooks hooks;
    kn_context *kn = kn_create(&(kn_desc){.user = &hooks, .log = test_capture_log});
    assert_true(kn_prepare(NULL, EVERY_LAYER) == 1);
    assert_true(kn_prepare(kn, 0) == 1);
    assert_int_equal(hooks.log.errors, 0);
    assert_true(kn_prepare(kn, 1 << 20) == 1);
    assert_contains(hooks.log.text, "no KN_PREPARE_ flag");
    kn_destroy(kn);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_game_builds_nothing_after_its_loading_screen),
        cmocka_unit_test(a_layer_works_before_it_is_ready_and_is_kept_once),
        cmocka_unit_test(quitting_from_the_loading_screen_frees_everything),
        cmocka_unit_test(a_failure_ends_the_loading_screen),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
