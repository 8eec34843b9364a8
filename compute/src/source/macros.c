/* C's rules of macro replacement (C99 6.10.3), but for the text of a #stringified argument. */
#include "source/macros.h"

/* For one outermost call. Past these, its remaining macros are left as they are. */
enum { MOST_TOKENS = 1 << 20, DEEPEST_ARGUMENT = 256 };

typedef KN_ARRAY(kn_expanded) token_list;

typedef struct kn_macro {
    kn_token name;
    KN_ARRAY(kn_token) parameters;
    KN_ARRAY(size_t) body; /* lexemes, without the comments */
    bool defined, takes_arguments, variadic;
    bool conditional; /* its last #define or #undef is under an #if */
    bool active;      /* its replacement is being read */
} kn_macro;

typedef struct kn_pending {
    kn_expanded item;
    kn_macro *ends; /* instead of a token: the end of this macro's replacement */
} kn_pending;

typedef struct argument {
    token_list given, expanded;
    bool is_expanded;
} argument;

typedef struct call {
    const kn_macro *macro;
    kn_expanded name;
    argument *arguments;
    token_list result;
} call;

static kn_token token_at(const kn_expander *x, size_t lexeme)
{
    return x->outline->lexemes.items[lexeme].token;
}

/* ---- Definitions ---------------------------------------------------------------------------- */

/* The name's slot, which is empty if it was never defined. */
static kn_macro *slot_of(const kn_expander *x, kn_token name)
{
    size_t slot = (size_t)(kn_hash_bytes(name.text, name.size).low % x->macro_slots);
    while (x->macros[slot].name.size && !kn_same_token(x->macros[slot].name, name))
        slot = (slot + 1) % x->macro_slots;
    return &x->macros[slot];
}

/* Returns the lexeme after the list. */
static size_t read_parameters(kn_expander *x, kn_macro *macro, size_t lexeme, size_t end)
{
    static const kn_token unnamed = {.text = "__VA_ARGS__", .size = sizeof "__VA_ARGS__" - 1};
    bool named = false;
    for (; lexeme < end && !kn_token_is(token_at(x, lexeme), ")");
         lexeme = kn_lexeme_after(x->outline, lexeme)) {
        const kn_token token = token_at(x, lexeme);
        const bool dot = kn_token_is(token, "."), word = token.kind == KN_TOKEN_WORD;
        kn_token *added = word || (dot && !named) ? KN_PUSH(x->arena, macro->parameters) : NULL;
        if (added) *added = word ? token : unnamed;
        named = word || dot;
        macro->variadic |= dot;
    }
    return lexeme + 1;
}

static void read_directive(kn_expander *x, size_t hash, size_t end)
{
    const size_t verb = kn_lexeme_after(x->outline, hash), name = kn_lexeme_after(x->outline, verb);
    if (name >= end) return;
    const kn_token word = token_at(x, name);
    const bool defines = kn_token_is(token_at(x, verb), "define");
    if (!defines && !kn_token_is(token_at(x, verb), "undef")) return;
    kn_macro *macro = slot_of(x, word);
    if (!defines && !macro->name.size) return;
    *macro = (kn_macro){word, .defined = defines, .takes_arguments = word.text[word.size] == '(',
                        .conditional = x->outline->lexemes.items[hash].branch != 0};
    const size_t body =
        macro->takes_arguments ? read_parameters(x, macro, name + 1, end) : name + 1;
    for (size_t lexeme = body; lexeme < end; lexeme++) {
        if (token_at(x, lexeme).kind == KN_TOKEN_COMMENT) continue;
        size_t *added = KN_PUSH(x->arena, macro->body);
        if (added) *added = lexeme;
    }
}

/* ---- Functions' bodies ---------------------------------------------------------------------- */

static bool is_macro(const kn_expander *x, const kn_symbol *symbol)
{
    return token_at(x, symbol->first).kind == KN_TOKEN_DIRECTIVE;
}

static bool has_paired_braces(const kn_expander *x, const kn_symbol *symbol)
{
    int depth = 0;
    for (size_t i = symbol->body; i < symbol->end && depth >= 0; i++)
        depth += kn_token_is(token_at(x, i), "{") - kn_token_is(token_at(x, i), "}");
    return depth == 0;
}

/* Whether a macro in a function's body could end that function, or change a later kernel's name. */
static bool bodies_matter(const kn_expander *x)
{
    const kn_outline *outline = x->outline;
    for (size_t i = 0; i < outline->symbols.count; i++) {
        const kn_symbol *symbol = &outline->symbols.items[i];
        if (is_macro(x, symbol) && !has_paired_braces(x, symbol)) return true;
    }
    for (size_t i = 0; i < outline->lexemes.count; i++)
        if (kn_token_is(token_at(x, i), "__COUNTER__")) return true;
    return outline->irregular;
}

