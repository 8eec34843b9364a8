/* A program: the build that runs, and any newer one that was refused or waits for a verdict. */
#ifndef KN_PROGRAM_H
#define KN_PROGRAM_H

#include "compile/watch.h"
#include "program/kernel.h"

typedef struct kn_program_object {
    uint64_t id;
    kn_watch *watch; /* a proposal borrows its program's */
    bool held;       /* kn_destroy_program has yet to be called */
    bool by_path;    /* kn_load_kernel shares it */
    size_t kernel_count;
    uint32_t version;

    kn_build *running; /* NULL until it first builds */
    kn_build *refused;
    kn_build *tuned; /* kn_tune's winner, until the next frame boundary */
    struct kn_program_object *proposal;
    bool is_proposal;
} kn_program_object;

/* Reports a null context or a bad handle, and returns NULL. */
kn_program_object *kn_program_of(kn_context *kn, kn_program program);

/* These report their failures. */
kn_program_object *kn_add_program(kn_context *kn, kn_watch *watch);
kn_program_object *kn_program_by_path(kn_context *kn, const char *path);

/* As kn_load_program, but a file that is missing or does not build is left for the caller to
 * report. It takes the watch over. NULL, for either, means a lack of memory, which it reports. */
kn_program_object *kn_load_even_if_broken(kn_context *kn, kn_watch *watch);

/* As kn_load_program, for a build that another thread has made from the watch. It takes both over.
 * NULL for the build means a lack of memory, which it reports. */
kn_program kn_adopt_build(kn_context *kn, kn_watch *watch, kn_build *build);

/* Ends the program if no handle or kernel is left. */
void kn_release_program(kn_context *kn, kn_program_object *program);
void kn_destroy_programs(kn_context *kn); /* and every kernel */
void kn_drop_proposal(kn_context *kn, kn_program_object *program);

/* The build of the latest text that the context's thread has seen. */
const kn_build *kn_latest_build(const kn_program_object *program);

/* Counts and traces a build that has reached the context's thread. */
void kn_account_build(kn_context *kn, const kn_program_object *program, const kn_build *build);
void kn_refuse_empty(kn_build *build);

/* Logs the diagnostics. With `fail`, the first error is also the call's failure. */
void kn_announce_build(kn_context *kn, const kn_build *build, bool fail);
void kn_describe_diagnostic(const kn_diagnostic *diagnostic, char text[KN_MESSAGE_SIZE]);
void kn_first_error(const kn_build *build, char text[KN_MESSAGE_SIZE]);

void kn_take_rebuilds(kn_context *kn);

bool kn_is_built_in(const kn_kernel_object *kernel); /* as kn_kernel_info.built_in */

#endif
