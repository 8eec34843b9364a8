/* The engine's window and its input, driven by xdotool. */
#include "display.h"
#include "fixture.h"

#include <unistd.h>

static kn_engine *engine;
static long window;

/* What the polls since the last gesture add up to. */
static kn_input seen;

static bool poll_until(void *user)
{
    const kn_input before = seen;
    seen = *kn_poll_input(engine);
    seen.scroll += before.scroll;
    seen.mouse_motion[0] += before.mouse_motion[0];
    return (*(bool (**)(void))user)();
}

static void expect(bool (*condition)(void))
{
    seen = (kn_input){0};
    assert_true(test_wait_until(poll_until, (void *)&condition));
}

static bool is_at_the_lower_left(void)
{
    return seen.mouse[0] == 0.25f && seen.mouse[1] == 0.25f;
}

static bool has_dragged_right(void)
{
    return seen.left && seen.alt && seen.mouse_motion[0] == 0.5f;
}

static bool is_released(void)
{
    return !seen.left && !seen.alt;
}

static bool has_right_clicked(void)
{
    return seen.right;
}

static bool has_scrolled_twice(void)
{
    return seen.scroll == 2;
}

static void the_mouse_and_keys_arrive(void **state)
{
    (void)state;
    xdotool("windowfocus %ld mousemove --window %ld 40 90", window, window);
    expect(is_at_the_lower_left);
    xdotool("keydown alt mousedown 1 mousemove --window %ld 120 90", window);
    expect(has_dragged_right);
    xdotool("mouseup 1 keyup alt");
    expect(is_released);
    xdotool("click 3"); /* down and up between two polls */
    expect(has_right_clicked);
    xdotool("click 4 click 4");
    expect(has_scrolled_twice);
}

static bool shows_the_frame(void *user)
{
    (void)user;
    const kn_input *input = kn_poll_input(engine);
    const size_t count = (size_t)input->width * input->height;
    uint8_t(*pixels)[4] = calloc(count, 4);
    kn_begin_drawing(engine, NULL);
    kn_end_drawing(engine);
    kn_present(engine);
    capture shot = {0};
    display_capture(window, &shot);
    bool same = kn_read_frame(engine, 4 * count, *pixels, NULL) &&
                shot.width == (int)input->width && shot.height == (int)input->height;
    for (size_t i = 0; same && i < count; i++)
        same = shot.pixels[i] == (uint32_t)(pixels[i][0] << 16 | pixels[i][1] << 8 | pixels[i][2]);
    free(shot.pixels);
    free(pixels);
    return same;
}

static bool has_grown(void)
{
    return seen.width == 301 && seen.height == 203;
}

static void the_window_shows_what_is_read_back_at_any_size(void **state)
{
    (void)state;
    assert_true(test_wait_until(shows_the_frame, NULL));
    xdotool("windowsize %ld 301 203", window);
    expect(has_grown);
    assert_true(test_wait_until(shows_the_frame, NULL));
}

int main(void)
{
    display_open();
    kn_error error;
    engine = kn_create_engine(&(kn_engine_desc){.width = 160, .height = 120}, &error);
    if (!engine) test_die("%s", error.text);
    window = display_find_window();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_mouse_and_keys_arrive),
        cmocka_unit_test(the_window_shows_what_is_read_back_at_any_size),
    };
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    kn_destroy_engine(engine);
    display_close();
    return failed;
}
