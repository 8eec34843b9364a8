/* Sliders' values go back into the @param comments, and no other byte changes. */
#include "fixture.h"

#include <sys/stat.h>
#include <unistd.h>

/* With a BOM, CRLF, tabs, Latin-1 and no last line end, none of which may be tidied. */
#define TEXT(gain, tint, steps, lit)                                                               \
    "\xEF\xBB\xBF// caf\xE9 \r\n"                                                                  \
    "kernel void k(global uint *out,\r\n"                                                          \
    "\tfloat gain,  //\t@param  " gain "  [0, 10]  how much \r\n"                                  \
    "\tfloat3 tint, /* @param " tint " color */ int steps, // @param " steps "\r\n"                \
    "\tint lit)     // @param " lit "\r\n"                                                         \
    "{ *out = gain * 100; }"
#define ORIGINAL TEXT("0.50", "1,0.5,0", "3", "true")

#define WITH_N(name, value)                                                                        \
    "kernel void " name "(global uint *out,\nuint n) // @param " value "\n{ *out = n; }\n"

static void assert_file_is(const char *path, const char *expected)
{
    char *text = test_read(path, NULL);
    assert_string_equal(text, expected);
    free(text);
}

static void slide(kn_kernel kernel, const char *arg, double value)
{
    assert_ok(kn_adjust(kn, kernel, arg, &value));
}

TEST(only_the_values_that_moved_change)
{
    const watched w = watch(ORIGINAL);
    assert_ok(kn_save_params(kn, w.program));
    assert_file_is(w.path, ORIGINAL);

    assert_ok(kn_adjust(kn, w.kernel, "tint", (double[]){0.1, 0.25, 1}));
    slide(w.kernel, "steps", -12);
    assert_ok(kn_set_float(kn, w.kernel, "gain", 4));
    assert_int_equal(chmod(w.path, 0640), 0);
    assert_ok(kn_save_params(kn, w.program));
    assert_file_is(w.path, TEXT("0.50", "0.1,0.25,1", "-12", "true"));
    struct stat facts;
    assert_true(stat(w.path, &facts) == 0 && (facts.st_mode & 0777) == 0640);
    assert_int_equal(count_files(w.folder, ""), 1);
}

TEST(a_toggle_stays_a_toggle)
{
    const watched w = watch(ORIGINAL);
    slide(w.kernel, "lit", 0);
    assert_ok(kn_save_params(kn, w.program));
    assert_file_is(w.path, TEXT("0.50", "1,0.5,0", "3", "false"));
}

TEST(a_saved_value_reads_back_to_the_last_bit)
{
    const watched w = watch(ORIGINAL);
    slide(w.kernel, "gain", 1.0 / 3);
    assert_ok(kn_save_params(kn, w.program));
    const kn_kernel again = kernel_of(load((kn_program_desc){.path = w.path}), "k");
    assert_true(arg_info(again, "gain").default_value[0] == (double)(float)(1.0 / 3));
}

TEST(it_can_be_saved_again_and_again_with_or_without_a_watcher)
{
    for (int watching = 0; watching < 2; watching++) {
        reopen((kn_desc){.hot_reload = watching});
        const char *path = save(test_path("again.cl"), ORIGINAL);
        const kn_kernel kernel = kn_load_kernel(kn, path, "k");
        const double gains[] = {1.0625, 2, 0.5, 7.25};
        for (size_t i = 0; i < TEST_COUNT(gains); i++) {
            slide(kernel, "gain", gains[i]);
            slide(kernel, "steps", (double)i * 1000);
            assert_ok(kn_save_params(kn, kernel_info(kernel).program));
        }
        assert_file_is(path, TEXT("7.25", "1,0.5,0", "3000", "true"));
        assert_int_equal(result_of(kernel), 725);
    }
}

TEST(a_slider_moved_just_after_a_save_stays_where_it_is)
{
    const watched w = watch(WITH_N("k", "1"));
    slide(w.kernel, "n", 2);
    assert_ok(kn_save_params(kn, w.program));
    slide(w.kernel, "n", 3);
    await_watcher();
    assert_int_equal(result_of(w.kernel), 3);
    assert_ok(kn_adjust(kn, w.kernel, "n", NULL));
    assert_int_equal(result_of(w.kernel), 2);
}

