/* What is in a kernel's buffer. */
#ifndef KNEAD_PANEL_INSPECT_H
#define KNEAD_PANEL_INSPECT_H

#include <knead/compute.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { PANEL_FIRST_VALUES = 16, PANEL_MOST_BUFFERS = 64 };

typedef struct panel_buffer {
    char name[64], type[64]; /* of the first argument that it is bound to */
    kn_buffer handle;
    kn_scalar scalar;
    uint32_t lanes;
    size_t element_size;
} panel_buffer;

/* The buffers that are bound to the context's kernels, once each. Returns how many. */
size_t panel_list_buffers(kn_context *kn, panel_buffer buffers[PANEL_MOST_BUFFERS]);

typedef struct panel_summary {
    size_t elements;
    size_t value_count; /* without padding; a struct is read as floats */
    size_t nans;
    double min, max; /* of the values that are numbers */
    double first[PANEL_FIRST_VALUES];
} panel_summary;

/* It waits for the device. Call it outside kn_begin and kn_end. */
kn_status panel_inspect(kn_context *kn, const panel_buffer *buffer, panel_summary *summary);

#ifdef __cplusplus
}
#endif

#endif
