/* Which work items run, and in which groups. */
#include "fixture.h"

#define SLACK ((size_t)1024)

static kn_buffer bind_zeros(kn_kernel kernel, size_t count)
{
    const kn_buffer buffer = make_buffer((kn_buffer_desc){.size = count * 4});
    assert_ok(kn_set_buffer(kn, kernel, "x", buffer));
    return buffer;
}

/* The words from `start` to `end` hold `value`, and the rest 0. Destroys the buffer. */
static void expect(kn_buffer buffer, size_t start, size_t end, uint32_t value)
{
    const size_t size = buffer_info(buffer).size;
    const uint32_t *words = kn_map(kn, buffer, 0, size, KN_READ_ONLY);
    assert_non_null(words);
    for (size_t i = 0; i < size / 4; i++)
        if (words[i] != (i >= start && i < end ? value : 0))
            fail_msg("word %zu is %u after a launch from %zu to %zu", i, words[i], start, end);
    assert_ok(kn_unmap(kn, buffer));
    assert_ok(kn_destroy_buffer(kn, buffer));
}

TEST(exactly_count_items_run_once_each)
{
    const size_t counts[] = {0, 1, 2, 63, 64, 65, 257, 4096, 4099, 65537, 1000003};
    const kn_kernel mark = kernel_from("launches.cl", "mark");
    for (size_t i = 0; i < TEST_COUNT(counts); i++) {
        const kn_buffer buffer = bind_zeros(mark, counts[i] + SLACK);
        assert_ok(kn_run(kn, mark, counts[i]));
        expect(buffer, 0, counts[i], 1);
    }
}

TEST(a_prime_count_runs_in_wide_groups_where_the_kernel_cannot_tell)
{
    const kn_kernel mark = kernel_from("launches.cl", "mark");
    bind_zeros(mark, 1000003);
    assert_ok(kn_run(kn, mark, 1000003));
    assert_true(kernel_info(mark).last_group[0] >= 32);
    assert_int_equal(kernel_info(mark).launches, 1);
}

TEST(the_global_size_is_the_count_even_through_a_function)
{
    const size_t counts[] = {1, 1009, 4096, 3 * 1009, 65537};
    const kn_kernel kernel = kernel_from("groups.cl", "global_size");
    for (size_t i = 0; i < TEST_COUNT(counts); i++) {
        const kn_buffer buffer = bind_zeros(kernel, counts[i] + SLACK);
        assert_ok(kn_run(kn, kernel, counts[i]));
        expect(buffer, 0, counts[i], (uint32_t)counts[i]);
    }
}

TEST(the_global_size_is_the_count_even_through_a_pasted_name)
{
    const kn_kernel kernel =
        kernel_of(load((kn_program_desc){
                      .source = "#define ASK(what) get_global_##what(0)\n"
                                "kernel void k(global uint *x) { x[ASK(id)] = ASK(size); }"}),
                  "k");
    const kn_buffer buffer = bind_zeros(kernel, 65537);
    assert_ok(kn_run(kn, kernel, 65537));
    expect(buffer, 0, 65537, 65537);
}

TEST(the_global_size_is_the_count_even_through_a_name_with_a_pasted_ending)
{
    const char *const sources[] = {
        "uint whole_size(void) { return get_global_size(0); }\n"
        "#define SIZE(of) of ## /* a comment */ _size()\n"
        "kernel void k(global uint *x) { x[get_global_id(0)] = SIZE(whole); }",
        "uint unused(void) { return get_local_id(0); }\n"
        "#define SIZE(of) of##_global##_size(0)\n"
        "kernel void k(global uint *x) { x[get_global_id(0)] = SIZE(get); }",
        "#define SIZE(of) of##_size(0)\n"
        "kernel void k(global uint *x) { x[get_global_id(0)] = SIZE(get_global); }",
        "uint whole_size(void) { return get_global_size(0); }\n"
        "#define WHOLE(what) whole##what()\n"
        "kernel void k(global uint *x) { x[get_global_id(0)] = WHOLE(_size); }"};
    for (size_t i = 0; i < TEST_COUNT(sources); i++) {
        const kn_kernel kernel = kernel_of(load((kn_program_desc){.source = sources[i]}), "k");
        const kn_buffer buffer = bind_zeros(kernel, 65537);
        assert_ok(kn_run(kn, kernel, 65537));
        expect(buffer, 0, 65537, 65537);
    }
}