TEST(included_files_are_saved_too_or_nothing_is)
{
    reopen((kn_desc){0});
    const char *folder = test_folder(), *main_text = "#include \"more.h\"\n" WITH_N("k", "1");
    const char *header = save(test_join(folder, "more.h"), WITH_N("more", "1"));
    const char *path = save(test_join(folder, "main.cl"), main_text);
    const kn_program program = load((kn_program_desc){.path = path});
    slide(kernel_of(program, "k"), "n", 20);
    slide(kernel_of(program, "more"), "n", 30);

    save(header, WITH_N("more", "2"));
    assert_status(kn_save_params(kn, program), KN_ERROR_FILE);
    assert_error_has("more.h");
    assert_file_is(path, main_text);
    assert_file_is(header, WITH_N("more", "2"));

    save(header, WITH_N("more", "1"));
    assert_ok(kn_save_params(kn, program));
    assert_file_is(path, "#include \"more.h\"\n" WITH_N("k", "20"));
    assert_file_is(header, WITH_N("more", "30"));
}

TEST(an_edit_that_did_not_build_is_not_overwritten)
{
    const watched w = watch(WITH_N("k", "1"));
    slide(w.kernel, "n", 2);
    save(w.path, WITH_N("k", "1") "/* unfinished");
    await_error(w.program, "");
    assert_status(kn_save_params(kn, w.program), KN_ERROR_FILE);
    assert_file_is(w.path, WITH_N("k", "1") "/* unfinished");
}

TEST(a_link_stays_a_link)
{
    const char *real = save(test_path("real.cl"), WITH_N("k", "1")), *link = test_path("link.cl");
    assert_int_equal(symlink(real, link), 0);
    const kn_kernel kernel = kn_load_kernel(kn, link, "k");
    slide(kernel, "n", 2);
    assert_ok(kn_save_params(kn, kernel_info(kernel).program));
    assert_file_is(real, WITH_N("k", "2"));
}

TEST(a_hard_link_sees_the_saved_value)
{
    const char *path = save(test_path("first.cl"), WITH_N("k", "1000")),
               *twin = test_path("twin.cl");
    assert_int_equal(link(path, twin), 0);
    const kn_kernel kernel = kn_load_kernel(kn, path, "k");
    slide(kernel, "n", 2);
    assert_ok(kn_save_params(kn, kernel_info(kernel).program));
    assert_file_is(twin, WITH_N("k", "2"));
}

TEST(a_program_lists_the_files_on_disk_that_it_is_made_from)
{
    const char *header = save(test_path("listed/inc/more.h"), "");
    const char *path = save(test_path("listed/main.cl"),
                            "#include \"more.h\"\n#include <knead/noise.cl>\n" WITH_N("k", "1"));
    const kn_program program = load((kn_program_desc){
        .path = path, .include_dirs = (const char *[]){test_path("listed/inc"), NULL}});
    assert_string_equal(kn_program_file(kn, program, 0), path);
    assert_string_equal(kn_program_file(kn, program, 1), header);
    assert_null(kn_program_file(kn, program, 2));
}

TEST(two_handles_of_one_kernel_write_one_value)
{
    const watched w = watch(WITH_N("k", "1"));
    slide(w.kernel, "n", 222);
    slide(kernel_of(w.program, "k"), "n", 222);
    assert_ok(kn_save_params(kn, w.program));
    assert_file_is(w.path, WITH_N("k", "222"));
}

TEST(text_that_is_not_on_disk_cannot_be_saved)
{
    const char *path = save(test_path("namesake.cl"), WITH_N("k", "1"));
    const kn_program program = load((kn_program_desc){.path = path, .source = WITH_N("k", "1")});
    const kn_kernel kernel = kernel_of(program, "k");
    slide(kernel, "n", 2);
    assert_status(kn_save_params(kn, program), KN_ERROR_FILE);
    assert_file_is(path, WITH_N("k", "1"));
    assert_status(kn_adjust(kn, kernel, "out", (double[]){1}), KN_ERROR_TYPE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(only_the_values_that_moved_change),
        ENTRY(a_toggle_stays_a_toggle),
        ENTRY(a_saved_value_reads_back_to_the_last_bit),
        ENTRY(it_can_be_saved_again_and_again_with_or_without_a_watcher),
        ENTRY(a_slider_moved_just_after_a_save_stays_where_it_is),
        ENTRY(included_files_are_saved_too_or_nothing_is),
        ENTRY(an_edit_that_did_not_build_is_not_overwritten),
        ENTRY(a_link_stays_a_link),
        ENTRY(a_hard_link_sees_the_saved_value),
        ENTRY(a_program_lists_the_files_on_disk_that_it_is_made_from),
        ENTRY(two_handles_of_one_kernel_write_one_value),
        ENTRY(text_that_is_not_on_disk_cannot_be_saved),
    };
    return RUN_WITHOUT_GL(tests);
}
