/* Arguments of every type, by name, and what reflection says of them. */
#include "fixture.h"

typedef struct particle {
    _Alignas(16) float position[4];
    int32_t id;
} particle;

static kn_buffer out;

static kn_kernel kernel_with_out(const char *name)
{
    const kn_kernel kernel = kernel_from("arguments.cl", name);
    out = make_buffer((kn_buffer_desc){.size = 256});
    assert_ok(kn_set_buffer(kn, kernel, "out", out));
    return kernel;
}

static void expect(kn_kernel kernel, const void *expected, size_t size)
{
    char seen[256];
    assert_ok(kn_run(kn, kernel, 1));
    assert_ok(kn_read(kn, out, 0, size, seen));
    assert_memory_equal(seen, expected, size);
}

static const int64_t extremes[] = {INT8_MIN,   UINT8_MAX,     INT16_MIN, UINT16_MAX, INT32_MIN,
                                   UINT32_MAX, INT64_MIN + 1, -3,        0x3FC00000};

TEST(every_scalar_arrives)
{
    const kn_kernel k = kernel_with_out("scalars");
    assert_ok(kn_set_vector(kn, k, "c", KN_CHAR, 1, &(int8_t){INT8_MIN}));
    assert_ok(kn_set_vector(kn, k, "uc", KN_UCHAR, 1, &(uint8_t){UINT8_MAX}));
    assert_ok(kn_set_vector(kn, k, "s", KN_SHORT, 1, &(int16_t){INT16_MIN}));
    assert_ok(kn_set_vector(kn, k, "us", KN_USHORT, 1, &(uint16_t){UINT16_MAX}));
    assert_ok(kn_set_int(kn, k, "i", INT32_MIN));
    assert_ok(kn_set_uint(kn, k, "ui", UINT32_MAX));
    assert_ok(kn_set_vector(kn, k, "l", KN_LONG, 1, &(int64_t){INT64_MIN + 1}));
    assert_ok(kn_set_vector(kn, k, "8", KN_ULONG, 1, &(uint64_t){UINT64_MAX - 2}));
    assert_ok(kn_set_float(kn, k, "f", 1.5F));
    expect(k, extremes, sizeof extremes);
}

TEST(every_scalar_arrives_as_text_to_the_last_bit)
{
    const char *const texts[][2] = {{"c", "-128"},
                                    {"uc", "255"},
                                    {"s", "-32768"},
                                    {"us", " 65535 "},
                                    {"i", "-2147483648"},
                                    {"ui", "4294967295"},
                                    {"l", "-9223372036854775807"},
                                    {"ul", "18446744073709551613"},
                                    {"f", "15e-1"}};
    const kn_kernel k = kernel_with_out("scalars");
    for (size_t i = 0; i < TEST_COUNT(texts); i++)
        assert_ok(kn_set_text(kn, k, texts[i][0], texts[i][1]));
    expect(k, extremes, sizeof extremes);
    assert_ok(kn_set_text(kn, k, "i", "true"));
    assert_true(arg_info(k, "i").value[0] == 1);
    assert_ok(kn_set_text(kn, k, "i", "false"));
    assert_true(arg_info(k, "i").value[0] == 0);
}

TEST(text_that_does_not_fit_is_refused_and_changes_nothing)
{
    const char *const texts[][2] = {{"f", ""},
                                    {"f", "fast"},
                                    {"f", "1,5"},
                                    {"f", "1.5x"},
                                    {"f", "1e99"},
                                    {"i", "1.5"},
                                    {"i", "2147483648"},
                                    {"uc", "256"},
                                    {"ui", "-1"},
                                    {"ul", "-1"},
                                    {"ul", "18446744073709551616"},
                                    {"out", "1"}};
    const kn_kernel k = kernel_with_out("scalars");
    assert_ok(kn_set_float(kn, k, "f", 4));
    for (size_t i = 0; i < TEST_COUNT(texts); i++)
        if (kn_set_text(kn, k, texts[i][0], texts[i][1]) != KN_ERROR_TYPE)
            fail_msg("%s = '%s' is not KN_ERROR_TYPE", texts[i][0], texts[i][1]);
    assert_true(arg_info(k, "f").value[0] == 4);
    assert_int_equal(arg_info(k, "i").origin, KN_UNSET);
}

