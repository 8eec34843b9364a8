#include "json.h"

#include <glib.h>

void json_text(FILE *file, const char *before, const char *text)
{
    /* JSON is UTF-8, and a file's name may be any bytes. */
    char *valid = g_utf8_make_valid(text, -1);
    fputs(before, file);
    fputc('"', file);
    for (const unsigned char *c = (const unsigned char *)valid; *c; c++) {
        if (*c == '"' || *c == '\\')
            fprintf(file, "\\%c", *c);
        else if (*c < ' ')
            fprintf(file, "\\u%04x", *c);
        else
            fputc(*c, file);
    }
    fputc('"', file);
    g_free(valid);
}
