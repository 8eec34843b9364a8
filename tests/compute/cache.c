/* The binary cache makes a warm start fast, and never makes a result wrong. */
#include "fixture.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define ENTRY_NAME ".knead"

/* Its struct makes a build measure a type, which is a second thing to cache. */
static const char typed_source[] = "typedef struct { uint a; float4 b; } thing;\n"
                                   "#warning kept\n"
                                   "kernel void k(global uint *out, global const thing *things,\n"
                                   "              uint n) // @param 7\n"
                                   "{ *out = n; }\n";

/* Starts anew, checks what the kernel gives, and returns whether it came from the cache. */
static bool start(kn_desc desc, uint32_t value)
{
    reopen(desc);
    const kn_program program = load((kn_program_desc){.source = gives(value)});
    assert_int_equal(result_of(kernel_of(program, "k")), value);
    assert_int_equal(hooks.log.errors, 0);
    assert_int_equal(context_info().cache_hits, program_info(program).from_cache);
    return program_info(program).from_cache;
}

TEST(a_warm_start_compiles_no_source_and_knows_as_much)
{
    const char *folder = test_join(test_folder(), "not yet/made é");
    for (uint32_t warm = 0; warm < 2; warm++) {
        reopen((kn_desc){.cache_dir = folder});
        const long sources = test_layer() ? test_layer()->programs_from_source : 0;
        const kn_program program = load((kn_program_desc){.source = typed_source});
        const kn_kernel kernel = kernel_of(program, "k");
        assert_ok(kn_set_buffer(kn, kernel, "things", counting_buffer(8, 0)));
        assert_int_equal(result_of(kernel), 7);
        assert_int_equal(arg_info(kernel, "things").size, 32);
        assert_int_equal(arg_info(kernel, "things").access, KN_READ_ONLY);
        assert_int_equal(program_info(program).diagnostic_count, driver_warns());
        assert_int_equal(program_info(program).from_cache, warm);
        assert_true(context_info().cache_hits == warm && context_info().cache_misses == !warm);
        assert_string_equal(context_info().cache_dir, folder);
        if (warm && test_layer()) assert_int_equal(test_layer()->programs_from_source, sources);
    }
}

TEST(a_header_a_define_and_an_option_are_each_part_of_the_key)
{
    const char *folder = test_folder(), *header = test_join(folder, "value.h");
    kn_program_desc desc = {.path = test_join(folder, "main.cl"),
                            .source = "#include \"value.h\"\n"
                                      "kernel void k(global uint *out) { *out = A + B; }\n",
                            .defines = (const char *[]){"B=10", NULL}};
    reopen((kn_desc){.cache_dir = folder});
    save(header, "#define A 1\n");
    assert_int_equal(result_of(kernel_of(load(desc), "k")), 11);
    save(header, "#define A 2\n");
    assert_int_equal(result_of(kernel_of(load(desc), "k")), 12);
    desc.defines = (const char *[]){"B=20", NULL};
    assert_int_equal(result_of(kernel_of(load(desc), "k")), 22);
    desc.fast_math = true;
    assert_false(program_info(load(desc)).from_cache);
}

TEST(a_types_size_is_measured_again_when_it_may_have_changed)
{
    const char *source = "typedef struct { uint a[N]; } thing;\n"
                         "kernel void k(global thing *things) {}\n";
    for (size_t n = 1; n <= 2; n++) {
        const char *defines[] = {n == 1 ? "N=1" : "N=2", NULL};
        const kn_program program = load((kn_program_desc){.source = source, .defines = defines});
        assert_int_equal(arg_info(kernel_of(program, "k"), "things").size, 4 * n);
    }
}

TEST(a_binary_does_not_outlive_its_driver_or_platform)
{
    layer_faults *faults = test_require_faults();
    const kn_desc desc = {.cache_dir = test_folder()};
    assert_false(start(desc, 1));
    faults->driver_version = "999.1";
    assert_false(start(desc, 1));
    faults->platform_version = "OpenCL 3.0 updated";
    assert_false(start(desc, 1));
    assert_true(start(desc, 1));
}

TEST(a_damaged_entry_is_built_again_and_mended)
{
    const kn_desc desc = {.cache_dir = test_folder()};
    start(desc, 2);
    size_t size, other_size;
    const char *other_path = files_in(desc.cache_dir, ENTRY_NAME)[0];
    char *other = test_read(other_path, &other_size);
    test_remove(other_path);
    start(desc, 1);
    const char *path = files_in(desc.cache_dir, ENTRY_NAME)[0];
    char *whole = test_read(path, &size);

    const size_t cuts[] = {0, 7, size / 2, size - 1, size + 1};
    for (size_t i = 0; i < TEST_COUNT(cuts); i++) {
        test_write_bytes(path, whole, cuts[i]);
        assert_false(start(desc, 1));
    }
    whole[size / 2] ^= 1;
    test_write_bytes(path, whole, size);
    assert_false(start(desc, 1));
    test_write_bytes(path, other, other_size);
    assert_false(start(desc, 1));
    assert_true(start(desc, 1));
    free(whole);
    free(other);
}

