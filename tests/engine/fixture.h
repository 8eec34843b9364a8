/* What the engine's tests share. */
#ifndef KNEAD_TEST_ENGINE_FIXTURE_H
#define KNEAD_TEST_ENGINE_FIXTURE_H

#include <knead/engine.h>
#include <support/support.h>

#include <math.h>

/* Unlike assert_float_equal, it fails on a NaN. */
#define assert_near(value, expected, tolerance)                                                    \
    fixture_assert_near(value, expected, tolerance, __FILE__, __LINE__)
void fixture_assert_near(double value, double expected, double tolerance, const char *file,
                         int line);

enum { FRAME_WIDTH = 160, FRAME_HEIGHT = 120 };

typedef struct frame {
    uint8_t pixels[FRAME_HEIGHT][FRAME_WIDTH][4]; /* top row first */
} frame;

/* A headless engine of the frame's size, with <glad/gl.h> loaded. `shader_dir` may be NULL,
 * and `samples` 0. */
kn_engine *open_engine(const char *shader_dir, uint32_t samples);

uint32_t upload(const void *bytes, size_t size);
kn_attribute upload_floats(const float *floats, size_t count, uint32_t lanes);
kn_geometry upload_model(kn_engine *engine, const kn_model *model);

/* Ends the drawing, reads the picture, and checks that GL raised no error. */
frame finish_frame(kn_engine *engine);

/* Draws one whole frame, and finishes it so. */
frame render(kn_engine *engine, const kn_camera *camera, const kn_geometry *geometry, size_t count);

/* Fails the test with the cause. */
kn_model *load_model(const char *name);

/* Writes a file in a new folder. */
const char *write_model(const char *name, const char *text);

#endif
