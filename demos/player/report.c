#include "report.h"

#include <stdarg.h>
#include <string.h>

bool report(const char *format, ...)
{
    char line[2048];
    va_list values;
    va_start(values, format);
    vsnprintf(line, sizeof line, format, values);
    va_end(values);
    for (char *c = line; (c = strpbrk(c, "\r\n"));) *c = ' ';
    /* Editors look for FILE:LINE:COL at the start of a line. */
    const bool placed = strstr(line, ": error: ") || strstr(line, ": warning: ");
    fprintf(stderr, "%s%s\n", placed ? "" : "knead: ", line);
    fflush(stderr);
    return false;
}

void report_diagnostics(kn_context *kn, kn_program program)
{
    kn_program_info info = {0};
    kn_get_program_info(kn, program, &info);
    for (size_t i = 0; i < info.diagnostic_count; i++) {
        kn_diagnostic found = {0};
        if (kn_get_diagnostic(kn, program, i, &found) == KN_OK && found.level == KN_LOG_ERROR)
            report("%s:%u:%u: error: %s", found.place.file, found.place.line, found.place.column,
                   found.text);
    }
}

void report_unsaved_sliders(const saved_demo *demo)
{
    for (size_t i = 0; i < demo->slider_count && i < MOST_SAVED_SLIDERS; i++) {
        const saved_slider *slider = &demo->sliders[i];
        char lanes[512] = "";
        for (uint32_t lane = 0; lane < slider->lanes && lane < 16; lane++)
            snprintf(lanes + strlen(lanes), sizeof lanes - strlen(lanes), "%s%.7g", lane ? "," : "",
                     slider->value[lane]);
        report("not saved, in %s: --set %s=%s", demo->name, slider->arg, lanes);
    }
}
