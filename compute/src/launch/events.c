#include "launch/events.h"

cl_event *kn_next_event(kn_events *events)
{
    if (!events) return NULL;
    if (!events->first) return &events->first;
    if (events->last) clReleaseEvent(events->last);
    events->last = NULL;
    return &events->last;
}

void kn_release_events(kn_events *events)
{
    if (events->first) clReleaseEvent(events->first);
    if (events->last) clReleaseEvent(events->last);
    *events = (kn_events){0};
}

cl_event kn_last_event(const kn_events *events)
{
    return events->last ? events->last : events->first;
}
