/* The caller's own OpenCL calls, through kn_native. */
#include "fixture.h"

#include <CL/cl.h>

#define WORDS ((size_t)64)

static int32_t copy_first_to_second(void *user, const kn_native_handles *handles)
{
    (void)user;
    return clEnqueueCopyBuffer(handles->queue, handles->buffers[0], handles->buffers[1], 0, 0,
                               WORDS * 4, 0, NULL, NULL);
}

static int32_t fill_first_word(void *word, const kn_native_handles *handles)
{
    return clEnqueueFillBuffer(handles->queue, handles->buffers[0], word, 4, 0, 4, 0, NULL, NULL);
}

static int32_t buffer_to_image(void *user, const kn_native_handles *handles)
{
    (void)user;
    return clEnqueueCopyBufferToImage(handles->queue, handles->buffers[0], handles->images[0], 0,
                                      (size_t[3]){0}, (size_t[]){WIDTH, HEIGHT, 1}, 0, NULL, NULL);
}

static int32_t check_handles(void *agree, const kn_native_handles *handles)
{
    void *device = NULL, *context = NULL, *platform = NULL;
    clGetCommandQueueInfo(handles->queue, CL_QUEUE_DEVICE, sizeof device, &device, NULL);
    clGetCommandQueueInfo(handles->queue, CL_QUEUE_CONTEXT, sizeof context, &context, NULL);
    clGetDeviceInfo(handles->device, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL);
    *(bool *)agree =
        device == handles->device && context == handles->context && platform == handles->platform;
    return CL_SUCCESS;
}

static int32_t give_up(void *user, const kn_native_handles *handles)
{
    (void)user, (void)handles;
    return CL_INVALID_VALUE;
}

TEST(it_runs_at_once_outside_a_pair_and_at_the_end_of_one)
{
    bool agree = false;
    const kn_native_desc desc = {.run = check_handles, .user = &agree};
    assert_ok(kn_native(kn, &desc));
    assert_true(agree);
    agree = false;
    assert_ok(kn_begin(kn));
    assert_ok(kn_native(kn, &desc));
    assert_false(agree);
    assert_ok(kn_end(kn));
    assert_true(agree);
}

TEST(it_runs_in_order_on_shared_ranges)
{
    const GLuint name = gl_counting_buffer(4 * WORDS, 0);
    kn_buffer buffers[] = {
        kn_wrap_range(kn, &(kn_range_desc){.gl_buffer = name, .offset = 12, .size = WORDS * 4}),
        make_buffer((kn_buffer_desc){.size = WORDS * 4, .shared = true})};
    const GLuint result = kn_gl_buffer(kn, buffers[1]);
    const kn_kernel before = adder(buffers[0], 10), after = adder(buffers[1], 100);
    kn_ticket ticket = {0};
    const kn_native_desc desc = {
        .run = copy_first_to_second, .buffers = buffers, .buffer_count = 2, .ticket = &ticket};
    assert_status(kn_native(kn, &desc), KN_ERROR_STATE);
    assert_ok(kn_begin(kn));
    assert_ok(kn_run(kn, before, WORDS));
    assert_ok(kn_native(kn, &desc));
    memset(buffers, 0, sizeof buffers);
    assert_ok(kn_run(kn, after, WORDS));
    assert_ok(kn_end(kn));
    assert_gl_counts(result, 0, WORDS, 113);
    double ms = -1;
    assert_ok(kn_wait(kn, ticket, &ms));
    assert_true(ms >= 0);
}

TEST(it_can_keep_a_copy_of_its_data)
{
    const kn_buffer buffer = make_buffer((kn_buffer_desc){.size = 4, .shared = true});
    uint32_t word = 21;
    assert_ok(kn_begin(kn));
    assert_ok(kn_native(kn, &(kn_native_desc){.run = fill_first_word,
                                              .user = &word,
                                              .user_size = sizeof word,
                                              .buffers = &buffer,
                                              .buffer_count = 1}));
    word = 0;
    assert_ok(kn_end(kn));
    assert_gl_counts(kn_gl_buffer(kn, buffer), 0, 1, 21);
}

TEST(it_gets_images)
{
    const pixels data = pattern(1);
    const kn_buffer buffer = make_buffer((kn_buffer_desc){.size = RGBA_SIZE, .data = &data});
    const kn_image image =
        make_image((kn_image_desc){.width = WIDTH, .height = HEIGHT, .shared = true});
    assert_ok(kn_begin(kn));
    assert_ok(kn_native(kn, &(kn_native_desc){.run = buffer_to_image,
                                              .buffers = &buffer,
                                              .buffer_count = 1,
                                              .images = &image,
                                              .image_count = 1}));
    assert_ok(kn_end(kn));
    assert_pixels(gl_texture_pixels(GL_TEXTURE_2D, kn_gl_texture(kn, image), 0), data, RGBA_SIZE);
}

TEST(its_failure_is_reported_and_the_rest_still_runs)
{
    const kn_buffer buffer = kn_wrap_buffer(kn, gl_counting_buffer(WORDS, 0));
    const kn_kernel add = adder(buffer, 1);
    kn_ticket ticket = {0};
    assert_ok(kn_begin(kn));
    assert_ok(kn_native(
        kn, &(kn_native_desc){.run = give_up, .label = "my transform", .ticket = &ticket}));
    assert_ok(kn_run(kn, add, WORDS));
    assert_status(kn_end(kn), KN_ERROR_DRIVER);
    assert_error_has("my transform");
    assert_gl_counts(kn_gl_buffer(kn, buffer), 0, WORDS, 1);
    assert_ok(kn_finish(kn));
    assert_true(kn_done(kn, ticket));
}

TEST(a_bad_descriptor_is_refused)
{
    assert_status(kn_native(kn, &(kn_native_desc){0}), KN_ERROR_USAGE);
    assert_status(kn_native(kn, &(kn_native_desc){.run = give_up, .buffer_count = 1}),
                  KN_ERROR_USAGE);
    assert_status(
        kn_native(kn,
                  &(kn_native_desc){.run = give_up, .buffers = &(kn_buffer){0}, .buffer_count = 1}),
        KN_ERROR_HANDLE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(it_runs_at_once_outside_a_pair_and_at_the_end_of_one),
        ENTRY(it_runs_in_order_on_shared_ranges),
        ENTRY(it_can_keep_a_copy_of_its_data),
        ENTRY(it_gets_images),
        ENTRY(its_failure_is_reported_and_the_rest_still_runs),
        ENTRY(a_bad_descriptor_is_refused),
    };
    return RUN_WITH_GL(tests);
}
