/* Finding the @tags in comments, and what each belongs to. */
#include "source/outline.h"

static const kn_symbol *next_kernel(const kn_outline *outline, size_t *cursor, size_t piece)
{
    for (; *cursor < outline->symbols.count; ++*cursor) {
        const kn_symbol *symbol = &outline->symbols.items[*cursor];
        if (symbol->is_kernel && symbol->end > piece) return symbol;
    }
    return NULL;
}

static kn_token argument_before(const kn_outline *outline, const kn_symbol *kernel, size_t comment)
{
    const kn_piece *pieces = outline->pieces.items;
    kn_token found = {0};
    size_t cursor = 0;
    for (size_t name; (name = kn_next_parameter(outline, kernel, &cursor)) && name < comment;)
        if (pieces[name].token.line == pieces[comment].token.line) found = pieces[name].token;
    return found;
}

/* `code` is the last piece before the comment that is no comment, and `next` the first after. */
static kn_remark owners_of(const kn_outline *outline, const kn_symbol *kernel, size_t code,
                           size_t comment, size_t next)
{
    const kn_piece *pieces = outline->pieces.items;
    kn_remark remark = {.branch = pieces[comment].branch};
    if (pieces[comment].token.in_directive) {
        while (code > 1 && pieces[code - 1].token.kind != KN_TOKEN_DIRECTIVE) code--;
        if (kn_token_is(pieces[code].token, "define")) remark.define = code;
    } else if (kernel) {
        const bool trails = code && pieces[code].token.line == pieces[comment].token.line;
        if (comment > kernel->first) remark.arg = argument_before(outline, kernel, comment);
        if (remark.arg.size || (next == kernel->first && !trails) ||
            (comment > kernel->first && comment < kernel->body))
            remark.kernel = pieces[kernel->name].token;
    }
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
    if (remark.arg.size || remark.define)
        while (at < end && !starts_tag(at, line)) at++;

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
    size_t code = 0, next = 0, kernel_cursor = 0;
    for (size_t i = 1; i < outline->pieces.count; i++) {
        const kn_token token = pieces[i].token;
        if (token.kind != KN_TOKEN_COMMENT) code = i;
        if (token.kind != KN_TOKEN_COMMENT || !memchr(token.text, '@', token.size)) continue;
        while (next <= i || pieces[next].token.kind == KN_TOKEN_COMMENT) next++;
        const kn_symbol *kernel = next_kernel(outline, &kernel_cursor, i);
        read_comment(arena, outline, owners_of(outline, kernel, code, i, next), token);
    }
}
