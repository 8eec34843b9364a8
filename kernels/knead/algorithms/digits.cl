/* A radix sort's view of a key. `order` is what the host chose: x is flipped in negative keys and
 * y in all, which makes any key compare as a uint; z is the shift, and w the mask, of the bits
 * that a launch looks at. */
#ifndef KNEAD_ALGORITHMS_DIGITS_CL
#define KNEAD_ALGORITHMS_DIGITS_CL

#include <knead/algorithms/common.cl>

enum { DIGITS = 256 };

/* Where a pass gets its values. */
enum { NO_VALUES, STORED_VALUES, INDEX_VALUES };

static inline uint flip_negative(uint key, uint4 order)
{
    return key ^ (as_uint(as_int(key) >> 31) & order.x);
}

static inline uint digit_of(uint key, uint4 order)
{
    return (flip_negative(key, order) ^ order.y) >> order.z & order.w;
}

#endif
