/* Plain OpenCL and OpenGL 4.5, as written without Knead. A failure ends the program. */
#ifndef BENCH_PLAIN_H
#define BENCH_PLAIN_H

#include <support/support.h>

#undef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_ext.h>
#include <CL/cl_gl.h>

void *zeroed(size_t count, size_t size);

/* For calls that return 0 on success, as OpenCL's and Vulkan's do. */
#define MUST(call) must((int)(call), #call)
void must(int code, const char *what);

typedef struct plain_cl {
    cl_platform_id platform;
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
} plain_cl;

/* The name of the device that these use: the first GPU, else the first of any kind. */
const char *plain_device_name(void);
bool plain_device_is_gpu(void);
bool plain_lists(const plain_cl *cl, const char *extension);

plain_cl plain_open(void);

/* With cl_khr_gl_sharing on the current GL context; false if the driver has none. */
bool plain_open_shared(plain_cl *cl);

void plain_close(plain_cl *cl);
cl_kernel plain_kernel(const plain_cl *cl, const char *source, const char *name);
cl_mem plain_buffer(const plain_cl *cl, size_t size, const void *data);

bool plain_gl_lists(const char *extension);
GLuint plain_gl_buffer(size_t size, const void *data);
void plain_gl_read(GLuint buffer, size_t size, void *data);

/* A program of one shader. */
GLuint plain_gl_program(GLenum stage, const char *source);

#endif
