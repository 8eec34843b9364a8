/* The values that the host has given a kernel, by name. */
#include "program/kernel.h"

enum { SMALLEST_CAPACITY = 128 };

kn_assignment *kn_find_assignment(const kn_kernel_object *kernel, const char *name)
{
    kn_assignment *assignment = kernel->assignments;
    while (assignment && !kn_same_name(assignment->name, name)) assignment = assignment->next;
    return assignment;
}

void kn_unassign(kn_context *kn, kn_kernel_object *kernel, const kn_assignment *assignment)
{
    for (kn_assignment **link = &kernel->assignments, *found; (found = *link);
         link = &found->next) {
        if (found != assignment) continue;
        *link = found->next;
        kn_free(kn, found);
        return;
    }
}

kn_status kn_assign(kn_context *kn, kn_kernel_object *kernel, const char *name,
                    const kn_value *value)
{
    kn_assignment *assignment = kn_find_assignment(kernel, name);
    if (!assignment || assignment->capacity < value->size) {
        const size_t capacity = KN_MAX(value->size, SMALLEST_CAPACITY),
                     name_size = strlen(name) + 1;
        kn_assignment *larger = kn_allocate(kn, 1, sizeof *larger + capacity + name_size);
        if (!larger) return KN_ERROR_MEMORY;
        larger->capacity = capacity;
        larger->name = memcpy(larger->storage + capacity, name, name_size);
        kn_unassign(kn, kernel, assignment);
        larger->next = kernel->assignments;
        kernel->assignments = assignment = larger;
    }
    if (value->size) memcpy(assignment->storage, value->data, value->size);
    assignment->value = *value;
    assignment->value.data = assignment->storage;
    return KN_OK;
}
