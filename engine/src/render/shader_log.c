#include "shader_log.h"

#include <stdio.h>
#include <string.h>

void kn_word_shader_error(const char *path, const char *log, kn_error *error)
{
    const char *word = strstr(log, "error");
    const char *start = word ? word : strstr(log, "ERROR");
    if (!start) start = log;
    while (start > log && start[-1] != '\n') start--;

    unsigned line = 1, column = 1;
    int text = 0;
    sscanf(start, "%*u:%u(%u): %*[a-z ]: %n", &line, &column, &text); /* Mesa */
    if (!text) sscanf(start, "%*u(%u) : error %*s %n", &line, &text); /* NVIDIA */
    if (!text) sscanf(start, "ERROR: %*u:%u: %n", &line, &text);      /* AMD, Intel, Apple */
    if (!text) sscanf(start, "error: %n", &text);                     /* a linker */
    kn_set_error(error, "%s:%u:%u: error: %.*s", path, line ? line : 1, column ? column : 1,
                 (int)strcspn(start + text, "\r\n"), start + text);
}
