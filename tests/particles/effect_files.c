/* Reading effect files: where mistakes are, files as editors save them, limits, and kernels. */
#include "effect.h"

/* In these texts ' stands for ", and ^ is before the character that the message must point at. */
static const char *const mistakes[][2] = {
    {"^", "the file is empty"},
    {"^[]", "an effect is an object"},
    {"{'version': ^2, 'emitters': [{'rate': 1}]}", "for a later Knead"},
    {"^{'emitters': [{'rate': 1}]}", "'version' is missing"},
    {"{'version': 1,\n ^// why\n 'emitters': []}", "JSON has no comments"},
    {"{'version': 1, 'emitters': [{'rate': 1}^,]}", "no comma before ]"},
    {"{'version': 1, 'emitters': [{'rate': 1\n  ^'size': 2}]}", "expected"},
    {"{'version': 1, 'emitters': [{'rate': ^.5}]}", "is not a number as JSON writes them"},
    {"{'version': 1, 'emitters': ^[]}", "cannot be empty"},
    {"{'version': 1, 'emitters': [\n{'name': 'f\xc3\xa9u', ^'liftime': 1}]}",
     "unknown key 'liftime'; did you mean 'lifetime'?"},
    {"{'version': 1, 'emitters': [{'rate': 1, ^'bounce': 1}]}", "belongs inside 'collide'"},
    {"{'version': 1, 'emitters': [{'rate': 1, ^'rate': 2}]}", "given twice"},
    {"{'version': 1, 'emitters': [{'rate': ^-1}]}", "cannot be negative"},
    {"{'version': 1, 'emitters': [{'rate': ^1e999}]}", "at most"},
    {"{'version': 1, 'emitters': [{'rate': ^'1'}]}", "without quotes"},
    {"{'version': 1, 'emitters': [{'rate': 1, 'shape': ^'cones'}]}", "did you mean 'cone'?"},
    {"{'version': 1, 'emitters': [{'rate': 1, ^'radius': 1}]}", "does nothing"},
    {"{'version': 1, 'emitters': [{'rate': 1, 'speed': ^[2, 1]}]}", "least number first"},
    {"{'version': 1, 'emitters': [^{'size': 1}]}", "emits nothing"},
    {"{'version': 1, 'emitters': [{'name': 'spark', 'rate': 1},\n"
     " {'trigger': 'hit', 'count': 1, 'parent': ^'sparks'}]}",
     "did you mean 'spark'?"},
    {"{'version': 1, 'emitters': [{'rate': 1, 'look': {'texture': ^'art\\new.png'}}]}",
     "in a path, write /"},
};

/* Saves the text as an editor on Windows would, or plainly, and says where its mark was. */
static const char *save_marked(const char *text, bool as_windows, char *place, size_t size)
{
    char bytes[1024] = "\xef\xbb\xbf", *out = bytes + (as_windows ? 3 : 0);
    for (unsigned line = 1, column = 1; *text; text++) {
        if (*text == '^') {
            snprintf(place, size, "wrong.json:%u:%u: error: ", line, column);
            continue;
        }
        if (*text == '\n' && as_windows) *out++ = '\r';
        *out++ = (char)(*text == '\'' ? '"' : *text);
        line += *text == '\n';
        column = *text == '\n' ? 1 : column + ((*text & 0xc0) != 0x80);
    }
    return test_write_bytes(test_path("wrong.json"), bytes, (size_t)(out - bytes));
}

static void assert_unread(const char *path, const char *part)
{
    assert_refused(kn_load_effect(kn, pool, path), KN_ERROR_BUILD);
    assert_error_has(part);
}

TEST(a_mistake_has_its_line_and_column_however_the_file_was_saved)
{
    open_pool((kn_particles_desc){.capacity = 64});
    for (size_t i = 0; i < 2 * TEST_COUNT(mistakes); i++) {
        char place[64];
        const char *path = save_marked(mistakes[i / 2][0], i % 2, place, sizeof place);
        assert_unread(path, mistakes[i / 2][1]);
        assert_contains(kn_last_error(kn), place);
    }
    assert_unread(test_write_bytes(test_path("wide.json"), "\xff\xfe{\0}\0", 6), "UTF-16");
    assert_refused(kn_load_effect(kn, pool, test_path("absent.json")), KN_ERROR_FILE);
}

