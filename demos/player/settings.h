/* --set for a demo in C: it names one of its settings, or a @param of its kernels. */
#ifndef PLAYER_SETTINGS_H
#define PLAYER_SETTINGS_H

#include "demo.h"

size_t count_settings(const demo_type *type);

/* Before the demo opens: gives each setting its default, or its value from `sets`. */
bool read_settings(const demo_type *type, const word_list *sets, double *values, kn_error *error);

/* After it has opened: gives the other `sets` to the context's kernels. */
bool set_params(kn_context *kn, const demo_type *type, const word_list *sets, kn_error *error);

#endif
