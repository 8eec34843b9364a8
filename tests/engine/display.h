/* An X display for tests that drive a real window: an Xvfb of their own, or with
 * KNEAD_TEST_DISPLAY=1 the one that DISPLAY names. */
#ifndef KNEAD_TEST_ENGINE_DISPLAY_H
#define KNEAD_TEST_ENGINE_DISPLAY_H

#include <support/support.h>

/* Sets DISPLAY. */
void display_open(void);
void display_close(void);

/* Runs xdotool with these words, which single spaces part. Returns the number that it prints. */
long xdotool(const char *format, ...) TEST_PRINTF(1, 2);

/* Waits for a window of Knead's to show. */
long display_find_window(void);

typedef struct capture {
    int width, height;
    uint32_t *pixels; /* 0xRRGGBB, top row first */
} capture;

/* Replaces `shot`, which starts zeroed, with what the window shows. Free its pixels. */
void display_capture(long window, capture *shot);

#endif
