#include "spans.h"

enum { MOST_NAMES = 32 };

static struct {
    char name[64];
    double ms;
} parts[MOST_NAMES];
static double frame_ms;
static samples frames;

void add_span(void *user, const kn_span *span)
{
    (void)user;
    if (span->track != KN_TRACK_DEVICE) return;
    size_t i = 0;
    while (i + 1 < MOST_NAMES && *parts[i].name && strcmp(parts[i].name, span->name) != 0) i++;
    snprintf(parts[i].name, sizeof parts[i].name, "%s", span->name);
    parts[i].ms += (double)(span->end - span->start) * 1e-6;
    frame_ms += (double)(span->end - span->start) * 1e-6;
}

void end_span_frame(bool counts)
{
    add_sample(&frames, frame_ms);
    frame_ms = 0;
    if (counts) return;
    memset(parts, 0, sizeof parts);
    free_samples(&frames);
    frames = (samples){0};
}

double print_spans(void)
{
    for (size_t i = 0; i < MOST_NAMES && *parts[i].name; i++)
        printf("  %-28s %10.4f ms\n", parts[i].name, parts[i].ms / (double)frames.count);
    const double ms = median(&frames);
    printf("  %-28s %10.4f ms\n", "a frame, the median", ms);
    end_span_frame(false);
    return ms;
}
