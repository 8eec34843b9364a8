/* Adds up the device's spans of each frame, by name. */
#ifndef BENCH_SPANS_H
#define BENCH_SPANS_H

#include <bench/measure.h>

/* For kn_desc's `trace`. */
void add_span(void *user, const kn_span *span);

/* Call it after waiting for a frame. One that does not count forgets all before it too. */
void end_span_frame(bool counts);

/* Prints each name's mean, and returns the median frame, in milliseconds. Then it forgets all. */
double print_spans(void);

#endif
