/* Paths as people write them on any system, with either kind of slash. */
#ifndef KN_PATH_H
#define KN_PATH_H

#include <stdbool.h>
#include <string.h>

static inline bool kn_is_separator(char c)
{
    return c == '/' || c == '\\';
}

static inline bool kn_is_absolute_path(const char *path)
{
    return kn_is_separator(path[0]) || (path[0] && path[1] == ':' && kn_is_separator(path[2]));
}

/* With its last slash. */
static inline size_t kn_folder_size(const char *path)
{
    size_t size = strlen(path);
    while (size && !kn_is_separator(path[size - 1])) size--;
    return size;
}

static inline const char *kn_base_name(const char *path)
{
    return path + kn_folder_size(path);
}

#endif
