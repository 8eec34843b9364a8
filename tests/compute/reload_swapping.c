/* What a reload may swap in, when, and what survives it. */
#include "fixture.h"

#define WITH_N(type, comment)                                                                      \
    "kernel void k(global uint *out,\n" type " n) " comment "\n{ *out = n; }\n"
#define PAIR(value)                                                                                \
    "kernel void k(global uint *out) { *out = " value "; }\n"                                      \
    "kernel void other(global uint *out) { *out = " value "; }\n"

TEST(an_error_keeps_the_last_good_version_until_the_next_good_save)
{
    const watched w = watch(gives(1));
    save(w.path, "\nkernel void k(global uint *out) { *out = oops; }\n");
    await_error(w.program, "oops");
    const kn_place place = first_error(w.program).place;
    assert_string_equal(place.file, w.path);
    assert_true(place.line == 2 && place.column == 42);
    assert_contains(hooks.log.text, "edited.cl:2:42: error: ");
    assert_int_equal(result_of(w.kernel), 1);
    assert_ok(kn_begin(kn));
    assert_ok(kn_end(kn));

    save(w.path, gives(2));
    await_version(w.program, 2);
    assert_false(program_info(w.program).broken);
    assert_int_equal(program_info(w.program).diagnostic_count, 0);
    assert_true(context_info().reloads_ok == 1 && context_info().reloads_failed == 1);
}

TEST(undoing_a_mistake_clears_it_and_making_it_again_shows_it_again)
{
    const watched w = watch(gives(1));
    for (int round = 0; round < 2; round++) {
        clear_log();
        save(w.path, "");
        await_error(w.program, "empty");
        assert_contains(hooks.log.text, "empty");
        save(w.path, gives(1));
        await_mending(w.program);
        assert_int_equal(program_info(w.program).diagnostic_count, 0);
    }
}

TEST(a_file_that_starts_broken_gives_a_handle_that_works_once_it_is_mended)
{
    const watched w = watch("kernel void k(global uint *out, uint n) { oops }\n");
    const kn_buffer out = counting_buffer(1, 0);
    assert_true(program_info(w.program).broken && program_info(w.program).version == 0);
    assert_ok(kn_set_buffer(kn, w.kernel, "out", out));
    assert_ok(kn_set_uint(kn, w.kernel, "n", 7));
    assert_status(kn_run(kn, w.kernel, 1), KN_ERROR_BUILD);
    assert_error_has("edited.cl");
    save(w.path, WITH_N("uint", ""));
    await_version(w.program, 1);
    frame(w.kernel, 1);
    assert_int_equal(word_at(out, 0), 7);
}

TEST(a_program_swaps_whole_and_a_held_kernel_may_not_vanish)
{
    const watched w = watch(PAIR("1"));
    const kn_kernel other = kernel_of(w.program, "other");
    save(w.path, gives(2));
    await_error(w.program, "other");
    assert_true(result_of(w.kernel) == 1 && result_of(other) == 1);
    save(w.path, PAIR("2"));
    await_result(w.kernel, 2);
    assert_int_equal(result_of(other), 2);

    assert_ok(kn_destroy_kernel(kn, other));
    save(w.path, gives(3));
    await_result(w.kernel, 3);
    assert_int_equal(program_info(w.program).kernel_count, 1);
}

TEST(a_signature_that_no_longer_fits_the_hosts_values_is_refused)
{
    const watched w = watch(WITH_N("uint", ""));
    assert_ok(kn_set_uint(kn, w.kernel, "n", 7));
    save(w.path, WITH_N("float", ""));
    await_error(w.program, "'n'");
    assert_int_equal(first_error(w.program).place.line, 2);
    assert_int_equal(result_of(w.kernel), 7);
}

TEST(a_new_argument_that_nothing_sets_is_refused)
{
    const watched w = watch(gives(1));
    assert_int_equal(result_of(w.kernel), 1);
    save(w.path, WITH_N("uint", ""));
    await_error(w.program, "'n'");
    assert_contains(first_error(w.program).text, "@param");
    assert_int_equal(result_of(w.kernel), 1);
}

TEST(values_follow_their_names_and_a_new_param_gets_its_default)
{
    const watched w = watch(WITH_N("uint", ""));
    const kn_buffer out = counting_buffer(1, 0);
    assert_ok(kn_set_buffer(kn, w.kernel, "0", out));
    assert_ok(kn_set_uint(kn, w.kernel, "n", 7));
    save(w.path, "kernel void k(uint more, // @param 30\n"
                 "              uint n, global uint *out) { *out = n + more; }\n");
    await_version(w.program, 2);
    frame(w.kernel, 1);
    assert_int_equal(word_at(out, 0), 37);
}

