/* Scans and compaction. */
#include "data.h"

static void check_scan(const array *input, bool spread, bool inclusive, kn_scalar scalar)
{
    const size_t count = input->view.count;
    const array output = make_array(count, 1, spread), total = word_array(77);
    assert_ok(kn_scan(kn, &(kn_scan_desc){input->view, output.view, scalar, inclusive,
                                          .total = address_of(&total)}));
    download(&output);
    download(&total);
    uint32_t wrapped = 0;
    double sum = 0;
    for (size_t i = 0; i <= count; i++) {
        const word own = i < count ? input->host[i] : (word){0};
        const word seen = i < count ? output.host[i] : *total.host;
        if (scalar == KN_FLOAT)
            assert_close(seen.f, sum + (inclusive ? own.f : 0), 2e-5 * sqrt((double)count));
        else
            assert_int_equal(seen.u, wrapped + (inclusive ? own.u : 0));
        wrapped += own.u;
        sum += own.f;
    }
    free_array(&output);
    free_array(&total);
}

static void check_scans(size_t count, bool spread)
{
    const array input = make_array(count, 1, spread);
    check_scan(&input, spread, false, KN_UINT);
    check_scan(&input, !spread, true, KN_INT);
    fill_with_floats(&input, 1);
    check_scan(&input, spread, spread, KN_FLOAT);
    free_array(&input);
}

TEST(scans_match_a_loop)
{
    FOR_EACH_SIZE(size)
    {
        check_scans(*size, false);
        check_scans(*size, true);
    }
    check_scans(large_size(), false);
}

TEST(equal_and_sorted_values_scan_in_place_up_to_a_limit)
{
    const uint32_t count = (uint32_t)large_size(), live = count / 2;
    const array values = make_array(count, 1, false), limit = word_array(live);
    for (uint32_t step = 0; step < 2; step++) {
        for (uint32_t i = 0; i < count; i++) values.host[i].u = 3 + step * i;
        upload(&values);
        assert_ok(kn_scan(kn, &(kn_scan_desc){.input = values.view, .limit = address_of(&limit)}));
        download(&values);
        for (uint64_t i = 0; i < count; i++)
            assert_int_equal(values.host[i].u,
                             (uint32_t)(i < live ? 3 * i + step * i * (i - 1) / 2 : 3 + step * i));
    }
    free_array(&values);
    free_array(&limit);
}

/* With no lanes, it gathers indices. `kept` is the limit too. */
static void check_compaction(size_t count, size_t lanes, uint32_t percent, size_t live)
{
    const size_t width = lanes ? lanes : 1;
    const array flags = make_array(count, 1, count % 2), input = make_array(count, width, true);
    const array output = make_array(count, width, count % 3), kept = word_array((uint32_t)live);
    for (size_t i = 0; i < count; i++)
        flags.host[i].u = random_word() % 100 < percent ? 1U << i % 32 : 0;
    upload(&flags);
    word *expected = malloc(4 * width * count + 1);
    memcpy(expected, output.host, 4 * width * count);
    size_t next = 0;
    for (size_t i = 0; i < live; i++)
        if (flags.host[i].u)
            memcpy(expected + width * next++, lanes ? input.host + width * i : &(word){(uint32_t)i},
                   4 * width);

    kn_compact_desc desc = {.flags = flags.view, .output = output.view, .element_size = 4 * lanes};
    if (lanes) desc.input = input.view;
    desc.kept = desc.limit = address_of(&kept);
    assert_ok(kn_compact(kn, &desc));
    download(&output);
    download(&kept);
    assert_int_equal(kept.host->u, next);
    assert_memory_equal(output.host, expected, 4 * width * count);
    free(expected);
    const array *const all[] = {&flags, &input, &output, &kept};
    for (size_t i = 0; i < TEST_COUNT(all); i++) free_array(all[i]);
}

TEST(compaction_keeps_the_flagged_in_order)
{
    FOR_EACH_SIZE(size)
    {
        check_compaction(*size, 0, 50, *size);
        check_compaction(*size, 3, 30, *size);
    }
    check_compaction(large_size(), 1, 0, large_size());
    check_compaction(large_size(), 1, 100, large_size());
    check_compaction(large_size(), 2, 50, large_size() / 3);
}

TEST(mistakes_are_named)
{
    const kn_buffer buffer = counting_buffer(16, 0);
    const kn_view four = {buffer, .count = 4}, five = {buffer, 32, .count = 5};
    assert_status(kn_scan(kn, &(kn_scan_desc){four, .output = five}), KN_ERROR_USAGE);
    assert_error_has("differ in count");
    assert_status(kn_scan(kn, &(kn_scan_desc){four, .output = {buffer, 4, .count = 4}}),
                  KN_ERROR_USAGE);
    assert_error_has("overlap");
    assert_status(kn_compact(kn, &(kn_compact_desc){four, .output = five}), KN_ERROR_USAGE);
    assert_status(kn_compact(kn, &(kn_compact_desc){four, four, four, .element_size = 6}),
                  KN_ERROR_USAGE);
    assert_error_has("multiple of 4");
}

/* Otherwise a run in subgroups could pass on the plain form, unnoticed. */
TEST(subgroups_are_in_use_and_as_wide_as_was_asked)
{
    const char *asked = getenv("CL_CONFIG_CPU_VECTORIZER_MODE");
    const double width = asked ? strtod(asked, NULL) : 0;
    if (!asked) skip_because("only Intel's CPU runtime can be asked for a width");
    float *seen =
        evaluate("#define SUBGROUPS\n#include <knead/algorithms/subgroups.cl>",
                 "#ifdef HAS_SUBGROUPS\n*out = get_max_sub_group_size();\n#endif", 256, NULL, 0, 1);
    assert_close(*seen, width, 0);
    free(seen);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(scans_match_a_loop),
        ENTRY(equal_and_sorted_values_scan_in_place_up_to_a_limit),
        ENTRY(compaction_keeps_the_flagged_in_order),
        ENTRY(mistakes_are_named),
        ENTRY(subgroups_are_in_use_and_as_wide_as_was_asked),
    };
    return RUN_WITHOUT_GL(tests);
}
