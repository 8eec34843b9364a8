/* A launch's group size, and the sizes that follow from it. */
#ifndef KN_PLAN_H
#define KN_PLAN_H

#include "launch/frame.h"
#include "program/kernel.h"

/* Sets the launch's `group`, and the sizes of local arguments that follow it. A `wish` that is not
 * NULL replaces the group that Knead would aim for. */
kn_status kn_plan(const kn_device *device, kn_launch_command *launch, const size_t *wish,
                  kn_problem *problem);

/* For a launch that has its group: how many elements a pointer wants. */
kn_status kn_elements_wanted(const kn_launch_command *launch, const kn_parameter *parameter,
                             size_t *elements, kn_problem *problem);

static inline bool kn_chooses_group(const kn_launch_command *launch)
{
    return !launch->shape.group[0] && !launch->entry->required_group[0];
}

static inline size_t kn_volume(const size_t sides[3])
{
    return sides[0] * sides[1] * sides[2];
}

#endif
