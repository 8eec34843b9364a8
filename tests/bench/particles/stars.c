/* What the contenders of bench_splats share. */
#include "splats.h"

#include <math.h>

enum { SAMPLES = 1000 };

void check_positions(const char *whose, const stars *start, const float *position, size_t frames)
{
    for (size_t sample = 0; sample < SAMPLES; sample++) {
        const size_t star = sample * (start->count - 1) / (SAMPLES - 1);
        for (size_t i = 4 * star; i < 4 * star + 3; i++) {
            double p = start->position[i], v = start->velocity[i];
            for (size_t frame = 0; frame < frames; frame++) {
                v -= p / 60;
                p += v / 60;
            }
            if (!(fabs(position[i] - p) < 1e-3)) test_die("%s moved star %zu wrongly", whose, star);
        }
    }
}

void check_light(const char *whose, const stars *start, double red, double tolerance)
{
    const double share = red / 0.01 / (double)start->count;
    if (!(fabs(share - 1) <= tolerance))
        test_die("%s drew %.1f%% of the stars' light", whose, 100 * share);
}

gl_context current_gl_context(void)
{
    return (gl_context){eglGetCurrentDisplay(), eglGetCurrentContext()};
}

void use_gl_context(gl_context gl)
{
    if (!eglMakeCurrent(gl.display, EGL_NO_SURFACE, EGL_NO_SURFACE, gl.context))
        test_die("cannot change the GL context: error 0x%x", (unsigned)eglGetError());
}
