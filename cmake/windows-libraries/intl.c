#include "libintl.h"

char *gettext(const char *text)
{
    return (char *)text;
}

char *ngettext(const char *one, const char *many, unsigned long count)
{
    return gettext(count == 1 ? one : many);
}
