/* Annotations in comments: notes, @param and @size. */
#include "fixture.h"

static const char source[] =
    "// @mesh grid:64\n"
    "/* @points 10 @draw splat\n"
    " * @image 4x4 */\n"
    "// write to someone@example.org, or see @this\n"
    "#define TILE 8 // @tune 4 8\n"
    "#if TILE > 100\n"
    "// @hidden yes\n"
    "#endif\n"
    "constant char text[] = \"// @string no\";\n"
    "\n"
    "/** Does little.\n"
    " * @param out Doxygen's words */\n"
    "// @repeat 3\n"
    "kernel void k(global float *out, // @size count * 2 + TILE\n"
    "              global int *bins,  // @size (count + group - 1) / group\n"
    "              global int *bad,   // @size 7 / (count - 4) - count / 8\n"
    "              local int *tile,   // @size group + 2\n"
    "              float height,      // @param 0.25 [-1, 5e-1]\n"
    "              float3 tint,       /* @param 1,0.5,0 color */\n"
    "              float plain, int steps) // @param 3\n"
    "{\n"
    "    out[0] = height, out[1] = tint.y, out[2] = steps;\n"
    "}\n"
    "\n"
    "// @once\n"
    "kernel void other(global int *plain) {}\n";

static kn_program program(void)
{
    return load((kn_program_desc){.path = "notes.cl", .source = source});
}

TEST(notes_are_listed_in_order_with_what_they_belong_to)
{
    static const struct {
        const char *tag, *text, *kernel, *arg;
        uint32_t line;
    } expected[] = {
        {"mesh", "grid:64", "", "", 1},
        {"points", "10", "", "", 2},
        {"draw", "splat", "", "", 2},
        {"image", "4x4", "", "", 3},
        {"tune", "4 8", "", "", 5},
        {"repeat", "3", "k", "", 13},
        {"size", "count * 2 + TILE", "k", "out", 14},
        {"size", "(count + group - 1) / group", "k", "bins", 15},
        {"size", "7 / (count - 4) - count / 8", "k", "bad", 16},
        {"size", "group + 2", "k", "tile", 17},
        {"param", "0.25 [-1, 5e-1]", "k", "height", 18},
        {"param", "1,0.5,0 color", "k", "tint", 19},
        {"param", "3", "k", "steps", 20},
        {"once", "", "other", "", 25},
    };
    const kn_program loaded = program();
    const size_t count = program_info(loaded).note_count;
    size_t matched = 0;
    kn_note note;
    for (size_t i = 0; i < count; i++) {
        assert_ok(kn_get_note(kn, loaded, i, &note));
        if (note.place.line == 12) continue; /* Doxygen's */
        assert_true(matched < TEST_COUNT(expected));
        assert_string_equal(note.tag, expected[matched].tag);
        assert_string_equal(note.text, expected[matched].text);
        assert_string_equal(note.kernel, expected[matched].kernel);
        assert_string_equal(note.arg, expected[matched].arg);
        assert_string_equal(note.place.file, "notes.cl");
        assert_int_equal(note.place.line, expected[matched++].line);
    }
    assert_int_equal(matched, TEST_COUNT(expected));
    assert_status(kn_get_note(kn, loaded, count, &note), KN_ERROR_RANGE);
    assert_int_equal(program_info(loaded).diagnostic_count, 0);
}

TEST(kernels_and_arguments_have_places)
{
    const kn_kernel k = kernel_of(program(), "k");
    assert_string_equal(kernel_info(k).place.file, "notes.cl");
    assert_int_equal(kernel_info(k).place.line, 14);
    assert_int_equal(arg_info(k, "steps").place.line, 20);
    assert_in_range(arg_info(k, "steps").place.column, 28, 32);
}

