/* From text to kernels, through the cache. An entry holds the signatures, the build log with its
 * zero byte, and then the binary. */
#include "compile/build.h"
#include "compile/cache.h"
#include "context/context.h"

#include <stdio.h>

static const char *build_log(const kn_job *job, cl_program program)
{
    cl_device_id device = job->device->id;
    size_t size = 0;
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = kn_arena_take(&job->build->arena, size + 1, 1);
    if (!log) return "";
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    return log;
}

cl_context kn_compiler_of(const kn_job *job)
{
    return job->compiler ? job->compiler : job->kn->cl;
}

static bool is_pocl(const kn_job *job)
{
    return strstr(job->device->info.platform, "Portable Computing Language");
}

enum { OPTIONS_SIZE = 128 };

/* PoCL keeps a build's log under its options and its preprocessed text. Without the code's hash
 * among them, it would repeat warnings that an edit has since moved or removed.
 *
 * Its clang also prints "2 errors generated." to stderr unless carets are off. PoCL takes that
 * option only after a tab; a version that does not split there sees a longer define. */
static const char *driver_options(const kn_job *job, char options[OPTIONS_SIZE])
{
    snprintf(options, OPTIONS_SIZE, "%s -DKNEAD_TEXT_%llx=1%s", job->options,
             (unsigned long long)job->build->code.low,
             is_pocl(job) ? "\t-fno-caret-diagnostics" : "");
    return options;
}

kn_status kn_build_source(const kn_job *job, const char *text, cl_program *program,
                          const char **log, kn_problem *problem)
{
    cl_int error;
    *log = "";
    *program = clCreateProgramWithSource(kn_compiler_of(job), 1, &text, NULL, &error);
    KN_TRY(kn_check_cl(problem, error, "clCreateProgramWithSource"));
    const uint64_t start = kn_now();
    error = clBuildProgram(*program, 1, &job->device->id,
                           driver_options(job, (char[OPTIONS_SIZE]){0}), NULL, NULL);
    job->build->driver_ms += (double)(kn_now() - start) / 1e6;
    *log = build_log(job, *program);
    if (error == CL_SUCCESS) return KN_OK;

    clReleaseProgram(*program);
    *program = NULL;
    /* NVIDIA calls a function that is declared but never defined an invalid binary. */
    if (error == CL_BUILD_PROGRAM_FAILURE || error == CL_INVALID_BINARY)
        return kn_set_problem(problem, KN_ERROR_BUILD, "it does not compile");
    return kn_check_cl(problem, error, "clBuildProgram");
}

static kn_status create_kernels(const kn_job *job, kn_problem *problem)
{
    cl_device_id device = job->device->id;
    for (size_t i = 0; i < job->build->entries.count; i++) {
        kn_entry *entry = &job->build->entries.items[i];
        cl_int error;
        entry->kernel = clCreateKernel(job->build->program, entry->driver_name, &error);
        KN_TRY(kn_check_cl(problem, error, "clCreateKernel"));
        KN_TRY(KN_CL(problem, clGetKernelWorkGroupInfo, entry->kernel, device,
                     CL_KERNEL_WORK_GROUP_SIZE, sizeof entry->max_group, &entry->max_group, NULL));
        cl_ulong local_memory = 0;
        KN_TRY(KN_CL(problem, clGetKernelWorkGroupInfo, entry->kernel, device,
                     CL_KERNEL_LOCAL_MEM_SIZE, sizeof local_memory, &local_memory, NULL));
        entry->fixed_local_memory = (size_t)local_memory;
    }
    return KN_OK;
}

static void drop_program(kn_build *build)
{
    for (size_t i = 0; i < build->entries.count; i++)
        if (build->entries.items[i].kernel) clReleaseKernel(build->entries.items[i].kernel);
    if (build->program) clReleaseProgram(build->program);
    build->program = NULL;
    build->entries.count = 0;
}

static kn_status load_binary(const kn_job *job, const char *binary, size_t size,
                             kn_problem *problem)
{
    const kn_context *kn = job->kn;
    const unsigned char *bytes = (const unsigned char *)binary;
    const uint64_t start = kn_now();
    cl_int error;
    job->build->program =
        clCreateProgramWithBinary(kn->cl, 1, &kn->device.id, &size, &bytes, NULL, &error);
    KN_TRY(kn_check_cl(problem, error, "clCreateProgramWithBinary"));
    /* With the source's options, under which NVIDIA has kept the machine code. */
    KN_TRY(KN_CL(problem, clBuildProgram, job->build->program, 1, &kn->device.id,
                 driver_options(job, (char[OPTIONS_SIZE]){0}), NULL, NULL));
    job->build->driver_ms += (double)(kn_now() - start) / 1e6;
    return KN_OK;
}

