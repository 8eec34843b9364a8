/* Tickets, and which calls may wait for the device. */
#include "fixture.h"

static bool is_done(void *ticket)
{
    return kn_done(kn, *(kn_ticket *)ticket);
}

static kn_ticket launch(kn_kernel kernel, size_t count)
{
    kn_ticket ticket = {0};
    assert_ok(kn_dispatch(kn, kernel, &(kn_launch){.size = {count}, .ticket = &ticket}));
    assert_made(ticket);
    return ticket;
}

TEST(nothing_but_a_wait_waits_for_a_busy_device)
{
    const size_t count = 1 << 18; /* 1 MiB, the most that kn_write takes without waiting */
    const kn_buffer buffer = counting_buffer(count, 0), other = counting_buffer(count, 0);
    const kn_kernel add = adder(buffer, 1);
    uint32_t *in = counting(count, 50), *out = counting(count, 0);
    assert_ok(kn_run(kn, add, count));

    close_gate();
    assert_ok(kn_write(kn, other, 0, count * 4, in));
    const kn_ticket written = kn_write_async(kn, buffer, 0, count * 4, in);
    assert_ok(kn_begin(kn));
    const kn_ticket ran = launch(add, count);
    assert_ok(kn_copy(kn, other, 0, buffer, 0, count * 4));
    assert_ok(kn_fill(kn, buffer, 0, 12, in, 12));
    assert_ok(kn_end(kn));
    kn_ticket read = kn_read_async(kn, other, 0, count * 4, out);
    assert_ok(kn_destroy_buffer(kn, other));
    assert_ok(kn_poll(kn));
    kernel_info(add);
    const bool any_done = kn_done(kn, written) || kn_done(kn, ran) || kn_done(kn, read);
    open_gate();

    assert_false(any_done);
    assert_true(test_wait_until(is_done, &read));
    assert_true(kn_done(kn, written) && kn_done(kn, ran));
    assert_counting(out, count, 51);
    free(in);
    free(out);
}

TEST(polling_does_not_submit_but_waiting_does)
{
    const kn_buffer buffer = counting_buffer(4, 8);
    uint32_t words[4] = {0};
    assert_ok(kn_begin(kn));
    const kn_ticket ticket = kn_read_async(kn, buffer, 0, sizeof words, words);
    for (int i = 0; i < 1000; i++) assert_false(kn_done(kn, ticket));
    assert_int_equal(words[0], 0);
    assert_ok(kn_wait(kn, ticket, NULL));
    assert_true(kn_done(kn, ticket));
    assert_counting(words, 4, 8);
    assert_ok(kn_end(kn));
}

TEST(a_ticket_gives_the_devices_time_again_and_again)
{
    const kn_kernel churn = kernel_from("words.cl", "churn");
    assert_ok(kn_set_buffer(kn, churn, "x", counting_buffer(1009, 0)));
    assert_ok(kn_set_uint(kn, churn, "rounds", 1000));
    const uint64_t start = kn_now();
    const kn_ticket ticket = launch(churn, 1009);
    double ms = -1, again = -1;
    assert_ok(kn_wait(kn, ticket, &ms));
    assert_true(ms > 0 && ms * 1e6 <= (double)(kn_now() - start));
    assert_ok(kn_wait(kn, ticket, &again));
    assert_true(ms == again);
}

TEST(times_are_kept_for_the_latest_256_tickets)
{
    const kn_buffer buffer = counting_buffer(64, 0);
    const kn_kernel add = adder(buffer, 1);
    kn_ticket tickets[600];
    double ms = -1;
    assert_ok(kn_begin(kn));
    for (size_t i = 0; i < 600; i++) tickets[i] = launch(add, 64);
    assert_false(kn_done(kn, tickets[0]));
    assert_ok(kn_end(kn));
    assert_ok(kn_wait(kn, tickets[600 - 256], &ms));
    assert_true(ms >= 0);
    assert_status(kn_wait(kn, tickets[0], &ms), KN_ERROR_RANGE);
    assert_ok(kn_wait(kn, tickets[0], NULL));
    assert_true(kn_done(kn, tickets[0]));
    assert_buffer_counts(buffer, 64, 600);
}

TEST(an_old_ticket_is_not_done_before_its_work)
{
    const kn_kernel add = adder(counting_buffer(64, 0), 1);
    assert_ok(kn_run(kn, add, 64));
    close_gate();
    const kn_ticket first = launch(add, 64);
    for (int i = 0; i < 300; i++) launch(add, 64);
    const bool done = kn_done(kn, first);
    open_gate();
    assert_false(done);
    assert_ok(kn_finish(kn));
    assert_true(kn_done(kn, first));
}

TEST(a_bad_ticket_counts_as_done_and_cannot_be_waited_for)
{
    const kn_ticket bad[] = {{0}, {UINT64_MAX}};
    for (size_t i = 0; i < TEST_COUNT(bad); i++) {
        assert_true(kn_done(kn, bad[i]));
        assert_status(kn_wait(kn, bad[i], NULL), KN_ERROR_HANDLE);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(nothing_but_a_wait_waits_for_a_busy_device),
        ENTRY(polling_does_not_submit_but_waiting_does),
        ENTRY(a_ticket_gives_the_devices_time_again_and_again),
        ENTRY(times_are_kept_for_the_latest_256_tickets),
        ENTRY(an_old_ticket_is_not_done_before_its_work),
        ENTRY(a_bad_ticket_counts_as_done_and_cannot_be_waited_for),
    };
    return RUN_WITHOUT_GL(tests);
}
