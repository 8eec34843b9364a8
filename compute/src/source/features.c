/* Whether a kernel, through any function or macro, can see how it was launched. */
#include "source/outline.h"

#include <stdlib.h>

static bool starts_with(kn_token token, const char *prefix)
{
    return token.size >= strlen(prefix) && memcmp(token.text, prefix, strlen(prefix)) == 0;
}

static bool ends_with(kn_token token, kn_token ending)
{
    return token.size >= ending.size &&
           memcmp(token.text + token.size - ending.size, ending.text, ending.size) == 0;
}

static uint32_t features_of_word(kn_token word)
{
    static const char *const of_size[] = {"get_global_size", "get_global_offset",
                                          "get_global_linear_id"};
    static const char *const of_groups[] = {"local", "__local", "barrier",
                                            "asm",   "__asm",   "__asm__"};
    static const char *const group_prefixes[] = {
        "get_local_",        "get_group_id",    "get_num_",   "get_enqueued_",
        "get_sub_group_",    "work_group_",     "sub_group_", "__builtin_amdgcn_",
        "async_work_group_", "intel_sub_group_"};
    for (size_t i = 0; i < KN_COUNT(of_size); i++)
        if (kn_token_is(word, of_size[i])) return KN_USES_SIZE;
    for (size_t i = 0; i < KN_COUNT(of_groups); i++)
        if (kn_token_is(word, of_groups[i])) return KN_USES_SIZE | KN_USES_GROUPS;
    for (size_t i = 0; i < KN_COUNT(group_prefixes); i++)
        if (starts_with(word, group_prefixes[i])) return KN_USES_SIZE | KN_USES_GROUPS;
    /* The start of a name that a macro pastes together. */
    if (starts_with(word, "get_") && word.text[word.size - 1] == '_')
        return KN_USES_SIZE | KN_USES_GROUPS;
    return 0;
}

static uint32_t features_of_everything(const kn_outline *outline)
{
    uint32_t features = 0;
    for (size_t i = 0; i < outline->lexemes.count; i++)
        if (outline->lexemes.items[i].token.kind == KN_TOKEN_WORD)
            features |= features_of_word(outline->lexemes.items[i].token);
    return features;
}

typedef struct named_symbol {
    kn_token name;
    const kn_symbol *symbol;
    bool reached;
} named_symbol;

typedef struct search {
    named_symbol *by_name;
    size_t count;
    const kn_symbol **to_read;
    size_t to_read_count;
} search;

static int compare_names(const void *left, const void *right)
{
    const kn_token a = ((const named_symbol *)left)->name, b = ((const named_symbol *)right)->name;
    return a.size != b.size ? (a.size < b.size ? -1 : 1) : memcmp(a.text, b.text, a.size);
}

/* Queues every symbol of that name: each branch of an #if may have one. */
static void reach(search *s, kn_token name)
{
    named_symbol *found =
        bsearch(&(named_symbol){.name = name}, s->by_name, s->count, sizeof *found, compare_names);
    if (!found || found->reached) return;
    while (found > s->by_name && kn_same_token(found[-1].name, name)) found--;
    for (; found < s->by_name + s->count && kn_same_token(found->name, name); found++) {
        found->reached = true;
        s->to_read[s->to_read_count++] = found->symbol;
    }
}

/* A macro at file scope may define functions whose names and bodies the outline does not show. */
static bool macros_define_functions(const search *s, const kn_outline *outline)
{
    for (size_t i = 0; i < outline->outer_words.count; i++) {
        const kn_token word = outline->lexemes.items[outline->outer_words.items[i]].token;
        const named_symbol *found = bsearch(&(named_symbol){.name = word}, s->by_name, s->count,
                                            sizeof *found, compare_names);
        if (!found || !outline->lexemes.items[found->symbol->first].token.in_directive) continue;
        for (size_t j = found->symbol->body; j < found->symbol->end; j++)
            if (kn_token_is(outline->lexemes.items[j].token, "(")) return true;
    }
    return false;
}

/* Whether the lexeme is the last of a pasted name, and not one of its macro's parameters. */
static bool is_fixed_ending(const kn_outline *outline, const kn_symbol *macro, size_t index)
{
    const kn_lexeme *lexemes = outline->lexemes.items;
    const kn_token token = lexemes[index].token;
    if (index >= macro->end || token.kind == KN_TOKEN_MARK || starts_with(token, "__VA_") ||
        kn_is_paste(lexemes[kn_lexeme_after(outline, index)].token))
        return false;
    for (size_t i = macro->body; i < macro->end && !kn_token_is(lexemes[i].token, ")"); i++)
        if (kn_same_token(lexemes[i].token, token)) return false;
    return true;
}

/* Those that a word has only with the ending: `get_global` with `_size`, say. */
static uint32_t features_when_pasted(kn_token word, kn_token ending)
{
    char name[64];
    if (features_of_word(word) || word.size + ending.size > sizeof name) return 0;
    memcpy(name, word.text, word.size);
    memcpy(name + word.size, ending.text, ending.size);
    return features_of_word((kn_token){.text = name, .size = word.size + ending.size});
}

/* Pasting may make any name, but `a##_end` only one that ends that way. `index` is of the ##. */
static uint32_t follow_paste(search *s, const kn_outline *outline, const kn_symbol *macro,
                             size_t index)
{
    const size_t after = kn_lexeme_after(outline, index + 1);
    if (!is_fixed_ending(outline, macro, after)) return features_of_everything(outline);
    const kn_token ending = outline->lexemes.items[after].token;
    uint32_t features = 0;
    for (size_t i = 0; i < outline->lexemes.count; i++) {
        const kn_token word = outline->lexemes.items[i].token;
        if (word.kind != KN_TOKEN_WORD) continue;
        features |= features_when_pasted(word, ending);
        if (ends_with(word, ending)) reach(s, word);
    }
    return features;
}

uint32_t kn_features_of(kn_arena *arena, const kn_outline *outline, const char *kernel)
{
    const kn_lexeme *lexemes = outline->lexemes.items;
    search s = {.count = outline->symbols.count};
    s.by_name = kn_arena_take(arena, s.count, sizeof *s.by_name);
    s.to_read = kn_arena_take(arena, s.count, sizeof *s.to_read);
    if (!s.by_name || !s.to_read || outline->irregular) return features_of_everything(outline);
    for (size_t i = 0; i < s.count; i++) {
        const kn_symbol *symbol = &outline->symbols.items[i];
        s.by_name[i] = (named_symbol){lexemes[symbol->name].token, symbol, false};
    }
    qsort(s.by_name, s.count, sizeof *s.by_name, compare_names);

    reach(&s, (kn_token){.text = kernel, .size = (uint32_t)strlen(kernel)});
    if (!s.to_read_count || macros_define_functions(&s, outline))
        return features_of_everything(outline);
    uint32_t features = 0;
    while (s.to_read_count && !(features & KN_USES_GROUPS)) {
        const kn_symbol *symbol = s.to_read[--s.to_read_count];
        for (size_t i = symbol->first + 1; i < symbol->end; i++) {
            const kn_token token = lexemes[i].token;
            if (kn_is_paste(token)) features |= follow_paste(&s, outline, symbol, i);
            if (token.kind != KN_TOKEN_WORD) continue;
            features |= features_of_word(token);
            reach(&s, token);
        }
    }
    return features;
}
