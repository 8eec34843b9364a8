/* The small forms of text that both the command line and a scene's comments take. */
#ifndef KN_PARSE_H
#define KN_PARSE_H

#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Returns what follows a whole number from 1 to `most`, or NULL if there is none. */
static inline const char *kn_read_count(const char *text, uint64_t most, uint64_t *count)
{
    if (*text < '0' || *text > '9') return NULL;
    char *end = NULL;
    errno = 0;
    *count = strtoull(text, &end, 10);
    return errno == 0 && *count >= 1 && *count <= most ? end : NULL;
}

/* The same, where nothing may follow. */
static inline bool kn_parse_count(const char *text, uint64_t most, uint64_t *count)
{
    const char *end = kn_read_count(text, most, count);
    return end && !*end;
}

/* WxH, each from 1 to `most`. */
static inline bool kn_parse_size(const char *text, uint32_t most, uint32_t *width, uint32_t *height)
{
    uint64_t x = 0, y = 0;
    const char *end = kn_read_count(text, most, &x);
    if (!end || (*end != 'x' && *end != 'X') || !kn_parse_count(end + 1, most, &y)) return false;
    *width = (uint32_t)x;
    *height = (uint32_t)y;
    return true;
}

/* Both point into the text that was split. */
typedef struct kn_name_value {
    const char *name;
    size_t name_size;
    const char *value; /* NULL unless the text has both a name and a value */
} kn_name_value;

/* NAME=VALUE, with any blanks before either and before the sign. */
static inline kn_name_value kn_split_name_value(const char *text)
{
    const char *name = text + strspn(text, " \t");
    const size_t size = strcspn(name, " \t=");
    const char *equals = name + size + strspn(name + size, " \t");
    const char *value = *equals == '=' ? equals + 1 + strspn(equals + 1, " \t") : "";
    return (kn_name_value){name, size, size && *value ? value : NULL};
}

#endif
