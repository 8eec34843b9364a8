/* A program's text with its includes expanded, and where each line came from.
 *
 * Knead does not evaluate #if, as only the compiler knows the device's macros. It expands every
 * include, and turns one that fails into an #error, which counts only if the compiler reaches it.
 *
 * A repeated include that probably adds nothing is left out, and becomes an #error too. If the
 * compiler does reach that, the program is expanded again with it.
 */
#ifndef KN_SOURCE_H
#define KN_SOURCE_H

#include "base/hash.h"
#include "base/platform.h"
#include "base/problem.h"

enum { KN_LARGEST_SOURCE = 16 * 1024 * 1024, KN_DEEPEST_INCLUDE = 64, KN_MOST_INCLUDES = 16384 };

/* What an #error made by Knead says, before the index of its message in `faults`. */
#define KN_FAULT_MARK "knead_fault_"

/* A kn_program_desc with its own strings, and the context's include folders after its own. */
typedef struct kn_recipe {
    const char *path, *source, *label;
    const char *const *defines, *const *include_dirs;
    bool fast_math, review_reloads;
    const char *working_folder; /* at the load, since the game may change it later */
} kn_recipe;

typedef enum kn_file_home { KN_ON_DISK, KN_FROM_HOOK, KN_IN_MEMORY } kn_file_home;

/* Missing files are kept too, since making one changes the program. */
typedef struct kn_file {
    const char *path;     /* as people know it */
    const char *location; /* on disk */
    kn_file_home home;
    const char *bytes; /* as stored; NULL if it cannot be read */
    size_t size;
    int error; /* errno */
    kn_hash hash;
    kn_hash saved;  /* of what kn_save_params last made of it */
    kn_stamp stamp; /* from before it was read */
} kn_file;

typedef struct kn_line {
    uint32_t offset; /* in the expanded text */
    uint32_t file, number;
    bool opens_guard;
} kn_line;

typedef struct kn_fault {
    const char *message;
    uint64_t left_out; /* the include that it stands for, as a hash of the way to it; or 0 */
    bool reached;      /* by the compiler */
} kn_fault;

/* What earlier expansions of the same program have shown. */
typedef struct kn_repeats {
    KN_ARRAY(uint64_t) needed; /* the includes that cannot be left out */
    bool sparing;              /* leave out more, as the text grew too long */
} kn_repeats;

typedef struct kn_source {
    KN_ARRAY(kn_file) files; /* the first that exists is the program's own */
    size_t main_file;
    kn_text text;
    KN_ARRAY(kn_line) lines;
    KN_ARRAY(kn_fault) faults;
    bool too_long;
} kn_source;

/* Where a path is on disk. */
const char *kn_locate(const kn_recipe *recipe, kn_arena *arena, const char *path);

/* A name from the folder of the file at `path`. */
const char *kn_path_beside(kn_arena *arena, const char *path, const char *name);

/* Reads the file from its home. Safe on the build thread. */
void kn_read_file(const kn_desc *hooks, kn_arena *arena, kn_file *file);

/* Each returns an index into `files`, of a file that may be missing; or SIZE_MAX for no memory. */
size_t kn_find_main_file(const kn_desc *hooks, const kn_recipe *recipe, kn_source *source);
size_t kn_find_include(const kn_desc *hooks, const kn_recipe *recipe, kn_source *source,
                       size_t includer, const char *name, bool quoted);

/* The source's arena is `source->text.arena`, which the caller sets. */
kn_status kn_expand(const kn_desc *hooks, const kn_recipe *recipe, const kn_repeats *repeats,
                    kn_source *source, kn_problem *problem);

/* After a failure: adds what it shows to `repeats`, and returns whether to try again. */
bool kn_learn_repeats(const kn_source *source, kn_arena *arena, kn_repeats *repeats);

/* The place of a column on an expanded line, which counts from 0; and of a byte of the text. */
kn_place kn_place_on_line(const kn_source *source, size_t line, uint32_t column);
kn_place kn_place_of(const kn_source *source, const char *at);

/* Where a place is in the file's stored bytes, which may have a BOM and any line ends. */
size_t kn_stored_offset(const kn_file *file, kn_place place);

#endif
