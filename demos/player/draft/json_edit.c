#include "json_edit.h"

#include <stdlib.h>
#include <string.h>

const kn_json *json_parse(const GString *text, void **room)
{
    kn_mistake mistake;
    *room = g_malloc(kn_json_room(text->len));
    return kn_parse_json(text->str, text->len, *room, &mistake);
}

static const kn_json *item_at(const kn_json *list, size_t place)
{
    const kn_json *item = list->first;
    for (; item && place; place--) item = item->next;
    return item;
}

const kn_json *json_find(const kn_json *root, const char *path)
{
    char **steps = g_strsplit(path, "/", -1);
    const kn_json *value = root;
    for (char **step = steps; value && *step; step++)
        value = value->type == KN_JSON_ARRAY && g_ascii_isdigit(**step)
                    ? item_at(value, strtoul(*step, NULL, 10))
                    : kn_json_member(value, *step);
    g_strfreev(steps);
    return value;
}

/* Returns the path of the value's owner, for g_free. */
static char *split_path(const char *path, const char **last_step)
{
    const char *slash = strrchr(path, '/');
    *last_step = slash ? slash + 1 : path;
    return g_strndup(path, slash ? (size_t)(slash - path) : 0);
}

static void splice(GString *text, size_t start, size_t end, const char *replacement)
{
    g_string_erase(text, (gssize)start, (gssize)(end - start));
    g_string_insert(text, (gssize)start, replacement);
}

static size_t start_of(const kn_json *member)
{
    return member->key ? member->key->start : member->start;
}

/* The blanks before a member, for g_free. They carry the file's indents and line ends. */
static char *blanks_before(const GString *text, const kn_json *member)
{
    size_t start = start_of(member);
    while (g_ascii_isspace(text->str[start - 1])) start--;
    const size_t size = start_of(member) - start;
    return size ? g_strndup(text->str + start, size) : g_strdup(" ");
}

static void add_member(GString *text, const kn_json *owner, size_t place, const char *member)
{
    if (!owner->count) {
        splice(text, owner->start + 1, owner->start + 1, member);
        return;
    }
    const kn_json *next = item_at(owner, place), *last = item_at(owner, owner->count - 1);
    char *blanks = blanks_before(text, next ? next : last);
    char *added =
        next ? g_strconcat(member, ",", blanks, NULL) : g_strconcat(",", blanks, member, NULL);
    const size_t at = next ? start_of(next) : last->end;
    splice(text, at, at, added);
    g_free(added);
    g_free(blanks);
}

static void set_in(GString *text, const kn_json *root, const char *path, const char *value)
{
    const kn_json *old = json_find(root, path);
    if (old) {
        splice(text, old->start, old->end, value);
        return;
    }
    const char *key = NULL;
    char *owner_path = split_path(path, &key), *quoted = json_quote(key);
    char *member = g_strdup_printf("%s: %s", quoted, value);
    char *alone = g_strdup_printf("{%s}", member);
    const kn_json *owner = json_find(root, owner_path);
    if (owner && owner->type == KN_JSON_OBJECT)
        add_member(text, owner, SIZE_MAX, member);
    else
        set_in(text, root, owner_path, alone);
    g_free(alone);
    g_free(member);
    g_free(quoted);
    g_free(owner_path);
}

void json_set(GString *text, const char *path, const char *value)
{
    void *room = NULL;
    const kn_json *root = json_parse(text, &room);
    if (root) set_in(text, root, path, value);
    g_free(room);
}

void json_insert(GString *text, const char *list_path, size_t place, const char *value)
{
    void *room = NULL;
    const kn_json *root = json_parse(text, &room), *list = json_find(root, list_path);
    char *alone = g_strdup_printf("[%s]", value);
    if (list && list->type == KN_JSON_ARRAY)
        add_member(text, list, place, value);
    else if (root)
        set_in(text, root, list_path, alone);
    g_free(alone);
    g_free(room);
}

void json_remove(GString *text, const char *path)
{
    void *room = NULL;
    const char *key = NULL;
    char *owner_path = split_path(path, &key);
    const kn_json *root = json_parse(text, &room), *member = json_find(root, path);
    const kn_json *owner = json_find(root, owner_path);
    if (member && owner && member != owner) {
        const kn_json *before = NULL;
        for (const kn_json *it = owner->first; it && it != member; it = it->next) before = it;
        if (before)
            splice(text, before->end, member->end, "");
        else if (member->next)
            splice(text, start_of(member), start_of(member->next), "");
        else
            splice(text, owner->start + 1, owner->end - 1, "");
    }
    g_free(owner_path);
    g_free(room);
}

char *json_quote(const char *text)
{
    /* JSON is UTF-8, and a file's name may be any bytes. */
    char *valid = g_utf8_make_valid(text, -1);
    GString *quoted = g_string_new("\"");
    for (const char *c = valid; *c; c++) {
        if ((unsigned char)*c < ' ')
            g_string_append_printf(quoted, "\\u%04x", *c);
        else
            g_string_append_printf(quoted, "%s%c", *c == '"' || *c == '\\' ? "\\" : "", *c);
    }
    g_free(valid);
    return g_string_free(g_string_append(quoted, "\""), FALSE);
}
