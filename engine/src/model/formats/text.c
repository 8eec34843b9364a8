#include "text.h"

#include <stdlib.h>

static uint32_t utf16_unit(const kn_bytes *file, size_t at)
{
    const size_t high = file->data[0] == '\xFF';
    return (uint32_t)(uint8_t)file->data[at + high] << 8 | (uint8_t)file->data[at + 1 - high];
}

bool kn_convert_utf16(kn_importer *in, kn_bytes *file)
{
    if (strncmp(file->data, "\xFF\xFE", 2) != 0 && strncmp(file->data, "\xFE\xFF", 2) != 0)
        return true;
    kn_bytes made = {calloc(file->size / 2 * 3 + 1, 1), 0};
    if (!made.data) return kn_refuse(in, "out of memory");
    for (size_t at = 2; at + 1 < file->size; at += 2) {
        uint32_t code = utf16_unit(file, at);
        if (code >> 10 == 0x36 && at + 3 < file->size) {
            at += 2;
            code = 0x10000 + ((code & 0x3FF) << 10 | (utf16_unit(file, at) & 0x3FF));
        }
        static const uint8_t leads[] = {0, 0xC0, 0xE0, 0xF0};
        int rest = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
        made.data[made.size++] = (char)(leads[rest] | code >> 6 * rest);
        while (rest--) made.data[made.size++] = (char)(0x80 | (code >> 6 * rest & 0x3F));
    }
    free(file->data);
    *file = made;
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
