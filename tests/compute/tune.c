/* Tuning tries variants on copies, rejects wrong ones, and remembers the winners. */
#include "fixture.h"

#define COUNT ((size_t)64)

/* WASTE changes the time a thousandfold and not the result, unless it is 0 or no number. The
 * group is fixed, so only the define is searched. The result reads `spin`, which never ends as 0,
 * because a compiler may drop a loop whose value is unused. */
#define WASTEFUL(waste, step)                                                                      \
    "#define WASTE " waste " // @tune 200000 1 0 oops\n"                                           \
    "kernel __attribute__((reqd_work_group_size(64, 1, 1))) void k(global uint *x)\n{\n"           \
    "    uint spin = get_global_id(0) + 1;\n"                                                      \
    "    for (uint i = 0; i < WASTE; i++) spin = (spin ^ (spin >> 15)) * 2246822519u + i;\n"       \
    "    x[get_global_id(0)] += WASTE && spin ? " step " : 0;\n}\n"                                \
    "kernel void waste(global uint *out) { *out = WASTE; }\n"

static struct {
    char table[4096]; /* "SUBJECT=SETTING:VERDICT " for each */
    char winner[32];
    size_t reports, stop_after, done, total;
    bool lacks_detail, goes_back;
} seen;

static bool keep_trial(void *user, const kn_trial *trial)
{
    static const char *const verdicts[] = {"baseline", "measured", "differs", "failed", "winner"};
    assert_ptr_equal(user, &seen);
    const size_t used = strlen(seen.table);
    snprintf(seen.table + used, sizeof seen.table - used, "%s=%s:%s ", trial->subject,
             trial->setting, verdicts[trial->verdict]);
    if (trial->verdict == KN_TRIAL_WINNER)
        snprintf(seen.winner, sizeof seen.winner, "%s", trial->setting);
    const bool rejected = trial->verdict == KN_TRIAL_DIFFERS || trial->verdict == KN_TRIAL_FAILED;
    seen.lacks_detail |= rejected ? !*trial->detail : !(trial->ms > 0);
    seen.goes_back |= trial->done < seen.done || trial->done > trial->total;
    seen.done = trial->done;
    seen.total = trial->total;
    return ++seen.reports != seen.stop_after;
}

static void tune(kn_kernel kernel, size_t count, size_t stop_after, double tolerance)
{
    memset(&seen, 0, sizeof seen);
    seen.stop_after = stop_after;
    assert_ok(kn_begin(kn));
    assert_ok(kn_run(kn, kernel, count));
    assert_ok(kn_tune(kn, &(kn_tune_desc){keep_trial, &seen, .tolerance = tolerance}));
    assert_ok(kn_end(kn));
    assert_false(seen.lacks_detail || seen.goes_back);
}

static kn_kernel bound(kn_program program, kn_buffer buffer)
{
    const kn_kernel kernel = kernel_of(program, "k");
    assert_ok(kn_set_buffer(kn, kernel, "x", buffer));
    return kernel;
}

static uint32_t waste_in_a_later_run(const char *cache, kn_program_desc desc)
{
    reopen((kn_desc){.cache_dir = cache});
    return result_of(kernel_of(load(desc), "waste"));
}

