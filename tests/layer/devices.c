/* What platforms and devices say of themselves, and contexts. */
#include "internal.h"

#include <EGL/egl.h>

#include <dlfcn.h>
#include <stdio.h>

#define MAX_DEVICES 16

static const layer_faults *const faults = &knead_test_layer.faults;

static cl_int answer_text(const char *text, size_t capacity, void *value, size_t *size)
{
    return answer(text, strlen(text) + 1, capacity, value, size);
}

static cl_int answer_extensions(const char *own, size_t capacity, void *value, size_t *size)
{
    char text[8192];
    snprintf(text, sizeof text, "%s%s%s", own, faults->unlisted ? "" : " cl_khr_gl_sharing",
             faults->lists_gl_event ? " cl_khr_gl_event" : "");
    return answer_text(text, capacity, value, size);
}

static bool is_named(cl_device_id device, const char *part)
{
    char name[1024] = "";
    driver->clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL);
    return part && strstr(name, part);
}

static cl_int get_platform_info(cl_platform_id platform, cl_platform_info name, size_t capacity,
                                void *value, size_t *size)
{
    if (name == CL_PLATFORM_VERSION && faults->platform_version)
        return answer_text(faults->platform_version, capacity, value, size);
    if (name == CL_PLATFORM_NAME && faults->intel_gpu)
        return answer_text("Intel(R) OpenCL Graphics", capacity, value, size);
    if (name != CL_PLATFORM_EXTENSIONS)
        return driver->clGetPlatformInfo(platform, name, capacity, value, size);
    char own[8000] = "";
    const cl_int error = driver->clGetPlatformInfo(platform, name, sizeof own, own, NULL);
    return error ? error : answer_extensions(own, capacity, value, size);
}

static cl_int get_device_info(cl_device_id device, cl_device_info name, size_t capacity,
                              void *value, size_t *size)
{
    cl_int error = injected("clGetDeviceInfo");
    if (error) return error;
    const bool is_gpu = is_named(device, faults->gpu_device);
    const bool is_emulator = is_named(device, faults->emulator);
    const cl_device_type type = is_gpu ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_ACCELERATOR;
    if (name == CL_DEVICE_TYPE && (is_gpu || is_emulator))
        return answer(&type, sizeof type, capacity, value, size);
    if (name == CL_DEVICE_VENDOR && faults->apple_clock)
        return answer_text("Apple", capacity, value, size);
    if (name == CL_DEVICE_MAX_COMPUTE_UNITS && (is_gpu || is_emulator))
        return answer(&(cl_uint){1024}, sizeof(cl_uint), capacity, value, size);
    if ((name == CL_DEVICE_HOST_UNIFIED_MEMORY && (is_gpu || faults->discrete)) ||
        (name == CL_DEVICE_ENDIAN_LITTLE && faults->other_byte_order))
        return answer(&(cl_bool){CL_FALSE}, sizeof(cl_bool), capacity, value, size);
    if (name == CL_DRIVER_VERSION && faults->driver_version)
        return answer_text(faults->driver_version, capacity, value, size);
    if (name != CL_DEVICE_EXTENSIONS)
        return driver->clGetDeviceInfo(device, name, capacity, value, size);
    char own[8000] = "";
    error = driver->clGetDeviceInfo(device, name, sizeof own, own, NULL);
    return error ? error : answer_extensions(own, capacity, value, size);
}

static cl_int get_devices(cl_platform_id platform, cl_device_type type, cl_uint capacity,
                          cl_device_id *devices, cl_uint *count)
{
    cl_device_id all[MAX_DEVICES];
    cl_uint found = 0;
    cl_int error = injected("clGetDeviceIDs");
    if (!error) error = driver->clGetDeviceIDs(platform, type, MAX_DEVICES, all, &found);
    if (found > MAX_DEVICES) found = MAX_DEVICES;
    for (cl_uint i = 0; devices && i < found && i < capacity; i++)
        devices[i] = all[faults->reverses_devices ? found - 1 - i : i];
    if (count) *count = found;
    return error;
}

static void *property(const cl_context_properties *properties, cl_context_properties name)
{
    for (; properties && properties[0]; properties += 2)
        if (properties[0] == name) return (void *)properties[1];
    return NULL;
}

static cl_device_id device_behind_gl(const cl_context_properties *properties)
{
    cl_device_id all[MAX_DEVICES] = {0};
    driver->clGetDeviceIDs(property(properties, CL_CONTEXT_PLATFORM), CL_DEVICE_TYPE_ALL,
                           MAX_DEVICES, all, NULL);
    for (int i = 0; i < MAX_DEVICES && all[i]; i++)
        if (!faults->gl_device || is_named(all[i], faults->gl_device)) return all[i];
    return NULL;
}

