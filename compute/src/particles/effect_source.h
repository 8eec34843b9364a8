/* An effect's file: finding, reading and watching it, and loading the kernel that it names. */
#ifndef KNEAD_PARTICLES_EFFECT_SOURCE_H
#define KNEAD_PARTICLES_EFFECT_SOURCE_H

#include "common/effect_file.h"
#include "kit/call.h"

typedef struct kn_effect_source kn_effect_source;

/* As kn_load_effect describes. If it returns NULL, the call has failed. */
kn_effect_source *kn_open_effect_source(kn_call *call, const char *path);
void kn_close_effect_source(kn_context *kn, kn_effect_source *source); /* NULL is ignored */

/* Takes an edit that is ready, and returns whether a new version runs. A refused edit is logged,
 * and fails neither a call nor the pair. The version before stays valid until the next poll. */
bool kn_poll_effect_source(kn_context *kn, kn_effect_source *source);

/* The version that runs. It has no emitters until the file has been read without a mistake. */
const kn_effect_file *kn_running_effect(const kn_effect_source *source);

/* All but the play_count. The kernel is built with KN_EFFECT_KERNEL defined. */
kn_effect_info kn_describe_effect_source(const kn_effect_source *source);

#endif
