/* Just enough of OpenCL C's tokens to find directives, signatures and comments. */
#ifndef KN_LEXER_H
#define KN_LEXER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum kn_token_kind {
    KN_TOKEN_END = 0,
    KN_TOKEN_NEWLINE,
    KN_TOKEN_COMMENT,
    KN_TOKEN_DIRECTIVE, /* the # that starts one */
    KN_TOKEN_WORD,
    KN_TOKEN_LITERAL,
    KN_TOKEN_MARK /* one character */
} kn_token_kind;

typedef struct kn_token {
    const char *text;
    uint32_t size;
    uint32_t line; /* from 0 */
    kn_token_kind kind;
    bool in_directive;
} kn_token;

/* Start it as {.at = text}. The text has only \n line ends, and ends with a zero byte. */
typedef struct kn_lexer {
    const char *at;
    uint32_t line;
    bool mid_line, in_directive;
} kn_lexer;

kn_token kn_next_token(kn_lexer *lexer);

/* The next token that is no comment, without taking it if it ends the line. */
kn_token kn_next_on_line(kn_lexer *lexer);

/* The next token that is neither a comment nor a line's end. */
kn_token kn_next_code(kn_lexer *lexer);

/* Of a directive's name: whether it is an #if of any form, and whether an #else or #elif. */
bool kn_opens_condition(kn_token name);
bool kn_continues_condition(kn_token name);

/* Whether it is the first half of a ##, since a mark is one character. */
bool kn_is_paste(kn_token token);

bool kn_is_kernel_keyword(kn_token token);
bool kn_token_is(kn_token token, const char *text);
bool kn_same_token(kn_token a, kn_token b);

/* Not <ctype.h>'s, which follow the locale. */
bool kn_is_digit(char c);
bool kn_is_word_character(char c);
bool kn_is_blank(char c);
const char *kn_skip_blanks(const char *text);

#endif
