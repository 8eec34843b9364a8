/* The game's GL buffers and ranges of them, and GL buffers that Knead makes. */
#include "fixture.h"

#define WORDS ((size_t)1024)

static kn_buffer wrap(GLuint name)
{
    return (kn_buffer){assert_made(kn_wrap_buffer(kn, name))};
}

static kn_buffer wrap_words(GLuint name, size_t start, size_t count)
{
    const kn_range_desc range = {.gl_buffer = name, .offset = start * 4, .size = count * 4};
    return (kn_buffer){assert_made(kn_wrap_range(kn, &range))};
}

TEST(the_context_shares_as_it_was_asked_to)
{
    const kn_context_info info = context_info();
    if (test_share() != KN_SHARE_AUTO) assert_int_equal(info.share, test_share());
    assert_string_equal(kn_share_reason(kn, info.share), "");
    assert_string_equal(info.gl_renderer, (const char *)glGetString(GL_RENDERER));
    assert_string_equal(info.gl_binding, test_gl_binding());
}

TEST(ten_frames_scale_packed_positions_as_the_host_would)
{
    float xyz[3 * 331], seen[TEST_COUNT(xyz)];
    for (size_t i = 0; i < TEST_COUNT(xyz); i++) xyz[i] = sinf((float)i);
    const GLuint name = gl_counting_buffer(TEST_COUNT(xyz), 0);
    glBufferSubData(GL_ARRAY_BUFFER, 0, sizeof xyz, xyz);
    const kn_kernel scale = kernel_from("words.cl", "scale");
    assert_ok(kn_set_buffer(kn, scale, "position", wrap(name)));
    assert_ok(kn_set_float(kn, scale, "factor", 1.01F));
    for (int round = 0; round < 10; round++) {
        frame(scale, 331);
        for (size_t i = 0; i < TEST_COUNT(xyz); i++) xyz[i] *= 1.01F;
    }
    gl_read(name, 0, sizeof seen, seen);
    assert_memory_equal(seen, xyz, sizeof xyz);
}

TEST(a_buffer_that_knead_makes_is_a_gl_buffer_until_it_is_destroyed)
{
    const kn_buffer buffer = make_buffer((kn_buffer_desc){.size = WORDS * 4, .shared = true});
    const GLuint name = kn_gl_buffer(kn, buffer);
    const kn_buffer_info info = buffer_info(buffer);
    assert_int_equal(info.gl_buffer, name);
    assert_int_equal(info.gl_offset, 0);
    assert_int_equal(info.share, context_info().share);
    assert_int_equal(info.zero_copy, info.share != KN_SHARE_COPY);
    assert_string_equal(info.reason, "");

    static const uint32_t zeros[WORDS];
    uint32_t seen[WORDS];
    gl_read(name, 0, sizeof seen, seen);
    assert_memory_equal(seen, zeros, sizeof zeros);
    gl_write_counting(name, 0, WORDS, 70);
    frame(adder(buffer, 1), WORDS);
    assert_gl_counts(name, 0, WORDS, 71);

    assert_ok(kn_destroy_buffer(kn, buffer));
    assert_ok(kn_finish(kn));
    assert_false(glIsBuffer(name));
}

TEST(a_wrapped_buffer_stays_the_games)
{
    reopen((kn_desc){0});
    const GLuint name = gl_counting_buffer(WORDS, 0);
    const kn_buffer first = wrap(name);
    assert_int_equal(kn_gl_buffer(kn, first), name);
    assert_int_equal(buffer_info(first).size, WORDS * 4);
    if (context_info().share == KN_SHARE_GL) assert_true(buffer_info(first).zero_copy);
    frame(adder(first, 1), WORDS);
    assert_ok(kn_destroy_buffer(kn, first));
    frame(adder(wrap(name), 1), WORDS);
    close_context();
    assert_gl_counts(name, 0, WORDS, 2);
}

