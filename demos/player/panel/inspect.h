/* What is in a kernel's buffer. */
#ifndef KNEAD_PANEL_INSPECT_H
#define KNEAD_PANEL_INSPECT_H

#include <knead/compute.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { PANEL_MOST_BUFFERS = 64, PANEL_MOST_COLUMNS = 32 };

typedef struct panel_buffer {
    char name[64], type[64]; /* of the first argument that it is bound to */
    kn_buffer handle;
    kn_scalar scalar; /* a struct is read as words */
    size_t elements, stride;
    size_t columns; /* without padding */
} panel_buffer;

/* The buffers that are bound to the context's kernels, once each. Returns how many. */
size_t panel_list_buffers(kn_context *kn, panel_buffer buffers[PANEL_MOST_BUFFERS]);

/* If the buffer has a whole number of elements for each of `count` things, makes those one. */
bool panel_regroup(panel_buffer *buffer, size_t count);

typedef struct panel_summary {
    size_t nans;
    size_t first_nan; /* the element that holds it */
    double min, max;  /* of the finite values */
} panel_summary;

/* These wait for the device. Call them outside kn_begin and kn_end. */
kn_status panel_inspect(kn_context *kn, const panel_buffer *buffer, panel_summary *summary);

/* Each column of `count` elements, in turn. */
kn_status panel_read_elements(kn_context *kn, const panel_buffer *buffer, size_t first,
                              size_t count, double *values);

/* Three floats for each element, from dark to bright over the range of a column, or of the length
 * of them all if `column` is past the last. What is not finite is magenta. */
kn_status panel_color_elements(kn_context *kn, const panel_buffer *buffer, size_t column,
                               float *colors, double range[2]);

#ifdef __cplusplus
}
#endif

#endif
