#include "share/staging.h"

#include "context/context.h"
#include "share/gl_object.h"

enum { SLOT_GRAIN = 1 << 20, WAIT_NANOSECONDS = 1000 * 1000 * 1000 };

/* With `memory` NULL, the driver allocates. */
static kn_status pin(kn_context *kn, kn_staging *staging, void *memory, kn_problem *problem)
{
    const size_t size = 2 * staging->slot_size;
    cl_int error;
    cl_mem pinned = clCreateBuffer(kn->cl, memory ? CL_MEM_USE_HOST_PTR : CL_MEM_ALLOC_HOST_PTR,
                                   size, memory, &error);
    KN_TRY(kn_check_cl(problem, error, "clCreateBuffer"));
    staging->bytes = clEnqueueMapBuffer(kn->queue, pinned, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                        size, 0, NULL, NULL, &error);
    if (error == CL_SUCCESS)
        staging->pinned = pinned;
    else
        clReleaseMemObject(pinned);
    return kn_check_cl(problem, error, "clEnqueueMapBuffer");
}

static bool pin_gl_buffer(kn_context *kn, kn_staging *staging)
{
    const GladGLContext *gl = &kn->sharing->gl;
    if (!gl->BufferStorage) return false;
    void *memory =
        kn_gl_create_mapped(gl, 2 * staging->slot_size, GL_CLIENT_STORAGE_BIT, &staging->gl_buffer);
    if (memory && pin(kn, staging, memory, &(kn_problem){0}) == KN_OK) return true;
    gl->DeleteBuffers(1, &staging->gl_buffer);
    staging->gl_buffer = 0;
    return false;
}

kn_status kn_reserve_staging(kn_context *kn, kn_staging *staging, size_t slot_size,
                             kn_problem *problem)
{
    if (staging->slot_size >= slot_size) return KN_OK;
    kn_staging larger = {.slot_size = (slot_size + SLOT_GRAIN - 1) / SLOT_GRAIN * SLOT_GRAIN};
    if (!pin_gl_buffer(kn, &larger)) KN_TRY(pin(kn, &larger, NULL, problem));
    kn_free_staging(kn, staging);
    *staging = larger;
    return KN_OK;
}

void kn_free_staging(kn_context *kn, kn_staging *staging)
{
    if (!staging->pinned) return;
    const bool has_gl = staging->gl_buffer && kn_gl_is_current(kn->sharing);
    for (size_t slot = 0; has_gl && slot < 2; slot++) kn_wait_for_slot(kn, staging, slot);
    clEnqueueUnmapMemObject(kn->queue, staging->pinned, staging->bytes, 0, NULL, NULL);
    clFinish(kn->queue);
    clReleaseMemObject(staging->pinned);
    if (has_gl) kn->sharing->gl.DeleteBuffers(1, &staging->gl_buffer);
}

void kn_fence_slot(kn_context *kn, kn_staging *staging, size_t slot)
{
    const GladGLContext *gl = &kn->sharing->gl;
    if (!staging->gl_buffer) return;
    gl->DeleteSync(staging->busy[slot]);
    staging->busy[slot] = gl->FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    gl->Flush();
}

void kn_wait_for_slot(kn_context *kn, kn_staging *staging, size_t slot)
{
    const GladGLContext *gl = &kn->sharing->gl;
    if (!staging->busy[slot]) return;
    while (gl->ClientWaitSync(staging->busy[slot], 0, WAIT_NANOSECONDS) == GL_TIMEOUT_EXPIRED) {
    }
    gl->DeleteSync(staging->busy[slot]);
    staging->busy[slot] = NULL;
}
