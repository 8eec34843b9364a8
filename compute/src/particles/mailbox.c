/* Brings events and counts back to the game without waiting for the device. */
#include "system.h"

#include <string.h>

static size_t parcel_size(const kn_system *system)
{
    return sizeof(kn_tally) + system->desc.event_capacity * sizeof(kn_particle_event);
}

static char *parcel(const kn_system *system, uint64_t number)
{
    return system->mailbox.parcels + number % KN_DELIVERIES * parcel_size(system);
}

bool kn_open_mailbox(kn_system *system)
{
    kn_mailbox *box = &system->mailbox;
    box->parcels = kn_allocate(system->call.kn, KN_DELIVERIES, parcel_size(system));
    box->events = kn_allocate(system->call.kn, system->desc.event_capacity,
                              KN_DELIVERIES * sizeof *box->events);
    return box->parcels && box->events;
}

void kn_send_mail(kn_system *system)
{
    static const uint32_t none = 0;
    kn_context *kn = system->call.kn;
    kn_mailbox *box = &system->mailbox;
    box->overdue = box->sent - box->taken == KN_DELIVERIES;
    if (box->overdue) return;
    const kn_buffer tally = system->stores[KN_STORE_TALLY];
    const size_t size = system->has_events ? parcel_size(system) : sizeof(kn_tally);
    const kn_ticket ticket = kn_read_async(kn, tally, 0, size, parcel(system, box->sent));
    if (!ticket.id) {
        kn_keep_status(&system->call, kn_last_status(kn));
        return;
    }
    box->tickets[box->sent++ % KN_DELIVERIES] = ticket;
    if (system->has_events)
        kn_keep_status(&system->call, kn_fill(kn, tally, offsetof(kn_tally, events), sizeof none,
                                              &none, sizeof none));
}

void kn_close_mailbox(kn_system *system)
{
    kn_mailbox *box = &system->mailbox;
    /* Reads end in order, and each writes to the parcels. */
    if (box->sent > box->taken)
        kn_wait(system->call.kn, box->tickets[(box->sent - 1) % KN_DELIVERIES], NULL);
    kn_free(system->call.kn, box->parcels);
    kn_free(system->call.kn, box->events);
}

kn_status kn_poll_particles_sized(kn_context *kn, kn_particles handle, kn_particles_report *report,
                                  size_t report_size)
{
    kn_system *system = kn_find_system(kn, handle, "kn_poll_particles");
    if (!system) return kn_last_status(kn);
    if (!report) return kn_fail(kn, KN_ERROR_USAGE, "kn_poll_particles: report is null");
    kn_mailbox *box = &system->mailbox;
    const kn_tally *tally = &box->latest;
    size_t count = 0;
    for (; box->taken < box->sent && kn_done(kn, box->tickets[box->taken % KN_DELIVERIES]);
         box->taken++) {
        const char *bytes = parcel(system, box->taken);
        memcpy(&box->latest, bytes, sizeof box->latest);
        memcpy(box->events + count, bytes + sizeof *tally, tally->events * sizeof *box->events);
        count += tally->events;
    }
    /* A paused game has no next update to send what gathered on the device. */
    if (box->overdue) kn_send_mail(system);

    kn_particles_report whole = {.events = box->events,
                                 .event_count = count,
                                 .alive = tally->alive,
                                 .born = tally->born,
                                 .dropped = tally->dropped,
                                 .lost_events = tally->lost_events};
    for (int i = 0; tally->alive && i < 3; i++) {
        whole.bounds_min[i] = tally->bounds[i] - tally->largest / 2;
        whole.bounds_max[i] = tally->bounds[3 + i] + tally->largest / 2;
    }
    kn_copy_struct(report, report_size, &whole, sizeof whole);
    return system->call.status;
}
