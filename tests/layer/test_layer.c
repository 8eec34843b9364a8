/* Proves the layer's strictness and its faults with plain OpenCL. */
#include <support/layer.h>
#include <support/support.h>

#include <CL/cl_gl.h>
#include <EGL/egl.h>

#define WORDS 64
#define SIDE 8

static layer_control *layer;
static cl_platform_id platform;
static cl_device_id device;
static cl_context_properties properties[7];
static cl_context context;
static cl_command_queue queue;
static kn_gl_function watched_finish;
static uint32_t pattern[WORDS];
static const uint32_t seven = 7;

#define assert_cl(call) assert_int_equal(call, CL_SUCCESS)

static void assert_violations(long count)
{
    assert_int_equal(atomic_exchange(&layer->violations, 0), count);
}

static int open_context(void **state)
{
    (void)state;
    watched_finish = test_gl_loader("glFinish");
    context = clCreateContext(properties, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, 0, NULL);
    return queue ? 0 : -1;
}

static int close_context(void **state)
{
    (void)state;
    clFinish(queue);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    layer->faults = (layer_faults){0};
    return layer->violations == 0 && layer_live_objects(layer) == 0 ? 0 : -1;
}

static GLuint make_buffer(void)
{
    GLuint name = 0;
    glCreateBuffers(1, &name);
    glNamedBufferStorage(name, sizeof pattern, pattern, 0);
    return name;
}

static GLuint make_texture(GLenum format, GLsizei levels)
{
    GLuint name = 0;
    glCreateTextures(GL_TEXTURE_2D, 1, &name);
    glTextureStorage2D(name, levels, format, SIDE, SIDE);
    glTextureSubImage2D(name, 0, 0, 0, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE, pattern);
    return name;
}

static cl_mem share_buffer(GLuint name)
{
    return clCreateFromGLBuffer(context, CL_MEM_READ_WRITE, name, NULL);
}

static cl_mem share_texture(GLuint name)
{
    return clCreateFromGLTexture(context, CL_MEM_READ_WRITE, GL_TEXTURE_2D, 0, name, NULL);
}

static uint32_t gl_word(GLuint name)
{
    uint32_t word = 0;
    glGetNamedBufferSubData(name, 0, sizeof word, &word);
    return word;
}

static void acquire(cl_mem memory)
{
    watched_finish();
    assert_cl(clEnqueueAcquireGLObjects(queue, 1, &memory, 0, NULL, NULL));
}

static void release_and_drop(cl_mem memory)
{
    assert_cl(clEnqueueReleaseGLObjects(queue, 1, &memory, 0, NULL, NULL));
    assert_cl(clFinish(queue));
    assert_cl(clReleaseMemObject(memory));
}

static cl_int fill(cl_mem memory)
{
    return clEnqueueFillBuffer(queue, memory, &seven, 4, 0, 4, 0, NULL, NULL);
}

static void read_texture_through_cl(cl_mem image, uint32_t *pixels)
{
    acquire(image);
    assert_cl(clEnqueueReadImage(queue, image, CL_TRUE, (size_t[3]){0}, (size_t[]){SIDE, SIDE, 1},
                                 0, 0, pixels, 0, NULL, NULL));
    release_and_drop(image);
}

static void use_without_acquire_fails(void **state)
{
    (void)state;
    const char *source = "kernel void k(global uint *x) { x[0] = 7; }";
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    assert_cl(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    cl_mem whole = share_buffer(make_buffer());
    cl_mem part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                    &(cl_buffer_region){128, 128}, NULL);
    assert_cl(clSetKernelArg(kernel, 0, sizeof part, &part));
    const size_t one = 1;

    assert_int_equal(fill(whole), CL_INVALID_OPERATION);
    assert_int_equal(fill(part), CL_INVALID_OPERATION);
    assert_true(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, NULL, 0, NULL, NULL));
    assert_true(clEnqueueAcquireGLObjects(queue, 1, &part, 0, NULL, NULL));
    assert_true(clEnqueueReleaseGLObjects(queue, 1, &whole, 0, NULL, NULL));
    assert_violations(5);

    acquire(whole);
    assert_cl(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, NULL, 0, NULL, NULL));
    assert_true(clEnqueueAcquireGLObjects(queue, 1, &whole, 0, NULL, NULL));
    clReleaseMemObject(part);
    assert_true(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, NULL, 0, NULL, NULL));
    assert_violations(2);
    release_and_drop(whole);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
}