TEST(the_fastest_right_value_wins_and_holds_until_the_default_is_edited)
{
    const char *cache = test_folder();
    const kn_program_desc desc = {.path = save(test_path("tuned.cl"), WASTEFUL("200000", "1"))};
    reopen((kn_desc){.cache_dir = cache, .hot_reload = true});
    const GLuint name = gl_counting_buffer(COUNT, 0);
    const kn_program program = load(desc);
    const kn_kernel kernel = bound(program, kn_wrap_buffer(kn, name));
    tune(kernel, COUNT, 0, 0);
    assert_string_equal(seen.table, "WASTE=200000:baseline WASTE=1:measured WASTE=0:differs "
                                    "WASTE=oops:failed WASTE=1:winner ");
    assert_int_equal(seen.done, seen.total);
    assert_gl_counts(name, 0, COUNT, 1);
    assert_int_equal(hooks.log.errors, 0);
    frame(kernel, COUNT);
    assert_gl_counts(name, 0, COUNT, 2);
    assert_int_equal(result_of(kernel_of(program, "waste")), 1);

    const uint32_t version = program_info(program).version;
    save(desc.path, WASTEFUL("200000", "2"));
    await_version(program, version + 1);
    assert_int_equal(result_of(kernel_of(program, "waste")), 1);
    assert_int_equal(waste_in_a_later_run(cache, desc), 1);

    const kn_program_desc overridden = {desc.path, .defines = (const char *[]){"WASTE=0", NULL}};
    assert_int_equal(waste_in_a_later_run(cache, overridden), 0);
    save(desc.path, WASTEFUL("0", "1"));
    assert_int_equal(waste_in_a_later_run(cache, desc), 0);

    save(desc.path, WASTEFUL("200000", "1"));
    assert_int_equal(count_files(cache, ".tuning"), 1);
    test_write(files_in(cache, ".tuning")[0],
               "define\tWASTE\t1; #error\t200000\n\xFF\t\t\n\ngroup");
    assert_int_equal(waste_in_a_later_run(cache, desc), 200000);
}

TEST(a_cache_that_cannot_be_written_is_reported_whoever_wins)
{
    reopen((kn_desc){.cache_dir = test_write(test_path("not-a-folder"), "")});
    const char *const sources[] = {WASTEFUL("1", "1"), WASTEFUL("200000", "1")};
    for (size_t i = 0; i < TEST_COUNT(sources); i++) {
        const kn_program program = load((kn_program_desc){.source = sources[i]});
        const kn_kernel kernel = bound(program, counting_buffer(COUNT, 0));
        assert_ok(kn_begin(kn));
        assert_ok(kn_run(kn, kernel, COUNT));
        assert_status(kn_tune(kn, NULL), KN_ERROR_FILE);
        assert_error_has("not-a-folder");
        assert_status(kn_end(kn), KN_ERROR_FILE);
        frame(kernel, COUNT);
        assert_int_equal(result_of(kernel_of(program, "waste")), 1);
    }
}

TEST(a_stopped_search_keeps_the_winner_so_far)
{
    reopen((kn_desc){.cache_dir = test_folder()});
    const kn_program program = load((kn_program_desc){.source = WASTEFUL("200000", "1")});
    const kn_kernel kernel = bound(program, counting_buffer(COUNT, 0));
    tune(kernel, COUNT, 2, 0);
    assert_null(strstr(seen.table, "WASTE=0"));
    frame(kernel, COUNT);
    assert_int_equal(result_of(kernel_of(program, "waste")), 1);
}

TEST(floats_may_differ_by_the_tolerance_and_no_more)
{
    reopen((kn_desc){.cache_dir = test_folder()});
    const char *source = "#define X 1.0f // @tune 1.000001f 1.001f NAN\n"
                         "kernel __attribute__((reqd_work_group_size(64, 1, 1)))\n"
                         "void k(global float *x) { x[get_global_id(0)] = X; }\n";
    const kn_buffer buffer = counting_buffer(COUNT, 0);
    tune(bound(load((kn_program_desc){.path = "a.cl", .source = source}), buffer), COUNT, 0, 0);
    assert_contains(seen.table, "X=1.000001f:measured X=1.001f:differs X=NAN:differs");
    tune(bound(load((kn_program_desc){.path = "b.cl", .source = source}), buffer), COUNT, 0, 0.01);
    assert_contains(seen.table, "X=1.001f:measured X=NAN:differs");
}

TEST(a_group_size_is_searched_and_later_runs_use_the_winner)
{
    const kn_desc desc = {.cache_dir = test_folder()};
    const size_t count = 4096;
    reopen(desc);
    const kn_buffer buffer = counting_buffer(count, 0);
    tune(adder(buffer, 1), count, 0, 0);
    assert_contains(seen.table, "add=");
    assert_contains(seen.table, ":measured");
    assert_buffer_counts(buffer, count, 1);

    reopen(desc);
    const kn_kernel add = adder(counting_buffer(count, 0), 1);
    frame(add, count);
    assert_int_equal(kernel_info(add).last_group[0], strtoul(seen.winner, NULL, 10));
    const kn_buffer awkward = counting_buffer(1009, 0);
    frame(adder(awkward, 1), 1009);
    assert_buffer_counts(awkward, 1009, 1);
}

