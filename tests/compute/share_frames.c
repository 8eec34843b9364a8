/* Pairs of kn_begin and kn_end. */
#include "fixture.h"

#define WORDS ((size_t)64)

static kn_buffer shared_buffer(uint32_t first)
{
    uint32_t *words = counting(WORDS, first);
    const kn_buffer buffer =
        make_buffer((kn_buffer_desc){.size = WORDS * 4, .data = words, .shared = true});
    free(words);
    return buffer;
}

TEST(pairs_do_not_nest)
{
    assert_status(kn_end(kn), KN_ERROR_STATE);
    assert_ok(kn_begin(kn));
    assert_status(kn_begin(kn), KN_ERROR_STATE);
    assert_status(kn_poll(kn), KN_ERROR_STATE);
    assert_status(kn_end(kn), KN_ERROR_STATE);
    assert_ok(kn_begin(kn));
    assert_ok(kn_end(kn));
}

TEST(shared_work_needs_a_pair)
{
    const kn_buffer buffer = shared_buffer(0), plain = counting_buffer(WORDS, 0);
    const kn_image image = make_image((kn_image_desc){.width = 1, .height = 1, .shared = true});
    uint32_t word = 0;
    assert_status(kn_run(kn, adder(buffer, 1), WORDS), KN_ERROR_STATE);
    assert_error_has("kn_begin");
    assert_status(kn_read(kn, buffer, 0, 4, &word), KN_ERROR_STATE);
    assert_status(kn_write(kn, buffer, 0, 4, &word), KN_ERROR_STATE);
    assert_status(kn_fill(kn, buffer, 0, 4, &word, 4), KN_ERROR_STATE);
    assert_status(kn_copy(kn, plain, 0, buffer, 0, 4), KN_ERROR_STATE);
    assert_no_pointer(kn_map(kn, buffer, 0, 4, KN_READ_ONLY), KN_ERROR_STATE);
    assert_status(kn_read_image(kn, image, NULL, 4, &word), KN_ERROR_STATE);
    assert_ok(kn_begin(kn));
    assert_ok(kn_end(kn));
    assert_gl_counts(kn_gl_buffer(kn, buffer), 0, WORDS, 0);
}

TEST(work_is_recorded_with_its_arguments)
{
    const kn_buffer first = shared_buffer(0), second = shared_buffer(0);
    const kn_kernel add = adder(first, 1);
    assert_ok(kn_begin(kn));
    assert_ok(kn_run(kn, add, WORDS));
    assert_ok(kn_set_uint(kn, add, "amount", 10));
    assert_ok(kn_run(kn, add, WORDS));
    assert_ok(kn_set_buffer(kn, add, "x", second));
    assert_ok(kn_run(kn, add, WORDS));
    assert_ok(kn_set_uint(kn, add, "amount", 100));
    assert_ok(kn_end(kn));
    assert_gl_counts(kn_gl_buffer(kn, first), 0, WORDS, 11);
    assert_gl_counts(kn_gl_buffer(kn, second), 0, WORDS, 10);
    frame(add, WORDS);
    assert_gl_counts(kn_gl_buffer(kn, second), 0, WORDS, 110);
}

TEST(one_hand_over_takes_just_the_objects_that_are_used)
{
    kn_buffer buffers[80];
    for (size_t i = 0; i < 80; i++) buffers[i] = shared_buffer(0);
    const kn_kernel add = adder(buffers[0], 1);
    const layer_control *layer = context_info().share == KN_SHARE_GL ? test_sharing_layer() : NULL;
    const uint64_t hand_overs = context_info().hand_overs;
    const long acquires = layer ? layer->acquires : 0,
               acquired = layer ? layer->objects_acquired : 0;
    assert_ok(kn_begin(kn));
    for (size_t i = 0; i < 128; i++) {
        assert_ok(kn_set_buffer(kn, add, "x", buffers[i % 64]));
        assert_ok(kn_run(kn, add, WORDS));
    }
    assert_ok(kn_end(kn));
    assert_int_equal(context_info().hand_overs, hand_overs + 1);
    if (layer) {
        assert_int_equal(layer->acquires, acquires + 1);
        assert_int_equal(layer->objects_acquired, acquired + 64);
    }
    for (size_t i = 0; i < 80; i++)
        assert_gl_counts(kn_gl_buffer(kn, buffers[i]), 0, WORDS, i < 64 ? 2 : 0);
}

TEST(a_pair_without_shared_work_hands_nothing_over)
{
    shared_buffer(0);
    const uint64_t hand_overs = context_info().hand_overs;
    frame(adder(counting_buffer(WORDS, 0), 1), WORDS);
    assert_int_equal(context_info().hand_overs, hand_overs);
}

