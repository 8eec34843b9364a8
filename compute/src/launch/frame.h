/* Recording. Every piece of work becomes a command in a batch, which is submitted at kn_end, or
 * at once outside a pair. Destroying an object submits the batch first, so commands can point at
 * objects without counting references. */
#ifndef KN_FRAME_H
#define KN_FRAME_H

#include "base/heap.h"
#include "program/argument.h"

enum { KN_STAGING_PARTS = 4, KN_LARGEST_STAGED_WRITE = 1024 * 1024 };
enum { KN_STAGING_SIZE = KN_STAGING_PARTS * KN_LARGEST_STAGED_WRITE };

/* Up to this size, NVIDIA's driver sends a write along with the launches, unless its data is
 * pinned. Other writes, and all reads, go by the card's copy engine. */
enum { KN_LARGEST_INLINE_WRITE = 64 * 1024 };

typedef enum kn_command_kind {
    KN_COMMAND_LAUNCH,
    KN_COMMAND_READ,
    KN_COMMAND_WRITE,
    KN_COMMAND_COPY,
    KN_COMMAND_FILL,
    KN_COMMAND_NATIVE
} kn_command_kind;

typedef struct kn_launch_command {
    struct kn_kernel_object *kernel;
    const struct kn_entry *entry;
    kn_launch shape; /* with `dimensions` set, and sizes of 1 beyond them */
    size_t group[3];
    kn_argument *arguments;
    kn_object *limit;                         /* the shape's, or NULL */
    const struct kn_launch_command *previous; /* the one just enqueued, if it is known */
} kn_launch_command;

/* A buffer's range is origin[0] and region[0]. */
typedef struct kn_transfer_command {
    kn_object *object, *source;
    size_t origin[3], source_origin[3], region[3];
    void *data;
    size_t data_size;
    enum { KN_DATA_WAIT, KN_DATA_LENT, KN_DATA_COPIED } data_rule;
} kn_transfer_command;

typedef struct kn_native_command {
    int32_t (*run)(void *user, const kn_native_handles *handles);
    void *user;
    const char *label;
    kn_object **objects; /* the buffers, then the images */
    void **mems;
    size_t buffer_count, object_count;
} kn_native_command;

typedef struct kn_command {
    struct kn_command *next;
    kn_command_kind kind;
    uint64_t ticket;
    union {
        kn_launch_command launch;
        kn_transfer_command transfer;
        kn_native_command native;
    };
} kn_command;

typedef struct kn_frame {
    uint64_t batch;
    kn_arena arena; /* the batch's commands and their data */
    kn_command *first, *last;
    size_t launch_count;
    void (*before_submit)(kn_context *kn); /* if set, it records the batch's last commands */
    void (*before_end)(kn_context *kn);    /* the next kn_end calls it, if it has a launch */
    kn_tune_desc waiting_search;

    /* Copied data waits in one of two rings until the device has read it. They advance together. */
    unsigned char *staging, *pinned_staging;
    cl_mem pinned; /* mapped at pinned_staging, or NULL */
    size_t staging_part, staging_used;
    cl_event staging_done[KN_STAGING_PARTS];
} kn_frame;

/* Recording a command: kn_check_usable for each object, kn_new_command, kn_use_object for each
 * object, then kn_record. All report their failures. */
kn_status kn_check_usable(kn_context *kn, const kn_object *object);
kn_command *kn_new_command(kn_context *kn, kn_command_kind kind);
kn_status kn_use_object(kn_context *kn, kn_object *object, bool writes);
kn_status kn_record(kn_context *kn, kn_command *command, kn_ticket *ticket);

kn_status kn_submit(kn_context *kn);

void kn_open_frame(kn_context *kn);
void kn_close_frame(kn_context *kn);

#endif
