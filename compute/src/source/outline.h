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

/* A token and its branch, which is a stretch of text between #if, #elif, #else and #endif. Branch 0
 * is outside all. */
typedef struct kn_lexeme {
    kn_token token;
    uint32_t branch;
} kn_lexeme;

/* A function or a macro, as it is written. Its fields index the outline's lexemes. */
typedef struct kn_symbol {
    size_t first, name, body, end;
} kn_symbol;

/* A lexeme that leads to an argument's name: the name itself, or a macro's call or parameter. */
typedef struct kn_argument_use {
    kn_token name;
    size_t lexeme;
    size_t place; /* the lexeme at which to show the argument */
} kn_argument_use;

/* A kernel, whether it is written out or made by macros. */
typedef struct kn_definition {
    kn_token name;
    size_t place, site;       /* the lexemes at which to show it, and of the code that led to it */
    KN_ARRAY(size_t) lexemes; /* all that lead to its head, up to the opening brace */
    KN_ARRAY(kn_argument_use) uses;
    bool conditional; /* an #if has a say in its head */
} kn_definition;

/* An `@tag text` in a comment. */
typedef struct kn_annotation {
    kn_token tag, text;
    size_t code, comment, next; /* lexemes: the comment, between the nearest that are none */
    size_t define;              /* the lexeme of the `define` on its line, or 0 */
    bool trails;                /* code stands before it on its line */
    bool follows_prose;         /* so it counts only after an argument or a define */
    uint32_t branch;
} kn_annotation;

typedef struct kn_outline {
    KN_ARRAY(kn_lexeme) lexemes; /* every token but line ends, then an end token */
    KN_ARRAY(kn_symbol) symbols;
    KN_ARRAY(kn_definition) definitions; /* in order; empty until kn_find_definitions */
    KN_ARRAY(kn_annotation) annotations;
    KN_ARRAY(size_t) outer_words; /* the lexemes of words outside all braces and parentheses */
    KN_ARRAY(const char *) branch_starts; /* of branches 1 and up: the line after the directive */
    bool irregular;       /* macros or #ifs hide the braces' pairing, so the symbols may be wrong */
    kn_hash declarations; /* of all but functions' bodies, which cannot change a type's size */
} kn_outline;

/* On failure the arena says so. */
void kn_make_outline(const kn_source *source, kn_outline *outline);
void kn_find_annotations(kn_arena *arena, kn_outline *outline);

/* With no `live_branches`, it reads every branch, and finds some kernels that do not exist. */
void kn_find_definitions(const kn_source *source, kn_outline *outline, const bool *live_branches);

/* The lexeme of the argument that the annotation follows on its line, in any kernel; or 0. */
size_t kn_argument_before(const kn_outline *outline, const kn_annotation *annotation);

/* Whether the annotation is the kernel's. `argument` is from kn_argument_before; `name` gets its
 * name. */
bool kn_belongs_to(const kn_outline *outline, const kn_annotation *annotation, size_t argument,
                   const kn_definition *kernel, kn_token *name);

/* The next lexeme that is no comment, and the lexeme after a directive's last. */
size_t kn_lexeme_after(const kn_outline *outline, size_t index);
size_t kn_directive_end(const kn_outline *outline, size_t index);

/* KN_USES_* for the kernel, with all it calls; for the whole text if that cannot be told. */
uint32_t kn_features_of(kn_arena *arena, const kn_outline *outline, const char *kernel);

#endif
