#include "error.h"

#include <stdarg.h>
#include <stdio.h>

bool kn_set_error(kn_error *error, const char *format, ...)
{
    if (!error) return false;
    va_list values;
    va_start(values, format);
    vsnprintf(error->text, sizeof error->text, format, values);
    va_end(values);

    /* Messages quote damaged files and drivers' logs. */
    for (char *c = error->text; *c; c++)
        if ((unsigned char)*c < ' ') *c = ' ';
    return false;
}
