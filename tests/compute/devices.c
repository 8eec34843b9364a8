/* Listing devices, and choosing one. CTest gives PoCL two of them. */
#include "fixture.h"

#include <CL/cl.h>

#include <ctype.h>

static const char *self;
static kn_device_info devices[16];

static size_t require_two_devices(void)
{
    const size_t count = kn_list_devices(devices, TEST_COUNT(devices));
    if (count < 2 || strcmp(devices[0].name, devices[1].name) == 0)
        skip_because("it needs two different devices");
    return count;
}

static int32_t check_facts(void *user, const kn_native_handles *handles)
{
    const kn_device_info *info = user;
    char name[256] = "", driver[128] = "";
    cl_ulong largest = 0, local = 0;
    cl_uint units = 0;
    size_t group = 0;
    clGetDeviceInfo(handles->device, CL_DEVICE_NAME, sizeof name, name, NULL);
    clGetDeviceInfo(handles->device, CL_DRIVER_VERSION, sizeof driver, driver, NULL);
    clGetDeviceInfo(handles->device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof largest, &largest, NULL);
    clGetDeviceInfo(handles->device, CL_DEVICE_LOCAL_MEM_SIZE, sizeof local, &local, NULL);
    clGetDeviceInfo(handles->device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL);
    clGetDeviceInfo(handles->device, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof group, &group, NULL);
    const bool agree = strstr(name, info->name) && strcmp(driver, info->driver) == 0 &&
                       largest == info->max_buffer_size && local == info->local_memory &&
                       units == info->compute_units && group == info->max_group_size;
    return agree ? CL_SUCCESS : CL_INVALID_VALUE;
}

TEST(the_facts_are_the_drivers)
{
    kn_device_info info = device_info();
    assert_true(info.name[0] && info.vendor[0] && info.platform[0] && info.little_endian &&
                info.memory);
    assert_contains(info.version, "OpenCL");
    assert_ok(kn_native(kn, &(kn_native_desc){.run = check_facts, .user = &info}));
}

TEST(the_list_counts_all_and_fills_what_fits)
{
    const size_t count = kn_list_devices(NULL, 0);
    assert_true(count >= 1);
    memset(devices, 'x', sizeof devices);
    assert_int_equal(kn_list_devices(devices, 1), count);
    assert_true(strlen(devices[0].name) < sizeof devices[0].name);
    assert_int_equal(devices[1].name[0], 'x');
}

TEST(a_device_is_picked_by_part_of_a_name_in_any_case)
{
    const size_t count = kn_list_devices(devices, TEST_COUNT(devices));
    for (size_t i = 0; i < count; i++) {
        char part[256];
        snprintf(part, sizeof part, "%s", devices[i].name + 1);
        for (char *c = part; *c; c++) *c = (char)(islower(*c) ? toupper(*c) : tolower(*c));
        reopen((kn_desc){.device = part, .share = KN_SHARE_COPY});
        assert_string_equal(device_info().name, devices[i].name);
    }
    reopen((kn_desc){.device = devices[0].platform, .share = KN_SHARE_COPY});
    assert_string_equal(device_info().platform, devices[0].platform);
}

TEST(an_unknown_name_is_refused_with_the_names_there_are)
{
    kn_list_devices(devices, 1);
    try_reopen((kn_desc){.device = "Difference Engine"});
    assert_null(kn);
    assert_int_equal(hooks.log.errors, 1);
    assert_contains(hooks.log.text, "Difference Engine");
    assert_contains(hooks.log.text, devices[0].name);
}

TEST(the_environment_gives_only_the_default)
{
    require_two_devices();
    for (size_t i = 0; i < 2; i++) {
        setenv("KNEAD_DEVICE", devices[i].name, 1);
        reopen((kn_desc){0});
        const kn_device_info by_default = device_info();
        reopen((kn_desc){.device = devices[1 - i].name});
        unsetenv("KNEAD_DEVICE");
        assert_string_equal(by_default.name, devices[i].name);
        assert_string_equal(device_info().name, devices[1 - i].name);
    }
}

