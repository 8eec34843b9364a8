/* The names that bind themselves, near misses of them, and how planning reports a mistake. */
#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "version.h"

const char *const kn_scene_role_names[] = {"position", "normal", "tangent", "color",
                                           "uv",       "index",  "image",   NULL};

const char *const kn_scene_value_names[] = {
    "time",       "dt",         "frame",         "count", "resolution", "bounds_min",
    "bounds_max", "ray_origin", "ray_direction", "mouse", NULL};

bool kn_plan_fail(scene_planner *planner, kn_place place, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    vsnprintf(planner->problem, sizeof planner->problem, format, values);
    va_end(values);
    snprintf(planner->problem_file, sizeof planner->problem_file, "%s",
             place.file ? place.file : "");
    planner->problem_line = place.line;
    planner->problem_column = place.column;
    return false;
}

bool kn_plan_failed_call(scene_planner *planner, kn_place place)
{
    return kn_plan_fail(planner, place, "%s", kn_last_error(planner->kn));
}

void kn_plan_warn(scene_planner *planner, kn_place place, const char *format, ...)
{
    char text[512];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    if (place.file)
        kn_log(planner->kn, KN_LOG_WARNING, "%s:%u:%u: warning: %s", place.file, place.line,
               place.column, text);
    else
        kn_log(planner->kn, KN_LOG_WARNING, "%s", text);
}

bool kn_plan_copy_name(scene_planner *planner, kn_place place, char *to, const char *name)
{
    return snprintf(to, NAME_SIZE, "%s", name) < NAME_SIZE ||
           kn_plan_fail(planner, place, "'%.24s...' is longer than %d characters", name,
                        NAME_SIZE - 1);
}

size_t kn_scene_find_name(const char *const *names, const char *name)
{
    size_t i = 0;
    while (names[i] && strcmp(names[i], name) != 0) i++;
    return i;
}

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

static bool same_letters(const char *a, const char *b)
{
    for (; *a && same_letter(*a, *b); b++) a++;
    return *a == *b;
}

/* Whether, case aside, they differ by at most one letter added, dropped, changed or swapped. */
static bool one_slip_apart(const char *a, const char *b)
{
    for (; *a && same_letter(*a, *b); b++) a++;
    if (!*a || !*b) return strlen(a) + strlen(b) <= 1;
    return same_letters(a + 1, b) || same_letters(a, b + 1) || same_letters(a + 1, b + 1) ||
           (same_letter(a[0], b[1]) && same_letter(a[1], b[0]) && same_letters(a + 2, b + 2));
}

const char *kn_scene_near_miss(const char *const *names, const char *name)
{
    /* Too many good words are one slip from a short one: `u` from `uv`, `@see` from `@set`. */
    for (; *names; names++)
        if (strlen(*names) > 3 ? one_slip_apart(*names, name) : same_letters(*names, name))
            return *names;
    return NULL;
}

const char *kn_scene_split_form(const char *name, slot_form *form)
{
    static const char *const prefixes[] = {[FORM_REST] = "rest_", [FORM_LAST_PASS] = "previous_"};
    for (*form = FORM_LAST_PASS; *form > FORM_NOW; --*form) {
        const size_t length = strlen(prefixes[*form]);
        if (strncmp(name, prefixes[*form], length) == 0 && name[length]) return name + length;
    }
    return name;
}

/* The prefix that `name` seems to mean, if the rest of it names another buffer. */
static const char *mistyped_prefix(const scene_version *version, const char *name)
{
    const char *split = strchr(name, '_');
    if (!split || !kn_scene_find_slot(version, split + 1)) return NULL;
    char prefix[NAME_SIZE];
    snprintf(prefix, sizeof prefix, "%.*s", (int)(split - name), name);
    if (strcmp(prefix, "prev") == 0) return "previous";
    return kn_scene_near_miss((const char *const[]){"rest", "previous", NULL}, prefix);
}

void kn_plan_check_state_name(scene_planner *planner, const scene_slot *slot)
{
    const char *meant = kn_scene_near_miss(kn_scene_role_names, slot->name);
    const char *prefix = mistyped_prefix(&planner->next, slot->name);
    const bool written = slot->written_once || slot->written_each_frame;
    if (meant)
        kn_plan_warn(planner, slot->place, "'%s' is zeroed state; did you mean '%s'?", slot->name,
                     meant);
    else if (prefix && !written)
        kn_plan_warn(planner, slot->place, "'%s' is zeroed state; did you mean '%s%s'?", slot->name,
                     prefix, strchr(slot->name, '_'));
    else if (strncmp(slot->name, "kn_", 3) == 0)
        kn_plan_warn(planner, slot->place, "names that start with kn_ are reserved; rename '%s'",
                     slot->name);
    else if (!written)
        kn_plan_warn(planner, slot->place, "no kernel writes '%s', so it stays zero", slot->name);
}
