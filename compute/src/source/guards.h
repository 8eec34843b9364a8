/* What keeps a file from being read twice. */
#ifndef KN_GUARDS_H
#define KN_GUARDS_H

#include "source/lexer.h"

typedef struct kn_guard {
    kn_token macro; /* of an include guard around all of it; or empty */
    uint32_t line;  /* of that guard's #if, from 0 */
    bool once;      /* #pragma once */
} kn_guard;

kn_guard kn_find_guard(const char *text);

/* If `#pragma once` or `_Pragma("once")` starts with the token just read, reads the rest of it. */
bool kn_take_pragma_once(kn_lexer *lexer, kn_token first);

#endif
