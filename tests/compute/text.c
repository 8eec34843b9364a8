/* Files as people really save them, in any locale. */
#include "fixture.h"

#include <locale.h>

static const char *const lines[] = {
    "#include \"värde.H\"",
    "// @mesh sphere",
    "#define SUM(a, b) \\",
    "    ((a) + (b))",
    "kernel void k(global uint *out,",
    "              float part) // @param 0.25 [0.125, 1.5]",
    "{",
    "    *out = SUM(part, HALF) * 100 + __LINE__ * 1000; // déjà vu",
    "}",
    "// @last word",
};

static const char *save_as(const char *start, const char *line_end, bool ends_last_line)
{
    const char *folder = test_join(test_folder(), "mes modèles");
    char text[1024];
    size_t size = (size_t)snprintf(text, sizeof text, "%s#define HALF 0.5f%s", start,
                                   ends_last_line ? line_end : "");
    test_write_bytes(test_join(folder, "värde.H"), text, size);
    size = (size_t)snprintf(text, sizeof text, "%s", start);
    for (size_t i = 0; i < TEST_COUNT(lines); i++)
        size += (size_t)snprintf(text + size, sizeof text - size, "%s%s", lines[i],
                                 i + 1 < TEST_COUNT(lines) || ends_last_line ? line_end : "");
    return test_write(test_join(folder, "Scène 1.CL"), text);
}

static kn_kernel check_loads_as_clean(const char *path)
{
    const kn_program program = load((kn_program_desc){.path = path});
    const kn_kernel kernel = kernel_of(program, "k");
    const kn_arg_info part = arg_info(kernel, "part");
    kn_note note;
    assert_int_equal(result_of(kernel), 8075);
    assert_true(part.default_value[0] == 0.25 && part.min == 0.125 && part.max == 1.5);
    assert_int_equal(part.place.line, 6);
    assert_int_equal(program_info(program).diagnostic_count, 0);
    assert_int_equal(program_info(program).note_count, 3);
    assert_ok(kn_get_note(kn, program, 0, &note));
    assert_string_equal(note.text, "sphere");
    assert_ok(kn_get_note(kn, program, 2, &note));
    assert_string_equal(note.text, "word");
    return kernel;
}

TEST(marks_and_line_ends_change_nothing)
{
    check_loads_as_clean(save_as("", "\n", true));
    check_loads_as_clean(save_as("", "\n", false));
    check_loads_as_clean(save_as("\xEF\xBB\xBF", "\n", true));
    check_loads_as_clean(save_as("", "\r\n", true));
    check_loads_as_clean(save_as("\xEF\xBB\xBF", "\r\n", false));
}

TEST(a_byte_order_mark_takes_no_column)
{
    assert_refused(kn_load_program(kn, &(kn_program_desc){.path = "marked.cl",
                                                          .source = "\xEF\xBB\xBF"
                                                                    "constant int x = oops;\r\n"}),
                   KN_ERROR_BUILD);
    assert_error_has("marked.cl:1:18: error: ");
}

TEST(a_decimal_comma_changes_nothing_and_stays)
{
    use_decimal_comma();
    assert_string_equal(localeconv()->decimal_point, ",");
    reopen((kn_desc){.cache_dir = test_folder()});
    check_loads_as_clean(save_as("", "\n", true));
    const char *path = save_as("", "\n", true);
    const kn_kernel kernel = check_loads_as_clean(path);

    assert_ok(kn_adjust(kn, kernel, "part", (double[]){0.75}));
    assert_ok(kn_save_params(kn, kernel_info(kernel).program));
    char *saved = test_read(path, NULL);
    assert_contains(saved, "@param 0.75 [0.125, 1.5]");
    free(saved);

    assert_ok(kn_set_text(kn, kernel, "part", "1.25"));
    assert_int_equal(result_of(kernel), 8175);
    assert_string_equal(localeconv()->decimal_point, ",");
    setlocale(LC_ALL, "C");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(marks_and_line_ends_change_nothing),
        ENTRY(a_byte_order_mark_takes_no_column),
        ENTRY(a_decimal_comma_changes_nothing_and_stays),
    };
    return RUN_WITHOUT_GL(tests);
}
