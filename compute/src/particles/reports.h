/* Brings counts and events back without waiting for the device. The reports of all the systems in a
 * batch lie in one buffer, and come back in one read at the batch's end. */
#ifndef KNEAD_PARTICLES_REPORTS_H
#define KNEAD_PARTICLES_REPORTS_H

#include "system.h"

/* Where an update writes its tally, then its groups' bounds, its events, their triangles and
 * tags, and a word for each play. */
typedef struct kn_report_place {
    kn_buffer buffer;
    size_t offset, box_count, event_offset, event_room, play_count;
    uint32_t stamp; /* tells the report from what was there before, should the launch fail */
} kn_report_place;

enum { KN_EVENT_EXTRAS_SIZE = 16 };

static inline size_t kn_sightings_offset(const kn_report_place *place)
{
    return place->event_offset +
           place->event_room * (sizeof(kn_particle_event) + KN_EVENT_EXTRAS_SIZE);
}

/* Gives each system those of its reports that have come back. */
void kn_collect_reports(kn_context *kn);

/* An update takes a place, records its launches, and then asks for the report. */
kn_report_place kn_take_report_place(kn_call *call, size_t box_count, size_t event_room,
                                     size_t play_count);
void kn_read_report(kn_call *call, const kn_system *system, const kn_report_place *place);

#endif
