/* What every public function of the engine needs: errors, and structs of another version's size. */
#ifndef KNEAD_ENGINE_ERROR_H
#define KNEAD_ENGINE_ERROR_H

#include "common/sized.h"

#include <knead/engine.h>
#include <knead/layer.h>

/* Writes the message as one line, if `error` is not NULL. Returns false. */
bool kn_set_error(kn_error *error, const char *format, ...) KN_PRINTF(2, 3);

#endif
