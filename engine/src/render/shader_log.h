#ifndef KNEAD_ENGINE_SHADER_LOG_H
#define KNEAD_ENGINE_SHADER_LOG_H

#include "error.h"

/* Finds the first error in a driver's log, and words it as FILE:LINE:COL: error: TEXT. */
void kn_word_shader_error(const char *path, const char *log, kn_error *error);

#endif
