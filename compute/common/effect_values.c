/* Checks each value of an effect file against the table of keys, and stores it. */
#include "common/effect_keys.h"
#include "common/effect_reader.h"
#include "common/nearest.h"

#include <math.h>

enum { MOST_LANES = 16 };

static bool has_control_code(const char *text)
{
    for (; *text; text++)
        if ((unsigned char)*text < ' ' || *text == 0x7f) return true;
    return false;
}

/* For a message, which must stay one line. */
static const char *shown(const char *text)
{
    return has_control_code(text) || strlen(text) > 80 ? "..." : text;
}

static void store(const kn_effect_key *key, char *base, const void *bytes, size_t size)
{
    if (key->offset != KN_NOT_STORED) memcpy(base + key->offset, bytes, size);
}

static void store_numbers(const kn_effect_key *key, char *base, const double numbers[4])
{
    const float floats[] = {(float)numbers[0], (float)numbers[1], (float)numbers[2],
                            (float)numbers[3]};
    if (key->type == KN_KEY_DOUBLE)
        store(key, base, numbers, sizeof *numbers);
    else if (key->type == KN_KEY_WHOLE || key->type == KN_KEY_WORD)
        store(key, base, &(int32_t){(int32_t)numbers[0]}, sizeof(int32_t));
    else if (key->type == KN_KEY_BOOL || key->type == KN_KEY_BOOL_OR_OBJECT)
        store(key, base, &(bool){numbers[0] > 0}, sizeof(bool));
    else
        store(key, base, floats, kn_count_lanes(key) * sizeof *floats);
}

static void store_defaults(const kn_effect_key *table, char *base)
{
    for (const kn_effect_key *key = table; key->name; key++) {
        if (key->type == KN_KEY_LIST || key->type == KN_KEY_PARAMS) continue;
        if (key->type == KN_KEY_OBJECT)
            store_defaults(key->members, base);
        else if (key->type == KN_KEY_TEXT)
            store(key, base, &(const char *){""}, sizeof(const char *));
        else if (key->type == KN_KEY_WORD)
            store_numbers(key, base, (const double[4]){key->least});
        else if (!(key->flags & (KN_KEY_REQUIRED | KN_KEY_NO_DEFAULT)))
            store_numbers(key, base, key->usual);
    }
}

static bool refuse_form(const kn_effect_key *key, const kn_json *value, kn_mistake *mistake)
{
    static const char *const forms[] = {
        [KN_KEY_FLOAT] = "a number",
        [KN_KEY_DOUBLE] = "a number",
        [KN_KEY_WHOLE] = "a whole number",
        [KN_KEY_RANGE] = "a number, or a least and a greatest, as in [1, 2]",
        [KN_KEY_VECTOR] = "three numbers, as in [0, 1, 0]",
        [KN_KEY_COLOR] = "three or four numbers: [red, green, blue, opacity]",
        [KN_KEY_BOOL] = "true or false",
        [KN_KEY_WORD] = "a word in double quotes",
        [KN_KEY_TEXT] = "text in double quotes",
        [KN_KEY_OBJECT] = "an object: {...}",
        [KN_KEY_BOOL_OR_OBJECT] = "true, false or an object: {...}",
        [KN_KEY_LIST] = "a list of objects: [{...}]",
        [KN_KEY_PARAMS] = "an object of numbers, or of lists of up to 16 numbers"};
    const bool is_quaternion = key->type == KN_KEY_VECTOR && key->count == 4;
    return kn_set_mistake(mistake, value->start, "'%s' takes %s%s", key->name,
                          is_quaternion ? "a quaternion, as in [0, 0, 0, 1]" : forms[key->type],
                          value->type == KN_JSON_STRING ? ", without quotes" : "");
}

static bool check_number(const kn_effect_key *key, const kn_json *value, kn_mistake *mistake)
{
    if (value->type != KN_JSON_NUMBER ||
        (key->type == KN_KEY_WHOLE && value->number != floor(value->number)))
        return refuse_form(key, value, mistake);
    if (value->number >= key->least && value->number <= key->most) return true;
    if (value->number < 0 && key->least >= 0)
        return kn_set_mistake(mistake, value->start, "'%s' cannot be negative", key->name);

    /* %g would write the locale's decimal mark. */
    const bool is_low = value->number < key->least;
    const double limit = is_low ? key->least : key->most;
    char decimals[16];
    snprintf(decimals, sizeof decimals, ".%04d", (int)lround(fabs(fmod(limit, 1)) * 1e4));
    for (size_t end = strlen(decimals); end && strchr(".0", decimals[end - 1]);)
        decimals[--end] = '\0';
    return kn_set_mistake(mistake, value->start, "'%s' must be at %s %d%s", key->name,
                          is_low ? "least" : "most", (int)limit, decimals);
}

