/* The stated limits hold, and counts and sizes past 2^32 do not wrap. */
#include "fixture.h"

#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define TWO_TO_32 ((size_t)1 << 32)
#define MIB ((size_t)1 << 20)

/* A file and a chain of this many includes, whose last holds the kernel. */
static kn_program load_chain(int depth)
{
    const char *folder = test_folder(), *path = NULL;
    for (int level = depth; level >= 0; level--) {
        char name[32], text[32];
        snprintf(name, sizeof name, "%d.cl", level);
        snprintf(text, sizeof text, "#include \"%d.cl\"\n", level + 1);
        path = test_write(test_join(folder, name), level == depth ? gives(1) : text);
    }
    return kn_load_program(kn, &(kn_program_desc){.path = path});
}

TEST(includes_nest_64_deep)
{
    assert_int_equal(result_of(kernel_of(load_chain(64), "k")), 1);
    assert_refused(load_chain(65), KN_ERROR_BUILD);
    assert_error_has("64 deep");
}

static char *padded(size_t size)
{
    char *text = malloc(size + 1);
    if (!text) test_die("out of memory");
    const size_t start = (size_t)snprintf(text, size, "%s//", gives(1));
    memset(text + start, '-', size - start);
    text[size] = '\0';
    return text;
}

TEST(a_source_may_have_16_mib)
{
    char *text = padded(16 * MIB + 1);
    assert_int_equal(kn_load_program(kn, &(kn_program_desc){.source = text}).id, 0);
    assert_error_has("16 MiB");
    text[16 * MIB] = '\0';
    const char *path = test_write(test_path("large.cl"), text);
    free(text);
    assert_int_equal(result_of(kn_load_kernel(kn, path, "k")), 1);

    const char *twice = "#include \"large.cl\"\n#include \"large.cl\"\n";
    assert_refused(kn_load_kernel(kn, test_write(test_path("twice.cl"), twice), "k"),
                   KN_ERROR_BUILD);
    assert_error_has("16 MiB");
}

TEST(a_huge_or_endless_file_is_refused_without_being_read)
{
    const char *huge = test_write(test_path("huge.cl"), ""), *pipe = test_path("pipe.cl");
    assert_int_equal(truncate(huge, (off_t)TWO_TO_32 + 10), 0);
    assert_refused(kn_load_kernel(kn, huge, "k"), KN_ERROR_FILE);
    assert_error_has("16 MiB");
    assert_int_equal(mkfifo(pipe, 0600), 0);
    assert_refused(kn_load_kernel(kn, pipe, "k"), KN_ERROR_FILE);
}

/* At this size, counting from the first kernel at each call would outlast the test's timeout. */
TEST(many_kernels_are_walked_in_any_order)
{
    enum { KERNELS = 20000, WALKS = 300 };
    static kn_kernel kept[KERNELS];
    reopen((kn_desc){0});
    const kn_program program = load((kn_program_desc){.source = gives(1)});
    for (size_t i = 0; i < KERNELS; i++) kept[i] = kernel_of(program, "k");
    size_t count = 0;
    for (size_t i = 0; i < KERNELS; i++) {
        if (i % 7 < 5)
            kept[count++] = kept[i];
        else
            assert_ok(kn_destroy_kernel(kn, kept[i]));
    }
    for (size_t step = 1; step <= WALKS; step++)
        for (size_t i = 0; i < count; i++)
            assert_int_equal(kn_kernel_at(kn, i * step % count).id, kept[i * step % count].id);
    assert_int_equal(kn_kernel_at(kn, count).id, 0);
    assert_int_equal(kn_kernel_at(kn, SIZE_MAX).id, 0);

    for (size_t i = 0; i < count; i++) {
        assert_int_equal(kn_kernel_at(kn, 0).id, kept[i].id);
        assert_ok(kn_destroy_kernel(kn, kept[i]));
    }
    const kn_kernel last = kernel_of(program, "k");
    assert_int_equal(kn_kernel_at(kn, 0).id, last.id);
    assert_int_equal(kn_kernel_at(kn, 1).id, 0);
}

static const char far_source[] =
    "kernel void last(global ulong *out, // @size 3 * count\n"
    "                 ulong wanted) { if (get_global_id(0) == wanted) *out = wanted; }\n"
    "kernel void mark(global uchar *x) { x[(1UL << 32) + 3] = 7; }\n";

