/* The integer arithmetic of @size: + - * / % << >> and parentheses, as in C. */
#include "source/lexer.h"
#include "source/values.h"

#include <stdlib.h>
#include <string.h>

/* Far above any element count, and low enough that a sum of two values cannot overflow. */
#define LARGEST ((int64_t)1 << 61)

enum { DEEPEST = 64, TIGHTEST = 3 };

typedef struct parser {
    const char *at;
    const kn_names *names;
    kn_problem *problem;
    int depth;
} parser;

static kn_status parse_level(parser *p, int level, int64_t *value);

static kn_status in_range(const parser *p, int64_t value)
{
    if (value >= -LARGEST && value <= LARGEST) return KN_OK;
    return kn_set_problem(p->problem, KN_ERROR_RANGE, "it overflows");
}

static kn_status unexpected(const parser *p)
{
    if (!*p->at) return kn_set_problem(p->problem, KN_ERROR_USAGE, "it ends too soon");
    return kn_set_problem(p->problem, KN_ERROR_USAGE,
                          "'%s' is not part of an expression of integers, defines, count and group",
                          p->at);
}

static kn_status parse_atom(parser *p, int64_t *value)
{
    const char *start = p->at = kn_skip_blanks(p->at);
    if (*start == '(') {
        if (++p->depth > DEEPEST)
            return kn_set_problem(p->problem, KN_ERROR_USAGE, "it nests too deep");
        p->at++;
        KN_TRY(parse_level(p, 1, value));
        if (*p->at != ')') return unexpected(p);
        p->at++;
        p->depth--;
        return KN_OK;
    }
    if (kn_is_digit(*start)) {
        char *end;
        *value = strtoll(start, &end, 0);
        p->at = end + (*end == 'u' || *end == 'U');
        return in_range(p, *value);
    }
    while (kn_is_word_character(*p->at)) p->at++;
    const size_t size = (size_t)(p->at - start);
    if (!size) return unexpected(p);
    if (p->names->lookup(p->names->data, start, size, value)) return in_range(p, *value);
    return kn_set_problem(p->problem, KN_ERROR_NAME,
                          "'%.*s' is not count, group or an integer #define", (int)size, start);
}

static int level_of(const char *at)
{
    if (!strncmp(at, "<<", 2) || !strncmp(at, ">>", 2)) return 1;
    return *at == '+' || *at == '-' ? 2 : *at && strchr("*/%", *at) ? 3 : 0;
}

static kn_status apply(const parser *p, char operation, int64_t *left, int64_t right)
{
    if (p->names->dry) return KN_OK;
    if (operation == '<' || operation == '>') {
        if (right < 0 || right > 61) return in_range(p, INT64_MAX);
        right = (int64_t)1 << right;
        operation = operation == '<' ? '*' : '/';
    }
    if (operation == '*' && right && llabs(*left) > LARGEST / llabs(right))
        return in_range(p, INT64_MAX);
    if ((operation == '/' || operation == '%') && !right)
        return kn_set_problem(p->problem, KN_ERROR_RANGE, "it divides by zero");
    switch (operation) {
    case '+': *left += right; break;
    case '-': *left -= right; break;
    case '*': *left *= right; break;
    case '/': *left /= right; break;
    default: *left %= right; break;
    }
    return in_range(p, *left);
}

static kn_status parse_level(parser *p, int level, int64_t *value)
{
    if (level > TIGHTEST) return parse_atom(p, value);
    KN_TRY(parse_level(p, level + 1, value));
    while (level_of(p->at = kn_skip_blanks(p->at)) == level) {
        const char operation = *p->at;
        p->at += level == 1 ? 2 : 1;
        int64_t right = 0;
        KN_TRY(parse_level(p, level + 1, &right));
        KN_TRY(apply(p, operation, value, right));
    }
    return KN_OK;
}

kn_status kn_evaluate(const char *expression, const kn_names *names, int64_t *value,
                      kn_problem *problem)
{
    parser p = {expression, names, problem, 0};
    *value = 0;
    KN_TRY(parse_level(&p, 1, value));
    if (*p.at) return unexpected(&p);
    if (*value >= 0 || names->dry) return KN_OK;
    return kn_set_problem(problem, KN_ERROR_RANGE, "it is negative (%lld)", (long long)*value);
}
