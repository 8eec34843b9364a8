/* Parallel building blocks that work on any buffer. The rules atop compute.h hold here too: with
 * shared buffers, call these between kn_begin and kn_end.
 *
 * None waits or reads back. The first call of a kind builds its kernels and the largest so far
 * sets the scratch memory; other calls allocate nothing. The same input gives the same bits on one
 * device. A view holds fewer than 2^31 elements, and an output shares no byte with another view
 * unless its comment allows that. Every call may give what kn_check_view does, and KN_ERROR_USAGE
 * for such an overlap or a scalar type that it does not take. */
#ifndef KNEAD_ALGORITHMS_H
#define KNEAD_ALGORITHMS_H

#include <knead/layer.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Reduce, scan, compact and sort --------------------------------------------------------- */

/* In these four, `scalar` is KN_UINT (the default), KN_INT or KN_FLOAT. Integer sums wrap. */

typedef enum kn_reduction {
    KN_SUM = 0,
    KN_MINIMUM, /* this and the next two pass over NaNs */
    KN_MAXIMUM,
    KN_BOUNDS /* of three floats each, whatever `scalar` is: the least xyz, then the greatest */
} kn_reduction;

typedef struct kn_reduce_desc {
    kn_view input;
    kn_address result; /* one value, or six for KN_BOUNDS */
    kn_reduction reduction;
    kn_scalar scalar;
    kn_address limit;
} kn_reduce_desc;

/* With no elements, a sum is 0, a minimum is the type's greatest value (for floats, infinity) and
 * a maximum its least. */
KN_API kn_status kn_reduce_sized(kn_context *kn, const kn_reduce_desc *desc, size_t desc_size);
static inline kn_status kn_reduce(kn_context *kn, const kn_reduce_desc *desc)
{
    return kn_reduce_sized(kn, desc, sizeof *desc);
}

typedef struct kn_scan_desc {
    kn_view input;
    kn_view output; /* by default the input, in place */
    kn_scalar scalar;
    bool inclusive;   /* each sum takes in its own element too */
    kn_address total; /* optional: gets the sum of all. It may be the limit */
    kn_address limit;
} kn_scan_desc;

/* Gives each element the sum of those before it. KN_ERROR_USAGE if the counts differ. */
KN_API kn_status kn_scan_sized(kn_context *kn, const kn_scan_desc *desc, size_t desc_size);
static inline kn_status kn_scan(kn_context *kn, const kn_scan_desc *desc)
{
    return kn_scan_sized(kn, desc, sizeof *desc);
}

typedef struct kn_compact_desc {
    kn_view flags;       /* a uint32_t each: any but 0 keeps the element */
    kn_view input;       /* without one, the output gets the indices of the flags that are set */
    kn_view output;      /* with room for all; it is left alone after the last one kept */
    size_t element_size; /* of the input and output: a multiple of 4, and by default 4 */
    kn_address kept;     /* optional: gets how many, as a uint32_t. It may be the limit */
    kn_address limit;
} kn_compact_desc;

/* Packs the kept elements together, in order. KN_ERROR_USAGE if the counts differ. */
KN_API kn_status kn_compact_sized(kn_context *kn, const kn_compact_desc *desc, size_t desc_size);
static inline kn_status kn_compact(kn_context *kn, const kn_compact_desc *desc)
{
    return kn_compact_sized(kn, desc, sizeof *desc);
}

typedef struct kn_sort_desc {
    kn_view keys;
    kn_view values; /* optional: four bytes each, which move with their keys */
    kn_scalar scalar;
    bool descending;
    bool indices; /* the values are not read: each becomes the index that its key had */
    /* Compares only these bits, by default up to the highest. Each 8 take one pass, and an even
     * number of passes saves a copy. A float's top 16 order it to within 1%. */
    uint32_t first_bit, bit_count;
    kn_address limit;
} kn_sort_desc;

/* Sorts in place; equal keys keep their order. -0 is less than 0, and a NaN lies beyond the
 * infinity of its sign. KN_ERROR_USAGE if the counts differ or the bits pass 32. */
KN_API kn_status kn_sort_sized(kn_context *kn, const kn_sort_desc *desc, size_t desc_size);
static inline kn_status kn_sort(kn_context *kn, const kn_sort_desc *desc)
{
    return kn_sort_sized(kn, desc, sizeof *desc);
}

/* ---- Neighbours ----------------------------------------------------------------------------- */

/* A box of cubic cells. Points outside it are still found, but slowly if they are many.
 * <knead/grid.cl> has the same struct, so this one never grows. */
typedef struct kn_grid {
    float origin[3]; /* the least corner */
    float cell_size; /* no less than the distance to search */
    uint32_t cells[3];
} kn_grid;

typedef struct kn_grid_desc {
    kn_grid grid;
    kn_view positions; /* three floats each */
    kn_buffer order;   /* gets a uint32_t a point: their indices, cell by cell */
    kn_buffer starts;  /* gets a uint32_t a cell, and one more: where each starts in `order` */
    kn_address limit;
} kn_grid_desc;

/* Sorts points into cells, for a kernel to walk with <knead/grid.cl>. KN_ERROR_USAGE unless the
 * cells have a size and number from 1 to 2^30. */
KN_API kn_status kn_build_grid_sized(kn_context *kn, const kn_grid_desc *desc, size_t desc_size);
static inline kn_status kn_build_grid(kn_context *kn, const kn_grid_desc *desc)
{
    return kn_build_grid_sized(kn, desc, sizeof *desc);
}

/* ---- Counts on the device ------------------------------------------------------------------- */

