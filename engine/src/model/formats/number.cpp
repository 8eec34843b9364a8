/* std::from_chars ignores the locale, and is several times as fast as strtod. */
extern "C" {
#include "text.h"
}

#include <charconv>
#include <math.h>

static bool parse(const char *start, const char *end, double *number)
{
    const std::from_chars_result result = std::from_chars(start, end, *number);
    if (result.ec == std::errc::result_out_of_range) {
        const bool is_tiny = memchr(start + 1, '-', size_t(end - start - 1)) != nullptr;
        *number = is_tiny ? 0 : HUGE_VAL;
    }
    return result.ptr == end;
}

bool kn_parse_number(kn_word word, double *number)
{
    if (word.size > 1 && word.text[0] == '+') word = {word.text + 1, word.size - 1};
    if (!word.size) return false;
    if (parse(word.text, word.text + word.size, number)) return true;

    /* Some exporters write their locale's decimal comma, and older ones on Windows "-1.#IND". */
    char copy[64] = "";
    if (word.size >= sizeof copy) return false;
    memcpy(copy, word.text, word.size);
    if (char *comma = strchr(copy, ',')) *comma = '.';
    *number = NAN;
    return strstr(copy, "1.#") || parse(copy, copy + word.size, number);
}
