/* The build thread. It watches programs' and effects' files, builds what changed, and leaves the
 * result for the context's thread to swap in. */
#ifndef KN_BUILDER_H
#define KN_BUILDER_H

#include "base/platform.h"
#include "base/problem.h"

#include "base/opencl.h"

typedef struct kn_builder {
    kn_monitor *monitor; /* guards the rest, and the shared part of each watch */
    kn_thread *thread;   /* started when first needed */
    cl_context compiler; /* for rebuilds, where they would stall the frames' context */
    bool stopping, has_work;
    struct kn_watch *watches;
    struct kn_build *retired; /* releasing a program can take longer than a frame has */
} kn_builder;

kn_status kn_open_builder(kn_context *kn, kn_problem *problem);
void kn_close_builder(kn_context *kn);

#endif
