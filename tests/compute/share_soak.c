/* A long session, with reloads, resizes and objects coming and going, leaves everything flat. */
#include "fixture.h"

#define WORDS ((size_t)64)
#define ADDS(amount) "kernel void k(global uint *x) { x[get_global_id(0)] += " amount "; }\n"

enum { FRAMES_A_ROUND = 1000 };

typedef struct session {
    watched counter; /* adds 1 at odd versions, and 2 at even ones */
    GLuint name;
    kn_buffer wrapped;
    uint32_t expected;
} session;

static void visit(uint32_t amount)
{
    const kn_buffer buffer = make_buffer((kn_buffer_desc){.size = WORDS * 4, .shared = true});
    const kn_image image = make_image((kn_image_desc){WIDTH, HEIGHT, .shared = true});
    const kn_kernel add = adder(buffer, amount);
    frame(add, WORDS);
    assert_gl_counts(kn_gl_buffer(kn, buffer), 0, 1, amount);
    assert_ok(kn_destroy_kernel(kn, add));
    assert_ok(kn_destroy_image(kn, image));
    assert_ok(kn_destroy_buffer(kn, buffer));
}

static void play_round(session *s)
{
    const uint32_t version = program_info(s->counter.program).version;
    save(s->counter.path, "");
    for (uint32_t i = 0; i < FRAMES_A_ROUND; i++) {
        assert_ok(kn_begin(kn));
        s->expected += 2 - program_info(s->counter.program).version % 2;
        assert_ok(kn_run(kn, s->counter.kernel, WORDS));
        assert_ok(kn_end(kn));
        if (i % 100 == 0) visit(i);
        if (i == FRAMES_A_ROUND / 2) save(s->counter.path, version % 2 ? ADDS("2") : ADDS("1"));
    }
    await_version(s->counter.program, version + 1);
    assert_gl_counts(s->name, 0, WORDS, s->expected);
    gl_respecify(s->name, WORDS * (1 + version % 2), s->expected);
    assert_ok(kn_rewrap(kn, s->wrapped));
}

TEST(a_long_session_leaves_nothing_behind)
{
    const char *wanted = getenv("KNEAD_TEST_SOAK_FRAMES");
    const long frames = wanted ? strtol(wanted, NULL, 10) : 100000;
    session s = {.counter = watch(ADDS("1")), .name = gl_counting_buffer(WORDS, 0)};
    s.wrapped = kn_wrap_buffer(kn, s.name);
    assert_ok(kn_set_buffer(kn, s.counter.kernel, "x", s.wrapped));
    for (int round = 0; round < 2; round++) play_round(&s);
    const usage before = measure_usage();
    for (int round = 2; round < frames / FRAMES_A_ROUND; round++) play_round(&s);
    assert_no_growth(before);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(a_long_session_leaves_nothing_behind),
    };
    return RUN_WITH_GL(tests);
}
