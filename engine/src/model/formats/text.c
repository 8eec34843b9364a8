#include "text.h"

#include <glib.h>
#include <stdlib.h>

bool kn_convert_utf16(kn_importer *in, kn_bytes *file)
{
    if (strncmp(file->data, "\xFF\xFE", 2) != 0 && strncmp(file->data, "\xFE\xFF", 2) != 0)
        return true;
    size_t size;
    char *text = g_convert(file->data, (gssize)file->size, "UTF-8", "UTF-16", NULL, &size, NULL);
    if (!text) return kn_refuse_damaged(in, "its UTF-16 text is cut short or not valid");
    free(file->data);
    *file = (kn_bytes){text, size};
    return true;
}

static bool ends_line(char c)
{
    return c == '\n' || c == '\r' || c == '\0';
}

static bool is_blank(char c)
{
    return (uint8_t)c <= ' ' && !ends_line(c);
}

kn_word kn_next_word(const char **at)
{
    const char *start = *at;
    while (is_blank(*start)) start++;
    const char *end = start;
    while ((uint8_t)*end > ' ') end++;
    *at = end;
    return (kn_word){start, (size_t)(end - start)};
}

kn_word kn_rest_of_line(const char **at)
{
    kn_word all = kn_next_word(at);
    while (kn_next_word(at).size) all.size = (size_t)(*at - all.text);
    return all;
}

bool kn_next_line(const char **at)
{
    const char *end = *at + strcspn(*at, "\r\n");
    end += *end == '\r';
    end += *end == '\n';
    *at = end;
    return *end;
}

bool kn_word_is(kn_word word, const char *name)
{
    for (size_t i = 0; i < word.size; i++) {
        const char c = word.text[i];
        if (!name[i] || (c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c) != name[i]) return false;
    }
    return !name[word.size];
}

size_t kn_next_numbers(const char **at, float *numbers, size_t most)
{
    size_t count = 0;
    double number;
    for (const char *next = *at; count < most && kn_parse_number(kn_next_word(&next), &number);) {
        numbers[count++] = (float)number;
        *at = next;
    }
    return count;
}
