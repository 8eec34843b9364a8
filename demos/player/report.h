/* What the player says on stderr. Each failure is said once, in a line. */
#ifndef PLAYER_REPORT_H
#define PLAYER_REPORT_H

#include <stdio.h>

#include <knead/layer.h>

#include "session.h"

/* Prints one line, and returns false. */
bool report(const char *format, ...) KN_PRINTF(1, 2);

/* Prints each error in the program's latest text as FILE:LINE:COL: error: TEXT. */
void report_diagnostics(kn_context *kn, kn_program program);

/* Prints each slider that has moved from its value in the file, so that a failure does not lose it.
 */
void report_unsaved_sliders(const saved_demo *demo);

#endif
