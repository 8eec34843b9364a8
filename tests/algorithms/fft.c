/* Transforms, against the definition in double precision. */
#include "data.h"

#include <complex.h>
#include <locale.h>

enum { CHECKED = 40 };

static double number_at(const array *data, size_t index)
{
    double wide;
    if (data->lanes == 2) return data->host[index].f;
    memcpy(&wide, data->host + 2 * index, sizeof wide);
    return wide;
}

static double complex element_at(const array *data, size_t index)
{
    return number_at(data, 2 * index) + I * number_at(data, 2 * index + 1);
}

static double complex defined(const double complex *input, size_t width, size_t height,
                              size_t index)
{
    const size_t u = index % width, v = index / width % height;
    input += index - index % (width * height);
    double complex sum = 0;
    for (size_t y = 0; y < height; y++)
        for (size_t x = 0; x < width; x++) {
            const double turns =
                (double)(x * u % width) / (double)width + (double)(y * v % height) / (double)height;
            sum += input[y * width + x] * cexp(-2 * M_PI * I * turns);
        }
    return sum;
}

static void check_transform(size_t width, size_t height, size_t batch, kn_scalar scalar,
                            bool spread)
{
    const size_t count = width * height * batch;
    const array data = make_array(count, scalar == KN_DOUBLE ? 4 : 2, spread);
    double complex *input = malloc(count * sizeof *input);
    fill_with_floats(&data, 1);
    for (size_t i = 0; scalar == KN_DOUBLE && i < 2 * count; i++)
        memcpy(data.host + 2 * i, &(double){random_float()}, sizeof(double));
    upload(&data);
    for (size_t i = 0; i < count; i++) input[i] = element_at(&data, i);

    const double tolerance = scalar == KN_DOUBLE ? 1e-12 : 2e-5;
    kn_fft_desc desc = {data.view, width, height, .scalar = scalar};
    assert_ok(kn_fft(kn, &desc));
    download(&data);
    for (size_t n = 0; n < CHECKED; n++) {
        const size_t i = count <= CHECKED ? n % count : random_word() % count;
        assert_close(cabs(element_at(&data, i) - defined(input, width, height, i)), 0,
                     tolerance * sqrt((double)(width * height)));
    }
    desc.inverse = true;
    assert_ok(kn_fft(kn, &desc));
    download(&data);
    for (size_t i = 0; i < count; i++)
        assert_close(cabs(element_at(&data, i) - input[i]), 0, tolerance);
    free(input);
    free_array(&data);
}

TEST(one_dimension)
{
    const size_t widths[] = {1, 2, 7, 63, 64, 65, 101, 16384};
    for (size_t i = 0; i < TEST_COUNT(widths); i++)
        check_transform(widths[i], 1, 1 + i % 3, KN_FLOAT, i % 2);
    assert_ok(kn_fft(kn, &(kn_fft_desc){.data = {.buffer = counting_buffer(1, 0)}}));
}

TEST(two_dimensions)
{
    check_transform(32, 12, 3, KN_FLOAT, false);
    check_transform(1, 7, 3, KN_FLOAT, true);
}

TEST(doubles)
{
    if (!device_info().doubles) skip_because("the device has no doubles");
    check_transform(60, 1, 2, KN_DOUBLE, true);
    check_transform(16, 8, 1, KN_DOUBLE, false);
}

TEST(a_plan_is_kept_and_serves_any_buffer)
{
    layer_control *layer = test_require_layer();
    check_transform(32, 12, 3, KN_FLOAT, false);
    const long built = layer->programs_from_source;
    check_transform(32, 12, 3, KN_FLOAT, false);
    assert_int_equal(layer->programs_from_source, built);
}

TEST(a_decimal_comma_changes_nothing_and_is_left_in_place)
{
    use_decimal_comma();
    check_transform(15, 1, 1, KN_FLOAT, false);
    assert_string_equal(localeconv()->decimal_point, ",");
    setlocale(LC_ALL, "C");
}

TEST(mistakes_are_named)
{
    const kn_view data = {counting_buffer(24, 0), .count = 12};
    assert_status(kn_fft(kn, &(kn_fft_desc){data, .width = 5}), KN_ERROR_USAGE);
    assert_error_has("multiple of width * height");
    assert_status(kn_fft(kn, &(kn_fft_desc){data, .scalar = KN_INT}), KN_ERROR_USAGE);
    assert_status(kn_fft(kn, &(kn_fft_desc){data, .scalar = KN_DOUBLE}), KN_ERROR_RANGE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(one_dimension),
        ENTRY(two_dimensions),
        ENTRY(doubles),
        ENTRY(a_plan_is_kept_and_serves_any_buffer),
        ENTRY(a_decimal_comma_changes_nothing_and_is_left_in_place),
        ENTRY(mistakes_are_named),
    };
    return RUN_WITHOUT_GL(tests);
}
