#include "error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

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

void kn_take_struct(void *to, size_t to_size, const void *from, size_t from_size)
{
    memset(to, 0, to_size);
    if (from) memcpy(to, from, from_size < to_size ? from_size : to_size);
}
