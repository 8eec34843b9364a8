/* Kernels' signatures, from the driver to bytes and from bytes to entries. The bytes are a count
 * of kernels; then for each its name, required group and count of parameters; then for each of
 * those its name, type, address space, access and qualifiers. */
#include "compile/build.h"

static void write_number(kn_text *bytes, uint64_t number)
{
    kn_text_add(bytes, &number, sizeof number);
}

static kn_status write_arg_text(cl_kernel kernel, cl_uint index, cl_kernel_arg_info what,
                                kn_text *bytes, kn_problem *problem)
{
    size_t size = 0;
    KN_TRY(KN_CL(problem, clGetKernelArgInfo, kernel, index, what, 0, NULL, &size));
    char *text = kn_arena_take(bytes->arena, size + 1, 1);
    if (!text) return kn_set_out_of_memory(problem);
    KN_TRY(KN_CL(problem, clGetKernelArgInfo, kernel, index, what, size, text, NULL));
    kn_text_add(bytes, text, strlen(text) + 1);
    return KN_OK;
}

static kn_status write_parameter(cl_kernel kernel, cl_uint index, kn_text *bytes,
                                 kn_problem *problem)
{
    cl_kernel_arg_address_qualifier space;
    cl_kernel_arg_access_qualifier access;
    cl_kernel_arg_type_qualifier qualifiers;
    KN_TRY(write_arg_text(kernel, index, CL_KERNEL_ARG_NAME, bytes, problem));
    KN_TRY(write_arg_text(kernel, index, CL_KERNEL_ARG_TYPE_NAME, bytes, problem));
    KN_TRY(KN_CL(problem, clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER,
                 sizeof space, &space, NULL));
    KN_TRY(KN_CL(problem, clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER,
                 sizeof access, &access, NULL));
    KN_TRY(KN_CL(problem, clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER,
                 sizeof qualifiers, &qualifiers, NULL));
    write_number(bytes, space);
    write_number(bytes, access);
    write_number(bytes, qualifiers);
    return KN_OK;
}

static kn_status write_kernel(const kn_job *job, cl_kernel kernel, kn_text *bytes,
                              kn_problem *problem)
{
    size_t group[3];
    cl_uint count;
    KN_TRY(KN_CL(problem, clGetKernelWorkGroupInfo, kernel, job->device->id,
                 CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof group, group, NULL));
    KN_TRY(KN_CL(problem, clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL));
    for (size_t axis = 0; axis < 3; axis++) write_number(bytes, group[axis]);
    write_number(bytes, count);
    for (cl_uint i = 0; i < count; i++) KN_TRY(write_parameter(kernel, i, bytes, problem));
    return KN_OK;
}

kn_status kn_write_signatures(const kn_job *job, cl_program program, kn_text *bytes,
                              kn_problem *problem)
{
    size_t count = 0, size = 0;
    KN_TRY(KN_CL(problem, clGetProgramInfo, program, CL_PROGRAM_NUM_KERNELS, sizeof count, &count,
                 NULL));
    write_number(bytes, count);
    if (!count) return KN_OK;
    KN_TRY(KN_CL(problem, clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES, 0, NULL, &size));
    char *name = kn_arena_take(bytes->arena, size + 1, 1);
    if (!name) return kn_set_out_of_memory(problem);
    KN_TRY(KN_CL(problem, clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES, size, name, NULL));

    for (size_t i = 0; i < count; i++) {
        const size_t length = strcspn(name, ";");
        const bool more = name[length] != '\0';
        name[length] = '\0';
        kn_text_add(bytes, name, length + 1);
        cl_int error;
        cl_kernel kernel = clCreateKernel(program, name, &error);
        KN_TRY(kn_check_cl(problem, error, "clCreateKernel"));
        const kn_status status = write_kernel(job, kernel, bytes, problem);
        clReleaseKernel(kernel);
        KN_TRY(status);
        name += length + more;
    }
    return KN_OK;
}

typedef struct reader {
    kn_arena *arena;
    const char *at, *end;
    bool failed;
} reader;

static uint64_t read_number(reader *r)
{
    uint64_t number = 0;
    r->failed |= (size_t)(r->end - r->at) < sizeof number;
    if (r->failed) return 0;
    memcpy(&number, r->at, sizeof number);
    r->at += sizeof number;
    return number;
}

