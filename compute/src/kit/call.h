/* A layer's call in progress, and the kernels and scratch memory that all layers share.
 *
 * After a call's first failure the functions here do nothing, so a layer looks only at the end.
 * They use the public API alone, so that the engine can use them too. */
#ifndef KN_KIT_CALL_H
#define KN_KIT_CALL_H

#include "common/sized.h"

#include <knead/layer.h>

/* Which form of the layers' kernels suits the device. */
typedef struct kn_kernel_form {
    uint32_t group; /* of the portable kernels: 1 on a CPU */
    uint32_t compute_units;
    bool nvidia;           /* use the kernels that are tuned for it */
    const char *subgroups; /* " SUBGROUPS", for the defines of kernels that may use them, or "" */
} kn_kernel_form;

typedef struct kn_call {
    kn_context *kn;
    const char *name; /* of the public function, for messages */
    kn_status status;
    kn_kernel_form form;
    struct kn_kit *kit;
    kn_kernel kernel; /* the one that is being given arguments */
} kn_call;

kn_call kn_start_call(kn_context *kn, const char *name);

/* Keeps the call's first failure, which has been reported. Returns whether there is none. */
bool kn_keep_status(kn_call *call, kn_status status);

/* The same, after a function that gives a null handle or pointer when it fails. */
bool kn_keep_made(kn_call *call, bool made);

/* Fails with KN_ERROR_USAGE unless the condition holds. */
void kn_expect(kn_call *call, bool holds, const char *complaint);

/* ---- Memory --------------------------------------------------------------------------------- */

/* What the context keeps under the key: at first `size` zeros. `release` must free it. */
void *kn_layer_state(kn_context *kn, const void *key, size_t size,
                     void (*release)(kn_context *kn, void *state));

/* Makes room for `count` items in the array whose pointer is at `items`. New room is zeroed. */
kn_status kn_reserve_array(kn_context *kn, void *items, size_t *capacity, size_t count,
                           size_t size);

/* Never empty, so that a kernel can always be given it. `data` may be NULL. */
kn_buffer kn_make_buffer(kn_call *call, const void *data, size_t size, const char *label);

/* The context's buffer of this name, which must be a literal. It starts as zeros, and again
 * whenever it grows or has been dropped. */
kn_buffer kn_scratch(kn_call *call, const char *name, size_t size);
void kn_drop_scratch(kn_call *call, const char *name);

/* ---- Programs ------------------------------------------------------------------------------- */

enum { KN_DEFINES_SIZE = 192, KN_MOST_DEFINES = 16 };

/* knead/FILE.cl, with defines that have spaces between them. */
typedef struct kn_layer_program {
    const char *file; /* a literal */
    char defines[KN_DEFINES_SIZE];
} kn_layer_program;

/* What a program's descriptor points into. */
typedef struct kn_program_text {
    char path[KN_DEFINES_SIZE], words[KN_DEFINES_SIZE];
    const char *defines[KN_MOST_DEFINES + 1];
} kn_program_text;

kn_program_desc kn_describe_program(const kn_layer_program *program, kn_program_text *text);
bool kn_same_program(const kn_layer_program *a, const kn_layer_program *b);

/* For building a program before its first use. */
bool kn_has_program(const kn_call *call, const kn_layer_program *program);
void kn_keep_program(kn_call *call, const kn_layer_program *program, kn_program built);

/* ---- Launches ------------------------------------------------------------------------------- */

/* Chooses a kernel of knead/FILE.cl, which is built at its first use. Both names must be literals.
 * The second takes defines, with spaces between them. */
void kn_choose_kernel(kn_call *call, const char *file, const char *kernel);
void kn_choose_variant(kn_call *call, const char *file, const char *kernel, const char *defines,
                       ...) KN_PRINTF(4, 5);

/* A checked view's offset and stride, in words. An absent one has a stride of 0. */
typedef struct kn_view_words {
    uint64_t offset, stride;
} kn_view_words;
kn_view_words kn_view_in_words(kn_view view);

/* Sets the pointer `arg`, and the ulong2 `arg`_at to its words. */
void kn_pass_view(kn_call *call, const char *arg, kn_view view);
void kn_pass_buffer(kn_call *call, const char *arg, kn_buffer buffer); /* null: a placeholder */
void kn_pass_uint(kn_call *call, const char *arg, size_t value);
void kn_pass_bytes(kn_call *call, const char *arg, const void *bytes, size_t size);

/* Returns the call's status. */
kn_status kn_launch_items(kn_call *call, size_t count);

#endif
