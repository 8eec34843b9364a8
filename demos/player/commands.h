/* Each returns whether it succeeded, and has said why if not. */
#ifndef PLAYER_COMMANDS_H
#define PLAYER_COMMANDS_H

#include "options.h"

bool play(const options *given);
bool tune(const options *given);
bool print_info(const options *given);
bool check_files(const options *given);
bool write_starter(const char *path);

#endif
