/* What every test program shares. A helper that cannot do its job ends the program, saying why. */
#ifndef KNEAD_TEST_SUPPORT_H
#define KNEAD_TEST_SUPPORT_H

#include <glad/gl.h>
#include <knead/compute.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define TEST_SKIPPED 77 /* the exit code of a program that skips all its tests */
#define TEST_COUNT(array) (sizeof(array) / sizeof *(array))
#define TEST_PRINTF(text, first) __attribute__((format(printf, text, first)))

_Noreturn void test_die(const char *format, ...) TEST_PRINTF(1, 2);

#define skip_because(...) (print_message(__VA_ARGS__), print_message("\n"), skip())

#define assert_contains(text, part) test_assert_contains(text, part, __FILE__, __LINE__)
void test_assert_contains(const char *text, const char *part, const char *file, int line);

/* ---- GL ------------------------------------------------------------------------------------- */

/* Makes a core context current and loads <glad/gl.h>. It is EGL's, with no display and no default
 * framebuffer, or a hidden GLX window's if KNEAD_TEST_GL=glx. */
void test_gl_open(void);
void test_gl_close(void);
const char *test_gl_binding(void); /* as kn_context_info names it */

/* For kn_desc.gl_loader. It lets the test layer see whether Knead waits for GL. */
kn_gl_function test_gl_loader(const char *name);

/* ---- Ways to share -------------------------------------------------------------------------- */

/* What KNEAD_SHARE names, else KN_SHARE_AUTO. */
kn_share test_share(void);

/* Call it after test_gl_open. If Knead refuses test_share(), it ends the program with Knead's
 * reason: skipped if the device lacks what that way needs, and failed if not. */
void test_require_share(void);

/* Whether the usual device's platform has that in its name. */
bool test_device_is(const char *platform);

/* ---- Files ---------------------------------------------------------------------------------- */

/* A path in a temporary folder. The folder, and the string, last until the program exits. */
const char *test_path(const char *format, ...) TEST_PRINTF(1, 2);

/* A new empty folder in that one. */
const char *test_folder(void);

/* FOLDER/NAME; the string lasts until the program exits. */
const char *test_join(const char *folder, const char *name);

/* They make the folders on the way, and return `path`. */
const char *test_write_bytes(const char *path, const void *bytes, size_t size);
const char *test_write(const char *path, const char *text);

/* The file's bytes and then a zero, to be freed; NULL if it is missing. `size` may be NULL. */
char *test_read(const char *path, size_t *size);

void test_remove(const char *path); /* a file, or a folder and all in it */

/* The path of a third-party model in KNEAD_MODELS. It skips the test if that is missing. */
const char *test_real_model(const char *name);

/* ---- Hooks ---------------------------------------------------------------------------------- */

typedef struct test_allocator {
    atomic_long calls; /* that allocated or resized */
    atomic_long live_blocks, live_bytes;
    atomic_long fail_at; /* the call with this number fails; the first is 1 */
} test_allocator;

typedef struct test_log {
    char text[32768]; /* a message a line; the oldest go when it is full */
    int errors, warnings, infos;
} test_log;

typedef struct test_hooks {
    test_allocator allocator;
    test_log log;
} test_hooks;

/* For kn_desc.reallocate and kn_desc.log, with a zeroed test_hooks as kn_desc.user. */
void *test_reallocate(void *hooks, void *memory, size_t size);
void test_capture_log(void *hooks, kn_log_level level, const char *message);

/* ---- Other programs, and waiting ------------------------------------------------------------ */

typedef struct test_process {
    int id;
    const char *out_path, *err_path;
} test_process;

typedef struct test_output {
    int code; /* the exit code, or 128 plus the signal */
    char *out, *err;
} test_output;

/* Both lists end with NULL. `environment`, which may be NULL, changes this program's:
 * "NAME=VALUE" sets, and "NAME" removes. The child is killed if this program ends first. */
test_process test_start(const char *const *argv, const char *const *environment);

/* Waits for the end, or kills it after test_patience(). */
test_output test_finish(test_process process);

test_output test_run(const char *const *argv, const char *const *environment);
void test_free_output(test_output *output);

/* Keeps a sanitizer in later children from reporting a crash that the test has asked for. */
void test_allow_crashes(void);

/* The seconds after which a wait gives up. */
double test_patience(void);

/* Asks every millisecond; false if it did not come true within test_patience(). */
bool test_wait_until(bool (*condition)(void *user), void *user);

#endif
