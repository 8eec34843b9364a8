/* Null, stale and foreign handles, null contexts, and messages. */
#include "fixture.h"

#include <knead/layer.h>

typedef struct objects {
    kn_buffer buffer;
    kn_image image;
    kn_program program;
    kn_kernel kernel;
} objects;

static objects make_objects(void)
{
    const kn_program program =
        load((kn_program_desc){.path = "words.cl", .source = kernel_file("words.cl")});
    return (objects){counting_buffer(4, 0), make_image((kn_image_desc){.width = 1, .height = 1}),
                     program, kernel_of(program, "add")};
}

static void destroy_objects(objects o)
{
    assert_ok(kn_destroy_buffer(kn, o.buffer));
    assert_ok(kn_destroy_image(kn, o.image));
    assert_ok(kn_destroy_kernel(kn, o.kernel));
    assert_ok(kn_destroy_program(kn, o.program));
}

/* Every call that takes a handle. */
static void check_all_refuse(kn_context *context, objects o, kn_status expected)
{
    float word[4] = {0};
    size_t count = 0;
    const kn_launch launch = {.size = {1}};
    const kn_status statuses[] = {
        kn_rewrap(context, o.buffer),
        kn_touch(context, o.buffer),
        kn_get_buffer_info(context, o.buffer, &(kn_buffer_info){0}),
        kn_read(context, o.buffer, 0, 4, word),
        kn_write(context, o.buffer, 0, 4, word),
        kn_copy(context, o.buffer, 0, o.buffer, 4, 4),
        kn_fill(context, o.buffer, 0, 4, word, 4),
        kn_unmap(context, o.buffer),
        kn_check_view(context, &(kn_view){.buffer = o.buffer, .count = 1}, 4, "view"),
        kn_rewrap_image(context, o.image),
        kn_touch_image(context, o.image),
        kn_get_image_info(context, o.image, &(kn_image_info){0}),
        kn_read_image(context, o.image, NULL, 4, word),
        kn_write_image(context, o.image, NULL, 4, word),
        kn_copy_image(context, o.image, o.image),
        kn_get_program_info(context, o.program, &(kn_program_info){0}),
        kn_get_diagnostic(context, o.program, 0, &(kn_diagnostic){0}),
        kn_get_note(context, o.program, 0, &(kn_note){0}),
        kn_save_params(context, o.program),
        kn_accept_reload(context, o.program),
        kn_reject_reload(context, o.program, (kn_place){0}, "no"),
        kn_set_buffer(context, o.kernel, "x", o.buffer),
        kn_set_image(context, o.kernel, "x", o.image),
        kn_set_float(context, o.kernel, "amount", 1),
        kn_set_int(context, o.kernel, "amount", 1),
        kn_set_uint(context, o.kernel, "amount", 1),
        kn_set_vector(context, o.kernel, "amount", KN_UINT, 1, word),
        kn_set_matrix(context, o.kernel, "amount", 2, 2, word),
        kn_set_bytes(context, o.kernel, "amount", word, 4),
        kn_set_text(context, o.kernel, "amount", "1"),
        kn_set_local(context, o.kernel, "x", 4),
        kn_adjust(context, o.kernel, "amount", NULL),
        kn_run(context, o.kernel, 1),
        kn_dispatch(context, o.kernel, &launch),
        kn_get_kernel_info(context, o.kernel, &(kn_kernel_info){0}),
        kn_get_arg_info(context, o.kernel, 0, &(kn_arg_info){0}),
        kn_count_elements(context, o.kernel, "x", &launch, &count),
    };
    for (size_t i = 0; i < TEST_COUNT(statuses); i++)
        if (statuses[i] != expected) fail_msg("call %zu gave %d", i, (int)statuses[i]);
    assert_int_equal(kn_gl_buffer(context, o.buffer), 0);
    assert_int_equal(kn_gl_texture(context, o.image), 0);
    assert_int_equal(kn_read_async(context, o.buffer, 0, 4, word).id, 0);
    assert_int_equal(kn_write_async(context, o.buffer, 0, 4, word).id, 0);
    assert_null(kn_map(context, o.buffer, 0, 4, KN_READ_ONLY));
    assert_int_equal(kn_create_kernel(context, o.program, "add").id, 0);
    assert_null(kn_kernel_name(context, o.program, 0));
    assert_int_equal(kn_pending_reload(context, o.program).id, 0);
}

