/* Knead's own expansion of #include, and the file hook. */
#include "fixture.h"

static const char *folder;

static const char *put(const char *name, const char *text)
{
    return test_write(test_join(folder, name), text);
}

static uint32_t value_of(kn_program_desc desc)
{
    return result_of(kernel_of(load(desc), "k"));
}

#define KERNEL "kernel void k(global uint *out) { *out = VALUE; }\n"

TEST(includes_nest_and_may_be_guarded_or_cyclic)
{
    folder = test_folder();
    put("lib/a.h",
        "#ifndef A_H\n#define A_H\n#include \"deep/b.h\"\nconstant uint a = 1;\n#endif\n");
    put("lib/deep/b.h",
        "#ifndef B_H\n#define B_H\n#include \"../a.h\"\nconstant uint b = 20;\n#endif");
    put("once.h", "#pragma once\n#include \"once.h\"\nconstant uint c = 300; // no newline");
    put("twice.h", "+ 2000");
    const char *path =
        put("main.cl", "#include \"lib/a.h\"\n  #  include   \"lib/deep/b.h\" // again\n"
                       "#include \"once.h\"\n#include \"./lib/../once.h\"\n"
                       "kernel void k(global uint *out) { *out = a + b + c\n"
                       "#include \"twice.h\"\n#include \"twice.h\"\n; }\n");
    assert_int_equal(value_of((kn_program_desc){.path = path}), 4321);
}

TEST(an_include_that_the_compiler_would_not_see_is_not_needed)
{
    folder = test_folder();
    put("value.h", "#pragma once\n#define VALUE 5\n");
    const char *path =
        put("main.cl", "// #include \"absent.h\"\n/*\n#include \"absent.h\"\n*/\n"
                       "// continued \\\n#include \"absent.h\"\n"
                       "constant char text[] = \"/* #include \\\"absent.h\\\"\";\n"
                       "#if 0\n#include \"absent.h\"\n#include \"value.h\"\n#endif\n"
                       "#ifdef __cplusplus\n#include <cstdint>\n#else\n"
                       "/* first */ #include \"value.h\" /* and a\n comment */\n#endif\n" KERNEL);
    assert_int_equal(value_of((kn_program_desc){.path = path}), 5);
}

TEST(files_are_found_beside_the_includer_then_in_the_programs_folders_then_the_contexts)
{
    folder = test_folder();
    put("src/first.h", "#define FIRST 1\n");
    put("own dir é/first.h", "#error shadowed\n");
    put("own dir é/second.h", "#define SECOND 20\n");
    put("common/second.h", "#error shadowed\n");
    put("common/third.h", "#define VALUE (FIRST + SECOND + 300)\n");
    const char *text = "#include \"first.h\"\n#include \"second.h\"\n#include <third.h>\n" KERNEL;
    const char *const own[] = {test_join(folder, "own dir é"), NULL};
    reopen((kn_desc){.include_dirs = (const char *[]){test_join(folder, "common"),
                                                      test_join(folder, "src/"), NULL}});
    assert_int_equal(
        value_of((kn_program_desc){.path = put("src/main.cl", text), .include_dirs = own}), 321);
    assert_int_equal(value_of((kn_program_desc){.path = test_join(folder, "src/unsaved.cl"),
                                                .source = text,
                                                .include_dirs = own}),
                     321);
    assert_int_equal(value_of((kn_program_desc){.path = "main.cl", .include_dirs = own}), 321);
}

static void expect_error_at(const char *path, const char *file, const char *place)
{
    char start[1024];
    snprintf(start, sizeof start, "%s/%s:%s", folder, file, place);
    assert_int_equal(kn_load_program(kn, &(kn_program_desc){.path = path}).id, 0);
    assert_error_has(start);
}

