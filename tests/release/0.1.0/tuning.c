/* What `knead tune` of 0.1.0 saved is still found and used. */
#include <knead/scene.h>
#include <release/caller.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* That release wrote this file, under this name, for this device and scene. */
static const char saved[] = "knead tuning 1\ndefine\tWASTE\t1\t2000\ngroup\tk\t1024\t\n";
static const char saved_name[] = "f2a4c36bd7fbd440.tuning";
static const char saved_device[] = "pthread-skylake-avx512-Intel(R) Xeon(R) Processor @ 2.00GHz";
static const char saved_scene[] = "/tmp/game/tuned.cl";

/* The name that 0.1.0 gives it elsewhere. It lasts until the next call. */
static const char *name_for(const char *device, const char *scene, bool is_cpu)
{
    static char name[sizeof saved_name];
    const char *const parts[] = {device, scene, is_cpu ? "KN_CPU" : NULL, NULL};
    XXH128_hash_t both[2] = {{0}};
    for (const char *const *part = parts; *part; part++) {
        both[1] = XXH3_128bits(*part, strlen(*part));
        both[0] = XXH3_128bits(both, sizeof both);
    }
    snprintf(name, sizeof name, "%016llx.tuning", (unsigned long long)both[0].low64);
    return name;
}

static void saved_winners_are_used(void **state)
{
    (void)state;
    assert_string_equal(name_for(saved_device, saved_scene, true), saved_name);
    char *path =
        realpath(test_write(test_path("tuned.cl"), "#define WASTE 2000 // @tune 2000 1\n"
                                                   "kernel void k(global float4 *position)\n"
                                                   "{ position[get_global_id(0)].x = WASTE; }\n"),
                 NULL);
    const char *cache = test_folder();
    kn_device_info device;
    assert_ok(kn_get_device_info(kn, &device));
    test_write(test_join(cache, name_for(device.name, path, device.type == KN_DEVICE_CPU)), saved);
    kn_destroy(kn);
    kn = kn_create(OLD(kn_desc, .gl_loader = kn_engine_loader(engine), .cache_dir = cache));

    kn_scene *scene = kn_load_scene(engine, kn, OLD(kn_scene_desc, path, .points = 4096), NULL);
    free(path);
    assert_non_null(scene);
    kn_begin(kn);
    kn_record_scene(scene, OLD(kn_scene_step, .dt = 1));
    assert_ok(kn_end(kn));

    float waste = 0;
    glBindBuffer(GL_ARRAY_BUFFER, kn_get_scene_info(scene)->geometry->position.gl_buffer);
    glGetBufferSubData(GL_ARRAY_BUFFER, 0, sizeof waste, &waste);
    assert_true(waste == 1);
    kn_kernel_info info = {.name = ""};
    for (size_t i = 0; strcmp(info.name, "k") != 0; i++)
        assert_ok(kn_get_kernel_info(kn, kn_kernel_at(kn, i), &info));
    assert_int_equal(info.last_group[0], 1024);
    kn_free_scene(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(saved_winners_are_used)};
    return RUN_AS_OLD_CALLER(tests);
}
