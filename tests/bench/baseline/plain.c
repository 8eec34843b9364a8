#include "plain.h"

#include <EGL/egl.h>
#include <GL/glx.h>

void must(int code, const char *what)
{
    if (code) test_die("%s gave %d", what, code);
}

void *zeroed(size_t count, size_t size)
{
    void *memory = calloc(count, size);
    if (!memory) test_die("out of memory");
    return memory;
}

static plain_cl plain_device(void)
{
    enum { MAX_PLATFORMS = 16 };
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count = 0;
    MUST(clGetPlatformIDs(MAX_PLATFORMS, platforms, &count));
    const cl_device_type wanted[] = {CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_ALL};
    for (size_t type = 0; type < 2; type++)
        for (cl_uint i = 0; i < count && i < MAX_PLATFORMS; i++) {
            plain_cl cl = {.platform = platforms[i]};
            if (clGetDeviceIDs(cl.platform, wanted[type], 1, &cl.device, NULL) == CL_SUCCESS)
                return cl;
        }
    test_die("no OpenCL device");
}

const char *plain_device_name(void)
{
    static char name[256];
    MUST(clGetDeviceInfo(plain_device().device, CL_DEVICE_NAME, sizeof name, name, NULL));
    return name;
}

bool plain_device_is_gpu(void)
{
    cl_device_type type;
    MUST(clGetDeviceInfo(plain_device().device, CL_DEVICE_TYPE, sizeof type, &type, NULL));
    return type & CL_DEVICE_TYPE_GPU;
}

bool plain_lists(const plain_cl *cl, const char *extension)
{
    char list[16384];
    MUST(clGetDeviceInfo(cl->device, CL_DEVICE_EXTENSIONS, sizeof list, list, NULL));
    return strstr(list, extension) != NULL;
}

static cl_int create_queue(plain_cl *cl, const cl_context_properties *properties)
{
    cl_int error;
    cl->context = clCreateContext(properties, 1, &cl->device, NULL, NULL, &error);
    if (!error) cl->queue = clCreateCommandQueue(cl->context, cl->device, 0, &error);
    return error;
}

plain_cl plain_open(void)
{
    plain_cl cl = plain_device();
    MUST(create_queue(&cl, NULL));
    return cl;
}

bool plain_open_shared(plain_cl *cl)
{
    *cl = plain_device();
    /* NVIDIA shares without listing the extension. */
    if (!plain_lists(cl, "cl_khr_gl_sharing") && !plain_lists(cl, "cl_nv_")) return false;
    const bool glx = glXGetCurrentContext() != NULL;
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)cl->platform,
                                                CL_GL_CONTEXT_KHR,
                                                glx ? (cl_context_properties)glXGetCurrentContext()
                                                    : (cl_context_properties)eglGetCurrentContext(),
                                                glx ? CL_GLX_DISPLAY_KHR : CL_EGL_DISPLAY_KHR,
                                                glx ? (cl_context_properties)glXGetCurrentDisplay()
                                                    : (cl_context_properties)eglGetCurrentDisplay(),
                                                0};
    return create_queue(cl, properties) == CL_SUCCESS;
}

void plain_close(plain_cl *cl)
{
    MUST(clFinish(cl->queue));
    MUST(clReleaseCommandQueue(cl->queue));
    MUST(clReleaseContext(cl->context));
}

cl_kernel plain_kernel(const plain_cl *cl, const char *source, const char *name)
{
    cl_int error;
    cl_program program = clCreateProgramWithSource(cl->context, 1, &source, NULL, &error);
    MUST(error);
    if (clBuildProgram(program, 1, &cl->device, "", NULL, NULL) != CL_SUCCESS) {
        char log[4096] = "";
        clGetProgramBuildInfo(program, cl->device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
        test_die("%s does not build: %s", name, log);
    }
    cl_kernel kernel = clCreateKernel(program, name, &error);
    MUST(error);
    MUST(clReleaseProgram(program));
    return kernel;
}

cl_mem plain_buffer(const plain_cl *cl, size_t size, const void *data)
{
    cl_int error;
    cl_mem buffer = clCreateBuffer(cl->context, CL_MEM_READ_WRITE, size, NULL, &error);
    MUST(error);
    if (data) MUST(clEnqueueWriteBuffer(cl->queue, buffer, CL_TRUE, 0, size, data, 0, NULL, NULL));
    return buffer;
}

bool plain_gl_lists(const char *extension)
{
    GLint count = 0;
    glGetIntegerv(GL_NUM_EXTENSIONS, &count);
    for (GLuint i = 0; i < (GLuint)count; i++)
        if (!strcmp((const char *)glGetStringi(GL_EXTENSIONS, i), extension)) return true;
    return false;
}

GLuint plain_gl_buffer(size_t size, const void *data)
{
    GLuint buffer;
    glCreateBuffers(1, &buffer);
    glNamedBufferData(buffer, (GLsizeiptr)size, data, GL_DYNAMIC_DRAW);
    return buffer;
}

/* Through a copy, since some storage cannot be read directly. */
void plain_gl_read(GLuint buffer, size_t size, void *data)
{
    const GLuint copy = plain_gl_buffer(size, NULL);
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    glCopyNamedBufferSubData(buffer, copy, 0, 0, (GLsizeiptr)size);
    glGetNamedBufferSubData(copy, 0, (GLsizeiptr)size, data);
    glDeleteBuffers(1, &copy);
    MUST(glGetError());
}

GLuint plain_gl_program(GLenum stage, const char *source)
{
    const GLuint program = glCreateShaderProgramv(stage, 1, &source);
    GLint linked = 0;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked) {
        char log[4096] = "";
        glGetProgramInfoLog(program, sizeof log, NULL, log);
        test_die("a shader does not build: %s", log);
    }
    return program;
}
