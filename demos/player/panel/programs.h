/* What the panel asks of, and does to, all of a context's programs at once. */
#ifndef KNEAD_PANEL_PROGRAMS_H
#define KNEAD_PANEL_PROGRAMS_H

#include <knead/compute.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Appends a line to the text, unless it is empty or there already. What does not fit is cut. */
void panel_add_line(char *text, size_t capacity, const char *line);

/* Appends each broken program's first few errors, as FILE:LINE:COL: error: TEXT. */
void panel_add_build_errors(kn_context *kn, char *text, size_t capacity);

bool panel_is_building(kn_context *kn);

/* Calls `visit` for each argument with a @param, kernel by kernel. */
typedef void (*panel_visitor)(kn_context *kn, kn_kernel kernel, const kn_kernel_info *info,
                              const kn_arg_info *arg, void *user);
void panel_each_param(kn_context *kn, panel_visitor visit, void *user);

/* Whether a slider has moved it from the value in the file. */
bool panel_is_adjusted(const kn_arg_info *arg);

/* Saves the programs that have such a value, and stops at the first failure. */
kn_status panel_save_params(kn_context *kn);

void panel_revert_params(kn_context *kn);

#ifdef __cplusplus
}
#endif

#endif
