/* Putting recorded commands on the queue. */
#ifndef KN_ENQUEUE_H
#define KN_ENQUEUE_H

#include "launch/events.h"
#include "launch/frame.h"

/* Puts a command on the queue. `events` may be NULL; if not, the caller releases them. */
kn_status kn_enqueue(kn_context *kn, const kn_command *command, kn_events *events,
                     kn_problem *problem);
kn_status kn_enqueue_launch(kn_context *kn, const kn_launch_command *launch, kn_events *events,
                            kn_problem *problem);
kn_status kn_enqueue_checked(kn_context *kn, const kn_launch_command *launch, kn_events *events,
                             kn_problem *problem);
kn_status kn_enqueue_transfer(kn_context *kn, const kn_command *command, kn_events *events,
                              kn_problem *problem);
kn_status kn_enqueue_native(kn_context *kn, const kn_native_command *native, kn_events *events,
                            kn_problem *problem);

#endif
