/* The curve between linear light and sRGB values, both from 0 to 1. */
#ifndef KN_SRGB_H
#define KN_SRGB_H

#include <math.h>

static inline float kn_linear_to_srgb(float linear)
{
    return linear < 0.0031308f ? 12.92f * linear : 1.055f * powf(linear, 1 / 2.4f) - 0.055f;
}

static inline float kn_srgb_to_linear(float srgb)
{
    return srgb < 0.04045f ? srgb / 12.92f : powf((srgb + 0.055f) / 1.055f, 2.4f);
}

#endif
