/* Counts that stay on the device: appending, and launches and draws that follow them. */
#include "data.h"

static const char source[] =
    "#include <knead/append.cl>\n"
    "typedef global uint *words;\n"
    "struct pair { uint a, b; };\n"
    "kernel void pick(global kn_counter *counter, global uint *list) {\n"
    "    uint slot, i = get_global_id(0);\n"
    "    if (i % 3 == 0 && kn_append(counter, &slot)) list[slot] = i;\n"
    "}\n"
    "kernel void step(words out, constant uint *table, struct pair by, read_only image2d_t one) {\n"
    "    out[get_global_id(0)] += table[1] + by.b + get_image_width(one);\n"
    "}\n"
    "kernel void grouped(global uint *out) {\n"
    "    barrier(CLK_GLOBAL_MEM_FENCE);\n"
    "    out[get_global_id(0)] = 1;\n"
    "}\n";

static kn_program load_source(void)
{
    return load((kn_program_desc){.path = "counts.cl", .source = source});
}

TEST(appending_gives_each_slot_once_and_counts_the_overflow)
{
    enum { ITEMS = 30000, PICKED = ITEMS / 3 };
    const kn_kernel pick = kernel_of(load_source(), "pick");
    static const uint32_t capacities[] = {0, 1, 777, PICKED, PICKED + 5};
    for (size_t c = 0; c < TEST_COUNT(capacities); c++) {
        kn_counter counter = {.capacity = capacities[c]};
        const kn_buffer buffer =
            make_buffer((kn_buffer_desc){.size = sizeof counter, .data = &counter});
        const array list = make_array(capacities[c] + 1, 1, false);
        list.host[capacities[c]].u = 7;
        upload(&list);
        assert_ok(kn_set_buffer(kn, pick, "counter", buffer));
        assert_ok(kn_set_buffer(kn, pick, "list", list.view.buffer));
        assert_ok(kn_run(kn, pick, ITEMS));
        assert_ok(kn_read(kn, buffer, 0, sizeof counter, &counter));
        download(&list);
        assert_int_equal(counter.count, capacities[c] < PICKED ? capacities[c] : PICKED);
        assert_int_equal(counter.count + counter.overflow, PICKED);
        assert_int_equal(list.host[capacities[c]].u, 7);
        bool seen[PICKED] = {0};
        for (size_t i = 0; i < counter.count; i++) {
            const uint32_t value = list.host[i].u;
            assert_true(value % 3 == 0 && value < ITEMS && !seen[value / 3]);
            seen[value / 3] = true;
        }
        free_array(&list);
    }
}

static void check_limits(void)
{
    enum { MOST = 1003 };
    const kn_kernel step = kernel_of(load_source(), "step");
    const kn_buffer limit = counting_buffer(2, 0);
    assert_ok(kn_set_buffer(kn, step, "table", counting_buffer(2, 99)));
    assert_ok(kn_set_bytes(kn, step, "by", (const uint32_t[]){1, 20}, 8));
    assert_ok(kn_set_image(kn, step, "one", make_image((kn_image_desc){.width = 3, .height = 1})));
    static const uint32_t counts[] = {0, 1, 257, MOST - 1, MOST, UINT32_MAX};
    for (size_t c = 0; c < TEST_COUNT(counts); c++) {
        uint32_t words[MOST + 1] = {0};
        const kn_buffer out = make_buffer((kn_buffer_desc){.size = sizeof words});
        assert_ok(kn_set_buffer(kn, step, "out", out));
        assert_ok(kn_begin(kn));
        assert_ok(kn_write(kn, limit, 4, 4, &counts[c]));
        assert_ok(kn_run(kn, step, 1));
        assert_ok(kn_dispatch(kn, step, &(kn_launch){.size = {MOST}, .limit = {limit, 4}}));
        assert_ok(kn_end(kn));
        assert_ok(kn_read(kn, out, 0, sizeof words, words));
        for (uint32_t i = 0; i <= MOST; i++)
            assert_int_equal(words[i], 123 * ((i == 0) + (i < counts[c] && i < MOST)));
    }
}