TEST(a_pasted_ending_does_not_narrow_the_groups_for_what_it_cannot_name)
{
    const kn_kernel kernel = kernel_of(
        load((kn_program_desc){
            .source =
                "uint unused(void) { return get_group_id(0); }\n"
                "#define AT(view) view[view##_at]\n"
                "kernel void k(global uint *x) { size_t x_at = get_global_id(0); AT(x) = 1; }"}),
        "k");
    const kn_buffer buffer = bind_zeros(kernel, 65537);
    assert_ok(kn_run(kn, kernel, 65537));
    assert_true(kernel_info(kernel).last_group[0] >= 32);
    expect(buffer, 0, 65537, 1);
}

TEST(an_offset_moves_an_awkward_count)
{
    const kn_kernel mark = kernel_from("launches.cl", "mark");
    const kn_buffer buffer = bind_zeros(mark, 70000);
    assert_ok(kn_dispatch(kn, mark, &(kn_launch){.size = {65537}, .offset = {13}}));
    expect(buffer, 13, 65550, 1);
}

TEST(awkward_boxes_are_covered_once_in_two_and_three_dimensions)
{
    enum { X = 140, Y = 72, Z = 8 };
    static uint32_t seen[Z][Y][X];
    const kn_launch launches[] = {{.size = {131, 67}},
                                  {.size = {128, 64}},
                                  {.size = {67, 19, 5}, .offset = {3, 2, 1}},
                                  {.size = {1, 67}}};
    const kn_kernel mark = kernel_from("launches.cl", "mark_3d");
    assert_ok(kn_set_uint(kn, mark, "width", X));
    assert_ok(kn_set_uint(kn, mark, "height", Y));
    for (const kn_launch *launch = launches; launch < launches + TEST_COUNT(launches); launch++) {
        const kn_buffer buffer = bind_zeros(mark, sizeof seen / 4);
        assert_ok(kn_dispatch(kn, mark, launch));
        assert_ok(kn_read(kn, buffer, 0, sizeof seen, seen));
        for (size_t i = 0; i < sizeof seen / 4; i++) {
            const size_t at[] = {i % X, i / X % Y, i / X / Y};
            bool inside = true;
            for (int d = 0; d < 3; d++)
                inside &= at[d] - launch->offset[d] < (launch->size[d] ? launch->size[d] : 1);
            assert_int_equal(seen[at[2]][at[1]][at[0]], inside);
        }
    }
}

TEST(a_kernel_sees_the_shape_that_was_asked_for)
{
    const kn_kernel shape = kernel_from("groups.cl", "shape");
    const kn_buffer buffer = bind_zeros(shape, 10);
    uint32_t seen[10];
    assert_ok(kn_dispatch(
        kn, shape, &(kn_launch){.size = {12, 6, 4}, .offset = {5, 7, 9}, .group = {4, 3, 2}}));
    assert_ok(kn_read(kn, buffer, 0, sizeof seen, seen));
    assert_memory_equal(seen, ((uint32_t[]){12, 6, 4, 5, 7, 9, 4, 3, 2, 3}), sizeof seen);
    assert_memory_equal(kernel_info(shape).last_group, ((size_t[]){4, 3, 2}), 3 * sizeof(size_t));

    assert_ok(kn_dispatch(kn, shape, &(kn_launch){.size = {7, 11}}));
    assert_ok(kn_read(kn, buffer, 0, sizeof seen, seen));
    assert_memory_equal(seen, ((uint32_t[]){7, 11, 1, 0, 0, 0}), 24);
    assert_int_equal(seen[9], 2);
}

TEST(an_empty_dimension_runs_nothing)
{
    const kn_kernel mark = kernel_from("launches.cl", "mark");
    const kn_buffer buffer = bind_zeros(mark, 64);
    kn_ticket ticket = {0};
    assert_ok(kn_dispatch(kn, mark, &(kn_launch){0}));
    assert_ok(kn_dispatch(kn, mark, &(kn_launch){.size = {0, 4}}));
    assert_ok(
        kn_dispatch(kn, mark, &(kn_launch){.dimensions = 2, .size = {64, 0}, .ticket = &ticket}));
    assert_ok(kn_wait(kn, ticket, NULL));
    expect(buffer, 0, 0, 0);
}

