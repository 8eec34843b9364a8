/* The window system's side of the GL context, found at run time. */
#ifndef KN_BINDING_H
#define KN_BINDING_H

#include "device/device.h"

typedef void *(CL_API_CALL *kn_binding_getter)(void);

typedef struct kn_binding {
    const char *name; /* "GLX", "EGL", ... */
    void *library;
    kn_binding_getter current_context;
    void *context;
    cl_context_properties properties[4]; /* up to two pairs that name it to OpenCL */
    bool spans_devices; /* any device that lists sharing can share with it, as on macOS */

    /* If set, it readies the process for a question to a device's driver about the GL context.
     * It returns NULL, or why that driver must not be asked. */
    const char *(*prepare_query)(const struct kn_binding *binding, const kn_device *device,
                                 const char *gl_vendor);
} kn_binding;

/* False if no GL context is current. */
bool kn_find_binding(kn_binding *binding);

#endif
