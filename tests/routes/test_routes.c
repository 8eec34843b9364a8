/* Sizes and numbers of objects at which a route changes its method: blocks that fill up, loads of
 * staging memory, and the shader that copies large wrapped buffers. */
#include <support/layer.h>
#include <support/support.h>

#include <dirent.h>

enum { MIB = 1 << 20 };

static const char *const source =
    "kernel void add(global uint *words) { words[get_global_id(0)] += 3; }\n"
    "kernel void flip(read_only image2d_t from, write_only image2d_t to) {\n"
    "    int2 at = (int2)(get_global_id(0), get_global_id(1));\n"
    "    write_imageui(to, at, ~read_imageui(from, at));\n"
    "}\n";

static kn_context *kn;
static kn_kernel add, flip;

static int open_knead(void **state)
{
    (void)state;
    kn = kn_create(&(kn_desc){.gl_loader = test_gl_loader});
    const kn_program program = kn_load_program(kn, &(kn_program_desc){.source = source});
    add = kn_create_kernel(kn, program, "add");
    flip = kn_create_kernel(kn, program, "flip");
    return !flip.id;
}

static int close_knead(void **state)
{
    (void)state;
    const kn_status status = kn_last_status(kn);
    kn_destroy(kn);
    return status != KN_OK || glGetError() != GL_NO_ERROR;
}

static uint32_t *pattern(size_t words, uint32_t seed)
{
    uint32_t *made = malloc(words * 4);
    if (!made) test_die("out of memory");
    for (size_t i = 0; i < words; i++) made[i] = (uint32_t)i * 2654435761U + seed * 40503U;
    return made;
}

static GLuint gl_buffer(size_t size, const void *data)
{
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_COPY_WRITE_BUFFER, buffer);
    glBufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)size, data, GL_DYNAMIC_COPY);
    return buffer;
}

static void assert_gl_holds(GLuint buffer, const void *expected, size_t size)
{
    void *actual = malloc(size);
    const GLuint copy = gl_buffer(size, NULL);
    glBindBuffer(GL_COPY_READ_BUFFER, buffer);
    glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0, (GLsizeiptr)size);
    glGetBufferSubData(GL_COPY_WRITE_BUFFER, 0, (GLsizeiptr)size, actual);
    glDeleteBuffers(1, &copy);
    const int difference = actual ? memcmp(actual, expected, size) : 1;
    free(actual);
    assert_int_equal(difference, 0);
}

static int open_descriptors(void)
{
    int count = 0;
    DIR *folder = opendir("/proc/self/fd");
    if (!folder) test_die("cannot list the open files");
    while (readdir(folder)) count++;
    closedir(folder);
    return count;
}

static size_t words_of(uint32_t seed)
{
    return 1 + seed * 7919U % 2000;
}

static kn_buffer numbered_buffer(uint32_t seed)
{
    uint32_t *data = pattern(words_of(seed), seed);
    const kn_buffer buffer = kn_create_buffer(
        kn, &(kn_buffer_desc){.size = words_of(seed) * 4, .data = data, .shared = true});
    free(data);
    return buffer;
}

static void thousands_of_buffers_stay_apart_and_need_few_descriptors(void **state)
{
    (void)state;
    enum { COUNT = 3000 };
    static kn_buffer buffers[COUNT];
    static uint32_t seeds[COUNT];
    const int descriptors = open_descriptors();
    for (uint32_t i = 0; i < COUNT; i++) buffers[i] = numbered_buffer(seeds[i] = i);
    /* Other sizes go into the gaps. */
    for (uint32_t i = 0; i < COUNT; i += 3) kn_destroy_buffer(kn, buffers[i]);
    for (uint32_t i = 0; i < COUNT; i += 3) buffers[i] = numbered_buffer(seeds[i] = COUNT + i);
    assert_in_range(open_descriptors(), 0, descriptors + 20);

    kn_begin(kn);
    for (size_t i = 0; i < COUNT; i++) {
        const kn_launch launch = {.size = {words_of(seeds[i])}, .group = {1}};
        kn_set_buffer(kn, add, "words", buffers[i]);
        kn_dispatch(kn, add, &launch);
    }
    assert_int_equal(kn_end(kn), KN_OK);

    for (size_t i = 0; i < COUNT; i++) {
        const size_t words = words_of(seeds[i]);
        uint32_t *expected = pattern(words, seeds[i]);
        for (size_t word = 0; word < words; word++) expected[word] += 3;
        assert_gl_holds(kn_gl_buffer(kn, buffers[i]), expected, words * 4);
        free(expected);
    }
}

static void large_buffers_give_their_descriptors_back(void **state)
{
    (void)state;
    const kn_buffer_desc large = {.size = 33 * MIB, .shared = true};
    int descriptors = 0;
    for (int i = 0; i < 12; i++) {
        assert_int_equal(kn_destroy_buffer(kn, kn_create_buffer(kn, &large)), KN_OK);
        if (i == 3) descriptors = open_descriptors();
    }
    assert_int_equal(kn_last_status(kn), KN_OK);
    assert_in_range(open_descriptors(), 0, descriptors);
}

static void so_do_contexts(void **state)
{
    (void)state;
    if (!test_sharing_layer()) skip_because("a real driver keeps descriptors of its own");
    const int descriptors = open_descriptors();
    for (int i = 0; i < 3; i++) {
        kn_context *other = kn_create(&(kn_desc){.gl_loader = test_gl_loader});
        assert_true(kn_create_buffer(other, &(kn_buffer_desc){33 * MIB, .shared = true}).id);
        kn_destroy(other);
    }
    assert_in_range(open_descriptors(), 0, descriptors);
}

