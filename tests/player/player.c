#include "player.h"

#include <dirent.h>
#include <libgen.h>
#include <stb_image.h>
#include <unistd.h>

enum { MOST_WORDS = 64, MOST_KEPT = 4096 };

static void *kept[MOST_KEPT];
static size_t kept_count;
static cJSON *latest_json;

static void free_kept(void)
{
    while (kept_count) free(kept[--kept_count]);
    cJSON_Delete(latest_json);
}

void *keep(void *memory)
{
    if (kept_count == MOST_KEPT) test_die("raise MOST_KEPT");
    if (kept_count == 0) atexit(free_kept);
    return kept[kept_count++] = memory;
}

const char *player_path(void)
{
    if (getenv("KNEAD_PLAYER")) return getenv("KNEAD_PLAYER");
    char self[4096] = "";
    if (readlink("/proc/self/exe", self, sizeof self - 1) < 0) test_die("set KNEAD_PLAYER");
    return test_join(dirname(self), "knead");
}

void require_share(void)
{
    test_gl_open();
    test_require_share();
    test_gl_close();
}

static size_t append_words(const char **list, size_t count, const char *const *words)
{
    for (; words && *words; words++) {
        if (count + 1 == MOST_WORDS) test_die("raise MOST_WORDS");
        list[count++] = *words;
    }
    return count;
}

test_process start_player(const char *const *words, const char *const *environment)
{
    const char *argv[MOST_WORDS] = {player_path()};
    append_words(argv, 1, words);
    return test_start(argv, environment);
}

/* Some compilers print "2 errors generated." themselves, and take no option against that. Such a
 * line is dropped only beside others, so that a run which should be quiet is held to it. */
static void drop_drivers_counts(char *text)
{
    static const char end[] = " generated.\n";
    if (count_parts(text, end) == count_parts(text, "\n")) return;
    for (char *found; getenv("KNEAD_TEST_LAYER") && (found = strstr(text, end));) {
        const char *rest = found + strlen(end);
        while (found > text && found[-1] != '\n') found--;
        memmove(found, rest, strlen(rest) + 1);
    }
}

test_output finish_player(test_process process)
{
    const test_output output = test_finish(process);
    keep(output.out);
    drop_drivers_counts(keep(output.err));
    return output;
}

test_process start_scene(const char *scene, const char *const *words,
                         const char *const *environment)
{
    const char *gl = getenv("KNEAD_TEST_GL");
    const char *all[MOST_WORDS] = {"run", scene, "--size", "64x48"};
    size_t count = 4;
    if (!gl || strcmp(gl, "glx") != 0) all[count++] = "--headless";
    append_words(all, count, words);
    return start_player(all, environment);
}

void check_quiet_success(test_output output, const char *file, int line)
{
    if (output.code == 0 && !*output.err) return;
    print_error("knead exited with %d, and said:\n%s", output.code, output.err);
    _fail(file, line);
}

void check_one_line(test_output output, int code, const char *const *parts, const char *file,
                    int line)
{
    if (output.code != code || count_parts(output.err, "\n") != 1) {
        print_error("expected exit code %d and one line, but got %d and:\n%s", code, output.code,
                    output.err);
        _fail(file, line);
    }
    for (; *parts; parts++) test_assert_contains(output.err, *parts, file, line);
}

void check_near(double value, double expected, double tolerance, const char *file, int line)
{
    if (fabs(value - expected) <= tolerance) return;
    print_error("%.9g is not within %g of %.9g\n", value, tolerance, expected);
    _fail(file, line);
}

size_t count_parts(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)); text += strlen(part)) count++;
    return count;
}

const char *setting(const char *name, const char *value)
{
    char *text = NULL;
    assert_true(asprintf(&text, "%s=%s", name, value) > 0);
    return keep(text);
}

size_t count_files(const char *folder)
{
    DIR *listing = opendir(folder);
    if (!listing) test_die("cannot list %s", folder);
    size_t count = 0;
    while (readdir(listing)) count++;
    closedir(listing);
    return count - 2; /* . and .. */
}

void require_ffmpeg(void)
{
    if (finish_player(test_start(WORDS("ffmpeg", "-version"), NULL)).code != 0)
        skip_because("ffmpeg is not installed");
}

