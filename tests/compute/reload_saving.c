/* Every way in which a file comes to change is seen, again and again. */
#include "fixture.h"

#include <fcntl.h>
#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

static void save_again_and_again(watched w, void (*editor)(const char *path, const char *text))
{
    for (uint32_t round = 1; round <= 6; round++) {
        editor(w.path, gives(1 + round % 3));
        await_result(w.kernel, 1 + round % 3);
    }
    await_mending(w.program);
}

static void by_rename(const char *path, const char *text)
{
    save(path, text);
}

static void in_place(const char *path, const char *text)
{
    test_write(path, text);
}

static void with_a_backup(const char *path, const char *text)
{
    const char *backup = test_path("backup.cl~");
    assert_int_equal(rename(path, backup), 0);
    test_write(path, text);
    test_remove(backup);
}

static void twice(const char *path, const char *text)
{
    test_write(path, gives(4));
    test_write(path, text);
}

static void keeping_size_and_time(const char *path, const char *text)
{
    struct stat old;
    assert_int_equal(stat(path, &old), 0);
    test_write(path, text);
    assert_int_equal(utimensat(AT_FDCWD, path, (struct timespec[]){old.st_atim, old.st_mtim}, 0),
                     0);
}

TEST(renaming_over_it)
{
    save_again_and_again(watch(gives(1)), by_rename);
}

TEST(truncating_and_writing)
{
    save_again_and_again(watch(gives(1)), in_place);
}

TEST(moving_it_away_and_making_it_again)
{
    save_again_and_again(watch(gives(1)), with_a_backup);
}

TEST(saving_twice_within_a_moment)
{
    save_again_and_again(watch(gives(1)), twice);
}

TEST(a_tool_that_keeps_the_size_and_the_time)
{
    save_again_and_again(watch(gives(1)), keeping_size_and_time);
}

TEST(through_a_link_and_by_pointing_the_link_elsewhere)
{
    reopen((kn_desc){.hot_reload = true});
    const char *link = test_join(test_folder(), "link.cl");
    watched w = {.path = test_write(test_join(test_folder(), "real.cl"), gives(1))};
    assert_int_equal(symlink(w.path, link), 0);
    w.program = load((kn_program_desc){.path = link});
    w.kernel = kernel_of(w.program, "k");
    save_again_and_again(w, by_rename);

    test_remove(link);
    assert_int_equal(symlink(test_write(test_path("other.cl"), gives(4)), link), 0);
    await_result(w.kernel, 4);
}

TEST(a_slow_editor_ends_on_its_last_text_and_the_old_one_runs_meanwhile)
{
    const watched w = watch(gives(1));
    test_write(w.path, "");
    await_error(w.program, "empty");
    assert_int_equal(result_of(w.kernel), 1);
    test_write_bytes(w.path, gives(2), 36);
    await_error(w.program, "expected");
    assert_int_equal(result_of(w.kernel), 1);
    test_write(w.path, gives(2));
    await_version(w.program, 2);
    assert_int_equal(result_of(w.kernel), 2);
    assert_false(program_info(w.program).broken);
}

TEST(its_folder_may_go_and_come_back)
{
    const watched w = watch(gives(1));
    test_remove(w.folder);
    await_error(w.program, "");
    assert_int_equal(result_of(w.kernel), 1);
    test_write(w.path, gives(2));
    await_result(w.kernel, 2);
}

TEST(touching_or_saving_the_same_text_builds_nothing)
{
    const watched w = watch(gives(1));
    assert_int_equal(utimensat(AT_FDCWD, w.path, NULL, 0), 0);
    await_watcher();
    save(w.path, gives(1));
    assert_ok(kn_file_changed(kn, w.path));
    await_watcher();
    assert_int_equal(program_info(w.program).version, 1);
    assert_int_equal(context_info().reloads_ok, 4); /* the sentinels' */
    assert_int_equal(context_info().reloads_failed, 0);
}

TEST(a_broken_file_is_built_once)
{
    const watched w = watch(gives(1));
    save(w.path, "oops");
    await_error(w.program, "");
    assert_int_equal(utimensat(AT_FDCWD, w.path, NULL, 0), 0);
    await_watcher();
    assert_int_equal(context_info().reloads_failed, 1);
}

static const char includer[] = "#include \"outer.h\"\n"
                               "kernel void k(global uint *out) { *out = VALUE; }\n";

TEST(includes_are_watched_as_they_come_and_go)
{
    const watched w = watch(gives(1));
    const char *outer = test_join(w.folder, "outer.h"), *inner = test_join(w.folder, "in/ner.h");
    save(w.path, includer);
    await_error(w.program, "outer.h");
    assert_int_equal(first_error(w.program).place.line, 1);
    save(inner, "#define VALUE 2\n");
    save(outer, "#include \"in/ner.h\"\n");
    await_result(w.kernel, 2);
    save(inner, "#define VALUE 3\n");
    await_result(w.kernel, 3);

    save(outer, "#define VALUE 2\n");
    await_result(w.kernel, 2);
    const uint32_t version = program_info(w.program).version;
    save(inner, "no longer included");
    await_watcher();
    assert_int_equal(program_info(w.program).version, version);
}

