/* Kernels that macros make or mark keep their order, places and annotations. */
#include "fixture.h"

#include <time.h>

static kn_program load_text(const char *text)
{
    return load((kn_program_desc){.path = "macros.cl", .source = text});
}

/* "NAME:LINE ARG@TAG=TEXT ...; " for each kernel. No note may be without a kernel. */
static const char *outline_of(kn_program program)
{
    static char text[1024];
    FILE *out = fmemopen(text, sizeof text, "w");
    if (!out) test_die("out of memory");
    const kn_program_info info = program_info(program);
    for (size_t i = 0; i < info.kernel_count; i++) {
        const char *name = kn_kernel_name(kn, program, i);
        fprintf(out, "%s:%u", name, kernel_info(kernel_of(program, name)).place.line);
        for (size_t j = 0; j < info.note_count; j++) {
            kn_note note;
            assert_ok(kn_get_note(kn, program, j, &note));
            assert_string_not_equal(note.kernel, "");
            if (strcmp(note.kernel, name) != 0) continue;
            fprintf(out, " %s@%s%s%s", note.arg, note.tag, *note.text ? "=" : "", note.text);
        }
        fputs("; ", out);
    }
    fclose(out);
    assert_int_equal(info.diagnostic_count, 0);
    return text;
}

TEST(a_macro_may_mark_a_kernel)
{
    const kn_program program =
        load_text("#define KERNEL __kernel\n"
                  "#define EXPORT\n"
                  "#define GROUP(n) __attribute__((reqd_work_group_size(n, 1, 1)))\n"
                  "// @once\n"
                  "KERNEL void zebra(global float *p, // @size 7\n"
                  "                  float gain)      // @param 2\n"
                  "{}\n"
                  "// @repeat 3\n"
                  "EXPORT GROUP(4) kernel void mole(global float *p) {}\n"
                  "// @2d\n"
                  "kernel GROUP(2) void ant(global float *p) GROUP(2) {}\n"
                  "void later(global float *p) { zebra(p, 1); }\n");
    assert_string_equal(outline_of(program),
                        "zebra:5 @once p@size=7 gain@param=2; mole:9 @repeat=3; ant:11 @2d; ");
    const kn_arg_info gain = arg_info(kernel_of(program, "zebra"), "gain");
    assert_true(gain.is_param && gain.default_value[0] == 2 && gain.place.line == 6);
}

TEST(a_macro_may_make_kernels_and_hold_their_annotations)
{
    const kn_program program =
        load_text("#define STEP(name, amount) \\\n"
                  "    /* @repeat 2 */ \\\n"
                  "    kernel void step_##name(global float *p, /* @size 9 */ \\\n"
                  "                            float amount)    /* @param 0.5 */ \\\n"
                  "    { *p += amount; }\n"
                  "#define UNUSED(name) /* @once */ kernel void name(float x /* @param 1 */) {}\n"
                  "STEP(z, heat)\n"
                  "kernel void middle(global float *p) {}\n"
                  "// @once\n"
                  "STEP(a, wind)\n");
    assert_string_equal(outline_of(program),
                        "step_z:7 @repeat=2 p@size=9 heat@param=0.5; middle:8; "
                        "step_a:10 @repeat=2 p@size=9 wind@param=0.5 @once; ");
    assert_true(arg_info(kernel_of(program, "step_a"), "wind").default_value[0] == 0.5);
}

TEST(one_macro_may_make_several_kernels)
{
    const kn_program program =
        load_text("#define JOIN_(a, b) a##b\n"
                  "#define JOIN(a, b) JOIN_(a, b)\n"
                  "#define PAIR(name) kernel void JOIN(name, _start)(float x) {} \\\n"
                  "                   kernel void JOIN(name, _end)(float x) {}\n"
                  "#define LIST(X) X(y) X(b)\n"
                  "// @once\n"
                  "LIST(PAIR) // @param 4\n"
                  "PAIR(a)\n");
    assert_string_equal(
        outline_of(program),
        "y_start:7 @once x@param=4; y_end:7 @once x@param=4; b_start:7 @once x@param=4; "
        "b_end:7 @once x@param=4; a_start:8; a_end:8; ");
}

TEST(arguments_may_pass_through_macros)
{
    const kn_program program =
        load_text("#define BEGIN(name, ...) kernel void name(global float *out, ##__VA_ARGS__) {\n"
                  "#define END }\n"
                  "#define IN(type, name) global const type *name\n"
                  "#define COMMON float rate // @param 3\n"
                  "BEGIN(z, IN(float, from), // @size 5\n"
                  "         float gain)      // the gain: @param 2\n"
                  "END\n"
                  "// @once\n"
                  "BEGIN(y) END\n"
                  "BEGIN(x, COMMON) END\n"
                  "kernel void w(float a) {} kernel void v(float b) // @param 1\n"
                  "{}\n");
    assert_string_equal(
        outline_of(program),
        "z:5 from@size=5 gain@param=2; y:9 @once; x:10 rate@param=3; w:11; v:11 b@param=1; ");
}

TEST(only_the_branches_that_hold_count)
{
    const kn_program program = load_text("#ifdef __OPENCL_VERSION__\n"
                                         "#define KERNEL(name) kernel void cl_##name\n"
                                         "#define FIRST z\n"
                                         "#else\n"
                                         "#define KERNEL(name) __global__ void cuda_##name\n"
                                         "#define FIRST a\n"
                                         "#define kernel\n"
                                         "#endif\n"
                                         "#if 0\n"
                                         "KERNEL(b)(( it's unfinished\n"
                                         "#elif defined(NEVER)\n"
                                         "kernel void cl_b(float x) {}\n"
                                         "#endif\n"
                                         "kernel void FIRST(float x) {}\n"
                                         "// @once\n"
                                         "KERNEL(b)(float x) // @param 1\n"
                                         "{}\n"
                                         "#undef FIRST\n"
                                         "kernel void FIRST(float x) {}\n");
    assert_string_equal(outline_of(program), "z:14; cl_b:16 @once x@param=1; FIRST:19; ");
}

