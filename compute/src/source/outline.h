/* What the expanded text says that no driver reports: where kernels and their arguments stand,
 * what the comments around them say, and which launch features each kernel can reach. */
#ifndef KN_OUTLINE_H
#define KN_OUTLINE_H

#include "source/lexer.h"
#include "source/source.h"

enum {
    KN_USES_SIZE = 1,  /* it would notice a launch in two parts */
    KN_USES_GROUPS = 2 /* it would notice the group size too */
};

/* A stretch of text between #if, #elif, #else and #endif is a branch. Branch 0 is outside all. */
typedef struct kn_piece {
    kn_token token;
    uint32_t branch;
} kn_piece;

/* A function or a macro. Its fields but `is_kernel` index the outline's pieces. */
typedef struct kn_symbol {
    size_t first, name, body, end;
    bool is_kernel;
} kn_symbol;

/* An `@tag text` in a comment. */
typedef struct kn_remark {
    kn_token tag, text;
    kn_token kernel, arg; /* what it belongs to; empty if nothing */
    size_t define;        /* the piece of the `define` on its line, or 0 */
    uint32_t branch;
} kn_remark;

typedef struct kn_outline {
    KN_ARRAY(kn_piece) pieces; /* every token but line ends, then an end token */
    KN_ARRAY(kn_symbol) symbols;
    KN_ARRAY(kn_remark) remarks;
    KN_ARRAY(size_t) outer_words; /* the pieces of words outside all braces and parentheses */
    KN_ARRAY(const char *) branch_starts; /* of branches 1 and up: the line after the directive */
    bool irregular;       /* macros or #ifs hide the braces' pairing, so the symbols may be wrong */
    kn_hash declarations; /* of all but functions' bodies, which cannot change a type's size */
} kn_outline;

/* On failure the arena says so. */
void kn_make_outline(const kn_source *source, kn_outline *outline);
void kn_find_remarks(kn_arena *arena, kn_outline *outline);

/* The piece of a kernel's next parameter name, from `*cursor`, which starts at 0; or 0. */
size_t kn_next_parameter(const kn_outline *outline, const kn_symbol *kernel, size_t *cursor);

/* KN_USES_* for the kernel, with all it calls; for the whole text if that cannot be told. */
uint32_t kn_features_of(kn_arena *arena, const kn_outline *outline, const char *kernel);

#endif