TEST(a_kernel_that_writes_a_part_leaves_the_rest)
{
    for (kn_access access = KN_READ_WRITE; access <= KN_WRITE_ONLY; access += 2) {
        const GLuint name = gl_counting_buffer(WORDS, 0);
        const kn_kernel count_up = kernel_from("words.cl", "count_up");
        assert_ok(kn_set_buffer(
            kn, count_up, "x",
            kn_wrap_range(kn, &(kn_range_desc){.gl_buffer = name, .access = access})));
        assert_ok(kn_set_uint(kn, count_up, "first", 9000));
        frame(count_up, 64);
        gl_write_counting(name, 64, WORDS - 64, 300);
        frame(count_up, 64);
        assert_gl_counts(name, 0, 64, 9000);
        assert_gl_counts(name, 64, WORDS - 64, 300);
    }
}

TEST(a_range_starts_at_any_word_and_only_it_changes)
{
    const size_t starts[] = {0, 1, 3, 32, 33, 256, WORDS - 64};
    for (size_t i = 0; i < TEST_COUNT(starts); i++) {
        const GLuint name = gl_counting_buffer(WORDS, 0);
        const kn_buffer range = wrap_words(name, starts[i], 64);
        assert_int_equal(buffer_info(range).gl_offset, starts[i] * 4);
        assert_int_equal(buffer_info(range).size, 256);
        frame(adder(range, 5000), 64);
        uint32_t seen[WORDS];
        gl_read(name, 0, sizeof seen, seen);
        for (size_t n = 0; n < WORDS; n++)
            assert_int_equal(seen[n], n + (n >= starts[i] && n < starts[i] + 64 ? 5000 : 0));
    }
}

TEST(neighbouring_ranges_work_in_one_pair_while_gl_writes_another)
{
    const GLuint name = gl_counting_buffer(WORDS, 0);
    const kn_buffer first = wrap_words(name, 0, 65), second = wrap_words(name, 65, 191);
    const kn_buffer third = wrap_words(name, 256, 64), rest = wrap_words(name, 512, 0);
    assert_int_equal(buffer_info(rest).size, 512 * 4);
    const kn_kernel adds[] = {adder(first, 1000), adder(second, 2000), adder(rest, 3000)};
    for (uint32_t round = 1; round <= 2; round++) {
        gl_write_counting(name, 320, 192, 77 * round);
        assert_ok(kn_begin(kn));
        assert_ok(kn_run(kn, adds[0], 65));
        assert_ok(kn_run(kn, adds[1], 191));
        assert_ok(kn_run(kn, adds[2], 512));
        assert_ok(kn_copy(kn, third, 0, second, 0, 256));
        assert_ok(kn_end(kn));
        assert_gl_counts(name, 0, 65, 1000 * round);
        assert_gl_counts(name, 65, 191, 65 + 2000 * round);
        assert_gl_counts(name, 256, 64, 65 + 2000 * round);
        assert_gl_counts(name, 320, 192, 77 * round);
        assert_gl_counts(name, 512, 512, 512 + 3000 * round);
    }
    assert_ok(kn_destroy_buffer(kn, first));
    frame(adds[2], 512);
    assert_gl_counts(name, 512, 512, 512 + 9000);
}

TEST(a_bad_range_is_refused)
{
    const GLuint name = gl_counting_buffer(WORDS, 0);
    wrap_words(name, 100, 100);
    const kn_range_desc senseless[] = {
        {.gl_buffer = 0},
        {.gl_buffer = 987654},
        {.gl_buffer = name},
        {.gl_buffer = name, .offset = 2, .size = 4},
        {.gl_buffer = name, .offset = 396, .size = 8},
        {.gl_buffer = name, .offset = 796, .size = 8},
    };
    const kn_range_desc outside[] = {
        {.gl_buffer = name, .offset = WORDS * 4 - 4, .size = 8},
        {.gl_buffer = name, .offset = WORDS * 4 + 4},
        {.gl_buffer = name, .offset = 800, .size = SIZE_MAX - 3},
    };
    for (size_t i = 0; i < TEST_COUNT(senseless); i++)
        assert_refused(kn_wrap_range(kn, &senseless[i]), KN_ERROR_USAGE);
    for (size_t i = 0; i < TEST_COUNT(outside); i++)
        assert_refused(kn_wrap_range(kn, &outside[i]), KN_ERROR_RANGE);
    assert_false(glIsBuffer(987654));

    uint32_t word = 0;
    assert_refused(
        kn_create_buffer(kn, &(kn_buffer_desc){.size = 4, .memory = &word, .shared = true}),
        KN_ERROR_USAGE);
    assert_refused(kn_create_buffer(kn, &(kn_buffer_desc){.size = SIZE_MAX / 2, .shared = true}),
                   KN_ERROR_MEMORY);
}