TEST(an_error_has_its_true_file_and_line)
{
    folder = test_path("a \"quoted\" café: 100%%");
    put("good.h", "#define LONG \\\n    1\n\n/*\n\n*/\n");
    put("sub/bad.h", "#include \"../good.h\"\n\nconstant int x = oops;\n");
    expect_error_at(put("in.cl", "\n\n\n\n#include \"sub/bad.h\"\n"), "sub/bad.h", "3:18: error: ");
    expect_error_at(put("after.cl",
                        "#if 0\n#include \"good.h\"\n#endif\n#include \"good.h\"\n#if 0\n#include "
                        "\"good.h\"\n#else\nconstant int y = oops;\n#endif\n"),
                    "after.cl", "8:18: error: ");
}

TEST(a_missing_include_is_an_error_at_its_line)
{
    folder = test_folder();
    expect_error_at(
        put("main.cl", "\n#if 1\n#include \"absent.h\"\n#endif\n#define VALUE 1\n" KERNEL),
        "main.cl", "3:");
    assert_error_has("absent.h");
}

TEST(a_cycle_without_guards_is_an_error)
{
    folder = test_folder();
    put("ping.h", "#include \"pong.h\"\n#include \"pong.h\"\n");
    put("pong.h", "#include \"ping.h\"\n#include \"ping.h\"\n");
    assert_refused(
        kn_load_program(
            kn, &(kn_program_desc){.path = put("main.cl",
                                               "#include \"ping.h\"\n#define VALUE 1\n" KERNEL)}),
        KN_ERROR_BUILD);
    assert_error_has("ng.h");
}

TEST(an_include_that_doubles_at_each_level_is_refused_or_built_but_ends)
{
    folder = test_folder();
    for (int i = 0; i < 28; i++) {
        char name[32], text[256];
        snprintf(name, sizeof name, "%d.h", i);
        snprintf(text, sizeof text,
                 "#ifndef H%d\n#define H%d\n#include \"%d.h\"\n#include \"%d.h\"\n#endif\n", i, i,
                 i + 1, i + 1);
        put(name, text);
    }
    put("28.h", "#define VALUE 5\n");
    const kn_program program = kn_load_program(
        kn, &(kn_program_desc){.path = put("main.cl", "#include \"0.h\"\n" KERNEL)});
    if (program.id)
        assert_int_equal(result_of(kernel_of(program, "k")), 5);
    else
        assert_int_equal(kn_last_status(kn), KN_ERROR_BUILD);
}

static char large_header[200000];

static int64_t serve(void *user, const char *path, char *text, size_t capacity)
{
    const char *found = user != &hooks                         ? NULL
                        : strcmp(path, "pak/main.cl") == 0     ? "#include \"inc/value.h\"\n" KERNEL
                        : strcmp(path, "pak/inc/value.h") == 0 ? large_header
                                                               : NULL;
    if (!found) return -1;
    const size_t size = strlen(found);
    if (size <= capacity)
        memcpy(text, found, size); /* NOLINT(bugprone-not-null-terminated-result) */
    return (int64_t)size;
}

TEST(the_file_hook_replaces_the_disk)
{
    snprintf(large_header, sizeof large_header, "%*s#define VALUE 5\n", 199000, "\n");
    reopen((kn_desc){.read_file = serve});
    assert_int_equal(result_of(kn_load_kernel(kn, "pak/main.cl", "k")), 5);
    folder = test_folder();
    assert_refused(kn_load_kernel(kn, put("on_disk.cl", "#define VALUE 5\n" KERNEL), "k"),
                   KN_ERROR_FILE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(includes_nest_and_may_be_guarded_or_cyclic),
        ENTRY(an_include_that_the_compiler_would_not_see_is_not_needed),
        ENTRY(files_are_found_beside_the_includer_then_in_the_programs_folders_then_the_contexts),
        ENTRY(an_error_has_its_true_file_and_line),
        ENTRY(a_missing_include_is_an_error_at_its_line),
        ENTRY(a_cycle_without_guards_is_an_error),
        ENTRY(an_include_that_doubles_at_each_level_is_refused_or_built_but_ends),
        ENTRY(the_file_hook_replaces_the_disk),
    };
    return RUN_WITHOUT_GL(tests);
}