TEST(setting_an_argument_that_a_reload_removed_warns_once_and_it_may_come_back)
{
    const watched w = watch(WITH_N("uint", ""));
    assert_ok(kn_set_uint(kn, w.kernel, "n", 7));
    save(w.path, gives(1));
    await_version(w.program, 2);
    for (uint32_t value = 8; value <= 9; value++) {
        assert_ok(kn_set_uint(kn, w.kernel, "n", value));
        assert_status(kn_set_uint(kn, w.kernel, "never", 1), KN_ERROR_NAME);
    }
    assert_int_equal(hooks.log.warnings, 1);
    save(w.path, WITH_N("uint", ""));
    await_result(w.kernel, 9);
}

TEST(a_default_follows_the_file_and_a_slider_holds_until_its_default_is_edited)
{
    const watched w = watch(WITH_N("uint", "// @param 1"));
    const kn_kernel slid = kernel_of(w.program, "k"), coded = kernel_of(w.program, "k");
    assert_ok(kn_adjust(kn, slid, "n", (double[]){5}));
    assert_ok(kn_set_uint(kn, coded, "n", 9));
    save(w.path, WITH_N("uint", "// @param 1 [0, 10] a new range"));
    await_version(w.program, 2);
    assert_true(result_of(w.kernel) == 1 && result_of(slid) == 5 && result_of(coded) == 9);
    assert_true(arg_info(slid, "n").origin == KN_FROM_SLIDER && arg_info(slid, "n").max == 10);

    save(w.path, WITH_N("uint", "// @param 2"));
    await_version(w.program, 3);
    assert_true(result_of(w.kernel) == 2 && result_of(slid) == 2 && result_of(coded) == 9);
    assert_int_equal(arg_info(slid, "n").origin, KN_FROM_DEFAULT);
}

TEST(a_slider_does_not_stop_its_type_from_changing)
{
    const watched w = watch(WITH_N("uint", "// @param 1"));
    assert_ok(kn_adjust(kn, w.kernel, "n", (double[]){5}));
    save(w.path, WITH_N("float", "// @param 3"));
    await_version(w.program, 2);
    assert_int_equal(result_of(w.kernel), 3);
}

TEST(a_bad_annotation_is_an_error_like_any_other)
{
    const watched w = watch(WITH_N("uint", "// @param 1"));
    save(w.path, WITH_N("uint", "// @param 1 [0,"));
    await_error(w.program, "@param");
    assert_int_equal(result_of(w.kernel), 1);
}

TEST(nothing_swaps_inside_a_pair)
{
    const watched w = watch(gives(1));
    const kn_buffer out = counting_buffer(1, 0);
    assert_ok(kn_set_buffer(kn, w.kernel, "out", out));
    save(w.path, gives(2));
    const uint64_t deadline = kn_now() + (uint64_t)(test_patience() * 1e9);
    for (uint32_t version = 1; version == 1;) {
        assert_true(kn_now() < deadline);
        assert_ok(kn_begin(kn));
        version = program_info(w.program).version;
        for (int i = 0; i < 20; i++) {
            assert_ok(kn_run(kn, w.kernel, 1));
            assert_int_equal(word_at(out, 0), version);
        }
        assert_ok(kn_end(kn));
    }
}

static void gather_times(kn_kernel kernel)
{
    for (int i = 0; i < 40; i++) {
        frame(kernel, 1);
        assert_ok(kn_finish(kn));
    }
    assert_ok(kn_poll(kn));
}

#define SLOW(comment)                                                                              \
    "kernel void k(global uint *out) { " comment "\n"                                              \
    "    for (uint i = 0; i < 1000000; i++) *out = (*out ^ (*out >> 15)) * 2246822519u + i;\n}\n"

TEST(times_are_compared_across_the_latest_reload_that_changed_the_code)
{
    const watched w = watch(SLOW(""));
    assert_ok(kn_set_buffer(kn, w.kernel, "out", counting_buffer(1, 0)));
    gather_times(w.kernel);
    save(w.path, SLOW("// only a comment"));
    await_version(w.program, 2);
    const kn_kernel_info slow = kernel_info(w.kernel);
    assert_true(slow.timing.samples > 0 && slow.before.samples == 0);

    save(w.path, gives(1));
    await_version(w.program, 3);
    assert_int_equal(kernel_info(w.kernel).change, KN_CHANGE_UNKNOWN);
    gather_times(w.kernel);
    assert_true(kernel_info(w.kernel).before.median_ms == slow.timing.median_ms);
    assert_int_equal(kernel_info(w.kernel).change, KN_CHANGE_FASTER);
}

static watched review(const char *text)
{
    reopen((kn_desc){.hot_reload = true});
    watched w = {.path = save(test_join(test_folder(), "reviewed.cl"), text)};
    w.program = load((kn_program_desc){.path = w.path, .review_reloads = true});
    w.kernel = kernel_of(w.program, "k");
    return w;
}

