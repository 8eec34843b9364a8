/* Running the recorded batch on copies of its objects, to time it and compare what it writes. */
#ifndef KN_REPLAY_H
#define KN_REPLAY_H

#include "launch/frame.h"
#include "program/program.h"

typedef struct kn_object_copy {
    kn_object *object;
    cl_mem real, start, work;
    kn_type type;   /* of its elements, as kernels write them */
    void *expected; /* the baseline's output, if the batch writes it */
} kn_object_copy;

typedef struct kn_replay {
    kn_context *kn;
    kn_arena arena;
    double tolerance;
    KN_ARRAY(kn_object_copy) copies;
    KN_ARRAY(kn_command) commands; /* the tuner changes their launches */
    void *output;                  /* room for the largest object */
} kn_replay;

/* Copies the batch and its objects, and keeps what it writes. Close it even if this fails. */
kn_status kn_open_replay(kn_replay *replay, kn_problem *problem);
void kn_close_replay(kn_replay *replay);

/* What is timed: a program's launches, or only those of one of its kernels. */
typedef struct kn_subject {
    const kn_program_object *program;
    const char *kernel;
} kn_subject;

bool kn_is_subject(const kn_command *command, kn_subject subject);

/* KN_ERROR_VALIDATION if the output is not the baseline's. */
kn_status kn_measure(kn_replay *replay, kn_subject subject, double *ms, kn_problem *problem);

#endif
