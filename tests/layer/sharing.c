/* cl_khr_gl_sharing by copying: from GL at an acquire, and back to GL only once the caller has
 * waited for the release. These calls must come from the thread whose GL context is current. */
#include "internal.h"

#define TILE 4 /* pixels, or a buffer's bytes */

struct shared {
    shared *next, *next_pending;
    cl_mem memory;
    gl_storage storage;
    long references;
    bool watches_gl, acquired;
    unsigned char *at_acquire, *at_release;
    cl_command_queue release_queue; /* set until GL has been given `at_release` */
    uint64_t release_serial;
};

static const layer_faults *const faults = &knead_test_layer.faults;
static _Thread_local shared *items, *pending;

bool is_acquired(const shared *item)
{
    return item->acquired;
}

void retain_shared(shared *item)
{
    item->references++;
}

void release_shared(shared *item)
{
    if (--item->references > 0) return;
    if (item->acquired) violation("clReleaseMemObject", "a GL object is still acquired");
    for (shared **link = &items; *link; link = &(*link)->next) {
        if (*link != item) continue;
        *link = item->next;
        break;
    }
    free(item->at_acquire);
    free(item->at_release);
    free(item);
}

void check_deletion(GLenum target, GLuint name)
{
    for (const shared *item = items; item; item = item->next) {
        const gl_storage *storage = &item->storage;
        if (storage->name == name && storage->target != GL_RENDERBUFFER &&
            (storage->target == GL_BUFFER) == (target == GL_BUFFER))
            violation("glDelete", "OpenCL still holds the object");
    }
}

static cl_mem create_memory(cl_context context, cl_mem_flags flags, const gl_storage *storage,
                            cl_int *error)
{
    if (storage->target == GL_BUFFER)
        return driver->clCreateBuffer(context, flags, storage->size, NULL, error);
    cl_image_desc desc = {.image_type = CL_MEM_OBJECT_IMAGE2D,
                          .image_width = (size_t)storage->width,
                          .image_height = (size_t)storage->height};
    if (storage->target == GL_TEXTURE_3D) {
        desc.image_type = CL_MEM_OBJECT_IMAGE3D;
        desc.image_depth = (size_t)storage->depth;
    } else if (storage->target == GL_TEXTURE_2D_ARRAY) {
        desc.image_type = CL_MEM_OBJECT_IMAGE2D_ARRAY;
        desc.image_array_size = (size_t)storage->depth;
    }
    return driver->clCreateImage(context, flags, &storage->cl_format, &desc, NULL, error);
}

/* As ROCm does under EGL. */
static void leave_bound(const gl_storage *storage)
{
    const GLenum target = storage->target;
    const bool is_face =
        target >= GL_TEXTURE_CUBE_MAP_POSITIVE_X && target <= GL_TEXTURE_CUBE_MAP_NEGATIVE_Z;
    if (target == GL_BUFFER)
        glBindBuffer(GL_ARRAY_BUFFER, storage->name);
    else if (target == GL_RENDERBUFFER)
        glBindRenderbuffer(target, storage->name);
    else
        glBindTexture(is_face ? GL_TEXTURE_CUBE_MAP : target, storage->name);
}

static cl_mem create_shared(const char *function, cl_context context, cl_mem_flags flags,
                            gl_storage storage, cl_int *result)
{
    const object *owner = find(context);
    if (!owner || !owner->shares_gl)
        return refuse(result, violation(function, "the context was not made from a GL context"));
    if (flags != CL_MEM_READ_WRITE && flags != CL_MEM_READ_ONLY && flags != CL_MEM_WRITE_ONLY)
        return refuse(result, violation(function, "only one access flag is allowed"));
    cl_int error = injected(function);
    if (!error) error = describe_storage(&storage);
    if (!error) leave_bound(&storage);
    if (!error &&
        (storage.target == GL_BUFFER ? faults->refuses_buffers : faults->refuses_textures))
        error = CL_INVALID_GL_OBJECT;
    if (error) return refuse(result, error);

    cl_mem memory = create_memory(context, flags, &storage, result);
    if (!memory) return NULL;
    shared *item = allocate(sizeof *item);
    *item = (shared){.next = items,
                     .memory = memory,
                     .storage = storage,
                     .references = 1,
                     .watches_gl = owner->watches_gl,
                     .at_acquire = allocate(storage.size),
                     .at_release = allocate(storage.size)};
    items = item;
    track(memory, LAYER_MEMORY)->shared = item;
    return memory;
}

