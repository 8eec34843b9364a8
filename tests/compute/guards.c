/* Headers that include each other, with every kind of guard. */
#include "fixture.h"

enum { HEADERS = 15 };

/* In these texts, @ is the number of the header, or of the one that it includes. */
typedef struct style {
    const char *top, *bottom;
    const char *before_include, *after_include;
} style;

static const style plain = {"#ifndef H@\n#define H@\n", "#endif\n", "", ""};

static void add(FILE *file, const char *text, int number)
{
    for (; *text; text++) *text == '@' ? fprintf(file, "%d", number) : fputc(*text, file);
}

/* Each header includes all the others, and defines a bit. A second copy would not compile. */
static uint32_t bits_of(style headers, const char *before, const char *after)
{
    const char *folder = test_folder();
    for (int i = 0; i < HEADERS; i++) {
        char name[16];
        snprintf(name, sizeof name, "%d.h", i);
        FILE *file = fopen(test_write(test_join(folder, name), ""), "wb");
        if (!file) test_die("cannot write a header");
        add(file, headers.top, i);
        for (int other = HEADERS - 1; other >= 0; other--) {
            add(file, headers.before_include, other);
            add(file, other == i ? "" : "#include \"@.h\"\n", other);
            add(file, headers.after_include, other);
        }
        add(file, "enum { BIT@ = 1 << @ };\n", i);
        add(file, headers.bottom, i);
        fclose(file);
    }
    char text[1024];
    snprintf(text, sizeof text,
             "%s#include \"0.h\"\n%s"
             "kernel void k(global uint *out) { *out = BIT0 | BIT1 | BIT2 | BIT3 | BIT4 | BIT5 |\n"
             "BIT6 | BIT7 | BIT8 | BIT9 | BIT10 | BIT11 | BIT12 | BIT13 | BIT14; }\n",
             before, after);
    const char *path = test_write(test_join(folder, "main.cl"), text);
    return result_of(kernel_of(load((kn_program_desc){.path = path}), "k"));
}

#define ALL ((1 << HEADERS) - 1)

TEST(guards_of_every_usual_form_work_under_an_if_and_are_cached)
{
    static const char *const guards[][2] = {
        {"#ifndef H@\n#define H@\n", "#endif\n"},
        {"#if !defined(H@)\n#define H@ 1\n", "#endif\n"},
        {"\xef\xbb\xbf/* a\r\n note */\r\n#  if ! defined H@ // it\r\n#define H@\r\n",
         "#endif // H"},
        {"#if (!(defined (H@)))\n#define H@\n", "#endif\n"},
        {"#pragma once\n", ""},
        {"_Pragma(\"once\")\n", ""},
        {"#pragma once\n#ifndef H@\n#define H@\n", "#endif\n"},
        {"#ifndef H@\n#define H@\n#ifdef _MSC_VER\n#pragma once\n#endif\n", "#endif\n"}};
    for (size_t i = 0; i < TEST_COUNT(guards); i++)
        assert_int_equal(bits_of((style){guards[i][0], guards[i][1], "", ""},
                                 "#ifdef __cplusplus\n#include \"7.h\"\n#elif __OPENCL_VERSION__\n",
                                 "#endif\n#include \"3.h\"\n"),
                         ALL);
    const uint64_t misses = context_info().cache_misses;
    assert_int_equal(bits_of(plain,
                             "#ifdef __cplusplus\n#include \"7.h\"\n#elif __OPENCL_VERSION__\n",
                             "#endif\n#include \"3.h\"\n"),
                     ALL);
    assert_int_equal(context_info().cache_misses, misses);
}

TEST(guards_of_any_other_form_work_too)
{
    static const style styles[] = {
        {"#ifdef H@\n#else\n#define H@\n", "#endif\n", "", ""},
        {"#if !H@ && !defined(NEVER)\n#define H@ 1\n", "#endif\n", "", ""},
        {"#define SEEN\n#ifndef H@\n#define H@\n", "#endif\n", "", ""},
        {"#define H@\n", "", "#ifndef H@\n", "#endif\n"}};
    for (size_t i = 0; i < TEST_COUNT(styles); i++)
        assert_int_equal(bits_of(styles[i], "", ""), ALL);
}

TEST(each_include_may_stand_under_a_condition_of_its_own)
{
    const style optional = {plain.top, plain.bottom, "#ifndef WITHOUT_@\n", "#endif\n"};
    assert_int_equal(bits_of(optional, "", ""), ALL);
    /* Every header's first copy is now one that the compiler skips. */
    assert_int_equal(bits_of(optional, "#ifdef NEVER\n#include \"5.h\"\n#endif\n", ""), ALL);
}

TEST(a_guard_that_is_set_or_cleared_elsewhere_is_obeyed)
{
    const char *folder = test_folder();
    test_write(test_join(folder, "outer.h"),
               "#if !defined(OUTER)\n#define OUTER\n// @outer\n#include \"term.h\"\n#endif\n");
    test_write(test_join(folder, "term.h"), "#ifndef TERM\n#define TERM\n+ 1\n#endif\n");
    const char *path = test_write(test_join(folder, "main.cl"),
                                  "kernel void k(global uint *out) { *out = 0\n"
                                  "#include \"outer.h\"\n#include \"term.h\"\n#undef TERM\n"
                                  "#include \"term.h\"\n#include \"term.h\"\n; }\n");
    const kn_program whole = load((kn_program_desc){.path = path});
    const kn_program without =
        load((kn_program_desc){.path = path, .defines = (const char *[]){"OUTER", NULL}});
    assert_int_equal(result_of(kernel_of(whole, "k")), 2);
    assert_int_equal(result_of(kernel_of(without, "k")), 2);
    assert_int_equal(program_info(whole).note_count, 1);
    assert_int_equal(program_info(without).note_count, 0);
    assert_int_equal(hooks.log.errors, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(guards_of_every_usual_form_work_under_an_if_and_are_cached),
        ENTRY(guards_of_any_other_form_work_too),
        ENTRY(each_include_may_stand_under_a_condition_of_its_own),
        ENTRY(a_guard_that_is_set_or_cleared_elsewhere_is_obeyed),
    };
    return RUN_WITHOUT_GL(tests);
}
