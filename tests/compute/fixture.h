/* A context for the compute module's tests. After each test there must be no GL error and no
 * breach of OpenCL's rules; after each context, no allocation or OpenCL object left. */
#ifndef KNEAD_TEST_FIXTURE_H
#define KNEAD_TEST_FIXTURE_H

#include <support/layer.h>
#include <support/support.h>

#include <math.h>

extern kn_context *kn;
extern test_hooks hooks;

#define TEST(name) static void name(void **state __attribute__((unused)))
#define ENTRY(name) cmocka_unit_test_setup_teardown(name, start_test, end_test)

int start_test(void **state);
int end_test(void **state);

/* Both return main's exit code. With GL, contexts share in the way that KNEAD_SHARE names.
 * KNEAD_TEST_ONLY picks tests by a pattern such as "*rewrap*". */
#define RUN_WITHOUT_GL(tests) run_tests_in(false, tests, TEST_COUNT(tests))
#define RUN_WITH_GL(tests) run_tests_in(true, tests, TEST_COUNT(tests))
int run_tests_in(bool gl, const struct CMUnitTest *tests, size_t count);

/* Replaces `kn` until the test ends, adding the hooks and the loader. The first may leave NULL. */
void try_reopen(kn_desc desc);
void reopen(kn_desc desc);
void close_context(void);

void clear_log(void);

/* Sets a German locale for the process, or skips the test. */
void use_decimal_comma(void);

/* ---- Assertions ----------------------------------------------------------------------------- */

void check_status(kn_status status, kn_status expected, const char *file, int line);
void check_refused(bool is_null, kn_status expected, const char *file, int line);
uint64_t check_made(uint64_t id, const char *file, int line);

#define assert_status(call, expected) check_status(call, expected, __FILE__, __LINE__)
#define assert_ok(call) assert_status(call, KN_OK)
#define assert_made(handle) check_made((handle).id, __FILE__, __LINE__)
#define assert_refused(handle, expected) check_refused(!(handle).id, expected, __FILE__, __LINE__)
#define assert_no_pointer(call, expected) check_refused(!(call), expected, __FILE__, __LINE__)
#define assert_error_has(part) assert_contains(kn_last_error(kn), part)

/* ---- Short forms, which assert success ------------------------------------------------------ */

kn_context_info context_info(void);
kn_device_info device_info(void);
kn_buffer_info buffer_info(kn_buffer buffer);
kn_image_info image_info(kn_image image);
kn_program_info program_info(kn_program program);
kn_kernel_info kernel_info(kn_kernel kernel);
kn_arg_info arg_info(kn_kernel kernel, const char *name);
kn_diagnostic first_error(kn_program program);

/* Whether the driver tells of warnings in a program that builds; rusticl does not. */
bool driver_warns(void);

const char *kernel_file(const char *name); /* the text of one in kernels/ */
kn_program load(kn_program_desc desc);
kn_kernel kernel_of(kn_program program, const char *name);
kn_kernel kernel_from(const char *file, const char *name); /* from one in kernels/ */

kn_buffer make_buffer(kn_buffer_desc desc);
kn_image make_image(kn_image_desc desc);

/* 32-bit words that count up from `first`; to be freed. */
uint32_t *counting(size_t count, uint32_t first);
kn_buffer counting_buffer(size_t count, uint32_t first);
uint32_t word_at(kn_buffer buffer, size_t index);

void check_counting(const uint32_t *words, size_t count, uint32_t first, const char *file,
                    int line);
void check_buffer_counts(kn_buffer buffer, size_t count, uint32_t first, const char *file,
                         int line);
#define assert_counting(words, count, first) check_counting(words, count, first, __FILE__, __LINE__)
#define assert_buffer_counts(buffer, count, first)                                                 \
    check_buffer_counts(buffer, count, first, __FILE__, __LINE__)

/* A kernel from words.cl that adds `amount` to each word. */
kn_kernel adder(kn_buffer buffer, uint32_t amount);

