#include "common/bom.h"
#include "source/guards.h"
#include "source/source.h"

#include <errno.h>

/* What the expansion has learnt of a file. */
typedef struct file_state {
    const char *text; /* without a BOM, and with \n line ends */
    kn_guard guard;
    const char *macro; /* which is defined once the compiler has read it; NULL if it has no guard */
    size_t settled; /* 0, or 1 + the level of an open #if branch that has included and guards it */
    int open;       /* how often it is on the include stack */
    bool seen;
} file_state;

/* One copy of a file in the expanded text. */
typedef struct inclusion {
    size_t file;
    uint64_t way; /* a hash of the lines of the includes that lead to it */
    bool is_repeat;
} inclusion;

typedef struct expansion {
    const kn_desc *hooks;
    const kn_recipe *recipe;
    const kn_repeats *repeats;
    kn_source *source;
    kn_arena *arena;
    kn_problem *problem;
    KN_ARRAY(file_state) states; /* as source->files */
    size_t depth, includes, bytes;
    size_t level; /* how many #ifs are open, but for guards */
} expansion;

static const char *plain_text(kn_arena *arena, const kn_file *file)
{
    char *text = kn_arena_take(arena, file->size + 2, 1), *out = text;
    if (!text) return NULL;
    for (const char *in = file->bytes + kn_bom_size(file->bytes, file->size); *in; in++)
        if (in[0] != '\r' || in[1] != '\n') *out++ = (char)(*in == '\r' ? '\n' : *in);
    *out = '\n';
    return text;
}

