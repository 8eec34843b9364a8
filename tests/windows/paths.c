/* What is particular to Windows: UTF-16 names, backslashes and the cache's folder. */
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <compute/fixture.h>

#define ODD "caf\xC3\xA9 \xE6\x97\xA5\xE6\x9C\xAC" /* in no one code page */

static const wchar_t *wide(const char *text)
{
    static wchar_t room[1024];
    MultiByteToWideChar(CP_UTF8, 0, text, -1, room, TEST_COUNT(room));
    return room;
}

static const char *write_wide(const char *folder, const char *name, const char *text)
{
    const char *path = test_join(folder, name);
    CreateDirectoryW(wide(folder), NULL);
    FILE *file = _wfopen(wide(path), L"wb");
    assert_non_null(file);
    fputs(text, file);
    fclose(file);
    return path;
}

TEST(a_file_with_any_name_loads_reloads_and_is_saved)
{
    const char *folder = test_join(test_folder(), ODD);
    CreateDirectoryW(wide(folder), NULL);
    write_wide(test_join(folder, "parts"), ODD ".cl", "#define BASE 10\r\n");
    const char *path = write_wide(folder, "main.cl",
                                  "\xEF\xBB\xBF#include \"parts\\" ODD ".cl\"\r\n"
                                  "kernel void k(global uint *out, uint extra) // @param 1 [0, "
                                  "9]\r\n{ *out = BASE + extra; }");
    reopen((kn_desc){.hot_reload = true});
    const kn_program program = load((kn_program_desc){.path = path});
    const kn_kernel kernel = kernel_of(program, "k");
    assert_int_equal(result_of(kernel), 11);
    write_wide(test_join(folder, "parts"), ODD ".cl", "#define BASE 20\r\n");
    await_result(kernel, 21);

    assert_ok(kn_adjust(kn, kernel, "extra", (double[]){7}));
    assert_ok(kn_save_params(kn, program));
    reopen((kn_desc){0});
    assert_int_equal(result_of(kn_load_kernel(kn, path, "k")), 27);
    assert_refused(kn_load_kernel(kn, test_join(folder, "absent.cl"), "k"), KN_ERROR_FILE);
    assert_error_has(ODD);
}

TEST(the_cache_is_in_the_local_application_data_and_stays_bounded)
{
    const char *local = test_join(test_folder(), ODD);
    unsetenv("KNEAD_CACHE_DIR");
    SetEnvironmentVariableW(L"LOCALAPPDATA", wide(local));
    for (uint64_t start = 0; start < 2; start++) {
        reopen((kn_desc){0});
        assert_contains(context_info().cache_dir, ODD "\\knead");
        assert_int_equal(result_of(kernel_of(load((kn_program_desc){.source = gives(5)}), "k")), 5);
        assert_int_equal(context_info().cache_hits, start);
    }
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(wide(test_join(local, "knead/*.knead")), &entry);
    assert_true(search != INVALID_HANDLE_VALUE);
    FindClose(search);

    reopen((kn_desc){.cache_limit = entry.nFileSizeLow * 3 / 2});
    load((kn_program_desc){.source = gives(6)});
    assert_false(program_info(load((kn_program_desc){.source = gives(5)})).from_cache);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENTRY(a_file_with_any_name_loads_reloads_and_is_saved),
        ENTRY(the_cache_is_in_the_local_application_data_and_stays_bounded),
    };
    return RUN_WITH_GL(tests);
}