/* What kn_append in <knead/append.cl> counts in. Write one to a buffer to start a list. Its address
 * serves as a `limit`. This struct never grows. Since 0.2.0. */
typedef struct kn_counter {
    uint32_t count;    /* never more than the capacity once a kernel has ended */
    uint32_t overflow; /* how many were turned away */
    uint32_t capacity;
} kn_counter;

/* Give a command, elements, or both. */
typedef struct kn_draw_limit_desc {
    kn_address limit; /* how many vertices, indices or instances to draw */

    /* Gets five uint32_t, for glDrawArraysIndirect or glDrawElementsIndirect. With
     * `instance_vertices`, it draws `limit` instances of so many vertices or indices. */
    kn_address command;
    uint32_t instance_vertices;

    /* For GL 3.3, which has no indirect draw: every word of the elements from the limit on becomes
     * `blank`, so that drawing them all shows only the first. Indices of 0 make triangles that have
     * no area, sizes of 0 hide instances, and GL drops a point whose words are UINT32_MAX. */
    uint32_t blank;
    kn_view elements;
    size_t element_size; /* a multiple of 4, and by default 4 */
} kn_draw_limit_desc;

/* Lets a GL draw take its count from the device. KN_ERROR_USAGE without a limit, or with neither a
 * command nor elements. Since 0.2.0. */
KN_API kn_status kn_limit_draw_sized(kn_context *kn, const kn_draw_limit_desc *desc,
                                     size_t desc_size);
static inline kn_status kn_limit_draw(kn_context *kn, const kn_draw_limit_desc *desc)
{
    return kn_limit_draw_sized(kn, desc, sizeof *desc);
}

/* ---- Surfaces ------------------------------------------------------------------------------- */

/* Its address serves as the `limit` of a draw. This struct never grows. Since 0.2.0. */
typedef struct kn_surface_counts {
    uint32_t indices, vertices;               /* that were written: all, or 0 if they do not fit */
    uint32_t indices_needed, vertices_needed; /* for the whole surface */
} kn_surface_counts;

typedef struct kn_surface_desc {
    kn_view field;        /* a float a sample, with x running fastest; negative inside */
    uint32_t samples[3];  /* along each axis, at least 2, and at most 2^28 in all */
    float min[3], max[3]; /* the places of the first and last sample; by default -1 and 1 */
    uint8_t reserved[4];

    /* Their counts are the room that there is. */
    kn_view positions; /* three floats each */
    kn_view normals;   /* optional: the same. They point outwards */
    kn_view indices;   /* a uint32_t each, anticlockwise from outside */
    kn_address counts; /* gets a kn_surface_counts */
} kn_surface_desc;

/* Meshes the places where the field is 0, by marching cubes. Triangles share their vertices, and
 * the surface is closed unless a sample on the border is negative. A NaN is outside. If it does not
 * fit, only `counts` is written. KN_ERROR_USAGE if the field's count is not that of the samples,
 * the counts of positions and normals differ, or the box is empty or not finite. Since 0.2.0. */
KN_API kn_status kn_build_surface_sized(kn_context *kn, const kn_surface_desc *desc,
                                        size_t desc_size);
static inline kn_status kn_build_surface(kn_context *kn, const kn_surface_desc *desc)
{
    return kn_build_surface_sized(kn, desc, sizeof *desc);
}

/* ---- Fourier transforms --------------------------------------------------------------------- */

typedef struct kn_fft_desc {
    kn_view data;     /* complex numbers, the real part first: a batch of transforms, row by row.
                         One that is packed and starts its buffer saves two copies */
    size_t width;     /* by default the count, for one transform in 1D */
    size_t height;    /* for 2D */
    kn_scalar scalar; /* KN_FLOAT (the default) or KN_DOUBLE */
    bool inverse;     /* it divides by width * height, and so undoes the forward transform */
    uint8_t reserved[3];
} kn_fft_desc;

/* Transforms in place; the forward exponent is negative. The first call for a shape makes a plan,
 * which is slow and may wait, and the context keeps it. KN_ERROR_USAGE unless the count is a
 * multiple of width * height; KN_ERROR_UNSUPPORTED if Knead was built without VkFFT, or the device
 * lacks doubles. */
KN_API kn_status kn_fft_sized(kn_context *kn, const kn_fft_desc *desc, size_t desc_size);
static inline kn_status kn_fft(kn_context *kn, const kn_fft_desc *desc)
{
    return kn_fft_sized(kn, desc, sizeof *desc);
}

/* ---- Clusters ------------------------------------------------------------------------------- */

typedef struct kn_kmeans_desc {
    kn_view points;      /* `dimensions` floats each */
    kn_view centers;     /* the same, one a cluster: a first guess, which is improved in place */
    kn_view labels;      /* gets a uint32_t a point: its cluster */
    uint32_t dimensions; /* by default 3 */
    uint32_t iterations; /* by default 1 */
    kn_address changed;  /* optional: gets how many labels the last iteration changed */
} kn_kmeans_desc;

/* An iteration labels each point with its nearest centre (the first, of equals), then moves each
 * centre that has points to their mean. A point that is not finite gets UINT32_MAX, and moves none.
 * Kernels are built for each number of dimensions and clusters. KN_ERROR_USAGE without a centre,
 * or if the counts of points and labels differ. */
KN_API kn_status kn_kmeans_sized(kn_context *kn, const kn_kmeans_desc *desc, size_t desc_size);
static inline kn_status kn_kmeans(kn_context *kn, const kn_kmeans_desc *desc)
{
    return kn_kmeans_sized(kn, desc, sizeof *desc);
}

#ifdef __cplusplus
}
#endif

#endif