TEST(a_limited_launch_runs_a_plain_kernel_for_the_count_alone)
{
    check_limits();
    reopen((kn_desc){.validate = true});
    check_limits();
}

TEST(a_limit_that_cannot_work_is_refused)
{
    const kn_kernel grouped = kernel_of(load_source(), "grouped");
    const kn_buffer buffer = counting_buffer(4, 0);
    assert_ok(kn_set_buffer(kn, grouped, "out", buffer));
    assert_status(kn_dispatch(kn, grouped, &(kn_launch){.size = {4}, .limit = {buffer, 0}}),
                  KN_ERROR_USAGE);
    assert_error_has("works in groups");
    static const size_t offsets[] = {2, 16, SIZE_MAX - 3};
    for (size_t i = 0; i < TEST_COUNT(offsets); i++)
        assert_status(
            kn_dispatch(kn, grouped, &(kn_launch){.size = {4}, .limit = {buffer, offsets[i]}}),
            KN_ERROR_RANGE);
    assert_status(kn_dispatch(kn, grouped, &(kn_launch){.size = {4}, .limit = {{12345}, 0}}),
                  KN_ERROR_HANDLE);
}

TEST(a_reload_brings_the_limited_form_with_it)
{
    const watched file = watch(gives(1));
    const kn_buffer out = counting_buffer(1, 0);
    const kn_launch launch = {.size = {1}, .limit = {counting_buffer(1, 1), 0}};
    assert_ok(kn_set_buffer(kn, file.kernel, "out", out));
    assert_ok(kn_dispatch(kn, file.kernel, &launch));
    assert_int_equal(word_at(out, 0), 1);
    save(file.path, gives(2));
    await_version(file.program, 2);
    const layer_control *layer = test_require_layer();
    const long programs = layer->programs_from_source + layer->programs_from_binary;
    assert_ok(kn_dispatch(kn, file.kernel, &launch));
    assert_int_equal(word_at(out, 0), 2);
    assert_int_equal(layer->programs_from_source + layer->programs_from_binary, programs);
}

TEST(a_draw_gets_its_command_and_the_rest_is_blanked)
{
    for (uint32_t each = 0; each <= 36; each += 36) {
        const array limit = word_array(5), command = make_array(1, 5, true);
        const array elements = make_array(9, 2, true);
        const uint32_t last_kept = elements.host[9].u;
        upload(&command);
        upload(&elements);
        assert_ok(kn_limit_draw(kn, &(kn_draw_limit_desc){address_of(&limit), address_of(&command),
                                                          each, 77, elements.view, 8}));
        download(&command);
        download(&elements);
        const uint32_t expected[5] = {each ? each : 5, each ? 5 : 1};
        assert_memory_equal(command.host, expected, sizeof expected);
        assert_int_equal(elements.host[9].u, last_kept);
        for (size_t i = 10; i < 18; i++) assert_int_equal(elements.host[i].u, 77);
        assert_status(kn_limit_draw(kn, &(kn_draw_limit_desc){.limit = address_of(&limit)}),
                      KN_ERROR_USAGE);
        assert_status(kn_limit_draw(kn, &(kn_draw_limit_desc){.elements = elements.view}),
                      KN_ERROR_USAGE);
        free_array(&limit);
        free_array(&command);
        free_array(&elements);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(appending_gives_each_slot_once_and_counts_the_overflow),
        ENTRY(a_limited_launch_runs_a_plain_kernel_for_the_count_alone),
        ENTRY(a_limit_that_cannot_work_is_refused),
        ENTRY(a_reload_brings_the_limited_form_with_it),
        ENTRY(a_draw_gets_its_command_and_the_rest_is_blanked),
    };
    return RUN_WITHOUT_GL(tests);
}