TEST(a_new_file_that_hides_an_include_is_seen_by_all_who_use_it)
{
    const char *library = test_folder(), *folder = test_folder();
    reopen((kn_desc){.hot_reload = true, .include_dirs = (const char *[]){library, NULL}});
    save(test_join(library, "outer.h"), "#define VALUE 2\n");
    const kn_kernel first = kn_load_kernel(kn, save(test_join(folder, "a.cl"), includer), "k");
    const kn_kernel second = kn_load_kernel(kn, save(test_join(folder, "b.cl"), includer), "k");
    const kn_kernel from_text = kernel_of(
        load((kn_program_desc){.path = test_join(folder, "c.cl"), .source = includer}), "k");
    save(test_join(folder, "outer.h"), "#define VALUE 3\n");
    await_result(first, 3);
    await_result(second, 3);
    await_result(from_text, 3);
}

TEST(a_relative_path_is_still_watched_after_the_game_changes_folder)
{
    reopen((kn_desc){.hot_reload = true});
    const char *folder = test_folder(), *path = save(test_join(folder, "near.cl"), gives(1));
    char home[4096];
    assert_non_null(getcwd(home, sizeof home));
    assert_int_equal(chdir(folder), 0);
    const kn_kernel kernel = kn_load_kernel(kn, "near.cl", "k");
    assert_int_equal(chdir(home), 0);
    save(path, gives(2));
    await_result(kernel, 2);
}

static _Atomic uint32_t served;
static atomic_bool was_read_elsewhere;
static pthread_t main_thread;

static int64_t serve(void *user, const char *path, char *text, size_t capacity)
{
    (void)user;
    was_read_elsewhere |= !pthread_equal(pthread_self(), main_thread);
    char header[32];
    snprintf(header, sizeof header, "#define VALUE %u\n", served);
    const char *found = strcmp(path, "pak/main.cl") == 0   ? includer
                        : strcmp(path, "pak/outer.h") == 0 ? header
                                                           : NULL;
    if (!found) return -1;
    const size_t size = strlen(found);
    if (size <= capacity) memcpy(text, found, size);
    return (int64_t)size;
}

TEST(a_game_announces_edits_to_the_files_it_serves)
{
    main_thread = pthread_self();
    served = 2;
    reopen((kn_desc){.read_file = serve});
    const kn_kernel kernel = kn_load_kernel(kn, "pak/main.cl", "k");
    const kn_program program = kernel_info(kernel).program;
    assert_ok(kn_file_changed(kn, NULL));
    assert_ok(kn_file_changed(kn, "pak/unrelated.h"));
    const char *const announcements[] = {"pak/outer.h", NULL, "./pak/outer.h"};
    for (uint32_t i = 0; i < TEST_COUNT(announcements); i++) {
        served = 3 - i % 2;
        assert_ok(kn_file_changed(kn, announcements[i]));
        await_version(program, 2 + i);
        assert_int_equal(result_of(kernel), served);
    }
    assert_true(was_read_elsewhere);
}

TEST(without_hot_reload_only_an_announcement_reloads)
{
    const char *told = save(test_path("told.cl"), gives(1));
    const char *untold = save(test_path("untold.cl"), gives(1));
    const kn_kernel first = kn_load_kernel(kn, told, "k"), second = kn_load_kernel(kn, untold, "k");
    save(untold, gives(2));
    for (uint32_t value = 2; value <= 3; value++) {
        assert_ok(kn_file_changed(kn, save(told, gives(value))));
        await_result(first, value);
    }
    assert_int_equal(result_of(second), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(renaming_over_it),
        ENTRY(truncating_and_writing),
        ENTRY(moving_it_away_and_making_it_again),
        ENTRY(saving_twice_within_a_moment),
        ENTRY(a_tool_that_keeps_the_size_and_the_time),
        ENTRY(through_a_link_and_by_pointing_the_link_elsewhere),
        ENTRY(a_slow_editor_ends_on_its_last_text_and_the_old_one_runs_meanwhile),
        ENTRY(its_folder_may_go_and_come_back),
        ENTRY(touching_or_saving_the_same_text_builds_nothing),
        ENTRY(a_broken_file_is_built_once),
        ENTRY(includes_are_watched_as_they_come_and_go),
        ENTRY(a_new_file_that_hides_an_include_is_seen_by_all_who_use_it),
        ENTRY(a_relative_path_is_still_watched_after_the_game_changes_folder),
        ENTRY(a_game_announces_edits_to_the_files_it_serves),
        ENTRY(without_hot_reload_only_an_announcement_reloads),
    };
    return RUN_WITHOUT_GL(tests);
}
