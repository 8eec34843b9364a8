#include "exporter.h"

#include <EGL/egl.h>
#include <vulkan/vulkan.h>

/* The final specification's value; older headers have only the memory's. */
enum { SEMAPHORE_DEVICE_LIST = 0x2053, MEMORY_DEVICE_LIST = 0x2051 };

enum { GL_OPAQUE_FD = 0x9586 };

#define GL_EXT(name, ...) ((void (*)(__VA_ARGS__))eglGetProcAddress(#name))
#define VK_EXT(self, name) ((PFN_##name)vkGetDeviceProcAddr((self)->device, #name))

typedef cl_int (*hand_over_function)(cl_command_queue, cl_uint, const cl_mem *, cl_uint,
                                     const cl_event *, cl_event *);
typedef cl_int (*semaphore_function)(cl_command_queue, cl_uint, const cl_semaphore_khr *,
                                     const cl_ulong *, cl_uint, const cl_event *, cl_event *);

typedef void (*gl_semaphore_function)(GLuint, GLuint, const GLuint *, GLuint, const GLuint *,
                                      const GLenum *);

typedef struct semaphore {
    VkSemaphore vulkan;
    GLuint gl;
    cl_semaphore_khr cl;
} semaphore;

struct exporter {
    plain_cl cl;
    VkInstance instance;
    VkPhysicalDevice card;
    VkDevice device;
    semaphore gl_done, cl_done;
    hand_over_function acquire, release;
    semaphore_function cl_wait, cl_signal;
    cl_semaphore_khr (*cl_import)(cl_context, const cl_ulong *, cl_int *);
    cl_int (*cl_destroy)(cl_semaphore_khr);
    gl_semaphore_function gl_wait, gl_signal;

    VkDeviceMemory memory;
    GLuint gl_memory;
    cl_mem cl_memory;
};

static void load(const exporter *self, const char *name, void *function)
{
    void *address = clGetExtensionFunctionAddressForPlatform(self->cl.platform, name);
    if (!address) test_die("OpenCL lacks %s", name);
    memcpy(function, &address, sizeof address);
}

static VkPhysicalDevice find_card(const exporter *self)
{
    cl_uchar uuid[CL_UUID_SIZE_KHR];
    MUST(clGetDeviceInfo(self->cl.device, CL_DEVICE_UUID_KHR, sizeof uuid, uuid, NULL));
    VkPhysicalDevice cards[16];
    uint32_t count = 16;
    MUST(vkEnumeratePhysicalDevices(self->instance, &count, cards));
    for (uint32_t i = 0; i < count; i++) {
        VkPhysicalDeviceIDProperties id = {.sType =
                                               VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES};
        VkPhysicalDeviceProperties2 properties = {
            .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &id};
        vkGetPhysicalDeviceProperties2(cards[i], &properties);
        if (!memcmp(id.deviceUUID, uuid, sizeof uuid)) return cards[i];
    }
    test_die("Vulkan does not see the OpenCL device");
}

static void start_vulkan(exporter *self)
{
    const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                           .apiVersion = VK_API_VERSION_1_1};
    const VkInstanceCreateInfo instance = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                           .pApplicationInfo = &application};
    MUST(vkCreateInstance(&instance, NULL, &self->instance));
    self->card = find_card(self);
    const char *const extensions[] = {VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME,
                                      VK_KHR_EXTERNAL_SEMAPHORE_FD_EXTENSION_NAME};
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueCount = 1,
                                           .pQueuePriorities = &priority};
    const VkDeviceCreateInfo device = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                       .queueCreateInfoCount = 1,
                                       .pQueueCreateInfos = &queue,
                                       .enabledExtensionCount = 2,
                                       .ppEnabledExtensionNames = extensions};
    MUST(vkCreateDevice(self->card, &device, NULL, &self->device));
}

static int semaphore_descriptor(const exporter *self, VkSemaphore vulkan)
{
    const VkSemaphoreGetFdInfoKHR info = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_GET_FD_INFO_KHR,
                                          .semaphore = vulkan,
                                          .handleType =
                                              VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT};
    int descriptor;
    MUST(VK_EXT(self, vkGetSemaphoreFdKHR)(self->device, &info, &descriptor));
    return descriptor;
}

static semaphore make_semaphore(const exporter *self)
{
    semaphore made;
    const VkExportSemaphoreCreateInfo export = {
        .sType = VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO,
        .handleTypes = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT};
    const VkSemaphoreCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO,
                                        .pNext = &export};
    MUST(vkCreateSemaphore(self->device, &info, NULL, &made.vulkan));
    GL_EXT(glGenSemaphoresEXT, GLsizei, GLuint *)(1, &made.gl);
    const int for_gl = semaphore_descriptor(self, made.vulkan);
    GL_EXT(glImportSemaphoreFdEXT, GLuint, GLenum, GLint)
    (made.gl, GL_OPAQUE_FD, for_gl);
    const cl_ulong properties[] = {CL_SEMAPHORE_TYPE_KHR,
                                   CL_SEMAPHORE_TYPE_BINARY_KHR,
                                   CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR,
                                   (cl_ulong)semaphore_descriptor(self, made.vulkan),
                                   SEMAPHORE_DEVICE_LIST,
                                   (cl_ulong)(uintptr_t)self->cl.device,
                                   0,
                                   0};
    cl_int error;
    made.cl = self->cl_import(self->cl.context, properties, &error);
    MUST(error);
    return made;
}

