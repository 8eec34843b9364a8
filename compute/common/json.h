/* JSON text as a tree in which each value knows its place. jsmn finds the values; this adds the
 * grammar that jsmn does not check, and decodes numbers and strings. It allocates nothing. */
#ifndef KN_JSON_H
#define KN_JSON_H

#include <knead/layer.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { KN_LARGEST_JSON = 256 * 1024, KN_DEEPEST_JSON = 8, KN_MOST_JSON_VALUES = 8192 };

typedef enum kn_json_type {
    KN_JSON_NULL = 0,
    KN_JSON_BOOL,
    KN_JSON_NUMBER,
    KN_JSON_STRING,
    KN_JSON_ARRAY,
    KN_JSON_OBJECT
} kn_json_type;

typedef struct kn_json {
    kn_json_type type;
    uint32_t count;                     /* of an array's or an object's members */
    uint32_t start, end;                /* in the text's bytes, with any quotes or brackets */
    double number;                      /* which may be infinite; 1 for true */
    const char *string;                 /* "" for the other types */
    const struct kn_json *key;          /* of an object's member */
    const struct kn_json *first, *next; /* its first member, and the member after it */
} kn_json;

typedef struct kn_mistake {
    size_t offset; /* in the text's bytes */
    char text[768];
} kn_mistake;

/* Fills the mistake in, and returns false. */
bool kn_set_mistake(kn_mistake *mistake, size_t offset, const char *format, ...) KN_PRINTF(3, 4);

/* An offset's line, and its column in characters. The place has no file. */
kn_place kn_place_in_text(const char *text, size_t offset);

/* The tree is made in `room`, which has kn_json_room(size) bytes and malloc's alignment. Returns
 * its root, or NULL. */
size_t kn_json_room(size_t size);
const kn_json *kn_parse_json(const char *text, size_t size, void *room, kn_mistake *mistake);

/* The first member with this key, or NULL. `object` may be NULL, or of another type. */
const kn_json *kn_json_member(const kn_json *object, const char *key);

#ifdef __cplusplus
}
#endif

#endif