/* Runs the kernel in a pair of its own. */
void frame(kn_kernel kernel, size_t count);

/* Runs one work item, and returns the word that it leaves in its argument `out`. */
uint32_t result_of(kn_kernel kernel);

/* ---- editing.c ------------------------------------------------------------------------------ */

/* The text of a kernel `k` that writes `value` to `out`. It lasts for eight calls. */
const char *gives(uint32_t value);

/* Writes as a careful editor does, so that no half-written text is ever seen. */
const char *save(const char *path, const char *text);

/* A kernel `k` from a new file, in a new context with hot_reload. */
typedef struct watched {
    const char *folder, *path;
    kn_program program;
    kn_kernel kernel;
} watched;

watched watch(const char *text);

/* These poll until it is so, and fail the test if that never comes. */
void await_version(kn_program program, uint32_t version);
void await_result(kn_kernel kernel, uint32_t value);
void await_error(kn_program program, const char *part);
void await_mending(kn_program program);
kn_program await_pending(kn_program program);

/* Returns once the watcher has surely looked at every file since the call. It reloads a program of
 * its own twice. */
void await_watcher(void);

/* The paths of a folder's files whose names contain `part`, ending with NULL; until the next call.
 */
const char *const *files_in(const char *folder, const char *part);
size_t count_files(const char *folder, const char *part);

/* ---- usage.c -------------------------------------------------------------------------------- */

typedef struct usage {
    long bytes, cl_objects, descriptors, threads, free_device_kib;
} usage;

usage measure_usage(void);

/* Gives the build thread time to release what it holds. */
void assert_no_growth(usage before);

/* ---- gate.c --------------------------------------------------------------------------------- */

/* Holds back the device's later work, to show that a call does not wait for it. If one does, the
 * gate opens by itself, and open_gate fails the test. */
void close_gate(void);
void open_gate(void);

/* ---- gl_objects.c: the game's side, in GL 3.3 ----------------------------------------------- */

GLuint gl_counting_buffer(size_t count, uint32_t first);
void gl_respecify(GLuint buffer, size_t count, uint32_t first);
void gl_write_counting(GLuint buffer, size_t start, size_t count, uint32_t first);
void gl_read(GLuint buffer, size_t offset, size_t size, void *data);

void check_gl_counts(GLuint buffer, size_t start, size_t count, uint32_t first, const char *file,
                     int line);
#define assert_gl_counts(buffer, start, count, first)                                              \
    check_gl_counts(buffer, start, count, first, __FILE__, __LINE__)

/* Not square, and with rows that are no multiple of four bytes in the narrow formats. */
enum { WIDTH = 13, HEIGHT = 6, DEPTH = 3, MAX_PIXEL_BYTES = WIDTH * HEIGHT * DEPTH * 16 };

/* Bytes that depend on their place, and that are ordinary numbers as halves and floats too. */
typedef struct pixels {
    uint8_t bytes[MAX_PIXEL_BYTES];
} pixels;

pixels pattern(uint32_t seed);

GLuint gl_texture(GLenum internal_format, GLenum format, GLenum type, const pixels *data);
GLuint gl_rgba_texture(const pixels *data);
GLuint gl_mipmapped_texture(const pixels *data); /* whose level 1 is WIDTH by HEIGHT */
GLuint gl_renderbuffer(const pixels *data);
pixels gl_texture_pixels(GLenum target, GLuint name, GLint level);
pixels gl_renderbuffer_pixels(GLuint name);

/* What kernels see in, and paint into, an 8-bit RGBA image, each in a pair of its own. */
pixels kernel_sees(kn_image image);
void kernel_paints(kn_image image, const pixels *data);

#define assert_pixels(seen, expected, size)                                                        \
    assert_memory_equal((seen).bytes, (expected).bytes, size)
#define RGBA_SIZE ((size_t)WIDTH * HEIGHT * 4)

#endif