static void cl_sees_stale_data_unless_gl_was_waited_for(void **state)
{
    (void)state;
    cl_mem memory = share_buffer(make_buffer());
    uint32_t word = 0;
    acquire(memory);
    assert_cl(clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, 4, &word, 0, NULL, NULL));
    assert_int_equal(word, pattern[0]);
    assert_cl(clEnqueueReleaseGLObjects(queue, 1, &memory, 0, NULL, NULL));
    assert_cl(clFinish(queue));

    test_gl_loader("glFlush")();
    assert_cl(clEnqueueAcquireGLObjects(queue, 1, &memory, 0, NULL, NULL));
    assert_cl(clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, 4, &word, 0, NULL, NULL));
    assert_int_equal(word, LAYER_STALE_BYTE * 0x01010101U);
    assert_violations(1);
    release_and_drop(memory);
}

static void gl_sees_results_only_after_a_wait_for_the_release(void **state)
{
    (void)state;
    const GLuint name = make_buffer();
    cl_mem memory = share_buffer(name);
    cl_event before = NULL, released = NULL;
    acquire(memory);
    assert_cl(fill(memory));
    assert_cl(clEnqueueMarkerWithWaitList(queue, 0, NULL, &before));
    assert_cl(clEnqueueReleaseGLObjects(queue, 1, &memory, 0, NULL, &released));
    assert_cl(clFlush(queue));
    assert_cl(clWaitForEvents(1, &before));
    assert_int_equal(gl_word(name), pattern[0]);
    assert_cl(clWaitForEvents(1, &released));
    assert_int_equal(gl_word(name), 7);
    clReleaseEvent(before);
    clReleaseEvent(released);
    clReleaseMemObject(memory);
}

static void gl_must_keep_an_object_that_cl_holds(void **state)
{
    (void)state;
    const GLuint name = make_buffer();
    cl_mem memory = share_buffer(name);
    ((PFNGLDELETEBUFFERSPROC)test_gl_loader("glDeleteBuffers"))(1, &name);
    assert_true(clEnqueueAcquireGLObjects(queue, 1, &memory, 0, NULL, NULL));
    assert_violations(2);
    clReleaseMemObject(memory);
}

static void live_objects_are_counted(void **state)
{
    (void)state;
    cl_mem memory = clCreateBuffer(context, 0, 4, NULL, NULL);
    clRetainMemObject(memory);
    clReleaseMemObject(memory);
    assert_int_equal(layer->live[LAYER_MEMORY], 1);
    clReleaseMemObject(memory);
    assert_int_equal(layer->live[LAYER_MEMORY], 0);
    assert_true(clReleaseMemObject(memory));
    assert_violations(1);
}

static void renderbuffers_and_complete_textures_are_shared(void **state)
{
    (void)state;
    uint32_t pixels[WORDS];
    const GLuint texture = make_texture(GL_RGBA8, 1);
    GLuint renderbuffer = 0, incomplete = 0;
    glCreateRenderbuffers(1, &renderbuffer);
    glNamedRenderbufferStorage(renderbuffer, GL_RGBA8, SIDE, SIDE);
    glCopyImageSubData(texture, GL_TEXTURE_2D, 0, 0, 0, 0, renderbuffer, GL_RENDERBUFFER, 0, 0, 0,
                       0, SIDE, SIDE, 1);
    read_texture_through_cl(
        clCreateFromGLRenderbuffer(context, CL_MEM_READ_ONLY, renderbuffer, NULL), pixels);
    assert_memory_equal(pixels, pattern, sizeof pixels);

    assert_null(share_texture(make_texture(GL_RGB8, 1)));
    glGenTextures(1, &incomplete);
    glBindTexture(GL_TEXTURE_2D, incomplete);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, SIDE, SIDE, 0, GL_RGBA, GL_UNSIGNED_BYTE, pattern);
    assert_null(share_texture(incomplete));
    assert_int_equal(glGetError(), GL_NO_ERROR);
}