/* Two frames on a range at an odd offset, with GL writing the buffer between them. */
static void add_to_range(size_t words)
{
    const size_t first = 1027, all = first + words + 100;
    const GLuint name = gl_buffer(all * 4, NULL);
    const kn_buffer range = kn_wrap_range(
        kn, &(kn_range_desc){.gl_buffer = name, .offset = first * 4, .size = words * 4});
    kn_set_buffer(kn, add, "words", range);
    for (uint32_t frame = 0; frame < 2; frame++) {
        uint32_t *data = pattern(all, frame);
        glBindBuffer(GL_COPY_WRITE_BUFFER, name);
        glBufferSubData(GL_COPY_WRITE_BUFFER, 0, (GLsizeiptr)(all * 4), data);
        kn_begin(kn);
        kn_run(kn, add, words);
        assert_int_equal(kn_end(kn), KN_OK);
        for (size_t i = 0; i < words; i++) data[first + i] += 3;
        assert_gl_holds(name, data, all * 4);
        free(data);
    }
    kn_destroy_buffer(kn, range);
    glDeleteBuffers(1, &name);
}

static void a_range_of_many_loads_and_dispatches_arrives_whole(void **state)
{
    (void)state;
    add_to_range(17 * MIB + 333);
}

static GLint64 indexed(GLenum what, GLuint index)
{
    GLint64 value = -1;
    glGetInteger64i_v(what, index, &value);
    return value;
}

static GLint number(GLenum what)
{
    GLint value = -1;
    glGetIntegerv(what, &value);
    return value;
}

static void a_large_copy_leaves_the_program_and_storage_bindings(void **state)
{
    (void)state;
    if (!GLAD_GL_VERSION_4_3) skip_because("it needs OpenGL 4.3");
    const char *const shader = "#version 430\nlayout(local_size_x = 1) in; void main() {}\n";
    const GLuint program = glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, &shader);
    const GLuint buffers[] = {gl_buffer(4096, NULL), gl_buffer(64, NULL), gl_buffer(64, NULL)};
    glUseProgram(program);
    glBindBufferRange(GL_SHADER_STORAGE_BUFFER, 0, buffers[0], 512, 1024);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, buffers[1]);
    glBindBuffer(GL_SHADER_STORAGE_BUFFER, buffers[2]);

    for (int pass = 0; pass < 2; pass++) {
        if (pass == 1) glDeleteProgram(program); /* now it lives only while it stays in use */
        add_to_range(MIB);
        assert_int_equal(number(GL_CURRENT_PROGRAM), program);
        assert_true(glIsProgram(program));
        assert_int_equal(indexed(GL_SHADER_STORAGE_BUFFER_BINDING, 0), buffers[0]);
        assert_int_equal(indexed(GL_SHADER_STORAGE_BUFFER_START, 0), 512);
        assert_int_equal(indexed(GL_SHADER_STORAGE_BUFFER_SIZE, 0), 1024);
        assert_int_equal(indexed(GL_SHADER_STORAGE_BUFFER_BINDING, 1), buffers[1]);
        assert_int_equal(indexed(GL_SHADER_STORAGE_BUFFER_SIZE, 1), 0);
        assert_int_equal(number(GL_SHADER_STORAGE_BUFFER_BINDING), buffers[2]);
    }
    glUseProgram(0);
    glDeleteBuffers(TEST_COUNT(buffers), buffers);
}

static void images_larger_than_a_load_arrive_whole(void **state)
{
    (void)state;
    enum { WIDTH = 1031, HEIGHT = 521, WORDS = WIDTH * HEIGHT * 4 };
    uint32_t *sent = pattern(WORDS, 1), *seen = pattern(WORDS, 2);
    kn_image_desc desc = {.width = WIDTH, .height = HEIGHT, .format = KN_RGBA32UI, .shared = true};
    const kn_image to = kn_create_image(kn, &desc);
    desc.data = sent;
    kn_set_image(kn, flip, "from", kn_create_image(kn, &desc));
    kn_set_image(kn, flip, "to", to);
    kn_begin(kn);
    kn_dispatch(kn, flip, &(kn_launch){.size = {WIDTH, HEIGHT}});
    const kn_status status = kn_end(kn);

    glBindTexture(GL_TEXTURE_2D, kn_gl_texture(kn, to));
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA_INTEGER, GL_UNSIGNED_INT, seen);
    size_t wrong = 0;
    for (size_t i = 0; i < WORDS; i++) wrong += seen[i] != ~sent[i];
    free(sent);
    free(seen);
    assert_int_equal(status, KN_OK);
    assert_int_equal(wrong, 0);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, open_knead, close_knead)

/* With --discrete, the device claims memory of its own, so `copy` stages buffers too. */
int main(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], "--discrete") == 0) {
        if (!test_sharing_layer()) {
            puts("skipped: --discrete needs the test layer to simulate the device");
            return TEST_SKIPPED;
        }
        test_layer()->faults.discrete = true;
    }
    test_gl_open();
    test_require_share();
    const struct CMUnitTest tests[] = {
        TEST(thousands_of_buffers_stay_apart_and_need_few_descriptors),
        TEST(large_buffers_give_their_descriptors_back),
        TEST(so_do_contexts),
        TEST(a_range_of_many_loads_and_dispatches_arrives_whole),
        TEST(a_large_copy_leaves_the_program_and_storage_bindings),
        TEST(images_larger_than_a_load_arrive_whole)};
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    test_gl_close();
    return failed || (test_layer() && test_layer()->violations);
}
