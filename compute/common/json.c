#include "common/json.h"

#include "common/bom.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Static, since a game may have a jsmn of its own. */
#define JSMN_STATIC
#define JSMN_PARENT_LINKS
#include <jsmn.h>

enum { LONGEST_NUMBER = 64 };

typedef struct parser {
    const char *text;
    size_t size, at;
    jsmn_parser jsmn;
    jsmntok_t *tokens;
    kn_json *values; /* one for each token */
    unsigned count;
    char *strings; /* each is decoded at its own offset, as decoding never lengthens it */
    kn_mistake *mistake;
} parser;

bool kn_set_mistake(kn_mistake *mistake, size_t offset, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    vsnprintf(mistake->text, sizeof mistake->text, format, values);
    va_end(values);
    mistake->offset = offset;
    return false;
}

static bool continues_character(char byte)
{
    return ((unsigned char)byte & 0xc0) == 0x80;
}

kn_place kn_place_in_text(const char *text, size_t offset)
{
    kn_place place = {NULL, 1, 1};
    for (size_t i = kn_bom_size(text, offset); i < offset; i++) {
        if (text[i] == '\n' && i && text[i - 1] == '\r') continue;
        if (text[i] == '\n' || text[i] == '\r')
            place = (kn_place){NULL, place.line + 1, 1};
        else
            place.column += !continues_character(text[i]);
    }
    return place;
}

const kn_json *kn_json_member(const kn_json *object, const char *key)
{
    if (!object || object->type != KN_JSON_OBJECT) return NULL;
    const kn_json *member = object->first;
    while (member && strcmp(member->key->string, key) != 0) member = member->next;
    return member;
}

/* ---- Numbers and strings -------------------------------------------------------------------- */

static size_t count_digits(const char *text)
{
    return strspn(text, "0123456789");
}

/* strtod's decimal mark is the locale's, so it gets 1.25 as 125e-2. */
static bool decode_number(const char *word, double *number)
{
    const char *digits = word + (*word == '-'), *point = digits + count_digits(digits);
    if (point == digits || (*digits == '0' && point > digits + 1)) return false;
    const size_t decimals = *point == '.' ? count_digits(point + 1) : 0;
    const char *end = decimals ? point + 1 + decimals : point;
    long long exponent = 0;
    if (*end == 'e' || *end == 'E') {
        const char *power = end + 1 + (end[1] == '-' || end[1] == '+');
        if (!count_digits(power)) return false;
        exponent = strtoll(end + 1, NULL, 10);
        end = power + count_digits(power);
    }
    if (exponent < -9999 || exponent > 9999) exponent = exponent < 0 ? -9999 : 9999;
    char plain[LONGEST_NUMBER + 16];
    snprintf(plain, sizeof plain, "%.*s%.*se%d", (int)(point - word), word, (int)decimals,
             decimals ? point + 1 : "", (int)exponent - (int)decimals);
    *number = strtod(plain, NULL);
    return !*end;
}

static bool decode_word(const parser *self, kn_json *value)
{
    char word[LONGEST_NUMBER + 1];
    const size_t size = value->end - value->start;
    if (size > LONGEST_NUMBER)
        return kn_set_mistake(self->mistake, value->start, "a number has at most %d characters",
                              LONGEST_NUMBER);
    memcpy(word, self->text + value->start, size);
    word[size] = '\0';
    if (strcmp(word, "null") == 0) return true;
    value->number = strcmp(word, "true") == 0;
    value->type = value->number > 0 || strcmp(word, "false") == 0 ? KN_JSON_BOOL : KN_JSON_NUMBER;
    if (value->type == KN_JSON_BOOL || decode_number(word, &value->number)) return true;
    return kn_set_mistake(self->mistake, value->start,
                          strchr("+-.0123456789", *word)
                              ? "%s is not a number as JSON writes them, such as 0.5, -3 or 1e4"
                              : "%s is not a value; text goes in double quotes",
                          word);
}