static void textures_can_be_made_to_misbehave(void **state)
{
    (void)state;
    uint32_t pixels[WORDS];
    layer->faults = (layer_faults){.scrambles_textures = true};
    read_texture_through_cl(share_texture(make_texture(GL_RGBA8, 1)), pixels);
    assert_int_equal(pixels[0], pattern[4]);

    layer->faults = (layer_faults){.bgra = true};
    read_texture_through_cl(share_texture(make_texture(GL_RGBA8, 1)), pixels);
    assert_int_equal(pixels[0], 0x04010203);

    layer->faults = (layer_faults){.mipmapped_reads_zero = true};
    read_texture_through_cl(share_texture(make_texture(GL_RGBA8, 1)), pixels);
    assert_int_equal(pixels[0], pattern[0]);
    read_texture_through_cl(share_texture(make_texture(GL_RGBA8, 2)), pixels);
    assert_int_equal(pixels[0], 0);

    layer->faults = (layer_faults){.refuses_buffers = true, .refuses_textures = true};
    assert_null(share_texture(make_texture(GL_RGBA8, 1)));
    assert_null(share_buffer(make_buffer()));
}

static void devices_can_be_made_to_misbehave(void **state)
{
    (void)state;
    const clGetGLContextInfoKHR_fn ask =
        (clGetGLContextInfoKHR_fn)clGetExtensionFunctionAddressForPlatform(platform,
                                                                           "clGetGLContextInfoKHR");
    const cl_gl_context_info current = CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR;
    cl_device_id behind = NULL;
    size_t size = 0;
    cl_int error = 0;
    assert_cl(ask(properties, current, sizeof behind, &behind, &size));
    assert_ptr_equal(behind, device);

    layer->faults = (layer_faults){.no_gl_device = true};
    assert_cl(ask(properties, current, sizeof behind, &behind, &size));
    assert_int_equal(size, 0);

    layer->faults = (layer_faults){.gl_device = "no such device"};
    assert_null(clCreateContext(properties, 1, &device, NULL, NULL, NULL));

    layer->faults = (layer_faults){.context_fails = true};
    assert_null(clCreateContext(properties, 1, &device, NULL, NULL, &error));
    assert_int_equal(error, -9999);

    char extensions[8192];
    assert_cl(clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, sizeof extensions, extensions, NULL));
    assert_contains(extensions, "cl_khr_gl_sharing");
    layer->faults = (layer_faults){.unlisted = true};
    assert_cl(clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, sizeof extensions, extensions, NULL));
    assert_null(strstr(extensions, "cl_khr_gl_sharing"));
    assert_null(clCreateContext(properties, 1, &device, NULL, NULL, NULL));
    assert_violations(1);
}

static void the_nth_call_can_fail(void **state)
{
    (void)state;
    layer->fail_at = layer->calls + 2;
    assert_cl(clFlush(queue));
    assert_int_equal(clFlush(queue), CL_OUT_OF_HOST_MEMORY);
    assert_string_equal(layer->failed_function, "clFlush");
    assert_cl(clFlush(queue));
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, open_context, close_context)

int main(void)
{
    layer = test_sharing_layer();
    test_gl_open();
    if (!layer || !eglGetCurrentContext()) {
        puts("Skipped: it needs the test layer, through OPENCL_LAYERS, and EGL");
        return TEST_SKIPPED;
    }
    if (clGetPlatformIDs(1, &platform, NULL) ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL))
        test_die("there is no OpenCL device");
    const cl_context_properties list[] = {CL_CONTEXT_PLATFORM,
                                          (cl_context_properties)platform,
                                          CL_GL_CONTEXT_KHR,
                                          (cl_context_properties)eglGetCurrentContext(),
                                          CL_EGL_DISPLAY_KHR,
                                          (cl_context_properties)eglGetCurrentDisplay(),
                                          0};
    memcpy(properties, list, sizeof list);
    for (uint32_t i = 0; i < WORDS; i++) pattern[i] = 0x04030201 + i;

    const struct CMUnitTest tests[] = {
        TEST(use_without_acquire_fails),
        TEST(cl_sees_stale_data_unless_gl_was_waited_for),
        TEST(gl_sees_results_only_after_a_wait_for_the_release),
        TEST(gl_must_keep_an_object_that_cl_holds),
        TEST(live_objects_are_counted),
        TEST(renderbuffers_and_complete_textures_are_shared),
        TEST(textures_can_be_made_to_misbehave),
        TEST(devices_can_be_made_to_misbehave),
        TEST(the_nth_call_can_fail),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    test_gl_close();
    return failures != 0;
}
