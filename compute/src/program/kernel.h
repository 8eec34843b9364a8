/* A kernel handle and its arguments. Values are kept as they were given and fitted to the signature
 * at each use, so that they can precede the first build and outlast a reload. */
#ifndef KN_KERNEL_H
#define KN_KERNEL_H

#include "compile/build.h"
#include "program/argument.h"
#include "program/samples.h"

typedef enum kn_form {
    KN_FORM_BUFFER,
    KN_FORM_IMAGE,
    KN_FORM_LOCAL,
    KN_FORM_VECTOR,
    KN_FORM_MATRIX,
    KN_FORM_BYTES,
    KN_FORM_TEXT,
    KN_FORM_SLIDER
} kn_form;

typedef struct kn_value {
    kn_form form;
    uint64_t number; /* an id, or the bytes of local memory */
    kn_type type;    /* of a vector or slider */
    uint32_t columns, rows;
    const void *data;
    size_t size;
} kn_value;

/* A slider's data. */
typedef struct kn_slider {
    kn_vector value;
    kn_vector replaces; /* the default when it was set */
    kn_vector saved;    /* what kn_save_params last wrote; at first, that default */
} kn_slider;

typedef struct kn_assignment {
    struct kn_assignment *next;
    kn_value value; /* its data is in `storage` */
    const char *name;
    size_t capacity;
    bool warned; /* that a reload removed the argument */
    _Alignas(8) unsigned char storage[];
} kn_assignment;

typedef struct kn_kernel_object {
    uint64_t id;
    struct kn_program_object *program;
    const kn_entry *entry; /* NULL if the program has never built, or has lost this kernel */
    const char *name;
    const char *title; /* for messages: "scale.cl: kernel 'scale'" */
    kn_assignment *assignments;
    kn_arena arena;

    uint64_t batch; /* the latest that launched it */
    uint64_t launches;
    size_t last_group[3];
    uint64_t code; /* tells its versions apart */
    kn_samples samples;
    kn_timing before;
} kn_kernel_object;

/* Reports a null context or a bad handle, and returns NULL. */
kn_kernel_object *kn_kernel_of(kn_context *kn, kn_kernel kernel);

/* Reports a failure, and returns a null handle. */
kn_kernel kn_add_kernel(kn_context *kn, struct kn_program_object *program, const char *name);
void kn_remove_kernel(kn_context *kn, kn_kernel_object *kernel);

/* Gives a kernel that is new, or has a new argument, the values that the program's others have
 * for each @slider. */
void kn_join_sliders(kn_context *kn, kn_kernel_object *kernel);

/* "; these ran last: 'a', 'b'", or nothing if no kernel has run. */
void kn_list_recent_kernels(const kn_context *kn, char *names, size_t size);

/* These report why there is no entry, or no such parameter. */
kn_status kn_require_entry(kn_context *kn, const kn_kernel_object *kernel);
const kn_parameter *kn_require_parameter(kn_context *kn, const kn_kernel_object *kernel,
                                         const char *name);

/* Refuses the build if the kernel could not go on running in it. */
void kn_check_move(kn_context *kn, const kn_kernel_object *kernel, kn_build *build);
void kn_move_kernel(kn_context *kn, kn_kernel_object *kernel, const kn_build *build);

kn_assignment *kn_find_assignment(const kn_kernel_object *kernel, const char *name);
kn_status kn_assign(kn_context *kn, kn_kernel_object *kernel, const char *name,
                    const kn_value *value);
void kn_unassign(kn_context *kn, kn_kernel_object *kernel, const kn_assignment *assignment);

/* Makes a value into the parameter's argument. Bytes that had to be converted go in `room`. The
 * problem's text follows the kernel's title. */
kn_status kn_fit(kn_context *kn, const kn_parameter *parameter, const kn_value *value,
                 kn_argument *argument, kn_vector *room, kn_problem *problem);

/* What the object holds, seen through the parameter. Pixels that are no floats are bytes. */
kn_type kn_element_type(const kn_object *object, const kn_parameter *parameter);

/* "float3", "global const float *": for messages. */
const char *kn_declaration(const kn_parameter *parameter, char *text, size_t size);

#endif
