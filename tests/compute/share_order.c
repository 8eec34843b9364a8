/* What GL does right after kn_end comes after the kernels, however slow those are. Drivers cut
 * corners on reads and uploads that draws do not show. */
#include "fixture.h"

#define WORDS ((size_t)1024)

enum { ROUNDS = 4 };

static void begin_slow_frame(void)
{
    const kn_kernel churn = kernel_from("words.cl", "churn");
    assert_ok(kn_set_buffer(kn, churn, "x", counting_buffer(256, 0)));
    assert_ok(
        kn_set_uint(kn, churn, "rounds", device_info().type == KN_DEVICE_GPU ? 400000 : 20000));
    assert_ok(kn_begin(kn));
    assert_ok(kn_run(kn, churn, 256));
}

static void slow_frame(kn_kernel add, size_t count)
{
    begin_slow_frame();
    assert_ok(kn_run(kn, add, count));
    assert_ok(kn_end(kn));
}

static void check_reads(kn_buffer buffer, size_t count)
{
    const GLuint name = kn_gl_buffer(kn, buffer);
    const kn_kernel add = adder(buffer, 1);
    gl_write_counting(name, 0, count, 0);
    for (uint32_t round = 1; round <= ROUNDS; round++) {
        slow_frame(add, count);
        assert_gl_counts(name, 0, count, round);
    }
}

TEST(each_read_sees_the_latest_frame)
{
    for (size_t count = WORDS; count <= WORDS * 1024; count *= 1024) {
        check_reads(make_buffer((kn_buffer_desc){.size = count * 4, .shared = true}), count);
        check_reads(kn_wrap_buffer(kn, gl_counting_buffer(count, 0)), count);
    }
}

TEST(an_upload_is_not_overtaken)
{
    const GLuint name = gl_counting_buffer(WORDS, 0);
    const kn_kernel add = adder(kn_wrap_buffer(kn, name), 1);
    for (uint32_t round = 1; round <= ROUNDS; round++) {
        uint32_t *words = counting(WORDS, 100 * round);
        slow_frame(add, WORDS);
        glBindBuffer(GL_ARRAY_BUFFER, name);
        glBufferSubData(GL_ARRAY_BUFFER, 0, WORDS * 4, words);
        frame(add, WORDS);
        assert_gl_counts(name, 0, WORDS, 100 * round + 1);
        free(words);
    }
}

TEST(nor_is_new_storage)
{
    for (uint32_t round = 1; round <= ROUNDS; round++) {
        const GLuint name = gl_counting_buffer(WORDS, 0);
        const kn_buffer buffer = kn_wrap_buffer(kn, name);
        const kn_kernel add = adder(buffer, 1);
        slow_frame(add, WORDS);
        gl_respecify(name, WORDS, 100 * round);
        assert_ok(kn_rewrap(kn, buffer));
        frame(add, WORDS);
        assert_gl_counts(name, 0, WORDS, 100 * round + 1);
    }
}

static void check_texture(kn_image image)
{
    const GLuint name = kn_gl_texture(kn, image);
    for (uint32_t round = 0; round < ROUNDS; round++) {
        const pixels painted = pattern(round), uploaded = pattern(100 + round);
        begin_slow_frame();
        assert_ok(kn_write_image(kn, image, NULL, RGBA_SIZE, &painted));
        assert_ok(kn_end(kn));
        if (round < ROUNDS / 2) {
            assert_pixels(gl_texture_pixels(GL_TEXTURE_2D, name, 0), painted, RGBA_SIZE);
            continue;
        }
        glBindTexture(GL_TEXTURE_2D, name);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE,
                        &uploaded);
        assert_pixels(kernel_sees(image), uploaded, RGBA_SIZE);
    }
}

TEST(the_same_holds_for_textures)
{
    const pixels first = pattern(9);
    check_texture(make_image((kn_image_desc){WIDTH, HEIGHT, .shared = true}));
    check_texture(kn_wrap_texture(kn, &(kn_texture_desc){.gl_name = gl_rgba_texture(&first)}));
}

/* Large ones at the two ends of a pair go outside its hand-over. */
TEST(reads_and_writes_of_an_unshared_buffer_keep_their_places)
{
    enum { MANY = 1 << 15 };
    const kn_buffer drawn = make_buffer((kn_buffer_desc){.size = (size_t)MANY * 4, .shared = true});
    const kn_buffer plain = counting_buffer(MANY, 0);
    const kn_kernel add = adder(drawn, 1);
    uint32_t *early = counting(MANY, 100), *late = counting(MANY, 500);
    static uint32_t seen[4][MANY];
    const uint64_t hand_overs = context_info().hand_overs;
    assert_ok(kn_begin(kn));
    kn_read_async(kn, plain, 0, sizeof *seen, seen[0]);
    assert_ok(kn_write(kn, plain, 0, sizeof *seen, early));
    assert_ok(kn_copy(kn, drawn, 0, plain, 0, sizeof *seen));
    assert_ok(kn_write(kn, plain, 0, sizeof *seen, late));
    kn_read_async(kn, plain, 0, sizeof *seen, seen[1]);
    assert_ok(kn_run(kn, add, MANY));
    assert_ok(kn_copy(kn, plain, 0, drawn, 0, sizeof *seen));
    kn_read_async(kn, plain, 0, sizeof *seen, seen[2]);
    assert_ok(kn_write(kn, plain, 0, sizeof *seen, late));
    const kn_ticket last = kn_read_async(kn, plain, 0, sizeof *seen, seen[3]);
    assert_ok(kn_end(kn));
    assert_gl_counts(kn_gl_buffer(kn, drawn), 0, MANY, 101);
    assert_ok(kn_wait(kn, last, NULL));
    const uint32_t firsts[] = {0, 500, 101, 500};
    for (size_t i = 0; i < TEST_COUNT(firsts); i++) assert_counting(seen[i], MANY, firsts[i]);
    assert_int_equal(context_info().hand_overs, hand_overs + 1);
    free(early);
    free(late);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(each_read_sees_the_latest_frame),
        ENTRY(an_upload_is_not_overtaken),
        ENTRY(nor_is_new_storage),
        ENTRY(the_same_holds_for_textures),
        ENTRY(reads_and_writes_of_an_unshared_buffer_keep_their_places),
    };
    return RUN_WITH_GL(tests);
}
