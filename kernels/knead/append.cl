/* Appends to a list from any work item, in no fixed order. Since 0.2.0.
 *
 *     uint slot;
 *     if (kn_append(counter, &slot)) list[slot] = value;
 */
#ifndef KNEAD_APPEND_CL
#define KNEAD_APPEND_CL

/* The host's kn_counter. It never grows. */
typedef struct kn_counter {
    uint count;
    uint overflow;
    uint capacity;
} kn_counter;

/* False if the list is full, which `overflow` counts. */
static inline bool kn_append(volatile global kn_counter *counter, uint *slot)
{
    *slot = atomic_inc(&counter->count);
    if (*slot < counter->capacity) return true;
    /* Only those that were turned away count down, so no slot is given twice. */
    atomic_dec(&counter->count);
    atomic_inc(&counter->overflow);
    return false;
}

#endif
