/* A game learns which of its kernels has not come back. */
#include "fixture.h"

#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

static char heard[256];

static void note(void *user, const char *kernels)
{
    (void)user;
    snprintf(heard + strlen(heard), sizeof heard - strlen(heard), "%s ", kernels ? kernels : "-");
}

TEST(the_hook_hears_of_each_new_kernel_and_its_end)
{
    reopen((kn_desc){.running = note});
    const kn_buffer words = counting_buffer(4, 0);
    const kn_kernel add = adder(words, 1), grow = kernel_from("mistakes.cl", "grow");
    assert_ok(kn_set_buffer(kn, grow, "x", counting_buffer(4, 0)));
    assert_ok(kn_begin(kn));
    assert_ok(kn_run(kn, add, 4));
    assert_ok(kn_run(kn, grow, 4));
    assert_ok(kn_end(kn));
    assert_ok(kn_finish(kn));
    assert_string_equal(heard, "'add' - 'grow' - ");
    assert_buffer_counts(words, 4, 1);
}

TEST(no_kernel_is_said_to_run_during_a_build)
{
    reopen((kn_desc){.running = note});
    const kn_kernel add = adder(counting_buffer(4, 0), 1);
    *heard = '\0';
    frame(add, 4);
    load((kn_program_desc){.source = gives(1)});
    assert_string_equal(heard, "'add' - ");
}

static bool names_the_kernel(void *path)
{
    char *text = test_read(path, NULL);
    const bool found = text && strstr(text, "kernel 'add' has not come back");
    free(text);
    return found;
}

static void *open_gate_once_named(void *path)
{
    test_wait_until(names_the_kernel, path);
    open_gate();
    return NULL;
}

TEST(with_hot_reload_a_long_wait_names_the_kernel)
{
    reopen((kn_desc){.hot_reload = true});
    const kn_kernel add = adder(counting_buffer(4, 0), 1);
    char *path = (char *)test_write(test_path("stderr"), "");
    const int usual = dup(STDERR_FILENO), file = open(path, O_WRONLY | O_CLOEXEC);
    dup2(file, STDERR_FILENO);
    close_gate();
    pthread_t opener;
    pthread_create(&opener, NULL, open_gate_once_named, path);
    kn_run(kn, add, 4);
    kn_finish(kn);
    pthread_join(opener, NULL);
    dup2(usual, STDERR_FILENO);
    close(usual);
    close(file);
    assert_true(names_the_kernel(path));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(the_hook_hears_of_each_new_kernel_and_its_end),
        ENTRY(no_kernel_is_said_to_run_during_a_build),
        ENTRY(with_hot_reload_a_long_wait_names_the_kernel),
    };
    return RUN_WITHOUT_GL(tests);
}
