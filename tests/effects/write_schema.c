/* Prints assets/effects/effect.schema.json, from the table that the reader follows. */
#include "common/effect_keys.h"

#include <cJSON.h>
#include <stdio.h>
#include <stdlib.h>

static cJSON *of_type(const char *type)
{
    cJSON *schema = cJSON_CreateObject();
    cJSON_AddStringToObject(schema, "type", type);
    return schema;
}

static cJSON *number(const kn_effect_key *key)
{
    cJSON *schema = of_type(key->type == KN_KEY_WHOLE ? "integer" : "number");
    cJSON_AddNumberToObject(schema, "minimum", key->least);
    cJSON_AddNumberToObject(schema, "maximum", key->most);
    return schema;
}

static cJSON *array(cJSON *items, size_t least, size_t most)
{
    cJSON *schema = of_type("array");
    cJSON_AddItemToObject(schema, "items", items);
    cJSON_AddNumberToObject(schema, "minItems", (double)least);
    cJSON_AddNumberToObject(schema, "maxItems", (double)most);
    return schema;
}

static cJSON *either(cJSON *first, cJSON *second)
{
    cJSON *schema = cJSON_CreateObject(), *choices = cJSON_AddArrayToObject(schema, "anyOf");
    cJSON_AddItemToArray(choices, first);
    cJSON_AddItemToArray(choices, second);
    return schema;
}

static cJSON *word(const kn_effect_key *key)
{
    int count = 0;
    while (key->words[count]) count++;
    cJSON *schema = cJSON_CreateObject();
    cJSON_AddItemToObject(schema, "enum", cJSON_CreateStringArray(key->words, count));
    return schema;
}

static cJSON *params(void)
{
    cJSON *schema = of_type("object");
    cJSON_AddItemToObject(schema, "additionalProperties",
                          either(of_type("number"), array(of_type("number"), 1, 16)));
    return schema;
}

static cJSON *object(const kn_effect_key *table);

static cJSON *value(const kn_effect_key *key)
{
    switch (key->type) {
    case KN_KEY_RANGE: return either(number(key), array(number(key), 2, 2));
    case KN_KEY_VECTOR: return array(number(key), key->count, key->count);
    case KN_KEY_COLOR: return array(number(key), 3, 4);
    case KN_KEY_BOOL: return of_type("boolean");
    case KN_KEY_WORD: return word(key);
    case KN_KEY_TEXT: return of_type("string");
    case KN_KEY_OBJECT: return object(key->members);
    case KN_KEY_BOOL_OR_OBJECT: return either(of_type("boolean"), object(key->members));
    case KN_KEY_LIST: return array(object(key->members), key->flags & KN_KEY_REQUIRED, key->count);
    case KN_KEY_PARAMS: return params();
    default: return number(key);
    }
}

static cJSON *object(const kn_effect_key *table)
{
    cJSON *schema = of_type("object");
    cJSON_AddFalseToObject(schema, "additionalProperties");
    cJSON *required = cJSON_AddArrayToObject(schema, "required");
    cJSON *properties = cJSON_AddObjectToObject(schema, "properties");
    for (const kn_effect_key *key = table; key->name; key++) {
        cJSON *member = value(key);
        cJSON_AddStringToObject(member, "description", key->help);
        cJSON_AddItemToObject(properties, key->name, member);
        if (key->flags & KN_KEY_REQUIRED && !key->depends_on)
            cJSON_AddItemToArray(required, cJSON_CreateString(key->name));
    }
    return schema;
}

int main(void)
{
    cJSON *schema = object(kn_effect_keys());
    cJSON_AddStringToObject(schema, "title", "A Knead effect");
    cJSON_AddStringToObject(schema, "$schema", "http://json-schema.org/draft-07/schema#");
    char *text = cJSON_Print(schema);
    const bool written = text && puts(text) >= 0;
    free(text);
    cJSON_Delete(schema);
    return !written;
}
