/* The calls that enqueue work and wait for it. */
#include "internal.h"

/* Every command ends with these. */
#define EVENTS cl_uint wait_count, const cl_event *wait_list, cl_event *event
#define PASS_EVENTS wait_count, wait_list, event

static cl_int admit(const char *function, cl_mem first, cl_mem second)
{
    cl_int error = injected(function);
    if (!error) error = check_use(function, first);
    if (!error && second) error = check_use(function, second);
    return error;
}

static cl_int transferred(cl_int error, cl_command_queue queue, cl_bool blocking,
                          const cl_event *event)
{
    if (!error && blocking) waited(queue, next_serial());
    enqueued(error, queue, event);
    object *entry = find(queue);
    if (entry && !error && blocking) entry->busy = false;
    return error;
}

static cl_int read_buffer(cl_command_queue queue, cl_mem memory, cl_bool blocking, size_t offset,
                          size_t size, void *data, EVENTS)
{
    cl_int error = admit("clEnqueueReadBuffer", memory, NULL);
    if (!error)
        error =
            driver->clEnqueueReadBuffer(queue, memory, blocking, offset, size, data, PASS_EVENTS);
    return transferred(error, queue, blocking, event);
}

/* A blocking write promises only that `data` may be reused, so it counts as no wait. */
static cl_int write_buffer(cl_command_queue queue, cl_mem memory, cl_bool blocking, size_t offset,
                           size_t size, const void *data, EVENTS)
{
    cl_int error = admit("clEnqueueWriteBuffer", memory, NULL);
    if (!error)
        error =
            driver->clEnqueueWriteBuffer(queue, memory, blocking, offset, size, data, PASS_EVENTS);
    /* VkFFT releases its own queue straight after such a write, which is allowed. */
    object *entry = find(queue);
    const bool was_busy = entry && entry->busy;
    enqueued(error, queue, event);
    if (entry && blocking) entry->busy = was_busy;
    return error;
}

static cl_int copy_buffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                          size_t to_offset, size_t size, EVENTS)
{
    cl_int error = admit("clEnqueueCopyBuffer", from, to);
    if (!error)
        error =
            driver->clEnqueueCopyBuffer(queue, from, to, from_offset, to_offset, size, PASS_EVENTS);
    return enqueued(error, queue, event);
}

static cl_int fill_buffer(cl_command_queue queue, cl_mem memory, const void *pattern,
                          size_t pattern_size, size_t offset, size_t size, EVENTS)
{
    cl_int error = admit("clEnqueueFillBuffer", memory, NULL);
    if (!error)
        error = driver->clEnqueueFillBuffer(queue, memory, pattern, pattern_size, offset, size,
                                            PASS_EVENTS);
    return enqueued(error, queue, event);
}

static void *map_buffer(cl_command_queue queue, cl_mem memory, cl_bool blocking, cl_map_flags flags,
                        size_t offset, size_t size, EVENTS, cl_int *result)
{
    cl_int error = admit("clEnqueueMapBuffer", memory, NULL);
    if (error) return refuse(result, error);
    void *bytes = driver->clEnqueueMapBuffer(queue, memory, blocking, flags, offset, size,
                                             PASS_EVENTS, &error);
    if (result) *result = error;
    transferred(error, queue, blocking, event);
    return bytes;
}

static cl_int unmap(cl_command_queue queue, cl_mem memory, void *bytes, EVENTS)
{
    cl_int error = admit("clEnqueueUnmapMemObject", memory, NULL);
    if (!error) error = driver->clEnqueueUnmapMemObject(queue, memory, bytes, PASS_EVENTS);
    return enqueued(error, queue, event);
}

static cl_int read_image(cl_command_queue queue, cl_mem image, cl_bool blocking,
                         const size_t *origin, const size_t *region, size_t row, size_t slice,
                         void *data, EVENTS)
{
    cl_int error = admit("clEnqueueReadImage", image, NULL);
    if (!error)
        error = driver->clEnqueueReadImage(queue, image, blocking, origin, region, row, slice, data,
                                           PASS_EVENTS);
    return transferred(error, queue, blocking, event);
}