TEST(a_file_from_windows_plays_as_a_clean_one)
{
    static const char text[] = "{'version': 1, 'emitters': [\n"
                               "\t{'burst': 20, 'speed': [1, 2],\n"
                               "\t 'look': {'texture': 'art\\\\a.png'}}]}\n";
    kn_particle_instance seen[2][20];
    for (size_t i = 0; i < 2; i++) {
        open_pool((kn_particles_desc){.capacity = 64});
        play(kn_load_effect(kn, pool, save_marked(text, i, NULL, 0)), (kn_play_desc){0});
        advance(0.1);
        assert_int_equal(look().count, 20);
        memcpy(seen[i], look().all, sizeof seen[i]);
        kn_particle_look drawn;
        assert_ok(kn_get_particle_look(kn, pool, look_at_details()->look, &drawn));
        assert_string_equal(drawn.texture, test_path("art/a.png"));
    }
    assert_memory_equal(seen[0], seen[1], sizeof *seen);
}

static const char *save_repeated(const char *start, const char *part, size_t times, const char *end)
{
    const char *path = test_path("large.json");
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(start, file);
    while (times--) fputs(part, file);
    fputs(end, file);
    assert_int_equal(fclose(file), 0);
    return path;
}

TEST(each_limit_is_reached_and_then_named)
{
    open_pool((kn_particles_desc){.capacity = 64});
    static const char start[] = "{\"version\": 1, \"emitters\": [", last[] = "{\"rate\": 1}]}";
    const size_t padding = (size_t)256 * 1024 - strlen(start) - strlen(last);
    assert_made(kn_load_effect(kn, pool, save_repeated(start, "{\"rate\": 1},", 15, last)));
    assert_unread(save_repeated(start, "{\"rate\": 1},", 16, last), "at most 16");
    assert_made(kn_load_effect(kn, pool, save_repeated(start, " ", padding, last)));
    assert_unread(save_repeated(start, " ", padding + 1, last), "larger than 256 KiB");
    assert_unread(save_repeated(start, "[", 100000, ""), "8 deep");
    assert_unread(save_repeated(start, "0,", 9000, last), "more than 8192");
}

static void await_edit(kn_effect effect, const char *error)
{
    const uint64_t version = effect_info(effect).version;
    assert_ok(kn_file_changed(kn, NULL));
    const uint64_t start = kn_now();
    while (*error ? !strstr(effect_info(effect).error, error)
                  : effect_info(effect).version == version) {
        assert_true((double)(kn_now() - start) < 1e9 * test_patience());
        advance(0);
    }
}

static float size_after_a_step(void)
{
    advance(0.01);
    assert_int_equal(look().count, 1);
    return look().all->size;
}

TEST(an_edit_changes_a_kernels_params_and_a_bad_one_leaves_them)
{
    static const char format[] = "'emitters': [{'burst': 1, 'lifetime': 99}],\n"
                                 "'kernel': {'file': 'resize.cl', 'name': '%s', 'params': {%s}}";
    char members[256];
    open_pool((kn_particles_desc){.capacity = 64});
    save(test_path("resize.cl"), "#include <knead/particles.cl>\n"
                                 "kernel void resize(global kn_particle *particles, float to)\n"
                                 "{ if (kn_is_alive(particles + get_global_id(0)))\n"
                                 "      particles[get_global_id(0)].size = to; }\n");
    const char *path = test_path("resized.json");
    snprintf(members, sizeof members, format, "resize", "'to': 2");
    const kn_effect effect = kn_load_effect(kn, pool, write_effect(path, members));
    play(effect, (kn_play_desc){0});
    advance(0.01);
    assert_true(size_after_a_step() == 2);

    snprintf(members, sizeof members, format, "resize", "'to': 3");
    write_effect(path, members);
    await_edit(effect, "");
    assert_true(size_after_a_step() == 3);

    static const char *const bad[][3] = {{"resize", "'too': 4", "resized.json:2:62"},
                                         {"resise", "'to': 4", "resized.json:2:41"}};
    for (size_t i = 0; i < TEST_COUNT(bad); i++) {
        snprintf(members, sizeof members, format, bad[i][0], bad[i][1]);
        write_effect(path, members);
        await_edit(effect, bad[i][2]);
        assert_true(size_after_a_step() == 3);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(a_mistake_has_its_line_and_column_however_the_file_was_saved),
        ENTRY(a_file_from_windows_plays_as_a_clean_one),
        ENTRY(each_limit_is_reached_and_then_named),
        ENTRY(an_edit_changes_a_kernels_params_and_a_bad_one_leaves_them),
    };
    return RUN_WITHOUT_GL(tests);
}
