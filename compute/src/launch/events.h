/* OpenCL's events, for the commands that are timed. */
#ifndef KN_EVENTS_H
#define KN_EVENTS_H

#include "base/opencl.h"

/* The first and last of the OpenCL commands that one of ours became. */
typedef struct kn_events {
    cl_event first, last;
} kn_events;

/* Where the next OpenCL command should put its event: NULL if none is wanted. */
cl_event *kn_next_event(kn_events *events);
cl_event kn_last_event(const kn_events *events);
void kn_release_events(kn_events *events);

#endif
