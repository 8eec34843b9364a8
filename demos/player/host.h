/* The engine and the compute contexts that a command runs on. */
#ifndef PLAYER_HOST_H
#define PLAYER_HOST_H

#include "options.h"
#include "outputs.h"
#include "session.h"
#include "trace.h"

typedef struct host {
    const options *given;
    kn_engine *engine; /* or NULL */
    session *session;  /* or NULL */
    outputs outputs;
    trace trace;
    bool hot_reload;
} host;

/* Where a context's messages go. Its hooks point here, so this must not move. */
typedef struct listener {
    trace *trace;
    session *session;
    struct draft *draft; /* if it is not NULL, the context reads its files from there */
    bool echo_errors;    /* by default only the first is kept, for the command to say once */
    bool quiet;          /* drop warnings */
    kn_error first_error;
} listener;

/* For a command that draws nothing: the GL context that `knead run` would get, else EGL's. */
kn_engine *open_hidden_engine(const options *given, kn_error *error);

/* A failure leaves its cause in `log->first_error`. */
kn_context *open_context(host *self, kn_share share, listener *log);

/* Destroy the contexts first. Returns false if the trace could not be written. */
bool close_host(host *self);

#endif
