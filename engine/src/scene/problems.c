/* How planning reports a mistake. */
#include "planner.h"

#include <stdarg.h>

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

bool kn_plan_excuse(scene_planner *planner, bool ok)
{
    if (ok || planner->has_objects || !*planner->problem_file) return ok;
    const kn_place place = {planner->problem_file, planner->problem_line, planner->problem_column};
    kn_plan_warn(planner, place, "this comment is ignored: %s", planner->problem);
    planner->lacks_picture = false;
    return true;
}

void kn_append_name(char *list, size_t capacity, const char *name)
{
    static const char more[] = ", ...";
    if (strstr(list, more)) return;
    const size_t length = strlen(list);
    if (length + strlen(name) + 2 + sizeof more <= capacity)
        snprintf(list + length, capacity - length, "%s%s", length ? ", " : "", name);
    else
        snprintf(list + length, capacity - length, "%s", more);
}
