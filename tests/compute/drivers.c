/* Other vendors' drivers, as the test layer imitates them. CTest gives PoCL two devices. */
#include "fixture.h"

#include <CL/cl.h>
#include <EGL/egl.h>

static const char *gl_vendor;
static kn_device_info devices[2];

static const GLubyte *get_string(GLenum name)
{
    return name == GL_VENDOR ? (const GLubyte *)gl_vendor : glGetString(name);
}

static kn_gl_function load_with_vendor(const char *name)
{
    return strcmp(name, "glGetString") == 0 ? (kn_gl_function)get_string : test_gl_loader(name);
}

static layer_faults *imitate_on_two_devices(void)
{
    layer_faults *faults = test_require_faults();
    if (kn_list_devices(devices, 2) < 2) skip_because("it needs two devices");
    close_context();
    test_layer()->gl_queries = 0;
    return faults;
}

/* Run as a program of its own, since symbols that are once made global stay so. */
static int start_with_intels_gpu(const char *vendor)
{
    gl_vendor = vendor;
    test_gl_open();
    kn_list_devices(devices, 1);
    test_layer()->faults = (layer_faults){.intel_gpu = true, .gpu_device = ""};
    kn = kn_create(&(kn_desc){.gl_loader = load_with_vendor});
    printf("%s; %s", kn_share_name(context_info().share), kn_share_reason(kn, KN_SHARE_GL));
    kn_destroy(kn);
    test_gl_close();
    return test_layer()->violations != 0;
}

static void assert_start(const char *self, const char *vendor, const char *expected)
{
    test_output output = test_run((const char *[]){self, vendor, NULL}, NULL);
    assert_string_equal(output.err, "");
    assert_int_equal(output.code, 0);
    assert_contains(output.out, expected);
    test_free_output(&output);
}

static void intels_gpu_driver_is_asked_only_where_it_survives(void **state)
{
    test_require_faults();
    const bool can_flush =
        strcmp(test_gl_binding(), "EGL") != 0 || eglGetProcAddress("eglGLInteropFlushObjectsMESA");
    assert_start(*state, "AMD", "only with Intel's own GL");
    assert_start(*state, "Intel", can_flush ? "gl; " : "eglGLInteropFlushObjectsMESA");
}

TEST(no_driver_is_asked_about_gl_unless_the_answer_matters)
{
    imitate_on_two_devices();
    reopen((kn_desc){.device = devices[0].name, .share = KN_SHARE_COPY});
    assert_int_equal(test_layer()->gl_queries, 0);
    reopen((kn_desc){.share = KN_SHARE_COPY});
    assert_int_not_equal(test_layer()->gl_queries, 0);
}

TEST(a_cpu_is_chosen_over_an_emulator)
{
    layer_faults *faults = imitate_on_two_devices();
    for (size_t i = 0; i < 2; i++) {
        *faults = (layer_faults){.emulator = devices[i].name, .no_gl_device = true};
        reopen((kn_desc){0});
        assert_string_equal(device_info().name, devices[1 - i].name);
    }
}

static int32_t measure_clear(void *user, const kn_native_handles *handles)
{
    cl_event event;
    cl_ulong start = 0, end = 0;
    const cl_int error = clEnqueueFillBuffer(handles->queue, handles->buffers[0], &start, 4, 0,
                                             1 << 24, 0, NULL, &event);
    if (error) return error;
    clWaitForEvents(1, &event);
    clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL);
    clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
    *(uint64_t *)user = end - start;
    return clReleaseEvent(event);
}

/* The ticket spans the fill, and the host's clock spans the ticket. */
TEST(apples_ticks_become_milliseconds)
{
    test_require_faults()->apple_clock = true;
    reopen((kn_desc){0});
    const kn_buffer buffer = make_buffer((kn_buffer_desc){.size = 1 << 24});
    uint64_t ticks = 0;
    kn_ticket ticket;
    double ms;
    const uint64_t start = kn_now();
    assert_ok(kn_native(kn, &(kn_native_desc){measure_clear, &ticks, .buffers = &buffer,
                                              .buffer_count = 1, .ticket = &ticket}));
    assert_ok(kn_wait(kn, ticket, &ms));
    assert_in_range((uint64_t)(ms * 1e6), ticks * 41, (kn_now() - start) * 101 / 100);
}

/* CTest has PoCL compile for a CPU whose vectors hold four floats. */
TEST(vectors_wider_than_the_cpus_give_no_warning)
{
    const kn_program program = load((kn_program_desc){
        .source = "float16 twice(float16 v) { return v + v; }\n"
                  "kernel void k(global float *f) { vstore16(twice(vload16(0, f)), 0, f); }\n"});
    assert_int_equal(program_info(program).diagnostic_count, 0);
    assert_int_equal(hooks.log.warnings, 0);
}

int main(int argc, char **argv)
{
    unsetenv("KNEAD_SHARE");
    unsetenv("KNEAD_DEVICE");
    if (argc > 1) return start_with_intels_gpu(argv[1]);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(intels_gpu_driver_is_asked_only_where_it_survives, argv[0]),
        ENTRY(no_driver_is_asked_about_gl_unless_the_answer_matters),
        ENTRY(a_cpu_is_chosen_over_an_emulator),
        ENTRY(apples_ticks_become_milliseconds),
        ENTRY(vectors_wider_than_the_cpus_give_no_warning),
    };
    return RUN_WITH_GL(tests);
}