/* jsmn has seen that the four digits are there. */
static uint32_t decode_hex(const char *escape)
{
    const char digits[] = {escape[2], escape[3], escape[4], escape[5], '\0'};
    return (uint32_t)strtoul(digits, NULL, 16);
}

/* Moves past one \u escape, or a pair of them. Returns 0 if they make no character. */
static uint32_t decode_unicode(const char **in)
{
    const uint32_t high = decode_hex(*in);
    *in += 6;
    if (high < 0xd800 || high > 0xdfff) return high;
    const uint32_t low = (*in)[0] == '\\' && (*in)[1] == 'u' ? decode_hex(*in) : 0;
    if (high >= 0xdc00 || low < 0xdc00 || low > 0xdfff) return 0;
    *in += 6;
    return 0x10000 + ((high - 0xd800) << 10) + (low - 0xdc00);
}

static char *encode_utf8(char *out, uint32_t code)
{
    static const uint32_t leads[] = {0, 0xc0, 0xe0, 0xf0};
    int more = (code > 0x7f) + (code > 0x7ff) + (code > 0xffff);
    *out++ = (char)(leads[more] | code >> 6 * more);
    while (more--) *out++ = (char)(0x80 | (code >> 6 * more & 0x3f));
    return out;
}

static bool decode_string(const parser *self, kn_json *value)
{
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    char *out = self->strings + value->start;
    value->type = KN_JSON_STRING;
    value->string = out;
    for (const char *in = self->text + value->start + 1; in < self->text + value->end - 1;) {
        const size_t at = (size_t)(in - self->text);
        if (*in == '\n' || *in == '\r')
            return kn_set_mistake(self->mistake, value->start, "this text has no closing quote");
        if ((unsigned char)*in < ' ')
            return kn_set_mistake(self->mistake, at, "text cannot hold a tab or a control code");
        if (*in != '\\') {
            *out++ = *in++;
        } else if (in[1] != 'u') {
            *out++ = meanings[strcspn(letters, (const char[]){in[1], '\0'})];
            in += 2;
        } else {
            const uint32_t code = decode_unicode(&in);
            if (!code) return kn_set_mistake(self->mistake, at, "this escape is not a character");
            out = encode_utf8(out, code);
        }
    }
    *out = '\0';
    return true;
}

/* ---- The grammar ---------------------------------------------------------------------------- */

/* Moves to the next character that is no blank, and returns it; 0 at the end. */
static char peek(parser *self)
{
    while (self->at < self->size && strchr(" \t\r\n", self->text[self->at])) self->at++;
    return (char)(self->at < self->size ? self->text[self->at] : '\0');
}

static bool expected(parser *self, const char *what)
{
    const char found = peek(self);
    return kn_set_mistake(self->mistake, self->at, "expected %s%s", what,
                          !found                         ? ", but the file ends"
                          : found == '/' || found == '#' ? "; JSON has no comments"
                          : found == '\''                ? "; text goes in double quotes"
                          : (unsigned char)found > 0x7f
                              ? "; outside text, JSON takes only plain quotes and spaces"
                              : "");
}

/* jsmn gets room for one more token at a time, so it never works far past the first mistake. */
static const jsmntok_t *next_token(parser *self)
{
    const char first = peek(self);
    const bool may_start = first && !strchr(",:]}/#'", first);
    if (may_start && self->count == KN_MOST_JSON_VALUES) {
        kn_set_mistake(self->mistake, self->at, "the file has more than %d keys and values",
                       KN_MOST_JSON_VALUES);
        return NULL;
    }
    const int result =
        may_start ? jsmn_parse(&self->jsmn, self->text, self->size, self->tokens, self->count + 1)
                  : 0;
    if (self->jsmn.toknext > self->count) return &self->tokens[self->count];
    if (first != '"')
        expected(self, "a value");
    else
        kn_set_mistake(self->mistake, self->at,
                       result == JSMN_ERROR_PART
                           ? "this text has no closing quote"
                           : "this text has a \\ that starts no escape; in a path, write /");
    return NULL;
}

