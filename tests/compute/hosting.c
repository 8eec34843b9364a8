/* Knead as a guest in a game: a shipped one, and one with a context on each of two threads. */
#include "fixture.h"

#include <pthread.h>
#include <unistd.h>

static int64_t serve(void *user, const char *path, char *text, size_t capacity)
{
    (void)user;
    const char *found = kernel_file("words.cl");
    const size_t size = strlen(found);
    if (size <= capacity) memcpy(text, found, size);
    return strcmp(path, "pak/words.cl") == 0 ? (int64_t)size : -1;
}

static void play(void)
{
    const kn_buffer buffer = counting_buffer(64, 0);
    const kn_kernel add = kn_load_kernel(kn, "pak/words.cl", "add");
    assert_ok(kn_set_buffer(kn, add, "x", buffer));
    assert_ok(kn_set_uint(kn, add, "amount", 1));
    for (int i = 0; i < 10; i++) frame(add, 64);
    assert_buffer_counts(buffer, 64, 10);
}

TEST(a_shipped_game_gets_no_thread_and_no_files)
{
    const char *usual = getenv("KNEAD_CACHE_DIR"), *folder = test_folder();
    char home[4096];
    assert_true(getcwd(home, sizeof home) && chdir(folder) == 0);
    setenv("KNEAD_CACHE_DIR", folder, 1);
    reopen((kn_desc){.no_cache = true, .read_file = serve});
    play();
    const long threads = measure_usage().threads;
    assert_int_equal(count_files(folder, ""), 0);

    reopen((kn_desc){.no_cache = true, .read_file = serve, .hot_reload = true});
    play();
    assert_true(measure_usage().threads > threads);
    assert_int_equal(chdir(home), 0);
    if (usual) setenv("KNEAD_CACHE_DIR", usual, 1);
}

typedef struct guest {
    test_hooks hooks;
    kn_context *kn;
    kn_kernel kernel;
    kn_buffer out;
    const char *path, *texts[2];
    uint32_t expected, reloads;
} guest;

static bool sees_edit(void *user)
{
    const guest *g = user;
    uint32_t word = 0;
    kn_begin(g->kn);
    kn_run(g->kn, g->kernel, 1);
    kn_read(g->kn, g->out, 0, 4, &word);
    return kn_end(g->kn) == KN_OK && word == g->expected;
}

/* cmocka's assertions belong to the main thread, so this only counts. */
static void *edit_and_run(void *user)
{
    guest *g = user;
    g->kn = kn_create(&(kn_desc){.hot_reload = true,
                                 .user = &g->hooks,
                                 .log = test_capture_log,
                                 .reallocate = test_reallocate});
    g->kernel = kn_load_kernel(g->kn, g->path, "k");
    g->out = kn_create_buffer(g->kn, &(kn_buffer_desc){.size = 4});
    kn_set_buffer(g->kn, g->kernel, "out", g->out);
    for (uint32_t round = 0; round < 6 && g->kernel.id; round++) {
        g->expected = 2 + round % 2;
        test_write(g->path, g->texts[round % 2]);
        g->reloads += test_wait_until(sees_edit, g);
    }
    kn_destroy(g->kn);
    return NULL;
}

TEST(two_contexts_reload_and_run_on_two_threads)
{
    static guest guests[2];
    pthread_t threads[2];
    for (size_t i = 0; i < 2; i++)
        guests[i] = (guest){.path = save(test_path("guest-%zu.cl", i), gives(1)),
                            .texts = {gives(2), gives(3)}};
    for (size_t i = 0; i < 2; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, edit_and_run, &guests[i]), 0);
    for (size_t i = 0; i < 2; i++) pthread_join(threads[i], NULL);
    for (size_t i = 0; i < 2; i++) {
        assert_int_equal(guests[i].reloads, 6);
        assert_int_equal(guests[i].hooks.allocator.live_blocks, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(a_shipped_game_gets_no_thread_and_no_files),
        ENTRY(two_contexts_reload_and_run_on_two_threads),
    };
    return RUN_WITHOUT_GL(tests);
}
