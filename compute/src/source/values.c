#include "source/values.h"

#include "base/platform.h"
#include "source/lexer.h"

#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static double parse_double(const char *text, const char **end)
{
    kn_locale callers;
    kn_enter_c_locale(&callers);
    char *stop;
    const double value = strtod(text, &stop);
    kn_leave_c_locale(&callers);
    *end = stop;
    return value;
}

static void format_double(char *text, size_t size, int digits, double value)
{
    kn_locale callers;
    kn_enter_c_locale(&callers);
    snprintf(text, size, "%.*g", digits, value);
    kn_leave_c_locale(&callers);
}

static const struct {
    const char *name;
    size_t size;
    int64_t min;
    uint64_t max;
} scalars[] = {
    [KN_STRUCT] = {"struct", 0, 0, 0},
    [KN_CHAR] = {"char", 1, INT8_MIN, INT8_MAX},
    [KN_UCHAR] = {"uchar", 1, 0, UINT8_MAX},
    [KN_SHORT] = {"short", 2, INT16_MIN, INT16_MAX},
    [KN_USHORT] = {"ushort", 2, 0, UINT16_MAX},
    [KN_INT] = {"int", 4, INT32_MIN, INT32_MAX},
    [KN_UINT] = {"uint", 4, 0, UINT32_MAX},
    [KN_LONG] = {"long", 8, INT64_MIN, INT64_MAX},
    [KN_ULONG] = {"ulong", 8, 0, UINT64_MAX},
    [KN_HALF] = {"half", 2, 0, 0},
    [KN_FLOAT] = {"float", 4, 0, 0},
    [KN_DOUBLE] = {"double", 8, 0, 0},
};

/* One lane of any type. */
typedef union lane_bits {
    uint8_t u8;
    uint16_t u16;
    uint32_t u32;
    uint64_t u64;
    float f32;
    double f64;
} lane_bits;

bool kn_is_type(kn_type type)
{
    return type.scalar != KN_STRUCT && (uint32_t)type.scalar < KN_COUNT(scalars) &&
           ((type.lanes >= 1 && type.lanes <= 4) || type.lanes == 8 || type.lanes == 16);
}

size_t kn_scalar_size(kn_scalar scalar)
{
    return scalars[scalar].size;
}

size_t kn_type_size(kn_type type)
{
    return kn_scalar_size(type.scalar) * (type.lanes == 3 ? 4 : type.lanes);
}

const char *kn_type_name(kn_type type, char name[KN_TYPE_NAME_SIZE])
{
    snprintf(name, KN_TYPE_NAME_SIZE, "%s%.0u", scalars[type.scalar].name,
             type.lanes > 1 ? type.lanes : 0);
    return name;
}

kn_type kn_type_named(const char *name)
{
    char candidate[KN_TYPE_NAME_SIZE];
    const uint32_t lanes = (uint32_t)strtoul(name + strcspn(name, "123456789"), NULL, 10);
    for (kn_type type = {KN_CHAR, lanes ? lanes : 1}; kn_is_type(type); type.scalar++)
        if (strcmp(name, kn_type_name(type, candidate)) == 0) return type;
    return (kn_type){KN_STRUCT, 0};
}

static lane_bits load(kn_scalar scalar, const void *bytes, size_t lane)
{
    lane_bits bits = {.u64 = 0};
    memcpy(&bits, (const char *)bytes + lane * scalars[scalar].size, scalars[scalar].size);
    return bits;
}

static void store(kn_scalar scalar, kn_vector *vector, size_t lane, lane_bits bits)
{
    memcpy(vector->bytes + lane * scalars[scalar].size, &bits, scalars[scalar].size);
}

/* An integer lane as 64 bits, with its sign extended. */
static uint64_t widen(kn_scalar scalar, lane_bits bits)
{
    const size_t size = scalars[scalar].size;
    const uint64_t raw = size == 1   ? bits.u8
                         : size == 2 ? bits.u16
                         : size == 4 ? bits.u32
                                     : bits.u64;
    return raw > scalars[scalar].max ? raw | (uint64_t)scalars[scalar].min : raw;
}

static lane_bits narrow(kn_scalar scalar, uint64_t wide)
{
    switch (scalars[scalar].size) {
    case 1: return (lane_bits){.u8 = (uint8_t)wide};
    case 2: return (lane_bits){.u16 = (uint16_t)wide};
    case 4: return (lane_bits){.u32 = (uint32_t)wide};
    default: return (lane_bits){.u64 = wide};
    }
}

