/* Making buffers, and what they say of themselves. */
#include "fixture.h"

TEST(a_new_buffer_is_zeroed_even_in_memory_that_was_used)
{
    static const uint8_t zeros[4099];
    uint8_t bytes[sizeof zeros];
    for (int round = 0; round < 4; round++) {
        const kn_buffer buffer = make_buffer((kn_buffer_desc){.size = sizeof zeros});
        assert_ok(kn_read(kn, buffer, 0, sizeof bytes, bytes));
        assert_memory_equal(bytes, zeros, sizeof zeros);
        assert_ok(kn_fill(kn, buffer, 0, sizeof zeros, "x", 1));
        assert_ok(kn_destroy_buffer(kn, buffer));
        assert_ok(kn_finish(kn));
    }
}

TEST(a_buffer_keeps_its_own_copy_of_its_data_and_label)
{
    uint32_t words[] = {4, 5, 6};
    char label[] = "speeds";
    assert_ok(kn_begin(kn));
    const kn_buffer buffer = make_buffer((kn_buffer_desc){.size = sizeof words,
                                                          .element_size = 4,
                                                          .data = words,
                                                          .access = KN_READ_ONLY,
                                                          .label = label});
    memset(words, 0, sizeof words);
    label[0] = 'x';
    assert_ok(kn_end(kn));
    assert_buffer_counts(buffer, 3, 4);

    const kn_buffer_info info = buffer_info(buffer);
    assert_string_equal(info.label, "speeds");
    assert_int_equal(info.size, 12);
    assert_int_equal(info.element_size, 4);
    assert_int_equal(info.access, KN_READ_ONLY);
    assert_int_equal(info.share, KN_SHARE_NONE);
    assert_string_equal(info.reason, "");
    assert_int_equal(info.gl_buffer, 0);
    assert_int_equal(kn_gl_buffer(kn, buffer), 0);
    assert_null(info.memory);
}

TEST(a_buffer_works_in_the_callers_memory_at_any_alignment)
{
    for (size_t skew = 0; skew < 2; skew++) {
        uint32_t *block = counting(1001, 0), *words = block + skew;
        const kn_buffer buffer = make_buffer((kn_buffer_desc){.size = 4000, .memory = words});
        const kn_kernel add = adder(buffer, 3);
        assert_ptr_equal(buffer_info(buffer).memory, words);
        assert_ok(kn_run(kn, add, 1000));
        assert_ptr_equal(kn_map(kn, buffer, 40, 3960, KN_READ_WRITE), words + 10);
        assert_counting(words + 10, 990, 13 + (uint32_t)skew);
        words[10] = 5000;
        assert_ok(kn_unmap(kn, buffer));
        assert_ok(kn_run(kn, add, 1000));
        assert_int_equal(word_at(buffer, 10), 5003);
        assert_ok(kn_destroy_buffer(kn, buffer));
        assert_ok(kn_finish(kn));
        free(block);
    }
}

TEST(access_limits_kernels_but_not_the_host)
{
    const kn_buffer in =
        make_buffer((kn_buffer_desc){.size = 4, .access = KN_READ_ONLY, .label = "input"});
    const kn_buffer out = make_buffer((kn_buffer_desc){.size = 4, .access = KN_WRITE_ONLY});
    const kn_kernel copy = kernel_from("words.cl", "copy");
    assert_status(kn_set_buffer(kn, copy, "to", in), KN_ERROR_TYPE);
    assert_error_has("input");
    assert_status(kn_set_buffer(kn, copy, "from", out), KN_ERROR_TYPE);
    assert_ok(kn_set_buffer(kn, copy, "to", out));
    assert_ok(kn_set_buffer(kn, copy, "from", in));
    assert_ok(kn_write(kn, in, 0, 4, &(uint32_t){31}));
    assert_ok(kn_run(kn, copy, 1));
    assert_int_equal(word_at(out, 0), 31);
}

TEST(the_last_packed_vertex_is_safe_to_load)
{
    float xyz[3 * 1024];
    for (size_t i = 0; i < TEST_COUNT(xyz); i++) xyz[i] = (float)i;
    const kn_buffer buffer =
        make_buffer((kn_buffer_desc){.size = sizeof xyz, .data = xyz, .element_size = 12});
    const kn_kernel scale = kernel_from("words.cl", "scale");
    assert_ok(kn_set_buffer(kn, scale, "position", buffer));
    assert_ok(kn_set_float(kn, scale, "factor", 2));
    assert_ok(kn_run(kn, scale, 1024));
    assert_ok(kn_read(kn, buffer, 0, sizeof xyz, xyz));
    for (size_t i = 0; i < TEST_COUNT(xyz); i++) assert_true(xyz[i] == 2 * (float)i);
}

