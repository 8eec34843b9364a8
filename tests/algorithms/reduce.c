#include "data.h"

static double value_of(word value, kn_scalar scalar)
{
    if (scalar == KN_FLOAT) return value.f;
    return scalar == KN_INT ? (double)value.i : (double)value.u;
}

static double reduced(kn_reduce_desc desc)
{
    const array result = word_array(77);
    desc.result = address_of(&result);
    assert_ok(kn_reduce(kn, &desc));
    download(&result);
    const double value = value_of(*result.host, desc.scalar);
    free_array(&result);
    return value;
}

static void check(const array *input, kn_scalar scalar, size_t live, kn_address limit)
{
    double least = scalar == KN_FLOAT ? INFINITY
                   : scalar == KN_INT ? (double)INT32_MAX
                                      : UINT32_MAX;
    double most = scalar == KN_FLOAT ? -INFINITY
                  : scalar == KN_INT ? (double)INT32_MIN
                                     : 0,
           sum = 0;
    word wrapped = {0};
    for (size_t i = 0; i < live; i++) {
        const double value = value_of(input->host[i], scalar);
        least = fmin(least, value);
        most = fmax(most, value);
        sum += value;
        wrapped.u += input->host[i].u;
    }
    kn_reduce_desc desc = {input->view, .scalar = scalar, .limit = limit};
    if (scalar != KN_FLOAT) assert_close(reduced(desc), value_of(wrapped, scalar), 0);
    if (scalar == KN_FLOAT && !isnan(sum))
        assert_close(reduced(desc), sum, 2e-5 * sqrt((double)live));
    desc.reduction = KN_MINIMUM;
    assert_close(reduced(desc), least, 0);
    desc.reduction = KN_MAXIMUM;
    assert_close(reduced(desc), most, 0);
}

static void check_every_scalar(size_t count, bool spread)
{
    const array input = make_array(count, 1, spread);
    check(&input, KN_UINT, count, (kn_address){0});
    check(&input, KN_INT, count, (kn_address){0});
    fill_with_floats(&input, 1);
    check(&input, KN_FLOAT, count, (kn_address){0});
    free_array(&input);
}

TEST(sums_minima_and_maxima_match_a_loop)
{
    FOR_EACH_SIZE(size)
    {
        check_every_scalar(*size, false);
        check_every_scalar(*size, true);
    }
    check_every_scalar(large_size(), false);
}

TEST(equal_and_sorted_values_do_too)
{
    const array input = make_array(large_size(), 1, false);
    for (uint32_t step = 0; step < 2; step++) {
        for (uint32_t i = 0; i < input.view.count; i++) input.host[i].u = 9 + step * i;
        upload(&input);
        check(&input, KN_UINT, input.view.count, (kn_address){0});
    }
    free_array(&input);
}

/* Each of these rounds the same way, so one long run of them drifts. */
TEST(many_equal_floats_keep_their_sum)
{
    for (int spread = 0; spread < 2; spread++) {
        const array input = make_array(3 * large_size(), 1, spread), total = word_array(0);
        for (size_t i = 0; i < input.view.count; i++) input.host[i].f = 0.1f;
        upload(&input);
        const double sum = 0.1 * (double)input.view.count;
        assert_close(reduced((kn_reduce_desc){input.view, .scalar = KN_FLOAT}), sum, 2e-4 * sum);
        assert_ok(kn_scan(
            kn, &(kn_scan_desc){input.view, .scalar = KN_FLOAT, .total = address_of(&total)}));
        download(&total);
        assert_close(total.host->f, sum, 2e-4 * sum);
        free_array(&input);
        free_array(&total);
    }
}

TEST(a_limit_leaves_out_the_rest_and_nans_are_passed_over)
{
    const array input = make_array(1000, 1, false), limit = word_array(601);
    fill_with_floats(&input, 1);
    check(&input, KN_FLOAT, 601, address_of(&limit));
    input.host[0].f = input.host[500].f = NAN;
    upload(&input);
    check(&input, KN_FLOAT, 601, address_of(&limit));
    free_array(&input);
    free_array(&limit);
}

TEST(bounds_hold_every_point)
{
    const array box = make_array(1, 6, true);
    FOR_EACH_SIZE(size)
    {
        const array points = make_array(*size, 3, *size % 2);
        fill_with_floats(&points, 50);
        assert_ok(kn_reduce(
            kn, &(kn_reduce_desc){points.view, address_of(&box), .reduction = KN_BOUNDS}));
        download(&box);
        for (size_t axis = 0; axis < 3; axis++) {
            float least = INFINITY, most = -INFINITY;
            for (size_t i = 0; i < *size; i++) {
                least = fminf(least, points.host[3 * i + axis].f);
                most = fmaxf(most, points.host[3 * i + axis].f);
            }
            assert_close(box.host[axis].f, least, 0);
            assert_close(box.host[3 + axis].f, most, 0);
        }
        free_array(&points);
    }
    free_array(&box);
}

TEST(mistakes_are_named)
{
    const kn_buffer buffer = counting_buffer(8, 0);
    assert_int_equal(kn_reduce(NULL, &(kn_reduce_desc){0}), KN_ERROR_USAGE);
    assert_status(kn_reduce(kn, NULL), KN_ERROR_USAGE);
    assert_status(kn_reduce(kn, &(kn_reduce_desc){.input = {buffer, .count = 8}}), KN_ERROR_HANDLE);
    assert_error_has("kn_reduce: result");
    assert_status(
        kn_reduce(kn, &(kn_reduce_desc){{buffer, .count = 9}, .result = {.buffer = buffer}}),
        KN_ERROR_RANGE);
    assert_error_has("kn_reduce: input");
    assert_status(kn_reduce(kn, &(kn_reduce_desc){.scalar = KN_DOUBLE}), KN_ERROR_USAGE);
    assert_status(kn_reduce(kn, &(kn_reduce_desc){.reduction = 9}), KN_ERROR_USAGE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(sums_minima_and_maxima_match_a_loop),
        ENTRY(equal_and_sorted_values_do_too),
        ENTRY(many_equal_floats_keep_their_sum),
        ENTRY(a_limit_leaves_out_the_rest_and_nans_are_passed_over),
        ENTRY(bounds_hold_every_point),
        ENTRY(mistakes_are_named),
    };
    return RUN_WITHOUT_GL(tests);
}
