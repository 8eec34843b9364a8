/* Each returns whether it succeeded, and has said why if not. */
#ifndef PLAYER_COMMANDS_H
#define PLAYER_COMMANDS_H

#include "options.h"
#include "session.h"

bool play(const options *given, session *shared);
bool tune(const options *given);
bool print_info(const options *given);
bool check_files(const options *given);
bool write_starter(const char *path);

/* Has a worker process play, and returns the exit code. */
int supervise(const options *given, char *const *argv);

#endif
