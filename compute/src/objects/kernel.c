/* The life of a kernel handle, which keeps its program alive and may be in the open batch. */
#include "context/context.h"
#include "launch/frame.h"
#include "program/program.h"

kn_kernel kn_create_kernel(kn_context *kn, kn_program handle, const char *name)
{
    kn_program_object *program = kn_program_of(kn, handle);
    if (!program || kn_require(kn, name, "the kernel's name") != KN_OK) return (kn_kernel){0};
    return kn_add_kernel(kn, program, name);
}

kn_kernel kn_load_kernel(kn_context *kn, const char *path, const char *name)
{
    if (kn_require(kn, path, "the kernel's path") != KN_OK ||
        kn_require(kn, name, "the kernel's name") != KN_OK)
        return (kn_kernel){0};
    kn_program_object *program = kn_program_by_path(kn, path);
    if (!program) return (kn_kernel){0};
    const kn_kernel kernel = kn_add_kernel(kn, program, name);
    kn_release_program(kn, program);
    return kernel;
}

kn_status kn_destroy_kernel(kn_context *kn, kn_kernel handle)
{
    if (!kn) return KN_ERROR_USAGE;
    if (!handle.id) return KN_OK;
    kn_kernel_object *kernel = kn_kernel_of(kn, handle);
    if (!kernel) return KN_ERROR_HANDLE;
    const kn_status status = kernel->batch == kn->frame->batch ? kn_submit(kn) : KN_OK;
    kn_program_object *program = kernel->program;
    kn_remove_kernel(kn, kernel);
    kn_release_program(kn, program);
    return status;
}
