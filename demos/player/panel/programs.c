#include "programs.h"

#include <stdio.h>
#include <string.h>

enum { MOST_ERRORS = 4 };

void panel_add_line(char *text, size_t capacity, const char *line)
{
    if (!line || strstr(text, line)) return;
    const size_t length = strlen(text);
    snprintf(text + length, capacity - length, "%s%s", length ? "\n" : "", line);
}

static void add_errors(kn_context *kn, kn_program program, size_t diagnostic_count, char *text,
                       size_t capacity)
{
    for (size_t i = 0, shown = 0; i < diagnostic_count && shown < MOST_ERRORS; i++) {
        kn_diagnostic found;
        if (kn_get_diagnostic(kn, program, i, &found) != KN_OK || found.level != KN_LOG_ERROR)
            continue;
        char line[1024];
        snprintf(line, sizeof line, "%s:%u:%u: error: %s", found.place.file, found.place.line,
                 found.place.column, found.text);
        panel_add_line(text, capacity, line);
        shown++;
    }
}

void panel_add_build_errors(kn_context *kn, char *text, size_t capacity)
{
    kn_program program;
    kn_program_info info;
    for (size_t i = 0; (program = kn_program_at(kn, i)).id; i++)
        if (kn_get_program_info(kn, program, &info) == KN_OK && info.broken)
            add_errors(kn, program, info.diagnostic_count, text, capacity);
}

bool panel_is_building(kn_context *kn)
{
    kn_program program;
    kn_program_info info;
    for (size_t i = 0; (program = kn_program_at(kn, i)).id; i++)
        if (kn_get_program_info(kn, program, &info) == KN_OK && info.building) return true;
    return false;
}

void panel_each_param(kn_context *kn, panel_visitor visit, void *user)
{
    kn_kernel kernel;
    for (size_t k = 0; (kernel = kn_kernel_at(kn, k)).id; k++) {
        kn_kernel_info info;
        if (kn_get_kernel_info(kn, kernel, &info) != KN_OK) continue;
        kn_arg_info arg;
        for (size_t i = 0; i < info.arg_count; i++)
            if (kn_get_arg_info(kn, kernel, i, &arg) == KN_OK && arg.is_param)
                visit(kn, kernel, &info, &arg, user);
    }
}

bool panel_is_adjusted(const kn_arg_info *arg)
{
    for (size_t i = 0; arg->origin == KN_FROM_SLIDER && i < arg->lanes; i++)
        if (arg->value[i] != arg->default_value[i]) return true;
    return false;
}

typedef struct search {
    kn_program program;
    bool adjusted;
} search;

static void look_for_adjusted(kn_context *kn, kn_kernel kernel, const kn_kernel_info *info,
                              const kn_arg_info *arg, void *user)
{
    (void)kn;
    (void)kernel;
    search *in = user;
    in->adjusted |= info->program.id == in->program.id && panel_is_adjusted(arg);
}

kn_status panel_save_params(kn_context *kn)
{
    kn_status status = KN_OK;
    for (size_t i = 0; status == KN_OK && kn_program_at(kn, i).id; i++) {
        search in = {.program = kn_program_at(kn, i)};
        panel_each_param(kn, look_for_adjusted, &in);
        if (in.adjusted) status = kn_save_params(kn, in.program);
    }
    return status;
}

static void revert(kn_context *kn, kn_kernel kernel, const kn_kernel_info *info,
                   const kn_arg_info *arg, void *user)
{
    (void)info;
    (void)user;
    if (arg->origin == KN_FROM_SLIDER) kn_adjust(kn, kernel, arg->name, NULL);
}

void panel_revert_params(kn_context *kn)
{
    panel_each_param(kn, revert, NULL);
}
