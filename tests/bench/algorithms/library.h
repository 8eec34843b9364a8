/* A library of algorithms, as the benchmark drives it. A failure ends the program. */
#ifndef BENCH_LIBRARY_H
#define BENCH_LIBRARY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Copies of the input, so that no call finds its data in the device's cache. */
enum { SETS = 8 };

/* All but the sort read a set's keys and write its values. Compaction keeps the odd keys. The grid
 * takes each key as a point on a line, and lists the points by cell. */
typedef enum algorithm { SORT_PAIRS, EXCLUSIVE_SCAN, SUM, COMPACT, GRID, ALGORITHMS } algorithm;

/* The grid's cells lie along the line, and a key's top bits are its cell. */
enum { CELL_BITS = 16 };

typedef struct library {
    const char *name;
    algorithm first_lacking;
    /* NULL if it cannot run on the device. What it returns is the others' `self`. */
    void *(*open)(const char *device, const uint32_t *input, size_t most);
    void (*restore)(void *self, size_t set, size_t count); /* to the input, as keys and values */
    void (*run)(void *self, algorithm which, size_t set, size_t count);
    void (*finish)(void *self);
    void (*read_values)(void *self, size_t set, size_t count, uint32_t *values);
} library;

/* Knead in the form that it chooses, and in the two that KNEAD_ALGORITHMS can ask for. */
extern const library knead_library, portable_library, subgroups_library;

/* The peers are there if the build found them. */
extern const library cub_library __attribute__((weak)), boost_library __attribute__((weak));

#ifdef __cplusplus
}
#endif

#endif
