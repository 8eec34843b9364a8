/* --record: frames piped to ffmpeg. Each function reports its own failure. */
#ifndef PLAYER_RECORD_H
#define PLAYER_RECORD_H

#include <knead/engine.h>

#include "process.h"

/* While `ffmpeg.input` is NULL, nothing is being recorded. */
typedef struct recorder {
    kn_output output;
    filter ffmpeg;
    bool has_frames;
    uint32_t width, height; /* of the film; a resized window is cropped or padded to them */
    uint8_t *pixels;
    size_t capacity;
} recorder;

/* With a `dt` of 0, each frame lasts as long as it did on the screen. */
bool start_recording(recorder *self, const char *path, const kn_input *input, double dt);
bool record_frame(recorder *self, kn_engine *engine, const kn_input *input);

/* Waits for ffmpeg. `path` is the one that it was started with, or NULL to leave the old file. */
bool finish_recording(recorder *self, const char *path);

#endif
