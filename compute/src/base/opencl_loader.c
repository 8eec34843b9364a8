/* The table is the library's only global. It is written once, and is the same for every context. */
#include "base/opencl.h"
#include "base/platform.h"

cl_icd_dispatch kn_opencl;
static bool is_complete;

static bool find(void *library, const char *name, void *pointer)
{
    const kn_gl_function function = kn_library_function(library, name);
    memcpy(pointer, &function, sizeof function);
    return function;
}

/* The loader stays open, as drivers do not survive being unloaded. */
static void fill_table(void)
{
    void *library = kn_library_open(kn_opencl_library_name());
#define FIND(function) &&find(library, #function, &(function))
    is_complete = library KN_EACH_OPENCL_FUNCTION(FIND);
}

bool kn_load_opencl(void)
{
    kn_run_once(fill_table);
    return is_complete;
}
