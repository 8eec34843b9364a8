#include "display.h"

#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <signal.h>

static test_process server;
static Display *connection;

/* Xvfb prints its display's number once it takes clients. */
static bool server_is_ready(void *user)
{
    (void)user;
    char *printed = test_read(server.out_path, NULL);
    const bool ready = printed && strchr(printed, '\n');
    if (ready) {
        char name[32];
        snprintf(name, sizeof name, ":%ld", strtol(printed, NULL, 10));
        setenv("DISPLAY", name, 1);
    }
    free(printed);
    return ready;
}

void display_open(void)
{
    const char *existing = getenv("KNEAD_TEST_DISPLAY");
    if (!existing || strcmp(existing, "1") != 0) {
        server = test_start((const char *[]){"Xvfb", "-displayfd", "1", "-screen", "0",
                                             "1280x1024x24", "-nolisten", "tcp", "-noreset", NULL},
                            NULL);
        if (!test_wait_until(server_is_ready, NULL)) test_die("Xvfb did not start");
    }
    unsetenv("WAYLAND_DISPLAY");
    connection = XOpenDisplay(NULL);
    if (!connection) test_die("cannot open the display");
}

void display_close(void)
{
    XCloseDisplay(connection);
    if (!server.id) return;
    kill(server.id, SIGTERM);
    test_output output = test_finish(server);
    test_free_output(&output);
}

long xdotool(const char *format, ...)
{
    char line[256];
    va_list values;
    va_start(values, format);
    vsnprintf(line, sizeof line, format, values);
    va_end(values);
    const char *words[32] = {"xdotool"};
    char *rest = line;
    for (size_t i = 1; rest && i < TEST_COUNT(words) - 1; i++) words[i] = strsep(&rest, " ");

    test_output output = test_run(words, NULL);
    if (output.code != 0 && strcmp(words[1], "search") != 0) fail_msg("xdotool: %s", output.err);
    const long number = strtol(output.out, NULL, 10);
    test_free_output(&output);
    return number;
}

static bool has_window(void *window)
{
    return (*(long *)window = xdotool("search --onlyvisible --name Knead$")) != 0;
}

long display_find_window(void)
{
    long window = 0;
    assert_true(test_wait_until(has_window, &window));
    return window;
}

void display_capture(long window, capture *shot)
{
    XWindowAttributes facts;
    XGetWindowAttributes(connection, (Window)window, &facts);
    XImage *image = XGetImage(connection, (Window)window, 0, 0, (unsigned)facts.width,
                              (unsigned)facts.height, AllPlanes, ZPixmap);
    free(shot->pixels);
    *shot = (capture){facts.width, facts.height,
                      calloc((size_t)facts.width * (size_t)facts.height, sizeof *shot->pixels)};
    if (!image || !shot->pixels) test_die("cannot capture the window");
    for (int y = 0; y < shot->height; y++)
        for (int x = 0; x < shot->width; x++)
            shot->pixels[y * shot->width + x] = XGetPixel(image, x, y) & 0xffffff;
    XDestroyImage(image);
}
