/* One @slider for the arguments of several kernels. */
#include "fixture.h"

#define KERNEL(name) "kernel void " #name "(global uint *out, uint size) { *out = size; }\n"

TEST(a_slider_moves_every_kernel_that_has_its_name_and_saves_once)
{
    const watched file = watch("// @slider size 3 [1, 100] log\n" KERNEL(k) KERNEL(second));
    const kn_kernel second = kernel_of(file.program, "second");
    assert_int_equal(result_of(second), 3);
    const kn_arg_info size = arg_info(second, "size");
    assert_true(size.is_param && size.is_shared && size.is_log && size.max == 100);
    assert_ok(kn_adjust(kn, file.kernel, "size", (const double[]){8}));
    assert_int_equal(result_of(second), 8);
    assert_int_equal(result_of(kernel_of(file.program, "second")), 8);
    assert_ok(kn_save_params(kn, file.program));
    char *saved = test_read(file.path, NULL);
    assert_string_equal(saved, "// @slider size 8 [1, 100] log\n" KERNEL(k) KERNEL(second));
    free(saved);
    assert_ok(kn_adjust(kn, second, "size", NULL));
    assert_int_equal(arg_info(file.kernel, "size").origin, KN_FROM_DEFAULT);
}

TEST(an_argument_that_an_edit_adds_joins_the_slider_where_it_is)
{
    const watched file =
        watch("// @slider size 3\n" KERNEL(k) "kernel void second(global uint *out) { *out = 0; }");
    const kn_kernel second = kernel_of(file.program, "second");
    assert_ok(kn_adjust(kn, file.kernel, "size", (const double[]){8}));
    save(file.path, "// @slider size 3\n" KERNEL(k) KERNEL(second));
    await_version(file.program, 2);
    assert_int_equal(result_of(second), 8);
}

TEST(a_wrapper_gives_a_foreign_kernel_its_slider)
{
    const char *folder = test_folder();
    save(test_join(folder, "theirs.cl"), "// @slider size 1\n" KERNEL(k));
    const char *path =
        save(test_join(folder, "mine.cl"), "// @slider size 6 [0, 9]\n#include \"theirs.cl\"\n");
    assert_int_equal(result_of(kernel_of(load((kn_program_desc){.path = path}), "k")), 6);
}

TEST(a_slider_with_a_mistake_only_warns)
{
    static const char *const cases[][2] = {
        {"// @slider for the size\n" KERNEL(k), "takes a name and a value"},
        {"// @slider sise 1\n" KERNEL(k), "no kernel has an argument"},
        {"// @slider out 1\n" KERNEL(k), "scalars or vectors of one type"},
        {"// @slider size 1\nkernel void j(float size) {}\n" KERNEL(k), "of one type"},
        {"// @slider size 1 [2\n" KERNEL(k), "[MIN, MAX]"}};
    for (size_t i = 0; i < TEST_COUNT(cases); i++) {
        const kn_program program = load((kn_program_desc){.path = "s.cl", .source = cases[i][0]});
        kn_diagnostic warning = {0};
        assert_ok(kn_get_diagnostic(kn, program, 0, &warning));
        assert_int_equal(warning.level, KN_LOG_WARNING);
        assert_int_equal(warning.place.line, 1);
        assert_contains(warning.text, cases[i][1]);
        assert_false(arg_info(kernel_of(program, "k"), "size").is_param);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(a_slider_moves_every_kernel_that_has_its_name_and_saves_once),
        ENTRY(an_argument_that_an_edit_adds_joins_the_slider_where_it_is),
        ENTRY(a_wrapper_gives_a_foreign_kernel_its_slider),
        ENTRY(a_slider_with_a_mistake_only_warns),
    };
    return RUN_WITHOUT_GL(tests);
}
