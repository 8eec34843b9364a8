/* What the routes that copy move, and when. */
#include "fixture.h"

#define WORDS ((size_t)1024)
#define SIZE (WORDS * 4)

static kn_context_info mark;

static kn_buffer wrap(kn_range_desc range)
{
    const kn_buffer buffer = {assert_made(kn_wrap_range(kn, &range))};
    mark = context_info();
    return buffer;
}

/* Since the last call. A route with no copy moves nothing. */
#define assert_moved(zero_copy, fetched, returned)                                                 \
    do {                                                                                           \
        const kn_context_info now = context_info();                                                \
        assert_int_equal(now.bytes_fetched - mark.bytes_fetched, (zero_copy) ? 0 : (fetched));     \
        assert_int_equal(now.bytes_returned - mark.bytes_returned, (zero_copy) ? 0 : (returned));  \
        mark = now;                                                                                \
    } while (0)

TEST(only_the_range_that_is_used_changes_hands)
{
    const GLuint name = gl_counting_buffer(8 * WORDS, 0);
    wrap((kn_range_desc){.gl_buffer = name, .size = SIZE});
    const kn_buffer used = wrap((kn_range_desc){.gl_buffer = name, .offset = SIZE, .size = SIZE});
    const kn_kernel add = adder(used, 1);
    for (int round = 0; round < 3; round++) {
        frame(add, WORDS);
        assert_moved(buffer_info(used).zero_copy, SIZE, SIZE);
    }
}

TEST(a_buffer_changes_hands_once_for_many_launches)
{
    const kn_buffer buffer = wrap((kn_range_desc){.gl_buffer = gl_counting_buffer(WORDS, 0)});
    const kn_kernel add = adder(buffer, 1);
    assert_ok(kn_begin(kn));
    for (int i = 0; i < 5; i++) assert_ok(kn_run(kn, add, WORDS));
    assert_ok(kn_end(kn));
    assert_moved(buffer_info(buffer).zero_copy, SIZE, SIZE);
}

TEST(what_is_only_read_is_never_copied_back)
{
    const kn_buffer from = wrap((kn_range_desc){.gl_buffer = gl_counting_buffer(WORDS, 6)});
    const kn_buffer to = counting_buffer(WORDS, 0);
    const kn_kernel copy = kernel_from("words.cl", "copy");
    assert_ok(kn_set_buffer(kn, copy, "from", from));
    assert_ok(kn_set_buffer(kn, copy, "to", to));
    assert_ok(kn_begin(kn));
    assert_ok(kn_run(kn, copy, WORDS));
    assert_ok(kn_copy(kn, to, 0, from, 0, 4));
    assert_int_equal(word_at(from, 1), 7);
    assert_ok(kn_end(kn));
    assert_buffer_counts(to, WORDS, 6);
    assert_moved(buffer_info(from).zero_copy, SIZE, 0);
}

static void check_fetches_only_when_told(kn_buffer buffer)
{
    const GLuint name = kn_gl_buffer(kn, buffer);
    const bool zero_copy = buffer_info(buffer).zero_copy;
    const kn_kernel add = adder(buffer, 1);
    gl_write_counting(name, 0, WORDS, 10); /* the first use needs no kn_touch */
    frame(add, WORDS);
    assert_moved(zero_copy, SIZE, SIZE);
    frame(add, WORDS);
    assert_moved(zero_copy, 0, SIZE);
    assert_gl_counts(name, 0, WORDS, 12);

    gl_write_counting(name, 0, WORDS, 500);
    assert_ok(kn_touch(kn, buffer));
    frame(add, WORDS);
    assert_moved(zero_copy, SIZE, SIZE);
    frame(add, WORDS);
    assert_moved(zero_copy, 0, SIZE);
    assert_gl_counts(name, 0, WORDS, 502);
}

TEST(an_object_can_be_fetched_only_when_told)
{
    check_fetches_only_when_told(
        wrap((kn_range_desc){.gl_buffer = gl_counting_buffer(WORDS, 0), .fetch = KN_WHEN_TOLD}));
    check_fetches_only_when_told(
        make_buffer((kn_buffer_desc){.size = SIZE, .shared = true, .fetch = KN_WHEN_TOLD}));
}

TEST(a_rewrap_counts_as_being_told)
{
    const GLuint name = gl_counting_buffer(WORDS, 0);
    const kn_buffer buffer = wrap((kn_range_desc){.gl_buffer = name, .fetch = KN_WHEN_TOLD});
    const kn_kernel add = adder(buffer, 1);
    frame(add, WORDS);
    gl_respecify(name, WORDS, 80);
    assert_ok(kn_rewrap(kn, buffer));
    frame(add, WORDS);
    assert_gl_counts(name, 0, WORDS, 81);
}

TEST(a_texture_can_be_fetched_only_when_told)
{
    const pixels first = pattern(1), second = pattern(2);
    const GLuint name = gl_rgba_texture(&first);
    const kn_image image =
        kn_wrap_texture(kn, &(kn_texture_desc){.gl_name = name, .fetch = KN_WHEN_TOLD});
    const bool zero_copy = image_info(image).zero_copy;
    mark = context_info();
    assert_pixels(kernel_sees(image), first, RGBA_SIZE);
    assert_moved(zero_copy, RGBA_SIZE, 0);
    assert_pixels(kernel_sees(image), first, RGBA_SIZE);
    assert_moved(zero_copy, 0, 0);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, &second);
    assert_ok(kn_touch_image(kn, image));
    assert_pixels(kernel_sees(image), second, RGBA_SIZE);
    assert_moved(zero_copy, RGBA_SIZE, 0);
}

TEST(an_object_follows_its_context_unless_it_chooses)
{
    reopen((kn_desc){.fetch = KN_WHEN_TOLD});
    check_fetches_only_when_told(wrap((kn_range_desc){.gl_buffer = gl_counting_buffer(WORDS, 0)}));

    const GLuint name = gl_counting_buffer(WORDS, 0);
    const kn_kernel add =
        adder(wrap((kn_range_desc){.gl_buffer = name, .fetch = KN_EACH_HAND_OVER}), 1);
    frame(add, WORDS);
    gl_write_counting(name, 0, WORDS, 30);
    frame(add, WORDS);
    assert_gl_counts(name, 0, WORDS, 31);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(only_the_range_that_is_used_changes_hands),
        ENTRY(a_buffer_changes_hands_once_for_many_launches),
        ENTRY(what_is_only_read_is_never_copied_back),
        ENTRY(an_object_can_be_fetched_only_when_told),
        ENTRY(a_rewrap_counts_as_being_told),
        ENTRY(a_texture_can_be_fetched_only_when_told),
        ENTRY(an_object_follows_its_context_unless_it_chooses),
    };
    return RUN_WITH_GL(tests);
}
