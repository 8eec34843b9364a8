/* A kernel's latest times, and what they add up to. */
#ifndef KN_SAMPLES_H
#define KN_SAMPLES_H

#include "base/heap.h"

enum { KN_KEPT_SAMPLES = 64, KN_SAMPLES_TO_COMPARE = 8 };

typedef struct kn_samples {
    double ms[KN_KEPT_SAMPLES];
    uint64_t count, asked;
} kn_samples;

kn_timing kn_summarize(const kn_samples *samples);
kn_change kn_compare_timings(kn_timing before, kn_timing after);

#endif