static double from_half(uint16_t bits)
{
    const int exponent = bits >> 10 & 31, fraction = bits & 1023;
    const double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                        : exponent     ? ldexp(1024 + fraction, exponent - 25)
                                       : ldexp(fraction, -24);
    return bits >> 15 ? -size : size;
}

double kn_get_lane(kn_type type, const void *bytes, size_t lane)
{
    const lane_bits bits = load(type.scalar, bytes, lane);
    if (type.scalar == KN_HALF) return from_half(bits.u16);
    if (type.scalar == KN_FLOAT) return bits.f32;
    if (type.scalar == KN_DOUBLE) return bits.f64;
    const uint64_t wide = widen(type.scalar, bits);
    return scalars[type.scalar].min ? (double)(int64_t)wide : (double)wide;
}

void kn_set_lane(kn_type type, kn_vector *vector, size_t lane, double value)
{
    const int64_t min = scalars[type.scalar].min;
    const uint64_t max = scalars[type.scalar].max;
    const double whole = round(value);
    lane_bits bits;
    if (type.scalar == KN_DOUBLE)
        bits.f64 = value;
    else if (type.scalar == KN_FLOAT)
        bits.f32 = (float)fmax(-FLT_MAX, fmin(value, FLT_MAX));
    else
        bits = narrow(type.scalar, whole >= (double)max   ? max
                                   : whole <= (double)min ? (uint64_t)min
                                   : whole < 0            ? (uint64_t)(int64_t)whole
                                                          : (uint64_t)whole);
    store(type.scalar, vector, lane, bits);
}

static size_t truth_size(const char *text)
{
    const size_t size = !strncmp(text, "true", 4) ? 4 : !strncmp(text, "false", 5) ? 5 : 0;
    return size && !kn_is_word_character(text[size]) ? size : 0;
}

bool kn_starts_value(const char *text)
{
    const char *digits = text + (*text == '-' || *text == '+');
    return truth_size(text) || kn_is_digit(digits[*digits == '.']);
}

/* Exactly, since a double cannot hold every 64-bit integer. False if it is not one that fits. */
static bool parse_integer(const char *text, const char *end, kn_scalar scalar, uint64_t *wide)
{
    const bool negative = *text == '-';
    text += negative || *text == '+';
    const bool hex = text[0] == '0' && (text[1] == 'x' || text[1] == 'X');
    char *stop;
    errno = 0;
    const uint64_t size = strtoull(text, &stop, hex ? 16 : 10);
    *wide = negative ? 0 - size : size;
    return stop == end && !errno &&
           size <= (negative ? 0 - (uint64_t)scalars[scalar].min : scalars[scalar].max);
}

static kn_status parse_lane(const char **text, kn_type type, kn_vector *vector, size_t lane,
                            kn_problem *problem)
{
    const char *start = *text, *end = start + truth_size(start);
    const int shown = (int)strcspn(start, ", ");
    if (!kn_starts_value(start))
        return kn_set_problem(problem, KN_ERROR_TYPE, "'%.*s' is not a number", shown, start);
    const double value = end > start ? *start == 't' : parse_double(start, &end);
    *text = end + (*end && strchr("fFuU", *end)); /* as C would have it written */
    if (kn_is_word_character(**text) || **text == '.')
        return kn_set_problem(problem, KN_ERROR_TYPE, "'%.*s' is not a number", shown, start);

    uint64_t wide;
    kn_set_lane(type, vector, lane, value);
    if (type.scalar >= KN_FLOAT) {
        if (fabs(value) <= (type.scalar == KN_FLOAT ? 0x1.fffffefffffffp127 : DBL_MAX))
            return KN_OK;
    } else if (parse_integer(start, end, type.scalar, &wide)) {
        store(type.scalar, vector, lane, narrow(type.scalar, wide));
        return KN_OK;
    } else if (fabs(value) < 0x1p53 && kn_get_lane(type, vector->bytes, lane) == value) {
        return KN_OK; /* such as 1e6 */
    }
    return kn_set_problem(problem, KN_ERROR_TYPE, "the type %s cannot hold %.*s",
                          scalars[type.scalar].name, shown, start);
}