TEST(vectors_arrive_from_packed_values)
{
    float expected[42];
    int16_t shorts[16];
    for (int i = 0; i < 42; i++) expected[i] = (float)i;
    for (int i = 0; i < 16; i++) shorts[i] = (int16_t)(24 + i);
    const kn_kernel k = kernel_with_out("vectors");
    assert_ok(kn_set_vector(kn, k, "f2", KN_FLOAT, 2, expected));
    assert_ok(kn_set_vector(kn, k, "f3", KN_FLOAT, 3, (float[]){2, 3, 4}));
    assert_ok(kn_set_text(kn, k, "f4", "5, 6.0,7 ,8"));
    assert_ok(kn_set_bytes(kn, k, "f8", expected + 9, 32));
    assert_ok(kn_set_vector(kn, k, "i3", KN_INT, 3, (int32_t[]){17, 18, 19}));
    assert_ok(kn_set_vector(kn, k, "b4", KN_UCHAR, 4, (uint8_t[]){20, 21, 22, 23}));
    assert_ok(kn_set_vector(kn, k, "s16", KN_SHORT, 16, shorts));
    assert_ok(kn_set_vector(kn, k, "l2", KN_LONG, 2, (int64_t[]){40, 41}));
    expect(k, expected, sizeof expected);
    assert_true(arg_info(k, "f8").value[7] == 16);

    assert_ok(kn_set_text(kn, k, "f3", "0.25"));
    expected[2] = expected[3] = expected[4] = 0.25F;
    expect(k, expected, sizeof expected);
    assert_status(kn_set_text(kn, k, "f3", "1,2"), KN_ERROR_TYPE);
    assert_status(kn_set_text(kn, k, "f3", "1,2,3,4"), KN_ERROR_TYPE);
}

TEST(doubles_arrive_where_the_device_has_them)
{
    if (!device_info().doubles) skip_because("the device has no doubles");
    const double expected[] = {0.1, 1e-300, 2, 3};
    const kn_kernel k = kernel_with_out("doubles");
    assert_ok(kn_set_text(kn, k, "d", "0.1"));
    assert_ok(kn_set_vector(kn, k, "d3", KN_DOUBLE, 3, expected + 1));
    expect(k, expected, sizeof expected);
}

TEST(matrices_fit_vectors_and_structs_padded_or_not)
{
    float expected[38];
    for (int i = 0; i < 38; i++) expected[i] = (float)i;
    const kn_kernel k = kernel_with_out("matrices");
    assert_ok(kn_set_matrix(kn, k, "m4", 4, 4, expected));
    assert_ok(kn_set_matrix(kn, k, "padded", 3, 3, expected + 16));
    assert_ok(kn_set_matrix(kn, k, "packed", 3, 3, expected + 25));
    assert_ok(kn_set_matrix(kn, k, "m2", 2, 2, expected + 34));
    expect(k, expected, sizeof expected);
    assert_status(kn_set_matrix(kn, k, "m4", 3, 3, expected), KN_ERROR_TYPE);
    assert_status(kn_set_matrix(kn, k, "packed", 4, 4, expected), KN_ERROR_TYPE);
    assert_status(kn_set_matrix(kn, kernel_with_out("vectors"), "b4", 1, 1, expected),
                  KN_ERROR_TYPE);
    assert_int_not_equal(kn_set_matrix(kn, k, "m4", 0x10000004, 4, expected), KN_OK);
}

TEST(typedefs_and_structs_work)
{
    const particle seed = {{1, 2, 3, 4}, 5};
    const kn_kernel k = kernel_with_out("named_types");
    particle seen[2];
    assert_ok(kn_set_buffer(
        kn, k, "table",
        make_buffer((kn_buffer_desc){.size = 8, .data = (float[]){0, 6}, .access = KN_READ_ONLY})));
    assert_ok(kn_set_float(kn, k, "reach", 7));
    assert_ok(kn_set_vector(kn, k, "where", KN_UINT, 2, (uint32_t[]){8, 9}));
    assert_ok(kn_set_bytes(kn, k, "seed", &seed, sizeof seed));
    assert_ok(kn_set_bytes(kn, k, "both", (int32_t[]){30, 4}, 8));
    assert_ok(kn_set_buffer(
        kn, k, "raw",
        make_buffer((kn_buffer_desc){.size = 7, .element_size = 7, .data = "\x64\0\0\0\0\0"})));
    assert_ok(kn_run(kn, k, 1));
    assert_ok(kn_read(kn, out, 0, sizeof seen, seen));
    assert_memory_equal(&seen[0], &seed, 20);
    assert_memory_equal(seen[1].position, ((float[]){6, 7, 8, 9}), 16);
    assert_int_equal(seen[1].id, 126);

    assert_status(kn_set_int(kn, k, "reach", 7), KN_ERROR_TYPE);
    assert_status(kn_set_bytes(kn, k, "seed", &seed, 20), KN_ERROR_TYPE);
    assert_error_has("32");
    assert_status(kn_set_text(kn, k, "both", "1,2"), KN_ERROR_TYPE);
}