/* Each thing counted takes at least a byte, which bounds what a bad count can ask for. */
static size_t read_count(reader *r)
{
    const uint64_t count = read_number(r);
    r->failed |= count > (uint64_t)(r->end - r->at);
    return r->failed ? 0 : (size_t)count;
}

static char *read_text(reader *r)
{
    const char *stop = memchr(r->at, '\0', (size_t)(r->end - r->at));
    char *text = stop ? kn_arena_string(r->arena, r->at) : NULL;
    r->failed |= !text;
    if (stop) r->at = stop + 1;
    return text;
}

/* PoCL renames whatever shares its name with a built-in function, such as `step`. */
static const char *name_as_written(const char *name)
{
    return name && strncmp(name, "_cl_", 4) == 0 ? name + 4 : name;
}

static void describe_image(kn_parameter *parameter, uint64_t access)
{
    static const char *const shapes[] = {"image2d_t", "image3d_t", "image2d_array_t"};
    parameter->access = access == CL_KERNEL_ARG_ACCESS_READ_ONLY    ? KN_READ_ONLY
                        : access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY ? KN_WRITE_ONLY
                                                                    : KN_READ_WRITE;
    for (size_t i = 0; i < KN_COUNT(shapes); i++) {
        if (strcmp(parameter->type_name, shapes[i]) != 0) continue;
        parameter->has_shape = true;
        parameter->shape = (kn_shape)i;
    }
    parameter->kind = strncmp(parameter->type_name, "image1d", 7) ? KN_ARG_IMAGE : KN_ARG_OTHER;
}

static void read_parameter(reader *r, kn_parameter *parameter)
{
    parameter->name = name_as_written(read_text(r));
    char *type = read_text(r);
    const uint64_t space = read_number(r), access = read_number(r), qualifiers = read_number(r);
    if (r->failed) return;
    size_t length = strlen(type);
    const bool starred = strchr(type, '*');
    while (length && (type[length - 1] == '*' || type[length - 1] == ' ')) type[--length] = '\0';
    parameter->type_name = type;

    if (access != CL_KERNEL_ARG_ACCESS_NONE && !starred && space != CL_KERNEL_ARG_ADDRESS_LOCAL) {
        describe_image(parameter, access);
        return;
    }
    parameter->kind = space == CL_KERNEL_ARG_ADDRESS_LOCAL     ? KN_ARG_LOCAL
                      : space != CL_KERNEL_ARG_ADDRESS_PRIVATE ? KN_ARG_BUFFER
                      : strcmp(type, "sampler_t") == 0         ? KN_ARG_OTHER
                                                               : KN_ARG_VALUE;
    if (space == CL_KERNEL_ARG_ADDRESS_CONSTANT || qualifiers & CL_KERNEL_ARG_TYPE_CONST)
        parameter->access = KN_READ_ONLY;
    parameter->is_constant = space == CL_KERNEL_ARG_ADDRESS_CONSTANT;
    parameter->hides_star = !starred && space != CL_KERNEL_ARG_ADDRESS_PRIVATE;
    parameter->type = kn_type_named(type);
    parameter->size = kn_type_size(parameter->type);
}

bool kn_read_signatures(kn_build *build, const char **bytes, const char *end)
{
    reader r = {&build->arena, *bytes, end, false};
    for (size_t kernels = read_count(&r); kernels && !r.failed; kernels--) {
        kn_entry entry = {.driver_name = read_text(&r), .build = build};
        entry.name = name_as_written(entry.driver_name);
        for (size_t axis = 0; axis < 3; axis++)
            entry.required_group[axis] = (size_t)read_number(&r);
        entry.parameter_count = read_count(&r);
        entry.parameters = kn_arena_take(r.arena, entry.parameter_count, sizeof *entry.parameters);
        if (!entry.parameters) return false;
        for (size_t i = 0; i < entry.parameter_count; i++) read_parameter(&r, &entry.parameters[i]);

        kn_entry *added = r.failed ? NULL : KN_PUSH(r.arena, build->entries);
        if (!added) return false;
        *added = entry;
    }
    *bytes = r.at;
    return !r.failed;
}
