/* Runs the real player, and reads what it writes. The player is KNEAD_PLAYER, else the `knead`
 * beside the test program. It is headless unless KNEAD_TEST_GL=glx. */
#ifndef KNEAD_TEST_PLAYER_H
#define KNEAD_TEST_PLAYER_H

#include <support/support.h>

#include <cJSON.h>
#include <math.h>

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define SCENE(name) KNEAD_SOURCE_DIR "/tests/player/scenes/" name ".cl"

const char *player_path(void);

/* Ends the program as skipped if KNEAD_SHARE names a way that this device cannot have. */
void require_share(void);

/* `knead WORDS...`. What these return is freed when the program exits. */
test_process start_player(const char *const *words, const char *const *environment);
test_output finish_player(test_process process);
#define knead(...) finish_player(start_player(WORDS(__VA_ARGS__), NULL))

/* `knead run SCENE --size 64x48 WORDS...`, with no display unless the tests use one. */
test_process start_scene(const char *scene, const char *const *words,
                         const char *const *environment);
#define run_scene(scene, ...) finish_player(start_scene(scene, WORDS(__VA_ARGS__), NULL))

/* Exit code 0, and nothing on stderr. */
#define assert_quiet_success(output) check_quiet_success(output, __FILE__, __LINE__)
void check_quiet_success(test_output output, const char *file, int line);

/* That exit code, and one line on stderr that holds each of the parts. */
#define assert_one_line(output, code, ...)                                                         \
    check_one_line(output, code, WORDS(__VA_ARGS__), __FILE__, __LINE__)
void check_one_line(test_output output, int code, const char *const *parts, const char *file,
                    int line);

#define assert_near(value, expected, tolerance)                                                    \
    check_near(value, expected, tolerance, __FILE__, __LINE__)
void check_near(double value, double expected, double tolerance, const char *file, int line);

/* Frees `memory` when the program exits, and returns it. */
void *keep(void *memory);

size_t count_parts(const char *text, const char *part);

const char *setting(const char *name, const char *value); /* "NAME=VALUE" */

#define assert_file_is(path, text) assert_string_equal(keep(test_read(path, NULL)), text)
size_t count_files(const char *folder);

/* Skips the test if there is no ffmpeg. */
void require_ffmpeg(void);

typedef struct vertex {
    float position[3], color[3], normal[3], uv[2];
} vertex;

typedef struct mesh {
    vertex *vertices;
    size_t vertex_count;
    size_t (*triangles)[3];
    size_t triangle_count;
} mesh;

mesh read_obj(const char *path);

/* That it has triangles, and that each edge is passed once in each direction. */
void assert_closed(mesh shape);

/* Runs a scene that must succeed quietly, and returns its last frame's geometry. */
mesh export_with(const char *scene, const char *const *words);
#define export_scene(scene, ...) export_with(scene, WORDS(__VA_ARGS__))

typedef struct picture {
    int width, height;
    uint8_t *pixels;
} picture;

picture read_png(const char *path);

/* RGB, with y counted from the top. */
const uint8_t *pixel_at(picture image, int x, int y);

/* The text must be one whole JSON value. It lasts until the next call to either. */
const cJSON *parse_json(const char *text);
const cJSON *read_json(const char *path);
const cJSON *json_member(const cJSON *object, const char *name);
double json_number(const cJSON *object, const char *name);
const char *json_string(const cJSON *object, const char *name);

/* ---- A player that runs until it is stopped ------------------------------------------------- */

/* Returns once its stderr holds `part` that many times. */
void await_message(test_process player, const char *part, size_t times);

/* Returns once it has drawn a frame after this call, by watching the draft of its --trace. */
void await_frame(const char *trace);

/* Saves by renaming over the file, as editors do. */
void save_file(const char *path, const char *text);

/* The id of the process that draws, once there is one. */
int find_worker(test_process player);

test_output stop_player(test_process player, int signal_number);

#endif
