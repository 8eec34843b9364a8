/* Finding the @tags in comments, and what each belongs to. */
#include "source/outline.h"

size_t kn_argument_before(const kn_outline *outline, const kn_annotation *annotation)
{
    const kn_lexeme *lexemes = outline->lexemes.items;
    if (!annotation->trails || kn_token_is(lexemes[annotation->code].token, "}")) return 0;
    size_t found = 0;
    for (size_t i = 0; i < outline->definitions.count; i++)
        for (size_t j = 0; j < outline->definitions.items[i].uses.count; j++) {
            const size_t lexeme = outline->definitions.items[i].uses.items[j].lexeme;
            if (lexeme < annotation->comment && lexeme > found) found = lexeme;
        }
    return lexemes[found].token.line == lexemes[annotation->comment].token.line ? found : 0;
}

static bool leads_to_head(const kn_definition *kernel, size_t lexeme)
{
    for (size_t i = 0; i < kernel->lexemes.count; i++)
        if (kernel->lexemes.items[i] == lexeme) return true;
    return false;
}

bool kn_belongs_to(const kn_outline *outline, const kn_annotation *annotation, size_t argument,
                   const kn_definition *kernel, kn_token *name)
{
    *name = (kn_token){0};
    for (size_t i = 0; i < kernel->uses.count; i++)
        if (kernel->uses.items[i].lexeme == argument) *name = kernel->uses.items[i].name;
    if (argument || annotation->follows_prose) return name->size != 0;
    /* One that ends a #define is about the macro, even if a kernel's head uses that. */
    if (outline->lexemes.items[annotation->comment].token.in_directive)
        return outline->lexemes.items[annotation->next].token.in_directive &&
               leads_to_head(kernel, annotation->next);
    return leads_to_head(kernel, annotation->trails ? annotation->code : annotation->next);
}

static kn_annotation annotation_in(const kn_outline *outline, size_t code, size_t comment,
                                   size_t next)
{
    const kn_lexeme *lexemes = outline->lexemes.items;
    kn_annotation annotation = {.code = code,
                                .comment = comment,
                                .next = next,
                                .trails =
                                    code && lexemes[code].token.line == lexemes[comment].token.line,
                                .branch = lexemes[comment].branch};
    if (!lexemes[comment].token.in_directive) return annotation;
    while (code > 1 && lexemes[code - 1].token.kind != KN_TOKEN_DIRECTIVE) code--;
    if (kn_token_is(lexemes[code].token, "define")) annotation.define = code;
    return annotation;
}

static bool starts_tag(const char *at, const char *line)
{
    return at[0] == '@' && kn_is_word_character(at[1]) && (at == line || kn_is_blank(at[-1]));
}

/* Prose may mention a tag, so a line counts only if it starts with one or trails a declaration. */
static void read_comment_line(kn_arena *arena, kn_outline *outline, kn_annotation annotation,
                              const char *line, const char *end)
{
    while (line < end && (kn_is_blank(*line) || strchr("/*!<", *line))) line++;
    const char *at = line;
    if (annotation.trails || annotation.define)
        while (at < end && !starts_tag(at, line)) at++;
    annotation.follows_prose = at != line;

    while (at < end && starts_tag(at, line)) {
        annotation.tag.text = ++at;
        while (at < end && kn_is_word_character(*at)) at++;
        annotation.tag.size = (uint32_t)(at - annotation.tag.text);

        while (at < end && kn_is_blank(*at)) at++;
        annotation.text.text = at;
        /* A second comment on the line is prose about the first. */
        while (at < end && !starts_tag(at, line) && strncmp(at, " //", 3) != 0) at++;
        const char *stop = at;
        while (stop > annotation.text.text && kn_is_blank(stop[-1])) stop--;
        annotation.text.size = (uint32_t)(stop - annotation.text.text);

        kn_annotation *added = KN_PUSH(arena, outline->annotations);
        if (added) *added = annotation;
    }
}

static void read_comment(kn_arena *arena, kn_outline *outline, kn_annotation annotation,
                         kn_token comment)
{
    const char *line = comment.text + 2, *end = comment.text + comment.size;
    if (comment.text[1] == '*' && comment.size >= 4 && end[-1] == '/') end -= 2;
    while (line < end) {
        const char *newline = memchr(line, '\n', (size_t)(end - line));
        read_comment_line(arena, outline, annotation, line, newline ? newline : end);
        line = newline ? newline + 1 : end;
    }
}

void kn_find_annotations(kn_arena *arena, kn_outline *outline)
{
    const kn_lexeme *lexemes = outline->lexemes.items;
    size_t code = 0, next = 0;
    for (size_t i = 1; i < outline->lexemes.count; i++) {
        const kn_token token = lexemes[i].token;
        if (token.kind != KN_TOKEN_COMMENT) code = i;
        if (token.kind != KN_TOKEN_COMMENT || !memchr(token.text, '@', token.size)) continue;
        while (next <= i || lexemes[next].token.kind == KN_TOKEN_COMMENT) next++;
        read_comment(arena, outline, annotation_in(outline, code, i, next), token);
    }
}
