/* Kernels' times, and the trace. */
#include "fixture.h"

#define WORDS ((size_t)256)

static kn_kernel churner(uint32_t rounds)
{
    const kn_kernel churn = kernel_from("words.cl", "churn");
    assert_ok(kn_set_buffer(kn, churn, "x", counting_buffer(WORDS, 0)));
    assert_ok(kn_set_uint(kn, churn, "rounds", rounds));
    return churn;
}

TEST(each_handle_gathers_its_own_times)
{
    const kn_kernel idle = churner(1), light = churner(1), heavy = churner(100000);
    for (int round = 0; round < 9; round++) {
        frame(light, WORDS);
        frame(heavy, WORDS);
        assert_ok(kn_finish(kn));
    }
    assert_ok(kn_poll(kn));
    const kn_kernel_info info = kernel_info(heavy);
    assert_int_equal(info.launches, 9);
    assert_in_range(info.timing.samples, 1, 9);
    assert_true(info.timing.spread_ms >= 0);
    assert_true(kernel_info(light).timing.median_ms > 0);
    assert_true(info.timing.median_ms > kernel_info(light).timing.median_ms);
    assert_int_equal(info.change, KN_CHANGE_UNKNOWN);
    assert_int_equal(info.before.samples, 0);
    assert_int_equal(kernel_info(idle).timing.samples, 0);
}

TEST(every_kernel_of_a_long_frame_gets_its_turn)
{
    kn_kernel kernels[40];
    for (size_t i = 0; i < TEST_COUNT(kernels); i++) kernels[i] = churner(1);
    for (int round = 0; round < 60; round++) {
        assert_ok(kn_begin(kn));
        for (size_t i = 0; i < TEST_COUNT(kernels); i++) assert_ok(kn_run(kn, kernels[i], WORDS));
        assert_ok(kn_end(kn));
        assert_ok(kn_finish(kn));
    }
    for (size_t i = 0; i < TEST_COUNT(kernels); i++)
        assert_true(kernel_info(kernels[i]).timing.samples > 0);
}

TEST(launches_outside_a_pair_are_timed_and_may_outlive_their_kernel)
{
    const kn_kernel kept = churner(1), gone = churner(1);
    for (int i = 0; i < 2000; i++) assert_ok(kn_run(kn, i % 2 ? kept : gone, WORDS));
    assert_ok(kn_destroy_kernel(kn, gone));
    const kn_kernel newcomer = churner(1);
    assert_ok(kn_finish(kn));
    assert_ok(kn_poll(kn));
    assert_true(kernel_info(kept).timing.samples > 0);
    assert_int_equal(kernel_info(newcomer).timing.samples, 0);
}

static struct {
    size_t on_track[3], churns;
    uint64_t earliest, latest, last_device_end;
    bool is_backwards, overlaps;
} traced;

static void keep_span(void *user, const kn_span *span)
{
    (void)user;
    traced.on_track[span->track]++;
    traced.is_backwards |= span->end < span->start || !span->name[0];
    if (span->start < traced.earliest) traced.earliest = span->start;
    if (span->end > traced.latest) traced.latest = span->end;
    if (span->track != KN_TRACK_DEVICE || strcmp(span->name, "churn") != 0) return;
    traced.churns++;
    traced.overlaps |= span->end <= traced.last_device_end;
    traced.last_device_end = span->end;
}

TEST(the_trace_gets_every_launch_hand_over_and_build_on_one_clock)
{
    const uint64_t clock_slack = 50000000, start = kn_now();
    traced.earliest = UINT64_MAX;
    reopen((kn_desc){.trace = keep_span});
    const kn_kernel churn = churner(1000);
    assert_ok(kn_set_buffer(kn, churn, "x",
                            make_buffer((kn_buffer_desc){.size = WORDS * 4, .shared = true})));
    for (int round = 0; round < 3; round++) {
        assert_ok(kn_begin(kn));
        for (int i = 0; i < 200; i++) assert_ok(kn_run(kn, churn, WORDS));
        assert_ok(kn_end(kn));
    }
    assert_ok(kn_finish(kn));
    assert_ok(kn_poll(kn));
    assert_int_equal(traced.churns, 600);
    assert_true(traced.on_track[KN_TRACK_HOST] >= 3);
    assert_true(traced.on_track[KN_TRACK_BUILD] >= 1);
    assert_false(traced.is_backwards || traced.overlaps);
    assert_true(traced.earliest + clock_slack >= start && traced.latest <= kn_now() + clock_slack);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(each_handle_gathers_its_own_times),
        ENTRY(every_kernel_of_a_long_frame_gets_its_turn),
        ENTRY(launches_outside_a_pair_are_timed_and_may_outlive_their_kernel),
        ENTRY(the_trace_gets_every_launch_hand_over_and_build_on_one_clock),
    };
    return RUN_WITH_GL(tests);
}
