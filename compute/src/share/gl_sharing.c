/* The `gl` route: cl_khr_gl_sharing. */
#include "context/context.h"
#include "share/gl_object.h"

/* A GL object as CL sees it. Ranges of one buffer share it: a driver that shares by copying would
 * otherwise overwrite one range with another's old view of it. */
typedef struct gl_memory {
    cl_mem mem;
    GLuint proxy;    /* a buffer that is shared in a texture's place, or 0 */
    GLuint resident; /* the buffer that Knead made resident, or 0 */
    size_t users;
    uint64_t listed; /* the latest hand-over that named it */
} gl_memory;

typedef struct gl_state {
    bool is_nvidia;
    uint64_t hand_over;
    KN_ARRAY(cl_mem) acquired;
} gl_state;

static void context_properties(const kn_context *kn, const kn_device *device,
                               cl_context_properties properties[7])
{
    properties[0] = CL_CONTEXT_PLATFORM;
    properties[1] = (cl_context_properties)device->platform;
    memcpy(properties + 2, kn->sharing->binding.properties, sizeof kn->sharing->binding.properties);
    properties[6] = 0;
}

static kn_status refuse_other_device(const kn_context *kn, kn_problem *problem)
{
    return kn_set_problem(problem, KN_ERROR_UNSUPPORTED,
                          "the driver says that this device is not the one behind the %s context",
                          kn->sharing->binding.name);
}

static kn_status check_behind_gl(const kn_context *kn, const kn_device *device, kn_problem *problem)
{
    const kn_binding *binding = &kn->sharing->binding;
    if (device->info.lists_gl_sharing && binding->spans_devices) return KN_OK;
    void *address =
        device->info.lists_gl_sharing
            ? clGetExtensionFunctionAddressForPlatform(device->platform, "clGetGLContextInfoKHR")
            : NULL;
    if (!address)
        return kn_set_problem(problem, KN_ERROR_UNSUPPORTED,
                              "the device does not list cl_khr_gl_sharing");
    const char *danger = binding->prepare_query
                             ? binding->prepare_query(binding, device, kn->sharing->gl_vendor)
                             : NULL;
    if (danger) return kn_set_problem(problem, KN_ERROR_UNSUPPORTED, "%s", danger);
    clGetGLContextInfoKHR_fn ask;
    memcpy(&ask, &address, sizeof ask);

    cl_context_properties properties[7];
    context_properties(kn, device, properties);
    cl_device_id id = NULL;
    size_t size = 0; /* "no device" is success with a size of 0 */
    const cl_int error =
        ask(properties, CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR, sizeof id, &id, &size);
    if (kn_check_cl(problem, error, "clGetGLContextInfoKHR") != KN_OK) return problem->status;
    return size == sizeof id && id == device->id ? KN_OK : refuse_other_device(kn, problem);
}

bool kn_drives_gl(const kn_context *kn, const kn_device *device)
{
    return check_behind_gl(kn, device, &(kn_problem){0}) == KN_OK;
}

static kn_status open_gl(kn_context *kn, void **state, kn_problem *problem)
{
    const kn_device *device = &kn->device;
    /* NVIDIA shares without listing the extension. PoCL, asked the same, ends the process. */
    const bool both_nvidia = device->is_nvidia && kn->sharing->gl_is_nvidia;
    uint8_t uuid[KN_UUID_SIZE];
    if (!both_nvidia)
        KN_TRY(check_behind_gl(kn, device, problem));
    else if (device->has_uuid && kn_gl_uuid(kn->sharing, uuid) &&
             memcmp(uuid, device->uuid, sizeof uuid) != 0)
        return refuse_other_device(kn, problem);

    cl_context_properties properties[7];
    context_properties(kn, device, properties);
    kn_problem refusal;
    if (kn_open_queue(kn, properties, &refusal) != KN_OK)
        return kn_set_problem(problem, KN_ERROR_UNSUPPORTED,
                              "the driver refuses this %s context: %s", kn->sharing->binding.name,
                              refusal.text);

    gl_state *gl = *state = kn_arena_take(&kn->arena, 1, sizeof *gl);
    if (!gl) return kn_set_out_of_memory(problem);
    gl->is_nvidia = both_nvidia;
    return KN_OK;
}

static void close_gl(kn_context *kn, void *state)
{
    (void)kn;
    (void)state;
}

static gl_memory *memory_of_sibling(const kn_context *kn, const kn_object *object)
{
    if (object->is_image || object->gl.owned) return NULL;
    const kn_object *other;
    for (size_t cursor = 0; (other = kn_pool_next(&kn->buffers, &cursor));)
        if (other->route == &kn_gl_route && other->gl.name == object->gl.name)
            return other->route_data;
    return NULL;
}