size_t kn_stored_offset(const kn_file *file, kn_place place)
{
    const char *at = file->bytes + kn_bom_size(file->bytes, file->size);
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

static void emit_fault(expansion *x, size_t file, uint32_t number, const char *message,
                       uint64_t left_out)
{
    kn_fault *fault = KN_PUSH(x->arena, x->source->faults);
    if (!fault) return;
    *fault = (kn_fault){message ? message : "", left_out, false};
    emit_line(
        x, file, number,
        kn_arena_format(x->arena, "#error " KN_FAULT_MARK "%zu", x->source->faults.count - 1));
}

/* The array moves as files are found, so no state is kept across an include. */
static file_state *state_of(expansion *x, size_t file)
{
    while (x->states.count <= file)
        if (!KN_PUSH(x->arena, x->states)) return NULL;
    file_state *state = &x->states.items[file];
    if (state->text) return state;
    if (!(state->text = plain_text(x->arena, &x->source->files.items[file]))) return NULL;
    state->guard = kn_find_guard(state->text);
    if (state->guard.once)
        state->macro = kn_arena_format(x->arena, "KNEAD_ONCE_%zu", file);
    else if (state->guard.macro.size)
        state->macro = kn_arena_copy(x->arena, state->guard.macro.text, state->guard.macro.size);
    return x->arena->failed ? NULL : state;
}

static const char *why_unreadable(expansion *x, const kn_file *file)
{
    if (!file->bytes && file->error == EFBIG) return "it is larger than 16 MiB";
    if (!file->bytes) return kn_arena_string(x->arena, strerror(file->error));
    if (memchr(file->bytes, 0, file->size)) return "it is UTF-16 or not text; save it as UTF-8";
    return NULL;
}

static bool is_needed(const kn_repeats *repeats, uint64_t way)
{
    for (size_t i = 0; i < repeats->needed.count; i++)
        if (repeats->needed.items[i] == way) return true;
    return false;
}

bool kn_learn_repeats(const kn_source *source, kn_arena *arena, kn_repeats *repeats)
{
    const size_t known = repeats->needed.count;
    for (size_t i = 0; i < source->faults.count; i++) {
        const kn_fault *fault = &source->faults.items[i];
        uint64_t *added =
            fault->reached && fault->left_out ? KN_PUSH(arena, repeats->needed) : NULL;
        if (added) *added = fault->left_out;
    }
    const bool starts_sparing = source->too_long && !repeats->sparing;
    repeats->sparing |= starts_sparing;
    return starts_sparing || repeats->needed.count > known;
}

static void leave_out(expansion *x, size_t from, uint32_t number, const char *macro, uint64_t way)
{
    if (macro) emit_line(x, from, number, kn_arena_format(x->arena, "#ifndef %s", macro));
    emit_fault(x, from, number, "its headers include each other in too many ways", way);
    if (macro) emit_line(x, from, number, "#endif");
}

static kn_status expand_file(expansion *x, inclusion copy);

/* `conditional`: an #if or a guard in the including file may hide this include. */
static kn_status expand_include(expansion *x, inclusion from, uint32_t number, kn_token operand,
                                bool conditional)
{
    const bool quoted = *operand.text == '"';
    const size_t size = strcspn(operand.text + (*operand.text != 0), quoted ? "\"\n" : ">\n");
    if ((!quoted && *operand.text != '<') || operand.text[1 + size] != (quoted ? '"' : '>')) {
        emit_fault(x, from.file, number, "#include needs a \"file\" or a <file>, written out", 0);
        return KN_OK;
    }
    const char *name = kn_arena_copy(x->arena, operand.text + 1, size);
    const size_t file =
        name ? kn_find_include(x->hooks, x->recipe, x->source, from.file, name, quoted) : SIZE_MAX;
    if (file == SIZE_MAX) return kn_set_out_of_memory(x->problem);

    const uint64_t way = kn_hash_more((kn_hash){.low = from.way}, &number, sizeof number).low | 1;
    const char *why = why_unreadable(x, &x->source->files.items[file]);
    if (!why) {
        const file_state *state = state_of(x, file);
        if (!state) return kn_set_out_of_memory(x->problem);
        const bool spared = x->repeats->sparing && from.is_repeat && conditional && state->seen;
        if ((state->settled || spared) && !is_needed(x->repeats, way)) {
            leave_out(x, from.file, number, state->macro, way);
            return KN_OK;
        }
        /* One more round is let through, as a guard of another form may yet end the cycle. */
        if (state->open > 1) why = "it includes itself without end; give it an include guard";
        if (x->depth > KN_DEEPEST_INCLUDE) why = "includes are nested more than 64 deep";
        if (!why) return expand_file(x, (inclusion){file, way, state->seen});
    }
    emit_fault(x, from.file, number,
               kn_arena_format(x->arena, "cannot include '%s': %s", name, why), 0);
    return KN_OK;
}

static void undefine(expansion *x, kn_token macro)
{
    for (file_state *it = x->states.items; it < x->states.items + x->states.count; it++)
        if (it->macro && kn_token_is(macro, it->macro)) it->settled = 0;
}

/* What the branch included may not have been read. */
static void end_branch(expansion *x)
{
    for (file_state *it = x->states.items; it < x->states.items + x->states.count; it++)
        if (it->settled > x->level) it->settled = 0;
}

/* `outer` is the level at which the file was included. */
static void follow_condition(expansion *x, kn_token name, size_t outer)
{
    const bool closes = kn_token_is(name, "endif");
    if (x->level > outer && (closes || kn_continues_condition(name))) {
        end_branch(x);
        x->level -= closes;
    }
    x->level += kn_opens_condition(name);
}

static void mark_guard(expansion *x, size_t line)
{
    if (line < x->source->lines.count) x->source->lines.items[line].opens_guard = true;
}

static kn_status expand_text(expansion *x, inclusion copy, const file_state state)
{
    kn_lexer lexer = {.at = state.text};
    const char *pending = state.text; /* not yet emitted; it starts a line */
    uint32_t pending_number = 1;
    const size_t outer = x->level;

    for (kn_token first; (first = kn_next_token(&lexer)).kind;) {
        const bool says_once = kn_take_pragma_once(&lexer, first);
        if (first.kind != KN_TOKEN_DIRECTIVE && !says_once) continue;
        const kn_token name = kn_next_on_line(&lexer), operand = kn_next_on_line(&lexer);
        const bool guards = state.guard.macro.size && first.line == state.guard.line;
        if (!guards) follow_condition(x, name, outer);
        if (kn_token_is(name, "undef")) undefine(x, operand);
        const bool includes = kn_token_is(name, "include");
        if (!includes && !guards && !says_once) continue;

        kn_token end;
        do end = kn_next_token(&lexer);
        while (end.kind != KN_TOKEN_NEWLINE && end.kind != KN_TOKEN_END);
        const size_t line = x->source->lines.count + (first.line + 1 - pending_number);
        emit(x, copy.file, pending_number, pending, guards ? lexer.at : first.text);
        pending = lexer.at;
        pending_number = lexer.line + 1;
        if (guards) mark_guard(x, line);
        if (includes)
            KN_TRY(
                expand_include(x, copy, first.line + 1, operand, state.macro || x->level > outer));
    }
    emit(x, copy.file, pending_number, pending, lexer.at);
    return KN_OK;
}

static kn_status expand_file(expansion *x, inclusion copy)
{
    const size_t file = copy.file;
    x->bytes += x->source->files.items[file].size;
    x->source->too_long = ++x->includes > KN_MOST_INCLUDES || x->bytes > KN_LARGEST_SOURCE;
    if (x->source->too_long)
        return kn_set_problem(x->problem, KN_ERROR_BUILD,
                              "with its includes it has more than 16 MiB of text or %d inclusions",
                              KN_MOST_INCLUDES);
    if (!state_of(x, file)) return kn_set_out_of_memory(x->problem);
    const file_state state = x->states.items[file];
    if (state.macro && !state.settled) x->states.items[file].settled = x->level + 1;
    x->states.items[file].seen = true;

    if (state.guard.once) {
        emit_line(x, file, 1, kn_arena_format(x->arena, "#ifndef %s", state.macro));
        mark_guard(x, x->source->lines.count - 1);
        emit_line(x, file, 1, kn_arena_format(x->arena, "#define %s", state.macro));
    }
    x->states.items[file].open++;
    x->depth++;
    KN_TRY(expand_text(x, copy, state));
    x->depth--;
    x->states.items[file].open--;
    if (state.guard.once) emit_line(x, file, 1, "#endif");
    return KN_OK;
}

/* As #define lines, since drivers each split -D options in their own way. */
static kn_status emit_define(expansion *x, size_t file, const char *define)
{
    const size_t name_size = strcspn(define, "=");
    const char *value = define[name_size] ? define + name_size + 1 : "1";
    const char *line =
        kn_arena_format(x->arena, "#define %.*s %s\n", (int)name_size, define, value);
    if (!line) return kn_set_out_of_memory(x->problem);

    size_t word = 0;
    while (kn_is_word_character(define[word])) word++;
    kn_lexer lexer = {.at = line};
    while (kn_next_on_line(&lexer).kind > KN_TOKEN_NEWLINE) continue;
    const bool named = word && !kn_is_digit(*define) && (word == name_size || define[word] == '(');
    const bool one_line = !strpbrk(define, "\r\n") && strchr(lexer.at, '\n') && !lexer.line;
    if (!named || !one_line)
        return kn_set_problem(x->problem, KN_ERROR_USAGE,
                              "the define '%s' is not NAME or NAME=VALUE, on one line of its own",
                              define);
    emit_line(x, file, 1, line);
    return KN_OK;
}

kn_status kn_expand(const kn_desc *hooks, const kn_recipe *recipe, const kn_repeats *repeats,
                    kn_source *source, kn_problem *problem)
{
    expansion x = {hooks, recipe, repeats, source, source->text.arena, .problem = problem};
    const size_t file = source->main_file = kn_find_main_file(hooks, recipe, source);
    if (file == SIZE_MAX || x.arena->failed) return kn_set_out_of_memory(problem);
    for (const char *const *define = recipe->defines; *define; define++)
        KN_TRY(emit_define(&x, file, *define));

    const char *why = why_unreadable(&x, &source->files.items[file]);
    if (why)
        return kn_set_problem(problem, KN_ERROR_FILE, "cannot read %s: %s",
                              source->files.items[file].path, why);
    const file_state *state = state_of(&x, file);
    if (state && !kn_next_code(&(kn_lexer){.at = state->text}).kind)
        return kn_set_problem(problem, KN_ERROR_BUILD, "the file is empty");
    KN_TRY(expand_file(&x, (inclusion){.file = file}));
    return x.arena->failed ? kn_set_out_of_memory(problem) : KN_OK;
}