static char *read_floats(char *text, float *values, int count)
{
    for (int i = 0; i < count && *text; i++) values[i] = strtof(text, &text);
    return text;
}

mesh read_obj(const char *path)
{
    char *text = keep(test_read(path, NULL)), *rest = NULL;
    if (!text) test_die("%s was not written", path);
    size_t lines = 1, normals = 0, uvs = 0;
    for (const char *c = text; *c; c++) lines += *c == '\n';
    mesh read = {.vertices = keep(calloc(lines, sizeof *read.vertices)),
                 .triangles = keep(calloc(lines, sizeof *read.triangles))};
    for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        if (strncmp(line, "v ", 2) == 0) {
            vertex *added = &read.vertices[read.vertex_count++];
            *added = (vertex){.color = {1, 1, 1}};
            read_floats(read_floats(line + 2, added->position, 3), added->color, 3);
        } else if (strncmp(line, "vn ", 3) == 0) {
            read_floats(line + 3, read.vertices[normals++].normal, 3);
        } else if (strncmp(line, "vt ", 3) == 0) {
            read_floats(line + 3, read.vertices[uvs++].uv, 2);
        } else if (strncmp(line, "f ", 2) == 0) {
            for (int corner = 0; corner < 3 && (line = strchr(line, ' ')); corner++)
                read.triangles[read.triangle_count][corner] = strtoul(++line, NULL, 10) - 1;
            read.triangle_count++;
        }
    }
    return read;
}

static int compare_edges(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(size_t[2]));
}

void assert_closed(mesh shape)
{
    const size_t count = 3 * shape.triangle_count;
    assert_true(count > 0);
    size_t(*edges)[2] = keep(calloc(count + 1, sizeof *edges));
    for (size_t i = 0; i < 2 * count; i++)
        edges[i / 2][i % 2] = shape.triangles[i / 6][(i / 2 + i % 2) % 3];
    qsort(edges, count, sizeof *edges, compare_edges);
    for (size_t i = 0; i < count; i++) {
        const size_t back[2] = {edges[i][1], edges[i][0]};
        assert_non_null(bsearch(back, edges, count, sizeof *edges, compare_edges));
        assert_memory_not_equal(edges[i], edges[i + 1], sizeof *edges);
    }
}

mesh export_with(const char *scene, const char *const *words)
{
    const char *path = test_join(test_folder(), "out.obj");
    const char *all[MOST_WORDS] = {"--export", path};
    append_words(all, 2, words);
    assert_quiet_success(finish_player(start_scene(scene, all, NULL)));
    return read_obj(path);
}

picture read_png(const char *path)
{
    picture read = {0};
    read.pixels = keep(stbi_load(path, &read.width, &read.height, NULL, 3));
    if (!read.pixels) test_die("cannot read %s: %s", path, stbi_failure_reason());
    return read;
}

const uint8_t *pixel_at(picture image, int x, int y)
{
    assert_in_range(x, 0, image.width - 1);
    assert_in_range(y, 0, image.height - 1);
    return image.pixels + 3 * ((size_t)y * (size_t)image.width + (size_t)x);
}

const cJSON *parse_json(const char *text)
{
    cJSON_Delete(latest_json);
    latest_json = cJSON_ParseWithOpts(text, NULL, true);
    if (!latest_json) fail_msg("this is not JSON: %.2000s", text);
    return latest_json;
}

const cJSON *read_json(const char *path)
{
    const char *text = keep(test_read(path, NULL));
    if (!text) test_die("%s was not written", path);
    return parse_json(text);
}

const cJSON *json_member(const cJSON *object, const char *name)
{
    const cJSON *member = cJSON_GetObjectItemCaseSensitive(object, name);
    if (!member) fail_msg("the JSON has no \"%s\"", name);
    return member;
}

double json_number(const cJSON *object, const char *name)
{
    assert_true(cJSON_IsNumber(json_member(object, name)));
    return cJSON_GetNumberValue(json_member(object, name));
}

const char *json_string(const cJSON *object, const char *name)
{
    assert_true(cJSON_IsString(json_member(object, name)));
    return cJSON_GetStringValue(json_member(object, name));
}