TEST(a_wait_submits_early_and_the_pair_goes_on)
{
    const kn_buffer buffer = shared_buffer(0), late = shared_buffer(0);
    const kn_kernel add = adder(buffer, 1), add_late = adder(late, 7);
    assert_ok(kn_begin(kn));
    assert_ok(kn_run(kn, add, WORDS));
    assert_buffer_counts(buffer, WORDS, 1);
    assert_ok(kn_run(kn, add, WORDS));
    assert_ok(kn_finish(kn));
    assert_ok(kn_run(kn, add_late, WORDS));
    assert_ok(kn_run(kn, add, WORDS));
    assert_ok(kn_end(kn));
    assert_gl_counts(kn_gl_buffer(kn, buffer), 0, WORDS, 3);
    assert_gl_counts(kn_gl_buffer(kn, late), 0, WORDS, 7);
}

TEST(the_end_reports_the_first_failure_and_the_rest_still_runs)
{
    const kn_buffer buffer = shared_buffer(0);
    const kn_kernel add = adder(buffer, 1);
    assert_ok(kn_begin(kn));
    assert_ok(kn_run(kn, add, WORDS));
    kn_set_uint(kn, add, "amonut", 5);
    kn_set_float(kn, add, "amount", 5);
    assert_ok(kn_run(kn, add, WORDS));
    assert_status(kn_end(kn), KN_ERROR_NAME);
    assert_error_has("amonut");
    assert_gl_counts(kn_gl_buffer(kn, buffer), 0, WORDS, 2);
    frame(add, WORDS);
}

TEST(recorded_work_outlives_the_handles_that_it_uses)
{
    const GLuint name = gl_counting_buffer(WORDS, 0);
    const kn_buffer to = kn_wrap_buffer(kn, name), from = shared_buffer(40),
                    plain = counting_buffer(WORDS, 0);
    const kn_program program =
        load((kn_program_desc){.path = "words.cl", .source = kernel_file("words.cl")});
    const kn_kernel copy = kernel_of(program, "copy");
    assert_ok(kn_set_buffer(kn, copy, "to", to));
    assert_ok(kn_set_buffer(kn, copy, "from", plain));
    assert_ok(kn_begin(kn));
    assert_ok(kn_copy(kn, plain, 0, from, 0, WORDS * 4));
    assert_ok(kn_run(kn, copy, WORDS));
    assert_ok(kn_destroy_buffer(kn, from));
    assert_ok(kn_destroy_buffer(kn, plain));
    assert_ok(kn_destroy_buffer(kn, to));
    assert_ok(kn_destroy_kernel(kn, copy));
    assert_ok(kn_destroy_program(kn, program));
    shared_buffer(999); /* may take a freed slot */
    assert_ok(kn_end(kn));
    assert_gl_counts(name, 0, WORDS, 40);
}

TEST(one_buffer_may_be_two_arguments)
{
    const kn_buffer buffer = shared_buffer(3);
    const kn_kernel copy = kernel_from("words.cl", "copy");
    assert_ok(kn_set_buffer(kn, copy, "to", buffer));
    assert_ok(kn_set_buffer(kn, copy, "from", buffer));
    frame(copy, WORDS);
    assert_gl_counts(kn_gl_buffer(kn, buffer), 0, WORDS, 3);
}

TEST(two_contexts_take_turns_on_one_gl_buffer)
{
    const GLuint name = gl_counting_buffer(WORDS, 0);
    const kn_buffer mine = kn_wrap_buffer(kn, name);
    const kn_kernel add = adder(mine, 1);
    kn_context *other = kn_create(&(kn_desc){.gl_loader = test_gl_loader});
    const kn_buffer theirs = kn_wrap_buffer(other, name);
    uint32_t *words = counting(WORDS, 600);
    frame(add, WORDS);
    kn_begin(other);
    kn_write(other, theirs, 0, WORDS * 4, words);
    const kn_status status = kn_end(other);
    kn_destroy(other);
    free(words);
    assert_int_equal(status, KN_OK);
    frame(add, WORDS);
    assert_gl_counts(name, 0, WORDS, 601);
}

TEST(a_context_can_be_destroyed_in_a_pair)
{
    reopen((kn_desc){0});
    const kn_buffer buffer = shared_buffer(0), mapped = shared_buffer(0);
    const GLuint name = kn_gl_buffer(kn, buffer);
    const kn_kernel add = adder(buffer, 1);
    assert_ok(kn_begin(kn));
    assert_non_null(kn_map(kn, mapped, 0, 4, KN_READ_WRITE));
    assert_ok(kn_run(kn, add, WORDS));
    close_context();
    assert_false(glIsBuffer(name));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(pairs_do_not_nest),
        ENTRY(shared_work_needs_a_pair),
        ENTRY(work_is_recorded_with_its_arguments),
        ENTRY(one_hand_over_takes_just_the_objects_that_are_used),
        ENTRY(a_pair_without_shared_work_hands_nothing_over),
        ENTRY(a_wait_submits_early_and_the_pair_goes_on),
        ENTRY(the_end_reports_the_first_failure_and_the_rest_still_runs),
        ENTRY(recorded_work_outlives_the_handles_that_it_uses),
        ENTRY(one_buffer_may_be_two_arguments),
        ENTRY(two_contexts_take_turns_on_one_gl_buffer),
        ENTRY(a_context_can_be_destroyed_in_a_pair),
    };
    return RUN_WITH_GL(tests);
}
