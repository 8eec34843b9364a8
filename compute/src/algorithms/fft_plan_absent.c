/* Stands in for fft_plan.c in a build without VkFFT. */
#include "fft_plan.h"

static kn_status refuse(kn_context *kn)
{
    return kn_fail(kn, KN_ERROR_UNSUPPORTED,
                   "kn_fft: Knead was built without VkFFT; install vkFFT.h and build it again");
}

kn_fft_plan *kn_make_fft_plan(kn_context *kn, kn_fft_shape shape)
{
    (void)shape;
    refuse(kn);
    return NULL;
}

void kn_free_fft_plan(kn_context *kn, kn_fft_plan *plan)
{
    kn_free(kn, plan);
}

kn_status kn_run_fft_plan(kn_context *kn, kn_fft_plan *plan, kn_buffer buffer, bool inverse)
{
    (void)plan, (void)buffer, (void)inverse;
    return refuse(kn);
}
