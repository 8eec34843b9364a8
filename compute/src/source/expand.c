#include "source/lexer.h"
#include "source/source.h"

#include <errno.h>

/* What the expansion has learnt of a file. */
typedef struct file_state {
    const char *text; /* without a BOM, and with \n line ends */
    kn_token guard;   /* the macro of an include guard around all of it */
    uint32_t guard_line;
    bool once;    /* #pragma once */
    bool settled; /* it is guarded and was surely included, so including it again does nothing */
    int open;     /* how often it is on the include stack */
} file_state;

typedef struct expansion {
    const kn_desc *hooks;
    const kn_recipe *recipe;
    kn_source *source;
    kn_arena *arena;
    kn_problem *problem;
    KN_ARRAY(file_state) states; /* as source->files */
    size_t depth, includes, bytes;
} expansion;

static size_t bom_size(const kn_file *file)
{
    return file->size >= 3 && memcmp(file->bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}

static const char *plain_text(kn_arena *arena, const kn_file *file)
{
    char *text = kn_arena_take(arena, file->size + 2, 1), *out = text;
    if (!text) return NULL;
    for (const char *in = file->bytes + bom_size(file); *in; in++)
        if (in[0] != '\r' || in[1] != '\n') *out++ = (char)(*in == '\r' ? '\n' : *in);
    *out = '\n';
    return text;
}

size_t kn_stored_offset(const kn_file *file, kn_place place)
{
    const char *at = file->bytes + bom_size(file);
    for (uint32_t line = 1; line < place.line && *at; at++)
        line += at[0] == '\n' || (at[0] == '\r' && at[1] != '\n');
    return (size_t)(at - file->bytes) + place.column - 1;
}

kn_place kn_place_on_line(const kn_source *source, size_t line, uint32_t column)
{
    const kn_line *from = &source->lines.items[KN_MIN(line, source->lines.count - 1)];
    return (kn_place){source->files.items[from->file].path, from->number, column};
}

kn_place kn_place_of(const kn_source *source, const char *at)
{
    const size_t offset = (size_t)(at - source->text.bytes);
    size_t low = 0, high = source->lines.count;
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        *(source->lines.items[middle].offset <= offset ? &low : &high) = middle;
    }
    return kn_place_on_line(source, low, (uint32_t)(offset - source->lines.items[low].offset) + 1);
}

/* Appends text that starts on the file's line `number`, and ends the last line if it is open. */
static void emit(expansion *x, size_t file, uint32_t number, const char *text, const char *end)
{
    kn_source *source = x->source;
    for (; text < end; number++) {
        const char *newline = memchr(text, '\n', (size_t)(end - text));
        const char *stop = newline ? newline : end;
        kn_line *line = KN_PUSH(x->arena, source->lines);
        if (!line) return;
        *line = (kn_line){(uint32_t)source->text.size, (uint32_t)file, number, false};
        kn_text_add(&source->text, text, (size_t)(stop - text));
        kn_text_add(&source->text, "\n", 1);
        text = newline ? newline + 1 : end;
    }
}

static void emit_line(expansion *x, size_t file, uint32_t number, const char *line)
{
    if (line) emit(x, file, number, line, line + strlen(line));
}

static void emit_fault(expansion *x, size_t file, uint32_t number, const char *message)
{
    const char **fault = KN_PUSH(x->arena, x->source->faults);
    if (!fault) return;
    *fault = message ? message : "";
    emit_line(
        x, file, number,
        kn_arena_format(x->arena, "#error " KN_FAULT_MARK "%zu", x->source->faults.count - 1));
}

static kn_token next_code(kn_lexer *lexer)
{
    kn_token token;
    do token = kn_next_token(lexer);
    while (token.kind == KN_TOKEN_COMMENT || token.kind == KN_TOKEN_NEWLINE);
    return token;
}

static bool opens_condition(kn_token name)
{
    return kn_token_is(name, "if") || kn_token_is(name, "ifdef") || kn_token_is(name, "ifndef");
}

