#ifndef PLAYER_JSON_H
#define PLAYER_JSON_H

#include <stdbool.h>
#include <stdio.h>

/* Writes `before` as it is, then `text` as a JSON string. */
void json_text(FILE *file, const char *before, const char *text);

static inline const char *json_bool(bool value)
{
    return value ? "true" : "false";
}

#endif