static cl_int write_image(cl_command_queue queue, cl_mem image, cl_bool blocking,
                          const size_t *origin, const size_t *region, size_t row, size_t slice,
                          const void *data, EVENTS)
{
    cl_int error = admit("clEnqueueWriteImage", image, NULL);
    if (!error)
        error = driver->clEnqueueWriteImage(queue, image, blocking, origin, region, row, slice,
                                            data, PASS_EVENTS);
    return enqueued(error, queue, event);
}

static cl_int fill_image(cl_command_queue queue, cl_mem image, const void *color,
                         const size_t origin[3], const size_t region[3], EVENTS)
{
    cl_int error = admit("clEnqueueFillImage", image, NULL);
    if (!error)
        error = driver->clEnqueueFillImage(queue, image, color, origin, region, PASS_EVENTS);
    return enqueued(error, queue, event);
}

static cl_int copy_image(cl_command_queue queue, cl_mem from, cl_mem to, const size_t *from_origin,
                         const size_t *to_origin, const size_t *region, EVENTS)
{
    cl_int error = admit("clEnqueueCopyImage", from, to);
    if (!error)
        error = driver->clEnqueueCopyImage(queue, from, to, from_origin, to_origin, region,
                                           PASS_EVENTS);
    return enqueued(error, queue, event);
}

static cl_int image_to_buffer(cl_command_queue queue, cl_mem from, cl_mem to, const size_t *origin,
                              const size_t *region, size_t offset, EVENTS)
{
    cl_int error = admit("clEnqueueCopyImageToBuffer", from, to);
    if (!error)
        error = driver->clEnqueueCopyImageToBuffer(queue, from, to, origin, region, offset,
                                                   PASS_EVENTS);
    return enqueued(error, queue, event);
}

static cl_int buffer_to_image(cl_command_queue queue, cl_mem from, cl_mem to, size_t offset,
                              const size_t *origin, const size_t *region, EVENTS)
{
    cl_int error = admit("clEnqueueCopyBufferToImage", from, to);
    if (!error)
        error = driver->clEnqueueCopyBufferToImage(queue, from, to, offset, origin, region,
                                                   PASS_EVENTS);
    return enqueued(error, queue, event);
}

static cl_int marker(cl_command_queue queue, EVENTS)
{
    cl_int error = injected("clEnqueueMarkerWithWaitList");
    if (!error) error = driver->clEnqueueMarkerWithWaitList(queue, PASS_EVENTS);
    return enqueued(error, queue, event);
}

static cl_int barrier(cl_command_queue queue, EVENTS)
{
    cl_int error = injected("clEnqueueBarrierWithWaitList");
    if (!error) error = driver->clEnqueueBarrierWithWaitList(queue, PASS_EVENTS);
    return enqueued(error, queue, event);
}

static cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    const object *entry = find(kernel);
    if (!entry) return violation("clSetKernelArg", "the caller holds no such kernel");
    cl_int error = injected("clSetKernelArg");
    if (!error) error = driver->clSetKernelArg(kernel, index, size, value);
    if (error || index >= MAX_ARGUMENTS) return error;
    cl_mem memory = NULL;
    if (value && size == sizeof memory) memcpy(&memory, value, size);
    const object *bound = find(memory);
    const bool is_memory = bound && bound->kind == LAYER_MEMORY;
    entry->bindings[index] = is_memory ? (binding){memory, bound->serial} : (binding){0};
    return CL_SUCCESS;
}

static cl_int check_arguments(const char *function, cl_kernel kernel)
{
    const object *entry = find(kernel);
    if (!entry) return violation(function, "the caller holds no such kernel");
    for (int i = 0; i < MAX_ARGUMENTS; i++) {
        const binding *argument = &entry->bindings[i];
        if (!argument->memory) continue;
        const object *bound = find(argument->memory);
        if (!bound || bound->serial != argument->serial)
            return violation(function, "an argument has been released");
        const cl_int error = check_use(function, argument->memory);
        if (error) return error;
    }
    return CL_SUCCESS;
}