TEST(a_binary_that_the_driver_refuses_is_built_again)
{
    layer_control *layer = test_require_layer();
    start((kn_desc){0}, 1);
    layer->fail_at = layer->calls + 1;
    const kn_program program = load((kn_program_desc){.source = gives(1)});
    assert_string_equal(layer->failed_function, "clCreateProgramWithBinary");
    assert_int_equal(result_of(kernel_of(program, "k")), 1);
}

TEST(a_cache_that_cannot_be_written_only_costs_time)
{
    const char *file = test_write(test_path("a file"), "mine");
    assert_false(start((kn_desc){.cache_dir = file}, 1));
    assert_false(start((kn_desc){.cache_dir = test_join(file, "below")}, 1));

    const kn_desc desc = {.cache_dir = test_folder()};
    start(desc, 1);
    const char *entry = files_in(desc.cache_dir, ENTRY_NAME)[0];
    test_remove(entry);
    assert_int_equal(mkdir(entry, 0700), 0);
    assert_false(start(desc, 1));
    assert_int_equal(count_files(desc.cache_dir, ""), 1);
}

TEST(the_longest_unused_entries_go_and_other_files_stay)
{
    kn_desc desc = {.cache_dir = test_folder()};
    start(desc, 1);
    struct stat entry;
    assert_int_equal(stat(files_in(desc.cache_dir, ENTRY_NAME)[0], &entry), 0);
    desc.cache_limit = (uint64_t)entry.st_size * 5 / 2;
    start(desc, 2);
    test_write(test_join(desc.cache_dir, "notes.txt"), "mine");
    const struct timespec long_ago[2] = {{.tv_sec = 1000}, {.tv_sec = 1000}};
    for (const char *const *path = files_in(desc.cache_dir, ""); *path; path++)
        assert_int_equal(utimensat(AT_FDCWD, *path, long_ago, 0), 0);

    assert_true(start(desc, 1));
    assert_false(start(desc, 3));
    assert_int_equal(count_files(desc.cache_dir, ENTRY_NAME), 2);
    assert_true(start(desc, 1) && start(desc, 3));
    assert_int_equal(count_files(desc.cache_dir, "notes.txt"), 1);
}

TEST(the_folder_is_the_descriptors_then_the_environments_then_the_platforms)
{
    const char *usual = getenv("KNEAD_CACHE_DIR"), *folder = test_folder();
    setenv("KNEAD_CACHE_DIR", folder, 1);
    assert_false(start((kn_desc){.no_cache = true}, 1));
    assert_string_equal(context_info().cache_dir, "");
    assert_int_equal(count_files(folder, ""), 0);
    reopen((kn_desc){0});
    assert_string_equal(context_info().cache_dir, folder);

    unsetenv("KNEAD_CACHE_DIR");
    setenv("XDG_CACHE_HOME", folder, 1);
    reopen((kn_desc){0});
    assert_string_equal(context_info().cache_dir, test_join(folder, "knead"));
    if (usual) setenv("KNEAD_CACHE_DIR", usual, 1);
}

/* With room for one or two entries, they keep replacing and removing each other's. */
static int share_the_cache(const char *folder, const char *limit)
{
    for (uint32_t round = 0; round < 6; round++)
        start((kn_desc){.cache_dir = folder, .cache_limit = strtoull(limit, NULL, 10)},
              1 + round % 3);
    close_context();
    return 0;
}

TEST(several_processes_share_one_folder)
{
    const char *folder = test_folder();
    start((kn_desc){.cache_dir = folder}, 1);
    struct stat entry;
    assert_int_equal(stat(files_in(folder, ENTRY_NAME)[0], &entry), 0);
    test_remove(folder);
    char limit[32];
    snprintf(limit, sizeof limit, "%ld", (long)entry.st_size * 5 / 2);

    test_process processes[3];
    for (size_t i = 0; i < TEST_COUNT(processes); i++)
        processes[i] = test_start((const char *[]){"/proc/self/exe", folder, limit, NULL}, NULL);
    for (size_t i = 0; i < TEST_COUNT(processes); i++) {
        test_output output = test_finish(processes[i]);
        if (output.code) fail_msg("a process ended with %d: %s", output.code, output.err);
        test_free_output(&output);
    }
    assert_in_range(count_files(folder, ""), 1, 2);
}

int main(int count, char **arguments)
{
    if (count == 3) return share_the_cache(arguments[1], arguments[2]);
    const struct CMUnitTest tests[] = {
        ENTRY(a_warm_start_compiles_no_source_and_knows_as_much),
        ENTRY(a_header_a_define_and_an_option_are_each_part_of_the_key),
        ENTRY(a_types_size_is_measured_again_when_it_may_have_changed),
        ENTRY(a_binary_does_not_outlive_its_driver_or_platform),
        ENTRY(a_damaged_entry_is_built_again_and_mended),
        ENTRY(a_binary_that_the_driver_refuses_is_built_again),
        ENTRY(a_cache_that_cannot_be_written_only_costs_time),
        ENTRY(the_longest_unused_entries_go_and_other_files_stay),
        ENTRY(the_folder_is_the_descriptors_then_the_environments_then_the_platforms),
        ENTRY(several_processes_share_one_folder),
    };
    return RUN_WITHOUT_GL(tests);
}
