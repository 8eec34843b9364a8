/* What knead/layer.h gives to code that builds on the core. */
#include "fixture.h"

#include <knead/layer.h>

TEST(a_view_must_lie_in_its_buffer)
{
    const kn_buffer buffer = counting_buffer(25, 0);
    kn_view packed = {buffer, 4, 0, 8}, spread = {buffer, 8, 20, 5}, empty = {buffer, 0, 0, 0};
    assert_ok(kn_check_view(kn, &packed, 12, "positions"));
    assert_int_equal(packed.stride, 12);
    assert_ok(kn_check_view(kn, &spread, 12, "positions")); /* the last needs no whole stride */
    assert_int_equal(spread.stride, 20);
    assert_ok(kn_check_view(kn, &empty, 12, "positions"));

    kn_view outside[] = {{buffer, 8, 0, 8},
                         {buffer, 12, 20, 5},
                         {buffer, 0, 16, SIZE_MAX / 16 + 2},
                         {buffer, SIZE_MAX - 3, 0, 1}};
    kn_view senseless[] = {{buffer, 2, 0, 1}, {buffer, 0, 14, 2}};
    for (size_t i = 0; i < TEST_COUNT(outside); i++)
        assert_status(kn_check_view(kn, &outside[i], 12, "normals"), KN_ERROR_RANGE);
    assert_error_has("normals");
    for (size_t i = 0; i < TEST_COUNT(senseless); i++)
        assert_status(kn_check_view(kn, &senseless[i], 12, "colours"), KN_ERROR_USAGE);
    assert_error_has("colours");
    assert_status(kn_check_view(kn, NULL, 12, "nothing"), KN_ERROR_USAGE);
}

TEST(a_layers_failure_is_reported_like_the_cores)
{
    assert_ok(kn_begin(kn));
    assert_status(kn_fail(kn, KN_ERROR_RANGE, "%d of %s", 3, "100%"), KN_ERROR_RANGE);
    assert_string_equal(kn_last_error(kn), "3 of 100%");
    assert_status(kn_end(kn), KN_ERROR_RANGE);
    assert_int_equal(hooks.log.errors, 1);
    kn_fail(kn, KN_ERROR_TYPE, "sort: %s", kn_last_error(kn));
    assert_string_equal(kn_last_error(kn), "sort: 3 of 100%");

    kn_log(kn, KN_LOG_WARNING, "mind the %s", "gap");
    assert_contains(hooks.log.text, "mind the gap");
    assert_int_equal(hooks.log.warnings, 1);
    assert_int_equal(kn_last_status(kn), KN_ERROR_TYPE);
}

TEST(memory_is_zeroed_and_comes_from_the_hook)
{
    static const char zeros[300];
    const long before = hooks.allocator.live_blocks;
    void *memory = kn_allocate(kn, 100, 3);
    assert_memory_equal(memory, zeros, sizeof zeros);
    assert_int_equal(hooks.allocator.live_blocks, before + 1);
    kn_free(kn, memory);
    kn_free(kn, NULL);
    assert_int_equal(hooks.allocator.live_blocks, before);
    assert_no_pointer(kn_allocate(kn, SIZE_MAX / 2 + 2, 2), KN_ERROR_MEMORY);
    hooks.allocator.fail_at = hooks.allocator.calls + 1;
    assert_no_pointer(kn_allocate(kn, 1, 1), KN_ERROR_MEMORY);
}

static uint32_t released[8];
static size_t release_count;

static void read_and_destroy(kn_context *context, void *buffer)
{
    kn_read(context, *(kn_buffer *)buffer, 0, 4, &released[release_count++]);
    kn_destroy_buffer(context, *(kn_buffer *)buffer);
}

TEST(attachments_are_released_newest_first_while_objects_live)
{
    static kn_buffer buffers[4];
    reopen((kn_desc){0});
    assert_null(kn_attached(kn, buffers));
    assert_int_equal(kn_last_status(kn), KN_OK);
    for (uint32_t i = 0; i < 4; i++) {
        buffers[i] = counting_buffer(1, 10 + i);
        assert_ok(kn_attach(kn, &buffers[i], &buffers[i], read_and_destroy));
    }
    assert_ptr_equal(kn_attached(kn, &buffers[2]), &buffers[2]);
    assert_status(kn_attach(kn, buffers, NULL, read_and_destroy), KN_ERROR_STATE);
    assert_ok(kn_detach(kn, &buffers[1]));
    assert_int_equal(release_count, 1);
    assert_null(kn_attached(kn, &buffers[1]));
    assert_status(kn_detach(kn, &buffers[1]), KN_ERROR_HANDLE);
    close_context();
    assert_int_equal(release_count, 4);
    assert_memory_equal(released, ((uint32_t[]){11, 13, 12, 10}), 16);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(a_view_must_lie_in_its_buffer),
        ENTRY(a_layers_failure_is_reported_like_the_cores),
        ENTRY(memory_is_zeroed_and_comes_from_the_hook),
        ENTRY(attachments_are_released_newest_first_while_objects_live),
    };
    return RUN_WITHOUT_GL(tests);
}
