/* Every code sample in README.md and the pages under docs/ works as it is printed. */
#include <player/player.h>

#include <glob.h>
#include <unistd.h>

#define SOURCE(path) KNEAD_SOURCE_DIR "/" path
#define STRICT                                                                                     \
    "-Wall", "-Wextra", "-Wconversion", "-Werror", "-Wno-missing-field-initializers", "-I",        \
        compute_headers, "-I", draw_headers, "-I", engine_headers

static const char compute_headers[] = SOURCE("compute/include");
static const char draw_headers[] = SOURCE("draw/include");
static const char engine_headers[] = SOURCE("engine/include");

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static const char *text_of(const char *path)
{
    char *text = test_read(path, NULL);
    if (!text) test_die("cannot read %s", path);
    return keep(text);
}

static void run_quietly(const char *const *words)
{
    assert_quiet_success(finish_player(test_start(words, NULL)));
}

static void check_scene(const char *code)
{
    assert_quiet_success(
        run_scene(test_write(test_path("scene.cl"), code), "--frames", "2", "--validate"));
}

/* One that starts with "// NAME.cl" is kept under that name, for later samples to load. */
static void check_kernel(const char *code)
{
    const int length = (int)strcspn(code, "\n");
    const bool named = starts_with(code, "// ") && starts_with(code + length - 3, ".cl");
    const char *path = named ? test_path("%.*s", length - 3, code + 3) : test_path("kernel.cl");
    assert_quiet_success(knead("check", test_write(path, code)));
}

/* The line takes the place of the starter scene's that begins with the same two words. */
static void check_edit(const char *line)
{
    const char *starter = text_of(SOURCE("kernels/scenes/internal/starter.cl"));
    size_t length = strcspn(line, " ");
    if (line[length]) length += 1 + strcspn(line + length + 1, " ");
    const char *old = strstr(starter, keep(strndup(line, length)));
    if (!old || count_parts(line, "\n") != 1)
        test_die("this is no scene, kernel file, host file or edit to the starter:\n%s", line);
    char edited[8192];
    snprintf(edited, sizeof edited, "%.*s%s%s", (int)(old - starter), starter, line,
             old + strcspn(old, "\n"));
    check_scene(edited);
}

/* A whole program is also run. */
static void check_host(const char *code, bool is_cpp)
{
    const char *compiler = is_cpp ? CXX_COMPILER : C_COMPILER;
    const char *standard = is_cpp ? "-std=c++17" : "-std=c11";
    const char *path = test_write(test_path(is_cpp ? "host.cpp" : "host.c"), code);
    if (!strstr(code, "int main(")) {
        run_quietly(WORDS(compiler, standard, STRICT, "-fsyntax-only", path));
        return;
    }
    const char *program = test_path("host");
    run_quietly(WORDS(compiler, standard, STRICT, SANITIZE, path, "-o", program, LIBRARY, RUN_PATH,
                      "-lOpenCL", "-lm", "-ldl", "-pthread"));
    run_quietly(WORDS(program));
}

/* Its lines are, in order, lines of the project that the packaging tests build. */
static void check_cmake(char *code)
{
    const char *rest = text_of(SOURCE("tests/package/game/CMakeLists.txt"));
    for (const char *line; (line = strsep(&code, "\n"));) {
        rest = strstr(rest, line);
        if (!rest) test_die("tests/package/game/CMakeLists.txt lacks: %s", line);
    }
}

static void check_c(const char *code)
{
    if (strstr(code, "#include <knead/") && strstr(code, ".h>"))
        check_host(code, false);
    else if (starts_with(code, "// @") || strstr(code, "\n// @"))
        check_scene(code);
    else if (strstr(code, "kernel void"))
        check_kernel(code);
    else
        check_edit(code);
}

/* False if the block is not code that can be checked. */
static bool check_sample(const char *language, char *code)
{
    if (strcmp(language, "c") == 0)
        check_c(code);
    else if (strcmp(language, "cpp") == 0)
        check_host(code, true);
    else if (strcmp(language, "cmake") == 0)
        check_cmake(code);
    else if (strcmp(language, "json") == 0 && strstr(code, "\"emitters\""))
        assert_quiet_success(knead("check", test_write(test_path("effect.json"), code)));
    else if (strcmp(language, "sh") == 0 || strcmp(language, "text") == 0 ||
             strcmp(language, "json") == 0)
        return false;
    else
        test_die("mark this block as c, cpp, cmake, sh, json or text:\n%s", code);
    return true;
}

static size_t check_page(const char *path)
{
    size_t count = 0;
    char *rest = keep(test_read(path, NULL));
    while (rest && (rest = strstr(rest, "```"))) {
        rest += strlen("```");
        const char *language = strsep(&rest, "\n");
        char *code = rest;
        rest = code ? strstr(code, "```") : NULL;
        if (!rest) test_die("%s has a block with no end", path);
        *rest++ = '\0';
        print_message("%s: %.*s\n", path, (int)strcspn(code, "\n"), code);
        count += check_sample(language, code);
    }
    return count;
}

static void every_sample_works(void **state)
{
    (void)state;
    const char *foreign = test_write(
        test_path("their_nbody.cl"),
        "kernel void drift(global float4 *pos, global float4 *vel, float step, float softening)\n"
        "{ pos[get_global_id(0)] += vel[get_global_id(0)] * step; }\n");
    assert_int_equal(chdir(keep(strndup(foreign, (size_t)(strrchr(foreign, '/') - foreign)))), 0);

    glob_t pages;
    assert_int_equal(glob(SOURCE("docs/*.md"), 0, NULL, &pages), 0);
    size_t count = check_page(SOURCE("README.md"));
    for (size_t i = 0; i < pages.gl_pathc; i++) count += check_page(pages.gl_pathv[i]);
    globfree(&pages);
    assert_true(count > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_sample_works)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