TEST(rewrap_keeps_the_handle_and_its_bindings)
{
    const GLuint name = gl_counting_buffer(WORDS, 0);
    const kn_buffer buffer = wrap(name);
    const kn_kernel add = adder(buffer, 1);
    const size_t counts[] = {WORDS, 8 * WORDS, 64};
    frame(add, WORDS);
    for (uint32_t i = 0; i < TEST_COUNT(counts); i++) {
        gl_respecify(name, counts[i], 100 * i);
        assert_ok(kn_rewrap(kn, buffer));
        assert_int_equal(buffer_info(buffer).size, counts[i] * 4);
        frame(add, counts[i]);
        assert_gl_counts(name, 0, counts[i], 100 * i + 1);
    }
}

TEST(one_rewrap_renews_every_range)
{
    const GLuint name = gl_counting_buffer(WORDS, 0);
    const kn_buffer head = wrap_words(name, 0, 64), tail = wrap_words(name, 512, 0);
    const kn_kernel add = adder(tail, 1);
    frame(add, 512);
    gl_respecify(name, 2 * WORDS, 7);
    assert_ok(kn_rewrap(kn, head));
    assert_int_equal(buffer_info(head).size, 256);
    assert_int_equal(buffer_info(tail).size, (2 * WORDS - 512) * 4);
    frame(add, 2 * WORDS - 512);
    assert_gl_counts(name, 0, 512, 7);
    assert_gl_counts(name, 512, 2 * WORDS - 512, 520);
}

TEST(a_range_that_no_longer_fits_fails_until_it_does)
{
    const GLuint name = gl_counting_buffer(WORDS, 0);
    const kn_buffer range = wrap_words(name, 512, 64);
    const kn_kernel add = adder(range, 1);
    gl_respecify(name, 520, 0);
    assert_status(kn_rewrap(kn, range), KN_ERROR_RANGE);
    assert_ok(kn_begin(kn));
    assert_int_not_equal(kn_run(kn, add, 64), KN_OK);
    assert_int_not_equal(kn_read(kn, range, 0, 4, &(uint32_t){0}), KN_OK);
    assert_int_not_equal(kn_end(kn), KN_OK);
    assert_gl_counts(name, 0, 520, 0);

    gl_respecify(name, WORDS, 0);
    assert_ok(kn_rewrap(kn, range));
    frame(add, 64);
    assert_gl_counts(name, 512, 64, 513);
}

TEST(rewrap_works_in_a_pair_only_before_the_buffer_is_used)
{
    const GLuint name = gl_counting_buffer(WORDS, 0);
    const kn_buffer buffer = wrap_words(name, 0, 64), sibling = wrap_words(name, 64, 64);
    const kn_kernel add = adder(buffer, 1);
    assert_ok(kn_begin(kn));
    gl_respecify(name, WORDS, 40);
    assert_ok(kn_rewrap(kn, buffer));
    assert_ok(kn_run(kn, add, 64));
    assert_status(kn_rewrap(kn, buffer), KN_ERROR_STATE);
    assert_status(kn_rewrap(kn, sibling), KN_ERROR_STATE);
    assert_status(kn_end(kn), KN_ERROR_STATE);
    assert_gl_counts(name, 0, 64, 41);
}