/* Unrolled code can be huge, above all where it is read by a definition that does not hold. */
static const bool *find_skipped(const kn_expander *x)
{
    const kn_outline *outline = x->outline;
    bool *skipped =
        bodies_matter(x) ? NULL : kn_arena_take(x->arena, outline->lexemes.count, sizeof *skipped);
    for (size_t i = 0; skipped && i < outline->symbols.count; i++) {
        const kn_symbol *symbol = &outline->symbols.items[i];
        if (is_macro(x, symbol) || !has_paired_braces(x, symbol)) continue;
        for (size_t k = symbol->body + 1; k + 1 < symbol->end; k++) skipped[k] = true;
    }
    return skipped;
}

/* ---- Reading -------------------------------------------------------------------------------- */

static const kn_token_origin *add_origin(kn_expander *x, size_t lexeme, const kn_token_origin *next)
{
    kn_token_origin *origin = kn_arena_take(x->scratch, 1, sizeof *origin);
    if (origin) *origin = (kn_token_origin){lexeme, next};
    return origin;
}

static kn_expanded as_number(kn_expander *x, kn_expanded word, size_t number)
{
    const char *text = kn_arena_format(x->scratch, "%zu", number);
    if (text) word.token = (kn_token){text, (uint32_t)strlen(text), .kind = KN_TOKEN_LITERAL};
    return word;
}

static kn_expanded read_code(kn_expander *x)
{
    while (x->cursor + 1 < x->outline->lexemes.count) {
        const size_t index = x->cursor++;
        const kn_lexeme *lexeme = &x->outline->lexemes.items[index];
        if (x->live_branches && !x->live_branches[lexeme->branch]) continue;
        if (lexeme->token.kind == KN_TOKEN_DIRECTIVE)
            read_directive(x, index, kn_directive_end(x->outline, index));
        if (lexeme->token.in_directive || lexeme->token.kind <= KN_TOKEN_COMMENT) continue;
        if (x->skipped && x->skipped[index]) continue;
        x->conditional |= lexeme->branch != 0;
        if (!x->site) x->site = index;
        const kn_expanded next = {lexeme->token, index, add_origin(x, index, NULL), false};
        if (!kn_token_is(next.token, "__LINE__")) return next;
        return as_number(x, next, kn_place_of(x->source, next.token.text).line); /* as kn_render */
    }
    return (kn_expanded){0};
}

static void push(kn_expander *x, kn_pending pending)
{
    kn_pending *added = KN_PUSH(x->arena, x->pending);
    if (added) *added = pending;
}

static void push_list(kn_expander *x, const token_list *list)
{
    for (size_t i = list->count; i-- > 0;) push(x, (kn_pending){.item = list->items[i]});
}

static void append(kn_expander *x, token_list *list, kn_expanded item)
{
    kn_expanded *added = KN_PUSH(x->scratch, *list);
    if (added) *added = item;
    x->spent++;
}

static void end_replacements(kn_expander *x)
{
    for (; x->pending.count && x->pending.items[x->pending.count - 1].ends; x->pending.count--)
        x->pending.items[x->pending.count - 1].ends->active = false;
}

static kn_expanded take(kn_expander *x)
{
    if (x->arena->failed || x->scratch->failed) return (kn_expanded){0};
    end_replacements(x);
    kn_expanded next = x->pending.count ? x->pending.items[--x->pending.count].item : read_code(x);
    next.is_final |= next.token.kind == KN_TOKEN_WORD && slot_of(x, next.token)->active;
    return next;
}

/* Returns false if no whole list follows. */
static bool take_arguments(kn_expander *x, call *c)
{
    const size_t count = c->macro->parameters.count;
    kn_expanded next = take(x);
    if (kn_token_is(next.token, "(") &&
        (c->arguments = kn_arena_take(x->scratch, count + 1, sizeof *c->arguments))) {
        size_t index = 0, depth = 0;
        while ((next = take(x)).token.kind) {
            if (!depth && kn_token_is(next.token, ")")) return true;
            depth = depth + kn_token_is(next.token, "(") - kn_token_is(next.token, ")");
            if (!depth && index + 1 < count && kn_token_is(next.token, ","))
                index++;
            else
                append(x, &c->arguments[index].given, next);
        }
    }
    push(x, (kn_pending){.item = next});
    return false;
}

/* ---- Replacing ------------------------------------------------------------------------------ */

static kn_expanded expand_next(kn_expander *x);

static const token_list *expand_argument(kn_expander *x, argument *of)
{
    if (of->is_expanded) return &of->expanded;
    of->is_expanded = true;
    push(x, (kn_pending){0}); /* an end, which keeps it from reading what follows the call */
    push_list(x, &of->given);
    x->depth++;
    for (kn_expanded next; (next = expand_next(x)).token.kind;)
        if (next.token.kind != KN_TOKEN_COMMENT) append(x, &of->expanded, next);
    x->depth--;
    return &of->expanded;
}

static argument *argument_named(const call *c, kn_token name)
{
    for (size_t i = 0; i < c->macro->parameters.count; i++)
        if (kn_same_token(c->macro->parameters.items[i], name)) return &c->arguments[i];
    return NULL;
}

