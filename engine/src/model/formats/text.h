/* Lines, words and numbers, for the formats that are text. */
#ifndef KNEAD_ENGINE_TEXT_H
#define KNEAD_ENGINE_TEXT_H

#include "../importer.h"

#include <string.h>

typedef struct kn_word {
    const char *text;
    size_t size;
} kn_word;

/* For printf's "%.*s". A word of a damaged file can be of any length. */
#define KN_QUOTED(word) (int)((word).size < 60 ? (word).size : 60), (word).text

/* Turns a file with UTF-16's byte order mark into UTF-8. */
bool kn_convert_utf16(kn_importer *in, kn_bytes *file);

/* The calls that take `at` move it through text that ends in a NUL. */

/* Its size is 0 at the end of the line. */
kn_word kn_next_word(const char **at);

/* The same, without the blanks around it. */
kn_word kn_rest_of_line(const char **at);

/* Lines end as on any system. False if there is no other. */
bool kn_next_line(const char **at);

/* In any case; `name` is in lower case. */
bool kn_word_is(kn_word word, const char *name);

/* False unless the whole word is a number. The locale does not matter. */
bool kn_parse_number(kn_word word, double *number);

/* Reads numbers until `most`, or a word that is none, and returns how many. */
size_t kn_next_numbers(const char **at, float *numbers, size_t most);

#endif