TEST(the_device_behind_gl_wins_in_any_order)
{
    layer_faults *faults = test_require_faults();
    require_two_devices();
    for (size_t i = 0; i < 4; i++) {
        close_context();
        *faults = (layer_faults){.gl_device = devices[i % 2].name,
                                 .gpu_device = devices[1 - i % 2].name,
                                 .reverses_devices = i >= 2};
        reopen((kn_desc){0});
        assert_string_equal(device_info().name, devices[i % 2].name);
        assert_int_equal(context_info().share, KN_SHARE_GL);
    }
}

TEST(otherwise_the_fastest_wins)
{
    layer_faults *faults = test_require_faults();
    require_two_devices();
    for (size_t i = 0; i < 2; i++) {
        close_context();
        *faults = (layer_faults){.gpu_device = devices[i].name};
        kn = kn_create(NULL);
        assert_string_equal(device_info().name, devices[i].name);
        assert_int_equal(device_info().type, KN_DEVICE_GPU);
        close_context();
    }
}

TEST(a_named_device_that_is_not_behind_gl_copies)
{
    layer_faults *faults = test_require_faults();
    require_two_devices();
    close_context();
    *faults = (layer_faults){.gl_device = devices[0].name, .gpu_device = devices[1].name};
    reopen((kn_desc){.device = devices[1].name});
    assert_string_equal(device_info().name, devices[1].name);
    assert_int_equal(context_info().share, KN_SHARE_COPY);
    assert_string_not_equal(kn_share_reason(kn, KN_SHARE_GL), "");
    const GLuint name = gl_counting_buffer(64, 0);
    frame(adder(kn_wrap_buffer(kn, name), 1), 64);
    assert_gl_counts(name, 0, 64, 1);
}

TEST(another_byte_order_is_listed_but_refused)
{
    layer_faults *faults = test_require_faults();
    close_context();
    faults->other_byte_order = true;
    assert_true(kn_list_devices(devices, 1) >= 1);
    assert_false(devices[0].little_endian);
    for (int named = 0; named < 2; named++) {
        try_reopen((kn_desc){.device = named ? devices[0].name : NULL});
        assert_null(kn);
        assert_contains(hooks.log.text, "byte order");
    }
}

TEST(with_no_driver_the_default_log_says_so_in_one_line)
{
    char vendors[1024];
    snprintf(vendors, sizeof vendors, "OCL_ICD_VENDORS=%s", test_folder());
    test_output output =
        test_run((const char *[]){self, "count", NULL},
                 (const char *[]){vendors, "OCL_ICD_FILENAMES", "OPENCL_LAYERS", NULL});
    assert_string_equal(output.out, "0 devices, no context\n");
    assert_contains(output.err, "OpenCL");
    assert_string_equal(strchr(output.err, '\n'), "\n");
    assert_int_equal(output.code, 0);
    test_free_output(&output);
}

int main(int argc, char **argv)
{
    if (argc > 1) {
        printf("%zu devices, %s context\n", kn_list_devices(NULL, 0), kn_create(NULL) ? "a" : "no");
        return 0;
    }
    const struct CMUnitTest tests[] = {
        ENTRY(the_facts_are_the_drivers),
        ENTRY(the_list_counts_all_and_fills_what_fits),
        ENTRY(a_device_is_picked_by_part_of_a_name_in_any_case),
        ENTRY(an_unknown_name_is_refused_with_the_names_there_are),
        ENTRY(the_environment_gives_only_the_default),
        ENTRY(the_device_behind_gl_wins_in_any_order),
        ENTRY(otherwise_the_fastest_wins),
        ENTRY(a_named_device_that_is_not_behind_gl_copies),
        ENTRY(another_byte_order_is_listed_but_refused),
        ENTRY(with_no_driver_the_default_log_says_so_in_one_line),
    };
    self = argv[0];
    unsetenv("KNEAD_SHARE");
    unsetenv("KNEAD_DEVICE");
    return RUN_WITH_GL(tests);
}