static bool is_paste(const kn_expander *x, const kn_macro *macro, size_t index)
{
    return index + 1 < macro->body.count && kn_is_paste(token_at(x, macro->body.items[index]));
}

static void add_result(kn_expander *x, call *c, kn_expanded item, bool pasted)
{
    kn_expanded *left = pasted ? &c->result.items[c->result.count - 1] : NULL;
    if (!left || left->token.kind == KN_TOKEN_MARK || item.token.kind == KN_TOKEN_MARK ||
        x->spent > MOST_TOKENS) {
        append(x, &c->result, item);
        return;
    }
    const char *text = kn_arena_format(x->scratch, "%.*s%.*s", (int)left->token.size,
                                       left->token.text, (int)item.token.size, item.token.text);
    if (!text) return;
    left->token.text = text;
    left->token.size += item.token.size;
    left->written = 0;
    left->is_final = false;
    x->spent += left->token.size;
}

/* Adds what one lexeme of the body stands for. */
static void add_operand(kn_expander *x, call *c, size_t lexeme, bool as_given, bool pasted)
{
    argument *named = argument_named(c, token_at(x, lexeme));
    if (!named) {
        const kn_token_origin *origin = add_origin(x, lexeme, c->name.origin);
        add_result(x, c, (kn_expanded){token_at(x, lexeme), lexeme, origin, false}, pasted);
        return;
    }
    const token_list *list = as_given ? &named->given : expand_argument(x, named);
    for (size_t i = 0; i < list->count && x->spent <= MOST_TOKENS && !x->scratch->failed; i++) {
        kn_expanded item = list->items[i];
        item.origin = add_origin(x, lexeme, add_origin(x, c->name.origin->lexeme, item.origin));
        add_result(x, c, item, pasted && i == 0);
    }
    /* GNU's `, ## __VA_ARGS__` drops the comma before an empty list. */
    if (pasted && !list->count && c->macro->variadic &&
        kn_token_is(c->result.items[c->result.count - 1].token, ","))
        c->result.count--;
}

static void substitute(kn_expander *x, call *c)
{
    static const kn_token string = {"\"\"", 2, .kind = KN_TOKEN_LITERAL};
    const kn_macro *macro = c->macro;
    size_t joined = 0; /* where the result of the operands that ## joins starts */
    for (size_t i = 0; i < macro->body.count; i++) {
        const bool follows_paste = i + 2 < macro->body.count && is_paste(x, macro, i);
        if (follows_paste)
            i += 2;
        else
            joined = c->result.count;
        if (macro->takes_arguments && kn_token_is(token_at(x, macro->body.items[i]), "#")) {
            append(x, &c->result, (kn_expanded){string, .origin = c->name.origin});
            i++;
        } else {
            add_operand(x, c, macro->body.items[i], follows_paste || is_paste(x, macro, i + 1),
                        follows_paste && c->result.count > joined);
        }
    }
}

/* The two macros of the compiler's that go into names, to make them differ. */
static kn_expanded expand_built_in(kn_expander *x, kn_expanded word)
{
    if (kn_token_is(word.token, "__COUNTER__")) return as_number(x, word, x->counter++);
    if (!kn_token_is(word.token, "__LINE__")) return word;
    return as_number(x, word, token_at(x, x->cursor - 1).line + 1);
}

static kn_expanded expand_next(kn_expander *x)
{
    for (;;) {
        kn_expanded next = take(x);
        if (next.token.kind != KN_TOKEN_WORD || next.is_final || !next.origin) return next;
        kn_macro *macro = slot_of(x, next.token);
        x->conditional |= macro->conditional;
        if (!macro->defined) return expand_built_in(x, next);
        /* A copy, since a directive among the arguments may redefine it. */
        const kn_macro definition = *macro;
        call c = {&definition, next, .arguments = NULL};
        if (x->spent > MOST_TOKENS || x->depth > DEEPEST_ARGUMENT ||
            (definition.takes_arguments && !take_arguments(x, &c)))
            return next;
        substitute(x, &c);
        if (!c.result.count) {
            next.token.kind = KN_TOKEN_COMMENT;
            return next;
        }
        macro->active = true;
        push(x, (kn_pending){.ends = macro});
        push_list(x, &c.result);
    }
}

kn_expanded kn_next_expanded(kn_expander *x)
{
    if (!x->macros) {
        x->macro_slots = 2 * x->outline->symbols.count + 1; /* each #define is a symbol */
        x->macros = kn_arena_take(x->arena, x->macro_slots, sizeof *x->macros);
        x->skipped = find_skipped(x);
    }
    if (!x->macros || x->scratch->failed) return (kn_expanded){0};
    end_replacements(x);
    if (!x->pending.count) {
        kn_arena_reset(x->scratch);
        x->site = x->spent = 0;
        x->conditional = false;
    }
    return expand_next(x);
}