static void check_reaches(kn_launch launch)
{
    const kn_kernel last = kernel_of(load((kn_program_desc){.source = far_source}), "last");
    const kn_buffer out = make_buffer((kn_buffer_desc){.size = 8});
    uint64_t wanted = launch.offset[0] + launch.size[0] - 1, seen = 0;
    assert_ok(kn_set_buffer(kn, last, "out", out));
    assert_ok(kn_set_vector(kn, last, "wanted", KN_ULONG, 1, &wanted));
    if (kn_dispatch(kn, last, &launch) == KN_ERROR_RANGE) {
        assert_contains(device_info().vendor, "NVIDIA");
        assert_error_has("2^31");
        return;
    }
    assert_ok(kn_read(kn, out, 0, 8, &seen));
    assert_int_equal(seen, wanted);
}

TEST(the_last_work_item_below_2_to_the_31_runs)
{
    check_reaches((kn_launch){.size = {1001}, .offset = {INT32_MAX - 1001}});
    assert_int_equal(hooks.log.errors, 0);
}

TEST(an_offset_past_2_to_the_32_does_not_wrap)
{
    check_reaches((kn_launch){.size = {1001}, .offset = {TWO_TO_32 - 500}});
}

TEST(a_count_past_2_to_the_32_does_not_wrap)
{
    if (device_info().type != KN_DEVICE_GPU) skip_because("a CPU would take too long");
    check_reaches((kn_launch){.size = {TWO_TO_32 + 1001}});
}

TEST(a_count_that_no_size_can_hold_is_refused)
{
    const kn_kernel last = kernel_of(load((kn_program_desc){.source = far_source}), "last");
    size_t elements = 0;
    assert_ok(
        kn_count_elements(kn, last, "out", &(kn_launch){.size = {1 << 20, 1 << 20}}, &elements));
    assert_int_equal(elements, (size_t)3 << 40);
    const kn_launch overflowing = {.size = {TWO_TO_32, TWO_TO_32}};
    assert_status(kn_count_elements(kn, last, "out", &overflowing, &elements), KN_ERROR_RANGE);

    const kn_kernel add = adder(counting_buffer(1, 0), 1);
    assert_status(kn_dispatch(kn, add, &overflowing), KN_ERROR_RANGE);
    assert_status(kn_dispatch(kn, add, &(kn_launch){.size = {2}, .offset = {SIZE_MAX}}),
                  KN_ERROR_RANGE);
    assert_status(kn_run(kn, add, (size_t)-1), KN_ERROR_RANGE);
    assert_refused(kn_create_image(kn, &(kn_image_desc){1U << 31, 1U << 31, .format = KN_RGBA32F}),
                   KN_ERROR_RANGE);
}

TEST(a_buffer_past_4_gib_works_to_its_last_byte)
{
    const size_t size = TWO_TO_32 + 4096;
    if (device_info().max_buffer_size < size) skip_because("the device's buffers are smaller");
    /* On a CPU, only the pages that are touched cost anything. */
    void *memory = device_info().host_memory
                       ? mmap(NULL, size, PROT_READ | PROT_WRITE,
                              MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)
                       : NULL;
    assert_ptr_not_equal(memory, MAP_FAILED);
    const kn_buffer buffer = make_buffer((kn_buffer_desc){.size = size, .memory = memory});
    const kn_kernel mark = kernel_of(load((kn_program_desc){.source = far_source}), "mark");
    assert_int_equal(buffer_info(buffer).size, size);
    assert_ok(kn_set_buffer(kn, mark, "x", buffer));
    assert_ok(kn_fill(kn, buffer, TWO_TO_32, 12, "abc", 3));
    assert_ok(kn_write(kn, buffer, TWO_TO_32 + 1, 1, "B"));
    assert_ok(kn_run(kn, mark, 1));
    assert_ok(kn_copy(kn, buffer, size - 4, buffer, TWO_TO_32, 4));
    assert_memory_equal(&(uint32_t){word_at(buffer, size / 4 - 1)}, "aBc\7", 4);
    assert_int_equal(word_at(buffer, 0), 0);
    assert_ok(kn_destroy_buffer(kn, buffer));
    if (memory) munmap(memory, size);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(includes_nest_64_deep),
        ENTRY(a_source_may_have_16_mib),
        ENTRY(a_huge_or_endless_file_is_refused_without_being_read),
        ENTRY(many_kernels_are_walked_in_any_order),
        ENTRY(the_last_work_item_below_2_to_the_31_runs),
        ENTRY(an_offset_past_2_to_the_32_does_not_wrap),
        ENTRY(a_count_past_2_to_the_32_does_not_wrap),
        ENTRY(a_count_that_no_size_can_hold_is_refused),
        ENTRY(a_buffer_past_4_gib_works_to_its_last_byte),
    };
    return RUN_WITHOUT_GL(tests);
}