static void destroy_semaphore(const exporter *self, const semaphore *old)
{
    MUST(self->cl_destroy(old->cl));
    GL_EXT(glDeleteSemaphoresEXT, GLsizei, const GLuint *)(1, &old->gl);
    vkDestroySemaphore(self->device, old->vulkan, NULL);
}

exporter *exporter_open(const plain_cl *cl)
{
    if (!plain_lists(cl, "cl_khr_external_memory_opaque_fd") ||
        !plain_lists(cl, "cl_khr_external_semaphore_opaque_fd") ||
        !plain_gl_lists("GL_EXT_memory_object_fd") || !plain_gl_lists("GL_EXT_semaphore_fd"))
        return NULL;
    exporter *self = zeroed(1, sizeof *self);
    self->cl = *cl;
    load(self, "clEnqueueAcquireExternalMemObjectsKHR", &self->acquire);
    load(self, "clEnqueueReleaseExternalMemObjectsKHR", &self->release);
    load(self, "clEnqueueWaitSemaphoresKHR", &self->cl_wait);
    load(self, "clEnqueueSignalSemaphoresKHR", &self->cl_signal);
    load(self, "clCreateSemaphoreWithPropertiesKHR", &self->cl_import);
    load(self, "clReleaseSemaphoreKHR", &self->cl_destroy);
    self->gl_wait = (gl_semaphore_function)eglGetProcAddress("glWaitSemaphoreEXT");
    self->gl_signal = (gl_semaphore_function)eglGetProcAddress("glSignalSemaphoreEXT");
    start_vulkan(self);
    self->gl_done = make_semaphore(self);
    self->cl_done = make_semaphore(self);
    return self;
}

void exporter_close(exporter *self)
{
    MUST(clReleaseMemObject(self->cl_memory));
    GL_EXT(glDeleteMemoryObjectsEXT, GLsizei, const GLuint *)(1, &self->gl_memory);
    vkFreeMemory(self->device, self->memory, NULL);
    destroy_semaphore(self, &self->gl_done);
    destroy_semaphore(self, &self->cl_done);
    vkDestroyDevice(self->device, NULL);
    vkDestroyInstance(self->instance, NULL);
    free(self);
}

static uint32_t device_memory_type(const exporter *self)
{
    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(self->card, &memory);
    for (uint32_t i = 0; i < memory.memoryTypeCount; i++)
        if (memory.memoryTypes[i].propertyFlags & VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT) return i;
    test_die("Vulkan has no device memory");
}

static int memory_descriptor(const exporter *self)
{
    const VkMemoryGetFdInfoKHR info = {.sType = VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR,
                                       .memory = self->memory,
                                       .handleType = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT};
    int descriptor;
    MUST(VK_EXT(self, vkGetMemoryFdKHR)(self->device, &info, &descriptor));
    return descriptor;
}

static void import_memory(exporter *self, size_t size)
{
    const VkExportMemoryAllocateInfo export = {
        .sType = VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO,
        .handleTypes = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT};
    const VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                       .pNext = &export,
                                       .allocationSize = size,
                                       .memoryTypeIndex = device_memory_type(self)};
    MUST(vkAllocateMemory(self->device, &info, NULL, &self->memory));

    GL_EXT(glCreateMemoryObjectsEXT, GLsizei, GLuint *)(1, &self->gl_memory);
    GL_EXT(glImportMemoryFdEXT, GLuint, GLuint64, GLenum, GLint)
    (self->gl_memory, size, GL_OPAQUE_FD, memory_descriptor(self));

    const cl_mem_properties properties[] = {CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR,
                                            (cl_mem_properties)memory_descriptor(self),
                                            MEMORY_DEVICE_LIST,
                                            (cl_mem_properties)(uintptr_t)self->cl.device,
                                            0,
                                            0};
    cl_int error;
    self->cl_memory = clCreateBufferWithProperties(self->cl.context, properties, CL_MEM_READ_WRITE,
                                                   size, NULL, &error);
    MUST(error);
}

void exporter_allocate(exporter *self, size_t count, size_t size, GLuint *gl, cl_mem *cl)
{
    import_memory(self, count * size);
    glCreateBuffers((GLsizei)count, gl);
    for (size_t i = 0; i < count; i++) {
        const cl_buffer_region region = {i * size, size};
        GL_EXT(glNamedBufferStorageMemEXT, GLuint, GLsizeiptr, GLuint, GLuint64)
        (gl[i], (GLsizeiptr)size, self->gl_memory, region.origin);
        cl_int error;
        cl[i] =
            clCreateSubBuffer(self->cl_memory, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &error);
        MUST(error);
    }
    MUST(glGetError());
}

void exporter_acquire(exporter *self, size_t count, const GLuint *gl)
{
    self->gl_signal(self->gl_done.gl, (GLuint)count, gl, 0, NULL, NULL);
    glFlush();
    MUST(self->cl_wait(self->cl.queue, 1, &self->gl_done.cl, NULL, 0, NULL, NULL));
    MUST(self->acquire(self->cl.queue, 1, &self->cl_memory, 0, NULL, NULL));
}

void exporter_release(exporter *self, size_t count, const GLuint *gl)
{
    MUST(self->release(self->cl.queue, 1, &self->cl_memory, 0, NULL, NULL));
    MUST(self->cl_signal(self->cl.queue, 1, &self->cl_done.cl, NULL, 0, NULL, NULL));
    MUST(clFlush(self->cl.queue));
    self->gl_wait(self->cl_done.gl, (GLuint)count, gl, 0, NULL, NULL);
}
