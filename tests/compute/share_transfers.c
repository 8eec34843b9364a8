/* Reading, writing, copying, filling and mapping: the same for unshared buffers outside a pair and
 * inside one, for buffers that Knead shares, and for a range of the game's. */
#include "fixture.h"

#define WORDS ((size_t)1000)

static enum kind { OUTSIDE_A_PAIR, UNSHARED, SHARED, WRAPPED, KINDS } kind;

static kn_buffer subject(size_t count, uint32_t first)
{
    if (kind == WRAPPED) {
        const kn_range_desc range = {.gl_buffer = gl_counting_buffer(count + 9, first - 5),
                                     .offset = 20,
                                     .size = count * 4,
                                     .label = "subject"};
        return (kn_buffer){assert_made(kn_wrap_range(kn, &range))};
    }
    uint32_t *words = counting(count, first);
    const kn_buffer buffer = make_buffer((kn_buffer_desc){
        .size = count * 4, .data = words, .shared = kind == SHARED, .label = "subject"});
    free(words);
    return buffer;
}

static void begin(void)
{
    if (kind != OUTSIDE_A_PAIR) assert_ok(kn_begin(kn));
}

static void end(void)
{
    if (kind != OUTSIDE_A_PAIR) assert_ok(kn_end(kn));
}

/* Ends the pair, and looks with GL's eyes where there are any. */
static void end_and_expect(kn_buffer buffer, const void *expected, size_t size)
{
    uint32_t *seen = counting(size / 4 + 1, 0);
    end();
    const kn_buffer_info info = buffer_info(buffer);
    if (info.gl_buffer)
        gl_read(info.gl_buffer, info.gl_offset, size, seen);
    else
        assert_ok(kn_read(kn, buffer, 0, size, seen));
    assert_memory_equal(seen, expected, size);
    free(seen);
}

TEST(a_read_gives_its_range)
{
    const kn_buffer buffer = subject(WORDS, 0x01020304);
    uint32_t words[10];
    uint8_t bytes[3];
    begin();
    assert_ok(kn_read(kn, buffer, (WORDS - 10) * 4, sizeof words, words));
    assert_counting(words, 10, 0x01020304 + WORDS - 10);
    assert_ok(kn_read(kn, buffer, 1, sizeof bytes, bytes));
    assert_memory_equal(bytes, "\3\2\1", 3);
    end();
}

TEST(a_write_changes_only_its_range_and_is_done_with_its_data)
{
    const kn_buffer buffer = subject(WORDS, 100);
    uint32_t *expected = counting(WORDS, 100);
    char text[] = "seven b";
    memcpy((char *)expected + 41, text, 7);
    begin();
    assert_ok(kn_write(kn, buffer, 41, 7, text));
    memset(text, 0, sizeof text);
    end_and_expect(buffer, expected, WORDS * 4);
    free(expected);
}

TEST(a_large_write_is_done_with_its_data_too)
{
    const size_t count = 700001;
    const kn_buffer buffer = subject(count, 0);
    uint32_t *words = counting(count, 9), *expected = counting(count, 9);
    begin();
    assert_ok(kn_write(kn, buffer, 0, count * 4, words));
    memset(words, 0, count * 4);
    end_and_expect(buffer, expected, count * 4);
    free(words);
    free(expected);
}

TEST(many_small_writes_keep_their_order_and_their_data)
{
    const kn_buffer buffer = subject(WORDS, 0);
    uint32_t *expected = counting(WORDS, 2 * WORDS);
    begin();
    for (uint32_t i = 0; i < 3 * WORDS; i++) assert_ok(kn_write(kn, buffer, i % WORDS * 4, 4, &i));
    end_and_expect(buffer, expected, WORDS * 4);
    free(expected);
}

TEST(transfers_and_launches_run_in_order)
{
    const kn_buffer buffer = subject(WORDS, 0);
    const kn_kernel add = adder(buffer, 10);
    uint32_t *words = counting(WORDS, 500), *before = counting(WORDS, 0),
             *after = counting(WORDS, 0);
    begin();
    assert_ok(kn_run(kn, add, WORDS));
    assert_made(kn_read_async(kn, buffer, 0, WORDS * 4, before));
    assert_made(kn_write_async(kn, buffer, 0, WORDS * 4, words));
    assert_ok(kn_run(kn, add, WORDS));
    const kn_ticket last = kn_read_async(kn, buffer, 0, WORDS * 4, after);
    end();
    assert_ok(kn_wait(kn, last, NULL));
    assert_counting(before, WORDS, 10);
    assert_counting(after, WORDS, 510);
    free(words);
    free(before);
    free(after);
}

