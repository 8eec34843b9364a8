#include "source/outline.h"

/* The file-scope item being read. */
typedef struct item {
    kn_symbol symbol; /* `name` is 0 until something looks like a function */
    bool started;
    int braces, parentheses;
} item;

typedef struct condition {
    uint32_t outer_branch;
    item before; /* each alternative starts from here, so that their braces count once */
    bool dead;   /* under #if 0, where anything may stand */
} condition;

typedef struct scan {
    const kn_source *source;
    kn_outline *outline;
    kn_arena *arena;
    item item;
    uint32_t branch;
    KN_ARRAY(condition) conditions;
} scan;

static kn_token token_at(const kn_outline *outline, size_t index)
{
    return outline->lexemes.items[KN_MIN(index, outline->lexemes.count - 1)].token;
}

size_t kn_lexeme_after(const kn_outline *outline, size_t index)
{
    do index++;
    while (token_at(outline, index).kind == KN_TOKEN_COMMENT);
    return index;
}

size_t kn_directive_end(const kn_outline *outline, size_t index)
{
    do index++;
    while (token_at(outline, index).in_directive &&
           token_at(outline, index).kind > KN_TOKEN_NEWLINE &&
           token_at(outline, index).kind != KN_TOKEN_DIRECTIVE);
    return index;
}

static void add_symbol(scan *s, kn_symbol symbol)
{
    kn_symbol *added = KN_PUSH(s->arena, s->outline->symbols);
    if (added) *added = symbol;
}

static bool is_dead(const scan *s)
{
    return s->conditions.count && s->conditions.items[s->conditions.count - 1].dead;
}

static void start_branch(scan *s, size_t end)
{
    const kn_token last = token_at(s->outline, end - 1);
    const char *newline = strchr(last.text + last.size, '\n');
    const char **start = newline ? KN_PUSH(s->arena, s->outline->branch_starts) : NULL;
    if (!start) return;
    *start = newline + 1;
    s->branch = (uint32_t)s->outline->branch_starts.count;
}

static void end_item(scan *s, size_t end)
{
    s->item.symbol.end = end;
    if (s->item.symbol.body) add_symbol(s, s->item.symbol);
    s->item = (item){0};
}

/* A guard surely holds if nothing before it may have defined its macro, which is its last word. */
static bool is_fresh_guard(const scan *s, size_t hash, size_t end)
{
    const kn_outline *outline = s->outline;
    if (!s->source->lines.items[token_at(outline, hash).line].opens_guard) return false;
    while (end > hash && token_at(outline, --end).kind != KN_TOKEN_WORD) continue;
    for (size_t i = 0; i < outline->symbols.count; i++)
        if (kn_same_token(token_at(outline, outline->symbols.items[i].name),
                          token_at(outline, end)))
            return false;
    return true;
}

static void scan_condition(scan *s, size_t hash, size_t end)
{
    const size_t name_index = kn_lexeme_after(s->outline, hash);
    const kn_token name = token_at(s->outline, name_index);
    if (kn_opens_condition(name)) {
        const size_t operand = kn_lexeme_after(s->outline, name_index);
        const bool never = kn_token_is(name, "if") && kn_lexeme_after(s->outline, operand) >= end &&
                           kn_token_is(token_at(s->outline, operand), "0");
        const condition opened = {s->branch, s->item, never || is_dead(s)};
        condition *slot = KN_PUSH(s->arena, s->conditions);
        if (slot) *slot = opened;
        if (!is_fresh_guard(s, hash, end)) start_branch(s, end);
    } else if (s->conditions.count && kn_continues_condition(name)) {
        condition *open = &s->conditions.items[s->conditions.count - 1];
        open->dead = s->conditions.count > 1 && open[-1].dead;
        if (s->item.symbol.body && !open->before.symbol.body) end_item(s, hash);
        s->item = open->before;
        start_branch(s, end);
    } else if (s->conditions.count && kn_token_is(name, "endif")) {
        s->branch = s->conditions.items[--s->conditions.count].outer_branch;
    }
}

static void scan_directive(scan *s, size_t hash, size_t end)
{
    const size_t verb = kn_lexeme_after(s->outline, hash), name = kn_lexeme_after(s->outline, verb);
    if (verb >= end) return;
    if (kn_token_is(token_at(s->outline, verb), "define") && name < end)
        add_symbol(s, (kn_symbol){hash, name, name + 1, end});
    scan_condition(s, hash, end);
}