TEST(an_element_size_must_be_a_multiple_of_the_pointers_type)
{
    const kn_kernel k = kernel_with_out("named_types");
    const kn_buffer triples = make_buffer((kn_buffer_desc){.size = 96, .element_size = 12});
    assert_ok(kn_set_buffer(kn, k, "table", triples));
    assert_status(kn_set_buffer(kn, k, "out", triples), KN_ERROR_TYPE);
    assert_error_has("particle");
    assert_ok(kn_set_buffer(
        kn, k, "out", make_buffer((kn_buffer_desc){.size = 96, .element_size = sizeof(particle)})));
}

TEST(reflection_sees_through_typedefs)
{
    static const struct {
        const char *kernel, *name, *type;
        kn_arg_kind kind;
        kn_scalar scalar;
        uint32_t lanes;
        size_t size;
    } cases[] = {
        {"scalars", "ui", "uint", KN_ARG_VALUE, KN_UINT, 1, 4},
        {"vectors", "f3", "float3", KN_ARG_VALUE, KN_FLOAT, 3, 16},
        {"named_types", "table", "real", KN_ARG_BUFFER, KN_FLOAT, 1, 4},
        {"named_types", "reach", "length_type", KN_ARG_VALUE, KN_FLOAT, 1, 4},
        {"named_types", "where", "cell", KN_ARG_VALUE, KN_UINT, 2, 8},
        {"named_types", "out", "particle", KN_ARG_BUFFER, KN_STRUCT, 0, 32},
        {"named_types", "both", "struct pair", KN_ARG_VALUE, KN_STRUCT, 0, 8},
        {"named_types", "raw", "void", KN_ARG_BUFFER, KN_STRUCT, 0, 0},
        {"others", "scratch", "float4", KN_ARG_LOCAL, KN_FLOAT, 4, 16},
    };
    for (size_t i = 0; i < TEST_COUNT(cases); i++) {
        const kn_arg_info info =
            arg_info(kernel_from("arguments.cl", cases[i].kernel), cases[i].name);
        assert_string_equal(info.type, cases[i].type);
        assert_int_equal(info.kind, cases[i].kind);
        assert_int_equal(info.scalar, cases[i].scalar);
        assert_int_equal(info.size, cases[i].size);
        if (cases[i].lanes) assert_int_equal(info.lanes, cases[i].lanes);
    }
}

TEST(reflection_gives_access_shape_and_what_is_bound)
{
    const kn_kernel named = kernel_with_out("named_types"),
                    others = kernel_from("arguments.cl", "others");
    assert_int_equal(arg_info(named, "out").access, KN_READ_WRITE);
    assert_int_equal(arg_info(named, "out").buffer.id, out.id);
    assert_int_equal(arg_info(named, "out").origin, KN_FROM_CODE);
    assert_int_equal(arg_info(named, "table").access, KN_READ_ONLY);
    assert_int_equal(arg_info(named, "raw").access, KN_READ_ONLY);
    assert_int_equal(arg_info(others, "volume").kind, KN_ARG_IMAGE);
    assert_int_equal(arg_info(others, "volume").shape, KN_IMAGE_3D);
    assert_int_equal(arg_info(others, "volume").access, KN_READ_ONLY);
    assert_int_equal(arg_info(others, "picture").access, KN_WRITE_ONLY);
    assert_int_equal(arg_info(others, "sampler").kind, KN_ARG_OTHER);
    assert_int_equal(kernel_info(others).arg_count, 4);
    assert_status(kn_get_arg_info(kn, others, 4, &(kn_arg_info){0}), KN_ERROR_RANGE);
    assert_status(kn_set_bytes(kn, others, "sampler", &(void *){NULL}, sizeof(void *)),
                  KN_ERROR_TYPE);
}

