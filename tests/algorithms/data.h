/* Seeded input for the algorithms, and arrays that lie on both sides. */
#ifndef KNEAD_TEST_DATA_H
#define KNEAD_TEST_DATA_H

#include <knead/algorithms.h>

#include <compute/fixture.h>

bool under_oclgrind(void); /* which is far too slow for large input */

/* 0, 1, primes, powers of two and their neighbours; SIZE_MAX ends them. Oclgrind gets fewer. */
const size_t *awkward_sizes(void);
/* NOLINTNEXTLINE(bugprone-macro-parentheses): it declares its argument */
#define FOR_EACH_SIZE(size) for (const size_t *size = awkward_sizes(); *size != SIZE_MAX; size++)

size_t large_size(void);

uint32_t random_word(void);
float random_float(void); /* from -1 to 1 */

typedef union word {
    uint32_t u;
    int32_t i;
    float f;
} word;

/* Elements of `lanes` words. When spread, they start at an odd word and have gaps between them. */
typedef struct array {
    kn_view view;
    size_t lanes;
    word *host; /* packed; random at first */
} array;

array make_array(size_t count, size_t lanes, bool spread);
void fill_with_floats(const array *values, float scale);
void upload(const array *values);

/* Replaces the host's side with the device's, and asserts that the gaps are untouched. */
void download(const array *values);
void free_array(const array *values);

kn_address address_of(const array *values);
array word_array(uint32_t value); /* of one, uploaded */

/* Runs `body` for each index i, with `in` and `out` pointing at its own floats, after `includes`.
 * Returns the outputs, to be freed. */
float *evaluate(const char *includes, const char *body, size_t count, const float *in,
                size_t in_lanes, size_t out_lanes);

void check_close(double value, double expected, double tolerance, const char *file, int line);
#define assert_close(value, expected, tolerance)                                                   \
    check_close(value, expected, tolerance, __FILE__, __LINE__)

#endif
