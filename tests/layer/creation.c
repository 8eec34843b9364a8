/* The calls that make, build and describe objects. */
#include "internal.h"

#include <time.h>

static cl_command_queue create_queue(cl_context context, cl_device_id device,
                                     cl_command_queue_properties properties, cl_int *error)
{
    const cl_int fault = injected("clCreateCommandQueue");
    if (fault) return refuse(error, fault);
    return tracked(driver->clCreateCommandQueue(context, device, properties, error), LAYER_QUEUE);
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                            cl_int *error)
{
    const cl_int fault = injected("clCreateBuffer");
    if (fault) return refuse(error, fault);
    return tracked(driver->clCreateBuffer(context, flags, size, host, error), LAYER_MEMORY);
}

static cl_mem create_sub_buffer(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type,
                                const void *region, cl_int *error)
{
    const object *whole = find(parent);
    const cl_int fault = whole ? injected("clCreateSubBuffer")
                               : violation("clCreateSubBuffer", "the caller holds no such buffer");
    if (fault || !whole) return refuse(error, fault);
    cl_mem memory = driver->clCreateSubBuffer(parent, flags, type, region, error);
    object *part = track(memory, LAYER_MEMORY);
    if (part && whole->shared) {
        part->shared = whole->shared;
        retain_shared(part->shared);
    }
    return memory;
}

static cl_mem create_image(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                           const cl_image_desc *desc, void *host, cl_int *error)
{
    const cl_int fault = injected("clCreateImage");
    if (fault) return refuse(error, fault);
    return tracked(driver->clCreateImage(context, flags, format, desc, host, error), LAYER_MEMORY);
}

static cl_program program_from_source(cl_context context, cl_uint count, const char **strings,
                                      const size_t *lengths, cl_int *error)
{
    const cl_int fault = injected("clCreateProgramWithSource");
    if (fault) return refuse(error, fault);
    knead_test_layer.programs_from_source++;
    return tracked(driver->clCreateProgramWithSource(context, count, strings, lengths, error),
                   LAYER_PROGRAM);
}

static cl_program program_from_binary(cl_context context, cl_uint count,
                                      const cl_device_id *devices, const size_t *lengths,
                                      const unsigned char **binaries, cl_int *statuses,
                                      cl_int *error)
{
    const cl_int fault = injected("clCreateProgramWithBinary");
    if (fault) return refuse(error, fault);
    knead_test_layer.programs_from_binary++;
    cl_program program = driver->clCreateProgramWithBinary(context, count, devices, lengths,
                                                           binaries, statuses, error);
    if (program) track(program, LAYER_PROGRAM)->from_binary = true;
    return program;
}

static cl_int build_program(cl_program program, cl_uint count, const cl_device_id *devices,
                            const char *options, void (*notify)(cl_program, void *), void *user)
{
    if (knead_test_layer.hold_builds) {
        knead_test_layer.held_builds++;
        while (knead_test_layer.hold_builds)
            nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
        knead_test_layer.held_builds--;
    }
    const cl_int fault = injected("clBuildProgram");
    return fault ? fault : driver->clBuildProgram(program, count, devices, options, notify, user);
}

static void track_kernel(cl_kernel kernel, cl_program program)
{
    const object *source = find(program);
    if (kernel) track(kernel, LAYER_KERNEL)->from_binary = source && source->from_binary;
}

static cl_kernel create_kernel(cl_program program, const char *name, cl_int *error)
{
    const cl_int fault = injected("clCreateKernel");
    if (fault) return refuse(error, fault);
    cl_kernel kernel = driver->clCreateKernel(program, name, error);
    track_kernel(kernel, program);
    return kernel;
}

static cl_int create_kernels(cl_program program, cl_uint capacity, cl_kernel *kernels,
                             cl_uint *count)
{
    cl_uint made = 0;
    cl_int error = injected("clCreateKernelsInProgram");
    if (!error) error = driver->clCreateKernelsInProgram(program, capacity, kernels, &made);
    for (cl_uint i = 0; !error && kernels && i < made; i++) track_kernel(kernels[i], program);
    if (count) *count = made;
    return error;
}

static cl_event create_user_event(cl_context context, cl_int *error)
{
    const cl_int fault = injected("clCreateUserEvent");
    if (fault) return refuse(error, fault);
    return tracked(driver->clCreateUserEvent(context, error), LAYER_EVENT);
}

/* PoCL answers for a binary too, which the specification does not promise. */
static cl_int get_argument_info(cl_kernel kernel, cl_uint index, cl_kernel_arg_info name,
                                size_t capacity, void *value, size_t *size)
{
    const object *entry = find(kernel);
    if (entry && entry->from_binary) return CL_KERNEL_ARG_INFO_NOT_AVAILABLE;
    const cl_int fault = injected("clGetKernelArgInfo");
    return fault ? fault : driver->clGetKernelArgInfo(kernel, index, name, capacity, value, size);
}

static cl_int get_program_info(cl_program program, cl_program_info name, size_t capacity,
                               void *value, size_t *size)
{
    const cl_int fault = injected("clGetProgramInfo");
    return fault ? fault : driver->clGetProgramInfo(program, name, capacity, value, size);
}

static cl_int get_group_info(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info name,
                             size_t capacity, void *value, size_t *size)
{
    const cl_int fault = injected("clGetKernelWorkGroupInfo");
    return fault ? fault
                 : driver->clGetKernelWorkGroupInfo(kernel, device, name, capacity, value, size);
}

void add_creation(cl_icd_dispatch *table)
{
    table->clCreateCommandQueue = create_queue;
    table->clCreateBuffer = create_buffer;
    table->clCreateSubBuffer = create_sub_buffer;
    table->clCreateImage = create_image;
    table->clCreateProgramWithSource = program_from_source;
    table->clCreateProgramWithBinary = program_from_binary;
    table->clBuildProgram = build_program;
    table->clCreateKernel = create_kernel;
    table->clCreateKernelsInProgram = create_kernels;
    table->clCreateUserEvent = create_user_event;
    table->clGetKernelArgInfo = get_argument_info;
    table->clGetProgramInfo = get_program_info;
    table->clGetKernelWorkGroupInfo = get_group_info;
}
