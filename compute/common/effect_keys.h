/* The keys of an effect file. The reader, the player's editor and the JSON Schema all follow this
 * table, and docs/effect-files.md describes it. */
#ifndef KN_EFFECT_KEYS_H
#define KN_EFFECT_KEYS_H

#include "common/json.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { KN_EFFECT_VERSION = 1, KN_MOST_EFFECT_PARAMS = 32, KN_LONGEST_EFFECT_TEXT = 1024 };

/* What a key's value looks like, and what the reader stores for it. */
typedef enum kn_key_type {
    KN_KEY_FLOAT = 0,
    KN_KEY_DOUBLE,
    KN_KEY_WHOLE,  /* 32 bits */
    KN_KEY_RANGE,  /* one number, or a least and a greatest: two floats */
    KN_KEY_VECTOR, /* `count` floats */
    KN_KEY_COLOR,  /* three or four numbers: four floats */
    KN_KEY_BOOL,
    KN_KEY_WORD, /* one of `words`: an enum, whose first value is `least` */
    KN_KEY_TEXT,
    KN_KEY_OBJECT,         /* of `members` */
    KN_KEY_BOOL_OR_OBJECT, /* the bool is stored, and is true for an object */
    KN_KEY_LIST,           /* of up to `count` such objects, `stride` bytes apart */
    KN_KEY_PARAMS          /* a kernel's arguments by name */
} kn_key_type;

enum {
    KN_KEY_REQUIRED = 1 << 0,   /* wherever it applies */
    KN_KEY_NO_DEFAULT = 1 << 1, /* leaving it out means something that no value does */
    KN_KEY_NOT_ZERO = 1 << 2    /* some number of it must not be 0 */
};

#define KN_NOT_STORED SIZE_MAX

typedef struct kn_effect_key {
    const char *name; /* NULL ends a table */
    kn_key_type type;
    size_t offset; /* in the struct of the file, emitter, force or key over life */
    const char *help;
    double least, most; /* of each number */
    double usual[4];    /* the default; for a key with none, a value to start from */
    unsigned flags;
    const char *const *words; /* the first is the default; the list ends with NULL */
    const struct kn_effect_key *members;
    size_t count, stride;

    /* If it is not NULL, the key applies only while this key beside it has one of these words,
     * which are bits by their place in its list. */
    const char *depends_on;
    unsigned for_words;
} kn_effect_key;

/* The file's outermost object. */
const kn_effect_key *kn_effect_keys(void);

/* NULL if the table has no such key. */
const kn_effect_key *kn_find_effect_key(const kn_effect_key *table, const char *name);

/* How many numbers the key stores. */
size_t kn_count_lanes(const kn_effect_key *key);

/* The place in the key's list of the word that the value is; 0 for NULL, and -1 if it is none. */
int kn_find_word(const kn_effect_key *key, const kn_json *value);

/* Whether a key of the table would do anything in this object, which may be NULL. */
bool kn_key_applies(const kn_effect_key *table, const kn_effect_key *key, const kn_json *object);

#ifdef __cplusplus
}
#endif

#endif
