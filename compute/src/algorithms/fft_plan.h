/* A transform of one shape, made by VkFFT. */
#ifndef KN_ALGORITHMS_FFT_PLAN_H
#define KN_ALGORITHMS_FFT_PLAN_H

#include <knead/layer.h>

typedef struct kn_fft_shape {
    size_t width, height, batch; /* the width is at least 2 */
    size_t element_size;
} kn_fft_shape;

typedef struct kn_fft_plan kn_fft_plan;

/* Waits for the work before it. NULL after reporting why. */
kn_fft_plan *kn_make_fft_plan(kn_context *kn, kn_fft_shape shape);
void kn_free_fft_plan(kn_context *kn, kn_fft_plan *plan);

/* Transforms the start of the buffer, in place. */
kn_status kn_run_fft_plan(kn_context *kn, kn_fft_plan *plan, kn_buffer buffer, bool inverse);

#endif
