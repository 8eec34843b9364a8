/* The helpers that other tests trust. */
#include "support.h"

static void a_gl_context_holds_data(void **state)
{
    (void)state;
    test_gl_open();
    const int written[] = {1, 2, 3};
    int read[3] = {0};
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, sizeof written, written, GL_STATIC_DRAW);
    glGetBufferSubData(GL_ARRAY_BUFFER, 0, sizeof read, read);
    assert_memory_equal(read, written, sizeof read);
    test_gl_close();
}

static void files_come_and_go(void **state)
{
    (void)state;
    const char *folder = test_folder();
    const char *path = test_write(test_join(folder, "a b/c.txt"), "text");
    char *text = test_read(path, NULL);
    assert_string_equal(text, "text");
    free(text);
    test_remove(folder);
    assert_null(test_read(path, NULL));
}

static void allocations_are_counted_and_can_fail(void **state)
{
    (void)state;
    static test_hooks hooks = {.allocator.fail_at = 3};
    void *memory = test_reallocate(&hooks, test_reallocate(&hooks, NULL, 10), 30);
    assert_null(test_reallocate(&hooks, memory, 50));
    assert_int_equal(hooks.allocator.live_blocks, 1);
    assert_int_equal(hooks.allocator.live_bytes, 30);
    test_reallocate(&hooks, memory, 0);
    assert_int_equal(hooks.allocator.live_bytes, 0);
}

static void a_program_gives_its_output_and_code(void **state)
{
    (void)state;
    test_output output =
        test_run((const char *[]){"sh", "-c", "echo $A$HOME; echo no >&2; exit 3", NULL},
                 (const char *[]){"A=yes", "HOME", NULL});
    assert_int_equal(output.code, 3);
    assert_string_equal(output.out, "yes\n");
    assert_string_equal(output.err, "no\n");
    test_free_output(&output);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_gl_context_holds_data),
        cmocka_unit_test(files_come_and_go),
        cmocka_unit_test(allocations_are_counted_and_can_fail),
        cmocka_unit_test(a_program_gives_its_output_and_code),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