static void check_none_can_be_destroyed(kn_context *context, objects o, kn_status expected)
{
    assert_int_equal(kn_destroy_buffer(context, o.buffer), expected);
    assert_int_equal(kn_destroy_image(context, o.image), expected);
    assert_int_equal(kn_destroy_kernel(context, o.kernel), expected);
    assert_int_equal(kn_destroy_program(context, o.program), expected);
}

TEST(null_handles_are_refused_but_may_be_destroyed)
{
    check_all_refuse(kn, (objects){0}, KN_ERROR_HANDLE);
    destroy_objects((objects){0});
}

TEST(stale_handles_are_refused_after_their_slots_are_reused)
{
    const objects stale = make_objects();
    destroy_objects(stale);
    const objects fresh = make_objects();
    check_all_refuse(kn, stale, KN_ERROR_HANDLE);
    check_none_can_be_destroyed(kn, stale, KN_ERROR_HANDLE);
    assert_status(kn_set_buffer(kn, fresh.kernel, "x", stale.buffer), KN_ERROR_HANDLE);
    destroy_objects(fresh);
}

TEST(a_handle_stays_stale_however_often_its_slot_is_reused)
{
    const kn_program program = make_objects().program;
    const kn_kernel stale = kernel_of(program, "add");
    assert_ok(kn_destroy_kernel(kn, stale));
    for (int i = 0; i < 70000; i++) {
        const kn_kernel fresh = kernel_of(program, "add");
        assert_int_not_equal(fresh.id, stale.id);
        assert_ok(kn_destroy_kernel(kn, fresh));
    }
}

TEST(another_contexts_handles_are_refused)
{
    reopen((kn_desc){0});
    const objects earlier = make_objects();
    const kn_ticket ticket = kn_write_async(kn, earlier.buffer, 0, 4, "abc");
    reopen((kn_desc){0}); /* probably at the same address */
    kn_write_async(kn, make_objects().buffer, 0, 4, "abc");
    check_all_refuse(kn, earlier, KN_ERROR_HANDLE);
    check_none_can_be_destroyed(kn, earlier, KN_ERROR_HANDLE);
    assert_status(kn_wait(kn, ticket, NULL), KN_ERROR_HANDLE);
}

TEST(handles_of_another_kind_and_garbage_are_refused)
{
    const objects o = make_objects();
    check_all_refuse(kn, (objects){{o.image.id}, {o.buffer.id}, {o.kernel.id}, {o.program.id}},
                     KN_ERROR_HANDLE);
    check_all_refuse(kn, (objects){{UINT64_MAX}, {1}, {0xDEADBEEF}, {1ULL << 63}}, KN_ERROR_HANDLE);
}

TEST(a_launch_with_a_destroyed_buffer_names_the_argument)
{
    const kn_buffer buffer = counting_buffer(4, 0);
    const kn_kernel copy = kernel_from("words.cl", "copy");
    assert_ok(kn_set_buffer(kn, copy, "to", counting_buffer(4, 0)));
    assert_ok(kn_set_buffer(kn, copy, "from", buffer));
    assert_ok(kn_run(kn, copy, 4));
    assert_ok(kn_destroy_buffer(kn, buffer));
    counting_buffer(4, 0);
    assert_status(kn_run(kn, copy, 4), KN_ERROR_HANDLE);
    assert_error_has("'from'");
}

TEST(every_call_accepts_a_null_context)
{
    const objects o = make_objects();
    check_all_refuse(NULL, o, KN_ERROR_USAGE);
    check_none_can_be_destroyed(NULL, o, KN_ERROR_USAGE);
    const kn_status statuses[] = {kn_get_info(NULL, &(kn_context_info){0}),
                                  kn_get_device_info(NULL, &(kn_device_info){0}),
                                  kn_begin(NULL),
                                  kn_end(NULL),
                                  kn_poll(NULL),
                                  kn_finish(NULL),
                                  kn_wait(NULL, (kn_ticket){1}, NULL),
                                  kn_native(NULL, &(kn_native_desc){0}),
                                  kn_file_changed(NULL, NULL),
                                  kn_tune(NULL, NULL),
                                  kn_attach(NULL, &o, NULL, NULL),
                                  kn_detach(NULL, &o),
                                  kn_last_status(NULL)};
    for (size_t i = 0; i < TEST_COUNT(statuses); i++) assert_int_equal(statuses[i], KN_ERROR_USAGE);
    assert_false(kn_create_buffer(NULL, &(kn_buffer_desc){.size = 4}).id ||
                 kn_wrap_buffer(NULL, 1).id || kn_wrap_range(NULL, &(kn_range_desc){0}).id ||
                 kn_create_image(NULL, &(kn_image_desc){0}).id ||
                 kn_wrap_texture(NULL, &(kn_texture_desc){0}).id ||
                 kn_load_program(NULL, &(kn_program_desc){0}).id ||
                 kn_load_kernel(NULL, "a.cl", "a").id || kn_program_at(NULL, 0).id ||
                 kn_kernel_at(NULL, 0).id);
    assert_true(kn_done(NULL, (kn_ticket){1}));
    assert_contains(kn_last_error(NULL), "context");
    assert_non_null(kn_share_reason(NULL, KN_SHARE_GL));
    assert_null(kn_allocate(NULL, 1, 1));
    assert_null(kn_attached(NULL, &o));
    kn_fail(NULL, KN_ERROR_RANGE, "lost");
    kn_log(NULL, KN_LOG_INFO, "lost");
    kn_free(NULL, NULL);
    kn_destroy(NULL);
}

