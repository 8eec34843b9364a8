/* A frame in which stars orbit, are added up as light, and are tone-mapped. */
#ifndef BENCH_SPLATS_H
#define BENCH_SPLATS_H

#include <bench/measure.h>

#include <EGL/egl.h>

enum { WIDTH = 1920, HEIGHT = 1080, GROUP = 256 };

/* Four floats a star. All of them stay in view. */
typedef struct stars {
    size_t count;
    const float *position, *velocity;
} stars;

/* End the program unless the stars are where so many frames take them, and unless their red adds
 * up to 0.01 each, within `tolerance` of that. */
void check_positions(const char *whose, const stars *start, const float *position, size_t frames);
void check_light(const char *whose, const stars *start, double red, double tolerance);

/* A GL context, so that contenders can each have their own. */
typedef struct gl_context {
    EGLDisplay display;
    EGLContext context;
} gl_context;

gl_context current_gl_context(void);
void use_gl_context(gl_context gl);

/* A whole frame in plain GL, on the current context. It is left out if that cannot splat. */
contender open_shaders(const stars *start, bool splats);

/* Checks what it computed and drew, and frees it. */
void close_shaders(const contender *shaders);

#endif