TEST(a_reviewed_reload_waits_for_its_verdict)
{
    const watched w = review(PAIR("1"));
    const kn_kernel other = kernel_of(w.program, "other");
    assert_int_equal(kn_pending_reload(kn, w.program).id, 0);
    assert_status(kn_accept_reload(kn, w.program), KN_ERROR_STATE);
    save(w.path, WITH_N("uint", "// @param 2"));
    const kn_program pending = await_pending(w.program);
    const kn_kernel trial = kernel_of(pending, "k");
    assert_int_equal(kn_program_at(kn, 0).id, w.program.id);
    assert_int_equal(kn_kernel_at(kn, 1).id, other.id);
    assert_false(kn_program_at(kn, 1).id || kn_kernel_at(kn, 2).id);
    assert_true(arg_info(trial, "n").is_param);
    assert_ok(kn_set_uint(kn, trial, "n", 5));
    assert_int_equal(result_of(w.kernel), 1);

    assert_ok(kn_begin(kn));
    assert_status(kn_accept_reload(kn, w.program), KN_ERROR_STATE);
    kn_end(kn);
    assert_ok(kn_accept_reload(kn, w.program));
    assert_int_equal(result_of(w.kernel), 2);
    assert_int_equal(program_info(w.program).version, 2);
    assert_status(kn_get_program_info(kn, pending, &(kn_program_info){0}), KN_ERROR_HANDLE);
    assert_status(kn_set_uint(kn, trial, "n", 5), KN_ERROR_HANDLE);
    assert_int_not_equal(kn_run(kn, other, 1), KN_OK);
    assert_error_has("other");
    assert_ok(kn_destroy_kernel(kn, other));
}

TEST(accepting_drops_values_that_no_longer_fit)
{
    const watched w = review(WITH_N("uint", ""));
    assert_ok(kn_set_uint(kn, w.kernel, "n", 7));
    save(w.path, WITH_N("float", "// @param 3"));
    await_pending(w.program);
    assert_ok(kn_accept_reload(kn, w.program));
    assert_int_equal(result_of(w.kernel), 3);
}

TEST(a_rejection_is_the_programs_error)
{
    const watched w = review(gives(1));
    save(w.path, gives(2));
    const kn_kernel trial = kernel_of(await_pending(w.program), "k");
    assert_ok(kn_reject_reload(kn, w.program, kernel_info(trial).place, "100% not today"));
    assert_true(program_info(w.program).broken);
    assert_string_equal(first_error(w.program).text, "100% not today");
    assert_string_equal(first_error(w.program).place.file, w.path);
    assert_int_equal(kn_pending_reload(kn, w.program).id, 0);
    assert_int_equal(result_of(w.kernel), 1);
    assert_int_equal(context_info().reloads_failed, 1);
}

TEST(a_newer_edit_ends_the_one_that_waits)
{
    const watched w = review(gives(1));
    save(w.path, gives(2));
    const kn_program first = await_pending(w.program);
    save(w.path, "");
    await_error(w.program, "empty");
    assert_int_equal(kn_pending_reload(kn, w.program).id, 0);
    assert_refused(kn_create_kernel(kn, first, "k"), KN_ERROR_HANDLE);
    save(w.path, gives(3));
    kernel_of(await_pending(w.program), "k"); /* left for kn_destroy */
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(an_error_keeps_the_last_good_version_until_the_next_good_save),
        ENTRY(undoing_a_mistake_clears_it_and_making_it_again_shows_it_again),
        ENTRY(a_file_that_starts_broken_gives_a_handle_that_works_once_it_is_mended),
        ENTRY(a_program_swaps_whole_and_a_held_kernel_may_not_vanish),
        ENTRY(a_signature_that_no_longer_fits_the_hosts_values_is_refused),
        ENTRY(a_new_argument_that_nothing_sets_is_refused),
        ENTRY(values_follow_their_names_and_a_new_param_gets_its_default),
        ENTRY(setting_an_argument_that_a_reload_removed_warns_once_and_it_may_come_back),
        ENTRY(a_default_follows_the_file_and_a_slider_holds_until_its_default_is_edited),
        ENTRY(a_slider_does_not_stop_its_type_from_changing),
        ENTRY(a_bad_annotation_is_an_error_like_any_other),
        ENTRY(nothing_swaps_inside_a_pair),
        ENTRY(times_are_compared_across_the_latest_reload_that_changed_the_code),
        ENTRY(a_reviewed_reload_waits_for_its_verdict),
        ENTRY(accepting_drops_values_that_no_longer_fit),
        ENTRY(a_rejection_is_the_programs_error),
        ENTRY(a_newer_edit_ends_the_one_that_waits),
    };
    return RUN_WITHOUT_GL(tests);
}