static bool is_one_of(kn_token token, const char *const *words)
{
    for (; *words; words++)
        if (kn_token_is(token, *words)) return true;
    return false;
}

static void scan_head_word(scan *s, size_t index)
{
    static const char *const of_types[] = {"struct", "union", "enum", "typedef", NULL};
    const kn_token word = token_at(s->outline, index);
    size_t *outer = KN_PUSH(s->arena, s->outline->outer_words);
    if (outer) *outer = index;
    if (is_one_of(word, of_types))
        s->item.symbol.name = 0;
    else if (!kn_token_is(word, "__attribute__") &&
             kn_token_is(token_at(s->outline, kn_lexeme_after(s->outline, index)), "("))
        s->item.symbol.name = index;
}

static void scan_code(scan *s, size_t index)
{
    const kn_token token = token_at(s->outline, index);
    item *now = &s->item;
    const bool starts_kernel = kn_is_kernel_keyword(token);
    if (starts_kernel && (now->braces || now->parentheses)) {
        s->outline->irregular = true;
        end_item(s, index);
    }
    /* What came before `kernel` was a macro's call, if it looked like a function. */
    if (!now->started || (starts_kernel && now->symbol.name))
        *now = (item){.symbol.first = index, .started = true};

    const bool outermost = !now->braces && !now->parentheses;
    if (token.kind == KN_TOKEN_WORD && outermost) scan_head_word(s, index);
    if (token.kind != KN_TOKEN_MARK) return;

    const char mark = *token.text;
    if (outermost && mark == '=') now->symbol.name = 0;
    if (outermost && mark == '{' && now->symbol.name) now->symbol.body = index;
    now->parentheses += (mark == '(') - (mark == ')');
    now->braces += (mark == '{') - (mark == '}');
    s->outline->irregular |= now->braces < 0 || now->parentheses < 0;
    if ((outermost && mark == ';') || (mark == '}' && now->braces <= 0 && now->symbol.body))
        end_item(s, index + 1);
}

static bool read_lexemes(kn_arena *arena, const kn_source *source, kn_outline *outline)
{
    /* Lexeme 0 is a blank, so that an index of 0 can mean none. */
    kn_lexeme *lexeme = KN_PUSH(arena, outline->lexemes);
    if (!lexeme) return false;
    lexeme->token = (kn_token){.text = source->text.bytes, .kind = KN_TOKEN_NEWLINE};
    for (kn_lexer lexer = {.at = source->text.bytes}; lexeme->token.kind != KN_TOKEN_END;) {
        const kn_token token = kn_next_token(&lexer);
        if (token.kind == KN_TOKEN_NEWLINE) continue;
        if (!(lexeme = KN_PUSH(arena, outline->lexemes))) return false;
        lexeme->token = token;
    }
    return true;
}

void kn_make_outline(const kn_source *source, kn_outline *outline)
{
    scan s = {.source = source, .outline = outline, .arena = source->text.arena};
    if (!read_lexemes(s.arena, source, outline)) return;

    kn_text declarations = {.arena = s.arena};
    size_t in_directive_until = 0;
    for (size_t i = 1; i + 1 < outline->lexemes.count; i++) {
        const kn_token token = token_at(outline, i);
        if (token.kind == KN_TOKEN_DIRECTIVE)
            scan_directive(&s, i, in_directive_until = kn_directive_end(outline, i));
        outline->lexemes.items[i].branch = s.branch;
        if (token.kind == KN_TOKEN_COMMENT) continue;
        if (token.in_directive || !s.item.symbol.body) {
            /* With the byte after it, which tells `#define F(x)` from `#define F (x)`. */
            kn_text_add(&declarations, token.text, token.size + 1);
            kn_text_add(&declarations, token.in_directive ? "#" : ";", 1);
        }
        if (i >= in_directive_until && !is_dead(&s)) scan_code(&s, i);
    }
    outline->irregular |= s.item.braces != 0;
    const kn_text *decisive = outline->irregular ? &source->text : &declarations;
    outline->declarations = kn_hash_bytes(decisive->bytes, decisive->size);
    kn_find_annotations(s.arena, outline);
}
