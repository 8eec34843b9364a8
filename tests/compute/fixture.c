#include "fixture.h"

#include <locale.h>

extern const char *const test_kernels[];

kn_context *kn;
test_hooks hooks;

static bool with_gl, is_special;
static kn_program programs[8]; /* one for each file in kernels/ */

void clear_log(void)
{
    memset(&hooks.log, 0, sizeof hooks.log);
}

void use_decimal_comma(void)
{
    if (setlocale(LC_ALL, "de_DE.UTF-8")) return;
    const char *folder = test_folder();
    test_output output = test_run((const char *[]){"localedef", "-i", "de_DE", "-f", "ISO-8859-1",
                                                   test_join(folder, "comma"), NULL},
                                  NULL);
    test_free_output(&output);
    setenv("LOCPATH", folder, 1);
    if (!setlocale(LC_ALL, "comma"))
        skip_because("there is no German locale, and localedef cannot make one");
}

void close_context(void)
{
    kn_destroy(kn);
    kn = NULL;
    memset(programs, 0, sizeof programs);
    assert_int_equal(atomic_exchange(&hooks.allocator.live_blocks, 0), 0);
    hooks.allocator.live_bytes = 0;
    for (int kind = 0; test_layer() && kind < LAYER_KINDS; kind++) {
        const long live = test_layer()->live[kind];
        if (live) fail_msg("%ld OpenCL objects of kind %d outlive the context", live, kind);
    }
}

void try_reopen(kn_desc desc)
{
    close_context();
    clear_log();
    desc.user = &hooks;
    desc.log = test_capture_log;
    desc.reallocate = test_reallocate;
    if (with_gl) desc.gl_loader = test_gl_loader;
    if (!with_gl) unsetenv("KNEAD_SHARE");
    is_special = true;
    kn = kn_create(&desc);
}

void reopen(kn_desc desc)
{
    try_reopen(desc);
    if (!kn) fail_msg("kn_create failed: %s", hooks.log.text);
}

int start_test(void **state)
{
    (void)state;
    if (!kn) reopen((kn_desc){0});
    is_special = false;
    clear_log();
    return 0;
}

int end_test(void **state)
{
    (void)state;
    layer_control *layer = test_layer();
    hooks.allocator.fail_at = 0;
    if (layer) {
        layer->hold_builds = false;
        layer->fail_at = 0;
        layer->fail_code = 0;
    }
    kn_end(kn); /* a test that fails may leave a pair open */
    if (is_special) close_context();
    if (layer) {
        layer->faults = (layer_faults){0};
        assert_int_equal(atomic_exchange(&layer->violations, 0), 0);
        assert_int_equal(atomic_exchange(&layer->unwatched_acquires, 0), 0);
    }
    if (with_gl) assert_int_equal(glGetError(), GL_NO_ERROR);
    return 0;
}

int run_tests_in(bool gl, const struct CMUnitTest *tests, size_t count)
{
    with_gl = gl;
    if (getenv("KNEAD_TEST_ONLY")) cmocka_set_test_filter(getenv("KNEAD_TEST_ONLY"));
    if (gl) {
        test_gl_open();
        try_reopen((kn_desc){0});
        if (!kn) test_require_share();
        glPixelStorei(GL_PACK_ALIGNMENT, 1);
        glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    }
    const int failures = _cmocka_run_group_tests("tests", tests, count, NULL, NULL);
    close_context();
    if (gl) test_gl_close();
    return failures != 0 || (test_layer() && test_layer()->violations != 0);
}

void check_status(kn_status status, kn_status expected, const char *file, int line)
{
    if (status == expected && (status == KN_OK || kn_last_status(kn) == expected)) return;
    fprintf(stderr, "status %d, last status %d, expected %d; the last error: %s\n", (int)status,
            (int)kn_last_status(kn), (int)expected, kn_last_error(kn));
    _fail(file, line);
}

void check_refused(bool is_null, kn_status expected, const char *file, int line)
{
    check_status(is_null ? kn_last_status(kn) : KN_OK, expected, file, line);
}

uint64_t check_made(uint64_t id, const char *file, int line)
{
    if (id) return id;
    fprintf(stderr, "a null handle; the last error: %s\n", kn_last_error(kn));
    _fail(file, line);
    return 0;
}

bool driver_warns(void)
{
    return !strstr(device_info().platform, "rusticl");
}

kn_context_info context_info(void)
{
    kn_context_info info;
    assert_ok(kn_get_info(kn, &info));
    return info;
}

kn_device_info device_info(void)
{
    kn_device_info info;
    assert_ok(kn_get_device_info(kn, &info));
    return info;
}

