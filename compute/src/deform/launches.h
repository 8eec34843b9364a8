/* The sizes of launches over a mesh. */
#ifndef KNEAD_DEFORM_LAUNCHES_H
#define KNEAD_DEFORM_LAUNCHES_H

#include "kit/call.h"

/* Up to this many vertices, one group with barriers is quicker than a launch for each stage. */
enum { KN_MOST_IN_GROUP = 2048 };

/* The group that takes such a mesh. Only NVIDIA is known to run any kernel in one of 1,024. */
static inline uint32_t kn_group_for(const kn_call *call, size_t count)
{
    return call->form.nvidia && count > call->form.group ? 1024 : call->form.group;
}

/* Rounds a count up so that it is one launch, with no tail. The kernel must skip the spare items.
 */
static inline size_t kn_whole_groups(size_t count)
{
    const size_t whole = (count + 255) / 256 * 256;
    return whole <= INT32_MAX ? whole : count;
}

#endif
