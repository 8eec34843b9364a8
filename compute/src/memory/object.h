/* A buffer or an image. Frames and the ways to share treat both alike. */
#ifndef KN_OBJECT_H
#define KN_OBJECT_H

#include "base/problem.h"

#include "base/opencl.h"

/* Spare bytes after Knead's own buffers: PoCL's vload3 reads a fourth float. */
enum { KN_SLACK = 64 };

typedef struct kn_format_facts {
    const char *name;
    cl_image_format cl;
    uint32_t gl_internal_format, gl_format, gl_type;
    uint32_t pixel_size;
} kn_format_facts;

/* NULL for a number that is no format. */
const kn_format_facts *kn_facts_of(kn_format format);

/* False if no format can carry this GL internal format. */
bool kn_format_from_gl(uint32_t internal_format, kn_format *format, bool *converted);

/* An object as GL knows it. */
typedef struct kn_gl_side {
    uint32_t name;
    uint32_t target, level; /* of an image */
    size_t offset;          /* of a buffer's range */
    size_t whole_size;      /* of the GL buffer that holds the range */
    bool to_end;            /* the range follows that size at kn_rewrap */
    bool owned;             /* Knead makes the storage, and deletes it */
    bool refuses_sub_data;  /* immutable storage that only glCopyBufferSubData can write */
    bool resizable;         /* a texture that glTexImage* made */
    bool persistent;        /* the game may keep it mapped */
    bool converted;         /* stored as RGB or sRGB, so only a copy gives `format` */
} kn_gl_side;

typedef struct kn_object {
    uint64_t id;
    char label[64];
    char title[80]; /* for messages: "buffer 'label'" */
    bool is_image;
    kn_access access;
    size_t size, element_size;
    cl_mem mem;   /* what kernels get; NULL after a failed kn_rewrap */
    void *memory; /* the caller's */

    size_t extent[3]; /* of an image */
    kn_shape shape;
    kn_format format;

    bool shared;
    kn_gl_side gl;
    const struct kn_route *route;
    void *route_data;
    bool zero_copy;
    char reason[256]; /* why it is not on the context's route */
    bool when_told;
    bool stale; /* GL may hold newer bytes, so a route that copies must fetch them */

    uint64_t batch; /* the latest that used it */
    bool written;   /* by that batch */

    struct {
        void *bytes;
        size_t offset, size;
        kn_access access;
    } mapping;
} kn_object;

static inline bool kn_range_fits(size_t offset, size_t size, size_t whole)
{
    return offset <= whole && size <= whole - offset;
}

/* The size of a tightly packed region of the image. */
size_t kn_pixel_bytes(const kn_object *image, const size_t region[3]);

/* These report a null context or a bad handle, and return NULL. */
kn_object *kn_buffer_of(kn_context *kn, kn_buffer buffer);
kn_object *kn_image_of(kn_context *kn, kn_image image);

/* Fills in what buffers and images have in common. */
kn_status kn_describe_object(kn_context *kn, kn_object *object, const char *label, kn_access access,
                             kn_fetch fetch);

/* Private device memory of the object's shape, with `slack` more bytes for a buffer. */
kn_status kn_create_mem(kn_context *kn, const kn_object *object, size_t slack, cl_mem *mem,
                        kn_problem *problem);

/* The whole of `mem`, which has the object's shape. */
kn_status kn_read_mem(kn_context *kn, const kn_object *object, cl_mem mem, void *bytes,
                      kn_problem *problem); /* waits */
kn_status kn_write_mem(kn_context *kn, const kn_object *object, cl_mem mem, const void *bytes,
                       kn_problem *problem); /* waits */
/* Copies the whole object to or from packed bytes in a buffer. */
kn_status kn_copy_with_buffer(kn_context *kn, const kn_object *object, cl_mem buffer, size_t offset,
                              bool to_buffer, kn_problem *problem);
kn_status kn_copy_mem(kn_context *kn, const kn_object *object, cl_mem to, cl_mem from,
                      kn_problem *problem);

/* A larger buffer is filled by copies, since NVIDIA's clEnqueueFillBuffer hangs or loses the device
 * on one of 16 GB. */
enum { KN_LARGEST_FILLED_BUFFER = 1 << 30 };

/* Sets the first `size` bytes to one value. */
kn_status kn_fill_mem(kn_context *kn, cl_mem mem, uint8_t byte, size_t size, kn_problem *problem);

#endif
