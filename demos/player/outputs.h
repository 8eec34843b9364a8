/* The files that a run is to write, and the checks that keep them off its inputs and each other. */
#ifndef PLAYER_OUTPUTS_H
#define PLAYER_OUTPUTS_H

#include "common/output.h"
#include "options.h"

typedef enum output_kind {
    OUTPUT_SCREENSHOT = 0,
    OUTPUT_EXPORT,
    OUTPUT_RECORD,
    OUTPUT_STATS,
    OUTPUT_TRACE,
    NO_OUTPUT
} output_kind;

typedef struct outputs {
    const char *paths[NO_OUTPUT]; /* NULL for one that is not to be written */
} outputs;

/* Takes the paths from the command line, and reports the first that must not or cannot be written.
 * `shader_folder` may be NULL. */
bool plan_outputs(outputs *self, const options *given, const char *shader_folder);

/* The output that is `input` under any name, with the reason in `why`; else NO_OUTPUT. */
output_kind find_output(const outputs *self, const char *input, kn_error *why);

/* The same, for each file of a model, which may be NULL. */
output_kind find_output_in_model(const outputs *self, const kn_model *model, kn_error *why);

bool is_regular_file(const char *path);

/* Reports errno as the cause, and returns false. */
bool cannot_write(const char *path);

#endif
