/* Reading an effect from its JSON. */
#ifndef KN_EFFECT_READER_H
#define KN_EFFECT_READER_H

#include "common/effect_file.h"
#include "common/json.h"

/* Checks the whole file, and fills in all but its kernel, which stays in the tree. The effect's
 * strings are the tree's, so its paths are as the file gives them. */
bool kn_read_effect(const kn_json *root, kn_effect_file *effect, kn_mistake *mistake);

/* The first half of that: each key by itself, as effect_keys.h has it. */
bool kn_read_effect_keys(const kn_json *root, kn_effect_file *effect, kn_mistake *mistake);

#endif