TEST(a_param_gives_a_default_a_range_and_a_kind)
{
    const kn_kernel k = kernel_of(program(), "k");
    const kn_arg_info height = arg_info(k, "height"), tint = arg_info(k, "tint"),
                      steps = arg_info(k, "steps");
    assert_true(height.is_param && height.has_range && !height.is_color &&
                height.origin == KN_FROM_DEFAULT);
    assert_true(height.min == -1 && height.max == 0.5 && height.default_value[0] == 0.25 &&
                height.value[0] == 0.25);
    assert_true(tint.is_color && tint.value[0] == 1 && tint.value[1] == 0.5 && tint.value[2] == 0);
    assert_true(steps.is_param && !steps.has_range && steps.value[0] == 3);
    assert_false(arg_info(k, "plain").is_param || arg_info(k, "out").is_param);
    assert_true(arg_info(k, "out").has_size);

    const kn_buffer out = counting_buffer(16, 0);
    float seen[3];
    for (const char *const *name = (const char *[]){"out", "bins", "bad", NULL}; *name; name++)
        assert_ok(kn_set_buffer(kn, k, *name, out));
    assert_ok(kn_set_local(kn, k, "tile", KN_LOCAL_AUTO));
    assert_ok(kn_set_float(kn, k, "plain", 0));
    assert_ok(kn_run(kn, k, 1));
    assert_ok(kn_read(kn, out, 0, sizeof seen, seen));
    assert_memory_equal(seen, ((float[]){0.25F, 0.5F, 3}), sizeof seen);
}

static size_t elements(kn_kernel kernel, const char *arg, kn_launch launch)
{
    size_t count = 0;
    assert_ok(kn_count_elements(kn, kernel, arg, &launch, &count));
    return count;
}

TEST(a_size_counts_elements_from_the_launch_and_defines)
{
    const kn_program loaded = program();
    const kn_kernel k = kernel_of(loaded, "k");
    size_t count = 0;
    assert_int_equal(elements(k, "out", (kn_launch){.size = {10, 5}}), 108);
    assert_int_equal(elements(k, "out", (kn_launch){.size = {(size_t)1 << 32}}),
                     ((size_t)1 << 33) + 8);
    assert_int_equal(elements(k, "bins", (kn_launch){.size = {640}, .group = {64}}), 10);
    assert_int_equal(elements(k, "tile", (kn_launch){.size = {64, 64}, .group = {8, 4}}), 34);
    assert_int_equal(elements(k, "bad", (kn_launch){.size = {5}}), 7);
    assert_int_equal(elements(kernel_of(loaded, "other"), "plain", (kn_launch){.size = {3, 4, 5}}),
                     60);
    assert_status(kn_count_elements(kn, k, "bad", &(kn_launch){.size = {4}}, &count),
                  KN_ERROR_RANGE);
    assert_status(kn_count_elements(kn, k, "bad", &(kn_launch){.size = {64}}, &count),
                  KN_ERROR_RANGE);
    assert_status(kn_count_elements(kn, k, "out", &(kn_launch){.size = {SIZE_MAX / 2}}, &count),
                  KN_ERROR_RANGE);
    assert_status(kn_count_elements(kn, k, "absent", &(kn_launch){.size = {1}}, &count),
                  KN_ERROR_NAME);
}

TEST(a_bad_annotation_is_reported_at_its_place)
{
    /* The log skips a repeated message, so no two neighbours give the same one. */
    const char *const notes[][2] = {{"", "@param 1,5"},      {"", "@param 1 [0"},
                                    {"", "@param 1 [2, 0]"}, {"@size count +", ""},
                                    {"@param 1", ""},        {"@size (count", ""}};
    for (size_t i = 0; i < TEST_COUNT(notes); i++) {
        char text[256];
        snprintf(text, sizeof text,
                 "kernel void k(global float *out, // %s\n float x) // %s\n{ *out = x; }\n",
                 notes[i][0], notes[i][1]);
        clear_log();
        kn_load_program(kn, &(kn_program_desc){.path = "odd.cl", .source = text});
        if (!strstr(hooks.log.text, notes[i][0][0] ? "odd.cl:1:" : "odd.cl:2:"))
            fail_msg("'%s%s' gave: %s", notes[i][0], notes[i][1], hooks.log.text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(notes_are_listed_in_order_with_what_they_belong_to),
        ENTRY(kernels_and_arguments_have_places),
        ENTRY(a_param_gives_a_default_a_range_and_a_kind),
        ENTRY(a_size_counts_elements_from_the_launch_and_defines),
        ENTRY(a_bad_annotation_is_reported_at_its_place),
    };
    return RUN_WITHOUT_GL(tests);
}
