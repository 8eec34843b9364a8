/* The algorithms on the game's own buffer, inside a frame. */
#include "data.h"

enum { COUNT = 5000 };

TEST(a_warm_frame_is_one_hand_over_and_allocates_nothing)
{
    const GLuint name = gl_counting_buffer(COUNT, 0);
    const kn_view keys = {kn_wrap_buffer(kn, name), .count = COUNT};
    const kn_view flags = {counting_buffer(COUNT, 0), .count = COUNT};
    const kn_view kept = {counting_buffer(COUNT, 0), .count = COUNT};
    const kn_buffer answers = make_buffer((kn_buffer_desc){8, .shared = true});
    for (uint32_t round = 0; round < 12; round++) {
        const long calls = hooks.allocator.calls;
        const uint64_t hand_overs = context_info().hand_overs;
        gl_write_counting(name, 0, COUNT, round);
        assert_ok(kn_begin(kn));
        assert_ok(kn_sort(kn, &(kn_sort_desc){keys, .descending = true}));
        assert_ok(kn_compact(kn, &(kn_compact_desc){flags, keys, kept, .kept = {answers, 0}}));
        assert_ok(kn_reduce(
            kn, &(kn_reduce_desc){kept, {answers, 4}, KN_MAXIMUM, .limit = {answers, 0}}));
        assert_ok(kn_scan(kn, &(kn_scan_desc){.input = keys}));
        assert_ok(kn_end(kn));

        const uint32_t greatest = round + COUNT - 1;
        assert_gl_counts(kn_gl_buffer(kn, answers), 0, 1, COUNT - 1);
        assert_gl_counts(kn_gl_buffer(kn, answers), 1, 1, greatest - 1);
        assert_gl_counts(name, 2, 1, 2 * greatest - 1);
        assert_ok(kn_finish(kn));
        if (round == 0) continue;
        assert_int_equal(hooks.allocator.calls, calls);
        assert_int_equal(context_info().hand_overs, hand_overs + 1);
    }
    assert_status(kn_sort(kn, &(kn_sort_desc){.keys = keys}), KN_ERROR_STATE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(a_warm_frame_is_one_hand_over_and_allocates_nothing),
    };
    return RUN_WITH_GL(tests);
}