static kn_status create_from_gl(kn_context *kn, const kn_object *object, cl_mem *mem,
                                kn_problem *problem)
{
    const kn_gl_side *side = &object->gl;
    cl_int error;
    if (!object->is_image) {
        *mem = clCreateFromGLBuffer(kn->cl, CL_MEM_READ_WRITE, side->name, &error);
        return kn_check_cl(problem, error, "clCreateFromGLBuffer");
    }
    if (side->target == GL_RENDERBUFFER) {
        *mem = clCreateFromGLRenderbuffer(kn->cl, CL_MEM_READ_WRITE, side->name, &error);
        return kn_check_cl(problem, error, "clCreateFromGLRenderbuffer");
    }
    *mem = clCreateFromGLTexture(kn->cl, CL_MEM_READ_WRITE, side->target, (cl_GLint)side->level,
                                 side->name, &error);
    return kn_check_cl(problem, error, "clCreateFromGLTexture");
}

/* ROCm under EGL binds the object in the game's own context, and leaves it bound. */
static kn_status import(kn_context *kn, const kn_object *object, cl_mem *mem, kn_problem *problem)
{
    const GladGLContext *gl = &kn->sharing->gl;
    const GLuint buffer = kn_gl_number(gl, GL_ARRAY_BUFFER_BINDING);
    const GLuint image = object->is_image ? kn_gl_bind_image(gl, object->gl.target, 0) : 0;
    gl->Finish(); /* the storage must exist before CL looks for it */
    const kn_status status = create_from_gl(kn, object, mem, problem);
    gl->BindBuffer(GL_ARRAY_BUFFER, buffer);
    if (object->is_image) kn_gl_bind_image(gl, object->gl.target, image);
    return status;
}

/* A kernel's pointer must start at the range. NVIDIA crashes making a sub-buffer of a GL buffer,
 * so a range that starts elsewhere is copied on the device at each hand-over. */
static kn_status point_at_range(kn_context *kn, kn_object *object, cl_mem whole,
                                kn_problem *problem)
{
    object->zero_copy = object->gl.offset == 0;
    if (object->zero_copy) {
        object->mem = whole;
        return KN_CL(problem, clRetainMemObject, whole);
    }
    return kn_create_mem(kn, object, KN_SLACK, &object->mem, problem);
}

/* NVIDIA lets glBufferSubData overtake a running kernel, unless the buffer is one that any shader
 * might be writing. */
static void keep_uploads_in_order(const GladGLContext *gl, GLuint buffer, gl_memory *memory)
{
    if (!gl->NV_shader_buffer_load || gl->IsNamedBufferResidentNV(buffer)) return;
    gl->MakeNamedBufferResidentNV(buffer, GL_READ_WRITE);
    memory->resident = buffer;
}

static void restore_gl(const GladGLContext *gl, const gl_memory *memory)
{
    const GLuint resident = memory->resident;
    if (resident && gl->IsBuffer(resident) && gl->IsNamedBufferResidentNV(resident))
        gl->MakeNamedBufferNonResidentNV(resident);
    if (memory->proxy) gl->DeleteBuffers(1, &memory->proxy);
}

static void forget(kn_context *kn, gl_memory *memory)
{
    if (--memory->users) return;
    if (memory->mem) clReleaseMemObject(memory->mem);
    if (kn_gl_is_current(kn->sharing)) restore_gl(&kn->sharing->gl, memory);
    kn_heap_free(&kn->heap, memory);
}

/* NVIDIA refuses glTexImage* on a texture that it shares, so the game could never resize it. Such
 * a texture's pixels go through a shared buffer instead, and stay on the device. */
static kn_status attach_by_proxy(kn_context *kn, kn_object *image, gl_memory *memory,
                                 kn_problem *problem)
{
    kn_object proxy = {.size = image->size};
    KN_TRY(kn_gl_create(kn->sharing, &proxy, problem));
    memory->proxy = proxy.gl.name;
    KN_TRY(import(kn, &proxy, &memory->mem, problem));
    return kn_create_mem(kn, image, 0, &image->mem, problem);
}

static kn_status attach_directly(kn_context *kn, kn_object *object, gl_memory *memory,
                                 kn_problem *problem)
{
    if (!memory->mem) KN_TRY(import(kn, object, &memory->mem, problem));
    return point_at_range(kn, object, memory->mem, problem);
}

