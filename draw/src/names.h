/* How a look's path finds what was supplied or built in. */
#ifndef KNEAD_DRAW_NAMES_H
#define KNEAD_DRAW_NAMES_H

#include "common/path.h"

static inline bool kn_path_ends_in(const char *path, const char *name)
{
    const size_t whole = strlen(path), tail = strlen(name);
    if (tail > whole || strcmp(path + whole - tail, name) != 0) return false;
    return tail == whole || kn_is_separator(path[whole - tail - 1]);
}

#endif
