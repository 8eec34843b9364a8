#include "settings.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/parse.h"
#include "panel/programs.h"

size_t count_settings(const demo_type *type)
{
    size_t count = 0;
    while (count < DEMO_MOST_SETTINGS && type->settings[count].name) count++;
    return count;
}

static const char *skip_spaces(const char *text)
{
    return text + strspn(text, " \t");
}

/* What follows "NAME=", or NULL if the assignment is to another name. */
static const char *value_for(const char *assignment, const char *name)
{
    const kn_name_value parts = kn_split_name_value(assignment);
    const bool matches =
        strlen(name) == parts.name_size && strncmp(parts.name, name, parts.name_size) == 0;
    return matches ? parts.value : NULL;
}

static bool read_setting(const demo_setting *setting, const char *text, double *value,
                         kn_error *error)
{
    char *end = NULL;
    const bool is_true = strcmp(text, "true") == 0, is_word = is_true || strcmp(text, "false") == 0;
    *value = is_word ? is_true : strtod(text, &end);
    const bool is_number = !is_word && end != text && !*skip_spaces(end + (*end == 'f'));
    if ((is_word || is_number) && *value >= setting->min && *value <= setting->max &&
        (!setting->whole || *value == floor(*value)))
        return true;
    return demo_fail(error, "--set %s takes a %snumber from %.10g to %.10g, not '%s'",
                     setting->name, setting->whole ? "whole " : "", setting->min, setting->max,
                     text);
}

bool read_settings(const demo_type *type, const word_list *sets, double *values, kn_error *error)
{
    for (size_t i = 0; i < count_settings(type); i++) {
        const demo_setting *setting = &type->settings[i];
        values[i] = setting->value;
        for (const char *const *set = sets->items; *set; set++) {
            const char *text = value_for(*set, setting->name);
            if (text && !read_setting(setting, text, &values[i], error)) return false;
        }
    }
    return true;
}

typedef struct search {
    const char *assignment;
    bool found, failed;
    char names[384];
} search;

/* Returns the value, if the assignment is to this name. */
static const char *offer(search *self, const char *name)
{
    const size_t length = strlen(self->names);
    snprintf(self->names + length, sizeof self->names - length, "%s%s", length ? ", " : "", name);
    const char *text = value_for(self->assignment, name);
    self->found |= text != NULL;
    return text;
}

static void set_param(kn_context *kn, kn_kernel kernel, const kn_kernel_info *info,
                      const kn_arg_info *arg, void *user)
{
    (void)info;
    search *self = user;
    const char *text = offer(self, arg->name);
    self->failed |= text && kn_set_text(kn, kernel, arg->name, text) != KN_OK;
}

bool set_params(kn_context *kn, const demo_type *type, const word_list *sets, kn_error *error)
{
    for (const char *const *set = sets->items; *set; set++) {
        search self = {.assignment = *set};
        for (size_t i = 0; i < count_settings(type); i++) offer(&self, type->settings[i].name);
        if (!self.found) panel_each_param(kn, set_param, &self);
        if (self.failed) return demo_fail(error, "%s", kn_last_error(kn));
        const kn_name_value parts = kn_split_name_value(*set);
        if (!self.found)
            return demo_fail(error, "--set: the demo has no value '%.*s' (it has: %s)",
                             (int)parts.name_size, parts.name, *self.names ? self.names : "none");
    }
    return true;
}
