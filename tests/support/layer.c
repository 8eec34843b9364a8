#include "layer.h"
#include "support.h"

#include <dlfcn.h>

layer_control *test_layer(void)
{
    static layer_control *control;
    const char *path = getenv("OPENCL_LAYERS");
    if (control || !path || !strstr(path, "knead_test_layer")) return control;
    void *library = dlopen(path, RTLD_NOW);
    control = library ? dlsym(library, "knead_test_layer") : NULL;
    if (!control) test_die("cannot load the test layer: %s", dlerror());
    return control;
}

layer_control *test_require_layer(void)
{
    if (!test_layer()) skip_because("it needs the OpenCL test layer, through OPENCL_LAYERS");
    return test_layer();
}

layer_control *test_sharing_layer(void)
{
    return test_layer() && !getenv("KNEAD_TEST_LAYER") ? test_layer() : NULL;
}

layer_faults *test_require_faults(void)
{
    if (!test_sharing_layer()) skip_because("it needs the OpenCL test layer's own GL sharing");
    return &test_layer()->faults;
}
