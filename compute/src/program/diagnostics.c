/* A build's diagnostics as messages for the game. */
#include "program/program.h"

#include <stdio.h>

void kn_describe_diagnostic(const kn_diagnostic *diagnostic, char text[KN_MESSAGE_SIZE])
{
    snprintf(text, KN_MESSAGE_SIZE, "%s:%u:%u: %s: %s", diagnostic->place.file,
             diagnostic->place.line, diagnostic->place.column,
             diagnostic->level == KN_LOG_ERROR ? "error" : "warning", diagnostic->text);
}

void kn_first_error(const kn_build *build, char text[KN_MESSAGE_SIZE])
{
    *text = '\0';
    for (size_t i = 0; i < build->diagnostics.count && !*text; i++)
        if (build->diagnostics.items[i].level == KN_LOG_ERROR)
            kn_describe_diagnostic(&build->diagnostics.items[i], text);
}

void kn_announce_build(kn_context *kn, const kn_build *build, bool fail)
{
    for (size_t i = 0; i < build->diagnostics.count; i++) {
        const kn_diagnostic *diagnostic = &build->diagnostics.items[i];
        char text[KN_MESSAGE_SIZE];
        kn_describe_diagnostic(diagnostic, text);
        if (fail && diagnostic->level == KN_LOG_ERROR) {
            kn_fail(kn, build->status, "%s",
                    build->status == KN_ERROR_FILE ? diagnostic->text : text);
            fail = false;
        } else {
            kn_log(kn, diagnostic->level, "%s", text);
        }
    }
}