/* Finds `#pragma once`, or `#ifndef X`, `#define X` and their #endif around everything. */
static void find_guard(file_state *state)
{
    kn_lexer lexer = {.at = state->text};
    kn_token head[6];
    for (size_t i = 0; i < KN_COUNT(head); i++) head[i] = next_code(&lexer);
    bool guarded = head[0].kind == KN_TOKEN_DIRECTIVE && kn_token_is(head[1], "ifndef") &&
                   head[3].kind == KN_TOKEN_DIRECTIVE && kn_token_is(head[4], "define") &&
                   kn_same_token(head[2], head[5]);

    lexer = (kn_lexer){.at = state->text};
    int depth = 0;
    for (kn_token token; (token = next_code(&lexer)).kind;) {
        if (depth == 0 && token.text != head[0].text) guarded = false;
        if (token.kind != KN_TOKEN_DIRECTIVE) continue;
        const kn_token name = kn_next_on_line(&lexer);
        if (depth == 1 && (kn_token_is(name, "else") || kn_token_is(name, "elif"))) guarded = false;
        depth += opens_condition(name) - kn_token_is(name, "endif");
        state->once |= kn_token_is(name, "pragma") && kn_token_is(kn_next_on_line(&lexer), "once");
    }
    if (guarded) state->guard = head[2];
    state->guard_line = guarded ? head[0].line : 0;
}

/* The array moves as files are found, so no state is kept across an include. */
static file_state *state_of(expansion *x, size_t file)
{
    while (x->states.count <= file)
        if (!KN_PUSH(x->arena, x->states)) return NULL;
    file_state *state = &x->states.items[file];
    if (!state->text && (state->text = plain_text(x->arena, &x->source->files.items[file])))
        find_guard(state);
    return state->text ? state : NULL;
}

static const char *why_unreadable(expansion *x, const kn_file *file)
{
    if (!file->bytes && file->error == EFBIG) return "it is larger than 16 MiB";
    if (!file->bytes) return kn_arena_string(x->arena, strerror(file->error));
    if (memchr(file->bytes, 0, file->size)) return "it is UTF-16 or not text; save it as UTF-8";
    return NULL;
}

static kn_status expand_file(expansion *x, size_t file, bool surely);

static kn_status expand_include(expansion *x, size_t from, uint32_t number, kn_token operand,
                                bool surely)
{
    const bool quoted = *operand.text == '"';
    const size_t size = strcspn(operand.text + (*operand.text != 0), quoted ? "\"\n" : ">\n");
    if ((!quoted && *operand.text != '<') || operand.text[1 + size] != (quoted ? '"' : '>')) {
        emit_fault(x, from, number, "#include needs a \"file\" or a <file>, written out");
        return KN_OK;
    }
    const char *name = kn_arena_copy(x->arena, operand.text + 1, size);
    const size_t file =
        name ? kn_find_include(x->hooks, x->recipe, x->source, from, name, quoted) : SIZE_MAX;
    if (file == SIZE_MAX) return kn_blame_memory(x->problem);

    const char *why = why_unreadable(x, &x->source->files.items[file]);
    if (!why) {
        const file_state *state = state_of(x, file);
        if (!state) return kn_blame_memory(x->problem);
        if (state->settled || (state->open && (state->once || state->guard.size))) return KN_OK;
        /* One more round is let through, as a guard of another form may yet end the cycle. */
        if (state->open > 1) why = "it includes itself without end; give it an include guard";
        if (x->depth >= KN_DEEPEST_INCLUDE) why = "includes are nested more than 64 deep";
    }
    if (!why) return expand_file(x, file, surely);
    emit_fault(x, from, number, kn_arena_format(x->arena, "cannot include '%s': %s", name, why));
    return KN_OK;
}

static void unsettle(expansion *x, kn_token macro)
{
    for (size_t i = 0; i < x->states.count; i++)
        if (x->states.items[i].guard.size && kn_same_token(x->states.items[i].guard, macro))
            x->states.items[i].settled = false;
}

static void mark_always_true(expansion *x)
{
    if (x->source->lines.count)
        x->source->lines.items[x->source->lines.count - 1].always_true = true;
}