TEST(a_null_pointer_is_a_usage_error)
{
    const objects o = make_objects();
    assert_status(kn_get_info(kn, NULL), KN_ERROR_USAGE);
    assert_status(kn_get_device_info(kn, NULL), KN_ERROR_USAGE);
    assert_status(kn_get_buffer_info(kn, o.buffer, NULL), KN_ERROR_USAGE);
    assert_status(kn_get_image_info(kn, o.image, NULL), KN_ERROR_USAGE);
    assert_status(kn_get_program_info(kn, o.program, NULL), KN_ERROR_USAGE);
    assert_status(kn_get_kernel_info(kn, o.kernel, NULL), KN_ERROR_USAGE);
    assert_status(kn_get_arg_info(kn, o.kernel, 0, NULL), KN_ERROR_USAGE);
    assert_status(kn_count_elements(kn, o.kernel, "x", &(kn_launch){.size = {1}}, NULL),
                  KN_ERROR_USAGE);
    assert_status(kn_read_image(kn, o.image, NULL, 4, NULL), KN_ERROR_USAGE);
    assert_status(kn_set_text(kn, o.kernel, "amount", NULL), KN_ERROR_USAGE);
    assert_status(kn_set_bytes(kn, o.kernel, "amount", NULL, 4), KN_ERROR_USAGE);
    assert_status(kn_native(kn, NULL), KN_ERROR_USAGE);
    assert_refused(kn_create_image(kn, NULL), KN_ERROR_USAGE);
    assert_refused(kn_load_program(kn, NULL), KN_ERROR_USAGE);
    assert_refused(kn_load_program(kn, &(kn_program_desc){0}), KN_ERROR_USAGE);
    assert_refused(kn_create_kernel(kn, o.program, NULL), KN_ERROR_USAGE);
    assert_refused(kn_load_kernel(kn, NULL, "add"), KN_ERROR_USAGE);
}

TEST(the_last_error_lasts_and_is_logged_once_in_a_row)
{
    reopen((kn_desc){0});
    assert_string_equal(kn_last_error(kn), "");
    assert_int_equal(kn_last_status(kn), KN_OK);
    for (int i = 0; i < 3; i++) kn_end(kn);
    assert_ok(kn_poll(kn));
    assert_int_equal(kn_last_status(kn), KN_ERROR_STATE);
    assert_contains(hooks.log.text, kn_last_error(kn));
    assert_int_equal(hooks.log.errors, 1);
    kn_run(kn, (kn_kernel){0}, 1);
    kn_end(kn);
    assert_int_equal(hooks.log.errors, 3);
}

TEST(the_ways_to_share_have_names)
{
    const char *const names[] = {"auto", "gl", "external", "mapped", "copy", "none"};
    for (kn_share share = KN_SHARE_AUTO; share <= KN_SHARE_NONE; share++)
        assert_string_equal(kn_share_name(share), names[share]);
    assert_non_null(kn_share_reason(kn, (kn_share)99));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(null_handles_are_refused_but_may_be_destroyed),
        ENTRY(stale_handles_are_refused_after_their_slots_are_reused),
        ENTRY(a_handle_stays_stale_however_often_its_slot_is_reused),
        ENTRY(another_contexts_handles_are_refused),
        ENTRY(handles_of_another_kind_and_garbage_are_refused),
        ENTRY(a_launch_with_a_destroyed_buffer_names_the_argument),
        ENTRY(every_call_accepts_a_null_context),
        ENTRY(a_null_pointer_is_a_usage_error),
        ENTRY(the_last_error_lasts_and_is_logged_once_in_a_row),
        ENTRY(the_ways_to_share_have_names),
    };
    return RUN_WITHOUT_GL(tests);
}
