#include "share/staging.h"

#include "context/context.h"
#include "share/gl_object.h"

enum { SLOT_GRAIN = 1 << 20, WAIT_NANOSECONDS = 1000 * 1000 * 1000 };

kn_status kn_pin_memory(kn_context *kn, void *memory, size_t size, cl_mem *pinned,
                        unsigned char **bytes, kn_problem *problem)
{
    cl_int error;
    cl_mem made = clCreateBuffer(kn->cl, memory ? CL_MEM_USE_HOST_PTR : CL_MEM_ALLOC_HOST_PTR, size,
                                 memory, &error);
    KN_TRY(kn_check_cl(problem, error, "clCreateBuffer"));
    *bytes = clEnqueueMapBuffer(kn->queue, made, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, size, 0,
                                NULL, NULL, &error);
    if (error == CL_SUCCESS)
        *pinned = made;
    else
        clReleaseMemObject(made);
    return kn_check_cl(problem, error, "clEnqueueMapBuffer");
}

void kn_unpin_memory(kn_context *kn, cl_mem pinned, unsigned char *bytes)
{
    clEnqueueUnmapMemObject(kn->queue, pinned, bytes, 0, NULL, NULL);
    clFinish(kn->queue);
    clReleaseMemObject(pinned);
}

static kn_status pin(kn_context *kn, kn_staging *staging, void *memory, kn_problem *problem)
{
    return kn_pin_memory(kn, memory, 2 * staging->slot_size, &staging->pinned, &staging->bytes,
                         problem);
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
    kn_unpin_memory(kn, staging->pinned, staging->bytes);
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