static kn_status expand_text(expansion *x, size_t file, const file_state state, bool surely)
{
    kn_lexer lexer = {.at = state.text};
    const char *pending = state.text; /* not yet emitted; it starts a line */
    uint32_t pending_number = 1;
    int depth = state.guard.size ? -1 : 0;

    for (kn_token hash; (hash = kn_next_token(&lexer)).kind;) {
        if (hash.kind != KN_TOKEN_DIRECTIVE) continue;
        const kn_token name = kn_next_on_line(&lexer), operand = kn_next_on_line(&lexer);
        depth += opens_condition(name) - kn_token_is(name, "endif");
        if (kn_token_is(name, "undef")) unsettle(x, operand);

        const bool includes = kn_token_is(name, "include");
        const bool guards = surely && state.guard.size && hash.line == state.guard_line;
        const bool says_once = kn_token_is(name, "pragma") && kn_token_is(operand, "once");
        if (!includes && !guards && !says_once) continue;

        kn_token end;
        do end = kn_next_token(&lexer);
        while (end.kind != KN_TOKEN_NEWLINE && end.kind != KN_TOKEN_END);
        emit(x, file, pending_number, pending, guards ? lexer.at : hash.text);
        pending = lexer.at;
        pending_number = lexer.line + 1;
        if (guards) mark_always_true(x);
        if (includes) KN_TRY(expand_include(x, file, hash.line + 1, operand, surely && depth <= 0));
    }
    emit(x, file, pending_number, pending, lexer.at);
    return KN_OK;
}

/* `surely`: no #if can hide this inclusion. */
static kn_status expand_file(expansion *x, size_t file, bool surely)
{
    x->bytes += x->source->files.items[file].size;
    if (++x->includes > KN_MOST_INCLUDES || x->bytes > KN_LARGEST_SOURCE)
        return kn_blame(x->problem, KN_ERROR_BUILD,
                        "with its includes it has more than 16 MiB of text or %d inclusions",
                        KN_MOST_INCLUDES);
    if (!state_of(x, file)) return kn_blame_memory(x->problem);
    const file_state state = x->states.items[file];
    x->states.items[file].settled = surely && (state.once || state.guard.size);

    if (state.once) {
        emit_line(x, file, 1, kn_arena_format(x->arena, "#ifndef KNEAD_ONCE_%zu", file));
        if (surely) mark_always_true(x);
        emit_line(x, file, 1, kn_arena_format(x->arena, "#define KNEAD_ONCE_%zu", file));
    }
    x->states.items[file].open++;
    x->depth++;
    KN_TRY(expand_text(x, file, state, surely));
    x->depth--;
    x->states.items[file].open--;
    if (state.once) emit_line(x, file, 1, "#endif");
    return KN_OK;
}

/* As #define lines, since drivers each split -D options in their own way. */
static kn_status emit_define(expansion *x, size_t file, const char *define)
{
    const size_t name_size = strcspn(define, "=");
    const char *value = define[name_size] ? define + name_size + 1 : "1";
    const char *line =
        kn_arena_format(x->arena, "#define %.*s %s\n", (int)name_size, define, value);
    if (!line) return kn_blame_memory(x->problem);

    size_t word = 0;
    while (kn_is_word_character(define[word])) word++;
    kn_lexer lexer = {.at = line};
    while (kn_next_on_line(&lexer).kind > KN_TOKEN_NEWLINE) continue;
    const bool named = word && !kn_is_digit(*define) && (word == name_size || define[word] == '(');
    const bool one_line = !strpbrk(define, "\r\n") && strchr(lexer.at, '\n') && !lexer.line;
    if (!named || !one_line)
        return kn_blame(x->problem, KN_ERROR_USAGE,
                        "the define '%s' is not NAME or NAME=VALUE, on one line of its own",
                        define);
    emit_line(x, file, 1, line);
    return KN_OK;
}

kn_status kn_expand(const kn_desc *hooks, const kn_recipe *recipe, kn_source *source,
                    kn_problem *problem)
{
    expansion x = {hooks, recipe, source, source->text.arena, .problem = problem};
    const size_t file = source->main_file = kn_find_main_file(hooks, recipe, source);
    if (file == SIZE_MAX || x.arena->failed) return kn_blame_memory(problem);
    for (const char *const *define = recipe->defines; *define; define++)
        KN_TRY(emit_define(&x, file, *define));

    const char *why = why_unreadable(&x, &source->files.items[file]);
    if (why)
        return kn_blame(problem, KN_ERROR_FILE, "cannot read %s: %s",
                        source->files.items[file].path, why);
    const file_state *state = state_of(&x, file);
    if (state && !next_code(&(kn_lexer){.at = state->text}).kind)
        return kn_blame(problem, KN_ERROR_BUILD, "the file is empty");
    KN_TRY(expand_file(&x, file, true));
    return x.arena->failed ? kn_blame_memory(problem) : KN_OK;
}