TEST(a_copy_goes_between_buffers_and_within_one)
{
    const kn_buffer buffer = subject(WORDS, 0), other = subject(WORDS, 7000),
                    plain = counting_buffer(4, 0);
    uint32_t *expected = counting(WORDS, 0);
    expected[3] = expected[900] = 7010;
    expected[4] = expected[901] = 7011;
    begin();
    assert_ok(kn_copy(kn, buffer, 3 * 4, other, 10 * 4, 8));
    assert_ok(kn_copy(kn, buffer, 900 * 4, buffer, 3 * 4, 8));
    assert_ok(kn_copy(kn, plain, 0, buffer, 900 * 4, 8));
    end_and_expect(buffer, expected, WORDS * 4);
    assert_buffer_counts(plain, 2, 7010);
    free(expected);
}

TEST(a_fill_repeats_a_pattern_of_any_size_at_any_offset)
{
    const size_t sizes[] = {1, 2, 3, 4, 12, 16, 128, 200, 256}, offsets[] = {0, 4, 7};
    const pixels source = pattern(1);
    for (size_t i = 0; i < TEST_COUNT(sizes) * TEST_COUNT(offsets); i++) {
        const size_t size = sizes[i / TEST_COUNT(offsets)],
                     offset = offsets[i % TEST_COUNT(offsets)];
        const kn_buffer buffer = subject(WORDS, 0);
        uint32_t *expected = counting(WORDS, 0);
        pixels given = source;
        for (size_t n = 0; n < 11; n++) memcpy((char *)expected + offset + n * size, &source, size);
        begin();
        assert_ok(kn_fill(kn, buffer, offset, 11 * size, &given, size));
        memset(&given, 0, sizeof given);
        end_and_expect(buffer, expected, WORDS * 4);
        free(expected);
    }
}

TEST(a_mapping_shows_earlier_work_and_its_changes_last)
{
    const kn_buffer buffer = subject(WORDS, 0);
    uint32_t *expected = counting(WORDS, 5);
    const kn_kernel add = adder(buffer, 5);
    begin();
    assert_ok(kn_run(kn, add, WORDS));
    const uint32_t *seen = kn_map(kn, buffer, 40, 80, KN_READ_ONLY);
    assert_non_null(seen);
    assert_counting(seen, 20, 15);
    assert_ok(kn_unmap(kn, buffer));

    uint32_t *both = kn_map(kn, buffer, 400, 8, KN_READ_WRITE);
    assert_non_null(both);
    both[1] = expected[101] = both[0] * 3;
    assert_ok(kn_unmap(kn, buffer));

    uint32_t *written = kn_map(kn, buffer, 800, 4, KN_WRITE_ONLY);
    assert_non_null(written);
    *written = expected[200] = 1;
    assert_ok(kn_unmap(kn, buffer));
    end_and_expect(buffer, expected, WORDS * 4);
    free(expected);
}

TEST(a_mapped_buffer_has_no_other_use)
{
    const kn_buffer buffer = subject(WORDS, 0), other = counting_buffer(4, 0);
    const kn_kernel add = adder(buffer, 1);
    uint32_t word = 0;
    begin();
    assert_status(kn_unmap(kn, buffer), KN_ERROR_STATE);
    assert_non_null(kn_map(kn, buffer, 0, 4, KN_READ_ONLY));
    assert_no_pointer(kn_map(kn, buffer, 8, 4, KN_READ_ONLY), KN_ERROR_STATE);
    assert_status(kn_read(kn, buffer, 8, 4, &word), KN_ERROR_STATE);
    assert_status(kn_write(kn, buffer, 8, 4, &word), KN_ERROR_STATE);
    assert_status(kn_fill(kn, buffer, 8, 4, &word, 4), KN_ERROR_STATE);
    assert_status(kn_copy(kn, other, 0, buffer, 0, 4), KN_ERROR_STATE);
    assert_status(kn_run(kn, add, WORDS), KN_ERROR_STATE);
    assert_ok(kn_unmap(kn, buffer));
    assert_buffer_counts(buffer, WORDS, 0);
}

