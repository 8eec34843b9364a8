#include "json.h"

#include "json_edit.h"

void json_text(FILE *file, const char *before, const char *text)
{
    char *quoted = json_quote(text);
    fprintf(file, "%s%s", before, quoted);
    g_free(quoted);
}