kn_buffer_info buffer_info(kn_buffer buffer)
{
    kn_buffer_info info;
    assert_ok(kn_get_buffer_info(kn, buffer, &info));
    return info;
}

kn_image_info image_info(kn_image image)
{
    kn_image_info info;
    assert_ok(kn_get_image_info(kn, image, &info));
    return info;
}

kn_program_info program_info(kn_program program)
{
    kn_program_info info;
    assert_ok(kn_get_program_info(kn, program, &info));
    return info;
}

kn_kernel_info kernel_info(kn_kernel kernel)
{
    kn_kernel_info info;
    assert_ok(kn_get_kernel_info(kn, kernel, &info));
    return info;
}

kn_arg_info arg_info(kn_kernel kernel, const char *name)
{
    kn_arg_info info;
    size_t index = 0;
    do assert_ok(kn_get_arg_info(kn, kernel, index++, &info));
    while (strcmp(info.name, name) != 0);
    return info;
}

kn_diagnostic first_error(kn_program program)
{
    kn_diagnostic diagnostic;
    size_t index = 0;
    do assert_ok(kn_get_diagnostic(kn, program, index++, &diagnostic));
    while (diagnostic.level != KN_LOG_ERROR);
    return diagnostic;
}

static size_t file_index(const char *name)
{
    for (size_t i = 0; test_kernels[2 * i] && i < TEST_COUNT(programs); i++)
        if (strcmp(test_kernels[2 * i], name) == 0) return i;
    test_die("%s is not embedded", name);
}

const char *kernel_file(const char *name)
{
    return test_kernels[2 * file_index(name) + 1];
}

kn_program load(kn_program_desc desc)
{
    return (kn_program){assert_made(kn_load_program(kn, &desc))};
}

kn_kernel kernel_of(kn_program program, const char *name)
{
    return (kn_kernel){assert_made(kn_create_kernel(kn, program, name))};
}

kn_kernel kernel_from(const char *file, const char *name)
{
    kn_program *program = &programs[file_index(file)];
    if (!program->id) *program = load((kn_program_desc){.path = file, .source = kernel_file(file)});
    return kernel_of(*program, name);
}

kn_buffer make_buffer(kn_buffer_desc desc)
{
    return (kn_buffer){assert_made(kn_create_buffer(kn, &desc))};
}

kn_image make_image(kn_image_desc desc)
{
    return (kn_image){assert_made(kn_create_image(kn, &desc))};
}

uint32_t *counting(size_t count, uint32_t first)
{
    uint32_t *words = malloc(count * sizeof *words);
    if (!words) test_die("out of memory");
    for (size_t i = 0; i < count; i++) words[i] = first + (uint32_t)i;
    return words;
}

kn_buffer counting_buffer(size_t count, uint32_t first)
{
    uint32_t *words = counting(count, first);
    const kn_buffer buffer = make_buffer((kn_buffer_desc){.size = count * 4, .data = words});
    free(words);
    return buffer;
}

uint32_t word_at(kn_buffer buffer, size_t index)
{
    uint32_t word = 0;
    assert_ok(kn_read(kn, buffer, index * 4, 4, &word));
    return word;
}

void check_counting(const uint32_t *words, size_t count, uint32_t first, const char *file, int line)
{
    for (size_t i = 0; i < count; i++) {
        if (words[i] == first + (uint32_t)i) continue;
        fprintf(stderr, "word %zu is %u, not %u\n", i, words[i], first + (uint32_t)i);
        _fail(file, line);
    }
}

void check_buffer_counts(kn_buffer buffer, size_t count, uint32_t first, const char *file, int line)
{
    uint32_t *words = counting(count, ~first);
    check_status(kn_read(kn, buffer, 0, count * 4, words), KN_OK, file, line);
    check_counting(words, count, first, file, line);
    free(words);
}

kn_kernel adder(kn_buffer buffer, uint32_t amount)
{
    const kn_kernel add = kernel_from("words.cl", "add");
    assert_ok(kn_set_buffer(kn, add, "x", buffer));
    assert_ok(kn_set_uint(kn, add, "amount", amount));
    return add;
}

void frame(kn_kernel kernel, size_t count)
{
    assert_ok(kn_begin(kn));
    assert_ok(kn_run(kn, kernel, count));
    assert_ok(kn_end(kn));
}

uint32_t result_of(kn_kernel kernel)
{
    const kn_buffer out = make_buffer((kn_buffer_desc){.size = 4});
    assert_ok(kn_set_buffer(kn, kernel, "out", out));
    assert_ok(kn_run(kn, kernel, 1));
    const uint32_t result = word_at(out, 0);
    assert_ok(kn_destroy_buffer(kn, out));
    return result;
}
