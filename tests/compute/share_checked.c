/* Checked mode names the kernel and buffer that first went wrong, and changes no result. */
#include "fixture.h"

#define COUNT ((size_t)64)

static kn_kernel checked(const char *name, kn_buffer buffer)
{
    const kn_kernel kernel = kernel_from("mistakes.cl", name);
    assert_ok(kn_set_buffer(kn, kernel, "x", buffer));
    return kernel;
}

static kn_buffer labelled(const char *label)
{
    return make_buffer((kn_buffer_desc){.size = COUNT * 4, .shared = true, .label = label});
}

static kn_status pair_of(kn_kernel kernel, size_t count)
{
    assert_ok(kn_begin(kn));
    kn_run(kn, kernel, count);
    return kn_end(kn);
}

TEST(good_work_passes_and_gives_the_same_bytes)
{
    reopen((kn_desc){.validate = true});
    const GLuint name = gl_counting_buffer(COUNT, UINT32_MAX - 100); /* NaNs, were they floats */
    const kn_kernel add = adder(kn_wrap_buffer(kn, name), 5);
    frame(add, COUNT);
    frame(add, COUNT);
    assert_gl_counts(name, 0, COUNT, UINT32_MAX - 90);
    frame(checked("grow", labelled("heights")), COUNT);
    assert_int_equal(hooks.log.errors, 0);
}

TEST(the_first_kernel_to_write_a_nan_is_named)
{
    reopen((kn_desc){.validate = true});
    const kn_buffer heights = labelled("heights");
    const kn_kernel grow = checked("grow", heights), spoil = checked("spoil", heights);
    assert_ok(kn_begin(kn));
    assert_ok(kn_run(kn, grow, COUNT));
    kn_run(kn, spoil, COUNT);
    kn_run(kn, grow, COUNT);
    assert_status(kn_end(kn), KN_ERROR_VALIDATION);
    assert_error_has("'spoil'");
    assert_error_has("heights");
    assert_error_has("NaN");
    assert_error_has("37");
    assert_null(strstr(hooks.log.text, "'grow'"));
}

TEST(a_nan_that_the_host_put_there_is_not_a_kernels_fault)
{
    reopen((kn_desc){.validate = true});
    const kn_buffer heights = labelled("heights");
    assert_ok(kn_begin(kn));
    assert_ok(kn_write(kn, heights, 8, 4, &(float){NAN}));
    assert_ok(kn_end(kn));
    frame(checked("grow", heights), COUNT);
    assert_status(pair_of(checked("spoil", heights), COUNT), KN_ERROR_VALIDATION);
}

TEST(the_padding_of_a_float3_is_not_a_number_anyone_wrote)
{
    reopen((kn_desc){.validate = true});
    frame(checked("pad_with_nan", labelled("normals")), COUNT / 4);
}

TEST(a_write_just_past_the_end_is_named_and_harms_no_neighbour)
{
    reopen((kn_desc){.validate = true});
    const GLuint name = gl_counting_buffer(3 * COUNT, 0);
    const kn_range_desc range = {name, COUNT * 4, COUNT * 4, .label = "victim"};
    uint32_t *memory = counting(2 * COUNT, 0);
    const kn_buffer victims[] = {
        labelled("victim"), kn_wrap_range(kn, &range),
        make_buffer((kn_buffer_desc){.size = COUNT * 4, .label = "victim"}),
        make_buffer((kn_buffer_desc){.size = COUNT * 4, .memory = memory, .label = "victim"})};
    for (size_t i = 0; i < TEST_COUNT(victims); i++) {
        const kn_kernel add = adder(victims[i], 1);
        assert_status(pair_of(add, COUNT + 1), KN_ERROR_VALIDATION);
        assert_error_has("'add'");
        assert_error_has("victim");
        assert_error_has("past");
        frame(add, COUNT);
    }
    assert_gl_counts(name, 2 * COUNT, COUNT, 2 * COUNT);
    close_context();
    assert_counting(memory + COUNT, COUNT, COUNT);
    free(memory);
}

TEST(one_buffer_may_still_be_two_arguments)
{
    reopen((kn_desc){.validate = true});
    const kn_buffer buffer = counting_buffer(COUNT, 0);
    const kn_kernel twice = checked("add_through_both", buffer);
    assert_ok(kn_set_buffer(kn, twice, "y", buffer));
    frame(twice, COUNT);
    assert_buffer_counts(buffer, COUNT, 2);
}

TEST(outside_a_pair_the_launch_itself_reports)
{
    reopen((kn_desc){.validate = true});
    const kn_kernel spoil = checked("spoil", make_buffer((kn_buffer_desc){.size = COUNT * 4}));
    assert_status(kn_run(kn, spoil, COUNT), KN_ERROR_VALIDATION);
    assert_error_has("'x'");
}

TEST(a_nan_in_a_float_image_is_named_too)
{
    reopen((kn_desc){.validate = true});
    const kn_kernel spoil = kernel_from("mistakes.cl", "spoil_image");
    const kn_image_desc desc = {4, 4, .format = KN_RGBA32F, .shared = true, .label = "picture"};
    assert_ok(kn_set_image(kn, spoil, "image", make_image(desc)));
    assert_status(pair_of(spoil, 4), KN_ERROR_VALIDATION);
    assert_error_has("picture");
}

TEST(nothing_is_checked_unless_asked_for)
{
    frame(checked("spoil", labelled("heights")), COUNT);
    assert_int_equal(hooks.log.errors, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(good_work_passes_and_gives_the_same_bytes),
        ENTRY(the_first_kernel_to_write_a_nan_is_named),
        ENTRY(a_nan_that_the_host_put_there_is_not_a_kernels_fault),
        ENTRY(the_padding_of_a_float3_is_not_a_number_anyone_wrote),
        ENTRY(a_write_just_past_the_end_is_named_and_harms_no_neighbour),
        ENTRY(one_buffer_may_still_be_two_arguments),
        ENTRY(outside_a_pair_the_launch_itself_reports),
        ENTRY(a_nan_in_a_float_image_is_named_too),
        ENTRY(nothing_is_checked_unless_asked_for),
    };
    return RUN_WITH_GL(tests);
}
