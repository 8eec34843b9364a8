/* What the build thread knows of a program or an effect. It may outlive that while a build runs. */
#ifndef KN_WATCH_H
#define KN_WATCH_H

#include "compile/build.h"

typedef kn_build *kn_build_maker(const kn_context *kn, const kn_recipe *recipe,
                                 const kn_tuning *tuning, cl_context compiler);

typedef struct kn_watch {
    kn_arena arena;
    kn_recipe recipe; /* it never changes, and nor does `make` */
    kn_build_maker *make;

    /* Under the builder's monitor. The context's thread alone writes `tuning` and `requests`. */
    struct kn_watch *next;
    kn_tuning tuning;
    uint64_t requests, served; /* of kn_file_changed */
    bool abandoned, building;
    bool wants_limited; /* a launch has had a limit, so rebuilds bring kn_build_limited's forms */
    bool out_of_memory; /* so that a build left nothing to report with */
    kn_build *ready;

    /* The build thread's own, once the watch has started. It replaces `files` under the monitor, so
     * that the context's thread can read their paths. */
    kn_arena file_arena;
    KN_ARRAY(kn_file) files; /* as last built, without their bytes */
    bool dirty;              /* they may differ, whatever their stamps say */
    bool unpublished;        /* their build was thrown away */
    kn_hash edit;            /* the contents that wait to settle */
    uint64_t edit_time;
} kn_watch;

/* Copies the descriptor, whose paths are from `working_folder`, or from the present one if that is
 * NULL. Returns NULL for lack of memory. */
kn_watch *kn_make_watch(const kn_context *kn, const kn_program_desc *desc,
                        const char *working_folder, kn_build_maker *make);
void kn_free_watch(const kn_context *kn, kn_watch *watch);
bool kn_remember_files(kn_watch *watch, const kn_build *build);

bool kn_uses_file(const kn_watch *watch, const char *path);

typedef enum kn_edit { KN_NO_EDIT, KN_EDIT_UNDER_WAY, KN_EDIT_SETTLED } kn_edit;

/* Compares the files with what was last built. Those that the game serves are read if `told`. */
kn_edit kn_find_edit(const kn_context *kn, kn_watch *watch, bool told, kn_arena *scratch);

/* For the context's thread. */
kn_status kn_start_watch(kn_context *kn, kn_watch *watch, kn_problem *problem);
void kn_abandon_watch(kn_context *kn, kn_watch *watch); /* one that has started */
kn_build *kn_take_ready(kn_context *kn, kn_watch *watch);
bool kn_is_building(kn_context *kn, const kn_watch *watch);
void kn_set_tuning(kn_context *kn, kn_watch *watch, const kn_tuning *tuning);
void kn_want_limited(kn_context *kn, kn_watch *watch);
void kn_retire_build(kn_context *kn, kn_build *build); /* NULL is ignored */

#endif
