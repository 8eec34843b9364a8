/* --trace: spans in Chrome's trace event format, which Perfetto opens. */
#ifndef PLAYER_TRACE_H
#define PLAYER_TRACE_H

#include <stdio.h>

#include <knead/compute.h>

/* While `file` is NULL, spans are dropped. */
typedef struct trace {
    const char *path;
    FILE *file;
    uint64_t origin;
} trace;

bool trace_open(trace *out, const char *path);

void trace_span(trace *out, const kn_span *span);

/* Adds one of the player's own spans, from `start` until now. Returns now. */
uint64_t trace_since(trace *out, const char *name, uint64_t start);

bool trace_close(trace *out);

#endif
