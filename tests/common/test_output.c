/* The one way to write a file. Each test runs in a folder of its own. */
#include <support/support.h>

#include "common/output.h"

#include <errno.h>
#include <glob.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum { NOBODY = 65534 };

static int enter_folder(void **state)
{
    (void)state;
    return chdir(test_folder()) || chmod(".", 0777);
}

/* No permission stops root, so it takes another user's identity. */
static void give_up_root(void)
{
    if (geteuid() == 0 && setresuid(NOBODY, NOBODY, 0) != 0)
        skip_because("root cannot become another user here");
}

static int leave_folder(void **state)
{
    (void)state;
    uid_t real, effective, saved;
    if (getresuid(&real, &effective, &saved) != 0 || setresuid(saved, saved, saved) != 0) return -1;
    return chmod(".", 0700) || chdir("/");
}

static bool write_text(const char *path, const char *text)
{
    kn_output output;
    if (!kn_open_output(&output, path)) return false;
    fputs(text, output.file);
    return kn_commit_output(&output);
}

static void assert_holds(const char *path, const char *expected)
{
    char *text = test_read(path, NULL);
    assert_non_null(text);
    assert_string_equal(text, expected);
    free(text);
    glob_t drafts;
    assert_int_equal(glob("*.tmp", 0, NULL, &drafts), GLOB_NOMATCH);
}

static struct stat facts_of(const char *path)
{
    struct stat facts;
    assert_int_equal(lstat(path, &facts), 0);
    return facts;
}

static void the_old_file_stays_until_the_commit(void **state)
{
    (void)state;
    kn_output output;
    assert_true(kn_open_output(&output, test_write("a", "old")));
    fputs("new", output.file);
    fflush(output.file);
    assert_int_equal(facts_of(output.draft).st_mode & 077, 0);
    kn_discard_output(&output);
    assert_holds("a", "old");
}

static void a_new_file_follows_the_umask_and_may_have_the_longest_name(void **state)
{
    (void)state;
    char name[256] = "";
    memset(name, 'n', sizeof name - 1);
    const mode_t usual = umask(027);
    assert_true(write_text(name, "new"));
    umask(usual);
    assert_holds(name, "new");
    assert_int_equal(facts_of(name).st_mode & 07777, 0640);
}

static void links_are_followed_from_their_own_folders(void **state)
{
    (void)state;
    assert_false(mkdir("sub", 0700) || symlink("sub/next", "first") || symlink("end", "sub/next"));
    assert_true(kn_is_same_file("first", "./sub/../sub/end"));
    assert_false(kn_is_same_file("first", "end"));
    assert_true(write_text("first", "new"));
    assert_holds("sub/end", "new");
    assert_true(S_ISLNK(facts_of("first").st_mode) && S_ISLNK(facts_of("sub/next").st_mode));

    assert_false(symlink("loop", "loop") || symlink("absent/a", "astray"));
    assert_true(!kn_can_write("loop") && errno == ELOOP);
    assert_true(!kn_can_write("astray") && errno == ENOENT);
}

static void hard_links_grow_and_shrink_together(void **state)
{
    (void)state;
    assert_int_equal(link(test_write("a", "old"), "b"), 0);
    static char lengthy[50000];
    for (size_t i = 0; i + 1 < sizeof lengthy; i++) lengthy[i] = (char)('a' + i % 23);
    const char *const texts[] = {lengthy, "short", ""};
    for (size_t i = 0; i < TEST_COUNT(texts); i++) {
        assert_true(write_text("a", texts[i]));
        assert_holds("b", texts[i]);
    }
}

/* The limit comes once the draft is whole, as when a disk has no room for a second copy. */
static void a_hard_linked_file_that_cannot_grow_is_unchanged(void **state)
{
    (void)state;
    assert_int_equal(link(test_write("a", "old"), "b"), 0);
    kn_output output;
    assert_true(kn_open_output(&output, "a"));
    fputs("far too long a text", output.file);
    fflush(output.file);
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){8, usual.rlim_max});
    const int cause = kn_commit_output(&output) ? 0 : errno;
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_int_equal(cause, EFBIG);
    assert_holds("b", "old");
}

static void a_file_keeps_its_owner(void **state)
{
    (void)state;
    if (chown(test_write("theirs", "old"), NOBODY, NOBODY) != 0)
        skip_because("only root can give a file away");
    assert_true(write_text("theirs", "new"));
    assert_true(facts_of("theirs").st_uid == NOBODY && facts_of("theirs").st_gid == NOBODY);

    assert_int_equal(chmod(test_write("roots", "old"), 0666), 0);
    give_up_root();
    assert_true(write_text("roots", "new"));
    assert_holds("roots", "new");
    assert_int_equal(facts_of("roots").st_uid, 0);
}

static void the_files_own_permission_decides(void **state)
{
    (void)state;
    assert_false(chmod(test_write("open", "old"), 0666) || chmod(test_write("shut", "old"), 0444));
    assert_false(mkdir("sub", 0755) || rename("open", "sub/open") || chmod("sub", 0555));
    give_up_root();
    assert_true(!write_text("shut", "new") && errno == EACCES);
    assert_holds("shut", "old");
    assert_true(write_text("sub/open", "new"));
    assert_holds("sub/open", "new");
    assert_true(!kn_can_write("sub/other") && errno == EACCES);
    chmod("sub", 0755); /* so that its owner can remove it */
}

static void an_open_descriptor_is_appended_to(void **state)
{
    (void)state;
    FILE *log = fopen(test_write("log", "old "), "a");
    assert_non_null(log);
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", fileno(log));
    assert_true(write_text(path, "new"));
    fclose(log);
    assert_holds("log", "old new");
}

#define IN_FOLDER(test) cmocka_unit_test_setup_teardown(test, enter_folder, leave_folder)

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_FOLDER(the_old_file_stays_until_the_commit),
        IN_FOLDER(a_new_file_follows_the_umask_and_may_have_the_longest_name),
        IN_FOLDER(links_are_followed_from_their_own_folders),
        IN_FOLDER(hard_links_grow_and_shrink_together),
        IN_FOLDER(a_hard_linked_file_that_cannot_grow_is_unchanged),
        IN_FOLDER(a_file_keeps_its_owner),
        IN_FOLDER(the_files_own_permission_decides),
        IN_FOLDER(an_open_descriptor_is_appended_to),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
