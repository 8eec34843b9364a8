/* `external` and `copy` on drivers that lack a part, or fail a call. */
#include <support/layer.h>
#include <support/support.h>

enum { SIDE = 16, WORDS = SIDE * SIDE, SIZE = WORDS * 4 };

static layer_control *layer;
static test_hooks hooks;
static kn_context *kn;

static void close_knead(void)
{
    kn_destroy(kn);
    kn = NULL;
    assert_int_equal(hooks.allocator.live_blocks, 0);
    assert_int_equal(layer_live_objects(layer), 0);
    assert_int_equal(layer->violations, 0);
    assert_int_equal(glGetError(), GL_NO_ERROR);
}

/* On a card with its own memory and without cl_khr_gl_sharing. */
static void open_knead(layer_faults faults, kn_share share)
{
    faults.offers_external = faults.unlisted = faults.discrete = true;
    layer->faults = faults;
    hooks.log = (test_log){0};
    kn = kn_create(&(kn_desc){.gl_loader = test_gl_loader,
                              .share = share,
                              .user = &hooks,
                              .log = test_capture_log,
                              .reallocate = test_reallocate});
}

static kn_share share_in_use(void)
{
    kn_context_info info;
    assert_int_equal(kn_get_info(kn, &info), KN_OK);
    return info.share;
}

typedef struct scene {
    kn_buffer from, to;
    kn_image image;
} scene;

static scene make_scene(void)
{
    const kn_buffer_desc buffer = {.size = SIZE, .shared = true};
    const kn_image_desc image = {.width = SIDE, .height = SIDE, .shared = true};
    return (scene){kn_create_buffer(kn, &buffer), kn_create_buffer(kn, &buffer),
                   kn_create_image(kn, &image)};
}

/* GL writes, OpenCL copies, and GL reads. False if Knead reports a failure. */
static bool frame(const scene *objects)
{
    static uint32_t next;
    uint32_t sent[WORDS], seen[WORDS];
    for (size_t i = 0; i < WORDS; i++) sent[i] = ++next;
    glNamedBufferSubData(kn_gl_buffer(kn, objects->from), 0, SIZE, sent);
    kn_begin(kn);
    kn_copy(kn, objects->to, 0, objects->from, 0, SIZE);
    kn_write_image(kn, objects->image, NULL, SIZE, sent);
    if (kn_end(kn) != KN_OK) return false;
    glGetNamedBufferSubData(kn_gl_buffer(kn, objects->to), 0, SIZE, seen);
    assert_memory_equal(seen, sent, SIZE);
    glGetTextureImage(kn_gl_texture(kn, objects->image), 0, GL_RGBA, GL_UNSIGNED_BYTE, SIZE, seen);
    assert_memory_equal(seen, sent, SIZE);
    return true;
}

static void run_frames_and_close(void)
{
    const scene objects = make_scene();
    for (int i = 0; i < 3; i++) assert_true(frame(&objects));
    close_knead();
}

static void external_is_chosen_where_gl_is_missing(void **state)
{
    (void)state;
    open_knead((layer_faults){0}, KN_SHARE_AUTO);
    assert_int_equal(share_in_use(), KN_SHARE_EXTERNAL);
    assert_null(strstr(hooks.log.text, "semaphores"));
    run_frames_and_close();
}

static void plain_waits_stand_in_for_semaphores(void **state)
{
    (void)state;
    open_knead((layer_faults){.no_semaphores = true}, KN_SHARE_AUTO);
    assert_int_equal(share_in_use(), KN_SHARE_EXTERNAL);
    assert_contains(hooks.log.text, "semaphores");
    run_frames_and_close();
}