static bool read_numbers(const kn_effect_key *key, const kn_json *value, char *base,
                         kn_mistake *mistake)
{
    const size_t lanes = kn_count_lanes(key);
    double numbers[4] = {value->number, value->number, 0, 1};
    if (lanes == 1 || (key->type == KN_KEY_RANGE && value->type != KN_JSON_ARRAY)) {
        if (!check_number(key, value, mistake)) return false;
    } else if (value->type == KN_JSON_ARRAY &&
               (value->count == lanes || (key->type == KN_KEY_COLOR && value->count == 3))) {
        double *next = numbers;
        for (const kn_json *lane = value->first; lane; lane = lane->next) {
            if (!check_number(key, lane, mistake)) return false;
            *next++ = lane->number;
        }
    } else {
        return refuse_form(key, value, mistake);
    }
    if (key->type == KN_KEY_RANGE && numbers[0] > numbers[1])
        return kn_set_mistake(mistake, value->start, "'%s' takes its least number first",
                              key->name);
    bool is_zero = true;
    for (size_t i = 0; i < lanes; i++) is_zero &= (float)numbers[i] == 0;
    if (is_zero && (key->flags & KN_KEY_NOT_ZERO))
        return kn_set_mistake(mistake, value->start, "'%s' cannot be %s", key->name,
                              key->type == KN_KEY_VECTOR ? "all zeros" : "0");
    store_numbers(key, base, numbers);
    return true;
}

static bool read_word(const kn_effect_key *key, const kn_json *value, char *base,
                      kn_mistake *mistake)
{
    const int word = kn_find_word(key, value);
    if (word >= 0) {
        store_numbers(key, base, (const double[4]){key->least + word});
        return true;
    }
    kn_nearest search = {.name = value->string};
    for (const char *const *known = key->words; *known; known++) kn_offer_name(&search, *known);
    char advice[sizeof mistake->text];
    return kn_set_mistake(mistake, value->start, "there is no %s '%s'%s", key->name,
                          shown(value->string), kn_suggest(&search, advice, sizeof advice));
}

static bool check_text(const char *name, const kn_json *value, kn_mistake *mistake)
{
    if (!*value->string) return kn_set_mistake(mistake, value->start, "%s cannot be empty", name);
    if (strlen(value->string) > KN_LONGEST_EFFECT_TEXT)
        return kn_set_mistake(mistake, value->start, "%s is longer than %d bytes", name,
                              KN_LONGEST_EFFECT_TEXT);
    return !has_control_code(value->string) ||
           kn_set_mistake(mistake, value->start,
                          "%s has a control code, such as \\n or \\t; in a path, write /", name);
}

static bool check_unique(const kn_json *object, const kn_json *member, kn_mistake *mistake)
{
    return kn_json_member(object, member->key->string) == member ||
           kn_set_mistake(mistake, member->key->start, "'%s' is given twice",
                          shown(member->key->string));
}

static bool check_params(const kn_effect_key *key, const kn_json *params, kn_mistake *mistake)
{
    for (const kn_json *param = params->first; param; param = param->next) {
        if (!check_text("an argument's name", param->key, mistake) ||
            !check_unique(params, param, mistake))
            return false;
        const bool is_list = param->type == KN_JSON_ARRAY && param->count;
        if (param->count > MOST_LANES) return refuse_form(key, param, mistake);
        for (const kn_json *lane = is_list ? param->first : param; lane;
             lane = is_list ? lane->next : NULL)
            if (lane->type != KN_JSON_NUMBER && lane->type != KN_JSON_BOOL)
                return refuse_form(key, lane, mistake);
    }
    return true;
}

static bool read_object(const kn_effect_key *table, const kn_json *object, char *base,
                        kn_mistake *mistake);

static bool read_list(const kn_effect_key *key, const kn_json *list, char *base,
                      kn_mistake *mistake)
{
    char *item = base + key->offset;
    for (const kn_json *object = list->first; object; object = object->next, item += key->stride) {
        if (object->type != KN_JSON_OBJECT) return refuse_form(key, object, mistake);
        store_defaults(key->members, item);
        if (!read_object(key->members, object, item, mistake)) return false;
    }
    return list->count || !(key->flags & KN_KEY_REQUIRED) ||
           kn_set_mistake(mistake, list->start, "'%s' cannot be empty", key->name);
}

