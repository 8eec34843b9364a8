/* The outline's code with its macros expanded, a token at a time. It knows only the macros that
 * the text defines, and is told which #if branches hold. It leaves functions' bodies empty where
 * they cannot bear on what follows. */
#ifndef KN_MACROS_H
#define KN_MACROS_H

#include "source/outline.h"

/* The lexemes that a token came through: where it is written, and the macros' calls and parameters.
 */
typedef struct kn_token_origin {
    size_t lexeme;
    const struct kn_token_origin *next;
} kn_token_origin;

/* A macro that expands to nothing leaves a token of the kind KN_TOKEN_COMMENT, for its origin. */
typedef struct kn_expanded {
    kn_token token;
    size_t written; /* the lexeme that spells it; 0 if it was pasted together */
    const kn_token_origin *origin;
    bool is_final; /* it names a macro that it came from, and so is never expanded */
} kn_expanded;

typedef struct kn_expander {
    /* The caller sets these. With no `live_branches`, all are taken to hold. */
    const kn_source *source;
    const kn_outline *outline;
    const bool *live_branches;
    kn_arena *arena;   /* for the macros */
    kn_arena *scratch; /* for one outermost call; the expander resets it */

    /* Of the latest token: the lexeme of code that led to it, and whether an #if had a say. */
    size_t site;
    bool conditional;

    struct kn_macro *macros; /* a hash table */
    const bool *skipped;     /* for each lexeme; NULL if none is */
    size_t macro_slots, cursor, counter, spent, depth;
    KN_ARRAY(struct kn_pending) pending; /* a stack, to be read before the lexeme at `cursor` */
} kn_expander;

/* The token lasts until the next call. After the last, or a lack of memory, comes KN_TOKEN_END. */
kn_expanded kn_next_expanded(kn_expander *x);

#endif
