/* What goes on while the build thread works, and what hundreds of reloads leave behind. */
#include "fixture.h"

static bool is_build_held(void *layer)
{
    assert_ok(kn_poll(kn));
    return ((const layer_control *)layer)->held_builds > 0;
}

static void hold_build_of(watched w, const char *text)
{
    layer_control *layer = test_require_layer();
    layer->hold_builds = true;
    save(w.path, text);
    assert_true(test_wait_until(is_build_held, layer));
}

TEST(frames_go_on_during_a_build)
{
    const watched w = watch(gives(1));
    const kn_buffer buffer = counting_buffer(64, 0);
    const kn_kernel add = adder(buffer, 1);
    hold_build_of(w, gives(2));
    for (int i = 0; i < 100; i++) frame(add, 64);
    assert_buffer_counts(buffer, 64, 100);
    assert_int_equal(result_of(w.kernel), 1);
    assert_true(program_info(w.program).building);
    test_layer()->hold_builds = false;
    await_result(w.kernel, 2);
    assert_false(program_info(w.program).building);
}

TEST(a_save_during_a_build_is_not_lost)
{
    const watched w = watch(gives(1));
    hold_build_of(w, gives(2));
    save(w.path, gives(3));
    test_layer()->hold_builds = false;
    await_result(w.kernel, 3);

    hold_build_of(w, gives(2));
    save(w.path, gives(3)); /* what is running already */
    test_layer()->hold_builds = false;
    await_watcher();
    assert_int_equal(result_of(w.kernel), 3);
}

TEST(a_program_can_be_destroyed_during_its_build)
{
    const watched w = watch(gives(1));
    hold_build_of(w, gives(2));
    assert_ok(kn_destroy_kernel(kn, w.kernel));
    assert_ok(kn_destroy_program(kn, w.program));
    test_layer()->hold_builds = false;
    await_watcher();
    assert_int_equal(kn_program_at(kn, 0).id, 0);
    assert_int_equal(context_info().reloads_ok, 2); /* the sentinel's */
}

TEST(a_context_can_be_destroyed_during_a_build)
{
    hold_build_of(watch(gives(1)), gives(2));
    test_layer()->hold_builds = false;
    close_context();
}

TEST(submitted_work_outlives_its_version)
{
    const watched w = watch(gives(1));
    const kn_buffer out = counting_buffer(1, 0);
    assert_ok(kn_set_buffer(kn, w.kernel, "out", out));
    save(w.path, gives(2));
    await_version(w.program, 2);
    frame(w.kernel, 1);
    close_gate();
    assert_ok(kn_fill(kn, out, 0, 4, "", 1));
    frame(w.kernel, 1);
    save(w.path, gives(1));
    await_version(w.program, 3);
    open_gate();
    assert_int_equal(word_at(out, 0), 2);
}

/* Each round is ten reloads. Only one of them needs the driver's compiler, which is slow. */
static void edit_well_and_badly(watched w, int rounds)
{
    static const struct {
        const char *text, *error;
    } mistakes[] = {{"", "empty"},
                    {"kernel void k(global uint *out) { oops }\n", "oops"},
                    {"kernel void renamed(global uint *out) {}\n", "'k'"},
                    {"kernel void k(uint out) {}\n", "'out'"},
                    {"kernel void k(global uint *out) {} /* half", "comment"}};
    const kn_buffer out = counting_buffer(1, 0);
    assert_ok(kn_set_buffer(kn, w.kernel, "out", out));
    for (uint32_t i = 0; i < (uint32_t)rounds * TEST_COUNT(mistakes); i++) {
        const uint32_t version = program_info(w.program).version, value = 2 + i % 2;
        assert_ok(kn_file_changed(kn, save(w.path, mistakes[i % TEST_COUNT(mistakes)].text)));
        await_error(w.program, mistakes[i % TEST_COUNT(mistakes)].error);
        frame(w.kernel, 1);
        assert_ok(kn_file_changed(kn, save(w.path, gives(value))));
        await_version(w.program, version + 1);
        frame(w.kernel, 1);
        assert_int_equal(word_at(out, 0), value);
    }
    assert_ok(kn_destroy_buffer(kn, out));
}

TEST(five_hundred_good_and_bad_reloads_leave_nothing_behind)
{
    const watched w = watch(gives(1));
    edit_well_and_badly(w, 2);
    const usage before = measure_usage();
    edit_well_and_badly(w, 50);
    assert_no_growth(before);
    assert_true(context_info().reloads_ok == 260 && context_info().reloads_failed == 260);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(frames_go_on_during_a_build),
        ENTRY(a_save_during_a_build_is_not_lost),
        ENTRY(a_program_can_be_destroyed_during_its_build),
        ENTRY(a_context_can_be_destroyed_during_a_build),
        ENTRY(submitted_work_outlives_its_version),
        ENTRY(five_hundred_good_and_bad_reloads_leave_nothing_behind),
    };
    return RUN_WITHOUT_GL(tests);
}
