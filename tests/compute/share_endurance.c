/* Long runs: nothing goes stale, and nothing grows. */
#include "fixture.h"

#define WORDS ((size_t)256)

/* GL rotates the words by one place, and then a kernel adds 1. A stale value on either
 * side loses a step for good. The host looks only now and then, since looking is a wait. */
static void take_turns(kn_buffer buffer, uint32_t frames)
{
    const GLuint name = kn_gl_buffer(kn, buffer), spare = gl_counting_buffer(WORDS, 0);
    const GLsizeiptr size = WORDS * 4;
    const kn_kernel add = adder(buffer, 1);
    gl_write_counting(name, 0, WORDS, 0);
    for (uint32_t done = 1; done <= frames; done++) {
        glBindBuffer(GL_ARRAY_BUFFER, name);
        glBindBuffer(GL_COPY_WRITE_BUFFER, spare);
        glCopyBufferSubData(GL_ARRAY_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0, size);
        glCopyBufferSubData(GL_COPY_WRITE_BUFFER, GL_ARRAY_BUFFER, 4, 0, size - 4);
        glCopyBufferSubData(GL_COPY_WRITE_BUFFER, GL_ARRAY_BUFFER, 0, size - 4, 4);
        frame(add, WORDS);
        if (done % 250 != 0) continue;
        uint32_t seen[WORDS];
        gl_read(name, 0, sizeof seen, seen);
        for (size_t i = 0; i < WORDS; i++) assert_int_equal(seen[i], (i + done) % WORDS + done);
    }
}

TEST(gl_and_cl_write_one_buffer_in_turn_for_ten_thousand_frames)
{
    take_turns(make_buffer((kn_buffer_desc){.size = WORDS * 4, .shared = true}), 10000);
}

TEST(the_same_holds_for_the_games_own_buffer)
{
    take_turns(kn_wrap_buffer(kn, gl_counting_buffer(WORDS, 0)), 10000);
}

typedef struct scene {
    kn_buffer buffers[3];
    kn_kernel add, paint;
    uint32_t word;
} scene;

static void busy_frames(scene *s, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        assert_ok(kn_begin(kn));
        assert_ok(kn_write(kn, s->buffers[2], 0, 4, &i));
        assert_ok(kn_fill(kn, s->buffers[2], 12, 24, (uint32_t[3]){i}, 12));
        for (size_t n = 0; n < TEST_COUNT(s->buffers); n++) {
            assert_ok(kn_set_buffer(kn, s->add, "x", s->buffers[n]));
            assert_ok(kn_set_uint(kn, s->add, "amount", i));
            assert_ok(kn_run(kn, s->add, WORDS - 5));
        }
        assert_ok(
            kn_dispatch(kn, s->paint, &(kn_launch){.size = {WIDTH, HEIGHT}, .group = {1, 1}}));
        const kn_ticket ticket = kn_read_async(kn, s->buffers[2], 0, 4, &s->word);
        assert_ok(kn_end(kn));
        assert_ok(kn_wait(kn, ticket, NULL));
        assert_int_equal(s->word, 2 * i);
        kernel_info(s->add);
    }
}

TEST(a_steady_frame_allocates_nothing_and_keeps_no_objects)
{
    reopen((kn_desc){.hot_reload = true});
    scene s = {.buffers = {kn_wrap_buffer(kn, gl_counting_buffer(WORDS, 0)),
                           make_buffer((kn_buffer_desc){.size = WORDS * 4, .shared = true}),
                           counting_buffer(WORDS, 0)},
               .add = kernel_from("words.cl", "add"),
               .paint = kernel_from("pixels.cl", "paint")};
    assert_ok(kn_set_image(
        kn, s.paint, "image",
        make_image((kn_image_desc){.width = WIDTH, .height = HEIGHT, .shared = true})));
    assert_ok(kn_set_buffer(kn, s.paint, "in", s.buffers[0]));
    busy_frames(&s, 10);
    const long calls = hooks.allocator.calls;
    busy_frames(&s, 300); /* fills the ring of tickets */
    const usage before = measure_usage();
    busy_frames(&s, 600);
    assert_int_equal(hooks.allocator.calls, calls);
    assert_no_growth(before);
}

static void come_and_go(uint32_t count)
{
    const kn_kernel add = kernel_from("words.cl", "add");
    assert_ok(kn_set_uint(kn, add, "amount", 1));
    for (uint32_t i = 0; i < count; i++) {
        const kn_buffer buffer =
            make_buffer((kn_buffer_desc){.size = (size_t)(1 + i % 4) * 32768, .shared = true});
        if (i % 16 == 0) {
            assert_ok(kn_set_buffer(kn, add, "x", buffer));
            frame(add, WORDS);
            assert_gl_counts(kn_gl_buffer(kn, buffer), 0, 1, 1);
        }
        assert_ok(kn_destroy_buffer(kn, buffer));
    }
    assert_ok(kn_destroy_kernel(kn, add));
}

TEST(ten_thousand_buffers_come_and_go_without_a_trace)
{
    come_and_go(200);
    const usage before = measure_usage();
    come_and_go(10000);
    assert_no_growth(before);
}

TEST(thousands_of_small_buffers_live_at_once)
{
    enum { COUNT = 5000, SMALL = 16 };
    static kn_buffer buffers[COUNT];
    reopen((kn_desc){0});
    const kn_kernel add = adder(make_buffer((kn_buffer_desc){.size = 4, .shared = true}), 1);
    const usage before = measure_usage();
    for (uint32_t i = 0; i < COUNT; i++) {
        uint32_t *words = counting(SMALL, i);
        buffers[i] =
            make_buffer((kn_buffer_desc){.size = SMALL * 4, .data = words, .shared = true});
        assert_int_equal(buffer_info(buffers[i]).share, context_info().share);
        free(words);
    }
    const usage full = measure_usage();
    assert_in_range(full.descriptors, 0, before.descriptors + 64);
    assert_true(full.free_device_kib >= before.free_device_kib - 512 * 1024);
    assert_ok(kn_begin(kn));
    for (size_t i = 0; i < COUNT; i += 2) {
        assert_ok(kn_set_buffer(kn, add, "x", buffers[i]));
        assert_ok(kn_run(kn, add, SMALL));
    }
    assert_ok(kn_end(kn));
    for (uint32_t i = 0; i < COUNT; i++)
        assert_gl_counts(kn_gl_buffer(kn, buffers[i]), 0, SMALL, i + (i % 2 == 0));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(gl_and_cl_write_one_buffer_in_turn_for_ten_thousand_frames),
        ENTRY(the_same_holds_for_the_games_own_buffer),
        ENTRY(a_steady_frame_allocates_nothing_and_keeps_no_objects),
        ENTRY(ten_thousand_buffers_come_and_go_without_a_trace),
        ENTRY(thousands_of_small_buffers_live_at_once),
    };
    return RUN_WITH_GL(tests);
}
