/* Changes one value in JSON text, and leaves every other byte as it is. A path names a value by its
 * keys and list places, as in "emitters/0/size". Text that is not JSON is never changed. */
#ifndef PLAYER_JSON_EDIT_H
#define PLAYER_JSON_EDIT_H

#include <glib.h>

#include "common/json.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Returns the root, or NULL if the text is not JSON. Either way, g_free `*room` afterwards. */
const kn_json *json_parse(const GString *text, void **room);

/* NULL if there is no such value. `root` may be NULL. */
const kn_json *json_find(const kn_json *root, const char *path);

/* `value` is JSON text. A key that is missing is added last, laid out like its neighbour, and so
 * are the objects on the way to it. */
void json_set(GString *text, const char *path, const char *value);

/* Into a list, before the value that has this place now, or else last. A missing list is added. */
void json_insert(GString *text, const char *list_path, size_t place, const char *value);

void json_remove(GString *text, const char *path);

/* Any bytes as a JSON string, for g_free. */
char *json_quote(const char *text);

#ifdef __cplusplus
}
#endif

#endif
