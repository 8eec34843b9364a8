/* The entry points that the ICD loader looks for, and what all the other files use. */
#include "internal.h"

#include <stdio.h>

layer_control knead_test_layer = {.watch_gl = simulate_external_gl};
const cl_icd_dispatch *driver;

static atomic_bool is_lost;

void note_launch(cl_kernel kernel)
{
    char name[sizeof LAYER_LOSING_KERNEL] = "";
    driver->clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
    if (strncmp(name, LAYER_LOSING_KERNEL, sizeof name) == 0) is_lost = true;
}

cl_int injected(const char *function)
{
    if (is_lost) return CL_INVALID_COMMAND_QUEUE;
    if (++knead_test_layer.calls != knead_test_layer.fail_at) return CL_SUCCESS;
    knead_test_layer.failed_function = function;
    const cl_int code = knead_test_layer.fail_code;
    return code ? code : CL_OUT_OF_HOST_MEMORY;
}

cl_int violation(const char *function, const char *what)
{
    knead_test_layer.violations++;
    fprintf(stderr, "OpenCL test layer: %s: %s\n", function, what);
    return CL_INVALID_OPERATION;
}

void *refuse(cl_int *error, cl_int code)
{
    if (error) *error = code;
    return NULL;
}

void *allocate(size_t size)
{
    void *memory = calloc(1, size);
    if (!memory) abort();
    return memory;
}

cl_int answer(const void *bytes, size_t length, size_t capacity, void *value, size_t *size)
{
    if (value && capacity < length) return CL_INVALID_VALUE;
    if (value) memcpy(value, bytes, length);
    if (size) *size = length;
    return CL_SUCCESS;
}

EXPORTED cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void *param_value,
                               size_t *param_value_size_ret)
{
    const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    if (param_name != CL_LAYER_API_VERSION || (param_value && param_value_size < sizeof version))
        return CL_INVALID_VALUE;
    if (param_value) memcpy(param_value, &version, sizeof version);
    if (param_value_size_ret) *param_value_size_ret = sizeof version;
    return CL_SUCCESS;
}

EXPORTED cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                            cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret)
{
    static cl_icd_dispatch table; /* the loader fills the entries that stay null */
    const cl_uint entries = sizeof table / sizeof(layer_function);
    driver = target_dispatch;
    add_objects(&table);
    add_creation(&table);
    add_commands(&table);
    if (getenv("KNEAD_TEST_LAYER")) {
        add_native(&table);
    } else {
        add_devices(&table);
        add_sharing(&table);
        add_external(&table);
    }
    *num_entries_ret = entries < num_entries ? entries : num_entries;
    *layer_dispatch_ret = &table;
    return CL_SUCCESS;
}