TEST(a_required_group_size_gets_whole_groups)
{
    const kn_kernel kernel = kernel_from("groups.cl", "whole_groups");
    const kn_buffer buffer = bind_zeros(kernel, SLACK);
    assert_memory_equal(kernel_info(kernel).required_group, ((size_t[]){64, 1, 1}),
                        3 * sizeof(size_t));
    assert_status(kn_dispatch(kn, kernel, &(kn_launch){.size = {64}, .group = {32}}),
                  KN_ERROR_RANGE);
    assert_ok(kn_run(kn, kernel, 65));
    expect(buffer, 0, 128, 64);
}

TEST(a_launch_that_does_not_fit_is_refused)
{
    const kn_kernel mark = kernel_from("launches.cl", "mark");
    const size_t too_many = 2 * kernel_info(mark).max_group_size;
    const kn_buffer buffer = bind_zeros(mark, too_many);
    assert_status(kn_dispatch(kn, mark, &(kn_launch){.size = {100}, .group = {64}}),
                  KN_ERROR_RANGE);
    assert_status(kn_dispatch(kn, mark, &(kn_launch){.size = {too_many}, .group = {too_many}}),
                  KN_ERROR_RANGE);
    assert_status(kn_dispatch(kn, mark, &(kn_launch){.size = {128, 128}, .group = {128, 128}}),
                  KN_ERROR_RANGE);
    assert_status(kn_dispatch(kn, mark, &(kn_launch){.size = {64}, .offset = {SIZE_MAX - 8}}),
                  KN_ERROR_RANGE);
    assert_status(kn_dispatch(kn, mark, &(kn_launch){.dimensions = 4, .size = {1, 1, 1}}),
                  KN_ERROR_USAGE);
    assert_status(kn_dispatch(kn, mark, NULL), KN_ERROR_USAGE);
    expect(buffer, 0, 0, 0);
}

static void check_reverses(kn_kernel reverse, size_t count, size_t group)
{
    const kn_buffer buffer = counting_buffer(count, 0);
    assert_ok(kn_set_buffer(kn, reverse, "x", buffer));
    assert_ok(kn_dispatch(kn, reverse, &(kn_launch){.size = {count}, .group = {group}}));
    const size_t used = kernel_info(reverse).last_group[0];
    assert_true(used && count % used == 0 && (!group || used == group));
    const uint32_t *words = kn_map(kn, buffer, 0, count * 4, KN_READ_ONLY);
    assert_non_null(words);
    for (size_t i = 0; i < count; i++)
        assert_int_equal(words[i], i - i % used + (used - 1 - i % used));
    assert_ok(kn_unmap(kn, buffer));
}

TEST(local_memory_is_given_or_follows_the_group)
{
    const kn_kernel reverse = kernel_from("groups.cl", "reverse");
    assert_ok(kn_set_local(kn, reverse, "scratch", 64 * 4));
    check_reverses(reverse, 256, 64);
    assert_ok(kn_set_local(kn, reverse, "scratch", KN_LOCAL_AUTO));
    check_reverses(reverse, 512, 256);
    check_reverses(reverse, 64 * 1009, 0);

    kn_status status = kn_set_local(kn, reverse, "scratch", (size_t)device_info().local_memory + 1);
    if (status == KN_OK) status = kn_run(kn, reverse, 64);
    assert_status(status, KN_ERROR_RANGE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(exactly_count_items_run_once_each),
        ENTRY(a_prime_count_runs_in_wide_groups_where_the_kernel_cannot_tell),
        ENTRY(the_global_size_is_the_count_even_through_a_function),
        ENTRY(the_global_size_is_the_count_even_through_a_pasted_name),
        ENTRY(the_global_size_is_the_count_even_through_a_name_with_a_pasted_ending),
        ENTRY(a_pasted_ending_does_not_narrow_the_groups_for_what_it_cannot_name),
        ENTRY(an_offset_moves_an_awkward_count),
        ENTRY(awkward_boxes_are_covered_once_in_two_and_three_dimensions),
        ENTRY(a_kernel_sees_the_shape_that_was_asked_for),
        ENTRY(an_empty_dimension_runs_nothing),
        ENTRY(a_required_group_size_gets_whole_groups),
        ENTRY(a_launch_that_does_not_fit_is_refused),
        ENTRY(local_memory_is_given_or_follows_the_group),
    };
    return RUN_WITHOUT_GL(tests);
}
