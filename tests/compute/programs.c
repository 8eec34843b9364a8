/* Loading programs, defines, and errors at their true places. */
#include "fixture.h"

static const char value_source[] = "kernel void k(global uint *out) { *out = VALUE; }\n";

TEST(kernels_are_listed_in_file_order_and_a_wrong_name_gets_the_list)
{
    const char *const names[] = {"add", "count_up", "copy", "scale", "churn"};
    const kn_program program = load((kn_program_desc){
        .path = "words.cl", .source = kernel_file("words.cl"), .label = "my words"});
    const kn_program_info info = program_info(program);
    assert_string_equal(info.label, "my words");
    assert_true(info.version == 1 && !info.building && !info.broken);
    assert_int_equal(info.kernel_count, 5);
    assert_int_equal(info.diagnostic_count, 0);
    for (size_t i = 0; i < 5; i++) assert_string_equal(kn_kernel_name(kn, program, i), names[i]);
    assert_null(kn_kernel_name(kn, program, 5));
    assert_status(kn_get_diagnostic(kn, program, 0, &(kn_diagnostic){0}), KN_ERROR_RANGE);
    assert_refused(kn_create_kernel(kn, program, "scael"), KN_ERROR_NAME);
    assert_error_has("my words");
    assert_error_has("scael");
    assert_error_has("scale");
}

TEST(kernels_from_one_path_share_a_program_until_the_last_is_destroyed)
{
    reopen((kn_desc){0});
    const char *path = test_write(test_path("words.cl"), kernel_file("words.cl"));
    const kn_kernel add = kn_load_kernel(kn, path, "add"), copy = kn_load_kernel(kn, path, "copy");
    assert_int_equal(kernel_info(add).program.id, kernel_info(copy).program.id);
    assert_string_equal(program_info(kn_program_at(kn, 0)).label, path);
    assert_int_equal(kn_program_at(kn, 1).id, 0);
    assert_int_equal(kn_kernel_at(kn, 0).id, add.id);
    assert_int_equal(kn_kernel_at(kn, 1).id, copy.id);
    assert_int_equal(kn_kernel_at(kn, 2).id, 0);
    assert_ok(kn_destroy_kernel(kn, add));
    assert_int_equal(kn_kernel_at(kn, 0).id, copy.id);
    assert_ok(kn_destroy_kernel(kn, copy));
    assert_int_equal(kn_program_at(kn, 0).id, 0);
    assert_int_equal(kn_last_status(kn), KN_OK);
    assert_refused(kn_load_kernel(kn, path, "absent"), KN_ERROR_NAME);
    assert_int_equal(kn_program_at(kn, 0).id, 0);
}

TEST(a_kernel_outlives_its_programs_handle)
{
    const kn_program program = load(
        (kn_program_desc){.source = value_source, .defines = (const char *[]){"VALUE=7", NULL}});
    const kn_kernel kernel = kernel_of(program, "k");
    assert_ok(kn_destroy_program(kn, program));
    assert_int_equal(result_of(kernel), 7);
}

TEST(defines_stay_text)
{
    const char *const defines[] = {
        "PAIR=1,5",           "SUM=1 + 2 * 3", "FLAG", "EMPTY=", "TEXT=\"a \\\"b\\\" -I c\"",
        "TWICE(x)=(2 * (x))", "SAME=(4 == 4)", NULL};
    const kn_kernel kernel = kernel_of(
        load((kn_program_desc){
            .source =
                "constant char text[] = TEXT;\n"
                "kernel void k(global uint *out) {\n"
                "    uint all[] = {PAIR, SUM, FLAG, EMPTY sizeof text, TWICE(4), SAME, __LINE__};\n"
                "    for (int i = 0; i < 8; i++) out[i] = all[i];\n"
                "}\n",
            .defines = defines}),
        "k");
    const kn_buffer out = counting_buffer(8, 0);
    uint32_t seen[8];
    assert_ok(kn_set_buffer(kn, kernel, "out", out));
    assert_ok(kn_run(kn, kernel, 1));
    assert_ok(kn_read(kn, out, 0, sizeof seen, seen));
    assert_memory_equal(seen, ((uint32_t[]){1, 5, 7, 1, sizeof "a \"b\" -I c", 8, 1, 3}),
                        sizeof seen);
}

TEST(a_define_cannot_become_more_than_a_define)
{
    const char *const bad[] = {
        "", "=1", "9LIVES=1", "-cl-opt-disable", "VALUE=1\n#error injected", "VALUE=1\\"};
    for (size_t i = 0; i < TEST_COUNT(bad); i++) {
        const kn_program_desc desc = {.source = value_source,
                                      .defines = (const char *[]){bad[i], NULL}};
        if (kn_load_program(kn, &desc).id || kn_last_status(kn) != KN_ERROR_USAGE)
            fail_msg("'%s' gave: %s", bad[i], kn_last_error(kn));
    }
}

TEST(fast_math_is_only_on_when_asked_for)
{
    const char *source =
        "kernel void k(global uint *out) {\n#ifdef __FAST_RELAXED_MATH__\n*out = 1;\n#endif\n}\n";
    for (uint32_t fast = 0; fast < 2; fast++)
        assert_int_equal(
            result_of(kernel_of(load((kn_program_desc){.source = source, .fast_math = fast}), "k")),
            fast);
}

TEST(a_missing_file_or_a_folder_is_a_file_error)
{
    assert_refused(kn_load_kernel(kn, test_path("absent.cl"), "k"), KN_ERROR_FILE);
    assert_error_has("absent.cl");
    assert_refused(kn_load_kernel(kn, test_folder(), "k"), KN_ERROR_FILE);
}

