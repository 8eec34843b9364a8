#include "source/lexer.h"

#include <string.h>

bool kn_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

bool kn_is_word_character(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || kn_is_digit(c) || c == '_' ||
           (unsigned char)c >= 0x80;
}

bool kn_is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\f' || c == '\v';
}

const char *kn_skip_blanks(const char *text)
{
    while (kn_is_blank(*text)) text++;
    return text;
}

/* Past a backslash that joins two lines, or NULL. Compilers allow blanks after it. */
static const char *past_splice(const char *at)
{
    if (*at != '\\') return NULL;
    at = kn_skip_blanks(at + 1);
    return *at == '\n' ? at + 1 : NULL;
}

static const char *past_line_comment(const char *at)
{
    while (*at && *at != '\n') at = past_splice(at) ? past_splice(at) : at + 1;
    return at;
}

static const char *past_block_comment(const char *at)
{
    const char *close = strstr(at + 2, "*/");
    return close ? close + 2 : at + strlen(at);
}

/* An unclosed quote ends with its line, as prose under a false #if may hold an apostrophe. */
static const char *past_quote(const char *at)
{
    const char quote = *at++;
    while (*at && *at != '\n' && *at != quote) at += *at == '\\' && at[1] ? 2 : 1;
    return *at == quote ? at + 1 : at;
}

static const char *past_token(const char *at, kn_token_kind *kind)
{
    if (at[0] == '/' && (at[1] == '/' || at[1] == '*')) {
        *kind = KN_TOKEN_COMMENT;
        return at[1] == '/' ? past_line_comment(at) : past_block_comment(at);
    }
    if (*at == '"' || *at == '\'') {
        *kind = KN_TOKEN_LITERAL;
        return past_quote(at);
    }
    if (kn_is_word_character(*at)) {
        const bool number = kn_is_digit(*at);
        *kind = number ? KN_TOKEN_LITERAL : KN_TOKEN_WORD;
        while (kn_is_word_character(*at) || (number && *at == '.')) at++;
        return at;
    }
    *kind = !*at ? KN_TOKEN_END : *at == '\n' ? KN_TOKEN_NEWLINE : KN_TOKEN_MARK;
    return *at ? at + 1 : at;
}

kn_token kn_next_token(kn_lexer *lexer)
{
    const char *start = kn_skip_blanks(lexer->at);
    for (; past_splice(start); lexer->line++) start = kn_skip_blanks(past_splice(start));

    kn_token token = {.text = start, .line = lexer->line};
    lexer->at = past_token(start, &token.kind);
    token.size = (uint32_t)(lexer->at - start);
    for (const char *c = start; c < lexer->at; c++) lexer->line += *c == '\n';

    if (*start == '#' && !lexer->mid_line) {
        token.kind = KN_TOKEN_DIRECTIVE;
        lexer->in_directive = true;
    }
    token.in_directive = lexer->in_directive;
    if (token.kind == KN_TOKEN_NEWLINE)
        lexer->mid_line = lexer->in_directive = false;
    else if (token.kind != KN_TOKEN_COMMENT)
        lexer->mid_line = true;
    return token;
}

kn_token kn_next_on_line(kn_lexer *lexer)
{
    for (;;) {
        const kn_lexer before = *lexer;
        const kn_token token = kn_next_token(lexer);
        if (token.kind == KN_TOKEN_NEWLINE) *lexer = before;
        if (token.kind != KN_TOKEN_COMMENT) return token;
    }
}

kn_token kn_next_code(kn_lexer *lexer)
{
    kn_token token;
    do token = kn_next_token(lexer);
    while (token.kind == KN_TOKEN_COMMENT || token.kind == KN_TOKEN_NEWLINE);
    return token;
}

bool kn_opens_condition(kn_token name)
{
    return kn_token_is(name, "if") || kn_token_is(name, "ifdef") || kn_token_is(name, "ifndef");
}

bool kn_continues_condition(kn_token name)
{
    return kn_token_is(name, "else") || kn_token_is(name, "elif") || kn_token_is(name, "elifdef") ||
           kn_token_is(name, "elifndef");
}

/* The last two are macros of the compiler's. */
bool kn_is_paste(kn_token token)
{
    return token.kind == KN_TOKEN_MARK && strncmp(token.text, "##", 2) == 0;
}

bool kn_is_kernel_keyword(kn_token token)
{
    return kn_token_is(token, "kernel") || kn_token_is(token, "__kernel") ||
           kn_token_is(token, "kernel_exec") || kn_token_is(token, "__kernel_exec");
}

bool kn_token_is(kn_token token, const char *text)
{
    return token.size == strlen(text) && memcmp(token.text, text, token.size) == 0;
}

bool kn_same_token(kn_token a, kn_token b)
{
    return a.size == b.size && (!a.size || memcmp(a.text, b.text, a.size) == 0);
}
