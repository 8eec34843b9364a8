#include "source/guards.h"

#include <string.h>

static bool take(kn_lexer *lexer, const char *text)
{
    return kn_token_is(kn_next_on_line(lexer), text);
}

bool kn_take_pragma_once(kn_lexer *lexer, kn_token first)
{
    kn_lexer ahead = *lexer;
    const bool found = first.kind == KN_TOKEN_DIRECTIVE
                           ? take(&ahead, "pragma") && take(&ahead, "once")
                           : !first.in_directive && kn_token_is(first, "_Pragma") &&
                                 take(&ahead, "(") && take(&ahead, "\"once\"") &&
                                 take(&ahead, ")") &&
                                 kn_next_on_line(&ahead).kind <= KN_TOKEN_NEWLINE;
    if (found) *lexer = ahead;
    return found;
}

/* Passes over `#pragma once`, which may stand on either side of a guard. */
static kn_token next_beside_once(kn_lexer *lexer, kn_guard *guard)
{
    for (;;) {
        const kn_token token = kn_next_code(lexer);
        if (!kn_take_pragma_once(lexer, token)) return token;
        guard->once = true;
    }
}

static kn_token next_beside_parentheses(kn_lexer *lexer)
{
    kn_token token;
    do token = kn_next_on_line(lexer);
    while (kn_token_is(token, "(") || kn_token_is(token, ")"));
    return token;
}

/* The X of `ifndef X` or `if !defined(X)`, with any parentheses; or empty. */
static kn_token read_test(kn_lexer *lexer)
{
    const kn_token name = kn_next_on_line(lexer);
    const bool negates =
        kn_token_is(name, "ifndef") ||
        (kn_token_is(name, "if") && kn_token_is(next_beside_parentheses(lexer), "!") &&
         kn_token_is(next_beside_parentheses(lexer), "defined"));
    const kn_token macro = next_beside_parentheses(lexer);
    const bool alone = next_beside_parentheses(lexer).kind <= KN_TOKEN_NEWLINE;
    /* A header that stands in for the compiler, to please an editor, tests the compiler's macro. */
    const bool own = macro.kind == KN_TOKEN_WORD && strncmp(macro.text, "__OPENCL_", 9) != 0;
    return negates && alone && own ? macro : (kn_token){0};
}

kn_guard kn_find_guard(const char *text)
{
    kn_guard guard = {0};
    kn_lexer lexer = {.at = text};
    const kn_token first = next_beside_once(&lexer, &guard);
    const kn_token macro = first.kind == KN_TOKEN_DIRECTIVE ? read_test(&lexer) : (kn_token){0};
    bool guarded = macro.size && next_beside_once(&lexer, &guard).kind == KN_TOKEN_DIRECTIVE &&
                   take(&lexer, "define") && kn_same_token(kn_next_on_line(&lexer), macro);

    lexer = (kn_lexer){.at = text};
    int depth = 0;
    for (kn_token token; (token = next_beside_once(&lexer, &guard)).kind;) {
        if (depth == 0 && token.text != first.text) guarded = false;
        if (token.kind != KN_TOKEN_DIRECTIVE) continue;
        const kn_token name = kn_next_on_line(&lexer);
        if (depth == 1 && kn_continues_condition(name)) guarded = false;
        depth += kn_opens_condition(name) - kn_token_is(name, "endif");
    }
    if (guarded) guard.macro = macro;
    guard.line = first.line;
    return guard;
}