static bool names_current_gl_context(const cl_context_properties *properties)
{
    const void *context = property(properties, CL_GL_CONTEXT_KHR);
    const void *egl = property(properties, CL_EGL_DISPLAY_KHR);
    const void *glx = property(properties, CL_GLX_DISPLAY_KHR);
    if (!eglGetCurrentContext()) return context && glx && !egl;
    return context == eglGetCurrentContext() && egl == eglGetCurrentDisplay() && !glx;
}

/* Intel's GPU driver finds these by name, and calls them unchecked. */
static bool intel_would_crash(bool is_egl)
{
    void *globals = dlopen(NULL, RTLD_LAZY);
    const bool found = dlsym(globals, "glGetString") && dlsym(globals, "glXGetProcAddress");
    dlclose(globals);
    return !found || (is_egl && !eglGetProcAddress("eglGLInteropFlushObjectsMESA"));
}

static cl_int get_gl_context_info(const cl_context_properties *properties, cl_gl_context_info name,
                                  size_t capacity, void *value, size_t *size)
{
    if (faults->unlisted) return violation("clGetGLContextInfoKHR", "the extension is not listed");
    knead_test_layer.gl_queries++;
    if (faults->intel_gpu && intel_would_crash(property(properties, CL_EGL_DISPLAY_KHR)))
        return violation("clGetGLContextInfoKHR", "Intel's driver would call a null pointer");
    const cl_int error = injected("clGetGLContextInfoKHR");
    if (error) return error;
    if (name != CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR && name != CL_DEVICES_FOR_GL_CONTEXT_KHR)
        return CL_INVALID_VALUE;
    if (!names_current_gl_context(properties)) return CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR;
    cl_device_id device = faults->no_gl_device ? NULL : device_behind_gl(properties);
    return answer(&device, device ? sizeof device : 0, capacity, value, size);
}

static void *get_extension_function(cl_platform_id platform, const char *name)
{
    if (strcmp(name, "clGetGLContextInfoKHR") == 0) return (void *)get_gl_context_info;
    return driver->clGetExtensionFunctionAddressForPlatform(platform, name);
}

static cl_int check_gl_context(const cl_context_properties *properties, cl_device_id device)
{
    if (faults->unlisted) return violation("clCreateContext", "the extension is not listed");
    if (faults->context_fails) return -9999;
    if (!names_current_gl_context(properties)) return CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR;
    if (faults->no_gl_device || device != device_behind_gl(properties)) return CL_INVALID_OPERATION;
    if (!gladLoadGL(eglGetProcAddress) || !GLAD_GL_VERSION_4_5)
        return violation("clCreateContext", "the layer itself needs OpenGL 4.5");
    return CL_SUCCESS;
}

static cl_context create_context(const cl_context_properties *properties, cl_uint count,
                                 const cl_device_id *devices,
                                 void (*notify)(const char *, const void *, size_t, void *),
                                 void *user, cl_int *result)
{
    const bool shares_gl = property(properties, CL_GL_CONTEXT_KHR) != NULL;
    cl_int error = injected("clCreateContext");
    if (!error && shares_gl) error = check_gl_context(properties, devices[0]);
    if (error) return refuse(result, error);

    const cl_context_properties plain[] = {
        CL_CONTEXT_PLATFORM, (cl_context_properties)property(properties, CL_CONTEXT_PLATFORM), 0};
    cl_context context = driver->clCreateContext(shares_gl ? plain : properties, count, devices,
                                                 notify, user, result);
    object *entry = track(context, LAYER_CONTEXT);
    if (entry) {
        entry->shares_gl = shares_gl;
        entry->watches_gl = take_gl_watch();
    }
    return context;
}

static cl_int get_profiling_info(cl_event event, cl_profiling_info name, size_t capacity,
                                 void *value, size_t *size)
{
    const cl_int error = driver->clGetEventProfilingInfo(event, name, capacity, value, size);
    if (!error && value && faults->apple_clock) *(cl_ulong *)value = *(cl_ulong *)value / 125 * 3;
    return error;
}

void add_devices(cl_icd_dispatch *table)
{
    table->clGetEventProfilingInfo = get_profiling_info;
    table->clGetPlatformInfo = get_platform_info;
    table->clGetDeviceIDs = get_devices;
    table->clGetDeviceInfo = get_device_info;
    table->clGetGLContextInfoKHR = get_gl_context_info;
    table->clGetExtensionFunctionAddressForPlatform = get_extension_function;
    table->clCreateContext = create_context;
}