/* Takes the entry's binary too, unless the build has its program already. */
static kn_status load_entry(const kn_job *job, const char *bytes, size_t size, kn_problem *problem)
{
    const char *end = bytes + size, *log = bytes;
    const char *log_end =
        kn_read_signatures(job->build, &log, end) ? memchr(log, '\0', (size_t)(end - log)) : NULL;
    if (!log_end) return kn_set_problem(problem, KN_ERROR_DRIVER, "its signatures make no sense");
    if (!job->build->program && job->build->entries.count)
        KN_TRY(load_binary(job, log_end + 1, (size_t)(end - log_end - 1), problem));
    KN_TRY(create_kernels(job, problem));
    kn_read_log(job->build, log, false);
    return KN_OK;
}

static kn_status add_binary(cl_program program, kn_text *entry, kn_problem *problem)
{
    size_t size = 0;
    KN_TRY(KN_CL(problem, clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size,
                 NULL));
    if (!size) return kn_set_problem(problem, KN_ERROR_DRIVER, "the driver gives no binary");
    unsigned char *binary = kn_arena_take(entry->arena, size, 1);
    if (!binary) return kn_set_out_of_memory(problem);
    KN_TRY(KN_CL(problem, clGetProgramInfo, program, CL_PROGRAM_BINARIES, sizeof binary, &binary,
                 NULL));
    kn_text_add(entry, binary, size);
    return entry->arena->failed ? kn_set_out_of_memory(problem) : KN_OK;
}

static kn_status compile_text(const kn_job *job, const char *text, kn_arena *scratch,
                              kn_problem *problem)
{
    kn_build *build = job->build;
    const char *log;
    build->compiled = true;
    if (kn_build_source(job, text, &build->program, &log, problem) != KN_OK) {
        if (problem->status == KN_ERROR_BUILD) kn_read_log(build, log, true);
        return problem->status;
    }
    kn_text entry = {.arena = scratch};
    KN_TRY(kn_write_signatures(job, build->program, &entry, problem));
    kn_text_add(&entry, log, strlen(log) + 1);
    if (scratch->failed) return kn_set_out_of_memory(problem);

    const bool elsewhere = kn_compiler_of(job) != job->kn->cl;
    /* To give a binary, PoCL compiles each kernel once more, under a lock that every launch takes.
     * That would stall the frames, so a reload is left to PoCL's own cache. */
    const bool caches = job->kn->desc.cache_dir && (job->compiler || !is_pocl(job));
    const uint64_t start = kn_now();
    const bool has_binary =
        (elsewhere || caches) && add_binary(build->program, &entry, problem) == KN_OK;
    build->driver_ms += (double)(kn_now() - start) / 1e6;
    if (elsewhere && !has_binary) return problem->status;
    if (elsewhere) drop_program(build);
    KN_TRY(load_entry(job, entry.bytes, entry.size, problem));
    if (has_binary) kn_cache_put(job->kn, build->code, entry.bytes, entry.size);
    return KN_OK;
}

static kn_status compile_or_load(const kn_job *job, const char *appendix, kn_arena *scratch,
                                 kn_problem *problem)
{
    kn_build *build = job->build;
    const char *text = kn_render(build, scratch, false);
    if (text && *appendix) text = kn_arena_format(scratch, "%s\n%s", text, appendix);
    if (!text) return kn_set_out_of_memory(problem);
    build->code = kn_hash_string(kn_cache_key(job->kn, job->options), text);

    size_t size;
    const char *entry = kn_cache_get(job->kn, scratch, build->code, &size);
    build->from_cache = entry && load_entry(job, entry, size, problem) == KN_OK;
    if (build->from_cache) return KN_OK;
    drop_program(build);
    return compile_text(job, text, scratch, problem);
}

kn_status kn_compile(const kn_job *job, const char *appendix, kn_problem *problem)
{
    kn_arena scratch = {.heap = job->build->arena.heap};
    const kn_status status = compile_or_load(job, appendix, &scratch, problem);
    kn_arena_free(&scratch);
    return status;
}
