/* From a driver's build log to diagnostics. NVIDIA ignores #line, so lines are mapped here. A line
 * is "NAME:LINE:COL: error: TEXT" on most drivers, and "error: NAME:LINE:COL: TEXT" on PoCL. */
#include "compile/build.h"

#include <stdlib.h>

/* Finds ":LINE:COL" followed by ':' or a blank, and returns what comes after; or NULL. */
static const char *find_place(const char *text, const char **name_end, size_t *line, size_t *column)
{
    for (const char *colon = text; (colon = strchr(colon, ':')); colon++) {
        char *end;
        if (!kn_is_digit(colon[1])) continue;
        *line = strtoul(colon + 1, &end, 10);
        if (*end != ':' || !kn_is_digit(end[1])) continue;
        *column = strtoul(end + 1, &end, 10);
        *name_end = colon;
        /* PoCL adds where a macro's text was spelt. */
        const char *close = strncmp(end, " <Spelling=", 11) == 0 ? strstr(end, ">:") : NULL;
        if (close) return close + 2;
        if (*end == ':') return end + 1;
    }
    return NULL;
}

static bool take_level(const char **text, kn_log_level *level)
{
    static const char *const words[] = {"fatal error:", "error:", "warning:"};
    for (size_t i = 0; i < KN_COUNT(words); i++) {
        if (strncmp(*text, words[i], strlen(words[i])) != 0) continue;
        *level = *words[i] == 'w' ? KN_LOG_WARNING : KN_LOG_ERROR;
        *text = kn_skip_blanks(*text + strlen(words[i]));
        return true;
    }
    return false;
}

/* PoCL preprocesses twice, and so does a header that is included twice. */
static bool is_known(const kn_build *build, kn_place place, const char *text)
{
    for (size_t i = 0; i < build->diagnostics.count; i++) {
        const kn_diagnostic *known = &build->diagnostics.items[i];
        if (known->place.line == place.line && known->place.column == place.column &&
            strcmp(known->text, text) == 0 && strcmp(known->place.file, place.file) == 0)
            return true;
    }
    return false;
}

static kn_fault *fault_in(const kn_source *source, const char *text)
{
    const char *mark = strstr(text, KN_FAULT_MARK);
    const size_t index = mark ? strtoul(mark + strlen(KN_FAULT_MARK), NULL, 10) : SIZE_MAX;
    return index < source->faults.count ? &source->faults.items[index] : NULL;
}

static void read_line(kn_build *build, const char *text, bool failed)
{
    const kn_source *source = &build->source;
    kn_fault *fault = failed ? fault_in(source, text) : NULL;
    if (fault) fault->reached = true;
    kn_log_level level = KN_LOG_ERROR;
    bool has_level = take_level(&text, &level);
    const char *name_end;
    size_t line, column;
    const char *message = find_place(text, &name_end, &line, &column);
    if (!message) return;
    message = kn_skip_blanks(message);
    if (!has_level) has_level = take_level(&message, &level);
    if (!has_level) return;

    /* PoCL warns of each wide vector that is passed to a function on a CPU with narrower ones. No
     * other code calls a kernel's functions, so there is no ABI to change. */
    if (level != KN_LOG_ERROR && strstr(message, "changes the ABI")) return;
    const bool in_drivers_header = name_end - text >= 2 && strncmp(name_end - 2, ".h", 2) == 0;
    if (in_drivers_header && level != KN_LOG_ERROR) return;
    kn_place place = in_drivers_header || !line
                         ? kn_main_place(build)
                         : kn_place_on_line(source, line - 1, (uint32_t)column);
    if (fault) {
        message = fault->message;
        place.column = 1;
    }
    if (!is_known(build, place, message)) kn_add_diagnostic(build, level, place, message);
}

static bool has_error(const kn_build *build)
{
    for (size_t i = 0; i < build->diagnostics.count; i++)
        if (build->diagnostics.items[i].level == KN_LOG_ERROR) return true;
    return false;
}

/* Asked for the arguments' names, NVIDIA writes PTX for such a kernel that it cannot read. */
static void explain_kernel_without_arguments(kn_build *build)
{
    kn_outline *outline = &build->outline;
    kn_find_definitions(&build->source, outline, NULL);
    for (size_t i = 0; i < outline->definitions.count; i++) {
        const kn_definition *kernel = &outline->definitions.items[i];
        if (kernel->uses.count && !kn_token_is(kernel->uses.items[0].name, "void")) continue;
        kn_add_diagnostic(
            build, KN_LOG_ERROR,
            kn_place_of(&build->source, outline->lexemes.items[kernel->place].token.text),
            "this driver cannot describe a kernel with no arguments; give it one");
    }
}

void kn_read_log(kn_build *build, const char *log, bool failed)
{
    if (failed && strstr(log, "Parsing error near '}'")) explain_kernel_without_arguments(build);
    /* A linker's error has no place, so lines without one are kept in case there is no other. */
    kn_text unplaced = {.arena = &build->arena};
    while (*log) {
        const size_t size = strcspn(log, "\r\n"), known = build->diagnostics.count;
        const char *line = kn_arena_copy(&build->arena, log, size);
        if (!line) return;
        read_line(build, line, failed);
        if (size && known == build->diagnostics.count && !strstr(line, "arning"))
            kn_text_format(&unplaced, "%s%s", unplaced.size ? "; " : "", line);
        log += size + (log[size] != '\0');
    }
    if (!failed) return;
    build->status = KN_ERROR_BUILD;
    if (!has_error(build))
        kn_refuse_build(build, KN_ERROR_BUILD, kn_main_place(build), "%s",
                        unplaced.size ? unplaced.bytes
                                      : "it does not compile, and the driver does not say why");
}