static kn_status attach_gl(kn_context *kn, void *state, kn_object *object, kn_problem *problem)
{
    const bool needs_proxy = ((const gl_state *)state)->is_nvidia && object->gl.resizable;
    if (object->gl.converted && !needs_proxy)
        return kn_set_problem(problem, KN_ERROR_UNSUPPORTED,
                              "RGB and sRGB cannot be shared in place");
    /* NVIDIA unmaps a buffer that it shares, under the game's pointer. */
    if (object->gl.persistent)
        return kn_set_problem(problem, KN_ERROR_UNSUPPORTED,
                              "its storage can be mapped persistently");
    gl_memory *memory = memory_of_sibling(kn, object);
    if (!memory && !(memory = kn_heap_zeroed(&kn->heap, 1, sizeof *memory)))
        return kn_set_out_of_memory(problem);
    memory->users++;

    const bool makes_buffer = object->gl.owned && !object->is_image;
    kn_status status = makes_buffer ? kn_gl_create(kn->sharing, object, problem) : KN_OK;
    if (status == KN_OK)
        status = (needs_proxy ? attach_by_proxy : attach_directly)(kn, object, memory, problem);
    if (status == KN_OK) {
        object->route_data = memory;
        if (!object->is_image) keep_uploads_in_order(&kn->sharing->gl, object->gl.name, memory);
        return KN_OK;
    }
    forget(kn, memory);
    if (makes_buffer) kn_gl_delete(kn->sharing, object);
    return status;
}

static void detach_gl(kn_context *kn, void *state, kn_object *object)
{
    (void)state;
    clReleaseMemObject(object->mem);
    forget(kn, object->route_data);
}

static bool moves(const kn_object *object, bool to_gl)
{
    return !object->zero_copy && (to_gl ? object->written : object->stale);
}

static void copy_through_proxies(kn_context *kn, const kn_objects *objects, bool to_gl)
{
    for (size_t i = 0; i < objects->count; i++) {
        const kn_object *object = objects->items[i];
        const GLuint proxy = ((const gl_memory *)object->route_data)->proxy;
        if (!proxy || !moves(object, to_gl)) continue;
        if (to_gl)
            kn_gl_upload(kn->sharing, object, proxy, NULL);
        else
            kn_gl_download(kn->sharing, object, proxy, NULL);
    }
}

/* Between what is shared and the objects that kernels see. */
static kn_status copy_ranges(kn_context *kn, const kn_objects *objects, bool to_gl,
                             kn_problem *problem)
{
    for (size_t i = 0; i < objects->count; i++) {
        const kn_object *object = objects->items[i];
        if (!moves(object, to_gl)) continue;
        cl_mem whole = ((const gl_memory *)object->route_data)->mem;
        KN_TRY(kn_copy_with_buffer(kn, object, whole, object->gl.offset, to_gl, problem));
        *(to_gl ? &kn->counters.bytes_returned : &kn->counters.bytes_fetched) += object->size;
    }
    return KN_OK;
}

static kn_status give_back(kn_context *kn, const gl_state *gl, kn_problem *problem)
{
    KN_TRY(KN_CL(problem, clEnqueueReleaseGLObjects, kn->queue, (cl_uint)gl->acquired.count,
                 gl->acquired.items, 0, NULL, NULL));
    return gl->is_nvidia ? KN_OK : KN_CL(problem, clFinish, kn->queue);
}

static kn_status acquire_gl(kn_context *kn, void *state, const kn_objects *objects,
                            kn_problem *problem)
{
    gl_state *gl = state;
    gl->acquired.count = 0;
    gl->hand_over++;
    for (size_t i = 0; i < objects->count; i++) {
        gl_memory *memory = objects->items[i]->route_data;
        if (memory->listed == gl->hand_over) continue;
        memory->listed = gl->hand_over;
        cl_mem *entry = KN_PUSH(&kn->arena, gl->acquired);
        if (!entry) return kn_set_out_of_memory(problem);
        *entry = memory->mem;
    }
    copy_through_proxies(kn, objects, false);
    /* Others list cl_khr_gl_event, and do not keep its promise to do the waiting. */
    if (!gl->is_nvidia) kn->sharing->gl.Finish();
    KN_TRY(KN_CL(problem, clEnqueueAcquireGLObjects, kn->queue, (cl_uint)gl->acquired.count,
                 gl->acquired.items, 0, NULL, NULL));
    const kn_status status = copy_ranges(kn, objects, false, problem);
    if (status != KN_OK) give_back(kn, gl, &(kn_problem){0});
    return status;
}

static kn_status release_gl(kn_context *kn, void *state, const kn_objects *objects,
                            kn_problem *problem)
{
    const kn_status status = copy_ranges(kn, objects, true, problem);
    KN_TRY(give_back(kn, state, problem));
    if (status == KN_OK) copy_through_proxies(kn, objects, true);
    return status;
}

const kn_route kn_gl_route = {KN_SHARE_GL, open_gl,    close_gl,  attach_gl,
                              detach_gl,   acquire_gl, release_gl};