static cl_mem from_buffer(cl_context context, cl_mem_flags flags, cl_GLuint name, cl_int *error)
{
    return create_shared("clCreateFromGLBuffer", context, flags,
                         (gl_storage){.name = name, .target = GL_BUFFER}, error);
}

static cl_mem from_texture(cl_context context, cl_mem_flags flags, cl_GLenum target, cl_GLint level,
                           cl_GLuint name, cl_int *error)
{
    return create_shared("clCreateFromGLTexture", context, flags,
                         (gl_storage){.name = name, .target = target, .level = level}, error);
}

static cl_mem from_renderbuffer(cl_context context, cl_mem_flags flags, cl_GLuint name,
                                cl_int *error)
{
    return create_shared("clCreateFromGLRenderbuffer", context, flags,
                         (gl_storage){.name = name, .target = GL_RENDERBUFFER}, error);
}

/* Swaps neighbouring tiles, which undoes itself. */
static void scramble(const gl_storage *storage, unsigned char *bytes)
{
    if (!(storage->target == GL_BUFFER ? faults->scrambles_buffers : faults->scrambles_textures))
        return;
    const size_t tile = TILE * storage->pixel_size;
    for (size_t start = 0; start + 2 * tile <= storage->size; start += 2 * tile) {
        for (size_t i = start; i < start + tile; i++) {
            const unsigned char first = bytes[i];
            bytes[i] = bytes[i + tile];
            bytes[i + tile] = first;
        }
    }
}

static bool storage_is_unchanged(const shared *item)
{
    gl_storage now = item->storage;
    return describe_storage(&now) == CL_SUCCESS && now.size == item->storage.size;
}

/* Writes only what CL changed, since another CL object may stand for the same GL one. */
static void publish(shared *item)
{
    const gl_storage *storage = &item->storage;
    if (!storage_is_unchanged(item)) {
        violation("a wait", "GL changed an object's storage before its release had ended");
        return;
    }
    if (memcmp(item->at_acquire, item->at_release, storage->size) == 0) return;
    unsigned char *bytes = allocate(storage->size);
    read_storage(storage, bytes);
    scramble(storage, bytes);
    const bool is_garbage = storage->mipmapped && faults->mipmapped_reads_zero;
    for (size_t i = 0; i < storage->size; i++)
        if (is_garbage || item->at_release[i] != item->at_acquire[i])
            bytes[i] = item->at_release[i];
    scramble(storage, bytes);
    write_storage(storage, bytes);
    free(bytes);
}

void waited(cl_command_queue queue, uint64_t serial)
{
    for (shared **link = &pending; *link;) {
        shared *item = *link;
        if (item->release_queue != queue || item->release_serial > serial) {
            link = &item->next_pending;
            continue;
        }
        *link = item->next_pending;
        item->release_queue = NULL;
        publish(item);
        release_shared(item);
    }
}

static cl_int transfer(cl_command_queue queue, shared *item, bool to_cl)
{
    const gl_storage *storage = &item->storage;
    const size_t origin[3] = {0};
    const size_t region[3] = {(size_t)storage->width, (size_t)storage->height,
                              (size_t)storage->depth};
    if (storage->target == GL_BUFFER)
        return to_cl ? driver->clEnqueueWriteBuffer(queue, item->memory, CL_TRUE, 0, storage->size,
                                                    item->at_acquire, 0, NULL, NULL)
                     : driver->clEnqueueReadBuffer(queue, item->memory, CL_FALSE, 0, storage->size,
                                                   item->at_release, 0, NULL, NULL);
    return to_cl ? driver->clEnqueueWriteImage(queue, item->memory, CL_TRUE, origin, region, 0, 0,
                                               item->at_acquire, 0, NULL, NULL)
                 : driver->clEnqueueReadImage(queue, item->memory, CL_FALSE, origin, region, 0, 0,
                                              item->at_release, 0, NULL, NULL);
}