/* Later versions of OpenCL, and so PoCL, allow what 1.2 does not. */
static cl_int check_sizes(const char *function, cl_uint dimensions, const size_t *size,
                          const size_t *group)
{
    for (cl_uint i = 0; i < dimensions; i++) {
        if (size[i] == 0) return violation(function, "the global size is zero");
        if (group && (group[i] == 0 || size[i] % group[i] != 0))
            return violation(function, "the group size does not divide the global size");
    }
    return CL_SUCCESS;
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                     const size_t *offset, const size_t *size, const size_t *group, EVENTS)
{
    const char *function = "clEnqueueNDRangeKernel";
    cl_int error = injected(function);
    if (!error) error = check_arguments(function, kernel);
    if (!error) error = check_sizes(function, dimensions, size, group);
    if (!error)
        error = driver->clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, size, group,
                                               PASS_EVENTS);
    if (!error) note_launch(kernel);
    return enqueued(error, queue, event);
}

static cl_int flush(cl_command_queue queue)
{
    const cl_int fault = injected("clFlush");
    return fault ? fault : driver->clFlush(queue);
}

/* A wait that is told to fail still waits: the caller has no other way to free memory safely. */
static cl_int finish(cl_command_queue queue)
{
    const cl_int error = driver->clFinish(queue);
    object *entry = find(queue);
    if (entry) entry->busy = false;
    if (!error) waited(queue, next_serial());
    return error ? error : injected("clFinish");
}

static void saw_end_of(cl_event event)
{
    const object *entry = find(event);
    if (entry && entry->queue) waited(entry->queue, entry->serial);
}

static cl_int wait_for_events(cl_uint count, const cl_event *events)
{
    for (cl_uint i = 0; i < count; i++)
        if (!find(events[i])) return violation("clWaitForEvents", "the caller holds no such event");
    const cl_int error = driver->clWaitForEvents(count, events);
    for (cl_uint i = 0; !error && i < count; i++) saw_end_of(events[i]);
    return error ? error : injected("clWaitForEvents");
}

static cl_int get_event_info(cl_event event, cl_event_info name, size_t capacity, void *value,
                             size_t *size)
{
    if (!find(event)) return violation("clGetEventInfo", "the caller holds no such event");
    const cl_int error = driver->clGetEventInfo(event, name, capacity, value, size);
    if (!error && name == CL_EVENT_COMMAND_EXECUTION_STATUS && value &&
        *(cl_int *)value == CL_COMPLETE)
        saw_end_of(event);
    return error;
}

void add_commands(cl_icd_dispatch *table)
{
    table->clEnqueueReadBuffer = read_buffer;
    table->clEnqueueWriteBuffer = write_buffer;
    table->clEnqueueCopyBuffer = copy_buffer;
    table->clEnqueueFillBuffer = fill_buffer;
    table->clEnqueueMapBuffer = map_buffer;
    table->clEnqueueUnmapMemObject = unmap;
    table->clEnqueueReadImage = read_image;
    table->clEnqueueWriteImage = write_image;
    table->clEnqueueFillImage = fill_image;
    table->clEnqueueCopyImage = copy_image;
    table->clEnqueueCopyImageToBuffer = image_to_buffer;
    table->clEnqueueCopyBufferToImage = buffer_to_image;
    table->clEnqueueMarkerWithWaitList = marker;
    table->clEnqueueBarrierWithWaitList = barrier;
    table->clSetKernelArg = set_argument;
    table->clEnqueueNDRangeKernel = launch;
    table->clFlush = flush;
    table->clFinish = finish;
    table->clWaitForEvents = wait_for_events;
    table->clGetEventInfo = get_event_info;
}
