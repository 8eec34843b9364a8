/* Commands in flight that someone will ask about: for a ticket, a kernel's timing or the trace. */
#ifndef KN_TIMING_H
#define KN_TIMING_H

#include "launch/events.h"
#include "launch/frame.h"

enum { KN_KEPT_TICKETS = 256 };

typedef struct kn_tracked_command {
    kn_events events;
    kn_status status;
    uint64_t ticket;
    uint64_t kernel; /* an id, as the kernel may be gone when the answer comes */
    uint64_t code;   /* which of that kernel's versions ran */
    uint64_t queued; /* on kn_now's clock */
    char name[64];
} kn_tracked_command;

typedef struct kn_timer {
    KN_ARRAY(kn_tracked_command) pending; /* oldest first */
    size_t turn;                          /* picks the launch of the next batch to time */
    uint64_t last_turn, traced_until;     /* on kn_now's clock */
    uint64_t first_ticket, next_ticket, next_unfinished_ticket;
    struct {
        kn_status status;
        double ms;
    } results[KN_KEPT_TICKETS];
} kn_timer;

/* Whether to time the batch's launch with this index; then kn_advance_timing once a batch. */
bool kn_should_time(kn_context *kn, const kn_launch_command *launch, size_t index);
void kn_advance_timing(kn_context *kn);

/* Takes over the events. */
void kn_track_command(kn_context *kn, const kn_command *command, kn_events events, kn_status status,
                      uint64_t queued);

/* Collects what has finished, without waiting. */
void kn_gather_timings(kn_context *kn);
void kn_close_timer(kn_context *kn);

double kn_elapsed_ms(const kn_context *kn, const kn_events *events);

#endif