static cl_int acquire_item(cl_command_queue queue, shared *item)
{
    const gl_storage *storage = &item->storage;
    if (item->release_queue) {
        violation("clEnqueueAcquireGLObjects", "nothing waited for the last release");
        driver->clFinish(item->release_queue);
        waited(item->release_queue, next_serial());
    }
    read_storage(storage, item->at_acquire);
    scramble(storage, item->at_acquire);
    if (storage->mipmapped && faults->mipmapped_reads_zero)
        memset(item->at_acquire, 0, storage->size);
    if (item->watches_gl && !gl_has_finished()) {
        violation("clEnqueueAcquireGLObjects", "nothing waited for GL's work");
        memset(item->at_acquire, LAYER_STALE_BYTE, storage->size);
    }
    item->acquired = true;
    knead_test_layer.objects_acquired++;
    knead_test_layer.unwatched_acquires += !item->watches_gl;
    return transfer(queue, item, true);
}

static cl_int release_item(cl_command_queue queue, shared *item)
{
    item->acquired = false;
    item->release_queue = queue;
    item->release_serial = next_serial();
    item->next_pending = pending;
    pending = item;
    retain_shared(item);
    gl_may_be_busy();
    return transfer(queue, item, false);
}

static cl_int check_list(const char *function, cl_uint count, const cl_mem *list, bool acquired)
{
    if ((count == 0) != (list == NULL)) return violation(function, "the count and list disagree");
    for (cl_uint i = 0; i < count; i++) {
        const object *entry = find(list[i]);
        if (!entry || !entry->shared || entry->shared->memory != list[i])
            return violation(function, "an object was not made from a GL object");
        if (entry->shared->acquired != acquired)
            return violation(function, acquired ? "it is not acquired" : "it is acquired already");
        if (!storage_is_unchanged(entry->shared))
            return violation(function, "GL has deleted or respecified the object");
        for (cl_uint j = 0; j < i; j++)
            if (list[j] == list[i]) return violation(function, "an object is listed twice");
    }
    return CL_SUCCESS;
}

static cl_int acquire(cl_command_queue queue, cl_uint count, const cl_mem *list, cl_uint wait_count,
                      const cl_event *wait_list, cl_event *event)
{
    const char *function = "clEnqueueAcquireGLObjects";
    cl_int error = injected(function);
    if (!error) error = check_list(function, count, list, false);
    if (!error && wait_count)
        error = driver->clEnqueueBarrierWithWaitList(queue, wait_count, wait_list, NULL);
    for (cl_uint i = 0; !error && i < count; i++)
        error = acquire_item(queue, find(list[i])->shared);
    if (!error && event) error = driver->clEnqueueMarkerWithWaitList(queue, 0, NULL, event);
    knead_test_layer.acquires += !error;
    return enqueued(error, queue, event);
}

/* It is never told to fail, since no caller could then give the objects back. */
static cl_int release(cl_command_queue queue, cl_uint count, const cl_mem *list, cl_uint wait_count,
                      const cl_event *wait_list, cl_event *event)
{
    cl_int error = check_list("clEnqueueReleaseGLObjects", count, list, true);
    if (!error && wait_count)
        error = driver->clEnqueueBarrierWithWaitList(queue, wait_count, wait_list, NULL);
    for (cl_uint i = 0; !error && i < count; i++)
        error = release_item(queue, find(list[i])->shared);
    if (!error && event) error = driver->clEnqueueMarkerWithWaitList(queue, 0, NULL, event);
    return enqueued(error, queue, event);
}

void add_sharing(cl_icd_dispatch *table)
{
    table->clCreateFromGLBuffer = from_buffer;
    table->clCreateFromGLTexture = from_texture;
    table->clCreateFromGLRenderbuffer = from_renderbuffer;
    table->clEnqueueAcquireGLObjects = acquire;
    table->clEnqueueReleaseGLObjects = release;
}