static bool check_count(const kn_effect_key *key, const kn_json *value, kn_mistake *mistake)
{
    const kn_json *extra = value->first;
    for (size_t i = 0; extra && i < key->count; i++) extra = extra->next;
    return !extra || kn_set_mistake(mistake, extra->start, "there can be at most %d %s",
                                    (int)key->count, key->name);
}

static bool read_value(const kn_effect_key *key, const kn_json *value, char *base,
                       kn_mistake *mistake)
{
    switch (key->type) {
    case KN_KEY_BOOL:
    case KN_KEY_BOOL_OR_OBJECT:
        if (key->members && value->type == KN_JSON_OBJECT)
            return read_object(key->members, value, base, mistake);
        if (value->type != KN_JSON_BOOL) break;
        store_numbers(key, base, (const double[4]){value->number});
        return true;
    case KN_KEY_WORD:
        if (value->type != KN_JSON_STRING) break;
        return read_word(key, value, base, mistake);
    case KN_KEY_TEXT:
        if (value->type != KN_JSON_STRING) break;
        store(key, base, &value->string, sizeof value->string);
        return check_text("this text", value, mistake);
    case KN_KEY_OBJECT:
        if (value->type != KN_JSON_OBJECT) break;
        return read_object(key->members, value, base, mistake);
    case KN_KEY_LIST:
        if (value->type != KN_JSON_ARRAY) break;
        return check_count(key, value, mistake) && read_list(key, value, base, mistake);
    case KN_KEY_PARAMS:
        if (value->type != KN_JSON_OBJECT) break;
        return check_count(key, value, mistake) && check_params(key, value, mistake);
    default: return read_numbers(key, value, base, mistake);
    }
    return refuse_form(key, value, mistake);
}

static bool refuse_key(const kn_effect_key *table, const kn_json *name, kn_mistake *mistake)
{
    kn_nearest search = {.name = name->string};
    for (const kn_effect_key *key = table; key->name; key++) {
        if (key->members && kn_find_effect_key(key->members, name->string))
            return kn_set_mistake(mistake, name->start, "'%s' belongs inside '%s'", name->string,
                                  key->name);
        kn_offer_name(&search, key->name);
    }
    char advice[sizeof mistake->text];
    return kn_set_mistake(mistake, name->start, "unknown key '%s'%s", shown(name->string),
                          kn_suggest(&search, advice, sizeof advice));
}

/* Each key is there if it must be, and only if it would do something. */
static bool check_presence(const kn_effect_key *table, const kn_json *object, kn_mistake *mistake)
{
    for (const kn_effect_key *key = table; key->name; key++) {
        const kn_json *value = kn_json_member(object, key->name);
        const bool applies = kn_key_applies(table, key, object);
        if (value ? applies : !applies || !(key->flags & KN_KEY_REQUIRED)) continue;
        const kn_effect_key *other =
            key->depends_on ? kn_find_effect_key(table, key->depends_on) : NULL;
        if (!other) return kn_set_mistake(mistake, object->start, "'%s' is missing", key->name);
        const char *word = other->words[kn_find_word(other, kn_json_member(object, other->name))];
        return kn_set_mistake(mistake, value ? value->key->start : object->start,
                              "'%s' %s when '%s' is \"%s\"", key->name,
                              value ? "does nothing" : "is needed", other->name, word);
    }
    return true;
}

static bool read_object(const kn_effect_key *table, const kn_json *object, char *base,
                        kn_mistake *mistake)
{
    for (const kn_json *member = object->first; member; member = member->next) {
        const kn_effect_key *key = kn_find_effect_key(table, member->key->string);
        if (!key) return refuse_key(table, member->key, mistake);
        if (!check_unique(object, member, mistake) || !read_value(key, member, base, mistake))
            return false;
    }
    return check_presence(table, object, mistake);
}

bool kn_read_effect_keys(const kn_json *root, kn_effect_file *effect, kn_mistake *mistake)
{
    memset(effect, 0, sizeof *effect);
    if (root->type != KN_JSON_OBJECT)
        return kn_set_mistake(mistake, root->start,
                              "an effect is an object: {\"version\": 1, \"emitters\": [...]}");
    /* This comes first, since a later version explains any key that is unknown here. */
    const kn_json *version = kn_json_member(root, "version");
    if (version && version->number >= KN_EFFECT_VERSION + 1)
        return kn_set_mistake(mistake, version->start,
                              "the file is for a later Knead; this one reads version %d",
                              KN_EFFECT_VERSION);
    store_defaults(kn_effect_keys(), (char *)effect);
    return read_object(kn_effect_keys(), root, (char *)effect, mistake);
}
