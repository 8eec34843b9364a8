/* A context's topologies, stacks and cloths, and the kernels that they share. */
#ifndef KNEAD_DEFORM_REGISTRY_H
#define KNEAD_DEFORM_REGISTRY_H

#include <knead/deform.h>

#define KN_CHECK(call)                                                                             \
    do {                                                                                           \
        const kn_status checked = (call);                                                          \
        if (checked != KN_OK) return checked;                                                      \
    } while (0)

enum { KN_XYZ = 3 * sizeof(float), KN_MOST_VERTICES = INT32_MAX };

typedef struct kn_record_type {
    const char *name;
    size_t size;
    void (*release)(kn_context *kn, void *record); /* what it holds, however much of it was made */
    /* Fills a zeroed record, and gives one of its buffers. That buffer's handle becomes the
     * record's, so the core's rules make a stale or foreign one unknown. */
    kn_status (*build)(kn_context *kn, void *record, const void *desc, kn_buffer *handle);
} kn_record_type;

/* Returns the handle's id, or 0. */
uint64_t kn_create_record(kn_context *kn, const kn_record_type *type, const void *desc);
kn_status kn_destroy_record(kn_context *kn, const kn_record_type *type, uint64_t id);

/* NULL, with KN_ERROR_HANDLE, if there is none. */
void *kn_find_record(kn_context *kn, const kn_record_type *type, uint64_t id);

/* Copies a caller's struct, which may be NULL, and zeroes the fields that it lacks. */
void kn_take_deform_struct(void *to, size_t to_size, const void *from, size_t from_size);

/* Never empty, so that a kernel can always be given it. `data` may be NULL. */
kn_status kn_make_deform_buffer(kn_context *kn, kn_buffer *buffer, const void *data, size_t size,
                                const char *label);

/* Replaces a buffer that is null or too small; its contents are lost. */
kn_status kn_reserve_deform_buffer(kn_context *kn, kn_buffer *buffer, size_t size,
                                   const char *label);

/* The context's one buffer for work that ends within a call. */
kn_status kn_borrow_deform_scratch(kn_context *kn, size_t size, kn_buffer *buffer);

/* kn_check_view, and that it has `count` elements. */
kn_status kn_check_vertex_view(kn_context *kn, kn_view *view, size_t element_size, size_t count,
                               const char *what);

/* The same for positions that hold one or more instances of `count` vertices. */
kn_status kn_check_instances(kn_context *kn, kn_view *positions, size_t count, const char *what);

/* ---- Launches ------------------------------------------------------------------------------- */

typedef enum kn_deform_kernel {
    KN_RUN_NORMALS,
    KN_RUN_TANGENTS,
    KN_RUN_BOUNDS,
    KN_RUN_RAY,
    KN_RUN_HIT,
    KN_RUN_TWIST,
    KN_RUN_BEND,
    KN_RUN_TAPER,
    KN_RUN_WAVE,
    KN_RUN_NOISE,
    KN_RUN_LATTICE,
    KN_RUN_SMOOTH,
    KN_RUN_COPY,
    KN_RUN_COPY_TANGENTS,
    KN_RUN_BLEND,
    KN_RUN_TRANSFORM,
    KN_RUN_MORPH,
    KN_RUN_SKIN,
    KN_RUN_DUAL_SKIN,
    KN_RUN_TELEPORT,
    KN_RUN_BEGIN_CLOTH,
    KN_RUN_SUBSTEP,
    KN_RUN_PLACE_CLOTH,
    KN_DEFORM_KERNEL_COUNT
} kn_deform_kernel;

/* A launch that is being put together. After a failure, the calls on it do nothing. */
typedef struct kn_call {
    kn_context *kn;
    kn_kernel kernel;
    kn_status status;
} kn_call;

/* Builds the kernel at its first use. */
kn_call kn_call_deform_kernel(kn_context *kn, kn_deform_kernel which);
void kn_call_with_buffer(kn_call *call, const char *arg, kn_buffer buffer);
void kn_call_with_bytes(kn_call *call, const char *arg, const void *bytes, size_t size);
void kn_call_with_count(kn_call *call, const char *arg, size_t count);
kn_status kn_call_over(kn_call *call, size_t count);

/* A checked view as kernels/knead/deform/view.cl takes it. */
typedef struct kn_view_words {
    uint64_t offset, stride;
} kn_view_words;
kn_view_words kn_view_in_words(kn_view view);

/* Sets the arguments NAME and NAME_view. */
#define KN_CALL_WITH_VIEW(call, name, view) kn_call_with_view(call, name, name "_view", view)
void kn_call_with_view(kn_call *call, const char *buffer_arg, const char *view_arg, kn_view view);

#endif
