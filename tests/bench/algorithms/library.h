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

/* The last two read a set's keys, and write its values. */
typedef enum algorithm { SORT_PAIRS, EXCLUSIVE_SCAN, SUM, ALGORITHMS } algorithm;

typedef struct library {
    const char *name;
    bool (*open)(const char *device, const uint32_t *input,
                 size_t count);  /* false without its device */
    void (*restore)(size_t set); /* to the input, as both keys and values */
    void (*run)(algorithm which, size_t set);
    void (*finish)(void);
    void (*read_values)(size_t set, uint32_t *values);
} library;

/* The peers are there if the build found them. */
extern const library knead_library;
extern const library cub_library __attribute__((weak)), boost_library __attribute__((weak));

#ifdef __cplusplus
}
#endif

#endif