TEST(names_may_come_from_counters_and_from_macros_that_name_themselves)
{
    const kn_program program =
        load_text("#define JOIN_(a, b) a##b\n"
                  "#define JOIN(a, b) JOIN_(a, b)\n"
                  "#define self self\n"
                  "#define NUMBERED(name) kernel void JOIN(name, __COUNTER__)(float x) {}\n"
                  "kernel void self(float x) {}\n"
                  "NUMBERED(z) NUMBERED(b)\n"
                  "kernel void JOIN(at, __LINE__)(float x) {}\n"
                  "kernel void JOIN_(, alone)(float x) {}\n");
    assert_string_equal(outline_of(program), "self:5; z0:6; b1:6; at7:7; alone:8; ");
}

TEST(a_header_may_make_kernels_each_time_it_is_included)
{
    const char *folder = test_folder();
    const char *header = test_write(test_join(folder, "template.h"),
                                    "\xef\xbb\xbf// @repeat 2\r\n"
                                    "KERNEL void NAME(float gain) // @param 1\r\n{}\r\n"
                                    "#undef NAME\r\n");
    const char *path =
        test_write(test_join(folder, "main.cl"), "#define NAME z\n#include \"template.h\"\n"
                                                 "#define NAME a\n#include \"template.h\"\n");
    const kn_program program =
        load((kn_program_desc){.path = path, .defines = (const char *[]){"KERNEL=kernel", NULL}});
    assert_string_equal(outline_of(program),
                        "z:2 @repeat=2 gain@param=1; a:2 @repeat=2 gain@param=1; ");
    assert_string_equal(kernel_info(kernel_of(program, "a")).place.file, header);
}

#define JOIN "#define JOIN_(a, b) a##b\n#define JOIN(a, b) JOIN_(a, b)\n"

/* PoCL changes the name. */
TEST(a_name_may_be_pasted_from_a_built_in_functions)
{
    const kn_program program = load_text(JOIN "// @once\nkernel void JOIN(do_, step)(float x) {}\n"
                                              "kernel void after(float x) {}\n");
    assert_contains(outline_of(program), "step:4 @once; after:5; ");
}

TEST(a_kernel_that_only_the_compiler_can_name_comes_last_with_a_warning)
{
    const kn_program program =
        load_text(JOIN "kernel void JOIN(a, __OPENCL_VERSION__)(float x) {}\n"
                       "kernel void z(float x) {}\n");
    assert_string_equal(kn_kernel_name(kn, program, 0), "z");
    assert_contains(hooks.log.text, "cannot tell where kernel 'a");
}

TEST(a_macro_in_a_body_may_start_a_kernel_or_count)
{
    const kn_program split = load_text("#define NEXT(name) } kernel void name(float x) {\n"
                                       "kernel void z(float x) {\n"
                                       "NEXT(m)\n"
                                       "}\n"
                                       "kernel void a(float x) {}\n");
    assert_string_equal(outline_of(split), "z:2; m:3; a:5; ");
    const kn_program counted = load_text(JOIN "kernel void z(global int *p) { *p = __COUNTER__; }\n"
                                              "kernel void JOIN(a, __COUNTER__)(float x) {}\n");
    assert_string_equal(outline_of(counted), "z:3; a1:4; ");
}

#define TEN(text) text text text text text text text text text text

static double seconds_to_load(const char *unused_definition)
{
    char text[4096];
    snprintf(text, sizeof text,
             "#define R4(x) x x x x\n#define R64(x) R4(R4(R4(x)))\n"
             "#ifndef UNROLL\n#define RUN(x) x\n#else\n#define RUN(x) %s\n#endif\n"
             "kernel void z(global int *p) {\n%s}\nkernel void a(float x) {}\n",
             unused_definition, TEN(TEN("RUN(++*p;) RUN(--*p;)\n")));
    const clock_t start = clock();
    assert_string_equal(outline_of(load_text(text)), "z:8; a:110; ");
    return (double)(clock() - start) / CLOCKS_PER_SEC;
}

TEST(unrolling_that_is_switched_off_takes_no_time)
{
    const double plain = seconds_to_load("x");
    assert_true(seconds_to_load("R64(R64(R64(x)))") < 3 * plain + 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(a_macro_may_mark_a_kernel),
        ENTRY(a_macro_may_make_kernels_and_hold_their_annotations),
        ENTRY(one_macro_may_make_several_kernels),
        ENTRY(arguments_may_pass_through_macros),
        ENTRY(only_the_branches_that_hold_count),
        ENTRY(names_may_come_from_counters_and_from_macros_that_name_themselves),
        ENTRY(a_header_may_make_kernels_each_time_it_is_included),
        ENTRY(a_name_may_be_pasted_from_a_built_in_functions),
        ENTRY(a_kernel_that_only_the_compiler_can_name_comes_last_with_a_warning),
        ENTRY(a_macro_in_a_body_may_start_a_kernel_or_count),
        ENTRY(unrolling_that_is_switched_off_takes_no_time),
    };
    return RUN_WITHOUT_GL(tests);
}
