/* Finding the @tags in comments, and what each belongs to. */
#include "source/outline.h"

size_t kn_argument_before(const kn_outline *outline, const kn_remark *remark)
{
    const kn_piece *pieces = outline->pieces.items;
    if (!remark->trails || kn_token_is(pieces[remark->code].token, "}")) return 0;
    size_t found = 0;
    for (size_t i = 0; i < outline->definitions.count; i++)
        for (size_t j = 0; j < outline->definitions.items[i].uses.count; j++) {
            const size_t piece = outline->definitions.items[i].uses.items[j].piece;
            if (piece < remark->comment && piece > found) found = piece;
        }
    return pieces[found].token.line == pieces[remark->comment].token.line ? found : 0;
}

static bool leads_to_head(const kn_definition *kernel, size_t piece)
{
    for (size_t i = 0; i < kernel->pieces.count; i++)
        if (kernel->pieces.items[i] == piece) return true;
    return false;
}

bool kn_belongs_to(const kn_outline *outline, const kn_remark *remark, size_t argument,
                   const kn_definition *kernel, kn_token *name)
{
    *name = (kn_token){0};
    for (size_t i = 0; i < kernel->uses.count; i++)
        if (kernel->uses.items[i].piece == argument) *name = kernel->uses.items[i].name;
    if (argument || remark->follows_prose) return name->size != 0;
    /* One that ends a #define is about the macro, even if a kernel's head uses that. */
    if (outline->pieces.items[remark->comment].token.in_directive)
        return outline->pieces.items[remark->next].token.in_directive &&
               leads_to_head(kernel, remark->next);
    return leads_to_head(kernel, remark->trails ? remark->code : remark->next);
}

static kn_remark remark_in(const kn_outline *outline, size_t code, size_t comment, size_t next)
{
    const kn_piece *pieces = outline->pieces.items;
    kn_remark remark = {.code = code,
                        .comment = comment,
                        .next = next,
                        .trails = code && pieces[code].token.line == pieces[comment].token.line,
                        .branch = pieces[comment].branch};
    if (!pieces[comment].token.in_directive) return remark;
    while (code > 1 && pieces[code - 1].token.kind != KN_TOKEN_DIRECTIVE) code--;
    if (kn_token_is(pieces[code].token, "define")) remark.define = code;
    return remark;
}

static bool starts_tag(const char *at, const char *line)
{
    return at[0] == '@' && kn_is_word_character(at[1]) && (at == line || kn_is_blank(at[-1]));
}

/* Prose may mention a tag, so a line counts only if it starts with one or trails a declaration. */
static void read_comment_line(kn_arena *arena, kn_outline *outline, kn_remark remark,
                              const char *line, const char *end)
{
    while (line < end && (kn_is_blank(*line) || strchr("/*!<", *line))) line++;
    const char *at = line;
    if (remark.trails || remark.define)
        while (at < end && !starts_tag(at, line)) at++;
    remark.follows_prose = at != line;

    while (at < end && starts_tag(at, line)) {
        remark.tag.text = ++at;
        while (at < end && kn_is_word_character(*at)) at++;
        remark.tag.size = (uint32_t)(at - remark.tag.text);

        while (at < end && kn_is_blank(*at)) at++;
        remark.text.text = at;
        /* A second comment on the line is prose about the first. */
        while (at < end && !starts_tag(at, line) && strncmp(at, " //", 3) != 0) at++;
        const char *stop = at;
        while (stop > remark.text.text && kn_is_blank(stop[-1])) stop--;
        remark.text.size = (uint32_t)(stop - remark.text.text);

        kn_remark *added = KN_PUSH(arena, outline->remarks);
        if (added) *added = remark;
    }
}

static void read_comment(kn_arena *arena, kn_outline *outline, kn_remark remark, kn_token comment)
{
    const char *line = comment.text + 2, *end = comment.text + comment.size;
    if (comment.text[1] == '*' && comment.size >= 4 && end[-1] == '/') end -= 2;
    while (line < end) {
        const char *newline = memchr(line, '\n', (size_t)(end - line));
        read_comment_line(arena, outline, remark, line, newline ? newline : end);
        line = newline ? newline + 1 : end;
    }
}

void kn_find_remarks(kn_arena *arena, kn_outline *outline)
{
    const kn_piece *pieces = outline->pieces.items;
    size_t code = 0, next = 0;
    for (size_t i = 1; i < outline->pieces.count; i++) {
        const kn_token token = pieces[i].token;
        if (token.kind != KN_TOKEN_COMMENT) code = i;
        if (token.kind != KN_TOKEN_COMMENT || !memchr(token.text, '@', token.size)) continue;
        while (next <= i || pieces[next].token.kind == KN_TOKEN_COMMENT) next++;
        read_comment(arena, outline, remark_in(outline, code, i, next), token);
    }
}
