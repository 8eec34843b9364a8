/* Timing and reporting for every benchmark. A wrong result ends one; a missed target does not. */
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include "baseline/plain.h"

double now_ms(void);

typedef struct samples {
    double *ms;
    size_t count, capacity;
} samples;

void add_sample(samples *list, double ms);
void free_samples(samples *list);

/* Both give NAN for no samples, and sort them. */
double median(samples *list);
double worst(samples *list);

typedef struct contender {
    void *self; /* NULL leaves it out */
    void (*submit)(void *self);
    void (*finish)(void *self);
    size_t runs;
    double host_ms, total_ms;    /* medians of `submit` alone and of both; NAN if left out */
    void (*prepare)(void *self); /* optional: runs before each turn, and is not timed */
} contender;

/* Runs each in short turns, round after round, so that drift falls on all alike. */
void race(contender *contenders, size_t count);

typedef enum bound { AT_MOST, AT_LEAST } bound;

/* They print a figure, alone or beside its target, unless it is NAN. */
void report_figure(const char *what, double figure);
void report(const char *what, double figure, bound kind, double target);

/* Prints the OpenCL device and, if a context is current, the GL renderer. */
void report_card(void);

void stop_on_error(const kn_context *kn);

/* A kernel's text that no cache has seen needs a number of its own. */
unsigned fresh_number(void);

#endif