TEST(the_first_error_is_the_message_and_the_log_gets_them_all)
{
    const kn_program_desc desc = {.path = "bad.cl",
                                  .defines = (const char *[]){"A", "B", NULL},
                                  .source = "/* a comment\n   of two lines */\n"
                                            "kernel void k(global uint *out)\n{\n"
                                            "    /* gap */ *out = first_mistake;\n"
                                            "    *out = second_mistake;\n}\n"};
    assert_refused(kn_load_program(kn, &desc), KN_ERROR_BUILD);
    assert_int_equal(strncmp(kn_last_error(kn), "bad.cl:5:22: error: ", 20), 0);
    assert_error_has("first_mistake");
    assert_null(strchr(kn_last_error(kn), '\n'));
    assert_contains(hooks.log.text, "bad.cl:6:12: error: ");
}

TEST(a_warning_is_a_diagnostic_of_a_program_that_runs)
{
    if (!driver_warns()) skip_because("this driver gives no warnings");
    const kn_program program = load((kn_program_desc){
        .path = "warns.cl",
        .source = "\n#warning mind the gap\nkernel void k(global uint *out) { *out = 1; }\n"});
    kn_diagnostic diagnostic;
    assert_ok(kn_get_diagnostic(kn, program, 0, &diagnostic));
    assert_int_equal(diagnostic.level, KN_LOG_WARNING);
    assert_string_equal(diagnostic.place.file, "warns.cl");
    assert_int_equal(diagnostic.place.line, 2);
    assert_contains(diagnostic.text, "mind the gap");
    assert_false(program_info(program).broken);
}

TEST(a_warning_goes_with_the_line_that_caused_it)
{
    if (!driver_warns()) skip_because("this driver gives no warnings");
    for (size_t warns = 2; warns--;) {
        char text[128];
        snprintf(text, sizeof text, "%s\n%s", warns ? "#warning for now" : "", gives(4321));
        assert_int_equal(program_info(load((kn_program_desc){.source = text})).diagnostic_count,
                         warns);
    }
}

TEST(an_empty_or_binary_file_is_an_error)
{
    assert_refused(
        kn_load_program(kn, &(kn_program_desc){.path = test_write(test_path("empty.cl"), "")}),
        KN_ERROR_BUILD);
    assert_error_has("empty.cl");
    const char utf16[] = "\xFF\xFEk\0e\0r\0n\0e\0l\0";
    assert_int_equal(
        kn_load_program(kn, &(kn_program_desc){.path = test_write_bytes(test_path("wide.cl"), utf16,
                                                                        sizeof utf16 - 1)})
            .id,
        0);
    assert_error_has("wide.cl");
    assert_error_has("UTF-8");
}

TEST(kernels_are_found_however_they_are_spelt)
{
    const kn_program program = load((kn_program_desc){
        .path = "odd.cl",
        .source = "#define MAKE(name, n) kernel void name(global uint *out) { *out = n; }\n"
                  "// kernel void commented(global uint *out) {}\n"
                  "__kernel void\nunderscored(__global uint *restrict out);\n"
                  "__kernel void\nunderscored(__global uint *restrict out) { *out = 1; }\n"
                  "MAKE(made, 2)\n"
                  "kernel void step_(global uint *out, uint step, uint length) { *out = step + "
                  "length; }\n"});
    assert_int_equal(program_info(program).kernel_count, 3);
    assert_int_equal(result_of(kernel_of(program, "underscored")), 1);
    assert_int_equal(result_of(kernel_of(program, "made")), 2);

    const kn_kernel built_in_names = kernel_of(program, "step_"); /* PoCL makes them macros */
    assert_ok(kn_set_uint(kn, built_in_names, "step", 3));
    assert_ok(kn_set_uint(kn, built_in_names, "length", 4));
    assert_int_equal(result_of(built_in_names), 7);
}

TEST(a_kernel_with_no_arguments_runs_or_is_named)
{
    const kn_program program = kn_load_program(
        kn, &(kn_program_desc){.path = "idle.cl", .source = "\nkernel void nothing(void) {}"});
    if (strstr(device_info().vendor, "NVIDIA") && !program.id)
        assert_error_has(
            "idle.cl:2:13: error: this driver cannot describe a kernel with no arguments");
    else
        assert_ok(kn_run(kn, kernel_of(program, "nothing"), 1));
}

TEST(a_kernel_may_have_a_built_in_name)
{
    const kn_program program =
        load((kn_program_desc){.source = "kernel void step(global uint *out) { *out = 5; }"});
    assert_string_equal(kn_kernel_name(kn, program, 0), "step");
    assert_int_equal(result_of(kernel_of(program, "step")), 5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(kernels_are_listed_in_file_order_and_a_wrong_name_gets_the_list),
        ENTRY(kernels_from_one_path_share_a_program_until_the_last_is_destroyed),
        ENTRY(a_kernel_outlives_its_programs_handle),
        ENTRY(defines_stay_text),
        ENTRY(a_define_cannot_become_more_than_a_define),
        ENTRY(fast_math_is_only_on_when_asked_for),
        ENTRY(a_missing_file_or_a_folder_is_a_file_error),
        ENTRY(the_first_error_is_the_message_and_the_log_gets_them_all),
        ENTRY(a_warning_is_a_diagnostic_of_a_program_that_runs),
        ENTRY(a_warning_goes_with_the_line_that_caused_it),
        ENTRY(an_empty_or_binary_file_is_an_error),
        ENTRY(kernels_are_found_however_they_are_spelt),
        ENTRY(a_kernel_with_no_arguments_runs_or_is_named),
        ENTRY(a_kernel_may_have_a_built_in_name),
    };
    return RUN_WITHOUT_GL(tests);
}
