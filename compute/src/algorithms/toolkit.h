/* What the algorithms share: a context's kernels and scratch memory, and a call in progress. */
#ifndef KN_ALGORITHMS_TOOLKIT_H
#define KN_ALGORITHMS_TOOLKIT_H

#include <knead/algorithms.h>

#include "base/heap.h"

/* Each is used by one algorithm alone, since they call one another. */
typedef enum kn_scratch {
    KN_SCRATCH_NOTHING, /* stands in for a view that is absent */
    KN_SCRATCH_PARTIALS,
    KN_SCRATCH_ARRIVED,
    KN_SCRATCH_CHUNK_SUMS,
    KN_SCRATCH_LIVE,
    KN_SCRATCH_SCAN_BOARD,
    KN_SCRATCH_KEYS,
    KN_SCRATCH_VALUES,
    KN_SCRATCH_PLACES,
    KN_SCRATCH_DIGIT_COUNTS,
    KN_SCRATCH_SORT_BOARD,
    KN_SCRATCH_BINS,
    KN_SCRATCH_MEMBERS,
    KN_SCRATCH_STARTS,
    KN_SCRATCH_SLICE_SUMS,
    KN_SCRATCH_SPECTRUM,
    KN_SCRATCH_KINDS
} kn_scratch;

typedef struct kn_toolkit {
    uint32_t group; /* of the portable kernels: 1 on a CPU */
    uint32_t compute_units;
    bool nvidia; /* use the kernels that are tuned for it */
    struct kn_tool *tools;
    struct {
        kn_buffer buffer;
        size_t size;
    } scratch[KN_SCRATCH_KINDS];
} kn_toolkit;

/* One of the caller's views, checked and not empty. */
typedef struct kn_taken {
    kn_view view;
    size_t element_size;
    const char *what;
} kn_taken;

enum { KN_MOST_TAKEN = 8 };

/* After its first failure the functions below do nothing, so a caller looks only at the end. */
typedef struct kn_work {
    kn_context *kn;
    const char *name;
    kn_status status;
    kn_toolkit *toolkit;
    kn_kernel kernel; /* the one that is being given arguments */
    kn_taken taken[KN_MOST_TAKEN];
    size_t taken_count;
} kn_work;

/* Copies the caller's descriptor. The toolkit is there unless the status is a failure. */
kn_work kn_start_work(kn_context *kn, const char *name, void *desc, size_t desc_size,
                      const void *given, size_t given_size);

/* Fails with KN_ERROR_USAGE unless the condition holds. */
void kn_expect(kn_work *call, bool holds, const char *complaint);

/* Checks a view, and fills in its stride. The second leaves an absent one all zeros. */
void kn_take_view(kn_work *call, kn_view *view, size_t element_size, const char *what);
void kn_take_optional_view(kn_work *call, kn_view *view, size_t element_size, const char *what);

/* Fails with KN_ERROR_USAGE if the view taken as `output` shares a byte with another. It may be the
 * very same as the one taken as `twin`, which is optional. */
void kn_expect_alone(kn_work *call, const char *output, const char *twin);

/* An address as a checked view of one element, which is absent if it has no buffer. */
kn_view kn_view_at(kn_work *call, kn_address address, size_t size, const char *what);

/* KN_UINT for the default. */
kn_scalar kn_take_scalar(kn_work *call, kn_scalar scalar);

/* It starts as zeros, and again whenever it grows. */
kn_view kn_scratch_words(kn_work *call, kn_scratch which, size_t count);

/* Chooses a kernel of knead/algorithms/FILE.cl, built with defines that have spaces between. */
void kn_choose_kernel(kn_work *call, const char *file, const char *kernel, const char *defines, ...)
    KN_PRINTF(4, 5);

void kn_pass_view(kn_work *call, const char *arg, kn_view view); /* as common.cl describes */
void kn_pass_buffer(kn_work *call, const char *arg, kn_buffer buffer);
void kn_pass_uint(kn_work *call, const char *arg, size_t value);
void kn_pass_bytes(kn_work *call, const char *arg, const void *bytes, size_t size);
void kn_launch_items(kn_work *call, size_t count);

/* Enough groups to fill the device, but none with too little to do. */
size_t kn_groups_for(const kn_work *call, size_t count);

/* The same, but more of them where one work item would add up so many floats that it lost their
 * low bits. */
size_t kn_groups_for_floats(const kn_work *call, size_t count);

void kn_copy_view(kn_work *call, kn_view to, kn_view from, size_t element_size, kn_view limit);

/* Sorts the scratch bins, and lists the members of each as kn_grid_desc describes. */
void kn_index_bins(kn_work *call, kn_view bins, size_t bin_count, kn_buffer order, kn_buffer starts,
                   kn_address limit);

#endif
