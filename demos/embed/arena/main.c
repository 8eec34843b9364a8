/* A small game with its own window and renderer, on Knead's public API alone. */
#include "render.h"

#include <knead/prepare.h>

#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "Yours is the white cape. WASD walks, the left button shoots and the right launches a rocket.\n"
    "Edit an effect's file or crater.cl while it runs.\n\n"
    "  --watch           the computer plays your fighter too\n"
    "  --frames N        the same, for N steps of 1/60 s; then it prints what they took\n"
    "  --picture FILE    with --frames, save the last as a PNG\n"
    "  --no-trace        with --frames, count no builds, since tracing slows a frame\n"
    "  --fighters N      from 2 to 64; by default 32\n"
    "  --height N        the window's; by default 540\n"
    "  --effects FOLDER  look there first for the effects' files\n";

typedef struct options {
    long frames, fighters, height;
    const char *picture, *effects, *installed;
    bool watch, no_trace;
} options;

/* What the frames took, for --frames. */
typedef struct tally {
    uint64_t builds, knead_time, drawing_time, plays;
} tally;

static bool read_number(long *number, long least, long most)
{
    char *end;
    *number = strtol(optarg, &end, 10);
    return !*end && *number >= least && *number <= most;
}

static bool read_options(int argc, char **argv, options *out)
{
    static const struct option known[] = {{"watch", 0, NULL, 'w'},    {"frames", 1, NULL, 'n'},
                                          {"picture", 1, NULL, 'p'},  {"no-trace", 0, NULL, 't'},
                                          {"fighters", 1, NULL, 'f'}, {"height", 1, NULL, 'h'},
                                          {"effects", 1, NULL, 'e'},  {0}};
    /* An installed copy has its files beside its own folder, and a built one in the checkout. */
    static char installed[4096];
    size_t folder = strlen(argv[0]);
    while (folder && !strchr("/\\", argv[0][folder - 1])) folder--;
    snprintf(installed, sizeof installed, "%.*s../share/knead/effects", (int)folder, argv[0]);
    *out = (options){.fighters = 32, .height = 540, .effects = installed, .installed = installed};
    bool good = true;
    for (int option; good && (option = getopt_long(argc, argv, "", known, NULL)) != -1;) {
        switch (option) {
        case 'w': out->watch = true; break;
        case 'n': good = out->watch = read_number(&out->frames, 1, INT32_MAX); break;
        case 'p': out->picture = optarg; break;
        case 't': out->no_trace = true; break;
        case 'f': good = read_number(&out->fighters, 2, MOST_FIGHTERS); break;
        case 'h': good = read_number(&out->height, 9, 4320); break;
        case 'e': out->effects = optarg; break;
        default: good = false;
        }
    }
    return good && optind == argc && (out->frames || !out->picture);
}

static GLFWwindow *open_window(const options *chosen)
{
#if defined(GLFW_PLATFORM) && defined(__linux__)
    /* GLFW 3.4 would try Wayland first, whose library complains on stderr if there is none. */
    if (!getenv("WAYLAND_DISPLAY")) glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
#endif
    if (!glfwInit()) return NULL;
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    GLFWwindow *window =
        glfwCreateWindow((int)chosen->height * 16 / 9, (int)chosen->height, "Arena", NULL, NULL);
    if (!window) return NULL;
    glfwMakeContextCurrent(window);
    gladLoadGL(glfwGetProcAddress);
    glfwSwapInterval(!chosen->frames);
    /* A click may be shorter than a frame. */
    glfwSetInputMode(window, GLFW_STICKY_MOUSE_BUTTONS, GLFW_TRUE);
    return window;
}

static camera look_at(GLFWwindow *window, vec3s focus, vec3s offset)
{
    camera made = {.eye = glms_vec3_add(focus, offset)};
    glfwGetFramebufferSize(window, &made.width, &made.height);
    made.view = glms_lookat(made.eye, focus, xyz(0, 1, 0));
    made.projection = glms_perspective(
        0.8f, fmaxf((float)made.width, 1) / fmaxf((float)made.height, 1), 0.5f, 80);
    return made;
}

static orders read_controls(GLFWwindow *window, const camera *from)
{
    double x, y;
    int width, height;
    glfwGetCursorPos(window, &x, &y);
    glfwGetWindowSize(window, &width, &height);
    const vec3s far =
        glms_unproject(xyz((float)(x / fmax(width, 1)), (float)(1 - y / fmax(height, 1)), 1),
                       glms_mat4_mul(from->projection, from->view), (vec4s){{0, 0, 1, 1}});
    const vec3s ray = glms_vec3_sub(far, from->eye);
    /* The cursor points at the height of a chest, and the target is the ground below. */
    vec3s target = glms_vec3_muladds(ray, (1.1f - from->eye.y) / fminf(ray.y, -1), from->eye);
    target.y = 0;
    return (orders){xyz((float)(glfwGetKey(window, GLFW_KEY_D) - glfwGetKey(window, GLFW_KEY_A)), 0,
                        (float)(glfwGetKey(window, GLFW_KEY_S) - glfwGetKey(window, GLFW_KEY_W))),
                    target, glfwGetMouseButton(window, GLFW_MOUSE_BUTTON_LEFT),
                    glfwGetMouseButton(window, GLFW_MOUSE_BUTTON_RIGHT)};
}

static camera circle_arena(GLFWwindow *window, double time)
{
    return look_at(window, xyz(0, 0.3f, 0),
                   xyz(12 * (float)sin(0.1 * time), 7, 12 * (float)cos(0.1 * time)));
}

