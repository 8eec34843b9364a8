/* --trace: spans in Chrome's trace event format, which Perfetto opens. */
#ifndef PLAYER_TRACE_H
#define PLAYER_TRACE_H

#include <knead/compute.h>

#include "common/output.h"

/* While `file` is NULL, spans are dropped. It must not move once it is open. */
typedef struct trace {
    FILE *file;
    kn_output output;
    char *early; /* the text from before there was an output */
    size_t early_size;
    uint64_t origin;
} trace;

/* Keeps spans in memory, so that a run that never starts writes nothing. */
bool trace_open(trace *out);

/* Sends those spans, and all later ones, to `path`. */
bool trace_start_writing(trace *out, const char *path);

void trace_span(trace *out, const kn_span *span);

/* Adds one of the player's own spans, from `start` until now. Returns now. */
uint64_t trace_since(trace *out, const char *name, uint64_t start);

/* `path` is the one that it writes to, or NULL to leave the old file. */
bool trace_close(trace *out, const char *path);

#endif
