/* Failures while building, reloading, saving, checking and tuning. */
#include "failures.h"

#define WITH_PARAM(value)                                                                          \
    "#include \"thing.h\"\n"                                                                       \
    "kernel void k(global thing *out, // @size 2 * count\n"                                        \
    "              uint n) // @param " value "\n{ out->word = n; }\n"

static const char *path;
static kn_kernel kernel;

static void write_files(void)
{
    save(test_path("thing.h"), "#pragma once\ntypedef struct { uint word; } thing;\n");
    path = save(test_path("main.cl"), WITH_PARAM("1"));
}

static bool gives_result(kn_kernel k, uint32_t expected)
{
    const kn_buffer out = kn_create_buffer(kn, &(kn_buffer_desc){.size = 8});
    uint32_t word = 0;
    if (!out.id || kn_set_buffer(kn, k, "out", out) || kn_run(kn, k, 1) ||
        kn_read(kn, out, 0, 4, &word))
        return false;
    assert_int_equal(word, expected);
    return true;
}

static bool load_and_run(void)
{
    kernel = kn_load_kernel(kn, path, "k");
    if (kernel.id) assert_int_equal(arg_info(kernel, "out").size, 4);
    return kernel.id && gives_result(kernel, 1);
}

static void start_warm(void)
{
    reopen((kn_desc){0});
    write_files();
}

static void start_cold(void)
{
    reopen((kn_desc){.cache_dir = test_folder()});
    write_files();
}

static void start_checked(void)
{
    reopen((kn_desc){.validate = true});
    write_files();
    kernel = kn_load_kernel(kn, path, "k");
}

static void start_loaded(void)
{
    start_warm();
    assert_true(load_and_run());
}

TEST(a_warm_load)
{
    fail_each_step(start_warm, load_and_run);
}

TEST(a_cold_load)
{
    fail_each_step(start_cold, load_and_run);
}

static bool run_loaded(void)
{
    return gives_result(kernel, 1);
}

TEST(a_checked_launch)
{
    fail_each_step(start_checked, run_loaded);
}

static bool has_verdict(void *errors_before)
{
    kn_poll(kn);
    return hooks.log.errors > *(int *)errors_before || arg_info(kernel, "n").default_value[0] == 2;
}

/* Each attempt saves a new text, as a person would who saw that the last one failed. */
static bool reload(void)
{
    static bool again;
    int errors = hooks.log.errors;
    again = !again;
    if (kn_file_changed(kn, save(path, again ? WITH_PARAM("2") : WITH_PARAM("2 ")))) return false;
    assert_true(test_wait_until(has_verdict, &errors));
    return hooks.log.errors == errors && gives_result(kernel, 2);
}

TEST(a_reload)
{
    fail_each_step(start_loaded, reload);
}

static bool save_slider(void)
{
    const bool saved = kn_adjust(kn, kernel, "n", (double[]){2}) == KN_OK &&
                       kn_save_params(kn, kernel_info(kernel).program) == KN_OK;
    char *text = test_read(path, NULL);
    assert_string_equal(text, saved ? WITH_PARAM("2") : WITH_PARAM("1"));
    free(text);
    return saved;
}

TEST(saving_sliders)
{
    fail_each_step(start_loaded, save_slider);
}

static void start_tunable(void)
{
    reopen((kn_desc){0});
    const char *source = "#define UNUSED 1 // @tune 1 2\n"
                         "kernel __attribute__((reqd_work_group_size(1, 1, 1)))\n"
                         "void k(global uint *out) { ++*out; }\n";
    kernel = kernel_of(
        load((kn_program_desc){.path = test_join(test_folder(), "t.cl"), .source = source}), "k");
}

static bool stop_at_once(void *user, const kn_trial *trial)
{
    (void)user;
    return trial->verdict == KN_TRIAL_BASELINE;
}

static bool tune(void)
{
    const kn_buffer out = kn_create_buffer(kn, &(kn_buffer_desc){.size = 4});
    uint32_t word = 0;
    if (!out.id) return false;
    kn_begin(kn);
    kn_set_buffer(kn, kernel, "out", out);
    if (kn_run(kn, kernel, 1) == KN_OK) kn_tune(kn, &(kn_tune_desc){.report = stop_at_once});
    if (kn_end(kn) || kn_read(kn, out, 0, 4, &word)) return false;
    assert_int_equal(word, 1);
    return true;
}

TEST(tuning)
{
    fail_each_step(start_tunable, tune);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(a_warm_load), ENTRY(a_cold_load),    ENTRY(a_checked_launch),
        ENTRY(a_reload),    ENTRY(saving_sliders), ENTRY(tuning),
    };
    return RUN_WITHOUT_GL(tests);
}