static bool show_frame(GLFWwindow *window)
{
    glfwSwapBuffers(window);
    glfwPollEvents();
    return !glfwWindowShouldClose(window) && !glfwGetKey(window, GLFW_KEY_ESCAPE);
}

static bool load(GLFWwindow *window, kn_context *kn)
{
    const uint32_t layers =
        KN_PREPARE_PARTICLES | KN_PREPARE_TREES | KN_PREPARE_DEFORM | KN_PREPARE_CLOTH;
    for (float share; (share = kn_prepare(kn, layers)) < 1;) {
        const camera screen = circle_arena(window, 0);
        draw_loading(&screen, share);
        if (!show_frame(window)) return false;
        glfwWaitEventsTimeout(0.02);
    }
    return true;
}

static void play(GLFWwindow *window, game *arena, renderer *screen, bool watch)
{
    vec3s focus = arena->fighters->position;
    double before = glfwGetTime();
    int frames = 0; /* in this half second */
    do {
        frames++;
        const double now = glfwGetTime();
        const float dt = (float)fmin(now - before, 0.1);
        focus = glms_vec3_lerp(focus, arena->fighters->position, 1 - expf(-5 * dt));
        const camera from =
            watch ? circle_arena(window, arena->time) : look_at(window, focus, xyz(0, 11, 7.5f));
        const orders player = read_controls(window, &from);
        step_game(arena, watch ? NULL : &player, dt, from.eye);
        if (from.width && from.height) draw_game(screen, arena, &from);
        if (floor(2 * now) != floor(2 * before)) {
            char title[96];
            snprintf(title, sizeof title, "Arena: you %d, blue %d, red %d; %d frames a second",
                     arena->fighters->score, arena->scores[0], arena->scores[1], 2 * frames);
            glfwSetWindowTitle(window, title);
            /* Without a GPU, fewer pixels keep it playable. */
            const float change = frames < 14 ? 0.85f : frames > 24 ? 1 / 0.85f : 1;
            screen->detail = glm_clamp(screen->detail * change, 0.5f, 1);
            frames = 0;
        }
        before = now;
    } while (show_frame(window));
}

static void count_build(void *counted, const kn_span *span)
{
    ((tally *)counted)->builds += span->track == KN_TRACK_BUILD;
}

/* It waits for each half of a frame, so that the times are apart and every run is the same. The
 * means are of the later half of the frames, when the fight is under way. */
static bool measure(GLFWwindow *window, game *arena, renderer *screen, const options *chosen,
                    tally *counted)
{
    kn_context_info before, after;
    kn_finish(arena->kn);
    kn_get_info(arena->kn, &before);
    *counted = (tally){0};
    const long measured = (chosen->frames + 1) / 2;
    for (long left = chosen->frames; left > 0; left--) {
        const camera from = circle_arena(window, arena->time);
        const uint64_t start = kn_now();
        if (step_game(arena, NULL, 1.0f / 60, from.eye) != KN_OK) return false;
        kn_finish(arena->kn);
        const uint64_t stepped = kn_now();
        draw_game(screen, arena, &from);
        if (left == 1 && chosen->picture && !save_picture(&from, chosen->picture)) return false;
        if (!show_frame(window)) return false;
        glFinish();
        if (left > measured) continue;
        counted->knead_time += stepped - start;
        counted->drawing_time += kn_now() - stepped;
        counted->plays += count_plays(arena);
    }
    kn_get_info(arena->kn, &after);
    printf("%ld frames: %" PRIu64 " hand-overs", chosen->frames,
           after.hand_overs - before.hand_overs);
    if (!chosen->no_trace) printf(", %" PRIu64 " builds", counted->builds);
    putchar('\n');
    printf("blue %d, red %d, %zu craters\n", arena->scores[0], arena->scores[1], arena->craters);
    printf("a frame: %" PRIu64 " plays, %zu capes, %.2f ms to step, %.2f ms to draw\n",
           counted->plays / (uint64_t)measured, arena->fighter_count,
           (double)counted->knead_time / 1e6 / (double)measured,
           (double)counted->drawing_time / 1e6 / (double)measured);
    return glGetError() == GL_NO_ERROR;
}

int main(int argc, char **argv)
{
    options chosen;
    if (argc == 2 && strcmp(argv[1], "--help") == 0) return fputs(usage, stdout) < 0;
    if (!read_options(argc, argv, &chosen)) {
        fputs(usage, stderr);
        return 2;
    }
    GLFWwindow *window = open_window(&chosen);
    if (!window) {
        const char *why = "";
        glfwGetError(&why);
        fprintf(stderr, "cannot open a window: %s\n", why);
        return 1;
    }
    static game arena;
    renderer screen;
    tally counted = {0};
    kn_context *kn =
        kn_create(&(kn_desc){.gl_loader = glfwGetProcAddress,
                             .fetch = KN_WHEN_TOLD, /* GL only reads what Knead writes */
                             .hot_reload = true,
                             .include_dirs = (const char *[]){chosen.effects, chosen.installed,
                                                              EFFECTS_DIR, ARENA_DIR, NULL},
                             .user = &counted,
                             .trace = chosen.frames && !chosen.no_trace ? count_build : NULL});
    open_renderer(&screen);
    bool good = kn && load(window, kn) && open_game(&arena, kn, (size_t)chosen.fighters);
    if (good && chosen.frames)
        good = measure(window, &arena, &screen, &chosen, &counted);
    else if (good)
        play(window, &arena, &screen, chosen.watch);
    kn_destroy(kn);
    glfwTerminate();
    return !good;
}
