/* Counts the references that the caller holds, and catches the use of one that it gave up. */
#include "internal.h"

#define BUCKETS 4093

static object *buckets[BUCKETS];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

uint64_t next_serial(void)
{
    static _Atomic uint64_t serial;
    return ++serial;
}

static object **link_to(const void *handle)
{
    object **link = &buckets[(uintptr_t)handle % BUCKETS];
    while (*link && (*link)->handle != handle) link = &(*link)->next;
    return link;
}

object *track(void *handle, layer_kind kind)
{
    if (!handle) return NULL;
    object *entry = allocate(sizeof *entry);
    *entry = (object){.handle = handle, .kind = kind, .references = 1, .serial = next_serial()};
    if (kind == LAYER_KERNEL) entry->bindings = allocate(MAX_ARGUMENTS * sizeof(binding));
    pthread_mutex_lock(&lock);
    object **bucket = &buckets[(uintptr_t)handle % BUCKETS];
    entry->next = *bucket;
    *bucket = entry;
    pthread_mutex_unlock(&lock);
    knead_test_layer.live[kind]++;
    return entry;
}

void *tracked(void *handle, layer_kind kind)
{
    track(handle, kind);
    return handle;
}

object *find(const void *handle)
{
    pthread_mutex_lock(&lock);
    object *entry = *link_to(handle);
    pthread_mutex_unlock(&lock);
    return entry;
}

static cl_int add_references(const char *function, const void *handle, long change)
{
    pthread_mutex_lock(&lock);
    object **link = link_to(handle);
    object *entry = *link;
    const bool ended = entry && (entry->references += change) == 0;
    if (ended) *link = entry->next;
    pthread_mutex_unlock(&lock);
    if (!entry) return violation(function, "the caller holds no such object");
    if (ended) {
        /* Intel's CPU runtime crashes if the process then ends while such a command runs. */
        if (entry->busy) violation(function, "the queue has commands that nobody waited for");
        knead_test_layer.live[entry->kind]--;
        if (entry->shared) release_shared(entry->shared);
        free(entry->bindings);
        free(entry);
    }
    return CL_SUCCESS;
}

cl_int check_use(const char *function, cl_mem memory)
{
    const object *entry = find(memory);
    if (!entry) return violation(function, "the caller holds no such memory object");
    if (entry->shared && !is_acquired(entry->shared))
        return violation(function, "a GL object is used without being acquired");
    return CL_SUCCESS;
}

cl_int enqueued(cl_int error, cl_command_queue queue, const cl_event *event)
{
    object *entry = find(queue);
    if (error == CL_SUCCESS && entry) entry->busy = true;
    if (error == CL_SUCCESS && event) track(*event, LAYER_EVENT)->queue = queue;
    return error;
}

#define COUNTED(function, type, change)                                                            \
    static cl_int counted_##function(type handle)                                                  \
    {                                                                                              \
        const cl_int error = add_references(#function, handle, change);                            \
        return error ? error : driver->function(handle);                                           \
    }

COUNTED(clRetainContext, cl_context, 1)
COUNTED(clRetainCommandQueue, cl_command_queue, 1)
COUNTED(clRetainMemObject, cl_mem, 1)
COUNTED(clRetainProgram, cl_program, 1)
COUNTED(clRetainKernel, cl_kernel, 1)
COUNTED(clRetainEvent, cl_event, 1)
COUNTED(clReleaseContext, cl_context, -1)
COUNTED(clReleaseCommandQueue, cl_command_queue, -1)
COUNTED(clReleaseMemObject, cl_mem, -1)
COUNTED(clReleaseProgram, cl_program, -1)
COUNTED(clReleaseKernel, cl_kernel, -1)
COUNTED(clReleaseEvent, cl_event, -1)

void add_objects(cl_icd_dispatch *table)
{
    table->clRetainContext = counted_clRetainContext;
    table->clRetainCommandQueue = counted_clRetainCommandQueue;
    table->clRetainMemObject = counted_clRetainMemObject;
    table->clRetainProgram = counted_clRetainProgram;
    table->clRetainKernel = counted_clRetainKernel;
    table->clRetainEvent = counted_clRetainEvent;
    table->clReleaseContext = counted_clReleaseContext;
    table->clReleaseCommandQueue = counted_clReleaseCommandQueue;
    table->clReleaseMemObject = counted_clReleaseMemObject;
    table->clReleaseProgram = counted_clReleaseProgram;
    table->clReleaseKernel = counted_clReleaseKernel;
    table->clReleaseEvent = counted_clReleaseEvent;
}
