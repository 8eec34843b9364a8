/* The window system's side of the GL context, found at run time. */
#ifndef KN_BINDING_H
#define KN_BINDING_H

#include <CL/cl.h>
#include <stdbool.h>

typedef struct kn_binding {
    const char *name; /* "GLX", "EGL", ... */
    void *library;
    void *(*current_context)(void);
    void *context;
    cl_context_properties properties[4]; /* two pairs that name the context to OpenCL */
} kn_binding;

/* False if no GL context is current. */
bool kn_find_binding(kn_binding *binding);

#endif
