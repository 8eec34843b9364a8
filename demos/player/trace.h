/* --trace: spans in Chrome's trace event format, which Perfetto opens. */
#ifndef PLAYER_TRACE_H
#define PLAYER_TRACE_H

#include <glib.h>
#include <knead/compute.h>

#include "common/output.h"

/* While `text` is NULL, spans are dropped. */
typedef struct trace {
    GString *text; /* what is yet to be written */
    kn_output output;
    uint64_t origin;
} trace;

/* Keeps spans in memory, so that a run that never starts writes nothing. */
void trace_open(trace *out);

/* Sends those spans, and all later ones, to `path`. */
bool trace_start_writing(trace *out, const char *path);

void trace_span(trace *out, const kn_span *span);

/* Adds one of the player's own spans, from `start` until now. Returns now. */
uint64_t trace_since(trace *out, const char *name, uint64_t start);

/* `path` is the one that it writes to, or NULL to leave the old file. */
bool trace_close(trace *out, const char *path);

#endif
