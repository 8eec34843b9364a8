/* What the layers' handles stand for: particle systems, stacks and so on. They are kept in a pool
 * like the core's own objects, and end with the context. */
#ifndef KN_KIT_RECORDS_H
#define KN_KIT_RECORDS_H

#include "call.h"

typedef struct kn_record_type {
    const char *name;
    size_t size;
    void (*release)(kn_context *kn, void *record); /* what it holds, however much of it was made */
} kn_record_type;

/* Making a record: kn_new_record gives zeros, or NULL. The layer fills them in, and kn_add_record
 * then returns the id; or, if the call has failed, releases the record and returns 0. */
void *kn_new_record(kn_call *call, const kn_record_type *type);
uint64_t kn_add_record(kn_call *call, void *record);

/* If there is none, the first fails the call with KN_ERROR_HANDLE. Both then return NULL. */
void *kn_get_record(kn_call *call, const kn_record_type *type, uint64_t id);
void *kn_find_record(kn_context *kn, const kn_record_type *type, uint64_t id);

/* An id of 0 is ignored. */
kn_status kn_destroy_record(kn_call call, const kn_record_type *type, uint64_t id);

#endif
