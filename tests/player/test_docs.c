/* Each whole scene that the manual prints runs as written. */
#include "player.h"

static size_t run_examples(const char *page)
{
    size_t count = 0;
    char *text = keep(test_read(test_join(KNEAD_SOURCE_DIR "/docs", page), NULL));
    assert_non_null(text);
    while ((text = strstr(text, "```c\n"))) {
        const char *example = text + strlen("```c\n");
        text = strstr(example, "```");
        assert_non_null(text);
        *text++ = '\0';
        if (!strstr(example, "kernel void")) continue;
        assert_quiet_success(
            run_scene(test_write(test_path("example.cl"), example), "--frames", "2", "--validate"));
        count++;
    }
    return count;
}

static void the_examples_run(void **state)
{
    (void)state;
    test_write(test_path("their_nbody.cl"),
               "kernel void drift(global float4 *pos, global float4 *vel, float step,\n"
               "                  float softening)\n"
               "{ pos[get_global_id(0)] += vel[get_global_id(0)] * step; }\n");
    assert_true(run_examples("scenes.md") >= 3);
    assert_true(run_examples("tutorial.md") >= 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_examples_run)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