TEST(immutable_storage_works_whatever_its_flags)
{
    if (!GLAD_GL_VERSION_4_4) skip_because("immutable storage needs GL 4.4");
    const GLbitfield persistent = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    const GLbitfield flags[] = {0, GL_DYNAMIC_STORAGE_BIT, GL_MAP_READ_BIT, persistent,
                                persistent | GL_MAP_READ_BIT};
    uint32_t *words = counting(WORDS, 3);
    for (size_t i = 0; i < TEST_COUNT(flags); i++) {
        GLuint name = 0;
        GLint is_mapped = 0;
        glGenBuffers(1, &name);
        glBindBuffer(GL_ARRAY_BUFFER, name);
        glBufferStorage(GL_ARRAY_BUFFER, WORDS * 4, words, flags[i]);
        const bool keeps_mapping = flags[i] & GL_MAP_PERSISTENT_BIT;
        if (keeps_mapping)
            assert_non_null(glMapBufferRange(GL_ARRAY_BUFFER, 0, WORDS * 4, flags[i]));
        frame(adder(wrap(name), 4), WORDS);
        assert_gl_counts(name, 0, WORDS, 7);
        glGetBufferParameteriv(GL_ARRAY_BUFFER, GL_BUFFER_MAPPED, &is_mapped);
        assert_int_equal(is_mapped, keeps_mapping);
    }
    free(words);
}

TEST(the_game_may_delete_its_buffer_once_the_handle_is_destroyed)
{
    for (uint32_t round = 0; round < 8; round++) {
        const GLuint name = gl_counting_buffer(WORDS + 64 * round, round);
        const kn_buffer buffer = wrap(name);
        frame(adder(buffer, 1), WORDS);
        assert_ok(kn_destroy_buffer(kn, buffer));
        assert_gl_counts(name, 0, WORDS, round + 1);
        glDeleteBuffers(1, &name);
    }
}

/* On `external`, one shader copies several at once. */
TEST(many_ranges_of_any_size_go_both_ways_in_one_pair)
{
    enum { RANGES = 19 };
    const kn_kernel add = adder(counting_buffer(1, 0), 5);
    GLuint names[RANGES];
    kn_buffer ranges[RANGES];
    assert_ok(kn_begin(kn));
    for (uint32_t i = 0; i < RANGES; i++) {
        const size_t count = 1 + (size_t)i * i * i * (i == 17 ? 60 : 1);
        names[i] = gl_counting_buffer(i + count + 1, 1000 * i);
        ranges[i] = kn_wrap_range(kn, &(kn_range_desc){names[i], 4 * (size_t)i, .size = 4 * count});
        assert_ok(kn_set_buffer(kn, add, "x", ranges[i]));
        assert_ok(kn_run(kn, add, count));
    }
    assert_ok(kn_end(kn));
    for (uint32_t i = 0; i < RANGES; i++) {
        const size_t count = buffer_info(ranges[i]).size / 4;
        assert_gl_counts(names[i], 0, i, 1000 * i);
        assert_gl_counts(names[i], i, count, 1001 * i + 5);
        assert_gl_counts(names[i], i + count, 1, 1001 * i + (uint32_t)count);
        assert_ok(kn_destroy_buffer(kn, ranges[i]));
    }
    glDeleteBuffers(RANGES, names);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(the_context_shares_as_it_was_asked_to),
        ENTRY(ten_frames_scale_packed_positions_as_the_host_would),
        ENTRY(a_buffer_that_knead_makes_is_a_gl_buffer_until_it_is_destroyed),
        ENTRY(a_wrapped_buffer_stays_the_games),
        ENTRY(a_kernel_that_writes_a_part_leaves_the_rest),
        ENTRY(a_range_starts_at_any_word_and_only_it_changes),
        ENTRY(neighbouring_ranges_work_in_one_pair_while_gl_writes_another),
        ENTRY(a_bad_range_is_refused),
        ENTRY(rewrap_keeps_the_handle_and_its_bindings),
        ENTRY(one_rewrap_renews_every_range),
        ENTRY(a_range_that_no_longer_fits_fails_until_it_does),
        ENTRY(rewrap_works_in_a_pair_only_before_the_buffer_is_used),
        ENTRY(immutable_storage_works_whatever_its_flags),
        ENTRY(the_game_may_delete_its_buffer_once_the_handle_is_destroyed),
        ENTRY(many_ranges_of_any_size_go_both_ways_in_one_pair),
    };
    return RUN_WITH_GL(tests);
}
