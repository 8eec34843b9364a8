#include "program/samples.h"

kn_timing kn_summarize(const kn_samples *samples)
{
    const size_t count = (size_t)KN_MIN(samples->count, KN_KEPT_SAMPLES);
    if (!count) return (kn_timing){0};
    /* By insertion, since qsort may allocate. */
    double sorted[KN_KEPT_SAMPLES];
    for (size_t i = 0; i < count; i++) {
        size_t place = i;
        for (; place && sorted[place - 1] > samples->ms[i]; place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = samples->ms[i];
    }
    return (kn_timing){sorted[count / 2], sorted[count * 3 / 4] - sorted[count / 4],
                       samples->count};
}

kn_change kn_compare_timings(kn_timing before, kn_timing after)
{
    if (KN_MIN(before.samples, after.samples) < KN_SAMPLES_TO_COMPARE) return KN_CHANGE_UNKNOWN;
    /* Clocks drift by a few percent between one minute and the next, however steady each is. */
    const double noise = KN_MAX(before.spread_ms + after.spread_ms, 0.03 * before.median_ms);
    const double gain = before.median_ms - after.median_ms;
    return gain > noise ? KN_CHANGE_FASTER : gain < -noise ? KN_CHANGE_SLOWER : KN_CHANGE_NOISE;
}