kn_status kn_parse_vector(const char **text, kn_type type, kn_vector *vector, kn_problem *problem)
{
    if (type.scalar == KN_STRUCT || type.scalar == KN_HALF)
        return kn_set_problem(problem, KN_ERROR_TYPE, "a %s cannot be written as text",
                              scalars[type.scalar].name);
    *vector = (kn_vector){0};
    size_t count = 0;
    for (const char *next = *text;
         !count || (*next == ',' && kn_starts_value(kn_skip_blanks(next + 1)));
         next = kn_skip_blanks(*text)) {
        *text = kn_skip_blanks(next + (count > 0));
        KN_TRY(parse_lane(text, type, vector, KN_MIN(count, KN_MOST_LANES - 1), problem));
        count++;
    }
    char name[KN_TYPE_NAME_SIZE];
    if (count != 1 && count != type.lanes)
        return kn_set_problem(problem, KN_ERROR_TYPE, "the type %s takes %u number%s, not %zu%s",
                              kn_type_name(type, name), type.lanes, type.lanes > 1 ? "s" : "",
                              count, count > type.lanes ? "; the decimal mark is a point" : "");
    for (size_t lane = count; lane < type.lanes; lane++)
        store(type.scalar, vector, lane, load(type.scalar, vector->bytes, 0));
    return KN_OK;
}

static void format_lane(kn_type type, const kn_vector *vector, size_t lane, char *text, size_t size)
{
    if (type.scalar < KN_HALF) {
        const uint64_t wide = widen(type.scalar, load(type.scalar, vector->bytes, lane));
        const bool negative = wide > scalars[type.scalar].max;
        snprintf(text, size, "%s%llu", negative ? "-" : "",
                 (unsigned long long)(negative ? 0 - wide : wide));
        return;
    }
    const double value = kn_get_lane(type, vector->bytes, lane);
    for (int digits = 6; digits <= DBL_DECIMAL_DIG; digits++) {
        const char *end;
        kn_vector again;
        format_double(text, size, digits, value);
        kn_set_lane(type, &again, 0, parse_double(text, &end));
        if (kn_get_lane(type, again.bytes, 0) == value) return;
    }
}

void kn_format_vector(kn_type type, const kn_vector *vector, const char *separator, char *text,
                      size_t size)
{
    *text = '\0';
    for (size_t lane = 0; lane < type.lanes; lane++) {
        char number[32];
        format_lane(type, vector, lane, number, sizeof number);
        const size_t used = strlen(text);
        snprintf(text + used, size - used, "%s%s", lane ? separator : "", number);
    }
}

static kn_status parse_range(const char **text, kn_param *param, kn_problem *problem)
{
    const kn_type bounds = {KN_DOUBLE, 2};
    const char *start = *text + 1;
    kn_vector range;
    *text = start;
    const bool parsed = kn_parse_vector(text, bounds, &range, problem) == KN_OK;
    *text = kn_skip_blanks(*text);
    if (!parsed || **text != ']' || !memchr(start, ',', (size_t)(*text - start)))
        return kn_set_problem(problem, KN_ERROR_TYPE,
                              "a range is written [MIN, MAX], as in [0, 2.5]");
    ++*text;
    param->has_range = true;
    param->min = kn_get_lane(bounds, range.bytes, 0);
    param->max = kn_get_lane(bounds, range.bytes, 1);
    if (param->min <= param->max) return KN_OK;
    return kn_set_problem(problem, KN_ERROR_TYPE, "the range's minimum is above its maximum");
}

kn_status kn_parse_param(const char *text, kn_type type, kn_param *param, kn_problem *problem)
{
    const char *at = text;
    *param = (kn_param){0};
    KN_TRY(kn_parse_vector(&at, type, &param->value, problem));
    param->value_size = (size_t)(at - text);
    if (kn_starts_value(kn_skip_blanks(at)))
        return kn_set_problem(
            problem, KN_ERROR_TYPE,
            "numbers need commas between them, and a range is written [MIN, MAX]");
    /* Whatever follows the range and the word is prose. */
    for (at = kn_skip_blanks(at + (*at == ','));; at = kn_skip_blanks(at)) {
        size_t word = 0;
        while (kn_is_word_character(at[word])) word++;
        const kn_token token = {.text = at, .size = (uint32_t)word};
        if (*at == '[' && !param->has_range) {
            KN_TRY(parse_range(&at, param, problem));
        } else if (kn_token_is(token, "color") || kn_token_is(token, "colour")) {
            param->is_color = type.scalar >= KN_FLOAT && (type.lanes == 3 || type.lanes == 4);
            at += word;
        } else if (kn_token_is(token, "log")) {
            param->is_log = param->has_range;
            at += word;
        } else {
            return KN_OK;
        }
    }
}
