/* A value that has been fitted to a kernel's parameter, as a recorded launch keeps it. */
#ifndef KN_ARGUMENT_H
#define KN_ARGUMENT_H

#include "memory/object.h"

typedef struct kn_argument {
    kn_object *object;  /* a buffer or image */
    const void *bytes;  /* a value */
    size_t size;        /* of the value or of local memory */
    bool follows_group; /* KN_LOCAL_AUTO */
} kn_argument;

#endif
