/* Finding where each kernel is defined, by the heads of functions in the expanded code. */
#include "source/macros.h"

/* What has been read since the last brace or semicolon. */
typedef struct head {
    kn_definition found; /* its arrays are used again for the next head */
    bool is_kernel, in_list;
    int depth;
    kn_token word;       /* the last token if it may be the kernel's name */
    size_t settled_uses; /* those after this are of a word that may yet be an argument's type */
} head;

typedef struct search {
    kn_expander x;
    kn_outline *outline;
    kn_arena *arena;
    head head;
} search;

static void start_head(head *h)
{
    *h = (head){.found = {.lexemes = h->found.lexemes, .uses = h->found.uses}};
    h->found.lexemes.count = h->found.uses.count = 0;
}

static void *copy_of(const search *s, const void *items, size_t count, size_t size)
{
    return kn_arena_copy(s->arena, items, count * size);
}

static kn_token kept(const search *s, kn_expanded word)
{
    if (!word.written) word.token.text = copy_of(s, word.token.text, word.token.size, 1);
    return word.token.text ? word.token : (kn_token){0};
}

static void add_definition(search *s)
{
    kn_definition found = s->head.found;
    found.lexemes.items = copy_of(s, found.lexemes.items, found.lexemes.count, sizeof(size_t));
    found.uses.items = copy_of(s, found.uses.items, found.uses.count, sizeof *found.uses.items);
    found.lexemes.capacity = found.lexemes.count;
    found.uses.capacity = found.uses.count;
    kn_definition *added = s->arena->failed ? NULL : KN_PUSH(s->arena, s->outline->definitions);
    if (added) *added = found;
}

static bool is_name(kn_token token)
{
    return token.kind == KN_TOKEN_WORD && !kn_token_is(token, "__attribute__") &&
           !kn_token_is(token, "__attribute");
}

/* An argument's name is the last word before its comma. */
static void read_argument_word(search *s, kn_expanded word)
{
    head *h = &s->head;
    const kn_token name = kept(s, word);
    h->found.uses.count = h->settled_uses;
    for (const kn_token_origin *origin = word.origin; origin; origin = origin->next) {
        kn_argument_use *use = KN_PUSH(s->x.arena, h->found.uses);
        if (use)
            *use = (kn_argument_use){name, origin->lexeme, word.written ? word.written : s->x.site};
    }
}

static void read_after_keyword(search *s, kn_expanded next)
{
    head *h = &s->head;
    const kn_token token = next.token, word = h->word;
    h->word = (kn_token){0};
    h->depth += kn_token_is(token, "(") + kn_token_is(token, "[");
    h->depth -= kn_token_is(token, ")") + kn_token_is(token, "]");
    h->in_list &= h->depth > 0;
    if (word.size && kn_token_is(token, "(")) {
        h->found.name = word;
        h->in_list = true;
    } else if (!h->found.name.size && h->depth == 0 && is_name(token)) {
        h->word = kept(s, next);
        h->found.site = s->x.site;
        h->found.place = next.written && !token.in_directive ? next.written : s->x.site;
    } else if (h->in_list && h->depth == 1) {
        if (kn_token_is(token, ",")) h->settled_uses = h->found.uses.count;
        if (is_name(token)) read_argument_word(s, next);
    }
}

static void read_token(search *s, kn_expanded next)
{
    head *h = &s->head;
    const kn_token token = next.token;
    const bool is_code = token.kind != KN_TOKEN_COMMENT;
    const bool keyword = is_code && kn_is_kernel_keyword(token);
    if (keyword && h->found.name.size) start_head(h); /* that was another #if branch's head */
    h->found.conditional |= s->x.conditional;
    for (const kn_token_origin *origin = next.origin; origin; origin = origin->next) {
        size_t *lexeme = KN_PUSH(s->x.arena, h->found.lexemes);
        if (lexeme) *lexeme = origin->lexeme;
    }
    if (token.kind == KN_TOKEN_MARK && strchr("{};", *token.text)) {
        if (*token.text == '{' && h->found.name.size) add_definition(s);
        start_head(h);
    } else if (keyword) {
        h->is_kernel = true;
    } else if (h->is_kernel && is_code) {
        read_after_keyword(s, next);
    }
}

void kn_find_definitions(const kn_source *source, kn_outline *outline, const bool *live_branches)
{
    kn_arena *arena = source->text.arena;
    kn_arena macros = {.heap = arena->heap}, scratch = {.heap = arena->heap};
    search s = {
        {source, outline, live_branches, &macros, .scratch = &scratch}, outline, .arena = arena};
    outline->definitions.count = 0;
    for (kn_expanded next; (next = kn_next_expanded(&s.x)).token.kind;) read_token(&s, next);
    arena->failed |= macros.failed || scratch.failed;
    kn_arena_free(&macros);
    kn_arena_free(&scratch);
}
