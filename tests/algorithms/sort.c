#include "data.h"

typedef struct entry {
    double rank;
    uint32_t index;
    word key, value;
} entry;

static int by_rank_then_index(const void *first, const void *second)
{
    const entry *a = first, *b = second;
    if (a->rank != b->rank) return a->rank < b->rank ? -1 : 1;
    return a->index < b->index ? -1 : 1;
}

static double rank_of(word key, const kn_sort_desc *desc)
{
    if (desc->bit_count) return key.u >> desc->first_bit & ((1U << desc->bit_count) - 1);
    if (desc->scalar == KN_FLOAT) return key.f;
    return desc->scalar == KN_INT ? (double)key.i : (double)key.u;
}

static void check_sort(const array *keys, kn_sort_desc desc, bool has_values, size_t live)
{
    const size_t count = keys->view.count;
    const array values = make_array(count, 1, keys->view.offset),
                limit = word_array((uint32_t)live);
    entry *expected = malloc(count * sizeof *expected + 1);
    for (uint32_t i = 0; i < count; i++)
        expected[i] = (entry){rank_of(keys->host[i], &desc) * (desc.descending ? -1 : 1), i,
                              keys->host[i], desc.indices && i < live ? (word){i} : values.host[i]};
    qsort(expected, live, sizeof *expected, by_rank_then_index);

    upload(keys);
    desc.keys = keys->view;
    if (has_values) desc.values = values.view;
    if (live < count) desc.limit = address_of(&limit);
    assert_ok(kn_sort(kn, &desc));
    download(keys);
    download(&values);
    for (size_t i = 0; i < count; i++)
        if (keys->host[i].u != expected[i].key.u ||
            (has_values && values.host[i].u != expected[i].value.u))
            fail_msg("element %zu of %zu is out of place", i, count);
    free(expected);
    free_array(&values);
    free_array(&limit);
}

static void check_random(size_t count, bool spread, kn_sort_desc desc, bool has_values, size_t live)
{
    const array keys = make_array(count, 1, spread);
    if (desc.scalar == KN_FLOAT) fill_with_floats(&keys, 1000);
    check_sort(&keys, desc, has_values, live);
    free_array(&keys);
}

TEST(every_kind_of_key_sorts_as_qsort_does)
{
    FOR_EACH_SIZE(size)
    {
        check_random(*size, false, (kn_sort_desc){0}, true, *size);
        check_random(*size, true, (kn_sort_desc){.scalar = KN_INT, .descending = *size % 2}, false,
                     *size);
        check_random(*size, *size % 2,
                     (kn_sort_desc){.scalar = KN_FLOAT, .indices = true, .descending = *size % 3},
                     true, *size);
    }
}

TEST(equal_sorted_and_reversed_keys_stay_stable)
{
    const array keys = make_array(large_size() / 3, 1, false);
    const uint32_t steps[] = {0, 1, UINT32_MAX};
    for (size_t s = 0; s < TEST_COUNT(steps); s++) {
        for (uint32_t i = 0; i < keys.view.count; i++)
            keys.host[i].u = UINT32_MAX + steps[s] * (i / 3);
        check_sort(&keys, (kn_sort_desc){0}, true, keys.view.count);
    }
    free_array(&keys);
}

TEST(some_bits_and_some_elements_can_be_chosen)
{
    const size_t count = large_size() / 3;
    check_random(count, false, (kn_sort_desc){.first_bit = 5, .bit_count = 3}, true, count);
    check_random(count, true, (kn_sort_desc){.first_bit = 9, .bit_count = 17, .descending = true},
                 true, count / 2);
    check_random(count, false, (kn_sort_desc){.indices = true}, true, 0);
    check_random(count, false, (kn_sort_desc){.indices = true}, true, count - 1);
}

TEST(floats_that_are_not_ordinary_have_their_places)
{
    const float sorted[] = {-NAN, -INFINITY, -1, -1e-42f, -0.0f, 0, 1e-42f, 1, INFINITY, NAN};
    const array keys = make_array(TEST_COUNT(sorted), 1, false);
    for (size_t i = 0; i < TEST_COUNT(sorted); i++)
        keys.host[i].f = sorted[i * 7 % TEST_COUNT(sorted)];
    upload(&keys);
    assert_ok(kn_sort(kn, &(kn_sort_desc){keys.view, .scalar = KN_FLOAT}));
    download(&keys);
    assert_memory_equal(keys.host, sorted, sizeof sorted);
    free_array(&keys);
}

TEST(mistakes_are_named)
{
    const kn_view keys = {counting_buffer(8, 0), .count = 8},
                  values = {counting_buffer(8, 0), .count = 7};
    assert_status(kn_sort(kn, &(kn_sort_desc){keys, .values = values}), KN_ERROR_USAGE);
    assert_error_has("differ in count");
    assert_status(kn_sort(kn, &(kn_sort_desc){keys, .values = keys}), KN_ERROR_USAGE);
    assert_error_has("overlap");
    assert_status(kn_sort(kn, &(kn_sort_desc){keys, .indices = true}), KN_ERROR_USAGE);
    assert_status(kn_sort(kn, &(kn_sort_desc){keys, .first_bit = 30, .bit_count = 3}),
                  KN_ERROR_USAGE);
    assert_error_has("32 bits");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(every_kind_of_key_sorts_as_qsort_does),
        ENTRY(equal_sorted_and_reversed_keys_stay_stable),
        ENTRY(some_bits_and_some_elements_can_be_chosen),
        ENTRY(floats_that_are_not_ordinary_have_their_places),
        ENTRY(mistakes_are_named),
    };
    return RUN_WITHOUT_GL(tests);
}
