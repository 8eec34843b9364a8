/* The text that the compiler is given. */
#include "compile/build.h"

/* Blanks keep every later token at its line and column. None are left at a line's end, so that
 * editing a comment there leaves the same text, and the same binary. */
static void render_comment(kn_text *out, kn_token comment)
{
    const bool ends_line = *kn_skip_blanks(comment.text + comment.size) == '\n';
    const char *last_line = comment.text;
    for (const char *c = comment.text; c < comment.text + comment.size; c++) {
        if (*c != '\n') continue;
        kn_text_format(out, comment.in_directive ? " \\\n" : "\n");
        last_line = c + 1;
    }
    if (!ends_line) kn_text_format(out, "%*s", (int)(comment.text + comment.size - last_line), "");
    /* A backslash before the comment must not come to end the line. */
    size_t end = out->size;
    while (ends_line && end && kn_is_blank(out->bytes[end - 1])) end--;
    if (ends_line && end && out->bytes[end - 1] == '\\') kn_text_format(out, "/**/");
}

const char *kn_render(const kn_build *build, kn_arena *arena, bool mark_branches)
{
    const kn_outline *outline = &build->outline;
    kn_text out = {.arena = arena};
    const char *done = build->source.text.bytes;
    size_t branch = mark_branches ? 0 : outline->branch_starts.count, tunable = 0;

    for (size_t i = 1; i < outline->lexemes.count; i++) {
        const kn_token token = outline->lexemes.items[i].token;
        for (; branch < outline->branch_starts.count &&
               outline->branch_starts.items[branch] <= token.text;
             branch++) {
            kn_text_add(&out, done, (size_t)(outline->branch_starts.items[branch] - done));
            kn_text_format(&out, "#define KNEAD_BRANCH_%zu\n", branch + 1);
            done = outline->branch_starts.items[branch];
        }
        const bool tuned = tunable < build->tunables.count &&
                           build->tunables.items[tunable].text_start == token.text;
        const bool is_line = !token.in_directive && kn_token_is(token, "__LINE__");
        if (token.text < done || !(tuned || is_line || token.kind == KN_TOKEN_COMMENT)) continue;
        kn_text_add(&out, done, (size_t)(token.text - done));
        if (tuned) {
            kn_text_format(&out, "%s", build->tunables.items[tunable].value);
            done = build->tunables.items[tunable++].text_end;
            continue;
        }
        if (is_line)
            kn_text_format(&out, "%-8u", kn_place_of(&build->source, token.text).line);
        else
            render_comment(&out, token);
        done = token.text + token.size;
    }
    kn_text_format(&out, "%s", done);
    return arena->failed ? NULL : out.bytes;
}
