/* For a program that is built against a release's headers, and runs on today's libraries. */
#ifndef KNEAD_TEST_RELEASE_CALLER_H
#define KNEAD_TEST_RELEASE_CALLER_H

#include <knead/engine.h>
#include <padding.h> /* from write_padding.py */
#include <support/support.h>

/* Points at a struct with these initializers, at its worst: every bit of its padding is set, and
 * touching the byte after it crashes. It lasts until the program exits. */
#define OLD(type, ...) OLD_ARRAY(type, 1, {__VA_ARGS__})
#define OLD_ARRAY(type, count, ...)                                                                \
    ((type *)place_structs((type[count]){__VA_ARGS__}, sizeof(type[count]), LAYOUT_##type))
void *place_structs(const void *values, size_t size, const char *layout);

enum { WIDTH = 64, HEIGHT = 48 };

/* A headless engine of that size, with <glad/gl.h> loaded, and a context on it. */
extern kn_engine *engine;
extern kn_context *kn;

/* Runs cmocka's cases with those two, unless the program was built against other headers. */
#define RUN_AS_OLD_CALLER(tests)                                                                   \
    (require_release(KN_VERSION), cmocka_run_group_tests(tests, open_caller, close_caller))
void require_release(const char *version);
int open_caller(void **state);
int close_caller(void **state);

#define assert_ok(call)                                                                            \
    do {                                                                                           \
        if ((call) != KN_OK) fail_msg("%s: %s", #call, kn_last_error(kn));                         \
    } while (0)

/* Unlike assert_float_equal, it fails on a NaN. */
#define assert_near(value, expected, tolerance)                                                    \
    assert_true((value) >= (expected) - (tolerance) && (value) <= (expected) + (tolerance))

/* `data` may be NULL. */
kn_buffer make_buffer(const void *data, size_t size);

#endif
