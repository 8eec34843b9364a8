/* The byte order mark that some editors put before UTF-8 text. */
#ifndef KN_BOM_H
#define KN_BOM_H

#include <string.h>

/* 0 if the text has none. */
static inline size_t kn_bom_size(const char *text, size_t size)
{
    return size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}

#endif
