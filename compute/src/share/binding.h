/* The window system's side of the GL context, found at run time. */
#ifndef KN_BINDING_H
#define KN_BINDING_H

#include "base/opencl.h"
#include <stdbool.h>

typedef void *(CL_API_CALL *kn_binding_getter)(void);

typedef struct kn_binding {
    const char *name; /* "GLX", "EGL", ... */
    void *library;
    kn_binding_getter current_context;
    void *context;
    cl_context_properties properties[4]; /* up to two pairs that name it to OpenCL */
    bool spans_devices; /* any device that lists sharing can share with it, as on macOS */
} kn_binding;

/* False if no GL context is current. */
bool kn_find_binding(kn_binding *binding);

#endif
