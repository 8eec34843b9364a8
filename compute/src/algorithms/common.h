/* What the algorithms share. */
#ifndef KN_ALGORITHMS_COMMON_H
#define KN_ALGORITHMS_COMMON_H

#include <knead/algorithms.h>

#include "base/heap.h"
#include "kit/call.h"

enum { KN_MOST_VIEWS = 8 };

/* The work items in a group of the kernels that are tuned for NVIDIA, and the elements of each. */
enum { KN_NVIDIA_SORT_GROUP = 384, KN_NVIDIA_SORT_ITEMS = 19 };
enum { KN_NVIDIA_SCAN_GROUP = 256, KN_NVIDIA_SCAN_FEW = 16, KN_NVIDIA_SCAN_MANY = 48 };

#define KN_BOUNDS_DEFINES "T=float COMBINE=fmin IDENTITY=INFINITY BOUNDS"

/* The caller's views that have been checked and are not empty. */
typedef struct kn_checked_views {
    kn_call *call;
    size_t count;
    struct kn_checked_view {
        kn_view view;
        size_t element_size;
        const char *what;
    } items[KN_MOST_VIEWS];
} kn_checked_views;

/* Checks a view, and fills in its stride. The second leaves an absent one all zeros. */
void kn_take_view(kn_checked_views *views, kn_view *view, size_t element_size, const char *what);
void kn_take_optional_view(kn_checked_views *views, kn_view *view, size_t element_size,
                           const char *what);

/* An address as a checked view of one element, which is absent if it has no buffer. */
kn_view kn_view_at(kn_checked_views *views, kn_address address, size_t size, const char *what);

/* Fails with KN_ERROR_USAGE if the view taken as `output` shares a byte with another. It may be the
 * very same as the one taken as `twin`, which is optional. */
void kn_expect_alone(const kn_checked_views *views, const char *output, const char *twin);

/* Copies the caller's descriptor. */
kn_call kn_start_algorithm(kn_context *kn, const char *name, void *desc, size_t desc_size,
                           const void *given, size_t given_size);

/* KN_UINT for the default. */
kn_scalar kn_take_scalar(kn_call *call, kn_scalar scalar);

/* kn_scratch, as a view. Algorithms call one another, so each has names of its own. */
kn_view kn_scratch_words(kn_call *call, const char *name, size_t count);

/* Enough groups to fill the device, but none with too little to do. */
size_t kn_groups_for(const kn_call *call, size_t count);

/* The same, but more of them where one work item would add up so many floats that it lost their
 * low bits. */
size_t kn_groups_for_floats(const kn_call *call, size_t count);

void kn_copy_view(kn_call *call, kn_view to, kn_view from, size_t element_size, kn_view limit);

/* Sorts the scratch bins, and lists the members of each as kn_grid_desc describes. */
void kn_index_bins(kn_call *call, kn_view bins, size_t bin_count, kn_buffer order, kn_buffer starts,
                   kn_view limit);

#endif