TEST(a_buffer_too_large_for_the_device_says_so)
{
    const size_t sizes[] = {(size_t)device_info().max_buffer_size + 1, SIZE_MAX / 2, SIZE_MAX};
    for (size_t i = 0; i < TEST_COUNT(sizes); i++) {
        assert_refused(kn_create_buffer(kn, &(kn_buffer_desc){.size = sizes[i], .label = "vast"}),
                       KN_ERROR_MEMORY);
        assert_error_has("vast");
        assert_null(strchr(kn_last_error(kn), '\n'));
    }
}

TEST(a_descriptor_that_makes_no_sense_is_refused)
{
    uint32_t words[4] = {0};
    const kn_buffer_desc bad[] = {
        {.size = 0},
        {.size = 16, .data = words, .memory = words},
        {.size = 16, .access = (kn_access)9},
        {.size = 16, .fetch = (kn_fetch)9},
    };
    for (size_t i = 0; i < TEST_COUNT(bad); i++)
        assert_refused(kn_create_buffer(kn, &bad[i]), KN_ERROR_USAGE);
    assert_refused(kn_create_buffer(kn, NULL), KN_ERROR_USAGE);
}

TEST(nothing_is_shared_without_gl)
{
    assert_refused(kn_create_buffer(kn, &(kn_buffer_desc){.size = 4, .shared = true}),
                   KN_ERROR_UNSUPPORTED);
    assert_refused(kn_create_image(kn, &(kn_image_desc){.width = 1, .height = 1, .shared = true}),
                   KN_ERROR_UNSUPPORTED);
    assert_refused(kn_wrap_buffer(kn, 1), KN_ERROR_UNSUPPORTED);
    assert_refused(kn_wrap_texture(kn, &(kn_texture_desc){.gl_name = 1}), KN_ERROR_UNSUPPORTED);
    assert_int_equal(context_info().share, KN_SHARE_NONE);
    assert_string_equal(context_info().gl_renderer, "");
    assert_string_equal(context_info().gl_binding, "");
}

TEST(a_buffer_can_be_destroyed_while_it_is_mapped)
{
    reopen((kn_desc){0});
    const kn_buffer first = counting_buffer(8, 0), second = counting_buffer(8, 0);
    assert_non_null(kn_map(kn, first, 0, 32, KN_READ_WRITE));
    assert_non_null(kn_map(kn, second, 0, 32, KN_READ_WRITE));
    assert_ok(kn_destroy_buffer(kn, first));
}

/* Past that, copies stand in for the driver's fill. */
TEST(a_fill_of_more_than_a_gibibyte_has_no_seam)
{
    const size_t seam = (size_t)1 << 28, count = seam + 9;
    if (device_info().max_buffer_size < 4 * count) skip_because("the device's buffers are smaller");
    const kn_buffer buffer = make_buffer((kn_buffer_desc){.size = 4 * count});
    assert_ok(kn_fill(kn, buffer, 8, 4 * count - 20, (const uint32_t[]){5, 6}, 8));
    for (size_t i = seam - 2; i < count; i++)
        assert_int_equal(word_at(buffer, i), i < count - 3 ? 5 + i % 2 : 0);
    assert_ok(kn_destroy_buffer(kn, buffer));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(a_new_buffer_is_zeroed_even_in_memory_that_was_used),
        ENTRY(a_buffer_keeps_its_own_copy_of_its_data_and_label),
        ENTRY(a_buffer_works_in_the_callers_memory_at_any_alignment),
        ENTRY(access_limits_kernels_but_not_the_host),
        ENTRY(the_last_packed_vertex_is_safe_to_load),
        ENTRY(a_buffer_too_large_for_the_device_says_so),
        ENTRY(a_descriptor_that_makes_no_sense_is_refused),
        ENTRY(nothing_is_shared_without_gl),
        ENTRY(a_buffer_can_be_destroyed_while_it_is_mapped),
        ENTRY(a_fill_of_more_than_a_gibibyte_has_no_seam),
    };
    return RUN_WITHOUT_GL(tests);
}
