/* Counts triangles that cross, in double precision, with none of Knead's code. */
#ifndef KNEAD_TEST_CROSSINGS_H
#define KNEAD_TEST_CROSSINGS_H

#include <stddef.h>
#include <stdint.h>

typedef struct triangles {
    const float *positions; /* packed */
    const uint32_t *indices;
    size_t index_count;
} triangles;

/* How many pairs cross, of a triangle of `cloth` and another of it or of `solid`, which may be
 * empty. A triangle with a corner that is not finite counts too. */
size_t count_crossings(triangles cloth, triangles solid);

#endif
