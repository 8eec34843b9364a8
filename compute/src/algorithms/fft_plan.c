#include "fft_plan.h"

#include "base/opencl.h"
#include "base/platform.h"

#include <locale.h>
#include <stdio.h>

/* VkFFT would change the whole process's locale, and print to stdout when a build fails. */
#define setlocale(category, name) (setlocale)(category, NULL)
#define printf(...) ((void)0)
#define VKFFT_BACKEND 3
#include <vkFFT.h>
#undef printf

/* VkFFT keeps pointers to the rest. */
struct kn_fft_plan {
    VkFFTApplication application;
    kn_fft_shape shape;
    VkFFTResult result;
    cl_platform_id platform;
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    cl_mem buffer;
    uint64_t size;
};

static int32_t initialize(void *user, const kn_native_handles *handles)
{
    kn_fft_plan *plan = user;
    const kn_fft_shape *shape = &plan->shape;
    plan->platform = handles->platform;
    plan->device = handles->device;
    plan->context = handles->context;
    plan->queue = handles->queue;
    plan->size = shape->width * shape->height * shape->batch * shape->element_size;
    const VkFFTConfiguration configuration = {.FFTdim = shape->height > 1 ? 2 : 1,
                                              .size = {shape->width, shape->height, 1},
                                              .numberBatches = shape->batch,
                                              .doublePrecision = shape->element_size == 16,
                                              .normalize = 1,
                                              .platform = &plan->platform,
                                              .device = &plan->device,
                                              .context = &plan->context,
                                              .bufferSize = &plan->size};
    /* It writes its kernels' numbers with sprintf. */
    kn_locale locale;
    kn_enter_c_locale(&locale);
    plan->result = initializeVkFFT(&plan->application, configuration);
    kn_leave_c_locale(&locale);
    return CL_SUCCESS;
}

kn_fft_plan *kn_make_fft_plan(kn_context *kn, kn_fft_shape shape)
{
    kn_fft_plan *plan = kn_allocate(kn, 1, sizeof *plan);
    if (!plan) return NULL;
    plan->shape = shape;
    plan->result = VKFFT_ERROR_PLAN_NOT_INITIALIZED;
    const bool recorded =
        kn_native(kn, &(kn_native_desc){initialize, plan, .label = "kn_fft"}) == KN_OK;
    const bool ran = recorded && kn_finish(kn) == KN_OK;
    if (plan->result == VKFFT_SUCCESS) return plan;
    if (ran)
        kn_fail(kn, KN_ERROR_DRIVER, "kn_fft: VkFFT cannot plan %zu by %zu here (VkFFTResult %d)",
                shape.width, shape.height, (int)plan->result);
    kn_free(kn, plan);
    return NULL;
}

void kn_free_fft_plan(kn_context *kn, kn_fft_plan *plan)
{
    deleteVkFFT(&plan->application);
    kn_free(kn, plan);
}

typedef struct transform {
    kn_fft_plan *plan;
    int direction;
} transform;

static int32_t enqueue(void *user, const kn_native_handles *handles)
{
    const transform *job = user;
    kn_fft_plan *plan = job->plan;
    plan->buffer = handles->buffers[0];
    VkFFTLaunchParams launch = {.commandQueue = &plan->queue, .buffer = &plan->buffer};
    const VkFFTResult result = VkFFTAppend(&plan->application, job->direction, &launch);
    return result == VKFFT_SUCCESS ? CL_SUCCESS : CL_INVALID_OPERATION;
}

kn_status kn_run_fft_plan(kn_context *kn, kn_fft_plan *plan, kn_buffer buffer, bool inverse)
{
    transform job = {plan, inverse ? 1 : -1};
    return kn_native(kn,
                     &(kn_native_desc){enqueue, &job, sizeof job, &buffer, 1, .label = "kn_fft"});
}