TEST(a_group_size_that_changes_the_result_is_rejected)
{
    reopen((kn_desc){.cache_dir = test_folder()});
    const char *source = "kernel void k(global uint *x) { x[get_global_id(0)] = get_local_id(0); }";
    tune(bound(load((kn_program_desc){.source = source}), counting_buffer(4096, 0)), 4096, 3, 0);
    assert_contains(seen.table, ":differs");
    assert_null(strstr(seen.table, ":measured"));
}

static int32_t count_call(void *user, const kn_native_handles *handles)
{
    (void)handles;
    ++*(int *)user;
    return 0;
}

TEST(recorded_transfers_happen_once_and_only_at_the_end)
{
    reopen((kn_desc){.cache_dir = test_folder()});
    const kn_buffer buffer = counting_buffer(COUNT, 0), other = counting_buffer(COUNT, 100);
    const kn_kernel kernel =
        bound(load((kn_program_desc){.source = WASTEFUL("200000", "1")}), buffer);
    uint32_t word = 77;
    int calls = 0;
    assert_ok(kn_begin(kn));
    assert_ok(kn_copy(kn, buffer, 0, other, 0, COUNT * 4));
    assert_ok(kn_run(kn, kernel, COUNT));
    assert_ok(kn_copy(kn, other, 0, buffer, 0, COUNT * 4));
    const kn_ticket ticket = kn_read_async(kn, other, 0, 4, &word);
    assert_ok(kn_native(kn, &(kn_native_desc){.run = count_call, .user = &calls}));
    assert_ok(kn_tune(kn, NULL));
    assert_int_equal(word, 77);
    calls = 0;
    assert_ok(kn_end(kn));
    assert_ok(kn_wait(kn, ticket, NULL));
    assert_true(word == 101 && calls == 1);
    assert_buffer_counts(other, COUNT, 101);
}

TEST(a_search_can_wait_for_the_next_end_and_no_longer)
{
    reopen((kn_desc){.cache_dir = test_folder()});
    const kn_buffer words = counting_buffer(COUNT, 0);
    const kn_kernel kernel =
        bound(load((kn_program_desc){.source = WASTEFUL("200000", "1")}), words);
    memset(&seen, 0, sizeof seen);
    assert_ok(kn_tune(kn, &(kn_tune_desc){keep_trial, &seen, .at_next_end = true}));
    assert_ok(kn_begin(kn));
    assert_ok(kn_end(kn));
    frame(kernel, COUNT);
    assert_int_equal(seen.reports, 0);
    assert_ok(kn_tune(kn, &(kn_tune_desc){keep_trial, &seen, .at_next_end = true}));
    frame(kernel, COUNT);
    assert_string_equal(seen.winner, "1");
    const size_t reports = seen.reports;
    frame(kernel, COUNT);
    assert_int_equal(seen.reports, reports);
    assert_buffer_counts(words, COUNT, 3);
}

TEST(there_must_be_a_recorded_launch)
{
    assert_status(kn_tune(kn, &(kn_tune_desc){0}), KN_ERROR_STATE);
    assert_ok(kn_begin(kn));
    assert_status(kn_tune(kn, &(kn_tune_desc){0}), KN_ERROR_STATE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(the_fastest_right_value_wins_and_holds_until_the_default_is_edited),
        ENTRY(a_cache_that_cannot_be_written_is_reported_whoever_wins),
        ENTRY(a_stopped_search_keeps_the_winner_so_far),
        ENTRY(floats_may_differ_by_the_tolerance_and_no_more),
        ENTRY(a_group_size_is_searched_and_later_runs_use_the_winner),
        ENTRY(a_group_size_that_changes_the_result_is_rejected),
        ENTRY(recorded_transfers_happen_once_and_only_at_the_end),
        ENTRY(a_search_can_wait_for_the_next_end_and_no_longer),
        ENTRY(there_must_be_a_recorded_launch),
    };
    return RUN_WITH_GL(tests);
}