TEST(a_wrong_name_says_which_names_there_are)
{
    const kn_kernel scale = kernel_from("words.cl", "scale");
    assert_status(kn_set_float(kn, scale, "facter", 1), KN_ERROR_NAME);
    assert_error_has("words.cl");
    assert_error_has("scale");
    assert_error_has("facter");
    assert_error_has("position, factor");
    const char *const names[] = {"2", "", "-1", "1x", "4294967297", "18446744073709551617"};
    for (size_t i = 0; i < TEST_COUNT(names); i++)
        assert_status(kn_set_float(kn, scale, names[i], 1), KN_ERROR_NAME);
    assert_status(kn_set_float(kn, scale, NULL, 1), KN_ERROR_USAGE);
}

TEST(a_wrong_type_says_which_was_expected)
{
    const kn_kernel k = kernel_with_out("vectors");
    const float values[4] = {0};
    assert_status(kn_set_float(kn, k, "f3", 1), KN_ERROR_TYPE);
    assert_error_has("float3");
    assert_error_has("f3");
    assert_status(kn_set_vector(kn, k, "f3", KN_FLOAT, 4, values), KN_ERROR_TYPE);
    assert_status(kn_set_vector(kn, k, "f3", KN_INT, 3, values), KN_ERROR_TYPE);
    assert_status(kn_set_bytes(kn, k, "f3", values, 12), KN_ERROR_TYPE);
    assert_status(kn_set_bytes(kn, k, "out", values, sizeof(void *)), KN_ERROR_TYPE);
    assert_status(kn_set_float(kn, k, "out", 1), KN_ERROR_TYPE);
    assert_status(kn_set_buffer(kn, k, "f2", out), KN_ERROR_TYPE);
    assert_status(kn_set_local(kn, k, "out", 16), KN_ERROR_TYPE);
    assert_status(kn_set_vector(kn, k, "f3", KN_FLOAT, 3, NULL), KN_ERROR_USAGE);
    assert_int_not_equal(kn_set_vector(kn, k, "f3", (kn_scalar)99, 3, values), KN_OK);
    assert_int_not_equal(kn_set_vector(kn, k, "f3", KN_FLOAT, UINT32_MAX, values), KN_OK);
}

TEST(an_unset_argument_is_named)
{
    const kn_kernel add = kernel_from("words.cl", "add");
    assert_ok(kn_set_buffer(kn, add, "x", counting_buffer(1, 0)));
    assert_status(kn_run(kn, add, 1), KN_ERROR_UNSET);
    assert_error_has("amount");
}

TEST(each_handle_has_its_own_arguments)
{
    const kn_buffer first = counting_buffer(1, 0), second = counting_buffer(1, 0);
    const kn_kernel one = adder(first, 1), ten = adder(second, 10);
    for (int round = 0; round < 2; round++) {
        assert_ok(kn_run(kn, one, 1));
        assert_ok(kn_run(kn, ten, 1));
    }
    assert_int_equal(word_at(first, 0), 2);
    assert_int_equal(word_at(second, 0), 20);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(every_scalar_arrives),
        ENTRY(every_scalar_arrives_as_text_to_the_last_bit),
        ENTRY(text_that_does_not_fit_is_refused_and_changes_nothing),
        ENTRY(vectors_arrive_from_packed_values),
        ENTRY(doubles_arrive_where_the_device_has_them),
        ENTRY(matrices_fit_vectors_and_structs_padded_or_not),
        ENTRY(typedefs_and_structs_work),
        ENTRY(an_element_size_must_be_a_multiple_of_the_pointers_type),
        ENTRY(reflection_sees_through_typedefs),
        ENTRY(reflection_gives_access_shape_and_what_is_bound),
        ENTRY(a_wrong_name_says_which_names_there_are),
        ENTRY(a_wrong_type_says_which_was_expected),
        ENTRY(an_unset_argument_is_named),
        ENTRY(each_handle_has_its_own_arguments),
    };
    return RUN_WITHOUT_GL(tests);
}