TEST(a_range_outside_the_buffer_is_refused_and_changes_nothing)
{
    const kn_buffer buffer = subject(WORDS, 0), other = counting_buffer(2 * WORDS, 0);
    const size_t ranges[][2] = {{WORDS * 4, 4},
                                {WORDS * 4 - 4, 8},
                                {SIZE_MAX - 3, 8},
                                {8, SIZE_MAX - 3},
                                {(size_t)1 << 32, 4}};
    uint32_t words[2] = {0};
    begin();
    for (size_t i = 0; i < TEST_COUNT(ranges); i++) {
        const size_t offset = ranges[i][0], size = ranges[i][1];
        assert_status(kn_read(kn, buffer, offset, size, words), KN_ERROR_RANGE);
        assert_error_has("subject");
        assert_status(kn_write(kn, buffer, offset, size, words), KN_ERROR_RANGE);
        assert_refused(kn_read_async(kn, buffer, offset, size, words), KN_ERROR_RANGE);
        assert_refused(kn_write_async(kn, buffer, offset, size, words), KN_ERROR_RANGE);
        assert_status(kn_fill(kn, buffer, offset, size, words, 4), KN_ERROR_RANGE);
        assert_status(kn_copy(kn, buffer, offset, other, 0, size), KN_ERROR_RANGE);
        assert_status(kn_copy(kn, other, 0, buffer, offset, size), KN_ERROR_RANGE);
        assert_no_pointer(kn_map(kn, buffer, offset, size, KN_READ_WRITE), KN_ERROR_RANGE);
    }
    assert_status(kn_copy(kn, buffer, 4, buffer, 0, 8), KN_ERROR_RANGE);
    assert_status(kn_fill(kn, buffer, 0, 12, words, 8), KN_ERROR_USAGE);
    assert_status(kn_fill(kn, buffer, 0, 12, words, 0), KN_ERROR_USAGE);
    assert_status(kn_read(kn, buffer, 0, 4, NULL), KN_ERROR_USAGE);
    assert_status(kn_write(kn, buffer, 0, 4, NULL), KN_ERROR_USAGE);
    assert_buffer_counts(buffer, WORDS, 0);
}

TEST(a_size_of_zero_does_nothing)
{
    const kn_buffer buffer = subject(WORDS, 0);
    uint32_t word = 77;
    begin();
    assert_ok(kn_read(kn, buffer, 0, 0, &word));
    assert_ok(kn_write(kn, buffer, WORDS * 4, 0, &word));
    assert_ok(kn_fill(kn, buffer, 0, 0, &word, 4));
    assert_ok(kn_copy(kn, buffer, 0, buffer, 0, 0));
    assert_ok(kn_wait(kn, kn_read_async(kn, buffer, 0, 0, &word), NULL));
    assert_int_equal(word, 77);
    assert_buffer_counts(buffer, WORDS, 0);
    end();
}

int main(void)
{
    static const char *const names[] = {"outside a pair", "unshared", "shared", "wrapped"};
    const struct CMUnitTest tests[] = {
        ENTRY(a_read_gives_its_range),
        ENTRY(a_write_changes_only_its_range_and_is_done_with_its_data),
        ENTRY(a_large_write_is_done_with_its_data_too),
        ENTRY(many_small_writes_keep_their_order_and_their_data),
        ENTRY(transfers_and_launches_run_in_order),
        ENTRY(a_copy_goes_between_buffers_and_within_one),
        ENTRY(a_fill_repeats_a_pattern_of_any_size_at_any_offset),
        ENTRY(a_mapping_shows_earlier_work_and_its_changes_last),
        ENTRY(a_mapped_buffer_has_no_other_use),
        ENTRY(a_range_outside_the_buffer_is_refused_and_changes_nothing),
        ENTRY(a_size_of_zero_does_nothing),
    };
    int code = 0;
    for (kind = 0; kind < KINDS; kind++) {
        printf("Buffers: %s\n", names[kind]);
        code |= RUN_WITH_GL(tests);
    }
    return code;
}