static void a_missing_part_is_named(void **state)
{
    (void)state;
    const struct {
        layer_faults faults;
        const char *reason;
    } cases[] = {{{.no_vulkan_driver = true}, "no Vulkan 1.1 driver"},
                 {{.vulkan_lacks_device = true}, "Vulkan does not see this device"},
                 {{.vulkan_is_full = true}, "vkAllocateMemory"},
                 {{.gl_is_elsewhere = true}, "UUID"},
                 {{.gl_ignores_offsets = true}, "self-test"}};
    for (size_t i = 0; i < TEST_COUNT(cases); i++) {
        open_knead(cases[i].faults, KN_SHARE_EXTERNAL);
        assert_null(kn);
        assert_contains(hooks.log.text, cases[i].reason);

        open_knead(cases[i].faults, KN_SHARE_AUTO);
        assert_int_equal(share_in_use(), KN_SHARE_COPY);
        assert_contains(kn_share_reason(kn, KN_SHARE_EXTERNAL), cases[i].reason);
        run_frames_and_close();
    }
}

static void a_buffer_that_vulkan_has_no_room_for_falls_back_alone(void **state)
{
    (void)state;
    open_knead((layer_faults){0}, KN_SHARE_EXTERNAL);
    layer->faults.vulkan_is_full = true;
    scene objects = make_scene();
    objects.to = kn_create_buffer(kn, &(kn_buffer_desc){.size = 40 << 20, .shared = true});
    kn_buffer_info small, large;
    assert_int_equal(kn_get_buffer_info(kn, objects.from, &small), KN_OK);
    assert_int_equal(kn_get_buffer_info(kn, objects.to, &large), KN_OK);
    assert_true(small.zero_copy);
    assert_int_equal(large.share, KN_SHARE_COPY);
    assert_contains(large.reason, "vkAllocateMemory");
    assert_true(frame(&objects));
    close_knead();
}

static const kn_share routes[] = {KN_SHARE_EXTERNAL, KN_SHARE_COPY};

static void frames_go_on_after_any_one_call_fails(void **state)
{
    (void)state;
    for (size_t route = 0; route < TEST_COUNT(routes); route++)
        for (long call = 1, calls = 1; call <= calls; call++) {
            open_knead((layer_faults){0}, routes[route]);
            const scene objects = make_scene();
            const long before = layer->calls;
            assert_true(frame(&objects));
            calls = layer->calls - before;
            layer->fail_at = layer->calls + call;
            frame(&objects);
            layer->fail_at = 0;
            for (int i = 0; i < 2; i++) assert_true(frame(&objects));
            close_knead();
        }
}

/* Fails each call or allocation in turn, from the start until the objects are made. */
static void fail_each(atomic_long *fail_at, const atomic_long *count, kn_share share)
{
    for (long step = 1, reached = 1; reached; step++) {
        *fail_at = *count + step;
        open_knead((layer_faults){0}, share);
        const scene objects = make_scene();
        reached = *count >= *fail_at;
        *fail_at = 0;
        if (objects.from.id && objects.to.id && objects.image.id) assert_true(frame(&objects));
        close_knead();
    }
}

static void a_failure_while_starting_leaves_nothing_behind(void **state)
{
    (void)state;
    for (size_t route = 0; route < TEST_COUNT(routes); route++) {
        fail_each(&layer->fail_at, &layer->calls, routes[route]);
        fail_each(&hooks.allocator.fail_at, &hooks.allocator.calls, routes[route]);
    }
}

int main(void)
{
    test_gl_open();
    layer = test_sharing_layer();
    if (!layer || !strstr((const char *)glGetString(GL_RENDERER), "llvmpipe")) {
        puts("Skipped: it needs the OpenCL test layer, which simulates 'external' on llvmpipe");
        test_gl_close();
        return TEST_SKIPPED;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(external_is_chosen_where_gl_is_missing),
        cmocka_unit_test(plain_waits_stand_in_for_semaphores),
        cmocka_unit_test(a_missing_part_is_named),
        cmocka_unit_test(a_buffer_that_vulkan_has_no_room_for_falls_back_alone),
        cmocka_unit_test(frames_go_on_after_any_one_call_fails),
        cmocka_unit_test(a_failure_while_starting_leaves_nothing_behind)};
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    test_gl_close();
    return failed;
}
