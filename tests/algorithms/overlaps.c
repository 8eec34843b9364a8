/* An output that shares bytes with another view is refused, and one that does not is taken. */
#include "data.h"

enum { WORDS = 512 };

static kn_buffer one;

/* In words. */
static kn_view part(size_t offset, size_t stride, size_t count)
{
    return (kn_view){one, 4 * offset, 4 * stride, count};
}

static kn_address word_of(size_t index)
{
    return (kn_address){one, 4 * index};
}

#define assert_overlap(call, names)                                                                \
    do {                                                                                           \
        assert_status(call, KN_ERROR_USAGE);                                                       \
        assert_error_has(names " overlap");                                                        \
    } while (0)

static bool share_a_word(kn_view a, kn_view b, size_t lanes)
{
    bool used[WORDS] = {0}, shared = false;
    for (size_t i = 0; i < a.count * lanes; i++)
        used[(a.offset + i / lanes * a.stride) / 4 + i % lanes] = true;
    for (size_t i = 0; i < b.count * lanes; i++)
        shared |= used[(b.offset + i / lanes * b.stride) / 4 + i % lanes];
    return shared;
}

TEST(the_verdict_is_that_of_marking_every_word)
{
    one = counting_buffer(WORDS, 0);
    const kn_buffer flags = counting_buffer(8, 0);
    size_t refused = 0;
    for (int round = 0; round < 600; round++) {
        const size_t lanes = 1 + random_word() % 3, count = 1 + random_word() % 8;
        const size_t stride = lanes + random_word() % 5, other = stride + (size_t)(round % 3);
        const kn_view input = part(random_word() % 24, stride, count);
        const kn_view output = part(random_word() % 24, other, count);
        const kn_status status = kn_compact(
            kn,
            &(kn_compact_desc){{flags, .count = count}, input, output, .element_size = 4 * lanes});
        const bool shared = share_a_word(input, output, lanes);
        if (shared || other == stride) assert_int_equal(status, shared ? KN_ERROR_USAGE : KN_OK);
        refused += shared;
    }
    assert_in_range(refused, 100, 500);
}

TEST(every_output_is_checked_and_nothing_is_written)
{
    one = counting_buffer(WORDS, 0);
    const kn_view a = part(0, 1, 30), b = part(100, 1, 30), points = part(0, 3, 30);
    assert_overlap(kn_reduce(kn, &(kn_reduce_desc){a, .result = word_of(29)}), "result and input");
    assert_overlap(kn_scan(kn, &(kn_scan_desc){a, .output = part(0, 2, 30)}), "output and input");
    assert_overlap(kn_scan(kn, &(kn_scan_desc){a, .limit = word_of(3)}), "input and limit");
    assert_overlap(kn_scan(kn, &(kn_scan_desc){a, b, .total = word_of(3)}), "total and input");
    assert_overlap(kn_compact(kn, &(kn_compact_desc){a, b, .output = b}), "output and input");
    assert_overlap(kn_compact(kn, &(kn_compact_desc){a, .output = a}), "output and flags");
    assert_overlap(kn_compact(kn, &(kn_compact_desc){a, .output = b, .kept = word_of(0)}),
                   "kept and flags");
    assert_overlap(kn_sort(kn, &(kn_sort_desc){a, .values = part(1, 2, 30)}), "keys and values");
    assert_overlap(kn_sort(kn, &(kn_sort_desc){a, b, .limit = word_of(100)}), "values and limit");

    const kn_buffer spare = counting_buffer(WORDS, 0);
    const kn_grid grid = {.cell_size = 1, .cells = {2, 2, 2}};
    assert_overlap(kn_build_grid(kn, &(kn_grid_desc){grid, points, spare, .starts = spare}),
                   "order and starts");
    assert_overlap(kn_build_grid(kn, &(kn_grid_desc){grid, points, spare, .starts = one}),
                   "starts and positions");
    assert_overlap(kn_kmeans(kn, &(kn_kmeans_desc){points, part(3, 3, 2), .labels = b}),
                   "centers and points");
    assert_overlap(kn_kmeans(kn, &(kn_kmeans_desc){points, part(200, 3, 2), .labels = a}),
                   "labels and points");
    assert_overlap(
        kn_kmeans(kn, &(kn_kmeans_desc){points, part(200, 3, 2), b, .changed = word_of(1)}),
        "changed and points");
    assert_buffer_counts(one, WORDS, 0);
}

TEST(gaps_and_the_same_place_are_allowed_where_they_are_safe)
{
    one = counting_buffer(WORDS, 0);
    const kn_view evens = part(0, 2, 30);
    assert_ok(kn_scan(kn, &(kn_scan_desc){evens, .output = part(1, 4, 30)}));
    assert_int_equal(word_at(one, 13), 0 + 2 + 4);
    assert_ok(kn_scan(kn, &(kn_scan_desc){evens, evens, .total = word_of(3), .limit = word_of(3)}));
    assert_int_equal(word_at(one, 3), 0 + 2 + 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(the_verdict_is_that_of_marking_every_word),
        ENTRY(every_output_is_checked_and_nothing_is_written),
        ENTRY(gaps_and_the_same_place_are_allowed_where_they_are_safe),
    };
    return RUN_WITHOUT_GL(tests);
}