static kn_json *parse_value(parser *self, int depth);

static kn_json *parse_member(parser *self, int depth)
{
    if (peek(self) != '"') {
        expected(self, "a key in double quotes");
        return NULL;
    }
    const kn_json *key = parse_value(self, depth);
    if (!key || (peek(self) != ':' && !expected(self, "a colon after the key"))) return NULL;
    self->at++;
    kn_json *value = parse_value(self, depth);
    if (value) value->key = key;
    return value;
}

static bool parse_members(parser *self, kn_json *parent, int depth)
{
    const bool is_object = parent->type == KN_JSON_OBJECT;
    const char closer = is_object ? '}' : ']';
    if (depth > KN_DEEPEST_JSON)
        return kn_set_mistake(self->mistake, self->at, "brackets nest more than %d deep",
                              KN_DEEPEST_JSON);
    self->at++;
    for (const kn_json **link = &parent->first; peek(self) != closer; parent->count++) {
        if (parent->count) {
            if (peek(self) != ',')
                return expected(self, is_object ? "a comma or }" : "a comma or ]");
            const size_t comma = self->at++;
            if (peek(self) == closer)
                return kn_set_mistake(self->mistake, comma, "JSON allows no comma before %c",
                                      closer);
        }
        kn_json *member = is_object ? parse_member(self, depth) : parse_value(self, depth);
        if (!member) return false;
        *link = member;
        link = &member->next;
    }
    parent->end = (uint32_t)++self->at;
    return true;
}

static kn_json *parse_value(parser *self, int depth)
{
    const jsmntok_t *token = next_token(self);
    if (!token) return NULL;
    kn_json *value = &self->values[self->count++];
    *value = (kn_json){.start = (uint32_t)self->at, .string = ""};
    if (token->type == JSMN_OBJECT || token->type == JSMN_ARRAY) {
        value->type = token->type == JSMN_OBJECT ? KN_JSON_OBJECT : KN_JSON_ARRAY;
        return parse_members(self, value, depth + 1) ? value : NULL;
    }
    const bool is_string = token->type == JSMN_STRING;
    self->at = value->end = (uint32_t)token->end + is_string;
    return (is_string ? decode_string(self, value) : decode_word(self, value)) ? value : NULL;
}

static size_t most_values(size_t size)
{
    return size < KN_MOST_JSON_VALUES ? size : KN_MOST_JSON_VALUES;
}

size_t kn_json_room(size_t size)
{
    if (size > KN_LARGEST_JSON) return 1;
    return most_values(size) * (sizeof(kn_json) + sizeof(jsmntok_t)) + size + 1;
}

const kn_json *kn_parse_json(const char *text, size_t size, void *room, kn_mistake *mistake)
{
    if (size > KN_LARGEST_JSON) {
        kn_set_mistake(mistake, 0, "the file is larger than %d KiB", KN_LARGEST_JSON / 1024);
        return NULL;
    }
    if (size && memchr(text, 0, size)) {
        kn_set_mistake(mistake, 0, "the file is UTF-16 or not text; save it as UTF-8");
        return NULL;
    }
    parser self = {text, size, kn_bom_size(text, size), .values = room, .mistake = mistake};
    self.tokens = (jsmntok_t *)(self.values + most_values(size));
    self.strings = (char *)(self.tokens + most_values(size));
    jsmn_init(&self.jsmn);
    self.jsmn.pos = (unsigned)self.at;
    if (!peek(&self)) {
        kn_set_mistake(mistake, 0, "the file is empty");
        return NULL;
    }
    const kn_json *root = parse_value(&self, 0);
    return root && (!peek(&self) || expected(&self, "the end of the file")) ? root : NULL;
}
